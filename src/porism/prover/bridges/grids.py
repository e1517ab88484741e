"""Families, and the outcomes of finite laws, as arrays. `ev` is the evaluator of arrays."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from porism.prover.oracles.values import Unknown
from porism.prover.terms.core import Term
from porism.prover.terms.definitions import unfold

Array = Any

MAX_OUTCOMES = 2**20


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


class Layer:
    """A family of a recursion, computed once for all the indices that are asked for."""

    def __init__(self, entry: Callable[..., Array], depth: int) -> None:
        self.entry, self.depth = entry, depth
        self.grids: dict[tuple[tuple[int, int], ...], Grid] = {}

    def __call__(self, *indices: Array) -> Array:
        if not all(np.all(index % 1 == 0) and np.ptp(index) < 10_000 for index in indices):
            return self.entry(*indices)
        box = tuple((int(np.min(index)), int(np.max(index)) + 1) for index in indices)
        if box not in self.grids:
            axes = np.ix_(*(np.arange(*ends, dtype=float) for ends in box), *[[0]] * self.depth)
            entries = self.entry(*axes[: len(box)]) + 0 * sum(axes)
            self.grids[box] = Grid(entries, [first for first, _ in box])
        return self.grids[box](*indices)


def outcomes(ev: Any, law: Term) -> tuple[Array, Array]:
    """The probabilities, with the outer axes, and the draws. Each has a row for an outcome."""
    match law.op, law.args:
        case "use", _:
            return outcomes(ev, unfold(law))
        case "bernoulli", (chance,):
            p = ev.value(chance) * np.ones([1] * ev.depth)
            p = np.where((p >= 0) & (p <= 1), p, np.nan)
            return np.stack([1 - p, p]), np.array([0.0, 1.0])
        case "subsets", sizes:
            n, k = (single(ev, size) for size in sizes)
            if n % 1 or k % 1 or not 0 <= k <= n:
                return ev.on_new_axis(np.array([np.nan])), np.zeros((1, 1))
            if n > MAX_OUTCOMES or (count := comb(int(n), int(k))) * n > 32 * MAX_OUTCOMES:
                raise Unknown
            draws = np.zeros((count, int(n)))
            chosen = np.array(list(combinations(range(int(n)), int(k))), dtype=np.intp)
            np.put_along_axis(draws, chosen, 1, axis=1)
            return ev.on_new_axis(np.full(count, 1 / count)), draws
    weights, draws = outcomes(ev, law.args[0])
    if (size := single(ev, law.args[1])) % 1 or size < 0:
        return ev.on_new_axis(np.array([np.nan])), draws[None, :1]
    n = int(size)
    if n > 60 or len(draws) ** n > MAX_OUTCOMES:
        raise Unknown
    picks = np.indices([len(draws)] * n).reshape(n, len(draws) ** n).T
    return weights[picks].prod(axis=1) + 0 * weights[0], draws[picks]


def single(ev: Any, size: Term) -> float:
    values = np.unique(ev.value(size))
    if len(values) > 1 or not np.isfinite(values[0]):
        raise Unknown
    return float(values[0])
