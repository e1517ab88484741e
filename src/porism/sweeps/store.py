"""Results kept between runs, for the functions in the trees that a suite names."""

import json
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from porism.files import Shelf
from porism.sweeps.point import Address, Point
from porism.sweeps.seeds import digest
from porism.sweeps.trees import Trees, contents, libraries


class Store:
    def __init__(self, home: Path, named: Sequence[Trees], *, since: float, fresh: bool) -> None:
        """`since` is when the run began; a `fresh` store is written but never read."""
        self._home = home
        self._named = named
        self._since = since
        self._fresh = fresh

    def trees_of(self, address: Address) -> Trees | None:
        roots = [root for trees in self._named if trees.holds(address.file) for root in trees.roots]
        return Trees(tuple(dict.fromkeys(roots))) if roots else None

    def recall(self, address: Address, points: Sequence[Point]) -> dict[str, str]:
        """By key, the JSON text of those results that are there, current and undamaged."""
        if self._fresh or (state := self._state(address)) is None:
            return {}
        shelf, found = Shelf(self._home, address.name), {}
        for point in points:
            key = digest(point.key, state)
            if (result := _result_in(shelf.get(key), key)) is not None:
                found[point.key] = result
        return found

    def keep(self, address: Address, results: Mapping[str, str]) -> None:
        """`results` go by the keys of their points."""
        if (state := self._state(address)) is None:
            return
        for point, result in results.items():
            key = digest(point, state)
            entry = {"checksum": digest(key, result), "result": result}
            Shelf(self._home, address.name).put(key, json.dumps(entry))

    def _state(self, address: Address) -> str | None:
        trees = self.trees_of(address)
        return _state(trees) if trees and trees.is_unchanged_since(self._since) else None


@cache
def _state(trees: Trees) -> str:
    # The time tells two installs of one version apart, as from two commits of a repository.
    installed = sorted((path.name, path.stat().st_mtime_ns) for path in libraries().values())
    return digest(contents(trees), sys.version, installed)


def _result_in(text: str | None, key: str) -> str | None:
    try:
        entry = json.loads(text or "")
        return str(entry["result"]) if entry["checksum"] == digest(key, entry["result"]) else None
    except (ValueError, LookupError, TypeError):
        return None
