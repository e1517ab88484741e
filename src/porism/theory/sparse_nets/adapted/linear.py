"""A linear bottom layer y = Wh, with ±1 weights.

The signs of y are the output of the threshold layer [W; −W], in which every edge of W is a positive
one. So all edges show within the pilot, and h is found as for any other layer.
"""

from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from .._arguments import tidy_matrix
from .._samples import chunks_of, with_progress
from .._sparse import from_pointers, ones
from .factorization import Factorization
from .parents import find_parents
from .repair import without_irregular_parents

MAX_ROUNDS = 4


def factorize_linear(samples: Any, degree: int, density: float) -> Factorization:
    """The factorization of the signs of y, whose weights are [W; −W]."""
    chunks = chunks_of(samples, tidy_matrix)
    first = next(chunks)
    pilot, rest = find_parents(map(_signs, chain([first], chunks)), 2 * degree, density)
    fit, misfit = _corrected(pilot.weights, first)
    if (restart := without_irregular_parents(fit, 2 * degree)) is not None:
        second = _corrected(restart.weights, first)
        fit, misfit = min((fit, misfit), second, key=lambda attempt: attempt[1])
    # Signs alone would pass 2Wh, or real weights, for Wh.
    if misfit > first.nnz / 100 or _has_odd_weight(fit, first):
        raise ValueError("found no W of ±1 weights and h of 0 and 1 whose Wh are the samples")
    both = fit.weights
    signs = with_progress(chain([pilot.samples()], rest), "encoding", "chunks")
    return Factorization.joining([Factorization.encoding(both, chunk) for chunk in signs])


def _corrected(both: sparse.csr_array, y: sparse.csr_array) -> tuple[Factorization, int]:
    """Mend W by the values of y, and count the entries that Wh still gets wrong."""
    n, positive = y.shape[1], ones(both)
    W = positive[:n] - positive[n:]
    for _ in range(MAX_ROUNDS):
        fit = Factorization.encoding(sparse.vstack([W, -W], format="csr"), _signs(y))
        residual = y - fit.hidden.astype(float) @ W.T
        # A wrong weight shows in the residual nearly every time that its parent is on.
        correction = sparse.csr_array(residual.T @ fit.hidden / np.maximum(fit.firings, 1)).rint()
        if not correction.count_nonzero():
            break
        W = (W + correction).sign().astype(np.int8)
    return fit, residual.count_nonzero()


def _has_odd_weight(fit: Factorization, y: sparse.csr_array) -> bool:
    """Whether some output is wrong most of the times that some parent is on."""
    wrong = y != fit.hidden.astype(float) @ fit.weights[: y.shape[1]].T
    counts = (wrong.T.astype(np.int32) @ fit.hidden).tocoo()
    is_edge = fit.weights[counts.coords] != 0 if counts.nnz else False
    return bool((is_edge & (2 * counts.data > fit.firings[counts.col])).any())


def _signs(y: sparse.csr_array) -> sparse.csr_array:
    return from_pointers(y.indptr, y.indices + y.shape[1] * (y.data < 0), 2 * y.shape[1])
