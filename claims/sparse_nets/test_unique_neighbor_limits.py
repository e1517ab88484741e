"""What the unique-neighbor property does not say."""

from fractions import Fraction

import pytest
from sympy import Rational, log

from claims.sparse_nets.setting import DERIVED, PARAMETERS, beta, d, k, n, rho
from fixtures.sparse_nets import plots
from fixtures.sparse_nets.unique_neighbors import attack_net
from porism import Claim, Control
from porism.language import And, Implies

pytestmark = PARAMETERS

unp_not_uniform = Claim(
    "sparse_nets.unp-not-uniform",
    title="The property holds for a fixed set, not for all sets at once",
    states=(
        r"In one REG and one ER net with $n = 20{,}000$, $d = 48$ and $k = 13$, and in one BIREG "
        r"net with $n = 10{,}000$, $d = 24$ and $k = 7$, some $k$-set lacks the unique-neighbor "
        r"property for $\epsilon = 1/4$."
    ),
    form="instances",
    source=DERIVED,
    expect="certified",
    note=(
        "The paper needs the property only for a set that is independent of the graph, so this "
        "is a warning against misreading it and no objection."
    ),
)


@unp_not_uniform.check(controls=[Control("a random set", values={"kind": "random"})])
@pytest.mark.parametrize(
    ("model", "size", "degree", "active", "share"),
    [
        ("reg", 20_000, 48, 13, Fraction(1, 4)),
        ("er", 20_000, 48, 13, Fraction(1, 4)),
        ("bireg", 10_000, 24, 7, Fraction(1, 4)),
    ],
    ids=str,
)
@pytest.mark.parametrize("kind", ["constructed"])
@pytest.mark.case_limit("the construction needs k > εd", lambda k, d, epsilon: k > epsilon * d)
def test_constructed_set_fails(model, size, degree, active, share, kind, measure, exact, plot):
    """Fix a parent, and put into the set one other parent of each of enough of its children."""
    net = measure(attack_net, model=model, n=size, d=degree, k=active, eps=share)
    u, members, children = (net[kind][key] for key in ("parent", "set", "children"))
    own = set(children[str(u)])
    shared = own & {child for member in members if member != u for child in children[str(member)]}
    if exact.above("children shared", len(shared), share * len(own), covers="instance"):
        exact.certificate(
            "the failing set",
            "shared-neighbors",
            instance={"children": children},
            conclusion={"k": active, "eps": share},
            proof={"parent": u, "set": members},
            covers="instance",
        )
    caption = f"Random sets in the {model.upper()} net, and the constructed one."
    plot(caption, plots.sets, net["worst of random sets"], len(shared) / len(own), float(share))


point_one = Claim(
    "sparse_nets.unp-point-one",
    title="The denoising lemma's ρd < 0.1 is enough for the unique-neighbor bound with ε = 1/12",
    given=[rho * d < Rational(1, 10)],
    states=beta() < Rational(1, 12),
    note=(
        r"For $\epsilon = 1/12$ the unique-neighbor property ends at $\rho d = 0.087$, where a "
        "parent begins to share more than a twelfth of its children on average. By the sharp "
        "threshold it then fails with probability tending to 1. The paper never says otherwise: "
        "we joined the constants of two lemmas."
    ),
    source=DERIVED,
    expect="refuted",
)


@point_one.check(controls=[Control("ρd = 0.085", holds=True, values={"active": 17})])
@pytest.mark.parametrize(("size", "degree", "active"), [(20_000, 100, 19)])
@pytest.mark.case_limit("the power is exact, so k ≤ 1,000", lambda k: k <= 1000)
def test_in_a_large_layer(size, degree, active, exact):
    exact.instance("the statement", at={n: size, d: degree, k: active})


EXPONENT = log(Rational(5, 3)) / 12 + 11 * log(Rational(55, 57)) / 12

regime = Claim(
    "sparse_nets.regime-size",
    title=(
        "At $d = n^{0.2}$, ε = 1/12 and β = 0.05, the unique-neighbor bound says something only "
        "from n ≈ 1.4 · 10¹⁸ on"
    ),
    given=[2 <= d],
    states=And(
        Implies(d <= 4200, 5 * log(d) > EXPONENT * d), Implies(d >= 4300, 5 * log(d) < EXPONENT * d)
    ),
    note=(
        r"The coefficient of $d$ is the tail bound's $K$ for $\epsilon = 1/12$ and $\beta = "
        r"0.05$. With $n = d^5$, the bound $n e^{-dK}$ is below 1 exactly if $5 \ln d < K d$, so "
        r"from a degree between 4200 and 4300. Sparser inputs need less: at $\rho d^2 = 0.1$, "
        "as in pairwise learning, $n$ must still pass $10^9$. So every run here is an analogue "
        "of the theorems."
    ),
    source=DERIVED,
    expect="proved",
)


@regime.check(
    controls=[Control("useful from d = 4000", states=Implies(d >= 4000, 5 * log(d) < EXPONENT * d))]
)
def test_on_both_sides(symbolic):
    symbolic.prove()
