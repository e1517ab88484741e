"""Bounding the gain of every ReLU neuron by a semidefinite relaxation, made exact.

With r = relu(Xw) and m = r − Xw, both r and m are nonnegative and r_i·m_i = 0. So (r, m)ᵀN(r, m)
is nonnegative for any symmetric N that is nonnegative except at the entries (i, P+i). If

    λ1λ2‖w‖² − ‖Zᵀr‖² − (r, m)ᵀN(r, m)

is positive definite in (w, r), then no neuron has gain above λ1λ2 on Z.
"""

import contextlib
import warnings
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np
import scipy
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from porism.theory.abstraction.arrays import Matrix, exact, rational, rounded
from porism.theory.abstraction.closed_forms import gain_per_sample
from porism.theory.abstraction.hypothesis import Symmetry
from porism.theory.abstraction.task import Task

BADLY_SCALED = "the inputs are too badly scaled for an exact bound in double precision"


@dataclass(frozen=True, eq=False)
class Multipliers:
    """A residual Z and multipliers N for which the form above is positive definite.

    With a `cover` C, for which CCᵀ ≻ XXᵀ, the form is that of C in place of the inputs.
    """

    Z: Matrix
    N: Matrix
    cover: Matrix | None = None


def solve_relaxation(task: Task, *, iterations: int = 20_000) -> Multipliers:
    """The best bound 2⟨Z, Y⟩ − ‖Z‖² that the relaxation allows, in floats and not yet checked."""
    cp = import_module("cvxpy")  # a second to import, and most tasks never need it
    P, d = task.Y.shape
    X, cost, scale = _in_preactivations(task.X)
    unit = np.sqrt(task.gain_limit * scale)  # Z = unit·S, which makes the gain limit 1
    S = cp.Variable((P, d))
    N = cp.Variable((2 * P, 2 * P), symmetric=True)
    B, G = scipy.sparse.csr_array(_lift(X)), cp.vstack([np.zeros((len(cost), d)), S])
    schur = cp.bmat(
        [[scipy.linalg.block_diag(cost, np.zeros((P, P))) - B.T @ N @ B, G], [G.T, np.eye(d)]]
    )
    bound = 2 * cp.sum(cp.multiply(S, task.Y)) - unit * cp.sum_squares(S)
    problem = cp.Problem(
        cp.Maximize(bound / (np.abs(task.Y).max() or 1)),
        [schur >> 0, N[np.triu(~_complementary(P))] >= 0],
    )
    # An inaccurate answer only loosens the bound, as `make_exact` has the last word.
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(cp.SolverError):
        problem.solve(solver=cp.SCS, eps=1e-10, max_iters=iterations)
    if S.value is None or N.value is None:
        return Multipliers(np.zeros((P, d)), np.zeros((2 * P, 2 * P)))
    return Multipliers(unit * S.value, unit**2 * N.value)


def _in_preactivations(X: Matrix) -> tuple[Matrix, Matrix, float]:
    """Coordinates t = X[basis]·w, in which the program is sparse: Xw = X′t, ‖w‖² = scale·tᵀCt.

    Returns X′, C and the scale. The multipliers do not depend on the coordinates.
    """
    _, triangle, order = scipy.linalg.qr(X.T, mode="economic", pivoting=True)
    sizes = np.abs(np.diag(triangle))
    basis = order[: max(1, int(np.sum(sizes > 1e-6 * sizes[0])))]
    inverse = np.linalg.pinv(X[basis])
    coordinates, cost = X @ inverse, inverse.T @ inverse
    coordinates[basis] = np.eye(len(basis))
    scale = float(np.median(np.diag(cost))) or 1.0
    return coordinates, cost / scale, scale


def symmetric_multipliers(task: Task, symmetry: Symmetry) -> Multipliers:
    """Under hypothesis H the neuron bound splits over opposite samples, and gives N outright."""
    c0, cY, P = symmetry.c0, symmetry.cY, len(task.Y)
    gamma = gain_per_sample(c0, cY)
    # On a pair (p, q) the allowance is square·(p² + q²) + cross·pq.
    square, cross = gamma * (1 / c0 + 1 / cY) / 4, gamma * (1 / c0 - 1 / cY) / 2
    same, opposite = np.eye(P), np.eye(P)[symmetry.opposite]
    mixed = max(-cross, 0) * opposite - 2 * square * same
    N = np.block([[(cross + 1 / 2) * opposite, mixed], [mixed, max(cross, 0) * opposite]])
    tau = min(1, np.sqrt(task.gain_limit / (P * gamma)))
    return Multipliers(tau * task.Y, task.gain_limit / gamma * N)


