"""A term means the same on fractions, on balls and on arrays, and where the table says it does."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq, fmpq_mat

from porism.prover.bridges.arrays import Arrays
from porism.prover.bridges.grids import Grid
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import FUNCTIONS as PRIMITIVES
from porism.prover.oracles.values import Truth, Undefined, Unknown, rational
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import OPERATORS, Sort, call, family, number, variable
from porism.prover.terms.definedness import defined
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import lt
from tests.prover.generators import ARITHMETIC, KINKS, ROUNDS, expression, filled

# Floats hold these exactly, so an edge of a domain is the same edge for all.
EDGES = [Fraction(n, 2) for n in (-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6)]
FUNCTIONS = [
    operator
    for operator in OPERATORS.values()
    if operator.spellings and not operator.binds
    if set(operator.takes) == {Sort.NUMBER} and operator.gives is Sort.NUMBER
    if operator.means or operator.needs
]
x, y, a = variable("x"), variable("y"), family("a", 1)


def exactly(term, point):
    """A float, NaN where it is undefined, or None if the evaluator cannot tell."""
    try:
        with ctx.workprec(200):
            if term.sort is Sort.TRUTH:
                found = Evaluator(point).truth(term)
                return {Truth.TRUE: 1.0, Truth.FALSE: 0.0, Truth.UNDEFINED: np.nan}.get(found)
            return float(arb(Evaluator(point).real(term)))
    except Undefined:
        return np.nan
    except Unknown:
        return None


def in_arrays(term, point):
    with np.errstate(all="ignore"):
        if term.sort is not Sort.TRUTH:
            return Arrays().at(point).value(term)
        true, false = Arrays().at(point).truths(term)
    return np.where(true, 1.0, np.where(false, 0.0, np.nan))


def require_agreement(term, points, exact_rest=None, array_rest=None):
    """All points go through the arrays at once. Returns how many could be compared."""
    expected = [exactly(term, (exact_rest or {}) | in_rationals(point)) for point in points]
    points = [point for point, value in zip(points, expected, strict=True) if value is not None]
    if points:
        columns = {v: np.array([float(point[v]) for point in points]) for v in points[0]}
        found = np.broadcast_to(in_arrays(term, (array_rest or {}) | columns), len(points))
        known = [value for value in expected if value is not None]
        np.testing.assert_allclose(found, known, rtol=1e-9, atol=1e-9, err_msg=f"{term} {columns}")
    return len(points)


def in_rationals(point):
    return {v: rational(value) for v, value in point.items()}


def edges_of(operator):
    variables = (x, y)[: len(operator.takes) + operator.repeats]
    points = product(EDGES, repeat=len(variables))
    return to_core(call(operator.name, *variables)), [
        dict(zip(variables, point, strict=True)) for point in points
    ]


@pytest.mark.parametrize("operator", FUNCTIONS, ids=lambda operator: operator.name)
def test_every_function_has_one_value_and_one_domain(operator):
    term, points = edges_of(operator)
    assert require_agreement(term, points) >= 3
    for point in map(in_rationals, points):
        value, says = exactly(term, point), exactly(defined(term), point)
        if value is not None and says is not None:
            assert (says == 1) == (not np.isnan(value)), point


@pytest.mark.parametrize("operator", FUNCTIONS, ids=lambda operator: operator.name)
def test_no_function_has_a_value_where_an_argument_has_none(operator):
    count = len(operator.takes) + operator.repeats
    for place, other in product(range(count), (y, *map(number, EDGES))):
        term = to_core(call(operator.name, *(1 / x if i == place else other for i in range(count))))
        for edge in EDGES:
            value = exactly(term, in_rationals({x: Fraction(0), y: edge}))
            assert value is None or np.isnan(value), (term, edge)


@pytest.mark.parametrize("operator", FUNCTIONS, ids=lambda operator: operator.name)
def test_a_ball_holds_the_value_at_each_of_its_points(operator):
    term, points = edges_of(operator)
    with ctx.workprec(200):
        for point in map(in_rationals, points):
            balls = {v: arb(value + fmpq(1, 2**31), 2.0**-30) for v, value in point.items()}
            try:
                enclosure = Evaluator(balls).real(term)
            except Unknown:
                continue
            except Undefined:
                assert (value := exactly(term, point)) is None or np.isnan(value), point
            else:
                assert arb(enclosure).overlaps(arb(Evaluator(point).real(term))), point


BINDERS = (
    "Sum(A*a(i) + B/(i - 2), (i, 1, y))",
    "Sum(Sum(a(i)*a(j)*A, (j, i, 3)), (i, 1, y))",
    "Product(A + a(i), (i, 1, y))",
    "MaxOver(A*a(i), (i, 1, y))",
    "MinOver(Piecewise((A, a(i) < x), (B, True)), (i, 2, y))",
    "Count(a(i) <= A, (i, 1, y))",
    "Mean(A*w + B, (w, Bernoulli(x)))",
    "Mean(A/(w - 1), (w, Bernoulli(x)))",
    "Mean(Sum(w(i)*a(i), (i, 1, 3))*A, (w, Subsets(3, 2)))",
    "Chance(w(1) + w(2) > A, (w, Iid(Bernoulli(x), 2)))",
    "Mean(A*w(1, 2) + w(2, 1)*w(2, 3) + w(3, 1), (w, Iid(Subsets(3, 1), 2)))",
    "Mean(A*w(1, 2) + v, (w, Iid(Iid(Bernoulli(x), 2), 2)), (v, Bernoulli(w(1, 1)/2)))",
    "Mean(A + w(1, 1), (w, Iid(Iid(Bernoulli(x), 0), 2)))",
    "Mean(A + w(1, 1), (w, Iid(Subsets(2, 3), 1/2)))",
    "Indicator(Exists(a(i) > A, (i, 1/2, y)))",
    "Indicator(ForAll(a(i) <= A, (i, 1, y)))",
    "Indicator(Exists(And(a(i) > A, B/(i - 1) < 1), (i, 1, y)))",
    "Indicator(Or(A/x > 0, y < B))",
    "Derivative(x^2*A, x)",
)


@pytest.mark.parametrize("shape", BINDERS)
def test_binders_at_empty_ranges_and_impossible_laws(shape):
    random, entries = Random(shape), [0.5, -1.0, 2.0]
    points = [{x: p, y: q} for p in EDGES[3:9] for q in EDGES[3:]]
    exact = {a: lambda i: rational(Fraction(entries[int(i.p) - 1]))}
    for _ in range(4 * ROUNDS):
        parts = (*ARITHMETIC, *KINKS) if "Derivative" not in shape else ARITHMETIC
        text = filled(
            shape, lambda _, parts=parts: expression(random, 1, parts).replace("2/3", "2")
        )
        term = to_core(read_problem(f"{text} = 0", None, ()).statement.args[0])
        assert require_agreement(term, points, exact, {a: Grid(np.array(entries), [1])}) > 20


MATRICES = (
    *("trace(M*N.T)", "det(M + x*N)", "trace(inverse(M))", "norm(M*N)", "trace(M^3 - x*N)"),
    *("det(kron(M, N))", "trace(hadamard(M, N))", "det(Block([[M, N], [N, M]]))"),
    *("trace(Gradient(trace(M*M*N), M))", "Indicator(M + M.T >= 0)", "Indicator(M*N = N*M)"),
    "trace(Sum(Sum(i*M^j, (j, -1, i)) + N, (i, 1, x + 1)))",
)


@pytest.mark.parametrize("text", MATRICES)
def test_matrices_that_are_often_singular(text):
    random = Random(text)
    problem = read_problem(f"{text} = 0", None, ["M, N in Matrix(2, 2)"])
    term = to_core(problem.statement.args[0])
    for _ in range(20 * ROUNDS):
        matrices = sorted((v for v in term.free if v.sort is Sort.MATRIX), key=str)
        rows = {v: [random.choices((-1, 0, 1), k=2) for _ in range(2)] for v in matrices}
        exact = {v: fmpq_mat(m) for v, m in rows.items()}
        floats = {v: np.array(m, dtype=float) for v, m in rows.items()}
        assert require_agreement(term, [{x: Fraction(1)}, {x: Fraction(-2)}], exact, floats)


def test_both_arithmetics_take_a_domain_from_the_table(monkeypatch):
    narrowed = replace(OPERATORS["atan"], needs=lambda u: lt(0, u))
    monkeypatch.setitem(OPERATORS, "atan", narrowed)
    u = variable("only here")  # What is known of a term is kept.
    assert np.isnan(exactly(call("atan", u), {u: fmpq(-1)}))
    found = in_arrays(call("atan", u), {u: np.array([-1.0, 1.0])})
    np.testing.assert_allclose(found, [np.nan, np.pi / 4])


@pytest.mark.parametrize("name", sorted(PRIMITIVES.keys() - {"pi", "max", "binomial", "totient"}))
def test_the_domains_of_the_table_are_where_sympy_has_a_real_value(name):
    """The evaluator reads them, so it is no witness to them."""
    operator = OPERATORS[name]
    variables = (x, y)[: len(operator.takes) - operator.optional]
    for point in product(EDGES, repeat=len(variables)):
        found = exactly(
            call(name, *variables), dict(zip(variables, map(rational, point), strict=True))
        )
        if found is not None:
            value = getattr(sympy, operator.spellings[0])(*map(sympy.Rational, point)).evalf(30)
            wanted = float(value) if value.is_real else np.nan
            assert found == pytest.approx(wanted, nan_ok=True), point
