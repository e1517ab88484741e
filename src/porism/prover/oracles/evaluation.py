"""What a term in the core of the language means: its value at a point.

Every refutation rests on this module. A number is a rational or a ball, and a family is a Python
function of those. `bridges/arrays.py` walks the same terms with many floats at once.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice
from typing import Any, Self

from flint import acb, arb, ctx, fmpq

from porism.prover.oracles import budget, laws, matrix_values, quadratics, values
from porism.prover.oracles.enclosures import integral
from porism.prover.oracles.quantifiers import breakpoints, representatives, without_gaps
from porism.prover.oracles.values import (
    Truth,
    Undefined,
    Unknown,
    Value,
    fraction,
    rational,
    real_roots,
    sign,
)
from porism.prover.terms.core import BINDERS, QUANTIFIERS, TRUE, Sort, Term, number
from porism.prover.terms.definitions import unfold
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.logic import all_of, implies
from porism.prover.terms.meanings import membership
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import fresh, substitute

# The operators that other modules declare. A relation's value is a bool.
EXACT: dict[str, Callable[[Evaluator, Term], Any]] = {**matrix_values.EXACT, **quadratics.EXACT}

PRECISIONS = (64, 320, 4096)
STEPS = 20_000
_OPPOSITES = {Truth.TRUE: Truth.FALSE, Truth.FALSE: Truth.TRUE}


@dataclass
class Work:
    """What one evaluation shares among its scopes."""

    steps: int  # how many more indices and outcomes it may visit
    known: dict[tuple[Any, ...], tuple[Any, ...]] = field(default_factory=dict)


class Evaluator:
    """Evaluates at one point, at flint's current precision.

    With `principal`, roots and logarithms of negative numbers take their principal complex
    values, as in sympy. Without, they are undefined. `hints` are closed terms to try for the
    variables of quantifiers whose sets cannot be gone through.
    """

    def __init__(
        self,
        point: Mapping[Term, Any],
        *,
        principal: bool = False,
        steps: int = STEPS,
        hints: Mapping[Term, Term] | None = None,
    ) -> None:
        self.point, self.principal, self.hints = point, principal, hints or {}
        self.work = Work(steps)
        self._values = dict(point)
        self._bound: dict[Term, Any] = {}
        self._outer: tuple[Term, Self] | None = None

    def at(self, x: Term, value: Any) -> Self:
        """The same point, but for one variable. What does not depend on that is not redone."""
        inner = object.__new__(type(self))  # `copy` would take a third of the time of a sum.
        inner.__dict__.update(self.__dict__)
        inner._values, inner._outer = {x: value}, (x, self)
        inner._bound = {**self._bound, x: value}
        return inner

    def value(self, term: Term) -> Any:
        found = self._values.get(term)
        if found is None:
            if (outer := self._outer) and outer[0] not in term.free:
                found = outer[1].value(term)
            elif outer and (term.op in BINDERS or term.op in ("use", "at")):
                found = self._recalled(term)
            else:
                found = values.tidy(self.compute(term))
            self._values[term] = found
        return found

    def _recalled(self, term: Term) -> Any:
        """An inner sum often comes again at the same indices, under another outer one."""
        at, known = list(map(self._bound.get, term.free)), self.work.known
        key = (term, *map(values.identity, at))
        if (found := known.get(key)) is None:
            if len(known) > 100_000:
                known.clear()
            # Holding the values keeps their ids from reuse.
            found = known[key] = values.tidy(self.compute(term)), at
        return found[0]

    def real(self, term: Term) -> Value:
        value = self.value(term)
        if isinstance(value, acb):
            raise Undefined(term) if value.imag != 0 else Unknown
        return value

    def gap(self, left: Term, right: Term) -> Value:
        return self.value(right) - self.value(left)

    def compute(self, term: Term) -> Any:
        if term.op in EXACT:
            return EXACT[term.op](self, term)
        match term.op, term.args:
            case "apply", indices:
                return self.value(term.family)(*map(self.value, indices))
            case "mul", parts:
                return reduce(operator.mul, map(self.value, parts))
            case "add", parts:
                return reduce(operator.add, map(self.value, parts))
            case "num", _:
                return rational(term.value)
            case "pow", (Term(op="frobenius", args=(m,)), k) if (k / 2).is_whole:  # It is rational.
                square = matrix_values.squared_length(self.value(m))
                return values.power(term, square, self.value(k / 2), principal=False)
            case "pow", parts:
                return values.power(term, *map(self.value, parts), principal=self.principal)
            case "max", parts:
                return values.maximum(*map(self.real, parts))
            case "ite", (condition, then, otherwise):
                found = self.truth(condition)
                if found is Truth.TRUE or found is Truth.FALSE:
                    return self.value(then if found is Truth.TRUE else otherwise)
                raise Undefined(term) if found is Truth.UNDEFINED else Unknown
            case "use", _:
                return self.value(unfold(term))
            case "at", (indexed, *indices):
                if indexed.op == "use":
                    return self.value(unfold(term))
                return self.value(indexed)(*map(self.value, indices))
            case op, _ if op in BINDERS:
                return self._binder(term)
            case "pi", _:
                return arb.pi()
            case "I", _:
                return acb(0, 1)
            case "undefined", _:
                raise Undefined(term)
            case "algebraic", numbers:
                return real_roots(tuple(c.value for c in numbers))[int(term.value)]
            case "binomial", parts:
                return values.binomial(*map(self.value, parts))
            case "besseli" | "besselj", (order, x):
                if (n := values.whole(self.real(order))) is not None:
                    return getattr(acb(self.value(x)), f"bessel_{term.op[-1]}")(n)
            case _, (x,) if x.sort is Sort.NUMBER:
                return values.function(term, self.value(x), principal=self.principal)
        raise Unknown

    def _binder(self, term: Term) -> Any:
        body, x, *rest = term.args
        match term.op:
            case "sum" | "product" | "maxover":
                read = Evaluator.real if term.op == "maxover" else Evaluator.value
                return _combined(term, (read(self.at(x, k), body) for k in self.integers(*rest)))
            case "mean":
                outcomes = self.counted(laws.outcomes(rest[0], self))
                parts = (weight * self.at(x, draw).real(body) for weight, draw in outcomes)
                return _combined(term, parts)
            case "table":
                return self._table(body, x)
            case "recur":
                k, first, n = rest
                return self._recursion(body, x, k, first, n)
            case "derivative":
                at = self.at(x, self.real(rest[0]))
                if at.truth(smooth(body, x)) is Truth.TRUE:
                    return at.value(derivative(body, x))
            case "integral":
                point = {y: self.value(y) for y in term.free}
                if all(isinstance(value, fmpq) for value in point.values()):
                    closed = substitute(term, {y: number(fraction(v)) for y, v in point.items()})
                    return integral(closed, Evaluator({}).real)
        raise Unknown

    def _table(self, body: Term, x: Term) -> Callable[..., Value]:
        def entry(index: Value, *others: Value) -> Value:
            value = self.at(x, index).value(body)
            return value(*others) if others else value

        return entry

    def _recursion(self, step: Term, previous: Term, k: Term, first: Term, n: Term) -> Any:
        value = self.value(first)
        for index in self.integers(number(0), n - 1):
            value = self.at(k, index).at(previous, value).value(step)
            value = laws.remembering(value) if callable(value) else value
        return value

    def integers(self, low: Term, high: Term) -> Iterator[fmpq]:
        first, last = self.real(low), values.floor(self.real(high))
        # From a first index that is no integer, sympy counts on in steps of 1.
        if not (isinstance(first, fmpq) and first.q == 1 and isinstance(last, fmpq)):
            raise Unknown
        start, stop = int(first.p), int(last.p) + 1
        if stop - start > self.work.steps:
            raise Unknown
        return self.counted(map(fmpq, range(start, stop)))

    def counted(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.work.steps -= 1
            if self.work.steps < 0:
                raise Unknown
            if not self.work.steps % 128:
                budget.check()
            yield item

    def truth(self, formula: Term) -> Truth:
        """Kleene's logic: a true alternative outweighs an undefined one."""
        try:
            match formula.op, formula.args:
                case "and" | "or", parts:
                    return _joined(map(self.truth, parts), every=formula.op == "and")
                case "not", (inner,):
                    return _OPPOSITES.get(found := self.truth(inner), found)
                case "implies", (premise, conclusion):
                    given = self.truth(premise)
                    if given is Truth.FALSE or (found := self.truth(conclusion)) is Truth.TRUE:
                        return Truth.TRUE
                    # Readers disagree on what an undefined premise implies.
                    return found if given is Truth.TRUE else Truth.UNKNOWN
                case "use", _:
                    return self.truth(unfold(formula))
                case op, _ if op in QUANTIFIERS:
                    return _joined(self._instances(formula), every=op == "forall")
            return Truth.TRUE if self._relation(formula) else Truth.FALSE
        except Undefined:
            return Truth.UNDEFINED
        except (Unknown, RecursionError):
            return Truth.UNKNOWN

    def _instances(self, formula: Term) -> Iterator[Truth]:
        """The body at each value that matters, and UNKNOWN if some are left out."""
        body, x, domain = formula.args
        if (members := self.members(domain)) is not None:
            yield from (self.at(x, value).truth(body) for value in members)
            return
        self._require_value(domain)
        if x in domain.free:  # The set is about an outer variable of the same name.
            new = fresh(x, body, domain)
            yield from self._instances(formula.with_args((substitute(body, {x: new}), new, domain)))
            return
        if formula.op == "forall" and has_matrices(body):
            with suppress(Unknown, Undefined):
                yield Truth.TRUE if quadratics.is_universal(self, formula) else Truth.FALSE
                return
        inside = membership(x, domain)
        guarded = implies(inside, body) if formula.op == "forall" else all_of(inside, body)
        if (hint := self.hints.get(x)) and without_gaps(hint, x) and self._fits(hint, x):
            yield self.truth(substitute(guarded, {x: hint}))
        cuts = breakpoints(inside, body, x, self) if x.op == "var" else None
        if x.op == "var":
            tried = representatives(cuts or breakpoints(inside, TRUE, x, self) or [])
            yield from (self.at(x, value).truth(guarded) for value in self.counted(tried))
        if cuts is None:
            yield Truth.UNKNOWN

    def _fits(self, value: Term, x: Term) -> bool:
        return not x.args or matrix_values.sides(self, value) == matrix_values.sides(self, x)

    def members(self, domain: Term) -> Iterable[Value] | None:
        match domain.op, domain.args:
            case "finite", elements:
                return list(map(self.real, elements))
            case "range", (first, last, step) if "oo" not in domain.ops and step.is_whole:
                if values.whole(self.real(first)) is not None:
                    return islice(self.integers(first, last), 0, None, abs(int(step.value)))
        return None

    def _require_value(self, domain: Term) -> None:
        for part in domain.args[:1] if domain.op == "families" else domain.args:
            if part.sort is Sort.SET:
                self._require_value(part)
            elif "oo" not in part.ops:
                self.real(part)

    def _relation(self, formula: Term) -> bool:
        if formula.op in EXACT:
            return bool(EXACT[formula.op](self, formula))
        match formula.op, formula.args:
            case "eq" | "ne", (left, right):
                gap = self.gap(left, right)
                return (left is right or values.is_zero(gap)) == (formula.op == "eq")
            case "lt" | "le", (left, right):
                self.real(left), self.real(right)
                gap = 0 if left is right else sign(self.gap(left, right))
                return gap > 0 or (gap == 0 and formula.op == "le")
            case "integer", (x,):
                return values.whole(self.value(x)) is not None
            case "prime", (x,):
                return values.is_prime(self.value(x))
            case "defined", (x,) if x.sort is not Sort.FAMILY:
                try:
                    self.value(x)
                except Undefined:
                    return False
                return True
        raise Unknown


def truth(formula: Term, hints: Mapping[Term, Term] | None = None, steps: int = STEPS) -> Truth:
    """Of a formula with no free variable, at the precision that it takes."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            evaluator = Evaluator({}, steps=steps, hints=hints)
            found = evaluator.truth(formula)
        if found is not Truth.UNKNOWN or evaluator.work.steps < 0:
            break
    return found


def _joined(truths: Iterable[Truth], *, every: bool) -> Truth:
    decisive, neutral = (Truth.FALSE, Truth.TRUE) if every else (Truth.TRUE, Truth.FALSE)
    seen = set()
    for found in truths:
        if found is decisive:
            return decisive
        seen.add(found)
    return next((found for found in (Truth.UNKNOWN, Truth.UNDEFINED) if found in seen), neutral)


def _combined(term: Term, parts: Iterator[Value]) -> Value:
    if term.op == "maxover":
        if not (found := list(parts)):
            raise Undefined(term)
        return reduce(values.maximum, found)
    total: Value = fmpq(int(term.op == "product"))
    for part in parts:
        total = total * part if term.op == "product" else total + part
        if isinstance(total, fmpq) and total.height_bits() > values.MAX_EXACT_BITS:
            total = arb(total)
    return total
