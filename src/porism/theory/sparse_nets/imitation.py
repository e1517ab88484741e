"""Train one threshold unit to imitate an output of a two-layer net, on uniform k-sets.

The output depends on its ancestors alone, so the logistic loss is symmetric in all other top nodes,
and being convex has a minimiser that gives them one weight. An input is then a set of ancestors,
counted as often as it can be filled up to k, and the work does not grow with n.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import comb, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from porism.theory._arguments import whole

from ._arguments import Seed
from ._samples import with_progress
from ._sparse import Floats, from_rows
from .gadgets import Cone, cone
from .graphs import random_subsets
from .network import Network, fire

MAX_INPUTS = 250_000  # that hold one number of ancestors
MAX_ENTRIES = 8_000_000  # of all inputs together
MAX_ACTIVE = 64
RATE = 0.3


class Imitation(NamedTuple):
    """The best unit sgn(weights·h + bias) that training met."""

    weights: Floats
    bias: float
    error: Fraction
    """The probability that it differs from the output."""
    standard_error: float
    """0 if `error` is exact. Otherwise there were too many inputs, and it is from fresh samples."""
    least_error: Fraction
    """What the output's gadgets prove of every unit."""
    history: list[float]
    """The error on the training inputs, at each step."""


class _Inputs(NamedTuple):
    """The k-sets that hold `size` ancestors: all of them, or a sample."""

    size: int
    ancestors: sparse.csr_array
    fires: NDArray[np.bool_]
    chance: Fraction
    is_sample: bool

    def scores(self, unit: Floats, k: int) -> Floats:
        """`unit` holds the ancestors' weights, the weight of all others, and the bias."""
        scores: Floats = self.ancestors @ unit[:-2] + (k - self.size) * unit[-2] + unit[-1]
        return scores

    def error(self, scores: Floats) -> Fraction:
        return Fraction(int(((scores > 0) != self.fires).sum()), self.fires.size)


def imitate(
    network: Network, output: int, *, k: int, steps: int = 200, seed: Seed = None
) -> Imitation:
    """Full-batch Adam on the logistic loss. The unit is the best found, not the best there is."""
    target, n = cone(network, output), network.sizes[0]
    k, steps = whole("k", k, high=min(n, MAX_ACTIVE)), whole("steps", steps)
    gadgets, rng = len(list(target.gadgets())), np.random.default_rng(seed)
    inputs = list(_inputs(target, n, k, rng))
    a = target.ancestors.size
    units, history = zip(*_adam(0.1 * rng.standard_normal(a + 2), inputs, k, steps), strict=True)
    best = units[int(np.argmin(history))]

    if any(part.is_sample for part in inputs):
        inputs = list(_inputs(target, n, k, rng))
    errors = [(part, part.error(part.scores(best, k))) for part in inputs]
    variance = sum(
        part.chance**2 * max(e * (1 - e), Fraction(1, part.fires.size)) / part.fires.size
        for part, e in errors
        if part.is_sample
    )
    weights = np.full(n, best[-2])
    weights[target.ancestors] = best[:-2]
    spoiled = gadgets * comb(n - a, k - 2) if k >= 2 else 0
    return Imitation(
        weights,
        float(best[-1]),
        sum((part.chance * e for part, e in errors), Fraction(0)),
        sqrt(variance),
        Fraction(spoiled, comb(n, k)),
        list(history),
    )


def _inputs(target: Cone, n: int, k: int, rng: np.random.Generator) -> Iterator[_Inputs]:
    a = target.ancestors.size
    most = min(MAX_INPUTS, MAX_ENTRIES // comb(min(k, a) + 2, 2))
    for size in range(max(0, k - (n - a)), min(k, a) + 1):
        count = comb(a, size)
        if is_sample := count > most:
            members = random_subsets(most, size, a, rng)
        else:
            members = np.array(list(combinations(range(a), size)), np.int32)
        sets = from_rows(members, a).astype(float)
        fires = fire(sparse.csc_array(target.upper), sets) @ target.lower > 0
        chance = Fraction(count * comb(n - a, k - size), comb(n, k))
        yield _Inputs(size, sets, fires, chance, is_sample)


def _adam(
    unit: Floats, inputs: list[_Inputs], k: int, steps: int
) -> Iterator[tuple[Floats, float]]:
    mean = square = np.zeros_like(unit)
    for step in with_progress(range(1, steps + 1), "training one layer", "steps"):
        gradient, error = np.zeros_like(unit), 0.0
        for part in inputs:
            scores = part.scores(unit, k)
            error += float(part.chance * part.error(scores))
            slope = (special.expit(scores) - part.fires) * float(part.chance / scores.size)
            gradient += [*(slope @ part.ancestors), (k - part.size) * slope.sum(), slope.sum()]
        yield unit, error
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        # An ancestor's gradient is of order ρ, so Adam's usual 1e-8 would stall a wide net.
        scale = np.sqrt(square / (1 - 0.999**step)) + 1e-30
        unit = unit - RATE * mean / (1 - 0.9**step) / scale
