"""Finishing what gradient descent cannot: optimal neurons sit on the kinks of the ReLU.

Each round adds neurons that would lower the loss, solves the convex problem for the neurons'
masses, and then moves the survivors by Newton's method with their kinks held. Nothing here
knows a closed form.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy

from porism.theory.abstraction.arrays import Index, Matrix
from porism.theory.abstraction.ascent import climb
from porism.theory.abstraction.task import Task

TOLERANCE = 1e-9  # on a neuron's gain, relative to λ1λ2
KINK = 1e-9  # a preactivation this small, relative to ‖x‖‖w‖, is at the kink
NEWTON_LIMIT = 900  # more free weights than this are left to the convex step alone
FEW = 24  # clouds of neurons
ROUNDING = 1 + 4e-15  # energies that differ by less than this factor cannot be ordered

Oracle = Callable[[Matrix], Matrix]


def polish(
    task: Task,
    W: Matrix,
    rng: np.random.Generator,
    *,
    oracle: Oracle | None = None,
    rounds: int = 60,
) -> Matrix:
    """Descend from the neurons W until no neuron is found whose gain exceeds λ1λ2.

    When local search finds none, `oracle` is asked for neurons of high gain on the residual.
    """
    W = _settle(task, W, W[:, :0])
    for _ in range(rounds):
        Z = task.residual(task.activity(W))
        fresh = task.X.T @ rng.standard_normal((len(Z), 16))
        new = _useful(task, Z, climb(task.X, Z, np.column_stack([W, fresh])))
        if not new.size and (oracle is None or len(Z) > 10):  # else the oracle is the cheaper
            new = _useful(task, Z, _search_widely(task, Z, rng))
        if not new.size and oracle:
            new = _useful(task, Z, oracle(Z))
        if not new.size:
            break
        W = _settle(task, W, new)
    return W


def sharpen(task: Task, W: Matrix) -> Matrix:
    """For many samples: put the few neurons that matter on their kinks, if they are few.

    Near a sparse optimum the loss is flat, and a descent leaves a cloud around each neuron.
    """
    for attempt in range(6):
        leaders = _leaders(W)
        if not 0 < leaders.shape[1] <= FEW:
            break
        # The first climb is on the residual of the empty network, which no cloud has blurred.
        Z = task.residual(task.activity(W)) if attempt else task.Y
        climbed = climb(task.X, Z, leaders, steps=40, settled=1e-7)
        sparse = reweigh(task, W[:, :0], climbed)
        rivals = [_slide(task, sparse), reweigh(task, W, climbed)] if sparse.size else []
        better = min([W, *rivals], key=task.energy)
        if attempt and task.energy(better) > (1 - 1e-13) * task.energy(W):
            break
        W = better
    return W


def _leaders(W: Matrix) -> Matrix:
    """The heaviest neuron of each cloud of like directions."""
    mass = np.sum(W**2, axis=0)
    W = W[:, np.argsort(-mass)[: np.sum(mass > 1e-4 * mass.max(initial=0))]]
    unit = W / np.linalg.norm(W, axis=0)
    return W[:, ~np.tril(unit.T @ unit > 0.9, -1).any(axis=1)]


def _settle(task: Task, W: Matrix, new: Matrix) -> Matrix:
    """Weigh and slide until the neurons in use are at the gain limit, as a tight bound needs."""
    for _ in range(8):
        W, new = _slide(task, reweigh(task, W, new)), new[:, :0]
        gains, mass = task.gains(task.residual(task.activity(W)), W), np.sum(W**2, axis=0)
        if mass @ np.abs(gains / task.gain_limit - 1) <= TOLERANCE * mass.sum():
            break
    return W


def _search_widely(task: Task, Z: Matrix, rng: np.random.Generator) -> Matrix:
    """Climb from neurons that fit one sample, a random mix of residuals, or plain noise."""
    P, d = Z.shape
    mixes = Z @ rng.standard_normal((d, 48))
    wanted = np.column_stack([np.eye(P), mixes, rng.standard_normal((P, 48))])
    return climb(task.X, Z, np.linalg.lstsq(task.X, wanted)[0])


def _useful(task: Task, Z: Matrix, candidates: Matrix) -> Matrix:
    """The best candidate above the gain limit for each set of active samples."""
    gains = task.gains(Z, candidates)
    order = np.argsort(-gains)
    best = candidates[:, order[gains[order] > task.gain_limit * (1 + TOLERANCE)]]
    _, first = np.unique(_signs(task.X, best) > 0, axis=1, return_index=True)
    return best[:, np.sort(first)[:48]]


def _signs(X: Matrix, W: Matrix) -> Matrix:
    H = X @ W
    scale = np.outer(np.linalg.norm(X, axis=1), np.linalg.norm(W, axis=0))
    return np.asarray(np.sign(H) * (np.abs(H) > KINK * scale))


def reweigh(task: Task, W: Matrix, new: Matrix) -> Matrix:
    """The best masses ‖w‖² for the directions in W and `new`: a convex problem, by Newton steps."""
    W = W[:, np.any(W, axis=0)]
    directions = np.column_stack([W, new])
    directions /= np.linalg.norm(directions, axis=0)
    mass = np.concatenate([np.sum(W**2, axis=0), np.zeros(new.shape[1])])
    R = task.activity(directions)
    for _ in range(60 if R.any() else 0):
        CR, TR = _resolvents(task, R * np.sqrt(mass), R)
        slope = task.lambda1 - task.lambda2 * np.sum(R * TR, axis=0)
        if np.all(np.where(mass > 0, np.abs(slope), -slope) < 1e-3 * TOLERANCE * task.lambda1):
            break
        step = _nonnegative_newton_step(mass, slope, 2 * task.lambda2 * (R.T @ CR) * (R.T @ TR))
        energy = task.energy(directions * np.sqrt(mass))
        for length in 0.5 ** np.arange(30):
            trial = np.maximum(mass + length * step, 0)
            if task.energy(directions * np.sqrt(trial)) <= energy * ROUNDING:
                break
        else:
            break
        mass = trial
    return np.asarray((directions * np.sqrt(mass))[:, (mass > 0) & R.any(axis=0)])


def _nonnegative_newton_step(mass: Matrix, slope: Matrix, hessian: Matrix) -> Matrix:
    ridge = 1e-10 * np.diag(hessian).max() + 1e-13 * np.abs(slope).max() / (mass.max() or 1)
    root = np.linalg.cholesky(hessian + ridge * np.eye(len(mass)))
    target = root.T @ mass - scipy.linalg.solve_triangular(root, slope, lower=True)
    try:
        return np.asarray(scipy.optimize.nnls(root.T, target, maxiter=30 * len(mass))[0] - mass)
    except RuntimeError:  # nnls cycled; a scaled gradient step still descends
        return np.asarray(np.maximum(mass - slope / (np.diag(hessian) + ridge), 0) - mass)


def _resolvents(task: Task, R: Matrix, V: Matrix) -> tuple[Matrix, Matrix]:
    """CV and TV, where C = (λ2·I + RRᵀ)⁻¹ and T = CYYᵀC."""
    both = np.hstack([task.Y, V])
    U, CV = np.hsplit(replace(task, Y=both).residual(R) / task.lambda2, [task.Y.shape[1]])
    return CV, U @ (U.T @ V)


def _slide(task: Task, W: Matrix) -> Matrix:
    """Newton's method on the energy, with every preactivation kept on its side of the kink."""
    for _ in range(25):
        W = _merge_parallel(W)
        signs = _signs(task.X, W)
        owner, directions = _free_directions(task.X, signs)
        if not 0 < len(owner) <= NEWTON_LIMIT:
            break
        to_neurons = np.eye(W.shape[1])[owner]
        W = directions * np.sum(directions * W[:, owner], axis=0) @ to_neurons  # onto the kinks
        gradient, hessian = _derivatives(task, W, signs, owner, directions)
        if np.abs(gradient).max() < 1e-3 * TOLERANCE * task.lambda1 * np.abs(W).max():
            break
        step = directions * _damped_newton_step(gradient, hessian, task.lambda1) @ to_neurons
        moved = _line_search(task, W, signs, step)
        if moved is None:
            break
        W = moved
    return _merge_parallel(W)


