"""Only the process that ran a check has the statement and its values, so it writes the script."""

from collections.abc import Generator
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from porism.files import Shelf
from porism.ledger.evidence import Covers, Evidence, Outcome

if TYPE_CHECKING:
    from porism.checks.trial import Trial


class ScriptKeeper:
    def __init__(self, run_directory: Path, confirmed: Shelf | None) -> None:
        self._directory, self._confirmed = run_directory, confirmed

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        from porism.plugin.cases import claim_of
        from porism.plugin.runner import TRIAL

        try:
            return (yield)
        finally:
            if trial := item.stash.get(TRIAL, None):
                may_quote = not item.config.getoption("claims_anonymous")
                for found in filter(_may_refute, trial.evidence):
                    if text := self._script(trial, found, may_quote=may_quote):
                        _path(claim_of(item).id, found, self._directory).write_text(text, "utf-8")

    def _script(self, trial: "Trial", evidence: Evidence, *, may_quote: bool) -> str | None:
        """Only one that ran is handed out. `may_quote` lets it hold the author's own source."""
        from porism.plugin.scripts import quoting, statement

        own = quoting.calculations(trial, evidence) if may_quote else ()
        # Python refuses to print an integer of thousands of digits, with a ValueError.
        with suppress(ValueError, RecursionError, NotImplementedError):
            for program in chain(statement.programs(trial, evidence), own):
                if text := program.confirmed(self._confirmed):
                    return text
        return None


def kept(claim: str, evidence: Evidence, run_directory: Path) -> str | None:
    path = _path(claim, evidence, run_directory)
    return path.read_text("utf-8") if path.exists() else None


def _may_refute(item: Evidence) -> bool:
    is_whole = item.covers in (Covers.STATEMENT, Covers.INSTANCE)
    return is_whole and item.is_exact and item.outcome is Outcome.DISAGREES


def _path(claim: str, evidence: Evidence, run_directory: Path) -> Path:
    key = repr((claim, evidence.summary(), evidence.at))
    return run_directory / f"{sha256(key.encode()).hexdigest()}.script"
