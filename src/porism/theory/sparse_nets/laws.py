"""Exact finite-size laws of one layer with ±1 weights."""

from collections import Counter
from fractions import Fraction
from math import comb, floor, isqrt
from typing import Any

import numpy as np
from scipy import stats

from porism.theory._arguments import whole

from ._arguments import matrix

MAX_JOINT_NODES, MAX_JOINT_ACTIVE = 3, 16


def output_density(*, n: int, d: int, k: int) -> float:
    """The probability that a node of an "er" layer fires when k parents are on."""
    half = _half_edge_probability(n, d, k)
    return _exceeds(k, half, half, 0)


def denoising_errors(
    *, n: int, d: int, k: int, threshold: float, drop: float, add: float
) -> tuple[float, float]:
    """The expected misses and false alarms of sgn(Wᵀy − threshold) on an "er" layer.

    Each 1 of y is first dropped with probability `drop`, and each 0 set with probability `add`.
    """
    up, down, idle = _term_probabilities(n, d, k, drop, add)
    missed = _exceeds(n, down, up, -floor(threshold) - 1)
    return k * missed, (n - k) * _exceeds(n, idle, idle, threshold)


def mean_active_score(*, n: int, d: int, k: int, drop: float, add: float) -> float:
    """The mean of an active node's entry of Wᵀy, with noise as for `denoising_errors`."""
    up, down, _ = _term_probabilities(n, d, k, drop, add)
    return n * (up - down)


def _term_probabilities(n: int, d: int, k: int, drop: float, add: float) -> list[float]:
    """The chance that a child adds +1 and −1 to an active node's score, and +1 to an idle one's."""
    half = _half_edge_probability(n, d, k)
    if not (0 <= drop <= 1 and 0 <= add <= 1):
        raise ValueError(f"drop and add are probabilities, got {drop} and {add}")
    fires = (
        _exceeds(k - 1, half, half, -1),
        _exceeds(k - 1, half, half, 1),
        _exceeds(k, half, half, 0),
    )
    return [half * (chance * (1 - drop) + (1 - chance) * add) for chance in fires]


def joint_firing(rows: Any, *, k: int) -> Fraction:
    """The probability that the nodes with these rows of W all fire, for a uniform k-subset."""
    W = matrix("rows", rows)
    nodes, n = whole("the number of rows", W.shape[0], high=MAX_JOINT_NODES), W.shape[1]
    k = whole("k", k, high=min(n, MAX_JOINT_ACTIVE))
    if (abs(W.data) != 1).any():
        raise ValueError("rows must hold weights of ±1")
    parents = np.unique(W.indices)
    # Parents with the same weights into the nodes are interchangeable, so only their number counts.
    groups = Counter(map(tuple, W[:, parents].toarray().T.tolist()))
    ways = Counter({(0, (0,) * nodes): 1})
    for pattern, size in groups.items():
        before, ways = ways, Counter()
        for (active, field), count in before.items():
            for i in range(min(size, k - active) + 1):
                moved = tuple(f + i * w for f, w in zip(field, pattern, strict=True))
                ways[active + i, moved] += count * comb(size, i)
    firing = (
        count * comb(n - parents.size, k - active)
        for (active, field), count in ways.items()
        if min(field) > 0
    )
    return Fraction(sum(firing), comb(n, k))


def _half_edge_probability(n: int, d: int, k: int) -> float:
    whole("k", k, high=whole("n", n))
    return whole("d", d, high=n) / n / 2


def _exceeds(terms: int, up: float, down: float, threshold: float) -> float:
    """P(sum > threshold) for independent terms that are +1 or −1 with these probabilities, or 0."""
    if up + down == 0:
        return float(threshold < 0)
    mean = int(terms * (up + down))
    reach = 40 * isqrt(mean) + 600  # counts further out are rarer than the smallest float
    nonzero = np.arange(max(0, mean - reach), min(terms, mean + reach) + 1)
    above = stats.binom.sf(np.floor((nonzero + threshold) / 2), nonzero, up / (up + down))
    return float(stats.binom.pmf(nonzero, terms, up + down) @ above)
