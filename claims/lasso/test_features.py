"""What the dictionary's atoms are: planes through few data points."""

import pytest
from sympy import Abs, Reals, symbols

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    K,
    N,
    a,
    alone_with_its_signs,
    b,
    d,
    data_of,
    exactly_if,
    fold,
    k,
    level,
    n,
    norm,
    on_random_sets,
    on_sets,
    r,
    s,
    t,
    u,
    vertex,
    w,
)
from claims.lasso.sources import ABSTRACT, DERIVED, REVIEWS
from fixtures.lasso.cases import SETS, random_data
from fixtures.lasso.optima import columns_of, dictionary, family, shapes, vertices
from porism import Claim, Control
from porism.language import And, Count, Eq, Exists, Family, ForAll, Implies, Ne, Or

pytestmark = PARAMETERS

p, q = symbols("p q")


def spanned_by(*anchors):
    """Up to its length, only u is normal to the axes that it ignores and to the directions from
    each anchor to the points that are level with it."""

    def keeps(anchor):
        return Implies(Eq(level(u, n), anchor(u)), Eq(level(w, n), anchor(w)))

    normal = And(
        ForAll(Implies(Eq(u(k), 0), Eq(w(k), 0)), (k, 1, d)),
        *(ForAll(keeps(anchor), (n, 1, N)) for anchor in anchors),
    )
    return ForAll(Implies(normal, Exists(ForAll(Eq(w(k), s * u(k)), (k, 1, d)), (s, Reals))), w)


def at_p(weights):
    return level(weights, p)


def at_q(weights):
    return level(weights, q)


def at_reflection(weights):
    return 2 * at_p(weights) - at_q(weights)


def same_columns(exact, data, depth, atoms):
    listed, enumerated = set(columns_of(atoms, data)), shapes(dictionary(data, depth).matrix())
    detail = f"{len(listed)} columns in closed form, {len(enumerated)} among the vertices"
    exact.holds("the columns agree", listed == enumerated, detail=detail, covers="instance")


with_axes = Claim(
    "lasso.mirrors-spanned-by-data-with-axes",
    title="At depth 2, the mirrors are the planes spanned by the data and the axes",
    domains=SIZES,
    given=[Eq(K, 1), Eq(norm(u), 1)],
    states=exactly_if(vertex(u, b), Exists(And(Eq(b(1), at_p(u)), spanned_by(at_p)), (p, 1, N))),
    original="The reflection hyperplanes are spanned by training data.",
    note=r"So $u$ is dual to the wedge of $d - 1$ of the vectors $x_n - x_p$ and $e_k$.",
    source=ABSTRACT,
    expect="derived",
)


@with_axes.check(controls=[Control("no point on the plane", values={"whole": False})])
def test_from_the_equations(symbolic, whole=True):
    symbolic.written(
        "A small move keeps every sign that is not zero. So an atom is a vertex exactly if its "
        "zeros, as linear equations, leave only its length free."
    )
    symbolic.step(
        "Only a data point, of level $s$, can fix the offset $a$. Any other point on the plane, "
        "of level $t$, then gives a direction normal to $u$",
        Implies(And(Eq(fold(t, a), 0), Eq(fold(s if whole else t, a), 0)), Eq(t - s, 0)),
    )
    symbolic.conclude(r"The remaining equations $u_k = 0$ say that $e_k$ is normal to $u$.")


@with_axes.check(controls=[Control("no axes", values={"whole": False})])
@pytest.mark.case_limit("the claim is about depth 2", lambda L: L == 2)
@on_random_sets([(3, 2, 2), (4, 3, 2), (5, 4, 2)])
def test_planes_against_the_vertices(points, dimension, depth, seed, exact, whole=True):
    data = random_data(seed, points - 1, dimension)
    # A last point off all the others' coordinates makes the planes along the axes new ones.
    data = data._replace(inputs=(*data.inputs, (101, 1009, 10007, 100003)[:dimension]))
    same_columns(exact, data, depth, family("planes", data, axes=whole))


