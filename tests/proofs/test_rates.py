import random

import pytest
import sympy
from sympy import Implies, log, oo
from sympy.stats import Expectation, Normal, Variance
from sympy.stats.rv import RandomSymbol

from porism import decide
from porism.checks.symbolic import Symbolic
from porism.language import Eq, Family, ForAll
from porism.probability import SampleMean
from porism.rates import BigO, BigOmega, BigTheta, ForSomeConstant

C, d, n, x = sympy.symbols("C d n x")
SIZES = {d: sympy.Naturals, n: sympy.Naturals}
FAR = {"limit": {n: oo}, "constant_depends_on": []}


def rate(f, g, *parameters, order=BigO, limit=None):
    return order(f, g, limit=limit or {n: oo}, constant_depends_on=parameters)


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (rate(1 / n + d / n, d / n), "proved"),
        (rate(1 / n + d / n, 1 / n), "refuted"),
        (rate(1 / n + d / n, 1 / n, d), "proved"),
        (rate(log(n) / n, 1 / n), "refuted"),
        (rate(1 / n, log(n) / n, order=BigOmega), "refuted"),
        (rate(1 / n**2, 1 / n, order=BigTheta), "refuted"),
        (rate(sympy.sin(x), x, order=BigTheta, limit={x: 0}), "proved"),
        (ForSomeConstant(C, d + n <= C * d * n, limit=None, constant_depends_on=[]), "proved"),
    ],
    ids=str,
)
def test_decide_finds_a_constant_or_a_family(statement, verdict):
    assert decide(statement, domains=SIZES, timeout=60).verdict == verdict


def test_the_limit_and_the_constants_parameters_are_printed():
    latex = decide(rate(d / n, 1 / n, d), domains=SIZES).latex
    assert r"n \to \infty" in latex
    assert r"depends on } d" in latex


def test_a_rate_must_name_its_limit_and_parameters():
    with pytest.raises(TypeError, match="needs limit="):
        BigO(d / n, 1 / n)
    with pytest.raises(ValueError, match="cannot depend on n"):
        rate(1, 1 / n, n)


def test_a_constant_may_use_only_what_the_statement_allows(record):
    symbolic, _ = record(Symbolic, rate(d / n, 1 / n), domains=SIZES)
    for hint in (
        {"constant": d},
        {"constant": 1, "beyond": d},
        {"constant": sympy.Function("f")(0)},
    ):
        with pytest.raises(ValueError, match="lets it depend on nothing"):
            symbolic.prove(**hint)


@pytest.mark.parametrize("of_a_matrix", [True, False])
def test_a_constant_may_be_made_of_a_matrix_or_a_family(record, of_a_matrix):
    M, b = sympy.MatrixSymbol("M", d, d), Family("b", size=d)
    allowed, size = (M, sympy.Trace(M) ** 2) if of_a_matrix else (b, b(1) ** 2)
    symbolic, _ = record(Symbolic, rate(size / n, 1 / n, allowed), domains=SIZES)
    assert symbolic.prove(constant=size)
    symbolic, _ = record(Symbolic, rate(size / n, 1 / n, d), domains=SIZES)
    with pytest.raises(ValueError, match="lets it depend on d"):
        symbolic.prove(constant=size)


def test_a_bad_constant_is_a_gap_and_no_refutation(record):
    symbolic, evidence = record(Symbolic, rate(5 / n, 1 / n), domains=SIZES)
    assert not symbolic.prove(constant=4)
    assert (evidence[-1].covers, evidence[-1].outcome) == ("step", "disagrees")


def test_a_threshold_that_is_undefined_somewhere_is_a_gap(record):
    symbolic, evidence = record(Symbolic, rate(1 / (x * n + 1), 1 / n, x), given=[x >= 0])
    symbolic.prove(constant=1 / x, beyond=1 / x)
    assert any((item.covers, item.outcome) == ("step", "disagrees") for item in evidence)


@pytest.mark.parametrize(
    ("statement", "given", "family", "outcome"),
    [
        (rate(d / n, 1 / n), [], {d: n}, "disagrees"),
        (rate(d / n, 1 / n), [d <= 5], {d: n}, "inconclusive"),
        (rate(d / n, 1 / n), [], {d: n / 2}, "inconclusive"),
        (rate(d / n, 1 / n), [], {d: 7}, "inconclusive"),
        (rate(d * sympy.Max(3 - n, 0), 1), [], {n: 1}, "inconclusive"),
    ],
)
def test_a_family_must_be_admissible_and_reach_the_limit(record, statement, given, family, outcome):
    symbolic, evidence = record(Symbolic, statement, given=given, domains=SIZES)
    symbolic.prove(family=family)
    assert evidence[-1].outcome == outcome


def test_a_family_holds_the_constants_parameters_fixed(record):
    symbolic, _ = record(Symbolic, rate(d / n, 1 / n, d), domains=SIZES)
    with pytest.raises(ValueError, match="must hold it fixed"):
        symbolic.prove(family={d: n})


