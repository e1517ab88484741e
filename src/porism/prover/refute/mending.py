"""Move the cells of an instance until formulas hold, in exact arithmetic.

Each relation that fails is solved for one cell, for the scale of a family, or for the entries of a
matrix. So a point meets an equation by construction, and often lies on a boundary.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from math import isqrt
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from porism.prover.bridges.arrays import as_float
from porism.prover.oracles.quantifiers import members
from porism.prover.oracles.values import Truth, Undefined, Unknown, fraction, rational
from porism.prover.refute.cells import MAX_BITS, MAX_LENGTH, Cell, Instance
from porism.prover.refute.draws import STYLES, Matrices
from porism.prover.refute.functions import CLASSES
from porism.prover.refute.goals import is_endless
from porism.prover.terms.core import RELATIONS, Term
from porism.prover.terms.definitions import unfold
from porism.prover.terms.logic import eq, negate
from porism.prover.terms.meanings import membership
from porism.prover.terms.shapes import difference, is_matrix
from porism.prover.terms.traversal import ordered

Bound: TypeAlias = Mapping[Term, Any]
Move: TypeAlias = dict[Cell, fmpq]

PASSES = 5
MAX_SOLVED = 25  # cells of one linear system
REDRAWS = 6
_LOEWNER = ("mle", "mlt")
_OFFSETS = [fmpq(1), fmpq(1, 2), fmpq(1, 10), fmpq(2), fmpq(1, 1000)]
_SAMPLES = [fmpq(n, 2) for n in (0, 2, -2, 1, 7, 2001, -2001)]


class Mender:
    def __init__(self, instance: Instance, *, gently: bool = False) -> None:
        """`gently` keeps the sizes, and moves a cell no further than it must."""
        self.instance, self.gently = instance, gently
        self.random = instance.effort.random
        self.solved: set[Cell] = set()  # the cells of equations that hold
        self.met: list[tuple[Term, Bound]] = []  # what this pass has been through
        self.read: set[Cell] = set()

    def mend(self, formulas: Sequence[Term], passes: int = PASSES) -> bool:
        """Whether, in the end, none of the formulas was seen to fail."""
        try:
            for turn in range(passes):
                self.solved, self.met = set(), []
                if all([self._meet(formula, {}) for formula in formulas]):  # noqa: C419
                    return True
                if self.instance.effort.left < 0 or self.instance.length > MAX_LENGTH:
                    break
                if turn and 1 < len(equations := self._equations()) <= 12:
                    cells = [c for c in self.instance.cells if c in self.solved]
                    self.instance.cells.update(self._solution(equations, cells))
        except (Undefined, Unknown):
            pass
        return False

    def cells_read(self) -> set[Cell]:
        """By the statement and the hypotheses. It may move some, so give it a copy."""
        self.instance.reads = {}
        self._truth(self.instance.goal.statement, {})
        self.read.update(self.instance.reads)
        self.mend(self.instance.goal.constraints, passes=1)
        return self.read

    def _truth(self, formula: Term, bound: Bound) -> Truth:
        return self.instance.evaluator(bound).truth(formula)

    def _meet(self, formula: Term, bound: Bound) -> bool:
        """True if nothing had to be done. A formula that cannot be evaluated is let pass."""
        match formula.op, formula.args:
            case "and", parts:
                return all([self._meet(part, bound) for part in parts])  # noqa: C419
            case "forall", (body, x, _) if x.op != "matrix":
                values = self._values(formula, bound)
                return all([self._meet(body, {**bound, x: value}) for value in values])  # noqa: C419
            case "use", _:
                return self._meet(unfold(formula), bound)
            case "not", (Term(op="use") as use,):
                return self._meet(negate(unfold(use)), bound)
            case "implies", (premise, conclusion):
                self.instance.reads = {}
                applies = self._truth(premise, bound) is not Truth.FALSE
                self.read.update(self.instance.reads)
                return not applies or self._meet(conclusion, bound)
            case op, _ if op in CLASSES:  # The goal has seen to it.
                return True
        self.instance.reads = {}
        is_met = self._truth(formula, bound) in (Truth.TRUE, Truth.UNKNOWN)
        cells = self._cells(formula, bound)
        self.read.update(cells)
        if not is_met:
            self._repair(formula, bound, cells)
        self.solved.update(cells if formula.op in ("eq", "meq") else ())
        self.met.append((formula, bound))
        return is_met

    def _equations(self) -> list[tuple[Term, Bound]]:
        return [(formula, bound) for formula, bound in self.met if formula.op in ("eq", "meq")]

    def _cells(self, formula: Term, bound: Bound) -> list[Cell]:
        numbers = ((x, ()) for x in ordered(formula.free) if x.op == "var" and x not in bound)
        cells: list[Cell] = [*self.instance.reads, *numbers]
        plain = [cell for cell in cells if cell[0] not in self.instance.goal.sizes]
        is_count = formula.size < 20 and all(x in self.instance.goal.integers for x, _ in cells)
        chance = 0.5 if is_count else 0.1
        may_resize = not self.gently and (not plain or self.random.random() < chance)
        return cells if may_resize else plain

    def _values(self, quantifier: Term, bound: Bound) -> list[Any]:
        """All the values of a finite set, or some of an endless one."""
        body, x, domain = quantifier.args
        evaluator = self.instance.evaluator(bound)
        if not is_endless(quantifier):
            return list(members(evaluator, domain) or ())
        if x.op != "var":
            return []
        horizon = self.instance.horizon
        if domain.op == "range" or domain.name.startswith("Naturals"):
            tried = list(map(fmpq, [*range(-1, horizon + 3), 1000]))
        else:
            places = (at for (f, at) in self.instance.cells if f in body.free and at)
            known = dict.fromkeys(rational(Fraction(index)) for at in places for index in at)
            tried = list(dict.fromkeys([*known, *_SAMPLES]))[: 2 * horizon + 6]
        inside = membership(x, domain)
        return [value for value in tried if evaluator.at(x, value).truth(inside) is Truth.TRUE]

    def _repair(self, formula: Term, bound: Bound, cells: list[Cell]) -> None:
        match formula.op, formula.args:
            case "or", parts if parts:
                self._meet(self.random.choice(parts), bound)
            case "exists", (body, x, _):
                if values := self._values(formula, bound):
                    self._meet(body, {**bound, x: self.random.choice(values)})
            case _ if cells:
                has_blocks = any(x in self.instance.goal.blocks for x, _ in cells)
                for move in (self._by_blocks if has_blocks else self._moves)(formula, bound, cells):
                    # A matrix has a structure, which is far easier to break than to restore.
                    moved = {x for x, _ in move} if has_blocks else set()
                    kept = [pair for pair in self.met if not moved.isdisjoint(pair[0].free)]
                    with self._trying(move):
                        holds = all(
                            self._truth(*pair) is Truth.TRUE for pair in [(formula, bound), *kept]
                        )
                    if holds:
                        self.instance.cells.update(move)
                        return
                if not self.gently:
                    cell, style = self.random.choice(cells), self.random.choice(STYLES)
                    self.instance.cells.update(self.instance.redrawn(cell, style))

    @contextmanager
    def _trying(self, move: Move) -> Iterator[None]:
        before = {cell: self.instance[cell] for cell in move}
        self.instance.cells.update(move)
        try:
            yield
        finally:
            self.instance.cells.update(before)

    def _by_blocks(self, formula: Term, bound: Bound, cells: list[Cell]) -> Iterator[Move]:
        """For one matrix or number at a time: solve for it, scale it, or draw it again."""
        blocks = list(dict.fromkeys(tuple(self.instance.block(cell)) for cell in cells))
        self.random.shuffle(blocks)
        blocks.sort(key=lambda block: block[0] in self.solved)
        for block in blocks[:4]:
            if formula.op in ("eq", "meq", *_LOEWNER):
                touched = [pair for pair in self._equations() if block[0][0] in pair[0].free]
                yield self._solution([*touched, (formula, bound)], block)
            if formula.op in (*RELATIONS, *_LOEWNER):
                scale = {cell: self.instance[cell] if block[1:] else fmpq(1) for cell in block}
                yield from self._along(formula, bound, scale)
            if formula.op == "eq" and len(block) > 1:
                yield from self._by_chord(formula, bound, list(block))
        for _ in range(0 if self.gently else REDRAWS * (3 if formula.op == "meq" else 1)):
            yield self.instance.redrawn(self.random.choice(cells), self.random.choice(STYLES))

    def _moves(self, relation: Term, bound: Bound, cells: list[Cell]) -> Iterator[Move]:
        """Lone sides come first, so that a recurrence runs forwards."""
        if relation.op not in RELATIONS:
            return
        lone = []
        for side in relation.args:
            self.instance.reads = {}
            if side.op == "apply" and self._gap(eq(side, side), bound, {}) is not None:
                lone.append([*self.instance.reads][-1])
        lone = sorted((c for c in lone if c in cells), key=lambda c: c[1] or (MAX_LENGTH**2,))[-1:]
        others = self.random.sample(cells, len(cells))
        if relation.op != "eq" and not self.gently and self.random.random() < 0.3:
            lone = []
        others.sort(key=lambda cell: cell in self.solved)
        scale = {c: self.instance[c] for c in cells if c[0] is others[0][0] and c[1]}
        directions = [{cell: fmpq(1)} for cell in (*lone, *others)][:4]
        if len(scale) > 1 and not lone and others[0][0] not in self.instance.goal.integers:
            directions.insert(self.random.random() < 0.2, scale)
        for direction in directions:
            yield from self._along(relation, bound, direction)
        if relation.op == "eq":
            yield from self._by_chord(relation, bound, others)

    def _gaps(self, relation: Term, bound: Bound, move: Move) -> list[fmpq] | None:
        """The entries of the right side minus the left, rounded if they must be."""
        left, right = relation.args
        with self._trying(move), suppress(Undefined, Unknown):
            evaluator = self.instance.evaluator(bound)
            if is_matrix(left):
                gaps = evaluator.value(difference(right, left)).entries()
            else:
                gaps = [evaluator.real(right) - evaluator.real(left)]
            return [gap if isinstance(gap, fmpq) else rational(fraction(gap)) for gap in gaps]
        return None

    def _gap(self, relation: Term, bound: Bound, move: Move) -> fmpq | None:
        """Between matrices, it is the least eigenvalue."""
        gaps = self._gaps(relation, bound, move)
        if gaps is None or len(gaps) == 1:
            return gaps[0] if gaps else None
        matrix = np.reshape(list(map(as_float, gaps)), (isqrt(len(gaps)), -1))
        if not np.isfinite(matrix).all():
            return None
        return rational(Fraction(np.linalg.eigvalsh(matrix)[0]).limit_denominator(10**6))

    def _along(self, relation: Term, bound: Bound, direction: Move) -> Iterator[Move]:
        """By secants, which find the root of a linear gap in one step."""
        is_whole = next(iter(direction))[0] in self.instance.goal.integers

        def at(step: fmpq) -> Move:
            return {cell: self.instance[cell] + step * way for cell, way in direction.items()}

        old, new = fmpq(0), fmpq(1, 1000 if self.gently and not is_whole else 1)
        gaps = [self._gap(relation, bound, at(step)) for step in (old, new)]
        for turn in range(5):
            if gaps[-1] is None or gaps[-2] is None or gaps[-1] == gaps[-2]:
                break
            old, new = new, new - gaps[-1] * (new - old) / (gaps[-1] - gaps[-2])
            new = rational(fraction(new).limit_denominator(10**4)) if turn else new
            if new.height_bits() > MAX_BITS or (is_whole and abs(new) > 10**6):
                return
            gaps.append(self._gap(relation, bound, at(new)))
            if gaps[-1] == 0:
                break
        if is_whole:
            yield from (at(fmpq(new.floor() + more)) for more in (0, 1, -1, 2))
            return
        if gaps[-1] == 0 and (relation.op == "eq" or self.gently or self.random.random() < 0.5):
            yield at(new)
        if relation.op != "eq":
            offset = fmpq(1, 1000) if self.gently else self.random.choice(_OFFSETS)
            near = rational(fraction(new).limit_denominator(int(10 / offset.p * offset.q) + 1))
            yield from (at(near + offset), at(near - offset), at(near / 2))

    def _by_chord(self, equation: Term, bound: Bound, cells: list[Cell]) -> Iterator[Move]:
        """A line from one rational point of a quadric meets it again in another."""
        cells = [cell for cell in cells if cell[0] not in self.instance.goal.integers]
        here = {cell: self.instance[cell] for cell in cells}
        for turn in range(12 if cells else 0):
            base = {cell: fmpq(turn > 3 and self.random.choice((0, 1, -1, 2))) for cell in cells}
            base[self.random.choice(cells)] = fmpq(self.random.choice((1, -1)))
            if self._gap(equation, bound, base) == 0:

                def at(s: fmpq, base: Move = base) -> Move:
                    return {cell: base[cell] + s * (here[cell] - base[cell]) for cell in cells}

                ahead, behind = (self._gap(equation, bound, at(fmpq(s))) for s in (1, -1))
                if ahead is not None and behind is not None and ahead + behind != 0:
                    yield at((behind - ahead) / (ahead + behind))
                yield base

    def _solution(self, relations: Sequence[tuple[Term, Bound]], cells: Sequence[Cell]) -> Move:
        """One step of Newton's method, which is exact if the relations are linear in the cells."""
        cells = [cell for cell in cells if cell[0] not in self.instance.goal.integers]
        cells = self.random.sample(cells, min(len(cells), MAX_SOLVED))
        moves = ({}, *({cell: self.instance[cell] + 1} for cell in cells))
        rows: list[list[fmpq]] = []
        for relation, bound in relations:
            columns = list(filter(None, (self._gaps(relation, bound, move) for move in moves)))
            if len(columns) < len(moves):
                return {}
            gaps, *moved = columns
            moved.append(self._wanted(relation, len(gaps)))
            rows += ([column[place] - gap for column in moved] for place, gap in enumerate(gaps))
        found = {}
        for row in fmpq_mat(rows).rref()[0].tolist():
            pivot = next((cell for cell, slope in zip(cells, row, strict=False) if slope), None)
            if pivot is not None and row[-1].height_bits() < MAX_BITS:
                found[pivot] = self.instance[pivot] + row[-1]
        return found

    def _wanted(self, relation: Term, count: int) -> list[fmpq]:
        """Gaps with which the relation would hold."""
        if relation.op not in _LOEWNER:
            return [fmpq(0)] * count
        side, matrices = isqrt(count), Matrices(self.random, self.instance.wildness)
        return list(matrices.drawn(side, side, ["semidefinite"]).entries())
