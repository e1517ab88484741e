"""Limits, read off asymptotic expansions. sympy's `limit` is not used."""

import math
from functools import reduce

from porism.prover.oracles.asymptotics import UNIT, Algebra, Imprecise, Series, T, Undecided
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import names_infinity
from porism.prover.oracles.ratios import canonical
from porism.prover.terms.core import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    RELATIONS,
    UNDEFINED,
    ZERO,
    Term,
    call,
    exp,
    ite,
    log,
    mul,
    variable,
)
from porism.prover.terms.definedness import defined
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.logic import eq, integer, lt
from porism.prover.terms.traversal import fresh, substitute

LENGTHS = (2, 4, 8)
MAX_CASE_SPLITS = 2


class Unsupported(Exception):
    pass


def limit(body: Term, x: Term, point: Term, side: str, facts: Facts) -> Term | None:
    """The limit, which may be infinite, or UNDEFINED if its sides differ. None if unknown."""
    t = fresh("t", body, point, *facts.formulas)
    if point in (INFINITY, MINUS_INFINITY):
        return _at_infinity(substitute(body, {x: t if point is INFINITY else -t}), t, facts, True)
    if not facts.knows(defined(point)):
        return None
    values = []
    for step in ({"+": 1 / t, "-": -1 / t}[sign] for sign in side):
        value = _at_infinity(substitute(body, {x: point + step}), t, facts, False)
        if value is None:
            return None
        values.append(value)
    first, last = values[0], values[-1]
    if first is last:
        return first
    if names_infinity(first) or names_infinity(last):
        return None if "ite" in first.ops | last.ops else UNDEFINED
    return ite(eq(first, last), first, UNDEFINED)


def _at_infinity(body: Term, t: Term, facts: Facts, is_far: bool, splits: int = 0) -> Term | None:
    for length in LENGTHS:
        try:
            return _Expander(t, facts, length, is_far).limit(body)
        except Imprecise:
            continue
        except Unsupported:
            return None
        except Undecided as undecided:
            (pivot,) = undecided.args
            if splits == MAX_CASE_SPLITS or not pivot.free:
                return None
            cases = (lt(0, pivot), lt(pivot, 0), eq(pivot, 0))
            above, below, at = (
                _at_infinity(body, t, facts.assuming(c), is_far, splits + 1) for c in cases
            )
            if above is None or below is None or at is None:
                return None
            return above if above is below is at else ite(cases[0], above, ite(cases[1], below, at))
    return None


