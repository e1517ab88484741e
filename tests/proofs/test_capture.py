"""A value that is put into a premise is never captured by a variable that varies there."""

import pytest
import sympy
from sympy import Interval, Reals, oo

from porism.checks.symbolic import Symbolic
from porism.language import And, Eq, Exists, Family, ForAll
from porism.matrices import Gradient, Vector, inner

d, x, y = sympy.symbols("d x y")
u, v, w = map(Vector(d).symbol, "uvw")


@pytest.mark.parametrize("values", [{v: u}, {u: v}, {v: w, u: w}], ids=str)
def test_not_by_that_of_a_gradient(record, values):
    """The gradient of ⟨u, u⟩ is not u."""
    symbolic, _ = record(Symbolic, "The bound holds.")
    linear = symbolic.step("linear", Eq(Gradient(inner(v, u), u), v))
    with pytest.raises(ValueError, match="varies in"):
        linear.at(values)


@pytest.mark.parametrize("values", [{u: w}, {v: w}, {u: v, v: u}], ids=str)
def test_a_gradient_takes_other_names(record, values):
    goal = Eq(Gradient(inner(v, u), u), v).xreplace(values)
    symbolic, _ = record(Symbolic, goal)
    linear = symbolic.step("linear", Eq(Gradient(inner(v, u), u), v))
    assert linear.at(values).conclusion == goal


def test_not_in_the_domain_of_a_bound_family(record):
    symbolic, _ = record(Symbolic, "The bound holds.")
    W = Family("W", size=1, domain=Interval(x, oo))
    below = symbolic.step(
        "below", And(x < x + y**2 + 1, Exists(ForAll(W(1) > y, W), (y, Reals))), timeout=1
    )
    with pytest.raises(ValueError, match="y is bound"):
        below.at({x: y})
