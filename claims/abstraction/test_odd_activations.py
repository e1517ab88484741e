"""Odd activations: a kernel with no constant term, from neurons that may or may not mix labels."""

from fractions import Fraction

import numpy as np
import pytest
from sympy import (
    Abs,
    Matrix,
    Rational,
    Reals,
    atan,
    atanh,
    erf,
    lambdify,
    symbols,
    tanh,
)

from claims.abstraction.architectures import IDENTITY, TANH, least_is, loss_under, phi, response, x
from claims.abstraction.setting import (
    ABSTRACT,
    DECAY,
    K_Y,
    KAPPA,
    LABELS,
    NEURONS,
    PAIRS,
    SAMPLES,
    SUMMARY,
    UNDER_H,
    A,
    B,
    L_star,
    M,
    P,
    U,
    W,
    Y,
    a,
    b_star,
    cY,
    d,
    i,
    j,
    k,
    kernel,
    lambda1,
    lambda2,
    preactivation,
)
from claims.abstraction.values import sizes_of
from fixtures.abstraction import plots
from fixtures.abstraction.calculations import best_label_share
from fixtures.abstraction.cases import CUBES, PARAMETERS, Cube, cubes
from fixtures.abstraction.exact_measurements import Witness, rational
from porism import Claim, Control
from porism.language import And, Count, Definition, Eq, ForAll, Implies, Or, Table

pytestmark = PARAMETERS

z, t = symbols("z t")
per_label = symbols("nu", integer=True, positive=True)


def label_kernel_at(activation_, scale):
    hidden = response(activation_, W)
    return ForAll(Eq(kernel(hidden)(i, j), scale * K_Y(i, j)), *PAIRS)


def optimum_is(activation_, least, then):
    """The least loss, and what holds of every network that has it."""
    return And(
        least_is(least, loss_under(activation_, U, B), U, B),
        Implies(Eq(loss_under(activation_, W, A), least), then),
    )


linear = Claim(
    "abstraction.odd-kernel-linear",
    title="Under H, the optimal kernel of a linear network is a multiple of the label kernel",
    given=[*UNDER_H, *DECAY, lambda1 * lambda2 < P * cY, M >= d],
    formula=P * cY,
    states=lambda constant: optimum_is(
        IDENTITY, L_star(constant), label_kernel_at(IDENTITY, b_star(constant))
    ),
    false_formulas={"the ReLU's κ": KAPPA},
    source=SUMMARY,
    note="So PS = 1. Any rotation of a minimiser's neurons is a minimiser too, so they may mix "
    "labels.",
    uses=["abstraction.gap-identity"],
    expect="proved",
)


@linear.check
@cubes("whitened-d2", "weakly-aligned")
def test_on_trained_linear_networks(cube, adam, formula, numeric):
    at = sizes_of(cube, numeric)
    best = adam(cube, width=12, activation="linear", restarts=2, steps=1000)
    numeric.close("loss", best.loss, L_star(formula), at=at, rtol=1e-7)
    predicted = b_star(formula) * z
    numeric.close(
        "kernel", best.kernel, predicted, at=at | {z: best.labels @ best.labels.T}, atol=1e-3
    )


odd_concave = Definition(
    "odd_concave",
    phi,
    And(
        ForAll(Eq(phi(-x), -phi(x)), (x, Reals)),
        ForAll(Implies(x < z, phi(x) < phi(z)), (x, Reals), (z, Reals)),
        ForAll(
            Implies(
                And(0 <= x, x < z, 0 < t, t < 1),
                (1 - t) * phi(x) + t * phi(z) < phi((1 - t) * x + t * z),
            ),
            *[(x, Reals), (z, Reals), (t, Reals)],
        ),
    ),
    words="an activation that is odd, increasing, and strictly concave from 0 on",
)
modular_loss = Definition(
    "modular_loss",
    (phi, z),
    lambda1 * M * P * z**2 / cY + lambda2 * d * P / (lambda2 + per_label * P * phi(z) ** 2),
    latex="f^{#1}(#2)",
    words=r"the loss of $\nu$ neurons for each label, with the preactivations $\pm z y_a$",
)
on_label = Definition(
    "on_label",
    (W, k, a, z),
    Or(*(ForAll(Eq(preactivation(W)(k, i), sign * z * Y(a, i)), SAMPLES) for sign in (1, -1))),
    words=r"a neuron has the preactivation $\pm z y_a$",
)


