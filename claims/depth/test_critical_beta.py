"""Where the bottleneck has a closed form, information switches on at a critical β."""

from functools import partial

import numpy as np
import pytest
from sympy import Derivative, Max, Symbol, Tuple, atanh, log

from claims.depth.information import SIZES, P, Q, complexity, minimiser, values_of
from claims.depth.setting import HALF, a, beta, exactly_if, i, j, k, m, n, p
from claims.depth.sources import CHECHIK, OURS
from fixtures.depth.cases import gaussian_pair, noisy_bit
from fixtures.depth.information import minimise_over_projections, trace_curve
from fixtures.depth.plots import closed_curve, draw_closed_form
from porism import Claim, Control
from porism.language import And, Eq, ForAll, Implies, Piecewise

r, share = Symbol("r"), Symbol("lambda")
NOISY_BIT = [
    Eq(n, 2),
    Eq(m, 2),
    ForAll(Eq(P(i, j), Piecewise(((1 - p) / 2, Eq(i, j)), (p / 2, True))), (i, 1, n), (j, 1, m)),
]

binary = Claim(
    "depth.ib-binary",
    title=r"A noisy bit is worth encoding only above $\beta = 1/(1-2p)^2$",
    domains=SIZES,
    given=[*NOISY_BIT, 0 < p, p < HALF, beta > 0, k >= 2],
    formula=1 / (1 - 2 * p) ** 2,
    states=lambda onset: Implies(minimiser(Q), exactly_if(complexity(k, Q) > 0, beta > onset)),
    note=(
        r"One optimal $T$ is $X$ flipped with probability $(1-r)/2$, where $r$ is the largest "
        r"root of $\mathrm{artanh}\, r = \beta c\, \mathrm{artanh}\, cr$, and $c = 1-2p$."
    ),
    false_formulas={"the correlation, not its square": 1 / (1 - 2 * p)},
    source=OURS,
    expect="derived",
)


def capacity(bias):
    return ((1 + bias) * log(1 + bias) + (1 - bias) * log(1 - bias)) / 2


@binary.check
def test_by_curvature(formula, symbolic):
    symbolic.written(
        "Given $T = t$, let $X$ have the bias $r$, so that $Y$ has the bias $(1-2p)r$. The "
        "objective is the mean over $t$ of the even function $F(r)$ differentiated below. So it "
        "is at least the minimum of $F$ on $[0,1]$, which flipping $X$ attains."
    )
    c = 1 - 2 * p
    slope = atanh(r) - beta * c * atanh(c * r)
    curvature = 1 / (1 - r**2) - beta * c**2 / (1 - c**2 * r**2)
    inside = [0 <= r, r < 1]
    F = capacity(r) - beta * capacity(c * r)
    symbolic.step("The slope, which is zero at $r = 0$", Eq(Derivative(F, r), slope), assume=inside)
    symbolic.step("The curvature", Eq(Derivative(slope, r), curvature), assume=inside)
    symbolic.step(
        "Up to the onset, $F$ is strictly convex",
        Implies(And(0 < r, r < 1, beta <= formula), curvature > 0),
    )
    symbolic.step("Above it, $F$ falls from 0", Implies(beta > formula, curvature.subs(r, 0) < 0))
    symbolic.conclude("So the minimum is at $r = 0$ alone up to the onset, and away from it above.")


