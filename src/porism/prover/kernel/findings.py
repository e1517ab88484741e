"""A verdict, with the problem that it is about. Only this package gives one."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, final

from porism.prover.oracles import joints, rates
from porism.prover.oracles.chance import problems
from porism.prover.oracles.reductions import Reduction
from porism.prover.terms.core import FALSE, TRUE
from porism.prover.terms.problems import Problem

WAYS: dict[str, Callable[..., Reduction]] = {
    way.__name__: way
    for way in (
        *(rates.with_constant, rates.along, problems.by_linearity, problems.on_a_law),
        *(joints.by_lemma, joints.as_instance, joints.by_chain, joints.by_induction),
        joints.with_example,
    )
}


@final
class Finding:
    problem: Problem
    verdict: str
    trusts: tuple[str, ...]
    given: frozenset[Problem]  # what was `assumed` on the way

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("only the kernel gives a verdict")

    __init__ = __setattr__ = __delattr__ = _refuse

    def on(self, problem: Problem) -> str:
        return self.verdict if self.problem.says_the_same(problem) else "inconclusive"


def issued(problem: Problem, verdict: str, *trusts: str, given: Iterable[Problem] = ()) -> Finding:
    """Nothing is proved of what sympy may have changed, and nothing said of what it has folded."""
    if problem.doubt and (verdict in ("proved", "follows") or problem.statement in (TRUE, FALSE)):
        verdict, trusts = "inconclusive", ()
    finding: Finding = object.__new__(Finding)
    vars(finding).update(problem=problem, verdict=verdict, trusts=tuple(dict.fromkeys(trusts)))
    vars(finding).update(given=frozenset(given))
    return finding


def assumed(problem: Problem, verdict: str, *trusts: str) -> Finding:
    """Another claim, or a named inequality. Whoever reports the verdict must answer for it."""
    return issued(problem, verdict, *trusts, given=[problem])


def reduced(problem: Problem, way: str, choice: tuple[Any, ...], *findings: Finding) -> Finding:
    """The first finding is on the main problem, and one on each condition follows."""
    main, carries, conditions, name, enough = WAYS[way](problem, *choice)
    verdict, *others = (f.on(part) for f, part in zip(findings, (main, *conditions), strict=True))
    if verdict not in carries or not set(others) <= set(enough):
        return issued(problem, "inconclusive")
    trusts, given = (t for f in findings for t in f.trusts), (p for f in findings for p in f.given)
    return issued(problem, carries[verdict], *trusts, name, given=given)
