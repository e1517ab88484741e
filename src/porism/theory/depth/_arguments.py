"""What a caller passes, checked and made exact, so that every refusal names its cause."""

import math
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import ArrayLike, NDArray

from porism.theory._arguments import refuse_masks

Floats = NDArray[np.float64]


def rational(value: Any, name: str = "a weight") -> fmpq:
    """The number that a float is, with no rounding: 0.1 is 3602879701896397/2^55."""
    number = _unwrapped(value)
    if isinstance(number, fmpq):
        return number
    if isinstance(number, Rational):
        return fmpq(int(number.numerator), int(number.denominator))
    if not isinstance(number, float):
        raise TypeError(f"{name} must be an integer, a fraction or a float, not {value!r}")
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {value}")
    return fmpq(*number.as_integer_ratio())


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def interval(low: Any, high: Any) -> tuple[fmpq | None, fmpq | None]:
    """The ends of an interval; None for an infinite one."""
    left, right = _end(low, "low"), _end(high, "high")
    if isinstance(left, fmpq) and isinstance(right, fmpq):
        ordered = left < right
    else:
        ordered = left != math.inf and right != -math.inf
    if not ordered:
        raise ValueError(f"low must be below high, but they are {low} and {high}")
    return left if isinstance(left, fmpq) else None, right if isinstance(right, fmpq) else None


def bounded_interval(low: Any, high: Any) -> tuple[fmpq, fmpq]:
    interval(low, high)
    return rational(low, "low"), rational(high, "high")


def positive(value: object, name: str) -> float:
    number = _unwrapped(value)
    if not isinstance(number, Real) or not 0 < float(number) < math.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}")
    return float(number)


def matrix(values: ArrayLike, name: str) -> Floats:
    """A list, array or tensor as a finite, non-empty matrix of floats."""
    refuse_masks(name, values)
    entries = values.detach().tolist() if hasattr(values, "detach") else values
    try:
        if np.iscomplexobj(entries):
            raise TypeError("it is complex")
        array = np.array(entries, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a matrix of real numbers: {error}") from None
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} must be a non-empty matrix, but has shape {array.shape}")
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        raise ValueError(f"{name} has {array[row, column]} in row {row}, column {column}")
    return array


def _end(value: Any, name: str) -> fmpq | float:
    number = _unwrapped(value)
    return number if isinstance(number, float) and math.isinf(number) else rational(value, name)


def _unwrapped(value: Any) -> Any:
    """A numpy scalar, or an array or tensor with one entry, as a Python number."""
    if np.ma.is_masked(value):
        raise ValueError("a masked value stands where a number is needed")
    shape = getattr(value, "shape", None)
    return value.item() if shape is not None and math.prod(shape) == 1 else value
