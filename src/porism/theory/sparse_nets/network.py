"""The generative model: a uniform k-subset on top, pushed down through sparse threshold layers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, get_args

import numpy as np
from scipy import sparse

from porism.theory._arguments import whole
from porism.theory._compiled import compiled

from ._arguments import Seed, array, matrix, one_of
from ._sparse import Floats, Indices, from_pointers, from_rows, row_sizes, structure
from .graphs import Model, Weights, random_layer, random_subsets

Bottom = Literal["threshold", "linear"]

ENTRIES_PER_CHUNK = 4_000_000
MAX_ENTRIES = 1_000_000_000


class Network:
    """Layers W[child, parent], top first. Each maps h to 1 where Wh exceeds its threshold.

    `threshold` is one number, or one for each layer. With `bottom="linear"` the last layer
    returns Wh itself.
    """

    def __init__(
        self,
        layers: Sequence[Any],
        *,
        threshold: float | Sequence[float] = 0.0,
        bottom: Bottom = "threshold",
    ) -> None:
        one_of("bottom", bottom, get_args(Bottom))
        self.bottom = bottom
        self.layers = tuple(matrix(f"layers[{i}]", W).tocsc() for i, W in enumerate(layers))
        if not self.layers:
            raise ValueError("a network needs at least one layer")
        for i, (upper, lower) in enumerate(pairwise(self.layers)):
            if upper.shape[0] != lower.shape[1]:
                raise ValueError(
                    f"layers[{i}] has {upper.shape[0]} children, "
                    f"but layers[{i + 1}] has {lower.shape[1]} parents"
                )
        thresholds = array("threshold", threshold).astype(float)
        if thresholds.shape not in ((), (len(self.layers),)) or np.isnan(thresholds).any():
            raise ValueError(f"threshold must be one number or one a layer, got {threshold!r}")
        self.thresholds: Floats = np.broadcast_to(thresholds, len(self.layers))

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of nodes on each level, top first."""
        return (self.layers[0].shape[1], *(W.shape[0] for W in self.layers))

    def activations(self, top: Any) -> list[sparse.csr_array]:
        """The values of all levels, top first, for top vectors given one a row."""
        levels = [matrix("top", top)]
        if levels[0].shape[1] != self.sizes[0]:
            raise ValueError(f"top has {levels[0].shape[1]} columns, expected {self.sizes[0]}")
        for depth, (W, threshold) in enumerate(zip(self.layers, self.thresholds, strict=True), 1):
            if self.bottom == "linear" and depth == len(self.layers):
                levels.append(levels[-1] @ W.T.astype(float))
            else:
                levels.append(fire(W, levels[-1], threshold))
        return levels

    def forward(self, top: Any) -> sparse.csr_array:
        """The bottom level, for top vectors given one a row."""
        return self.activations(top)[-1]

    def chunks(self, count: int, *, k: int, seed: Seed = None) -> Iterator[sparse.csr_array]:
        """Draw `count` samples with `k` active top nodes, a few megabytes at a time."""
        count, k = whole("count", count), whole("k", k, high=self.sizes[0])
        rng = np.random.default_rng(seed)
        rows = max(1, int(ENTRIES_PER_CHUNK / self._entries_per_sample(k)))
        return (
            self.forward(random_top(min(rows, count - start), n=self.sizes[0], k=k, seed=rng))
            for start in range(0, count, rows)
        )

    def sample(self, count: int, *, k: int, seed: Seed = None) -> sparse.csr_array:
        """The same samples as `chunks`, in one matrix."""
        chunks = self.chunks(count, k=k, seed=seed)
        if count * self._entries_per_sample(k) > MAX_ENTRIES:
            raise ValueError(f"{count:,} samples may pass {MAX_ENTRIES:,} entries; use chunks()")
        return sparse.vstack(list(chunks), format="csr")

    def _entries_per_sample(self, k: int) -> float:
        """A generous estimate of how many nodes a sample touches on its busiest level."""
        touched = [float(k)]
        for W, threshold in zip(self.layers, self.thresholds, strict=True):
            children, parents = W.shape
            reached = children if threshold < 0 else touched[-1] * W.nnz / parents
            touched.append(min(children, reached))
        return max(touched)


def random_network(
    sizes: Sequence[int],
    *,
    degree: int | Sequence[int],
    model: Model = "bireg",
    weights: Weights = "sign",
    threshold: float | Sequence[float] = 0.0,
    bottom: Bottom = "threshold",
    seed: Seed = None,
) -> Network:
    """Draw independent layers between levels of these sizes, top first; see `random_layer`."""
    shapes = list(pairwise(sizes))
    degrees = list(degree) if isinstance(degree, Sequence) else [degree] * len(shapes)
    if len(degrees) != len(shapes):
        raise ValueError(f"degree must be one number or one for each of {len(shapes)} layers")
    rng = np.random.default_rng(seed)
    layers = [
        random_layer(children, parents, degree=d, model=model, weights=weights, seed=rng)
        for (parents, children), d in zip(shapes, degrees, strict=True)
    ]
    return Network(layers, threshold=threshold, bottom=bottom)


def random_top(count: int, *, n: int, k: int, seed: Seed = None) -> sparse.csr_array:
    """`count` indicator vectors of uniform k-subsets of n nodes, one a row."""
    count, k = whole("count", count), whole("k", k, high=whole("n", n))
    return from_rows(random_subsets(count, k, n, np.random.default_rng(seed)), n)


def fire(W: sparse.csc_array, h: sparse.csr_array, threshold: float = 0.0) -> sparse.csr_array:
    """The 0/1 matrix of Wh > threshold, for each row h."""
    children = W.shape[0]
    edges = np.append(0, np.cumsum(row_sizes(W.T)[h.indices]))[h.indptr]
    room = h.shape[0] * children if threshold < 0 else int(edges[-1])
    indptr, indices = _fire(
        (*structure(h), h.data.astype(float)),
        (*structure(W.T), W.data.astype(float)),
        children,
        float(threshold),
        room,
        max(children, int(np.diff(edges).max(initial=0))),
    )
    return from_pointers(indptr, indices, children)


_Weighted = tuple[Indices, Indices, Floats]


@compiled()
def _fire(
    h: _Weighted, W: _Weighted, children: int, threshold: float, room: int, busiest: int
) -> tuple[Indices, Indices]:
    sample_start, parent, activity = h
    edge_start, child, weight = W
    indptr = np.zeros(sample_start.size, np.int64)
    indices = np.empty(room + 1, np.int32)
    touched = np.empty(busiest, np.uint32)
    field = np.zeros(children)
    filled = 0
    for sample in range(sample_start.size - 1):
        count = 0
        for i in range(sample_start[sample], sample_start[sample + 1]):
            u, value = parent[i], activity[i]
            for edge in range(edge_start[u], edge_start[u + 1]):
                field[child[edge]] += value * weight[edge]
                touched[count] = child[edge]
                count += 1
        if threshold < 0:
            count = children
            for v in range(children):
                touched[v] = v
        # Writing every candidate and advancing only past those that fire avoids a branch.
        for v in touched[:count]:
            indices[filled] = v
            filled += int(field[v] > threshold)
            field[v] = 0
        indptr[sample + 1] = filled
    return indptr, indices[:filled].copy()
