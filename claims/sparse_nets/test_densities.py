"""How often a node fires."""

import pytest
import sympy
from sympy import binomial

from claims.sparse_nets.setting import (
    DERIVED,
    ER,
    PARAMETERS,
    G,
    Signs,
    after_paper,
    below,
    d,
    h,
    i,
    is_set,
    k,
    n,
    rho,
    sigma,
    signed,
)
from fixtures.sparse_nets.cases import first
from fixtures.sparse_nets.correlations import firing_rates
from fixtures.sparse_nets.denoising import dense_trials
from porism import Claim, Control
from porism.language import Chance, Eq, Indicator, Sum

pytestmark = PARAMETERS
j = sympy.Symbol("j", integer=True, nonnegative=True)

band = Claim(
    "sparse_nets.layer-density",
    title="Each layer multiplies every node's firing rate by about D",
    states=(
        r"In the one BIREG net drawn, with $n = 10{,}000$, $d = 16$ and $k = 4$, every node "
        r"$\ell = 1$ or 2 layers down fires in between $\frac34 \rho D^\ell$ and "
        r"$\frac54 \rho D^\ell$ of 200,000 samples."
    ),
    original="The paper gives the mean. The band comes from a summary of its long version.",
    note=r"ER has the band only for $d \gg \log n$: at this degree its in-degrees vary too much.",
    source=after_paper("the density of the layers"),
    expect="supported",
)


@band.check(controls=[Control("ER at the same size", values={"model": "er"})])
@pytest.mark.parametrize(
    ("model", "size", "degree", "active", "samples"), [("bireg", 10_000, 16, 4, 200_000)]
)
@pytest.mark.case_limit("the samples must fit: N·k·d² ≤ 10⁹", lambda N, k, d: N * k * d * d <= 1e9)
def test_two_layers_down(model, size, degree, active, samples, measure, numeric):
    levels = measure(firing_rates, model=model, n=size, d=degree, k=active, samples=samples)
    for depth, (least, greatest) in enumerate(levels, start=1):
        nominal = active / size * (degree / 2) ** depth
        numeric.at_least(f"least rate, {depth} down", least / nominal, 3 / 4, atol=0)
        numeric.at_most(f"greatest rate, {depth} down", greatest / nominal, 5 / 4, atol=0)


TOUCHED = binomial(k, j) * (d / n) ** j * (1 - d / n) ** (k - j)
MOSTLY_POSITIVE = Sum(Indicator(2 * i > j) * binomial(j, i), (i, 1, j)) / 2**j

law = Claim(
    "sparse_nets.layer-density-law",
    title="The exact density of an ER layer",
    given=[is_set(h, k), d < n],
    formula=Sum(TOUCHED * MOSTLY_POSITIVE, (j, 1, k)),
    states=lambda density: Eq(
        Chance(Eq(below(signed(G, sigma), h)(1), 1), (G, ER()), (sigma, Signs())), density
    ),
    false_formulas={"ρD": rho * d / 2},
    source=DERIVED,
    expect="supported",
)


@law.check
def test_on_every_small_layer(exact):
    exact.instance("the statement", at={n: 2, d: 1, k: 2, h: [1, 1]})


@law.check
@pytest.mark.parametrize(("size", "degree", "active"), [(120, 16, 3)])
@pytest.mark.case_limit("3,000 dense layers are drawn, so n ≤ 1,000", lambda n: n <= 1000)
def test_against_dense_torch(
    formula, size, degree, active, exact_law, measure, statistical, numeric
):
    """Given $h$, the nodes of an ER layer are independent."""
    sizes, nets = {"n": size, "d": degree, "k": active}, 3000
    firing = measure(dense_trials, **sizes, threshold=degree / 5, flip=0.1, nets=nets)["firing"]
    at = {n: size, d: degree, k: active, h: first(active, size)}
    statistical.proportion(
        "a node fires", sum(firing), nets * size, near=formula, margin=formula / 25, at=at
    )
    numeric.close("output_density", exact_law("output_density", **sizes), formula, at=at, rtol=1e-9)
