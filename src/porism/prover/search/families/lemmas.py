"""Linear relations between sums: signs, bounds term by term, single terms and telescoping."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations, product
from typing import TypeAlias

from porism.prover.kernel import ranges
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.search import instances
from porism.prover.search.closing import as_equation, closed
from porism.prover.search.direct import evident
from porism.prover.search.families.numbers import atoms
from porism.prover.search.families.summation import Summation
from porism.prover.terms.core import MINUS_ONE, ONE, ZERO, Term, call
from porism.prover.terms.derivatives import derivative
from porism.prover.terms.logic import eq, le
from porism.prover.terms.traversal import substitute, subterms

# It raises Unproved if the lemma does not hold, or cannot be shown.
Lemma: TypeAlias = Callable[[], Theorem]

MAX_COMPARED = 7


def signs(over: Summation) -> Iterator[Lemma]:
    for body in over.distinct():
        for side in (ONE, MINUS_ONE):
            if body is not ONE and (relation := over.sign(side * body)):
                yield partial(over.summed, relation, {body: side})
                break


def whole_sign(over: Summation, term: Term) -> Iterator[Lemma]:
    """Of the sum as it is written, with no need to take it apart."""
    body = ranges.at(term, over.k)
    if relation := over.sign(body):
        yield partial(over.summed, relation, {body: ONE})


def closed_forms(over: Summation) -> Iterator[Lemma]:
    def closed_form(body: Term) -> Theorem:
        return as_equation(over.prover, over.facts, closed(over.prover, over.facts, over.sum(body)))

    yield over.length
    plain = (body for body in over.basics if body is not ONE and "apply" not in body.ops)
    yield from (partial(closed_form, body) for body in plain)


def _relations(over: Summation) -> Iterator[Term]:
    """What is known at each index, as relations."""
    for fact in over.known.formulas[len(over.at_k.formulas) :]:
        for part in fact.args if fact.op == "or" else [fact]:
            is_about_entries = part.op in ("lt", "le", "eq") and over.k in part.free
            if is_about_entries and "apply" in part.ops and (part is fact or over.holds(part)):
                yield part


def added_up(over: Summation) -> Iterator[Lemma]:
    """Each universal fact, as it is and times a weight, where that relates the sums at hand."""
    present = {*over.basics, ONE}
    weights = [body for body in over.basics if body is not ONE]
    relations = list(_relations(over))
    bounds = [r for r in relations if r.op != "eq" and ZERO not in r.args]
    gaps = ([r.args[1] - r.args[0] for r in pair] for pair in combinations(bounds[:4], 2))
    for relation in (*relations, *(le(0, a * b) for a, b in gaps)):
        gap = relation.args[1] - relation.args[0]
        meets = present.intersection if relation in relations else present.issuperset
        if meets(set(over.parts(gap, keep=False)) - {ONE}):
            yield partial(over.summed, relation.op, over.parts(gap))
        for weight in (w for w in weights if relation.op == "eq" or over.sign(w)):
            if present.issuperset(parts := over.parts(weight * gap, keep=False)):
                yield partial(over.summed, relation.op.replace("lt", "le"), parts)


def with_bounds_put_in(over: Summation) -> Iterator[Lemma]:
    """A term grows or falls when an entry gives way to a bound on it."""

    def compared(body: Term, changed: Term) -> Theorem:
        parts = over.parts(changed - body, keep=False)
        side = ONE if over.holds(le(body, changed)) else MINUS_ONE
        side, proof = _either(over, changed - body, side)
        over.parts(changed - body)
        return over.summed("le", {m: side * weight for m, weight in parts.items()}, proof)

    for relation in list(_relations(over)):
        for varying, bound in (relation.args, relation.args[::-1]):
            entries = [] if over.k in bound.free or bound is ZERO else instances.entries_of(varying)
            for body, entry in product(list(over.bodies), entries):
                if (changed := substitute(body, {entry: bound})) is not body:
                    yield partial(compared, body, changed)


def _either(over: Summation, gap: Term, first: Term) -> tuple[Term, Theorem]:
    try:
        return first, over.proves(le(0, first * gap), 0.15)
    except Unproved:
        return -first, over.proves(le(0, -first * gap), 0.15)


def comparisons(over: Summation) -> Iterator[Lemma]:
    bodies = over.distinct()[:MAX_COMPARED]
    for small, large in permutations(bodies, 2):
        if over.holds(le(small, large)):
            yield partial(over.summed, "le", {large: ONE, small: MINUS_ONE})


def single_terms(over: Summation, entries: Sequence[Term]) -> Iterator[Lemma]:
    for body in over.distinct():
        places = instances.places(body, over.k, entries)
        yield from (partial(over.at_most, body, place) for place in places if over.sign(body))


def spikes(over: Summation) -> Iterator[Lemma]:
    """A term that differs at one index, as it does with a Kronecker delta in it."""

    def taken_apart(body: Term, test: Term, place: Term) -> Theorem:
        spike, total = over.spike(place)
        usual = substitute(body, {t: t.args[2] for t in subterms(body) if t.args[:1] == (test,)})
        jump = over.facts.normal(over.at(body, place) - over.at(usual, place))
        combination = {m: -weight for m, weight in over.parts(usual).items()}
        each = over.around(place, eq(body, usual + jump * spike))
        over.equations.append(total)
        return over.summed("eq", combination | {body: ONE, spike: -jump}, each)

    for body in list(over.basics):
        tests = (t.args[0] for t in subterms(body) if t.op == "ite" and t.args[0].op == "eq")
        for test in dict.fromkeys(tests):
            line = polynomial_in(test.args[1] - test.args[0], over.k) or ()
            if len(line) == 2 and line[1].is_number:
                yield partial(taken_apart, body, test, canonical(-line[0] / line[1]))


def telescopes(over: Summation) -> Iterator[Lemma]:
    """A sum of entries at k + 1 is that of the entries at k, but for its ends."""

    def shifted(body: Term) -> Theorem:
        before = over.at(body, over.k - 1)
        steps = over.value(body - before)
        over.add(steps)
        first = over.at(body, over.ends[0] - 1)
        return over.prover.apply(over.facts, ranges.telescope, steps, body - first, over.k)

    def offset(body: Term) -> Term | None:
        gaps = [canonical(i - over.k) for e in instances.entries_of(body) for i in e.args]
        return min((gap for gap in gaps if gap.is_whole), key=lambda gap: gap.value, default=None)

    offsets = {body: found.value for body in over.basics if (found := offset(body)) is not None}
    least = min(offsets.values(), default=0)
    yield from (partial(shifted, body) for body, found in offsets.items() if found > least)


def power_sums(over: Summation) -> Iterator[Lemma]:
    """A sum of falling powers lies between two integrals."""

    def against_the_integral(body: Term, relation: str) -> Theorem:
        r, (low, high) = canonical(over.k * derivative(body, over.k) / body), over.ends
        require(r.is_number and r.value < 0 and evident(over.prover, over.facts, le(1, low)), "")

        def integral(x: Term) -> Term:
            return call("log", x) if r is MINUS_ONE else x ** (r + 1) / (r + 1)

        whole, first = over.sum(body), over.at(body, low)
        if relation == "above":
            claim = le(integral(high + 1) - integral(low), whole)
        else:
            claim = le(whole, first + integral(high) - integral(low))
        own = (fact for fact in over.facts.formulas if fact.free <= claim.free)
        return over.prover.prove(over.prover.no_facts.assuming(*own), claim, 3)

    for body in over.basics:
        if body.free == {over.k} and not any(atoms(body)):
            yield from (partial(against_the_integral, body, side) for side in ("below", "above"))
