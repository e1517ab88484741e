"""Few pieces cross 1/2 seldom, and so cannot follow the sawtooth: Telgarsky's two lower bounds."""

from fractions import Fraction

import pytest
from sympy import Abs, Integral, Rational, symbols

from claims.depth.setting import (
    AT_MOST_M_WIDE,
    HALF,
    a,
    answer,
    area_between,
    c,
    i,
    j,
    k,
    l,
    m,
    n,
    naturals,
    network,
    odd,
    p,
    pieces_of,
    sawtooth,
    size,
    spline,
    w,
    weights_of,
    x,
)
from claims.depth.sources import OURS, TELGARSKY_2015, TELGARSKY_2016
from fixtures.depth.cases import folds
from fixtures.depth.geometry import distance, distance_certificate, fewest_errors, rivals_of
from fixtures.depth.plots import draw_errors, draw_rival, floats
from fixtures.depth.rivals import (
    errors_by_width,
    errors_of_sawtooth,
    folded_rival,
    network_from,
    train_rival,
)
from porism import Claim, Control
from porism.language import And, Count, Eq, Family, ForAll, Implies, Ne, Sum

u, v, K = symbols("u v K")
point, label = Family("x", size=n), Family("y", size=n)

switches = Claim(
    "depth.class-lower-bound-switches",
    title="A function with few pieces errs on nearly half of a run of alternating labels",
    domains=naturals(n, p),
    given=[ForAll(And(point(i) <= point(i + 1), Eq(label(i + 1), 1 - label(i))), (i, 1, n - 1))],
    formula=(n - 1 - p) / 2,
    states=lambda least: Count(Ne(answer(spline(point(i))), label(i)), (i, 1, n)) >= least,
    false_formulas={"one error more": (n + 1 - p) / 2},
    bound="lower",
    source=OURS,
    expect="proved",
)


@switches.check
def test_by_counting_switches(formula, symbolic):
    z, e, s = symbols("z e s")
    symbolic.step(
        "On one piece, the answer at a point agrees with that at two points around it",
        Implies(
            And(u <= z, z <= v, Eq(answer(a * u + c), answer(a * v + c))),
            Eq(answer(a * z + c), answer(a * u + c)),
        ),
    )
    symbolic.step(
        "Between neighbours with labels 0 and 1, the answers $u$ and $v$ switch or one is wrong",
        Abs(u - v) + Abs(u - 0) + Abs(v - 1) >= 1,
    )
    symbolic.step(
        "Each point is in two of the $n-1$ pairs. So with $e$ errors and $s$ switches",
        Implies(And(s <= p, s + 2 * e >= n - 1), e >= formula),
    )
    symbolic.conclude("Each piece holds one switch at most.")


@switches.check
@size("n", "points", "alternating labels", high=2000)
@size("p", "pieces", "pieces of the function", high=500)
@pytest.mark.parametrize(("points", "pieces"), [(12, 3), (11, 4), (64, 9)], ids=str)
def test_on_the_best_function(points, pieces, exact):
    """It fits the first p + 1 labels, and no classifier with p switches does better."""
    function = folds(pieces, 1).on(0, 1)
    xs = [Fraction(min(index, pieces), pieces) for index in range(points)]
    at = pieces_of(function) | {n: points, point: xs, label: [q % 2 for q in range(points)]}
    errors = Count(Ne(answer(spline(point(i))), label(i)), (i, 1, n))
    exact.equal(
        "The fewest errors, by dynamic programming", fewest_errors(points, pieces), errors, at=at
    )
    exact.instance("On that function", at=at)


corners = (i, 0, 2**k - 1)
mistakes = Count(Ne(answer(network(i / 2**k)), odd(i)), corners)

classification = Claim(
    "depth.class-lower-bound",
    title=(
        r"Depth $k$ and width 2 classify $2^k$ points, and depth $l$ errs on 3/8 of them up to "
        r"width $2^{(k-3)/l-1}$"
    ),
    headline=True,
    question="What can depth do that a shallow network cannot?",
    limited_by=["depth.essay-gd-finds", "depth.essay-shallow-tree"],
    domains=naturals(k, l, m),
    given=[AT_MOST_M_WIDE, m <= 2 ** ((k - 3) / l - 1)],
    formula=Rational(3, 8),
    states=lambda share: And(
        ForAll(Eq(sawtooth(k, i / 2**k), odd(i)), corners), mistakes >= share * 2**k
    ),
    original=(
        r"Theorem 1.1 has the share $1/6$. It counts the output of each tent as a layer, so that "
        r"$D^k$ has $2k$ layers of at most two nodes."
    ),
    note="Depth counts the hidden layers. That the deep network exists does not make it learnable.",
    false_formulas={"a share of one half": HALF},
    uses=["depth.tent-pieces", "depth.piece-bound"],
    bound="lower",
    source=TELGARSKY_2015,
    expect="proved",
)


