"""The complete dictionary of a data set. It stores atoms, and computes columns when asked."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from porism.theory.lasso._arguments import (
    Array,
    Floats,
    Index,
    Number,
    fractions,
    is_rational,
    over_one_denominator,
    read_depth,
    read_inputs,
)
from porism.theory.lasso.atoms import Atom
from porism.theory.lasso.size import DictionaryTooLarge, require_within_limits
from porism.theory.lasso.vertices import fits_machine_integers, vertices

MAX_MATRIX_ENTRIES = 10**8
FLOAT_GRID = 2.0**44  # float rows that agree on this grid count as one


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Atoms θ on `points`, which are the inputs moved to `origin` and counted in a `unit`.

    For rational inputs both are integers. `columns` and `scores` measure in units of `spread`
    instead, so that floats neither overflow nor cancel whatever the scale of the data.
    """

    points: Array
    theta: Array
    origin: Array
    unit: Any

    def __len__(self) -> int:
        return len(self.theta)

    def __getitem__(self, index: int) -> Atom:
        """An atom in the coordinates of the inputs."""
        d, theta = self.points.shape[1], self.theta[index]
        theta = fractions(theta) if is_rational(theta) else theta.astype(object)
        u, (a, *b) = theta[:d], theta[d:] * self.unit
        return Atom.normalised(list(u), a + u @ self.origin, b)

    @property
    def spread(self) -> Any:
        """The widest range of a coordinate of the inputs."""
        return self._largest * self.unit

    def matrix(self) -> Array:
        """Each atom's values on the inputs as a row, of fractions if the inputs are rational."""
        self._require_storable()
        values, norms = self.unnormalised(np.arange(len(self)))
        if is_rational(values):
            values, norms = values.astype(object), norms.astype(object)
        return np.asarray(values * (self.unit / norms))

    def mirrors(self) -> Floats:
        """The plane u·x = a of each atom, as a row (u, a) of floats."""
        d, (_, theta) = self.points.shape[1], self.floats
        u, a = theta[:, :d], theta[:, d] * float(self.spread)
        return np.column_stack([u, a + u @ self.origin.astype(float)])

    def distinct(self) -> "Dictionary":
        """Without constant columns, and with one of any that agree up to sign and a constant."""
        self._require_storable()
        values, norms = self.unnormalised(np.arange(len(self)))
        if not is_rational(values):
            values, norms = np.round((values - values[:, :1]) / norms * FLOAT_GRID), norms / norms
        values = values - values[:, :1]
        leading = np.take_along_axis(values, (values != 0).argmax(axis=1)[:, None], axis=1)
        rows = _primitive(np.hstack([norms, np.where(leading < 0, -values, values)]), 1)
        kept = _first_of_each(rows, _as_floats(rows, rows[:, :1]))
        return replace(self, theta=self.theta[kept[leading[kept, 0] != 0]])

    def unnormalised(self, indices: Index) -> tuple[Array, Array]:
        """The values of some atoms on `points` before division by ‖u‖₁, and that divisor."""
        return _fold(self.theta[indices], self.points)

    def columns(self, indices: Index) -> Floats:
        points, theta = self.floats
        return _fold(theta[indices], points)[0]

    def scores(self, dual: Floats) -> Floats:
        """The inner product of `dual` with each column, none of which is stored."""
        from porism.theory.lasso._kernels import price

        points, theta = self.floats
        return price(theta.T, points, dual, 0, len(self))

    @cached_property
    def floats(self) -> tuple[Floats, Floats]:
        """The points in the unit cube, and the atoms on them with ‖u‖₁ = 1, stored by parameter."""
        theta = np.asfortranarray(_unit_atoms(self.theta, self.points))
        return _as_floats(self.points, self._largest), theta

    @cached_property
    def _largest(self) -> Any:
        return max(self.points.max(axis=0).tolist()) or 1

    def _require_storable(self) -> None:
        if len(self) * len(self.points) > MAX_MATRIX_ENTRIES:
            raise DictionaryTooLarge(
                f"{len(self):,} columns of {len(self.points):,} entries are too many to hold at "
                f"once; the limit is {MAX_MATRIX_ENTRIES:,} entries"
            )


def chain_dictionary(inputs: Any, *, depth: int) -> Dictionary:
    """Finitely many atoms, among which an optimal network for any targets and β can be found."""
    inputs, depth = read_inputs(inputs), read_depth(depth)
    (samples, d), N = inputs.shape, len(set(map(tuple, inputs.tolist())))
    require_within_limits(samples, N, d, depth)

    unit: Number
    if is_rational(inputs):
        inputs = fractions(inputs)
        origin = inputs.min(axis=0)
        points, denominator = over_one_denominator(inputs - origin)
        divisor = np.gcd.reduce(points, axis=None) or 1
        points, unit = points // divisor, Fraction(divisor, denominator)
        if fits_machine_integers(points.max(), N, d, depth):
            points = points.astype(np.int64)
    else:
        origin = inputs.min(axis=0)
        unit = float(np.ptp(inputs, axis=0).max()) or 1.0
        points = (inputs - origin) / unit

    different = np.array(sorted(set(map(tuple, points.tolist()))), dtype=points.dtype)
    blocks = [_primitive(block, d) for block in vertices(different, depth)]
    theta = np.concatenate([np.empty((0, d + depth - 1), dtype=points.dtype), *blocks])
    del blocks
    keys = theta if is_rational(theta) else np.round(theta * FLOAT_GRID)
    rough = _unit_atoms(theta, points) if is_rational(theta) else keys
    return Dictionary(points, theta[_first_of_each(keys, rough)], origin, unit)


def _fold(theta: Array, points: Array) -> tuple[Array, Array]:
    d = points.shape[1]
    signal = theta[:, :d] @ points.T
    for offset in theta[:, d:].T:
        signal -= offset[:, None]
        np.abs(signal, out=signal)
    return signal, _norms(theta, d)


def _norms(theta: Array, d: int) -> Array:
    return np.asarray(np.abs(theta[:, :d]).sum(axis=1, keepdims=True))


def _as_floats(numerators: Array, denominators: Any) -> Floats:
    return np.ascontiguousarray(numerators / denominators, dtype=np.float64)


def _unit_atoms(theta: Array, points: Array) -> Floats:
    """The atoms with ‖u‖₁ = 1, for the points scaled into the unit cube."""
    d = points.shape[1]
    norms = _norms(theta, d)
    lengths = _as_floats(theta[:, d:], norms * (points.max() or 1))
    return np.hstack([_as_floats(theta[:, :d], norms), lengths])


def _primitive(rows: Array, d: int) -> Array:
    """One multiple of each row: in lowest terms, or for floats with d leading entries of norm 1."""
    if is_rational(rows):
        return np.asarray(rows // np.gcd.reduce(rows, axis=1, keepdims=True))
    return rows / _norms(rows, d)


def _first_of_each(rows: Array, rough: Floats) -> Index:
    """The positions of the rows without their repeats, in a scrambled order.

    Sorting by a hash of `rough` brings equal rows together. Only equal rows are ever merged.
    """
    weights = np.random.default_rng(0).integers(2**63, size=rough.shape[1], dtype=np.uint64)
    bits = (rough + 0.0).view(np.uint64)  # adding zero turns −0.0 into 0.0
    order = np.argsort((bits ^ (bits >> 29)) @ (2 * weights + 1))
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    return order[is_new]
