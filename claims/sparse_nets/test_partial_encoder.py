"""Given the positive edges, the hidden vector and then the negative edges follow."""

import pytest
import sympy
from sympy import Rational, binomial, log

from claims.sparse_nets.setting import (
    BIREG,
    PARAMETERS,
    SUMMARY,
    V,
    W,
    below,
    d,
    degree_of,
    from_paper,
    h,
    i,
    is_set,
    k,
    looks,
    n,
    on_top,
    u,
    unique_neighbors,
    v,
    x,
)
from fixtures.sparse_nets.cases import first, private_children
from fixtures.sparse_nets.encoding import encode_sets, rule_out
from porism import Claim, Control
from porism.language import (
    And,
    Chance,
    Count,
    Definition,
    Eq,
    Exists,
    Family,
    ForAll,
    Iid,
    Implies,
    Indicator,
    Ne,
    Not,
    Or,
    Subsets,
    Sum,
    Table,
)

pytestmark = [*PARAMETERS, BIREG]
s = sympy.Symbol("s")
U = Family("U", size=(n, n))

edges = Definition("edges", W, Table(Indicator(Ne(W(u, v), 0)), (u, 1, n), (v, 1, n)))
votes = Definition(
    "votes",
    (U, W, h, u),
    Count(And(U(u, v) > 0, Eq(below(W, h)(v), 1)), (v, 1, n)),
    words="how many of the positive children that $U$ gives to $u$ are on",
)
HAS_THE_PROPERTY = [
    is_set(h, k),
    unique_neighbors(edges(W), h, Rational(1, 12)),
    ForAll(degree_of(edges(W), u) <= Rational(11, 10) * d, (u, 1, n)),
]


def enough_of(known):
    return ForAll(Count(known(u, v) > 0, (v, 1, n)) >= Rational(2, 5) * d, (u, 1, n))


def encodes_by(known):
    def statement(threshold):
        on, idle = votes(known, W, h, u) > threshold, votes(known, W, h, u) <= threshold
        return ForAll(And(Implies(Eq(h(u), 1), on), Implies(Eq(h(u), 0), idle)), (u, 1, n))

    return statement


def separates(symbolic, formula):
    threshold = formula / d
    symbolic.step(
        "With $sd$ children shared, the threshold separates $sd$ votes from $(0.4 - s)d$",
        Implies(s <= Rational(11, 120), And(s <= threshold, threshold < Rational(2, 5) - s)),
    )
    symbolic.conclude("A positive child that is not shared is on exactly if its parent is.")


def returns_every_set(formula, size, degree, active, missing, measure, exact):
    net = {"n": size, "d": degree, "k": active, "net_seed": measure.seed("encoder's net")}
    threshold = float(formula.subs(d, degree))
    returned, tried = measure(encode_sets, **net, threshold=threshold, missing=missing)
    if exact.hypothesis("some of the sets drawn have the property", tried > 0):
        exact.equal("sets returned", returned, tried, covers="instance")
    else:
        exact.stalled("none of the sets drawn has the property")


TOO_HIGH = Control("threshold d/2", formula=d / 2)
ON_ONE_NET = pytest.mark.parametrize(("size", "degree", "active"), [(12_000, 60, 2)])

tolerant = Claim(
    "sparse_nets.encoder-missing-edges",
    title="For a set with unique neighbors, 0.4d positive edges of each parent are enough",
    given=[
        *HAS_THE_PROPERTY,
        ForAll(Implies(U(u, v) > 0, W(u, v) > 0), (u, 1, n), (v, 1, n)),
        enough_of(U),
    ],
    formula=3 * d / 10,
    states=encodes_by(U),
    original="The encoder still returns $h$ when 1% of the positive edges are missing.",
    note="The share must hold for each parent: 1% of all edges could be all of one parent's.",
    source=SUMMARY,
    expect="proved",
)


@tolerant.check(controls=[TOO_HIGH])
def test_both_scores(formula, symbolic):
    separates(symbolic, formula)


@tolerant.check(controls=[Control("half missing", values={"missing": 1 / 2})])
@ON_ONE_NET
@pytest.mark.parametrize("missing", [1 / 5])
def test_with_edges_removed(formula, size, degree, active, missing, measure, exact):
    """Thirty random sets in a REG net, each tested for the property."""
    returns_every_set(formula, size, degree, active, missing, measure, exact)


