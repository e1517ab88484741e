"""Graph recovery from third moments. The paper outlines it; the steps and constants are ours.

Three nodes are linked if |E[y_a y_b y_c]| is a good share of ρ, as it is when they have a common
parent. Unrelated triples stay far lower at densities where unrelated pairs no longer do.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from scipy import sparse

from porism.theory._arguments import whole
from porism.theory._compiled import compiled

from ._arguments import matrix, share
from ._samples import with_progress
from ._sparse import Floats, Indices, from_rows, structure

LINK_SHARE = 0.55
THIRD_NODES_TRIED = 3
MAX_LINKS_PER_EDGE = 100


class Moments:
    """Sample moments, computed a row at a time and only when asked for."""

    def __init__(self, samples: Any, *, density: float) -> None:
        y = matrix("samples", samples).astype(float)
        self.n, self._threshold = y.shape[1], LINK_SHARE * share("density", density) * y.shape[0]
        self._by_sample, self._by_node = ((*structure(t), t.data) for t in (y, y.T.tocsr()))
        self.link = lru_cache(maxsize=100_000)(self._link)

    def with_pair(self, a: int, b: int) -> Floats:
        """Σ y_a y_b y_s over the samples, for every s."""
        return _moment_row(self._by_node, self._by_sample, a, b, True)

    def partners(self, a: int) -> list[int]:
        """The nodes whose second moment with a is as large as a link's."""
        return self._large(_moment_row(self._by_node, self._by_sample, a, a, False))

    def _link(self, a: int, b: int) -> frozenset[int]:
        return frozenset([a, b, *self._large(self.with_pair(a, b))])

    def _large(self, sums: Floats) -> list[int]:
        nodes: list[int] = np.flatnonzero(abs(sums) >= float(self._threshold)).tolist()
        return nodes


def recover_from_triples(samples: Any, *, degree: int, density: float) -> sparse.csr_array:
    """The positive edges of a threshold layer, observed × hidden."""
    moments = Moments(samples, density=density)
    families = [np.array(family) for family in _families(moments, whole("degree", degree) / 2)]
    return from_rows(families, moments.n).T.tocsr()


def recover_linear_layer(samples: Any, *, degree: int, density: float) -> sparse.csr_array:
    """The ±1 weights of a layer y = Wh, observed × hidden."""
    moments = Moments(samples, density=density)
    families = list(_families(moments, whole("degree", degree, low=8)))
    weights = from_rows([np.array(family) for family in families], moments.n)
    for parent, family in enumerate(families):
        weights.data[weights.indptr[parent] : weights.indptr[parent + 1]] = _signs(moments, family)
    weights.eliminate_zeros()
    return weights.T.tocsr()


def _families(moments: Moments, size: float) -> Iterator[tuple[int, ...]]:
    """The sets of about `size` nodes in which most triples are linked."""
    marked: set[tuple[int, int]] = set()
    for a in with_progress(range(moments.n), "linking triples", "nodes"):
        for b in moments.partners(a):
            if a < b and (a, b) not in marked and (family := _family(moments, a, b, size)):
                if not marked.issuperset(pairs := list(combinations(family, 2))):
                    yield family
                marked.update(pairs)
        if moments.link.cache_info().misses > MAX_LINKS_PER_EDGE * size * (a + 100):
            raise ValueError(
                "too many pairs look related and belong to no family: there are too few samples, "
                "or the density is outside the range of third moments"
            )


def _family(moments: Moments, a: int, b: int, size: float) -> tuple[int, ...]:
    def link(u: int, v: int) -> frozenset[int]:
        return moments.link(min(u, v), max(u, v))

    if len(link(a, b)) < 0.8 * size:
        return ()
    for c in sorted(link(a, b) - {a, b})[:THIRD_NODES_TRIED]:
        S = link(a, b) & link(a, c) & link(b, c)
        if 0.8 * size <= len(S) < 1.3 * size:
            linked = Counter(s for u, v in combinations(S, 2) for s in link(u, v))
            kept = [s for s, pairs in linked.items() if pairs >= 0.7 * comb(len(S), 2)]
            if len(kept) >= 0.8 * size:
                return tuple(sorted(kept))
    return ()


def _signs(moments: Moments, family: tuple[int, ...]) -> Floats:
    """The moment of a, b, s has the sign of w_a w_b w_s, so over the three pairs from a, b, c the
    signs multiply to w_s. Several such anchors vote, as a pair may share a second parent."""
    members, votes = np.array(family), np.zeros(len(family))
    for anchors in np.array_split(np.arange(len(family)), len(family) // 3):
        pairs = combinations(members[anchors[:3]].tolist(), 2)
        product = np.prod([moments.with_pair(a, b)[members] for a, b in pairs], axis=0)
        product[anchors[:3]] = 0
        votes += product
    return np.sign(votes)


_Weighted = tuple[Indices, Indices, Floats]


@compiled()
def _moment_row(by_node: _Weighted, by_sample: _Weighted, a: int, b: int, third: bool) -> Floats:
    node_start, sample_of, node_value = by_node
    sample_start, node_of, value = by_sample
    sums = np.zeros(node_start.size - 1)
    i, j = np.int64(node_start[a]), np.int64(node_start[b])
    while i < node_start[a + 1] and j < node_start[b + 1]:
        left, right = sample_of[i], sample_of[j]
        if left == right:
            factor = node_value[i] * (node_value[j] if third else 1.0)
            for entry in range(sample_start[left], sample_start[left + 1]):
                sums[node_of[entry]] += factor * value[entry]
        i, j = i + (left <= right), j + (right <= left)
    return sums
