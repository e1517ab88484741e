"""The checks of a caller's arguments that do not depend on the paper."""

from numbers import Integral
from typing import Any

import numpy as np


def whole(name: str, value: object, *, low: int = 1, high: int | None = None) -> int:
    """The value as Python's integer, since numpy's small ones overflow in silence."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    number = int(value)
    if number < low or (high is not None and number > high):
        limits = f"at least {low}" if high is None else f"between {low} and {high}"
        raise ValueError(f"{name} must be {limits}, not {number}")
    return number


def refuse_masks(name: str, values: Any) -> None:
    """A conversion would drop numpy's or torch's mask, and use the numbers under it."""
    if isinstance(values, list | tuple):
        for part in values:
            refuse_masks(name, part)
    elif np.ma.is_masked(values) or hasattr(values, "get_mask"):
        raise ValueError(f"{name} has masked entries: fill them, or leave them out")
