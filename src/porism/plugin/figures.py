"""Figures are kept between runs as measurements are. No verdict depends on one."""

from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

import pytest

from porism.checks.trial import drawn
from porism.sweeps.point import address_of, point_of


def kept(config: pytest.Config, draw: Callable[..., object], /, *data: Any, **named: Any) -> str:
    """The SVG of an earlier run, if that gave the same function the same plain data."""
    from porism.plugin.measuring import store_for

    store, address, point = store_for(config), address_of(draw), None
    if address is not None and store.trees_of(address):
        style = (files("porism.checks") / "plots.py").read_bytes()
        with suppress(TypeError):
            point = point_of(address, {"data": data, "named": named, "style": style})
    if address is None or point is None:
        return drawn(draw, *data, **named)
    if (svg := store.recall(address, [point]).get(point.key)) is None:
        svg = drawn(draw, *data, **named)
        store.keep(address, {point.key: svg})
    return svg
