"""Put what the kernel found, or why it found nothing, into words."""

from contextlib import suppress

from flint import ctx

from porism.prover.bridges.complexes import PRINCIPAL
from porism.prover.driver.answers import Answer, judged_plain
from porism.prover.driver.attempt import Attempt
from porism.prover.driver.decision import Outcome
from porism.prover.driver.outline import methods, shortened
from porism.prover.kernel.logic import outstanding
from porism.prover.kernel.questions import Point
from porism.prover.kernel.theorems import Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth
from porism.prover.refute.explaining import at, explain, why
from porism.prover.refute.sampling import values
from porism.prover.search.bounds import enclosure
from porism.prover.search.closing import closed, value_of
from porism.prover.search.strategy import methods_tried
from porism.prover.terms.core import QUANTIFIERS, UNDEFINED, Term
from porism.prover.terms.definitions import premises_of
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import substitute, subterms


def settled(attempt: Attempt) -> Outcome | None:
    question, proof, witness = attempt.question, attempt.proof, attempt.witness
    if witness is not None:
        if proof is not None:
            return Outcome("a proof and a counterexample disagree: a bug")
        reason = at(question.witness(witness.point)) + _why(attempt, witness.point)
        answer = Answer(None, None, witness, reason)
    elif attempt.conflict is not None:
        if attempt.example is not None:
            return Outcome("a conflict and an example disagree: a bug")
        reason = f"these hypotheses cannot all be met: {'; '.join(map(str, attempt.conflicting))}"
        answer = Answer(proof, attempt.conflict, None, reason)
    elif proof is not None and attempt.example is not None:
        answer = Answer(proof, None, attempt.example, f"by {methods(proof)}")
    else:
        return None
    return _counted(attempt, judged_plain(question, answer))


def _counted(attempt: Attempt, outcome: Outcome) -> Outcome:
    met = sum(attack.met for attack in attempt.attacks)
    met = max(met, int(bool(attempt.example or attempt.witness)))
    return outcome._replace(tried=max(sum(a.tried for a in attempt.attacks), met), met=met)


def _why(attempt: Attempt, point: Point) -> str:
    question = attempt.question
    if question.is_complex(question.problem.statement):
        with ctx.workprec(320):
            statement = to_core(question.problem.statement, complex_valued=True)
            evaluator = Evaluator(values(question.witness(point)), PRINCIPAL)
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


def left_open(attempt: Attempt) -> Outcome:
    outcome = _counted(attempt, Outcome("no counterexample was found"))
    if doubt := next(filter(None, (attack.doubt for attack in attempt.attacks)), ""):
        return outcome._replace(reason=f"{doubt} among the real numbers")
    if attempt.proof is not None:
        what = "its premise" if premises_of(attempt.question.statement) else "the hypotheses"
        reason = f"the statement follows, but no point that meets {what} was found"
        with suppress(Unproved):
            answer = Answer(attempt.proof, None, None, reason)
            return _counted(attempt, judged_plain(attempt.question, answer))
        return outcome._replace(reason=reason)
    reason, obstacle = outcome.reason, attempt.attacks[0].obstacle
    if attempt.has_sought_proof:
        reason = f"neither a proof nor a counterexample was found{_obstacle(attempt)}"
    reason += f"; {outcome.met} of the {outcome.tried} instances tried met the hypotheses"
    return outcome._replace(reason=reason + f" ({obstacle})" * bool(obstacle and not outcome.met))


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
