"""The paper's denoising lemmas, each at its own weights, noise and threshold."""

import pytest
from sympy import Rational, Symbol, log

from claims.sparse_nets.setting import (
    PARAMETERS,
    SUMMARY,
    d,
    from_paper,
    h,
    is_set,
    k,
    n,
    rho,
    u,
    v,
)
from claims.sparse_nets.test_denoising import (
    SIGNAL,
    a,
    b,
    m,
    magnitudes,
    margin,
    mu,
    recovery,
    risk,
)
from fixtures.sparse_nets.cases import TRIALS, first
from porism import Claim, Control
from porism.language import And, Definition, Implies, Table

pytestmark = [
    *PARAMETERS,
    pytest.mark.case_limit("300 dense trials are held, so n ≤ 100,000", lambda n: n <= 100_000),
]
FIFTH, TENTH, HUNDREDTH = Rational(1, 5), Rational(1, 10), Rational(1, 100)
NEARLY_HALF = Rational(49, 100)
WIDE, MIDDLING, NARROW = Rational(4, 25), Rational(3, 40), Rational(1, 40)  # the lemma's gaps
ones = Definition("ones", (), Table(1, (u, 1, n), (v, 1, n)), latex=r"\mathbf{1}")
SPARSE = [is_set(h, k), rho * d <= TENTH]
COROLLARY = {"uses": [margin], "expect": "proved"}
UNIFORM = (
    r"Uniform weights meet the hypothesis on $m$ except with probability $n e^{-n/5000}$, by "
    "Hoeffding's inequality."
)


def useful_from(degree):
    return (
        f"The bound is positive only from a degree of about {degree:,} on, and the layer drawn "
        "here denoises at a far smaller one."
    )


def derive(symbolic, threshold, gap, values, most=TENTH):
    load = Symbol("x")
    signal = SIGNAL.subs(rho * d, load).subs(values)
    symbolic.step(
        r"With $x = \rho d$, the threshold is far enough from 0 and from the signal",
        Implies(load <= most, And(gap <= threshold, threshold + gap <= signal)),
    )
    symbolic.conclude("Apply the lemma on the margin with these values.")


def mostly_recovers(statistical, count):
    """At these degrees the bound still says nothing, so this is an analogue."""
    label = "trials in which h comes back"
    statistical.proportion(label, count, TRIALS, low=0.8, covers="analogue", error_rate=1e-5)


tied = Claim(
    "sparse_nets.dae-tied",
    title="With ±1 weights, threshold 0.2d undoes flips of a tenth of the output",
    given=SPARSE,
    formula=FIFTH,
    states=lambda tau: recovery(ones(), h, TENTH, TENTH, tau) >= 1 - risk(WIDE),
    original=(
        "The paper has this with high probability. It prints the encoder's bias as $+0.2d$, where "
        "its prose means a threshold."
    ),
    note=useful_from(950),
    source=from_paper("Lemma 2"),
    **COROLLARY,
)
NOISIER = Control("flips at rate 0.3", values={"flip": Rational(3, 10)})


@tied.check(controls=[NOISIER])
@pytest.mark.parametrize("flip", [TENTH], ids=str)
def test_tied_margin(formula, flip, symbolic):
    derive(symbolic, formula, WIDE, {mu: 1, a: flip, b: flip})


@tied.check(controls=[NOISIER])
@pytest.mark.parametrize(("size", "degree", "active"), [(16_000, 1600, 1)])
@pytest.mark.parametrize("flip", [TENTH], ids=str)
def test_tied_by_the_exact_law(formula, size, degree, active, flip, exact_law, numeric):
    sizes, noise = {"n": size, "d": degree, "k": active}, {"drop": float(flip), "add": float(flip)}
    wrong = sum(exact_law("denoising_errors", **sizes, threshold=float(formula * degree), **noise))
    at = {n: size, d: degree, k: active, h: first(active, size)}
    numeric.at_most("wrong nodes expected", wrong, risk(WIDE), at=at, atol=0)


@tied.check(controls=[NOISIER])
@pytest.mark.parametrize(("size", "degree", "active"), [(10_000, 120, 8)])
@pytest.mark.parametrize("flip", [TENTH], ids=str)
def test_tied_on_one_net(formula, size, degree, active, flip, recoveries, statistical):
    noise = {"drop": float(flip), "add": float(flip)}
    mostly_recovers(statistical, recoveries(formula, sizes=[size] * 2, d=degree, k=active, **noise))


real = Claim(
    "sparse_nets.dae-real",
    title="With real weights, threshold 0.1d undoes flips of a tenth of the output",
    given=[*SPARSE, magnitudes(m, NEARLY_HALF)],
    formula=TENTH,
    states=lambda tau: recovery(m, h, TENTH, TENTH, tau) >= 1 - risk(MIDDLING),
    original="The paper says that some threshold works. The value, and the uniform law, are ours.",
    note=f"{useful_from(5100)} {UNIFORM}",
    source=from_paper("Lemma 2"),
    **COROLLARY,
)
AS_FOR_SIGNS = Control("threshold 0.2d, as for ±1 weights", formula=FIFTH)


