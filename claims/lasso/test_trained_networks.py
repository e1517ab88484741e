"""Whether the Lasso's geometry shows in ordinary networks, and on real data."""

from functools import partial

import numpy as np
import pytest

from claims.lasso.sources import ABSTRACT, AFTER_THE_REVIEWS, DERIVED, REVIEWS
from fixtures.lasso import plots
from fixtures.lasso.training import KINDS, symmetry_of_chains, symmetry_of_trained
from porism import Claim, Control

pytestmark = [
    pytest.mark.case_parameter("sets", "random data sets, at the first look", low=8, high=2048),
    pytest.mark.case_parameter("d", "their dimension", sets="dimension", low=1, high=3),
]

BOXES = "the mean, the middle half, and the middle 90%."
WIDE_NETWORKS = [
    r"Fully connected networks of width 128 are trained on 8 jittered points of $[-1, 1]$ with "
    r"Gaussian targets, by 500 steps of AdamW with weight decay 0.1, at a rate decaying from 0.01.",
    r"The symmetry score is the largest share of a function's curvature on $[-3, 3]$ that one "
    r"reflection maps onto curvature elsewhere. A single chain scores 0 at depth 2 and $14/15$ at "
    r"depth 5.",
]
PLANTED = Control("single chains", holds=True, values={"scored": symmetry_of_chains})
NOT_SEEN = (
    "Trained standard networks show no gain in symmetry of 0.25, about a quarter of what a single "
    "chain shows. A smaller one is not ruled out, and another score might see what ours does not."
)
DATA_SETS = pytest.mark.parametrize("sets", [20, pytest.param(64, marks=pytest.mark.full_profile)])


def compare_scores(statistical, label, networks, kinds, sets):
    """Paired by data set. A network that has not fitted its data shows nothing."""
    for count in statistical.looks(sets, most=8 * sets):
        higher, lower = (networks(*kind, count) for kind in kinds)
        if max(np.median(higher["errors"]), np.median(lower["errors"])) > 0.5:
            statistical.stalled("training left over half of the targets' variance")
        else:
            gains = higher["scores"] - lower["scores"] >= 0.25
            statistical.proportion(label, int(gains.sum()), len(gains), low=0.5, error_rate=1e-3)


grows = Claim(
    "lasso.symmetry-grows",
    title="Trained standard |·| networks get much more symmetric with depth",
    given=WIDE_NETWORKS,
    states=(
        r"From depth 2 to depth 5, the score of $|\cdot|$ networks rises by at least 0.25 on most "
        r"data sets."
    ),
    original="Deep networks inherently favor symmetric structures in their fitted functions.",
    note=NOT_SEEN,
    controls=[PLANTED],
    source=DERIVED,
    expect="contradicted",
)


@grows.check
@DATA_SETS
def test_against_depth(
    sets, wide_networks, claims_profile, statistical, plot, scored=symmetry_of_trained
):
    networks, label = partial(wide_networks, scored), "data sets on which the rise is 0.25"
    compare_scores(statistical, label, networks, [("abs", 5), ("abs", 2)], sets)
    table = {kind: networks(*kind, sets) for kind in KINDS[claims_profile]}
    plot(f"Over {sets} data sets: {BOXES}", plots.symmetry_by_depth, table)


beyond_relu = Claim(
    "lasso.symmetry-grows-beyond-relu",
    title="Trained deep |·| networks are much more symmetric than ReLU networks",
    given=WIDE_NETWORKS,
    states=(
        r"At depth 5 and on most data sets, the score is higher by at least 0.25 with $|\cdot|$ "
        r"than with ReLU."
    ),
    note=NOT_SEEN,
    controls=[PLANTED],
    source=AFTER_THE_REVIEWS,
    expect="contradicted",
)


@beyond_relu.check
@DATA_SETS
def test_against_relu(sets, wide_networks, statistical, scored=symmetry_of_trained):
    networks, label = partial(wide_networks, scored), "data sets on which the lead is 0.25"
    compare_scores(statistical, label, networks, [("abs", 5), ("relu", 5)], sets)


ON_MIRRORS = [
    r"Fully connected networks of width 16 and depth 3 are trained on 6 points of $[-1, 1]^d$, "
    r"by 800 steps of AdamW with weight decay 0.1, at a rate decaying "
    r"from 0.02.",
    r"A first-layer unit counts by the product of its incoming and outgoing norms. It is on a "
    r"mirror if their signed distance functions differ by less than 0.03 on the cube.",
    r"Chance is the same share for the dictionary of the points moved by up to 0.1 each way.",
]


