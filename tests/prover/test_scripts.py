"""A counterexample's script runs without Porism, prints the values and says what fails."""

import subprocess
import sys

import pytest
from sympy import Interval, Naturals, Naturals0, Symbol, exp

from porism.files import Shelf
from porism.language import Chance, ForAll
from porism.plugin.scripts.program import Program
from porism.plugin.scripts.statement import program
from porism.prover.driver.engine import settle
from porism.prover.syntax.problem import read_problem
from tests.language import theorems as paper
from tests.language.theorems import A, B, V, W, d, edge, eps, i, k, lam, n, x


def written(statement, assume=(), domains=None):
    outcome = settle(read_problem(statement, domains, list(assume)), 60)
    assert outcome.verdict == "refuted", outcome.reason
    return program(*outcome.counterexample).confirmed()


def run(text, *flags):
    command = [sys.executable, "-X", "utf8", *flags, "-"]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


CHANCE = Chance(paper.fails(edge, 1), (edge, paper.graph(n, d)))
IN_FRACTIONS = {
    "3*x != 1": (["3*x != 1"], "x = 1/3\nThe statement is false: 3*x != 1\n"),
    "undefined": (["x/x = 1"], "this is undefined: 0/0"),
    "a family": (["Sum(a(i)^2, (i, 1, n)) >= Sum(a(i), (i, 1, n))", ["n in Naturals"]], "a(1) = "),
    "an index": (["ForAll(i^2 < 9, (i, 1, 5))"], "because at i = 3, it needs 9 < 9"),
    "all reals": (["ForAll(x^2 + c*x + 1 > 0, (x, Reals))", ["-2 <= c < 2"]], "needs 0 < 0"),
    "a slope": (["Derivative(f(x)**2, x) = 2*f(x)"], "It fails because"),
    "all weights": (
        [ForAll(paper.loss(V, B) >= paper.loss(W, A) / 2, V, B), [lam > 0], paper.SIZES],
        "V(1, 1) = ",
    ),
    "a random graph": (
        [CHANCE <= 1 / (1 + d), [0 < d, d < n, 0 < eps], {n: Naturals}],
        "It fails because",
    ),
    "a recursion": (
        [paper.iterate(k, x) >= x / 2, [], {k: Naturals0, x: Interval(0, 1)}],
        "It fails because",
    ),
    "a name that is code": ([Symbol("sum(); import os") ** 2 > i], "sum(); import os = "),
}
IN_SYMPY = {
    "exp": ([exp(lam) <= 1 + lam + lam**2, [lam < 3]], "which is about"),
    "an irrational point": (["x^2 != 2"], "needs 2 != 2"),
    "a root of a negative": (["sqrt(x) >= 0"], "this is undefined"),
    "an integral": (["Integral(t*a, (t, 0, 1)) = a"], "It fails because"),
    "matrices": (["A*B = B*A", ["A, B in Matrix(n, n)"]], "it needs [["),
    "a class": (
        ["f(x - grad(f, x)) <= f(x)", ["f in Function(Vector(d))", "x in Vector(d)", "convex(f)"]],
        "no finite computation does: convex(f) holds",
    ),
}


@pytest.mark.parametrize(("problem", "says"), IN_FRACTIONS.values(), ids=IN_FRACTIONS)
def test_the_standard_library_is_enough(problem, says):
    output = run(written(*problem), "-I", "-S").stdout
    assert says in output
    assert "The statement is false" in output


@pytest.mark.parametrize(("problem", "says"), IN_SYMPY.values(), ids=IN_SYMPY)
def test_sympy_does_the_rest(problem, says):
    text = written(*problem)
    assert "porism" not in text
    assert says in run(text).stdout


def test_a_script_fails_at_other_values():
    text = written("3*x != 1", ["x > 0"])
    assert "the statement holds" in run(text.replace("x = Q(1, 3)", "x = 1")).stderr
    assert "this hypothesis fails: x > 0" in run(text.replace("x = Q(1, 3)", "x = -1")).stderr


def test_a_script_that_failed_is_neither_run_again_nor_handed_out(tmp_path):
    shelf, log = Shelf(tmp_path, "scripts"), tmp_path / "log"
    failing = Program(printing=[f"open({str(log)!r}, 'a').write('.')", "raise ValueError"])
    assert failing.confirmed(shelf) is None
    runs = log.read_text()
    assert (failing.confirmed(shelf), log.read_text()) == (None, runs)
