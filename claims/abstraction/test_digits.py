"""Real images, with parity and magnitude as the two labels."""

from fractions import Fraction

import numpy as np
import pytest

from claims.abstraction.setting import DERIVED, SUMMARY
from claims.abstraction.values import trained
from fixtures.abstraction import plots
from fixtures.abstraction.adam_measurements import lowest_score
from fixtures.abstraction.cases import PARAMETERS, Data, closed_form_of, digits
from porism import Claim, Control

DIGITS = (
    "the first images of each of the digits 1 to 8 among scikit-learn's 8×8 digits, with the "
    r"pixels divided by 16; the labels are odd or even, and above 4 or not; $\lambda_1 = \lambda_2 "
    "= 0.05$"
)
pytestmark = [
    *PARAMETERS,
    pytest.mark.case_parameter("each", "images of each digit", low=1, high=174),
]


def images(measure, each, whiten):
    inputs, labels = map(np.array, measure(digits, each=each, whiten=whiten))
    return Data(inputs, labels, Fraction(1, 20), Fraction(1, 20))


whitened = Claim(
    "abstraction.digits-whitened",
    title="On 48 whitened images of digits, training ends with PS = 1 and the kernel K*",
    given=[DIGITS, "six images a digit, replaced by the nearest 48 orthonormal vectors"],
    states=(
        "The network that `best_network` trains has a parallelism score within $10^{-6}$ of 1 for "
        "parity and for magnitude, and a kernel within $10^{-4}$ of $K^*$."
    ),
    form="instances",
    source=SUMMARY,
    original="The outputs correspond to binary latent variables, such as parity and magnitude.",
    note="Whitening makes the images orthonormal, so nothing of their shapes is left. It needs at "
    "least as many pixels as images.",
    expect="supported",
)


@whitened.check(controls=[Control("160 images as they are", values={"each": 20, "whiten": False})])
@pytest.mark.parametrize(("each", "whiten"), [(6, True)], ids=["48 images"])
def test_on_whitened_images(each, whiten, measure, train_on, numeric):
    data = images(measure, each, whiten)
    _, network = trained(data, train_on, numeric)
    numeric.close("lowest PS", lowest_score(network.activity, network.labels), 1, atol=1e-6)
    distance = closed_form_of(data).distance(network.activity)
    numeric.close("distance from $K^*$", distance, 0, atol=1e-4)


raw = Claim(
    "abstraction.digits-raw",
    title="On 160 images of digits that are not whitened, training still ends with PS = 1",
    given=[DIGITS, "20 images a digit, and 174 in the full profile"],
    states=(
        "The network that `best_network` trains has a parallelism score within 0.1 of 1 for parity "
        "and for magnitude."
    ),
    source=DERIVED,
    note="On raw images of digits, which are far from hypothesis H, the trained layer has a PS far "
    "below 1. The network is the best found, and is not known to be a global minimiser.",
    expect="contradicted",
)


@raw.check(controls=[Control("48 whitened images", holds=True, values={"each": 6, "whiten": True})])
@pytest.mark.parametrize(
    ("each", "whiten"),
    [
        pytest.param(20, False, id="160 images"),
        pytest.param(174, False, id="1392 images", marks=pytest.mark.full_profile),
    ],
)
def test_on_raw_images(each, whiten, measure, train_on, numeric, plot):
    from porism.theory.abstraction import parallelism_score as scores_of

    network = train_on(images(measure, each, whiten))
    numeric.close(
        "PS of parity and magnitude", scores_of(network.activity, network.labels), 1, atol=0.1
    )
    caption = "The hidden kernel on raw images, sorted by parity and then by magnitude."
    plot(caption, plots.kernels, network.activity, network.labels)
