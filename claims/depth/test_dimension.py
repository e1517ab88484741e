"""Separations that are exponential in the dimension: two hidden layers against one."""

import numpy as np
import pytest
from sympy import KroneckerDelta, Lambda, Max, Min, Naturals0, Reals, sqrt, symbols

from claims.depth.setting import (
    HALF,
    A,
    T,
    V,
    X,
    Y,
    bits,
    c,
    d,
    exactly_if,
    j,
    k,
    m,
    n,
    naturals,
    odd,
    s,
    size,
    t,
)
from claims.depth.sources import AFTER_HAJNAL, ESSAY, OURS
from fixtures.depth.counts import cube, fewest_ands
from fixtures.depth.training import fit_inner_product
from porism import Claim, Control
from porism.language import (
    And,
    Chance,
    Definition,
    Eq,
    Exists,
    Family,
    ForAll,
    Implies,
    Indicator,
    Mean,
    Product,
    Sum,
    relu,
)

B, u, v = symbols("B u v")

parity_layer = Definition(
    "parity_layer",
    (n, s),
    Sum((-2 * (-1) ** j - KroneckerDelta(j, 1)) * relu(s + 1 - j), (j, 1, n)),
    latex=r"\pi_{#1}\left(#2\right)",
    words="one hidden layer of $n$ ReLUs, with the output weights $1, -2, 2, -2, \\dots$",
)

parity = Claim(
    "depth.essay-shallow-tree-parity",
    title="Parity is a tree, and one layer of $n$ units computes it",
    domains={**naturals(n), s: Naturals0},
    given=[s <= n],
    formula=n,
    states=lambda units: Eq(parity_layer(units, s), odd(s)),
    note="Here $s$ is the sum of $n$ bits, so the right side is their tree of XOR gates.",
    false_formulas={"one unit fewer": n - 1},
    bound="upper",
    source=OURS,
    expect="proved",
)


@parity.check
@size("n", "inputs", "the number of bits", high=200)
@pytest.mark.parametrize("inputs", [7])
def test_at_every_sum(inputs, exact):
    exact.instance("At each sum", at={n: inputs, s: range(inputs + 1)})


sigma = Family("sigma", size=Reals)
Z, L = Family("Z", size=(m, d)), Family("L", size=m)
PAIRS = (X, bits(d)), (Y, bits(d))


def always(event):
    return Eq(Chance(event, *PAIRS), 1)


inner_product = Definition(
    "inner",
    (X, Y),
    Product(1 - 2 * X(k) * Y(k), (k, 1, d)),
    latex="F",
    words=r"on bits, this is $(-1)^{x \cdot y}$",
)
two_layers = 1 - 2 * parity_layer(d, Sum(relu(X(k) + Y(k) - 1), (k, 1, d)))
unit = Definition(
    "neuron",
    (j, X, Y),
    A(j) * sigma(Sum(V(j, k) * X(k), (k, 1, d)) + Sum(Z(j, k) * Y(k), (k, 1, d)) + T(j)),
    latex=r"\nu_{#1}\left(#2, #3\right)",
    words=r"the weighted output of unit $j$, whose activation is $\sigma$",
)
error = Definition(
    "error",
    (),
    Mean((inner_product(X, Y) - c - Sum(unit(j, X, Y), (j, 1, m))) ** 2, *PAIRS),
    latex=r"\mathcal{E}",
    words="the mean squared error of one hidden layer of $m$ such units",
)
MONOTONE_AND_BOUNDED = [
    ForAll(Implies(s <= t, sigma(s) <= sigma(t)), (s, Reals), (t, Reals)),
    ForAll(always(And(L(j) <= unit(j, X, Y), unit(j, X, Y) <= L(j) + B)), (j, 1, m)),
]
BOUNDED = (
    "The activation is monotone, and each unit's weighted output varies by at most $B$ over the "
    "cube. Eldan and Shamir's separation needs no such bound, but names no constants."
)

separation = Claim(
    "depth.inner-product",
    title=(
        "Two hidden layers of $d$ ReLUs compute the inner product mod 2, and a few monotone "
        "units of small range hardly beat a constant"
    ),
    domains=naturals(d, m),
    given=MONOTONE_AND_BOUNDED,
    formula=1 - 1 / 4**d - 2 * m * B * (d + 1) / sqrt(2**d),
    states=lambda least: And(always(Eq(two_layers, inner_product(X, Y))), error() >= least),
    original=(
        "“Certain functions require exponentially fewer parameters when computed by deep versus "
        "shallow networks.”"
    ),
    note=BOUNDED,
    false_formulas={"no better than the best constant": 1 - 1 / 4**d},
    uses=[parity],
    bound="lower",
    source=AFTER_HAJNAL,
    expect="proved",
)


@separation.check
def test_by_halving(formula, symbolic):
    f, g, mean, r = symbols("f g mu r")
    symbolic.written(
        "Sort the $2^d$ points $x$ by their share of a unit's input. For each $y$ the unit is "
        "then monotone along them. Halve the list $d$ times: the rows of $F$ are orthogonal, so "
        "the mean square of a block's sum is its length."
    )
    symbolic.step(
        "The larger bound $u$ of two halves, joined with the sum $v$ of the second",
        Implies(t > 0, (u + v) ** 2 <= (1 + 1 / t) * u**2 + (1 + t) * v**2),
    )
    symbolic.step(
        r"The error at one point, where $F = f$, the output is $g = c + r$ with $r \ge 0$, and "
        r"$\mu = 2^{-d}$ is the mean of $F$",
        Implies(
            And(Eq(f**2, 1), Eq(g, c + r), r >= 0, mean >= 0),
            (f - g) ** 2 >= 1 - mean**2 - 2 * c * (f - mean) - 2 * f * r,
        ),
    )
    correlation = B * (d + 1) * sqrt(2**d) / 2**d
    symbolic.step("Its mean", Implies(B >= 0, 1 - (1 / 2**d) ** 2 - 2 * m * correlation >= formula))
    symbolic.conclude(
        "The first layer of the deep network forms the ANDs, and the second their parity."
    )


