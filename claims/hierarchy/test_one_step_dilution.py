"""Why (s0+1)^L: a first-layer weight of an LCN sees only that small a share of the examples."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy.stats import Bernoulli, Expectation, Variance
from sympy.stats.rv import RandomSymbol

from claims.hierarchy.first_step import (
    DOMAINS,
    IN_WORDS,
    LINEAR_START,
    N,
    average,
    dense,
    e,
    j,
    on_a_network,
    over_placements,
    sparse,
)
from claims.hierarchy.placements import leaf, occupied, offset, rule_a
from claims.hierarchy.setting import PATCH, SPARSE, L, P, n_c, s0, values
from fixtures.hierarchy.cases import PARAMETERS, enumerable, shape
from fixtures.hierarchy.enumeration import moment_ratios
from fixtures.hierarchy.one_step import gradients_on_a_sample, mean_gradients, one_example
from porism import Claim, Control
from porism.language import And, Chance, Eq, ForAll
from porism.probability import SampleMean

pytestmark = PARAMETERS
G, DENSE_G, IS_THERE = sparse(e, j, offset), dense(e, leaf(L)(j)), occupied(L, offset)(j)


def diluted(F):
    each = ForAll(Eq(G, IS_THERE * DENSE_G), (e, 1, N))
    return And(
        Eq(Chance(each, (offset, rule_a())), 1),
        Eq(Chance(Eq(IS_THERE, 1), (offset, rule_a())), F),
        Eq(over_placements(average(G)), F * average(DENSE_G)),
        Eq(over_placements(average(G**2)), F * average(DENSE_G**2)),
    )


dilution = Claim(
    "hierarchy.one-step-dilution",
    title="From a uniform start, the gaps dilute an LCN's first gradient by $(s_0+1)^L$",
    domains=DOMAINS,
    given=[j < PATCH**L, *LINEAR_START],
    formula=(s0 + 1) ** -L,
    states=diluted,
    original="The same, for the first gradient of an infinitely wide network with uniform weights",
    note=(
        r"A weight sees the dense gradient on a share $(s_0+1)^{-L}$ of the examples and nothing "
        "on the rest. Its signal meets its sampling noise at $P_c$ examples, where $P_c + 1$ is "
        "the second moment over the squared mean, so the gaps multiply $P_c + 1$ by $(s_0+1)^L$. "
        "That this size sets $P^*$ is a heuristic; the exponent of $P^*$ is measured separately. "
        f"{IN_WORDS}"
    ),
    source=SPARSE,
    expect="proved",
)

WRONG_FRACTIONS = [
    Control("one level too few", formula=(s0 + 1) ** (1 - L)),
    Control("the dilution counted twice", formula=(s0 + 1) ** (-2 * L)),
]


@dilution.check(controls=WRONG_FRACTIONS)
def test_derivation(formula, symbolic):
    F, (z, y, c, S, M, share) = formula, sympy.symbols("z y c S M F")

    loss = sympy.log(sympy.exp(z) + n_c - 1) - y * z
    symbolic.step(
        "The loss's slope in a logit $z$, whose label indicator is $y$, when all logits are zero",
        Eq(sympy.Derivative(loss, z), 1 / n_c - y),
        assume=[Eq(z, 0)],
    )
    symbolic.written(
        "No ReLU has a negative input, so the logits are linear in a first-layer weight, through "
        "a factor that is the same at all positions and for all $s_0$. An example's gradient at "
        "$j$ is therefore zero if $j$ is empty, and otherwise the dense network's at its leaf."
    )
    X = RandomSymbol("X")
    sampled = SampleMean(Bernoulli("B", share) * X, P)
    symbolic.step(
        "The gradient on $P$ examples, where $B$ marks the share $F$ that occupy $j$ and $X$ is "
        "the dense gradient. Without gaps, $F=1$",
        Eq(Expectation(sampled) ** 2, share**2 * c)
        & Eq(Variance(sampled), (share * M - share**2 * c) / P),
        assume=[Eq(Expectation(X) ** 2, c), Eq(Expectation(X**2), M)],
        domains={P: sympy.Naturals},
    )
    symbolic.step(
        "Where the noise equals the signal $S$",
        Eq(P + 1, M / c * (s0 + 1) ** L),
        assume=[c > 0, P > 0, Eq(S, F**2 * c), Eq((F * M - S) / P, S)],
    )
    symbolic.conclude(
        "At each of $L$ levels a position's node takes one given slot of $s_0+1$, independently "
        "of the other levels, the symbols and the label."
    )


@dilution.check(controls=WRONG_FRACTIONS[:1])
@pytest.mark.parametrize(("sizes", "gaps"), [(shape(v=3, levels=1), 2)], ids=["L1-s0=2"])
@pytest.mark.case_limit(
    "at most 256 placements are listed", lambda L, s, s_0: (s_0 + 1) ** (L * s**L) <= 256
)
def test_the_statement_on_a_network(sizes, gaps, measure, numeric):
    """At the weights of the library's LCN, and one of its examples."""
    found = measure(one_example, sizes=sizes, s0=gaps)
    numeric.instance("At an occupied position", at=on_a_network(found, sizes, gaps), atol=1e-12)


