"""The Lasso in floating point, over columns that need not fit in memory.

Its dual projects the centred targets on {λ: |λ·column| ≤ β for all columns}. An active-set method
enforces a few of the most violated constraints of one part of the dictionary, and goes on to the
next part. The atoms are in a scrambled order, so each part is a fair sample of them.
"""

import math
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from porism.theory.lasso._arguments import Floats, Index
from porism.theory.lasso.dictionary import Dictionary

PARTS = 8  # at least, unless that would leave each less than a block
PART = 2 * 10**7  # the most entries priced at a time
MAX_PASSES = 1_000
MAX_WEIGHT = 1e30
COLUMN_ERROR = 1e-13  # how far an entry may lie from that of the exact dictionary


class Solution(NamedTuple):
    support: Index
    z: Floats
    residual: Floats
    value: float
    lower_bound: float


def solve_lasso(dictionary: Dictionary, targets: Floats, beta: float) -> Solution:
    """Minimise ½‖Az + ξ − y‖² + β‖z‖₁, for columns whose entries are of order 1.

    The value and the bound are computed afresh at the end, so their gap shows any failure.
    """
    from porism.theory.lasso import _kernels  # only a solve pays for loading numba

    N, M, y = len(targets), len(dictionary), targets - targets.mean()
    points, theta = dictionary.floats
    dual, size = y.copy(), 0
    Q, R, weights, members = np.zeros((N, N)), np.zeros((N, N)), np.zeros(N), np.zeros(N, np.intp)
    width = min(PART // N, max(_kernels.BLOCK, math.ceil(M / PARTS)))
    starts = range(0, M, width)
    clean, largest = 0, 0.0
    for start in islice(cycle(starts), MAX_PASSES * len(starts)):
        stop = min(start + width, M)
        size, score = _kernels.advance(
            theta.T, points, start, stop, beta, dual, size, Q, R, weights, members
        )
        clean, largest = (clean + 1, max(largest, score)) if score < math.inf else (0, 0.0)
        if clean == len(starts):
            break
    else:
        dual -= dual.mean()
        largest = np.abs(dictionary.scores(dual)).max(initial=0)

    support, z = np.abs(members[:size]) - 1, np.sign(members[:size]) * weights[:size]
    if not np.abs(z).max(initial=0) < MAX_WEIGHT:  # a β below rounding error can make it diverge
        support, z, dual = support[:0], z[:0], np.zeros(N)
    columns = dictionary.columns(support)
    residual = y - z @ (columns - columns.mean(axis=1, keepdims=True))
    value = residual @ residual / 2 + beta * np.abs(z).sum()
    dual *= beta / max(beta, largest + COLUMN_ERROR * np.abs(dual).sum())
    return Solution(support, z, residual, float(value), float(dual @ y - dual @ dual / 2))