@binary.check
@pytest.mark.case_parameter("p", "the chance of a flip", sets="flip", above=0, below=0.5)
@pytest.mark.parametrize("flip", [0.1, 0.3])
def test_with_the_solver(flip, formula, measure, numeric, plot):
    """The solver for general tables, from 3% below the onset to three times it."""
    from porism.theory.depth import binary_bottleneck

    betas = float(formula.subs(p, flip)) * np.array([0.97, 1.03, 1.28, 2, 3.2])
    found = np.array(measure(trace_curve, table=noisy_bit(flip), betas=betas, max_steps=5000))
    solve = partial(binary_bottleneck, flip)
    numeric.at_least("Both informations, above the onset", found[1], 1e-4, atol=0)
    numeric.close("Both informations, below it", found[0], 0, atol=1e-9)
    closed = [(optimum.complexity, optimum.relevance) for optimum in map(solve, betas)]
    numeric.close("Against the closed form", found, closed, atol=1e-7)
    at = values_of(noisy_bit(flip), solve(betas[1]).encoder, betas[1]) | {p: flip}
    numeric.close("The printed $I_X$", found[1, 0] * np.log(2), complexity(k, Q), at=at, atol=1e-7)
    plot(
        f"The noisy bit at $p = {flip}$.",
        draw_closed_form,
        closed_curve(solve, betas),
        betas,
        found,
    )


def mode_objective(signal):
    return (1 - beta) * log(1 + signal) + beta * log(1 + share * signal)


mode = Claim(
    "depth.ib-gaussian-mode",
    title=r"A Gaussian mode switches on at $\beta = 1/(1-\lambda)$",
    given=[0 < share, share <= 1, beta > 0, a >= 0],
    formula=Max(0, (beta * (1 - share) - 1) / share),
    states=lambda best: mode_objective(best) <= mode_objective(a),
    original=(
        r"One mode of the Gaussian bottleneck. $Y$ leaves the share $\lambda$ of the variance of "
        r"$X$, and $T$ is a multiple of $X$ with variance $a$, plus unit noise. The right side is "
        r"twice the objective in nats, and the left side its value at the best $a$."
    ),
    false_formulas={"an onset at β = 1": Max(0, (beta - 1) * (1 - share) / share)},
    source=CHECHIK,
    expect="proved",
)


@mode.check
def test_for_every_signal(symbolic):
    symbolic.prove()


matrix = Claim(
    "depth.ib-gaussian",
    title="The Gaussian bottleneck takes up its modes one at a time",
    formula=Tuple((beta - 1) * (1 - share) / share, (beta - 1) / (beta * share)),
    states=(
        r"Let $X$ and $Y$ be jointly Gaussian, and $T = AX + N(0,I)$ with the best $A$. Then "
        r"$I(X;T)$ and $I(T;Y)$ are the sums of $\frac{1}{2}\log_2$ of the two entries of "
        r"$$\formula,$$ over those eigenvalues $\lambda$ of "
        r"$\mathrm{Cov}(X|Y)\,\mathrm{Cov}(X)^{-1}$ that have $\beta(1-\lambda) > 1$."
    ),
    source=CHECHIK,
    expect="supported",
)


@matrix.check(controls=[Control("the useless mode made useful", values={"actual": 0.5})])
def test_over_full_matrices(formula, measure, seed, numeric, plot, actual=1.0):
    """L-BFGS on all nine entries of A, with eigenvalues 1/4, 3/4 and 1 in a random basis."""
    from porism.theory.depth import gaussian_bottleneck

    shares, betas = [0.25, 0.75, 1], [1.2, 1.5, 2, 3.5, 5, 8]
    total, residual = gaussian_pair([*shares[:2], actual], seed)
    points = [{"total": total, "residual": residual, "beta": each} for each in betas]
    found = measure.sweep(minimise_over_projections, points)

    def informations(trade_off):
        active = [{beta: trade_off, share: s} for s in shares if trade_off * (1 - s) > 1]
        return [sum(float(log(part.subs(at), 2)) / 2 for at in active) for part in formula]

    predicted, solve = list(map(informations, betas)), partial(gaussian_bottleneck, total, residual)
    numeric.close("Both informations", found, predicted, atol=1e-5)
    closed = [(optimum.complexity, optimum.relevance) for optimum in map(solve, betas)]
    numeric.close("The library's closed form", closed, predicted, atol=1e-10)
    plot(
        "Three modes, of which one never switches on.",
        draw_closed_form,
        closed_curve(solve, betas),
        betas,
        found,
    )
