"""The ReLU networks that the depth separations are made of, with exact weights."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import TYPE_CHECKING, Any

from flint import fmpq

from porism.theory._arguments import whole

from .network import Affine, ReluNetwork
from .piecewise import PiecewiseLinear

if TYPE_CHECKING:
    from torch import nn

MAX_TENTS = 10_000


def sawtooth(k: int) -> "nn.Sequential":
    """The k-fold iterate of the tent map: k hidden layers of two ReLUs, 2^k pieces on [0, 1]."""
    return in_torch(tents(whole("k", k, high=MAX_TENTS)))


def in_torch(network: ReluNetwork) -> "nn.Sequential":
    """The weights are rounded to torch's default floats."""
    import torch

    modules: list[nn.Module] = []
    for layer in network.layers:
        weight = torch.tensor([list(map(float, row)) for row in layer.weights.tolist()])
        bias = torch.tensor(list(map(float, layer.biases)))
        linear = torch.nn.Linear(weight.shape[1], weight.shape[0], device="meta")
        linear.load_state_dict({"weight": weight, "bias": bias}, assign=True)
        modules += [linear, torch.nn.ReLU()]
    return torch.nn.Sequential(*modules[:-1])


def one_layer(units: Sequence[Sequence[Any]], bias: Any = 0) -> ReluNetwork:
    """The sum of c·relu(w·x + b) over the units (c, *w, b), and the bias."""
    hidden = Affine.of([unit[1:-1] for unit in units], [unit[-1] for unit in units])
    return ReluNetwork([hidden, Affine.of([[unit[0] for unit in units]], [bias])])


def chain(networks: Sequence[ReluNetwork]) -> ReluNetwork:
    return reduce(ReluNetwork.then, networks)


def tents(k: int, height: Any = 1) -> ReluNetwork:
    return chain([one_layer([(2 * height, 1, 0), (-4 * height, 1, fmpq(-1, 2))])] * k)


def zigzag(width: int) -> ReluNetwork:
    """One layer of at least three units that sweeps [0, 1] once more than it has units.

    The third unit faces left. It gives the first piece a slope, which the fold below lacks.
    """
    width = whole("width", width, low=3)
    s, units = width + fmpq(1, 2), []
    for j in range(1, width + 1):
        weight, facing = -3 * s if j == 1 else (-1) ** j * 2 * s, -1 if j == 3 else 1
        units.append((weight, facing, -facing * fmpq(2 * j - 1, 2 * width + 1)))
    return one_layer(units, bias=5)


def fold(parts: int) -> ReluNetwork:
    """One layer that maps each of so many equal parts of [0, 1] onto [0, 1], with a unit each."""
    return one_layer([(2 * (-1) ** j if j else 1, parts, -j) for j in range(parts)])


def flattened(function: PiecewiseLinear) -> ReluNetwork:
    """A function on a bounded interval as one hidden layer, with a unit for each piece."""
    points, slopes = function.vertices(), [0 * function.slopes[0], *function.slopes]
    units = [(slopes[i + 1] - slopes[i], 1, -x) for i, (x, _) in enumerate(points[:-1])]
    return one_layer(units, bias=points[0][1])


def lines(count: int, *, parallel: bool = False) -> ReluNetwork:
    """One layer on the unit square, whose lines all cross inside it: tangents to a parabola.

    The second unit faces the other way, so that no cell is flat. The output weights are far
    from any small ratio, so that the folded copies of a cell have different affine maps.
    """
    units = []
    for j in range(1, count + 1):
        t, facing = fmpq(2 * j, 2 * count + 1), -1 if j == 2 else 1
        line = (-1, 1, t - fmpq(1, 2)) if parallel else (-2 * t, 1, t * t)
        units.append((101**j, *(facing * part for part in line)))
    return one_layer(units)


def folded_plane(widths: Sequence[int], last: ReluNetwork) -> ReluNetwork:
    """Layers that each fold both coordinates of the unit square, and then `last`."""
    return chain([*(_on_both_coordinates(fold(width // 2)) for width in widths), last])


def square(k: int) -> ReluNetwork:
    """x - Σ D^s(x)/4^s over s = 1..k: two units a layer for the tent, one for the running sum."""
    hidden = Affine.of([[1, 0], [1, 0], [0, 1]], [0, fmpq(-1, 2), 0])
    layers = [
        ReluNetwork([hidden, Affine.of([[2, -4, 0], [fmpq(-2, 4**s), fmpq(4, 4**s), 1]], [0, 0])])
        for s in range(1, k + 1)
    ]
    copy, select = Affine.of([[1], [1]], [0, 0]), Affine.of([[0, 1]], [0])
    return chain([ReluNetwork([copy]), *layers, ReluNetwork([select])])


def radial_kink(dimension: int) -> ReluNetwork:
    """relu(|x|_1 - 1)."""
    axes = product(range(dimension), (1, -1))
    rows = [[sign * (i == axis) for i in range(dimension)] for axis, sign in axes]
    norm = one_layer([(1, *row, 0) for row in rows])
    return norm.then(one_layer([(1, 1, -1)]))


def _on_both_coordinates(network: ReluNetwork) -> ReluNetwork:
    def doubled(layer: Affine) -> Affine:
        rows, blank = layer.weights.tolist(), [0] * layer.weights.ncols()
        return Affine.of([r + blank for r in rows] + [blank + r for r in rows], layer.biases * 2)

    return ReluNetwork([doubled(layer) for layer in network.layers])
