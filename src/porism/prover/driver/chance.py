"""A statement about random variables is proved for every law, or refuted with one.

Either way it becomes a problem about numbers, which goes to the one driver.
"""

import dataclasses
import time
from collections.abc import Iterator

from porism.prover.driver import memory
from porism.prover.driver.decision import Decision, Outcome, Verdict
from porism.prover.driver.interface import as_decision
from porism.prover.oracles.chance.polynomials import Beyond
from porism.prover.oracles.chance.problems import lowered, on_points, sized
from porism.prover.syntax.problem import Problem
from porism.prover.syntax.typesetting import typeset_problem
from porism.prover.terms.logic import eq, le

SAMPLE_SIZES = (1, 2, 6)
_NOTHING = eq(0, 0)


def decide(problem: Problem, timeout: float) -> Decision:
    latex, hypotheses = typeset_problem(problem)
    try:
        outcome = _Reduction(problem, time.monotonic() + timeout).run()
    except Beyond as reason:
        outcome = Outcome(Verdict.INCONCLUSIVE, str(reason))
    if outcome.trusts:
        outcome = dataclasses.replace(outcome, trusts=(*outcome.trusts, "expectations"))
    return as_decision(outcome, latex, hypotheses)


class _Reduction:
    def __init__(self, problem: Problem, deadline: float) -> None:
        self.problem, self.deadline = problem, deadline

    def run(self) -> Outcome:
        general, is_exact = lowered(self.problem)
        outcome = self._solve(general, share=1 if is_exact else 0.5)
        if outcome.verdict is Verdict.PROVED:
            if not (is_exact or self._has_example()):
                reason = "the statement follows, but no law that meets the hypotheses was found"
                return Outcome(Verdict.INCONCLUSIVE, reason)
            return dataclasses.replace(outcome, reason=outcome.reason + self._emptiness())
        if is_exact or outcome.verdict is Verdict.VACUOUS:
            return outcome
        for special, description in self._special_cases():
            found = self._solve(special, share=0.5)
            if found.verdict is Verdict.REFUTED:
                return dataclasses.replace(found, reason=f"{description}; {found.reason}")
        reason = "it does not follow from linearity, and no law was found on which it fails"
        return Outcome(Verdict.INCONCLUSIVE, reason, timed_out=outcome.timed_out)

    def _solve(self, problem: Problem, share: float) -> Outcome:
        return memory.solve(problem, max(share * (self.deadline - time.monotonic()), 0.01))

    def _has_example(self) -> bool:
        """Whether the hypotheses on expectations can be met by a law on few points."""
        hypotheses = dataclasses.replace(self.problem, statement=_NOTHING)
        if not lowered(hypotheses, count_values=False)[1]:
            return any(
                self._solve(lowered(on_points(hypotheses, points))[0], 0.4).verdict
                is Verdict.PROVED
                for points in (2, 1, 3)
            )
        return True

    def _special_cases(self) -> Iterator[tuple[Problem, str]]:
        """Problems in which every expectation is exact, so that a counterexample is a real one."""
        has_means = any(
            "sample_mean" in part.ops
            for part in (self.problem.statement, *self.problem.assumptions)
        )
        for n in SAMPLE_SIZES if has_means else (None,):
            problem = on_points(self.problem, 2)
            special, is_exact = lowered(problem if n is None else sized(problem, n), True)
            if is_exact:
                yield special, "with a law on two points" if problem != self.problem else "exactly"

    def _emptiness(self) -> str:
        """A warning if the statement bounds a probability by what every probability meets."""
        match self.problem.statement.op, self.problem.statement.args:
            case ("le" | "lt", (small, large)) | ("ge" | "gt", (large, small)):
                for chance, empty, words in (
                    (small, le(1, large), "1 or more"),
                    (large, le(small, 0), "0 or less"),
                ):
                    if chance.op in ("probability", "any"):
                        bound = dataclasses.replace(self.problem, statement=empty)
                        plain = lowered(bound)[0]
                        if self._solve(plain, share=0.2).verdict is Verdict.PROVED:
                            return f"; but it says nothing, since the bound is always {words}"
        return ""
