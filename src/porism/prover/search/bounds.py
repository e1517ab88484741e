"""Sums and integrals without a closed form: that they converge, their size, and their terms."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import permutations

from flint import arb, ctx, fmpq

from porism.prover.kernel import arithmetic, calculus, ranges
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES
from porism.prover.oracles.ratios import polynomial_in
from porism.prover.oracles.values import Undefined, Unknown, fraction
from porism.prover.search.closing import as_equation, chain, in_two, inside, value_of
from porism.prover.search.direct import directly
from porism.prover.search.prover import Prover
from porism.prover.search.sums import extended
from porism.prover.terms.core import BINDERS, INFINITY, ONE, ZERO, Term, absolute, call, number
from porism.prover.terms.logic import all_of, eq, le, lt
from porism.prover.terms.traversal import fresh, substitute, subterms

RANGED = ("sum", "product", "integral")
CUT_OFFS = {"sum": (60, 1500), "integral": (40,)}
RATIO = Fraction(9, 10)


def _compared(prover: Prover, facts: Facts, term: Term, p: Fraction) -> Theorem:
    require(term.op in CUT_OFFS and term.args[3] is INFINITY, "no range up to oo")
    body, x, _ = inside(facts, term)
    limit = calculus.limit_of(call("mul", body, x**p), x, INFINITY, "-")
    weight = value_of(prover.apply(facts, calculus.expansion, limit))
    return prover.apply(facts, calculus.limit_comparison, term, x, number(p), weight, depth=2)


def by_divergence(prover: Prover, facts: Facts, term: Term) -> Theorem:
    """Comparison with the harmonic series."""
    return _compared(prover, facts, term, Fraction(1))


def by_convergence(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """That a series or an integral has a finite value."""
    (term,) = goal.args
    with suppress(Unproved):
        return _compared(prover, facts, term, Fraction(101, 100))
    with suppress(Unproved):
        return prover.prove(facts, goal, 0, enclosure(prover, term))
    return prover.apply(facts, calculus.proper, term, inside(facts, term)[1], depth=1)


def enclosure(prover: Prover, term: Term) -> Theorem:
    """Rational bounds on a sum, product or integral without variables."""
    if (key := ("enclosure", term)) not in prover.notes:
        found = None
        with suppress(Unproved, Undefined, Unknown):
            found = _enclosure(prover, term)
        prover.notes[key] = found
    theorem: Theorem | None = prover.notes[key]
    if theorem is None:
        raise Unproved("no enclosure was found")
    return theorem


def _ends(term: Term) -> tuple[Term, Term]:
    """A little wider than the ball, so that the kernel's own evaluation falls inside."""
    with ctx.workprec(128):
        ball = arb(Evaluator({}).real(term))
    with ctx.workprec(60):
        ball += arb(0, 4 * ball.rad() + abs(ball.mid()) / 2**50)
        return number(fraction(ball.lower())), number(fraction(ball.upper()))


def _enclosure(prover: Prover, term: Term) -> Theorem:
    facts = prover.no_facts
    require(not term.free and term.args[2] not in INFINITIES, "no constant")
    if term.args[3] is not INFINITY:
        low, high = _ends(term)
        return prover.apply(facts, arithmetic.evaluation, all_of(le(low, term), le(term, high)))
    start = max(int(fraction(Evaluator({}).real(term.args[2]))), 0)
    cut, rest = next(_tails(prover, term, start), (ZERO, None))
    if rest is None:
        raise Unproved("the tail has no bound")
    (head, tail), error = ranges.halves(term, cut), value_of(rest)
    facts = prover.learn(facts, rest, enclosure(prover, head))
    parts = (chain(prover, facts, part) for part in (head, tail))
    as_equation(prover, facts, in_two(prover, facts, term, cut, *parts))
    low, high = _ends(head)
    margin = _ends(error)[1]

    def schema(whole: Term, h: Term, t: Term, e: Term) -> tuple[Term, Term]:
        known = all_of(eq(whole, h + t), le(low, h), le(h, high), le(absolute(t), e), le(e, margin))
        return known, all_of(le(low - margin, whole), le(whole, high + margin))

    return prover.discharge(
        prover.no_facts, prover.by_schema(facts, schema, [term, head, tail, error])
    )


def _tails(prover: Prover, term: Term, start: int) -> Iterator[tuple[Term, Theorem]]:
    """A cut, and a bound on all that lies beyond it."""
    facts, (body, x) = prover.no_facts, term.args[:2]
    for length in CUT_OFFS.get(term.op, ()):
        cut = number(start + length)
        tail = ranges.halves(term, cut)[1]
        sizes = [abs(arb(Evaluator({x: fmpq(start + length + i)}).real(body))) for i in range(8)]
        if term.op == "sum" and 10 * sizes[1] < 9 * sizes[0]:
            with suppress(Unproved):
                yield (
                    cut,
                    prover.apply(facts, calculus.geometric_tail, tail, x, number(RATIO), depth=2),
                )
    height = number(fraction((2 * reduce(arb.max, sizes)).upper())) if term.op in CUT_OFFS else ZERO
    for p in (Fraction(2), Fraction(5, 4)) if term.op in CUT_OFFS else ():
        with suppress(Unproved):
            yield cut, prover.apply(facts, calculus.power_tail, tail, x, number(p), height, depth=2)


