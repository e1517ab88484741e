"""The entry points. A statement is read and typeset here, and decided in a worker."""

import dataclasses
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import sympy

from porism.prover.bridges.to_sympy import witness_in_sympy
from porism.prover.driver import memory
from porism.prover.driver.decision import Decision, Outcome, Verdict
from porism.prover.oracles.approach import approach, is_arithmetic
from porism.prover.oracles.rates import Family, along
from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.problem import read_problem
from porism.prover.syntax.rates import Asymptotic
from porism.prover.syntax.shaping import with_shapes
from porism.prover.syntax.typesetting import typeset_problem
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.problems import Problem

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
    return _decided(read_problem(statement, domains, assume), timeout)


def attack(
    statement: Any,
    *,
    domains: Mapping[Any, Any] | None = None,
    assume: Iterable[Any] = (),
    timeout: float = 10.0,
) -> Decision:
    """As `decide`, but it seeks no proof: refuted, vacuous or else inconclusive."""
    problem = read_problem(statement, domains, assume)
    # For a rate or an expectation, a proof is the quickest way to end the search.
    found = _decided(problem, timeout, "decide" if problem.order or problem.laws else "attack")
    if found.verdict is not Verdict.PROVED:
        return found
    reason = "no counterexample was found"
    return dataclasses.replace(
        found, verdict=Verdict.INCONCLUSIVE, reason=reason, trusts=(), proof=""
    )


def reaches_its_limit(
    rate: Asymptotic,
    constant: Any,
    domains: Mapping[Any, Any] | None,
    assume: Iterable[Any],
    timeout: float,
) -> Decision:
    """Proved if the hypotheses let the limit be approached, and otherwise inconclusive.

    It has an `if_met` where those that are arithmetic on numbers do.
    """
    if not rate.limit:
        return Decision(verdict=Verdict.PROVED, reason="there is no limit")
    problem, copier = read_problem(rate, domains, assume), Copier(reducible=True)
    chosen = with_shapes(copier.read(constant), copier.members)
    found = _decided(approach(problem, chosen), timeout)
    if found.verdict is Verdict.PROVED:
        return found
    in_numbers = dataclasses.replace(
        problem,
        domains=tuple(filter(is_arithmetic, problem.domains)),
        assumptions=tuple(filter(is_arithmetic, conjuncts(*map(unfolded, problem.assumptions)))),
    )
    found = _decided(approach(in_numbers, chosen), timeout) if in_numbers != problem else found
    names = " and ".join(map(str, rate.limit))
    reason = f"the hypotheses were not shown to let {names} approach the limit"
    if_met = found if found.verdict is Verdict.PROVED else None
    return Decision(
        verdict=Verdict.INCONCLUSIVE, reason=reason, timed_out=found.timed_out, if_met=if_met
    )


def refute_along(
    rate: Asymptotic,
    family: Mapping[Any, Any],
    domains: Mapping[Any, Any],
    assume: Iterable[Any],
    timeout: float,
) -> Decision:
    """Refuted if the ratio diverges along the family, and otherwise inconclusive."""
    problem = read_problem(rate, domains, assume)
    named = {str(x): Copier().read(sympy.sympify(v, strict=True)) for x, v in family.items()}
    variables = dict.fromkeys(member.args[0] for member in problem.domains)
    wanted = (x for x in variables if x.op != "family" or x.name in named)
    values = tuple((x, named.get(x.name, x)) for x in wanted)
    along(problem, values, 1, 0)  # It says what is wrong with the family.
    return _decided(problem, timeout, "decide", values)


def typeset(
    statement: Any, *, domains: Mapping[Any, Any] | None = None, assume: Iterable[Any] = ()
) -> tuple[str, tuple[str, ...]]:
    """The `latex` and `hypotheses` that `decide` would report. With no statement, "" and these."""
    problem = read_problem(sympy.true if statement is None else statement, domains, assume)
    latex, hypotheses = typeset_problem(problem)
    return "" if statement is None else latex, hypotheses


def _decided(
    problem: Problem, timeout: float, plan: str = "decide", family: Family = ()
) -> Decision:
    latex, hypotheses = typeset_problem(problem)
    outcome = memory.solve(problem, float(timeout), plan, family)

    def decision(outcome: Outcome, verdicts: Mapping[str, Verdict]) -> Decision:
        verdict = verdicts.get(outcome.finding.on(problem) if outcome.finding else "")
        is_settled = verdict not in (None, Verdict.INCONCLUSIVE)
        witness = {x.name: witness_in_sympy(value) for x, value in outcome.witness.items()}
        if_met = decision(outcome.if_met, {"follows": Verdict.PROVED}) if outcome.if_met else None
        return Decision(
            verdict=verdict or Verdict.INCONCLUSIVE,
            reason=outcome.reason,
            witness=witness if verdict is Verdict.REFUTED else None,
            timed_out=outcome.timed_out,
            latex=latex,
            hypotheses=hypotheses,
            proof=outcome.proof,
            trusts=outcome.finding.trusts if outcome.finding and is_settled else (),
            tried=outcome.tried,
            instances=outcome.met,
            counterexample=outcome.counterexample,
            finding=outcome.finding,
            if_met=if_met if if_met is not None and if_met.verdict is Verdict.PROVED else None,
        )

    return decision(outcome, {verdict.value: verdict for verdict in Verdict})
