"""Small rational numbers and matrices, of the kinds that break statements or meet hypotheses."""

from collections.abc import Callable, Collection
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from porism.prover.oracles.matrix_values import unit

Style: TypeAlias = Callable[[Random, int], Fraction | int]

SMALL = (1, 2, 0, -1, Fraction(1, 2), 3, -2, Fraction(1, 4), Fraction(-1, 2), 4)

# How the entries of one variable are drawn, from a source of chance and the sum of their indices.
STYLES: tuple[Style, ...] = (
    lambda pick, _: pick.choice(SMALL[:2]),
    lambda pick, _: pick.choice(SMALL),
    lambda pick, _: pick.choice((0, 1)),
    lambda pick, _: Fraction(pick.randint(1, 9), 10),
    lambda pick, _: pick.choice((1, -1)),
    lambda pick, _: Fraction(pick.randint(-30, 30), 10),
    lambda pick, _: 1,
    lambda pick, at: at,
    lambda pick, at: Fraction(1, 1 + abs(at)),
    lambda pick, _: pick.choice((1, 2, 5)) * Fraction(10) ** pick.randint(-3, 2),
    lambda pick, _: pick.choice((0, 0, 1, -1, 10, Fraction(1, 100))),
)
SMOOTH = (STYLES[3], STYLES[3], STYLES[5])


def share(pick: Random, _: int) -> Fraction:
    """Of a range, whose ends are the likeliest worst cases."""
    small = Fraction(1, 2 ** pick.randint(1, 6))
    return pick.choice((Fraction(1), Fraction(0), Fraction(1), small, small))


def fraction_of_one(pick: Random, _: int) -> Fraction:
    return Fraction(1, pick.choice((1, 2, 3, 4, 8, 16)))


def mostly_zero(pick: Random, _: int) -> Fraction | int:
    return pick.choice(SMALL) if pick.random() < 0.35 else 0


_SCALES = [fmpq(p, q) for p, q in ((1, 2), (2, 1), (1, 3), (1, 10), (10, 1), (1, 100), (100, 1))]

_ANY_SHAPE = (
    "dense",
    "dense",
    "dense",
    "sparse",
    "diagonal",
    "rank one",
    "isometry",
    "unit",
    "zero",
)
_SEMIDEFINITE = ("gram", "gram", "definite", "projection", "nonnegative diagonal", "unit")
_SYMMETRIC = (*_SEMIDEFINITE, "symmetric", "symmetric", "symmetric", "diagonal", "zero")
_SQUARE = (*_ANY_SHAPE, "symmetric", "gram", "definite", "projection", "skew", "nilpotent")
# From the narrowest property to the widest.
_FAMILIES = {
    "orthogonal": ("isometry",),
    "diagonal": ("diagonal", "nonnegative diagonal"),
    "semidefinite": _SEMIDEFINITE,
    "symmetric": _SYMMETRIC,
}


class Matrices:
    """The `wildness`, from 0 to 1, says how far they stray from small integers."""

    def __init__(self, random: Random, wildness: float) -> None:
        self.random, self.wildness = random, wildness

    def _number(self) -> fmpq:
        style = self.random.choice(STYLES) if self.random.random() < self.wildness else STYLES[1]
        return fmpq(*style(self.random, 2).as_integer_ratio())

    def _scale(self) -> fmpq:
        return self.random.choice(_SCALES) if self.random.random() < self.wildness / 2 else fmpq(1)

    def drawn(self, rows: int, columns: int, properties: Collection[str] = ()) -> fmpq_mat:
        fitting = (families for name, families in _FAMILIES.items() if name in properties)
        family = self.random.choice(next(fitting, _SQUARE) if rows == columns else _ANY_SHAPE)
        matrix = self._of_family(family, rows, columns)
        return matrix if "orthogonal" in properties else matrix * self._scale()

    def _dense(self, rows: int, columns: int) -> fmpq_mat:
        reach = 1 + round(2 * self.wildness)
        entries = [self.random.randint(-reach, reach + 1) for _ in range(rows * columns)]
        return fmpq_mat(rows, columns, entries)

    def _of_family(self, family: str, rows: int, columns: int) -> fmpq_mat:
        dense = self._dense(rows, columns)
        match family:
            case "dense":
                return dense
            case "rank one":
                return self._dense(rows, 1) * self._dense(1, columns)
            case "symmetric" | "skew":
                return dense + dense.transpose() * (1 if family == "symmetric" else -1)
            case "gram" | "definite":
                factor = self._dense(rows, self.random.randint(1, rows))
                shift = self._scale() if family == "definite" else 0
                return factor * factor.transpose() + unit(rows) * shift
            case "isometry":
                corner = self._of_family("unit", rows, columns)
                return (
                    self._rotation(rows) * corner
                    if rows >= columns
                    else corner * self._rotation(columns)
                )
            case "projection":
                basis = self._of_family("isometry", rows, self.random.randint(1, rows))
                return basis * basis.transpose()
        entries: dict[str, Callable[[int, int], Any]] = {
            "zero": lambda i, j: 0,
            "unit": lambda i, j: int(i == j),
            "sparse": lambda i, j: dense[i, j] * self.random.randint(0, 1),
            "nilpotent": lambda i, j: dense[i, j] * int(i < j),
            "diagonal": lambda i, j: self._number() if i == j else 0,
            "nonnegative diagonal": lambda i, j: abs(self._number()) if i == j else 0,
        }
        entry = entries[family]
        return fmpq_mat([[entry(i, j) for j in range(columns)] for i in range(rows)])

    def _rotation(self, size: int) -> fmpq_mat:
        """A product of reflections, which is orthogonal and rational."""
        result = unit(size)
        for _ in range(self.random.randint(0, 3)):
            v = self._dense(size, 1)
            if length := (v.transpose() * v)[0, 0]:
                result -= (result * v) * v.transpose() * (2 / length)
        return result
