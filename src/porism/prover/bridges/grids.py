"""Families as arrays."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from porism.prover.oracles.values import Unknown

Array = Any
Box = tuple[tuple[int, int], ...]

MAX_NESTING = 8


@dataclass(eq=False)
class Grid:
    """A family by its entries: an axis for each index, and after those the outer axes."""

    entries: Array
    firsts: Sequence[int]
    elsewhere: Any = np.nan
    missed: bool = False  # whether an entry was asked for that it does not have

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.entries.shape[len(self.firsts) :])

    def __call__(self, *indices: Array) -> Array:
        places = [index - first for index, first in zip(indices, self.firsts, strict=True)]
        fits = [(p >= 0) & (p < n) & (p % 1 == 0) for p, n in zip(places, self.entries.shape)]  # noqa: B905
        whole = [np.where(f, p, 0).astype(np.intp) for f, p in zip(fits, places, strict=True)]
        found = (
            self.entries[*whole, *np.indices(self.shape, sparse=True)] if self.entries.size else 0
        )
        if all(np.all(f) for f in fits):
            return found
        self.missed = True
        lost = reduce(operator.add, places) * 0  # NaN at an index that has no value
        return np.where(reduce(operator.and_, fits), found, self.elsewhere + lost)


class _Postponed(Exception):
    """Its argument is to be called first, nearer the foot of the stack."""


class Layer:
    """A family of a recursion, computed once for all the indices that are asked for.

    Each asks the one before it, so a deep network would overflow Python's stack. The layers of one
    recursion share `busy`, those being computed. The first takes over what is asked too far down.
    """

    def __init__(self, entry: Callable[..., Array], depth: int) -> None:
        self.entry, self.depth = entry, depth
        self.busy: list[Layer] = []
        self.grids: dict[Box, Grid] = {}

    def __call__(self, *indices: Array) -> Array:
        if not all(np.all(index % 1 == 0) and np.ptp(index) < 10_000 for index in indices):
            return self.entry(*indices)
        box = tuple((int(np.min(index)), int(np.max(index)) + 1) for index in indices)
        pending = [] if box in self.grids else [partial(self._fill, box)]
        if pending and len(self.busy) >= MAX_NESTING:
            raise _Postponed(*pending)
        while pending:
            try:
                pending[-1]()
                pending.pop()
            except _Postponed as postponed:
                if self.busy:
                    raise
                pending += postponed.args
        return self.grids[box](*indices)

    def _fill(self, box: Box) -> None:
        axes = np.ix_(*(np.arange(*ends, dtype=float) for ends in box), *[[0]] * self.depth)
        self.busy.append(self)
        try:
            entries = self.entry(*axes[: len(box)]) + 0 * sum(axes)
        finally:
            self.busy.pop()
        self.grids[box] = Grid(entries, [first for first, _ in box])


def single(values: Array) -> int:
    """The one whole number that a size is at all points."""
    distinct = np.unique(values)
    if len(distinct) != 1 or distinct[0] % 1 != 0:
        raise Unknown
    return int(distinct[0])


def picked(rows: Sequence[tuple[Array, ...]], places: Array) -> tuple[Array, ...]:
    return tuple(np.choose(places, column) for column in zip(*rows, strict=True))


def stacked(rows: Sequence[Any], arity: int) -> Grid:
    entries = [row.entries if arity > 1 else row for row in rows]
    return Grid(np.stack(entries) if entries else np.zeros([0] * arity), [1] * arity, 0.0)


def indicators(sets: Sequence[Sequence[int]], n: int) -> Callable[[Array], Grid]:
    members = np.array(sets, dtype=np.intp).T - 1

    def indicator(places: Array) -> Grid:
        entries = np.zeros((n, *places.shape))
        np.put_along_axis(entries, members[:, places], 1, axis=0)
        return Grid(entries, [1], 0.0)

    return indicator
