"""Finitely many atoms suffice, so training is a Lasso."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sympy import Abs, Rational, Reals

from claims.lasso.setting import (
    PARAMETERS,
    SIZES,
    WEIGHTS,
    J,
    K,
    N,
    P,
    X,
    Y,
    a,
    atom,
    b,
    beta,
    c,
    d,
    data_of,
    lasso_minimum,
    m,
    n,
    naturals,
    norm,
    on_random_sets,
    on_sets,
    r,
    s,
    t,
    u,
    vertex,
    w,
    weights_of,
)
from claims.lasso.sources import ABSTRACT, DERIVED
from fixtures.lasso import plots
from fixtures.lasso.cases import BETA, SETS, random_data
from fixtures.lasso.optima import (
    certify_lasso,
    columns_of,
    dictionary,
    is_within_limits,
    rebuild,
    vertices,
    z3_finds_a_chain,
)
from fixtures.lasso.solvers import largest_score, lasso_value
from fixtures.lasso.training import best_of_starts
from porism import Claim, Control
from porism.language import And, Definition, Eq, Exists, Family, Implies, Sum

pytestmark = PARAMETERS

REFERENCE = ["S1", "S2", "S3", "S4"]
STRENGTHS = [Fraction(hundredths, 100) for hundredths in (3, 10, 30, 100, 300)]
dual = Family("lambda", size=N)
score = Definition(
    "score", (u, b), Sum(dual(n) * atom(u, b, n), (n, 1, N)), latex=r"\lambda \cdot g_{#1, #2}"
)

complete = Claim(
    "lasso.dictionary-complete",
    title="No atom correlates better with a residual than the best of the dictionary",
    domains=SIZES,
    given=[Eq(Sum(dual(n), (n, 1, N)), 0), Eq(norm(w), 1)],
    states=Exists(And(vertex(u, b), Abs(score(w, c)) <= Abs(score(u, b))), u, b),
    source=DERIVED,
    expect="proved",
)


@complete.check(
    controls=[Control("a bound lower by 1e-9", values={"share": 1 - Fraction(1, 10**9)})]
)
@on_sets(REFERENCE, [2, 3, 4])
def test_with_z3(name, depth, optimum, exact, share=1):
    """z3 searches all chains, with free biases, for one that beats the dictionary on the optimal
    residual. There is none, so no chain outside the dictionary can lower the objective."""
    data = SETS[name]
    dual = optimum(data, depth).dual
    best = np.abs(dictionary(data, depth).matrix() @ dual).max()
    found = z3_finds_a_chain(exact, data, dual, share * best, depth=depth)
    if found is not None:
        exact.holds(f"no chain scores above {share * best}", not found, covers="instance")


@complete.check(controls=[Control("a maximum lower by 1e-4", values={"share": 1 - 1e-4})])
@on_random_sets([(6, 1, 4), (5, 2, 3), (5, 3, 2)], full=[(6, 1, 5), (6, 2, 4), (6, 3, 3)])
def test_with_an_integer_program(points, dimension, depth, seed, measure, numeric, share=1):
    """HiGHS, with a binary variable for the sign of each preactivation, on random data."""
    data = random_data(seed, points, dimension)
    dual = np.random.default_rng(seed).standard_normal(points)
    dual -= dual.mean()
    atoms = dictionary(data, depth)
    best = np.abs(atoms.columns(np.arange(len(atoms))) @ dual).max() * float(atoms.spread)
    found = measure(largest_score, inputs=data.inputs, dual=dual.tolist(), depth=depth)
    numeric.close("the largest score", found, share * best, rtol=1e-6)


@complete.check(
    controls=[Control("only the vertices of one point", values={"most": 1}, cases=["S2-*"])]
)
@on_sets(["S2", "S3"], [3, 4])
def test_with_the_vertices_alone(name, depth, optimum, exact, most=math.inf):
    """The library stores some atoms that are no vertices. Without them the optimum is the same."""
    data = SETS[name]
    columns = columns_of((g for g, count in vertices(data, depth).items() if count <= most), data)
    found = certify_lasso(exact, "The Lasso over the vertices", columns, data.targets)
    exact.equal("its value", found.value, optimum(data, depth).value, covers="instance")


def is_a_lasso(enough):
    attained = Implies(m >= enough, Exists(Eq(J, P), *WEIGHTS))
    return Implies(lasso_minimum(P), And(J >= P, attained))


equivalence = Claim(
    "lasso.lasso-equivalence",
    title=(
        r"Training $N-1$ or more deep $|\cdot|$ chains, with the $\ell_1$ penalty in $J$, is "
        r"exactly a finite Lasso"
    ),
    headline=True,
    question="Is training a deep network a convex problem?",
    limited_by=[
        "lasso.standard-equals-narrow",
        "lasso.weight-decay-shallow",
        "lasso.weight-decay-deep",
        "lasso.adam-finds-optimum-deep",
    ],
    domains=SIZES | naturals(m),
    given=[beta > 0],
    states=is_a_lasso(N - 1),
    original="Training deep networks with absolute value activation and arbitrary input dimension "
    "can be formulated as equivalent convex Lasso problems.",
    note="It holds for sums of chains with one unit in each layer, under the penalty in $J$. The "
    "claims on standard networks and weight decay show that both restrictions are needed.",
    uses=["lasso.rescaling", "lasso.reconstruction", complete],
    source=ABSTRACT,
    expect="proved",
)


@equivalence.check(controls=[Control("half the penalty", values={"share": Rational(1, 2)})])
def test_by_duality(symbolic, share=1):
    symbolic.fact(
        r"The residual $\lambda$ of a Lasso solution sums to 0, has $|\lambda \cdot g| \le \beta$ "
        r"on every column, and gives $P_L = \lambda \cdot y - \|\lambda\|^2/2$. Some solution has "
        r"independent centred columns, so at most $N - 1$.",
        citation="the optimality conditions of the Lasso, and Carathéodory's theorem",
    )
    symbolic.step(
        r"With the error $r$ and the residual $s$ at a point, its loss is at least",
        r**2 / 2 >= s * r - s**2 / 2,
    )
    symbolic.step(
        r"A chain is $a$ times an atom, whose score $t$ lies in $[-\beta, \beta]$ by "
        r"completeness. It costs",
        Implies(Abs(t) <= beta, share * beta * Abs(a) >= a * t),
    )
    symbolic.conclude(r"Adding these up gives $J \ge P_L$, and the reconstructed network meets it.")


@equivalence.check(controls=[Control("a Lasso higher by 1%", values={"share": 1.01})])
@on_sets(["S2"], [4])
def test_in_torch(name, depth, optimum, measure, numeric, plot, share=1):
    """At five values of β, the printed $J$ of the network rebuilt from the Lasso, and of the best
    of eight that Adam trained."""
    data, curves = SETS[name], {}
    for L, strength in product(sorted({2, depth}), STRENGTHS):
        value = optimum(data, L, strength).value
        rebuilt, trained = (
            measure(network, data=data, depth=L, beta=strength)
            for network in (rebuild, best_of_starts)
        )
        least, at = share * float(value), data_of(data, L) | {beta: strength, P: value}
        curves.setdefault(L, []).append(
            (strength, value, rebuilt["objective"], trained["objective"])
        )
        where = f"at L = {L} and β = {strength}"
        numeric.close(f"rebuilt, {where}", least, J, at=at | weights_of(rebuilt), rtol=1e-12)
        numeric.at_most(f"trained, {where}", least, J, at=at | weights_of(trained), atol=1e-12)
    plot(f"The least $J$ on {name}, against the Lasso's value.", plots.against_the_lasso, curves)


@equivalence.check(controls=[Control("β larger by 1%", values={"share": 1.01})])
@pytest.mark.case_parameter("beta", "the penalty", sets="strength", type=Fraction, above=0)
@on_random_sets([(8, 1, 3), (5, 2, 3), (4, 3, 4)], full=[(7, 1, 5), (12, 2, 3), (6, 2, 4)])
def test_against_cvxpy(points, dimension, depth, seed, measure, numeric, strength=BETA, share=1):
    """Clarabel on the whole dictionary, against the printed $J$ of the rebuilt torch network."""
    data = random_data(seed, points, dimension)
    # The largest first target keeps the fit from being constant, whatever is drawn.
    data = data._replace(targets=(9, *data.targets[1:]))
    value = measure(lasso_value, data=data, depth=depth, beta=share * float(strength))
    network = measure(rebuild, data=data, depth=depth, beta=strength)
    at = data_of(data, depth) | weights_of(network) | {beta: strength, P: value}
    numeric.close("the Lasso, against J of the network", value, J, at=at, atol=1e-5)
    numeric.at_most("its chains", at[m], N - 1, at=at, atol=0)


@equivalence.check(controls=[Control("β larger by 1%", values={"share": 1.01})])
@pytest.mark.case_parameter("inputs", "one sample a row", shape=("N", "d"))
@pytest.mark.case_parameter("labels", "one target a sample", shape=("N", "outputs"))
@pytest.mark.case_parameter("beta", "the penalty", sets="strength", above=0)
@pytest.mark.case_limit("one column of labels", lambda labels: labels.shape[1] == 1)
@pytest.mark.case_limit("the dictionary's limits", lambda inputs, L: is_within_limits(inputs, L))
@pytest.mark.parametrize(("depth", "strength"), [(3, 0.1)], ids=["L3"])
def test_on_data(inputs, labels, depth, strength, measure, numeric, share=1):
    """The dual bound over the whole dictionary, against the printed $J$ of the rebuilt network."""
    network = measure(rebuild, data=(inputs.astype(float), labels), depth=depth, beta=strength)
    at = {N: len(inputs), d: inputs.shape[1], K: depth - 1, X: inputs, Y: np.ravel(labels)}
    at |= {beta: share * strength, P: network["lower bound"]}
    if numeric.hypothesis("the best fit is no constant", bool(network["alpha"])):
        numeric.close("the Lasso, against J", at[P], J, at=at | weights_of(network), rtol=1e-7)


attained = Claim(
    "lasso.lasso-equivalence-attained",
    title="That Lasso always has a least value",
    domains=SIZES,
    given=[beta > 0],
    states=Exists(lasso_minimum(P), (P, Reals)),
    note="So the equivalence is never empty, and the least $J$ exists.",
    source=DERIVED,
    expect="proved",
)
