"""The one call behind every costly measurement."""

import inspect
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from porism.files import write_once
from porism.sweeps.arguments import copied
from porism.sweeps.cluster import Cluster
from porism.sweeps.point import Address, Function, Point, address_of, evaluate, name_of, point_of
from porism.sweeps.progress import progress
from porism.sweeps.seeds import derive_seed
from porism.sweeps.store import Store
from porism.sweeps.tally import REUSED_FILE, WAITS_FILE


class Measure:
    """Calls functions that map plain data to plain data.

    A function with a `seed` parameter gets one derived from its name and its other parameters,
    so a result does not depend on which worker computed it, or when.
    """

    def __init__(
        self,
        run_directory: Path,
        run_seed: int,
        store: Store,
        announce: Callable[[str], None],
        cluster: Cluster | None = None,
    ) -> None:
        self._directory = run_directory / "measurements"
        self._run_seed = run_seed
        self._store = store
        self._announce = announce
        self._cluster = cluster
        self._seen: dict[Address, Function] = {}
        self._known: dict[str, str] = {}  # as JSON, so that each caller gets a copy of its own

    def __call__(self, function: Function, /, **parameters: Any) -> Any:
        return self.sweep(function, [parameters])[0]

    def sweep(self, function: Function, points: Iterable[Mapping[str, Any]]) -> list[Any]:
        """One result a point. Workers that ask for the same sweep share out its points."""
        calls = self._with_seeds(function, points)
        address = address_of(function)
        if address is None or self._seen.setdefault(address, function) is not function:
            # Nothing tells this function from another of its name, so nothing is shared.
            return [json.loads(evaluate(function, arguments)) for arguments in calls]

        wanted = [point_of(address, arguments) for arguments in calls]
        if new := {point.key: point for point in wanted if point.key not in self._known}:
            self._obtain(function, address, new)
        return [json.loads(self._known[point.key]) for point in wanted]

    def seed(self, name: str, /, **parameters: Any) -> int:
        """A seed to share between measurements, such as one grammar for all architectures."""
        return derive_seed(self._run_seed, name, parameters)

    def _with_seeds(
        self, function: Function, points: Iterable[Mapping[str, Any]]
    ) -> Iterator[dict[str, Any]]:
        """Copies of the points, in the order of the function's parameters."""
        names = list(inspect.signature(function).parameters)
        is_seeded = "seed" in names and "seed" not in getattr(function, "keywords", ())
        for arguments in map(copied, points):
            if is_seeded and "seed" not in arguments:
                arguments["seed"] = self.seed(name_of(function), **arguments)
            yield {name: arguments[name] for name in names if name in arguments} | arguments

    def _path(self, address: Address, key: str) -> Path:
        """Where the workers of this run find a point's result."""
        return self._directory / address.name / f"{key}.json"

    def _obtain(self, function: Function, address: Address, points: Mapping[str, Point]) -> None:
        """From the store, from another worker, or by computing them."""
        folder = self._directory / address.name
        folder.mkdir(parents=True, exist_ok=True)
        stored = self._store.recall(address, list(points.values()))
        of_this_run = {path.stem for path in folder.glob("*.json")}
        if reused := {key: result for key, result in stored.items() if key not in of_this_run}:
            self._known |= reused
            with (folder / REUSED_FILE).open("a", encoding="utf-8") as keys:
                keys.write("".join(f"{key}\n" for key in reused))
        paths = {key: self._path(address, key) for key in points if key not in reused}
        if missing := [points[key] for key in paths if key not in of_this_run]:
            with progress(address.name, list(paths.values()), self._announce):
                for point, result in self._results(function, address, missing):
                    write_once(paths[point.key], result)
                    self._store.keep(address, {point.key: result})
        self._known |= {key: path.read_text(encoding="utf-8") for key, path in paths.items()}

    def _results(
        self, function: Function, address: Address, points: Sequence[Point]
    ) -> Iterator[tuple[Point, str]]:
        """Each result is yielded with its lock held, so it is saved before another worker looks."""
        if self._cluster is not None:
            yield from self._cluster.evaluate(address, self._store.trees_of(address), points)
            return
        for patience in (0, -1):  # first the points that nobody has begun, then wait for the rest
            for point in points:
                if (path := self._path(address, point.key)).exists():
                    continue
                asked, lock = time.monotonic(), FileLock(path.with_suffix(".lock"))
                try:
                    held = lock.acquire(timeout=patience)
                except Timeout:
                    continue
                with held:
                    if patience:
                        self._note_wait(time.monotonic() - asked)
                    if not path.exists():
                        yield point, evaluate(function, point.arguments)

    def _note_wait(self, seconds: float) -> None:
        with (self._directory / WAITS_FILE).open("a", encoding="utf-8") as waits:
            print(seconds, file=waits)
