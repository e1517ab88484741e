"""How well the attack detects: false twins of true statements, with no proof sought."""

import pytest
from sympy import Interval, Lambda, Naturals, Naturals0, Rational, exp

from porism.checks.formulas import truth
from porism.language import (
    KL,
    Chance,
    Count,
    Eq,
    ForAll,
    Mean,
    Subsets,
    Sum,
    simplex,
)
from porism.prover import attack
from porism.prover.driver.engine import settle
from porism.prover.syntax.problem import read_problem
from tests.language import theorems as paper
from tests.language.theorems import A, B, M, V, W, d, edge, eps, i, k, lam, n, p, q, x
from tests.prover.corpus import parse

LAW = "ForAll(p(i) >= 0, (i, 1, n)); Sum(p(i), (i, 1, n)) = 1"
UNIT = "Sum(x(i)^2, (i, 1, n)) = 1"
CHAIN = "ForAll(a(t + 1) = a(t)/2 + b(t), (t, 1, T)); ForAll(b(t + 1) = a(t) - b(t), (t, 1, T))"
FALSE = parse(f"""
false | Sum(p(i)^2, (i, 1, n)) >= 1/3 | n in Naturals; {LAW}
false | Sum(p(i)^2, (i, 1, n)) >= 1/20 | n in Naturals; {LAW}
false | Sum(p(i)*i^2, (i, 1, n)) <= 5 | n in Naturals; {LAW}; Sum(i*p(i), (i, 1, n)) = 2
false | Sum(x(i), (i, 1, n)) <= 1.99 | n in Naturals; n <= 4; {UNIT}
false | Sum(x(i)*y(i), (i, 1, n))^2 <= 0.99*Sum(y(i)^2, (i, 1, n)) | n in Naturals; n >= 3; {UNIT}
false | a(T + 1) <= a(1) + b(1) | T in Naturals; T >= 3; a(1) > 0; b(1) > 0; {CHAIN}
false | Sum(a(s(i)), (i, 1, n)) = Sum(a(i), (i, 1, n)) | n in Naturals; ForAll(Contains(s(i), Range(1, n + 1)), (i, 1, n))
false | a(T) <= 2*a(0) | T in Naturals; a(0) > 0; ForAll(0 <= a(t + 1) <= (1 + 1/(t + 2))*a(t), (t, 0, T))
false | Sum((Sum(a(j), (j, 1, i))/i)^2, (i, 1, n)) <= 2*Sum(a(i)^2, (i, 1, n)) | n in Naturals
false | ForAll(Exists(a(j) > a(i), (j, 1, n)), (i, 1, n - 1)) | n in Naturals
false | ForAll(x^2 + c*x + 1 > 0, (x, Reals)) | -2 <= c < 2
false | Count(x(i) > 2*m, (i, 1, n)) <= n/3 | n in Naturals; ForAll(x(i) >= 0, (i, 1, n)); m = Sum(x(i), (i, 1, n))/n
false | Mean(w(1)*w(2), (w, Subsets(n, k))) = (k/n)^2 | n, k in Naturals; 2 <= k <= n
false | Chance(Sum(w(i), (i, 1, n)) >= 1, (w, Iid(Bernoulli(r), n))) >= n*r/2 | n in Naturals; 0 < r < 1
false | f((x + y)/2) <= Max(f(x), f(y)) + Abs(f(x) - f(y)) | x < y
false | Derivative(f(x)*g(x), x) = Derivative(f(x), x)*Derivative(g(x), x)
""")  # noqa: E501
TRUE = parse(f"""
true | Sum(p(i)^2, (i, 1, n)) >= 1/n | n in Naturals; {LAW}
true | Sum(x(i), (i, 1, n)) <= sqrt(n) | n in Naturals; {UNIT}
true | a(T) <= a(0) | T in Naturals; ForAll(a(t + 1) <= a(t), (t, 0, oo))
true | Mean(w(1), (w, Subsets(n, k))) = k/n | n, k in Naturals; k <= n
""")


def attacked(statement, assume=(), domains=None):
    return settle(read_problem(statement, domains, list(assume)), 60, "attack")


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case.statement[:40])
def test_a_false_twin_falls(case):
    outcome = attacked(case.statement, case.assume)
    assert outcome.verdict == "refuted", outcome.reason


@pytest.mark.parametrize("case", TRUE, ids=lambda case: case.statement[:40])
def test_a_true_statement_stands_on_many_instances(case):
    outcome = attacked(case.statement, case.assume)
    assert outcome.verdict == "inconclusive", outcome.reason
    assert 8 <= outcome.met <= outcome.tried
    assert "the prover failed" not in outcome.reason


def test_a_counterexample_is_shrunk_and_can_be_evaluated_again():
    claim, given = KL(p, q) >= Sum(abs(p(i) - q(i)), (i, 1, M)), [simplex(p), simplex(q)]
    found = attack(claim, domains={M: Naturals}, assume=[*given, ForAll(q(i) > 0, (i, 1, M))])
    assert found.witness["M"] == 2
    assert isinstance(found.witness["p"], Lambda)
    at = {M: 2, p: found.witness["p"], q: found.witness["q"]}
    assert [bool(truth(part, at)) for part in (*given, claim)] == [True, True, False]


def test_networks_graphs_and_recursions_are_attacked_through_their_definitions():
    assert "is undefined" in attacked(paper.aligned, domains=paper.SIZES).reason
    no_better = ForAll(paper.loss(V, B) >= paper.loss(W, A) / 2, V, B)
    assert ": for V(" in attacked(no_better, [lam > 0], paper.SIZES).reason
    chance = Chance(paper.fails(edge, 1), (edge, paper.graph(n, d)))
    given = [0 < d, d < n, 0 < eps, ForAll(paper.members(i) <= 1, (i, 1, n))]
    assert attacked(chance <= exp(-d), given, {n: Naturals}).verdict == "refuted"
    halved = attacked(paper.iterate(k, x) >= x / 2, domains={k: Naturals0, x: Interval(0, 1)})
    assert halved.verdict == "refuted"


def test_it_says_when_no_instance_met_the_hypotheses():
    outcome = attacked(paper.loss(W, A) <= 0, [paper.minimiser(W, A), lam > 0], paper.SIZES)
    assert (outcome.verdict, outcome.met) == ("inconclusive", 0)
    assert "no instance can be checked against" in outcome.reason


def test_the_same_statement_gets_the_same_instances():
    size = Count(Eq(p(i), 1), (i, 1, M))
    claim = Mean(size, (p, Subsets(M, k))) >= k - Rational(1, 2)
    counts = {attacked(claim, [k <= M], {M: Naturals, k: Naturals}).met for _ in range(2)}
    assert len(counts) == 1