@classification.check
def test_the_share(formula, symbolic):
    few = symbolic.chain(
        (m + 1) ** l,
        ("The piece bound, rounded up", "<=", (2 * m) ** l),
        ("It is an eighth of the points", "<=", 2**k / 8),
    )
    many = symbolic.step("There are at least 16 points", 2**k >= 16)
    symbolic.step(
        "The errors of a function with so few pieces",
        (2**k - 1 - (m + 1) ** l) / 2 >= formula * 2**k,
        using=[few, many],
    )
    symbolic.conclude("The points are the corners of $D^k$, which are 0 and 1 by turns.")


def with_sizes(check):
    words = "the network is evaluated exactly, so 2^k l m^2 may be 2^17 at most"
    check = pytest.mark.case_limit(words, lambda k, l, m: 2**k * l * m**2 <= 2**17)(check)
    check = size("m", "width", "units in each", high=32)(check)
    check = size("l", "layers", "hidden layers of the rival", high=8)(check)
    return size("k", "tents", "the depth of the sawtooth", high=11)(check)


@classification.check
@with_sizes
@pytest.mark.parametrize(("tents", "layers", "width"), [(7, 1, 8)], ids=["k7-l1-m8"])
def test_in_torch(tents, layers, width, formula, measure, exact, plot):
    """Adam trains the widest rival from a start that fits the first points. The claim is then
    evaluated at its weights, which are taken as the rationals that they are."""
    exact.equal("Errors of the deep network", measure(errors_of_sawtooth, k=tents), 0)
    trained = measure(train_rival, k=tents, layers=layers, width=width)
    at = weights_of(network_from(trained["layers"])) | {k: tents}
    exact.equal("Errors of the rival, in torch and as printed", trained["errors"], mistakes, at=at)
    exact.instance("On the rival", at=at)
    plot(
        f"Errors on the $2^{{{tents}}}$ points with $l = {layers}$. Each rival spends its folds "
        "on the first points, and no function with so few pieces goes below the dashed line.",
        draw_errors,
        measure(errors_by_width, k=tents, layers=layers),
        (width, trained["errors"] / 2**tents),
        (2 ** ((tents - 3) / layers - 1), float(formula)),
    )


@classification.check
@with_sizes
@pytest.mark.parametrize(
    ("tents", "layers", "width"),
    [(7, 1, 8), (5, 1, 2), (7, 2, 2), pytest.param(9, 3, 2, marks=pytest.mark.full_profile)],
    ids=["k7-l1-m8", "k5-l1-m2", "k7-l2-m2", "k9-l3-m2"],
)
def test_on_the_widest_rivals(tents, layers, width, formula, exact):
    """The rival spends all its folds on the first points, which it gets right."""
    at = weights_of(folded_rival(tents, layers, width)) | {k: tents}
    least = Fraction(fewest_errors(2**tents, min((width + 1) ** layers, 2**tents)), 2**tents)
    exact.at_least("The least share with so many pieces", least, formula, at=at, covers="instance")
    exact.instance("On the rival", at=at)


area = Claim(
    "depth.l1-lower-bound-pieces",
    title="A function with few pieces is far from the sawtooth in $L^1$",
    domains=naturals(K, p),
    formula=(2**K - 2 - p) / 2 ** (K + 3),
    states=lambda least: area_between(sawtooth(K, x), spline(x)) >= least,
    uses=["depth.tent-pieces", switches],
    bound="lower",
    source=OURS,
    expect="derived",
)


@area.check(controls=[Control("twice the area", formula=(2**K - 2 - p) / 2 ** (K + 2))])
def test_by_counting_triangles(formula, symbolic):
    symbolic.written(
        r"The graph of $D^K$ and the line at 1/2 enclose $2^K - 1$ triangles, above and below by "
        r"turns. Under each, pick a point at which $[h \ge 1/2]$ names the triangle's side, if "
        r"there is one. The errors on these points are triangles under which $h$ is never on that "
        r"side."
    )
    half_base = 2 ** (-K - 1)
    triangle = Integral(HALF - 2**K * Abs(x), (x, -half_base, half_base))
    symbolic.step("The area of a triangle", Eq(triangle, 2 ** (-K - 2)))
    errors = ((2**K - 1) - 1 - p) / 2
    symbolic.step("That of all the errors", errors * 2 ** (-K - 2) >= formula)
    symbolic.conclude("Each such triangle lies wholly between the two graphs.")


