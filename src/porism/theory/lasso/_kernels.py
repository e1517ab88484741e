"""The compiled inner loops of the floating-point Lasso."""

import math
from typing import cast

import numpy as np

from porism.theory._compiled import compiled
from porism.theory.lasso._arguments import Floats, Index

REORDER = {"reassoc", "contract"}  # lets sums use vector instructions
# For what only other kernels call. The ways in from Python take long to compile.
INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
DEPENDENT = 1e-24  # the squared share of a column that must lie outside the active ones
BLOCK = 512  # atoms folded at a time, so that they stay in the first cache
POOL = 128  # violated constraints taken from one pricing
NONE = cast(int, np.intp(-1))  # for a plain −1, numba would compile the callee twice
RELATIVE_SLACK = 1e-11
ROUNDING = 1e-15


@compiled(fastmath=REORDER)
def price(theta: Floats, points: Floats, dual: Floats, start: int, stop: int) -> Floats:
    """Σ_n dual[n]·g(x_n) for the atoms from `start` to `stop`. They are the columns of `theta`.

    The inner loops run along the atoms, since there may be too few points to fill a vector.
    """
    N, d = points.shape
    last = len(theta) - 1
    scores, signal = np.zeros(stop - start), np.empty(BLOCK)
    for low in range(start, stop, BLOCK):
        high = min(low + BLOCK, stop)
        totals = scores[low - start : high - start]
        for n in range(N):
            u, x = theta[0, low:high], points[n, 0]
            for j in range(len(totals)):
                signal[j] = x * u[j]
            for k in range(1, d):
                u, x = theta[k, low:high], points[n, k]
                for j in range(len(totals)):
                    signal[j] += x * u[j]
            for l in range(d, last):
                b = theta[l, low:high]
                for j in range(len(totals)):
                    signal[j] = abs(signal[j] - b[j])
            b, weight = theta[last, low:high], dual[n]
            for j in range(len(totals)):
                totals[j] += weight * abs(signal[j] - b[j])
    return scores


@compiled(fastmath=REORDER, **INNER)
def _centre(x: Floats) -> None:
    total = 0.0
    for n in range(len(x)):
        total += x[n]
    for n in range(len(x)):
        x[n] -= total / len(x)


@compiled(fastmath=REORDER, **INNER)
def _fill(column: Floats, theta: Floats, points: Floats, label: int) -> None:
    """The centred values of an atom. A label is its position from 1, with the column's sign."""
    N, d = points.shape
    j, sign = abs(label) - 1, 1.0 if label > 0 else -1.0
    for n in range(N):
        signal = 0.0
        for k in range(d):
            signal += theta[k, j] * points[n, k]
        for l in range(d, len(theta)):
            signal = abs(signal - theta[l, j])
        column[n] = sign * signal
    _centre(column)


@compiled(fastmath=REORDER, **INNER)
def _dot(x: Floats, y: Floats) -> float:
    total = 0.0
    for n in range(len(x)):
        total += x[n] * y[n]
    return total


@compiled(fastmath=REORDER, **INNER)
def _subtract(x: Floats, factor: float, y: Floats) -> None:
    for n in range(len(x)):
        x[n] -= factor * y[n]


@compiled(**INNER)
def _remove(i: int, k: int, Q: Floats, R: Floats, weights: Floats, members: Index) -> None:
    """Take column i out of k, and make R triangular again by Givens rotations."""
    for j in range(i, k - 1):
        weights[j], members[j] = weights[j + 1], members[j + 1]
        for m in range(j + 2):
            R[j, m] = R[j + 1, m]
    for j in range(i, k - 1):
        length = math.hypot(R[j, j], R[j, j + 1])
        c, s = R[j, j] / length, R[j, j + 1] / length
        for m in range(j, k - 1):
            R[m, j], R[m, j + 1] = c * R[m, j] + s * R[m, j + 1], c * R[m, j + 1] - s * R[m, j]
        for n in range(Q.shape[1]):
            Q[j, n], Q[j + 1, n] = c * Q[j, n] + s * Q[j + 1, n], c * Q[j + 1, n] - s * Q[j, n]


