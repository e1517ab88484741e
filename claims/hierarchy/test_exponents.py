"""The cost of the gaps: P* ∝ (s0+1)^L without weight sharing, and (s0+1)² with it, nearly."""

import numpy as np

from claims.hierarchy.setting import CNN_LAW, LCN_LAW, SPARSE, L, domains
from fixtures.hierarchy import plots
from fixtures.hierarchy.cases import A_SLOPE, PARAMETERS
from fixtures.hierarchy.complexity import scaling_of, stalled
from fixtures.hierarchy.settings import CNN_SETTINGS, LCN_SETTINGS, SHALLOW_CNNS, is_maximal
from porism import Claim

pytestmark = [*PARAMETERS, A_SLOPE]
QUESTION = "How does the sample complexity $P^*$ grow with the gaps?"
NEIGHBOURS = {"one power less": L - 1, "one power more": L + 1}


def compare_slope(network, setting, formula, measure, statistical, plot=None):
    margin = {"near": formula, "margin": 0.5, "at": {L: setting.levels}}
    for drawn in setting.until_decided(statistical):
        scaling = scaling_of(measure, drawn, network=network)
        if stalled(statistical, scaling):
            return
        statistical.median("The slope", scaling.slopes, **margin, error_rate=setting.error_rate)
    if plot:
        caption = "$P^*$ on each grammar. The band is the margin of the claim."
        plot(caption, plots.draw_scaling, scaling, law=int(formula.subs(L, setting.levels)))


def compare_all(scalings, formula, numeric):
    """Only on average: one setting's median needs the interval that its own check gives."""
    found = np.mean([np.median(scaling.slopes) for scaling in scalings])
    law = sum(formula.subs(L, scaling.setting.levels) for scaling in scalings) / len(scalings)
    numeric.close("The median slope, averaged over the settings", found, law, atol=0.5)


def first_looks(measure, settings, network):
    return [scaling_of(measure, setting.at_first(), network=network) for setting in settings]


lcn_exponent = Claim(
    "hierarchy.lcn-exponent",
    title="Without weight sharing, $P^*$ grows as $(s_0+1)^L$, to within 0.5 in the exponent",
    question=QUESTION,
    domains=domains(L),
    formula=L,
    states=(
        r"In each setting, the median slope of an LCN's $\ln P^*$ against $\ln(s_0+1)$ lies within "
        rf"0.5 of $\formula$. {LCN_SETTINGS}"
    ),
    original=LCN_LAW,
    false_formulas={**NEIGHBOURS, "gaps cost nothing": 0, "the dilution counted twice": 2 * L},
    note="The slope is nearer to $L$ than to any other integer, though not always equal to it.",
    limited_by=["hierarchy.lcn-exponent-exact", "hierarchy.prefactor-rate"],
    source=SPARSE,
    expect="supported",
    headline=True,
)


@lcn_exponent.check
def test_lcn_in_all_settings(formula, claims_profile, measure, numeric, plot):
    lcns = first_looks(measure, LCN_SETTINGS.settings(claims_profile), "lcn")
    if not stalled(numeric, *lcns):
        compare_all(lcns, formula, numeric)
        caption = (
            r"Left: the LCN's $P^*$ in all settings, against the law without its prefactor. "
            "Right: each grammar's slope, less $L$."
        )
        plot(caption, plots.draw_collapse, lcns)


@lcn_exponent.check
@LCN_SETTINGS
def test_lcn_by_training(setting, formula, measure, statistical, plot):
    """For each grammar and each s₀, train on more and more examples until the error is 0.1."""
    compare_slope("lcn", setting, formula, measure, statistical, plot)


cnn_exponent = Claim(
    "hierarchy.cnn-exponent",
    title=(
        "With weight sharing, $P^*$ grows about as $(s_0+1)^2$ on small grammars of three or four "
        "levels, and more slowly at two"
    ),
    question=QUESTION,
    formula=2,
    states=(
        r"In each setting, the median slope of a CNN's $\ln P^*$ against $\ln(s_0+1)$ lies within "
        rf"0.5 of $\formula$. {CNN_SETTINGS}"
    ),
    original=f"{CNN_LAW}, at any depth",
    false_formulas={"gaps cost nothing": 0, "the one-step argument's law": 1, "one power more": 3},
    note=(
        "In these settings the slope is nearer to 2 than to any other integer. It is no constant: "
        "it falls as the synonyms or the gaps grow, and at two levels it can be under 1.5."
    ),
    limited_by=["hierarchy.cnn-exponent-exact", "hierarchy.cnn-exponent-large-gaps"],
    source=SPARSE,
    expect="supported",
    headline=True,
)


@cnn_exponent.check
def test_cnn_in_all_settings(formula, claims_profile, measure, numeric, plot):
    cnns = first_looks(measure, CNN_SETTINGS.settings(claims_profile), "cnn")
    shallow = first_looks(measure, SHALLOW_CNNS.settings(claims_profile), "cnn")
    if not stalled(numeric, *cnns, *shallow):
        compare_all(cnns, formula, numeric)
        caption = (
            "Left: the CNN's $P^*$ in all settings, against the law; they collapse less well than "
            "the LCN's. Right: each grammar's slope, less 2. The settings with $L = 2$ are outside "
            "this claim, and fall short of the law."
        )
        plot(caption, plots.draw_collapse, shallow + cnns, exponent=2)


@cnn_exponent.check
@CNN_SETTINGS
def test_cnn_by_training(setting, formula, measure, statistical, plot):
    """The same search as for the LCN."""
    compare_slope("cnn", setting, formula, measure, statistical, plot)


MAXIMAL = LCN_SETTINGS.where(is_maximal)

maximal_m = Claim(
    "hierarchy.maximal-m",
    title="The LCN's exponent holds in the authors' regime, the maximal $m$",
    domains=domains(L),
    formula=L,
    states=(
        r"With $m = v^{s-1}$ and $n_c = v$, the median slope of an LCN lies within 0.5 of "
        rf"$\formula$. {MAXIMAL}"
    ),
    original=f"{LCN_LAW}, at maximal $m$",
    false_formulas=NEIGHBOURS,
    note="These settings are among those of the LCN's exponent, on the same grammars.",
    uses=[lcn_exponent],
    source=SPARSE,
    expect="supported",
)


@maximal_m.check
@MAXIMAL
def test_at_maximal_m(setting, formula, measure, statistical):
    statistical.hypothesis("$m = v^{s-1}$ and $n_c = v$", is_maximal(setting.sizes))
    compare_slope("lcn", setting, formula, measure, statistical)
