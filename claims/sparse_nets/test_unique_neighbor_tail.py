"""A fixed set has the unique-neighbor property, up to a sharp threshold on ρd."""

from fractions import Fraction

import pytest
import sympy
from sympy import exp, log

from claims.sparse_nets.setting import (
    DERIVED,
    ER,
    PARAMETERS,
    REG,
    G,
    S,
    beta,
    d,
    eps,
    fails,
    from_paper,
    is_set,
    k,
    looks,
    n,
    u,
    unique_neighbors,
)
from fixtures.sparse_nets import plots
from fixtures.sparse_nets import unique_neighbors as measured
from fixtures.sparse_nets.cases import first
from porism import Claim, Control
from porism.language import And, Chance, Definition, Eq, ForAll, Implies

pytestmark = PARAMETERS
q, t, p, c, g, m = sympy.symbols("q t p c g m")

ENTROPY = eps * log(eps / q) + (1 - eps) * log((1 - eps) / (1 - q))
K = Definition(
    "K", (), ENTROPY.subs(q, beta()), words=r"the relative entropy of $\epsilon$ from $\beta$"
)
TAILS = sympy.Tuple(exp(-d * (1 - exp(-K()))), exp(-d * K()))


def within(tails):
    return And(
        K() > 0,
        *(
            And(
                Chance(unique_neighbors(G, S, eps), (G, law)) >= 1 - n * tail,
                ForAll(Chance(fails(G, S, u, eps), (G, law)) <= tail, (u, 1, n)),
            )
            for law, tail in zip((ER(), REG()), tails, strict=True)
        ),
    )


unp_tail = Claim(
    "sparse_nets.unp-tail",
    title=(
        "A fixed sparse set has the unique-neighbor property, except with probability "
        r"$n e^{-\Omega(d)}$"
    ),
    given=[is_set(S, k), d < n, beta() < eps, eps < 1],
    formula=TAILS,
    states=within,
    bound="upper",
    original="The paper has the property hold with high probability; the explicit bound is ours.",
    source=from_paper("the strong unique-neighbor property"),
    expect="proved",
    headline=True,
    question="Does a random layer have unique neighbors?",
    limited_by=[
        "sparse_nets.unp-not-uniform",
        "sparse_nets.unp-point-one",
        "sparse_nets.regime-size",
    ],
)
TWICE = Control("twice the exponent", formula=TAILS.subs(K(), 2 * K()))
ER_OR_REG = pytest.mark.case_parameter("model", "how the edges are drawn", choices=["er", "reg"])


def tail_in(model, tails):
    in_er, in_reg = tails
    return in_er if model == "er" else in_reg


@unp_tail.check(controls=[TWICE])
@pytest.mark.parametrize(
    ("model", "size", "degree", "active", "share", "nets"),
    [("reg", 160, 16, 2, Fraction(14, 25), 2000), ("er", 160, 16, 2, Fraction(13, 20), 2000)],
    ids=str,
)
@ER_OR_REG
@pytest.mark.case_limit(
    "at most 10⁸ edges are drawn at the first look", lambda n, d, nets: n * d * nets <= 1e8
)
def test_on_fresh_layers(
    formula, model, size, degree, active, share, nets, measure, statistical, plot
):
    """Every parent of each layer is counted in torch."""
    sizes = {"n": size, "d": degree, "k": active}
    at = {n: size, d: degree, k: active, eps: share, S: first(active, size)}
    risk = n * tail_in(model, formula)
    for count in looks(statistical, nets):
        found = measure(measured.worst_parents, model=model, **sizes, nets=count)
        worst = [Fraction(*parent) for parent in zip(found["shared"], found["degree"], strict=True)]
        lacking = sum(part > share for part in worst)
        statistical.proportion("the set lacks the property", lacking, count, high=risk, at=at)

    touched = 1 - (1 - degree / size) ** active
    curve = sympy.lambdify((n, d, q, eps), risk.subs(K(), ENTROPY), "math")
    grid = [touched + (1 - touched) * step / 50 for step in range(1, 50) if touched < 1]
    bound = {part: min(1.0, curve(size, degree, touched, part)) for part in grid}
    caption = f"In {model.upper()}, with n = {size}, d = {degree} and k = {active}."
    plot(caption, plots.tail, list(map(float, worst)), bound)


@unp_tail.check(controls=[TWICE])
@pytest.mark.parametrize(
    ("model", "size", "degree", "active", "share"),
    [
        ("reg", 6000, 96, 5, Fraction(1, 4)),
        ("er", 6000, 120, 4, Fraction(1, 4)),
    ],
    ids=str,
)
@ER_OR_REG
@pytest.mark.case_limit("the exact law takes k·d up to 100,000", lambda k, d: k * d <= 100_000)
def test_exact_law_is_below_the_bound(
    formula, model, size, degree, active, share, exact_law, numeric
):
    """A parent outside the set, which is the likeliest to fail."""
    failure = exact_law(
        "unique_neighbor_failure", n=size, d=degree, k=active, eps=share, model=model
    )
    at = {n: size, d: degree, k: active, eps: share, S: first(active, size)}
    tail = tail_in(model, formula)
    numeric.at_most("the chance that a parent fails", failure, tail, at=at, rtol=1e-9)


