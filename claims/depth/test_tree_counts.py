"""What "O(bd) against O(b^d)" needs: shared weights for the one, a hard target for the other."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sympy import Derivative, Limit, Naturals, binomial, floor, log, oo, symbols

from claims.depth.setting import A, T, V, X, b, d, j, k, m, n, naturals, size
from claims.depth.sources import ESSAY, OURS
from fixtures.depth.counts import derivative_rank, linear_tree_rank, variables
from porism import Claim, Control
from porism.language import Eq, ForAll, Implies, Product, Sum

COUNTS = (
    r"Of Poggio and others: “They proved that for functions corresponding to hierarchical graphs "
    r"of depth $d$ and branching factor $b$, deep networks require $O(b \cdot d)$ parameters "
    r"while shallow networks require $O(b^d)$.”"
)
pytestmark = [
    size("b", "branching", "children of a node", low=2, high=8),
    size("d", "depth", "levels of the tree", high=9),
    pytest.mark.case_limit("at most 512 inputs", lambda b, d: b**d <= 512),
]
u, v, w = symbols("u v w")

independent = Claim(
    "depth.essay-bd-independent",
    title="Trees with independent nodes need a parameter for each input",
    domains=naturals(b, d),
    formula=b**d,
    states=(
        r"A model that is locally Lipschitz in its parameters, and can equal every tree of depth "
        r"$d$ and branching $b$ with linear nodes, has at least $\formula$ parameters."
    ),
    original=COUNTS,
    bound="lower",
    source=OURS,
    expect="derived",
)


@independent.check(controls=[Control("one parameter more", formula=b**d + 1)])
def test_by_dimension(formula, seed, symbolic, exact):
    symbolic.written(
        "With all weights above the lowest level set to 1, the trees give every linear form in the "
        "inputs. So the model's values at the unit vectors fill a space with a dimension for each."
    )
    rank = linear_tree_rank(2, 4, np.random.default_rng(seed), shared=False)
    exact.equal("That dimension at $b = 2$ and $d = 4$", rank, formula, at={b: 2, d: 4})
    symbolic.fact(
        r"A locally Lipschitz image of $\mathbb{R}^p$ in $\mathbb{R}^n$ has measure zero if $p < "
        r"n$.",
        citation="Lipschitz maps do not raise Hausdorff dimension",
    )
    symbolic.conclude("So fewer parameters miss almost all of these trees.")


@independent.check(controls=[Control("one shared node a level", values={"shared": True})])
@pytest.mark.parametrize(("branching", "depth"), [(2, 3), (3, 3)], ids=["b2-d3", "b3-d3"])
def test_the_rank_of_the_weights(branching, depth, formula, seed, exact, shared=False):
    """The rank of the Jacobian from a tree's weights to the coefficients of its linear form."""
    rank = linear_tree_rank(branching, depth, np.random.default_rng(seed), shared=shared)
    exact.equal("Rank", rank, formula, at={b: branching, d: depth}, covers="instance")


sharing = Claim(
    "depth.essay-bd-shared",
    title="With one shared node a level, $bd$ weights are enough",
    form="instances",
    formula=(b - 1) * d + 1,
    states=(
        r"For $(b, d) = (2, 4)$ and $(3, 3)$, a linear tree whose nodes are the same across each "
        r"level has $bd$ weights. At random weights, $\formula$ of them act independently on its "
        r"function."
    ),
    original=COUNTS,
    source=OURS,
    expect="certified",
)


@sharing.check(controls=[Control("independent nodes", values={"shared": False})])
@pytest.mark.parametrize(("branching", "depth"), [(2, 4), (3, 3)], ids=["b2-d4", "b3-d3"])
def test_the_rank_of_shared_weights(branching, depth, formula, seed, exact, shared=True):
    rank = linear_tree_rank(branching, depth, np.random.default_rng(seed), shared=shared)
    exact.equal("Rank", rank, formula, at={b: branching, d: depth}, covers="instance")


deep_count = Claim(
    "depth.essay-bd",
    title="A tree of depth $d$ and branching $b$ takes $O(bd)$ parameters",
    states=(
        r"A deep network with $O(bd)$ parameters can equal every function that is composed along a "
        r"tree of depth $d$ and branching $b$."
    ),
    original=COUNTS,
    note=(
        "A tree takes $O(bd)$ parameters if each level shares one node, and $b^d$ if its nodes "
        "are independent. Poggio and others count differently: linear in the $b^d$ inputs for "
        "the tree, and exponential in them for a shallow network."
    ),
    uses=[independent],
    source=ESSAY,
    expect="refuted",
)


@deep_count.check(
    controls=[Control("one shared node a level", holds=True, values={"needed": d + 1})]
)
def test_the_order_of_growth(symbolic, needed=2**d):
    symbolic.written(
        "Binary trees with linear nodes need $2^d$ parameters. For that to be $O(bd)$, the ratio "
        "below must stay above zero."
    )
    symbolic.step("The ratio", Limit(2 * d / needed, d, oo) > 0, covers="instance")


