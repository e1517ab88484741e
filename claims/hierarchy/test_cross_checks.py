"""Is P* an artefact of our trainer, or of our way of training?"""

import numpy as np
import pytest
import sympy

from claims.hierarchy.setting import OURS, SPARSE
from fixtures.hierarchy.cases import PARAMETERS, Cases, case
from fixtures.hierarchy.complexity import scaling_of, stalled
from porism import Claim, Control

pytestmark = PARAMETERS
ONE_POINT = case(v=4, levels=2, gaps=1, grammars=1)
BOTH_ENGINES = Cases(ONE_POINT | {"network": "lcn"}, full=[ONE_POINT | {"network": "cnn"}])

plain_torch = Claim(
    "hierarchy.plain-torch",
    title="Plain torch training finds the same $P^*$",
    states=(
        "On the one grammar drawn, with the same examples and initial weights, the sparse kernels "
        f"and plain torch give values of $P^*$ within 10% of each other. {BOTH_ENGINES}"
    ),
    controls=[Control("one more gap", values={"more": 1})],
    source=OURS,
    expect="supported",
)


@plain_torch.check
@BOTH_ENGINES
def test_with_both_engines(setting, measure, numeric, more=0):
    """Rounding differs, so over thousands of steps the two runs may drift apart."""
    kernels = scaling_of(measure, setting, engine="sparse", gaps=setting.gaps + more)
    autograd = scaling_of(measure, setting, engine="torch")
    if not stalled(numeric, kernels, autograd):
        numeric.close("$P^*$", kernels.p_star, autograd.p_star, rtol=0.1)


# By network, L and s0, at v = m = n_c = 4 and s = 2.
PUBLISHED = {
    ("lcn", 2): {0: 136, 1: 904, 2: 1928},
    ("lcn", 3): {0: 1160, 1: 11264, 2: 35064},
    ("cnn", 2): {1: 460, 2: 1150},
}
THEIR_WAY = case(v=4, levels=2, network="lcn", encoding="white", batch=16, rate=0.01, width=64)
NOTEBOOKS = Cases(
    THEIR_WAY | {"gaps": (1,)},
    full=[
        THEIR_WAY | {"gaps": (0, 1, 2)},
        THEIR_WAY | {"network": "cnn", "rate": 0.1, "gaps": (1, 2)},
    ],
)

authors_values = Claim(
    "hierarchy.authors-values",
    title="With the authors' encoding and step sizes, our $P^*$ is within a factor 2 of theirs",
    states=(
        "With the authors' encoding, biases, learning rates and batches, take a grammar's "
        "geometric mean over $s_0$ of our $P^*$ over theirs. Its median is between 1/2 and 2. "
        f"{NOTEBOOKS}"
    ),
    original=(
        "Values from one random seed each, printed in the first author's notebooks (LCN) or read "
        "off a plot there (CNN)"
    ),
    controls=[Control("ten times the examples", values={"planted": 10})],
    note=(
        "Each of their values comes from one grammar, and one grammar in twenty is a factor 1.5 "
        "from the median, so nothing finer can be asked. Our width is 64 and we stop at a loss of "
        "0.02, where they have 512 and 0.001. They keep the best test error and we take the last."
    ),
    source=SPARSE,
    expect="supported",
)


@authors_values.check
@NOTEBOOKS
@pytest.mark.case_limit(
    "their values are at s = 2 and v = m = n_c = 4: s_0 ≤ 2 for an LCN with L = 2 or 3, and "
    "s_0 = 1 or 2 for a CNN with L = 2",
    lambda network, L, s, v, m, n_c, s_0: (
        (s, v, m, n_c) == (2, 4, 4, 4) and set(s_0) <= set(PUBLISHED.get((network, L), ()))
    ),
)
def test_against_their_notebooks(setting, measure, statistical, planted=1):
    for drawn in setting.until_decided(statistical):
        ours = scaling_of(measure, drawn)
        if stalled(statistical, ours):
            return
        theirs = [PUBLISHED[setting.network, setting.levels][gaps] for gaps in setting.gaps]
        statistical.median(
            "ln(our $P^*$ over theirs)",
            np.log(planted * ours.p_star / theirs).mean(axis=1),
            near=0,
            margin=sympy.log(2),
            error_rate=setting.error_rate,
        )
