import random

import pytest
import sympy
from sympy import Interval, Rational, exp, log, oo
from sympy.stats import Bernoulli, FiniteRV, Normal, Variance
from sympy.stats import Expectation as E
from sympy.stats import Probability as P
from sympy.stats.rv import RandomSymbol

from porism import decide
from porism.checks.symbolic import UNJOINED, Symbolic
from porism.language import Family, ForAll, Indicator, Piecewise, relu
from porism.probability import (
    SampleMean,
    bernstein,
    chernoff,
    hoeffding,
    jensen,
    markov,
    monotonicity,
    union_bound,
)
from porism.rates import BigO

n, s, t = sympy.symbols("n s t")
Y, Z = RandomSymbol("Y"), Normal("Z", 0, 1)
FAR = abs(SampleMean(Y, n) - E(Y)) >= t
SPREAD = (Y - E(Y)) ** 2 >= t**2
HOEFFDING = P(FAR) <= 2 * exp(-2 * n * t**2), hoeffding(FAR, between=(0, 1))

USES = {
    "Hoeffding": (*HOEFFDING, [Y >= 0, Y <= 1, t > 0], [Y >= 0, t > 0]),
    "Chebyshev": (P(SPREAD) <= Variance(Y) / t**2, markov(SPREAD), [t > 0], [t >= 0]),
    "Markov": (P(Y >= t) <= E(Y) / t, markov(Y >= t), [Y >= 0, t > 0], [t > 0]),
    "Jensen": (
        E(log(Y)) <= log(E(Y)),
        jensen(log, Y, on=Interval.open(0, oo), concave=True),
        [Y > 0],
        [Y > -1],
    ),
    "Jensen with a kink": (
        abs(E(Y)) * s <= E(abs(Y) * s),
        jensen(lambda u: s * abs(u), Y),
        [s > 0],
        [],
    ),
    "Chernoff": (
        P(Z >= t) <= exp(-(t**2) / 2),
        chernoff(Z >= t, rate=t, log_mgf=s * t**2),
        [t > 0, sympy.Eq(2 * s, 1)],
        [t > 0, sympy.Eq(3 * s, 1)],
    ),
    "monotonicity": (E(Y**2) <= E(Y), monotonicity(Y**2, Y), [Y >= 0, Y <= 1], [Y >= 0]),
}


@pytest.mark.parametrize(("statement", "rule", "enough", "too_little"), USES.values(), ids=USES)
def test_a_rule_serves_only_where_its_hypotheses_hold(record, statement, rule, enough, too_little):
    symbolic, evidence = record(Symbolic, statement, given=enough, domains={n: sympy.Naturals})
    assert symbolic.prove(using=[rule]), evidence[-1].summary()
    assert evidence[-1].covers == "statement"

    symbolic, evidence = record(Symbolic, statement, given=too_little, domains={n: sympy.Naturals})
    assert not symbolic.prove(using=[rule])
    gap = next(item for item in evidence if item.outcome != "agrees")
    assert (gap.covers, gap.outcome) == ("step", "disagrees")
    assert gap.label == f"A hypothesis of: {rule.label}"
    assert gap.witness


def test_a_rule_cannot_smuggle_in_what_its_law_presupposes(record):
    symbolic, _ = record(Symbolic, s > 0)
    assert not symbolic.prove(using=[markov(Normal("V", 0, s) ** 2 >= 1)])


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: hoeffding(SampleMean(Y, n) ** 2 >= t, between=(0, 1)),
        lambda: hoeffding(SampleMean(Y, n) + Z >= t, between=(0, 1)),
        lambda: hoeffding(FAR, between=(0, Y)),
        lambda: markov(Y >= Z),
        lambda: jensen(lambda u: Z * u**2, Y),
        lambda: jensen(lambda u: E((u - Z) ** 2), Z),
    ],
)
def test_randomness_in_the_wrong_place_is_refused(misuse):
    with pytest.raises(ValueError, match=r"random|SampleMean"):
        misuse()


@pytest.mark.parametrize(
    ("function", "is_convex"),
    [
        (lambda u: -Indicator(u >= 1), False),
        (lambda u: Piecewise((u**2, u > 0), (-1, True)), False),
        (lambda u: Indicator(u >= 1), True),
        (lambda u: relu(2 * u - 1), True),
    ],
)
def test_jensen_sees_a_jump_at_an_end_of_the_interval(record, function, is_convex):
    symbolic, _ = record(Symbolic, function(E(Y)) <= E(function(Y)), given=[Y >= 0, Y <= 1])
    assert symbolic.prove(using=[jensen(function, Y, on=Interval(0, 1))]) is is_convex


