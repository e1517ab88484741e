"""One statement for each method. `python -m benchmarks.statements` runs the lists in full."""

import pytest

from tests.search.statements import load, parse

POSITIVE = "a > 0; b > 0; c > 0"
LAW = "for p(i) > 0; Sum(p(i), (i, 1, n)) = 1"

# The kind names a rule that the proof must use.
BY_RULE = parse(f"""
[induction] n T: Naturals
true | a(T) < 2 | a(1) = 1; ForAll(a(t + 1) = sqrt(2 + a(t)), (t, 1, oo))
true | u(T) = (1 - b^T)*g | u(0) = 0; ForAll(u(t + 1) = b*u(t) + (1 - b)*g, (t, 0, oo))
true | Sum((d(t) - d(t + 1))/e(t), (t, 1, T)) <= D/e(T) | ForAll(0 <= d(t) <= D, (t, 1, T + 1)); ForAll(0 < e(t + 1) <= e(t), (t, 0, T))
[exchanging the sums] n m: Naturals
true | Sum(Sum(p(i)*P(i, k), (i, 1, n)), (k, 1, m)) = 1 | Sum(p(i), (i, 1, n)) = 1; for Sum(P(i, k), (k, 1, m)) = 1
[comparison of terms] n: Naturals
true | -Sum(p(i)*log(p(i)), (i, 1, n)) >= -log(MaxOver(p(i), (i, 1, n))) | {LAW}
true | Derivative(log(Sum(exp(h*z(i)), (i, 1, n))), h) = Sum(z(i)*exp(h*z(i)), (i, 1, n))/Sum(exp(h*z(i)), (i, 1, n))
[a special case]
true | c <= 2*sqrt(a*b) | a > 0; b > 0; ForAll(c <= a/s + b*s, (s, Interval.open(0, oo)))
true | f(a + b) > 4 | ForAll(f(x + y) = f(x)*f(y), (x, Reals), (y, Reals)); f(a) > 2; f(b) > 2
[z3]
true | b^2 <= a*c | ForAll(a*s^2 + 2*b*s + c >= 0, (s, Reals))
true | x <= y | ForAll(x <= y + e, (e, Interval.open(0, oo)))
true | ForAll(Exists(y^3 + y = x, (y, Reals)), (x, Reals))
true | (u + v + z)^33 < (u + v + w + 1)^55 | 0 < u < v; 0 < z; z + 1 < w
[a certificate of positivity]
true | a^4*b + b^4*c + c^4*d + d^4*a >= a*b*c*d*(a + b + c + d) | {POSITIVE}; d > 0
[a textbook lemma] f: Function(Vector(d)); x z: Vector(d); p: Vector(n)
true | f(x) - f(z) >= mu/2*norm(x - z)^2 | mu > 0; strongly_convex(f, mu); ForAll(f(z) <= f(u), (u, Vector(d)))
""")

# No proof needs the last hypothesis, whose sums may not even be taken apart.
CLUTTERED = parse("""
[cluttered] A: Matrix(n, n); x: Vector(n); q: Sequence(Vector(n)); k: Naturals
true | det(A^k) = det(A)^k | ForAll(c(j) > 0, (j, 1, 3)); Sum(sqrt(c(j))*q(j), (j, 1, 3)) = x
true | det(A.T*A) = det(A)^2 | Sum(norm(q(j))/c(j), (j, 1, k + 1)) <= Sum(norm(q(j))/c(j), (j, 1, k)) + 1
""")

FALSE = parse("""
[false] T: Naturals; f: Function(Vector(d)); x: Vector(d); L: Reals
false | Exists(ForAll(u*y >= 1, (y, Interval.open(0, oo))), (u, Reals))
false | b^2 < a*c | ForAll(a*s^2 + 2*b*s + c >= 0, (s, Reals))
false | a(T) >= T | a(1) = 1; ForAll(a(t + 1) = (1 + sqrt(1 + 4*a(t)^2))/2, (t, 1, oo))
false | norm(grad(f, x - grad(f, x)/L)) <= norm(grad(f, x)) | L > 0; smooth(f, L)
""")


@pytest.mark.parametrize("case", BY_RULE, ids=str)
def test_it_is_proved_by_its_method(case):
    outcome = case.settle()
    assert outcome.verdict == "proved", outcome.reason
    assert case.kind in outcome.reason


@pytest.mark.parametrize("case", [*FALSE, *CLUTTERED, *load("families")[::8]], ids=str)
def test_it_is_settled(case):
    outcome = case.settle()
    assert outcome.verdict == case.expected, outcome.reason


def test_an_open_question_says_what_was_tried_and_what_would_help():
    (case,) = parse("[open] n: Naturals\ntrue | Exists(ForAll(x(i) <= x(k), (i, 1, n)), (k, 1, n))")
    outcome = case.settle()
    assert outcome.verdict == "inconclusive"
    assert "lemmas on sums and maxima" in outcome.reason
    assert "would help" in outcome.reason
    assert f"{outcome.met} of the {outcome.tried} instances tried met" in outcome.reason
    assert outcome.met > 20
