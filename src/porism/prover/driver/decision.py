"""What `decide` answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from porism.prover.kernel.findings import Finding
from porism.prover.terms.core import Term
from porism.prover.terms.problems import Problem

# The problem that the kernel refuted, with values for its variables and for those of quantifiers.
Counterexample = tuple[Problem, dict[Term, Term]]


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"
    VACUOUS = "vacuous"


@dataclass(frozen=True, kw_only=True)
class Decision:
    """The answer to one statement.

    `witness` maps each variable's name to an exact sympy number or matrix, if it is refuted.
    `reason` gives the method of a proof, the values at a witness, the conflicting hypotheses, or
    why there is no answer. `latex` and `hypotheses` typeset exactly what was decided.
    `proof` prints the steps that the kernel checked, and `trusts` names the kernel and the oracles
    that they used. Of the exact instances `tried`, so many `instances` met the hypotheses.
    """

    verdict: Verdict
    reason: str
    witness: dict[str, Any] | None = None
    timed_out: bool = False
    latex: str = ""
    hypotheses: tuple[str, ...] = ()
    proof: str = ""
    trusts: tuple[str, ...] = ()
    tried: int = 0
    instances: int = 0
    counterexample: Counterexample | None = field(default=None, repr=False, compare=False)
    finding: Finding | None = field(default=None, repr=False, compare=False)
    # What this would be, if only the hypotheses were known to have an instance.
    if_met: "Decision | None" = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        raise TypeError("a decision has four outcomes; compare its .verdict with 'proved'")


class Outcome(NamedTuple):
    """A decision as the worker process reports it. It has no verdict but the kernel's finding."""

    reason: str
    finding: Finding | None = None
    proof: str = ""
    witness: Mapping[Term, Term] = {}
    counterexample: Counterexample | None = None
    if_met: "Outcome | None" = None
    tried: int = 0
    met: int = 0
    timed_out: bool = False
    is_exhausted: bool = False  # Every stage ran, and none settled the problem.
    answer: Any = None  # its theorems
    record: str = ""  # The same as JSON, from which `stored.rechecked` gives this again.

    @property
    def verdict(self) -> str:
        return self.finding.verdict if self.finding else "inconclusive"
