"""Learn one threshold layer, or a deep net from the bottom up, from samples of the output alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from porism.theory._arguments import whole

from .._arguments import one_of, share
from .._samples import chunks_of, with_progress
from .._sparse import row_sizes
from ..network import Bottom, fire
from ..results import LearnedLayer, LearnedNetwork, doubts_about
from .factorization import PRICE, Factorization
from .linear import factorize_linear
from .parents import find_parents
from .repair import without_irregular_parents

MAX_ROUNDS = 8


def learn_layer(samples: Any, *, degree: int, density: float) -> LearnedLayer:
    """Learn the ±1 weights W, observed × hidden, from samples y = sgn(Wh) with sparse random h.

    `samples` is a 0/1 matrix with one sample a row, in random order, or an iterator of such
    matrices, which is read once. `degree` counts a hidden node's edges of both signs, and `density`
    is the share of hidden nodes that are on. Hidden nodes come in no particular order.

    Samples from which nothing can be learned raise ValueError. Weights that may be wrong raise
    `IncompleteRecovery`, which says why and holds them as `partial`.
    """
    degree, density = whole("degree", degree, low=2), float(share("density", density))
    fit = factorize(samples, degree, density)
    return LearnedLayer(fit.weights, dtype=np.int32).unless(doubts(fit, degree))


def learn_network(
    samples: Any,
    *,
    degree: int | Sequence[int],
    density: Sequence[float],
    bottom: Bottom = "threshold",
) -> LearnedNetwork:
    """Learn one layer for each entry of `density`; otherwise like `learn_layer`.

    `density` holds the share of nodes that are on in each hidden level, top first. Between levels
    of one width it grows by a factor of about degree/2, which is close enough. With
    `bottom="linear"` the samples are Wh itself. If an upper layer is not found at all, the
    `partial` of the error holds the layers below it.
    """
    one_of("bottom", bottom, get_args(Bottom))
    if np.ndim(density) != 1 or not len(density):
        raise ValueError(f"density must list one number for each hidden level, got {density!r}")
    densities = [float(share("density", value)) for value in density]
    listed = degree if isinstance(degree, Sequence) else [degree] * len(densities)
    if len(listed) != len(densities):
        raise ValueError(f"degree must be one number or one for each of {len(densities)} layers")
    settings = list(zip([whole("degree", d, low=2) for d in listed], densities, strict=True))

    is_linear = bottom == "linear"
    fits = [(factorize_linear if is_linear else factorize)(samples, *settings[-1])]
    for setting in reversed(settings[:-1]):
        if 2 * fits[0].unexplained.size > fits[0].hidden.shape[0]:
            doubt = "reproduces under half of its samples. Check degree and density"
            return _network(fits, bottom).unless([f"layer {len(fits)} from the bottom {doubt}"])
        try:
            fits.insert(0, factorize(fits[0].hidden, *setting))
        except ValueError as error:
            doubt = f"layer {len(fits) + 1} from the bottom was not found: {error}"
            return _network(fits, bottom).unless([doubt])
    for _ in with_progress(range(MAX_ROUNDS), "reconciling layers", "rounds"):
        before = sum(fit.errors.nnz for fit in fits)
        if before:
            fits = _reencoded(fits)
            for i in range(len(fits) - is_linear):
                fits[i] = fits[i].with_better_weights()
        if not 0 < sum(fit.errors.nnz for fit in fits) < 0.9 * before:
            break
    network = _network(fits, bottom)
    return network.unless(
        f"layers[{i}]: {doubt}"
        for i, (fit, W, (d, _)) in enumerate(zip(fits, network.layers, settings, strict=True))
        for doubt in doubts(replace(fit, weights=W.tocsr()), d)
    )


def _network(fits: list[Factorization], bottom: Bottom) -> LearnedNetwork:
    layers = [fit.weights.astype(np.int32) for fit in fits]
    if bottom == "linear":  # it was learned as the threshold layer [W; −W]
        layers[-1] = layers[-1][: layers[-1].shape[0] // 2]
    return LearnedNetwork(layers, bottom=bottom)


def factorize(samples: Any, degree: int, density: float) -> Factorization:
    """Find the parents in a pilot, encode all samples, then improve W and H in turn."""
    pilot, rest = find_parents(chunks_of(samples), degree, density)
    chunks = with_progress(rest, "encoding", "chunks")
    fit = Factorization.joining(
        [pilot, *(Factorization.encoding(pilot.weights, chunk) for chunk in chunks)]
    )
    fit = _settled(fit)
    if (restart := without_irregular_parents(fit, degree)) is not None:
        fit = min(fit, _settled(restart), key=lambda each: _cost(each, degree))
    return fit


def _cost(fit: Factorization, degree: int) -> tuple[int, int]:
    return int((row_sizes(fit.weights.T.tocsr()) != degree).sum()), fit.errors.nnz


def _settled(fit: Factorization) -> Factorization:
    for _ in with_progress(range(MAX_ROUNDS), "fitting edges", "rounds"):
        before = fit.errors.nnz
        fit = fit.with_better_weights()
        fit = fit.with_better_hidden()
        if not 0 < fit.errors.nnz < 0.9 * before:
            break
    return fit


def doubts(fit: Factorization, degree: int) -> list[str]:
    counts = {"samples": fit.hidden.shape[0], "unexplained": fit.unexplained.size}
    # The measured density, for the caller's may be rough or wrong.
    density = fit.hidden.nnz / fit.hidden.shape[0] / fit.hidden.shape[1]
    return list(doubts_about(fit.weights, **counts, degree=degree, density=density))


def _reencoded(fits: list[Factorization]) -> list[Factorization]:
    """Encode the samples with an error again, starting from what the top level predicts.

    A hidden node whose children are all masked cannot be seen from below, but can from above.
    """
    suspect = np.zeros(fits[0].hidden.shape[0], bool)
    for fit in fits:
        suspect[fit.unexplained] = True
    rows, others = np.flatnonzero(suspect), np.flatnonzero(~suspect)
    predicted = [fits[0].hidden[rows]]
    for fit in fits[:-1]:
        predicted.append(fire(fit.weights.tocsc(), predicted[-1]))

    below, redone = fits[-1].select(rows).samples(), []
    for fit, guess in zip(reversed(fits), reversed(predicted), strict=True):
        start = Factorization(fit.weights, guess, below)
        # Free of charge, a predicted node stays unless the level below speaks against it.
        price = PRICE if fit is fits[0] else 0.0
        part = start.with_better_hidden(is_guess=True, price=price)
        redone.append(Factorization.joining([fit.select(others), part]))
        below = part.hidden
    return redone[::-1]
