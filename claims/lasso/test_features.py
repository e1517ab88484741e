"""Atoms are distances to reflected planes, whose normals are wedge products of the data."""

from itertools import product

import numpy as np
import pytest
import sympy
from sympy import Abs, And, Function, Matrix, Min, Ne, Or, Sum, sign, symbols

from claims.lasso.setting import (
    ABSTRACT,
    DERIVED,
    REVIEWS,
    Equal,
    K,
    L,
    a,
    b,
    clamp,
    fold,
    i,
    k,
    on_random_sets,
    on_sets,
    r,
    t,
)
from fixtures.lasso.instances import SETS, columns_of, dictionary, family, random_data, shapes
from porism import Claim, Control

u, v = Function("u"), Function("v")
p, q, d = symbols("p q d")

distances = Claim(
    "lasso.distance-features",
    title="Atoms are distances to planes that reflect into each other",
    states=(
        r"At depth 2 an atom is the $\ell_\infty$ distance to its mirror. At depth 3 it is the "
        r"$\ell_\infty$ distance to the nearer of the planes $u \cdot x = a \pm b_2$, which the "
        r"mirror exchanges."
    ),
    original="Lasso features represent distances to hyperplanes that are reflected across "
    "training points.",
    source=ABSTRACT,
    expect="derived",
)


@pytest.fixture
def nearer():
    return Min


@distances.check(controls=[Control("the farther plane", values={"nearer": sympy.Max})])
def test_by_hoelder(nearer, symbolic):
    norm = Sum(Abs(u(i)), (i, 1, k))
    symbolic.induction(
        r"A move of at most $r$ in each coordinate changes $u \cdot x$ by at most $r\|u\|_1$",
        Abs(Sum(u(i) * r * clamp(v(i), -1, 1), (i, 1, k))) <= r * norm,
        on=k,
        start=1,
        assume=[r >= 0],
    )
    symbolic.induction(
        "A move along the signs of $u$ changes it by exactly that",
        Equal(Sum(u(i) * r * sign(u(i)), (i, 1, k)), r * norm),
        on=k,
        start=1,
    )
    symbolic.step(
        "Two folds measure to the nearer of two levels",
        Equal(fold(t, a, b), nearer(Abs(t - (a + b)), Abs(t - (a - b)))),
        assume=[b >= 0],
    )
    symbolic.conclude(r"As $\|u\|_1 = 1$, the distance to $u \cdot x = c$ is $|u \cdot x - c|$.")


@pytest.fixture
def norm():
    return "inf"


@distances.check(controls=[Control("Euclidean distance", values={"norm": 2})])
@pytest.mark.parametrize("depth", [2, 3])
def test_against_a_projection(depth, norm, numeric):
    """cvxpy projects a point on the planes of three oblique atoms of S3."""
    import cvxpy as cp

    point, foot = np.array([5.0, -2.0]), cp.Variable(2)
    for atom in sorted(g for g in dictionary(SETS["S3"], depth) if all(g.u))[-3:]:
        lengths = []
        for level in atom.mirrors()[-1] or [atom.a]:
            on_the_plane = np.array(atom.u, dtype=float) @ foot == float(level)
            problem = cp.Problem(cp.Minimize(cp.norm(foot - point, norm)), [on_the_plane])
            lengths.append(numeric.solve("the projection", problem, solver="CLARABEL", atol=1e-6))
        if None not in lengths:
            numeric.close("the distance", min(lengths), float(atom(point)), atol=1e-6)


X, V, W = (Matrix(symbols(f"{name}_1:4")) for name in "xvw")


def wedge_formulas(normal):
    return And(
        Equal(normal.dot(X), Matrix.hstack(X, V, W).det()),
        Equal(normal.dot(V), 0),
        Equal(normal.dot(W), 0),
        Equal(normal.dot(normal), V.dot(V) * W.dot(W) - V.dot(W) ** 2),
    )


wedge = Claim(
    "lasso.distance-features-wedge",
    title="In three dimensions u·x is the signed volume of x ∧ v ∧ w",
    states=wedge_formulas(V.cross(W)),
    note=r"The entries of $u$ are the signed minors of $v$ and $w$. It is normal to both, and its "
    r"length is the area of $v \wedge w$. So a feature is a volume divided by the $\ell_1$ size "
    r"of its base.",
    original="The features are expressed using geometric algebra.",
    controls=[
        Control(
            "minors without their signs",
            states=wedge_formulas(sympy.diag(1, -1, 1) * V.cross(W)),
        )
    ],
    source=ABSTRACT,
    expect="proved",
)


@wedge.check
def test_for_all_vectors(symbolic):
    symbolic.prove()


def same_columns(exact, data, depth, atoms):
    listed, enumerated = set(columns_of(atoms, data)), shapes(dictionary(data, depth).matrix())
    detail = f"{len(listed)} columns in closed form, {len(enumerated)} among the vertices"
    exact.holds("the columns agree", listed == enumerated, detail=detail, covers="instance")


@pytest.fixture
def whole():
    """Whether a closed form is used in full. Controls leave out a part."""
    return True


with_axes = Claim(
    "lasso.mirrors-spanned-by-data-with-axes",
    title="At depth 2, planes spanned by the data and the axes suffice",
    states=(
        r"At depth 2 the dictionary's atoms are $|u \cdot (x - p)| / \|u\|_1$, where $p$ is a data "
        r"point and $u$ is dual to the wedge of $d - 1$ of the vectors $x_n - p$ and $e_k$."
    ),
    original="The reflection hyperplanes are spanned by training data.",
    uses=["lasso.dictionary-complete"],
    source=ABSTRACT,
    expect="derived",
)


