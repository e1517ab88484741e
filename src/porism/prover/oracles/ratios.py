"""Terms as quotients of polynomials in whatever is not a sum, product or whole power.

Each result equals its input wherever the input is defined.
"""

import math
from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import fmpq_mpoly_ctx

from porism.prover.oracles import budget
from porism.prover.oracles.values import fraction, rational
from porism.prover.terms.core import (
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    call,
    mul,
    number,
    power,
    split_coefficient,
)
from porism.prover.terms.traversal import ordered

Polynomial: TypeAlias = Any  # flint.fmpq_mpoly

MAX_DEGREE = 400
MAX_MONOMIALS = 20_000
MAX_MULTIPLE = 24


def is_tame_power(term: Term) -> bool:
    """Whether the term is a power that is worth multiplying out."""
    if term.op != "pow" or not term.args[1].is_number:
        return False
    exponent = term.args[1].value
    return max(abs(exponent.numerator), exponent.denominator) <= MAX_DEGREE


def _angle(term: Term) -> tuple[Fraction, Term]:
    multiple, angle = split_coefficient(term.args[0])
    if multiple > 0 and max(multiple.numerator, multiple.denominator) <= MAX_MULTIPLE:
        return multiple, angle
    return Fraction(1), term.args[0]


def gamma_shift(term: Term) -> tuple[Term, int]:
    """Gamma's argument as a family and a whole offset within it."""
    argument = add(term.args[0])
    last = argument.args[-1] if argument.op == "add" else argument
    offset = math.floor(last.value) if last.is_number and abs(last.value) < MAX_MULTIPLE else 0
    return argument - offset, offset


