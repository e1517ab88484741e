"""What a check gives in `at=`, as points for the evaluator."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from numbers import Rational
from typing import Any

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz

from porism.checks.arrays import as_array
from porism.prover.bridges.arrays import as_float, as_typed
from porism.prover.bridges.grids import Grid
from porism.prover.oracles.balls import remembering
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Unknown, Value, fraction, rational
from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.objects import Family, Indexed, Iterates
from porism.prover.syntax.shaping import with_shapes
from porism.prover.terms.core import Term, call, number
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import REALS
from porism.prover.terms.traversal import substitute, unknowns

Values = Mapping[Any, Any]


class Numbers:
    """A number or an array, in floats and exactly. A float is the decimal that was typed."""

    def __init__(self, value: Any, what: str) -> None:
        self.given = list(value) if isinstance(value, Iterator) else value
        entries = as_array(self.given, what)
        is_long = entries.dtype == object
        self.floats = np.vectorize(as_float, otypes=[float])(entries) if is_long else entries

    @cached_property
    def _rationals(self) -> Any:
        """The entries that were given exactly, and None for the others."""
        if "float" in str(getattr(self.given, "dtype", "")):
            return np.broadcast_to(np.array(None), self.floats.shape)
        return np.array(list(_leaves(self.given)), dtype=object).reshape(self.floats.shape)

    @cached_property
    def is_exact(self) -> bool:
        if getattr(getattr(self.given, "dtype", None), "kind", "") in ("b", "i", "u"):
            return True
        return all(entry is not None for entry in self._rationals.flat)

    def exactly(self, place: tuple[int, ...]) -> fmpq:
        entry = self._rationals[place]
        return as_typed(self.floats[place]) if entry is None else rational(entry)


def _leaves(value: Any) -> Iterator[Fraction | None]:
    value = value.toarray() if hasattr(value, "toarray") else value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Rational | fmpq | fmpz):
        yield Fraction(int(value.numerator), int(value.denominator))
    elif hasattr(value, "__iter__"):
        for part in value:
            yield from _leaves(part)
    else:
        yield None


class Sized(dict[Any, Any]):
    """Values with the sizes that they imply. Each is read once, however many formulas ask."""

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self._read: dict[Any, Numbers] = {}

    @cached_property
    def by_name(self) -> dict[str, tuple[Any, Any]]:
        return {text_of(key): (key, value) for key, value in self.items()}

    def numbers(self, key: Any) -> Numbers:
        if key not in self._read:
            self._read[key] = Numbers(self[key], f"the value of {text_of(key)} in at=")
        return self._read[key]

    def shape_of(self, key: Any) -> tuple[int, ...]:
        array = self[key] if hasattr(self[key], "shape") else self.numbers(key).floats
        return tuple(array.shape)


@lru_cache(maxsize=4096, typed=True)
def text_of(formula: Any) -> str:
    """Every comparison of a claim meets the same hypotheses, and sympy prints slowly."""
    return str(formula)


@lru_cache(maxsize=4096, typed=True)
def _read(formula: sympy.Basic) -> tuple[Term, Term]:
    """As it was written, and in the core of the language."""
    term = _copied(formula, Copier())
    return term, to_core(term)


def _copied(formula: sympy.Basic, copier: Copier) -> Term:
    return with_shapes(copier.read(formula), copier.members)


class Point:
    """A formula as a term, with a value for each of its variables.

    Numbers may have arrays, which are broadcast. A family has one array, or a function.
    """

    def __init__(self, formula: sympy.Basic, at: Values) -> None:
        self.formula, sized = formula, with_sizes(at)
        given, (term, self.term) = sized.by_name, _read(formula)
        written = [x for x in unknowns(term) if x.name in given and _is_formula(given[x.name][1])]
        self.formulas: dict[Term, Term] = {}
        if written:
            _copied(formula, copier := Copier())  # so that a name means one thing in both
            self.formulas = {x: _as_term(given[x.name][1], copier) for x in written}
            self.term = to_core(substitute(term, self.formulas))
        if missing := sorted(
            x.name for x in self.term.free if x.name not in given or x in self.formulas
        ):
            raise ValueError(f"at= has no value for {', '.join(missing)} in {text_of(formula)}")
        self.numbers: dict[Term, Numbers] = {}
        self.functions: dict[Term, Callable[..., Any]] = {}
        self.grids: dict[Term, Grid] = {}
        for x in unknowns(self.term):
            key, value = given[x.name]
            if x.op == "family" and callable(value):
                self.functions[x] = value
                continue
            self.numbers[x] = sized.numbers(key)
            if x.op == "family":
                self.grids[x] = Grid(self.numbers[x].floats, _firsts(key, x, self.numbers[x], at))
            elif x.op != "var":  # A matrix, or a sequence of them from index 0 on.
                entries = self.numbers[x].floats
                outer = entries.shape[: 1 + (x.op == "sequence")]
                self.grids[x] = Grid(entries.reshape(*outer, -1), [0] * (len(outer) + 1))
        self.scalars = [x for x in self.numbers if x.op == "var"]
        self.shape = np.broadcast_shapes(*(self.numbers[x].floats.shape for x in self.scalars))

    @property
    def entries(self) -> int:
        """How many numbers the families have."""
        return sum(grid.entries.size for grid in self.grids.values())

    @property
    def exact(self) -> frozenset[Term]:
        return frozenset(x for x, numbers in self.numbers.items() if numbers.is_exact)

    def in_floats(self) -> dict[Term, Any]:
        functions = {x: _on_arrays(function) for x, function in self.functions.items()}
        arrays = {x: _matrices(x, grid.entries) for x, grid in self.grids.items() if x.args}
        return {x: self.numbers[x].floats for x in self.scalars} | self.grids | functions | arrays

    def exactly(self, place: tuple[int, ...] = ()) -> dict[Term, Any]:
        """The values at one place of the broadcast shape."""
        point: dict[Term, Any] = {x: _on_fractions(f) for x, f in self.functions.items()}
        for x, numbers in self.numbers.items():
            shape = numbers.floats.shape
            if x.args:
                entries = np.array([numbers.exactly(at) for at in np.ndindex(shape)])
                point[x] = _exact_matrices(x, np.reshape(entries, self.grids[x].entries.shape))
            elif x in self.grids:
                point[x] = remembering(_entry_of(x, numbers, self.grids[x]))
            else:
                own = zip(place[len(place) - len(shape) :], shape, strict=True)
                point[x] = numbers.exactly(tuple(min(at, length - 1) for at, length in own))
        return point

    def blurred(self, place: tuple[int, ...], rtol: float) -> dict[Term, Any]:
        """The same, with a ball round each float for all that it may have been rounded from."""
        point, blur = self.exactly(place), arb(1, rtol)
        for x in self.numbers.keys() - self.exact:
            point[x] = _times(point[x], blur)
        return point


def _times(value: Any, factor: arb) -> Any:
    if callable(value):
        return lambda *indices: _times(value(*indices), factor)
    return (arb_mat(value) if isinstance(value, fmpq_mat) else value) * factor


def with_sizes(at: Values) -> Sized:
    """The values, and the sizes that the arrays among them imply. A flat array is a column."""
    if isinstance(at, Sized):
        return at
    values, lengths = Sized(at), []
    for x, value in at.items():
        if isinstance(x, sympy.MatrixSymbol):
            shape = values.shape_of(x)
            if len(shape) not in (1, 2):
                raise ValueError(f"a matrix in at= needs rows and columns, not the shape {shape}")
            lengths += [(x, n, found) for n, found in zip(x.shape, (*shape, 1), strict=False)]
        elif isinstance(x, Iterates) and not callable(value):
            member = (*values.shape_of(x)[1:], 1)
            lengths += [(x, n, found) for n, found in zip(x.domain.shape, member, strict=False)]
        elif isinstance(x, Family) and not callable(value):
            if len(shape := values.shape_of(x)) != len(x.shown):
                raise ValueError(f"{x} has {len(x.shown)} indices, but at= gives it {shape}")
            ranges = [
                pair
                for pair in zip(x.shown, shape, strict=True)
                if not isinstance(pair[0], sympy.Set)
            ]
            lengths += [(x, last - first + 1, found) for (first, last), found in ranges]
    for _, size, found in lengths:
        shift, rest = size.as_coeff_Add()
        if rest.is_Symbol:
            values.setdefault(rest, found - shift)
    for x, size, found in lengths:
        known = {s: sympy.sympify(int(values[s])) for s in size.free_symbols if s in values}
        if (wanted := size.xreplace(known)).is_number and wanted != found:
            raise ValueError(f"{x} has {size} = {wanted} entries, but at= gives {found}")
    return values


def _is_formula(value: Any) -> bool:
    is_number = isinstance(value, sympy.Number | sympy.MatrixBase | sympy.Tuple)
    return isinstance(value, sympy.Basic) and not is_number


def _as_term(value: Any, copier: Copier) -> Term:
    if not isinstance(value, sympy.Lambda):
        return with_shapes(copier.read(value), [])
    inner = Copier()
    term = inner.read(value.expr)
    for x in reversed(value.variables):
        term = call("table", term, inner.read(x), inner.domain_of(x) if x.is_Matrix else REALS)
    return with_shapes(term, [])


def _matrices(x: Term, entries: Any) -> Any:
    def member(index: Any) -> Any:
        if not np.all((index >= 0) & (index < len(entries)) & (index % 1 == 0)):
            raise ValueError(f"at= gives {x} its members 0 to {len(entries) - 1}, and no others")
        return entries[np.asarray(index, dtype=np.intp)]

    return entries if x.op == "matrix" else member


def _exact_matrices(x: Term, entries: Any) -> Any:
    if x.op == "matrix":
        return fmpq_mat(entries.tolist())
    return lambda index: fmpq_mat(_matrices(x, entries)(float(index)).tolist())


def _firsts(key: Any, x: Term, numbers: Numbers, at: Values) -> list[int]:
    """The index of the first entry along each axis."""
    if numbers.floats.ndim != x.value:
        raise ValueError(f"{x} has {x.value} indices, but at= gives it {numbers.floats.shape}")
    if not isinstance(key, Indexed):
        return [1] * numbers.floats.ndim
    firsts = (sympy.S.One if isinstance(limits, sympy.Set) else limits[0] for limits in key.shown)
    return [int(first) if first.is_Integer else _whole(Point(first, at)) for first in firsts]


def _whole(point: Point) -> int:
    return int(fraction(Evaluator(point.exactly()).value(point.term)))


def _entry_of(x: Term, numbers: Numbers, grid: Grid) -> Callable[..., Value]:
    def entry(*indices: Value) -> Value:
        if not all(isinstance(index, fmpq) for index in indices):
            raise Unknown
        place = [index - first for index, first in zip(indices, grid.firsts, strict=True)]
        if not all(p.q == 1 and 0 <= p < n for p, n in zip(place, grid.entries.shape, strict=True)):
            asked = Term("apply", (number(fraction(index)) for index in indices), x.name)
            raise ValueError(f"{asked} is outside the array that at= gives for {x}")
        return numbers.exactly(tuple(int(p.p) for p in place))

    return entry


def _on_fractions(function: Callable[..., Any]) -> Callable[..., Value]:
    def entry(*indices: Value) -> Value:
        plain = (fraction(index) if isinstance(index, fmpq) else float(index) for index in indices)
        value = function(*(int(index) if index % 1 == 0 else index for index in plain))
        return Numbers(value, "the value of a function in at=").exactly(())

    return entry


def _on_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    def entry(*indices: float) -> float:
        if not np.isfinite(indices).all():
            return np.nan
        return float(function(*(int(index) if index % 1 == 0 else index for index in indices)))

    return np.vectorize(entry, otypes=[float])
