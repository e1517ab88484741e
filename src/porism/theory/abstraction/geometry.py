"""How abstract a representation is: parallelism score and cross-condition generalisation."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from porism.theory.abstraction.arrays import Matrix, as_matrix
from porism.theory.abstraction.conditions import sort_trials

STIFFNESS = 10  # the decoder's C, for each condition, on activity of mean squared norm 1
TIE = 1e-6  # a decoder's output this near 0, against a margin of 1, is a coin toss


def parallelism_score(activity: ArrayLike, labels: ArrayLike) -> Matrix:
    """One score in [−1, 1] for each label column; 1 means one coding direction in every context.

    For each setting of the other labels, a label's coding vector is the difference between two
    condition means. The score is the mean cosine over pairs of these vectors.

    `activity` is samples × neurons and `labels` samples × labels, with any two values in each
    column. Trial counts may differ, but every combination of labels must occur.
    """
    conditions = sort_trials(activity, labels)
    vectors = conditions.coding_vectors() / (np.abs(conditions.activity).max() or 1)
    lengths = np.linalg.norm(vectors, axis=2, keepdims=True)
    for label in np.flatnonzero(lengths.min(axis=(1, 2)) < 1e-14):
        raise ValueError(
            f"the parallelism score of label column {label} is undefined: two conditions that "
            "differ only in this label have the same mean activity"
        )
    count = vectors.shape[1]
    all_cosines = np.sum(np.sum(vectors / lengths, axis=1) ** 2, axis=1)
    return np.asarray(np.clip((all_cosines - count) / (count * (count - 1)), -1, 1))


def ccgp(activity: ArrayLike, labels: ArrayLike) -> Matrix:
    """Cross-condition generalisation performance: one accuracy for each label column.

    A linear support-vector machine learns the label with one setting of the other labels held
    out, and is tested on that setting; the result is the mean over settings. Conditions weigh
    alike whatever their trial counts, and a tie scores one half. Nothing is sampled, and the
    units and the origin of the activity do not matter. Arguments are as for `parallelism_score`.
    """
    conditions = sort_trials(activity, labels)
    weight = STIFFNESS / conditions.counts[conditions.index]
    X = _standardised(conditions.activity, weight)
    accuracies = np.zeros((conditions.d, 2 ** (conditions.d - 1)))
    for label in range(conditions.d):
        y = 2.0 * conditions.bits[:, label] - 1
        others = np.delete(conditions.bits, label, axis=1)
        _, context = np.unique(others, axis=0, return_inverse=True)
        for held_out in range(accuracies.shape[1]):
            test = context == held_out
            decoder = _support_vector_machine(X[~test], y[~test], weight[~test])
            margin = y[test] * (X[test] @ decoder[:-1] + decoder[-1])
            credit = np.where(np.abs(margin) < TIE, 0.5, margin > 0)
            accuracies[label, held_out] = np.average(credit, weights=weight[test])
    return np.asarray(accuracies.mean(axis=1))


def _standardised(activity: Matrix, weight: Matrix) -> Matrix:
    """Centred, with mean squared norm 1, and with no more coordinates than samples."""
    X = activity - np.average(activity, axis=0, weights=weight)
    X /= np.abs(X).max() or 1
    if X.shape[1] > len(X):
        X = np.linalg.qr(X.T).R.T
    return np.asarray(X / (np.sqrt(np.average(np.sum(X**2, axis=1), weights=weight)) or 1))


def _support_vector_machine(X: Matrix, y: Matrix, weight: Matrix) -> Matrix:
    """Weights, then a free intercept, that minimise ‖w‖²/2 + Σ weight·(squared hinge loss)."""

    def objective(decoder: Matrix) -> tuple[float, Matrix]:
        w, intercept = decoder[:-1], decoder[-1]
        slack = np.maximum(1 - y * (X @ w + intercept), 0)
        push = 2 * weight * slack * y
        return float(w @ w / 2 + weight @ slack**2), np.append(w - X.T @ push, -push.sum())

    start, options = np.zeros(X.shape[1] + 1), {"ftol": 0, "gtol": 1e-9}
    found = scipy.optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    if np.abs(found.jac).max() > 1e-4:
        raise ArithmeticError(f"the support-vector machine did not converge: {found.message}")
    return np.asarray(found.x)


def kernel_distance(activity: ArrayLike, labels: ArrayLike) -> float:
    """How far the kernel of `activity` is from the shape of K*, at any scale: from 0 to 1.

    This is ‖K − b·(d·11ᵀ + K_Y)‖ / ‖K‖ at the best b. It needs no hypothesis on the inputs.
    Arguments are as for `parallelism_score`.
    """
    conditions = sort_trials(activity, labels)
    if not conditions.activity.any():
        raise ValueError("the distance from K* is undefined: all activity is zero")
    R = conditions.activity / np.abs(conditions.activity).max()
    groups = np.hstack([conditions.bits, 1 - conditions.bits]).astype(float)
    b = np.sum((R.T @ groups) ** 2) / np.sum((groups.T @ groups) ** 2)
    return distance_between_kernels(np.sqrt(b) * groups, R)


def distance_between_kernels(S: Matrix, R: Matrix) -> float:
    """‖SSᵀ − RRᵀ‖ / ‖RRᵀ‖, in the span of both, so that no samples × samples matrix is formed."""
    s, r = np.hsplit(np.linalg.qr(np.hstack([S, R]), mode="r"), [S.shape[1]])
    return float(np.linalg.norm(s @ s.T - r @ r.T) / np.linalg.norm(r @ r.T))


def tuning(activity: ArrayLike, labels: ArrayLike) -> Matrix:
    """Labels × neurons: half the mean of each label's coding vectors."""
    return np.asarray(sort_trials(activity, labels).coding_vectors().mean(axis=1) / 2)


def selectivity(activity: ArrayLike, labels: ArrayLike) -> float:
    """The share of all squared tuning that is to each neuron's best label: 1 if none mixes."""
    strengths = np.abs(tuning(activity, labels))
    if not strengths.any():
        raise ValueError("selectivity is undefined: no neuron is tuned to any label")
    squares = (strengths / strengths.max()) ** 2
    return float(squares.max(axis=0).sum() / squares.sum())


def neuron_groups(activity: ArrayLike, *, tolerance: float = 1e-6) -> int:
    """The number of directions among the active neurons, to `tolerance` in the cosine."""
    R = as_matrix(activity, "activity")
    R = R[:, R.any(axis=0)]
    R /= np.abs(R).max(axis=0)
    R /= np.linalg.norm(R, axis=0)
    return (
        int(scipy.sparse.csgraph.connected_components(R.T @ R >= 1 - tolerance)[0]) if R.size else 0
    )
