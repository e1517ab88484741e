"""How many children a parent shares with a fixed set: the exact law at every size."""

from fractions import Fraction
from math import comb

import pytest
import sympy
from sympy import Eq, binomial

from claims.sparse_nets.setting import DERIVED, d, label, n
from fixtures.sparse_nets.unique_neighbors import count_nets_without_outside_failure, draw_law
from porism import Claim, Control

j, t = sympy.symbols("j t")


def law_with(parents):
    return sympy.Tuple(1 - (1 - d / n) ** parents, (binomial(n - t, d) / binomial(n, d)) ** parents)


unp_law = Claim(
    "sparse_nets.unp-law",
    title="The chance that the unique-neighbor property fails at a parent has an exact law",
    states=(
        r"Fix a set $S$ of parents and a parent $u$, and let $j$ be the number of members other "
        r"than $u$. Call a child of $u$ shared if one of them touches it; $u$ fails if more than "
        r"a share $\epsilon$ of its children are shared, and $S$ has the unique-neighbor property "
        r"if no parent fails. Put $$(\beta, q_t) = \formula.$$ In ER, $u$ has "
        r"$m \sim \mathrm{Bin}(n, d/n)$ children, of which $\mathrm{Bin}(m, \beta)$ are shared. "
        r"In REG, exactly $s$ are shared with probability "
        r"$\binom{d}{s} \sum_{i=0}^{s} (-1)^i \binom{s}{i} q_{d-s+i}$. In both, each child is "
        r"shared with probability $\beta$. In REG the parents outside $S$ fail independently, "
        r"given the number of children that $S$ touches."
    ),
    formula=law_with(j),
    given=["Parents choose their children independently, as they do in ER and REG.", d < n],
    domains={n: sympy.Naturals, d: sympy.Naturals, j: sympy.Naturals, t: sympy.Naturals0},
    source=DERIVED,
    expect="derived",
    headline=True,
)

WRONG_J = Control("one parent too many", formula=law_with(j + 1))


def shared_law(formula, model, sizes):
    """The claimed probability of each (degree, shared children), as exact fractions."""
    n_, d_ = sizes["n"], sizes["d"]
    beta, q = formula.subs({n: n_, d: d_, j: sizes["j"]})
    if model == "reg":
        q = [Fraction(q.subs(t, size)) for size in range(d_ + 1)]
        return {
            (d_, s): comb(d_, s) * sum((-1) ** i * comb(s, i) * q[d_ - s + i] for i in range(s + 1))
            for s in range(d_ + 1)
        }

    def binomial_law(count, trials, p):
        return comb(trials, count) * p**count * (1 - p) ** (trials - count)

    beta, law = Fraction(beta), {}
    # Degrees over 4d + 20 have probability below 1e-20 at the sizes used here.
    for m in range(min(n_, 4 * d_ + 20) + 1):
        degree = binomial_law(m, n_, Fraction(d_, n_))
        law |= {(m, s): degree * binomial_law(s, m, beta) for s in range(m + 1)}
    return law


@unp_law.check(controls=[WRONG_J])
def test_derivation(formula, symbolic):
    beta, q = formula
    symbolic.step(
        "In ER one parent touches a child with probability $d/n$, and each further parent touches "
        "it with that probability if none has yet",
        sympy.And(Eq(beta.subs(j, 1), d / n), Eq(beta.subs(j, j + 1), beta + (1 - beta) * d / n)),
    )
    symbolic.step(
        "In REG each parent misses $t$ given children if they lie among its $n - d$ non-children",
        Eq(q, (binomial(n - d, t) / binomial(n, t)) ** j),
        assume=[t <= n - d],
    )
    symbolic.step(
        r"So a child is shared as often in REG as in ER: $q_1 = 1 - \beta$",
        Eq(q.subs(t, 1), 1 - beta),
    )
    symbolic.fact(
        r"If any $t$ of $d$ events occur together with probability $q_t$, exactly $d - s$ occur "
        r"with probability $\binom{d}{s} \sum_i (-1)^i \binom{s}{i} q_{d-s+i}$.",
        citation="inclusion and exclusion; Feller, volume 1, chapter IV",
    )
    symbolic.conclude(
        "In ER different children have independent edges, so both counts are binomial. In REG, "
        "apply the fact to the events that a child is not shared. An outside parent's children "
        "are a uniform set of its own, so only the number of touched children matters to it."
    )


