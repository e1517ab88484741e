"""The two bottlenecks whose global minimum is known: a noisy bit, and Gaussian vectors."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ._arguments import Floats, matrix, positive, rational

ROUNDING = 1e-10  # the relative error allowed in a covariance matrix


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """The optimal encoder and its place in the information plane, in bits."""

    encoder: Floats
    complexity: float  # I(X;T)
    relevance: float  # I(T;Y)
    critical_betas: tuple[float, ...]  # rising; above each, one more mode is informative


def binary_bottleneck(flip: float, beta: float) -> ClosedForm:
    """X is a fair bit, and Y is X flipped with probability `flip`. The encoder is q(t|x)."""
    p, beta = float(rational(flip, "flip")), positive(beta, "beta")
    if not 0 <= p <= 1:
        raise ValueError(f"flip is a probability, so it lies in [0, 1], not at {flip}")
    c = abs(1 - 2 * p)
    m = _correlation(c, beta)
    encoder = np.array([[1 + m, 1 - m], [1 - m, 1 + m]]) / 2
    return ClosedForm(encoder, _capacity(m), _capacity(c * m), (c**-2 if c else math.inf,))


def gaussian_bottleneck(covariance: ArrayLike, conditional: ArrayLike, beta: float) -> ClosedForm:
    """Jointly Gaussian X and Y, from Cov(X) and Cov(X|Y). The encoder is A in T = AX + N(0, I)."""
    total, residual = _covariance(covariance, "covariance"), _covariance(conditional, "conditional")
    beta = positive(beta, "beta")
    if total.shape != residual.shape:
        raise ValueError(f"covariance has shape {total.shape}, but conditional {residual.shape}")
    # Each mode has unit variance, of which Y leaves a share.
    shares, modes = scipy.linalg.eigh(residual, total)
    if shares[-1] > 1 + ROUNDING:
        raise ValueError("conditional exceeds covariance in some direction, so it is no Cov(X|Y)")
    signals = np.maximum(0, (beta * (1 - shares) - 1) / shares)
    complexity = float(np.log2(1 + signals).sum() / 2)
    relevance = complexity - float(np.log2(1 + shares * signals).sum() / 2)
    onsets = tuple(
        1 / (1 - share) if share < 1 - ROUNDING else math.inf for share in shares.tolist()
    )
    return ClosedForm(np.sqrt(signals)[:, None] * modes.T, complexity, relevance, onsets)


def _correlation(c: float, beta: float) -> float:
    """The largest root of artanh(m) = βc artanh(cm)."""
    if beta * c * c <= 1:
        return 0.0
    if c == 1:
        return 1.0

    def excess(m: float) -> float:
        return math.tanh(beta * c * math.atanh(c * m)) / m - 1 if m else beta * c * c - 1

    return float(scipy.optimize.brentq(excess, 0, 1, xtol=1e-16, maxiter=500))


def _capacity(m: float) -> float:
    """The information between fair bits whose correlation is m."""
    if m == 1:
        return 1.0
    return (m * math.atanh(m) + (math.log1p(m) + math.log1p(-m)) / 2) / math.log(2)


def _covariance(values: ArrayLike, name: str) -> Floats:
    array = matrix(values, name)
    if array.shape[0] != array.shape[1]:
        raise ValueError(f"{name} must be square, but has shape {array.shape}")
    if np.abs(array - array.T).max() > 1e-6 * np.abs(array).max():  # float32 products pass
        raise ValueError(f"{name} must be symmetric")
    array = (array + array.T) / 2
    spread = np.sqrt(np.abs(array.diagonal()))
    if not spread.all() or np.linalg.eigvalsh(array / np.outer(spread, spread))[0] <= 1e-14:
        raise ValueError(f"{name} must be positive definite")
    return array
