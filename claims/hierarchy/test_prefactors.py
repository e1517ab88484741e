"""What is left of P* once the gaps and the grammar are divided out."""

import numpy as np
import sympy

from claims.hierarchy.setting import CNN_LAW, LCN_LAW, SPARSE
from fixtures.hierarchy.cases import PARAMETERS, Cases, case, varying
from fixtures.hierarchy.complexity import family_of, log_slopes, stalled
from porism import Claim, Control

pytestmark = PARAMETERS
LCN_PREFACTOR = r"an LCN's prefactor $P^*/((s_0+1)^L n_c m^L)$"
HALF = sympy.Rational(1, 2)
FEWEST_FOR_A_MEAN = 16  # with fewer, skew would go unseen


def prefactors(family, gap_exponent=None):
    """A column for each setting. The gaps have the LCN's exponent, unless one is given."""
    laws = (each.setting.law(gap_exponent or each.setting.levels) for each in family)
    return np.hstack([each.p_star / law for each, law in zip(family, laws, strict=True)])


def compare_rate_in_depth(setting, least, measure, statistical, planted=0):
    """The depths have different grammars. One grammar of each depth gives one rate."""
    for drawn in setting.until_decided(statistical, FEWEST_FOR_A_MEAN):
        lcns = family_of(measure, drawn, network="lcn")
        if not stalled(statistical, *lcns):
            leaves = float(setting.s) ** np.array(setting.levels)
            found = prefactors(lcns) * leaves**planted
            statistical.exponent("$a$", leaves, found, low=least, error_rate=setting.error_rate)


MAXIMAL = Cases(case(v=4, levels=(2, 3), gaps=1, error_rate=2e-3))

prefactor_rate = Claim(
    "hierarchy.prefactor-rate",
    title="At maximal $m$, the LCN's prefactor grows from $L = 2$ to 3 as $s^{L/2}$",
    formula=HALF,
    states=(
        rf"As $L$ takes the values in braces, {LCN_PREFACTOR} grows as $s^{{aL}}$, with a mean $a$ "
        rf"of at least $\formula$. {MAXIMAL}"
    ),
    original=f"{LCN_LAW}, at maximal $m$",
    controls=[Control("a prefactor that may even fall", holds=True, formula=-HALF)],
    note=(
        r"At $v = m = 4$ the LCN's prefactor is about 4 at both two and three levels, where "
        r"$s^{L/2}$ would raise it by $\sqrt{2}$. Two depths say nothing of large $L$, and with "
        "fewer synonyms it does grow."
    ),
    source=SPARSE,
    expect="contradicted",
)


@prefactor_rate.check
@MAXIMAL
@varying("L")
def test_at_maximal_m(setting, formula, measure, statistical):
    compare_rate_in_depth(setting, formula, measure, statistical)


_TWO_SYNONYMS = case(v=6, m=2, classes=4, gaps=1, levels=(2, 3))
FEW_SYNONYMS = Cases(_TWO_SYNONYMS, full=[_TWO_SYNONYMS | {"levels": (2, 3, 4)}])

in_depth = Claim(
    "hierarchy.lcn-prefactor-depth",
    title="With two synonyms, the LCN's prefactor grows with the depth",
    states=(
        rf"As $L$ takes the values in braces, {LCN_PREFACTOR} grows as $s^{{aL}}$, with a positive "
        rf"mean $a$. {FEW_SYNONYMS}"
    ),
    original=LCN_LAW,
    controls=[Control("a planted decay", values={"planted": -2})],
    note=(
        "Here $a$ is near the law's 1/2, and at maximal $m$ it is near 0. So at these sizes the "
        "prefactor is no function of $s$ and $L$ alone."
    ),
    source=SPARSE,
    expect="supported",
)


@in_depth.check
@FEW_SYNONYMS
@varying("L")
def test_with_two_synonyms(setting, measure, statistical, planted=0):
    compare_rate_in_depth(setting, 0, measure, statistical, planted)


BRANCHINGS = Cases(case(v=3, s=(2, 3), m=(3, 9), levels=2, gaps=1, error_rate=1e-3))

in_branching = Claim(
    "hierarchy.lcn-prefactor-branching",
    title="At maximal $m$, the LCN's prefactor grows from $s = 2$ to 3",
    states=(
        rf"As $s$ and $m$ take the values in braces together, {LCN_PREFACTOR} has a positive "
        rf"median exponent in $s$. {BRANCHINGS}"
    ),
    original=LCN_LAW,
    controls=[Control("a planted decay", values={"planted": -3})],
    note="At two levels the law's exponent is 1. We measure about that, in a wide interval.",
    source=SPARSE,
    expect="supported",
)


@in_branching.check
@BRANCHINGS
@varying("s")
def test_across_branchings(setting, measure, statistical, planted=0):
    for drawn in setting.until_decided(statistical):
        lcns = family_of(measure, drawn, network="lcn")
        if not stalled(statistical, *lcns):
            exponents = log_slopes(setting.s, prefactors(lcns)) + planted
            statistical.median("The exponent", exponents, low=0, error_rate=setting.error_rate)


SHARED = Cases(case(v=4, levels=(2, 3), gaps=1, error_rate=1e-3))

cnn_constant = Claim(
    "hierarchy.cnn-constant",
    title="At maximal $m$, the CNN's prefactor changes little from $L = 2$ to 3",
    states=(
        r"As $L$ takes the values in braces, a CNN's prefactor $P^*/((s_0+1)^2 n_c m^L)$ changes "
        f"by less than a factor 1.5 a level, in the geometric mean. {SHARED}"
    ),
    original=f"{CNN_LAW}, with one $C$ for all $L$",
    controls=[Control("a planted factor of 2 a level, as in the LCN", values={"planted": 2})],
    note="With two synonyms it is no constant: at $v = 6$ it nearly doubles from $L = 2$ to 3.",
    source=SPARSE,
    expect="supported",
)


@cnn_constant.check
@SHARED
@varying("L")
def test_with_shared_weights(setting, measure, statistical, planted=1):
    levels = np.array(setting.levels)
    for drawn in setting.until_decided(statistical, FEWEST_FOR_A_MEAN):
        cnns = family_of(measure, drawn, network="cnn")
        if not stalled(statistical, *cnns):
            statistical.exponent(
                "The logarithm of the factor",
                np.exp(levels),
                prefactors(cnns, gap_exponent=2) * planted**levels,
                near=0,
                margin=sympy.log(1.5),
                error_rate=setting.error_rate,
            )