@with_axes.check(controls=[Control("no point on the plane", values={"whole": False})])
def test_from_the_equations(whole, symbolic):
    """Each letter stands for its point's projection on $u$."""
    symbolic.step(
        "Only a data point $p$ can fix $a$, and any other point on the plane then gives a "
        "direction normal to $u$",
        Equal(t - p, 0),
        assume=[Equal(fold(t, a), 0), *([Equal(fold(p, a), 0)] if whole else [])],
    )
    symbolic.fact(
        r"The signed maximal minors of $d - 1$ independent vectors form their common normal $u$, "
        r"with $u \cdot x = \det[x, v_1, \dots, v_{d-1}]$.",
        citation="Laplace's expansion",
    )
    symbolic.conclude(r"The remaining equations $u_k = 0$ say that $e_k$ is normal to $u$.")


@with_axes.check(controls=[Control("no axes", values={"whole": False})])
@on_random_sets([(3, 2, 2), (4, 3, 2), (5, 4, 2)])
def test_planes_against_the_vertices(N, d, depth, whole, seed, exact):
    data = random_data(seed, N - 1, d)
    # A last point off all the others' coordinates makes the planes along the axes new ones.
    data = data._replace(inputs=(*data.inputs, (101, 1009, 10007, 100003)[:d]))
    same_columns(exact, data, depth, family("planes", data, axes=whole))


two_families = Claim(
    "lasso.distance-features-reflections",
    title="At depth 3 the mirror passes through a data point or a midpoint",
    states=(
        r"At depth 3 the dictionary's atoms are $\big||u \cdot (x - o)| - |u \cdot (q - o)|\big| / "
        r"\|u\|_1$ for data points $p$ and $q$. Either $o = p$, and $u$ is dual to a wedge of the "
        r"vectors $x_n - p$, $x_n - q$, $x_n - (2p - q)$ and $e_k$. Or $o = (p + q)/2$, and the "
        r"wedge is of $x_n - p$, $x_n - q$ and $e_k$."
    ),
    uses=["lasso.mirrors-spanned-by-data-with-axes"],
    source=DERIVED,
    expect="derived",
)


@two_families.check(controls=[Control("no reflected point", values={"whole": False})])
def test_by_cases(whole, symbolic):
    """Each letter stands for its point's projection on $u$."""
    on_outer_plane = {x: Equal(fold(x, a, b), 0) for x in (p, q, t)}
    symbolic.written(
        r"Only a point $q$ on an outer plane can fix $b_2$. A second point $p$ must lie on the "
        r"mirror or on the other outer plane, or $a$ could be traded against $b_2$."
    )
    symbolic.step(
        "With $p$ on the mirror, any point with an equation is level with $p$, $q$ or $2p - q$",
        Or(*(Equal(t, level) for level in [p, q, 2 * p - q][: 3 if whole else 2])),
        assume=[Equal(p, a), on_outer_plane[q], Equal(t, a) | on_outer_plane[t]],
    )
    symbolic.step(
        "Otherwise the mirror is halfway, and any such point is level with $p$ or $q$",
        Equal(a, (p + q) / 2) & Or(Equal(t, p), Equal(t, q)),
        assume=[Ne(p, q), *on_outer_plane.values()],
    )
    symbolic.conclude("The other $d - 1$ equations thus give directions normal to $u$.")


@two_families.check(controls=[Control("no midpoints", values={"whole": False}, cases=["*-S*"])])
@pytest.mark.parametrize("name", ["S2", "S3"], ids="on-{}".format)
def test_families_against_the_vertices(name, whole, exact):
    data = SETS[name]
    midpoints = family("mirrors_at_midpoints", data) if whole else set()
    same_columns(exact, data, 3, family("mirrors_at_points", data) | midpoints)


few_points = Claim(
    "lasso.few-points",
    title="An atom of the dictionary depends on few data points",
    given=[d >= 1, L >= 2],
    domains={d: sympy.Naturals, L: sympy.Naturals},
    formula=d + L - 2,
    states=(
        r"Each atom of the dictionary is fixed by at most $\formula$ data points and a choice of "
        r"signs and axes. At depth 3 that is at most $2d - 1$, provided $d \ge 2$."
    ),
    false_formulas={"one point fewer": d + L - 3},
    source=REVIEWS,
    expect="derived",
)


@few_points.check
def test_by_counting(formula, symbolic):
    symbolic.step(
        "A vertex has this many equations", Equal(d + K - 1, formula), assume=[Equal(K, L - 1)]
    )
    symbolic.step("At depth 3", formula <= 2 * d - 1, assume=[Equal(L, 3), d >= 2])
    symbolic.conclude("Each equation names one axis, or one data point with its signs.")


@few_points.check
@on_sets(["S2", "S3"], [2, 3, 4])
def test_on_every_atom(name, depth, formula, exact):
    """The rank of the equations $u_k = 0$ and $u \\cdot x_n - a \\pm b_2 \\dots \\pm b_l = 0$ that
    each stored atom satisfies."""
    from flint import fmpz_mat

    atoms = dictionary(SETS[name], depth)
    dimension, ranks = atoms.points.shape[1], set()
    for theta in atoms.theta:
        axes = np.eye(len(theta), dtype=int)
        rows = [axes[j] for j in range(dimension) if theta[j] == 0]
        for x, layer in product(atoms.points, range(depth - 1)):
            for signs in product((1, -1), repeat=layer):
                row = np.array([*x, -1, *signs, *[0] * (depth - 2 - layer)])
                if row @ theta == 0:
                    rows.append(row)
        ranks.add(fmpz_mat(np.array(rows).tolist()).rank())
    exact.equal("ranks", sorted(ranks), formula, at={d: dimension, L: depth}, covers="instance")
