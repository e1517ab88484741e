"""Where the measured exponents leave the stated ones."""

from claims.hierarchy.setting import CNN_LAW, LCN_LAW, PROBE, L, domains
from fixtures.hierarchy import plots
from fixtures.hierarchy.cases import A_SLOPE, PARAMETERS, Cases, case
from fixtures.hierarchy.complexity import scaling_of, stalled
from fixtures.hierarchy.settings import SHALLOW_CNNS, TWO_SYNONYMS
from porism import Claim, Control

pytestmark = [*PARAMETERS, A_SLOPE]
FEW_SYNONYMS = Cases(TWO_SYNONYMS | {"error_rate": 1e-3})

lcn_exact = Claim(
    "hierarchy.lcn-exponent-exact",
    title="The LCN's exponent is at most $L + 0.1$, also with two synonyms and three levels",
    domains=domains(L),
    formula=L,
    states=rf"The median slope of an LCN is at most 0.1 above $\formula$. {FEW_SYNONYMS}",
    original=f"{LCN_LAW}, which the authors fit at maximal $m$",
    controls=[Control("one power more", holds=True, formula=L + 1)],
    note=(
        "With two synonyms and three levels, an LCN's $P^*$ grows as about $(s_0+1)^{3.3}$, "
        "faster than the law's 3."
    ),
    source=PROBE,
    expect="contradicted",
)


@lcn_exact.check
@FEW_SYNONYMS
def test_lcn(setting, formula, measure, statistical):
    for drawn in setting.until_decided(statistical):
        lcn = scaling_of(measure, drawn, network="lcn")
        if not stalled(statistical, lcn):
            margin = {"high": formula + 0.1, "at": {L: setting.levels}}
            statistical.median("The slope", lcn.slopes, **margin, error_rate=setting.error_rate)


cnn_exact = Claim(
    "hierarchy.cnn-exponent-exact",
    title="The CNN's exponent is at least 1.9, also at two levels",
    formula=2,
    states=rf"The median slope of a CNN is at most 0.1 below $\formula$. {SHALLOW_CNNS}",
    original=f"{CNN_LAW}, at any depth",
    controls=[Control("the one-step argument's law", holds=True, formula=1)],
    note=(
        "At two levels and maximal $m$, a CNN's $P^*$ grows as about $(s_0+1)^{1.6}$ for $v = 4$ "
        "and $(s_0+1)^{1.4}$ for $v = 6$, well short of the law's 2. Our networks are narrower "
        "than the authors'."
    ),
    source=PROBE,
    expect="contradicted",
)


@cnn_exact.check
@SHALLOW_CNNS
def test_cnn(setting, formula, measure, statistical):
    for drawn in setting.until_decided(statistical):
        cnn = scaling_of(measure, drawn, network="cnn")
        if not stalled(statistical, cnn):
            rate = setting.error_rate
            statistical.median("The slope", cnn.slopes, low=formula - 0.1, error_rate=rate)


OUT_TO_15 = case(v=4, levels=2, gaps=(1, 2, 3, 7, 15))
LARGE_GAPS = Cases(OUT_TO_15, full=[OUT_TO_15 | {"gaps": (1, 2, 3, 7, 15, 31)}])

large_gaps = Claim(
    "hierarchy.cnn-exponent-large-gaps",
    title="Beyond the authors' gaps, the CNN's exponent stays near 2 ($L=2$, $v=4$, $s_0=7$ to 15)",
    formula=2,
    states=(
        r"Between the last two $s_0$ of a setting, the median slope of a CNN is at most 0.5 below "
        rf"$\formula$. {LARGE_GAPS}"
    ),
    original=f"{CNN_LAW}, which the authors fit at small gaps",
    controls=[Control("the one-step argument's law", holds=True, formula=1)],
    note=(
        "The CNN's exponent is not a constant: it falls as the gaps grow, towards the 1 of the "
        "one-step argument. These gaps are larger than the authors', and the networks narrower."
    ),
    source=PROBE,
    expect="contradicted",
)


@large_gaps.check
@LARGE_GAPS
def test_local_slopes(setting, formula, measure, statistical, plot):
    for drawn in setting.until_decided(statistical):
        cnn = scaling_of(measure, drawn, network="cnn")
        if stalled(statistical, cnn):
            return
        last = cnn.local_slopes[:, -1]
        statistical.median("The last slope", last, low=formula - 0.5, error_rate=setting.error_rate)
    plot("The slope between neighbouring gaps, on each grammar.", plots.draw_local_slopes, cnn)
