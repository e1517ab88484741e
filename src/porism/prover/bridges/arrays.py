"""The evaluator on arrays of floats: all entries, indices and draws at once. Nothing proved or
refuted rests on it.

Each binder puts its variable on a new leading axis, and numpy broadcasts the rest. NaN stands for
no value. What has no form here goes entry by entry to the exact evaluator.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from math import pi, prod
from typing import Any, NamedTuple, Self

import numpy as np
from flint import arb, ctx, fmpq

from porism.prover.bridges.grids import Array, Grid, Layer, outcomes
from porism.prover.bridges.matrix_arrays import FLOATS
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, rational
from porism.prover.terms.core import BINDERS, QUANTIFIERS, RELATIONS, Sort, Term, operands
from porism.prover.terms.definitions import unfold
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.traversal import ordered

MAX_ENTRIES = 4_000_000  # of one array; a binder goes through a longer range in pieces
MAX_WORK = 20_000_000_000

_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("exp", "sin", "cos", "abs", "floor")},
    **{"atan": np.arctan, "asin": np.arcsin, "max": np.maximum},
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    "pow": lambda x, y: np.where(np.isnan(x + y * 0) | ((x == 0) & (y < 0)), np.nan, x**y),
    "erf": lambda x: _special().erf(x),
    "gamma": lambda x: np.where((x <= 0) & (x % 1 == 0), np.nan, _special().gamma(x)),
}
_REDUCTIONS = {
    "sum": (np.add, 0.0),
    "product": (np.multiply, 1.0),
    "maxover": (np.maximum, -np.inf),
}


def _special() -> Any:
    from scipy import special

    return special


class Truths(NamedTuple):
    """Where a formula is true, and where it is false. Where it is neither, it is undefined."""

    true: Array
    false: Array


@dataclass
class Options:
    rtol: float = 0.0
    atol: float = 0.0
    exact: frozenset[Term] = frozenset()  # Whole numbers made of these get no tolerance.
    nudge: float = 0.0  # Each rounded result moves by about so much of itself.
    work: int = MAX_WORK


class ArrayEvaluator(Evaluator):
    """The point holds an array for each number, and a function of arrays for each family."""

    def __init__(self, point: Mapping[Term, Any], options: Options | None = None) -> None:
        super().__init__(point)
        self.options = options or Options()
        self.depth = max((len(self._shape(x)) for x in point), default=0)
        self._values.update({x: self._nudged(x, point[x], ()) for x in point if x.op == "var"})

    def at(self, x: Term, value: Any) -> Self:
        inner = super().at(x, value)
        inner.depth = max(self.depth, len(inner._shape(x)))
        return inner

    def _shape(self, x: Term) -> tuple[int, ...]:
        shape = tuple(getattr(self.value(x), "shape", ()))
        return shape[:-2] if x.sort is Sort.MATRIX else shape

    def _extent(self, term: Term, but: Term) -> int:
        return prod(np.broadcast_shapes(*(self._shape(x) for x in term.free if x is not but)))

    def _recalled(self, term: Term) -> Any:
        return self.compute(term)

    def compute(self, term: Term) -> Any:
        if term.op in FLOATS:
            return FLOATS[term.op](self, term)
        match term.op, term.args:
            case "num" | "pi", _:
                return self._nudged(term, as_float(term.value if term.is_number else pi), ())
            case "add" | "mul", parts:
                found = list(map(self.value, parts))
                return self._nudged(term, reduce(getattr(operator, term.op), found), found)
            case "pow", (base, exponent) if exponent.is_whole and 0 < exponent.value < 100:
                found = [self.value(base)]
                return self._nudged(term, found[0] ** int(exponent.value), found)
            case op, parts if op in _FUNCTIONS:
                found = list(map(self.value, parts))
                result = _FUNCTIONS[op](*found)
                return (
                    result if op in ("abs", "max", "floor") else self._nudged(term, result, found)
                )
            case "undefined", _:
                return np.float64(np.nan)
            case "ite", (condition, then, otherwise):
                true, false = self.truths(condition)
                yes = self.value(then) if np.any(true) else np.nan
                no = self.value(otherwise) if np.any(false) else np.nan
                return np.where(true, yes, np.where(false, no, np.nan))
            case "sum" | "product" | "maxover", (_, _, *ends) if not any(
                "oo" in e.ops for e in ends
            ):
                return self._nudged(term, self._over_range(term), ())
            case "mean", (body, x, law):
                return self._nudged(term, self._mean(body, x, law), ())
            case "recur", (step, previous, k, first, n):
                return self._steps(step, previous, k, first, np.floor(self.value(n)))
            case "derivative", (body, x, place):
                at = self.at(x, self.value(place))
                if np.all(at.truths(smooth(body, x)).true):
                    return at.value(derivative(body, x))
            case "apply" | "use" | "at" | "table", _:
                return super().compute(term)
        return self._exactly(term)

    def _nudged(self, term: Term, value: Array, parts: Sequence[Array]) -> Array:
        """The value as other roundings might have left it. Short binary fractions stay."""
        if not self.options.nudge:
            return value
        is_exact = reduce(operator.and_, (x * 1024 % 1 == 0 for x in (value, *parts)))
        share = self.options.nudge * (hash(term) % 997 / 997 + 0.5) * (-1) ** (hash(term) % 991)
        is_plain = term.op in ("var", "num", "add", "mul", "sum", "product", "maxover")
        is_plain = is_plain or (term.op == "pow" and term.args[1].is_whole)
        return np.where(is_exact & (abs(value) < 2**40) & is_plain, value, value * (1 + share))

    def pieces(self, x: Term, ends: Sequence[Term], extent: int) -> Iterator[tuple[Self, Array]]:
        """The scope in which x runs through a piece of its range, and where it is in the range."""
        low, high = self.value(ends[0]), np.floor(self.value(ends[1]))
        if np.any(low % 1 > 0):
            raise Unknown
        first, last = np.fmin.reduce(low, axis=None), np.fmax.reduce(high, axis=None)
        count = int(np.clip(np.nan_to_num(last - first + 1), 0, 2 * MAX_WORK))
        for start, stop in self._split(count, extent * np.broadcast(low, high).size):
            index = self.on_new_axis(first + np.arange(start, stop, dtype=float))
            yield self.at(x, index), (low <= index) & (index <= high)

    def _split(self, count: int, extent: int) -> Iterator[tuple[int, int]]:
        self.options.work -= count * extent + 1000
        if self.options.work < 0:
            raise Unknown
        length = max(MAX_ENTRIES // max(extent, 1), 1)
        for start in range(0, count, length):
            budget.check()
            yield start, min(start + length, count)

    def on_new_axis(self, values: Array) -> Array:
        """The last axis of the values, moved to just before those in use."""
        return values.reshape(*values.shape, *[1] * self.depth)

    def _over_range(self, term: Term) -> Array:
        body, x, low, high = term.args
        combine, total = _REDUCTIONS[term.op]
        factors = operands("mul", body) if term.op == "sum" else [body]
        extent = max(self._extent(factor, but=x) for factor in factors)
        for inner, inside in self.pieces(x, (low, high), extent):
            is_large = self._extent(body, but=x) * len(inside) > 10_000
            if len(factors) > 1 and is_large and inside.all():
                piece = _contracted([*map(inner.value, factors), inside * 1.0], self.depth)
            else:
                piece = combine.reduce(np.where(inside, inner.value(body), _REDUCTIONS[term.op][1]))
            total = combine(total, piece)
        total = total + 0 * (self.value(low) + self.value(high))
        return np.where(total == -np.inf, np.nan, total) if term.op == "maxover" else total

    def _mean(self, body: Term, x: Term, law: Term) -> Array:
        weights, draws = outcomes(self, law)
        total = 0.0
        for start, stop in self._split(len(weights), self._extent(body, but=x) * draws[0].size):
            entries = self.on_new_axis(np.moveaxis(draws[start:stop], 0, -1))
            draw = Grid(entries, [1] * (draws.ndim - 1), 0.0) if draws.ndim > 1 else entries
            weight = weights[start:stop]
            total = total + np.where(weight == 0, 0, weight * self.at(x, draw).value(body)).sum(0)
        return total

    def _steps(self, step: Term, previous: Term, k: Term, first: Term, n: Array) -> Any:
        stages = [self.value(first)]
        count = int(np.clip(np.nan_to_num(np.fmax.reduce(n, axis=None)), 0, MAX_WORK))
        for index in range(count):
            list(self._split(1, 10_000))
            inner = self.at(k, np.float64(index)).at(previous, stages[-1])
            stage = inner.value(step)
            stages.append(Layer(stage, inner.depth) if callable(stage) else stage)

        def chosen(*indices: Array) -> Array:
            counts = np.unique(np.clip(np.nan_to_num(n), 0, None)).astype(int)
            found = (stages[m](*indices) if indices else stages[m] for m in counts)
            picked = (np.where(np.clip(n, 0, None) == m, f, 0) for m, f in zip(counts, found))  # noqa: B905
            return sum(picked) + 0 * n

        return chosen if callable(stages[0]) else chosen()

    def truth(self, formula: Term) -> Truth:
        true, false = self.truths(formula)
        return Truth.TRUE if np.all(true) else Truth.FALSE if np.any(false) else Truth.UNDEFINED

    def truths(self, formula: Term, *, lenient: bool = False) -> Truths:
        """With `lenient`, a strict comparison within the tolerance is true as well as false."""
        match formula.op, formula.args:
            case "and" | "or" | "implies", parts:
                found = [self.truths(part, lenient=lenient) for part in parts]
                found[:1] = [Truths(*found[0][::-1])] if formula.op == "implies" else found[:1]
                return _joined(found, every=formula.op == "and")
            case "not", (inner,):
                return Truths(*self.truths(inner, lenient=lenient)[::-1])
            case "use", _:
                return self.truths(unfold(formula), lenient=lenient)
            case op, (_, _, Term(op="range") as domain) if op in QUANTIFIERS:
                if domain.args[2].value == 1 and "oo" not in domain.ops:
                    return self._quantified(formula, lenient)
            case op, (_, _) if op in RELATIONS:
                return self._compared(formula, lenient)
            case "integer", (x,):
                return Truths(self.value(x) % 1 == 0, self.value(x) % 1 > 0)
            case "defined", (x,) if x.sort is Sort.NUMBER:
                return Truths(~np.isnan(self.value(x)), np.isnan(self.value(x)))
            case op, _ if op in FLOATS:
                return Truths(*FLOATS[op](self, formula))
        found = self._exactly(formula)
        return Truths(found == 1, found == 0)

    def _quantified(self, formula: Term, lenient: bool) -> Truths:
        body, x, domain = formula.args
        every, pieces = formula.op == "forall", []
        for inner, inside in self.pieces(x, domain.args, self._extent(body, but=x)):
            true, false = inner.truths(body, lenient=lenient)[:: 1 if every else -1]
            piece = np.all(true | ~inside, axis=0), np.any(false & inside, axis=0)
            pieces.append(Truths(*piece[:: 1 if every else -1]))
        has_ends = ~np.isnan(self.value(domain.args[0]) + self.value(domain.args[1]))
        return Truths(*(found & has_ends for found in _joined(pieces, every=every)))

    def slack(self, left: Term, right: Term) -> Array:
        """How far apart two sides may be, and still count as equal."""
        rtol, atol, exact = self.options.rtol, self.options.atol, self.options.exact
        if not (rtol or atol):
            return 0.0
        sizes = (abs(self.value(part)) for part in (left, right, *operands("add", left, right)))
        slack = atol + rtol * reduce(np.maximum, sizes)
        if not all(x in exact or x in self._bound for x in left.free | right.free):
            return slack
        return np.where((self.value(left) % 1 == 0) & (self.value(right) % 1 == 0), 0, slack)

    def _compared(self, formula: Term, lenient: bool) -> Truths:
        left, right = map(self.value, formula.args)
        gap, slack = np.where(left == right, 0, right - left), self.slack(*formula.args)
        slack = np.where(np.isfinite(slack), slack, 0)
        near, above, below = abs(gap) <= slack, gap > slack, gap < -slack
        true, false = {
            "lt": (above, below | near),
            "le": (above | near, below),
            "eq": (near, above | below),
            "ne": (above | below, near),
        }[formula.op]
        if self.options.nudge:  # A rounding may have decided so close a comparison.
            is_clear = (gap == 0) | (abs(gap) > 1000 * abs(self.options.nudge * left))
            return Truths(true & is_clear, false & is_clear)
        return Truths(true | (near & (slack > 0) & lenient), false)

    def _exactly(self, term: Term) -> Array:
        """Entry by entry, for a term of numbers alone. A truth is 1 or 0."""
        variables = ordered(term.free)
        if any(x.op != "var" for x in variables):
            return self._by_parts(term)

        @cache
        def one(*entries: float) -> float:
            self.options.work -= 10_000
            if self.options.work < 0:
                raise Unknown
            if not np.isfinite(entries).all():
                return np.nan
            point = dict(zip(variables, map(as_typed, entries), strict=True))
            return _rounded(term, Evaluator(point))

        with ctx.workprec(128):
            return (
                np.vectorize(one, otypes=[float])(*map(self.value, variables))
                if variables
                else np.float64(one())
            )

    def _by_parts(self, term: Term) -> Array:
        if term.op in BINDERS or not term.args or any(a.sort is not Sort.NUMBER for a in term.args):
            raise Unknown
        names = [Term("var", name=f"#{place}") for place in range(len(term.args))]
        kept = (arg if arg.is_number else x for x, arg in zip(names, term.args, strict=True))
        point = dict(zip(names, map(self.value, term.args), strict=True))
        return ArrayEvaluator(point, self.options)._exactly(term.with_args(kept))


def as_typed(entry: float) -> fmpq:
    """The float 0.1 is read as the 1/10 that was typed."""
    return rational(Fraction(repr(float(entry))))


def as_float(value: Any) -> np.float64:
    """A fraction or a ball, infinite if it is too large."""
    return np.float64(float(arb(rational(value) if isinstance(value, Fraction) else value)))


def _rounded(term: Term, evaluator: Evaluator) -> float:
    if term.sort is Sort.TRUTH:
        if (found := evaluator.truth(term)) is Truth.UNKNOWN:
            raise Unknown
        return {Truth.TRUE: 1.0, Truth.FALSE: 0.0}.get(found, np.nan)
    try:
        return as_float(evaluator.real(term))
    except Undefined:
        return np.nan


def _joined(parts: Sequence[Truths], *, every: bool) -> Truths:
    if not every:
        return Truths(*_joined([Truths(*part[::-1]) for part in parts], every=True)[::-1])
    true = reduce(operator.and_, (part.true for part in parts), np.True_)
    return Truths(true, reduce(operator.or_, (part.false for part in parts), np.False_))


def _contracted(factors: Sequence[Array], depth: int) -> Array:
    """The sum of a product over its leading axis, without the product in memory."""
    shape = np.broadcast_shapes(*map(np.shape, factors))
    arguments: list[Any] = []
    for factor in factors:
        axes = [depth + 1 - np.ndim(factor) + a for a, n in enumerate(np.shape(factor)) if n > 1]
        arguments += [np.squeeze(factor), axes]
    kept = [axis for axis, length in enumerate(shape) if axis and length > 1]
    return np.einsum(*arguments, kept, optimize=True).reshape(shape[1:])
