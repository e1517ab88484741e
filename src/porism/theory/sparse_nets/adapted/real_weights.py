"""Real weights: the positive edges and h come as for ±1, then each output is a linear program."""

from typing import Any

import numpy as np
from scipy import optimize, sparse

from porism.theory._arguments import whole

from .._arguments import share
from .._samples import with_progress
from .._sparse import Floats, Indices, from_rows, ones, row, row_sizes
from ..network import fire
from ..results import LearnedLayer
from .learners import factorize

# The cost of missing a sample's margin, in units of weight. It lets a wrongly encoded sample go.
SLACK_PRICE = 1000
MAX_REENCODED = 2000


def learn_real_layer(samples: Any, *, degree: int, density: float) -> LearnedLayer:
    """Like `learn_layer`, for real weights. Each row is scaled to a largest magnitude of 1.

    Samples fix neither a row's scale nor its exact ratios, so the answer is a layer that gives
    every sample, and on fresh inputs it may err. If none is found, `IncompleteRecovery` is raised.
    """
    fit = factorize(samples, whole("degree", degree, low=2), float(share("density", density)))
    positive, h, y = ones(fit.weights), fit.hidden, fit.samples()
    layer = _fit_layer(positive, h, y)
    wrong = row_sizes(fire(layer, h) != y) > 0
    if 0 < wrong.sum() <= MAX_REENCODED:
        # They were encoded as if the weights were ±1, which can hide a parent.
        better = [_reencoded(layer, h[[i]], y[[i]]) for i in np.flatnonzero(wrong)]
        h = sparse.vstack([h[~wrong], *better], format="csr")
        y = sparse.vstack([y[~wrong], y[wrong]], format="csr")
        layer = _fit_layer(positive, h, y)
        wrong = row_sizes(fire(layer, h) != y) > 0
    doubt = f"the weights do not reproduce {wrong.sum():,} of the {wrong.size:,} samples"
    return layer.unless([doubt] if wrong.any() else [])


def _fit_layer(
    positive: sparse.csr_array, h: sparse.csr_array, y: sparse.csr_array
) -> LearnedLayer:
    firings, outputs = h.T.tocsr(), y.T.tocsr()
    parents, weights = [], []
    for v in with_progress(range(positive.shape[0]), "fitting weights", "nodes"):
        known = row(positive, v)
        excited = np.unique(np.concatenate([known[:0], *(row(firings, u) for u in known)]))
        suspects, values = _fit_output(h[excited], np.isin(excited, row(outputs, v)), known)
        parents.append(suspects)
        weights.append(values)
    indptr = np.cumsum([0, *map(len, parents)])
    entries = np.concatenate(weights), np.concatenate(parents), indptr
    return LearnedLayer(sparse.csr_array(entries, shape=positive.shape))


def _reencoded(W: sparse.csc_array, h: sparse.csr_array, y: sparse.csr_array) -> sparse.csr_array:
    """One sample's h, after switching one parent at a time while that removes errors."""
    while (errors := fire(W, h) != y).nnz:
        near = from_rows(np.unique(W[errors.indices].tocsr().indices)[:, None], h.shape[1])
        trials = ones(near != h[[0] * near.shape[0]])
        left = row_sizes(fire(W, trials) != y[[0] * near.shape[0]])
        if left.min(initial=errors.nnz) == errors.nnz:
            break
        h = trials[[left.argmin()]]
    return h


def _fit_output(h: sparse.csr_array, fires: Any, known: Indices) -> tuple[Indices, Floats]:
    """The weights of least L1 norm that classify these samples with margin 1."""
    if not known.size:
        return known, np.empty(0)
    # Only a parent that was on when the output stayed off can be needed as a negative one.
    suspects = np.setdiff1d(h[~fires].indices, known)
    parents = np.concatenate([known, suspects])
    sign = np.where(np.arange(parents.size) < known.size, 1.0, -1.0)
    h = h[:, parents]
    telling = ~fires | (h @ (sign < 0) > 0)
    margins = h[telling].multiply(sign).multiply(np.where(fires[telling], 1.0, -1.0)[:, None])
    count = margins.shape[0]
    # With no whole variable, milp is linprog without its slow checks of the arguments.
    solution = optimize.milp(
        np.concatenate([np.ones(parents.size), np.full(count, SLACK_PRICE)]),
        constraints=(sparse.hstack([margins, sparse.eye_array(count)]), 1, np.inf),
        bounds=(np.arange(parents.size + count) < known.size, np.inf),
    )
    if not solution.success:
        raise ArithmeticError(f"the linear program failed: {solution.message}")
    magnitude = solution.x[: parents.size]
    needed = magnitude > 1e-9
    return parents[needed], (sign * magnitude)[needed] / magnitude.max()
