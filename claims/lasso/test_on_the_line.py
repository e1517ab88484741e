"""The library of mirrors: ReLU and sign networks of one input."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from sympy import Abs, Max, Naturals0, Reals, symbols

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    K,
    N,
    P,
    X,
    Y,
    a,
    beta,
    clamp,
    d,
    exactly_if,
    f,
    i,
    j,
    loss,
    m,
    n,
    naturals,
    on_sets,
    relu_reaches,
    s,
    t,
    xi,
)
from claims.lasso.sources import MIRRORS
from fixtures.lasso.cases import BETA, SETS, Data, random_data
from fixtures.lasso.optima import certify_lasso, z3_finds_a_chain
from fixtures.lasso.solvers import denoising_value
from porism import Claim, Control
from porism.language import (
    And,
    Count,
    Definition,
    Eq,
    Exists,
    Family,
    ForAll,
    Implies,
    Ne,
    Or,
    Piecewise,
    Sum,
    Table,
)

pytestmark = PARAMETERS

ON_THE_LINE = [Eq(d, 1), ForAll(X(n, 1) < X(n + 1, 1), (n, 1, N - 1))]
LINE_SETS = pytest.mark.case_parameter(
    "data", "a data set on the line", sets="name", choices=["S1", "S2", "S5"]
)
Z = Family("Z", size=(N, N))
PAIRS = (j, 1, N), (i, 1, N)
clamps = Table(xi + Sum(Z(i, j) * clamp(X(n, 1), X(i, 1), X(j, 1)), *PAIRS), (n, 1, N))

reflections = Claim(
    "lasso.relu-reflections",
    title="Deep ReLU chains need kinks at the data only, and none at reflections",
    domains=SIZES,
    given=[*ON_THE_LINE, beta > 0, K >= 2],
    states=exactly_if(
        relu_reaches(K, beta, Y, P),
        Exists(loss(Y, clamps) + beta * Sum(Abs(Z(i, j)), *PAIRS) <= P, Z, (xi, Reals)),
    ),
    note="A dictionary that lists reflections is larger than it need be, but not wrong.",
    uses=["lasso.relu-no-mirrors"],
    source=MIRRORS,
    expect="derived",
)


@reflections.check(controls=[Control("a data point between the two", values={"apart": False})])
def test_by_moving_a_kink(symbolic, apart=True):
    p, q = symbols("p q")
    symbolic.written(
        "Each chain is a multiple of a clamp, and the data do not see a kink beyond their ends."
    )
    is_outside = Or(t <= p, t >= q) if apart else t <= q
    symbolic.step(
        "A kink between the neighbours $p$ and $q$ is a mixture of kinks at both, at any data "
        "point $t$",
        Implies(
            And(p < q, 0 <= s, s <= 1, is_outside),
            Eq(Max(t, s * p + (1 - s) * q), s * Max(t, p) + (1 - s) * Max(t, q)),
        ),
    )
    symbolic.conclude(
        "Treat both ends of a clamp so. If they lie between the same neighbours, it is a shorter "
        "multiple of the clamp between those. A mixture costs no more than what it replaces."
    )


@reflections.check(controls=[Control("|·| for the ReLU", values={"activation": "abs"})])
@LINE_SETS
@on_sets(["S1"], [3, 4])
def test_against_all_chains(name, depth, exact, activation="relu"):
    """The Lasso over clamps between data points is solved exactly, and z3 finds no better chain."""
    data = SETS[name]
    x = data.points[:, 0]
    found = certify_lasso(
        exact, "The Lasso", [np.clip(x, *ends) for ends in combinations(x, 2)], data.targets
    )
    better = z3_finds_a_chain(exact, data, found.dual, BETA, depth=depth, activation=activation)
    if better is not None:
        exact.holds("no chain scores above β on its residual", not better, covers="instance")


tie = Claim(
    "lasso.relu-reflections-tie",
    title="Yet a cheapest ReLU fit can have a kink at a reflection",
    form="instances",
    states=(
        r"On $x = 0, 2, 3, 5$ with $y = 0, 2, 3, 4$, the clamp of $x$ to $[0, 4]$ fits exactly at "
        r"the cost 1, and no fit costs less. Its kink $4 = 2 \cdot 2 - 0$ is a reflection, and no "
        r"data point."
    ),
    source=MIRRORS,
    expect="certified",
)


@tie.check(controls=[Control("a kink at the last point", values={"kink": 5})])
def test_on_four_points(exact, kink=4):
    """The first two targets rise with slope 1, and z3 finds no chain of cost 1 that is steeper."""
    data = Data((0, 2, 3, 5), (0, 2, 3, 4))
    exact.equal("the fit", np.clip(data.points[:, 0], 0, kink), data.targets, covers="instance")
    steeper = z3_finds_a_chain(
        exact, data, [Fraction(-1, 2), Fraction(1, 2), 0, 0], 1, depth=3, activation="relu"
    )
    if steeper is not None:
        exact.holds("no chain is steeper", not steeper, covers="instance")


step = Definition(
    "step",
    t,
    Piecewise((1, t >= 0), (-1, True)),
    latex=r"\operatorname{sgn}",
    words="the sign activation",
)
alpha, omega, gamma = (Family(name, size=m) for name in ("alpha", "omega", "gamma"))
UNITS = alpha, omega, gamma, (xi, Reals)
signs = Table(xi + Sum(alpha(i) * step(omega(i) * X(n, 1) + gamma(i)), (i, 1, m)), (n, 1, N))
variation = Sum(Abs(f(n + 1) - f(n)), (n, 1, N - 1))


def switching(points, most):
    """The vectors of ±1 that start from 1, and switch at least once and at most so often."""
    vectors = ((1, *rest) for rest in product((1, -1), repeat=points - 1))
    return [x for x in vectors if 0 < np.count_nonzero(np.diff(x)) <= most]


one_unit = Claim(
    "lasso.sign-activation",
    title="One layer of sign units is trained by total-variation denoising",
    domains=naturals(d, N),
    given=[*ON_THE_LINE, beta > 0],
    formula=beta / 2,
    states=lambda price: exactly_if(
        Exists(loss(Y, signs) + beta * Sum(Abs(alpha(i)), (i, 1, m)) <= P, (m, Naturals0), *UNITS),
        Exists(loss(Y, f) + price * variation <= P, f),
    ),
    note=(
        "Inner weights cost nothing, since the sign ignores their scale. It takes $N - 1$ units "
        "at most."
    ),
    false_formulas={"the same β": beta},
    source=MIRRORS,
    expect="derived",
)


@one_unit.check
def test_jump_by_jump(formula, symbolic):
    symbolic.written(
        "On rising points a unit switches once at most, and it can do so between any two "
        "neighbours."
    )
    symbolic.step(
        "A unit of weight $a$ costs just the price of its jump",
        Eq(formula * Abs(a * step(1) - a * step(-1)), beta * Abs(a)),
    )
    symbolic.conclude(
        "Jumps at one place add up to at most their sizes, and one unit for each place makes any "
        "outputs."
    )


@one_unit.check
@pytest.mark.parametrize("points", [8])
def test_against_denoising(points, formula, seed, measure, numeric):
    """The exact Lasso over the vectors that switch once, against Clarabel on the outputs."""
    from porism.theory.lasso.exact import exact_lasso

    y = (9, *random_data(seed, points, 1).targets[1:])
    denoised = measure(denoising_value, targets=y, price=abs(float(formula.subs(beta, BETA))))
    lasso = exact_lasso(switching(points, 1), y, BETA).value
    numeric.close("the two optima", float(lasso), denoised, atol=1e-6)


deeper = Claim(
    "lasso.sign-activation-deep",
    title="A sign network with $m$ first units makes the vectors that switch at most $m$ times",
    domains=naturals(d, N, m),
    given=[*ON_THE_LINE, ForAll(Eq(Abs(Y(n)), 1), (n, 1, N))],
    formula=m,
    states=lambda most: exactly_if(
        Exists(ForAll(Eq(step(signs(n)), Y(n)), (n, 1, N)), *UNITS),
        Count(Ne(Y(n), Y(n + 1)), (n, 1, N - 1)) <= most,
    ),
    note=(
        "Further layers add no switches. So training a sum of such networks is the Lasso over "
        "these vectors."
    ),
    false_formulas={"one switch fewer": m - 1},
    source=MIRRORS,
    expect="derived",
)


def made_by(points, units):
    """Up to sign, the outputs for every placing of the units between the points, with weights and
    a constant from -1 to 1."""
    made = set()
    for places in combinations(range(1, points), units):
        first = np.where(np.arange(points)[:, None] >= places, 1, -1)
        for *weights, constant in product((-1, 0, 1), repeat=units + 1):
            outputs = np.where(first @ weights + constant >= 0, 1, -1)
            made.add(tuple((outputs * outputs[0]).tolist()))
    return made


@deeper.check
def test_switch_by_switch(formula, symbolic, exact):
    symbolic.written(
        "Each first unit switches once at most, and all that follows is constant in between."
    )
    most = max(np.count_nonzero(np.diff(outputs)) for outputs in made_by(5, 2))
    exact.equal("The most switches of two units", most, formula, at={m: 2}, covers="instance")
    symbolic.step(
        "Conversely, put a unit at each switch, whose weight is the new sign $s$: it moves the "
        "sum from $-s$ to $s$",
        Eq(-s + s * (step(1) - step(-1)), s),
    )
    symbolic.conclude(
        "The constant gives the first point its sign, and spare units get the weight 0."
    )


@deeper.check
@pytest.mark.case_parameter("m", "first-layer units", sets="units", low=1, high=4)
@pytest.mark.case_parameter("N", "points on the line", sets="points", low=5, high=8)
@pytest.mark.parametrize(("points", "units"), [(6, 3)], ids=["N6-m3"])
def test_on_all_small_networks(points, units, formula, exact):
    made = made_by(points, units)
    wanted = {(1,) * points, *switching(points, formula.subs(m, units))}
    exact.holds(
        "the vectors agree", made == wanted, detail=f"{len(made)} up to sign", covers="instance"
    )


SIGN_OPTIMA = {1: "47/160", 2: "79/400", 3: "159/1600", 7: "159/1600"}

sign_values = Claim(
    "lasso.sign-activation-values",
    title="Wider sign networks fit a square wave for less, until they have a unit for each switch",
    form="instances",
    states=(
        "For $y = 1, 1, -1, -1, 1, 1, -1, -1$, the Lasso over the vectors that switch at most $m "
        f"= 1, 2, 3, 7$ times has the values ${', '.join(SIGN_OPTIMA.values())}$."
    ),
    source=MIRRORS,
    expect="certified",
)


@sign_values.check(controls=[Control("one switch more", values={"more": 1}, cases=["1", "2"])])
@pytest.mark.parametrize("units", SIGN_OPTIMA)
def test_on_a_square_wave(units, exact, more=0):
    found = certify_lasso(exact, "The Lasso", switching(8, units + more), [1, 1, -1, -1] * 2)
    exact.equal("its value", found.value, Fraction(SIGN_OPTIMA[units]), covers="instance")
