"""The constants that are worth a try in a rate, as terms or as sympy objects."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any


def simple_constants(sizes: Sequence[Any]) -> Iterator[Any]:
    """`sizes` are the absolute values of the numbers on which the constant may depend."""
    yield from (2, 10, 1000)
    for factors in ([1 + p for p in sizes], [p + 1 / p for p in sizes]) if sizes else ():
        yield from (10 * prod(factors) ** power for power in (1, 2))
