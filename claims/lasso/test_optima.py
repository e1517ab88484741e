"""Exact optima of small data sets, and how they move with β."""

from fractions import Fraction

import numpy as np
from sympy import Abs, Reals, symbols

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    K,
    N,
    P,
    Y,
    a,
    atom,
    b,
    beta,
    exactly_if,
    fits,
    i,
    loss,
    n,
    norm,
    on_sets,
    r,
    reaches,
    s,
    t,
    u,
)
from claims.lasso.sources import DERIVED, MIRRORS
from fixtures.lasso import plots
from fixtures.lasso.cases import BETA, SETS, Data
from fixtures.lasso.optima import certify_interpolation_cost, certify_optimum, dictionary
from porism import Claim, Control
from porism.language import And, Eq, Exists, ForAll, Implies, Sum, Table

pytestmark = PARAMETERS

REFERENCE = ["S1", "S2", "S3", "S4"]
VALUES = {
    "S1": ("7/40", "9/100", "9/100"),
    "S2": ("2811/10000", "2857/25600", "8011/80400"),
    "S3": ("381/2000", "19/100", "19/100"),
    "S4": ("37/400", "37/400", "37/400"),
}
IN_THE_PLANE = Data(((0, 0), (0, 3), (1, 1), (2, 4), (3, 0), (4, 2)), (0, 3, 1, 0, 3, 0))

values = Claim(
    "lasso.lasso-equivalence-values",
    title="The exact global optima of four data sets at depths 2, 3 and 4",
    states="At depths 2, 3 and 4 the least $J$ of any network is: "
    + "; ".join(f"${', '.join(row)}$ on {name}" for name, row in VALUES.items())
    + ".",
    form="instances",
    source=DERIVED,
    expect="certified",
)


@values.check(controls=[Control("β larger by 1%", values={"strength": BETA * Fraction(101, 100)})])
@on_sets(REFERENCE, [2, 3, 4])
def test_with_certificates(name, depth, optimum, exact, plot, strength=BETA):
    value = certify_optimum(exact, optimum(SETS[name], depth, strength))
    exact.equal("the optimum", value, Fraction(VALUES[name][depth - 2]), covers="instance")
    if (name, depth) == ("S2", 4):
        plot(
            "Optimal networks on S2. At depth 4 the main chain has a mirror at 1/2, which is "
            "neither a data point nor a midpoint. Between and beyond the data, other optimal "
            "networks can differ from these.",
            plots.fits_on_the_line,
            [optimum(SETS[name], L) for L in (2, 3, 4)],
        )
    if (name, depth) == ("S3", 4):
        plot(
            "Optimal networks on six points in the plane, which are labelled with their targets.",
            plots.fits_in_the_plane,
            [optimum(IN_THE_PLANE, L) for L in (2, 3, 4)],
        )


mean = Sum(Y(i), (i, 1, N)) / N
constant_is_best = ForAll(
    Implies(reaches(K, beta, Y, P), P >= loss(Y, Table(mean, (n, 1, N)))), (P, Reals)
)
no_atom_helps = ForAll(
    Implies(Eq(norm(u), 1), Abs(Sum((Y(n) - mean) * atom(u, b, n), (n, 1, N))) <= beta), u, b
)

constant = Claim(
    "lasso.solution-path-constant",
    title="The constant fit is optimal exactly when β passes every atom's score",
    domains=SIZES,
    given=[beta > 0],
    states=exactly_if(constant_is_best, no_atom_helps),
    uses=["lasso.rescaling", "lasso.reconstruction"],
    source=MIRRORS,
    expect="proved",
)


@constant.check(controls=[Control("a step that is too long", values={"length": 3})])
def test_by_a_small_step(symbolic, length=1):
    symbolic.step(
        r"Adding $a$ times an atom of score $t$ and squared length $s$ changes $J$ by at least "
        r"$\beta|a| - at$. If $t \le \beta$ in size",
        Implies(Abs(t) <= beta, beta * Abs(a) - a * t >= 0),
    )
    step = length * (t - beta) / s
    symbolic.step(
        "Otherwise a small multiple of it lowers $J$",
        Implies(And(t > beta, s > 0), beta * step - step * t + s * step**2 / 2 < 0),
    )
    symbolic.conclude(
        "The loss is convex, so it lies above its tangent at the mean, for all chains together."
    )


@constant.check(controls=[Control("a threshold lower by 1%", values={"share": Fraction(99, 100)})])
@on_sets(["S1", "S3"], [3, 2])
def test_on_both_sides(name, depth, optimum, exact, share=1):
    data = SETS[name]
    centred = np.array(data.targets) - Fraction(sum(data.targets), len(data.targets))
    threshold = share * np.abs(dictionary(data, depth).matrix() @ centred).max()
    flat = centred @ centred / 2
    exact.equal(
        "the optimum at the threshold",
        certify_optimum(exact, optimum(data, depth, threshold)),
        flat,
        covers="instance",
    )
    below = optimum(data, depth, threshold * Fraction(999, 1000)).value
    exact.below("the optimum just below it", below, flat, covers="instance")


cost, q = symbols("C q")
quadratic = ForAll(
    Implies(
        And(0 < beta, beta <= r),
        exactly_if(reaches(K, beta, Y, P), P >= beta * cost - q * beta**2 / 2),
    ),
    (beta, Reals),
    (P, Reals),
)
least_cost = ForAll(exactly_if(fits(K, s), s >= cost), (s, Reals))

path = Claim(
    "lasso.solution-path",
    title="For small β the optimum is quadratic in β, with the slope $C_L$",
    domains=SIZES,
    states=Implies(least_cost, Exists(And(r > 0, q >= 0, quadratic), (r, Reals), (q, Reals))),
    note=(
        r"Here $q$ is the squared length of the shortest dual optimum of $C_L$. The argument also "
        r"shows that the optimal outputs are continuous and piecewise affine in $\beta$."
    ),
    uses=["lasso.lasso-equivalence"],
    source=MIRRORS,
    expect="derived",
)


@path.check(controls=[Control("twice the curvature", values={"curvature": 2})])
def test_by_projection(symbolic, curvature=1):
    symbolic.written(
        r"The residual is the projection of the centred targets on $\beta$ times the dual polytope."
    )
    symbolic.fact(
        r"That is continuous and piecewise affine in $\beta$. For small $\beta$ it is "
        r"$\beta\lambda$, where $\lambda$ is the shortest of the points that maximise $\lambda "
        r"\cdot y$.",
        citation="Mangasarian and Meyer, Nonlinear perturbation of linear programs (1979)",
    )
    symbolic.step(
        r"The dual objective, at a point with target $t$ and $\lambda = s$",
        Eq((t**2 - (t - a * s) ** 2) / 2, a * s * t - curvature * a**2 * s**2 / 2),
    )
    symbolic.conclude(
        r"By the duality of linear programs, that largest $\lambda \cdot y$ is $C_L$."
    )


@path.check(controls=[Control("past the first breakpoint", values={"largest": Fraction(19, 10)})])
@on_sets(["S1"], [3, 2])
def test_along_the_first_piece(name, depth, optimum, exact, largest=Fraction(1, 100)):
    """Optima with certificates, at three values of β."""
    data = SETS[name]
    slope, small = certify_interpolation_cost(exact, data, depth), Fraction(1, 1000)
    shortest = optimum(data, depth, small).dual / small
    for strength in (largest, largest / 2, small):
        predicted = strength * slope - strength**2 * (shortest @ shortest) / 2
        exact.equal(
            "the optimum",
            certify_optimum(exact, optimum(data, depth, strength)),
            predicted,
            covers="instance",
        )
