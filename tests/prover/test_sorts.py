"""Proofs against exact evaluation, for every sort, on true statements with a random slip in them.

No counterexample is sought, since one would end the search. Every theorem that the kernel makes on
the way, and not only the last, is evaluated at seeded points.
"""

import re
from itertools import product
from random import Random

import pytest
import sympy
from sympy import stats

from porism.prover.driver.attempt import Attempt
from porism.prover.driver.engine import settle
from porism.prover.kernel.questions import Question
from porism.prover.oracles import budget
from porism.prover.oracles.chance.problems import lowered
from porism.prover.oracles.evaluation import truth
from porism.prover.oracles.values import Truth
from porism.prover.search.samples import Samples
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.functions import to_core
from tests.prover.audit import audited, watching
from tests.prover.generators import ARITHMETIC, ROUNDS, expression

N = "n in Naturals"
SQUARE = "A, B in Matrix(n, n); x, y in Vector(n)"
TRUE = {
    "numbers": [
        "x/(1 + x) <= log(1 + x); x > -1",
        "sqrt(x*y) <= (x + y)/2; x >= 0; y >= 0",
        "floor(x) + floor(y) <= floor(x + y)",
        "(1 + x)^n >= 1 + n*x; x >= -1; n in Naturals",
    ],
    "quantifiers": [
        "ForAll(x^2 + 2*c*x + 1 >= 0, (x, Reals)); c^2 <= 1",
        f"Exists(a(i) <= a(1), (i, 1, n)); {N}",
        f"a(n) <= 1; ForAll(a(i) <= 1, (i, 1, n)); {N}",
        f"Implies(ForAll(a(i) > 0, (i, 1, n)), MinOver(a(i), (i, 1, n)) > 0); {N}",
    ],
    "families": [
        f"Sum(a(i + 1) - a(i), (i, 1, n)) = a(n + 1) - a(1); {N}",
        f"Sum(a(i), (i, 1, n))^2 <= n*Sum(a(i)^2, (i, 1, n)); {N}",
        f"Sum(a(i), (i, 1, n)) <= n*MaxOver(a(i), (i, 1, n)); {N}",
        f"Product(1 + a(i), (i, 1, n)) >= 1; ForAll(a(i) >= 0, (i, 1, n)); {N}",
        f"Sum(Sum(a(i, j), (j, 1, n)), (i, 1, 2)) = Sum(a(1, j) + a(2, j), (j, 1, n)); {N}",
        f"Count(a(i) > 1, (i, 1, n)) <= Sum(Abs(a(i)), (i, 1, n)); {N}",
    ],
    "laws": [
        "Mean((w - p)^2, (w, Bernoulli(p))) = p*(1 - p); 0 <= p <= 1",
        "Chance(w(1) + w(2) >= 2, (w, Iid(Bernoulli(p), 2))) <= p; 0 <= p <= 1",
        "Mean(w(1)*w(2), (w, Subsets(4, 2))) <= 1/6 + x^2",
    ],
    "matrices": [
        f"trace(A*B) = trace(B.T*A.T); {SQUARE}",
        f"inner(x, A*y) <= norm(x)*norm(A*y); {SQUARE}",
        f"B.T*A*B >= 0; A >= 0; {SQUARE}",
        f"inverse(A*B) = inverse(B)*inverse(A); det(A) != 0; det(B) != 0; {SQUARE}",
        f"Gradient(inner(x, A*x), x) = (A + A.T)*x; {SQUARE}",
        f"kron(A, B).T = kron(A.T, B.T); {SQUARE}",
        f"det(Block([[A, B], [0, A]])) = det(A)^2; {SQUARE}",
    ],
    "sequences": [
        f"Sum(z(t + 1) - z(t), (t, 1, n)) = z(n + 1) - z(1); {N}; z in Sequence(Vector(d))",
        "norm(z(0) + z(1))^2 <= 2*norm(z(0))^2 + 2*norm(z(1))^2; z in Sequence(Vector(n))",
    ],
}
SLIPS = [
    *[("<=", "<"), (">=", ">"), ("<=", ">="), (">", ">="), (" = ", " < "), ("!=", ">=")],
    *[(" + ", " - "), (" - ", " + "), ("1", "0"), ("1", "2"), ("2", "3"), ("2", "1"), ("0", "-1")],
    *[(", n))", ", n - 1))"), (", n))", ", n + 1))"), ("Naturals", "Integers"), ("(i)", "(i + 1)")],
    *[(".T", ""), ("A*", "B*"), ("*B", "*A"), ("ForAll", "Exists"), ("Max", "Min"), ("*", "/")],
]


def slipped(text, random):
    statement, *assume = text.split("; ")
    if assume and random.random() < 0.15:
        return statement, assume[1:]
    right, wrong = random.choice([slip for slip in SLIPS if slip[0] in text])
    place = random.choice([found.start() for found in re.finditer(re.escape(right), text)])
    statement, *assume = (text[:place] + wrong + text[place + len(right) :]).split("; ")
    return statement, assume


@pytest.mark.parametrize("sort", TRUE)
def test_every_theorem_agrees_with_evaluation(sort, monkeypatch):
    monkeypatch.setattr(Samples, "allow", lambda *_: True)
    random, confirmed = Random(sort), 0
    for text in TRUE[sort]:
        statement, *assume = text.split("; ")
        for variant in [(statement, assume), *(slipped(text, random) for _ in range(ROUNDS))]:
            try:
                attempt = Attempt(Question(read_problem(variant[0], None, variant[1])))
            except ValueError:
                continue
            with watching() as made, budget.allow(0.25):
                attempt.prove(depths=(1, 2), patience=0.03)
            confirmed += audited(made, points=4)
    assert confirmed > 10


@pytest.mark.parametrize("sort", TRUE)
def test_no_true_statement_is_refuted(sort):
    for statement, *assume in (text.split("; ") for text in TRUE[sort]):
        outcome = settle(read_problem(statement, None, assume), 0.15, "attack")
        assert outcome.verdict == "inconclusive", (statement, outcome.reason)


def test_an_expectation_is_the_sum_over_the_outcomes():
    random, third = Random(0), sympy.Rational(1, 3)
    masses = {"x": {-1: third, 2: 2 * third}, "y": {0: 2 * third, 3: third}}
    variables = {name: stats.FiniteRV(name, law) for name, law in masses.items()}
    for _ in range(20 * ROUNDS):
        quantity = sympy.sympify(f"x*y + {expression(random, 3, (*ARITHMETIC, 'Abs(A)'))}")
        mean = sum(
            p * q * quantity.subs({"x": x, "y": y})
            for (x, p), (y, q) in product(*(law.items() for law in masses.values()))
        )
        claim = sympy.Eq(stats.Expectation(quantity.subs(variables)), mean, evaluate=False)
        problem, is_exact = lowered(read_problem(claim, None, ()))
        assert is_exact, quantity
        assert truth(to_core(problem.statement)) is Truth.TRUE, quantity
