"""The sawtooth: each layer of two units doubles the pieces, and one layer must pay for them all."""

from fractions import Fraction

import pytest
from sympy import Integers, Naturals0, Reals, symbols

from claims.depth.setting import (
    HALF,
    UNIT,
    A,
    T,
    V,
    c,
    d,
    exactly_if,
    i,
    k,
    m,
    naturals,
    odd,
    sawtooth,
    shallow,
    size,
    tent,
    x,
    y,
)
from claims.depth.sources import ESSAY, TELGARSKY_2015
from fixtures.depth.geometry import distance_certificate, pieces_certificate
from fixtures.depth.rivals import pieces_of_sawtooth
from porism import Claim, Control
from porism.language import And, Eq, Exists, ForAll, Implies, Ne, Table

pytestmark = [size("k", "depth", "the number of tents", high=16)]

tent_pieces = Claim(
    "depth.tent-pieces",
    title="The sawtooth has $2^k$ pieces from $2k$ units",
    domains={**naturals(k), i: Naturals0},
    given=[0 <= x, x <= 1],
    formula=2**k,
    states=lambda pieces: Implies(
        And(i < pieces, i <= pieces * x, pieces * x <= i + 1),
        Eq(sawtooth(k, x), odd(i) + (-1) ** i * (pieces * x - i)),
    ),
    note="The pieces are equally long, and rise from 0 to 1 and fall back by turns.",
    false_formulas={"two more pieces a layer, and one": 2 * k + 1},
    source=TELGARSKY_2015,
    expect="proved",
)


@tent_pieces.check
def test_each_tent_doubles_them(formula, symbolic):
    symbolic.step(
        "A tent turns a sweep from 0 to 1 into one up and one down, twice as fast",
        And(
            Implies(And(0 <= y, y <= HALF), Eq(tent(y), 2 * y)),
            Implies(HALF <= y, Eq(tent(y), 2 - 2 * y)),
        ),
    )
    rise = formula * x - i
    symbolic.step(
        "So the first half of a rising piece $i$ becomes the piece $2i$",
        Implies(And(0 <= rise, rise <= HALF), Eq(tent(rise), formula.subs(k, k + 1) * x - 2 * i)),
    )
    symbolic.conclude("Induct on $k$, from the one piece of $D^0(x) = x$.")


@tent_pieces.check
@pytest.mark.parametrize("depth", [2, 5, 8])
def test_by_counting(depth, formula, exact):
    from porism.theory.depth.constructions import tents

    certificate = pieces_certificate(tents(depth))
    exact.certificate("The count", **certificate)
    pieces, point = certificate["conclusion"]["pieces"], Fraction(5, 7)
    at = {k: depth, x: point, i: int(point * formula.subs(k, depth))}
    exact.equal("Pieces", pieces, formula, at=at, covers="instance")
    exact.equal("The network is the sawtooth", tents(depth)(point), sawtooth(k, x), at=at)
    exact.instance("At 5/7", at=at)


@tent_pieces.check
@pytest.mark.parametrize("depth", [12, pytest.param(16, marks=pytest.mark.full_profile)])
def test_in_torch(depth, formula, measure, exact):
    """A torch.nn.Sequential with float32 weights."""
    pieces = measure(pieces_of_sawtooth, k=depth)
    exact.equal("Pieces", pieces, formula, at={k: depth}, covers="instance")


z = symbols("z")
is_the_sawtooth = ForAll(Eq(shallow(Table(x, (i, 1, d))), sawtooth(k, x)), (x, UNIT))

shallow_cost = Claim(
    "depth.essay-telgarsky",
    title="One hidden layer needs exactly $2^k$ units for the sawtooth",
    domains=naturals(k, m, d),
    given=[Eq(d, 1)],
    formula=2**k,
    states=lambda least: exactly_if(Exists(is_the_sawtooth, A, V, T, (c, Reals)), m >= least),
    original=(
        r"“For each depth $k$, there exist functions computable by $O(k^3)$ units in a depth-$k$ "
        r"network that require $\Omega(2^k)$ units in any depth-2 network.”"
    ),
    note=(
        "The retelling is true of exact computation, but is not Telgarsky's theorem. His sets "
        "depth about $k^3$ against depth $k$, and rules out approximation too."
    ),
    uses=[tent_pieces],
    source=ESSAY,
    expect="derived",
)


@shallow_cost.check(controls=[Control("twice as many", formula=2 ** (k + 1))])
def test_one_unit_for_each_knot_is_too_few(formula, symbolic):
    symbolic.written(
        r"A unit has one knot, so the $2^k - 1$ knots need a unit each. With no other unit, each "
        r"has the slope $\pm 2^{k+1}$ where it is active, so the first piece's slope is $2^{k+1} "
        r"z$ for a whole $z$."
    )
    symbolic.step(
        "That is not the first slope, which is the number of pieces",
        Ne(2 ** (k + 1) * z, formula),
        domains={z: Integers},
    )
    symbolic.conclude(
        "So one more is needed, and that is enough: put a unit at each knot, and one at 0."
    )


@shallow_cost.check(controls=[Control("one unit for each knot", formula=2**k - 1)])
@pytest.mark.parametrize("depth", [1, 5])
def test_so_many_suffice(depth, formula, exact):
    from porism.theory.depth.constructions import flattened, tents

    deep = tents(depth)
    flat = flattened(deep.on(0, 1))
    certificate = distance_certificate(deep, flat)
    exact.certificate("The distance between the two networks", **certificate)
    exact.equal("They are the same function", certificate["conclusion"]["distance"], 0)
    at = {k: depth, d: 1, m: flat.widths[0]}
    exact.equal("Units", at[m], formula, at=at, covers="instance")
