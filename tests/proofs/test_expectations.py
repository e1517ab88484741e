import random

import pytest
import sympy
from sympy import Abs, Eq, Max, Rational, exp, pi, sqrt
from sympy.stats import (
    Bernoulli,
    Binomial,
    Covariance,
    Exponential,
    FiniteRV,
    Normal,
    Rademacher,
    Variance,
)
from sympy.stats import Expectation as E
from sympy.stats import Probability as P
from sympy.stats.rv import RandomSymbol

from porism import decide
from porism.language import And, Family, ForAll, Sum, Table
from porism.probability import AnyOf, SampleMean
from porism.prover.driver.engine import settle
from porism.prover.syntax.problem import read_problem

a, k, m, n, p, s, t = sympy.symbols("a k m n p s t")
X, Z, W = Normal("X", m, s), Normal("Z", 0, 1), Normal("W", 0, 1)
B, K, R = Bernoulli("B", p), Binomial("K", n, p), Rademacher("R")
Y, U = RandomSymbol("Y"), RandomSymbol("U")
b = Family("b", size=2)

TRUE = [
    (Eq(E(X**4), m**4 + 6 * m**2 * s**2 + 3 * s**4), []),
    (Eq(E(X * exp(t * X)), (m + t * s**2) * exp(t * m + t**2 * s**2 / 2)), []),
    (Eq(E(exp(t * Z**2)), 1 / sqrt(1 - 2 * t)), [2 * t < 1]),
    (Eq(E(Max(Z, 0) ** 2), Rational(1, 2)), []),
    (Eq(E(Abs(Z + W)), 2 / sqrt(pi)), []),
    (Eq(Covariance(Z + W, Z - 3 * W), -2), []),
    (Eq(Variance(K), n * p * (1 - p)), []),
    (Eq(E((B * Z + R) ** 2), p + 1), []),
    (Eq(E(1 / B), 1), [Eq(p, 1)]),
    (Eq(P(SampleMean(R, 4) >= 0), Rational(11, 16)), []),
    (Eq(Variance(SampleMean(Y, n)), Variance(Y) / n), []),
    (Eq(P(Y > t) + P(Y <= t), 1), []),
    (P(Y > t + 1) <= P(Y >= t), []),
    (Variance(Y) >= 0, []),
    (Eq(E(b(1) * Normal("V", b(2), 1) + b(R)), b(1) * b(2) + (b(1) + b(-1)) / 2), []),
    (Variance(Y / a + U) >= 0, [a > 0]),
    (Eq(E(FiniteRV("T", dict.fromkeys((0, 1, 2), 1 / 3))), 1), []),
]
FALSE = [
    (Eq(E(X**4), m**4 + 6 * m**2 * s**2 + s**4), []),
    (E(exp(t * Z**2)) > 0, []),
    (Eq(E(Z / a), 0), []),
    (Variance(Y) > 0, []),
    (Variance(Y / a) >= 0, []),
    (Covariance(Y, U) >= 0, []),
    (Eq(E(Y * U), E(Y) * E(U)), []),
    (Eq(E(Y * SampleMean(Y, n)), E(Y**2)), []),
    (P(Y >= t) <= P(Y > t), []),
    (P(Y > 1 / t + 1) <= P(Y >= 1 / t), []),
    (P(AnyOf(Y > t, n)) <= P(Y > t), []),
    (P(SampleMean(Y, n) - E(Y) >= t) <= exp(-4 * n * t**2), [Y >= 0, Y <= 1, t > 0]),
]


@pytest.mark.parametrize(("statement", "assume"), TRUE, ids=str)
def test_true_statements_are_proved(statement, assume):
    assert decide(statement, assume=assume, timeout=60).verdict == "proved"


@pytest.mark.parametrize(("statement", "assume"), FALSE, ids=str)
def test_false_statements_are_refuted(statement, assume):
    assert decide(statement, assume=assume, timeout=60).verdict == "refuted"


def test_what_no_law_can_meet_proves_nothing():
    found = decide(E(Y) >= 7, assume=[E(Y) >= 8, Y <= 1], timeout=20)
    assert found.verdict in ("inconclusive", "vacuous")


@pytest.mark.parametrize(
    ("value", "never", "sometimes"),
    [
        (Y, [Eq(E(Y**2), 0)], [Eq(E(Y), 0)]),
        (SampleMean(Y, n), [Y <= 1], [Y <= 6]),
        (SampleMean(Y, 3) + E(Y), [Y <= 1], [Eq(E(Y), 0)]),
        (SampleMean(a * R, 2), [Eq(a, 5)], [Eq(a, 6)]),
        (SampleMean(a * Z**2, n), [a <= 0], [a <= 1]),
    ],
    ids=str,
)
def test_an_implication_is_proved_only_if_its_premise_can_happen(value, never, sometimes):
    statement = sympy.Implies(value > 5, value > 4, evaluate=False)
    assert decide(statement, assume=never).verdict in ("inconclusive", "vacuous")
    assert decide(statement, assume=sometimes).verdict == "proved"


