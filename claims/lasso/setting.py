"""Chains, atoms, the dictionary, and the two problems that are to be the same."""

import pytest
from sympy import Abs, Max, Min, Naturals, Naturals0, Reals, symbols

from claims.lasso.sources import ABSTRACT
from fixtures.lasso.cases import SETS
from porism import Paper
from porism.language import (
    And,
    Definition,
    Eq,
    Exists,
    Family,
    ForAll,
    Implies,
    Or,
    Sum,
    Table,
    relu,
)

_LISTED = " ".join(
    f"{name}: $x = {str(data.inputs)[1:-1]}$ and $y = {str(data.targets)[1:-1]}$."
    for name, data in SETS.items()
)

PAPER = Paper(
    "lasso",
    title="Deep absolute-value networks as a Lasso",
    source=ABSTRACT,
    setting=r"""
There are $N$ points $x_n \in \mathbb{R}^d$ with targets $y_n$. A chain of depth $L = K + 1$ has $K$
activations, with one unit in each. It starts from $w \cdot x$, and layer $l$ adds a bias $c_l$,
takes the absolute value and multiplies by $v_l$. A network sums $m$ chains, and is trained on $J$.
An atom is a chain with its scale taken out, and its mirror is the plane $u \cdot x = b_1$.

The dictionary holds the vertices: the atoms that are alone in having their signs, of the weights
and of the inputs to each fold on the data. So it is finite. $P_L$ is the least value of the Lasso
over it, and $C_L$ is the least $\|z\|_1$ that fits the data exactly. Only the paper's abstract
could be read, so this setting is a reconstruction, and no verdict is about one of its numbered
theorems.

Examples use $\beta = 1/10$ and these data sets. """
    + _LISTED,
    glossary={
        "chain": "A deep network with one unit in each layer. A network adds up $m$ of them.",
        "mirror": r"The plane $u \cdot x = b_1$, about which an atom is symmetric.",
    },
)

d, K, M, N, m, i, j, k, l, n = symbols("d K M N m i j k l n")
a, r, s, t, P, beta, xi = symbols("a r s t P beta xi")


def naturals(*letters):
    return dict.fromkeys(letters, Naturals)


def exactly_if(left, right):
    return And(Implies(left, right), Implies(right, left))


def row(family, index, length):
    return Table(family(index, k), (k, 1, length))


def clamp(value, low, high):
    return Min(Max(value, low), high)


def fold(value, *offsets):
    """|…||value − first| − second| …|"""
    for offset in offsets:
        value = Abs(value - offset)
    return value


SIZES = naturals(d, K, N)
X, Y, f = Family("x", size=(N, d)), Family("y", size=N), Family("f", size=N)
u, w, e = (Family(name, size=d) for name in "uwe")
b, v, c = (Family(name, size=K) for name in "bvc")

norm = Definition(
    "norm", u, Sum(Abs(u(k)), (k, 1, d)), latex=r"\left\|#1\right\|_1", words="the sum of the sizes"
)
level = Definition(
    "level",
    (u, n),
    Sum(u(k) * X(n, k), (k, 1, d)),
    latex=r"#1 \cdot x_{#2}",
    words="the inner product with a point",
)
loss = Definition(
    "loss",
    (Y, f),
    Sum((f(n) - Y(n)) ** 2, (n, 1, N)) / 2,
    latex=r"\ell",
    words="the squared loss of outputs $f$",
)

# Atoms

folded = Definition(
    "folded",
    (l, t, b),
    first=t,
    step=lambda previous: Abs(previous - b(l + 1)),
    latex=r"\operatorname{fold}_{#3}^{#1}\left(#2\right)",
    words="$t$ after $l$ folds",
)
atom = Definition(
    "atom",
    (u, b, n),
    folded(K, level(u, n), b),
    latex=r"g_{#1, #2}\left(x_{#3}\right)",
    words="an atom",
)
same_sign = Definition(
    "same_sign",
    (s, t),
    Or(s * t > 0, And(Eq(s, 0), Eq(t, 0))),
    latex=r"#1 \sim #2",
    words="they have the same sign",
)


def fold_input(weights, offsets, layer, point):
    return folded(layer - 1, level(weights, point), offsets) - offsets(layer)


def alone_with_its_signs(among=lambda agree: agree):
    """No other atom has the signs of (u, b), at the points that `among` lets count."""
    inputs_agree = same_sign(fold_input(u, b, l, n), fold_input(w, c, l, n))
    alike = And(
        Eq(norm(w), 1),
        ForAll(same_sign(u(k), w(k)), (k, 1, d)),
        ForAll(among(inputs_agree), (l, 1, K), (n, 1, N)),
    )
    equal = And(ForAll(Eq(w(k), u(k)), (k, 1, d)), ForAll(Eq(c(l), b(l)), (l, 1, K)))
    return ForAll(Implies(alike, equal), w, c)


vertex = Definition(
    "vertex",
    (u, b),
    And(Eq(norm(u), 1), alone_with_its_signs()),
    latex=r"(#1, #2) \in \mathcal{D}",
    words="the atom is in the dictionary",
)

# The Lasso, on M atoms