def test_jensen_takes_no_power_that_may_jump_at_an_end():
    rule = jensen(lambda u: s**u, Y, on=Interval(0, oo), concave=True)
    bases = [h for h in rule.hypotheses if h.has(sympy.Gt(s, 0))]
    assert [decide(h, assume=[sympy.Eq(s, 0)]).verdict for h in bases] == ["refuted"]


def test_jensen_averages_the_function_whose_convexity_it_asks_for(record):
    symbolic, _ = record(Symbolic, Variance(Y) <= 0)
    assert not symbolic.prove(using=[jensen(lambda u: (u - E(u)) ** 2, Y, concave=True)])


@pytest.mark.parametrize(
    ("function", "points"),
    [(sympy.Function("f"), 3), (Family("f", size=sympy.Reals), 3), (relu, 2)],
    ids=["undefined", "family", "written down"],
)
def test_midpoints_make_no_arbitrary_function_convex(function, points):
    convex = next(h for h in jensen(function, Y).hypotheses if isinstance(h, ForAll))
    assert len(convex.variables) == points


def test_a_rule_does_not_give_its_constants_a_value(record):
    symbolic, _ = record(Symbolic, s > 0, given=[s**2 >= 100], domains={n: sympy.Naturals})
    event = SampleMean(Bernoulli("B", Rational(1, 2)), n) >= 1
    assert not symbolic.prove(using=[chernoff(event, rate=1, log_mgf=2 * log(s))])


@pytest.mark.parametrize("seed", range(10))
def test_the_rules_hold_on_exact_finite_laws(seed):
    rng = random.Random(seed)
    values, weights = rng.sample(range(6), 3), [rng.randint(1, 9) for _ in range(3)]
    y = FiniteRV("F", {v: Rational(w, sum(weights)) for v, w in zip(values, weights, strict=True)})
    scale, size = rng.choice([-2, 1, 3]), Rational(rng.randint(3, 12), 4)
    side = scale * (SampleMean(y, rng.randint(1, 5)) - E(y)) + Rational(rng.randint(-1, 1), 2)
    event = rng.choice([side >= size, side < -size, abs(side) > size])
    for rule in (
        hoeffding(event, between=(min(values), max(values))),
        bernstein(event, within=5, variance=Variance(y)),
        chernoff(event, rate=Rational(1, 4), log_mgf=Rational(25, 128)),
        markov(y**2 >= size),
        union_bound((y > 3) | (y < size)),
        jensen(exp, y),
    ):
        for statement in (*rule.obligations(), rule.conclusion):
            assert decide(statement, timeout=60).verdict == "proved", (rule.label, statement)


MEAN_OF_Y, X = SampleMean(Y, n), Normal("X", 0, 1)


@pytest.mark.parametrize(
    ("event", "given", "verdict"),
    [
        (MEAN_OF_Y >= 2, [Y <= 3], "proved"),
        (MEAN_OF_Y >= 2, [Y <= 1], "inconclusive"),
        (X * Z > 0, [], "inconclusive"),
    ],
)
def test_an_open_chance_is_no_sign_that_a_law_meets_a_hypothesis(event, given, verdict):
    decision = decide(P(event) > 0, assume=[*given, P(event) > Rational(3, 4)])
    assert decision.verdict == verdict
    assert ("no law" in decision.reason) == (verdict != "proved")


def test_a_claim_needs_a_law_for_its_hypotheses_although_a_step_does_not(record):
    chance = P(X * Z > 0)
    symbolic, evidence = record(Symbolic, chance > 0, given=[chance > Rational(3, 4)])
    assert not symbolic.prove()
    symbolic.prove(using=[symbolic.step("it is likely", 2 * chance > 1)])
    gaps = [item.label for item in evidence[1:] if item.outcome != "agrees"]
    assert gaps == ["The hypotheses can all be met", UNJOINED]


def test_a_tail_bound_serves_although_its_chance_has_no_exact_value(record):
    event = X**2 * Z**2 >= t
    rate = BigO(P(event), 1 / t, limit={t: oo}, constant_depends_on=[])
    for states in (P(event) <= 1 / t, rate):
        symbolic, evidence = record(Symbolic, states, given=[t > 0])
        assert symbolic.prove(using=[markov(event)])
        assert {item.outcome for item in evidence} == {"agrees"}
