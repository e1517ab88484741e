"""How pytest runs the suite that comes with Porism, from any folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from porism._suite import SUITE, papers

TAKE_A_PATH = ("--ignore", "--ignore-glob")
ISOLATED = (f"--config-file={os.devnull}", "--assert=plain")


def cache_kernels_under(home: Path) -> None:
    """Keep compiled kernels out of site-packages, here and in the processes that this starts."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(home / ".porism" / "numba"))


def is_bundled(path: str) -> bool:
    return path.startswith("claims/") and (SUITE / path.partition("::")[0]).exists()


@dataclass
class Selection:
    """The paths and the --claim globs of a command line."""

    paths: list[str] = field(default_factory=list)
    globs: list[str] = field(default_factory=list)

    @property
    def papers(self) -> list[str]:
        """The bundled papers that the globs name, unless they may name another too."""
        named = {glob.partition(".")[0] for glob in self.globs}
        return sorted(named) if named <= set(papers()) else []

    @property
    def own_paths(self) -> list[str]:
        return [path for path in self.paths if not is_bundled(path)]


def select(options: Sequence[str]) -> Selection:
    """Only pytest can tell a path from the value of an option, so it is started and stopped."""
    import pytest

    selection = Selection()

    class Reader:
        @pytest.hookimpl(tryfirst=True)
        def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
            known = early_config.known_args_namespace
            selection.paths, selection.globs = known.file_or_dir, getattr(known, "claim", [])
            raise pytest.UsageError

    pytest.main([*ISOLATED, *options], plugins=[Reader()])
    return selection


def pytest_arguments(options: Sequence[str], selection: Selection, home: Path) -> list[str]:
    settings = {
        "testpaths": "claims",
        "cache_dir": home / ".porism" / "pytest",
        "claims_home": home,
        "claims_command": "porism run",
    }
    arguments = [*ISOLATED, f"--rootdir={SUITE}", f"--confcutdir={SUITE}", "--dist=worksteal"]
    arguments += [f"--override-ini={name}={value}" for name, value in settings.items()]
    arguments += ["--claims-strict", "--strict-markers"]
    for before, word in zip(["", *options], options, strict=False):
        is_path = before in TAKE_A_PATH or (word in selection.paths and before != "--deselect")
        arguments.append(f"{SUITE}{os.sep}{word}" if is_path and is_bundled(word) else word)
    if selection.paths:
        return arguments
    # Importing the other papers would take longer than most claims do.
    return [*(str(SUITE / "claims" / folder) for folder in selection.papers or [""]), *arguments]