U, B, z = Family("U", size=(M, d)), Family("B", size=(M, K)), Family("z", size=M)
MIXTURES = (M, Naturals0), U, B, z, (xi, Reals)
mixture = Table(xi + Sum(z(j) * atom(row(U, j, d), row(B, j, K), n), (j, 1, M)), (n, 1, N))
weight = Sum(Abs(z(j)), (j, 1, M))
lasso = Definition(
    "lasso", (), loss(Y, mixture) + beta * weight, latex=r"\Lambda", words="the Lasso's objective"
)
from_the_dictionary = ForAll(vertex(row(U, j, d), row(B, j, K)), (j, 1, M))
lasso_minimum = Definition(
    "lasso_minimum",
    P,
    And(
        Exists(And(from_the_dictionary, Eq(lasso(), P)), *MIXTURES),
        ForAll(Implies(from_the_dictionary, P <= lasso()), *MIXTURES),
    ),
    latex=r"#1 \text{ is the least } \Lambda",
    words="the least value of the Lasso over the dictionary, $P_L$",
)
fits = Definition(
    "fits",
    (K, s),
    Exists(
        And(
            ForAll(Eq(norm(row(U, j, d)), 1), (j, 1, M)),
            ForAll(Eq(mixture(n), Y(n)), (n, 1, N)),
            weight <= s,
        ),
        *MIXTURES,
    ),
    latex=r"C_{#1 + 1} \le #2",
    words="atoms fit the targets exactly at this cost",
)
DISTINCT = ForAll(Implies(i < j, Sum(Abs(X(i, k) - X(j, k)), (k, 1, d)) > 0), (i, 1, N), (j, 1, N))

# Networks, of m chains

W, V, C = Family("W", size=(m, d)), Family("V", size=(m, K)), Family("C", size=(m, K))
WEIGHTS = W, V, C, (xi, Reals)
penalty = Definition(
    "penalty",
    (w, v),
    (norm(w) ** (K + 1) + Sum(Abs(v(l)) ** (K + 1), (l, 1, K))) / (K + 1),
    latex="R",
    words="the penalty of one chain",
)


def _networks(prefix, activation, mark):
    chain = Definition(
        f"{prefix}chain",
        (l, t, v, c),
        first=t,
        step=lambda previous: v(l + 1) * activation(previous + c(l + 1)),
        latex=rf"\operatorname{{chain}}_{{#3, #4}}^{{#1{mark}}}\left(#2\right)",
        words="$t$ after $l$ layers",
    )
    each = chain(K, level(row(W, i, d), n), row(V, i, K), row(C, i, K))
    objective = Definition(
        f"{prefix}objective",
        (W, V, C, xi, Y),
        loss(Y, Table(xi + Sum(each, (i, 1, m)), (n, 1, N)))
        + beta * Sum(penalty(row(W, i, d), row(V, i, K)), (i, 1, m)),
        latex=rf"J^{{{mark}}}\left(#1, #2, #3, #4; #5\right)",
        words="the objective of a network of $m$ chains",
    )
    J = objective(W, V, C, xi, Y)
    reaches = Definition(
        f"{prefix}reaches",
        (K, beta, Y, P),
        Exists(J <= P, (m, Naturals0), *WEIGHTS),
        latex=rf"\min J^{{{mark}}}_{{#1, #2}}\left(#3\right) \le #4",
        words="some network, with any number of chains, does so well",
    )
    return chain, J, reaches


chain, J, reaches = _networks("", Abs, "")
relu_chain, _, relu_reaches = _networks("relu_", relu, "+")


def data_of(data, depth):
    """A data set as values of the letters."""
    points = data.points
    return {N: len(points), d: points.shape[1], K: depth - 1, X: points, Y: list(data.targets)}


def weights_of(network):
    """The parameters of a `ChainNetwork` as values of the letters."""
    chains = zip(network["inner"], network["alpha"], strict=True)
    outgoing = [[*inner, alpha] for inner, alpha in chains]
    return {
        m: len(outgoing),
        W: network["first"],
        V: outgoing,
        C: network["biases"],
        xi: network["xi"],
    }


# Cases

PARAMETERS = [
    pytest.mark.case_parameter("L", "the depth, K + 1", sets="depth", low=2, high=6),
    pytest.mark.case_parameter("N", "random points", sets="points", low=3, high=12),
    pytest.mark.case_parameter("d", "their dimension", sets="dimension", low=1, high=4),
    pytest.mark.case_parameter(
        "data", "a data set of the setting", sets="name", choices=list(SETS)
    ),
    pytest.mark.case_limit(
        "the dictionary is listed, so (N 2^(L-2))^(d+L-2) may be 10^9 at most",
        lambda N, d, L: (N * 2 ** (L - 2)) ** (d + L - 2) <= 10**9,
    ),
]


def on_sets(names, depths):
    cases = [pytest.param(name, L, id=f"{name}-L{L}") for name in names for L in depths]
    return pytest.mark.parametrize(("name", "depth"), cases)


def on_random_sets(quick, full=()):
    """Cases (N, d, L) for checks that draw their own data."""
    marked = [(shape, ()) for shape in quick] + [(s, pytest.mark.full_profile) for s in full]
    cases = [pytest.param(*s, id="N{}-d{}-L{}".format(*s), marks=marks) for s, marks in marked]
    return pytest.mark.parametrize(("points", "dimension", "depth"), cases)
