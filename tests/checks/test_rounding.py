"""Neither rounding nor a tolerance decides an instance of a claim."""

import numpy as np
import pytest
import sympy
from sympy import Eq, exp, log, sqrt

from porism.checks.exact import Exact
from porism.checks.numeric import Numeric
from porism.language import Family, Sum
from tests.checks.test_hypotheses import AGAINST, FOR, UNDECIDING, standing

x = sympy.Symbol("x")
IDLE = ("instance", "agrees", True)


@pytest.mark.parametrize(
    ("claim", "given", "values", "tolerance", "expected"),
    [
        ((exp(x) - 1) / x >= 1, x > 0, np.logspace(-14, 0, 30), {"rtol": 1e-9}, FOR),
        ((exp(x) - 1) / x >= 1.1, x > 0, np.logspace(-14, 0, 30), {"rtol": 1e-9}, AGAINST),
        ((exp(x) - 1) / x <= 0.5, x > 0, [1e-18], {"rtol": 1e-9}, IDLE),
        (log(1 + exp(x)) <= x + 1, x > 0, [1.0, 1000.0], {"rtol": 1e-9}, UNDECIDING),
        (1000 * x >= 0, x >= 0, [-1e-7, 2.0], {"atol": 1e-6}, UNDECIDING),
        (1000 * x <= 1, x >= 0, [-1e-7, 2.0], {"atol": 1e-6}, AGAINST),
        (sqrt(1 - x) <= 1, x <= 1, 1 + 2.3e-16, {"rtol": 1e-9}, UNDECIDING),
        (1 / (1 - x) >= 0, x <= 1, 1.0, {"rtol": 1e-9}, AGAINST),
        (x <= 0, exp(x) - 1 <= 0, 1e-18, {"rtol": 1e-9}, UNDECIDING),
        (x <= 0, exp(x) - 1 <= 0, [-1.0, 1e-18], {"rtol": 0}, UNDECIDING),
        (x <= -1, exp(x) - 1 <= 0, [-0.5, 1e-18], {"rtol": 1e-9}, AGAINST),
        (x <= 1, Eq(x**2, 2), 2**0.5, {"rtol": 1e-9}, AGAINST),
        (Eq(x**2, 2 * x**2), x > 0, 1e-4, {"atol": 1e-6}, IDLE),
        (Eq((x + 1) * (x - 1) - x**2 + 1, 0), x > 0, 0.1, {"atol": 1e-6}, FOR),
    ],
    ids=str,
)
def test_an_instance_in_floats(record, claim, given, values, tolerance, expected):
    numeric, evidence = record(Numeric, claim, given=[given])
    numeric.instance("it", at={x: values}, **tolerance)
    assert standing(evidence) == expected


def test_cancellation_in_a_family_decides_nothing(record):
    v, i = Family("v", size=2), sympy.Symbol("i")
    numeric, evidence = record(Numeric, Sum((exp(v(i)) - 1) / v(i), (i, 1, 2)) <= 0.5)
    numeric.instance("it", at={v: [1e-18, 2e-18]}, rtol=1e-9)
    assert standing(evidence) == IDLE


@pytest.mark.parametrize("claim", [x <= 0, "it is not positive"], ids=str)
def test_a_comparison_past_a_hypothesis_that_only_cancels_contradicts_nothing(record, claim):
    numeric, evidence = record(Numeric, claim, given=[exp(x) - 1 <= 0])
    numeric.at_most("it", 1e-18, 0, at={x: 1e-18}, atol=0)
    assert standing(evidence) == UNDECIDING


def test_no_exact_result_stands_at_a_float(record):
    exact, _ = record(Exact, sqrt(1 - x) >= 0, given=[x <= 1])
    with pytest.raises(TypeError, match="x has floats"):
        exact.holds("it", False, at={x: 1 + 2.3e-16}, covers="instance")
