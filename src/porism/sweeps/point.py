"""One call of a measuring function."""

import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from porism.sweeps.arguments import exactly
from porism.sweeps.seeds import digest

Function = Callable[..., Any]


@dataclass(frozen=True)
class Address:
    """The name under which any process finds a function."""

    module: str
    function: str
    file: Path
    line: int  # tells a function from a patch that has taken its name

    @property
    def name(self) -> str:
        return f"{self.module}.{self.function}"

    def look_up(self) -> Any:
        module: Any = sys.modules[self.module]
        return reduce(lambda obj, name: getattr(obj, name, None), self.function.split("."), module)


def address_of(function: Function) -> Address | None:
    """None unless its name leads back to it, as that of a closure or a wrapper may not."""
    module = getattr(function, "__module__", "")
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or not hasattr(function, "__qualname__") or inspect.ismethod(function):
        return None
    line = getattr(getattr(function, "__code__", None), "co_firstlineno", 0)
    address = Address(module, function.__qualname__, Path(file).resolve(), line)
    return address if address.look_up() is function else None


@dataclass(frozen=True)
class Point:
    key: str  # the same only for the same function and arguments
    arguments: dict[str, Any]  # a copy, which the function may change


def point_of(address: Address, arguments: dict[str, Any]) -> Point:
    """Raises `TypeError` unless the arguments are plain data."""
    origin = (address.name, str(address.file), address.line)
    return Point(digest(origin, exactly(arguments)), arguments)


def evaluate(function: Function, arguments: dict[str, Any]) -> str:
    """The result as JSON text."""
    result = function(**arguments)
    try:
        return json.dumps(result, default=_as_list)
    except TypeError as error:
        raise TypeError(f"{name_of(function)} must return plain data: {error}") from error


def name_of(function: Function) -> str:
    named = getattr(function, "func", function)  # of a partial
    return str(getattr(named, "__name__", type(named).__name__))


def _as_list(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is not plain data (numbers, strings, lists, dicts, arrays)")
