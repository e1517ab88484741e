"""Time limits stop the work itself, and what would explode in the caller is refused."""

import signal
import sys

import pytest
import sympy

from porism.prover import decide
from porism.prover.driver import worker
from porism.prover.driver.decision import Outcome, Verdict
from porism.prover.oracles import budget
from porism.prover.search import guesses


def settle(problem, timeout):
    """An engine for the worker: stuck in native code, or crashing until a file has that length."""
    if isinstance(problem, int):
        return 9**9**problem
    log, crashes = problem
    if len(log.read_text()) < crashes:
        log.write_text(log.read_text() + ".")
        signal.raise_signal(signal.SIGSEGV)
    return Outcome("it ran")


@pytest.mark.skipif(sys.platform == "win32", reason="a crash has no signal there")
@pytest.mark.parametrize(("crashes", "reason"), [(1, "it ran"), (3, "died (status -11)")])
def test_a_process_that_crashes_is_replaced_once(tmp_path, crashes, reason):
    (log := tmp_path / "log").touch()
    assert reason in worker.solve((log, crashes), 60, engine=__name__).reason
    assert len(log.read_text()) == min(crashes, 2)


def test_a_process_that_never_looks_at_the_clock_is_killed_and_replaced():
    decide("x = x")
    process = worker._idle[-1].process
    outcome = worker.solve(9, 0.5, engine=__name__)
    assert (outcome.verdict, outcome.timed_out) == (Verdict.INCONCLUSIVE, True)
    assert process.poll() is not None
    assert decide("x = x").verdict == "proved"


def test_an_interruption_that_python_drops_is_repeated():
    dropped = 0
    with guesses.interrupting(0.01):
        for _ in range(2):
            try:
                for _ in range(10**9):
                    pass
            except budget.OutOfTime:
                dropped += 1
    assert dropped == 2


def test_a_time_out_is_inconclusive_and_says_so():
    decision = decide("a**3 + b**3 != c**3", assume=["a, b, c in Naturals"], timeout=0.4)
    assert (decision.verdict, decision.timed_out) == ("inconclusive", True)


@pytest.mark.parametrize(
    "statement", ["9**9**9**9 > 0", "factorial(10**10) >= 1", "(x + y + z)**1000000 >= 0"]
)
def test_huge_numbers_are_never_written_out(statement):
    assert decide(statement, timeout=120).verdict == "proved"


def test_nor_are_they_in_a_witness():
    witness = decide("x != (1 + 1/10**9)**(10**9)", timeout=120).witness
    assert witness["x"].args == (sympy.Rational(10**9 + 1, 10**9), 10**9)


def test_an_expression_that_doubles_with_each_step_is_refused():
    x = sympy.Symbol("x")
    for _ in range(22):  # enough for 16 million nodes, and no more, lest a fault fill the memory
        x = sympy.Mul(x, sympy.Add(x, 1, evaluate=False), evaluate=False)
    with pytest.raises(ValueError, match="the limit is 50000"):
        decide(sympy.Le(x, 0, evaluate=False))


def test_so_is_a_text_that_does():
    with pytest.raises(ValueError, match="the limit is 50000"):
        decide("Equivalent(" * 40 + "x > 0" + ", x > 0)" * 40)