@separation.check
@size("d", "dimension", "bits in each of x and y", low=2, high=5)
@size("m", "units", "hidden units", high=16)
@pytest.mark.parametrize(("dimension", "units"), [(3, 4)], ids=["d3-m4"])
def test_on_a_trained_layer(dimension, units, measure, numeric):
    """A layer is trained in torch, and scaled down until the bound is no longer negative."""
    found = measure(fit_inner_product, dimension=dimension, units=units)
    weights = np.array(found["weights"])
    at = {
        d: dimension,
        m: units,
        sigma: Lambda(t, relu(t)),
        V: weights[:, :dimension],
        Z: weights[:, dimension:],
        T: found["biases"],
        A: found["outputs"],
        c: found["constant"],
        L: found["lowest"],
        B: found["range"],
    }
    numeric.close("The error in torch", found["error"], error(), at=at, rtol=1e-9)
    numeric.instance("On that layer", at=at, rtol=1e-9)


width = Claim(
    "depth.inner-product-width",
    title=(
        "To halve the error on the inner product, one monotone layer needs exponential width or "
        "range"
    ),
    domains=naturals(d, m),
    given=[*MONOTONE_AND_BOUNDED, error() <= HALF],
    formula=sqrt(2**d) / (8 * (d + 1)),
    states=lambda least: m * B >= least,
    note=(
        "The deep network's own units vary by up to $B = 4d$. At that $B$, the width that one "
        f"layer needs passes $2d$ at $d = 46$, and is over $10^9$ at $d = 100$. {BOUNDED}"
    ),
    false_formulas={"more than a unit for each point": 4**d + 1},
    uses=[separation],
    bound="lower",
    source=AFTER_HAJNAL,
    expect="proved",
)


@width.check
@size("d", "dimension", "bits in each of x and y", high=3)
@pytest.mark.parametrize("dimension", [2])
def test_on_a_unit_for_each_point(dimension, exact):
    """Each ReLU is 1 at its own point of the cube, and 0 at all others."""
    points = cube(2 * dimension)
    left, right = np.split(points, 2, axis=1)
    at = {d: dimension, m: len(points), sigma: Lambda(t, relu(t)), c: 0, B: 1}
    at |= {V: 2 * left - 1, Z: 2 * right - 1, T: 1 - points.sum(axis=1)}
    at |= {A: (signs := (1 - 2 * left * right).prod(axis=1)), L: np.minimum(signs, 0)}
    exact.equal("Its error", 0, error(), at=at)
    exact.instance("On that layer", at=at)


S = Family("S", size=(m, d))
or_of_ands = Definition(
    "dnf",
    X,
    Indicator(Exists(ForAll(S(j, k) * (2 * X(k) - 1) >= 0, (k, 1, d)), (j, 1, m))),
    words=(
        "an OR of $m$ ANDs: the $j$-th asks for bit $k$ if $S_{j,k} > 0$, and its negation if "
        "$S_{j,k} < 0$"
    ),
)
is_parity = Eq(Chance(Eq(1 - 2 * or_of_ands(X), Product(1 - 2 * X(k), (k, 1, d))), (X, bits(d))), 1)

circuits = Claim(
    "depth.parity-circuits",
    title="An OR of ANDs needs $2^{d-1}$ of them for parity, and a tree $3(d-1)$ gates",
    domains=naturals(d, m),
    formula=2 ** (d - 1),
    states=lambda least: exactly_if(Exists(is_parity, S), m >= least),
    original="Depth separation extends to Boolean circuits.",
    note=(
        "The essay credits this to Safran and Shamir, whose abstract has no circuits. It is a "
        "textbook fact."
    ),
    false_formulas={"an AND for each input": 2**d},
    source=ESSAY,
    expect="derived",
)


@circuits.check
def test_each_and_accepts_one_input(formula, symbolic, exact):
    symbolic.written("An AND that omits a bit accepts an input and its flip, of which one is even.")
    odd_inputs = (cube(4).sum(axis=1) % 2).sum()
    exact.equal("The odd inputs of four bits", odd_inputs, formula, at={d: 4}, covers="instance")
    symbolic.step(
        "Each of the tree's $d - 1$ nodes is an OR of two ANDs",
        Implies(
            And(Eq(u**2, u), Eq(v**2, v)),
            Eq(1 - 2 * Max(Min(u, 1 - v), Min(1 - u, v)), (1 - 2 * u) * (1 - 2 * v)),
        ),
    )
    symbolic.conclude("So each odd input needs an AND of its own, and those are enough.")


@circuits.check(
    controls=[
        Control("a majority", values={"function": lambda x: 2 * sum(x) > len(x)}, cases=["3"])
    ]
)
@size("d", "dimension", "the number of bits", high=7)
@pytest.mark.parametrize("dimension", [3, 5])
def test_by_covering(dimension, formula, exact, function=lambda x: sum(x) % 2):
    """Every AND is listed. None accepts two odd inputs, and a greedy cover meets that bound."""
    least, cover = fewest_ands(dimension, function)
    at = {d: dimension, m: len(cover), S: cover}
    exact.equal("The fewest ANDs", [least, len(cover)], formula, at=at, covers="instance")
    exact.equal(
        "The share of inputs that the cover gets right", 1, is_parity.lhs, at=at, covers="instance"
    )
