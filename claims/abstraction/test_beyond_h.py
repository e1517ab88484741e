"""Without hypothesis H the optimum need not be abstract: where PS = 1 ends."""

from fractions import Fraction

import pytest
from sympy import KroneckerDelta, Matrix, Max, Rational, symbols

from claims.abstraction.geometry import abstract
from claims.abstraction.setting import (
    DECAY,
    DERIVED,
    K_X,
    K_Y,
    NEURONS,
    PAIRS,
    SAMPLES,
    SUMMARY,
    A,
    L_star,
    M,
    P,
    W,
    Y,
    activity,
    b_star,
    balanced,
    c0,
    cY,
    d,
    gamma,
    i,
    j,
    k,
    kernel,
    lambda1,
    lambda2,
    loss,
    minimiser,
)
from claims.abstraction.values import FROZEN, exact_values, network_values
from fixtures.abstraction import plots
from fixtures.abstraction.cases import CUBES, PARAMETERS, PAST_H, Cube, small
from fixtures.abstraction.exact_measurements import Witness, random_optimum
from porism import Claim, Control
from porism.language import And, Count, Eq, ForAll, Implies, Or

pytestmark = PARAMETERS

c, cx = symbols("c c_x")
r = activity(W)
SQUARE = [Eq(d, 2), Eq(P, 4), balanced(Y)]
XOR = Y(1, i) * Y(2, i) * Y(1, j) * Y(2, j)
ONE_HOT = And(
    ForAll(Count(r(k, i) > 0, SAMPLES) <= 1, NEURONS),
    abstract(r, score=0),
)


def is_optimal_with(constant, scale):
    """The loss is L* at this κ, and the kernel is `scale` times b*."""
    kernels = ForAll(Eq(kernel(r)(i, j), b_star(constant) * scale), *PAIRS)
    return And(Eq(loss(W, A), L_star(constant)), kernels)


SQUARE_KAPPA = 4 * gamma(Max(c0, (c0 + cx) / 2), cY)

exact_condition = Claim(
    "abstraction.aligned-exact",
    title=(
        "On four symmetric inputs, PS is 1 or 0 as the XOR is weaker or stronger than the constant"
    ),
    given=[
        *SQUARE,
        ForAll(Eq(K_X(i, j), (c0 + cY * K_Y(i, j) + cx * XOR) / 4), *PAIRS),
        *[0 < c0, 0 < cY, 0 < cx, *DECAY, lambda1 * lambda2 < SQUARE_KAPPA],
        *[M >= 4, minimiser(W, A)],
    ],
    formula=c0,
    states=lambda threshold: And(
        Implies(cx < threshold, And(is_optimal_with(SQUARE_KAPPA, 2 + K_Y(i, j)), abstract(r))),
        Implies(
            cx > threshold, And(is_optimal_with(SQUARE_KAPPA, 4 * KroneckerDelta(i, j)), ONE_HOT)
        ),
    ),
    source=DERIVED,
    uses=["abstraction.ps-one", "abstraction.gap-identity"],
    note="The labels' eigenvalue $c_Y$ plays no part in the threshold. So inputs can be aligned "
    "with the targets as strongly as one likes, and still give PS = 0.",
    expect="proved",
)


@exact_condition.check(
    controls=[
        FROZEN,
        Control(
            "a threshold at the labels' eigenvalue", formula=cY, cases=["aligned-past", "below"]
        ),
    ]
)
@pytest.mark.parametrize(
    "cube",
    [Cube(2, aligned=10, xor=5 / 4), CUBES["xor-below-threshold"], PAST_H],
    ids=["aligned-past", "below", "past"],
)
@small
def test_on_either_side(cube, train_on, numeric):
    at = network_values(cube, train_on(cube)) | {cx: cube.white**2 + 4 * cube.xor**2}
    numeric.instance("the statement", at=at, atol=1e-5)


