"""Boxes that hold every point of the facts, and what intervals show on them."""

import math
from functools import lru_cache

from porism.prover.oracles.facts import Facts
from porism.prover.oracles.intervals import EVERYTHING, Box, Interval, Ranges, compare, plus, times
from porism.prover.oracles.ratios import polynomial_in
from porism.prover.terms.core import Term
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.traversal import ordered


@lru_cache(maxsize=500)
def bounding_box(facts: Facts) -> Box:
    """Bounds on each variable, from the facts that are linear in it."""
    bounds: list[tuple[Term, Term, Term]] = []
    for fact in facts.formulas:
        if fact.op in ("lt", "le") and fact.size < 60:
            gap = fact.args[1] - fact.args[0]
            for x in (x for x in ordered(gap.free) if x.op == "var"):
                match polynomial_in(gap, x):
                    case (constant, slope):
                        bounds.append((x, constant, slope))
    box: dict[Term, Interval] = {}
    for _ in range(6):
        for x, constant, slope in bounds:
            ranges = Ranges(box)
            (low, high), root = ranges.of(x), ranges.of(-constant / slope)
            if ranges.of(slope)[0] > 0:
                low = max(low, root[0])
            elif ranges.of(slope)[1] < 0:
                high = min(high, root[1])
            if low <= high:
                box[x] = _whole(low, high) if facts.is_integer(x) else (low, high)
    return {x: ends if ends[0] <= ends[1] else EVERYTHING for x, ends in box.items()}


def _whole(low: float, high: float) -> Interval:
    return (
        float(math.ceil(low)) if math.isfinite(low) else low,
        float(math.floor(high)) if math.isfinite(high) else high,
    )


def halves(facts: Facts, box: Box, x: Term, cut: float) -> list[Box]:
    """Boxes that together hold every point of the box, whatever the cut."""
    low, high = box[x]
    if not low <= cut <= high:
        return [box]
    sides = [(low, cut), (cut, high)]
    if facts.is_integer(x):
        sides = [_whole(*side) for side in sides]
    return [{**box, x: side} for side in sides if side[0] <= side[1]]


def middle(ends: Interval) -> float:
    low, high = ends
    if math.isfinite(low) and math.isfinite(high):
        return min(max(low / 2 + high / 2, low), high)
    if low < 0 < high:
        return 0.0
    return min(2 * low + 1, 1e300) if high == math.inf else max(2 * high - 1, -1e300)


def truth_on(box: Box, facts: Facts, goal: Term) -> bool | None:
    """True if the relation is nowhere false on the box, False if it is nowhere true."""
    ranges = Ranges(box)
    if any(ranges.truth(fact) is False for fact in facts.formulas if fact.free <= goal.free):
        return True
    if (truth := ranges.truth(goal)) is not None:
        return truth
    # The mean value theorem, centred on the lowest end wherever the gap is monotone.
    gap = goal.args[1] - goal.args[0]
    centre, spread = dict(box), (0.0, 0.0)
    for x, (low, high) in box.items():
        if ranges.truth(smooth(gap, x)):
            slope = ranges.of(derivative(gap, x))
            at = low if slope[0] >= 0 else high if slope[1] <= 0 else middle(box[x])
            if math.isfinite(at) and low <= at <= high:
                centre[x] = (at, at)
                spread = plus(spread, times(slope, plus(box[x], (-at, -at))))
    return compare(goal.op, plus(Ranges(centre).of(gap), spread))
