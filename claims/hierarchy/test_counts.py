"""How long an input is, how many there are, and how few of its positions are occupied."""

from fractions import Fraction

import sympy

from claims.hierarchy.placements import filled, j, occupied, offset, rule_a, rule_b, slots
from claims.hierarchy.setting import (
    OWN_TUPLES,
    P_MAX,
    PATCH,
    SPARSE,
    A,
    L,
    domains,
    m,
    n_c,
    s,
    s0,
    v,
    values,
)
from fixtures.hierarchy.cases import PARAMETERS, enumerable
from fixtures.hierarchy.enumeration import census
from porism import Claim
from porism.language import And, Chance, Eq

pytestmark = PARAMETERS
PLACEMENTS = {"A": (s0 + 1) ** s, "B": sympy.binomial(PATCH, s)}

counts = Claim(
    "hierarchy.srhm-counts",
    title="The number of inputs is exponential in the number of symbols",
    domains=domains(v, s, s0, m, n_c, L, A),
    given=[
        *OWN_TUPLES,
        r"A patch has $A$ placements: $(s_0+1)^s$ under rule A, $\binom{s(s_0+1)}{s}$ under B",
    ],
    formula=sympy.Tuple(PATCH**L, P_MAX),
    states=r"An input's length and the number of inputs are $$(d, P_{\max}) = \formula.$$",
    false_formulas={
        "a choice at each leaf": sympy.Tuple(PATCH**L, n_c * (m * A) ** s**L),
        "one gap a patch": sympy.Tuple((s + s0) ** L, P_MAX),
    },
    uses=["hierarchy.label-invariance"],
    source=SPARSE,
    expect="derived",
)


@counts.check
def test_by_induction(formula, symbolic):
    d, per_class = formula[0], formula[1] / n_c
    symbolic.step("One level", Eq(d, PATCH) & Eq(per_class, m * A), assume=[Eq(L, 1)])
    symbolic.step("One more level: the length", Eq(d.subs(L, L + 1), PATCH * d))
    symbolic.step(
        "One more level: the inputs of one class",
        Eq(per_class.subs(L, L + 1), m * A * per_class**s),
    )
    symbolic.conclude(
        "A node picks one of $m$ tuples and $A$ placements, and its $s$ children expand on their "
        "own. Parsing recovers every choice, so different choices give different inputs."
    )


@counts.check
@enumerable("A", "B")
def test_by_listing_the_inputs(sizes, gaps, rule, formula, measure, exact):
    found, at = measure(census, sizes=sizes, s0=gaps, rule=rule), values(sizes, gaps)
    is_the_same = found["inputs"] == found["emitted"] == found["in_both"]
    exact.holds("The library emits the same inputs", is_the_same)
    at[A] = PLACEMENTS[rule].subs(at)
    exact.equal("$d$", len(found["occupied"]), formula[0], at=at, covers="instance")
    exact.equal(r"$P_{\max}$", found["inputs"], formula[1], at=at, covers="instance")


informative_fraction = Claim(
    "hierarchy.informative-fraction",
    title="A position is occupied with probability $(s_0+1)^{-L}$",
    domains=domains(s, s0, L) | {j: sympy.Naturals0},
    given=[j < PATCH**L],
    formula=(s0 + 1) ** -L,
    states=lambda F: And(
        Eq(Chance(Eq(occupied(L, offset)(j), 1), (offset, rule_a())), F),
        Eq(Chance(Eq(filled(L, slots)(j), 1), (slots, rule_b())), F),
    ),
    false_formulas={"one level too few": (s0 + 1) ** (1 - L)},
    source=SPARSE,
    expect="proved",
)


@informative_fraction.check
def test_level_by_level(formula, symbolic):
    F, one_level = formula, formula.subs(L, 1)
    symbolic.step(
        "One level, rule A: the placements that fill a given slot, over all placements",
        Eq((s0 + 1) ** (s - 1), PLACEMENTS["A"] * one_level),
    )
    symbolic.step(
        "One level, rule B", Eq(sympy.binomial(PATCH - 1, s - 1) / PLACEMENTS["B"], one_level)
    )
    symbolic.step("One more level", Eq(F.subs(L, L + 1), F * one_level))
    symbolic.conclude(
        "A position is occupied if its parent is and the parent's placement, which is drawn "
        "independently, fills its slot. Induction on $L$ does the rest."
    )


@informative_fraction.check
@enumerable("A", "B")
def test_at_every_position(sizes, gaps, rule, formula, measure, exact):
    found = measure(census, sizes=sizes, s0=gaps, rule=rule)
    shares = [Fraction(count, found["inputs"]) for count in found["occupied"]]
    at = values(sizes, gaps) | {j: 0}
    exact.equal("The share of inputs", shares, formula, at=at, covers="instance")
