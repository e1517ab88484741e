"""Read what a caller passes, keeping rationals exact."""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from porism.theory._arguments import refuse_masks

Array = NDArray[Any]  # of floats, of machine integers, or of Python's integers or fractions
Floats = NDArray[np.float64]
Index = NDArray[np.intp]
Number = Fraction | float


def read_inputs(inputs: Any) -> Array:
    """One sample a row; a vector is a single coordinate."""
    array = _as_array(inputs, "inputs")
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(
            f"inputs must be a non-empty matrix, one sample per row, but has shape {array.shape}"
        )
    return array.reshape(len(array), -1)


def read_targets(targets: Any, samples: int) -> Array:
    array = _as_array(targets, "targets")
    if array.shape not in ((samples,), (samples, 1)):
        raise ValueError(
            f"targets must hold one number for each of the {samples} rows of inputs, "
            f"but has shape {array.shape}"
        )
    return array.ravel()


def read_depth(depth: Any) -> int:
    if isinstance(depth, bool) or not isinstance(depth, Integral):
        raise TypeError(f"depth must be a whole number, not {depth!r}")
    if depth < 2:
        raise ValueError(f"depth counts the output layer too, so it is at least 2, not {depth}")
    return int(depth)


def read_beta(beta: Any) -> Fraction:
    """A float is read as the decimal that it prints as, so 0.1 is 1/10."""
    array = _as_array(beta, "beta")
    if array.ndim or not array > 0:
        raise ValueError(f"beta must be one positive number, not {beta!r}")
    number = array.item()
    return Fraction(repr(number) if isinstance(number, float) else number)


def is_rational(array: Array) -> bool:
    return array.dtype.kind != "f"


def fractions(array: Any) -> Array:
    return np.asarray(np.frompyfunc(_fraction, 1, 1)(np.asarray(array, dtype=object)), dtype=object)


def over_one_denominator(array: Array) -> tuple[Array, int]:
    """Rationals as Python integers, and their common denominator."""
    denominator = math.lcm(*(entry.denominator for entry in array.flat))
    numerators = [entry.numerator * (denominator // entry.denominator) for entry in array.flat]
    return np.array(numerators, dtype=object).reshape(array.shape), denominator


def _fraction(number: Any) -> Fraction:
    if isinstance(number, float | Decimal):
        return Fraction(number)
    return Fraction(int(number.numerator), int(number.denominator))


def _as_array(values: Any, name: str) -> Array:
    """Integers or fractions if every entry is one, and otherwise finite floats."""
    refuse_masks(name, values)
    if hasattr(values, "detach"):
        tensor = values.detach().cpu()
        values = (tensor.double() if tensor.is_floating_point() else tensor).numpy()
    if not (isinstance(values, np.ndarray) and values.dtype.kind in "iuf"):
        # As objects, or numpy would round a list with an integer past 2⁶³ to floats.
        values = _as_objects(values, name)
        if all(isinstance(entry, Rational) for entry in values.flat):
            return fractions(values)
    elif is_rational(values):
        return np.asarray(values)
    array: Array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        where = f" in row {np.argwhere(~np.isfinite(array))[0][0]}" if array.ndim else ""
        raise ValueError(f"{name} has NaN or an infinite value{where}")
    return array


def _as_objects(values: Any, name: str) -> Array:
    array = np.array(values, dtype=object)
    for position, entry in np.ndenumerate(array):
        if isinstance(entry, list | tuple) or getattr(entry, "shape", ()) != ():
            raise ValueError(f"the rows of {name} differ in length")
        if hasattr(entry, "item"):
            entry = entry.item()
        if isinstance(entry, Decimal):
            entry = Fraction(entry) if entry.is_finite() else math.nan
        if not isinstance(entry, Real):
            raise TypeError(f"{name} must hold real numbers only, not {entry!r}")
        array[position] = entry
    return array