def by_bounds(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    terms = subterms(goal, *facts.relevant(goal))
    present = [t for t in terms if t.op in RANGED and facts.signs.knows(has_value(t))]
    # Overlaps alone settle most steps of an induction, and bounds are dear to find.
    linked = prover.learn(facts, *overlaps(prover, facts, present))
    if linked is not facts:
        with suppress(Unproved):
            return directly(prover, linked, goal, 0)
    wider = prover.learn(linked, *(f for term in present for f in _bounds(prover, facts, term)))
    require(wider is not facts, "nothing more is known")
    return prover.prove(wider, goal)


def overlaps(prover: Prover, facts: Facts, terms: list[Term]) -> Iterator[Theorem]:
    """Equations between sums or products of one body whose ranges differ by a few terms."""
    finite = [t for t in terms if t.op != "integral" and "oo" not in t.ops]
    for long, short in permutations(finite, 2):
        k = fresh("k", long, short)
        if (long.op, ranges.at(long, k)) == (short.op, ranges.at(short, k)):
            with suppress(Unproved):
                yield as_equation(prover, facts, extended(prover, facts, long, short))


def _bounds(prover: Prover, facts: Facts, term: Term) -> Iterator[Theorem]:
    with suppress(Unproved):
        yield enclosure(prover, term)
        return
    body, k, within = inside(facts, term)
    if not prover.shows(within, le(0, body), 1):
        return
    for relation in ("le", "lt"):
        arguments = (term, k) if term.op == "product" else (ZERO, (ONE,), (term,), k)
        rule = ranges.product_sign if term.op == "product" else ranges.termwise
        with suppress(Unproved):
            yield prover.apply(facts, rule, relation, *arguments)
    if term.op == "sum" and term.args[3] is not INFINITY:
        with suppress(Unproved):
            yield _below_its_series(prover, facts, term)


def _below_its_series(prover: Prover, facts: Facts, term: Term) -> Theorem:
    whole, cut = ranges.over(term, term.args[2], INFINITY), term.args[3]
    size = enclosure(prover, whole)
    wider, tail = prover.learn(facts, size), ranges.halves(whole, cut)[1]
    wider = prover.learn(wider, prover.apply(wider, ranges.shortened, whole, tail.args[2]))
    prover.apply(
        wider, ranges.termwise, "le", ZERO, (ONE,), (tail,), inside(wider, tail)[1], depth=1
    )
    parts = (chain(prover, wider, part) for part in (term, tail))
    as_equation(prover, wider, in_two(prover, wider, whole, cut, *parts))

    def schema(w: Term, h: Term, t: Term, top: Term) -> tuple[Term, Term]:
        return all_of(eq(w, h + t), le(0, t), le(w, top)), le(h, top)

    values = [whole, term, tail, size.conclusion.args[1].args[1]]
    return prover.discharge(facts, prover.by_schema(wider, schema, values))


def by_terms(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A linear combination of sums or integrals over one range is compared term by term."""
    rest = goal.args[1] - goal.args[0]
    terms = tuple(term for term in subterms(rest) if term.op in BINDERS)
    require(goal.op != "ne" and terms and terms[0].op in CUT_OFFS, "no sums or integrals")
    k = fresh(terms[0].args[1], goal, *facts.formulas)
    unknown, weights = fresh("s", goal, k), []
    for term in terms:
        line = polynomial_in(substitute(rest, {term: unknown}), unknown)
        if line is None or len(line) != 2 or line[1].ops & BINDERS:
            raise Unproved("it is not linear in them")
        rest = line[0]
        weights.append(line[1])

    def bounded(relation: str, bound: Term, there: Facts) -> Theorem:
        arguments = (relation, bound, tuple(weights), terms, k)
        whole = prover.apply(there, ranges.termwise, *arguments, depth=depth - 1)
        return prover.only(directly).prove(there, goal, 0, whole)

    def alone(there: Facts) -> Theorem:
        there = prover.learn(there, prover.prove(there, call(goal.op, 0, rest)))
        return bounded("eq" if goal.op == "eq" else "le", ZERO, there)

    with suppress(Unproved):
        return alone(facts)
    # The rest is shared out evenly among the terms.
    length = ranges.length(terms[0])
    require("oo" not in length.ops, "the range is infinite")
    shared = partial(bounded, goal.op, -rest / length)
    return prover.by_cases(facts, goal, {le(length, 0): alone, lt(0, length): shared})