@area.check(controls=[Control("the distance to a constant", formula=Rational(1, 4))])
@size("K", "depth", "the number of tents", low=2, high=6)
@pytest.mark.parametrize("depth", [4])
def test_against_the_best_shallow_rivals(depth, formula, measure, exact, plot):
    """The rivals are the best that have their corners on a grid: four to a piece, nine heights."""
    from porism.theory.depth.constructions import tents

    target, rivals = tents(depth), rivals_of(measure, k=depth, most=2**depth)
    distances = {units: distance(target, rival) for units, rival in rivals.items()}
    bounds = {units: formula.subs({K: depth, p: units}) for units in rivals}
    equal_size = rivals[2 * depth]
    exact.certificate("The rival with as many units", **distance_certificate(target, equal_size))
    for units in sorted({1, 2 * depth, 2**depth - 3}):
        at = pieces_of(rivals[units].on(0, 1)) | {K: depth}
        exact.at_least(
            f"The distance with {units} units", distances[units], formula, at=at, covers="instance"
        )
    plot(
        "The sawtooth against one layer of as many units. Each rival is the nearest in $L^1$ among "
        "those with their corners on a grid, and no more pieces than units.",
        draw_rival,
        depth,
        *(floats(net.on(0, 1).vertices()) for net in (target, equal_size)),
        floats(distances.items()),
        floats(bounds.items()),
    )


approximation = Claim(
    "depth.l1-lower-bound",
    title="Depth $k^3$ cannot be approximated at depth $k$ with $2^k$ units",
    domains=naturals(k, l, m),
    given=[AT_MOST_M_WIDE, l <= k, Sum(w(j), (j, 1, l)) <= 2**k],
    formula=Rational(13, 128),
    states=lambda least: area_between(sawtooth(k**3 + 4, x), network(x)) >= least,
    original=(
        r"The theorem has the constant $1/64$, and allows any semi-algebraic gates. It counts the "
        r"target as $2k^3+8$ layers and $3k^3+12$ nodes: two layers and three nodes a tent."
    ),
    note=(
        "Further inputs only move the biases $C$. So the bound holds on each line along $x_1$, "
        "and with that on $[0,1]^d$."
    ),
    uses=["depth.piece-bound", area],
    bound="lower",
    source=TELGARSKY_2016,
    expect="derived",
)


@approximation.check(controls=[Control("a distance of 1/8", formula=Rational(1, 8))])
def test_the_constant(formula, symbolic):
    pieces = (2**k + 1) ** k
    few = symbolic.chain(
        pieces,
        ("The piece bound of $k$ layers of $2^k$ units, rounded up", "<=", (2 ** (k + 1)) ** k),
        ("It is an eighth of the sawtooth's pieces", "<=", 2 ** (k**3 + 1)),
    )
    symbolic.step(
        "The distance of a function with so few pieces",
        (2 ** (k**3 + 4) - 2 - pieces) / 2 ** (k**3 + 7) >= formula,
        using=[few],
    )
    symbolic.conclude("The network has at most $k$ layers, and none is wider than $2^k$.")


@approximation.check(
    controls=[Control("more than the distance to a constant", formula=Rational(1, 3))]
)
@size("k", "layers", "hidden layers of the rivals", high=2)
@pytest.mark.parametrize("layers", [1, 2])
def test_on_rivals(layers, formula, exact):
    """The rivals are the constant 1/2, and k tents, which have 2k units."""
    from porism.theory.depth.constructions import one_layer, tents

    target = tents(layers**3 + 4)
    rivals = {"a constant": one_layer([(0, 1, 0)], bias=Fraction(1, 2)), "tents": tents(layers)}
    if layers == 1:
        exact.certificate("The distance to the tent", **distance_certificate(target, tents(1)))
    for name, rival in rivals.items():
        at = weights_of(rival) | {k: layers}
        exact.at_least(
            f"The distance to {name}", distance(target, rival), formula, at=at, covers="instance"
        )
