"""Inequalities between sums that come from a tangent: Jensen's, and Cauchy and Schwarz's."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, product

from porism.prover.kernel import logic
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.search.direct import evident, quickly
from porism.prover.search.families.lemmas import Lemma
from porism.prover.search.families.summation import Summation
from porism.prover.terms.core import MINUS_ONE, ONE, ZERO, Term, add, exp, log, mul, operands
from porism.prover.terms.definedness import holds
from porism.prover.terms.derivatives import derivative
from porism.prover.terms.logic import all_of, eq, le, lt
from porism.prover.terms.traversal import fresh, substitute, subterms

MAX_BODIES = 8
TANGENT_SECONDS = 1.0


def cauchy_schwarz(over: Summation) -> Iterator[Lemma]:
    """(Σ m)² ≤ Σ a Σ b, wherever m² ≤ a b term by term."""
    bodies = over.distinct()[:MAX_BODIES]
    squares = [body for body in bodies if over.sign(body)]
    for middle in bodies:
        thirds = [canonical(over.known.normal(middle**2 / a)) for a in squares]
        # A third sum without entries is a number that other lemmas can bound.
        new = [third for third in thirds if "apply" not in third.ops and over.k in third.free]
        for a, b in combinations_with_replacement(dict.fromkeys([*squares, *new]), 2):
            is_tight = over.known.normal(a * b - middle**2) is ZERO
            if is_tight and middle not in (a, b):
                yield partial(_discriminant, over, a, middle, b)


def _discriminant(over: Summation, a: Term, m: Term, b: Term) -> Theorem:
    prover, (A, M, B) = over.prover, map(over.value, (a, m, b))
    over.parts(a), over.parts(b)

    def form(a: Term, m: Term, b: Term, s: Term, t: Term) -> tuple[Term, Term]:
        premise = all_of(le(0, a), le(0, b), eq(m * m, a * b))
        return premise, le(0, s * s * a - 2 * s * t * m + t * t * b)

    def discriminant(A: Term, M: Term, B: Term) -> tuple[Term, Term]:
        forms = (form(A, M, B, s, t)[1] for s, t in points(A, M, B))
        return all_of(*forms), le(M * M, A * B)

    def points(A: Term, M: Term, B: Term) -> list[tuple[Term, Term]]:
        return [(ONE, ZERO), (M, A), (B + 1, 2 * M)]

    facts = prover.learn(
        over.facts, *(prover.prove(over.facts, logic.has_value(S)) for S in (A, M, B))
    )
    for s, t in points(A, M, B):
        known = prover.learn(
            over.known, *(prover.prove(facts, logic.has_value(S)) for S in (A, M, B))
        )
        each = prover.discharge(over.known, prover.by_schema(known, form, [a, m, b, s, t]))
        weights = {a: s * s, m: -2 * s * t} | {b: t * t + (s * s if a is b else ZERO)}
        whole = prover.learn(facts, over.summed("le", weights, each))
        facts = prover.learn(
            facts, prover.discharge(facts, quickly(prover, whole, form(A, M, B, s, t)[1]))
        )
    return prover.discharge(over.facts, prover.by_schema(facts, discriminant, [A, M, B]))


def jensen(over: Summation, gap: Term | None) -> Iterator[Lemma]:
    """Each way to read a term as w φ(u). `gap` is the goal's own combination of the terms."""
    t = fresh("t", *over.known.formulas, *over.bodies)
    for weight, u in _as_logarithms(over, gap) if gap is not None else ():
        yield partial(_jensen, over, weight, log(t), t, u)
    for body in list(over.bodies):
        for u in (u for u in subterms(body) if over.k in u.free and "apply" in u.ops):
            factors = operands("mul", substitute(body, {u: t}))
            outer, weight = (
                mul(*(f for f in factors if (t in f.free) is x)) for x in (True, False)
            )
            is_curved = over.k not in outer.free and len(polynomial_in(outer, t) or "...") > 2
            if is_curved and over.sign(weight):
                yield partial(_jensen, over, weight, outer, t, u)


