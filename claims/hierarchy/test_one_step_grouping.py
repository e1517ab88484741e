"""One statistic, a patch's correlation with the label, reveals both invariances together."""

import numpy as np
import pytest
import sympy

from claims.hierarchy.setting import DENSE, DETECTION, SPARSE, L, domains, m, n_c, s, s0, v, values
from fixtures.hierarchy.cases import PARAMETERS, WITH_GAPS, Cases, case, varying
from fixtures.hierarchy.complexity import Scaling, log_slopes, on_grammars, side_by_side, stalled
from fixtures.hierarchy.grouping import kmeans_size, merged_shares
from fixtures.hierarchy.onsets import crossing
from porism import Claim, Control

pytestmark = PARAMETERS
PATCHES = Cases(
    case(v=8, levels=2, gaps=1), case(v=6, levels=2, gaps=2), full=[case(v=6, levels=3, gaps=1)]
)

grouping = Claim(
    "hierarchy.one-step-grouping",
    title="Grouping patches by their class statistics merges synonyms and placements at once",
    domains=domains(v, s, s0, m, n_c, L),
    # The patch is occupied in one example of (s0+1)^(L−1), and then has (s0+1)^s placements.
    formula=(s0 + 1) ** (L - 1 + s) * DETECTION,
    states=(
        "Cluster the possible contents of one bottom patch into $v$ groups by Ward's method, on "
        "their empirical correlations with the label. On most grammars, over half of the pairs of "
        "synonyms and of the pairs of placements end up merged, beyond chance. Each share passes "
        "a half within a factor 3 of the size at which the correlations equal their noise, "
        rf"$$P_c = \formula.$$ {PATCHES}"
    ),
    original="The same from about $P_c$ examples, with no method of grouping named",
    controls=[Control("the parity grammar", values={"parity": True})],
    false_formulas={"gaps cost nothing": DETECTION},
    note=(
        "Telling whole patches apart costs $(s_0+1)^{s-1}$ times more than the LCN's law, whose "
        "weights each see a single position. At these sizes the margin would also pass one more "
        "factor $s_0+1$, or the law without its factor in $v$."
    ),
    source=SPARSE,
    expect="supported",
)


@grouping.check
@PATCHES
@WITH_GAPS
@pytest.mark.case_limit(
    "a patch has at most 2,000 contents", lambda s, v, m, s_0: v * m * (s_0 + 1) ** s <= 2000
)
def test_by_clustering(setting, formula, measure, statistical, parity=False):
    at = values(setting.sizes, setting.gaps)
    largest = round(16 * float(((s0 + 1) ** (L - 1 + s) * DETECTION).subs(at)))
    point = {"s0": setting.gaps, "largest": largest, "parity": parity}
    p_c = float(formula.subs(at))

    def merges_in_time(run, pairs):
        shares = np.array(run[pairs])
        return shares[-1] > 0.5 and 1 / 3 < crossing(run["sizes"], shares, 0.5) / p_c < 3

    label, rate = "Grammars on which both merge, and in time", setting.error_rate
    for drawn in setting.until_decided(statistical):
        runs = on_grammars(measure, merged_shares, drawn, **point)
        held = [merges_in_time(x, "synonyms") and merges_in_time(x, "placements") for x in runs]
        statistical.proportion(label, sum(held), len(held), low=0.5, at=at, error_rate=rate)


CLASSES = Cases(case(v=64, m=8, classes=(32, 128), levels=3))

kmeans = Claim(
    "hierarchy.one-step-kmeans",
    title=r"From 32 to 128 classes, the examples that k-means needs grow about as $\sqrt{n_c}$",
    formula=sympy.Rational(1, 2),
    states=(
        "Without gaps, represent each bottom tuple by its centred class counts in all patches, "
        "and make $v$ clusters by k-means, started from Ward's. Take the size at which the F1 "
        "score on pairs of synonyms passes 0.8. Its median exponent in $n_c$ is within 0.25 of "
        rf"$\formula$. {CLASSES}"
    ),
    original=r"$P \sim \sqrt{n_c}\,m^L$ for large $n_c$. The margin is ours",
    false_formulas={"classes cost nothing": 0, "the law of a trained network": 1},
    note="With more classes the exponent rises towards 1: try `--claims-case n_c=128,512`.",
    source=DENSE,
    expect="supported",
)


@kmeans.check
@CLASSES
@varying("n_c")
@pytest.mark.case_limit("there are at most 2,000 tuples", lambda v, m: v * m <= 2000)
def test_by_kmeans(setting, formula, measure, statistical):
    for drawn in setting.until_decided(statistical):
        family = [Scaling(each, on_grammars(measure, kmeans_size, each)) for each in drawn.each()]
        if not stalled(statistical, *family):
            exponents = log_slopes(setting.classes, side_by_side(family))
            margin = {"near": formula, "margin": 0.25, "error_rate": setting.error_rate}
            statistical.median("The exponent of $n_c$", exponents, **margin)