@pytest.mark.parametrize("seed", range(10))
def test_generated_power_laws_are_never_misjudged(seed):
    rng = random.Random(seed)
    a, b, c, e = (rng.randint(0, 2) for _ in range(4))
    statement = rate(rng.randint(1, 9) * d**a / n**b, d**c / n**e)
    verdict = decide(statement, domains=SIZES, timeout=60).verdict
    assert verdict == ("proved" if a <= c and b >= e else "refuted")


@pytest.mark.parametrize(
    ("statement", "given", "verdict"),
    [
        (rate(n**2, n), [n <= 10**40], "inconclusive"),
        (rate(n**2, n, d), [n <= d], "inconclusive"),
        (ForSomeConstant(C, Implies(n <= 2, n <= C), **FAR), [], "inconclusive"),
        (ForSomeConstant(C, Implies(n >= 2, 1 <= C * n), **FAR), [], "proved"),
        (rate(1, x, limit={x: 0}), ["x >= 1/2"], "inconclusive"),
        (rate(x, 1 / n), [sympy.Eq(x, 1 / (n + d)), d >= n, n >= 7], "proved"),
    ],
    ids=str,
)
def test_the_hypotheses_must_let_the_limit_be_approached(statement, given, verdict):
    assert decide(statement, domains=SIZES, assume=given, timeout=60).verdict == verdict


f, i, A, Y = (
    sympy.Function("f"),
    sympy.Symbol("i"),
    sympy.MatrixSymbol("A", n, n),
    RandomSymbol("Y"),
)
a, B = Family("a", size=n, domain=sympy.Interval(0, 1)), sympy.MatrixSymbol("B", d, d)
CAPPED = [
    [sympy.Sum(1, (i, 1, n)) <= 2],
    [sympy.Sum(a(i) ** 2 + 1, (i, 1, n)) <= 2],
    [ForAll(f(i) <= 2, (i, sympy.Reals)), n <= f(n)],
    [ForAll(i <= 2, (i, 1, n))],
    [n <= 2 * a(n)],
    [Expectation(Y**2) <= 2 - n],
    [Expectation(Normal("V", n, 1)) <= 2],
    [sympy.Trace(A.T * A) <= 2 - n],
]


@pytest.mark.parametrize("given", CAPPED, ids=str)
def test_a_cap_on_the_limit_is_not_overlooked(record, given):
    symbolic, evidence = record(Symbolic, rate(n, 1), given=given, domains=SIZES)
    symbolic.prove(constant=2, timeout=1)
    assert not any((item.covers, item.outcome) == ("statement", "agrees") for item in evidence)


@pytest.mark.parametrize(
    ("small", "given"),
    [
        (f(n), [0 <= f(n), f(n) <= 1 / n]),
        (a(n) / n, []),
        (a(1), [ForAll(a(i) <= 1 / n, (i, 1, n))]),
        (1 / n, [n >= Expectation(Y**2)]),
        (1 / n, [n >= sympy.Trace(B)]),
        (Variance(SampleMean(Y, n)), [Variance(Y) <= 1]),
    ],
    ids=str,
)
def test_families_and_moments_leave_the_limit_within_reach(small, given):
    assert decide(rate(small, 1 / n), domains=SIZES, assume=given).verdict == "proved"


def test_a_limit_that_may_be_out_of_reach_is_one_unchecked_step(record):
    square = Expectation(Y**2)
    symbolic, evidence = record(Symbolic, rate(square, 1 / n), given=[square <= 1 / n])
    assert symbolic.prove(constant=1)
    assert [item.outcome for item in evidence].count("unchecked") == 1
    assert (evidence[-1].covers, evidence[-1].outcome) == ("derivation", "agrees")


def test_a_step_does_not_put_the_limit_out_of_reach(record):
    size = sympy.Symbol("s", positive=True)
    spread = Variance(SampleMean(size * Normal("Z", 0, 1), n))
    symbolic, evidence = record(Symbolic, rate(spread, 1 / n, size), domains=SIZES)
    assert symbolic.prove(using=[symbolic.step("its value", Eq(spread, size**2 / n))])
    assert (evidence[-1].covers, evidence[-1].outcome) == ("statement", "agrees")


def test_a_constant_that_empties_the_premise_shows_no_conflict():
    bound = ForSomeConstant(C, Implies(x >= C, x <= 9 * C), limit=None, constant_depends_on=[])
    assert decide(bound, assume=[x > 0, x < 1], timeout=60).verdict != "vacuous"


def test_a_constant_cannot_reach_the_limit_through_a_law(record):
    mean = Expectation(Normal("V", n, 1))
    symbolic, _ = record(Symbolic, rate(n, 1, mean), domains=SIZES)
    assert not symbolic.prove(constant=mean, beyond=1)
