"""Which layer ignores which level, and from how many examples? Level 1 is the bottom."""

from claims.hierarchy.setting import PROBE, SPARSE
from fixtures.hierarchy import plots
from fixtures.hierarchy.cases import PARAMETERS, WITH_GAPS, Cases, at_least_levels
from fixtures.hierarchy.complexity import stalled
from fixtures.hierarchy.onsets import curves_of, deep_parity_curves
from fixtures.hierarchy.settings import DEEP_CURVES, SHALLOW_CURVES
from porism import Claim, Control

pytestmark = [*PARAMETERS, WITH_GAPS, at_least_levels(2)]
ORIGINAL = (
    "Invariance to changes at level $l$ appears from layer $l+1$ on, at one $P$ for all levels"
)
THREE_LEVELS = Cases(DEEP_CURVES | {"error_rate": 2e-3})


def parity(*, holds):
    name = "the parity grammar, which is not learnt"
    return Control(name, holds=holds, values={"curves_of": deep_parity_curves})


level_onset = Claim(
    "hierarchy.level-onset",
    title="Layer $l+1$ grows less sensitive to level $l$, at like sizes for $l = 1$ and 2",
    states=(
        "On most grammars, for each level $l < L$, both sensitivities of every hidden layer from "
        "$l+1$ on fall below 0.8 of their peak. In layer $l+1$ they are midway down within a "
        f"factor 3 of the size at which those of level 1 are. {THREE_LEVELS}"
    ),
    original=ORIGINAL,
    controls=[parity(holds=False)],
    source=SPARSE,
    expect="supported",
)


def learns_to_ignore(curve, kind, level):
    layers = range(level + 1, curve.levels + 1)
    falls = all(curve.remaining(kind, layer=layer, level=level) < 0.8 for layer in layers)
    return falls and 1 / 3 < curve.onset(kind, layer=level + 1, level=level) / curve.onset(kind) < 3


@level_onset.check
@THREE_LEVELS
@at_least_levels(3)
def test_above_each_level(setting, measure, statistical, plot, curves_of=curves_of):
    for drawn in setting.until_decided(statistical):
        curves = curves_of(measure, drawn)
        if stalled(statistical, curves):
            return
        held = [
            all(learns_to_ignore(curve, kind, l) for kind in "SD" for l in range(1, curve.levels))
            for curve in curves
        ]
        label = "Grammars on which all of them fall, and together"
        statistical.proportion(label, sum(held), len(held), low=0.5, error_rate=setting.error_rate)
    places = [(1, 1), (2, 1), (2, 2), (3, 2)]
    plot("The first grammar's learning curve.", plots.draw_curve, next(iter(curves)), places)


DEEP_CNNS = Cases(DEEP_CURVES)

not_before = Claim(
    "hierarchy.level-onset-not-before",
    title="Layer $l$ stays sensitive to displacements at level $l$",
    states=(
        "On most grammars, $D_l$ at level $l$ keeps over half of its peak for some $l < L$. "
        f"{DEEP_CNNS}"
    ),
    original=ORIGINAL,
    controls=[parity(holds=True)],
    note=(
        "A CNN absorbs displacements a layer early, since one filter can give the same weights "
        "to all of a child's slots. This is our strictest reading of one clause of a reading note. "
        "What the note says, that invariance appears from layer $l+1$, is supported."
    ),
    source=PROBE,
    expect="contradicted",
)


@not_before.check
@DEEP_CNNS
def test_at_each_level(setting, measure, statistical, curves_of=curves_of):
    for drawn in setting.until_decided(statistical):
        curves = curves_of(measure, drawn)
        if stalled(statistical, curves):
            return
        kept = [
            any(curve.remaining("D", layer=l, level=l) > 0.5 for l in range(1, curve.levels))
            for curve in curves
        ]
        label = "Grammars on which a layer keeps half of its peak"
        statistical.proportion(label, sum(kept), len(kept), low=0.5, error_rate=setting.error_rate)


BOTH_NETWORKS = Cases(SHALLOW_CURVES, DEEP_CURVES)

synonyms_not_before = Claim(
    "hierarchy.synonyms-not-before",
    title="Up to layer $l$, a network stays sensitive to the synonyms of level $l$",
    states=(
        "On most grammars, at 4 to 8 times $P^*$, the sensitivity to the synonyms of each level "
        "$l$ still has 0.8 of its peak in the layers below $l$, and half of it in layer $l$. A "
        f"CNN's first layer at level 1 is left out. {BOTH_NETWORKS}"
    ),
    original=ORIGINAL,
    controls=[Control("one layer higher", values={"higher": 1})],
    note=(
        "Layer $l$ typically keeps 0.9 of its peak, but under 0.8 on a quarter of the grammars. A "
        "CNN's first layer keeps only about two thirds."
    ),
    source=SPARSE,
    expect="supported",
)


@synonyms_not_before.check
@BOTH_NETWORKS
def test_up_to_each_level(setting, measure, statistical, higher=0):
    levels = range(1, setting.levels + 1)
    least = {(k + higher, l): 0.8 if k < l else 0.5 for l in levels for k in range(1, l + 1)}
    if setting.network == "cnn":
        least.pop((1, 1), None)
    for drawn in setting.until_decided(statistical):
        curves = curves_of(measure, drawn)
        if stalled(statistical, curves):
            return
        kept = [
            all(curve.remaining("S", layer=k, level=l) >= share for (k, l), share in least.items())
            for curve in curves
        ]
        label = "Grammars on which all of them keep as much"
        statistical.proportion(label, sum(kept), len(kept), low=0.5, error_rate=setting.error_rate)
