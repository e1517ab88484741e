"""Under K* the class means are the corners of a cube, so every label is coded abstractly."""

import pytest
from sympy import symbols

from claims.abstraction.setting import (
    ABSTRACT,
    K_STAR,
    K_Y,
    SIZES,
    UNDER_THE_THEOREM,
    WIDE_ENOUGH,
    Equal,
    d,
    under_h,
)
from fixtures.abstraction import plots
from fixtures.abstraction.cubes import UNDER_H, Cube
from porism import Claim, Control

ps_one = Claim(
    "abstraction.ps-one",
    title="Under hypothesis H on the inputs, every global minimiser has parallelism score 1",
    given=[*UNDER_THE_THEOREM, WIDE_ENOUGH, d >= 2],
    domains=SIZES,
    formula=1,
    states=r"In every global minimiser, each label has parallelism score $\formula$.",
    source=ABSTRACT,
    original="The hidden layer of a finite-width ReLU network has an abstract representation at "
    "all global minima of the task objective.",
    uses=["abstraction.optimal-kernel"],
    headline=True,
    expect="derived",
)


@pytest.fixture
def kernel():
    return K_STAR


def between_coding_vectors(kernel, overlap):
    """The inner product of two coding vectors of a label, whose other labels have this overlap."""
    return sum(s * t * kernel.subs(K_Y, s * t + overlap) for s in (1, -1) for t in (1, -1))


@ps_one.check(controls=[Control("a kernel with XOR terms", values={"kernel": K_STAR + K_Y**2})])
def test_from_the_kernel(kernel, formula, symbolic):
    """The overlap of the other labels is $s$ between two contexts, and $d - 1$ within one."""
    s, inner, squared_length = symbols("s p q")
    from_the_kernel = [
        Equal(inner, between_coding_vectors(kernel, s)),
        Equal(squared_length, between_coding_vectors(kernel, d - 1)),
    ]
    symbolic.step(
        "Coding vectors have a squared length $q$ that is not zero",
        squared_length > 0,
        assume=from_the_kernel[1:],
    )
    symbolic.step(
        "Any two coding vectors of one label, with inner product $p$, have this cosine",
        Equal(inner / squared_length, formula),
        assume=from_the_kernel,
    )
    symbolic.conclude("The parallelism score is the mean of these cosines.")


@ps_one.check(
    controls=[
        Control(
            "inputs past the XOR threshold", values={"cube": Cube(2, xor=9 / 8)}, cases=["xor-*"]
        ),
        Control("imbalanced classes", values={"cube": Cube(2, surplus=2)}, cases=["repeated-*"]),
        Control("frozen features", fixtures={"train_on": "frozen_features"}),
    ]
)
@under_h
def test_on_trained_networks(cube, train_on, frozen_features, formula, numeric, plot):
    from porism.theory.abstraction.geometry import parallelism_score

    scores = [parallelism_score(run.activity, run.labels) for run in train_on(cube)]
    numeric.close("parallelism scores", scores, formula, atol=1e-9)
    if cube == UNDER_H["whitened-d3"]:
        runs = {"trained": train_on(cube)[0], "frozen random features": frozen_features(cube)[0]}
        panels = [(name, run.activity, run.labels) for name, run in runs.items()]
        caption = "Class means in their three leading principal components, for whitened inputs."
        plot(caption, plots.class_means, panels)