@dilution.check(controls=[Control("twice the gradient", values={"factor": 2})])
@pytest.mark.parametrize(
    ("sizes", "gaps"), [(shape(v=3, levels=2), 2), (shape(v=3, levels=3), 1)], ids=["L2", "L3"]
)
@pytest.mark.case_limit(
    "the definition is evaluated on at most 300 positions",
    lambda L, s, s_0: (s * (s_0 + 1)) ** L <= 300,
)
def test_the_definition_against_autograd(sizes, gaps, measure, numeric, factor=1):
    """The statement's gradient is the one that torch finds for the library's LCN."""
    found = measure(one_example, sizes=sizes, s0=gaps)
    at = on_a_network(found, sizes, gaps) | {offset: found["offsets"], e: 1}
    numeric.close("One weight's gradient", factor * found["gradient"], G, at=at, rtol=1e-6)


@dilution.check(controls=[Control("a different matrix in each slot", values={"tied": False})])
@pytest.mark.parametrize(
    ("sizes", "gaps"), [(shape(v=4, levels=2), 3), (shape(v=4, levels=3), 1)], ids=["L2", "L3"]
)
@pytest.mark.case_limit(
    "autograd runs for each of at most 2,000 positions",
    lambda L, s, s_0: (s * (s_0 + 1)) ** L <= 2000,
)
def test_autograd_on_a_sample(sizes, gaps, measure, seed, numeric, tied=True):
    """Two real networks in float64, one with gaps and one without, on 300 examples."""
    found = measure(gradients_on_a_sample, sizes=sizes, s0=gaps, size=300, tied=tied, seed=seed)
    numeric.at_least("The gradient is not zero", np.abs(found["sparse"]).max(), 1e-6, atol=0)
    numeric.close(
        "The gradient at every position", found["sparse"], found["from_dense"], atol=1e-15
    )


@dilution.check(controls=WRONG_FRACTIONS)
@enumerable("A")
def test_autograd_on_every_input(sizes, gaps, rule, formula, measure, numeric):
    """Over all the inputs that the model can emit, the sparse gradient is F times the dense one."""
    found = measure(mean_gradients, sizes=sizes, s0=gaps)
    with_gaps, without = np.array(found["sparse"]), np.array(found["dense"])
    factor = np.vdot(with_gaps, without) / np.vdot(without, without)
    numeric.close("The gradients are parallel", with_gaps, factor * without, atol=1e-13)
    numeric.close("Their ratio", factor, formula, at=values(sizes, gaps), rtol=1e-9)


@dilution.check(controls=WRONG_FRACTIONS)
@enumerable("A")
def test_detection_size_by_enumeration(sizes, gaps, rule, formula, measure, exact):
    found = measure(moment_ratios, sizes=sizes, gaps=(0, gaps), shared=False)
    ratio, at = Fraction(found[0]) / Fraction(found[1]), values(sizes, gaps)
    exact.equal("$P_c+1$, dense over sparse", ratio, formula, at=at, covers="instance")
