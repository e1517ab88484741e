"""From the graph of related nodes to their parents."""

import pytest
import sympy
from sympy import binomial, exp

from claims.sparse_nets.setting import DERIVED, PARAMETERS, SUMMARY, after_paper, looks, n
from claims.sparse_nets.test_recover_graph import F, m, related
from fixtures.sparse_nets import graph_recovery as measured
from fixtures.sparse_nets import plots
from porism import Claim, Control
from porism.language import And, Chance, Eq, Iid, Not, Subsets

pytestmark = [*PARAMETERS, pytest.mark.case_limit("d must be even", lambda d: d % 2 == 0)]
D = sympy.Symbol("D", integer=True, positive=True)
SAMPLES_FIT = pytest.mark.case_limit("n is at most 20,000", lambda n: n <= 20_000)

recovery = Claim(
    "sparse_nets.recover-graph",
    title="The paper's graph recovery returns the positive edges",
    states=(
        r"On the true graph of related pairs of the one REG layer drawn, with $n = 10{,}000$ and "
        "$d = 16$, RecoverGraph misses at most 5 parents and invents at most 5."
    ),
    original=r"For $D^3 \ll n$ it returns all positive edges, with high probability.",
    note=r"It needs near-equal degrees, which ER has only for $d \gg \log n$.",
    source=after_paper("Lemma 7"),
    expect="supported",
)


def all_but(numeric, allowed, found):
    for kind, count in found.items():
        numeric.at_most(f"parents {kind}", count, allowed, atol=0)


@recovery.check(
    controls=[
        Control("n = 300, below D³", values={"size": 300}),
        Control("ER at the same size", values={"model": "er"}),
    ]
)
@pytest.mark.parametrize(("model", "size", "degree"), [("reg", 10_000, 16)])
@pytest.mark.case_limit("the graph has at most 5,000,000 edges", lambda n, d: n * d * d <= 4e7)
def test_on_the_true_graph(model, size, degree, measure, numeric):
    all_but(numeric, 5, measure(measured.from_true_graph, model=model, n=size, d=degree))


by_triples = Claim(
    "sparse_nets.recover-3wise",
    title="Triples find the parents where pairs cannot",
    states=(
        r"From 30,000 samples of the one BIREG layer drawn, with $n = 600$, $d = 20$ and $k = 3$, "
        "recovery from 3-wise correlations misses at most 3 parents and invents at most 3."
    ),
    original="The paper outlines the method. Its steps and constants here are ours.",
    source=after_paper("graph recovery from 3-wise correlations"),
    expect="supported",
)


@by_triples.check(controls=[Control("pairs, on the same samples", values={"method": "pairs"})])
@pytest.mark.parametrize("method", ["triples"])
@pytest.mark.parametrize(("size", "degree", "active", "samples"), [(600, 20, 3, 30_000)])
@SAMPLES_FIT
def test_on_samples(size, degree, active, samples, method, measure, numeric):
    found = measure(measured.from_samples, n=size, d=degree, k=active, samples=samples)
    all_but(numeric, 3, found[method])


literal_range = Claim(
    "sparse_nets.recover-graph-range",
    title="The printed thresholds stop working near ρD² = 1/3; the adapted ones go on",
    states=(
        r"In BIREG with $n = 2000$ and $d = 16$, from $200/\rho$ samples, the literal algorithm "
        r"finds at least 99% of the parents for $\rho D^2 < 0.1$, and at most 10% for "
        r"$\rho D^2 > 0.5$. The adapted learner finds at least 99% up to $\rho D^2 = 0.77$."
    ),
    note=(
        r"Unrelated nodes fire together at a rate near $(\rho D)^2$, which passes the threshold "
        r"$\rho/3$ there. The paper assumes $\rho d^2 < 0.1$, so this is no objection to it."
    ),
    source=DERIVED,
    expect="supported",
)


