"""P* set against itself: with and without sharing, under both rules, and against memorising."""

import numpy as np

from claims.hierarchy.setting import P_MAX, SPARSE, A, values
from fixtures.hierarchy.cases import A_SLOPE, PARAMETERS, Cases
from fixtures.hierarchy.complexity import scaling_of, stalled
from fixtures.hierarchy.settings import TWO_LEVELS, TWO_SYNONYMS
from porism import Claim, Control

pytestmark = [*PARAMETERS, A_SLOPE]
PAIRED = Cases(TWO_SYNONYMS, TWO_LEVELS)

sharing_helps = Claim(
    "hierarchy.sharing-helps",
    title="Weight sharing lowers the cost of the gaps",
    states=f"On most grammars, the LCN's slope exceeds the CNN's. {PAIRED}",
    original="The two laws, whose slopes differ by $L-2$",
    controls=[Control("the networks exchanged", values={"networks": ("cnn", "lcn")})],
    note="Sharing helps even at $L=2$, where the two laws have the same slope.",
    source=SPARSE,
    expect="supported",
)


@sharing_helps.check
@PAIRED
def test_on_the_same_grammars(setting, measure, statistical, networks=("lcn", "cnn")):
    for drawn in setting.until_decided(statistical):
        first, second = (scaling_of(measure, drawn, network=network) for network in networks)
        if not stalled(statistical, first, second):
            excess = first.slopes - second.slopes
            statistical.median("LCN less CNN", excess, low=0, error_rate=setting.error_rate)


BOTH_RULES = Cases(
    TWO_LEVELS | {"network": "lcn"},
    full=[TWO_SYNONYMS | {"network": "cnn"}],
)

rule_b = Claim(
    "hierarchy.rule-b",
    title="The placement rule changes the slope little",
    states=(
        "The median excess of a grammar's slope under rule B over its slope under rule A is "
        f"between $-0.5$ and $0.5$. {BOTH_RULES}"
    ),
    original="Both rules give the same laws",
    controls=[Control("one more power of the gaps", values={"planted": 1})],
    note="For the LCN, rule B's slope is higher by about a quarter, and it needs more examples.",
    source=SPARSE,
    expect="supported",
)


@rule_b.check
@BOTH_RULES
def test_under_both_rules(setting, measure, statistical, planted=0):
    for drawn in setting.until_decided(statistical):
        a, b = (scaling_of(measure, drawn, rule=rule) for rule in "AB")
        if not stalled(statistical, a, b):
            excess = b.slopes + planted - a.slopes
            statistical.median(
                "B less A", excess, near=0, margin=0.5, error_rate=setting.error_rate
            )


THREE_LEVELS = Cases(TWO_SYNONYMS)

not_exponential = Claim(
    "hierarchy.not-exponential",
    title="A network needs a vanishing share of the possible inputs",
    states=(
        r"On every grammar drawn, an LCN's $P^*/P_{\max}$ is under $10^{-3}$ at the first $s_0$, "
        f"and falls at least tenfold with each further one. {THREE_LEVELS}"
    ),
    original=r"$P^*$ is polynomial in the dimension, while $P_{\max}$ is exponential",
    controls=[Control("a lookup table", values={"memorises": True})],
    uses=["hierarchy.srhm-counts"],
    source=SPARSE,
    expect="supported",
)


@not_exponential.check
@THREE_LEVELS
def test_against_all_inputs(setting, measure, numeric, memorises=False):
    """A lookup table errs with probability (1 − 1/n_c)(1 − 1/P_max)^P."""
    lcn = scaling_of(measure, setting.at_first(), network="lcn")
    if stalled(numeric, lcn):
        return
    points = (values(setting.sizes, q - 1) | {A: q**setting.s} for q in setting.q.tolist())
    p_max = np.array([[float(P_MAX.subs(point)) for point in points]])
    table = np.log(0.1 / (1 - 1 / setting.classes)) / np.log1p(-1 / p_max)
    shares = (table if memorises else lcn.p_star) / p_max
    numeric.at_most("The share at first", shares[:, 0], 1e-3, atol=0)
    numeric.at_least("Its fall with each gap", shares[:, :-1] / shares[:, 1:], 10, atol=0)
