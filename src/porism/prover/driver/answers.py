"""The theorems that settle a problem, and what the kernel makes of them."""

from typing import Any, NamedTuple

from porism.prover.driver.decision import Outcome
from porism.prover.driver.outline import methods, outline
from porism.prover.kernel.findings import WAYS, reduced
from porism.prover.kernel.questions import Instance, Question
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles.chance.problems import NO_LAW
from porism.prover.terms.problems import Problem


class Answer(NamedTuple):
    proof: Theorem | None
    conflict: Theorem | None
    instance: Instance | None  # an example beside a proof, and a witness without one
    reason: str


class Reduced(NamedTuple):
    way: str
    choice: tuple[Any, ...]
    parts: tuple["Answer | Reduced", ...]  # to the main problem, and to each condition
    reason: str


def judged(problem: Problem, answer: Answer | Reduced) -> Outcome:
    if isinstance(answer, Reduced):
        return _joined(problem, answer)._replace(answer=answer)
    return judged_plain(Question(problem), answer)


def judged_plain(question: Question, answer: Answer) -> Outcome:
    proof, conflict, instance, reason = answer
    if conflict is not None:
        outcome = Outcome(reason, question.vacuous(conflict, proof), outline(conflict))
    elif proof is not None and instance is not None:
        outcome = Outcome(reason, question.proved(proof, instance), outline(proof))
    elif proof is not None:
        if_met = Outcome(f"by {methods(proof)}", question.follows(proof), outline(proof))
        outcome = Outcome(reason, if_met=if_met)
    elif instance is not None:
        point = question.witness(instance.point)
        outcome = Outcome(reason, question.refuted(instance), outline(instance.theorem), point)
        outcome = outcome._replace(counterexample=(question.problem, {**instance.point, **point}))
    else:
        raise Unproved("there is no theorem")
    if question.problem.doubt and outcome.verdict == "inconclusive":
        return Outcome(question.problem.doubt, is_exhausted=True)
    return outcome._replace(answer=answer)


def _joined(problem: Problem, answer: Reduced) -> Outcome:
    way, choice, answers, reason = answer
    reduction = WAYS[way](problem, *choice)
    problems = (reduction.main, *reduction.conditions)
    parts = [judged(*pair) for pair in zip(problems, answers, strict=True)]
    parts[0] = parts[0].if_met or parts[0]
    finding = reduced(problem, way, choice, *filter(None, (part.finding for part in parts)))
    outcome = parts[0]._replace(reason=reason, finding=finding, if_met=None)
    outcome = outcome._replace(proof="\n".join(part.proof for part in parts))
    if finding.verdict == "follows":
        return Outcome(NO_LAW, if_met=outcome._replace(answer=None))
    return outcome._replace(witness=dict(choice[0])) if way == "along" else outcome
