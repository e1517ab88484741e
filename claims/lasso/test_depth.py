"""Depth adds no functions. It makes the symmetric ones cheaper."""

from fractions import Fraction

import numpy as np
import pytest
from sympy import Abs, Integers, Mod, Naturals, Reals

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    K,
    M,
    N,
    P,
    X,
    Y,
    a,
    b,
    beta,
    d,
    data_of,
    exactly_if,
    fits,
    fold,
    folded,
    i,
    j,
    k,
    n,
    naturals,
    on_sets,
    r,
    reaches,
    s,
    t,
)
from claims.lasso.sources import ABSTRACT, REVIEWS
from fixtures.lasso.cases import BETA, SETS, Data, zigzag
from fixtures.lasso.optima import certify_interpolation_cost
from porism import Claim, Control
from porism.language import And, Eq, Exists, Family, ForAll, Implies, Piecewise, Sum

pytestmark = PARAMETERS

slopes, knots = Family("s", size=M), Family("tau", size=M)


def has_kinks(most):
    same = ForAll(
        Eq(folded(K, t, b), a + Sum(slopes(j) * Abs(t - knots(j)), (j, 1, M))), (t, Reals)
    )
    small = ForAll(Abs(slopes(j)) <= 1, (j, 1, M))
    return Exists(And(M <= most, small, same), (M, Naturals), slopes, knots, (a, Reals))


no_new_functions = Claim(
    "lasso.no-new-functions",
    title="An atom is a sum of at most $2^K - 1$ atoms of depth 2",
    domains=naturals(K),
    formula=2**K - 1,
    states=has_kinks,
    note="The reviewers are right that chains express nothing new. What depth changes is the cost.",
    false_formulas={"one term a layer": K},
    bound="upper",
    source=REVIEWS,
    expect="proved",
)


@no_new_functions.check
def test_by_counting_kinks(formula, symbolic):
    symbolic.step(
        "An atom with one more activation is one with $K$, applied to $|t|$. Each of its terms "
        "becomes two, and a multiple of $|t|$",
        Eq(
            fold(t, 0, r),
            Piecewise((Abs(t - r) + Abs(t + r) - Abs(t) - r, r >= 0), (Abs(t) - r, True)),
        ),
    )
    symbolic.step(
        "So the kinks double, and there is one more", formula.subs(K, K + 1) >= 2 * formula + 1
    )
    symbolic.conclude(
        r"One fold has one kink. An atom has slope $\pm 1$, so each kink is a term with "
        r"coefficient $\pm 1$."
    )


@no_new_functions.check
@pytest.mark.case_parameter("K", "activations", sets="folds", low=1, high=8)
@pytest.mark.parametrize("folds", [3, 4])
def test_on_an_atom_with_all_its_kinks(folds, formula, exact):
    from porism.theory.lasso import Atom

    offsets = [2 ** (folds - layer) for layer in range(1, folds + 1)]
    g = Atom((1,), offsets[0], tuple(offsets[1:]))
    kinks = sorted(level for layer in g.mirrors() for level in layer)
    at = {
        K: folds,
        M: len(kinks),
        b: offsets,
        knots: kinks,
        slopes: [(-1) ** q for q in range(len(kinks))],
    }
    exact.at_most("Kinks", len(kinks), formula, at=at, covers="instance")

    def rest(where):
        return folded(K, where, b) - Sum(slopes(j) * Abs(where - knots(j)), (j, 1, M))

    change = Sum(Abs(rest(i) - rest(0)), (i, -1, 2**folds + 1))
    exact.equal("What the terms leave is constant", 0, change, at=at, covers="instance")


costs = Claim(
    "lasso.no-new-functions-costs",
    title="Depth never raises the optimum, and lowers it no more than a smaller β would",
    domains=SIZES,
    given=[beta > 0],
    formula=2**K - 1,
    states=lambda factor: Implies(
        reaches(K, beta, Y, P), And(reaches(K + 1, beta, Y, P), reaches(1, beta / factor, Y, P))
    ),
    uses=[no_new_functions, "lasso.rescaling", "lasso.reconstruction"],
    bound="upper",
    source=REVIEWS,
    expect="proved",
)


