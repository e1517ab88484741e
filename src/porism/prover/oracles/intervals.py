"""Interval arithmetic over boxes, which may be unbounded.

Ends are floats, rounded outward, and Arb supplies the functions. An interval holds every value
that the term takes at the points of the box where it is defined.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from math import inf, nextafter

from flint import arb

from porism.prover.terms.core import OPERATORS, RELATIONS, Term

Interval = tuple[float, float]
Box = Mapping[Term, Interval]

EVERYTHING = (-inf, inf)
_HUGE = 1e300


def _add_down(a: float, b: float) -> float:
    total = a + b
    if math.isnan(total):
        return -inf
    return total if total - a == b and total - b == a else nextafter(total, -inf)


def _times_down(a: float, b: float) -> float:
    if a == 0 or b == 0:
        return 0.0
    if abs(a) == 1 or abs(b) == 1:
        return min(a * b, _HUGE)
    below = nextafter(a * b, -inf)
    return max(below, 0.0) if (a > 0) == (b > 0) else below


def plus(x: Interval, y: Interval) -> Interval:
    return _add_down(x[0], y[0]), -_add_down(-x[1], -y[1])


def times(x: Interval, y: Interval) -> Interval:
    corners = [(a, b) for a in x for b in y]
    return min(_times_down(a, b) for a, b in corners), -min(_times_down(-a, b) for a, b in corners)


def _magnitude(x: Interval) -> Interval:
    return max(x[0], -x[1], 0.0), max(-x[0], x[1])


def _inverse(x: Interval) -> Interval:
    low, high = x
    if low < 0 < high or low == high == 0:
        return EVERYTHING
    if high <= 0:
        return times((-1.0, -1.0), _inverse((-high, -low)))
    return max(nextafter(1 / high, -inf), 0.0), nextafter(1 / low, inf) if low else inf


def _outward(ball: arb) -> Interval:
    if not ball.is_finite():
        return EVERYTHING
    if ball.is_zero() or ball == 1:
        return float(ball), float(ball)
    if abs(ball) < 1 / _HUGE:
        return (0.0 if ball > 0 else -2 / _HUGE), (0.0 if ball < 0 else 2 / _HUGE)
    if not abs(ball) < _HUGE:
        return (_HUGE / 2 if ball > _HUGE / 2 else -inf), (-_HUGE / 2 if ball < -_HUGE / 2 else inf)
    return nextafter(float(ball.lower()), -inf), nextafter(float(ball.upper()), inf)


@lru_cache(maxsize=5000)
def _constant(value: Fraction) -> Interval:
    if abs(value) < _HUGE and Fraction(float(value)) == value:
        return float(value), float(value)
    return _outward(arb(value.numerator) / value.denominator)


def _increasing(op: str, x: Interval) -> Interval:
    (start, end), (least, most) = OPERATORS[op].rises
    low = _outward(getattr(arb(x[0]), op)())[0] if start < x[0] < end else least
    high = _outward(getattr(arb(x[1]), op)())[1] if start < x[1] < end else most
    return max(low, least), min(high, most)


def _power(x: Interval, exponent: Fraction) -> Interval:
    if exponent < 0:
        return _inverse(_power(x, -exponent))
    if exponent == 0:
        return 1.0, 1.0
    if exponent.denominator > 1 or exponent % 2 == 0:
        x = _magnitude(x) if exponent.denominator == 1 else (max(x[0], 0.0), max(x[1], 0.0))

    def at(end: float) -> Interval:
        if end == 0 or math.isinf(end):
            return end, end
        size = arb(abs(end)) ** (arb(exponent.numerator) / exponent.denominator)
        return _outward(size if end > 0 else -size)

    return at(x[0])[0], at(x[1])[1]


def _wave(op: str, x: Interval) -> Interval:
    if not x[1] - x[0] < 7:
        return -1.0, 1.0
    ends = [_outward(getattr(arb(end), op)()) for end in x]
    low, high = min(end[0] for end in ends), max(end[1] for end in ends)
    turns = arb(x[0]).union(arb(x[1])) / (2 * arb.pi()) - (0.25 if op == "sin" else 0)
    return (
        -1.0 if (turns + 0.5).contains_integer() else max(low, -1.0),
        1.0 if turns.contains_integer() else min(high, 1.0),
    )


class Ranges:
    """The ranges of terms, and the truth of formulas, over one box."""

    def __init__(self, box: Box) -> None:
        self._found = dict(box)

    def of(self, term: Term) -> Interval:
        found = self._found.get(term)
        if found is None:
            found = self._found[term] = self._range(term)
        return found

    def _range(self, term: Term) -> Interval:
        match term.op, term.args:
            case "num", _:
                return _constant(term.value)
            case "add" | "mul", parts:
                return reduce(plus if term.op == "add" else times, map(self.of, parts))
            case "pow", (base, exponent) if exponent.is_number:
                return _power(self.of(base), exponent.value)
            case "pow", (base, exponent) if self.of(base)[0] > 0:
                logarithm = _increasing("log", self.of(base))
                return _increasing("exp", times(self.of(exponent), logarithm))
            case op, (x,) if term.operator.rises:
                return _increasing(op, self.of(x))
            case "sin" | "cos", (x,):
                return _wave(term.op, self.of(x))
            case "pi", _:
                return _outward(arb.pi())
            case "abs", (x,):
                return _magnitude(self.of(x))
            case "max", (left, right):
                (a, b), (c, d) = self.of(left), self.of(right)
                return max(a, c), max(b, d)
            case "floor", (x,):
                low, high = (float(math.floor(e)) if math.isfinite(e) else e for e in self.of(x))
                return low, high
            case "parity", _:
                return -1.0, 1.0
            case "gamma", (x,) if self.of(x)[0] > 0:
                low, high = self.of(x)
                return _outward(arb(low).union(arb(high)).gamma()) if high < 170 else (0.0, inf)
            case "ite", (condition, then, otherwise):
                if (truth := self.truth(condition)) is not None:
                    return self.of(then if truth else otherwise)
                (a, b), (c, d) = self.of(then), self.of(otherwise)
                return min(a, c), max(b, d)
        return EVERYTHING

    def truth(self, formula: Term) -> bool | None:
        """True or False if that is so all over the box."""
        if formula.op in ("and", "or"):
            truths, decisive = set(map(self.truth, formula.args)), formula.op == "or"
            return decisive if decisive in truths else None if None in truths else not decisive
        if formula.op not in RELATIONS:
            return None
        left, right = map(self.of, formula.args)
        return compare(formula.op, plus(right, (-left[1], -left[0])))


def compare(op: str, gap: Interval) -> bool | None:
    """The truth of `0 op gap`, if it is the same for the whole interval."""
    low, high = gap
    if op in ("eq", "ne"):
        if low > 0 or high < 0 or low == high == 0:
            return (low == high == 0) == (op == "eq")
        return None
    if low > 0 or (low == 0 and op == "le"):
        return True
    return False if high < 0 or (high == 0 and op == "lt") else None