@real.check(controls=[AS_FOR_SIGNS])
def test_real_margin(formula, symbolic):
    derive(symbolic, formula, MIDDLING, {mu: NEARLY_HALF, a: TENTH, b: TENTH})


@real.check(controls=[AS_FOR_SIGNS])
@pytest.mark.parametrize(("size", "degree", "active"), [(10_000, 400, 2)])
def test_real_on_one_net(formula, size, degree, active, recoveries, statistical):
    net = {"sizes": [size] * 2, "d": degree, "k": active, "weights": "real"}
    mostly_recovers(statistical, recoveries(formula, **net, drop=0.1, add=0.1))


real_as_stated = Claim(
    "sparse_nets.dae-real-as-stated",
    title="With real weights and little noise, threshold 0.2d works too",
    given=[is_set(h, k), rho * d <= Rational(1, 20), magnitudes(m, NEARLY_HALF)],
    formula=FIFTH,
    states=lambda tau: recovery(m, h, HUNDREDTH, HUNDREDTH, tau) >= 1 - risk(NARROW),
    note=f"{useful_from(60_000)} {UNIFORM}",
    source=SUMMARY,
    **COROLLARY,
)
FLIPS = Control("flips at rate 0.1", values={"flip": TENTH})


@real_as_stated.check(controls=[FLIPS])
@pytest.mark.parametrize("flip", [HUNDREDTH], ids=str)
def test_narrow_margin(formula, flip, symbolic):
    derive(symbolic, formula, NARROW, {mu: NEARLY_HALF, a: flip, b: flip}, most=TENTH / 2)


@real_as_stated.check(controls=[FLIPS])
@pytest.mark.parametrize(("size", "degree", "active"), [(8000, 400, 1)])
@pytest.mark.parametrize("flip", [HUNDREDTH], ids=str)
def test_narrow_margin_on_one_net(formula, size, degree, active, flip, recoveries, statistical):
    net = {"sizes": [size] * 2, "d": degree, "k": active, "weights": "real"}
    mostly_recovers(statistical, recoveries(formula, **net, drop=float(flip), add=float(flip)))


dropout = Claim(
    "sparse_nets.dae-dropout",
    title="The encoder survives dropout of up to half the output",
    given=[*SPARSE, 0 <= a, a <= Rational(1, 2)],
    formula=FIFTH,
    states=lambda tau: recovery(ones(), h, a, 0, tau) >= 1 - risk(NARROW),
    original="The encoder still recovers $h$ when a random share of the output is set to zero.",
    note=(
        "The share matters: from 60% on, an active node's mean score is under the threshold. "
        + useful_from(56_500)
    ),
    source=SUMMARY,
    **COROLLARY,
)
TOO_MUCH = Control("dropout of 70%", values={"erased": Rational(7, 10)})


@dropout.check(controls=[TOO_MUCH])
@pytest.mark.parametrize("erased", [a], ids=["any"])
def test_dropout_margin(formula, erased, symbolic):
    derive(symbolic, formula, NARROW, {mu: 1, a: erased, b: 0})


@dropout.check(controls=[TOO_MUCH])
@pytest.mark.parametrize(("size", "degree", "active"), [(5000, 150, 3)])
@pytest.mark.parametrize("erased", [Rational(1, 4)], ids=str)
def test_dropout_on_one_net(formula, size, degree, active, erased, recoveries, statistical):
    count = recoveries(formula, sizes=[size] * 2, d=degree, k=active, drop=float(erased))
    mostly_recovers(statistical, count)


every_layer = Claim(
    "sparse_nets.dae-every-layer",
    title="Each pair of adjacent levels of a deep net is a denoising autoencoder",
    given=[
        "A net has at most $n$ independent ER layers, and each level's bits flip with chance 0.1.",
        2 <= n,
        d >= 400 * log(n),
    ],
    states=(
        r"Except with probability $1/n$, every hidden level of density at most $0.1/d$ is "
        r"returned by threshold $0.2d$ from the noisy level below it."
    ),
    uses=[tied],
    source=SUMMARY,
    expect="derived",
)


@every_layer.check(controls=[Control("d ≥ 200 ln n", given=[2 <= n, d >= 200 * log(n)])])
def test_union_over_layers(symbolic):
    symbolic.step(
        "The logarithm of $n$ times one layer's bound",
        2 * log(n) - Rational(3, 8) * WIDE**2 * d <= -log(n),
    )
    symbolic.conclude("A layer is independent of the level above it, which so counts as fixed.")


@every_layer.check(controls=[NOISIER])
@pytest.mark.parametrize(("size", "degree"), [(100_000, 4700)])
@pytest.mark.parametrize("flip", [TENTH], ids=str)
def test_n_layers_by_the_exact_law(size, degree, flip, exact_law, numeric):
    """The wrong nodes expected in $n$ layers, each below the densest level allowed."""
    sizes = {"n": size, "d": degree, "k": max(1, size // degree // 10)}
    wrong = exact_law(
        "denoising_errors", **sizes, threshold=degree / 5, drop=float(flip), add=float(flip)
    )
    numeric.at_most(
        "wrong nodes expected", size * sum(wrong), 1 / n, at={n: size, d: degree}, atol=0
    )
