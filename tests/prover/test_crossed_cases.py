"""Statements in which two features cross, each of which once got a wrong verdict."""

import pytest
import sympy
from sympy import I, Interval, Limit, Rational, log, oo, pi, sin, sqrt
from sympy.matrices.expressions import MatrixSet
from sympy.stats import Bernoulli, Expectation, FiniteRV, Probability, Rademacher
from sympy.stats.rv import RandomSymbol

from porism.language import And, Definition, Eq, Family, Implies, Indicator, Not, Sum
from porism.matrices import Function, Sequence, Vector, norm
from porism.probability import SampleMean
from porism.prover.driver.engine import settle
from porism.prover.driver.interface import typeset
from porism.prover.kernel.questions import Question
from porism.prover.oracles.evaluation import truth
from porism.prover.oracles.values import Truth
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import call, number
from porism.prover.terms.shapes import identity

k, n, p, s, x, z = sympy.symbols("k n p s x z")
B, R, Y = Bernoulli("B", p), Rademacher("R"), RandomSymbol(sympy.Symbol("Y"))

converges = Definition("converges", s, sympy.Lt(Sum(k**-s, (k, 1, oo)), oo, evaluate=False))
large = Definition("large", s, s > 5)
grows = Definition("grows", s, Implies(s > 5, s**2 > 25))
count = Definition("count", n, Sum(1, (k, 1, n)))
both = Definition("both", (x, z), And(Eq(log(x), log(x)), Eq(z, z)))


def verdict(statement, *assume, domains=None):
    return settle(read_problem(statement, domains, assume), 2.0).verdict


@pytest.mark.parametrize(
    ("expected", "statement", "assume"),
    [
        ("proved", "Count(ForAll(x > 1, (x, Interval(x, 9))), (x, 2, 3)) = 2", []),
        ("refuted", "Count(ForAll(x > 1, (x, Interval(x, 9))), (x, 2, 3)) = 0", []),
        ("refuted", "Mean(1, (w, Iid(Bernoulli(1/2), 3/2))) = 1", []),
        ("refuted", "Mean(1, (w, Iid(Bernoulli(1/2), -1))) = 1", []),
        ("proved", converges(2), []),
        ("proved", Not(converges(1)), []),
        ("proved", large(Sum(1 / k, (k, 1, oo))), []),
        ("refuted", x > 0, [converges(2)]),
        ("proved", grows(x + 1), [x < 5]),
        ("vacuous", grows(x + 1), [x < 4]),
        ("vacuous", grows(R), []),
        ("proved", "Implies(Sum(1/k, (k, 1, oo)) > x, x**2 >= 0)", []),
        ("refuted", Eq(Expectation(SampleMean(B * log(B), 2)), 0), [Eq(2 * p, 1)]),
        ("proved", Eq(Expectation(SampleMean(1 / B, 2)), 1), [Eq(p, 1)]),
        ("proved", Eq(Expectation(FiniteRV("F", {1 / x: p, 0: 1 - p})), 0), [Eq(p, 0)]),
        ("proved", Expectation(1 / Y) ** 2 >= 0, []),
        ("refuted", Probability(Y > 1 / x) >= 0, []),
        ("refuted", Expectation(Sum(Y / x, (k, 1, 2))) ** 2 >= 0, []),
        ("refuted", Expectation(1 / Y) <= 1 / Expectation(Y), [Y > 0]),
    ],
    ids=str,
)
def test_it_gets_its_verdict(expected, statement, assume):
    assert verdict(statement, *assume) == expected


@pytest.mark.parametrize(
    ("wrong", "statement", "assume"),
    [
        ("refuted", "Sum(1/k, (k, 1, oo)) > Abs(z)", ["z in Complexes"]),
        ("vacuous", "x > 0", ["Integral(1/t, (t, 1, oo)) > Abs(I)"]),
        ("refuted", Eq(Indicator(converges(2)), 1), []),
        ("proved", both(-1, I), []),
        ("refuted", Eq(Expectation(sqrt(R)), (1 + I) / 2), []),
        ("refuted", Expectation(Y) * Expectation(1 / Y) >= 1, [Y >= 0]),
        ("refuted", Expectation(log(Y)) <= log(Expectation(Y)), []),
        ("proved", Expectation(log(-1 - Y**2)) ** 2 >= 0, []),
    ],
    ids=str,
)
def test_it_does_not_get_the_wrong_one(wrong, statement, assume):
    assert verdict(statement, *assume) != wrong


def test_a_law_in_a_domain_presupposes_what_it_does_elsewhere():
    assert verdict(p <= 1, domains={x: Interval(Expectation(B), 5)}) == "proved"


def test_a_definition_takes_sequences_and_functions_of_its_own_shapes():
    """The norm of a column is its Frobenius norm, and that of a square matrix is not."""
    columns, squares = Vector(n), MatrixSet(n, n, sympy.Reals)
    v, f, a = Sequence(columns).symbol("v"), Function(columns).symbol("f"), Family("a", size=n)
    length = Definition("length", v, norm(v(0)))
    value = Definition("value", f, f(columns.symbol("u")))
    first = Definition("first", a, a(1))
    assert verdict(length(Sequence(columns).symbol("w")) >= 0) == "proved"
    wrong = [(length, Sequence(squares).symbol("M")), (value, Function(squares).symbol("g"))]
    for definition, argument in [*wrong, (length, a), (value, a), (first, v), (first, f)]:
        with pytest.raises(ValueError, match="shape"):
            definition(argument)


def test_the_terms_of_a_sum_have_one_shape():
    with pytest.raises(ValueError, match="one shape"):
        verdict("Sum(Identity(k), (k, 2, 1)) = 0")


@pytest.mark.parametrize(
    ("body", "is_sequence"),
    [
        (count(n), True),
        (Sum(Sum(1, (k, 1, n)), (s, 1, 2)), True),
        (Sum(Sum(1, (k, 1, n)), (n, 1, 2)), False),
    ],
    ids=str,
)
def test_a_limit_is_that_of_a_sequence_wherever_its_variable_ends_a_sum(body, is_sequence):
    limit = Limit(sin(pi * n) + body / n, n, oo)
    for side in (limit, Definition("named", (), limit)()):
        read = Question(read_problem(Eq(side, Rational(1)), None, ())).statement
        assert (read.args[0].name == "n") == is_sequence


@pytest.mark.parametrize("first", ["a(1)", "relu(x)", "Sum(x, (j, 1, 2))", "x % 2"])
def test_a_first_index_has_its_ceiling_unless_it_is_plainly_whole(first):
    assert "lceil" in typeset(f"ForAll(i in Integers, (i, {first}, 5))")[0]


def test_a_hint_of_another_shape_is_no_instance():
    problem = read_problem("ForAll(trace(A)**3 <= 8*norm(A)**3, (A, Matrix(2, 2)))", None, ())
    formula = Question(problem).statement
    hint = call("scale", number(1), identity(3))
    assert truth(formula, {formula.args[1]: hint}) is Truth.UNKNOWN
