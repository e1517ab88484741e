"""Put what the kernel found, or why it found nothing, into words."""

from contextlib import suppress
from dataclasses import replace

from flint import ctx

from porism.prover.driver.attempt import Attempt
from porism.prover.driver.decision import Outcome, Verdict
from porism.prover.driver.outline import methods, outline, shortened
from porism.prover.driver.stored import Answer, outcome_of, written
from porism.prover.kernel.logic import outstanding
from porism.prover.kernel.questions import Point
from porism.prover.kernel.theorems import Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator, Truth
from porism.prover.refute.explaining import explain, why
from porism.prover.refute.sampling import values
from porism.prover.search.bounds import enclosure
from porism.prover.search.closing import closed, value_of
from porism.prover.search.strategy import methods_tried
from porism.prover.terms.core import QUANTIFIERS, UNDEFINED, Term, substitute, subterms
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.shapes import has_matrices


def settled(attempt: Attempt) -> Outcome | None:
    if attempt.witness is not None:
        if attempt.proof is not None:
            return Outcome(Verdict.INCONCLUSIVE, "a proof and a counterexample disagree: a bug")
        answer = Answer(instance=attempt.witness, explanation=_why(attempt, attempt.witness.point))
    elif attempt.conflict is not None:
        if attempt.example is not None:
            return Outcome(Verdict.INCONCLUSIVE, "a conflict and an example disagree: a bug")
        answer = Answer(
            attempt.proof, attempt.conflict, explanation="; ".join(map(str, attempt.conflicting))
        )
    elif attempt.proof is not None and attempt.example is not None:
        answer = Answer(attempt.proof, instance=attempt.example)
    else:
        return None
    outcome, (tried, met) = outcome_of(attempt.question, answer), _counts(attempt)
    return replace(outcome, record=written(answer), tried=tried, instances=met)


def _counts(attempt: Attempt) -> tuple[int, int]:
    met = sum(attack.met for attack in attempt.attacks)
    met = max(met, int(bool(attempt.example or attempt.witness)))
    return max(sum(attack.tried for attack in attempt.attacks), met), met


def _why(attempt: Attempt, point: Point) -> str:
    question = attempt.question
    if question.is_complex(question.problem.statement):
        with ctx.workprec(320):
            statement = to_core(question.problem.statement, complex_valued=True)
            evaluator = Evaluator(values(question.witness(point)), principal=True)
            if evaluator.truth(statement) in (Truth.FALSE, Truth.UNDEFINED):
                return explain(statement, evaluator)
    explanation = why(attempt.attacks[-1].statement, point)
    if explanation and "oo" not in question.statement.ops:
        return explanation
    notes = []
    with budget.allow(0.5):
        for term in subterms(substitute(question.statement, point)):
            if term.op in attempt.prover.closers:
                notes.append(_value(attempt, term))
    return "; ".join(filter(None, notes)) or explanation or "the statement is false"


def _value(attempt: Attempt, binder: Term) -> str:
    with suppress(Unproved):
        value = value_of(closed(attempt.prover, attempt.prover.no_facts, binder))
        value = value if value.ops & {"oo", "undefined"} else attempt.prover.no_facts.normal(value)
        return f"{shortened(binder)} " + ("has no value" if value is UNDEFINED else f"is {value}")
    with suppress(Unproved):
        below, above = enclosure(attempt.prover, binder).conclusion.args
        low, high = float(below.args[0].value), float(above.args[1].value)
        return f"{shortened(binder)} lies between about {low:.10g} and {high:.10g}"
    return ""


def left_open(attempt: Attempt, timeout: float | None = None) -> Outcome:
    tried, met = _counts(attempt)
    doubt = next(filter(None, (attack.doubt for attack in attempt.attacks)), "")
    if doubt:
        reason = f"{doubt} among the real numbers"
    elif attempt.proof is not None:
        what = "its premise" if attempt.question.statement.op == "implies" else "the hypotheses"
        reason = f"the statement follows, but no point that meets {what} was found"
    else:
        reason = "no counterexample was found"
        if attempt.has_sought_proof:
            reason = f"neither a proof nor a counterexample was found{_obstacle(attempt)}"
        reason += f"; {met} of the {tried} instances tried met the hypotheses"
        obstacle = attempt.attacks[0].obstacle
        reason += f" ({obstacle})" * bool(obstacle and not met)
    if attempt.mishap:
        reason += f"; in part of the search, {attempt.mishap}"
    if timeout is not None:
        reason = f"timed out after {timeout:g} s: {reason}"
    outcome = Outcome(Verdict.INCONCLUSIVE, reason, tried=tried, instances=met)
    outcome = replace(outcome, timed_out=timeout is not None)
    if attempt.proof is not None and not (attempt.witness or doubt):
        with suppress(Unproved):
            trusts, how = attempt.question.follows(attempt.proof).trusts, methods(attempt.proof)
            if_met = Outcome(Verdict.PROVED, f"by {how}", proof=outline(attempt.proof))
            return replace(outcome, if_met=replace(if_met, trusts=trusts))
    return replace(outcome, is_exhausted=timeout is None)


def _obstacle(attempt: Attempt) -> str:
    """Where the proof stopped, and what would help."""
    facts = attempt.facts
    for part in conjuncts(attempt.question.goals[0]):
        if outstanding(facts, part) and not attempt.prover.recall(facts, part):
            tried = ", ".join(methods_tried(attempt.prover)) or "nothing applies"
            return f"; it was not shown that {shortened(part)} (tried: {tried}; {_advice(part)})"
        facts = facts.assuming(part)
    return ""


def _advice(goal: Term) -> str:
    if goal.op == "defined" or (goal.op == "use" and goal.args[0].name.endswith("_defined")):
        return "a hypothesis under which that has a value would help"
    if goal.ops & {"sum", "product", "integral", "maxover", "mean"}:
        return "a step that bounds each term, or an induction, would help"
    if has_matrices(goal):
        return "a step that states the key identity, such as a completed square, would help"
    if goal.ops & QUANTIFIERS:
        return "naming the values at which the quantifiers are used would help"
    return "an intermediate step, or bounds on the variables, would help"
