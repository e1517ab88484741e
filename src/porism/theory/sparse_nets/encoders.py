"""Maps from a layer's output back to its input."""

from typing import Any

import numpy as np
from scipy import sparse

from porism.theory._compiled import compiled

from ._arguments import matrix
from ._sparse import Indices, from_pointers, ones, row_sizes, structure
from .network import fire


def tied_encoder(W: Any, outputs: Any, *, threshold: float) -> sparse.csr_array:
    """sgn(Wᵀy − threshold), for each row y."""
    weights, outputs = matrix("W", W), matrix("outputs", outputs)
    if weights.shape[0] != outputs.shape[1]:
        raise ValueError(f"outputs have {outputs.shape[1]} columns, expected {weights.shape[0]}")
    return fire(weights.T, outputs, threshold)


def parents_with_children_on(
    W: sparse.csr_array, samples: sparse.csr_array, *, share: float
) -> sparse.csr_array:
    """For each sample, the parents that have more than this share of their positive children on."""
    parents_of = ones(W)
    needed = np.floor(share * row_sizes(parents_of.T.tocsr())).astype(np.int16) + 1
    # Pages of `found` that are never written cost no memory.
    room = min(samples.nnz * int(row_sizes(parents_of).max()), samples.shape[0] * W.shape[1])
    start, found = np.zeros(samples.shape[0] + 1, np.int64), np.empty(room + 1, np.int32)
    _count_down(structure(samples), structure(parents_of), needed, needed.copy(), start, found)
    return from_pointers(start, found[: start[-1]].copy(), W.shape[1])


@compiled(_nrt=False)
def _count_down(
    samples: tuple[Indices, Indices],
    parents_of: tuple[Indices, Indices],
    needed: Indices,
    left: Indices,
    start: Indices,
    found: Indices,
) -> None:
    (sample_start, node), (edge_start, parent) = samples, parents_of
    count = 0
    for sample in range(sample_start.size - 1):
        for u in range(needed.size):
            left[u] = needed[u]
        for entry in range(sample_start[sample], sample_start[sample + 1]):
            for edge in range(edge_start[node[entry]], edge_start[node[entry] + 1]):
                found[count] = parent[edge]
                left[parent[edge]] -= 1
                count += left[parent[edge]] == 0
        start[sample + 1] = count
