"""Statements about numbers or matrices. They are read and typeset here, and decided in a worker."""

from porism.prover.bridges.to_sympy import witness_in_sympy
from porism.prover.driver import memory
from porism.prover.driver.decision import Decision, Outcome, Verdict
from porism.prover.syntax.problem import Problem
from porism.prover.syntax.typesetting import typeset_problem
from porism.prover.terms.core import FALSE, TRUE


def decide(problem: Problem, timeout: float, plan: str = "decide") -> Decision:
    latex, hypotheses = typeset_problem(problem)
    if problem.doubt and problem.statement in (TRUE, FALSE):
        outcome = Outcome(Verdict.INCONCLUSIVE, problem.doubt)
    else:
        outcome = memory.solve(problem, float(timeout), plan)
        if problem.doubt and (outcome.verdict is Verdict.PROVED or outcome.if_met is not None):
            outcome = Outcome(Verdict.INCONCLUSIVE, problem.doubt)
    return as_decision(outcome, latex, hypotheses)


def as_decision(outcome: Outcome, latex: str, hypotheses: tuple[str, ...]) -> Decision:
    witness = {x.name: witness_in_sympy(value) for x, value in outcome.witness.items()}
    return Decision(
        verdict=outcome.verdict,
        reason=outcome.reason,
        witness=witness if outcome.verdict is Verdict.REFUTED else None,
        timed_out=outcome.timed_out,
        latex=latex,
        hypotheses=hypotheses,
        proof=outcome.proof,
        trusts=outcome.trusts,
        tried=outcome.tried,
        instances=outcome.instances,
        counterexample=outcome.counterexample,
        if_met=as_decision(outcome.if_met, latex, hypotheses) if outcome.if_met else None,
    )