every_tree = Claim(
    "depth.essay-shallow-tree",
    title="Every tree-structured target forces a shallow network to be exponentially large",
    states=(
        "For every family of functions of $n$ inputs that are composed along a tree, the units "
        "that one hidden layer needs grow exponentially in $n$."
    ),
    original=(
        "“Consider computing a function over $n$ input variables with tree-structured "
        "dependencies. A shallow network must learn separate feature combinations for each "
        "output-relevant pattern—a number that grows exponentially with problem size.”"
    ),
    note="Some trees do, and parity does not. It is true of the product, with powers as units.",
    uses=["depth.essay-shallow-tree-parity"],
    source=ESSAY,
    expect="refuted",
)


@every_tree.check(
    controls=[
        Control("a lower bound for the product", holds=True, values={"units": 2**n / (n + 1)})
    ]
)
def test_the_rate_of_growth(symbolic, units=n):
    symbolic.written(
        "Parity is a tree of XOR gates, and takes $n$ units. For those to be exponentially many, "
        "the rate below must be positive."
    )
    symbolic.step("The rate", Limit(log(units) / n, n, oo) > 0, covers="instance")


powers = Sum(A(j) * (Sum(V(j, k) * X(k), (k, 1, d)) + T(j)) ** d, (j, 1, m))

separation = Claim(
    "depth.product-separation",
    title="A product of $d$ inputs takes exponentially many powers in one layer",
    domains=naturals(d, m),
    formula=binomial(d, floor(d / 2)),
    states=lambda least: Implies(ForAll(Eq(powers, Product(X(k), (k, 1, d))), X), m >= least),
    note="A binary tree of squaring units needs $2(d-1)$, since $4uv = (u+v)^2 - (u-v)^2$.",
    false_formulas={"as many as there are sign patterns": 2**d},
    bound="lower",
    source=OURS,
    expect="derived",
)


@separation.check
def test_by_derivatives(formula, symbolic, exact):
    symbolic.step(
        "A derivative of a power of a linear form is a multiple of a lower power",
        Eq(Derivative((w * u + v) ** (n + 1), u), (n + 1) * w * (w * u + v) ** n),
        domains={n: Naturals},
    )
    symbolic.written(
        r"Keep the terms of degree $d$, which sets each $T_j$ to 0. The derivatives of order "
        r"$h = \lfloor d/2 \rfloor$ of one unit are then multiples of one polynomial. Those of the "
        r"product are the products of $d-h$ distinct inputs, which are linearly independent."
    )
    rank = derivative_rank(math.prod(variables(3)), 1)
    exact.equal("Their span at $d = 3$", rank, formula, at={d: 3}, covers="instance")
    symbolic.conclude("So the span of these derivatives takes a unit for each of its dimensions.")


@separation.check
@size("d", "inputs", "factors of the product", low=2, high=9)
@pytest.mark.parametrize("inputs", [4, 5, 6])
def test_the_span_of_the_derivatives(inputs, formula, exact):
    """The units are those of the polarisation identity."""
    rank = derivative_rank(math.prod(variables(inputs)), inputs // 2)
    signs = [(1, *rest) for rest in product((1, -1), repeat=inputs - 1)]
    outputs = [Fraction(math.prod(row), len(signs) * math.factorial(inputs)) for row in signs]
    at = {d: inputs, m: len(signs), V: signs, A: outputs, T: [0] * len(signs)}
    exact.equal("Its dimension", rank, formula, at=at, covers="instance")
    exact.equal(
        "The layer, at 1, 2, 3, ...",
        math.factorial(inputs),
        powers,
        at=at | {X: list(range(1, inputs + 1))},
    )


enough = Claim(
    "depth.product-separation-enough",
    title="For that product, $2^{d-1}$ powers are enough",
    form="instances",
    formula=2 ** (d - 1),
    states=(
        r"For $d = 3$ and 4, $x_1 \cdots x_d$ is a weighted sum of the $\formula$ units "
        r"$(x_1 \pm \cdots \pm x_d)^d$."
    ),
    false_formulas={"half as many": 2 ** (d - 2)},
    source=OURS,
    expect="certified",
)


@enough.check
@size("d", "inputs", "factors of the product", low=2, high=9)
@pytest.mark.parametrize("inputs", [3, 4])
def test_by_polarisation(inputs, formula, exact):
    """The polynomials are multiplied out, in integers."""
    first, *others = xs = variables(inputs)
    units = [
        math.prod(signs)
        * (first + sum(s * x for s, x in zip(signs, others, strict=True))) ** inputs
        for signs in product((1, -1), repeat=inputs - 1)
    ]
    exact.equal("Units", len(units), formula, at={d: inputs}, covers="instance")
    exact.holds(
        "Their sum",
        sum(units) == len(units) * math.factorial(inputs) * math.prod(xs),
        covers="instance",
    )
