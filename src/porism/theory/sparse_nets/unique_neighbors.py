"""The strong unique-neighbor property: its exact law, its measurement and sets that break it.

A child of u is *shared* if a member of S other than u touches it. A parent *fails* if more than
a share eps of its absolute weight lies on shared children; S has the property if none fails.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from scipy import sparse, stats

from porism.theory._arguments import whole

from ._arguments import Seed, matrix, one_of, share
from ._sparse import Floats, Indices, row, row_values

MAX_ER_DEGREE = 100_000_000
MAX_REG_EDGES = 100_000


def unique_neighbor_failure(
    *, n: int, d: int, k: int, eps: float | Fraction, model: Literal["er", "reg"]
) -> float:
    """The probability that a given parent outside a fixed k-set fails, for ±1 weights.

    Each layer has n nodes and parents have degree d (on average, for "er"). For a parent inside
    the set, pass k − 1. The law is exact; it is evaluated in floating point.
    """
    one_of("model", model, ("er", "reg"))
    n, d, k = _sizes(n, d, k)
    allowed = share("eps", eps)
    if model == "reg":
        probability, failure = _failure_given_coverage(n, d, k, allowed)
        return min(1.0, float(probability @ failure))
    if d > MAX_ER_DEGREE:
        raise ValueError(f"d = {d:,} is over the limit {MAX_ER_DEGREE:,} of the 'er' law")
    reach = 40 * math.isqrt(d) + 600  # degrees further from d are rarer than the smallest float
    m = np.arange(max(0, d - reach), min(n, d + reach) + 1)
    most = [degree * allowed.numerator // allowed.denominator for degree in m.tolist()]
    failure = stats.binom.sf(most, m, shared_probability(n=n, d=d, j=k))
    return min(1.0, float(stats.binom.pmf(m, n, d / n) @ failure))


def no_outside_failure(*, n: int, d: int, k: int, eps: float | Fraction) -> float:
    """The probability that none of the n − k parents outside a fixed k-set fails, in "reg"."""
    n, d, k = _sizes(n, d, k)
    probability, failure = _failure_given_coverage(n, d, k, share("eps", eps))
    return float(probability @ stats.binom.pmf(0, n - k, failure))


def shared_probability(*, n: int, d: int, j: int) -> float:
    """β = 1 − (1 − d/n)^j, the probability that one of j parents touches a given child."""
    return float(j > 0) if d == n else -math.expm1(j * math.log1p(-d / n))


def shared_weight(W: Any, members: Iterable[int]) -> tuple[Floats, Floats]:
    """For every parent, its absolute weight on shared children and its total absolute weight."""
    magnitude = abs(matrix("W", W)).astype(float)
    parents = magnitude.shape[1]
    inside = np.zeros(parents)
    inside[[whole("a member", u, low=0, high=parents - 1) for u in members]] = 1
    touches = (magnitude > 0) @ inside
    # A member touches its own children, so for it they are shared from the second touch on.
    shared = np.where(inside, magnitude.T @ (touches > 1), magnitude.T @ (touches > 0))
    return shared, magnitude.sum(axis=0)


def failing_parents(W: Any, members: Iterable[int], *, eps: float | Fraction) -> Indices:
    """The parents that fail for this set; none if it has the property."""
    allowed = share("eps", eps)
    shared, total = shared_weight(W, members)
    return np.flatnonzero(shared * allowed.denominator > total * allowed.numerator)


def failing_set(W: Any, *, k: int, eps: float | Fraction, seed: Seed = None) -> tuple[int, Indices]:
    """Construct a parent u and a k-set without u for which u fails.

    The set holds another parent of each of u's heaviest children, and is padded at random.
    """
    parents_of = abs(matrix("W", W))
    parents_of.eliminate_zeros()
    children_of = parents_of.T.tocsr()
    parents = parents_of.shape[1]
    k, allowed = whole("k", k, high=parents - 1), share("eps", eps)
    rng = np.random.default_rng(seed)
    for u in rng.permutation(parents):
        rivals = _rivals(int(u), children_of, parents_of, allowed)
        if rivals and len(rivals) <= k:
            rest = np.setdiff1d(np.arange(parents), [u, *rivals])
            padding = rng.choice(rest, k - len(rivals), replace=False)
            return int(u), np.sort([*rivals, *padding])
    raise ValueError(f"found no failing set of {k} parents; the construction needs k > eps·degree")


def _rivals(
    u: int, children_of: sparse.csr_array, parents_of: sparse.csr_array, eps: Fraction
) -> set[int]:
    """Other parents that between them touch over eps of u's weight, or none if there are none."""
    weights = row_values(children_of, u)
    rivals: set[int] = set()
    covered = 0.0
    for edge in np.argsort(-weights, kind="stable"):
        others = set(row(parents_of, row(children_of, u)[edge]).tolist()) - {u}
        if others:
            rivals.add(min(others & rivals or others))
            covered += float(weights[edge])
        if covered * eps.denominator > float(weights.sum()) * eps.numerator:
            return rivals
    return set()


def _sizes(n: int, d: int, k: int) -> tuple[int, int, int]:
    n = whole("n", n)
    return n, whole("d", d, high=n), whole("k", k, low=0, high=n - 1)


def _failure_given_coverage(n: int, d: int, k: int, eps: Fraction) -> tuple[Floats, Floats]:
    """Over the number c of children that k regular parents cover: P(c) and P(failure | c)."""
    if k * d > MAX_REG_EDGES:
        raise ValueError(f"k·d = {k * d:,} is over the limit {MAX_REG_EDGES:,} of the 'reg' law")
    least, probability = 0, np.ones(1)
    for _ in range(k):
        # One edge at a time: a parent's next child is uniform among the n − drawn it lacks.
        for drawn in range(d):
            c = least + np.arange(probability.size)
            stays = probability * (c - drawn) / (n - drawn)
            grows = probability * (n - c) / (n - drawn)
            probability = np.append(stays, 0) + np.append(0, grows)
        (possible,) = np.nonzero(probability > 1e-300)
        least, probability = least + possible[0], probability[possible[0] : possible[-1] + 1]
    c = least + np.arange(probability.size)
    return probability, stats.hypergeom.sf(math.floor(eps * d), n, c, d)
