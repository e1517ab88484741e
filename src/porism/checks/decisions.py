"""The prover's answers as evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy

from porism.ledger.evidence import Outcome
from porism.prover import Decision, decide
from porism.prover.kernel.findings import Finding

# Generous, because a time-out on a loaded machine would turn a proof into a gap.
DEFAULT_TIMEOUT = 60.0

OUTCOMES = {
    "proved": Outcome.AGREES,
    "refuted": Outcome.DISAGREES,
    "inconclusive": Outcome.INCONCLUSIVE,
    "vacuous": Outcome.VACUOUS,
}

# Controls and mutants repeat most steps of their check unchanged.
_decided: dict[str, Decision] = {}


def decide_once(
    statement: Any,
    domains: Mapping[Any, Any] | None = None,
    assume: Sequence[Any] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Decision:
    key = sympy.srepr(
        (statement, list((domains or {}).items()), list(assume), timeout), order="none"
    )
    if key not in _decided:
        _decided[key] = decide(statement, domains=domains, assume=assume, timeout=timeout)
    return _decided[key]


def findings() -> Iterator[Finding]:
    """All that the kernel has found for the checks so far."""
    answers = (d if d.if_met is None else d.if_met for d in _decided.values())
    return (answer.finding for answer in answers if answer.finding is not None)


def outcome(decision: Decision) -> Outcome:
    return OUTCOMES[decision.verdict]


def _written(value: Any) -> str:
    return str(value.tolist() if isinstance(value, sympy.MatrixBase) else value)


def evidence_fields(decision: Decision) -> dict[str, Any]:
    return {
        "detail": decision.reason,
        "latex": decision.latex,
        "hypotheses": tuple(decision.hypotheses),
        "witness": {str(name): _written(value) for name, value in (decision.witness or {}).items()},
        "trusts": decision.trusts,
        "proof": decision.proof if decision.verdict == "proved" else "",
        "stalled": decision.timed_out,
    }
