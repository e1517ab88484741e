"""An inequality and its facts as homogeneous polynomials, and the way back to the kernel."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from porism.prover.kernel import arithmetic
from porism.prover.kernel.theorems import Theorem, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import Polynomial, as_quotient, factored
from porism.prover.oracles.values import fraction, rational
from porism.prover.search.direct import directly
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, ZERO, Term, add, call, mul, number, operands
from porism.prover.terms.logic import le, lt
from porism.prover.terms.traversal import ordered

MAX_UNKNOWNS = 8


class Sign(NamedTuple):
    """A fact: 0 stands in the relation to the polynomial."""

    relation: str
    polynomial: Polynomial


class Ring:
    """`gap` has the goal's sign. The last unknown is 1, and fills up the degrees of the others.

    An equation with terms of two degrees, such as a + b + c = 3, does that in its place if it can.
    """

    def __init__(self, prover: Prover, facts: Facts, goal: Term) -> None:
        self.prover, self.facts, self.goal = prover.only(directly), facts, goal
        top, self._multipliers = self._cleared(facts.normal(goal.args[1] - goal.args[0]))
        stated = {}
        for fact in facts.relevant(goal):
            if fact.op in ("lt", "le", "eq") and fact.free:
                numerator, denominator = as_quotient(facts.normal(fact.args[1] - fact.args[0]))
                if fact.op == "eq" or facts.signs.knows(le(0, denominator)):
                    stated[numerator] = fact.op
        self._choose_unknowns(top, stated)
        self.signs = list(self._signs(stated))
        self._vanishing: list[Term] = []
        self.gap = self.filled(self._balanced(self._polynomial(top)))
        self.signs = [Sign(op, self.filled(polynomial)) for op, polynomial in self.signs]

    def _cleared(self, gap: Term) -> tuple[Term, list[Term]]:
        """The gap without its denominator and its positive factors, and what multiplied it."""
        constant, factors = factored(gap)
        kept, multipliers = [number(constant)], []
        for factor, count in factors:
            if count > 0 and not self.facts.signs.knows(lt(0, factor)):
                kept.append(factor**count)
            elif count % 2 == 0 or self.facts.knows(le(0, factor)):
                multipliers.append(call("pow", factor, -count))
            else:
                require(self.facts.knows(le(factor, 0)), "a denominator may have either sign")
                kept.append(-ONE)
                multipliers.append(call("pow", -factor, -count))
        return mul(*kept), multipliers

    def _choose_unknowns(self, top: Term, stated: dict[Term, str]) -> None:
        """A variable gives way to a root of it: if it occurs so, or if abc = 1 sets the scale."""
        self._roots: dict[Term, int] = {}
        for base, exponent in _powers(top, *stated):
            self._roots[base] = math.lcm(self._roots.get(base, 1), exponent.denominator)
        for term in (term for term, op in stated.items() if op == "eq"):
            parts = operands("add", term)
            if len(parts) == 2 and parts[1].is_number:
                powers = dict(_powers(parts[0]))
                if len(powers) > 1 and all(self.facts.knows(le(0, x)) for x in powers):
                    degree = sum(powers.values()).numerator
                    self._roots |= {x: math.lcm(self._roots[x], degree) for x in powers}
        require(0 < len(self._roots) <= MAX_UNKNOWNS, "the unknowns are too many")
        require(all(x.op == "var" for x, _ in _powers(top)), "a root is left")
        self._bases = ordered(self._roots)
        self.unknowns = [*(x ** Fraction(1, self._roots[x]) for x in self._bases), ONE]
        self.context = fmpq_mpoly_ctx.get(("x", len(self.unknowns)), "deglex")
        self.one = self.context.gens()[-1]

    def _signs(self, stated: dict[Term, str]) -> Iterator[Sign]:
        """Of each unknown that has one, and the facts that say more."""
        signed = []
        for x, generator in zip(self.unknowns[:-1], self.context.gens(), strict=False):
            known = (op for op in ("lt", "le") if self.facts.signs.knows(call(op, 0, x)))
            if relation := next(known, None):
                signed.append(generator)
                yield Sign(relation, generator)
        for term, relation in stated.items():
            polynomial = self._polynomial(term)
            for factor, count in polynomial.factor()[1] if relation == "eq" else ():
                if self.facts.signs.knows(lt(0, self.term(factor))):  # x³ = 1 says that x = 1.
                    polynomial /= factor**count
            is_implied = len(polynomial) == 1 and all(
                f in signed for f, _ in polynomial.factor()[1]
            )
            if not (is_implied or polynomial.is_constant()):
                yield Sign(relation, polynomial)

    def _polynomial(self, term: Term) -> Polynomial:
        if term.is_number:
            return self.context.constant(rational(term.value))
        if term.op in ("add", "mul"):
            return (sum if term.op == "add" else math.prod)(map(self._polynomial, term.args))
        if term.op == "pow" and term.args[0].op in ("add", "mul") and _is_natural(term.args[1]):
            return self._polynomial(term.args[0]) ** int(term.args[1].value)
        ((base, exponent),) = _powers(term)
        return self.context.gen(self._bases.index(base)) ** int(exponent * self._roots[base])

    def _balanced(self, gap: Polynomial) -> Polynomial:
        """Homogeneous by means of an equation high = low, which is then used up."""
        parts = self._by_degree(gap)
        for sign in (sign for sign in self.signs if sign.relation == "eq" and len(parts) > 1):
            with suppress(ValueError):
                (least, low), (greatest, high) = sorted(self._by_degree(sign.polynomial).items())
                low, high = (low, -high) if low.leading_coefficient() > 0 else (-low, high)
                steps = {d: divmod(max(parts) - d, greatest - least) for d in parts}
                is_positive = self.facts.signs.knows(lt(0, self.term(low)))
                if is_positive and not any(rest for _, rest in steps.values()):
                    most = steps[min(parts)][0]
                    whole = sum(
                        parts[d] * high**n * low ** (most - n) for d, (n, _) in steps.items()
                    )
                    self.signs.remove(sign)
                    self._multipliers.append(call("pow", self.term(low), most))
                    quotient = (gap * low**most - whole) / sign.polynomial
                    self._vanishing.append(call("mul", self.term(quotient), self.stated(sign)))
                    return whole
        return gap

    def _by_degree(self, polynomial: Polynomial) -> dict[int, Polynomial]:
        parts: dict[int, dict[tuple[int, ...], fmpq]] = {}
        for exponents, coefficient in polynomial.terms():
            parts.setdefault(int(sum(exponents)), {})[exponents] = coefficient
        return {degree: self.context.from_dict(part) for degree, part in parts.items()}

    def filled(self, polynomial: Polynomial) -> Polynomial:
        parts, zero = self._by_degree(polynomial), self.context.constant(0)
        return sum((part * self.one ** (max(parts) - d) for d, part in parts.items()), zero)

    def term(self, polynomial: Polynomial, unknowns: Sequence[Term] = ()) -> Term:
        """Each unknown stays whole, so that the rule of signs can recognise it."""

        def monomial(exponents: Sequence[int], coefficient: Term) -> Term:
            pairs = zip(unknowns or self.unknowns, map(int, exponents), strict=False)
            factors = [x if n == 1 else call("pow", x, n) for x, n in pairs if n and x is not ONE]
            return Term("mul", (coefficient, *factors)) if factors else coefficient

        parts = (monomial(exponents, number(fraction(c))) for exponents, c in polynomial.terms())
        return add(*parts)

    def stated(self, sign: Sign) -> Term:
        """The polynomial as a term, whose sign is from now on among the facts."""
        term = self.term(sign.polynomial)
        self._learn(call(sign.relation, 0, term))
        return term

    def _learn(self, formula: Term) -> None:
        if not self.facts.signs.knows(formula):
            self.facts = self.prover.learn(self.facts, self.prover.prove(self.facts, formula))

    def prepared(self) -> Facts:
        """The facts, with all that a certificate needs."""
        for factor in self._multipliers:
            self._learn(lt(0, factor.args[0]) if factor.args[1].value % 2 else lt(0, factor))
        return self.facts

    def certified(self, facts: Facts, certificate: Term, factor: Term = ONE) -> Theorem:
        """The goal, if `gap` times the positive factor is the certificate, of evident sign."""
        vanishing = (call("mul", factor, part) for part in self._vanishing)
        multiplier = call("mul", factor, *self._multipliers)
        arguments = (self.goal, multiplier, call("add", ZERO, certificate, *vanishing))
        return self.prover.only(_by_identity).apply(facts, arithmetic.positivity, *arguments)


def _by_identity(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    if goal.op == "eq":
        return prover.apply(facts, arithmetic.normal_forms, goal)
    return directly(prover, facts, goal, 0)


def _is_natural(exponent: Term) -> bool:
    return exponent.is_whole and exponent.value > 0


def _powers(*terms: Term) -> Iterator[tuple[Term, Fraction]]:
    """What is no sum, product or power of a variable, with each exponent that it has."""
    for term in terms:
        if term.op in ("add", "mul"):
            yield from _powers(*term.args)
        elif term.op == "pow" and _is_natural(term.args[1]):
            yield from ((x, n * term.args[1].value) for x, n in _powers(term.args[0]))
        elif term.op == "pow" and term.args[0].op == "var" and term.args[1].value > 0:
            yield term.args[0], term.args[1].value
        elif not term.is_number:
            yield term, Fraction(1)