@compiled(**INNER)
def _enforce(
    pool: Floats,
    labels: Index,
    beta: float,
    slack: float,
    dual: Floats,
    k: int,
    Q: Floats,
    R: Floats,
    weights: Floats,
    members: Index,
) -> int:
    """Goldfarb and Idnani's method, until no row of `pool` has a product with `dual` above β.

    The k active columns are the rows of R·Q, with R lower triangular and Q orthonormal. They keep
    a product of exactly β, and `dual` stays the residual of their nonnegative `weights`. Everything
    is updated in place, and the new k is returned.
    """
    N = len(dual)
    outside, inside, trade = np.empty(N), np.empty(N), np.empty(N)
    for _ in range(len(pool)):
        entering, excess = -1, float(slack)
        for j in range(len(pool)):
            over = _dot(pool[j], dual) - beta
            if over > excess:
                entering, excess = j, over
        if entering < 0:
            break
        column, weight = pool[entering], 0.0
        while True:
            for n in range(N):
                outside[n], inside[n] = column[n], 0.0
            for _ in range(2):  # Gram–Schmidt needs a second pass to stay orthogonal
                for j in range(k):
                    share = _dot(Q[j], outside)
                    inside[j] += share
                    _subtract(outside, share, Q[j])
            for j in range(k):
                trade[j] = inside[j]
            for j in range(k - 1, -1, -1):
                trade[j] /= R[j, j]
                _subtract(trade[:j], trade[j], R[j])

            # Go until the column's excess is gone, or an active weight reaches zero first.
            novelty, leaving = _dot(outside, outside), NONE
            is_new = k < N - 1 and novelty > DEPENDENT * _dot(column, column)
            step = excess / novelty if is_new else math.inf
            for j in range(k):
                if trade[j] > 0 and weights[j] < step * trade[j]:
                    leaving, step = j, weights[j] / trade[j]
            if step == math.inf:
                return k
            _subtract(weights[:k], step, trade)
            _subtract(dual, step, outside)
            weight, excess = weight + step, excess - step * novelty
            if leaving < 0:
                break
            _remove(leaving, k, Q, R, weights, members)
            k -= 1
        inside[k] = math.sqrt(novelty)
        for n in range(N):
            Q[k, n], R[k, n] = outside[n] / inside[k], inside[n]
        weights[k], members[k] = weight, labels[entering]
        k += 1
    return k


@compiled()
def advance(
    theta: Floats,
    points: Floats,
    start: int,
    stop: int,
    beta: float,
    dual: Floats,
    k: int,
    Q: Floats,
    R: Floats,
    weights: Floats,
    members: Index,
) -> tuple[int, float]:
    """Price some atoms, and enforce the worst constraint of each of `POOL` stretches of them.

    Returns the new k and, if nothing was violated, the largest score; otherwise infinity.
    """
    _centre(dual)
    slack = RELATIVE_SLACK * beta
    for n in range(len(dual)):
        slack += ROUNDING * abs(dual[n])
    scores, largest = price(theta, points, dual, start, stop), 0.0
    for i in range(k):  # Rounding lets an active constraint drift; it must not enter a second time.
        j = abs(members[i]) - 1 - start
        if 0 <= j < len(scores):
            largest, scores[j] = max(largest, abs(scores[j])), 0.0

    pool, labels, found = np.empty((POOL, len(dual))), np.empty(POOL, np.intp), 0
    stretch = -(-len(scores) // POOL)
    for low in range(0, len(scores), stretch):
        worst, size = low, 0.0
        for j in range(low, min(low + stretch, len(scores))):
            if abs(scores[j]) > size:
                worst, size = j, abs(scores[j])
        largest = max(largest, size)
        if size > beta + 2 * slack:
            labels[found] = (start + worst + 1) * (1 if scores[worst] > 0 else -1)
            _fill(pool[found], theta, points, labels[found])
            found += 1
    if found == 0:
        return k, largest
    return _enforce(pool[:found], labels, beta, slack, dual, k, Q, R, weights, members), math.inf
