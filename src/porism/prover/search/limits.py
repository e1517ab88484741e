"""Closed forms of limits and derivatives. sympy's `limit` is not used."""

from contextlib import suppress
from itertools import combinations

from porism.prover.kernel import arithmetic, calculus, ranges
from porism.prover.kernel.calculus import limit_of
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.search.closing import as_equation, chain, closed, reduced, value_of
from porism.prover.search.prover import Prover
from porism.prover.terms.core import BINDERS, INFINITY, PI, TRUE, Term
from porism.prover.terms.derivatives import smooth
from porism.prover.terms.logic import all_of, integer, lt
from porism.prover.terms.traversal import fresh, substitute, subterms


def _with_closed_body(prover: Prover, facts: Facts, term: Term, x: Term, region: Term) -> Theorem:
    near = facts.assuming(region, calculus.approach(term, x) if term.op == "limit" else TRUE)
    body = reduced(prover, near, ranges.at(term, x))
    require(not value_of(body).ops & BINDERS, "the body has no closed form")
    as_equation(prover, near, body, 1)
    return prover.apply(facts, calculus.same_nearby, term, value_of(body), x, region)


def by_expansion(prover: Prover, facts: Facts, term: Term) -> Theorem:
    if not term.args[0].ops & BINDERS:
        return prover.apply(facts, calculus.expansion, term)
    simpler = _with_closed_body(
        prover, facts, term, fresh(term.args[1], term, *facts.formulas), TRUE
    )
    return chain(prover, facts, simpler, closed(prover, facts, value_of(simpler)))


def by_oscillation(prover: Prover, facts: Facts, term: Term) -> Theorem:
    """The limit does not exist, since two sequences give different ones."""
    require(not term.args[0].ops & BINDERS, "the body has no closed form")
    j, point = fresh("j", term, *facts.formulas), term.args[2]
    if point in INFINITIES:
        routes = [j if point is INFINITY else -j]
    else:
        routes = [point + int(f"{side}1") / j for side in term.name]
    for route in routes:
        steps = _steps(ranges.at(term, route), j, whole=term.name == "n")
        limits = {}
        for path in (substitute(route, {j: step}) for step in steps):
            with suppress(Unproved):
                limits[path] = value_of(_along(prover, facts, ranges.at(term, path), j))
                _along(prover, facts, path, j, normalise=False)
        for paths in combinations(limits, 2):
            with suppress(Unproved):
                values = tuple(limits[path] for path in paths)
                return prover.apply(facts, calculus.subsequences, term, j, paths, values)
    raise Unproved("no two sequences disagree")


def _steps(body: Term, j: Term, *, whole: bool) -> list[Term]:
    for wave in () if whole else (w for w in subterms(body) if w.op in ("sin", "cos")):
        # Only rational frequencies: whoever writes sin(pi*n) means n to be an integer.
        match polynomial_in(canonical(wave.args[0]), j):
            case (_, slope) if slope.is_number:
                turns = 4 * (int(abs(slope.value)) + 1) * j
                return [PI * (turns + quarter) / (2 * abs(slope.value)) for quarter in range(3)]
    return [2 * j, 2 * j + 1]


def _along(prover: Prover, facts: Facts, body: Term, j: Term, *, normalise: bool = True) -> Theorem:
    sequence = limit_of(body, j, INFINITY, "n")
    if not normalise:
        return prover.apply(facts, calculus.expansion, sequence)
    far = facts.assuming(all_of(lt(1, j), integer(j)))
    prover.prove(far, has_value(body))
    normal = value_of(prover.apply(far, arithmetic.normalised, body))
    simpler = prover.apply(facts, calculus.same_nearby, sequence, normal, j, TRUE)
    return chain(prover, facts, simpler, prover.apply(facts, calculus.expansion, value_of(simpler)))


def by_difference_quotient(prover: Prover, facts: Facts, term: Term) -> Theorem:
    require(not term.args[0].ops & BINDERS, "the body has a binder")
    h = fresh("h", term, *facts.formulas)
    limit = prover.apply(facts, calculus.expansion, calculus.difference_quotient(term, h))
    return prover.apply(facts, calculus.slope, term, h, value_of(limit))


def by_differentiating(prover: Prover, facts: Facts, term: Term) -> Theorem:
    """The body's closed form must hold around the point, so only open conditions on it serve."""
    body, _, point = term.args
    require(body.ops & BINDERS and point.op == "var", "the body has no binder")
    x = fresh(point, term, *facts.formulas)
    around = (
        substitute(fact, {point: x})
        for fact in facts.formulas
        if point in fact.free and fact.op in ("lt", "ne")
        if all(smooth(side, point) is TRUE for side in fact.args)
    )
    simpler = _with_closed_body(prover, facts, term, x, all_of(*around))
    rules = prover.apply(facts, calculus.differentiated, value_of(simpler))
    return chain(prover, facts, simpler, rules)
