"""One instance of a goal: a rational for each number, and for each entry that is read.

An entry is drawn when it is first read, so nothing needs to know how long a family is.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import groupby
from random import Random
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from porism.prover.bridges.complexes import PRINCIPAL
from porism.prover.bridges.recognising import written_out
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, Value, fraction
from porism.prover.refute.draws import STYLES, Matrices, Style
from porism.prover.refute.goals import ENTRY, Goal, is_endless
from porism.prover.terms.core import ZERO, Sort, Term, add, call, ite, mul, number, variable
from porism.prover.terms.logic import REALS, eq
from porism.prover.terms.shapes import explicit, has_matrices
from porism.prover.terms.traversal import substitute, transform

Index: TypeAlias = int | Fraction
# A variable and its indices. None in their place stands for all the entries that are not listed.
Cell: TypeAlias = tuple[Term, tuple[Index, ...] | None]
Point: TypeAlias = dict[Term, Term]

MAX_LENGTH = 200
MAX_STEPS = 6000
MAX_BITS = 3000
OVERDRAFT = 30_000
# What is more than one operation: eigenvalues, quadrature, and the analysis of a quantifier.
_DEAR = {"norm": 30, "root": 60, "integral": 4000, "endless": 150}


class Exhausted(Exception):
    """An evaluation has taken all the effort that it may."""


@dataclass
class Effort:
    """Work in operations, not seconds, so that every machine tries the same instances."""

    left: int
    random: Random = field(default_factory=lambda: Random(0))
    floor: int = -OVERDRAFT

    @contextmanager
    def at_most(self, operations: int) -> Iterator[None]:
        """Run the block, and leave it early once it has taken so many."""
        before, self.floor = self.floor, max(self.floor, self.left - operations)
        try:
            with suppress(Exhausted):
                yield
        finally:
            self.floor = before


class _Counting(Evaluator):
    effort: Effort

    def compute(self, term: Term) -> Any:
        self.effort.left -= 1
        if self.effort.left < self.effort.floor:
            raise Exhausted
        value = super().compute(term)
        if term.op == "pow" and isinstance(value, fmpq):
            self.effort.left -= value.height_bits() // 200
        elif term.op in _DEAR:
            self.effort.left -= _DEAR[term.op]
        return value

    def truths(self, formula: Term, *leeway: Any) -> Any:
        self.effort.left -= _DEAR["endless"] * is_endless(formula)
        return super().truths(formula, *leeway)


@dataclass
class Instance:
    goal: Goal
    effort: Effort
    styles: Mapping[Term, Style]
    cells: dict[Cell, fmpq] = field(default_factory=dict)
    reads: dict[Cell, None] = field(default_factory=dict)
    irrationals: Mapping[Term, Term] = field(default_factory=dict)  # They have no cells.
    wildness: float = 1  # of its matrices

    def copy(self) -> "Instance":
        return replace(self, cells=dict(self.cells), reads={})

    @property
    def length(self) -> int:
        return max((abs(int(self[x, ()].floor())) for x in self.goal.sizes), default=2)

    def __getitem__(self, cell: Cell) -> fmpq:
        if cell not in self.cells:
            self.cells.update(self.redrawn(cell))
        return self.cells[cell]

    def block(self, cell: Cell) -> list[Cell]:
        """The cells of its matrix, or else the cell alone."""
        x, at = cell
        return [(y, at) for y in self.goal.blocks[x].entries] if x in self.goal.blocks else [cell]

    def redrawn(self, cell: Cell, style: Style | None = None) -> dict[Cell, fmpq]:
        """New values for its block."""
        if (block := self.goal.blocks.get(cell[0])) is None or cell[0] in self.goal.styles:
            return {each: self._fitting(each, style) for each in self.block(cell)}
        sides = len(block.entries) // block.columns, block.columns
        matrix = Matrices(self.effort.random, self.wildness).drawn(*sides, block.properties)
        return dict(zip(self.block(cell), matrix.entries(), strict=True))

    def _fitting(self, cell: Cell, style: Style | None) -> fmpq:
        value = self._drawn(cell, style)
        for _ in range(12):
            if self.allows(cell[0], value):
                break
            value = self._drawn(cell, self.effort.random.choice(STYLES))
        return value

    def allows(self, x: Term, value: fmpq) -> bool:
        """Whether the domain of a family has this value."""
        conditions = (condition for y, condition in self.goal.domains.values() if y is x)
        return all(self.evaluator({ENTRY: value}).truth(c) is Truth.TRUE for c in conditions)

    @property
    def is_in_domains(self) -> bool:
        families = {x for x, _ in self.goal.domains.values()}
        entries = {(x, self[x, None]) for x in families}
        entries.update((x, value) for (x, _), value in self.cells.items() if x in families)
        return all(self.allows(x, value) for x, value in entries)

    def _drawn(self, cell: Cell, style: Style | None) -> fmpq:
        x, indices = cell
        pick = self.effort.random
        if x in self.goal.sizes:
            return fmpq(pick.randint(1, 4))
        if indices is None and style is None:
            return fmpq(0)
        drawn = (self.goal.styles.get(x) or style or self.styles[x])(pick, int(sum(indices or [2])))
        value = fmpq(drawn.numerator, drawn.denominator)
        if x not in self.goal.integers or value.q == 1:
            return value
        return fmpq(pick.randint(1, min(self.length, MAX_LENGTH) or 1))

    def read(self, x: Term, *indices: Value) -> fmpq:
        """Beyond a horizon a family is constant, so that an endless range can be checked."""
        cell: Cell = (x, None)
        if all(isinstance(index, fmpq) for index in indices):
            place = tuple(int(i.p) if i.q == 1 else fraction(i) for i in indices)
            is_near = not self.goal.has_endless_range or max(place) <= self.horizon
            cell = (x, place if is_near else None)
        self.reads[cell] = None
        return self[cell]

    @property
    def horizon(self) -> int:
        return min(self.length, MAX_LENGTH) + 2

    def evaluator(self, bound: Mapping[Term, Any] | None = None) -> Evaluator:
        point = {
            x: partial(self.read, x) if x.op == "family" else self[x, ()]
            for x in self.goal.variables
            if x not in self.irrationals
        }
        point |= {x: Evaluator({}, PRINCIPAL).value(c) for x, c in self.irrationals.items()}
        evaluator = _Counting(point | dict(bound or {}), steps=MAX_STEPS)
        evaluator.effort = self.effort
        self.effort.left -= 3
        return evaluator

    def values(self) -> dict[Term, Any]:
        """For the evaluator. The variables that the goal has done away with are among them."""
        point = dict(self.evaluator().point)
        for x, formula in reversed(list(self.goal.formulas.items())):
            point[x] = Evaluator(point).value(formula)
        return point

    def closed(self) -> Point:
        return {x: self._term(x) for x in self.goal.variables}

    def point(self) -> Point:
        """The closed term of each variable of the goal, and of each that it has done away with."""
        point = self.closed()
        for x, formula in reversed(list(self.goal.formulas.items())):
            point[x] = _computed(substitute(formula, point))
        return {x: value for x, value in point.items() if "#" not in x.name}

    def _term(self, x: Term) -> Term:
        if x.op == "var":
            return self.irrationals.get(x) or _numeral(self[x, ()])
        rows = sorted((at, v) for (y, at), v in self.cells.items() if y is x and at is not None)
        return table(rows, self[x, None], int(x.value))


def _numeral(value: fmpq) -> Term:
    return number(fraction(value))


def _computed(constant: Term) -> Term:
    """Tidied for a reader. The step of a recurrence must stay as its hypothesis has it."""
    if constant.op in ("table", "solution"):
        return transform(constant, _folded) if constant.op == "table" else constant
    if has_matrices(constant):
        return _folded(constant)
    with suppress(Unknown):
        return written_out(constant, Evaluator({}))
    return constant


def _folded(term: Term) -> Term:
    if term.args and not term.free and term.sort in (Sort.NUMBER, Sort.MATRIX):
        with suppress(Undefined, Unknown):
            if isinstance(value := Evaluator({}).value(term), fmpq_mat):
                return explicit([list(map(fraction, row)) for row in value.tolist()])
            if isinstance(value, fmpq) and value.height_bits() < MAX_BITS:
                return _numeral(value)
    match term.op, term.args:
        case "madd", (first, second) if _is_zero(second):
            return first
        case "trace", (Term(op="mmul", args=(first, *_)),) if _is_zero(first):
            return ZERO
        case "ite", (_, then, otherwise) if then is otherwise:
            return then
        case "add" | "mul", parts:
            return (add if term.op == "add" else mul)(*parts)
    return term


def _is_zero(matrix: Term) -> bool:
    return matrix.op == "explicit" and set(matrix.args) == {ZERO}


def table(rows: Iterable[tuple[tuple[Index, ...], fmpq]], elsewhere: fmpq, arity: int) -> Term:
    """The family with these entries, which come sorted by their indices."""
    indices = [variable("ijklmn"[at] if arity < 7 else f"i{at}") for at in range(arity)]
    default = _numeral(elsewhere)

    def cases(rows: list[tuple[tuple[Index, ...], fmpq]], axis: int) -> Term:
        if axis == arity:
            return _numeral(rows[0][1])
        groups = [(at, list(some)) for at, some in groupby(rows, lambda row: row[0][axis])]
        body = default
        for at, some in reversed(groups):
            body = ite(eq(indices[axis], at), cases(some, axis + 1), body)
        return body

    family = cases(list(rows), 0)
    for index in reversed(indices):
        family = call("table", family, index, REALS)
    return family
