"""The paper's pairwise algorithm with its thresholds as printed, step by step.

It needs ρD² well under 1/3, D³ ≪ n and near-equal degrees, where D = degree/2. It departs from the
text in one way: graph recovery passes over the edges once, where the paper loops until all are
marked, which outside its hypotheses may be never.
"""

import math
from collections.abc import Iterable
from functools import cache
from itertools import chain, combinations
from typing import Any

import numpy as np
from scipy import sparse

from porism.theory._arguments import whole
from porism.theory._compiled import compiled

from ._arguments import binary_matrix, share
from ._samples import chunks_of, split_off, with_progress
from ._sparse import Indices, from_rows, ones, row, structure
from .adapted.factorization import Factorization
from .correlations import TooManyPairs, cofiring_graph
from .encoders import tied_encoder
from .network import fire
from .results import LearnedLayer, doubts_about

PAIR_FIRINGS = 200
MAX_EDGES = 5_000_000
CELLS_PER_BLOCK = 1_000_000


def pairwise_graph(samples: Any, *, density: float) -> sparse.csr_array:
    """Join the nodes that fire together in at least ρN/3 of the N samples."""
    y = binary_matrix("samples", samples)
    return ones(cofiring_graph(y, at_least=float(share("density", density)) * y.shape[0] / 3))


def recover_graph(graph: sparse.csr_array, *, degree: int) -> sparse.csr_array:
    """The positive edges, observed × hidden, from the graph of related pairs."""
    if graph.nnz > 2 * MAX_EDGES:
        raise TooManyPairs(f"the graph has over {MAX_EDGES:,} edges")
    D, n = whole("degree", degree) / 2, graph.shape[0]
    around = cache(lambda u: {u, *row(graph, u).tolist()})
    marked: set[tuple[int, int]] = set()
    families: dict[tuple[int, ...], None] = {}
    edges = _edges_with_few_common_neighbors(structure(graph), 1.3 * D)
    for u, v in with_progress(edges, "recovering the graph", "edges"):
        if (u, v) not in marked and len(S := around(u) & around(v)) >= 0.8 * D:
            family = tuple(sorted(w for w in S if len(around(w) & S) - 1 >= 0.8 * D - 1))
            if family:
                families[family] = None
                marked.update(combinations(family, 2))
    return from_rows([np.array(family) for family in families], n).T.tocsr()


@compiled()
def _edges_with_few_common_neighbors(
    graph: tuple[Indices, Indices], limit: float
) -> list[tuple[int, int]]:
    """The endpoints count. Stopping at the limit keeps a graph that is far too dense cheap."""
    start, neighbor = graph
    beside, edges = np.full(start.size - 1, -1), [(0, 0)][:0]
    for u in range(beside.size):
        beside[neighbor[start[u] : start[u + 1]]] = u
        for v in neighbor[start[u] : start[u + 1]]:
            common = 2
            for w in neighbor[start[v] : start[v + 1]]:
                common += beside[w] == u
                if common >= limit:
                    break
            if u < v and common < limit:
                edges.append((u, int(v)))
    return edges


def partial_encoder(positive: Any, samples: Any, *, degree: int) -> sparse.csr_array:
    """A parent is on if more than 0.3d of its positive children are."""
    return tied_encoder(positive, samples, threshold=3 * degree / 10)


def negative_edges(
    positive: sparse.csr_array, pairs: Iterable[tuple[sparse.csr_array, sparse.csr_array]]
) -> sparse.csr_array:
    """The non-positive pairs (v, x) that no sample rules out, given chunks of (h, y).

    If v is on with exactly one positive parent active, no active x is a negative parent of v.
    """
    W, hidden, lonely = positive.tocsc(), [], []
    for h, y in pairs:
        hidden.append(_as_truths(h))
        lonely.append(_as_truths(y) > _as_truths(fire(W, h, 1)))
    firings, witnesses = sparse.vstack(hidden).T.tocsr(), sparse.vstack(lonely, format="csr")
    step, blocks = max(1, CELLS_PER_BLOCK // W.shape[0]), []
    for first in range(0, W.shape[1], step):
        parents = slice(first, first + step)
        ruled_out = (firings[parents] @ witnesses).toarray() | (W.T[parents] > 0).toarray()
        blocks.append(sparse.csr_array(~ruled_out, dtype=np.int8))
        if sum(block.nnz for block in blocks) > MAX_EDGES:
            raise ValueError(f"too few samples: over {MAX_EDGES:,} candidate edges survive")
    return sparse.vstack(blocks).T.tocsr()


def _as_truths(table: sparse.csr_array) -> sparse.csr_array:
    """`astype` would sort every row first."""
    return sparse.csr_array((table.data != 0, table.indices, table.indptr), shape=table.shape)


def learn_layer(samples: Any, *, degree: int, density: float) -> LearnedLayer:
    """The four steps in turn. Arguments, result and errors are as for the adapted learner."""
    degree, density = whole("degree", degree, low=2), float(share("density", density))
    first, rest = split_off(chunks_of(samples), math.ceil(PAIR_FIRINGS / density))
    positive = recover_graph(pairwise_graph(first, density=density), degree=degree)
    if not positive.shape[1]:
        raise ValueError(
            "graph recovery found no hidden node: there are too few samples, or the sizes are "
            "outside the literal algorithm's range, ρD² ≪ 1/3 and D³ ≪ n"
        )
    pairs = [(partial_encoder(positive, y, degree=degree), y) for y in chain([first], rest)]
    weights = positive - negative_edges(positive, pairs)
    count = sum(y.shape[0] for _, y in pairs)
    # Only the audit uses our encoder: the paper's errs on a few samples even with true weights.
    unexplained = sum(Factorization.encoding(weights, y).unexplained.size for _, y in pairs)
    doubts = doubts_about(
        weights, samples=count, unexplained=unexplained, degree=degree, density=density
    )
    return LearnedLayer(weights, dtype=np.int32).unless(doubts)
