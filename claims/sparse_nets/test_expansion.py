"""All small sets of parents have nearly as many children as edges."""

from fractions import Fraction
from math import comb

import pytest
import sympy
from sympy import exp

from claims.sparse_nets.setting import (
    PARAMETERS,
    REG,
    G,
    S,
    covered,
    d,
    eps,
    from_paper,
    is_set,
    looks,
    n,
)
from fixtures.sparse_nets import unique_neighbors as measured
from porism import Claim, Control
from porism.language import And, Chance, Definition, ForAll, Implies

pytestmark = PARAMETERS
j = sympy.Symbol("j", integer=True, nonnegative=True)
expands = Definition(
    "expands",
    G,
    ForAll(
        Implies(And(is_set(S, j), j <= eps * n / (exp(2) * d)), covered(G, S) >= (1 - eps) * d * j),
        (j, 1, n),
        S,
    ),
    words="every small set of parents has nearly as many children as it has edges",
)

expansion = Claim(
    "sparse_nets.expansion",
    title=r"In REG all small sets expand at once, except with probability $2n e^{-\epsilon d}$",
    given=[d <= n, 0 < eps, eps < 1],
    formula=2 * n * exp(-eps * d),
    states=lambda risk: Chance(expands(G), (G, REG())) >= 1 - risk,
    original="The paper cites expansion as known; the constants are ours.",
    note="Expansion holds for every small set, and the unique-neighbor property does not.",
    source=from_paper("section 2"),
    bound="upper",
    expect="proved",
)


@expansion.check(controls=[Control("sets of 2n/d parents", values={"largest": 90})])
@pytest.mark.parametrize(
    ("size", "degree", "share", "nets", "largest"), [(900, 20, Fraction(1, 2), 128, None)], ids=str
)
@pytest.mark.case_limit("all pairs of up to 20,000 parents are compared", lambda n: n <= 20_000)
def test_on_all_small_sets(formula, size, degree, share, nets, largest, measure, statistical):
    """A net counts as failing unless its largest overlaps show that every small set expands."""
    j = largest or int(share * size / (sympy.E**2 * degree))
    at = {n: size, d: degree, eps: share}
    for count in looks(statistical, nets):
        overlaps = measure(measured.largest_overlaps, n=size, d=degree, nets=count)
        doubtful = sum(comb(j, 2) * overlap > share * degree * j for overlap in overlaps)
        statistical.proportion("a net may not expand", doubtful, count, high=formula, at=at)
