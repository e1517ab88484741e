"""A random threshold layer is a denoising autoencoder with tied weights."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational, exp

from claims.sparse_nets.setting import (
    DERIVED,
    ER,
    PARAMETERS,
    G,
    Signs,
    W,
    below,
    d,
    h,
    is_set,
    k,
    n,
    rho,
    sgn,
    sigma,
    signed,
    u,
    v,
)
from fixtures.sparse_nets import plots
from fixtures.sparse_nets.cases import first, staircase
from fixtures.sparse_nets.denoising import dense_scores, dense_trials
from porism import Claim, Control
from porism.language import (
    And,
    Bernoulli,
    Chance,
    Definition,
    Eq,
    Family,
    ForAll,
    Iid,
    Implies,
    Mean,
    Sum,
    Table,
)

pytestmark = PARAMETERS
mu, a, b, g, tau, variance = sympy.symbols("mu a b g tau V")
m = Family("m", size=(n, n))
y, e, f = (Family(name, size=n) for name in "yef")

weighted = Definition(
    "weighted",
    (m, G, sigma),
    Table(m(u, v) * signed(G, sigma)(u, v), (u, 1, n), (v, 1, n)),
    words="the weights of magnitudes $m$ on the edges of $G$",
)
noisy = Definition(
    "noisy",
    (y, e, f),
    Table(y(v) * (1 - e(v)) + (1 - y(v)) * f(v), (v, 1, n)),
    words="$y$, with its ones erased where $e$ is 1, and its zeros set where $f$ is 1",
)
score = Definition(
    "score",
    (W, h, e, f, u),
    Sum(W(u, v) * noisy(below(W, h), e, f)(v), (v, 1, n)),
    words="what the tied encoder, which has the layer's own weights, gives to parent $u$",
)
SCORE = score(weighted(m, G, sigma), h, e, f, u)
DRAWS = (G, ER()), (sigma, Signs()), (e, Iid(Bernoulli(a), n)), (f, Iid(Bernoulli(b), n))
recovery = Definition(
    "recovery",
    (m, h, a, b, tau),
    Chance(ForAll(Eq(sgn(SCORE - tau * d), h(u)), (u, 1, n)), *DRAWS),
    words=(
        r"the chance that threshold $\tau d$ returns $h$ from an ER layer, if ones are erased at "
        "rate $a$ and zeros set at rate $b$"
    ),
)
magnitudes = Definition(
    "magnitudes",
    (m, mu),
    ForAll(
        And(ForAll(And(0 <= m(u, v), m(u, v) <= 1), (v, 1, n)), Sum(m(u, v), (v, 1, n)) >= mu * n),
        (u, 1, n),
    ),
    words=r"all lie in $[0, 1]$, and each parent's have a mean of at least $\mu$",
)
SIGNAL = mu * (1 - a - b) * (1 - rho * d) / 2


def risk(gap):
    return n * exp(-Rational(3, 8) * gap**2 * d)


def denoises(signal):
    mean = Mean(SCORE, *DRAWS)
    means = And(Implies(Eq(h(u), 0), Eq(mean, 0)), Implies(Eq(h(u), 1), mean >= signal * d))
    return And(
        ForAll(means, (u, 1, n)),
        Implies(And(0 <= g, g <= tau, tau + g <= signal), recovery(m, h, a, b, tau) >= 1 - risk(g)),
    )


margin = Claim(
    "sparse_nets.dae-tied-margin",
    title=(
        "The tied encoder denoises with high probability if its threshold is well between 0 and "
        "the signal"
    ),
    given=[is_set(h, k), magnitudes(m, mu), 0 <= mu, 0 <= a, 0 <= b, a + b <= 1, rho * d <= 1],
    formula=SIGNAL,
    states=denoises,
    note=r"The magnitudes are fixed, and so may come from any law. For $\pm 1$ weights $\mu = 1$.",
    source=DERIVED,
    bound="lower",
    expect="proved",
)
NO_LOSS = Control("no loss to other parents", formula=mu * (1 - a - b) / 2)


@margin.check(controls=[NO_LOSS])
def test_derivation(formula, symbolic):
    symbolic.written(
        r"The score sums $n$ independent terms, each of size at most 1 and variance at most "
        r"$d/n$. By symmetry a term has mean 0 if $u$ is idle. If $u$ is active, it has mean "
        r"$m_{u,v} (1 - a - b) d/2n$ given that no other active parent touches $v$, and a mean of "
        r"at least 0 otherwise."
    )
    symbolic.step(
        "Another active parent touches it with probability at most $(k - 1)d/n$",
        mu * (1 - a - b) / 2 * (1 - (k - 1) * d / n) >= formula,
    )
    symbolic.step(
        r"Bernstein's exponent, for a deviation $gd$, variance $V$ and terms within 2 of the mean",
        Implies(
            And(0 <= variance, variance <= d, 0 < g, g <= Rational(1, 2)),
            (g * d) ** 2 / (2 * variance + 4 * g * d / 3) >= 3 * g**2 * d / 8,
        ),
    )
    symbolic.conclude("Apply Bernstein's inequality to each node, and a union bound to all $n$.")


@margin.check(controls=[NO_LOSS])
@pytest.mark.parametrize(("size", "degree", "active"), [(40, 8, 3)])
@pytest.mark.case_limit("6,000 dense layers are drawn, so n ≤ 200", lambda n: n <= 200)
def test_mean_scores_in_torch(formula, size, degree, active, measure, statistical):
    r"""Each parent has the magnitudes $1/n, 2/n, \dots, 1$, and the two rates of noise differ."""
    erased, added, steps = Fraction(3, 20), Fraction(1, 20), staircase(size)
    noise = {"drop": float(erased), "add": float(added)}
    floats = [list(map(float, row)) for row in steps]
    scores = measure(dense_scores, magnitudes=floats, d=degree, k=active, **noise, nets=6000)
    at = {n: size, d: degree, k: active, h: first(active, size), a: erased, b: added}
    at |= {m: steps, mu: sum(steps[0]) / size}
    statistical.mean("an active node's score", scores["active"], low=formula * d, at=at)
    statistical.mean("an idle node's score", scores["idle"], near=0, margin=d / 50, at=at)


@margin.check(controls=[NO_LOSS])
@pytest.mark.parametrize(("size", "degree", "active"), [(10_000, 1000, 5)])
def test_exact_law_is_below_the_bound(formula, size, degree, active, exact_law, numeric, plot):
    """With ±1 weights, a tenth of the bits flipped, and the threshold at half of the signal."""
    flip, sizes = Fraction(1, 10), {"n": size, "d": degree, "k": active}
    at = {n: size, d: degree, k: active, mu: 1, a: flip, b: flip}
    gap = max(formula.subs(at) / 2, 0)
    at[h] = first(active, size)
    noise = {"drop": float(flip), "add": float(flip)}
    mean = exact_law("mean_active_score", **sizes, **noise)
    numeric.at_least("an active node's mean score", mean, formula * d, at=at, rtol=1e-9)

    def wrong_nodes(scale):
        grown = {"n": size * scale, "d": degree * scale, "k": active}
        bound = risk(gap).subs({n: grown["n"], d: grown["d"]})
        wrong = exact_law("denoising_errors", **grown, threshold=float(gap * grown["d"]), **noise)
        return sum(wrong), float(bound)

    expected, bounds = zip(*map(wrong_nodes, range(1, 6)), strict=True)
    numeric.at_most("wrong nodes expected", expected, bounds, at=at, atol=0)
    caption = "As n and d grow together. The bound is loose: layers denoise at far smaller degrees."
    plot(caption, plots.errors, [degree * scale for scale in range(1, 6)], expected, bounds)


law = Claim(
    "sparse_nets.dae-tied-law",
    title="The exact law of the encoder's errors",
    states=(
        r"In ER a score is a sum of $n$ independent terms in $\{-1, 0, 1\}$, whose law follows "
        r"from that of the other active parents' input to a child. At $n = 120$, $d = 16$, "
        r"$k = 3$, threshold $0.2d$ and flip rate 0.1, the misses and false alarms that this "
        r"predicts are within 25% of their means over fresh nets."
    ),
    source=DERIVED,
    expect="supported",
)


@law.check(controls=[Control("the law without noise", values={"assumed_flip": 0})])
@pytest.mark.parametrize(("size", "degree", "active"), [(120, 16, 3)])
@pytest.mark.parametrize("assumed_flip", [0.1])
@pytest.mark.case_limit("3,000 dense layers are drawn, so n ≤ 1,000", lambda n: n <= 1000)
def test_against_dense_torch(size, degree, active, assumed_flip, exact_law, measure, statistical):
    sizes = {"n": size, "d": degree, "k": active, "threshold": degree / 5}
    trials = measure(dense_trials, **sizes, flip=0.1, nets=3000)
    predicted = exact_law("denoising_errors", **sizes, drop=assumed_flip, add=assumed_flip)
    for name, value in zip(("misses", "false alarms"), predicted, strict=True):
        statistical.mean(name, trials[name], near=value, margin=value / 4)
