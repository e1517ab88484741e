"""Whitened inputs meet hypothesis H, also with the labels added as features."""

from sympy import KroneckerDelta

from claims.abstraction.geometry import abstract
from claims.abstraction.setting import (
    ABSTRACT,
    DECAY,
    DERIVED,
    LABELS,
    SAMPLES,
    A,
    M,
    N,
    P,
    W,
    X,
    Y,
    a,
    activity,
    b,
    balanced,
    c0,
    ce,
    cY,
    d,
    gamma,
    i,
    lambda1,
    lambda2,
    meets_H,
    minimiser,
    pairs_opposites,
    s,
    sigma,
    whitened,
)
from claims.abstraction.values import FROZEN, network_values
from fixtures.abstraction.cases import PARAMETERS, PAST_H, cubes, standing
from porism import Claim, Control
from porism.language import And, Eq, Exists, ForAll, Sum

pytestmark = PARAMETERS

FROM_WHITENED = "whitened-d2", "whitened-d3", "strongly-aligned"

orthogonal = Claim(
    "abstraction.balanced-labels",
    title="Labels whose combinations occur equally often are orthogonal, and can be paired",
    given=[balanced(Y)],
    states=And(
        ForAll(Eq(Sum(Y(a, i) * Y(b, i), SAMPLES), P * KroneckerDelta(a, b)), LABELS, (b, 1, d)),
        Exists(pairs_opposites(sigma), sigma),
    ),
    source=DERIVED,
    expect="proved",
)

meet_h = Claim(
    "abstraction.whitened-meets-h",
    title=(
        "Orthonormal (whitened) samples meet hypothesis H, also with the labels added as features"
    ),
    given=[balanced(Y), whitened(X, s), Eq(c0, P + 1), Eq(ce, 1), Eq(cY, 1 + s**2 * P)],
    states=Exists(meets_H(N, X), sigma),
    source=DERIVED,
    uses=[orthogonal],
    expect="proved",
)


@meet_h.check(controls=[Control("a strong XOR feature", values={"cube": PAST_H})])
@cubes(*FROM_WHITENED)
def test_by_eigenvalues(cube, numeric):
    """The library's own test of H, which works with the spectrum."""
    hypothesis, _ = standing(cube)
    samples = len(cube.task().Y)
    numeric.close("distance from H", hypothesis.distance, 0, atol=1e-9)
    expected = [samples + 1, 1 + cube.aligned**2 * samples]
    numeric.close("$c_0$ and $c_Y$", [hypothesis.c0, hypothesis.cY], expected, rtol=1e-12)


on_whitened = Claim(
    "abstraction.ps-one-whitened",
    title=(
        "On orthonormal (whitened) samples, with weak decay and 2d neurons or more, every "
        "global minimiser has PS = 1"
    ),
    given=[
        balanced(Y),
        whitened(X, s),
        *DECAY,
        lambda1 * lambda2 < P * gamma(P + 1, 1 + s**2 * P),
        M >= 2 * d,
        minimiser(W, A),
        d >= 2,
    ],
    states=abstract(activity(W)),
    source=ABSTRACT,
    uses=[meet_h, "abstraction.ps-one"],
    expect="proved",
)


@on_whitened.check(controls=[FROZEN])
@cubes("whitened-d2", "strongly-aligned")
def test_on_trained_networks(cube, train_on, numeric):
    at = network_values(cube, train_on(cube)) | {s: cube.aligned}
    numeric.instance("the statement", at=at, atol=1e-6)