@unp_tail.check(controls=[TWICE])
def test_derivation(formula, symbolic):
    r"""Chernoff's method, with $q = \beta$, $r = \epsilon$, $m = d$ and the best base $t$."""
    r, kappa = sympy.symbols("r kappa")
    entropy, order = ENTROPY.subs(eps, r), And(0 < q, q < r, r < 1)
    best, bracket = r * (1 - q) / (q * (1 - r)), log(q * t + 1 - q) - r * log(t)
    in_er, in_reg = formula.subs(K(), kappa).subs(d, m)
    symbolic.written(
        r"A parent with $j$ children has $E\,t^{\text{shared}} \le (qt + 1 - q)^j$ for $t \ge 1$: "
        r"they are shared independently in ER, and with negative correlation in REG. By Markov's "
        r"inequality it fails with probability at most $[(qt + 1 - q) t^{-r}]^j$."
    )
    symbolic.step("The chosen $t$ exceeds 1", Implies(order, best > 1))
    symbolic.step(
        r"There the bracket is $e^{-\kappa}$, with $\kappa = K$",
        Implies(order, Eq(bracket.subs(t, best), -entropy)),
    )
    symbolic.step("$K$ is positive", Implies(order, entropy > 0))
    symbolic.step(
        r"In ER, $g^j$ with $g = e^{-\kappa}$ is a product over $n$ independent edges of "
        r"probability $p = d/n$, and the mean of one factor is small enough",
        1 - p + p * g <= exp(-p * (1 - g)),
    )
    symbolic.step(
        "The product of those factors, and in REG, where $j = m$, the bracket to that power",
        And(exp(-m * (1 - exp(-kappa))) <= in_er, exp(-kappa * m) <= in_reg),
    )
    symbolic.conclude("A union bound over the $n$ parents gives the property.")


unp_threshold = Claim(
    "sparse_nets.unp-threshold",
    title="The unique-neighbor property has a sharp threshold at ρd = −ln(1−ε)",
    states=(
        r"In ER and in REG let $\rho d \to c$, $d / \log n \to \infty$ and $d/n \to 0$. The "
        r"probability that a fixed $k$-set has the unique-neighbor property tends to 1 if "
        r"$c < \formula$, and to 0 if $c$ is larger."
    ),
    formula=-log(1 - eps),
    given=[0 < eps, eps < 1, 0 < c],
    form="asymptotic",
    uses=[unp_tail],
    source=DERIVED,
    expect="derived",
    note=r"For $\epsilon = 1/12$ the threshold is $\rho d = 0.087011$.",
)
FIRST_ORDER = Control("threshold ε, its first-order term", formula=eps)


@unp_threshold.check(controls=[FIRST_ORDER])
def test_both_sides(formula, symbolic):
    limit = 1 - exp(-c)
    symbolic.step(
        r"With $p = d/n \to 0$ and $kp \to c$, $\beta = 1 - (1-p)^k$ is squeezed to $1 - e^{-c}$",
        Implies(And(0 < p, p < 1), And(p <= -log(1 - p), -log(1 - p) <= p / (1 - p))),
    )
    symbolic.step(r"Below the threshold it is under $\epsilon$", Implies(c < formula, limit < eps))
    symbolic.step(r"Above the threshold it is over $\epsilon$", Implies(c > formula, limit > eps))
    symbolic.written(
        r"Below, $K$ stays away from 0 and $d \gg \log n$, so the tail bound tends to 0."
    )
    symbolic.fact(
        r"Given the degree $m$, the shared count has mean $mq$ with $q = \beta$, and variance at "
        r"most $mq(1 - q)$, so Chebyshev's inequality bounds the chance of not failing.",
        citation="negatively correlated variables have covariances at most 0",
    )
    symbolic.step(
        "Above, that bound is of order $1/m$",
        Implies(
            And(eps < q, 0 < m),
            m * q * (1 - q) / (m * q - m * eps) ** 2 <= 1 / (4 * m * (q - eps) ** 2),
        ),
    )
    symbolic.conclude(
        "A parent's degree tends to infinity in probability, so above the threshold even one "
        "given outside parent fails with probability tending to 1."
    )


@unp_threshold.check(controls=[FIRST_ORDER])
def test_exact_law_within_three_percent(formula, measure, numeric, plot):
    r"""ER with $n = 10^{12}$, $d = 10^6$ and $\epsilon = 1/12$, 3% either side of the threshold."""
    size, share = 10**12, Fraction(1, 12)

    def failures(loads, degree):
        return measure(measured.failures_in_er, n=size, d=degree, loads=loads, eps=share)

    threshold = float(formula.subs(eps, share))
    under, over = failures([0.97 * threshold, 1.03 * threshold], 10**6)
    numeric.at_most(
        "failing parents expected, below", size * under, 1e-3, atol=0, covers="analogue"
    )
    numeric.at_least("a given parent fails, above", over, 0.999, atol=0, covers="analogue")
    loads = [0.05 + step / 500 for step in range(38)]
    curves = {degree: failures(loads, degree) for degree in (100, 1000, 10_000)}
    caption = r"The exact law in ER at $\epsilon = 1/12$ sharpens into a step."
    plot(caption, plots.threshold, loads, curves, threshold)


@unp_threshold.check(controls=[Control("twice the threshold", formula=-2 * log(1 - eps))])
@pytest.mark.parametrize(
    ("model", "size", "degree", "share"),
    [("er", 4000, 320, Fraction(1, 2)), ("reg", 4000, 320, Fraction(1, 2))],
    ids=str,
)
def test_on_one_net(formula, model, size, degree, share, measure, numeric):
    """Twenty random sets, at half and at 1.5 times the threshold."""
    threshold = float(formula.subs(eps, share))
    ks = [min(size, max(1, int(factor * threshold * size / degree))) for factor in (0.5, 1.5)]
    under, over = measure(measured.worst_shares, model=model, n=size, d=degree, ks=ks, sets=20)
    options = {"atol": 0, "covers": "analogue"}
    numeric.at_most("worst parent's shared part, below", under, float(share), **options)
    numeric.at_least("worst parent's shared part, above", over, float(share), **options)
