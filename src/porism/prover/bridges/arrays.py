"""The arithmetic of arrays of floats: all entries, indices and draws at once. Nothing proved or
refuted rests on it.

Each binder puts its variable on a new leading axis, and numpy broadcasts the rest. NaN stands for
no value. What has no form here is computed entry by entry, in balls.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from math import pi, prod
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx, fmpq

from porism.prover.bridges import grids, matrix_arrays
from porism.prover.bridges.complexes import COMPLEXES
from porism.prover.bridges.grids import Array
from porism.prover.oracles import budget
from porism.prover.oracles.arithmetic import Batches, Leeway
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, rational
from porism.prover.terms.core import BINDERS, Sort, Term, operands
from porism.prover.terms.shapes import is_matrix
from porism.prover.terms.traversal import ordered

MAX_ENTRIES = 4_000_000  # of one array; a binder goes through a longer range in pieces
MAX_WORK = 20_000_000_000
MAX_OUTCOMES = 2**20

# A positive number may have become 0 by underflow, and the infinity that follows is no value.
_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("exp", "sin", "cos", "abs", "floor")},
    **{"atan": np.arctan, "asin": np.arcsin, "max": np.maximum, "pi": lambda: np.float64(pi)},
    "log": lambda x: np.log(np.where(x == 0, np.nan, x)),
    "pow": lambda x, y: np.where(np.isnan(x + y * 0) | ((x == 0) & (y < 0)), np.nan, x**y),
    "erf": lambda x: _special().erf(x),
    "gamma": lambda x: _special().gamma(np.where(x == 0, np.nan, x)),
}
# How to fold along an axis, and what stands in for an index that does not count.
_FOLDS = {"add": (np.add, 0.0), "mul": (np.multiply, 1.0), "max": (np.maximum, -np.inf)}
_KEEP_BINARY = ("var", "num", "add", "mul", "sum", "product", "maxover")
_ROUNDED = {*_KEEP_BINARY, "mean", *_FUNCTIONS} - {"abs", "max", "floor"}


def _special() -> Any:
    from scipy import special

    return special


class Truths(NamedTuple):
    """Where a formula is true, and where it is false. Where it is neither, it is undefined."""

    true: Array
    false: Array

    def __invert__(self) -> "Truths":
        return Truths(self.false, self.true)


@dataclass
class Arrays:
    rtol: float = 0.0
    atol: float = 0.0
    exact: frozenset[Term] = frozenset()  # Whole numbers made of these get no tolerance.
    nudge: float = 0.0  # Each rounded result moves by about so much of itself.
    work: int = MAX_WORK

    recalls = False
    floor, picked = staticmethod(np.floor), staticmethod(grids.picked)
    whole, family = staticmethod(grids.single), staticmethod(grids.stacked)
    indicators = staticmethod(grids.indicators)

    def at(self, point: Mapping[Term, Any]) -> Evaluator:
        """The point holds an array for each number, and a function of arrays for each family."""
        moved = {x: self._nudged(x, value) for x, value in point.items() if x.op == "var"}
        return Evaluator({**point, **moved}, self, steps=MAX_OUTCOMES)

    def constant(self, value: Fraction | int) -> Array:
        return as_float(Fraction(value))

    def rounded(self, ev: Evaluator, term: Term, value: Array) -> Array:
        if not self.nudge or term.op not in _ROUNDED:
            return value
        return self._nudged(term, value, *map(ev.value, () if term.bound else term.args))

    def _nudged(self, term: Term, value: Array, *parts: Array) -> Array:
        """The value as other roundings might have left it. Short binary fractions stay."""
        if not self.nudge:
            return value
        is_exact = reduce(operator.and_, (x * 1024 % 1 == 0 for x in (value, *parts)))
        share = self.nudge * (hash(term) % 997 / 997 + 0.5) * (-1) ** (hash(term) % 991)
        is_plain = term.op in _KEEP_BINARY or (term.op == "pow" and term.args[1].is_whole)
        return np.where(is_exact & (abs(value) < 2**40) & is_plain, value, value * (1 + share))

    def real(self, term: Term, value: Array) -> Array:
        return value

    def is_nonzero(self, value: Array) -> Array:
        return np.not_equal(value, 0)

    def has(self, ev: Evaluator, term: Term) -> bool:
        return term.op in _FUNCTIONS or term.op in matrix_arrays.PRIMITIVES

    def applied(self, ev: Evaluator, term: Term) -> Array:
        match term.op, term.args:
            case "pow", (base, exponent) if exponent.is_whole and 0 < exponent.value < 100:
                return ev.value(base) ** int(exponent.value)
            case op, parts if op in _FUNCTIONS:
                return _FUNCTIONS[op](*map(ev.value, parts))
        return matrix_arrays.applied(ev, term)

    def otherwise(self, ev: Evaluator, term: Term) -> Any:
        """Entry by entry, for a term of numbers alone."""
        if all(x.op == "var" for x in term.free):
            point = {x: ev.value(x) for x in ordered(term.free)}
        elif term.op in BINDERS or {arg.sort for arg in term.args} != {Sort.NUMBER}:
            raise Unknown
        else:
            names = {arg: Term("var", name=f"#{at}") for at, arg in enumerate(term.args)}
            point = {x: ev.value(arg) for arg, x in names.items() if not arg.is_number}
            term = term.with_args(arg if arg.is_number else names[arg] for arg in term.args)

        @cache
        def one(*entries: float) -> float:
            self._spend(10_000)
            if not np.isfinite(entries).all():
                return np.nan
            exactly = dict(zip(point, map(as_typed, entries), strict=True))
            return _in_balls(term, Evaluator(exactly, COMPLEXES))

        with ctx.workprec(128):
            found = (
                np.vectorize(one, otypes=[float])(*point.values()) if point else np.float64(one())
            )
        return Truths(found == 1, found == 0) if term.sort is Sort.TRUTH else found

    def strict(self, found: Any, *values: Array) -> Any:
        if not np.any(is_lost := np.isnan(sum(values))):
            return found
        if isinstance(found, Truths):
            return Truths(found.true & ~is_lost, found.false & ~is_lost)
        return np.where(is_lost, np.nan, found)

    def compared(self, ev: Evaluator, relation: Term, leeway: Leeway) -> Truths:
        """Leniently, a strict comparison within the tolerance is true as well as false."""
        left, right = map(ev.value, relation.args)
        if not (signs := relation.operator.signs):
            return Truths(*matrix_arrays.compared(left, right, relation.op, self))
        gap = np.where(left == right, 0, right - left)
        slack = 0.0 if leeway == "none" else self._slack(ev, *relation.args)
        where = {-1: gap < -slack, 0: abs(gap) <= slack, 1: gap > slack}
        true, false = (
            reduce(operator.or_, (where[sign] for sign in some))
            for some in (signs, where.keys() - signs)
        )
        if self.nudge:  # A rounding may have decided so close a comparison.
            is_clear = (gap == 0) | (abs(gap) > 1000 * abs(self.nudge * left))
            return Truths(true & is_clear, false & is_clear)
        return Truths(true | (where[0] & (slack > 0)) if leeway == "lenient" else true, false)

    def _slack(self, ev: Evaluator, left: Term, right: Term) -> Array:
        """How far apart two sides may be, and still count as equal."""
        if not (self.rtol or self.atol):
            return 0.0
        sizes = (abs(ev.value(part)) for part in (left, right, *operands("add", left, right)))
        slack = self.atol + self.rtol * reduce(np.maximum, sizes)
        if all(x in self.exact or x in ev.bound for x in left.free | right.free):
            slack = np.where((ev.value(left) % 1 == 0) & (ev.value(right) % 1 == 0), 0, slack)
        return np.where(np.isfinite(slack), slack, 0)

    def is_integer(self, value: Array) -> Truths:
        return Truths(value % 1 == 0, value % 1 > 0)

    def exists(self, ev: Evaluator, term: Term) -> Truths:
        is_lost = np.isnan(ev.value(term)).any(axis=(-2, -1) if is_matrix(term) else ())
        return Truths(~is_lost, is_lost)

    def all_of(self, truths: Batches) -> Truths:
        true, false = np.True_, np.False_
        for found, inside in truths:
            if inside is not True:
                found = np.all(found.true | ~inside, axis=0), np.any(found.false & inside, axis=0)
            true, false = true & found[0], false | found[1]
        return Truths(true, false)

    def is_certain(self, truth: Truths) -> bool:
        return bool(np.all(truth.true))

    def doubted(self, truth: Truths) -> Truths:
        return truth

    def failed(self, cause: Exception) -> Truths:
        raise cause

    def chosen(self, term: Term, truth: Truths, *branches: Callable[[], Any]) -> Array:
        if np.all(truth.true):
            return branches[0]()
        if is_matrix(term):
            raise Unknown
        found: Array = np.float64(np.nan)
        for where, branch in zip(truth, branches, strict=False):
            found = np.where(where, branch(), found) if np.any(where) else found
        return found

    def indices(self, ev: Evaluator, first: Array, last: Array, binder: Term | None) -> Batches:
        if np.any(first % 1 > 0):
            raise Unknown
        least, most = np.fmin.reduce(first, axis=None), np.fmax.reduce(last, axis=None)
        count = int(np.clip(np.nan_to_num(most - least + 1), 0, 2 * MAX_WORK))
        for places, _ in self.numbered(ev, count, np.broadcast(first, last).size, binder):
            yield (index := least + places), (first <= index) & (index <= last)

    def numbered(self, ev: Evaluator, count: int, width: int, binder: Term | None) -> Batches:
        """A sum of a product is never in memory, so only its largest factor counts."""
        body, x = binder.args[:2] if binder else (Term("and"), None)
        factors = operands("mul", body) if binder and binder.op == "sum" else [body]
        extent = max(width * max(prod(_shape(ev, *f.free - {x})) for f in factors), 1)
        self._spend(count * extent + 1000)
        length, depth = 1 if is_matrix(body) else max(MAX_ENTRIES // extent, 1), _depth(ev)
        for start in range(0, count, length):
            budget.check()
            places = np.arange(start, min(start + length, count)).reshape(-1, *[1] * depth)
            yield places, np.ones(places.shape, dtype=bool)

    def _spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Unknown

    def folded(self, op: str, start: Array, body: Term, scopes: Batches) -> Array:
        combine, neutral = _FOLDS["add" if op == "madd" else op]
        total, factors = neutral if start is None else start, operands("mul", body)
        for inner, inside in scopes:
            is_product = op == "add" and len(factors) > 1 and inside.all()
            if is_product and prod(_shape(inner, *body.free)) > 10_000:
                piece = _contracted([*map(inner.value, factors), inside * 1.0], inside.ndim - 1)
            else:
                counts = inside[..., None, None] if op == "madd" else inside
                piece = combine.reduce(np.where(counts, inner.value(body), neutral))
            total = combine(total, piece)
        return total

    def nth(self, ev: Evaluator, stages: Iterator[Any], n: Array) -> Any:
        n = np.clip(n, 0, MAX_WORK)
        wanted, kept = set(np.unique(np.nan_to_num(n)).astype(int)), dict[int, Any]()
        busy: list[grids.Layer] = []
        for place, stage in zip(range(max(wanted) + 1), stages, strict=False):
            budget.check()
            self._spend(11_000)
            if place and callable(stage):
                stage.busy = busy
            kept |= {place: stage} if place in wanted else {}

        def chosen(*at: Array) -> Array:
            parts = (np.where(n == m, f(*at) if at else f, 0) for m, f in kept.items())
            return sum(parts, start=0 * n)

        return chosen if callable(stage) else chosen()

    def remembered(self, ev: Evaluator, family: Callable[..., Array]) -> grids.Layer:
        return grids.Layer(family, _depth(ev))


def _axes(x: Term, value: Any) -> tuple[int, ...]:
    shape = tuple(getattr(value, "shape", ()))
    return shape[:-2] if is_matrix(x) else shape


def _shape(ev: Evaluator, *variables: Term) -> tuple[int, ...]:
    return np.broadcast_shapes(*(_axes(x, ev.value(x)) for x in variables))


def _depth(ev: Evaluator) -> int:
    """How many axes are in use, even by a variable that an inner one hides."""
    if ev.outer is None:
        return max((len(_axes(*pair)) for pair in ev.point.items()), default=0)
    x, outer = ev.outer
    return max(len(_axes(x, ev.bound[x])), _depth(outer))


def as_typed(entry: float) -> fmpq:
    """The float 0.1 is read as the 1/10 that was typed."""
    return rational(Fraction(repr(float(entry))))


def as_float(value: Any) -> np.float64:
    """A fraction or a ball, infinite if it is too large."""
    return np.float64(float(arb(rational(value) if isinstance(value, Fraction) else value)))


def _in_balls(term: Term, evaluator: Evaluator) -> float:
    """A truth is 1 or 0."""
    if term.sort is Sort.TRUTH:
        if (found := evaluator.truth(term)) is Truth.UNKNOWN:
            raise Unknown
        return {Truth.TRUE: 1.0, Truth.FALSE: 0.0}.get(found, np.nan)
    if term.sort is not Sort.NUMBER:
        raise Unknown
    try:
        return as_float(evaluator.real(term))
    except Undefined:
        return np.nan


def _contracted(factors: Sequence[Array], depth: int) -> Array:
    """The sum of a product over its leading axis, without the product in memory."""
    shape = np.broadcast_shapes(*map(np.shape, factors))
    arguments: list[Any] = []
    for factor in factors:
        axes = [depth + 1 - np.ndim(factor) + a for a, n in enumerate(np.shape(factor)) if n > 1]
        arguments += [np.squeeze(factor), axes]
    kept = [axis for axis, length in enumerate(shape) if axis and length > 1]
    return np.einsum(*arguments, kept, optimize=True).reshape(shape[1:])
