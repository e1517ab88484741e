"""Closed forms of sums and products, and equations between those whose ranges overlap."""

from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Any

import sympy

from porism.prover.kernel import calculus, quantifiers, ranges
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES
from porism.prover.oracles.ratios import canonical
from porism.prover.search.closing import (
    chain,
    closed,
    depending_on,
    in_two,
    inside,
    reduced,
    value_of,
    with_body,
)
from porism.prover.search.guesses import guess
from porism.prover.search.instances import entries_of
from porism.prover.search.prover import Prover
from porism.prover.terms.core import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, call
from porism.prover.terms.logic import all_of, eq, integer, le, lt
from porism.prover.terms.traversal import fresh, substitute

MAX_WRITTEN_OUT = 100


def by_writing_out(prover: Prover, facts: Facts, term: Term) -> Theorem:
    require(not {*term.args[2:]} & {*INFINITIES}, "the range is infinite")
    count = canonical(ranges.length(term))
    require(count.is_whole and count.value <= MAX_WRITTEN_OUT, "the range is long")
    if count.value <= 0:
        return prover.apply(facts, ranges.empty, term)
    written = prover.apply(facts, ranges.written_out, term, int(count.value))
    return chain(prover, facts, written, reduced(prover, facts, value_of(written)))


def by_inner_forms(prover: Prover, facts: Facts, term: Term) -> Theorem:
    body, k, within = inside(facts, term)
    simpler = reduced(prover, within, body)
    require(value_of(simpler) is not body, "the body has no closed form")
    outer = with_body(prover, facts, term, k, simpler)
    return chain(prover, facts, outer, closed(prover, facts, value_of(outer)))


def by_mirroring(prover: Prover, facts: Facts, term: Term) -> Theorem:
    """A range from -oo becomes one or two that run to oo."""
    require(term.args[2] is MINUS_INFINITY, "the range has a start")
    if term.args[3] is INFINITY:
        parts = [reduced(prover, facts, half) for half in ranges.halves(term, ZERO)]
        return in_two(prover, facts, term, ZERO, *parts)
    mirrored = prover.apply(facts, ranges.reindexed, term, -1, ZERO, inside(facts, term)[1])
    with suppress(Unproved):
        return chain(prover, facts, mirrored, closed(prover, facts, value_of(mirrored)))
    return mirrored


def by_partial_sums(prover: Prover, facts: Facts, term: Term) -> Theorem:
    limit = prover.apply(facts, calculus.partial_sums, term, fresh("m", term, *facts.formulas))
    return chain(prover, facts, limit, closed(prover, facts, value_of(limit)))


def by_telescoping(prover: Prover, facts: Facts, term: Term) -> Theorem:
    low, high = term.args[2:]
    body, k, within = inside(facts, term)
    require(not {low, high} & {*INFINITIES} and not _is_arbitrary(body, k), "no terms can cancel")
    prover.prove(facts, all_of(integer(low), integer(high)))
    prover.prove(within, has_value(body), 1)

    def empty(there: Facts) -> Theorem:
        return prover.apply(there, ranges.empty, term)

    return depending_on(prover, facts, le(low, high + 1), partial(_telescoped, prover, term), empty)


def _is_arbitrary(body: Term, k: Term) -> bool:
    """Whether an undefined function is taken at one index alone, so that no terms can cancel."""
    return 1 in Counter(use.name for use in entries_of(body, inside=True) if k in use.free).values()


def _partial_sum(body: Any, k: Any, low: Any, m: Any) -> Any:
    return sympy.summation(body, (k, low, m))


def _partial_product(body: Any, k: Any, low: Any, m: Any) -> Any:
    return sympy.combsimp(sympy.product(body, (k, low, m)).rewrite(sympy.gamma))


def _telescoped(prover: Prover, term: Term, facts: Facts) -> Theorem:
    body, k, within = inside(facts, term)
    low, m = term.args[2], fresh("m", body, *within.formulas)
    method, unit = (_partial_sum, ZERO) if term.op == "sum" else (_partial_product, ONE)
    for _, found in reversed(guess(method, within.assuming(integer(m)), body, k, low, m)):
        formula = substitute(found, {m: k})
        if k in found.free:
            continue
        with suppress(Unproved):
            prover.prove(facts, eq(substitute(formula, {k: low - 1}), unit), 1)
            return prover.apply(facts, ranges.telescope, term, formula, k, depth=2)
        # The formula may have a pole just before the range.
        with suppress(Unproved):
            prover.prove(within, eq(substitute(formula, {k: low}), ranges.at(term, low)), 1)
            guarded = call("ite", lt(k, low), unit, formula)
            return prover.apply(facts, ranges.telescope, term, guarded, k, depth=2)
    raise Unproved("no closed form was found")


def extended(prover: Prover, facts: Facts, long: Term, short: Term) -> Theorem:
    """That `long` is the same as `short` with the few terms before and after it."""
    before, after = canonical(short.args[2] - long.args[2]), canonical(long.args[3] - short.args[3])
    require(all(d.is_whole and 0 <= d.value <= 4 for d in (before, after)), "the ranges are apart")
    if before is after is ZERO:
        return prover.apply(facts, quantifiers.unfolding, long, short)
    cut = short.args[3] if after.value else short.args[2] - 1
    parts = ranges.halves(long, cut)
    near, far = parts if after.value else parts[::-1]
    rest = prover.apply(facts, ranges.written_out, far, int(after.value or before.value))
    known = (extended(prover, facts, near, short), rest)
    return in_two(prover, facts, long, cut, *known[:: 1 if after.value else -1])