def is_modular_under(activation_):
    def states(least):
        shared_out = ForAll(Eq(Count(on_label(W, k, a, z), NEURONS), per_label), LABELS)
        scale = per_label * activation_(z) ** 2
        return optimum_is(activation_, least, And(shared_out, label_kernel_at(activation_, scale)))

    return states


EVENLY = [*UNDER_H, *DECAY, Eq(M, per_label * d), 0 < z]

odd_class = Claim(
    "abstraction.odd-class",
    title=(
        "Under H, with weak decay and if d divides M, an odd activation that is increasing and "
        "strictly concave from 0 on gives the label kernel and one label a neuron"
    ),
    given=[
        *EVENLY,
        odd_concave(phi),
        ForAll(modular_loss(phi, z) <= modular_loss(phi, x), (x, Reals)),
    ],
    formula=modular_loss(phi, z),
    states=is_modular_under(phi),
    false_formulas={"1% lower": Rational(99, 100) * modular_loss(phi, z)},
    source=ABSTRACT,
    original="The findings extend to two broad families of activation functions.",
    note="So PS = 1. That $f$ is least at some $z > 0$ says that the decay is weak. The class is "
    "ours: tanh, erf, arctan and $h/(1 + |h|)$ are in it.",
    uses=["abstraction.gap-identity"],
    expect="proved",
)


@odd_class.check
def test_by_closing_the_gap(formula, symbolic):
    share, count = symbols("theta n_a")
    least = formula.xreplace({modular_loss(phi, z): modular_loss(Table(t, (x, Reals)), z)})
    is_residual = Eq(share, lambda2 / (lambda2 + per_label * P * t**2))
    slack = P * (lambda1 * z**2 / cY - P * (share * t) ** 2 / lambda2)
    symbolic.step(
        r"With $t = \varphi(z)$, the gap identity at $Z = \theta Y$ and the slacks of $M$ neurons "
        r"$\pm z y_a$ give this loss",
        Implies(And(is_residual, cY > 0), Eq(d * P * share * (2 - share) + M * slack, least)),
    )
    symbolic.step(
        r"Output $a$ is $(1 - \theta)y_a$ only if the label has $n_a = \nu$ neurons",
        Implies(
            And(is_residual, t > 0, Eq(count * share * P * t**2 / lambda2, 1 - share)),
            Eq(count, per_label),
        ),
    )


ODD = {
    "erf": erf(x),
    "arctan": atan(x),
    "softsign": x / (1 + Abs(x)),
    "tanh": tanh(x),
    "cubic": x**3,
}


def compare_with_adam(cube, name, neurons, adam, formula, numeric):
    from scipy.optimize import brentq

    from porism.theory.abstraction import selectivity

    at = sizes_of(cube, numeric) | {per_label: neurons, M: neurons * cube.d}
    best = adam(cube, width=at[M], activation=name, restarts=32)
    function = lambdify(x, ODD[name], "math")
    positive = symbols("z", positive=True)
    fitted = per_label * P * ODD[name].subs(x, positive) ** 2
    curve = (lambda1 * M * positive**2 / cY + lambda2 * d / (lambda2 + fitted)).subs(at)
    grid = np.linspace(0, 20, 2001)
    near = min(grid[1:], key=lambdify(positive, curve, "math"))
    slope = lambdify(positive, curve.diff(positive), "math")
    if not numeric.hypothesis("z > 0", slope(near - 0.00999) < 0 < slope(near + 0.01)):
        numeric.stalled("no height between 0.01 and 20 minimises $f$")
        return best
    height = brentq(slope, near - 0.00999, near + 0.01, xtol=1e-15)
    at |= {z: height, phi: lambda h: function(float(h))}
    numeric.close("loss", best.loss, formula, at=at, rtol=1e-8)
    predicted = neurons * function(height) ** 2 * best.labels @ best.labels.T
    numeric.close("kernel", best.kernel, predicted, at=at, atol=1e-4)
    numeric.close("selectivity", selectivity(best.activity, best.labels), 1, at=at, atol=1e-6)
    return best


@odd_class.check(controls=[Control("the convex activation h³", values={"name": "cubic"})])
@pytest.mark.parametrize("name", ["erf", "arctan", "softsign"])
@pytest.mark.parametrize(("cube", "per_label"), [(Cube(2), 2)], ids=["d2"])
@pytest.mark.case_parameter("phi", "the activation", sets="name", choices=list(ODD))
def test_on_trained_networks(cube, per_label, name, adam, formula, numeric):
    """The best of 32 runs of Adam."""
    compare_with_adam(cube, name, per_label, adam, formula, numeric)


