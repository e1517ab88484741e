"""What a term in the core of the language means, on any kind of number.

The table of operators gives each domain, and the signs that make each relation true. This module
says the rest, and an `Arithmetic` computes. A family is a Python function of numbers.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from itertools import count
from typing import Any, Self

from flint import ctx

from porism.prover.oracles import budget, laws
from porism.prover.oracles.arithmetic import Arithmetic, Batches, Leeway
from porism.prover.oracles.balls import BALLS
from porism.prover.oracles.values import Truth, Undefined, Unknown, identity
from porism.prover.terms.core import BINDERS, ONE, TRUE, ZERO, Sort, Term, call, operands
from porism.prover.terms.definedness import own_condition
from porism.prover.terms.definitions import unfold
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.gradients import gradient
from porism.prover.terms.logic import all_of, conjuncts, eq, le
from porism.prover.terms.shapes import is_matrix, shape, zeros_like
from porism.prover.terms.traversal import fresh

PRECISIONS = (64, 320, 4096)
STEPS = 20_000


@dataclass
class Work:
    """What one evaluation shares among its scopes."""

    steps: int  # how many more indices and outcomes it may visit
    known: dict[tuple[Any, ...], tuple[Any, ...]] = field(default_factory=dict)


class Evaluator:
    """`hints` are closed terms to try for the variables of quantifiers over endless sets."""

    def __init__(
        self,
        point: Mapping[Term, Any],
        numbers: Arithmetic = BALLS,
        *,
        steps: int = STEPS,
        hints: Mapping[Term, Term] | None = None,
    ) -> None:
        self.point, self.numbers, self.hints = point, numbers, hints or {}
        self.work = Work(steps)
        self.bound: dict[Term, Any] = {}
        self.outer: tuple[Term, Self] | None = None
        self._values = dict(point)

    def at(self, x: Term, value: Any) -> Self:
        """The same point, but for one variable. What does not depend on that is not redone."""
        inner = object.__new__(type(self))  # `copy` would take a third of the time of a sum.
        inner.__dict__.update(self.__dict__)
        inner._values, inner.outer = {x: value}, (x, self)
        inner.bound = {**self.bound, x: value}
        return inner

    def afresh(self) -> Evaluator:
        """For terms with no variable."""
        return Evaluator({})

    def value(self, term: Term) -> Any:
        found = self._values.get(term)
        if found is None:
            if (outer := self.outer) and outer[0] not in term.free:
                found = outer[1].value(term)
            elif outer and (term.op in BINDERS or term.op in ("use", "at")):
                found = self._recalled(term)
            else:
                found = self.numbers.rounded(self, term, self.compute(term))
            self._values[term] = found
        return found

    def _recalled(self, term: Term) -> Any:
        """An inner sum often comes again at the same indices, under another outer one."""
        at = list(map(self.bound.get, term.free))
        key, known = (term, *map(identity, at)), self.work.known if self.numbers.recalls else {}
        if (found := known.get(key)) is None:
            if len(known) > 100_000:
                known.clear()
            # Holding the values keeps their ids from reuse.
            found = known[key] = self.numbers.rounded(self, term, self.compute(term)), at
        return found[0]

    def real(self, term: Term) -> Any:
        return self.numbers.real(term, self.value(term))

    def gap(self, left: Term, right: Term) -> Any:
        if left is ZERO or right is ZERO:  # as in nearly every domain
            return self.value(right) if left is ZERO else -self.value(left)
        return self.value(right) - self.value(left)

    def compute(self, term: Term) -> Any:
        numbers = self.numbers
        match term.op, term.args:
            case "apply", indices:
                return self.value(term.family)(*map(self.value, indices))
            case "mul", parts:
                return reduce(operator.mul, map(self.value, parts))
            case "add", parts:
                return reduce(operator.add, map(self.value, parts))
            case "num", _:
                return numbers.constant(term.value)
            case "mpow", (base, k) if not k.is_whole or k.value < 0:
                if (n := numbers.whole(self.real(k))) is None:
                    raise Undefined(term)
                return self.value(call("mpow", call("inverse", base) if n < 0 else base, abs(n)))
            case _ if numbers.has(self, term):
                if _domain(term) is TRUE:  # One frame less matters in a deep recursion.
                    return numbers.applied(self, term)
                return self._where_defined(term, numbers.applied)
            case "ite", (condition, then, otherwise):
                branches = partial(self.value, then), partial(self.value, otherwise)
                return numbers.chosen(term, self.truths(condition), *branches)
            case "undefined", _:
                return self._where_defined(term, numbers.otherwise)
            case ("use", _) | ("at", (Term(op="use"), *_)):
                return self.value(unfold(term))
            case "at" | "iterate", (indexed, *indices) if indexed.op != "solution":
                return self.value(indexed)(*map(self.value, indices))
            case "grad", (Term(op="table", args=(body, x, _)) as function, point):
                inner, (formula, condition) = self.at(x, self.value(point)), gradient(function)
                inner.value(body)
                sizes = zip(shape(point), shape(formula), strict=True)
                fits = all_of(condition, *(eq(a, b) for a, b in sizes if a is not b))
                if numbers.is_certain(inner.truths(fits)):
                    return inner.value(formula)
            case op, _ if op in BINDERS:
                return self._binder(term)
        return numbers.otherwise(self, term)

    def _where_defined(self, term: Term, compute: Callable[[Self, Term], Any]) -> Any:
        for arg in term.outside:  # The innermost term with no value is the one to name.
            if arg.sort is not Sort.LAW:
                self.value(arg)
        found = self.truths(_domain(term), "none")
        return self.numbers.chosen(term, found, partial(compute, self, term))

    def _binder(self, term: Term) -> Any:
        match term.op, term.args:
            case "sum", _:
                return self._folded(term, "add", self.numbers.constant(0))
            case "product", _:
                return self._folded(term, "mul", self.numbers.constant(1))
            case "msum", _:
                return self._folded(term, "madd", self.value(zeros_like(term)))
            case "maxover", _:
                return self._where_defined(term, lambda *_: self._folded(term, "max", None))
            case "mean", (_, _, law):
                return self._where_defined(laws.opened(law), lambda _, law: self._mean(term, law))
            case "table", (body, x, _):

                def entry(index: Any, *others: Any) -> Any:
                    value = self.at(x, index).value(body)
                    return value(*others) if others else value

                return entry
            case "recur", (step, previous, k, first, n):
                stages = self._stages(step, previous, k, self.value(first))
                return self.numbers.nth(self, stages, self.numbers.floor(self.real(n)))
            case "derivative", (body, x, place):
                inner = self.at(x, self.real(place))
                if self.numbers.is_certain(inner.truths(smooth(body, x))):
                    return inner.value(derivative(body, x))
        return self.numbers.otherwise(self, term)

    def scopes(self, x: Term, low: Term, high: Term, binder: Term | None = None) -> Batches:
        """Those in which x runs through the integers from low, which must be one, to high."""
        first, last = self.real(low), self.numbers.floor(self.real(high))
        batches = self.numbers.indices(self, first, last, binder)
        return ((self.at(x, index), inside) for index, inside in batches)

    def _folded(self, term: Term, op: str, start: Any) -> Any:
        body, x, low, high = term.args
        total = self.numbers.folded(op, start, body, self.scopes(x, low, high, term))
        return self.numbers.strict(total, self.value(low), self.value(high))

    def _mean(self, term: Term, drawn: Term) -> Any:
        """An outcome of probability 0 does not count, even if the body has no value there."""
        x, numbers = term.args[1], self.numbers
        law, weighted = laws.finite(drawn, self), _weighted(term)

        def scopes() -> Batches:
            for place, inside in numbers.numbered(self, law.size, law.width, term):
                mass, draw = law.outcome(place)
                yield self.at(x, draw).at(weighted.args[0], mass), inside & numbers.is_nonzero(mass)

        return numbers.folded("add", numbers.constant(0), weighted, scopes())

    def _stages(self, step: Term, previous: Term, k: Term, value: Any) -> Iterator[Any]:
        for index in count():
            yield value
            inner = self.at(k, self.numbers.constant(index)).at(previous, value)
            value = inner.value(step)
            value = self.numbers.remembered(inner, value) if callable(value) else value

    def counted(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.work.steps -= 1
            if self.work.steps < 0:
                raise Unknown
            if not self.work.steps % 128:
                budget.check()
            yield item

    def truth(self, formula: Term) -> Truth:
        """In an arithmetic with one point."""
        found: Truth = self.truths(formula)
        return found

    def truths(self, formula: Term, leeway: Leeway = "tolerance") -> Any:
        """Kleene's logic: a true alternative outweighs an undefined one."""
        numbers = self.numbers
        try:
            match formula.op, formula.args:
                case "lt" | "le" | "eq" | "ne" | "meq" | "mle" | "mlt", _:
                    return numbers.compared(self, formula, leeway)
                case "and", parts:
                    return numbers.all_of((self.truths(part, leeway), True) for part in parts)
                case "or", parts:
                    return ~numbers.all_of((~self.truths(part, leeway), True) for part in parts)
                case "not", (inner,):
                    return ~self.truths(inner, leeway)
                case "implies", (premise, conclusion):
                    return ~numbers.all_of(self._against(premise, conclusion, leeway))
                case "use", _:
                    return self.truths(unfold(formula), leeway)
                case "forall" | "exists", _ if _is_span(formula.args[2]):
                    return self._quantified(formula, leeway)
                case "integer", (x,):
                    return numbers.is_integer(self.value(x))
                case "defined", (x,) if x.sort in (Sort.NUMBER, Sort.MATRIX):
                    return numbers.exists(self, x)
            return numbers.otherwise(self, formula)
        except (Undefined, Unknown, RecursionError) as cause:
            return numbers.failed(cause)

    def _against(self, premise: Term, conclusion: Term, leeway: Leeway) -> Batches:
        """What makes an implication false. Readers disagree on an undefined premise."""
        yield self.numbers.doubted(self.truths(premise, leeway)), True
        yield ~self.truths(conclusion, leeway), True

    def _quantified(self, formula: Term, leeway: Leeway) -> Any:
        body, x, domain = formula.args
        low, high, _ = domain.args
        first, every = low if low.is_whole else -call("floor", -low), formula.op == "forall"
        scopes = self.scopes(x, first, high, formula)
        each = ((inner.truths(body, leeway), inside) for inner, inside in scopes)
        found = self.numbers.all_of(each if every else ((~truth, inside) for truth, inside in each))
        return self.numbers.strict(found if every else ~found, self.value(low), self.value(high))


def _is_span(domain: Term) -> bool:
    return domain.op == "range" and domain.args[2] is ONE and "oo" not in domain.ops


@lru_cache(maxsize=1000)
def _weighted(mean: Term) -> Term:
    return call("mul", fresh("mass", *mean.args[:2]), mean.args[0])


@lru_cache(maxsize=20_000)
def _domain(term: Term) -> Term:
    """What the table asks of the arguments, but for what only computing it can tell."""
    if term.op == "maxover":
        return le(term.args[2], call("floor", term.args[3]))
    condition = own_condition(term)
    if term.op == "iid":
        return all_of(_domain(term.args[0]), condition)
    if any(map(is_matrix, term.args)):  # that it is invertible, say, and not that its sizes fit
        return all_of(*(part for part in conjuncts(condition) if part.op == "eq"))
    return TRUE if call("defined", term) in operands("or", condition) else condition


def truth(formula: Term, hints: Mapping[Term, Term] | None = None, steps: int = STEPS) -> Truth:
    """Of a formula with no free variable, at the precision that it takes."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            evaluator = Evaluator({}, steps=steps, hints=hints)
            found = evaluator.truth(formula)
        if found is not Truth.UNKNOWN or evaluator.work.steps < 0:
            break
    return found
