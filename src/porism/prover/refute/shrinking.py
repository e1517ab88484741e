"""Trade a counterexample for a shorter one with rounder numbers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR
from decimal import Context as DecimalContext
from fractions import Fraction

from flint import fmpq

from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Undefined, Unknown, fraction, rational
from porism.prover.refute.cells import Cell, Instance
from porism.prover.refute.climbing import climbed
from porism.prover.refute.mending import Mender
from porism.prover.terms.core import Term


class Shrinker:
    """`fails` tells a counterexample. `best` is one whenever the work is cut short."""

    def __init__(self, instance: Instance, fails: Callable[[Instance], bool]) -> None:
        self.best, self._fails = instance, fails

    def shrink(self) -> None:
        if self._fails(trimmed := _trimmed(self.best)):
            self.best = trimmed
        for x in self.best.irrationals:
            with suppress(Undefined, Unknown):
                any(map(self._accepts, self._rational(x)))
        climbs = self.best.length > 4 and not self.best.goal.has_matrices
        for turn in range(2):
            for x in self.best.goal.sizes:
                while any(map(self._accepts, self._shorter(x, climbs=climbs and not turn))):
                    pass
            any(map(self._accepts, self._all_rounded()))
            for cell in [cell for cell in self.best.cells if cell[0] not in self.best.goal.sizes]:
                any(map(self._accepts, self._rounded(cell) if cell in self.best.cells else ()))

    def _accepts(self, candidate: Instance) -> bool:
        budget.check()
        if candidate.effort.left < 0:
            return False
        is_met = Mender(candidate, gently=True).mend(candidate.goal.constraints, passes=2)
        if not (is_met and self._fails(candidate)):
            return False
        # An endless hypothesis may speak of the entries that are left out.
        trimmed = _trimmed(candidate)
        is_better = _weight(trimmed) < _weight(self.best)
        if is_better := is_better and (trimmed.cells == candidate.cells or self._fails(trimmed)):
            self.best = trimmed
        return is_better

    def _changed(self, cells: dict[Cell, fmpq]) -> Instance:
        return replace(self.best, cells=self.best.cells | cells)

    def _rational(self, x: Term) -> Iterator[Instance]:
        others = dict(self.best.irrationals)
        for value in _rounder(fraction(Evaluator({}).real(others.pop(x)))):
            yield replace(self._changed({(x, ()): rational(value)}), irrationals=others)

    def _shorter(self, x: Term, *, climbs: bool) -> Iterator[Instance]:
        """0 is left out: an empty range makes a poor example."""
        size = int(self.best[x, ()].floor())
        for n in dict.fromkeys((1, 2, size // 2, 3 * size // 4, size - 4, size - 1)):
            if 0 < n < size:
                yield (cut := self._changed({(x, ()): fmpq(n)}))
                if climbs and n > 2 and cut.effort.left > 0:
                    yield from climbed(cut)
        for dropped in range(1, size if size < 9 else 2):
            yield _without(self.best, x, dropped)

    def _all_rounded(self) -> Iterator[Instance]:
        reals = {c: v for c, v in self.best.cells.items() if c[0] not in self.best.goal.integers}
        for digits in (1, 2, 3):
            yield self._changed(
                {c: rational(_to_digits(fraction(v), digits)) for c, v in reals.items()}
            )

    def _rounded(self, cell: Cell) -> Iterator[Instance]:
        """Equal entries of a matrix change together, so that it stays symmetric."""
        old = self.best[cell]
        alike = [other for other in self.best.block(cell) if self.best[other] == old]
        for value in _rounder(fraction(old), few=len(self.best.cells) > 20):
            yield self._changed(dict.fromkeys(alike, rational(value)))


def _trimmed(instance: Instance) -> Instance:
    """An entry that nothing reads is of no interest to a reader."""
    read = Mender(instance.copy(), gently=True).cells_read()
    return replace(
        instance, cells={c: v for c, v in instance.cells.items() if c in read or not c[1]}
    )


def _weight(instance: Instance) -> tuple[fmpq, int, int]:
    lengths = sum((abs(instance[x, ()]) for x in instance.goal.sizes), fmpq(0))
    digits = sum(map(_plainness, map(fraction, instance.cells.values())))
    return lengths, len(instance.irrationals), digits


def _without(instance: Instance, size: Term, dropped: int) -> Instance:
    """One less, by leaving out an index on every axis that is about so long."""
    length = instance[size, ()]
    places = [(x, at) for x, at in instance.cells if at]
    axes = {(x, axis) for x, at in places for axis, index in enumerate(at) if index == length}
    cells = {}
    for (x, at), value in instance.cells.items():
        moved = [(index, (x, axis) in axes) for axis, index in enumerate(at or ())]
        if (dropped, True) not in moved:
            cells[x, at and tuple(i - (moves and i > dropped) for i, moves in moved)] = value
    return replace(instance, cells=cells | {(size, ()): length - 1})


def _rounder(near: Fraction, *, few: bool = False) -> Iterator[Fraction]:
    """Plainer numbers to try in place of this one, the plainest first."""
    candidates = [] if few else [Fraction(n) for n in (0, 1, -1, 2, *range(3, min(int(near), 64)))]
    side = 1 if near > 0 else -1
    if not few:
        candidates += [side * Fraction(1, 2)]
        candidates += [side * Fraction(10) ** (k if abs(near) > 1 else -k) for k in range(1, 13)]
    for digits in range(1, 3 if few else 12):
        candidates += [_to_digits(near, digits, way) for way in (ROUND_FLOOR, ROUND_CEILING)]
    return (c for c in dict.fromkeys(candidates) if _plainness(c) < _plainness(near))


def _to_digits(value: Fraction, digits: int, rounding: str | None = None) -> Fraction:
    return Fraction(DecimalContext(digits, rounding).divide(value.numerator, value.denominator))


def _plainness(value: Fraction) -> int:
    """Roughly how long the number is to write. A decimal is as short as its digits."""
    is_decimal = 10**12 % value.denominator == 0 and abs(value) < 10**12
    if is_decimal and value.denominator > 2:
        return 8 + 4 * len(f"{float(abs(value)):.12f}".rstrip("0")) + (value < 0)
    return 2 * (abs(value.numerator) * value.denominator**4).bit_length() + (value < 0)