def judge_shares(statistical, plot, on_sets, sets, state):
    for count in statistical.looks(sets, most=8 * sets):
        shares = on_sets(count)
        excess = shares[f"{state}, own"] - shares[f"{state}, chance"]
        statistical.mean("the share above chance", excess, low=0.05)
    plot(f"Over data sets: {BOXES}", plots.boxes, shares, "share on a mirror")


kinks = Claim(
    "lasso.kinks-on-mirrors",
    title=(
        "On six points, trained standard |·| networks put kinks on the dictionary's mirrors "
        "more often than chance"
    ),
    given=[*ON_MIRRORS, "The points are random, and the targets Gaussian."],
    states=r"For $d = 1$ and $d = 2$, the mean share of units on a mirror is at least 0.05 above "
    r"chance.",
    original="Numerical experiments demonstrate theoretically predicted features when training "
    "networks.",
    note="Ordinary training is drawn to these planes, although the Lasso does not describe it. In "
    "the plane most of the weight still lies elsewhere.",
    source=ABSTRACT,
    expect="supported",
)


@kinks.check(controls=[Control("untrained networks", values={"state": "untrained"})])
@pytest.mark.parametrize(("dimension", "sets"), [(1, 96), (2, 96)], ids=["d1", "d2"])
def test_against_jittered_data(dimension, sets, mirror_shares, statistical, plot, state="trained"):
    on_sets = partial(mirror_shares, d=dimension, depth=3, embedded=False)
    judge_shares(statistical, plot, on_sets, sets, state)


embedded = Claim(
    "lasso.embedding-features",
    title="On six text embeddings too, kinks lie on the mirrors more often than chance",
    given=[
        *ON_MIRRORS,
        "The points are three animals and three plants, by the two leading principal components of "
        "the all-MiniLM-L6-v2 embeddings of their WordNet definitions. The target is the class.",
    ],
    states="The mean share of units on a mirror is at least 0.05 above chance.",
    original=(
        "The abstract reports its features in networks trained on a language model's embeddings."
    ),
    note="With many points every plane is near some mirror, so the sets are small.",
    source=ABSTRACT,
    expect="supported",
)


@embedded.check(controls=[Control("untrained networks", values={"state": "untrained"})])
@pytest.mark.parametrize("sets", [192])
def test_on_glosses(sets, mirror_shares, statistical, plot, state="trained"):
    on_sets = partial(mirror_shares, d=2, depth=3, embedded=True)
    judge_shares(statistical, plot, on_sets, sets, state)


linear_probe = Claim(
    "lasso.linear-probe",
    title="On text embeddings a linear probe does as well as the optimal chains",
    given=[
        "The task is to tell 500 animals from 500 plants by the all-MiniLM-L6-v2 embeddings of "
        "their WordNet definitions. A random split has 30 of them to train on, 100 to choose each "
        "method's penalty from three, and 870 to test on.",
        "Chains of depth 3 see the two leading principal components of the training part.",
    ],
    states="On most splits, a ridge probe's test accuracy is at most 0.03 below that of the "
    "globally optimal chains, both on the same two components and on all 384 coordinates.",
    note="On this task the reviewers are right: the chains buy no accuracy. It is one easy task, "
    "and not the paper's.",
    source=REVIEWS,
    expect="supported",
)


@linear_probe.check(controls=[Control("shuffled labels", values={"probe": "shuffled labels"})])
@pytest.mark.case_parameter("splits", "random splits, at the first look", low=8, high=1000)
@pytest.mark.parametrize("splits", [24, pytest.param(200, marks=pytest.mark.full_profile)])
@pytest.mark.parametrize("probe", ["2 components", "384 coordinates"])
def test_on_paired_splits(probe, splits, accuracies, statistical, plot):
    for count in statistical.looks(splits, most=8 * splits):
        found = accuracies(count)
        lead = found[f"probe, {probe}"] - found["chains, 2 components"]
        # The chains fail badly on a few splits, which skews the lead too much to bound its mean.
        statistical.proportion("splits within 0.03", int((lead >= -0.03).sum()), count, low=0.5)
    if probe == "2 components":
        plot(f"Over splits: {BOXES}", plots.boxes, found, "test accuracy")
