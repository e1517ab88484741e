"""The two entry points. Rates and expectations are reduced to the plain statements beneath them."""

import dataclasses
import time
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import sympy

from porism.prover.driver import chance, interface, memory
from porism.prover.driver.decision import Decision, Outcome, Verdict
from porism.prover.driver.rates import Reduction
from porism.prover.oracles.rates import Rate, approach
from porism.prover.syntax.problem import read_problem
from porism.prover.syntax.rates import Asymptotic
from porism.prover.syntax.typesetting import typeset_problem

MAX_TIMEOUT = 86_400


def decide(
    statement: Any,
    *,
    domains: Mapping[Any, Any] | None = None,
    assume: Iterable[Any] = (),
    timeout: float = 10.0,
) -> Decision:
    """Decide whether the statement holds at every point that meets the hypotheses.

    The statement and each assumption are sympy relations or strings in sympy's syntax. `domains`
    maps names or symbols to sets; other variables are real. A symbol's own flags count as
    hypotheses. A point where the statement is undefined refutes it. `timeout` is in seconds.

    Raises ValueError or TypeError for input that is not a statement Porism can read.
    """
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise TypeError(f"timeout must be a number of seconds, not {timeout!r}")
    if not 0 < timeout <= MAX_TIMEOUT:
        raise ValueError(f"timeout must be above 0 and at most {MAX_TIMEOUT} s, not {timeout}")
    assume = _listed(assume)
    problem = read_problem(statement, domains, assume)
    if isinstance(statement, Asymptotic):
        latex, hypotheses = typeset_problem(problem)
        deadline = time.monotonic() + timeout
        found = Reduction(Rate(statement, domains or {}, assume), decide, deadline).settled()
        if found.verdict is Verdict.PROVED:
            seconds = max(deadline - time.monotonic(), 0.01)
            reached = reaches_its_limit(statement, domains, assume, seconds)
            found = found if reached.verdict is Verdict.PROVED else reached
        return dataclasses.replace(found, latex=latex, hypotheses=hypotheses, if_met=None)
    if problem.laws:
        return dataclasses.replace(chance.decide(problem, timeout), if_met=None)
    return interface.decide(problem, timeout)


def attack(
    statement: Any,
    *,
    domains: Mapping[Any, Any] | None = None,
    assume: Iterable[Any] = (),
    timeout: float = 10.0,
) -> Decision:
    """As `decide`, but it seeks no proof: refuted, vacuous or else inconclusive."""
    assume = _listed(assume)
    problem = read_problem(statement, domains, assume)
    if problem.order or problem.laws:
        found = decide(statement, domains=domains, assume=assume, timeout=timeout)
    else:
        found = interface.decide(problem, timeout, "attack")
    if found.verdict is not Verdict.PROVED:
        return found
    reason = "no counterexample was found"
    return dataclasses.replace(
        found, verdict=Verdict.INCONCLUSIVE, reason=reason, trusts=(), proof=""
    )


def reaches_its_limit(
    rate: Asymptotic, domains: Mapping[Any, Any] | None, assume: Iterable[Any], timeout: float
) -> Decision:
    """Proved if the hypotheses let the limit be approached, and otherwise inconclusive."""
    if not rate.limit:
        return Decision(verdict=Verdict.PROVED, reason="there is no limit")
    problem = read_problem(rate, domains, assume)
    outcome = memory.solve(approach(rate, problem), timeout)
    if outcome.verdict is not Verdict.PROVED:
        names = " and ".join(map(str, rate.limit))
        reason = f"the hypotheses were not shown to let {names} approach the limit"
        outcome = Outcome(Verdict.INCONCLUSIVE, reason, timed_out=outcome.timed_out)
    return interface.as_decision(outcome, "", ())


def refute_along(
    rate: Asymptotic,
    family: Mapping[Any, Any],
    domains: Mapping[Any, Any],
    assume: Iterable[Any],
    timeout: float,
) -> Decision:
    """Refuted if the ratio diverges along the family, and otherwise inconclusive."""
    latex, hypotheses = typeset(rate, domains=domains, assume=assume)
    found = Reduction(Rate(rate, domains, list(assume)), decide, time.monotonic() + timeout).along(
        family
    )
    reason = "the family was not shown to meet the hypotheses and to make the ratio diverge"
    if found is None:
        found = Decision(verdict=Verdict.INCONCLUSIVE, reason=reason)
    return dataclasses.replace(found, latex=latex, hypotheses=hypotheses)


def typeset(
    statement: Any, *, domains: Mapping[Any, Any] | None = None, assume: Iterable[Any] = ()
) -> tuple[str, tuple[str, ...]]:
    """The `latex` and `hypotheses` that `decide` would report. With no statement, "" and these."""
    problem = read_problem(sympy.true if statement is None else statement, domains, assume)
    latex, hypotheses = typeset_problem(problem)
    return "" if statement is None else latex, hypotheses


def _listed(assume: Any) -> Any:
    if isinstance(assume, str | sympy.Basic | bool):
        return [assume]
    return list(assume) if isinstance(assume, Iterable) else assume
