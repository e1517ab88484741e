"""Formulas that are typeset already. A paper's claims share many, and two runs nearly all."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import msgspec
from markupsafe import Markup

from porism import tex
from porism.files import Shelf
from porism.report.math.mathml import Link, typeset


class Formulas:
    def __init__(self, shelf: Shelf | None = None, report: str = "") -> None:
        """The shelf has an entry for each name of a `report`, with the formulas of the last."""
        self._shelf, self._report = shelf, report
        self._earlier: dict[str, str] = {}
        self._used: dict[str, str] = {}
        if shelf is not None:
            with suppress(msgspec.MsgspecError):
                self._earlier = msgspec.json.decode(shelf.get(self._key) or "", type=dict[str, str])

    def typeset(
        self, latex: str, macros: Mapping[str, str], display: bool, links: tuple[Link, ...] = ()
    ) -> Markup:
        key = sha256(msgspec.json.encode((latex, macros, display, links))).hexdigest()
        if key not in self._used:
            known = self._earlier.get(key)
            self._used[key] = known or typeset(latex, macros, display=display, links=links)
        return Markup(self._used[key])

    def keep(self) -> None:
        if self._shelf is not None and self._used != self._earlier:
            self._shelf.put(self._key, json.dumps(self._used))

    @property
    def _key(self) -> str:
        return sha256(_typesetter() + self._report.encode()).hexdigest()


@cache
def _typesetter() -> bytes:
    folders = (Path(__file__).parent, Path(tex.__file__).parent)
    sources = (path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py")))
    return b"".join([version("latex2mathml").encode(), *sources])
