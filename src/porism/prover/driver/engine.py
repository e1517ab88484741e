"""The one loop, for every kind of statement. It runs in the worker process."""

from flint import ctx

from porism.prover.driver.decision import Outcome
from porism.prover.driver.reducing import Reducing
from porism.prover.driver.stages import Deciding
from porism.prover.driver.stored import written
from porism.prover.oracles import budget
from porism.prover.oracles.chance.polynomials import Beyond
from porism.prover.oracles.complex_parts import Unsupported
from porism.prover.oracles.rates import Family
from porism.prover.search import guesses
from porism.prover.terms.problems import Problem

CPU_SHARE = 0.85


def settle(problem: Problem, timeout: float, plan: str = "decide", family: Family = ()) -> Outcome:
    """Theorems cannot leave the process, so the outcome has their record in their place."""
    ctx.prec = 64
    guesses.forget()
    outcome = _solved(problem, CPU_SHARE * timeout, plan, family)
    reason = f"timed out after {timeout:g} s: " * outcome.timed_out + outcome.reason
    return outcome._replace(reason=reason, answer=None, record=written(outcome))


def _solved(problem: Problem, seconds: float, plan: str = "decide", family: Family = ()) -> Outcome:
    try:
        is_plain = not problem.laws and problem.order is None
        work = Deciding(problem, plan) if is_plain else Reducing(problem, family, _solved)
        return _run(work, seconds)
    except Unsupported as error:
        return Outcome(f"{error.args[0]} is beyond the prover", is_exhausted=True)
    except Beyond as error:
        return Outcome(str(error), is_exhausted=True)
    except (Exception, budget.OutOfTime) as error:
        return Outcome(_excuse(error))


def _run(work: Deciding | Reducing, seconds: float) -> Outcome:
    """A bug in one stage costs that stage, and is named if no other settles the problem."""
    mishap, is_through = "", False
    with budget.allow(seconds):
        for stage in work.stages():
            try:
                with budget.allow(seconds):
                    stage()
            except Exception as error:
                mishap = mishap or f"; in part of the search, {_excuse(error)}"
            if outcome := work.settled():
                return outcome
            budget.check()
        is_through = True
    outcome = work.left_open()
    timed_out = outcome.timed_out or not is_through
    reason = outcome.reason + mishap
    return outcome._replace(reason=reason, timed_out=timed_out, is_exhausted=not timed_out)


def _excuse(error: BaseException) -> str:
    if isinstance(error, RecursionError | MemoryError | budget.TooLarge):
        return "the statement is too large for the prover"
    return str(error) if isinstance(error, Beyond) else f"the prover failed: {error!r}"
