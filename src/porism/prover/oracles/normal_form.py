"""Normal forms. Each rewrite keeps the value wherever the term is defined and the facts hold.

The plain form only tidies arguments. The expanded form also splits exponentials, logarithms,
roots and angles into their smallest pieces, so that most true identities become 0 = 0.
"""

import math
from fractions import Fraction
from typing import Protocol

from flint import fmpz

from porism.prover.oracles.ratios import MAX_MULTIPLE, as_quotient, canonical, factored, summands
from porism.prover.oracles.trigonometry import sine_and_cosine
from porism.prover.terms.core import (
    BINDERS,
    FALSE,
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    RELATIONS,
    TRUE,
    ZERO,
    Sort,
    Term,
    absolute,
    add,
    call,
    exp,
    ite,
    log,
    mul,
    number,
    operands,
    power,
    split_coefficient,
)
from porism.prover.terms.logic import all_of, any_of, eq, implies, le, lt, negate

MAX_FACTORIAL = 300


class Knowledge(Protocol):
    def knows(self, formula: Term) -> bool: ...

    def is_integer(self, term: Term) -> bool: ...


class Normaliser:
    def __init__(self, knowledge: Knowledge, *, expand: bool) -> None:
        self.knows, self.is_integer = knowledge.knows, knowledge.is_integer
        self.expand = expand
        self._done: dict[Term, Term] = {}

    def term(self, term: Term) -> Term:
        return canonical(self._rewrite(term))

    def formula(self, formula: Term) -> Term:
        """Each relation becomes one between 0 and a polynomial, or a product of two."""
        if formula not in self._done:
            self._done[formula] = self._formula(formula)
        return self._done[formula]

    def _formula(self, formula: Term) -> Term:
        match formula.op, formula.args:
            case "and" | "or", parts:
                return (all_of if formula.op == "and" else any_of)(*map(self.formula, parts))
            case "implies", (premise, conclusion):
                return self.formula(implies(premise, conclusion))
            case "not", (inner,):
                return negate(self.formula(inner))
            case "integer", (x,):
                if self._is_whole_as_written(x):
                    return TRUE
                x = self.term(x)
                return TRUE if self.is_integer(x) else self.formula(eq(x, call("floor", x)))
            case op, (left, right) if op in RELATIONS:
                top, bottom = as_quotient(self._rewrite(right - left))
                gap = top if op in ("eq", "ne") else self._same_sign(top, bottom)
                if not gap.is_number:
                    return call(op, 0, gap)
                sign = (gap.value > 0) - (gap.value < 0)
                return TRUE if sign in formula.operator.signs else FALSE
        return formula

    def _is_whole_as_written(self, x: Term) -> bool:
        """The normal form of 9**n is exp(n*log(9)), which no longer looks like an integer."""
        if x.op not in ("add", "mul", "pow", "gamma"):
            return self.is_integer(x)
        sign = {"pow": le(0, x.args[-1]), "gamma": lt(0, x.args[-1])}.get(x.op, TRUE)
        return all(map(self._is_whole_as_written, x.args)) and self.knows(sign)

    def _same_sign(self, top: Term, bottom: Term) -> Term:
        if bottom is ONE or top is ZERO:
            return top
        constant, factors = factored(bottom)
        unsure = []
        for factor, exponent in factors:
            if exponent % 2 and not self.knows(le(0, factor)):
                unsure.append(MINUS_ONE if self.knows(le(factor, 0)) else factor)
        return mul(1 if constant > 0 else -1, top, *unsure)

    def _rewrite(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._rewritten(term)
        return self._done[term]

    def _rewritten(self, term: Term) -> Term:
        match term.op, term.args:
            case op, args if op in BINDERS or any(arg.sort is not Sort.NUMBER for arg in args[1:]):
                return term
            case op, args if not args or (op != "ite" and args[0].sort is not Sort.NUMBER):
                return term
            case "use", _:  # It need not read all its arguments, so they need not be defined.
                return term
            case "add" | "mul", parts:
                return (add if term.op == "add" else mul)(*map(self._rewrite, parts))
            case "pow", (base, exponent) if exponent.is_whole:
                return power(self._rewrite(base), exponent)
            case "ite", (condition, then, otherwise):
                return self._choice(condition, then, otherwise)
        args = tuple(map(self.term, term.args))
        match term.op, args:
            case "pow", (base, exponent):
                return self._power(base, exponent)
            case "exp", (x,):
                return self._exp(x)
            case "log", (x,):
                return self._log(x)
            case "abs", (x,):
                return self._abs(x)
            case "max", (left, right):
                return self._max(left, right)
            case "sin" | "cos", (x,) if self.expand or x is ZERO:
                return sine_and_cosine(x, self)[term.op == "cos"]
            case _, (x,) if term.operator.is_odd:
                return _odd_function(term.op, x)
            case "floor", (x,):
                return self._floor(x)
            case "gamma", (x,):
                return _gamma(x)
            case "binomial", (n, k):
                return self._binomial(n, k)
            case "fibonacci" | "totient", (n,) if n.is_whole and 0 <= n.value < MAX_FACTORIAL:
                whole = fmpz(int(n.value))
                return number(
                    int(whole.euler_phi() if term.op == "totient" else fmpz.fib_ui(whole))
                )
            case "parity", (n,):
                return self.parity(n)
        return term.with_args(args)

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> Term:
        tidy = self.formula(condition)
        if tidy is not FALSE and (tidy is TRUE or self.knows(condition)):
            return self._rewrite(then)
        if tidy is FALSE or self.knows(negate(condition)):
            return self._rewrite(otherwise)
        then, otherwise = self.term(then), self.term(otherwise)
        return then if then is otherwise else ite(tidy, then, otherwise)

    def _power(self, base: Term, exponent: Term) -> Term:
        if exponent.is_number:
            if exponent.is_whole or base is ZERO:
                return ZERO if base is ZERO and exponent.value > 0 else power(base, exponent)
            if not self.expand:
                return power(base, exponent)
            parts = self._magnitudes(base)
            return mul(*(_root(part, exponent.value * count) for part, count in parts))
        at_zero = ite(eq(exponent, 0), 1, 0)
        if base is ZERO:
            return self._rewrite(at_zero)
        negative = call("parity", exponent) * exp(exponent * log(-base))
        rest = at_zero if self.knows(le(0, base)) else ite(lt(base, 0), negative, at_zero)
        return self._rewrite(ite(lt(0, base), exp(exponent * log(base)), rest))

    def _magnitudes(self, x: Term) -> list[tuple[Term, int]]:
        """Nonnegative terms and exponents whose product is |x|, for x that is not 0."""
        constant, factors = factored(x)
        parts = [(self._magnitude(factor), count) for factor, count in factors]
        for whole, side in ((abs(constant.numerator), 1), (constant.denominator, -1)):
            primes = fmpz(whole).factor() if 0 < whole < 2**80 else [(whole, 1)]
            parts += [(number(int(prime)), side * int(count)) for prime, count in primes]
        return parts

    def _magnitude(self, x: Term) -> Term:
        if self.knows(le(0, x)):
            return x
        return canonical(-x) if self.knows(le(x, 0)) else absolute(x)

    def _abs(self, x: Term) -> Term:
        if x.is_number:
            return number(abs(x.value))
        if self.expand:
            return mul(*(power(part, count) for part, count in self._magnitudes(x)))
        return self._magnitude(canonical(-x) if _looks_negative(x) else x)

    def _max(self, left: Term, right: Term) -> Term:
        gap = canonical(left - right)
        if self.expand or gap.is_number:
            return (left + right + self._abs(gap)) / 2
        return call("max", left, right)

    def _exp(self, x: Term) -> Term:
        if not self.expand:
            return ONE if x is ZERO else exp(x)
        factors = []
        for multiple, monomial in summands(x):
            if monomial.op == "log":
                factors.append(self._power(monomial.args[0], number(multiple)))
            elif max(abs(multiple.numerator), multiple.denominator) <= MAX_MULTIPLE:
                factors.append(power(exp(monomial), multiple))
            else:
                factors.append(power(exp(abs(multiple) * monomial), 1 if multiple > 0 else -1))
        return mul(*factors)

    def _log(self, x: Term) -> Term:
        if not self.expand or x is ZERO:
            return ZERO if x is ONE else x.args[0] if x.op == "exp" else log(x)
        return add(*(count * self._log_of_factor(part) for part, count in self._magnitudes(x)))

    def _log_of_factor(self, x: Term) -> Term:
        if x.op == "pow" and x.args[1].is_number and not x.args[1].is_whole:
            return x.args[1] * self._log(x.args[0])
        return x.args[0] if x.op == "exp" else log(x)

    def _floor(self, x: Term) -> Term:
        if x.is_number:
            return number(math.floor(x.value))
        whole = add(*(part for part in operands("add", x) if self.is_integer(part)))
        rest = canonical(x - whole)
        if self.is_integer(x):
            return x
        return whole + (self._floor(rest) if rest.is_number else call("floor", rest))

    def _binomial(self, n: Term, k: Term) -> Term:
        if k.is_whole and k.value <= (MAX_FACTORIAL if n.is_number else MAX_MULTIPLE):
            return mul(*((n - i) / (i + 1) for i in range(int(k.value)))) if k.value >= 0 else ZERO
        factorials = call("gamma", n + 1) / (call("gamma", k + 1) * call("gamma", n - k + 1))
        if self.is_integer(n) and self.is_integer(k) and self.knows(le(0, n)):
            return self._rewrite(ite(all_of(le(0, k), le(k, n)), factorials, 0))
        if self.knows(all_of(lt(-1, n), lt(-1, k), lt(-1, n - k))):
            return self._rewrite(factorials)
        return call("binomial", n, k)

    def parity(self, n: Term) -> Term:
        """(-1)**n, for n that is an integer."""
        if self.is_integer(canonical(n / 2)) or self.is_integer(canonical((n + 1) / 2)):
            return ONE if self.is_integer(canonical(n / 2)) else MINUS_ONE
        parts = summands(n)
        if not all(c.denominator == 1 and self.is_integer(m) for c, m in parts):
            return call("parity", n)
        return mul(*(MINUS_ONE if m is ONE else call("parity", m) for c, m in parts if c % 2))


def _root(base: Term, exponent: Fraction) -> Term:
    """A power of a nonnegative base."""
    if base.op == "pow" and base.args[1].is_number and not base.args[1].is_whole:
        return power(base.args[0], base.args[1].value * exponent)
    return power(base, exponent)


def _looks_negative(x: Term) -> bool:
    return split_coefficient(operands("add", as_quotient(x)[0])[0])[0] < 0


def _odd_function(op: str, x: Term) -> Term:
    if _looks_negative(x):
        return -_odd_function(op, canonical(-x))
    root = {n: number(n) ** HALF for n in (2, 3)}
    exact = {
        "atan": {ONE: 4, root[3]: 3, root[3] / 3: 6, 1 / root[3]: 6},
        "asin": {ONE: 2, HALF: 6, root[2] / 2: 4, 1 / root[2]: 4, root[3] / 2: 3},
    }.get(op, {})
    return ZERO if x is ZERO else PI / exact[x] if x in exact else call(op, x)


def _gamma(x: Term) -> Term:
    if x.is_number and 0 < x.value < MAX_FACTORIAL and x.value.denominator <= 2:
        start = ONE if x.is_whole else PI**HALF
        return mul(start, *(x.value - k for k in range(1, math.ceil(x.value))))
    return call("gamma", x)
