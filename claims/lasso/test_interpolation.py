"""What sums of chains, and single chains, can fit."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from sympy import Abs, Mod, Reals, symbols

from claims.lasso.setting import (
    DISTINCT,
    PARAMETERS,
    SIZES,
    K,
    N,
    Y,
    a,
    c,
    chain,
    fits,
    fold,
    level,
    n,
    naturals,
    on_random_sets,
    r,
    s,
    t,
    v,
    w,
    xi,
)
from claims.lasso.sources import DERIVED, REVIEWS
from fixtures.lasso.cases import random_data
from fixtures.lasso.optima import dictionary
from porism import Claim, Control
from porism.language import And, Eq, Exists, ForAll, Implies, Ne, Or

pytestmark = PARAMETERS

sums = Claim(
    "lasso.chains-interpolate-sums",
    title="Sums of chains fit any targets on distinct points",
    domains=SIZES,
    given=[DISTINCT],
    states=Exists(fits(K, s), (s, Reals)),
    source=REVIEWS,
    expect="derived",
)


@sums.check(controls=[Control("a repeated point", values={"distinct": False})])
def test_with_tents(symbolic, distinct=True):
    symbolic.written(
        r"Finitely many planes do not fill space, so some $u$ gives the points distinct levels "
        r"$u \cdot x_n$, at least $r$ apart."
    )

    def tent(x):
        return (fold(x, a - r) - 2 * fold(x, a) + fold(x, a + r)) / (2 * r)

    symbolic.step(
        "Three atoms make a tent that is 1 at one level $a$ and 0 at any other",
        Implies(
            And(r > 0, Abs(t - a) >= (r if distinct else 0)), And(Eq(tent(a), 1), Eq(tent(t), 0))
        ),
    )
    symbolic.conclude(
        "The tents, weighted by the targets, fit at depth 2 and, with further offsets of 0, at "
        "every depth."
    )


@sums.check(controls=[Control("a repeated point", values={"distinct": False})])
@on_random_sets([(6, 1, 2), (5, 2, 3), (4, 3, 2)])
def test_the_dictionary_spans_everything(points, dimension, depth, seed, exact, distinct=True):
    from flint import fmpz_mat

    data = random_data(seed, points, dimension)
    if not distinct:
        data = data._replace(inputs=(data.inputs[1], *data.inputs[1:]))
    atoms = dictionary(data, depth)
    columns, _ = atoms.unnormalised(np.arange(len(atoms)))
    rank = fmpz_mat([*columns.tolist(), [1] * points]).rank()
    exact.equal("the rank, with the intercept", rank, points, covers="instance")


single = Claim(
    "lasso.chains-interpolate-single",
    title="A single chain of fixed depth cannot fit all targets",
    domains=naturals(K),
    formula=2**K + 2,
    states=lambda points: Exists(Ne(xi + chain(K, s * n, v, c), Mod(n, 2)), (n, 1, points)),
    false_formulas={"one point fewer": 2**K + 1},
    uses=["lasso.rescaling", "lasso.no-new-functions"],
    bound="upper",
    source=REVIEWS,
    expect="derived",
)


def with_all_kinks(folds):
    """The chain that fits the first 2^K + 1 points."""
    offsets = [2 ** (folds - layer) for layer in range(1, folds + 1)]
    biases = [-offset for offset in (offsets[0] + 1, *offsets[1:])]
    return {K: folds, s: 1, xi: 0, v: [1] * folds, c: biases}


@single.check
def test_by_counting_bends(formula, symbolic, exact):
    def bend(at):
        return fold(at - 1, a) - 2 * fold(at, a) + fold(at + 1, a)

    symbolic.step(
        "One kink cannot bend the fit both ways, nor at two points that are 2 or more apart",
        And(bend(r) >= 0, Or(Eq(bend(r), 0), Eq(bend(t), 0), Abs(r - t) < 2)),
    )
    exact.instance("Where three kinks are all put to use", at=with_all_kinks(2))
    symbolic.conclude(
        "The targets bend up and down by turns, so each of the $2^K$ inner points needs its own "
        "kink. A chain has one fewer."
    )


@single.check
@pytest.mark.case_parameter("K", "activations", sets="folds", low=1, high=10)
@pytest.mark.parametrize("folds", [3, 1])
def test_on_the_chain_with_all_kinks(folds, formula, exact):
    exact.instance("On that chain", at=with_all_kinks(folds))


deep = Claim(
    "lasso.chains-interpolate-deep",
    title="A single chain as deep as the data set is large fits any targets",
    domains=SIZES,
    given=[DISTINCT, Eq(N, K + 1)],
    states=Exists(
        ForAll(Eq(xi + chain(K, level(w, n), v, c), Y(n)), (n, 1, N)), w, v, c, (xi, Reals)
    ),
    note="So the objection that a single chain cannot interpolate holds only at a fixed depth.",
    source=DERIVED,
    expect="derived",
)


@deep.check(controls=[Control("targets that are not shrunk", values={"clearance": 1})])
def test_one_fold_for_each_point(symbolic, clearance=4):
    h, p, q = symbols("h p q")
    symbolic.written(
        "Finitely many planes do not fill space, so some $w$ gives the points distinct levels. "
        "Sort them, and shrink the targets to size $r$ at most. Suppose the points done so far "
        "sit at $h$ plus their targets, such as $a$ and, for the last, $p$. The next is at $s$, "
        "with target $q$, and a later one is at $t$."
    )
    crease = (s + h + q) / 2
    symbolic.step(
        "One fold adds the next point, negates all targets, and keeps the later gaps",
        Implies(
            And(*(Abs(y) <= r for y in (a, p, q)), s - (h + p) >= clearance * r, t >= s),
            And(
                Eq(fold(h + a, crease), (crease - h) - a),
                Eq(fold(s, crease), (crease - h) - q),
                Eq(fold(t, crease) - fold(s, crease), t - s),
            ),
        ),
    )
    symbolic.conclude(r"After $N - 1$ folds, the output weight undoes the shrinking and the sign.")


@deep.check(
    controls=[Control("targets that are not shrunk", values={"clearance": Fraction(1, 50)})]
)
@pytest.mark.case_parameter("N", "points on the line", sets="points", low=2, high=300)
@pytest.mark.parametrize("points", [6, 40])
def test_the_construction(points, seed, exact, clearance=4):
    from porism.theory.lasso import Atom

    rng = np.random.default_rng(seed)
    levels = np.cumsum(rng.integers(1, 4, points)).astype(object)
    # Alternating signs make the shrinking necessary, whatever is drawn.
    y = rng.integers(5, 10, points).astype(object) * (-1) ** np.arange(points)
    shrunk, signal, creases = y * Fraction(1, 9) / clearance, levels, []
    for last, following in pairwise(range(points)):
        creases.append((signal[following] + signal[last] - shrunk[last] + shrunk[following]) / 2)
        signal, shrunk = abs(signal - creases[-1]), -shrunk
    g = Atom((1,), creases[0], tuple(creases[1:]))(levels[:, None])
    exact.equal("the chain, less its first value", g - g[0], shrunk - shrunk[0], covers="instance")
