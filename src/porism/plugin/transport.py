"""What workers tell the controller, always as JSON: execnet aborts on a stray numpy scalar."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pytest

from porism.files import write_once
from porism.ledger.evidence import Evidence
from porism.ledger.records import ControlResult, Figure, Hypothesis, Ledger, Mutant
from porism.plugin.options import PLAN_FILE, opened, run_of


@dataclass
class CaseResult:
    evidence: list[Evidence] = field(default_factory=list)
    controls: list[ControlResult] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    mutants: list[Mutant] = field(default_factory=list)
    certificates: dict[str, str] = field(default_factory=dict)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    coq: str = ""  # the claim as exported
    crash: str = ""
    reused: bool = False


def encode_result(result: CaseResult) -> str:
    return msgspec.json.encode(result).decode()


def decode_result(text: str) -> CaseResult:
    return msgspec.json.decode(text, type=CaseResult)


def write_plan(plan: Ledger, directory: Path) -> None:
    write_once(opened(directory) / PLAN_FILE, msgspec.json.encode(plan).decode())


def read_plan(directory: Path) -> Ledger:
    return msgspec.json.decode((directory / PLAN_FILE).read_bytes(), type=Ledger)


class PlanReader:
    """A plugin for `pytest.main` that keeps the plan, which otherwise goes when the run ends."""

    plan: Ledger | None = None

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        directory = run_of(session.config).directory
        if (directory / PLAN_FILE).exists():
            self.plan = read_plan(directory)
