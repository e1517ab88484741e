"""What a reader is told when a claim turns the run red."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pytest

from porism.ledger.records import ClaimRecord
from porism.plugin.options import DEFAULT_SEED

if TYPE_CHECKING:  # The controller of a parallel run has no other need of sympy.
    from porism.declare.claim import Declaration


def explain(
    config: pytest.Config, claim: "Declaration | ClaimRecord", faults: Iterable[str]
) -> str:
    if isinstance(claim, ClaimRecord):
        statement, hypotheses = claim.statement, tuple(claim.hypotheses)
    else:
        statement, hypotheses = str(claim.statement.conclusion), claim.statement.given
    lines = [f"{claim.id}: {claim.title}", f"  states: {' '.join(statement.split())}"]
    if hypotheses:
        lines.append(f"  given:  {'; '.join(map(str, hypotheses))}")
    lines += [f"  - {fault}" for fault in faults]
    return "\n".join([*lines, f"  rerun:  {_rerun_command(config, claim.id)}"])


def _rerun_command(config: pytest.Config, claim: str) -> str:
    words = [config.getini("claims_command"), "--claim", claim]
    if (profile := config.getoption("claims_profile")) != "quick":
        words += ["--claims-profile", profile]
    if (seed := config.getoption("claims_seed")) != DEFAULT_SEED:
        words += ["--claims-seed", str(seed)]
    if config.getoption("claims_mutate"):
        words.append("--claims-mutate")
    if words[0] == "pytest" and "--claims-strict" in config.invocation_params.args:
        words.append("--claims-strict")
    return " ".join(words)
