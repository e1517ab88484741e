"""A learned network against the true one. Hidden nodes have no order, so they are matched first."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ._sparse import Indices
from .network import Network


class Difference(NamedTuple):
    """Parents count as the same if they have the same positive children."""

    missing_parents: int
    spurious_parents: int
    wrong_edges: int
    """Entries of different sign, among the parents that match."""

    @property
    def exact(self) -> bool:
        return not any(self)


def match_parents(learned: sparse.sparray, true: sparse.sparray) -> Indices:
    """For each true parent, a learned one with the same positive children, or −1.

    Where several have them, one with the same negative children too comes first.
    """
    partner = np.full(true.shape[1], -1)
    ours, theirs = _children(learned), _children(true)
    for signs in (slice(2), slice(1)):
        free: defaultdict[object, deque[int]] = defaultdict(deque)
        for parent in np.flatnonzero(~np.isin(np.arange(len(ours)), partner)).tolist():
            free[ours[parent][signs]].append(parent)
        for parent in np.flatnonzero(partner < 0).tolist():
            if candidates := free[theirs[parent][signs]]:
                partner[parent] = candidates.popleft()
    return partner


def compare(learned: Sequence[Any], true: Sequence[Any]) -> Difference:
    """Compare the signs of two lists of layers, top first, up to the order of hidden nodes."""
    if len(learned) != len(true):
        raise ValueError(f"cannot compare {len(learned)} layers with {len(true)}")
    first, second = (
        [W.astype(float).sign() for W in Network(layers).layers] for layers in (learned, true)
    )
    if first[-1].shape[0] != second[-1].shape[0]:
        raise ValueError("the two networks have different numbers of observed nodes")
    missing = spurious = wrong = 0
    order = sparse.eye_array(second[-1].shape[0], dtype=np.int8)
    twins_below = False
    for ours, theirs in zip(reversed(first), reversed(second), strict=True):
        ours, before = order @ ours, (missing, spurious, wrong)
        partner = match_parents(ours, theirs)
        matched = np.flatnonzero(partner >= 0)
        missing += partner.size - matched.size
        spurious += ours.shape[1] - matched.size
        wrong += (ours[:, partner[matched]] != theirs[:, matched]).nnz
        if twins_below and not any(before) and (missing or spurious or wrong):
            raise ValueError(
                "two hidden nodes have the same children, so the layers above them may differ "
                "only because these two were matched the wrong way round"
            )
        twins_below |= theirs is not second[0] and len(set(_children(theirs))) < theirs.shape[1]
        entries = np.ones(matched.size, np.int8), (matched, partner[matched])
        order = sparse.csr_array(entries, shape=(partner.size, ours.shape[1]))
    return Difference(missing, spurious, wrong)


def _children(W: sparse.sparray) -> list[tuple[bytes, bytes]]:
    """The positive and the negative children of each parent, as keys."""

    def keys(table: sparse.csr_array) -> list[bytes]:
        table.sort_indices()
        children = table.indices.astype(np.int64).tobytes()
        return [children[8 * start : 8 * stop] for start, stop in pairwise(table.indptr.tolist())]

    return list(zip(keys(sparse.csr_array(W.T > 0)), keys(sparse.csr_array(W.T < 0)), strict=True))
