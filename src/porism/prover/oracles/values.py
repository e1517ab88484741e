"""Arithmetic on single values: rationals where possible, otherwise balls that contain the value.

It never rounds a comparison: where balls overlap, the answer is unknown.
"""

import math
from collections.abc import Callable, Hashable
from enum import Enum, auto
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpq_poly, fmpz

from porism.prover.oracles import budget

Value: TypeAlias = Any  # fmpq or arb; flint's stubs do not cover mixed arithmetic.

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

    @staticmethod
    def of(holds: bool) -> "Truth":
        return Truth.TRUE if holds else Truth.FALSE

    def __invert__(self) -> "Truth":
        return Truth.FALSE if self is Truth.TRUE else Truth.TRUE if self is Truth.FALSE else self


def rational(value: Fraction | int) -> fmpq:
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
    if not isinstance(value, arb):  # a family or a matrix
        return value
    if not value.is_finite():
        raise Unknown
    if value.is_exact() and abs(value.man_exp()[1]) < 1000:
        return rational(fraction(value))
    return value


def power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if is_zero(base):
        return base if sign(exponent) else fmpq(1)
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q < 100:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return arb(base) ** arb(exponent)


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
    if (count := whole(k)) is not None:
        top = whole(n) if isinstance(n, fmpq) else None
        if count < 0 or (top is not None and 0 <= top < count):
            return fmpq(0)
        if top is not None and top >= 0 and min(count, top - count) < 3000:
            return fmpq(math.comb(top, count))
        if count < 300:
            return math.prod(((n - i) / (i + 1) for i in range(count)), start=fmpq(1))
    if not isinstance(n, fmpq | arb) or not (n > -1 and k > -1 and n - k > -1):
        raise Unknown
    return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())


def maximum(a: Value, b: Value) -> Value:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def floor(x: Value) -> Value:
    return fmpq(x.floor()) if isinstance(x, fmpq) else tidy(x.floor())


def is_prime(x: Value) -> bool:
    n = whole(x)
    if n is not None and n.bit_length() >= 200:
        raise Unknown
    return n is not None and n > 1 and bool(fmpz(n).is_prime())


def _small(x: Value, low: float, high: float) -> int:
    if (n := whole(x)) is None or not low <= n < high:
        raise Unknown
    return n


def _gamma(x: Value) -> Value:
    is_small = isinstance(x, fmpq) and x.q == 1 and x < 3000
    return fmpq(math.factorial(int(x.p) - 1)) if is_small else arb(x).gamma()


def _in_arb(method: str) -> Callable[..., Value]:
    """Beyond its domain, Arb gives a ball that is not finite, and `tidy` refuses that."""
    return lambda x: getattr(arb(x), method)()


# Each is given arguments in the domain that the table of operators states.
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _in_arb(name) for name in ("exp", "log", "sin", "cos", "atan", "asin", "erf")},
    **{"zeta": _in_arb("zeta"), "lambertw": _in_arb("lambertw"), "loggamma": _in_arb("lgamma")},
    **{"pi": arb.pi, "pow": power, "abs": abs, "max": maximum, "floor": floor},
    **{"gamma": _gamma, "binomial": binomial},
    "totient": lambda n: fmpq(fmpz(_small(n, 1, 2**99)).euler_phi()),
    "fibonacci": lambda n: fmpq(fmpz.fib_ui(fmpz(_small(n, 0, 20_000)))),
    "besseli": lambda order, x: arb(x).bessel_i(_small(order, -math.inf, math.inf)),
    "besselj": lambda order, x: arb(x).bessel_j(_small(order, -math.inf, math.inf)),
}
