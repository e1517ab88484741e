"""Every atom at which a linear function of the atom's values on the data can be largest.

Once the signs of all preactivations p_l(x_n) are fixed, those values are linear in θ = (u, a, b).
So the extremes lie at vertices: if u has s nonzero entries, s + K − 1 independent equations
p_l(x_n) = 0 hold, each of the form u·x_n − a ± b₂ … ± b_l = 0.

The code is the same for floats, machine integers and Python's integers.
"""

import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from porism.theory.lasso._arguments import Array, Index, is_rational

BLOCK = 2**16  # systems extended at once
ROUNDING = 1e-9  # generous, as a spare atom does no harm


class Equations(NamedTuple):
    point: Index
    layer: Index  # counted from 0
    offsets: Array  # the coefficients of a, b₂, …, b_K
    openers: Index  # the equations that a system may begin with
    may_follow: Array  # [i, j]: a system with equation i may go on to equation j


class Systems(NamedTuple):
    """A batch of systems with equally many equations."""

    support: Index  # the coordinates of u that may be nonzero
    chosen: Index
    solutions: Array  # a basis of each system's solutions (u on the support, a, b)
    pivot: Array

    def select(self, rows: Array | slice) -> "Systems":
        return Systems(*(part[rows] for part in self))


def vertices(points: Array, depth: int) -> Iterator[Array]:
    """Blocks of rows θ, each up to a factor, for distinct points that are integers or floats."""
    (N, d), K = points.shape, depth - 1
    if N < 2:
        return
    equations = _equations(N, K)
    # With N or more nonzero weights, a vertex takes the same value on all N points.
    for s in range(1, min(d, N - 1) + 1):
        support = np.array(list(combinations(range(d), s)))
        everything = np.eye(s + K, dtype=points.dtype)
        empty = Systems(
            support,
            np.empty((len(support), 0), dtype=np.intp),
            np.broadcast_to(everything, (len(support), s + K, s + K)),
            np.ones(len(support), dtype=points.dtype),
        )
        for systems in _complete(empty, points, equations):
            yield _consistent_solutions(systems, points, equations)


def fits_machine_integers(spread: int, points: int, dimension: int, depth: int) -> bool:
    """By Hadamard's bound on the minors, of which elimination multiplies two."""
    s = min(dimension, points - 1)
    size = s + depth - 2
    minor = spread**s * (math.isqrt(max(size, 1) ** size) + 1)
    return bool(2 * (size + 1) * minor**2 < 2**63)


def _equations(N: int, K: int) -> Equations:
    """Ordered with the last layer first, since every system needs an equation from it.

    Negating b_l permutes the equations and is undone by taking |b_l| afterwards, so a system's
    first equation may be given plus signs only.
    """
    listed = [
        (n, l, (-1, *signs) + (0,) * (K - 1 - l))
        for l in reversed(range(K))
        for n in range(N)
        for signs in product((1, -1), repeat=l)
    ]
    point, layer, offsets = map(np.array, zip(*listed, strict=True))
    may_follow = ~np.tri(len(listed), dtype=bool)
    for n in range(N):
        # A point has one sign in each layer, so its equations agree wherever they overlap.
        own = np.flatnonzero(point == n)
        agree = offsets[own] @ offsets[own].T == np.minimum.outer(layer[own], layer[own]) + 1
        may_follow[np.ix_(own, own)] &= agree & np.not_equal.outer(layer[own], layer[own])
    openers = np.flatnonzero((offsets[:, 1:] == 1).all(axis=1))
    return Equations(point, layer, offsets, openers, may_follow)


def _complete(systems: Systems, points: Array, equations: Equations) -> Iterator[Systems]:
    """Add equations in every way, until one line of solutions is left."""
    if systems.solutions.shape[1] == 1:
        yield systems
        return
    step = max(1, BLOCK // len(equations.point))
    for start in range(0, len(systems.pivot), step):
        batch = systems.select(slice(start, start + step))
        allowed = equations.may_follow[batch.chosen].all(axis=1)
        if batch.chosen.size == 0:
            allowed &= np.isin(np.arange(allowed.shape[1]), equations.openers)
        parent, added = np.nonzero(allowed)
        yield from _complete(
            _impose(batch.select(parent), added, points, equations), points, equations
        )


def _impose(systems: Systems, added: Index, points: Array, equations: Equations) -> Systems:
    """One step of Bareiss's elimination. A system that learns nothing from it is dropped."""
    inputs = points[equations.point[added, None], systems.support]
    row = np.hstack([inputs, equations.offsets[added]])
    residual = np.einsum("bkn,bn->bk", systems.solutions, row)
    largest = np.abs(residual).argmax(axis=1)[:, None]
    pivot = np.take_along_axis(residual, largest, axis=1)
    others = np.arange(residual.shape[1] - 1)
    others = others + (others >= largest)
    each = np.arange(len(added))[:, None]
    solutions = pivot[..., None] * systems.solutions[each, others]
    solutions -= residual[each, others, None] * systems.solutions[each, largest]
    divide = np.floor_divide if is_rational(points) else np.true_divide
    solutions = divide(solutions, systems.pivot[:, None, None])
    chosen = np.column_stack([systems.chosen, added])
    return Systems(systems.support, chosen, solutions, pivot[:, 0]).select(pivot[:, 0] != 0)


def _consistent_solutions(systems: Systems, points: Array, equations: Equations) -> Array:
    """The solutions whose chosen preactivations do vanish, as they need not if a sign was wrong."""
    s, d = systems.support.shape[1], points.shape[1]
    weights, offsets = np.split(np.abs(systems.solutions[:, 0]), [s], axis=1)
    is_sound = (weights != 0).all(axis=1)
    if not is_rational(points):
        # A vertex folds within the range of the data. Equations that are dependent but for rounding
        # give offsets far beyond it, at which an atom's values are nothing but rounding error.
        is_sound &= offsets.max(axis=1) <= 2 * np.abs(points).max() * weights.sum(axis=1)
    systems = systems.select(is_sound)
    for position in range(systems.chosen.shape[1]):
        equation, theta = systems.chosen[:, position], systems.solutions[:, 0]
        inputs = points[equations.point[equation, None], systems.support]
        signal = np.abs(np.einsum("bs,bs->b", theta[:, :s], inputs) - theta[:, s])
        for l, offset in enumerate(np.abs(theta[:, s + 1 :]).T):
            signal = np.where(l < equations.layer[equation], np.abs(signal - offset), signal)
        slack = 0 if is_rational(points) else ROUNDING * np.abs(theta).sum(axis=1)
        systems = systems.select(signal <= slack)

    theta = systems.solutions[:, 0]
    theta = np.where(theta[:, :1] < 0, -theta, theta)
    u = np.zeros((len(theta), d), dtype=points.dtype)
    np.put_along_axis(u, systems.support, theta[:, :s], axis=1)
    return np.hstack([u, theta[:, s : s + 1], np.abs(theta[:, s + 1 :])])
