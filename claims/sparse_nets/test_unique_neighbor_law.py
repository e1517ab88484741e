"""How many children a parent shares with a fixed set: the exact law at every size."""

from collections import Counter
from fractions import Fraction

import pytest
import sympy
from sympy import binomial

from claims.sparse_nets.setting import (
    DERIVED,
    ER,
    PARAMETERS,
    REG,
    G,
    S,
    covered,
    d,
    degree_of,
    eps,
    fails,
    i,
    is_set,
    k,
    n,
    shared,
    touched,
    v,
    x,
)
from fixtures.sparse_nets import plots
from fixtures.sparse_nets import unique_neighbors as measured
from fixtures.sparse_nets.cases import first
from porism import Claim, Control
from porism.language import (
    And,
    Chance,
    Count,
    Definition,
    Eq,
    Family,
    ForAll,
    Implies,
    Indicator,
    Ne,
    Sum,
)

pytestmark = [
    *PARAMETERS,
    pytest.mark.case_parameter("j", "members of the set other than u", sets="others", low=1),
    pytest.mark.case_parameter("model", "how the edges are drawn", choices=["er", "reg"]),
]
j, m, s, t, c = sympy.symbols("j m s t c", integer=True, nonnegative=True)
u = sympy.Symbol("u", integer=True, positive=True)
p, r = sympy.symbols("p r")

Bin = Definition(
    "Bin",
    (m, p, s),
    binomial(m, s) * p**s * (1 - p) ** (m - s),
    words="the chance of $s$ successes in $m$ independent trials",
)


def law_with(parents):
    """β, and the chance that r given children are all unique in REG."""
    return sympy.Tuple(1 - (1 - d / n) ** parents, (binomial(n - r, d) / binomial(n, d)) ** parents)


def in_er(beta):
    return Bin(n, d / n, m) * Bin(m, beta, s)


def in_reg(q):
    return binomial(d, s) * Sum((-1) ** i * binomial(s, i) * q.subs(r, d - s + i), (i, 0, s))


def has_the_law(formula):
    beta, q = formula
    both = And(Eq(degree_of(G, u), m), Eq(shared(G, S, u), s))
    child_is_shared = And(Eq(G(u, v), 1), touched(G, S, u, v))
    return And(
        ForAll(Eq(Chance(both, (G, ER())), in_er(beta)), (m, 0, n), (s, 0, m)),
        ForAll(Eq(Chance(Eq(shared(G, S, u), s), (G, REG())), in_reg(q)), (s, 0, d)),
        *(
            ForAll(Eq(Chance(child_is_shared, (G, law)), beta * d / n), (v, 1, n))
            for law in (ER(), REG())
        ),
    )


unp_law = Claim(
    "sparse_nets.unp-law",
    title="The children that a parent shares with a fixed set have an exact law, in ER and in REG",
    given=[d < n, u <= n, Eq(Count(And(Ne(x, u), Eq(S(x), 1)), (x, 1, n)), j), 1 <= j],
    formula=law_with(j),
    states=has_the_law,
    source=DERIVED,
    expect="proved",
)
WRONG_J = Control("one parent too many", formula=law_with(j + 1))


@unp_law.check(controls=[WRONG_J])
def test_derivation(formula, symbolic):
    beta, q = formula
    symbolic.step(
        "In ER one parent touches a child with probability $d/n$, and each further parent touches "
        "it with that probability if none has yet",
        And(Eq(beta.subs(j, 1), d / n), Eq(beta.subs(j, j + 1), beta + (1 - beta) * d / n)),
    )
    symbolic.step(
        r"In REG a parent misses $r$ given children with probability $\binom{n-r}{d}/\binom{n}{d}$,"
        " so a child is shared as often as in ER",
        Eq(q.subs(r, 1), 1 - beta),
    )
    symbolic.conclude(
        "In ER different children have independent edges, so both counts are binomial. In REG, "
        "apply inclusion and exclusion to the events that a child is not shared."
    )


