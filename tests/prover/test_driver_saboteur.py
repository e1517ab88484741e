"""Break the driver. It may cost answers, but the verdict on a problem is the kernel's alone."""

from random import Random

import pytest
import sympy
from sympy import Eq, Naturals, oo
from sympy.stats import Expectation as E
from sympy.stats import Probability as P
from sympy.stats.rv import RandomSymbol

from porism import decide
from porism.prover.driver import answers, engine, reducing, worker
from porism.prover.kernel.findings import WAYS, Finding, reduced
from porism.prover.kernel.questions import Question
from porism.prover.kernel.theorems import Unproved
from porism.prover.search.reductions import Proposal
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import HALF, ONE, number, variable
from porism.rates import BigO
from tests.prover.generators import ROUNDS

d, n, t = sympy.symbols("d n t")
Y, U = RandomSymbol("Y"), RandomSymbol("U")
D, N, K = map(variable, "dnk")


def rate(f, g, *parameters, assume=()):
    statement = BigO(f, g, limit={n: oo}, constant_depends_on=parameters)
    return read_problem(statement, {d: Naturals, n: Naturals}, list(assume))


# Each with the verdicts that would be wrong.
PROBLEMS = [
    (rate(d / n, 1 / n), {"proved", "vacuous"}),
    (rate(d / n, 1 / n, d), {"refuted", "vacuous"}),
    (rate(d / n, 1 / n, assume=[d <= 2]), {"refuted", "vacuous"}),
    (rate(n**2, n, assume=[n <= 2]), {"proved", "refuted", "vacuous"}),
    (read_problem(Eq(E(Y * U), E(Y) * E(U)), None, []), {"proved", "vacuous"}),
    (read_problem(E(Y) ** 2 <= E(Y**2), None, []), {"refuted", "vacuous"}),
    (read_problem(E(Y) >= 7, None, [E(Y**2) <= -1]), {"proved", "refuted"}),
    (read_problem(P(Y > t + 1) <= P(Y >= t), None, []), {"refuted", "vacuous"}),
]
CHOICES = [
    *(("with_constant", (c,)) for c in (number(2), number(3), D, 2 * N, N**2)),
    *(("along", (((D, x), (N, y)), 1, 0)) for x, y in ((K, K), (K, ONE), (HALF, K), (ONE, K))),
    *(("by_linearity", (points,)) for points in (0, 1, 2)),
    ("by_linearity", (2, 1)),
    ("on_a_law", (1,)),
]


@pytest.fixture(scope="module")
def solve():
    """Plain problems come up again and again."""
    solved, honestly = {}, engine._solved

    def solve(problem, *_):
        if problem not in solved:
            solved[problem] = honestly(problem, 0.6)
        return solved[problem]

    return solve


def test_no_choice_and_no_mix_of_findings_gets_a_wrong_verdict_from_the_kernel(solve):
    pool, verdicts, pick = [], set(), Random(0)
    for problem, wrong in PROBLEMS:
        for way, choice in CHOICES:
            try:
                reduction = WAYS[way](problem, *choice)
            except (TypeError, ValueError):
                continue
            parts = (reduction.main, *reduction.conditions)
            own = [solve(part).finding for part in parts]
            pool += filter(None, own)
            for turn in range(20 * ROUNDS if pool else 0):
                mixed = [f if f and pick.random() > turn / 30 else pick.choice(pool) for f in own]
                verdicts.add(verdict := reduced(problem, way, choice, *mixed).verdict)
                assert verdict not in wrong, (problem, way, choice)
    assert verdicts >= {"proved", "refuted", "inconclusive"}


@pytest.mark.parametrize(
    ("problem", "wrong"), PROBLEMS, ids=lambda p: str(p)[:60] * (type(p) is not set)
)
def test_a_driver_that_proposes_anything_and_skips_conditions_is_not_believed(
    monkeypatch, solve, problem, wrong
):
    def careless(way):
        def reduction(*arguments):
            everything = dict.fromkeys(("proved", "refuted", "vacuous"), "proved")
            return way(*arguments)._replace(carries=everything, conditions={})

        return reduction

    for module in (reducing, answers):
        monkeypatch.setattr(module, "WAYS", {name: careless(way) for name, way in WAYS.items()})
    for choice in CHOICES:
        monkeypatch.setattr(reducing, "proposals", lambda *_, c=choice: [Proposal(*c, 1, "%s")])
        assert engine._run(reducing.Reducing(problem, (), solve), 60).verdict not in wrong


def test_an_answer_to_another_problem_is_no_verdict(monkeypatch):
    other = engine.settle(read_problem("x**2 >= 0", None, []), 60)
    assert other.verdict == "proved"
    monkeypatch.setattr(worker, "solve", lambda *_: other._replace(if_met=other))
    found = decide("x**2 > 0")
    assert (found.verdict, found.trusts, found.if_met) == ("inconclusive", (), None)


def test_only_the_kernel_gives_a_verdict_and_none_on_a_problem_that_is_not_reduced():
    with pytest.raises(TypeError, match="only the kernel"):
        Finding()
    for problem, _ in PROBLEMS:
        with pytest.raises(Unproved, match="reduced first"):
            Question(problem)
