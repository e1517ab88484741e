"""The Lasso in rational arithmetic, by the active-set method that the float solver uses."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from porism.theory.lasso._arguments import Array, fractions, over_one_denominator
from porism.theory.lasso.dictionary import Dictionary
from porism.theory.lasso.solver import Solution

SCREEN = 1e-9  # times ‖λ‖₁: far above the rounding error of a float score, about N·2⁻⁵³
BLOCK = 10**6  # entries scored exactly at a time
POOL = 128  # violated columns added at a time

Member = tuple[int, int]  # an active column and its sign


class ExactSolution(NamedTuple):
    z: dict[int, Fraction]  # the nonzero coefficients, by column
    dual: Array  # the residual y − f
    value: Fraction


def exact_lasso(columns: Any, targets: Any, beta: Fraction) -> ExactSolution:
    """Minimise ½‖Az + ξ − y‖² + β‖z‖₁, given one column of A a row."""
    whole, denominator = over_one_denominator(fractions(columns).reshape(-1, len(targets)))
    return _active_set(whole, [Fraction(1, denominator)] * len(whole), fractions(targets), beta, [])


def make_exact(
    dictionary: Dictionary, targets: Array, beta: Fraction, guess: Solution
) -> ExactSolution:
    """The exact optimum over a whole dictionary, starting from the support that floats found."""
    z: dict[int, Any] = dict(zip(guess.support.tolist(), guess.z, strict=True))
    violated: list[int] = []
    while True:
        pool = [*z, *violated]
        whole, norms = dictionary.unnormalised(np.array(pool, dtype=np.intp))
        scales = [dictionary.unit / norm for norm in norms[:, 0].tolist()]
        start = [(j, 1 if value > 0 else -1) for j, value in enumerate(z.values())]
        found = _active_set(whole.astype(object), scales, targets, beta, start)
        z = {pool[j]: value for j, value in found.z.items()}
        violated = _violated(dictionary, found.dual, beta)
        if not violated:
            return found._replace(z=z)


def _active_set(
    whole: Array, scales: Sequence[Fraction], targets: Array, beta: Fraction, start: list[Member]
) -> ExactSolution:
    """Column j is scales[j]·whole[j]. Moving its scale into its bound keeps all matrices integer.

    `start` guesses the support. A wrong guess only costs time.
    """
    N = len(targets)
    centred = N * whole - whole.sum(axis=1, keepdims=True)
    bounds = [_flint(N * beta / scale) for scale in scales]
    y = _column([_flint(entry) for entry in targets - targets.sum() / N])
    A = fmpz_mat(len(centred), N, centred.ravel().tolist())

    def signed(members: Sequence[Member]) -> fmpz_mat:
        return fmpz_mat(len(members), N, [x for j, sign in members for x in sign * centred[j]])

    def settle(members: Sequence[Member]) -> list[fmpq]:
        """The weights at which each member's product with the residual meets its bound."""
        B = signed(members)
        return _solve_gram(B, B * y - _column([bounds[j] for j, _ in members]))

    active = start if signed(start).rank() == len(start) else []
    while min(weights := settle(active), default=1) <= 0:
        active = [member for member, weight in zip(active, weights, strict=True) if weight > 0]

    while True:
        dual = y - signed(active).transpose() * _column(weights)
        scores = (A * dual).entries()
        over = [j for j, score in enumerate(scores) if abs(score) > bounds[j]]
        if not over:
            break
        j = max(over, key=lambda j: abs(scores[j]) / bounds[j])
        entering, excess = (j, 1 if scores[j] > 0 else -1), abs(scores[j]) - bounds[j]
        column, weight = fmpq_mat(signed([entering]).transpose()), fmpq(0)
        while excess > 0:
            B = signed(active)
            trade = _solve_gram(B, B * column)
            novelty = sum(x * x for x in (column - B.transpose() * _column(trade)).entries())
            limits = [w / t for w, t in zip(weights, trade, strict=True) if t > 0]
            step = min([*limits, excess / novelty] if novelty else limits)
            moved = [w - step * t for w, t in zip(weights, trade, strict=True)]
            active = [member for member, w in zip(active, moved, strict=True) if w > 0]
            weights = [w for w in moved if w > 0]
            weight, excess = weight + step, excess - step * novelty
        active, weights = [*active, entering], [*weights, weight]

    members = list(zip(active, weights, strict=True))
    z = {j: sign * N / scales[j] * fractions(w).item() for (j, sign), w in members}
    value = (dual.transpose() * dual)[0, 0] / 2 + sum(w * bounds[j] for (j, _), w in members)
    return ExactSolution(z, fractions(dual.entries()), fractions(value).item())


def _violated(dictionary: Dictionary, dual: Array, beta: Fraction) -> list[int]:
    """Some columns with |λ·column| > β exactly, if there are any. Floats rule out the rest."""
    numerators, denominator = over_one_denominator(dual)
    total = np.abs(numerators).sum()
    if total == 0:
        return []
    bound = beta * denominator / dictionary.unit
    sizes = np.abs(dictionary.scores((numerators / total).astype(float)))
    threshold = min(beta * denominator / (total * dictionary.spread), 2)
    suspects = np.flatnonzero(sizes >= float(threshold) - SCREEN)
    suspects = suspects[np.argsort(-sizes[suspects])]
    step = max(1, BLOCK // len(dual))
    for block in np.split(suspects, range(step, len(suspects), step)):
        values, norms = (part.astype(object) for part in dictionary.unnormalised(block))
        over = np.abs(values @ numerators) * bound.denominator > norms[:, 0] * bound.numerator
        if over.any():
            return list(block[over][:POOL].tolist())
    return []


def _flint(number: Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def _column(entries: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, entries)


def _solve_gram(B: fmpz_mat, right: fmpq_mat) -> list[fmpq]:
    """The v with B·Bᵀ·v = right."""
    return list(fmpq_mat(B * B.transpose()).solve(right).entries())
