"""Adam never beats the Lasso, and at depth 4 it can be far from reaching it."""

import numpy as np
import pytest

from claims.lasso.setting import PARAMETERS, on_sets
from claims.lasso.sources import DERIVED
from fixtures.lasso import plots
from fixtures.lasso.cases import BETA, SETS, Data
from fixtures.lasso.optima import columns_of, family
from fixtures.lasso.training import train_from_starts
from porism import Claim, Control

pytestmark = PARAMETERS

RECIPE = (
    r"Adam trains 32 chains on centred inputs for 3,000 full-batch steps in float64, at a rate "
    r"that decays from 0.03 along a cosine. It starts from normal weights of deviation 0.5, "
    r"biases of 1 and $\alpha$ of 0.1."
)


bound = Claim(
    "lasso.training-bound",
    title="Training never goes below the Lasso",
    given=[RECIPE],
    states=r"At every step of 32 starts, $J \ge P_L - 10^{-12}$.",
    source=DERIVED,
    expect="supported",
)


def without_axes(fit):
    from porism.theory.lasso.exact import exact_lasso

    data = Data(fit.inputs, fit.targets)
    columns = columns_of(family("planes", data, axes=False), data)
    return exact_lasso(columns, data.targets, BETA).value


@bound.check(
    controls=[
        Control("planes through the data alone", values={"floor": without_axes}, cases=["S4-*"]),
        Control(
            "a floor higher by 20%",
            values={"floor": lambda fit: 1.2 * fit.value},
        ),
    ]
)
@on_sets(["S2", "S3", "S4"], [2, 3, 4])
def test_at_every_step(name, depth, optimum, measure, numeric, floor=lambda fit: fit.value):
    runs = measure(train_from_starts, name=name, depth=depth, starts=32)
    least = float(floor(optimum(SETS[name], depth)))
    numeric.at_least("the lowest J", runs["lowest"], least, atol=1e-12)


finds = Claim(
    "lasso.adam-finds-optimum",
    title="On five small problems, the best of 32 starts of Adam is within 0.1% of the optimum",
    given=[RECIPE],
    states=(
        r"On S2 at depths 2 and 3, and on S3 at depths 2, 3 and 4, the best of 32 starts ends "
        r"with $J \le 1.001\,P_L$."
    ),
    original=r"The best of 32 starts comes within $10^{-4}$ of $P_L$, relatively.",
    note=r"The tolerance $10^{-4}$ would make the outcome on S2 at depth 3 a matter of luck.",
    source=DERIVED,
    expect="supported",
)


@finds.check(controls=[Control("an optimum lower by 1%", values={"share": 0.99})])
@pytest.mark.parametrize(("name", "depth"), [("S2", 2), ("S2", 3), ("S3", 2), ("S3", 3), ("S3", 4)])
def test_the_best_start(name, depth, optimum, measure, numeric, share=1):
    runs = measure(train_from_starts, name=name, depth=depth, starts=32)
    best = share * float(optimum(SETS[name], depth).value)
    numeric.close("the best final J", min(runs["final"]), best, rtol=1e-3)


deep = Claim(
    "lasso.adam-finds-optimum-deep",
    title="At depth 4, one start in ten comes within 1% of the optimum",
    given=[RECIPE],
    states=r"On S2 at depth 4, at least one start in ten ends with $J \le 1.01\,P_4$.",
    note="On S2, Adam misses the chain that makes depth 4 cheaper. Most starts end about 12% above "
    "the optimum, near the value of depth 3, although the optimum is stable once found.",
    source=DERIVED,
    expect="contradicted",
)


@pytest.fixture
def random_starts(measure, claims_profile):
    starts = {"quick": 192, "full": 2048}[claims_profile]
    return measure(train_from_starts, name="S2", depth=4, starts=starts)


@pytest.fixture
def starts_near_the_optimum(measure):
    return measure(train_from_starts, name="S2", depth=4, starts=32, near_optimum=True)


@deep.check(
    controls=[
        Control(
            "starts near the optimum",
            holds=True,
            fixtures={"random_starts": "starts_near_the_optimum"},
        )
    ]
)
def test_the_share_of_starts(random_starts, optimum, measure, statistical, plot):
    def excess(runs, depth):
        return np.array(runs["final"]) / float(optimum(SETS["S2"], depth).value) - 1

    found = excess(random_starts, 4)
    statistical.proportion("starts within 1%", int((found <= 0.01).sum()), len(found), low=0.1)
    shallower = {
        f"depth {L}": excess(measure(train_from_starts, name="S2", depth=L, starts=32), L)
        for L in (2, 3)
    }
    plot(
        "How far Adam ends from the optimum of S2.",
        plots.excess_of_starts,
        shallower | {"depth 4": found},
    )
