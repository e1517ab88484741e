"""Tactics that show a matrix in normal form to be semidefinite, definite or invertible."""

from collections.abc import Callable
from contextlib import suppress

from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.words import normal, polynomial
from porism.prover.search.matrices import spectra
from porism.prover.search.matrices.knowledge import Knowledge, definite, invertible, semidefinite
from porism.prover.search.prover import Prover
from porism.prover.terms.core import FALSE, ONE, Term, call
from porism.prover.terms.logic import le, negate
from porism.prover.terms.shapes import inner, is_square, product, shape, transposed, zeros_like


def by_least_eigenvalue(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """At an eigenvector of a simpler matrix, at any unit vector, or at one of the matrix's own."""
    known, m = Knowledge.of(prover, facts), goal.args[1]
    for letter in (x for word in polynomial(m).terms for x in word):
        if letter.op in ("kron", "hadamard"):
            _learn_from_factors(known, letter)
    known.saturate([transposed(m)])
    require(known.traces.equation(call("meq", transposed(m), m)), "it may not be symmetric")
    for h in [*spectra.simpler(known, m), zeros_like(m), *[m] * (depth > 0)]:
        with suppress(Unproved):
            return spectra.least_eigenvalue(known, goal, h, cheaply=not depth or h.op != "zeros")
    raise Unproved("the sign of the least eigenvalue is not known")


def _learn_from_factors(known: Knowledge, letter: Term) -> None:
    a, b = letter.args
    if is_square(a) and is_square(b) and all(known.learns(semidefinite(x), 1) for x in (a, b)):
        known.assume(
            *known.stock.lemma("Kronecker product of semidefinite matrices", A=a, D=b)
            if letter.op == "kron"
            else known.stock.lemma("Schur product theorem", A=a, B=b)
        )


def by_invertibility(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known, m = Knowledge.of(prover, facts), goal.args[1]
    require(known.learns(semidefinite(m), 1), "it may not be semidefinite")
    known.assume(by_null_vector(prover, facts, invertible(m), depth).conclusion)
    known.stock.lemma("semidefinite and invertible", A=m)
    return known.stock.theorem(goal)


def by_definiteness(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known, m = Knowledge.of(prover, facts), goal.args[0].args[0]
    if not known.learns(definite(m), 0):
        known.determinants.note(m)
    return known.stock.theorem(known.stock.quickly(goal))


def by_null_vector(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """For a square matrix, either side will do."""
    known, m = Knowledge.of(prover, facts), goal.args[0].args[0]
    for vanishing in (_vanishes_by_rewriting, _vanishes_by_inequalities):
        for side in dict.fromkeys([m, normal(transposed(m))]):
            with known.supposing(negate(goal)), suppress(Unproved):
                known.assume(*known.stock.lemma("determinant of a transpose", B=side, A=m))
                _absurd(known, side, vanishing)
                return prover.whole.by_denial(facts, goal)
    raise Unproved("it may have a null vector")


def _absurd(
    known: Knowledge, m: Term, vanishing: Callable[[Knowledge, Term, Term, Term], Term | None]
) -> Theorem:
    stock, z = known.stock, spectra.unit_vector(known, shape(m)[0])
    (is_unit, is_null), discharged = stock.obtained("null vector", A=m, z=z)
    known.assume(is_null)
    if (found := vanishing(known, m, z, is_unit)) is None:
        raise Unproved("the null vector may not vanish")
    require(stock.decided(FALSE, map(stock.tidied, [found, is_unit])), "no conflict")
    return discharged(FALSE)


def _vanishes_by_rewriting(known: Knowledge, m: Term, z: Term, is_unit: Term) -> Term | None:
    known.saturate([product(m, z)])
    known.name_loops()
    for _ in range(known.steps // 4):
        known.algebra.complete(10)
        if not known.algebra.reduce(polynomial(z)):
            break
    zero = known.traces.vanishing(normal(inner(z, z)))
    return zero and known.stock.combined(le(inner(z, z), 0), [(-ONE, zero)])


def _vanishes_by_inequalities(known: Knowledge, m: Term, z: Term, is_unit: Term) -> Term | None:
    known.complete()
    known.forms.probes.append(z)
    known.assume(is_unit)
    return known.numbers.shown(le(inner(z, z), 0), cheaply=not known.stock.thorough)
