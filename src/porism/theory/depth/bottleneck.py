"""Minimise I(X;T) - β I(T;Y) over encoders q(t|x), by iterating the self-consistent equations."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from porism.theory._arguments import whole

from ._arguments import Floats, positive
from .information import distribution, informations

MAX_ENTRIES = 2**24
"""Of the encoders and decoders of all restarts together."""

TINY = 1e-300  # stands for zero under a logarithm
ROUNDING = 1e-14  # of an information, in bits
LEAST_GAIN = 1e-10  # on a minimum shallower than this, the iteration stalls short of the bottom
LEAP_EVERY = 20  # steps
MAX_UNKNOWNS = 1_000  # of Newton's method


@dataclass(frozen=True, eq=False)
class Bottleneck:
    """An encoder and its place in the information plane, in bits."""

    encoder: Floats  # q(t|x), a row for each x
    complexity: float  # I(X;T)
    relevance: float  # I(T;Y)
    objective: float  # I(X;T) - β I(T;Y)
    residual: float  # the most that one more iteration would change an entry of the encoder
    converged: bool  # false only on the `partial` of an error


class NotConverged(ArithmeticError):
    """The iteration did not reach a minimum. `partial` is the best encoder that it had."""

    def __init__(self, message: str, partial: Bottleneck | None = None) -> None:
        super().__init__(message)
        self.partial = partial


def information_bottleneck(
    joint: ArrayLike,
    beta: float,
    *,
    clusters: int | None = None,
    restarts: int = 8,
    seed: int = 0,
    tolerance: float = 1e-12,
    max_steps: int = 10_000,
) -> Bottleneck:
    """The best solution of the self-consistent equations that some random starts reach.

    `joint` has probabilities or counts, with a row for each x and a column for each y. T takes
    `clusters` values: by default one for each distinct p(y|x), which is always enough. The
    iteration is local, so the objective is an upper bound on the minimum. Raises `NotConverged` if
    a start has not settled in `max_steps`, or if β is too near a critical value to be resolved.
    """
    table, beta = distribution(joint), positive(beta, "beta")
    restarts, tolerance = whole("restarts", restarts), positive(tolerance, "tolerance")
    rng = np.random.default_rng(whole("seed", seed, low=0))
    posteriors = _conditionals(table)
    distinct = np.unique(posteriors[table.any(axis=1)].round(14), axis=0)
    clusters = len(distinct) if clusters is None else whole("clusters", clusters)
    if (entries := restarts * clusters * sum(table.shape)) > MAX_ENTRIES:
        raise ValueError(
            f"{restarts} restarts with {clusters:,} clusters on this table take {entries:,} "
            f"entries, over the limit of {MAX_ENTRIES:,}: lower clusters= or restarts="
        )

    # A random encoder averages the rows, and so starts beside the uninformative fixed point.
    # Random rows as decoders do not.
    picks = [np.resize(rng.permutation(len(distinct)), clusters) for _ in range(restarts)]
    noise = rng.dirichlet(np.ones(table.shape[1]), size=(restarts, clusters))
    blur = np.geomspace(1e-3, 0.5, restarts)[:, None, None]
    decoders = (1 - blur) * distinct[np.array(picks)] + blur * noise
    encoders = _gibbs(posteriors, rng.dirichlet(np.full(clusters, 4), restarts), decoders, beta)

    unsettled = _settle(table, encoders, beta, tolerance, whole("max_steps", max_steps))

    constant = np.broadcast_to(np.eye(1, clusters), encoders.shape[1:]).copy()
    found = [assess(table, encoder, beta, tolerance) for encoder in [constant, *encoders]]
    # Among objectives that differ by rounding alone, prefer one that has converged.
    good_enough = min(each.objective for each in found) + ROUNDING * (1 + beta)
    best = min((f for f in found if f.objective <= good_enough), key=lambda f: f.residual)
    # A start that is still moving may yet overtake the others.
    if unsettled:
        raise NotConverged(
            f"{unsettled} of {restarts} starts had not converged after {max_steps:,} steps, as "
            "happens near a critical beta: raise max_steps=",
            replace(best, converged=False),
        )
    if clusters > 1 and best.objective > -LEAST_GAIN and beta > (onset := _onset(table)):
        raise NotConverged(
            f"beta = {beta} is above the critical {onset:.12g}, so some encoder is informative, "
            "but its gain is too small for floats to locate it",
            replace(best, converged=False),
        )
    return best


def _settle(table: Floats, encoders: Floats, beta: float, tolerance: float, steps: int) -> int:
    """Iterate each encoder in place, and return how many still move.

    Near a critical β the iteration creeps. So now and then a start leaps by Newton's method, and
    keeps the leap if its objective does not rise. Each success lets the next reach further.
    """
    iterate = partial(_iterate, table, _conditionals(table), beta=beta)
    moving, reach = np.arange(len(encoders)), np.full(len(encoders), float(LEAP_EVERY))
    may_leap = encoders.shape[2] * table.shape[1] <= MAX_UNKNOWNS
    for step in range(1, steps + 1):
        following = iterate(encoders[moving])
        unsettled = np.abs(following - encoders[moving]).max(axis=(1, 2)) > tolerance
        moving = moving[unsettled]
        encoders[moving] = following[unsettled]
        if not moving.size:
            break
        for start in moving if may_leap and step % LEAP_EVERY == 0 else ():
            leap = _leap(table, encoders[start], beta, reach[start])
            complexity, relevance = coordinates(table, np.stack([leap, encoders[start]]))
            after, before = complexity - beta * relevance
            if kept := after <= before + ROUNDING * (1 + beta):
                encoders[start] = leap
            reach[start] = np.clip(reach[start] * (3 if kept else 1 / 9), 1, 1e10)
    return len(moving)


def _leap(table: Floats, encoder: Floats, beta: float, reach: float) -> Floats:
    """About `reach` iterations at once: a damped Newton step on the logarithms of q(t, y)."""
    posteriors = _conditionals(table)

    def encode(joint: Floats) -> Floats:
        return np.asarray(
            _gibbs(posteriors, joint.sum(axis=1)[None], _conditionals(joint)[None], beta)[0]
        )

    joint = encoder.T @ table + TINY
    encoder = encode(joint)
    following = encoder.T @ table + TINY
    # By x, t and y: the slopes of the encoder's logits, and each x's share of q(t, y).
    slopes = beta * posteriors[:, None] + (1 - beta) * _conditionals(joint)
    shares = encoder[..., None] * table[:, None] / following
    jacobian = -np.tensordot(shares, encoder[..., None] * slopes, axes=(0, 0))
    clusters = np.arange(len(joint))
    jacobian[clusters, :, clusters] += shares.transpose(1, 2, 0) @ slopes.transpose(1, 0, 2)
    damped = (1 + 1 / reach) * np.eye(joint.size) - jacobian.reshape(joint.size, joint.size)
    move = np.linalg.solve(damped, np.log(following / joint).ravel()).reshape(joint.shape)
    return encode(joint * np.exp(move.clip(-2, 2)))


def _onset(table: Floats) -> float:
    """Above this β the constant encoder is unstable: 1 over the squared maximal correlation."""
    independent = np.outer(table.sum(axis=1), table.sum(axis=0))
    correlation = np.linalg.norm((table - independent) / np.sqrt(independent + TINY), 2)
    return float((1 + ROUNDING) / (correlation**2 + TINY))


def assess(table: Floats, encoder: Floats, beta: float, tolerance: float) -> Bottleneck:
    complexity, relevance = map(float, coordinates(table, encoder))
    following = _iterate(table, _conditionals(table), encoder[None], beta)
    residual = float(np.abs(following - encoder).max())
    objective = complexity - beta * relevance
    return Bottleneck(encoder, complexity, relevance, objective, residual, residual <= tolerance)


def coordinates(table: Floats, encoders: Floats) -> tuple[Floats, Floats]:
    """I(X;T) and I(T;Y) of an encoder, or of each in a stack."""
    return informations(table.sum(axis=1)[:, None] * encoders), informations(encoders.mT @ table)


def _iterate(table: Floats, posteriors: Floats, encoders: Floats, beta: float) -> Floats:
    with_labels = encoders.mT @ table
    return _gibbs(posteriors, with_labels.sum(axis=2), _conditionals(with_labels), beta)


def _gibbs(posteriors: Floats, masses: Floats, decoders: Floats, beta: float) -> Floats:
    """q(t|x) ∝ q(t) exp(-β KL(p(y|x) ‖ q(y|t))). The entropy of p(y|x) cancels."""
    logits = beta * posteriors @ np.log(decoders + TINY).mT + np.log(masses + TINY)[:, None]
    return _conditionals(np.exp(logits - logits.max(axis=2, keepdims=True)))


def _conditionals(table: Floats) -> Floats:
    """Each row over its sum. An empty row stays empty."""
    return np.asarray(table / (table.sum(axis=-1, keepdims=True) + TINY))