UNFITTED = lambda2 / (lambda2 + per_label * P * tanh(z) ** 2)
BALANCE = Eq(lambda1 * lambda2 * z, cY * P * UNFITTED**2 * tanh(z) * (1 - tanh(z) ** 2))

saturating = Claim(
    "abstraction.odd-kernel-tanh",
    title="Under H and if d divides M, tanh gives the label kernel and one label a neuron",
    given=[*EVENLY, BALANCE],
    formula=modular_loss(TANH, z),
    states=is_modular_under(TANH),
    false_formulas={"1% lower": Rational(99, 100) * modular_loss(TANH, z)},
    source=SUMMARY,
    note=r"The last hypothesis says that $z$ is a stationary point of $f$. There is one above 0 "
    r"exactly if $\lambda_1 \lambda_2 < c_Y P$.",
    uses=["abstraction.gap-identity"],
    expect="proved",
)


@saturating.check
@pytest.mark.parametrize(
    ("cube", "per_label"),
    [
        pytest.param(Cube(2), 6, id="whitened-d2"),
        pytest.param(CUBES["weakly-aligned"], 2, id="aligned-d3"),
        pytest.param(Cube(3), 2, id="whitened-d3", marks=pytest.mark.full_profile),
    ],
)
def test_on_trained_tanh_networks(cube, per_label, adam, formula, numeric, plot):
    """The best of 32 runs of Adam."""
    from porism.theory.abstraction import tuning

    best = compare_with_adam(cube, "tanh", per_label, adam, formula, numeric)
    runs = {
        "tanh": best,
        "linear": adam(cube, width=12, activation="linear", restarts=2, steps=1000),
    }
    panels = [(name, tuning(run.activity, run.labels)[:2]) for name, run in runs.items()]
    caption = "One dot a neuron. One on an axis is tuned to one label: only linear neurons mix."
    plot(caption, plots.neuron_tuning, panels)


mixed = Claim(
    "abstraction.tanh-mixed",
    title="With tanh, the neurons of a minimiser are tuned to several labels at once",
    given=[
        r"whitened inputs, $\varphi = \tanh$, at least two labels, and a finite width $M \ge d$"
    ],
    states=(
        r"In every global minimiser other than zero, the share of the squared tuning that is to "
        r"each neuron's best label is below 1."
    ),
    source=SUMMARY,
    uses=[saturating],
    note="At a finite width that $d$ divides, every neuron of a tanh minimiser is tuned to a "
    "single label. Mixing is free in a linear network, which a very wide tanh network approaches; "
    "this says nothing against a statement about that limit.",
    expect="refuted",
)

SQUARE = Cube(2, lambda1=Fraction(1), lambda2=Fraction(1))


def two_tanh_neurons(exact):
    """At z = artanh(1/2), with the λ1 that balances there."""
    height = atanh(Rational(1, 2))
    at = sizes_of(SQUARE) | {per_label: 1, M: 2, z: height, lambda1: 3 / (8 * height)}
    H = height * rational(SQUARE.task().Y)
    network = Witness.with_preactivations(SQUARE, H, lambda1=at[lambda1], phi=tanh)
    exact.equal("$z$ solves its equation", BALANCE.lhs.subs(at), BALANCE.rhs, at=at)
    least = (lambda1 * M * P * z**2 / cY + d * P * UNFITTED).subs(at)
    exact.equal("The network's loss is the global minimum", network.loss, least)
    return network


def two_linear_neurons(exact):
    H = rational(SQUARE.task().Y) * Matrix([[3, -4], [4, 3]]) / 10
    network = Witness.with_preactivations(SQUARE, H, phi=lambda h: h)
    at = sizes_of(SQUARE)
    exact.equal("The network's loss is the global minimum", network.loss, L_star(P * cY), at=at)
    return network


@mixed.check(
    controls=[Control("a linear network", holds=True, values={"build": two_linear_neurons})]
)
@pytest.mark.parametrize("build", [two_tanh_neurons])
def test_on_an_exact_minimiser(build, exact):
    network = build(exact)
    share = exact.calculation(
        best_label_share,
        X=network.X,
        Y=network.Y,
        W=network.weights[0],
        activation="tanh" if network.phi is tanh else "linear",
        lambda1=network.lambda1,
        lambda2=network.lambda2,
        unsettled="that the network is a global minimiser. That rests on the claim "
        "abstraction.odd-kernel-tanh, whose least loss is the loss printed above.",
    )
    exact.below("The share of its tuning that is to the best label", share, 1, covers="instance")
