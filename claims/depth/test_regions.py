"""With two inputs, folding the plane multiplies the regions of the last layer."""

import pytest
from sympy import Symbol, binomial, floor

from claims.depth.setting import m, n, size
from claims.depth.sources import MONTUFAR
from fixtures.depth.geometry import regions_certificate, regions_on_the_square
from fixtures.depth.plots import draw_regions, outlines
from porism import Claim, Control

L = Symbol("L")

regions = Claim(
    "depth.region-lower-bound",
    title="Folding layers multiply the linear regions in the plane",
    form="instances",
    formula=floor(n / 2) ** (2 * L - 2) * (1 + m + binomial(m, 2)),
    states=(
        r"For $(L, n, m) = (1,2,5)$, $(2,4,4)$, $(2,7,3)$ and $(3,4,4)$, a network of two inputs, "
        r"with $L-1$ hidden layers of at most $n$ ReLUs and a last one of $m$, has exactly "
        r"$$\formula$$ linear regions on $[0,1]^2$."
    ),
    original=(
        r"With $d$ inputs and widths $n_i \ge d$, some network has at least "
        r"$\prod_{i<L} \lfloor n_i/d \rfloor^d \sum_{j \le d} \binom{n_L}{j}$ regions."
    ),
    source=MONTUFAR,
    expect="certified",
)


@regions.check(controls=[Control("parallel lines in the last layer", values={"parallel": True})])
@size("L", "depth", "hidden layers", high=4)
@size("n", "width", "units in each folding layer", low=2, high=8)
@size("m", "last", "units in the last layer", low=3, high=8)
@pytest.mark.case_limit(
    "at most about 3,000 regions", lambda L, n, m: (n // 2) ** (2 * L - 2) * m * m <= 5000
)
@pytest.mark.parametrize(
    ("depth", "width", "last"),
    [
        pytest.param(*shape, id="L{}-n{}-m{}".format(*shape))
        for shape in [(1, 2, 5), (2, 4, 4), (2, 7, 3), (3, 4, 4)]
    ],
)
def test_by_cutting_polygons(depth, width, last, formula, exact, plot, parallel=False):
    """Neighbouring cells with the same affine map count as one region."""
    from porism.theory.depth.constructions import folded_plane, lines

    def network_of(layers):
        return folded_plane([width] * (layers - 1), lines(last, parallel=parallel))

    network = network_of(depth)
    found = regions_on_the_square(network)
    exact.equal("The regions fill the square", sum(c.area for region in found for c in region), 1)
    exact.certificate("Each has a map of its own", **regions_certificate(network, found))
    at = {L: depth, n: width, m: last}
    exact.equal("Regions", len(found), formula, at=at, covers="instance")
    if depth == 3:
        shallower = [regions_on_the_square(network_of(layers)) for layers in (1, 2)]
        plot(
            "The linear regions of one, two and three hidden layers.",
            draw_regions,
            list(map(outlines, [*shallower, found])),
        )
