"""A network learns the task when its hidden layers learn to ignore synonyms and displacements.

S_k and D_k are the sensitivities of layer k to the two changes, by default at the bottom level.
"""

from dataclasses import replace

import numpy as np
import pytest

from claims.hierarchy.setting import SPARSE
from fixtures.hierarchy import plots
from fixtures.hierarchy.cases import (
    MOST_GRAMMARS,
    PARAMETERS,
    WITH_GAPS,
    Cases,
    at_least_levels,
    case,
)
from fixtures.hierarchy.complexity import log_slopes, stalled
from fixtures.hierarchy.onsets import curves_of, parity_curves
from fixtures.hierarchy.settings import DEEP_CURVES, SHALLOW_CURVES
from porism import Claim, Control

pytestmark = [*PARAMETERS, WITH_GAPS, at_least_levels(2)]
KEPT = {"S": 0.8, "D": 0.3}
FALL = "by 4 to 8 times $P^*$, $S_2$ has fallen below 0.8 of its peak and $D_2$ below 0.3"
PARITY = Control("the parity grammar, which is not learnt", values={"curves_of": parity_curves})


def compare_with_p_star(curves_of, setting, measure, statistical, plot, *, earliest):
    for drawn in setting.until_decided(statistical):
        curves = curves_of(measure, drawn)
        if stalled(statistical, curves):
            return
        held = [
            all(
                curve.remaining(kind) < most and earliest < curve.onset(kind) / curve.p_star < 3
                for kind, most in KEPT.items()
            )
            for curve in curves
        ]
        label = "Grammars on which both fall, and in time"
        statistical.proportion(label, sum(held), len(held), low=0.5, error_rate=setting.error_rate)
    plot("The first grammar's learning curve.", plots.draw_curve, next(iter(curves)), [(2, 1)])


CURVES = Cases(
    SHALLOW_CURVES,
    DEEP_CURVES,
    full=[case(network="cnn", v=3, s=3, levels=2, gaps=1)],
)

invariance_onset = Claim(
    "hierarchy.invariance-onset",
    title="Both sensitivities fall at about the size at which the task is learnt",
    states=(
        f"On most grammars, {FALL}, and each is midway down within a factor 3 of $P^*$. {CURVES}"
    ),
    original="The second layer becomes insensitive to synonyms and displacements at $P^*$",
    controls=[PARITY],
    source=SPARSE,
    expect="supported",
)


@invariance_onset.check
@CURVES
def test_along_learning_curves(setting, measure, statistical, plot, curves_of=curves_of):
    """The training set doubles from 32 examples, so the grid knows nothing of P*."""
    compare_with_p_star(curves_of, setting, measure, statistical, plot, earliest=1 / 3)


FCNS = Cases(case(network="fcn", v=3, levels=2, gaps=1, batch=256, rate=0.4, error_rate=2e-3))

fcn_invariance = Claim(
    "hierarchy.fcn-invariance",
    title="In a fully connected network both sensitivities are midway down before $3P^*$",
    states=(
        f"On most grammars, {FALL}, and each is midway down between $P^*/20$ and $3P^*$. {FCNS}"
    ),
    original="Both invariances appear at the FCN's $P^*$",
    controls=[PARITY],
    note=(
        "The margin is wider than the other networks' factor 3, which we could not confirm. An FCN "
        "learns gradually, and its sensitivities are midway down at about a third of $P^*$."
    ),
    source=SPARSE,
    expect="supported",
)


@fcn_invariance.check
@FCNS
def test_fully_connected(setting, measure, statistical, plot, curves_of=curves_of):
    compare_with_p_star(curves_of, setting, measure, statistical, plot, earliest=1 / 20)


SPREAD = Cases(
    SHALLOW_CURVES | {"network": "cnn", "v": 3, "m": 3, "classes": 3, "gaps": 1},
    SHALLOW_CURVES,
    DEEP_CURVES,
    full=CURVES.full,
)

tracks = Claim(
    "hierarchy.onset-tracks-pstar",
    title="Both onsets grow as a power of $P^*$ that is within 0.5 of 1",
    formula=1,
    states=(
        "Draw one grammar of each setting. Across them, the sizes at which $S_2$ and $D_2$ are "
        r"midway down grow as powers of $P^*$, and in most draws both powers are within 0.5 of "
        rf"$\formula$. {SPREAD}"
    ),
    false_formulas={"one onset for all settings": 0, "the square": 2},
    source=SPARSE,
    expect="supported",
)


@tracks.check
@pytest.mark.parametrize("grammars", [MOST_GRAMMARS])
def test_across_settings(grammars, formula, claims_profile, measure, statistical, plot):
    settings = SPREAD.settings(claims_profile)
    setting = replace(settings[0], grammars=grammars)
    for drawn in setting.until_decided(statistical):
        families = [curves_of(measure, replace(each, grammars=drawn.grammars)) for each in settings]
        if stalled(statistical, *families):
            return
        powers = [
            [log_slopes([x.p_star for x in row], [x.onset(kind) for x in row]) for kind in KEPT]
            for row in zip(*families, strict=True)
        ]
        misses = np.abs(np.array(powers) - float(formula)).max(axis=1)
        label = "The larger miss of the two"
        statistical.median(label, misses, high=0.5, error_rate=setting.error_rate)
    plot("Each learning curve's onsets against its $P^*$.", plots.draw_onsets, families)