@literal_range.check(controls=[Control("the literal one goes on", values={"lasts": "literal"})])
@pytest.mark.parametrize("lasts", ["adapted"])
@pytest.mark.parametrize(("size", "degree"), [(2000, 16)])
@SAMPLES_FIT
@pytest.mark.case_limit("ρD² < 0.1 needs n > 10D²", lambda n, d: 2 * n > 5 * d * d)
def test_as_density_grows(size, degree, lasts, measure, numeric, plot):
    unit = size / (degree / 2) ** 2
    active = sorted(
        {max(1, int(load * unit)) for load in (0.07, 0.099, 0.16, 0.26, 0.36, 0.55, 0.77)}
    )
    shares = measure.sweep(
        measured.by_both_learners, [{"n": size, "d": degree, "k": k} for k in active]
    )
    loads = [k / unit for k in active]
    literal = [(load, share["literal"]) for load, share in zip(loads, shares, strict=True)]
    numeric.at_least("literal, sparse", [s for load, s in literal if load < 0.1], 0.99, atol=0)
    numeric.at_most("literal, dense", [s for load, s in literal if load > 0.5], 0.1, atol=0)
    numeric.at_least(f"{lasts}, throughout", [share[lasts] for share in shares], 0.99, atol=0)
    plot("Both learners on the same samples.", plots.learner_range, loads, shares)


degrees = Claim(
    "sparse_nets.graph-properties-degrees",
    title="Degrees concentrate around d",
    states=r"In the one ER layer drawn, with $n = 2000$, all degrees are within 25% of $d = 600$.",
    original=r"For $d \gg \log n$, degrees concentrate around $d$.",
    source=SUMMARY,
    expect="supported",
)


@degrees.check(controls=[Control("d = 16", values={"degree": 16})])
@pytest.mark.parametrize(("size", "degree"), [(2000, 600)])
def test_least_and_greatest(size, degree, measure, numeric):
    extremes = measure(measured.degree_range, n=size, d=degree)
    numeric.close("least and greatest degree", extremes, degree, rtol=0.25)


families = Claim(
    "sparse_nets.graph-properties-families",
    title="Among the common neighbors of two siblings, their family stands out",
    states=(
        r"In the one REG layer drawn, with $n = 200{,}000$ and $D = 30$, at least 90% of sibling "
        r"pairs have one common positive parent. For 75%, within the set $S$ of their "
        r"common neighbors each sibling has $0.8D - 1$ neighbors or more, and each stranger at "
        r"most $D/10$."
    ),
    original=r"For $d \gg \log n$ and $d^3 \ll n$, most related pairs have these properties.",
    note=r"A stranger has both siblings for neighbors, so $D/10$ needs a large $D$, and so $n$.",
    source=SUMMARY,
    expect="supported",
)


@families.check(controls=[Control("n = 20,000, below D³", values={"size": 20_000})])
@pytest.mark.parametrize(("size", "degree"), [(200_000, 60)])
def test_on_sibling_pairs(size, degree, measure, statistical):
    layer = {"n": size, "D": degree // 2, "seed": measure.seed("families")}
    for pairs in looks(statistical, 600):
        found = measure(measured.neighborhoods, **layer, pairs=pairs)
        for name, least in (("one common parent", 0.9), ("siblings stand out", 0.75)):
            statistical.proportion(name, found[name], pairs, low=least)


BOTH = D * (D - 1) / (n * (n - 1))

saturates = Claim(
    "sparse_nets.pair-graph-saturates",
    title="With m = n parents and D² ≫ n the graph of related pairs is nearly complete",
    given=[2 <= D, D <= n],
    formula=(1 - BOTH) ** m,
    states=lambda apart: And(
        Eq(Chance(Not(related(1, 2)), (F, Iid(Subsets(n, D), m))), apart), apart <= exp(-m * BOTH)
    ),
    false_formulas={"children drawn with replacement": (1 - (D / n) ** 2) ** m},
    source=SUMMARY,
    expect="proved",
)


@saturates.check
def test_for_all_sizes(formula, symbolic):
    symbolic.step(
        "None of the $m$ parents has both for positive children",
        Eq((1 - binomial(n - 2, D - 2) / binomial(n, D)) ** m, formula),
    )
    symbolic.step("Each of the $m$ factors", And(0 <= 1 - BOTH, 1 - BOTH <= exp(-BOTH)))
    symbolic.conclude("Parents choose their children independently.")


@saturates.check
@pytest.mark.parametrize(("size", "children"), [(7, 3)])
@pytest.mark.case_parameter("D", "positive children of a parent", sets="children", low=1)
@pytest.mark.case_limit("all choices of two parents are listed, so n ≤ 9", lambda n: n <= 9)
def test_by_enumeration(size, children, exact):
    exact.instance("the statement", at={n: size, D: children, m: 2})