XOR_KAPPA = 4 * (c + 5) / (c + 7)
WITH_AN_XOR_FEATURE = ForAll(Eq(K_X(i, j), KroneckerDelta(i, j) + 1 + (c - 1) * XOR / 4), *PAIRS)

past_the_threshold = Claim(
    "abstraction.ps-always-xor",
    title="Once an XOR feature is stronger than H allows, every minimiser has PS = 0",
    given=[
        *SQUARE,
        WITH_AN_XOR_FEATURE,
        *[c > 5, *DECAY, lambda1 * lambda2 < XOR_KAPPA, M >= 4, minimiser(W, A)],
    ],
    formula=XOR_KAPPA,
    states=lambda constant: And(is_optimal_with(constant, 4 * KroneckerDelta(i, j)), ONE_HOT),
    false_formulas={"the whitened κ": Rational(10, 3)},
    source=DERIVED,
    uses=[exact_condition],
    note="These are whitened inputs with one more feature along $y_1 y_2$, whose eigenvalue is "
    "$c$. H holds for $c < 5$, so PS falls from 1 to 0 exactly where H ends.",
    expect="proved",
)


@past_the_threshold.check
def test_the_best_neuron_prefers_one_class(formula, symbolic):
    e1, e2, e, o, price = symbols("e_1 e_2 e o pi_0")
    even_cost = (e1 + e2) ** 2 / 5 + (e1 - e2) ** 2 / c
    split = 4 / (c + 5) * (Max(e1, 0) ** 2 + Max(e2, 0) ** 2)
    symbolic.step(
        r"With preactivations $e_i \pm o_i$ on the two opposite pairs, the cost of the even parts "
        "splits over the pairs, and exactly so only if one is not positive",
        And(even_cost >= split, Implies(Eq(even_cost, split), Or(e1 <= 0, e2 <= 0))),
    )
    g = (Max(e + o, 0) - Max(e - o, 0)) / 2
    paid, gained = price * Max(e, 0) ** 2 + 2 * o**2, (2 + price) * g**2
    symbolic.step(
        "The bound on one pair, with equality only if it is silent or one sample is at the kink",
        Implies(
            And(0 < price, price < 1),
            And(gained <= paid, Implies(Eq(gained, paid), Eq(o**2, Max(e, 0) ** 2))),
        ),
    )
    symbolic.step(
        r"The price is $4/(c + 5)$, which gives $\kappa$", Eq(8 / (2 + 4 / (c + 5)), formula)
    )


@past_the_threshold.check
@pytest.mark.parametrize("xor", [9 / 8, pytest.param(2, marks=pytest.mark.full_profile)])
def test_on_trained_networks(xor, train_on, numeric):
    cube = Cube(2, xor=xor)
    at = network_values(cube, train_on(cube)) | {c: 1 + 4 * xor**2}
    numeric.instance("the statement", at=at, atol=1e-5)


ANY_XOR_KAPPA = SQUARE_KAPPA.xreplace({c0: 5, cx: c, cY: 1})

ps_always = Claim(
    "abstraction.ps-always",
    title="Every global minimiser has PS = 1, whatever the inputs",
    given=[
        *[*SQUARE, WITH_AN_XOR_FEATURE, *DECAY, lambda1 * lambda2 < ANY_XOR_KAPPA, M >= 4],
        Eq(loss(W, A), L_star(ANY_XOR_KAPPA)),
    ],
    formula=1,
    states=lambda score: abstract(r, score),
    source=SUMMARY,
    uses=[exact_condition],
    note="One strong XOR feature in the inputs gives a global minimiser with PS = 0. The statement "
    "is the special case of four orthonormal inputs with that feature, and its last hypothesis "
    "says that the loss is the least, which is proved. What falls is the summary's opening, which "
    "names no condition on the inputs. Its section 4A does require whitened or target-aligned "
    "ones.",
    expect="refuted",
)


