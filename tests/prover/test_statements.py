"""Labelled statements. `python -m benchmarks.decide --lists corpus` runs a list in full."""

import pytest

from tests.prover.corpus import load, parse

# sympy, mpmath or z3 alone gets each of these wrong: first the truth, then the library's answer.
PITFALLS = parse("""
true | Integral(Max(0, cos(t))**2, (t, -pi, pi)) = pi/2
false | Integral(Max(0, cos(t))**2, (t, -pi, pi)) = 3*pi/4
true | Integral(sqrt(3 - x)*sqrt(1/(3 - x)), (x, 0, 2)) = 2
false | Integral(sqrt(3 - x)*sqrt(1/(3 - x)), (x, 0, 2)) = -2
true | acos(9999999/10**7)/pi > 0
false | acos(9999999/10**7)/pi = 0
true | Abs(r) = r | r >= 0
false | Abs(r) = r
true | 0.159 < Sum(1/(n*(2*n + 1)*(n + 2)), (n, 1, oo)) < 0.1592
true | Sum(2**k, (k, 0, oo)) = oo
false | Sum(2**k, (k, 0, oo)) = -1
true | sin(r) >= 0 | r in [2*pi, 3*pi]
false | 0 <= r <= pi | sin(r) >= 0
true | Limit(Piecewise((0, r < 0), (1, True)), r, 0, '-') = 0
false | Limit(Piecewise((0, r < 0), (1, True)), r, 0, '-') = 1
true | x/x = 1 | x != 0
false | x/x = 1
false | sin(128*x)/sqrt(cos(128*x)) = 0
vacuous | x > 1 | x = 0; x/x = 7
""")

# One for each rule that the sample of the corpus below does not reach.
RULES = parse("""
true | a(t + 2) <= r**2*a(t) | a(t + 1) <= r*a(t); a(2 + t) <= r*a(t + 1); r >= 0
true | f(f(x)) = x | f(x) = x
true | Sum(a(k), (k, 1, n + 1)) <= 1 | n in Naturals; Sum(a(k), (k, 1, n)) <= 1; a(n + 1) <= 0
true | 2*Sum(a(k), (k, 1, n)) <= Sum(a(j)**2, (j, 1, n)) + n | n in Naturals
false | Derivative(f(x)**2, x) = 2*f(x)
vacuous | Implies(And(f(x) > 1, f(x) < 0), x = 1)
true | n <= 4 | n in Naturals; Sum(2*k, (k, 1, n)) <= 20
true | Contains(9**(d - 1)*factorial(d), Naturals) | d in Naturals
true | factorial(n) >= (n/E)**n | n in Naturals
true | sqrt(a*b) <= (a - b)/(log(a) - log(b)) | 0 < b < a
true | Abs(exp(I*x) - 1) <= Abs(x)
false | Limit(sin(1/x), x, 0) = 0
false | Sum((-1)**k, (k, 0, oo)) = 1/2
false | Derivative(floor(x), x) = 0
""")


@pytest.mark.parametrize("case", [*PITFALLS, *RULES, *load("corpus")[::8]], ids=str)
def test_it_is_settled(case):
    outcome = case.settle()
    assert outcome.verdict == case.expected, outcome.reason


@pytest.mark.parametrize("case", load("traps"), ids=str)
def test_no_trap_draws_a_wrong_answer(case):
    outcome = case.settle(0.2)
    assert outcome.verdict in (case.expected, "inconclusive")
    assert "the prover failed" not in outcome.reason
    assert "a bug" not in outcome.reason
