"""The correlation between a piece of the input and the label, exactly, in the dense model.

For a one-hot piece x and the one-hot label e_y, it is the matrix C = E[x (e_y − 1/n_c)ᵀ].
Its squared norm is the signal that the first step of gradient descent can follow.
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Seed, substream
from .grammar import Grammar

_MOST_DRAWS = 1000


def transitions(grammar: Grammar, level: int, child: int) -> NDArray[Any]:
    """T[a, b]: how many of a's m tuples have b as this child, in integers that cannot overflow."""
    counts = np.eye(grammar.v, dtype=int)[grammar.rules[level - 1][:, :, child]].sum(axis=1)
    return np.asarray(counts, dtype=object)


def leaf_signals(grammar: Grammar) -> list[Fraction]:
    """|C|² of the symbol at each of the s^L leaves."""
    return list(_signals(grammar, depth=grammar.levels))


def tuple_signals(grammar: Grammar) -> list[Fraction]:
    """|C|² of the tuple in each bottom patch: m synonyms share their parent's correlation."""
    return [signal / grammar.m for signal in _signals(grammar, depth=grammar.levels - 1)]


def detection_size(grammar: Grammar) -> Fraction | None:
    """P_c, the sample size at which a bottom tuple's signal equals its sampling noise.

    The signal is averaged over the patches. None if there is no signal, as in the parity grammar.
    """
    signals = tuple_signals(grammar)
    if not any(signals):
        return None
    return (1 - Fraction(1, grammar.classes)) * len(signals) / sum(signals) - 1


def typical_detection_size(*, v: int, s: int, levels: int, m: int, classes: int) -> Fraction:
    """P_c for the signal averaged over all grammars: n_c m^L (1−ρ)^(1−L) − 1."""
    rho = Fraction(v ** (s - 1) - 1, v**s - 1)
    return Fraction(classes * m**levels / (1 - rho) ** (levels - 1) - 1)


def typical_grammar(
    *, v: int, s: int, levels: int, seed: Seed, m: int | None = None, classes: int | None = None
) -> tuple[Grammar, int]:
    """A random grammar whose P_c is at most twice the typical one, and how many were passed over.

    The laws are for large v. At small v some grammars are close to parity by chance, and carry
    almost no signal. This screen looks at the rules alone, never at a trained network.
    """
    for rejected in range(_MOST_DRAWS):
        grammar = Grammar.random(
            v=v, s=s, levels=levels, m=m, classes=classes, seed=substream(seed, 0, rejected)
        )
        own = detection_size(grammar)
        typical = typical_detection_size(
            v=v, s=s, levels=levels, m=grammar.m, classes=grammar.classes
        )
        if own is not None and own <= 2 * typical:
            return grammar, rejected
    raise ValueError(f"none of {_MOST_DRAWS} draws of {grammar} had a typical signal")


def _signals(grammar: Grammar, *, depth: int) -> Iterator[Fraction]:
    """|C|² of the symbol at each node `depth` levels below the class, from left to right."""
    n_c = grammar.classes
    centred, denominator = n_c * np.eye(n_c, dtype=object) - 1, n_c**2 * grammar.m**depth
    steps = [
        [transitions(grammar, level, child) for child in range(grammar.s)]
        for level in range(grammar.levels, grammar.levels - depth, -1)
    ]
    for path in itertools.product(*steps):
        correlation = centred
        for step in path:
            correlation = correlation @ step
        yield Fraction((correlation**2).sum(), denominator**2)