class Ratio:
    """One term over its own generators, in lowest terms and reduced by the relations among them."""

    def __init__(self, term: Term) -> None:
        self._atoms: set[Term] = set()
        self._roots: dict[Term, int] = defaultdict(lambda: 1)
        self._angles: dict[Term, int] = {}
        self._gammas: dict[Term, int] = {}
        self._collect(term, set())
        self._choose_generators()
        self._cache: dict[Term, tuple[Polynomial, Polynomial]] = {}
        try:
            self.numerator, self.denominator = self._reduce(*self._convert(term))
        except ZeroDivisionError:  # Defined nowhere, so any value will do.
            self.numerator, self.denominator = self._ring.constant(0), self._ring.constant(1)

    def _collect(self, term: Term, seen: set[Term]) -> None:
        if term in seen or term.is_number:
            return
        seen.add(term)
        inner: tuple[Term, ...] = ()
        if term.op in ("add", "mul"):
            inner = term.args
        elif is_tame_power(term):
            base, exponent = term.args
            if not exponent.is_whole:
                self._roots[base] = math.lcm(self._roots[base], exponent.value.denominator)
            inner = (base,)
        elif term.op in ("sin", "cos"):
            multiple, angle = _angle(term)
            self._angles[angle] = math.lcm(self._angles.get(angle, 1), multiple.denominator)
        elif term.op == "gamma":
            family, offset = gamma_shift(term)
            self._gammas[family] = max(self._gammas.get(family, offset), offset)
            inner = (family,)
        else:
            self._atoms.add(term)
            inner = term.args if term.op == "abs" else ()
        for arg in inner:
            self._collect(arg, seen)

    def _choose_generators(self) -> None:
        # A variable or an exponential with a root is replaced by a power of that root.
        self._rooted = {base for base in self._roots if base.op in ("var", "exp")}
        generators = self._atoms - self._rooted
        generators |= {power(base, Fraction(1, n)) for base, n in self._roots.items()}
        generators |= {call("gamma", family + top) for family, top in self._gammas.items()}
        for angle, n in self._angles.items():
            generators |= {call("sin", angle / n), call("cos", angle / n)}
        # Outer terms lead, and cos leads sin, so that each relation has the wanted leading term.
        self.generators = sorted(ordered(generators), key=lambda g: (-g.size, g.op))
        self._ring = fmpq_mpoly_ctx.get(("g", max(len(generators), 1)), "lex")
        self._gens = dict(zip(self.generators, self._ring.gens(), strict=False))

    def _convert(self, term: Term) -> tuple[Polynomial, Polynomial]:
        if term not in self._cache:
            budget.check()
            self._cache[term] = self._compute(term)
        return self._cache[term]

    def _compute(self, term: Term) -> tuple[Polynomial, Polynomial]:
        one = self._ring.constant(1)
        if term.is_number:
            return one * rational(term.value), one
        if term.op in ("add", "mul"):
            top, bottom = self._convert(term.args[0])
            for part in term.args[1:]:
                n, d = self._convert(part)
                top = _times(top, n) if term.op == "mul" else _times(top, d) + _times(n, bottom)
                top, bottom = _lowest(top, _times(bottom, d))
            return top, bottom
        if is_tame_power(term):
            base, exponent = term.args[0], term.args[1].value
            if exponent.denominator == 1:
                top, bottom = self._convert(base)
            else:
                top, bottom = self._root(base), one
                exponent *= self._roots[base]
            top, bottom = (top, bottom) if exponent >= 0 else _lowest(bottom, top)
            return _raised(top, abs(int(exponent))), _raised(bottom, abs(int(exponent)))
        if term in self._rooted:
            return _raised(self._root(term), self._roots[term]), one
        if term.op in ("sin", "cos"):
            return self._multiple_angle(term), one
        if term.op == "gamma":
            # Shifting upward never meets a pole that the original did not have.
            family, offset = gamma_shift(term)
            highest = self._gammas[family]
            steps = mul(*(family + k for k in range(offset, highest)))
            top, bottom = self._convert(steps)
            return _lowest(self._gens[call("gamma", family + highest)] * bottom, top)
        return self._gens[term], one

    def _root(self, base: Term) -> Polynomial:
        return self._gens[power(base, Fraction(1, self._roots[base]))]

    def _multiple_angle(self, term: Term) -> Polynomial:
        multiple, angle = _angle(term)
        n = self._angles[angle]
        if multiple * n > MAX_DEGREE:
            raise budget.TooLarge
        s, c = (self._gens[call(op, angle / n)] for op in ("sin", "cos"))
        sine, cosine = s, c
        for _ in range(int(multiple * n) - 1):
            sine, cosine = sine * c + cosine * s, cosine * c - sine * s
        return sine if term.op == "sin" else cosine

    def _relation(self, generator: Term) -> Polynomial | None:
        """A polynomial that vanishes, led by a power of the generator."""
        g = self._gens[generator]
        if generator.op == "cos":
            return g**2 + self._gens[call("sin", *generator.args)] ** 2 - 1
        if generator.op == "algebraic":
            return sum(rational(c.value) * g**k for k, c in enumerate(generator.args))
        if generator.op == "parity":
            return g**2 - 1
        if generator.op == "abs" or (
            is_tame_power(generator) and generator.args[0] not in self._rooted
        ):
            top, bottom = self._convert(generator.args[0])
            if bottom.is_one():
                is_abs = generator.op == "abs"
                return g**2 - top**2 if is_abs else g ** self._roots[generator.args[0]] - top
        return None

    def _reduce(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
        for position, generator in enumerate(self.generators):
            degree = max(top.degrees()[position], bottom.degrees()[position])
            if degree > 1 and (relation := self._relation(generator)) is not None:
                top, bottom = top % relation, bottom % relation
        return _lowest(top, bottom)

    def monomials(self, polynomial: Polynomial) -> list[tuple[Fraction, Term]]:
        return [
            (fraction(coefficient), mul(*map(_generator_power, self.generators, map(int, powers))))
            for powers, coefficient in polynomial.terms()
        ]

    def to_term(self, polynomial: Polynomial) -> Term:
        return add(*(mul(*monomial) for monomial in self.monomials(polynomial)))


def _generator_power(generator: Term, exponent: int) -> Term:
    if exponent and is_tame_power(generator):
        base, root = generator.args
        return power(base, root.value * exponent)
    return power(generator, exponent)


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > 200 * MAX_MONOMIALS:
        raise budget.TooLarge
    product = left * right
    if len(product) > MAX_MONOMIALS:
        raise budget.TooLarge
    return product


def _raised(base: Polynomial, exponent: int) -> Polynomial:
    bits = max((c.height_bits() for c in base.coeffs()), default=0)
    if max(base.total_degree(), bits // 100) * exponent > 10 * MAX_DEGREE:
        raise budget.TooLarge
    result = base**0
    for bit in bin(exponent)[2:]:
        result = _times(result, result)
        result = _times(result, base) if bit == "1" else result
    return result


def _lowest(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    if bottom.is_zero():
        raise ZeroDivisionError
    if not bottom.is_constant():
        common = top.gcd(bottom)
        top, bottom = top / common, bottom / common
    lead = bottom.leading_coefficient()
    return top / lead, bottom / lead


@lru_cache(maxsize=20_000)
def as_quotient(term: Term) -> tuple[Term, Term]:
    ratio = Ratio(term)
    return ratio.to_term(ratio.numerator), ratio.to_term(ratio.denominator)


def canonical(term: Term) -> Term:
    numerator, denominator = as_quotient(term)
    return numerator / denominator


@lru_cache(maxsize=20_000)
def factored(term: Term) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """A constant and irreducible factors with their exponents, negative for the denominator's."""
    ratio = Ratio(term)
    (above, tops), (below, bottoms) = ratio.numerator.factor(), ratio.denominator.factor()
    factors = [*tops, *((factor, -exponent) for factor, exponent in bottoms)]
    return fraction(above / below), tuple((ratio.to_term(f), int(e)) for f, e in factors)


@lru_cache(maxsize=20_000)
def summands(term: Term) -> tuple[tuple[Fraction, Term], ...]:
    """The term as a rational combination of monomials and of monomials over its denominator."""
    ratio = Ratio(term)
    whole, rest = divmod(ratio.numerator, ratio.denominator)
    denominator = ratio.to_term(ratio.denominator)
    proper = ((c, canonical(monomial / denominator)) for c, monomial in ratio.monomials(rest))
    return (*ratio.monomials(whole), *proper)


@lru_cache(maxsize=20_000)
def coefficients(term: Term, x: Term) -> tuple[Term, ...] | None:
    """The numerator's coefficients, constant first, if x occurs there only in whole powers."""
    ratio = Ratio(term)
    degrees = dict(zip(ratio.generators, ratio.numerator.degrees(), strict=False))
    occurring = (g for g, degree in degrees.items() if degree > 0 and g is not x)
    if any(x in g.free if x.op == "var" else power(x, HALF) is g for g in occurring):
        return None
    if degrees.get(x, 0) <= 0:
        return (ratio.to_term(ratio.numerator),)
    position = ratio.generators.index(x)
    found: list[list[Term]] = [[] for _ in range(int(degrees[x]) + 1)]
    for powers, coefficient in ratio.numerator.terms():
        exponents = [0 if i == position else int(e) for i, e in enumerate(powers)]
        others = map(_generator_power, ratio.generators, exponents)
        found[int(powers[position])].append(mul(number(fraction(coefficient)), *others))
    return tuple(add(*parts) for parts in found)


def polynomial_in(term: Term, x: Term) -> tuple[Term, ...] | None:
    """The term's own coefficients as a polynomial in x, if it is one."""
    found, denominator = coefficients(term, x), as_quotient(term)[1]
    if found is None or x in denominator.free:
        return None
    return found if denominator is ONE else tuple(c / denominator for c in found)


def is_zero(term: Term) -> bool:
    return as_quotient(term)[0] is ZERO
