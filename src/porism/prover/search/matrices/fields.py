"""Rational functions of a problem's parameters, for exact linear algebra with symbolic entries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from math import prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from porism.prover.oracles.values import fraction, rational
from porism.prover.terms.core import HALF, ONE, Term, add, mul, number, power
from porism.prover.terms.traversal import ordered

Polynomial: TypeAlias = Any  # flint.fmpq_mpoly


class Quotient:
    """In lowest terms."""

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        if not bottom.is_one():
            common = top.gcd(bottom)
            common *= (bottom / common).leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __add__(self, other: Quotient) -> Quotient:
        top = self.top * other.bottom + other.top * self.bottom
        return Quotient(top, self.bottom * other.bottom)

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        return Quotient(self.top * other.bottom, self.bottom * other.top)

    @property
    def size(self) -> int:
        parts = (self.top, self.bottom)
        return sum(len(part) + int(part.total_degree()) for part in parts)

    def at(self, values: Sequence[fmpq]) -> fmpq:
        return fmpq(self.top(*values) / self.bottom(*values))


class Field:
    """Its generators are the parameters in the terms, and `spare` more for a caller's unknowns.

    A subterm for which `varies` is true belongs to the monomials, and the rest to the coefficients.
    """

    def __init__(self, terms: Iterable[Term], varies: Callable[[Term], bool], spare: int) -> None:
        self._varies = varies
        leaves = {leaf for term in terms for leaf in _leaves(term) if not varies(leaf)}
        self._rooted = {leaf.args[0] for leaf in leaves if _is_root_of_variable(leaf)}
        self.parameters = ordered(leaves - self._rooted)
        self.ring = fmpq_mpoly_ctx.get(("p", len(self.parameters) + spare), "lex")
        self._generators = dict(zip(self.parameters, self.ring.gens(), strict=False))
        self.spares = self.ring.gens()[len(self.parameters) :]
        self.zero, self.one = self.of(0), self.of(1)

    def of(self, polynomial: Polynomial) -> Quotient:
        one = self.ring.constant(1)
        return Quotient(one * polynomial, one)

    def monomials(self, term: Term) -> dict[Term, Quotient]:
        """The term as a combination of products of what varies."""
        if term.is_number:
            return {ONE: self.of(rational(term.value))} if term.value else {}
        if term.op == "add":
            return _gathered(pair for part in term.args for pair in self.monomials(part).items())
        if term.op == "mul":
            return reduce(_product, map(self.monomials, term.args))
        if term in self._rooted:
            return {ONE: self.of(self._generators[power(term, HALF)] ** 2)}
        if term in self._generators:
            return {ONE: self.of(self._generators[term])}
        if (parts := _power_parts(term)) is not None:
            base, count = self.monomials(parts[0]), parts[1]
            if count < 0 and set(base) == {ONE}:
                base, count = {ONE: self.one / base[ONE]}, -count
            if count >= 0:
                return reduce(_product, [base] * count, {ONE: self.one})
        return {term: self.one}

    def term(self, quotient: Quotient) -> Term:
        """In factors, whose signs are easier to find than that of their product."""
        return self._factored(quotient.top, 1) * self._factored(quotient.bottom, -1)

    def _factored(self, polynomial: Polynomial, sign: int) -> Term:
        constant, factors = polynomial.factor()
        powers = (power(self._expanded(factor), sign * int(count)) for factor, count in factors)
        return mul(number(fraction(constant) ** sign), *powers)

    def _expanded(self, polynomial: Polynomial) -> Term:
        return add(
            *(
                prod(map(power, self.parameters, map(int, powers)), start=number(fraction(c)))
                for powers, c in polynomial.terms()
            )
        )


def _is_root_of_variable(term: Term) -> bool:
    return term.op == "pow" and term.args[0].op == "var" and term.args[1] is HALF


def _power_parts(term: Term) -> tuple[Term, int] | None:
    """A power as a base and a whole exponent, where the base may be a square root."""
    if term.op != "pow" or not term.args[1].is_number or term.args[1] is HALF:
        return None
    base, exponent = term.args[0], term.args[1].value
    if exponent.denominator > 2 or abs(exponent) > 20:
        return None
    return base if exponent.denominator == 1 else power(base, HALF), exponent.numerator


def _leaves(term: Term) -> Iterator[Term]:
    if term.op in ("add", "mul"):
        for part in term.args:
            yield from _leaves(part)
    elif (parts := _power_parts(term)) is not None:
        yield from _leaves(parts[0])
    elif not term.is_number:
        yield term


def _gathered(pairs: Iterable[tuple[Term, Quotient]]) -> dict[Term, Quotient]:
    sums: dict[Term, Quotient] = {}
    for key, value in pairs:
        sums[key] = sums[key] + value if key in sums else value
    return {key: value for key, value in sums.items() if value}


def _product(left: dict[Term, Quotient], right: dict[Term, Quotient]) -> dict[Term, Quotient]:
    def merged(one: Term, other: Term) -> Term:
        both = mul(one, other)
        return mul(*ordered(both.args)) if both.op == "mul" else both

    return _gathered((merged(u, v), a * b) for u, a in left.items() for v, b in right.items())
