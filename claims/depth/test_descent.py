"""That a deep network can compute the sawtooth does not mean that gradient descent finds it."""

import pytest

from claims.depth.setting import TRAINING, budgets, judge_most, looks, size
from claims.depth.sources import ESSAY, OURS
from fixtures.depth.plots import draw_descent
from fixtures.depth.training import train_on_sawtooth
from porism import Claim, Control

pytestmark = TRAINING

FOUND = 0.05
RECIPE = (
    "A network with $k$ hidden layers of 16 ReLUs, which can equal $D^k$, is trained on it with "
    "Adam at rate 0.003, on 128 fresh uniform points a step. A run finds the target if its error "
    "ends "
    f"below {FOUND}."
)


reliably = Claim(
    "depth.essay-gd-finds",
    title="In 1,000 steps, Adam reliably finds the deep solution of the sawtooth $D^8$",
    given=[RECIPE],
    states=(
        "At $k = 8$, most runs find the target in 1,000 steps, and in the full profile in 10,000."
    ),
    original=(
        "“Hierarchical representation is the optimal solution for problems with compositional "
        "structure, and gradient descent reliably discovers this solution.”"
    ),
    note=(
        "No run does better than a constant on the sawtooth $D^8$, which its network can equal. "
        "This is one target, one optimiser and one budget: failed training proves no lower bound."
    ),
    source=ESSAY,
    expect="contradicted",
)


@reliably.check(controls=[Control("two tents", holds=True, values={"depth": 2})])
@size("k", "depth", "tents of the target, and hidden layers", high=12)
@budgets(quick=(16, 1000), full=(16, 10_000))
@pytest.mark.parametrize("depth", [8], ids=["k8"])
def test_on_the_sawtooth(depth, budget, train, measure, statistical, plot):
    for runs in looks(statistical, budget):
        found = train(train_on_sawtooth, runs, k=depth)
        judge_most(statistical, "Runs that find the target", found["errors"] < FOUND)
    shallower = [budget | {"k": k, "runs": 4, "batch": 0} for k in range(1, depth)]
    plot(
        f"Each run after {budget['steps']:,} steps, and the median. The pieces of four trained "
        "networks of each batch are counted exactly.",
        draw_descent,
        dict(enumerate([*measure.sweep(train_on_sawtooth, shallower), found], start=1)),
        FOUND,
    )


limit = Claim(
    "depth.essay-gd-finds-limit",
    title="In 1,000 steps, gradient descent finds two tents but not four",
    given=[RECIPE],
    states="After 1,000 steps, most runs find the target at $k = 2$, and most do not at $k = 4$.",
    note="The limit belongs to the budget: with more steps it moves deeper.",
    source=OURS,
    expect="supported",
)


@limit.check(controls=[Control("a limit beyond four tents", values={"easy": 4, "hard": 8})])
@pytest.mark.parametrize("budget", [{"runs": 16, "steps": 1000}], ids=["16-runs-1000-steps"])
def test_on_both_sides(budget, train, statistical, easy=2, hard=4):
    for runs in looks(statistical, budget):
        first, second = (train(train_on_sawtooth, runs, k=k)["errors"] for k in (easy, hard))
        judge_most(statistical, "Runs that find the easy target", first < FOUND)
        judge_most(statistical, "Runs that miss the hard one", ~(second < FOUND))