@unp_law.check(controls=[WRONG_J])
def test_on_every_small_graph(exact):
    """All 512 graphs of ER and all 27 of REG, for $n = 3$ and $d = 2$."""
    exact.instance("the statement", at={n: 3, d: 2, u: 1, j: 2, S: [0, 1, 1]})


def shared_law(formula, model, size, degree, others):
    """The claimed probability of each (degree, shared children)."""
    beta, q = formula.subs({n: size, d: degree, j: others})
    return measured.claimed_law(
        model, size, degree, Fraction(beta), lambda count: Fraction(q.subs(r, count))
    )


@unp_law.check(controls=[WRONG_J])
@pytest.mark.parametrize(
    ("model", "size", "degree", "others", "share"),
    [
        ("er", 400, 12, 3, Fraction(1, 12)),
        ("reg", 600, 24, 2, Fraction(1, 12)),
        ("reg", 300, 20, 4, Fraction(1, 4)),
    ],
    ids=str,
)
@pytest.mark.case_limit("20,000 graphs are drawn, so j·d ≤ 1,000", lambda j, d: j * d <= 1000)
@pytest.mark.case_limit("the law is summed in fractions, so d ≤ 100", lambda d: d <= 100)
@pytest.mark.case_limit("j must be below n", lambda j, n: j < n)
def test_on_sampled_graphs(
    formula, model, size, degree, others, share, exact_law, measure, statistical, numeric, plot
):
    """20,000 independent graphs, counted in torch. The library evaluates the law another way."""
    sizes = {"n": size, "d": degree}
    found = measure(measured.sample_shared_children, model=model, **sizes, j=others, graphs=20_000)
    parents = Counter(zip(found["degree"], found["shared"], strict=True))
    law = shared_law(formula, model, size, degree, others)
    failure = sum(chance for (m, s), chance in law.items() if s > share * m)
    at = {n: size, d: degree, j: others, u: size, S: first(others, size)}
    computed = exact_law("unique_neighbor_failure", **sizes, k=others, eps=share, model=model)
    numeric.close("the chance that the parent fails", computed, failure, rtol=1e-9, at=at)
    failed = sum(count for (m, s), count in parents.items() if s > share * m)
    statistical.proportion(
        "the parent fails", failed, parents.total(), near=failure, margin=0.03, at=at
    )
    by_count = [0.0] * (max(found["shared"]) + 1)
    for (_, count), chance in law.items():
        if count < len(by_count):
            by_count[count] += chance
    plot(f"Shared children of one parent in {model.upper()}.", plots.law, found["shared"], by_count)


T = Family("T", size=n)
outside_failure = Definition(
    "outside_failure",
    c,
    Sum(Indicator(s > eps * d) * binomial(c, s) * binomial(n - c, d - s), (s, 1, d))
    / binomial(n, d),
    latex="f",
    words=r"the chance that over $\epsilon d$ of $d$ uniform children lie among $c$ given ones",
)
HAS_C = Eq(covered(G, S), c)

unp_outside = Claim(
    "sparse_nets.unp-law-outside",
    title="In REG the parents outside a set fail independently, given how many children it has",
    given=[
        is_set(S, k),
        is_set(T, t),
        ForAll(Eq(S(x) * T(x), 0), (x, 1, n)),
        d <= n,
        c <= n,
        0 < eps,
        1 <= t,
    ],
    formula=outside_failure(c) ** t,
    states=lambda all_fail: Eq(
        Chance(
            And(HAS_C, ForAll(Implies(Eq(T(x), 1), fails(G, S, x, eps)), (x, 1, n))), (G, REG())
        ),
        Chance(HAS_C, (G, REG())) * all_fail,
    ),
    source=DERIVED,
    expect="proved",
)


@unp_outside.check(controls=[Control("one parent fewer", formula=outside_failure(c) ** (t - 1))])
def test_on_every_small_net(exact):
    """All 1,296 REG graphs with $n = 4$ and $d = 2$."""
    sets = {S: [1, 1, 0, 0], k: 2, T: [0, 0, 1, 1], t: 2}
    exact.instance("the statement", at=sets | {n: 4, d: 2, c: 3, eps: Fraction(1, 2)})