def _free_directions(X: Matrix, signs: Matrix) -> tuple[Index, Matrix]:
    """Orthonormal directions in which a neuron can move along its kinks, and whose they are."""
    at_kinks = (signs.T == 0)[:, :, None] * X
    _, sizes, bases = np.linalg.svd(at_kinks, full_matrices=len(X) < X.shape[1])
    ranks = np.sum(sizes > KINK * sizes[:, :1], axis=1)
    owner, index = np.nonzero(np.arange(X.shape[1]) >= ranks[:, None])
    return owner, bases[owner, index].T


def _derivatives(
    task: Task, W: Matrix, signs: Matrix, owner: Index, directions: Matrix
) -> tuple[Matrix, Matrix]:
    """Gradient and Hessian of the energy along the free directions."""
    R = task.activity(W)[:, owner]
    B = (task.X @ directions) * (signs[:, owner] > 0)  # how each coordinate moves its neuron's r
    CB, TB = _resolvents(task, task.activity(W), B)
    CR, TR = _resolvents(task, task.activity(W), R)
    gradient = task.lambda1 * np.sum(directions * W[:, owner], axis=0)
    gradient -= task.lambda2 * np.sum(B * TR, axis=0)
    cross = (B.T @ CR) * (B.T @ TR).T
    same_neuron = owner[:, None] == owner
    fit = (B.T @ CB) * (R.T @ TR) + (B.T @ TB) * (R.T @ CR - same_neuron) + cross + cross.T
    return 2 * gradient, 2 * (task.lambda1 * np.eye(len(owner)) + task.lambda2 * fit)


