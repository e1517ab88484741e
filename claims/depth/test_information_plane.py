"""How much of "compression" is the network, and how much the bins."""

import numpy as np
import pytest

from claims.depth.setting import TRAINING, budgets, judge_most, looks
from claims.depth.sources import AFTER_THE_ESSAY, ESSAY, SAXE, SHWARTZ_ZIV
from fixtures.depth.information import neuron_entropy
from fixtures.depth.plane import BINNINGS, PER_RUN
from fixtures.depth.plots import draw_neuron, draw_planes, draw_timing
from porism import Claim, Control

pytestmark = TRAINING

BUDGETS = budgets(quick=(18, 2000), full=(18, 6000))
RECIPE = (
    "A 12-10-7-5-4-3-1 network learns the twelve-bit task from 80% of its 4,096 inputs, with Adam "
    "at rate 0.004 on batches of 252, for 2,000 steps, and in the full profile 6,000. $T$ is its "
    "last hidden layer, binned. The drop is the highest $I(X;T)$ at twelve earlier steps, less "
    "that at the end. Runs below 80% test accuracy are counted and left out."
)
TWO_PHASES = (
    "“Initially, networks maximize $I(T;Y)$ […] Subsequently, they minimize $I(X;T)$.” The essay "
    "grants that this depends on the architecture and the activation, and never mentions bins."
)


def judge_drop(statistical, plane, binning, *, drops=True):
    if not len(plane.losses):
        statistical.stalled("no run learned the task")
        return
    label = f"Runs that drop {'1 bit' if drops else 'less'}, with bins of {binning}"
    judge_most(statistical, label, (plane.drops(binning) >= 1) == drops)


neuron = Claim(
    "depth.one-neuron",
    title="One tanh neuron compresses as its weight grows, and one ReLU does not",
    states=(
        "Let $X$ be standard normal and $T$ the bin of $f(wX)$, for $w = 0.1, 1, 10, 100$. With 30 "
        "equal bins on $[-1,1]$, the $I(X;T)$ of tanh rises once and then falls twice. With bins "
        "of width $1/15$, that of the ReLU rises each time. Every change is at least half a bit."
    ),
    note="The tanh is invertible, so the fall is in the bins. Equally likely bins show none.",
    source=SAXE,
    expect="supported",
)


@neuron.check(controls=[Control("equally likely bins", values={"bins": "quantiles"})])
@pytest.mark.parametrize(
    ("bins", "signs"), [("tanh", (1, -1, -1)), ("relu", (1, 1, 1))], ids=["tanh", "relu"]
)
def test_from_the_normal_distribution(bins, signs, numeric, plot):
    changes = np.diff([neuron_entropy(bins, weight) for weight in (0.1, 1, 10, 100)])
    numeric.at_least("Each change, in its stated direction", changes * signs, 0.5, atol=0)
    if bins == "tanh":
        plot("The binned information of one neuron.", draw_neuron)


tanh = Claim(
    "depth.tanh-compresses",
    title="With coarse bins, the last tanh layer loses information about the input",
    given=[RECIPE],
    states=(
        "With tanh units, and bins 1/30 as wide as the run's largest activity, most runs drop at "
        "least 1 bit."
    ),
    original="Most of training is spent on compressing the input into an efficient representation.",
    note="The same networks, with finer bins, lose almost nothing.",
    source=SHWARTZ_ZIV,
    expect="supported",
)


@tanh.check(controls=[Control("ReLU units", values={"activation": "relu"})])
@BUDGETS
def test_on_the_twelve_bit_task(budget, plane, statistical, plot, activation="tanh"):
    for runs in looks(statistical, budget):
        judge_drop(statistical, plane(activation, runs), PER_RUN)
    planes = {name: plane(name, budget["runs"]) for name in ("tanh", "relu")}
    accuracies = ", ".join(
        f"{np.median(p.accuracies):.0%} for {n} ({p.dead} runs left out)" for n, p in planes.items()
    )
    plot(
        "The information plane of the last hidden layer. Each row is one set of trained networks, "
        "and only the width of the bins differs along it. The dots are the median run, and the "
        "drop "
        f"is the mean in bits. The median test accuracy is {accuracies}.",
        draw_planes,
        planes,
    )


relu = Claim(
    "depth.essay-two-phase-relu",
    title="With the same bins, the last ReLU layer loses under one bit",
    given=[RECIPE],
    states=(
        "With ReLU units, and bins 1/30 as wide as the run's largest activity, most runs drop "
        "under 1 bit."
    ),
    original=TWO_PHASES,
    note=(
        "It does not follow that ReLU networks never compress: other bins show a drop in them too."
    ),
    source=SAXE,
    expect="supported",
)


@relu.check(controls=[Control("tanh units", values={"activation": "tanh"})])
@BUDGETS
def test_without_saturation(budget, plane, statistical, activation="relu"):
    for runs in looks(statistical, budget):
        judge_drop(statistical, plane(activation, runs), PER_RUN, drops=False)


any_bins = Claim(
    "depth.essay-two-phase",
    title="The compression of tanh networks does not depend on the bins",
    given=[RECIPE],
    states=(
        "With tanh units, most runs drop at least 1 bit for each of four widths of bin: 0.07, "
        "1/30 of the largest activity in the run or at that step, and 0.00001."
    ),
    original=TWO_PHASES,
    note=(
        "Three coarse binnings show the drop, and the finest shows almost none. A layer that "
        "tells all 4,096 inputs apart holds 12 bits throughout, so a drop measures how near its "
        "activities lie."
    ),
    source=AFTER_THE_ESSAY,
    expect="contradicted",
)


@any_bins.check(controls=[Control("coarse bins only", holds=True, values={"binnings": [PER_RUN]})])
@BUDGETS
def test_under_each_binning(budget, plane, statistical, binnings=BINNINGS):
    for runs in looks(statistical, budget):
        for binning in binnings:
            judge_drop(statistical, plane("tanh", runs), binning)


in_turn = Claim(
    "depth.essay-two-phase-order",
    title="Within 2,000 steps, compression begins once three quarters of the fitting is over",
    given=[RECIPE],
    states=(
        "With tanh units, and bins 1/30 as wide as the run's largest activity, in most runs at "
        "most a quarter of the fall in training loss is still to come when $I(X;T)$ peaks."
    ),
    original=TWO_PHASES,
    note=(
        "Here the drop overlaps the fitting, and is no second phase. Shwartz-Ziv and Tishby train "
        "for far longer, which this does not test."
    ),
    source=ESSAY,
    expect="contradicted",
)


@in_turn.check(controls=[Control("a peak planted late", holds=True, values={"planted": -2})])
@BUDGETS
def test_the_loss_at_the_peak(budget, plane, statistical, plot, planted=None):
    for runs in looks(statistical, budget):
        found = plane("tanh", runs)
        left = found.fitting_left(planted or found.peaks(PER_RUN))
        judge_most(statistical, "Runs with at most a quarter still to come", left <= 0.25)
    plot("Twelve tanh runs, and the median of all.", draw_timing, found, PER_RUN)
