"""Every global minimiser has the same hidden kernel."""

from sympy import And, MatrixSymbol, Ne, lambdify, symbols

from claims.abstraction.setting import (
    B_STAR,
    K_STAR,
    K_Y,
    KAPPA,
    SIZES,
    SUMMARY,
    TAU,
    UNDER_THE_THEOREM,
    WIDE_ENOUGH,
    Equal,
    P,
    Y,
    c0,
    cY,
    d,
    kappa,
    labels_seen_by_a_tuned_neuron,
    lambda1,
    lambda2,
    under_h,
    values_of,
)
from fixtures.abstraction import plots
from fixtures.abstraction.cubes import UNDER_H
from porism import Claim, Control
from porism.matrices import frobenius

optimal_kernel = Claim(
    "abstraction.optimal-kernel",
    title=r"Under hypothesis H, every global minimiser has kernel $K^* = b^*(d\,11^\top + K_Y)$",
    given=[*UNDER_THE_THEOREM, WIDE_ENOUGH],
    domains=SIZES,
    formula=K_STAR,
    states=(
        r"Every global minimiser has the hidden kernel $K^* = b^*(d\,11^\top + K_Y)$. Entry by "
        r"entry, $$K^* = \formula.$$"
    ),
    false_formulas={"twice b*": 2 * K_STAR, "no constant term": B_STAR * K_Y},
    source=SUMMARY,
    uses=["abstraction.optimal-loss", "abstraction.neuron-bound"],
    headline=True,
    expect="derived",
)

SWAPPED = K_STAR.subs({lambda1: lambda2, lambda2: lambda1}, simultaneous=True)


@optimal_kernel.check(controls=[Control("λ1 and λ2 swapped", formula=SWAPPED)])
def test_from_the_equality_case(formula, symbolic):
    tau, w, g, y, plus, minus, m = symbols("tau w g y m_p m_n m")
    define_tau = Equal(tau, TAU)
    loss, least, readouts, slacks = symbols("L L_0 q s")
    F = MatrixSymbol("F", d, P)
    symbolic.step(
        r"A minimiser has the least loss $L_0$, so in the gap identity at $Z = \tau Y$ the "
        r"readouts' squares $q$ and the slacks $s$ vanish, and the output is $(1 - \tau)Y$",
        And(Equal(readouts, 0), Equal(slacks, 0), Equal(F, (1 - tau) * Y)),
        assume=[
            Equal(loss, least + frobenius(Y - F - tau * Y) ** 2 + readouts + slacks),
            *[loss <= least, readouts >= 0, slacks >= 0],
        ],
    )
    symbolic.step(
        r"A neuron with slack 0 attains the neuron bound, with $g = \|Yr\|$",
        Equal(g**2, kappa * w**2),
        assume=[define_tau, Equal(lambda1 * w**2, (tau * g) ** 2 / lambda2)],
    )
    labels_seen_by_a_tuned_neuron(symbolic)

    output = tau * P / (2 * lambda2) * (plus * (1 + y) - minus * (1 - y)) / 2
    fitted = [define_tau, *(Equal(output.subs(y, sign), (1 - tau) * sign) for sign in (1, -1))]
    symbolic.step(
        r"The output $(1 - \tau)y$ at $y = \pm 1$ forces equal masses, which are not zero. A "
        r"label's masses $m_p$ and $m_n$ sum $\rho^2$ over its neurons of each sign",
        And(Equal(plus, minus), Ne(plus, 0)),
        assume=fitted,
    )
    yi, yj = symbols("y_i y_j")
    symbolic.step(
        "Two groups of mass $m$ add this to the kernel between samples $i$ and $j$",
        Equal(m * (1 + yi) * (1 + yj) / 4 + m * (1 - yi) * (1 - yj) / 4, m * (1 + yi * yj) / 2),
    )
    symbolic.step(
        "Summed over the $d$ labels, with the mass that the output forces, this is $K^*$",
        Equal(plus * (d + K_Y) / 2, formula),
        assume=fitted,
    )
    symbolic.step(
        r"For whitened inputs, $\kappa$ depends on $P$ alone",
        Equal(KAPPA, P * (P + 1) / (P + 2)),
        assume=[Equal(c0, P + 1), Equal(cY, 1)],
    )
    symbolic.conclude(
        "By the neuron bound every neuron in use is tuned to one label value, and nothing above "
        "depended on which minimiser was taken."
    )


@optimal_kernel.check(
    controls=[
        Control("λ1 and λ2 swapped", formula=SWAPPED, cases=["repeated-*", "*-aligned"]),
        Control("no hidden bias", fixtures={"trained": "trained_without_bias"}, cases=["*-d2"]),
        Control("frozen features", fixtures={"trained": "trained_readout_only"}),
    ]
)
@under_h
def test_on_trained_networks(cube, trained, formula, numeric, plot):
    """Adam in torch from two random starts, finished by a polish that knows no formula."""
    label_kernel = cube.labels() @ cube.labels().T
    at = values_of(cube)
    for number, run in enumerate(trained, start=1):
        label = f"kernel from start {number}"
        numeric.close(label, run.kernel, formula, at=at | {K_Y: label_kernel}, atol=1e-5)
    if cube == UNDER_H["whitened-d3"]:
        predicted = lambdify(K_Y, formula.subs(at))(label_kernel) + 0 * label_kernel
        caption = "The hidden kernel on the eight classes of three labels, for whitened inputs."
        plot(caption, plots.kernels, cube.labels(), trained[0].kernel, predicted)