def _damped_newton_step(gradient: Matrix, hessian: Matrix, scale: float) -> Matrix:
    damping = 1e-7 * scale
    while True:
        try:
            factor = scipy.linalg.cho_factor(hessian + damping * np.eye(len(gradient)))
        except np.linalg.LinAlgError:
            damping = max(4 * damping, 1e-3 * scale)
        else:
            return np.asarray(-scipy.linalg.cho_solve(factor, gradient))


def _line_search(task: Task, W: Matrix, signs: Matrix, step: Matrix) -> Matrix | None:
    """Backtrack along `step`, stopping each neuron at the first kink that it meets."""
    approach = -signs * (task.X @ step)
    distances = np.full(signs.shape, np.inf)
    np.divide(np.abs(task.X @ W), approach, out=distances, where=approach > 0)
    room = distances.min(axis=0)
    energy = task.energy(W)
    for length in sorted([*0.5 ** np.arange(20), min(room.min(), 1)], reverse=True):
        trial = W + np.minimum(length, room) * step
        if task.energy(trial) <= energy * ROUNDING:
            return np.asarray(trial)
    return None


def _merge_parallel(W: Matrix) -> Matrix:
    """One neuron for each direction, with the mass of all that point along it."""
    mass = np.sum(W**2, axis=0)
    alive = mass > 1e-18 * mass.max(initial=0)
    if not alive.any():
        return W[:, alive]
    directions, mass = W[:, alive] / np.sqrt(mass[alive]), mass[alive]
    leader = np.argmax(directions.T @ directions > 1 - 1e-13, axis=0)
    merged = np.bincount(leader, weights=mass, minlength=len(mass))
    return np.asarray((directions * np.sqrt(merged))[:, merged > 0])