class _Expander(Algebra):
    def __init__(self, t: Term, facts: Facts, length: int, is_far: bool) -> None:
        super().__init__(facts, length)
        self.t = t
        self.is_far = is_far  # At an infinite point, it is enough to be defined at the integers.
        self._done: dict[Term, Series] = {}

    def limit(self, body: Term) -> Term:
        series = self.expand(body)
        for scale, coefficient in series.terms:
            if self.order(scale) > 0 and (sign := self.sign(coefficient)):
                return INFINITY if sign > 0 else MINUS_INFINITY
        return self.split(series)[1]

    def expand(self, term: Term) -> Series:
        if term not in self._done:
            self._done[term] = self._expanded(term)
        return self._done[term]

    def _require(self, condition: Term) -> None:
        if not self.facts.knows(condition, thorough=True):
            raise Unsupported

    def _expanded(self, term: Term) -> Series:
        if self.t not in term.free:
            self._require(defined(term))
            return self.constant(term)
        match term.op, term.args:
            case "var", _:
                return Series(((T, ONE),))
            case "add", parts:
                return self.add(*map(self.expand, parts))
            case "mul", parts:
                return reduce(self.multiply, map(self.expand, parts))
            case "pow", (base, exponent):
                return self._power(base, exponent)
            case "exp", (u,):
                return self.exp(self.expand(u))
            case "log", (u,):
                sign, series = self.leading(self.expand(u))
                if sign > 0:
                    return self.log(series)
            case "abs", (u,):
                series = self.expand(u)
                return self.scaled(series, ONE * self._sign(u)) if series.terms else series
            case "max", (left, right):
                return self.expand(left if self._sign(left - right) >= 0 else right)
            case "ite", (condition, then, otherwise):
                return self.expand(then if self._eventually(condition) else otherwise)
            case "binomial", (n, k) if k.is_whole and 0 <= k.value <= 24:
                self.expand(n)
                return self.expand(mul(*((n - i) / (i + 1) for i in range(int(k.value)))))
            case "binomial", (n, k) if all(self._sign(u + 1) > 0 for u in (n, k, n - k)):
                top, left, right = (call("gamma", u + 1) for u in (n, k, n - k))
                return self.expand(top / (left * right))
            case op, (u,) if term.operator.slope or op == "gamma":
                return self._function(op, u)
        raise Unsupported

    def _sign(self, term: Term) -> int:
        return self.leading(self.expand(term))[0]

    def _eventually(self, condition: Term) -> bool:
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self._eventually, condition.args))
        if condition.op not in RELATIONS:
            raise Unsupported
        left, right = condition.args
        return self._sign(right - left) in condition.operator.signs

    def _power(self, base: Term, exponent: Term) -> Series:
        if exponent.is_whole and 0 <= exponent.value <= 12:
            factors = [self.expand(base)] * int(exponent.value)
            return reduce(self.multiply, factors, self.constant(ONE))
        sign, series = self.leading(self.expand(base))
        if sign == 0:
            if self._sign(exponent) <= 0:
                raise Unsupported
            return Series()
        if self.t not in exponent.free and (sign > 0 or self.facts.is_integer(exponent)):
            self._require(defined(exponent))
            return self.power(series, exponent)
        magnitude = self.expand(exp(exponent * log(sign * base)))
        if sign > 0:
            return magnitude
        whole = self.facts.assuming(integer(self.t)) if self.is_far else self.facts
        if not whole.knows(integer(exponent)):
            raise Unsupported
        return Series((), self.size(magnitude))

    def _function(self, op: str, u: Term) -> Series:
        series = self.expand(u)
        size = self.size(series)
        if size is not None and self.order(size) > 0:
            return self._far_out(op, u)
        _, centre, small = self.split(series)
        if op == "floor":
            if not centre.is_number:
                raise Unsupported
            is_below = centre.is_whole and self.leading(small)[0] < 0
            return self.constant(ONE * (math.floor(centre.value) - is_below))
        if op == "gamma":
            if centre is ZERO:
                return self.expand(call("gamma", u + 1) / u)
            self._require(lt(0, centre))
            return self.series([(UNIT, call("gamma", centre))], self.size(small))
        x = variable("x")
        function, coefficients = call(op, x), []
        self._require(substitute(smooth(function, x), {x: centre}))
        for k in range(self.length + 1):
            coefficients.append(substitute(function, {x: centre}) / math.factorial(k))
            function = canonical(derivative(function, x))
        return self.taylor(coefficients, small)

    def _far_out(self, op: str, u: Term) -> Series:
        """A function of an argument that may grow without bound."""
        if op in ("sin", "cos"):
            return Series((), UNIT)
        if op == "floor":
            return self.add(self.expand(u), Series((), UNIT))
        sign, series = self.leading(self.expand(u))
        if not sign or self.order(series.terms[0][0]) <= 0:
            raise Unsupported
        if op == "atan":
            return self.expand(sign * PI / 2 - call("atan", 1 / u))
        if op == "erf":
            tail = self._within(1 / u - 1 / (2 * u**3) + 3 / (4 * u**5), u**-7)
            tail = self.multiply(self.expand(exp(-(u**2))), tail)
            return self.add(self.constant(ONE * sign), self.scaled(tail, MINUS_ONE / PI**HALF))
        if op == "gamma" and sign > 0:
            stirling = self.expand(exp((u - HALF) * log(u) - u) * (2 * PI) ** HALF)
            return self.multiply(stirling, self._within(1 + 1 / (12 * u) + 1 / (288 * u**2), u**-3))
        raise Unsupported

    def _within(self, approximation: Term, error: Term) -> Series:
        return self.add(self.expand(approximation), Series((), self.size(self.expand(error))))