@unp_law.check(controls=[WRONG_J])
@pytest.mark.parametrize(
    ("model", "sizes"),
    [
        ("er", {"n": 4, "d": 1, "j": 2}),
        ("er", {"n": 3, "d": 2, "j": 3}),
        ("reg", {"n": 6, "d": 3, "j": 2}),
        ("reg", {"n": 5, "d": 2, "j": 3}),
    ],
    ids=label,
)
def test_on_every_small_graph(formula, model, sizes, all_graphs, exact):
    """Every graph of this size is enumerated with its probability."""
    law = shared_law(formula, model, sizes)
    enumerated = [all_graphs.get(outcome, 0) for outcome in law]
    exact.equal("the enumeration has total probability 1", sum(enumerated), 1)
    exact.equal("P(degree, shared children)", enumerated, list(law.values()), covers="instance")


@unp_law.check(controls=[WRONG_J])
@pytest.mark.parametrize(
    ("model", "sizes", "eps"),
    [
        ("er", {"n": 400, "d": 12, "j": 3}, "1/12"),
        ("reg", {"n": 600, "d": 24, "j": 2}, "1/12"),
        ("reg", {"n": 300, "d": 20, "j": 4}, "1/4"),
    ],
    ids=label,
)
def test_on_sampled_graphs(formula, model, sizes, eps, sampled_parents, statistical, numeric, plot):
    """20,000 independent graphs, counted in torch. The library evaluates the law another way."""
    from porism.theory.sparse_nets import unique_neighbor_failure

    eps, law = Fraction(eps), shared_law(formula, model, sizes)
    failure = sum(float(p) for (m, s), p in law.items() if s > eps * m)
    parents = list(zip(sampled_parents["degree"], sampled_parents["shared"], strict=True))
    failed = sum(s > eps * m for m, s in parents)
    statistical.proportion("the parent fails", failed, len(parents), near=failure, margin=0.03)
    statistical.mean(
        "share of its children that are shared",
        [s / m for m, s in parents if m],
        near=formula[0],
        margin=0.006,
        at={n: sizes["n"], d: sizes["d"], j: sizes["j"]},
    )
    computed = unique_neighbor_failure(
        n=sizes["n"], d=sizes["d"], k=sizes["j"], eps=eps, model=model
    )
    numeric.close("unique_neighbor_failure", computed, failure, rtol=1e-10)
    by_count = [sum(float(p) for (_, s), p in law.items() if s == count) for count in range(20)]
    caption = f"Shared children of one parent, {model.upper()} with {label(sizes)}."
    plot(caption, draw_law, sampled_parents["shared"], by_count)


@pytest.fixture
def none_fail():
    from porism.theory.sparse_nets.unique_neighbors import no_outside_failure

    return no_outside_failure


def as_if_unconditionally_independent(*, n, d, k, eps):
    from porism.theory.sparse_nets import unique_neighbor_failure

    return (1 - unique_neighbor_failure(n=n, d=d, k=k, eps=eps, model="reg")) ** (n - k)


@unp_law.check(
    controls=[
        Control(
            "outside parents independent outright",
            values={"none_fail": as_if_unconditionally_independent},
        )
    ]
)
def test_on_whole_nets(none_fail, measure, statistical):
    """Given the number $c$ of touched children, no outsider fails with chance $(1-f(c))^{n-k}$."""
    sizes, nets = {"n": 16, "d": 4, "k": 4}, 40_000
    passed = measure(count_nets_without_outside_failure, **sizes, eps="3/4", nets=nets)
    predicted = none_fail(**sizes, eps=Fraction(3, 4))
    statistical.proportion("no outside parent fails", passed, nets, near=predicted, margin=0.02)
