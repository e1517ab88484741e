"""The arguments of a measurement as JSON, for its key and for its random seed."""

import copy
import dataclasses
import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import Enum
from numbers import Number
from pathlib import PurePath
from typing import Any

import numpy as np

MOST_ENTRIES_SPELT_OUT = 10**6
ATOMS = {type(None), bool, int, float, str}
PRINTABLE = (str, Number, Decimal, Enum, PurePath, bytes, range)  # their repr says all


def exactly(value: Any) -> Any:
    """The same for two values only if no function could tell them apart."""
    kind = f"{type(value).__module__}.{type(value).__qualname__}"
    if type(value) in ATOMS:
        return [kind, repr(value)]
    if _is_array(value):
        entries = hashlib.sha256(_bytes(value)).hexdigest()
        traits = ("dtype", "shape", "device", "requires_grad")
        return [kind, entries, *(str(getattr(value, trait, "")) for trait in traits)]
    if isinstance(value, set | frozenset):
        return [kind, sorted(json.dumps(exactly(member)) for member in value)]
    if (parts := _parts(value)) is not None:
        return [kind, [exactly(part) for part in parts]]
    if isinstance(value, PRINTABLE):
        return [kind, repr(value)]
    raise TypeError(f"{value!r} is not plain data (numbers, strings, lists, dicts, arrays)")


def loosely(value: Any) -> Any:
    """The same for a list, a tuple and an array, so that a change of container keeps the draws."""
    if _is_array(value):
        is_large = math.prod(getattr(value, "shape", ())) > MOST_ENTRIES_SPELT_OUT
        return exactly(value)[1] if is_large else loosely(value.tolist())
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        names = (key if isinstance(key, str) else json.dumps(loosely(key)) for key in value)
        return dict(zip(names, map(loosely, value.values()), strict=True))
    if (parts := _parts(value)) is not None and not isinstance(value, set | frozenset):
        return [loosely(part) for part in parts]
    return exactly(value)[1:]


def within(value: Any) -> Iterator[Any]:
    """The value and all that it holds."""
    yield value
    for part in _parts(value) or ():
        yield from within(part)


def copied(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """What the function may change at will. deepcopy alone refuses a tensor with a history."""
    tensors = [value for value in within(arguments) if getattr(value, "grad_fn", None) is not None]
    leaves = {id(tensor): tensor.detach().clone().requires_grad_() for tensor in tensors}
    return copy.deepcopy(dict(arguments), leaves)


def _is_array(value: Any) -> bool:
    return hasattr(value, "tolist")


def _bytes(array: Any) -> bytes:
    if type(array).__module__ == "torch":
        import torch

        entries = array.detach().cpu().resolve_conj().resolve_neg().contiguous().reshape(-1)
        return bytes(entries.view(torch.uint8).numpy())
    if type(array) is np.ndarray and not array.dtype.hasobject:
        return array.tobytes()
    return repr(array.tolist()).encode()


def _parts(value: Any) -> list[Any] | None:
    if type(value) in ATOMS:
        return None
    if isinstance(value, Mapping):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, list | tuple | set | frozenset):
        return list(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return None
