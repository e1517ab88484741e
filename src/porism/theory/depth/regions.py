"""The linear regions of a network with two inputs, by cutting rational polygons."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from random import Random

import scipy
from flint import fmpq, fmpq_mat

from .limits import LIMIT, LOOK_AHEAD, refuse_explosion, require_within
from .network import Activation, Affine, Step
from .piecewise import ONE, ZERO, PiecewiseLinear

Point = tuple[fmpq, fmpq]
Polygon = list[Point]  # convex, anticlockwise, with positive area
Form = tuple[fmpq, ...]  # (a, b, c) is ax + by + c


@dataclass(frozen=True)
class Cell:
    """A polygon on which every unit so far is affine, and the last layer's units on it."""

    corners: Polygon
    forms: tuple[Form, ...]

    @property
    def area(self) -> fmpq:
        return sum((x * v - y * u for (x, y), (u, v) in _edges(self.corners)), ZERO) / 2

    @property
    def interior_point(self) -> Point:
        xs, ys = zip(*self.corners, strict=True)
        return sum(xs, ZERO) / len(xs), sum(ys, ZERO) / len(ys)


def cells(steps: Sequence[Step], low: Point, high: Point, limit: int = LIMIT) -> list[Cell]:
    """Tile the rectangle with opposite corners `low` and `high`."""
    rectangle = [low, (high[0], low[1]), high, (low[0], high[1])]
    tiles = [Cell(rectangle, ((ONE, ZERO, ZERO), (ZERO, ONE, ZERO)))]
    has_looked = False
    for done, step in enumerate(steps, start=1):
        tiles = _apply(step, tiles, limit)
        if not has_looked and len(tiles) * len(tiles[0].forms) > LOOK_AHEAD:
            has_looked = True
            refuse_explosion(partial(_follow_one_cell, tiles, steps[done:], limit), limit)
    return tiles


def regions(tiles: Sequence[Cell]) -> list[list[Cell]]:
    """Join the cells that have the same affine map and share more than a corner."""
    stretches: dict[object, list[tuple[fmpq, fmpq, int]]] = defaultdict(list)  # by map and line
    for number, cell in enumerate(tiles):
        for (x, y), (u, v) in _edges(cell.corners):
            if x == u:
                stretches[cell.forms, None, x].append((min(y, v), max(y, v), number))
            else:
                slope = (v - y) / (u - x)
                stretches[cell.forms, slope, y - slope * x].append((min(x, u), max(x, u), number))

    joined = scipy.cluster.hierarchy.DisjointSet(range(len(tiles)))
    for on_one_line in stretches.values():
        (_, reach, owner), *rest = sorted(on_one_line)
        for start, stop, number in rest:
            if start < reach:
                joined.merge(owner, number)
            if stop > reach:
                reach, owner = stop, number
    return [[tiles[number] for number in sorted(group)] for group in joined.subsets()]


def _apply(step: Step, coarse: Sequence[Cell], limit: int) -> list[Cell]:
    tiles = []
    for cell in coarse:
        for part in [_mapped(cell, step)] if isinstance(step, Affine) else _cut(cell, step):
            tiles.append(part)
            require_within(len(tiles) * len(part.forms), limit)
    return tiles


def _follow_one_cell(
    tiles: Sequence[Cell], steps: Sequence[Step], limit: int, rng: Random
) -> Iterator[int]:
    copies = 1
    for step in steps:
        copies *= len(tiles)
        tiles = _apply(step, [rng.choice(tiles)], limit)
        yield copies * len(tiles) * len(tiles[0].forms)


def _mapped(cell: Cell, layer: Affine) -> Cell:
    rows = (layer.weights * fmpq_mat(cell.forms)).tolist()
    forms = ((a, b, c + bias) for (a, b, c), bias in zip(rows, layer.biases, strict=True))
    return Cell(cell.corners, tuple(forms))


def _cut(cell: Cell, activation: Activation) -> Iterator[Cell]:
    # Depth first, so that the caller's limit stops a wide layer before it fills the memory.
    pending: list[tuple[Polygon, tuple[Form, ...]]] = [(cell.corners, ())]
    while pending:
        polygon, done = pending.pop()
        if (unit := len(done)) == len(activation):
            yield Cell(polygon, done)
        else:
            bands = _bands(polygon, cell.forms[unit], activation[unit])
            pending += [(band, (*done, form)) for band, form in bands]


def _bands(
    polygon: Polygon, form: Form, function: PiecewiseLinear
) -> Iterator[tuple[Polygon, Form]]:
    """The parts of a polygon on which function(form) is affine, and what it is there."""
    a, b, c = form
    values = [a * x + b * y + c for x, y in polygon]
    met = function.spanned(min(values), max(values))
    for piece in met:
        band = polygon
        if piece != met[-1]:
            band, polygon = _split(polygon, (a, b, c - function.knots[piece]))
        slope, intercept = function.line(piece)
        yield band, (slope * a, slope * b, slope * c + intercept)


def _split(polygon: Polygon, form: Form) -> tuple[Polygon, Polygon]:
    """Where the form is at most zero, and where it is at least zero."""
    a, b, c = form
    below: Polygon = []
    above: Polygon = []
    valued = [(x, y, a * x + b * y + c) for x, y in polygon]
    for (x, y, here), (u, v, there) in pairwise([*valued, valued[0]]):
        if here <= 0:
            below.append((x, y))
        if here >= 0:
            above.append((x, y))
        if here < 0 < there or there < 0 < here:
            share = here / (here - there)
            crossing = x + share * (u - x), y + share * (v - y)
            below.append(crossing)
            above.append(crossing)
    return below, above


def _edges(polygon: Polygon) -> Iterator[tuple[Point, Point]]:
    return pairwise([*polygon, polygon[0]])
