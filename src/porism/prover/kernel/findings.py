"""A verdict, with the problem that it is about. Only this package gives one."""

from collections.abc import Callable
from typing import Any, NoReturn, final

from porism.prover.oracles import rates
from porism.prover.oracles.chance import problems
from porism.prover.oracles.reductions import Reduction
from porism.prover.terms.core import FALSE, TRUE
from porism.prover.terms.problems import Problem

WAYS: dict[str, Callable[..., Reduction]] = {
    way.__name__: way
    for way in (rates.with_constant, rates.along, problems.by_linearity, problems.on_a_law)
}


@final
class Finding:
    problem: Problem
    verdict: str
    trusts: tuple[str, ...]

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("only the kernel gives a verdict")

    __init__ = __setattr__ = __delattr__ = _refuse

    def on(self, problem: Problem) -> str:
        return self.verdict if self.problem == problem else "inconclusive"


def issued(problem: Problem, verdict: str, *trusts: str) -> Finding:
    """Nothing is proved of what sympy may have changed, and nothing said of what it has folded."""
    if problem.doubt and (verdict in ("proved", "follows") or problem.statement in (TRUE, FALSE)):
        verdict, trusts = "inconclusive", ()
    finding: Finding = object.__new__(Finding)
    vars(finding).update(problem=problem, verdict=verdict, trusts=tuple(dict.fromkeys(trusts)))
    return finding


def reduced(problem: Problem, way: str, choice: tuple[Any, ...], *findings: Finding) -> Finding:
    """The first finding is on the main problem, and one on each condition follows."""
    main, carries, conditions, trusts = WAYS[way](problem, *choice)
    verdict, *others = (f.on(part) for f, part in zip(findings, (main, *conditions), strict=True))
    if verdict not in carries or any(other != "proved" for other in others):
        return issued(problem, "inconclusive")
    return issued(problem, carries[verdict], *(t for f in findings for t in f.trusts), trusts)
