"""Synonyms and placements change neither the label nor what a patch says about it."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
import sympy

from claims.hierarchy.derivations import (
    CHILDREN,
    DEPTHS,
    R,
    c,
    c2,
    i,
    is_derivation,
    is_grammar,
    j,
    k,
    n,
    own_tuples,
    p,
    p2,
    written,
    y,
)
from claims.hierarchy.setting import (
    OWN_TUPLES,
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
from fixtures.hierarchy.cases import PARAMETERS, enumerable, shape
from fixtures.hierarchy.enumeration import class_counts, one_derivation, parsed_labels
from porism import Claim, Control
from porism.language import And, Eq, ForAll

pytestmark = PARAMETERS
y2 = sympy.Symbol("y_2")
ONE_INPUT = [
    is_grammar(R),
    is_derivation(y, c, p),
    is_derivation(y2, c2, p2),
    ForAll(Eq(written(y, c, p)(j), written(y2, c2, p2)(j)), (j, 0, PATCH**L - 1)),
]

label_invariance = Claim(
    "hierarchy.label-invariance",
    title="Synonyms and displacements keep the label",
    domains=domains(v, s, s0, m, n_c, L) | dict.fromkeys((y, y2), sympy.Naturals),
    given=[own_tuples(R), *ONE_INPUT],
    states=And(
        Eq(y, y2),
        ForAll(
            And(Eq(c(k, n), c2(k, n)), ForAll(Eq(p(k, n, i), p2(k, n, i)), CHILDREN)),
            DEPTHS,
            (n, 0, s**k - 1),
        ),
    ),
    note=(
        "An input determines its label and every choice that made it. Redrawing synonyms or "
        "placements at any level therefore never gives an input of another class."
    ),
    source=SPARSE,
    expect="proved",
)


@label_invariance.check(
    controls=[Control("two classes with one tuple", given=ONE_INPUT, values={"other": 1})]
)
@pytest.mark.parametrize(
    ("sizes", "gaps", "rule"), [(shape(v=3, levels=2), 1, rule) for rule in "AB"], ids=list("AB")
)
@pytest.mark.case_parameter("rule", "where children may stand", choices=list("AB"))
@pytest.mark.case_limit(
    "the statement is evaluated on at most 300 positions and 100 rules a level",
    lambda L, s, v, m, n_c, s_0: (s * (s_0 + 1)) ** L <= 300 and max(v, n_c) * m <= 100,
)
def test_the_statement(sizes, gaps, rule, measure, exact, other=0):
    """One of the library's examples is a derivation, and writes the library's input."""
    found = measure(one_derivation, sizes=sizes, s0=gaps, rule=rule)
    rules, synonyms, slots, string = (
        np.array(found[name]) for name in ("rules", "synonyms", "slots", "string")
    )
    first, second = (found["label"] - 1 + np.array([0, other])) % sizes["classes"]
    rules[0, second] = rules[0, first]
    at = values(sizes, gaps) | {R: rules, y: first + 1, y2: second + 1}
    at |= {c: synonyms, c2: synonyms, p: slots, p2: slots}
    entries = [written(y, c, p)(place) for place in range(len(string))]
    exact.equal("The input", string, entries, at=at)
    exact.instance("The derivation against itself", at=at)


@label_invariance.check(controls=[Control("a tuple of another parent", values={"shift": 1})])
@enumerable("A", "B")
def test_on_every_input(sizes, gaps, rule, measure, seed, exact, shift=0):
    """The labels are read back by a parser that sees only the written-out input."""
    found = measure(parsed_labels, sizes=sizes, s0=gaps, rule=rule, shift=shift, seed=seed)
    for level, pairs in enumerate(found, start=1):
        kept = all(label == parsed for label, parsed in pairs)
        exact.holds(f"Changes at level {level} keep every label", kept, covers="instance")


synonym_statistics = Claim(
    "hierarchy.synonym-statistics",
    title="Patches with one parent have the same class statistics",
    domains=domains(v, s, m, n_c, A),
    given=OWN_TUPLES,
    states=(
        "Given the tuple and the placement in one bottom patch, the distribution of the class "
        "depends only on the tuple's parent."
    ),
    source=SPARSE,
    expect="derived",
)


@synonym_statistics.check(
    controls=[Control("a choice that depends on the class", values={"in_other_classes": 1 / m})]
)
def test_by_bayes_rule(symbolic, in_other_classes=1 / (m * A)):
    x, z = sympy.symbols("x z")
    symbolic.step(
        "Bayes' rule, where the parent stands there with chance $x$ jointly with one class, "
        "and $z$ jointly with the others",
        Eq(x / (m * A) / (x / (m * A) + z * in_other_classes), x / (x + z)),
        assume=[x >= 0, z >= 0, x + z > 0],
    )
    symbolic.conclude(
        "Only its own parent emits a tuple, and it does so in a given one of the $A$ placements "
        "with chance $1/(mA)$, whatever the class."
    )


@synonym_statistics.check(controls=[Control("all parents alike", values={"by_parent": False})])
@enumerable("A", "B")
def test_in_every_patch(sizes, gaps, rule, measure, exact, by_parent=True):
    distributions = defaultdict(set)
    for place, parent, counts in measure(class_counts, sizes=sizes, s0=gaps, rule=rule):
        distribution = tuple(Fraction(count, sum(counts)) for count in counts)
        distributions[place, parent if by_parent else None].add(distribution)
    most = max(map(len, distributions.values()))
    exact.equal("The most distributions for one place and parent", most, 1, covers="instance")
