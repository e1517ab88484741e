"""The one loop. It runs in the worker process."""

from collections.abc import Callable
from math import inf

from flint import ctx

from porism.prover.driver import reporting
from porism.prover.driver.attempt import Attempt
from porism.prover.driver.decision import Outcome, Verdict
from porism.prover.driver.stages import PLANS
from porism.prover.kernel.questions import Question
from porism.prover.oracles import budget
from porism.prover.oracles.complex_parts import Unsupported
from porism.prover.search import guesses
from porism.prover.syntax.problem import Problem

CPU_SHARE = 0.85


def settle(problem: Problem, timeout: float, plan: str = "decide") -> Outcome:
    ctx.prec = 64
    guesses.forget()
    try:
        attempt = Attempt(Question(problem))
        with budget.allow(CPU_SHARE * timeout):
            for seconds, stage, applies in PLANS[plan]:
                if applies(attempt):
                    _advance(attempt, seconds, stage)
                    _advance(attempt, inf, Attempt.follow_suspects)
                if outcome := reporting.settled(attempt):
                    return outcome
                budget.check()
            return reporting.left_open(attempt)
        return reporting.left_open(attempt, timeout)
    except Unsupported as error:
        reason = f"{error.args[0]} is beyond the prover"
        return Outcome(Verdict.INCONCLUSIVE, reason, is_exhausted=True)
    except (Exception, budget.OutOfTime) as error:
        return Outcome(Verdict.INCONCLUSIVE, _excuse(error))


def _advance(attempt: Attempt, seconds: float, stage: Callable[[Attempt], object]) -> None:
    """A bug in one stage costs that stage, and is named if no other settles the question."""
    try:
        with budget.allow(seconds):
            stage(attempt)
    except Exception as error:
        attempt.mishap = attempt.mishap or _excuse(error)


def _excuse(error: BaseException) -> str:
    if isinstance(error, RecursionError | MemoryError | budget.TooLarge):
        return "the statement is too large for the prover"
    return f"the prover failed: {error!r}"
