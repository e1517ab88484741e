"""The order of work on a plain question, with each stage's share of CPU time.

Cheap attempts to refute and to prove alternate with dearer ones. All but the last have a fixed
share, so a longer time limit only ever adds effort at the end.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from typing import NamedTuple

from porism.prover.driver import reporting
from porism.prover.driver.attempt import Attempt
from porism.prover.driver.decision import Outcome
from porism.prover.kernel.questions import Question
from porism.prover.oracles import budget
from porism.prover.refute.attack import Attack, Find
from porism.prover.terms.core import BINDERS
from porism.prover.terms.problems import Problem

Test = Callable[[Attempt], bool]


class Stage(NamedTuple):
    seconds: float
    work: Callable[[Attempt], object]
    applies: Test = lambda _: True


def _of_numbers(attempt: Attempt) -> bool:
    return attempt.attacks[-1].goal.is_of_numbers


def _of_matrices(attempt: Attempt) -> bool:
    return attempt.question.problem.has_matrices


def _without_matrices(attempt: Attempt) -> bool:
    return not _of_matrices(attempt)


def _has_structure(attempt: Attempt) -> bool:
    """Whether it is more than a formula in a few numbers."""
    formulas = (attempt.question.statement, *attempt.question.hypotheses)
    return _of_matrices(attempt) or any(f.ops & {"apply", "use", *BINDERS} for f in formulas)


def _points(seconds: float, finds: Callable[[Attack], Iterator[Find]]) -> Stage:
    return Stage(
        inf, lambda attempt: attempt.follow(finds(attempt.attacks[-1]), seconds), _of_numbers
    )


def _instances(
    seconds: float, finds: Callable[[Attack], Iterator[Find]], applies: Test = _has_structure
) -> Stage:
    return Stage(inf, lambda attempt: attempt.follow(finds(attempt.attacks[0]), seconds), applies)


def _example(seconds: float, patience: float) -> Stage:
    return Stage(seconds, lambda attempt: attempt.find_example(patience))


def _first_proof(attempt: Attempt) -> None:
    """A proof about sums has many side questions, and gains most from not starting over."""
    with budget.allow(inf if _has_structure(attempt) else 1.0):
        attempt.prove(depths=(1,), patience=0.06)


DECIDE = [
    Stage(0.1, Attempt.prove_if_polynomial),
    _points(0.4, lambda attack: attack.sampled(80, closer_looks=4)),
    _instances(1.5, lambda attack: attack.small(15_000)),
    _example(1.0, patience=0.2),
    Stage(4.0, Attempt.remove_binders, _without_matrices),
    Stage(3.0, _first_proof),
    _example(1.0, patience=0.2),
    Stage(2.0, lambda attempt: attempt.solve_for_witness(0.2)),
    _points(0.3, Attack.on_landmarks),
    _points(0.3, lambda attack: attack.sampled(1500, closer_looks=20)),
    _points(0.2, Attack.swept),
    _instances(1.5, lambda attack: attack.small(50_000)),
    _instances(3.0, lambda attack: attack.climbing(60_000)),
    # The tactics for matrices do not nest. They only grow more thorough.
    Stage(2.5, lambda attempt: attempt.prove(depths=(2, 3, 6), patience=0.06), _without_matrices),
    Stage(inf, lambda attempt: attempt.prove(depths=(1,), patience=0.25), _of_matrices),
    _instances(1.0, Attack.small, lambda _: True),
    _instances(2.0, Attack.climbing, lambda _: True),
    _instances(3.0, lambda attack: attack.small(400_000), _of_matrices),
    Stage(3.0, Attempt.specialise, _without_matrices),
    _example(2.0, patience=1.0),
    Stage(inf, lambda attempt: attempt.prove(depths=(3, 8), patience=0.8), _without_matrices),
    Stage(inf, lambda attempt: attempt.prove((0,), budget.remaining() / 4), _without_matrices),
    _example(2.0, patience=1.0),
]

# No proof is sought. The counts end these stages, and their shares are only a guard.
ATTACK = [
    _points(3.0, lambda attack: attack.sampled(200, closer_looks=8)),
    _instances(4.0, lambda attack: attack.small(60_000)),
    _example(1.0, patience=0.2),
    _points(1.0, Attack.on_landmarks),
    Stage(2.0, lambda attempt: attempt.solve_for_witness(0.2)),
    _instances(5.0, lambda attack: attack.climbing(60_000)),
]

PLANS = {"decide": DECIDE, "attack": ATTACK}


class Deciding:
    """The work on a plain problem."""

    def __init__(self, problem: Problem, plan: str) -> None:
        self._attempt, self._plan = Attempt(Question(problem)), PLANS[plan]

    def stages(self) -> Iterator[Callable[[], None]]:
        return (partial(self._run, stage) for stage in self._plan if stage.applies(self._attempt))

    def _run(self, stage: Stage) -> None:
        with budget.allow(stage.seconds):
            stage.work(self._attempt)
        self._attempt.follow_suspects()

    def settled(self) -> Outcome | None:
        return reporting.settled(self._attempt)

    def left_open(self) -> Outcome:
        return reporting.left_open(self._attempt)
