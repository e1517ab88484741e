"""Deep and recurrent networks, as Adam leaves them. No global optimum is known for these."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from sympy import Tuple, lambdify, latex, symbols

from claims.abstraction.architectures import DEEP, D, decay, l
from claims.abstraction.setting import ABSTRACT, DERIVED, SUMMARY, P, d
from fixtures.abstraction.adam_measurements import lowest_score
from fixtures.abstraction.cases import PARAMETERS, Cube
from porism import Claim, Control

pytestmark = PARAMETERS

b_last = symbols("b")
TRAINED = [DEEP, r"$\lambda = 0.05$, $M = 24$, and the best of 32 runs of Adam"]
SHAPES = "two labels at depths 2, 3 and 4, and in the full profile three labels at depths 2 and 3"
WITH_BIASES = (
    "with inner biases, two labels at depth 3, and in the full profile two and three at depth 2"
)
UNTRAINED = Control("before training", fixtures={"adam": "no_training"})
FULL = pytest.mark.full_profile


class Shape(NamedTuple):
    d: int
    depth: int
    inner_bias: bool = False
    width: int = 24
    decay: Fraction = Fraction(1, 20)

    def train(self, adam, **changes):
        cube = Cube(self.d, lambda1=self.decay, lambda2=self.decay)
        architecture = {"width": self.width, "depth": self.depth, "inner_bias": self.inner_bias}
        return adam(cube, restarts=32, **architecture | changes)

    def sizes(self):
        return {d: self.d, P: 2**self.d, D: self.depth, decay: self.decay}


def case(labels, depth, biases=False, marks=()):
    name = f"d{labels}-depth{depth}" + "-biases" * biases
    return pytest.param(Shape(labels, depth, biases), id=name, marks=marks)


PLAIN = [case(2, 2), case(2, 3), case(2, 4), case(3, 2, marks=FULL), case(3, 3, marks=FULL)]
BIASED = [case(2, 3, True), case(2, 2, True, FULL), case(3, 2, True, FULL)]
every_shape = pytest.mark.parametrize("shape", PLAIN + BIASED)

last_layer = Claim(
    "abstraction.deep-last-layer",
    title="Up to depth 4, the best of 32 runs has PS = 1 in its last hidden layer",
    given=[*TRAINED, SHAPES, WITH_BIASES],
    formula=1,
    states=(
        r"Each label has parallelism score $\formula$ in the last "
        "hidden layer, to within 0.001."
    ),
    form="instances",
    source=ABSTRACT,
    original="The analysis extends to deep feedforward architectures.",
    controls=[UNTRAINED],
    expect="supported",
)


@last_layer.check
@every_shape
def test_last_layer(shape, adam, formula, numeric):
    best = shape.train(adam)
    numeric.close("lowest PS", lowest_score(best.activity, best.labels), formula, atol=1e-3)


inner_layers = Claim(
    "abstraction.deep-inner-layers",
    title="Up to depth 4, the inner layers have PS = 1 too",
    given=[*TRAINED, SHAPES, WITH_BIASES],
    formula=1,
    states=(
        r"Each label has parallelism score $\formula$ in every "
        "hidden layer, to within 0.001."
    ),
    form="instances",
    source=SUMMARY,
    controls=[UNTRAINED],
    expect="supported",
)


@inner_layers.check
@every_shape
def test_inner_layers(shape, adam, formula, numeric):
    best = shape.train(adam)
    scores = [lowest_score(rows, best.labels) for rows in best.layers[:-1]]
    numeric.close("lowest PS of each layer", scores, formula, atol=1e-3)


def loss_of_a_cube(layers):
    """With the kernel b(d·11ᵀ + K_Y) at the end, where `layers` is the price of the depth."""
    hidden = (P * d * b_last / (P + 1)) ** (1 / D) + d * (P * b_last) ** (1 / D)
    return decay * layers * hidden + decay * d * P / (decay + P * b_last)


def least_over_b(predicted, sizes):
    from scipy.optimize import minimize_scalar

    at_b = lambdify(b_last, predicted.subs(sizes), "math")
    return minimize_scalar(at_b, bounds=(1e-2, 10), options={"xatol": 1e-9}).fun


RATIO = ((P + 1) / d) ** (1 - l / D)

scales = Claim(
    "abstraction.deep-inner-layers-scales",
    title="Up to depth 4, trained layers share out the growth of the kernel evenly",
    given=[*TRAINED, SHAPES, "no biases after the first layer"],
    formula=Tuple(RATIO, loss_of_a_cube(D)),
    states=lambda predicted: (
        rf"Layer $l$ has the kernel $b_l(\rho_l d\,11^\top + K_Y)$ with $\rho_l = "
        rf"{latex(predicted[0])}$, to within 1%. To within $10^{{-4}}$, the loss is the minimum "
        rf"over $b$ of $${latex(predicted[1])}.$$"
    ),
    form="instances",
    false_formulas={"the two-layer kernel in every layer": Tuple(1, loss_of_a_cube(D))},
    source=DERIVED,
    note="So only the last layer is a multiple of $K^*$. At depth 5 a bottleneck does better.",
    expect="supported",
)


@scales.check
@pytest.mark.parametrize("shape", PLAIN)
def test_kernels_and_loss(shape, adam, formula, numeric):
    best = shape.train(adam)
    sizes = shape.sizes()
    numeric.close("loss", best.loss, least_over_b(formula[1], sizes), rtol=1e-4)
    labels = best.labels @ best.labels.T
    for number, rows in enumerate(best.layers, start=1):
        found, ratio = rows @ rows.T, float(formula[0].subs(sizes | {l: number}))
        b_l = np.vdot(found, labels) / np.vdot(labels, labels)
        predicted = ratio * shape.d + labels
        numeric.close(f"kernel {number}", found / b_l, predicted, atol=0.01 * predicted.max())


RECURRENT_LOSS = loss_of_a_cube(D / (D - 1) ** (1 - 1 / D))

two_layers = Claim(
    "abstraction.relu-deep-global-two-layers",
    title="With two hidden layers, no run of Adam beats the network that has a cube in each",
    given=[DEEP, r"two labels, $D = 2$, $M = 24$, $\lambda = 0.05$, and no inner biases"],
    formula=loss_of_a_cube(D),
    states=(
        r"None of 32 runs of Adam ends below the minimum over $b$ of $$\formula,$$ and the best is "
        r"within $10^{-4}$ of it. This network is also the recurrent one with two steps."
    ),
    form="instances",
    false_formulas={"the price of three layers": loss_of_a_cube(D + 1)},
    source=DERIVED,
    note="This is evidence that the value, 0.567375, is the global minimum. No lower bound is "
    "known that would certify it.",
    expect="supported",
)


@two_layers.check
@pytest.mark.parametrize("shape", [case(2, 2)])
def test_no_run_is_lower(shape, adam, formula, numeric):
    runs, least = shape.train(adam), least_over_b(formula, shape.sizes())
    numeric.close("the best loss", runs.loss, least, rtol=1e-4)
    numeric.at_least("every loss", runs.losses, least, rtol=1e-9)


last_step = Claim(
    "abstraction.rnn-last-step",
    title="After three recurrent steps, the best of 32 runs has PS = 1",
    given=[
        *TRAINED,
        r"$W_2 = \dots = W_D$ is one matrix, penalised once and with no bias",
        "$D = 3$ steps and two labels, and in the full profile three",
    ],
    formula=RECURRENT_LOSS,
    states=(
        r"After $D$ steps each label has parallelism score 1, to within 0.001. "
        r"To within 0.001, the loss is the minimum over $b$ of $$\formula.$$"
    ),
    form="instances",
    false_formulas={"the loss of untied layers": loss_of_a_cube(D)},
    source=SUMMARY,
    controls=[UNTRAINED],
    expect="supported",
)


@last_step.check
@pytest.mark.parametrize("shape", [case(2, 3), case(3, 3, marks=FULL)])
def test_final_state(shape, adam, formula, numeric):
    best = shape.train(adam, recurrent=True)
    numeric.close("lowest PS", lowest_score(best.activity, best.labels), 1, atol=1e-3)
    predicted = least_over_b(formula, shape.sizes())
    numeric.close("loss", best.loss, predicted, rtol=1e-3)


same_geometry = Claim(
    "abstraction.same-geometry",
    title="ReLU, tanh, deep and recurrent networks reach the same geometry",
    given=[
        *TRAINED,
        "two labels; one hidden layer for ReLU and for tanh, which has $M = 4$; $D = 3$ for the "
        "others",
    ],
    states=(
        r"In each of these networks the centred kernel of the last hidden layer, scaled to the "
        r"trace of $K_Y$, is $K_Y$ to within 0.02 in every entry."
    ),
    form="instances",
    source=SUMMARY,
    controls=[UNTRAINED],
    expect="supported",
)

ARCHITECTURES = {
    "relu": {"depth": 1},
    "tanh": {"depth": 1, "activation": "tanh", "width": 4},
    "deep": {},
    "recurrent": {"recurrent": True},
}


@same_geometry.check
@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("shape", [Shape(2, 3)], ids=["d2"])
def test_centred_kernel(shape, architecture, adam, numeric):
    best = shape.train(adam, **ARCHITECTURES[architecture])
    centred = best.activity - best.activity.mean(axis=0)
    scaled = centred @ centred.T * best.labels.size / np.sum(centred**2)
    numeric.close("centred kernel", scaled, best.labels @ best.labels.T, atol=0.02)