def test_a_value_that_no_law_gives_is_no_counterexample():
    assert decide(E(Y) ** 2 <= E(Y**2), timeout=4).verdict != "refuted"


def test_an_expectation_that_may_not_exist_is_not_taken_for_zero():
    assert decide(Eq(E(Z / W), 0)).verdict == "inconclusive"


def test_an_average_that_varies_in_a_sum_is_not_one_number():
    statement = Eq(sympy.Sum(E(Y**k), (k, 1, n)), n * E(Y**k))
    assert decide(statement, domains={n: sympy.Naturals, k: sympy.Naturals}).verdict != "proved"


def test_the_law_and_what_it_presupposes_are_printed():
    hypotheses = decide(Eq(E(X), m)).hypotheses
    assert r"X \sim \mathcal{N}\left(m, s^{2}\right)" in hypotheses
    assert "s > 0" in hypotheses


def test_a_bound_of_one_or_more_is_flagged():
    assert "says nothing" in decide(P(Y > t) <= 2 * exp(t**2)).reason
    assert "says nothing" not in decide(P(R > 0) <= Rational(2, 3)).reason


@pytest.mark.parametrize(
    ("statement", "assume", "message"),
    [
        (E(Exponential("T", 1)) > 0, [], "laws are Gaussian or finite"),
        (E(Z) >= 1, [Z >= 1], "cannot restrict Z"),
        (E(Z, Z > 0) > 0, [], "as a ratio"),
        (E(Z) <= sympy.Symbol("Z"), [], "shares its name"),
        (sympy.Sum(E(Normal("V", k, 1)), (k, 1, n)) > 0, [], "may not vary with k"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(statement, assume, message):
    with pytest.raises(ValueError, match=message):
        decide(statement, assume=assume)


def test_a_huge_power_is_given_up_at_once():
    assert "limit" in decide(E((Z + W) ** 1000) > 0).reason


@pytest.mark.parametrize("seed", range(12))
def test_generated_moments_agree_with_quadrature_and_perturbed_ones_do_not(seed):
    rng = random.Random(seed)
    mean, deviation = rng.randint(-2, 2), rng.randint(1, 3)
    masses = {-1: Rational(1, 6), rng.randint(0, 2): Rational(1, 3), 3: Rational(1, 2)}
    gaussian, finite = Normal("G", mean, deviation), FiniteRV("F", masses)
    factors = (rng.randint(1, 3) * gaussian + rng.randint(-3, 3) * finite + a for _ in range(3))
    integrand = sympy.Mul(*factors)
    # Gauss–Hermite quadrature on two points is exact up to degree 3.
    value = sum(
        mass / 2 * integrand.xreplace({gaussian: mean + side * deviation, finite: outcome})
        for outcome, mass in masses.items()
        for side in (1, -1)
    )
    assert decide(Eq(E(integrand), value)).verdict == "proved"
    assert decide(Eq(E(integrand), value + a**2 / 1000)).verdict == "refuted"


def test_gaussian_tails_have_a_closed_form_even_where_the_law_collapses():
    c, u = sympy.symbols("c u")
    G, H = Normal("G", 1, 2), Normal("H", 0, 1)
    tail = sympy.erfc((u - 1) / sympy.sqrt(8)) / 2
    assert decide(sympy.Eq(P(G > u), tail)).verdict == "proved"
    assert decide(sympy.Eq(P(G - 2 * H <= 1), sympy.Rational(1, 2))).verdict == "proved"
    assert decide(sympy.Eq(P(c * H >= 0), sympy.Rational(1, 2))).witness == {"c": 0}


@pytest.mark.parametrize(
    "event", [sympy.log(Z) > 0, Z**2 > sympy.log(a), sqrt(SampleMean(Z**3, n)) > 1], ids=str
)
def test_an_event_that_may_be_undefined_has_no_probability(event):
    assert decide(Eq(P(event) + P(~event), 1, evaluate=False), timeout=60).verdict != "proved"
    assert decide(P(AnyOf(event, 3)) >= 0, timeout=60).verdict != "proved"


@pytest.mark.parametrize(
    ("integrand", "given", "verdict"),
    [
        (exp(Z**2) * (1 + exp(-(Z**2))) - exp(Z**2), [], "proved"),
        (B * exp(Z**2) + Z**2, [Eq(p, 0)], "inconclusive"),
        (a * exp(Z**2) + Z**2, [Eq(a, 0)], "proved"),
        (a * exp(Z**2) + Z**2, [], "refuted"),
    ],
    ids=str,
)
def test_a_divergent_part_refutes_only_if_nothing_cancels_it(integrand, given, verdict):
    statement = Eq(E(integrand), 1, evaluate=False)
    assert decide(statement, assume=given, timeout=3).verdict == verdict


@pytest.mark.parametrize("constant", [sympy.E, pi])
def test_a_mean_is_not_known_by_how_it_prints(constant):
    one, other = (P(SampleMean(c * Y, n) > t) for c in (constant, sympy.Symbol(str(constant))))
    assert decide(Eq(one, other, evaluate=False), timeout=60).verdict == "refuted"


def test_no_symbol_is_taken_for_an_expectation():
    assert decide(Eq(E(Y), sympy.Symbol("E[Y]")), timeout=60).verdict == "refuted"


def test_nor_can_the_domain_of_a_number_restrict_a_law():
    with pytest.raises(ValueError, match="cannot restrict Z"):
        decide(Z >= 0, domains={t: sympy.Interval(0, Z)})


@pytest.mark.parametrize(
    "statement",
    [
        Eq(E(SampleMean(Z / a, n)), 0, evaluate=False),
        SampleMean(Z / a, n) ** 2 >= 0,
        SampleMean(1 / (R + 1), n) ** 2 >= 0,
    ],
    ids=str,
)
def test_a_mean_is_undefined_where_its_term_is(statement):
    assert decide(statement, timeout=60).verdict != "proved"


def test_an_outcome_that_cannot_occur_refutes_nothing():
    assert decide(E(1 / K) <= 1, assume=[Eq(p, 1), n >= 1], timeout=60).verdict == "proved"
    assert decide(E(1 / K) <= 1, assume=[n >= 1], timeout=60).verdict == "refuted"


@pytest.mark.parametrize(
    "x", [Bernoulli("V", 0.8), Binomial("V", 1, 0.8, fail=-1), FiniteRV("V", {0: 0.2, 1: 0.8})]
)
def test_a_float_in_a_law_is_the_decimal_that_was_typed(x):
    assert decide(Eq(P(x < 1), Rational(1, 5))).verdict == "proved"


@pytest.mark.parametrize(("gap", "verdict"), [(1, "proved"), (-1, "inconclusive")])
def test_the_premise_of_an_implication_needs_a_law(gap, verdict):
    statement = sympy.Implies(Eq(E(Y**2), E(Y) ** 2 + gap), E(Y**2) > -2)
    assert decide(statement).verdict == verdict


def test_masses_that_only_nearly_add_up_are_named():
    rough = FiniteRV("F", {0: 0.1234567890123457, 1: 0.8765432109876544})
    with pytest.raises(ValueError, match="probabilities of F miss 1 by"):
        decide(E(rough) >= 0)


def test_a_complex_square_may_have_a_negative_mean():
    assert decide(Eq(E((sympy.I * Y + sympy.I) ** 2), 0), timeout=60).verdict != "proved"


CAPTURING = Table(Sum(t, (m, 1, 2)), (t, sympy.Reals))
UNIT = FiniteRV("F", {sympy.I: Rational(1, 2), -sympy.I: Rational(1, 2)})
NOWHERE = Normal("V", sympy.log(a), 1)


@pytest.mark.parametrize(
    ("wrong", "statement", "assume"),
    [
        ("refuted", Eq(E(exp(Z**2) * Max(a * W, 0)), 0), [Eq(a, 0)]),
        ("refuted", Eq(E(exp(Z**2) * SampleMean(a * W, 2) ** 2), 0), [Eq(a, 0)]),
        ("proved", E(exp(Z**2 + Y)) <= E(exp(Z**2 + Y)) + 1, []),
        ("proved", SampleMean(sympy.log(Y), n) ** 2 >= 0, [Y < 0]),
        ("proved", And(ForAll(E(t * B) <= 0, (t, sympy.Reals)), E(Normal("t", 0, 1)) <= 0), []),
        ("proved", Eq(CAPTURING(E(X)), 3), []),
        ("proved", E(sympy.sin(UNIT * Y) ** 2) >= 0, []),
        ("proved", P(NOWHERE * W > 0) >= 0, [a < 0]),
    ],
    ids=str,
)
def test_a_degenerate_case_draws_no_wrong_verdict(wrong, statement, assume):
    assert settle(read_problem(statement, None, assume), 0.5).verdict != wrong


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        (SampleMean(sympy.log(Y), n) ** 2 >= 0, [Y > 0]),
        (E(exp(Z + Y)) <= E(exp(Z + Y)) + 1, []),
        (Eq(E(NOWHERE), sympy.log(a)), []),
    ],
    ids=str,
)
def test_what_the_hypotheses_let_exist_is_still_proved(statement, assume):
    assert decide(statement, assume=assume, timeout=60).verdict == "proved"
