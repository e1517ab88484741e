"""A name means the same in a string and as an object, and every subject is one kind of problem."""

import pickle

import pytest
import sympy
from sympy import stats

import porism.language
import porism.matrices
from porism.prover import decide, typeset
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.rates import with_constant
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import number
from porism.prover.terms.functions import to_core
from porism.rates import BigO, BigOmega, ForSomeConstant

NAMES = {name: sympy.Symbol(name) for name in "Cijnwxy"}
NAMES |= {name: sympy.MatrixSymbol(name, NAMES["n"], NAMES["n"]) for name in "AB"}
C, n, x = (NAMES[name] for name in "Cnx")
SHAPES = dict.fromkeys("AB", "Matrix(n, n)")


def as_object(text):
    return eval(text, vars(sympy) | vars(porism.language) | vars(porism.matrices) | NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "ForAll(Exists(Implies(i < j, Not(x > j)), (j, i, n)), (i, 1, n), (x, Reals))",
        "ForAll(i <= j, (i, 1, j), (j, 1, n))",
        "Count(i < j, (i, 1, j), (j, 1, n)) <= MaxOver(relu(i), (i, 1, n))",
        "Chance(w > y, (w, Bernoulli(x)), (y, Bernoulli(x))) <= Indicator(x > 0)",
        "Contains(Piecewise((x, x > 0), (y, True)), Union(Interval(0, 1), Range(3, 9, 2)))",
        "Derivative(sin(x), (x, 2)) < Limit(sigmoid(y), y, x, '-')",
        "Integral(softplus(y), (y, 0, x)) > Product(i, (i, 1, n))",
        "loewner(Block([[A, B], [B, A]]), kron(ones(2, 2), hadamard(A, inverse(B))))",
        "psd(Sum(Gradient(frobenius(A), A), (i, 1, n)))",
    ],
)
def test_a_string_and_an_object_are_one_term(text):
    built = as_object(text)
    assert read_problem(built, SHAPES, ()).statement is read_problem(text, SHAPES, ()).statement
    assert pickle.loads(pickle.dumps(built)) == built


def test_laws_and_rates_travel_in_the_problem():
    tail = stats.Probability(stats.Normal("Z", 0, x) > n)
    problem = read_problem(BigOmega(1, tail, limit={n: sympy.oo}, constant_depends_on=[x]), {}, ())
    assert list(map(str, problem.hypotheses)) == [
        *("Z ~ gaussian(0, x)", "x in Reals", "n in Reals", "x > 0")
    ]
    assert str(problem.order.bound).endswith("<= C*Abs(1)")
    assert pickle.loads(pickle.dumps(problem)) == problem


def test_the_constant_of_a_rate_is_no_variable_of_the_hypotheses():
    rate = ForSomeConstant(C, x <= C, limit=None, constant_depends_on=[])
    assert str(read_problem(rate, None, [C > x]).order.bound) == "x <= C'"
    assert typeset(rate, assume=[C > x])[0].startswith(r"\exists C':")


def test_a_rate_is_the_whole_statement():
    rate = BigO(1, n, limit=None, constant_depends_on=[])
    for statement, assume in ((porism.language.Not(rate), []), (x > 0, [rate])):
        with pytest.raises(ValueError, match="must be the whole statement"):
            read_problem(statement, None, assume)


@pytest.mark.parametrize(
    "text",
    [
        "Exists(A*B = B*A, (n, 1, 1))",
        "Sum(det(A), (n, 1, 1)) = Sum(trace(A), (n, 1, 1))",
        "ForAll(convex(f), (n, 1, 1))",
        "ForAll(Exists(X = X.T, (k, 1, 1)), (X, Matrix(k, k)))",
    ],
)
def test_no_binder_varies_the_size_of_what_is_given(text):
    with pytest.raises(ValueError, match="so it cannot be bound"):
        read_problem(text, SHAPES | {"f": "Function(Vector(n))"}, ())
    read_problem("ForAll(X = X, (n, 1, 3), (X, Matrix(n, n)))", None, ())


def test_a_range_takes_its_steps_from_its_first_integer():
    assert decide("ForAll(x > 100, (x, Range(1/2, 5, 2)))", timeout=60).verdict == "refuted"
    assert decide("ForAll(x != 2, (x, Range(1/2, 5, 2)))", timeout=60).verdict == "proved"


def test_a_symbol_that_is_zero_is_no_other_number():
    zero = sympy.Symbol("z", zero=True)
    assert decide(sympy.Le(zero, 0, evaluate=False), timeout=60).verdict == "proved"


def test_a_definition_takes_a_matrix_only_in_the_shape_of_its_parameter():
    rows, other = sympy.symbols("rows other")
    v, w = sympy.MatrixSymbol("v", rows, 1), sympy.MatrixSymbol("w", other, 1)
    length = porism.language.Definition("length", (rows, v), porism.matrices.norm(v))
    assert decide(length(other, 2 * w) >= 0).verdict == "proved"
    for argument in (w * w.T, w, rows):
        with pytest.raises(ValueError, match="v in length has the shape"):
            length(rows, argument)


def test_a_definition_may_multiply_matrices():
    Definition, matrices, d = porism.language.Definition, porism.matrices, sympy.Symbol("d")
    X, y = sympy.MatrixSymbol("X", n, d), sympy.MatrixSymbol("y", n, 1)
    w, v = (sympy.MatrixSymbol(name, d, 1) for name in "wv")
    loss = Definition("loss", w, matrices.norm(X * w - y) ** 2)
    is_fit = Definition("is_fit", w, porism.language.Eq(X.T * X * w, X.T * y))
    assert decide(loss(w) <= loss(v), assume=[is_fit(w)], timeout=60).verdict == "proved"
    assert decide(loss(w) < loss(v), assume=[is_fit(w)], timeout=60).verdict == "refuted"
    assert decide(loss(w) <= loss(v), timeout=60).verdict == "refuted"


def test_a_definition_may_be_a_matrix_and_is_undefined_where_its_body_is():
    A, B = NAMES["A"], NAMES["B"]
    back = porism.language.Definition("back", A, porism.matrices.inverse(A.T * A) * A.T)
    undoes = porism.language.Eq(back(B) * B, sympy.Identity(n))
    assert decide(undoes, assume=[sympy.Q.invertible(B)], timeout=60).verdict == "proved"
    assert decide(undoes, timeout=60).verdict == "refuted"


@pytest.mark.parametrize("point", [sympy.oo, 0])
def test_a_given_constant_asks_of_a_rate_what_the_kernel_would(point):
    def normal(problem):
        formulas = (problem.statement, *problem.assumptions)
        return [Facts().plain.formula(to_core(formula)) for formula in formulas]

    scope, three = {"limit": {n: point}, "constant_depends_on": []}, sympy.Integer(3)
    for rate in (BigO(x, n, **scope), BigOmega(x, n, **scope), ForSomeConstant(C, x < C, **scope)):
        given = read_problem(rate.with_constant(three), None, rate.near_the_limit(three))
        assert normal(given) == normal(with_constant(read_problem(rate, None, ()), number(3)).main)
