"""A chain costs β times its slope, and balanced weights reach that cost."""

from fractions import Fraction

import numpy as np
import pytest
from sympy import Abs, Rational, Reals, log, symbols

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    J,
    K,
    N,
    X,
    a,
    atom,
    b,
    beta,
    c,
    chain,
    d,
    data_of,
    k,
    l,
    level,
    n,
    norm,
    on_random_sets,
    on_sets,
    penalty,
    relu_chain,
    s,
    t,
    u,
    v,
    w,
    weights_of,
)
from claims.lasso.sources import DERIVED
from fixtures.lasso.cases import BETA, SETS, random_data
from fixtures.lasso.optima import rebuild
from fixtures.lasso.solvers import cheapest_sizes
from porism import Claim, Control
from porism.language import (
    And,
    Eq,
    Exists,
    Family,
    ForAll,
    Implies,
    Ne,
    Piecewise,
    Sum,
    Table,
    relu,
)

pytestmark = PARAMETERS

q, gamma = symbols("q gamma")


def is_scaled(outputs, unit_chain, *inner):
    """On all data, the outputs are a constant plus q times a chain of unit size."""
    same = ForAll(Eq(outputs, a + q * unit_chain), X, (n, 1, N))
    return Exists(
        And(Eq(norm(u), 1), *inner, Abs(q) <= penalty(w, v), same), (a, Reals), (q, Reals), u, b
    )


rescaling = Claim(
    "lasso.rescaling",
    title="A chain is a multiple of an atom, and its penalty is at least that multiple",
    domains=SIZES,
    states=is_scaled(chain(K, level(w, n), v, c), atom(u, b, n)),
    note="The reconstruction meets this bound.",
    source=DERIVED,
    expect="proved",
)


@rescaling.check(controls=[Control("a steeper tangent", values={"steepness": 2})])
def test_layer_by_layer(symbolic, steepness=1):
    symbolic.step(
        "A layer passes on the scale of its input",
        Implies(Ne(q, 0), Eq(Abs(a + q * t), Abs(q) * Abs(t + a / q))),
    )
    symbolic.written(
        r"So a chain is a constant plus an atom times the product $q$ of its $K + 1$ sizes."
    )
    symbolic.step(
        r"Each size's power $s$ lies above a tangent in $\ln s$",
        Implies(And(s > 0, q > 0), s >= q * (1 + steepness * log(s / q))),
    )
    symbolic.conclude("The logarithms add up to zero, so the mean of the powers is at least $q$.")


@rescaling.check(controls=[Control("squared weights", values={"power": 2}, cases=["[3-6]"])])
@pytest.mark.parametrize("depth", [3, 2, 6])
def test_against_a_solver(depth, measure, numeric, power=None):
    """cvxpy minimises the penalty over the logarithms of sizes whose product is 3."""
    found = measure(cheapest_sizes, depth=depth, power=power or depth, product=3)
    first, *later = found["sizes"]
    at = {d: 1, K: depth - 1, N: 1, w: [first], v: later}
    numeric.close("the least penalty", found["cost"], 3, at=at, atol=1e-5)
    numeric.close("the printed penalty", 3, penalty(w, v), at=at, atol=1e-5)


def balanced(bias_scale):
    """All K + 1 sizes are gamma, and the last weight has the sign s."""
    first = Table(gamma * u(k), (k, 1, d))
    later = Table(Piecewise((s * gamma, Eq(l, K)), (gamma, True)), (l, 1, K))
    biases = Table(-bias_scale * b(l), (l, 1, K))
    size = gamma ** (K + 1)
    outputs = chain(K, level(first, n), later, biases)
    return And(
        Eq(penalty(first, later), size), ForAll(Eq(outputs, s * size * atom(u, b, n)), (n, 1, N))
    )


reconstruction = Claim(
    "lasso.reconstruction",
    title="Balanced weights make any multiple of an atom, at just that cost",
    domains=SIZES,
    given=[Eq(norm(u), 1), gamma >= 0, Eq(Abs(s), 1)],
    states=balanced(gamma**l),
    note=(
        r"With $\gamma = |z|^{1/L}$ for each of its terms, a Lasso solution so becomes a network "
        r"with $J = P_L$."
    ),
    source=DERIVED,
    expect="proved",
)


@reconstruction.check(controls=[Control("unscaled biases", states=balanced(1))])
@on_sets(["S3", "S1", "S2"], [3, 2, 4])
def test_in_torch(name, depth, optimum, measure, numeric):
    data = SETS[name]
    fit, network = optimum(data, depth), measure(rebuild, data=data, depth=depth, beta=BETA)
    at = data_of(data, depth) | weights_of(network) | {beta: BETA}
    found = network["objective"]
    numeric.close("J in torch", found, float(fit.value), rtol=1e-13)
    numeric.close("J as printed", found, J, at=at, rtol=1e-12)
    for coefficient, g in fit.terms:
        term = {
            u: g.u,
            b: (g.a, *g.b),
            s: np.sign(coefficient),
            gamma: float(abs(coefficient)) ** (1 / depth),
        }
        numeric.instance(
            "A term of the solution", at=data_of(data, depth) | term, rtol=1e-9, atol=1e-12
        )


signs = Family("sigma", size=K)

relu_rescaling = Claim(
    "lasso.rescaling-relu",
    title="A ReLU chain rescales too, to inner weights of ±1",
    domains=SIZES,
    states=Exists(
        is_scaled(
            relu_chain(K, level(w, n), v, c),
            relu_chain(K, level(u, n), signs, b),
            ForAll(Eq(Abs(signs(l)), 1), (l, 1, K)),
        ),
        signs,
    ),
    source=DERIVED,
    expect="proved",
)


@relu_rescaling.check(controls=[Control("a scale of either sign", values={"positive": False})])
def test_with_positive_scales(symbolic, positive=True):
    symbolic.step(
        "A layer passes on a positive scale",
        Implies(q > 0 if positive else Ne(q, 0), Eq(relu(a + q * t), q * relu(t + a / q))),
    )
    symbolic.fact(
        r"The mean of the $(K+1)$-th powers of $K + 1$ sizes is at least their product.",
        citation="the inequality of the means",
    )
    symbolic.conclude(
        "Divide each weight by its size. If one is zero, the chain is constant and $q = 0$."
    )


@relu_rescaling.check(controls=[Control("unscaled biases", values={"scaled": False})])
@on_random_sets([(6, 2, 4)])
def test_on_a_random_chain(points, dimension, depth, seed, exact, scaled=True):
    rng = np.random.default_rng(seed)
    first, later, biases = (
        rng.integers(2, 9, size).astype(object) for size in (dimension, depth - 1, depth - 1)
    )
    later[-1] *= -1
    sizes = np.cumprod([sum(first), *abs(later)]) * Fraction(1)
    at = data_of(random_data(seed, points, dimension), depth) | {w: first, v: later, c: biases}
    at |= {u: first / sizes[0], signs: np.sign(later), b: biases / sizes[:-1] if scaled else biases}
    change = relu_chain(K, level(w, n), v, c) - Rational(sizes[-1]) * relu_chain(
        K, level(u, n), signs, b
    )
    exact.equal("The difference", 0, Sum(Abs(change), (n, 1, N)), at=at, covers="instance")
    exact.at_most("The multiple", sizes[-1], penalty(w, v), at=at, covers="instance")
