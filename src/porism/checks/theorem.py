"""Hold the kernel's finding on an argument to the claim as printed, and to what the claim cites."""

from collections.abc import Iterable, Sequence
from typing import Any

from porism.checks.retracing import Retracer
from porism.checks.trial import Trial
from porism.declare.claim import declaration_of
from porism.declare.inequalities import as_problem
from porism.declare.premise import Premise
from porism.prover.driver.joining import Unjoined
from porism.prover.kernel.findings import Finding


def theorem(trial: Trial, last: Premise, rate: Sequence[Any], timeout: float) -> Finding:
    """Raises ValueError, with the cause, unless the kernel proves the claim from its lemmas."""
    problem = trial.statement.problem
    finding = Retracer(problem, timeout).proved(last, rate)
    if finding.on(problem) != "proved":
        raise Unjoined("the kernel's verdict is on another statement")
    cited = {as_problem(premise) for premise in _premises(last) if premise.is_rule}
    lemmas = (declaration_of(lemma).statement for lemma in trial.relied_on)
    cited |= {lemma.problem for lemma in lemmas if lemma.is_formal and lemma.form == "universal"}
    for other in finding.given - cited:
        raise Unjoined(f"{other.statement} is no claim that it uses, and no named inequality")
    return finding


def _premises(premise: Premise) -> Iterable[Premise]:
    found = [premise.general or premise]
    for each in found:
        found += [p.general or p for p in each.grounds.premises if (p.general or p) not in found]
    return found
