"""Training a two-layer ReLU network on any number of samples, with no limit on its width.

Optimal neurons sit on the kinks of the ReLU, where gradient methods rattle and L-BFGS stalls. So
each round minimises with relu(h) replaced by the smooth

    max over 0 ≤ s ≤ 1 of  s·h − ε(s − S)²/2,

and then sets S to the maximising slopes. At a fixed point s = S and this is the ReLU itself, so
ε need not vanish: it is the method of multipliers. The readout is always the ridge regression.
Between rounds, dead neurons go, parallel ones merge, and any that would lower the loss join.
"""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import DTypeLike

from porism.theory.abstraction.arrays import Matrix
from porism.theory.abstraction.task import Task

CYCLE = 3  # rounds between searches for new neurons
STEPS = 120  # of L-BFGS in a round
SETTLED = 1e-2  # a cycle that gains less than this share of the loss has converged
FINISHED = 1e-11  # and one that gains less than this leaves nothing to refine
MIN_CYCLES, MAX_CYCLES = 6, 60


class Descent(NamedTuple):
    W: Matrix
    drift: float  # the share by which the loss still moved in the last cycle


def descend(task: Task, rng: np.random.Generator) -> Descent:
    """From a wide random start. The task must be condensed: its features are principal axes."""
    W = _start(task, rng)
    slopes = (task.X @ W > 0).astype(float)
    best, losses, drift = W[:, :0], [np.inf], np.inf
    for cycle in range(MAX_CYCLES):
        # Single precision is twice as fast, and enough until the last digits.
        precision = np.float32 if drift > 1e-4 else np.float64
        for number in range(CYCLE * cycle, CYCLE * (cycle + 1)):
            W, slopes = _prune(
                task, *_round(task, W, slopes, 0.5 * 0.7 ** min(number, 8), precision)
            )
        losses.append(task.energy(W))
        best = min(best, W, key=task.energy)
        drift = abs(losses[-2] - losses[-1]) / losses[-1] if losses[-1] else 0.0
        if drift < (FINISHED if cycle + 1 < MIN_CYCLES else SETTLED):
            break
        new = _recruits(task, W, rng)
        W, slopes = np.hstack([W, new]), np.hstack([slopes, task.X @ new > 0])
    return Descent(best, drift)


def _start(task: Task, rng: np.random.Generator) -> Matrix:
    """Random neurons at the scale that suits them best."""
    W = rng.standard_normal((task.X.shape[1], int(np.clip(task.Y.size // 2, 32, 256))))
    mass = np.sqrt(task.lambda2 / task.lambda1) * np.linalg.norm(task.Y)
    W *= np.sqrt(mass / (np.linalg.norm(task.X) or 1)) / np.linalg.norm(W)
    scaled: list[Matrix] = [W * 2**doublings for doublings in range(10)]
    return min(scaled, key=task.energy)


def _preconditioner(task: Task) -> Matrix:
    """Shorter steps along the strong axes of the inputs."""
    variances = np.sum(task.X**2, axis=0)
    return np.asarray(1 / np.sqrt(1 + variances / (variances.mean() or 1)))[:, None]


def _round(
    task: Task, W: Matrix, slopes: Matrix, softness: float, precision: DTypeLike
) -> tuple[Matrix, Matrix]:
    """Minimise the smoothed loss, with ε as that share of each neuron's preactivations."""
    if not task.activity(W).any():
        return W[:, :0], slopes[:, :0]
    # In units where the labels and the preactivations are of order 1, single precision holds.
    y_unit, h_unit = np.sqrt(np.mean(task.Y**2)), np.sqrt(np.mean((task.X @ W) ** 2))
    scale, loss = _preconditioner(task) * np.linalg.norm(W), task.energy(W)
    epsilon = softness * np.sqrt(np.mean((task.X @ W) ** 2, axis=0)) / h_unit
    X, Y, S, epsilon = (
        x.astype(precision) for x in (task.X * scale.T / h_unit, task.Y / y_unit, slopes, epsilon)
    )
    ridge = task.lambda2 / h_unit**2
    hidden_decay = task.lambda1 * scale**2 / y_unit**2

    def objective(flat: Matrix) -> tuple[float, Matrix]:
        V = flat.reshape(W.shape)
        H = X @ V.astype(precision)
        s = np.clip(S + H / epsilon, 0, 1)
        R = s * H - epsilon / 2 * (s - S) ** 2
        gram = (R.T @ R).astype(float)
        floor = np.finfo(R.dtype).eps * gram.diagonal().max()
        A = np.linalg.solve(gram + max(ridge, floor) * np.eye(len(gram)), R.T @ Y)
        Z = Y - R @ A.astype(precision)
        value = np.sum(hidden_decay * V**2) + np.sum(Z**2, dtype=float) + ridge * np.sum(A**2)
        gradient = 2 * (hidden_decay * V - X.T @ (Z @ A.T.astype(precision) * s))
        return float(value * y_unit**2 / loss), gradient.ravel() * y_unit**2 / loss

    options = {"maxiter": STEPS, "ftol": 1e-15, "gtol": 1e-10}
    found = scipy.optimize.minimize(
        objective, (W / scale).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    W = scale * found.x.reshape(W.shape)
    return W, np.clip(slopes + task.X @ W / (h_unit * epsilon), 0, 1)


def _prune(task: Task, W: Matrix, slopes: Matrix) -> tuple[Matrix, Matrix]:
    """Without the dead neurons, and with one for each set that points the same way."""
    mass = np.sum(W**2, axis=0)
    alive = (task.lambda1 * mass > 1e-9 * task.energy(W)) & task.activity(W).any(axis=0)
    order = np.flatnonzero(alive)[np.argsort(-mass[alive])]
    if not order.size:
        return W[:, :0], slopes[:, :0]
    directions = W[:, order] / np.sqrt(mass[order])
    leader = np.argmax(directions.T @ directions > 1 - 1e-5, axis=0)
    merged = np.bincount(leader, weights=mass[order], minlength=len(order))
    return (directions * np.sqrt(merged))[:, merged > 0], slopes[:, order[merged > 0]]


def _recruits(task: Task, W: Matrix, rng: np.random.Generator) -> Matrix:
    """Light neurons whose gain on the residual is above the limit, by ascent from random ones."""
    Z, scale = task.residual(task.activity(W)), _preconditioner(task)
    V, momentum = rng.standard_normal((len(W), 64)), np.zeros((len(W), 64))
    for rate in np.geomspace(0.5, 0.002, 100):
        V /= np.linalg.norm(V, axis=0)
        R = task.activity(V)
        pull = Z.T @ R
        momentum = 0.7 * momentum + scale * (
            task.X.T @ (Z @ pull * (R > 0)) - V * np.sum(pull**2, axis=0)
        )
        V += rate * scale * momentum / np.maximum(np.linalg.norm(momentum, axis=0), 1e-300)
    V /= np.linalg.norm(V, axis=0)
    gains = task.gains(Z, V)
    best = np.argsort(-gains)[:16]
    new = V[:, best[gains[best] > 1.001 * task.gain_limit]]
    return np.asarray(new * np.sqrt(1e-5 * task.energy(W) / task.lambda1))
