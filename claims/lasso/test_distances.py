"""Atoms are distances to planes, whose normals are wedge products."""

import numpy as np
import pytest
import sympy
from sympy import Abs, Matrix, Max, Min, sign, symbols

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    K,
    N,
    X,
    a,
    atom,
    b,
    d,
    fold,
    k,
    n,
    naturals,
    norm,
    r,
    s,
    t,
    u,
)
from claims.lasso.sources import ABSTRACT
from fixtures.lasso.cases import SETS
from fixtures.lasso.optima import dictionary
from fixtures.lasso.solvers import distance_to_plane
from porism import Claim, Control
from porism.language import And, Eq, Exists, Family, Implies, MaxOver, Sum

pytestmark = PARAMETERS

foot = Family("p", size=d)
gap = MaxOver(Abs(X(n, k) - foot(k)), (k, 1, d))
on_a_plane = Eq(Abs(Sum(u(k) * foot(k), (k, 1, d)) - b(1)), b(2))

distances = Claim(
    "lasso.distance-features",
    title="An atom of depth 3 is the ℓ∞ distance to the nearer of two mirrored planes",
    domains=SIZES | naturals(n),
    given=[Eq(K, 2), n <= N, Eq(norm(u), 1), b(2) >= 0],
    states=And(
        Implies(on_a_plane, atom(u, b, n) <= gap),
        Exists(And(on_a_plane, Eq(atom(u, b, n), gap)), foot),
    ),
    original="Lasso features represent distances to hyperplanes that are reflected across "
    "training points.",
    note=(
        "The mirror exchanges the two planes. With $b_2 = 0$ this is an atom of depth 2, and they "
        "are its mirror. Where the dictionary puts the mirror among the data is a claim of its own."
    ),
    source=ABSTRACT,
    expect="proved",
)


@distances.check(controls=[Control("the farther plane", values={"nearer": Max})])
def test_by_hoelder(symbolic, nearer=Min):
    symbolic.step(
        r"A move $t$ of at most $r$ in a coordinate of weight $s$ changes $u \cdot x$ by at most",
        Implies(Abs(t) <= r, Abs(s * t) <= r * Abs(s)),
    )
    symbolic.step(
        "A move along the sign of the weight changes it by exactly that",
        Eq(s * r * sign(s), r * Abs(s)),
    )
    symbolic.step(
        "Two folds measure to the nearer of two levels",
        Implies(r >= 0, Eq(fold(t, a, r), nearer(Abs(t - (a + r)), Abs(t - (a - r))))),
    )
    symbolic.conclude(r"As $\|u\|_1 = 1$, the distance to $u \cdot x = c$ is $|u \cdot x - c|$.")


@distances.check(controls=[Control("Euclidean distance", values={"order": 2})])
@pytest.mark.parametrize("depth", [2, 3])
def test_against_a_projection(depth, measure, numeric, order="inf"):
    """cvxpy projects a point on the planes of three oblique atoms of S3."""
    point = np.array([5.0, -2.0])
    for each in sorted(g for g in dictionary(SETS["S3"], depth) if all(g.u))[-3:]:
        lengths = [
            measure(distance_to_plane, point=point, normal=each.u, height=height, order=order)
            for height in each.mirrors()[-1] or [each.a]
        ]
        numeric.close("the distance", min(lengths), float(each(point)), atol=1e-6)


x, p, q = (Matrix(symbols(f"{name}_1:4")) for name in "xvw")


def wedge_formulas(normal):
    return And(
        Eq(normal.dot(x), Matrix.hstack(x, p, q).det()),
        Eq(normal.dot(p), 0),
        Eq(normal.dot(q), 0),
        Eq(normal.dot(normal), p.dot(p) * q.dot(q) - p.dot(q) ** 2),
    )


wedge = Claim(
    "lasso.distance-features-wedge",
    title="In three dimensions u·x is the signed volume of x ∧ v ∧ w",
    states=wedge_formulas(p.cross(q)),
    note=r"The entries of $u$ are the signed minors of $v$ and $w$. It is normal to both, and its "
    r"length is the area of $v \wedge w$. So a feature is a volume divided by the $\ell_1$ size "
    r"of its base.",
    original="The features are expressed using geometric algebra.",
    controls=[
        Control(
            "minors without their signs",
            states=wedge_formulas(sympy.diag(1, -1, 1) * p.cross(q)),
        )
    ],
    source=ABSTRACT,
    expect="proved",
)


@wedge.check
def test_for_all_vectors(symbolic):
    symbolic.prove()