def make_exact(task: Task, guess: Multipliers) -> Multipliers:
    """Move a float solution towards an interior point until exact arithmetic accepts it."""
    cover = _cover(task.X) if task.X.shape[1] > 2 * len(task.X) else None
    task = task if cover is None else replace(task, X=cover)
    free = _complementary(len(task.X))
    N = (guess.N + guess.N.T) / 2
    N = np.where(free, N, np.maximum(N, 0))
    interior = -task.gain_limit / (np.linalg.norm(task.X, 2) or 1.0) ** 2 * free
    candidates = []
    for weight in [*np.logspace(-12, -1, 23), 0.2, 0.3, 0.5, 0.7, 1]:
        mixed = rounded((1 - weight) * N + weight * interior, bits=50)
        with contextlib.suppress(np.linalg.LinAlgError):  # too little of the interior point
            candidates += [
                Multipliers(_largest_multiple(task, Z, mixed), mixed, cover)
                for Z in (guess.Z, task.Y)
            ]
    for candidate in sorted(candidates, key=lambda c: np.vdot(c.Z, c.Z - 2 * task.Y)):
        if is_positive_definite(_exact_form(task, candidate)):
            return candidate
    raise ArithmeticError(BADLY_SCALED)


def _cover(X: Matrix) -> Matrix:
    """A square C with CCᵀ ≻ XXᵀ, barely: the size of the form no longer grows with the features."""
    K, inputs = X @ X.T, exact(X)
    for margin in np.logspace(-14, -6, 5) * (np.trace(K) or 1):
        with contextlib.suppress(np.linalg.LinAlgError):
            cover = rounded(np.linalg.cholesky(K + margin * np.eye(len(K))), bits=52)
            C = exact(cover)
            if is_positive_definite(C * C.transpose() - inputs * inputs.transpose()):
                return cover
    raise ArithmeticError(BADLY_SCALED)


def _complementary(P: int) -> NDArray[np.bool_]:
    return np.eye(2 * P, k=P, dtype=bool) | np.eye(2 * P, k=-P, dtype=bool)


def _lift(X: Matrix) -> Matrix:
    """The matrix that takes (w, r) to (r, m)."""
    identity = np.eye(len(X))
    return np.block([[np.zeros_like(X), identity], [-X, identity]])


def _parts(task: Task, Z: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    P, size = task.X.shape
    cost = np.diag(np.repeat([1.0, 0.0], [size, P]))
    return cost, np.vstack([np.zeros((size, Z.shape[1])), Z]), _lift(task.X)


def _largest_multiple(task: Task, Z: Matrix, N: Matrix) -> Matrix:
    """Z, shrunk until the form looks positive definite in floats."""
    cost, G, B = _parts(task, Z)
    factor = np.linalg.cholesky(task.gain_limit * cost - B.T @ N @ B)
    reach = np.linalg.norm(scipy.linalg.solve_triangular(factor, G, lower=True), 2)
    return rounded(Z / max(1, reach * (1 + 1e-10)))


def _exact_form(task: Task, multipliers: Multipliers) -> fmpq_mat:
    cost, G, B = map(exact, _parts(task, multipliers.Z))
    limit = rational(task.decay[0] * task.decay[1])
    return cost * limit - G * G.transpose() - B.transpose() * exact(multipliers.N) * B


def is_positive_definite(matrix: fmpq_mat) -> bool:
    """True only if it is: a float inverse Cholesky factor must make it diagonally dominant."""
    approximate = np.array([[float(entry) for entry in row] for row in matrix.tolist()])
    try:
        whitening = exact(rounded(np.linalg.inv(np.linalg.cholesky(approximate)), bits=52))
    except np.linalg.LinAlgError:
        return False
    rows = (whitening * matrix * whitening.transpose()).tolist()
    return all(2 * row[i] > sum(map(abs, row), fmpq(0)) for i, row in enumerate(rows))