def _as_logarithms(over: Summation, gap: Term) -> Iterator[tuple[Term, Term]]:
    """The gap as w log u, which gathers its logarithms and makes exponentials of the rest."""
    logs = [m for m in over.parts(gap, keep=False) if "log" in m.ops]
    weights = (mul(*(f for f in operands("mul", m) if "log" not in f.ops)) for m in logs)
    for weight, side in product(dict.fromkeys(weights), (MINUS_ONE, ONE)):
        if over.sign(weight) == "lt":
            u = over.known.normal(exp(side * gap / weight))
            if "log" not in u.ops and over.k in u.free:
                yield weight, u


def _jensen(over: Summation, w: Term, outer: Term, t: Term, u: Term) -> Theorem:
    """The terms lie on one side of the tangent at the weighted mean of u."""
    prover, body = over.prover, w * substitute(outer, {t: u})
    for each in (body, w, w * u):
        over.add(over.value(each))
    facts = over.facts
    for each in (w, w * u):
        facts = prover.learn(facts, prover.prove(over.facts, logic.has_value(over.sum(each))))
    facts = prover.learn(facts, prover.prove(facts, lt(0, over.sum(w))))
    mean = over.sum(w * u) / over.sum(w)

    ranges = []
    for bound in (lt(0, t), le(0, t), lt(t, 1), le(t, 1), lt(-1, t)):
        at_mean = substitute(bound, {t: mean})
        if over.holds(substitute(bound, {t: u})):
            low, high = bound.args
            with suppress(Unproved):
                total = over.summed(bound.op, over.parts(w * substitute(high - low, {t: u})))
                wider = prover.learn(facts, total, *over.equations)
                facts = prover.learn(
                    facts, prover.discharge(facts, quickly(prover, wider, at_mean))
                )
                ranges.append(bound)

    c = fresh("c", outer, *over.known.formulas)
    slope = substitute(derivative(outer, t), {t: c})
    height = substitute(outer, {t: c}) - slope * c
    premise = all_of(*ranges, *(substitute(bound, {t: c}) for bound in ranges))
    given = prover.no_facts.assuming(premise, *(f for f in facts.formulas if f.free <= outer.free))
    for side in (ONE, MINUS_ONE):
        tangent = le(0, side * (outer - height - slope * t))
        with budget.allow(TANGENT_SECONDS):
            if prover.samples.allow(given, holds(tangent)) and prover.shows(given, tangent, 3):
                break
    else:
        raise Unproved("the function is neither convex nor concave")

    known = prover.learn(
        over.known, *(prover.discharge(over.facts, prover.prove(facts, f)) for f in facts.formulas)
    )
    below = prover.apply(known, logic.instance, premise, tangent, (t, c), (u, mean))
    weighted = prover.by_schema(
        prover.learn(known, below),
        lambda w, gap: (all_of(le(0, w), le(0, gap)), le(0, w * gap)),
        [w, below.conclusion.args[1]],
    )
    weights = {body: side, w: -side * substitute(height, {c: mean})}
    weights[w * u] = -side * substitute(slope, {c: mean})
    for weight in weights.values():
        prover.discharge(over.facts, prover.prove(facts, logic.has_value(weight)))
    whole = over.summed("le", weights, prover.discharge(over.known, weighted))
    neat = le(0, side * (over.sum(body) - over.sum(w) * substitute(outer, {t: mean})))
    return prover.discharge(over.facts, quickly(prover, prover.learn(facts, whole), neat))


def with_multipliers(
    over: Summation, gap: Term, rest: Term, totals: Sequence[tuple[Term, Term]]
) -> Iterator[Lemma]:
    """The goal term by term, after adding multiples of the terms whose totals are known."""

    def attempt(each: Term) -> Theorem:
        proof = over.proves(le(0, each), TANGENT_SECONDS)
        return over.summed("le", over.parts(each), proof)

    for body, total in totals:
        if over.sign(body):
            over.bound_by_total(body, total)
    for multipliers in product((0, 1, -1), repeat=len(totals)):
        pairs = list(zip(multipliers, totals, strict=True))
        added = add(*(n * body for n, (body, _) in pairs))
        left = canonical(rest - add(*(n * total for n, (_, total) in pairs)))
        carriers = [(ONE, over.ends[1] - over.ends[0] + 1), *totals] if left is not ZERO else []
        if left is ZERO or evident(over.prover, over.facts, le(0, left)):
            yield partial(attempt, gap + added)
        for body, total in carriers[: None if not any(multipliers) else 1]:
            yield partial(attempt, gap + added + left * body / total)
