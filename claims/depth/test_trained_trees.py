"""Networks trained on a tree of smooth nodes: what wiring and depth buy, and what they learn."""

import numpy as np

from claims.depth.setting import TRAINING, budgets, judge_most, looks
from claims.depth.sources import AFTER_THE_ESSAY
from fixtures.depth.plots import draw_contenders, draw_depths, draw_probes
from fixtures.depth.training import TARGETS, probe_features, train_at_depth, train_contender
from porism import Claim, Control

pytestmark = TRAINING

RECIPE = (
    r"Inputs are uniform on $[-1,1]$. A node merges two values as $\sin(1.5uv + u - v)$, and the "
    r"tree merges eight inputs in three levels. Networks have tanh units, and are trained with "
    r"Adam on 128 fresh points a step, at a rate that falls from 0.01 to zero."
)
CONTENDERS = "tree", "shallow", "miswired"

wiring = Claim(
    "depth.tree-beats-shallow",
    title="A network wired like the target beats a shallow one of the same size",
    given=[RECIPE],
    states=(
        "With 231 parameters each, one hidden layer has at least twice the error of a matching "
        "tree of 2-8-1 networks in most runs of 1,000 steps, and in the full profile 4,000."
    ),
    original=(
        "“A deep network, however, can compute intermediate features at each tree level and reuse "
        "them across branches.”"
    ),
    note="The gain is from the wiring: a tree that pairs the wrong inputs has almost none.",
    source=AFTER_THE_ESSAY,
    expect="supported",
)


@wiring.check(controls=[Control("a miswired tree", values={"deep": "miswired"})])
@budgets(quick=(20, 1000), full=(20, 4000))
def test_at_equal_size(budget, train, exact, statistical, plot, deep="tree"):
    contenders = {name: train(train_contender, budget["runs"], name=name) for name in CONTENDERS}
    sizes = [contenders[name]["parameters"][0] for name in (deep, "shallow")]
    exact.equal("Parameters", sizes, 231)
    for runs in looks(statistical, budget):
        tree, shallow = (train(train_contender, runs, name=name) for name in (deep, "shallow"))
        ratios = shallow["errors"] / tree["errors"]
        judge_most(statistical, "Runs in which the tree halves the error", ratios >= 2)
    plot("The error of each run.", draw_contenders, contenders)


DEPTH_BUDGETS = budgets(quick=(24, 800), full=(48, 800))
BEST_DEPTH = "“Architectural depth should match anticipated problem compositionality.”"
ONE_AND_THREE = (
    "Among fully connected networks of at most 321 parameters, after 800 steps, one hidden layer "
    "beats three on {} in most pairs of runs, and three beat one on the tree."
)


def judge_depths(statistical, budget, train, flat):
    for target, winner, loser, label in [
        (flat, 1, 3, "Pairs in which one layer wins on the flat target"),
        ("tree", 3, 1, "Pairs in which three layers win on the tree"),
    ]:
        for runs in looks(statistical, budget):
            errors = [train(train_at_depth, runs, target=target, depth=d) for d in (winner, loser)]
            judge_most(statistical, label, errors[0]["errors"] < errors[1]["errors"])


same_inputs = Claim(
    "depth.depth-matches-target",
    title="On the same inputs, a deeper target favours a deeper network",
    given=[RECIPE],
    states=ONE_AND_THREE.format("the sum of the tree's four lowest nodes"),
    original=BEST_DEPTH,
    note="This compares two depths on two targets. It does not hold for every one-level target.",
    source=AFTER_THE_ESSAY,
    expect="supported",
)


@same_inputs.check(controls=[Control("the tree in place of the sum", values={"flat": "tree"})])
@DEPTH_BUDGETS
def test_on_eight_inputs(budget, train, claims_profile, statistical, plot, flat="sum of nodes"):
    judge_depths(statistical, budget, train, flat)
    by_depth = {
        (target, depth): train(train_at_depth, budget["runs"], target=target, depth=depth)["errors"]
        for target in TARGETS
        for depth in {"quick": (1, 3), "full": (1, 2, 3, 5)}[claims_profile]
    }
    plot("The mean, and the middle 80% of the runs, at equal size.", draw_depths, by_depth)


whole_trees = Claim(
    "depth.depth-matches-target-node",
    title="A target of one level is best learned by one hidden layer",
    given=[RECIPE],
    states=ONE_AND_THREE.format("a single node"),
    original=BEST_DEPTH,
    note="Depth helps even on a single node, so the best depth is not the target's.",
    source=AFTER_THE_ESSAY,
    expect="contradicted",
)


@whole_trees.check(
    controls=[Control("the sum of four nodes", holds=True, values={"flat": "sum of nodes"})]
)
@DEPTH_BUDGETS
def test_on_a_single_node(budget, train, statistical, flat="node"):
    judge_depths(statistical, budget, train, flat)


PROBE_BUDGETS = budgets(quick=(24, 1000), full=(24, 4000))
PROBES = (
    "A fully connected network with three hidden layers of 24 learns the tree for 1,000 steps, "
    "and in the full profile 4,000. A level's score at a layer is the held-out $R^2$ of a linear "
    "fit from the layer, averaged over the level's nodes."
)
SHARED = (
    "“Networks trained on problems with compositional structure will develop shared intermediate "
    "representations.”"
)

features = Claim(
    "depth.features-shared",
    title="A fully connected network makes the tree's inner nodes easier to read",
    given=[RECIPE, PROBES],
    states=(
        "For both inner levels, training raises the best layer's score by at least 0.02 on average."
    ),
    original=SHARED,
    source=AFTER_THE_ESSAY,
    expect="supported",
)


@features.check(controls=[Control("trained on another tree", values={"shuffled": True})])
@PROBE_BUDGETS
def test_before_and_after(budget, train, statistical, plot, shuffled=False):
    for runs in looks(statistical, budget):
        scores = train(probe_features, runs, shuffled=shuffled)
        gains = scores["after"].max(axis=1) - scores["before"].max(axis=1)
        for level in (1, 2):
            statistical.mean(f"The gain at level {level}", gains[:, level - 1], low=0.02)
    plot(
        "How well each level can be read from each layer: the mean over runs, and their spread.",
        draw_probes,
        scores["before"],
        scores["after"],
        train(probe_features, budget["runs"], shuffled=True)["after"],
    )


order = Claim(
    "depth.features-shared-order",
    title="Later layers favour the tree's higher levels",
    given=[RECIPE, PROBES],
    states=(
        "After training, the score's rise from the first hidden layer to the last is larger for "
        "each level than for the level below, by at least 0.075 on average."
    ),
    original=SHARED,
    note=(
        "Between the two inner levels this order is weak evidence of finding the tree: a network "
        "trained on another tree shows it too."
    ),
    source=AFTER_THE_ESSAY,
    expect="supported",
)


@order.check(controls=[Control("before training", values={"when": "before"})])
@PROBE_BUDGETS
def test_layer_by_layer(budget, train, statistical, when="after"):
    def steps_up(runs, *, shuffled):
        scores = train(probe_features, runs, shuffled=shuffled)[when]
        return np.diff(scores[:, -1] - scores[:, 0]).T

    for runs in looks(statistical, budget):
        for level, excess in enumerate(steps_up(runs, shuffled=False), start=1):
            statistical.mean(f"Level {level + 1} over level {level}", excess, low=0.075)
    for runs in looks(statistical, budget):
        label, elsewhere = "Level 2 over level 1, after another tree", steps_up(runs, shuffled=True)
        statistical.mean(label, elsewhere[0], low=0.075, covers="analogue")
