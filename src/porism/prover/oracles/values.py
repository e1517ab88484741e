"""Arithmetic on single values: rationals where possible, otherwise balls that contain the value.

It never rounds a comparison: where balls overlap, the answer is unknown.
"""

import math
from collections.abc import Hashable
from enum import Enum, auto
from fractions import Fraction
from typing import Any, TypeAlias

from flint import acb, arb, fmpq, fmpq_poly, fmpz

from porism.prover.oracles import budget
from porism.prover.terms.core import Term

Value: TypeAlias = Any  # fmpq, arb or acb; flint's stubs do not cover mixed arithmetic.

MAX_EXACT_BITS = 200_000


class Undefined(Exception):
    """The term in the exception's argument certainly has no value at the point."""


class Unknown(Exception):
    """The evaluator cannot tell, at least at this precision."""


class Truth(Enum):
    TRUE = auto()
    FALSE = auto()
    UNDEFINED = auto()
    UNKNOWN = auto()


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Value) -> Fraction:
    """A rational, or the midpoint of a real ball."""
    if isinstance(value, arb):
        mantissa, exponent = value.mid().man_exp()
        if abs(exponent) > MAX_EXACT_BITS:
            raise Unknown
        return int(mantissa) * Fraction(2) ** int(exponent)
    return Fraction(int(value.p), int(value.q))


def identity(value: Any) -> Hashable:
    """Equal only for equal values, among those that are alive. flint's own hash is slow."""
    return (int(value.p), int(value.q)) if isinstance(value, fmpq) else id(value)


def real_roots(coefficients: tuple[Fraction, ...]) -> list[Value]:
    """The distinct real roots in increasing order. Arb gives these an exact zero imaginary part."""
    roots: Any = fmpq_poly(list(map(rational, coefficients))).complex_roots()
    return sorted((root.real for root, _ in roots if root.imag == 0), key=fraction)


def sign(value: Value) -> int:
    if isinstance(value, fmpq):
        numerator = int(value.p)
        return (numerator > 0) - (numerator < 0)
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Unknown


def is_zero(value: Value) -> bool:
    if isinstance(value, fmpq):
        return not value
    if value == 0:
        return True
    if value != 0:  # For balls, both tests ask for certainty, and both can fail.
        return False
    raise Unknown


def whole(value: Value) -> int | None:
    """The integer that the value is, or None if it certainly is none."""
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else None
    if value.contains_integer():
        raise Unknown
    return None


def tidy(value: Value) -> Value:
    """The narrowest type that holds the value."""
    if isinstance(value, fmpq):
        return value if value.height_bits() < MAX_EXACT_BITS else arb(value)
    if not isinstance(value, arb | acb):  # a family or a matrix
        return value
    if not value.is_finite():
        raise Unknown
    if isinstance(value, acb):
        return tidy(value.real) if value.imag == 0 else value
    if value.is_exact() and abs(value.man_exp()[1]) < 1000:
        return rational(fraction(value))
    return value


def power(term: Term, base: Value, exponent: Value, *, principal: bool) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        if exponent < 0 and is_zero(base):
            raise Undefined(term)
        return _whole_power(base, int(exponent.p))
    if is_zero(base):
        if isinstance(exponent, acb):
            raise Unknown
        if sign(exponent) < 0:
            raise Undefined(term)
        return base if exponent > 0 else fmpq(1)
    if isinstance(base, acb) or isinstance(exponent, acb) or sign(base) < 0:
        if not principal and whole(exponent) is None:
            raise Undefined(term)
        return acb(base).sqrt() if exponent == fmpq(1, 2) else acb(base) ** acb(exponent)
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q < 100:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return arb(base) ** arb(exponent)


def function(term: Term, x: Value, *, principal: bool) -> Value:
    ball = x if isinstance(x, acb) else arb(x)
    match term.op:
        case "exp" | "sin" | "cos" | "erf":
            return getattr(ball, term.op)()
        case "abs":
            return abs(x)
        case "floor":
            return floor(x)
        case "re" | "im" | "conjugate" if not isinstance(x, acb):
            return fmpq(0) if term.op == "im" else x
        case "re" | "im" | "conjugate":
            return {"re": x.real, "im": x.imag, "conjugate": x.conjugate()}[term.op]
        case "log" | "arg":
            if is_zero(x) or not (principal or sign(x) > 0):
                raise Undefined(term)
            return getattr(acb(x), term.op)()
        case "gamma":
            n = whole(x) if isinstance(x, fmpq) else None
            if n is not None and n <= 0:
                raise Undefined(term)
            return fmpq(math.factorial(n - 1)) if n and n < 3000 else ball.gamma()
    if isinstance(x, acb):
        raise Unknown  # The libraries disagree about the remaining branch cuts.
    match term.op:
        case "atan":
            return ball.atan()
        case "asin":
            if abs(x) > 1:
                if not principal:
                    raise Undefined(term)
                return acb(x).asin()
            return ball.asin()
        case "totient":
            n = whole(x)
            if n is None or n < 1:
                raise Undefined(term)
            if n.bit_length() < 100:
                return fmpq(fmpz(n).euler_phi())
        case "fibonacci" if (n := whole(x)) is not None and 0 <= n < 20_000:
            return fmpq(fmpz.fib_ui(fmpz(n)))
        case "zeta" | "lambertw":
            return getattr(ball, term.op)()
        case "loggamma" if x > 0:
            return ball.lgamma()
    raise Unknown


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent == 0:
        return fmpq(1)
    if isinstance(base, fmpq):
        if base.height_bits() * abs(exponent) < MAX_EXACT_BITS:
            return base**exponent
        if base in (-1, 0, 1):
            return base if exponent % 2 else abs(base)
        base = arb(base)
    if exponent.bit_length() > 4000:
        raise Unknown
    return base * base if exponent == 2 else base**exponent


def binomial(n: Value, k: Value) -> Value:
    budget.check()
    count = None if isinstance(k, acb) else whole(k)
    if count is not None:
        top = whole(n) if isinstance(n, fmpq) else None
        if count < 0 or (top is not None and 0 <= top < count):
            return fmpq(0)
        if top is not None and top >= 0 and min(count, top - count) < 3000:
            return fmpq(math.comb(top, count))
        if count < 300:
            return math.prod(((n - i) / (i + 1) for i in range(count)), start=fmpq(1))
    if isinstance(n, acb) or isinstance(k, acb) or not (n > -1 and k > -1 and n - k > -1):
        raise Unknown
    return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())


def maximum(a: Value, b: Value) -> Value:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def floor(x: Value) -> Value:
    if isinstance(x, acb):
        raise Unknown
    return fmpq(x.floor()) if isinstance(x, fmpq) else tidy(x.floor())


def is_prime(x: Value) -> bool:
    n = whole(x)
    if n is not None and n.bit_length() >= 200:
        raise Unknown
    return n is not None and n > 1 and bool(fmpz(n).is_prime())
