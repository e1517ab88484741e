"""Full-batch Adam on `ChainNetwork.objective`, compiled so that many starts are affordable."""

import math
from typing import NamedTuple

import numpy as np

from porism.theory._compiled import compiled
from porism.theory.lasso._arguments import Floats
from porism.theory.lasso._kernels import INNER

MOMENTUM, SECOND_MOMENT, EPSILON = 0.9, 0.999, 1e-8  # torch's defaults


class Run(NamedTuple):
    objectives: Floats  # before each step, and after the last
    weights: Floats
    xi: float


def random_weights(chains: int, d: int, depth: int, rng: np.random.Generator) -> Floats:
    """One column a chain: d first weights, the inner weights, α, and then the biases."""
    deviations = [0.5] * (d + depth - 2) + [0.1] + [1.0] * (depth - 1)
    return rng.normal(0, np.array(deviations)[:, None], (len(deviations), chains))


def train_chains(
    X: Floats, y: Floats, beta: float, weights: Floats, xi: float, *, steps: int, rate: float
) -> Run:
    """The rate decays to zero along a half cosine."""
    parameters = np.append(weights, xi)
    objectives = np.empty(steps + 1)
    _descend(np.ascontiguousarray(X), y, beta, rate, parameters, len(weights), objectives)
    return Run(objectives, parameters[:-1].reshape(weights.shape), float(parameters[-1]))


@compiled(error_model="numpy")
def _descend(
    X: Floats,
    y: Floats,
    beta: float,
    rate: float,
    parameters: Floats,
    rows: int,
    objectives: Floats,
) -> None:
    steps, size = len(objectives) - 1, len(parameters)
    gradient, mean, square = np.empty(size), np.zeros(size), np.zeros(size)
    for step in range(steps):
        objectives[step] = _objective(X, y, beta, parameters, rows, gradient)
        length = rate * (1 + math.cos(math.pi * step / steps)) / 2 / (1 - MOMENTUM ** (step + 1))
        correction = 1 / (1 - SECOND_MOMENT ** (step + 1))
        for i in range(size):
            mean[i] += (1 - MOMENTUM) * (gradient[i] - mean[i])
            square[i] += (1 - SECOND_MOMENT) * (gradient[i] ** 2 - square[i])
            parameters[i] -= length * mean[i] / (math.sqrt(square[i] * correction) + EPSILON)
    objectives[steps] = _objective(X, y, beta, parameters, rows, gradient)


@compiled(error_model="numpy", fastmath={"reassoc"}, **INNER)
def _objective(
    X: Floats, y: Floats, beta: float, parameters: Floats, rows: int, gradient: Floats
) -> float:
    """J, with its gradient written to `gradient`. The loops over chains are innermost."""
    (N, d), m = X.shape, (len(parameters) - 1) // rows
    K = (rows - d) // 2
    W, G = parameters[:-1].reshape(rows, m), gradient[:-1].reshape(rows, m)
    bias = d + K  # layer l has its bias in row bias + l, and the weight after it in row d + l
    p, work = np.empty((K, m)), np.empty(m)
    gradient[:] = 0.0
    total = 0.0
    for n in range(N):
        for i in range(m):
            p[0, i] = W[bias, i]
        for k in range(d):
            for i in range(m):
                p[0, i] += W[k, i] * X[n, k]
        for l in range(1, K):
            for i in range(m):
                p[l, i] = W[d + l - 1, i] * abs(p[l - 1, i]) + W[bias + l, i]
        error = parameters[-1] - y[n]
        for i in range(m):
            error += W[bias - 1, i] * abs(p[K - 1, i])
        total += error**2 / 2
        gradient[-1] += error
        work[:] = error
        for l in range(K - 1, -1, -1):
            for i in range(m):
                G[d + l, i] += work[i] * abs(p[l, i])
                work[i] *= W[d + l, i] * np.sign(p[l, i])
                G[bias + l, i] += work[i]
        for k in range(d):
            for i in range(m):
                G[k, i] += work[i] * X[n, k]

    for i in range(m):
        norm = 0.0
        for k in range(d):
            norm += abs(W[k, i])
        for k in range(bias):
            slope = beta
            for _ in range(K):
                slope *= norm if k < d else abs(W[k, i])
            total += slope * abs(W[k, i]) / (K + 1)
            G[k, i] += slope * np.sign(W[k, i])
    return total
