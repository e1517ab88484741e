"""Is P* an artefact of our trainer, or of our way of training?"""

import numpy as np
import pytest
import sympy

from claims.hierarchy.setting import ERROR_RATE, OURS, SPARSE
from fixtures.hierarchy.complexity import stalled
from porism import Claim, Control

plain_torch = Claim(
    "hierarchy.plain-torch",
    title="Plain torch training finds the same $P^*$",
    states=(
        "On the same grammar, examples and initial weights, the sparse kernels and plain torch "
        "give values of $P^*$ within 10% of each other."
    ),
    source=OURS,
    expect="supported",
)

ONE_POINT = {"v": 4, "levels": 2, "grammars": 1}


@pytest.fixture
def kernels_gaps():
    return (1,)


@plain_torch.check(controls=[Control("one more gap", values={"kernels_gaps": (2,)})])
@pytest.mark.parametrize(
    "architecture", ["lcn", pytest.param("cnn", marks=pytest.mark.full_profile)]
)
def test_with_both_engines(architecture, kernels_gaps, scaling, numeric):
    """Rounding differs, so over thousands of steps the two runs may drift apart."""
    kernels = scaling(architecture, gaps=kernels_gaps, engine="sparse", **ONE_POINT)
    autograd = scaling(architecture, gaps=(1,), engine="torch", **ONE_POINT)
    if not stalled(numeric, kernels, autograd):
        numeric.close("$P^*$", kernels.p_star, autograd.p_star, rtol=0.1)


authors_values = Claim(
    "hierarchy.authors-values",
    title="With the authors' encoding and step sizes, we find their values of $P^*$",
    states=(
        r"At $v=4$, with the authors' encoding, biases, learning rates and batches, the geometric "
        r"mean of $P^*$ is within a factor 1.5 of their value, at each $s_0$ below."
    ),
    original=(
        "Values from one random seed each, printed in the first author's notebooks (LCN) or read "
        "off a plot there (CNN)"
    ),
    note=(
        "Their values carry the noise of a single grammar, so some of ours lie too near the margin "
        "to decide. Our width is 64 and we stop at a loss of 0.02, where they have 512 and 0.001. "
        "They keep the best test error during training and we take the last."
    ),
    source=SPARSE,
    expect="inconclusive or supported",
)


def published(architecture, levels, rate, grammars, p_star, **options):
    recipe = {"encoding": "white", "rate": rate, "batch": 16, "width": 64}
    setting = {"v": 4, "levels": levels, "gaps": tuple(p_star), "grammars": grammars}
    return pytest.param(
        architecture,
        setting | {"recipe": recipe},
        list(p_star.values()),
        id=f"{architecture}-L{levels}",
        **options,
    )


@authors_values.check(controls=[Control("ten times the examples", values={"planted": 1})])
@pytest.mark.parametrize(
    ("architecture", "setting", "theirs"),
    [
        published("lcn", 2, 0.01, 6, {0: 136, 1: 904, 2: 1928}),
        published("lcn", 3, 0.01, 4, {0: 1160, 1: 11264, 2: 35064}, marks=pytest.mark.full_profile),
        published("cnn", 2, 0.1, 16, {1: 460, 2: 1150}, marks=pytest.mark.full_profile),
    ],
)
def test_against_their_notebooks(architecture, setting, theirs, scaling, planted, statistical):
    ours = scaling(architecture, **setting)
    if stalled(statistical, ours):
        return
    ratios = 10**planted * ours.p_star / theirs
    for gaps, value, column in zip(setting["gaps"], theirs, np.log(ratios).T, strict=True):
        statistical.mean(
            rf"$\ln(P^*/{value})$ at $s_0={gaps}$",
            column,
            near=0,
            margin=sympy.log(1.5),
            error_rate=ERROR_RATE,
        )