@costs.check(controls=[Control("one term a layer", formula=K)])
def test_by_rewriting(formula, symbolic):
    symbolic.step(
        "An offset of 0 adds a layer that does nothing", Implies(t >= 0, Eq(fold(t, 0), t))
    )
    symbolic.step(
        r"Written at depth 2, a weight $s$ is multiplied by at most $2^K - 1$",
        beta / formula * (2**K - 1) * Abs(s) <= beta * Abs(s),
    )
    symbolic.conclude(
        "Rescale the network to atoms, rewrite them, and rebuild it with the same outputs."
    )


@costs.check(controls=[Control("depth never helps", formula=1)])
@on_sets(["S1", "S2", "S3"], [3, 4])
def test_on_exact_optima(name, depth, formula, optimum, exact):
    data, factor = SETS[name], Fraction(str(formula.subs(K, depth - 1)))
    if not exact.above("the factor", factor, 0, covers="instance"):
        return
    value = optimum(data, depth).value
    exact.at_least("from below", value, optimum(data, 2, BETA / factor).value, covers="instance")
    exact.at_most("from above", value, optimum(data, depth - 1).value, covers="instance")


ZIGZAG = And(
    Eq(d, 1), Eq(N, 2**K + 1), ForAll(And(Eq(X(n, 1), n - 1), Eq(Y(n), Mod(n - 1, 2))), (n, 1, N))
)

cheap = Claim(
    "lasso.symmetry-is-cheap",
    title="A zigzag that costs $2^K - 1$ at depth 2 costs 1 at depth $K + 1$",
    domains=SIZES,
    formula=2**K - 1,
    states=lambda shallow: Implies(
        ZIGZAG, And(exactly_if(fits(1, s), s >= shallow), exactly_if(fits(K, s), s >= 1))
    ),
    original="Deep networks inherently favor symmetric structures in their fitted functions.",
    false_formulas={"2^K": 2**K},
    source=ABSTRACT,
    expect="derived",
)


@cheap.check
def test_for_all_sizes(formula, symbolic, exact):
    def slope(at):
        return fold(at + 1, a) - fold(at, a)

    symbolic.step(
        "The bend of a function is its second difference. An atom of depth 2 never bends down",
        slope(t) - slope(t - 1) >= 0,
    )
    symbolic.induction(
        "Its bends add up to at most 2",
        Sum(slope(n) - slope(n - 1), (n, 1, k)) <= slope(k) + 1,
        on=k,
        start=1,
    )
    symbolic.written("The targets bend by 2 at each inner point, which takes a weight of 1 there.")
    weight = np.abs(np.diff(zigzag(17).targets, 2)).sum() // 2
    exact.equal("Those weights at $K = 4$", weight, formula, at={K: 4}, covers="instance")
    symbolic.step(
        "A fold at an even midpoint halves the range and keeps parity",
        Implies(
            And(0 <= n, n <= 4 * k),
            And(fold(n, 2 * k) <= 2 * k, Eq(Mod(fold(n, 2 * k), 2), Mod(n, 2))),
        ),
        domains={n: Integers, k: Naturals},
    )
    symbolic.step(
        r"No fold stretches, so a slope of 1 costs at least 1",
        Abs(fold(s, a) - fold(t, a)) <= Abs(s - t),
    )
    symbolic.conclude(
        r"At depth 2, the terms $(-1)^n |x - n|$ for the inner points meet the bound. At depth "
        r"$K + 1$, the atom with offsets $2^{K-1}, \dots, 2, 1$ equals $1 - y$."
    )


@cheap.check(
    controls=[
        Control(
            "a zigzag of uneven steps",
            values={"data": Data((0, 2, 3, 5), (0, 2, 1, 3))},
            cases=["2"],
        )
    ]
)
@pytest.mark.case_parameter("K", "activations", sets="folds", low=1, high=3)
@pytest.mark.parametrize("folds", [2, 1, 3])
def test_by_linear_programs(folds, formula, exact, data=None):
    data = data or zigzag(2**folds + 1)
    shallow, deep = (certify_interpolation_cost(exact, data, depth) for depth in (2, folds + 1))
    at = data_of(data, folds + 1)
    exact.equal("the cost at depth 2", shallow, formula, at=at, covers="instance")
    exact.equal("the cost at depth K + 1", deep, 1, at=at, covers="instance")
