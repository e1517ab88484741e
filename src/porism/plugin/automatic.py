"""The cases that a claim gets without its author's writing them: an attack, and its Coq proof."""

from pathlib import Path
from typing import Any

import pytest

from porism.checks.attack import attack_claim, is_attacked
from porism.checks.trial import Trial
from porism.declare.claim import Declaration
from porism.plugin import coq
from porism.plugin.runner import conclude, start
from porism.plugin.transport import CaseResult


class AutomaticCase(pytest.Item):
    """It takes no fixtures and needs no control."""

    check: str
    description: str

    def __init__(self, *, claim: Declaration, **options: Any) -> None:
        super().__init__(name=f"{self.check}[{claim.id}]", **options)
        self.porism_claim = claim

    def runtest(self) -> None:
        trial = Trial(self.porism_claim.statement)
        result = start(self, trial)
        self.examine(trial, result)
        conclude(self, self.porism_claim, result, automatic=True)

    def examine(self, trial: Trial, result: CaseResult) -> None:
        raise NotImplementedError

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.porism_claim.path, self.porism_claim.line - 1, self.name


class Attack(AutomaticCase):
    check = "test_attack"
    description = "Porism looks for a counterexample to the statement itself."

    def examine(self, trial: Trial, result: CaseResult) -> None:
        attack_claim(trial)


class CoqProof(AutomaticCase):
    check = "test_in_coq"
    description = "Coq checks the proof beside the claim against the exported statement."

    def examine(self, trial: Trial, result: CaseResult) -> None:
        papers = coq.papers_for(claim := self.porism_claim, self.session)
        result.coq = papers[0].statement_of(claim)
        trial.evidence.append(coq.evidence(self, claim, papers))


def cases_for(claim: Declaration, parent: pytest.Collector) -> list[AutomaticCase]:
    wanted = {Attack: is_attacked(claim.statement), CoqProof: coq.has_proof(claim)}
    return [kind.from_parent(parent, claim=claim) for kind, applies in wanted.items() if applies]