encoder = Claim(
    "sparse_nets.partial-encoder",
    title="The positive edges alone encode a set that has unique neighbors",
    given=[*HAS_THE_PROPERTY, enough_of(W)],
    formula=3 * d / 10,
    states=encodes_by(W),
    original="The paper leaves tacit the bounds on the degrees, which its random graphs have.",
    uses=[tolerant],
    source=from_paper("Lemma 3"),
    expect="proved",
)


@encoder.check(controls=[TOO_HIGH])
def test_with_all_edges(formula, symbolic):
    separates(symbolic, formula)


@encoder.check(controls=[TOO_HIGH])
def test_on_a_small_layer(exact):
    exact.instance("the statement", at={n: 6, d: 2, k: 1, W: private_children(6), h: first(1, 6)})


@encoder.check(controls=[TOO_HIGH])
@ON_ONE_NET
def test_on_one_net(formula, size, degree, active, measure, exact):
    """Thirty random sets in a REG net, each tested for the property."""
    returns_every_set(formula, size, degree, active, 0, measure, exact)


D, N = sympy.symbols("D N", integer=True, positive=True)
H = Family("H", size=(N, n))

rules_out = Definition(
    "rules_out",
    (V, h, x),
    And(
        Eq(h(x), 1),
        Eq(Count(And(V(u) > 0, Eq(h(u), 1)), (u, 1, n)), 1),
        Sum(V(u) * h(u), (u, 1, n)) > 0,
    ),
    words="$x$ is on, and so is the output with weights $V$, with just one positive parent on",
)
SURVIVES = ForAll(Not(rules_out(V, Table(H(i, u), (u, 1, n)), x)), (i, 1, N))


def finds_them(pi):
    chance = on_top(rules_out(V, h, x))
    some_survive = Exists(And(Eq(V(x), 0), SURVIVES), (x, 1, n))
    return And(
        ForAll(
            And(Implies(V(x) < 0, Eq(chance, 0)), Implies(Eq(V(x), 0), Eq(chance, pi))), (x, 1, n)
        ),
        pi >= D * (k / n) ** 2 * (1 - 1 / k) * (1 - k / n * (d + 1)),
        Implies(N * pi >= 3 * log(n), Chance(some_survive, (H, Iid(Subsets(n, k), N))) <= 1 / n**2),
    )


negative = Claim(
    "sparse_nets.negative-edges",
    title="Ruling out non-edges leaves exactly the negative edges",
    given=[
        ForAll(Or(Eq(V(u), 1), Eq(V(u), 0), Eq(V(u), -1)), (u, 1, n)),
        Eq(Count(Ne(V(u), 0), (u, 1, n)), d),
        Eq(Count(V(u) > 0, (u, 1, n)), D),
        *[2 <= k, k <= n, d < n],
    ],
    formula=D * binomial(n - d - 1, k - 2) / binomial(n, k),
    states=finds_them,
    original=r"For $\rho d \ll 1$, $O(\log n / (\rho^2 d))$ samples suffice for all $n$ outputs.",
    source=from_paper("Lemma 4"),
    expect="proved",
)
IGNORING_PARENTS = Control(
    "as if the output's other parents did not matter",
    formula=D * binomial(n - 2, k - 2) / binomial(n, k),
)


@negative.check(controls=[IGNORING_PARENTS])
def test_on_every_set(exact):
    weights = [1, 1, -1, -1, 0, 0, 0, 0, 0]
    exact.instance("the statement", at={n: 9, d: 4, D: 2, k: 3, N: 1, V: weights})


@negative.check(controls=[IGNORING_PARENTS, Control("real weights", values={"weights": "real"})])
@pytest.mark.parametrize(
    ("size", "degree", "active", "samples", "nets", "weights"), [(100, 8, 5, 500, 80, "sign")]
)
@pytest.mark.case_limit("n ≤ 2,000 and N ≤ 1,000,000", lambda n, N: n <= 2000 and N <= 1e6)
def test_survivors(
    formula, size, degree, active, samples, nets, weights, measure, exact, statistical
):
    """The paper's step on whole BIREG layers, given the positive edges and each sample's $h$."""
    sizes = {"n": size, "d": degree, "k": active, "samples": samples, "weights": weights}
    expected = n * (n - d) * (1 - formula) ** N
    margin = {"near": expected, "margin": expected / 20}
    at = {n: size, d: degree, D: degree // 2, k: active, N: samples}
    for count in looks(statistical, nets):
        found = measure(rule_out, **sizes, nets=count)
        statistical.mean("non-edges left", found["false kept"], **margin, at=at)
    exact.equal("true edges lost", found["true lost"], 0, covers="instance")
