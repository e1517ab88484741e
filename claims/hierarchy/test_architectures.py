"""Other networks on the same task: shallow ones, fully connected ones, and those for images."""

import numpy as np
import pytest

from claims.hierarchy.setting import (
    DENSE,
    GRAMMAR_FACTOR,
    P_MAX,
    SPARSE,
    A,
    L,
    domains,
    m,
    n_c,
    s,
    values,
)
from fixtures.hierarchy import plots, shallow
from fixtures.hierarchy.cases import PARAMETERS, WITH_GAPS, Cases, case, varying
from fixtures.hierarchy.complexity import Scaling, family_of, on_grammars, side_by_side, stalled
from fixtures.hierarchy.contest import contest_of
from porism import Claim, Control

pytestmark = PARAMETERS
CONTESTS = Cases(case(v=4, levels=2, gaps=1, size=400, error_rate=2e-3))

tracks = Claim(
    "hierarchy.error-tracks-sensitivity",
    title="Across architectures, test error rises with both sensitivities",
    states=(
        "Train an FCN, an LCN, a CNN, two VGG-like and two residual networks on the same $P$ "
        "examples. On most grammars, the test error is positively correlated over the seven with "
        f"each sensitivity of the last hidden layer. {CONTESTS}"
    ),
    original=(
        "The same, with full-size image networks, on one grammar with $L=s=s_0=2$, $n_c=m=10$ and "
        "7,400 examples"
    ),
    controls=[Control("accuracy in place of error", values={"sign": -1})],
    source=SPARSE,
    expect="supported",
)


@tracks.check
@CONTESTS
@WITH_GAPS
@pytest.mark.case_limit(
    "the poolings need 8 positions", lambda L, s, s_0: (s * (s_0 + 1)) ** L >= 8
)
def test_on_seven_networks(setting, measure, statistical, plot, sign=1):
    for drawn in setting.until_decided(statistical):
        contest = contest_of(measure, drawn)
        if stalled(statistical, contest):
            return
        weaker = np.min([sign * contest.correlations("error", kind) for kind in "SD"], axis=0)
        statistical.median("The lesser correlation", weaker, low=0, error_rate=setting.error_rate)
    plot("Means over grammars.", plots.draw_contest, contest)


ONE_LAYER = Cases(
    case(network="kernel", v=4, levels=2),
    case(network="kernel", v=6, levels=2),
    case(network="trained", v=4, levels=2),
    full=[case(network="trained", v=6, levels=2)],
)
LEARNERS = {
    "kernel": shallow.kernel_sample_complexity,
    "trained": shallow.trained_sample_complexity,
}

needs_all = Claim(
    "hierarchy.shallow-needs-all",
    title="One hidden layer needs about as many examples as there are inputs",
    domains=domains(s, m, n_c, L),
    formula=P_MAX.subs(A, 1),
    states=(
        "Without gaps, take one hidden layer of ReLUs, as its tangent kernel or trained with 512 "
        r"units, and its $P^*$ at the error $0.1\,(1 - 1/n_c)$. The median is between half and "
        rf"three times the number of inputs, $\formula$. {ONE_LAYER}"
    ),
    original=r"$P^* \propto P_{\max}$",
    false_formulas={"the deep network's law": GRAMMAR_FACTOR},
    note=(
        "Examples are drawn with replacement, so a lookup table needs 2.3 times the number of "
        "inputs. The kernel nears that as $v$ grows."
    ),
    source=DENSE,
    expect="supported",
)


@needs_all.check
@ONE_LAYER
@pytest.mark.case_limit(
    "there are at most 5,000 inputs",
    lambda L, s, m, n_c: n_c * m ** ((s**L - 1) // (s - 1)) <= 5000,
)
def test_one_hidden_layer(setting, formula, measure, statistical):
    for drawn in setting.until_decided(statistical):
        found = Scaling(drawn, on_grammars(measure, LEARNERS[setting.network], drawn))
        if not stalled(statistical, found):
            margin = {"low": formula / 2, "high": 3 * formula, "at": values(setting.sizes)}
            statistical.median("$P^*$", found.p_star[:, 0], **margin, error_rate=setting.error_rate)


DEPTHS = Cases(case(v=4, m=3, levels=(2, 3), gaps=0))

fcn_cost = Claim(
    "hierarchy.fcn-cost",
    title="At two and three levels, an FCN's $P^*$ is within a factor 3 of $2^L n_c m^L$",
    domains=domains(m, n_c, L),
    formula=2**L * GRAMMAR_FACTOR,
    states=(
        r"Draw one grammar of each depth. In most draws an FCN's $P^*$ is within a factor 3 of "
        rf"$\formula$ at each depth, and its ratio to a CNN's rises with the depth. {DEPTHS}"
    ),
    original=r"$P^* \approx 2^L n_c m^L$ for a deep fully connected network. The margin is ours",
    false_formulas={"no further factor": GRAMMAR_FACTOR},
    controls=[Control("the networks exchanged", values={"networks": ("cnn", "fcn")})],
    note=(
        "At two levels these grammars have so few inputs that the FCN sees most of them, which "
        "can only lower its $P^*$ there."
    ),
    source=DENSE,
    expect="supported",
)
RECIPES = {"fcn": {"batch": 256, "rate": 0.4}, "cnn": {}}


@fcn_cost.check
@DEPTHS
@varying("L")
def test_against_the_cnn(setting, formula, measure, statistical, networks=("fcn", "cnn")):
    for drawn in setting.until_decided(statistical):
        deep, local = (family_of(measure, drawn, network=x, **RECIPES[x]) for x in networks)
        if stalled(statistical, *deep, *local):
            return
        law = [float(formula.subs(values(each.setting.sizes))) for each in deep]
        is_near = (np.abs(np.log(side_by_side(deep) / law)) < np.log(3)).all(axis=1)
        ratios = (side_by_side(deep) / side_by_side(local))[:, np.argsort(setting.levels)]
        held = is_near & (np.diff(ratios) > 0).all(axis=1)
        label = "Draws in which both hold"
        statistical.proportion(label, held.sum(), len(held), low=0.5, error_rate=setting.error_rate)
