"""The argument that explains the LCN's exponent does not explain the CNN's."""

from fractions import Fraction

import pytest
import sympy
from sympy import floor

from claims.hierarchy.first_step import (
    DOMAINS,
    IN_WORDS,
    LINEAR_START,
    H,
    N,
    U,
    a,
    average,
    beta,
    dense,
    e,
    h,
    j,
    label,
    over_placements,
    sparse,
    symbol,
    t,
)
from claims.hierarchy.placements import offset
from claims.hierarchy.setting import OURS, PATCH, L, s, s0, values
from fixtures.hierarchy.cases import PARAMETERS, WITH_GAPS, can_be_listed, shape
from fixtures.hierarchy.enumeration import moment_ratios
from porism import Claim, Control
from porism.language import And, Definition, Eq, Ne, Sum

pytestmark = PARAMETERS
p = sympy.Symbol("p")
IN_PATCH, PATCHES = dense(e, s * p + floor(j / (s0 + 1))), (p, 0, s ** (L - 1) - 1)

shared = Definition(
    "shared",
    (e, offset),
    Sum(sparse(e, PATCH * p + j, offset), (p, 0, PATCH ** (L - 1) - 1)),
    latex=r"C_{#1}(#2)",
    words="A CNN's gradient: its weight for slot $j$ serves all the bottom patches.",
)
shared_dense = Definition(
    "shared_dense", e, Sum(IN_PATCH, PATCHES), latex=r"\bar C_{#1}", words="The same without gaps."
)
SIGNAL, SINGLES = average(shared_dense(e)) ** 2, Sum(IN_PATCH**2, PATCHES)
size = Definition(
    "size",
    (),
    over_placements(average(shared(e, offset) ** 2))
    / over_placements(average(shared(e, offset))) ** 2,
    latex=r"\Pi",
    words="$P_c + 1$, where $P_c$ examples bring the mean gradient level with its sampling noise.",
)
dense_size = Definition(
    "dense_size",
    (),
    average(shared_dense(e) ** 2) / SIGNAL,
    latex=r"\bar\Pi",
    words="The same without gaps.",
)
GIVEN = [j < PATCH, *LINEAR_START, Ne(average(shared_dense(e)), 0)]

# Two levels have 256 placements, on which the networks take minutes to evaluate exactly.
SMALLEST = values(shape(v=2, levels=1), 1) | dict.fromkeys((N, H, a, h, t), 1)
SMALLEST |= {j: 0, symbol: [[1, 2]], label: [1], U: [[[1]]], beta: [[1, 0]]}


def two_levels(check):
    marks = [
        pytest.mark.parametrize(
            ("sizes", "gaps", "rule"), [(shape(v=3, m=2, levels=2), 1, "A")], ids=["L2-s0=1"]
        ),
        pytest.mark.case_parameter("rule", "where children may stand", choices=["A"]),
        pytest.mark.case_limit(
            "at most 300,000 inputs are listed, with one more gap",
            lambda L, s, m, n_c, s_0: can_be_listed(L, s, m, n_c, s_0 + 1, "A"),
        ),
        WITH_GAPS,
    ]
    for mark in marks:
        check = mark(check)
    return check


quadratic = Claim(
    "hierarchy.one-step-sharing",
    title="The one-step argument gives the CNN's $(s_0+1)^2$",
    domains=DOMAINS,
    given=GIVEN,
    formula=(s0 + 1) ** 2,
    states=lambda factor: Eq(size(), factor * dense_size()),
    note=(
        "The argument behind the LCN's exponent gives at most 1 for a CNN, at every depth, and not "
        "2. The authors do not claim otherwise: they leave the CNN's exponent unexplained."
    ),
    source=OURS,
    expect="refuted",
)


@quadratic.check(controls=[Control("the first power", holds=True, formula=s0 + 1)])
def test_the_smallest_case(exact):
    exact.instance("One level, one gap", at=SMALLEST)


@quadratic.check(
    controls=[Control("an LCN", holds=True, values={"is_shared": False}, cases=["L2*"])]
)
@two_levels
def test_summed_over_the_layer(sizes, gaps, rule, formula, measure, seed, exact, is_shared=True):
    """Over every input, with the moments summed over all of the layer's weights."""
    found = measure(moment_ratios, sizes=sizes, gaps=(gaps, 0), shared=is_shared, seed=seed)
    with_gaps, without = map(Fraction, found)
    exact.equal("The factor", with_gaps / without, formula, at={s0: gaps}, covers="analogue")


affine = Claim(
    "hierarchy.one-step-sharing-affine",
    title="From a uniform start, the examples a CNN's first gradient needs are affine in $s_0$",
    domains=DOMAINS,
    given=GIVEN,
    formula=average(SINGLES) / SIGNAL,
    states=lambda slope: And(
        Eq(size(), dense_size() + s0 * slope), size() <= (s0 + 1) * dense_size()
    ),
    note=(
        r"$\Pi = P_c + 1$, where $P_c$ examples bring one shared weight's mean gradient level with "
        r"its sampling noise, and $\bar\Pi$ is its value at $s_0 = 0$. This is not $P^*$, whose "
        f"stated law for a CNN is $(s_0+1)^2$. {IN_WORDS}"
    ),
    source=OURS,
    expect="proved",
)


FREE_GAPS = Control("gaps cost nothing", formula=0)


@affine.check(controls=[FREE_GAPS])
def test_derivation(formula, symbolic):
    q, (X, Y, Z) = s0 + 1, sympy.symbols("X Y Z")
    symbolic.written(
        "The gradient adds up the bottom patches that have a symbol in slot $j$, which each does "
        "independently with chance $1/(s_0+1)$. Without gaps, let its mean be $Z$, and split its "
        "second moment into $X$ from single patches and $Y$ from pairs. One example's terms have "
        r"one sign, so $Y \ge 0$."
    )
    totals = {Sum(SINGLES, (e, 1, N)): N * X, Sum(shared_dense(e), (e, 1, N)): N * Z}
    ratio, without_gaps = (X / q + Y / q**2) / (Z / q) ** 2, (X + Y) / Z**2
    symbolic.step(
        "The second moment over the squared mean",
        Eq(ratio, without_gaps + s0 * formula.xreplace(totals)) & (ratio <= q * without_gaps),
        assume=[Y >= 0, Ne(Z, 0)],
    )
    symbolic.conclude(r"That ratio is $\Pi$, and without gaps $\bar\Pi$.")


@affine.check(controls=[FREE_GAPS])
def test_the_statement(exact):
    exact.instance("One level, one gap", at=SMALLEST)


@affine.check(controls=[Control("an LCN with two levels", values={"is_shared": False})])
@two_levels
def test_on_every_input(sizes, gaps, rule, measure, seed, exact, is_shared=True):
    """The moments are summed over all of the layer's weights, which keeps the ratio affine."""
    around = (gaps - 1, gaps, gaps + 1)
    found = measure(moment_ratios, sizes=sizes, gaps=around, shared=is_shared, seed=seed)
    first, second, third = map(Fraction, found)
    exact.equal("Each gap costs as much", third - second, second - first, covers="instance")
    exact.at_most("One gap at most doubles it", second, 2 * first, covers="instance")