def one_neuron_a_class():
    """For the feature 9/8·y₁y₂, with the least loss."""
    cube = Cube(2, xor=9 / 8, lambda1=Fraction(177, 209), lambda2=Fraction(1))
    eigenvalue = Rational(97, 16)
    dip = (5 - eigenvalue) / (5 + eigenvalue) / 2
    H = Matrix(4, 4, lambda i, j: 1 if i == j else 0 if i + j == 3 else dip)
    return exact_values(cube, Witness.with_preactivations(cube, H)) | {c: eigenvalue}


def one_neuron_a_label_value():
    cube = Cube(2, lambda1=Fraction(5, 12), lambda2=Fraction(2))
    return exact_values(cube, Witness.with_tuned_neurons(cube)) | {c: 1}


@ps_always.check(
    controls=[Control("whitened inputs", holds=True, values={"build": one_neuron_a_label_value})]
)
@pytest.mark.parametrize("build", [one_neuron_a_class])
def test_on_an_exact_minimiser(build, exact):
    exact.instance("A network with the least loss", at=build())


noisy = Claim(
    "abstraction.ps-always-noisy",
    title="On eight Gaussian inputs that are not whitened, the optimum still has PS = 1",
    given=[
        r"three labels on eight Gaussian inputs in 12 dimensions, $\lambda_1 = \lambda_2 = 0.1$"
    ],
    formula=1,
    states=(
        r"The network that `global_optimum` finds, with a loss within $10^{-6}$ of the least, has "
        r"parallelism score $\formula$, to within 0.001."
    ),
    source=DERIVED,
    note="Random inputs are not whitened ones, and on them the optimum is only partly abstract. "
    "The loss is bracketed exactly, but the PS is that of the minimiser found, which need not be "
    "the only one.",
    expect="contradicted",
)


@noisy.check(controls=[Control("the inputs whitened", holds=True, values={"whiten": True})])
@pytest.mark.parametrize("whiten", [False], ids=["as drawn"])
def test_on_gaussian_inputs(whiten, formula, measure, claims_profile, exact, numeric):
    shape = {"samples": 8, "features": 12, "targets": 3, "whiten": whiten}
    draws = range({"quick": 3, "full": 40}[claims_profile])
    seeds = [measure.seed("gaussian inputs", draw=draw) for draw in draws]
    optima = measure.sweep(random_optimum, [shape | {"seed": seed} for seed in seeds])
    gaps = [Fraction(optimum["gap"]) for optimum in optima]
    exact.at_most("The relative width of each bracket", gaps, Fraction(1, 10**6))
    numeric.close("lowest PS", [optimum["score"] for optimum in optima], formula, atol=1e-3)


mapped = Claim(
    "abstraction.ps-one-phase-map",
    title="A map of PS as the inputs leave hypothesis H",
    given=[r"two labels on four orthonormal inputs, $\lambda_1 = \lambda_2 = 0.1$"],
    formula=1,
    states=(
        r"Add an XOR feature of size 0 to 2, and alignment or anisotropy of size 0 to 2, class "
        r"imbalance of 1 to 17, or noise of norm 0 to 1. At every point of the map the optimum is "
        r"bracketed to $10^{-6}$, and wherever H holds its parallelism score is $\formula$."
    ),
    form="instances",
    source=DERIVED,
    note="Outside H the map shows the minimiser found, which need not be the only one.",
    expect="supported",
)


@mapped.check(controls=[Control("the whole map", values={"only_under_h": False})])
@pytest.mark.parametrize("only_under_h", [True], ids=["under H"])
def test_across_the_map(phase_map, only_under_h, formula, numeric, plot):
    scores = phase_map["score"][phase_map["meets_h"] if only_under_h else ...]
    numeric.close("PS where H holds", scores, formula, atol=1e-9)
    numeric.at_most("relative width of the bracket", phase_map["gap"], 1e-6, atol=0)
    caption = "PS of the optimum. White dots mark the inputs that meet H, where PS = 1 is proved."
    plot(caption, plots.phase_map, phase_map)
