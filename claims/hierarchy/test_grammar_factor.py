"""The other factor of every law: P* ∝ n_c m^L, whatever the number of symbols."""

import sympy

from claims.hierarchy.setting import (
    DENSE,
    GRAMMAR_FACTOR,
    LETTERS,
    PROBE,
    SPARSE,
    L,
    domains,
    m,
    n_c,
    v,
)
from fixtures.hierarchy import plots
from fixtures.hierarchy.cases import ONE_VARIED, PARAMETERS, Cases, case
from fixtures.hierarchy.complexity import family_of, log_slopes, side_by_side, stalled
from porism import Claim, Control

pytestmark = [*PARAMETERS, ONE_VARIED]


def rivals(*letters):
    """Each is wrong in one size, and only the cases that vary that size can tell."""
    wrong = {
        m: ("one level too few", n_c * m ** (L - 1), "*-m=*+*-n_c=*"),
        L: ("one level too many", n_c * m ** (L + 1), "*-m=*+*-n_c=*"),
        n_c: ("classes cost nothing", m**L, "*-n_c=*+*"),
        v: ("symbols cost examples", v * GRAMMAR_FACTOR, "*-v=*+*-m=*"),
    }
    return [
        Control(name, formula=formula, cases=[cases])
        for name, formula, cases in map(wrong.get, letters)
    ]


PROPORTIONAL = {
    str(factor * GRAMMAR_FACTOR): "the claim is about exponents, and leaves the constant open"
    for factor in (2, sympy.Rational(1, 2), -1)
}


def compare_exponent(setting, formula, measure, statistical, plot):
    (varied,) = setting.varied
    x, sizes = LETTERS[varied], getattr(setting, varied)
    exponent = sympy.powsimp(x * formula.diff(x) / formula)
    for drawn in setting.until_decided(statistical):
        family = family_of(measure, drawn)
        if stalled(statistical, *family):
            return
        statistical.median(
            f"The exponent of ${sympy.latex(x)}$",
            log_slopes(sizes, side_by_side(family)),
            near=exponent,
            margin=0.5,
            at={LETTERS[name]: size for name, size in family[0].setting.sizes.items()},
            error_rate=setting.error_rate,
        )
    plot("$P^*$ on each grammar, against $n_c m^L$.", plots.draw_grammar_factor, family)


_DENSE = case(network="cnn", v=12, m=4, classes=8, levels=2, gaps=0)
WITHOUT_GAPS = Cases(
    _DENSE | {"m": (2, 8)},
    _DENSE | {"classes": (4, 16)},
    _DENSE | {"v": (6, 24)},
    full=[_DENSE | {"levels": 3, "m": (2, 6)}],
)

dense_law = Claim(
    "hierarchy.dense-law",
    title="Without gaps, $P^*$ grows as $n_c m^L$, to within 0.5 in each exponent",
    domains=domains(v, m, n_c, L),
    formula=GRAMMAR_FACTOR,
    states=(
        r"As one size takes the values in braces, the median exponent of $P^*$ in that size lies "
        rf"within 0.5 of that of $\formula$. {WITHOUT_GAPS}"
    ),
    original=r"$P^* \sim n_c m^L$, independently of $v$",
    controls=rivals(m, L, n_c, v),
    excused_mutants=PROPORTIONAL,
    source=DENSE,
    expect="supported",
)


@dense_law.check
@WITHOUT_GAPS
def test_without_gaps(setting, formula, measure, statistical, plot):
    """The sizes have different grammars. One grammar of each size gives one exponent."""
    compare_exponent(setting, formula, measure, statistical, plot)


_SPARSE = case(v=8, m=3, classes=8, levels=2, gaps=1)
WITH_A_GAP = Cases(
    *(
        _SPARSE | {"network": network} | varied
        for network in ("lcn", "cnn")
        for varied in ({"m": (2, 8)}, {"m": 2, "classes": (8, 32)})
    ),
)

sparse_law = Claim(
    "hierarchy.sparse-grammar-factor",
    title="With one gap and two levels, $P^*$ grows as $n_c m^L$, to within 0.5 in each exponent",
    domains=domains(m, n_c, L),
    formula=GRAMMAR_FACTOR,
    states=(
        r"As one size takes the values in braces, the median exponent of $P^*$ in that size lies "
        rf"within 0.5 of that of $\formula$. {WITH_A_GAP}"
    ),
    original=r"The factor $n_c m^L$ in the laws of both networks",
    controls=rivals(m, L, n_c),
    excused_mutants=PROPORTIONAL,
    note=(
        "At three levels the exponent in $m$ falls short of 3: for the LCN, from $m = 2$ to 5, it "
        "is about 2.3."
    ),
    source=SPARSE,
    expect="supported",
)


@sparse_law.check
@WITH_A_GAP
def test_with_one_gap(setting, formula, measure, statistical, plot):
    compare_exponent(setting, formula, measure, statistical, plot)


THREE_LEVELS = Cases(full=[_SPARSE | {"network": "lcn", "levels": 3, "m": (2, 5)}])

deep_law = Claim(
    "hierarchy.sparse-grammar-factor-deep",
    title="With one gap and three levels, an LCN's exponent of $m$ is at least $L - 0.1$",
    domains=domains(L),
    formula=L,
    states=rf"The median exponent of $P^*$ in $m$ is at most 0.1 below $\formula$. {THREE_LEVELS}",
    original=r"The factor $m^L$ in the LCN's law, which the authors fit at maximal $m$",
    controls=[Control("linear in the synonyms", holds=True, formula=1)],
    note="With one gap and three levels, an LCN's $P^*$ grows as about $m^{2.3}$, not $m^3$.",
    source=PROBE,
    expect="contradicted",
)


@deep_law.check
@THREE_LEVELS
def test_at_three_levels(setting, formula, measure, statistical):
    for drawn in setting.until_decided(statistical):
        family = family_of(measure, drawn)
        if not stalled(statistical, *family):
            slopes = log_slopes(setting.m, side_by_side(family))
            margin = {"low": formula - 0.1, "at": {L: setting.levels}}
            statistical.median(
                "The exponent of $m$", slopes, **margin, error_rate=setting.error_rate
            )
