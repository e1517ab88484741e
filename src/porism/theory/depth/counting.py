"""Exact questions about a torch network. Its floats are taken as the rationals that they are."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from porism.theory._arguments import whole

from ._arguments import bounded_interval, fraction, rational
from .limits import LIMIT
from .network import Step, outputs
from .piecewise import PiecewiseLinear

if TYPE_CHECKING:
    from torch import nn

Number = int | float | Fraction


def linear_pieces(network: "nn.Module", low: Number, high: Number, *, limit: int = LIMIT) -> int:
    """The number of maximal intervals of [low, high] on which a network of one input is affine.

    Either end may be infinite. With several outputs, all must be affine on a piece. Raises
    ValueError for a layer that is not piecewise linear, and as soon as it is plain that the units
    of one layer have more than `limit` pieces between them.
    """
    functions = _outputs(network, low, high, limit)
    if len(functions) == 1:
        return functions[0].pieces
    return 1 + len({knot for function in functions for knot in function.knots})


def crossings(
    network: "nn.Module", low: Number, high: Number, *, level: Number = 0, limit: int = LIMIT
) -> int:
    """How often the classifier [network(x) >= level] changes its answer on [low, high]."""
    threshold = rational(level, "level")
    return _only_output(network, low, high, limit).crossings(threshold)


def l1_distance(
    network: "nn.Module", other: "nn.Module", low: Number, high: Number, *, limit: int = LIMIT
) -> Fraction:
    """The integral of |network(x) - other(x)| over [low, high]."""
    first, second = (_only_output(each, low, high, limit) for each in (network, other))
    return fraction((first - second).area())


def linear_regions(network: "nn.Module", low: Any, high: Any, *, limit: int = LIMIT) -> int:
    """The number of maximal connected open sets on which a network of two inputs is affine.

    The domain is the rectangle from `low` to `high`: two points, or two numbers for a square.
    """
    from .regions import cells, regions

    sides = zip(_point(low, "low"), _point(high, "high"), strict=True)
    (left, right), (bottom, top) = (bounded_interval(*ends) for ends in sides)
    limit = whole("limit", limit)
    return len(regions(cells(_steps(network, 2), (left, bottom), (right, top), limit)))


def _steps(network: "nn.Module", inputs: int) -> list[Step]:
    from ._reading import read  # torch is slow to load, and the bottleneck does without it

    return read(network, inputs)


def _outputs(network: "nn.Module", low: Number, high: Number, limit: int) -> list[PiecewiseLinear]:
    return outputs(_steps(network, 1), low, high, whole("limit", limit))


def _only_output(network: "nn.Module", low: Number, high: Number, limit: int) -> PiecewiseLinear:
    bounded_interval(low, high)
    functions = _outputs(network, low, high, limit)
    if len(functions) != 1:
        raise ValueError(f"the network must have one output, not {len(functions)}")
    return functions[0]


def _point(value: Any, name: str) -> list[Any]:
    entries = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(entries, list | tuple):
        return [entries, entries]
    if len(entries) != 2:
        raise ValueError(f"{name} must be a number or a pair of numbers, not {value!r}")
    return list(entries)
