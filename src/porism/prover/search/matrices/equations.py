"""Tactics for an equation between matrices, and for its denial."""

from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.words import gap
from porism.prover.search.matrices.knowledge import Knowledge, semidefinite
from porism.prover.search.matrices.rewriting import Parts, Use
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, Term, call
from porism.prover.terms.logic import eq, le, lt
from porism.prover.terms.shapes import identity, product, scaled, shape, total
from porism.prover.terms.traversal import subterms


def by_rewriting(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known = Knowledge.of(prover, facts)
    return known.stock.theorem(_rewritten(known, goal))


def _rewritten(known: Knowledge, equation: Term) -> Term | None:
    for _ in range(4):
        if found := known.traces.equation(equation):
            return found
        known.complete()
    return None


def by_multiplying(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """M⁻¹ = N if MN = I."""
    known = Knowledge.of(prover, facts)
    for sign, (one, other) in ((ONE, goal.args), (-ONE, goal.args[::-1])):
        if one.op == "inverse":
            is_unit = call("meq", product(*one.args, other), identity(shape(one)[0]))
            known.saturate([gap(is_unit)])
            if _rewritten(known, is_unit) and (laws := known.stock.lemma("inverse", A=one.args[0])):
                parts: Parts = [
                    (-sign, Use((one,), is_unit, ())),
                    (sign, Use((), laws[1], (other,))),
                ]
                return known.stock.theorem(known.algebra.certified(goal, parts))
    raise Unproved("neither side is seen to be the other's inverse")


def by_naming_loops(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """For an update of rank one."""
    known = Knowledge.of(prover, facts)
    inverted = (t for t in subterms(*known.forms.inverses) if t.op == "matrix")
    require(any(ONE in shape(t) for t in inverted), "no vector is part of an inverse")
    known.name_loops(goal)
    return by_rewriting(prover, facts, goal, depth)


def by_coefficients(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known = Knowledge.of(prover, facts)
    return known.stock.theorem(known.traces.equation(goal, lambda c: known.numbers.shown(eq(0, c))))


def by_unique_root(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known = Knowledge.of(prover, facts)
    for root, other in (goal.args, goal.args[::-1]):
        if root.op == "root" and known.learns(semidefinite(other), 1):
            known.assume(*known.stock.lemma("root is unique", A=root.args[0], B=other))
    return known.stock.theorem(known.traces.equation(goal))


def by_distance(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known, is_denial = Knowledge.of(prover, facts), goal.op == "not"
    x, y = goal.args[0].args if is_denial else goal.args
    square = call("frobenius", total(x, scaled(-1, y))) ** 2
    require(known.learns(lt(0, square) if is_denial else le(square, 0), 1), "it is not known")
    known.stock.lemma("positive distance" if is_denial else "zero distance", X=x, Y=y)
    return known.stock.theorem(goal)
