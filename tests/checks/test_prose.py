"""A formula in prose is printed with the meaning that it is checked with."""

import pytest
import sympy

from porism.declare.prose import mentions_formula, with_formula

SUM = sympy.Symbol("a") + sympy.Symbol("b")


@pytest.mark.parametrize(
    "prose",
    [
        r"$2\formula$",
        r"$\formula\, v$",
        r"$v\,\formula$",
        r"$1 - \formula$",
        r"$1/\formula$",
        r"$\formula^2$",
        r"$\log \formula$",
        r"$\formula \log n$",
        r"$\formula \int f$",
        r"$$\formula \left(1 + x\right)$$",
    ],
)
def test_a_neighbour_that_binds_tighter_gets_the_whole_sum(prose):
    assert with_formula(prose, SUM) == prose.replace(r"\formula", r"\left(a + b\right)")


@pytest.mark.parametrize(
    "prose",
    [
        r"It is $\formula$.",
        r"$$K = \formula.$$",
        r"$x \le \formula \le y$",
        r"$\prod (\formula)$",
        r"$e^{\formula} + 1$",
        r"For \$5, $1 + \formula - c$",
    ],
)
def test_no_brackets_are_added_where_none_are_needed(prose):
    assert with_formula(prose, SUM) == prose.replace(r"\formula", "a + b")


def test_outside_mathematics_the_formula_brings_its_own_dollars():
    assert with_formula(r"For $n$ units it is \formula.", SUM) == "For $n$ units it is $a + b$."


def test_a_longer_macro_is_another_one():
    assert not mentions_formula(r"$\formulas$")
