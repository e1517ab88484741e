"""Each natural way to shrink the dictionary loses the optimum on some small data set."""

import pytest
from sympy import Rational, Tuple

from claims.lasso.setting import PARAMETERS
from claims.lasso.sources import ABSTRACT, DERIVED
from fixtures.lasso.cases import SETS
from fixtures.lasso.optima import certify_lasso, certify_optimum, columns_of, family
from porism import Claim, Control

pytestmark = PARAMETERS


def both_optima(exact, optimum, name, depth, atoms):
    """The Lasso over these atoms, and the global optimum, each with its certificate."""
    data = SETS[name]
    reduced = certify_lasso(exact, "The smaller dictionary", columns_of(atoms, data), data.targets)
    return reduced.value, certify_optimum(exact, optimum(data, depth))


spanned = Claim(
    "lasso.mirrors-spanned-by-data-alone",
    title="At depth 2, planes through d data points suffice",
    states="At depth 2 the Lasso over the planes through $d$ data points has the value $P_2$.",
    note=r"Under an $\ell_1$ penalty the axes must be allowed to help span a mirror. With them, "
    r"the abstract's “spanned by training data” holds in our reconstruction.",
    source=DERIVED,
    expect="refuted",
)


@spanned.check(controls=[Control("with the axes", holds=True, values={"completed": True})])
def test_on_a_triangle(optimum, exact, completed=False):
    optima = both_optima(exact, optimum, "S4", 2, family("planes", SETS["S4"], axes=completed))
    exact.equal("the two optima on S4", *optima, covers="instance")


recursive = Claim(
    "lasso.recursive-library",
    title="On the line, offsets can be chosen layer by layer",
    states=(
        r"For $d = 1$ and $L = 4$ it suffices that each offset be a data point's image under the "
        r"earlier layers, or the mean of two such images."
    ),
    note=r"Later layers can fix an earlier offset. S2 is fitted by $\big|\big||x - 1/2| - 5/2\big| "
    r"- 2\big|$, whose mirror is neither a data point nor a midpoint.",
    source=DERIVED,
    expect="refuted",
)


@recursive.check(controls=[Control("depth 3", holds=True, values={"depth": 3})])
@pytest.mark.parametrize("depth", [4])
def test_on_five_points(depth, optimum, exact):
    optima = both_optima(
        exact, optimum, "S2", depth, family("recursive_library", SETS["S2"], depth=depth)
    )
    exact.equal("the two optima on S2", *optima, covers="instance")


def loses(key, title, atoms, name, values, source):
    """The claim that a smaller dictionary of depth 3 gives the first value, not the second."""
    return Claim(
        key,
        title=title,
        formula=Tuple(*map(Rational, values)),
        states=rf"On {name}, the Lasso over {atoms} and the optimum $P_3$ are $\formula$.",
        form="instances",
        controls=[Control("both families in full", values={"completed": True})],
        source=source,
        expect="certified",
    )


def compare(exact, optimum, name, atoms, completed, formula):
    if completed:
        atoms = family("mirrors_at_points", SETS[name]) | family("mirrors_at_midpoints", SETS[name])
    exact.equal(
        "the two optima", both_optima(exact, optimum, name, 3, atoms), [*formula], covers="instance"
    )


one_point = loses(
    "lasso.few-points-on-the-line",
    "On the line, an atom of depth 3 can need two data points",
    r"the atoms $|x - x_n|$ that one point fixes",
    "S1",
    ("7/40", "9/100"),
    DERIVED,
)


@one_point.check
def test_with_single_points(formula, optimum, exact, completed=False):
    compare(exact, optimum, "S1", family("planes", SETS["S1"]), completed, formula)


midpoints = loses(
    "lasso.midpoints-needed",
    "Mirrors through data points alone can miss the optimum",
    "the atoms whose mirror holds a data point",
    "S1",
    ("17/180", "9/100"),
    DERIVED,
)


@midpoints.check
def test_without_midpoints(formula, optimum, exact, completed=False):
    compare(exact, optimum, "S1", family("mirrors_at_points", SETS["S1"]), completed, formula)


reflections = loses(
    "lasso.reflections-needed",
    "Directions to a reflected data point can be needed",
    r"both families without the directions $x_n - (2p - q)$",
    "S3",
    ("381/2000", "19/100"),
    ABSTRACT,
)


@reflections.check
def test_without_reflected_points(formula, optimum, exact, completed=False):
    data = SETS["S3"]
    at_points = family("mirrors_at_points", data, reflections=False)
    compare(
        exact, optimum, "S3", at_points | family("mirrors_at_midpoints", data), completed, formula
    )