through_a_point = And(Eq(b(1), at_p(u)), spanned_by(at_p, at_q, at_reflection))
through_a_midpoint = And(Eq(b(1), (at_p(u) + at_q(u)) / 2), spanned_by(at_p, at_q))

two_families = Claim(
    "lasso.distance-features-reflections",
    title="At depth 3 the mirror passes through a data point or a midpoint",
    domains=SIZES,
    given=[Eq(K, 2)],
    states=Implies(
        vertex(u, b),
        Exists(
            And(Eq(b(2), Abs(at_q(u) - b(1))), Or(through_a_point, through_a_midpoint)),
            (p, 1, N),
            (q, 1, N),
        ),
    ),
    note=(
        "In the first case the directions to the reflected point $2x_p - x_q$ help to span the "
        "mirror."
    ),
    source=DERIVED,
    expect="derived",
)


@two_families.check(controls=[Control("no reflected point", values={"whole": False})])
def test_by_cases(symbolic, whole=True):
    outer = {x: Eq(fold(x, a, r), 0) for x in (p, q, t)}
    symbolic.written(
        "Write $a = b_1$ and $r = b_2$, and let each point's letter stand for its level. Only a "
        "point $q$ on an outer plane can fix $r$. A second point $p$ must lie on the mirror or on "
        "the other outer plane, or $a$ could be traded against $r$."
    )
    symbolic.step(
        "With $p$ on the mirror, any point with an equation is level with $p$, $q$ or $2p - q$",
        Implies(
            And(Eq(p, a), outer[q], Or(Eq(t, a), outer[t])),
            Or(*(Eq(t, height) for height in [p, q, 2 * p - q][: 3 if whole else 2])),
        ),
    )
    symbolic.step(
        "Otherwise the mirror is halfway, and any such point is level with $p$ or $q$",
        Implies(And(Ne(p, q), *outer.values()), And(Eq(a, (p + q) / 2), Or(Eq(t, p), Eq(t, q)))),
    )
    symbolic.conclude("The other equations thus give directions normal to $u$, and must fix it.")


@two_families.check(controls=[Control("no midpoints", values={"whole": False}, cases=["*-S*"])])
@pytest.mark.parametrize("name", ["S2", "S3"], ids="on-{}".format)
def test_families_against_the_vertices(name, exact, whole=True):
    data = SETS[name]
    midpoints = family("mirrors_at_midpoints", data) if whole else set()
    same_columns(exact, data, 3, family("mirrors_at_points", data) | midpoints)


chosen = Family("S", size=N)
fixed_by_chosen = alone_with_its_signs(lambda agree: Implies(Eq(chosen(n), 1), agree))

few_points = Claim(
    "lasso.few-points",
    title="An atom of the dictionary is fixed by its signs at few data points",
    domains=SIZES,
    formula=d + K - 1,
    states=lambda most: Implies(
        vertex(u, b),
        Exists(And(Count(Eq(chosen(n), 1), (n, 1, N)) <= most, fixed_by_chosen), chosen),
    ),
    note=r"At depth 3 that is at most the $2d - 1$ which a review mentions, provided $d \ge 2$.",
    false_formulas={"one point fewer": d + K - 2},
    bound="upper",
    source=REVIEWS,
    expect="derived",
)


@few_points.check
def test_by_counting(formula, symbolic, exact):
    symbolic.written(
        "A small move keeps every sign that is not zero. So the zeros of a vertex, as linear "
        "equations, leave only its length free."
    )
    most = max(vertices(SETS["S3"], 3).values())
    exact.at_most("The most that this takes on S3 at depth 3", most, formula, at={d: 2, K: 2})
    symbolic.conclude(
        "Keep independent equations, one fewer than the $d + K$ unknowns. Each names one axis, or "
        "one data point with its signs."
    )


@few_points.check
@on_sets(["S2", "S3"], [2, 3, 4])
def test_on_every_atom(name, depth, formula, exact):
    most = max(vertices(SETS[name], depth).values())
    exact.at_most(
        "the most points", most, formula, at=data_of(SETS[name], depth), covers="instance"
    )
