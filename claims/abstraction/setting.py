"""The setting, sources and closed forms that the claims on abstract representations share."""

from fractions import Fraction
from functools import partial

import pytest
import sympy
from sympy import Piecewise, sqrt

from fixtures.abstraction.cubes import UNDER_H
from porism import Paper, Source

CITATION = (
    "Wang, Johnston and Fusi, A mathematical theory for understanding when abstract "
    "representations emerge in neural networks, arXiv:2510.09816"
)
ABSTRACT = Source(
    CITATION,
    origin="reconstructed",
    read="the abstracts of versions 1 and 2 only; the loss and hypotheses are reconstructed here",
    url="https://arxiv.org/abs/2510.09816",
)
SUMMARY = Source(
    "A machine-written summary of arXiv:2510.09816",
    origin="secondary",
    read="the summary; the paper's own statement could not be opened",
    url="https://gist.science/paper/2510.09816",
)
DERIVED = Source(
    "Derived here, in a reconstruction of the setting of arXiv:2510.09816", origin="derived"
)

PAPER = Paper(
    "abstraction",
    title="Abstract representations at global minima",
    source=ABSTRACT,
    setting=r"""
The labels $Y \in \{\pm 1\}^{d \times P}$ have rows $y_a$, and each of the $2^d$ combinations
occurs equally often. The columns of $X$ are the inputs, with a row of ones for the bias. Neuron $k$
of $M$ has weights $w_k$, preactivation $h_k = X^\top w_k$, activity $r_k = \varphi(h_k)$ and
readout $a_k$; $\varphi$ is the ReLU unless a claim says otherwise. The loss is
$$L = \|Y - F\|^2 + \lambda_1 \sum_k \|w_k\|^2 + \lambda_2 \sum_k \|a_k\|^2, \qquad
F = \sum_k a_k r_k^\top.$$
The kernels are $K_X = X^\top X$, $K_Y = Y^\top Y$ and $K = \sum_k r_k r_k^\top$.

Pair each sample with one of opposite labels. $\Pi_0$ and $\Pi_Y$ project on the constant and on
the labels, and $\Pi_e$ and $\Pi_o$ on the other vectors that are even and odd under the pairing.
Hypothesis H says that $K_X 1 = c_0 1$, $K_X y_a = c_Y y_a$ and
$$K_X \preceq c_0 \Pi_0 + c_e \Pi_e + c_Y (\Pi_Y + \Pi_o) \quad \text{for some } 0 < c_e < c_0.$$
Whitened (orthonormal) inputs meet it with $c_0 = P + 1$ and $c_Y = 1$. So do target-aligned
inputs, whose other eigenvalues are at most $c_Y$ and below $c_0$.

A coding vector of label $a$ is the difference of two class means that differ only in $y_a$. The
parallelism score (PS) is the mean cosine between the coding vectors of one label. Only the paper's
abstract could be read, so this setting is a reconstruction, and no verdict is about its wording.
""",
)

P, d, M = sympy.symbols("P d M")
lambda1, lambda2, c0, cY, kappa = sympy.symbols("lambda_1 lambda_2 c_0 c_Y kappa")
K_Y = sympy.Symbol("K_Y")  # one entry of the label kernel

KAPPA = P * Piecewise((c0 * cY / (c0 + cY), c0 >= cY), ((c0 + cY) / 4, True))
TAU = sqrt(lambda1 * lambda2 / kappa)  # the share of the labels that the optimum leaves unfitted
L_STAR = d * P * TAU * (2 - TAU)
B_STAR = (sqrt(kappa * lambda2 / lambda1) - lambda2) / P
K_STAR = B_STAR * (d + K_Y)

H = "the inputs meet hypothesis H"
UNDER_THE_THEOREM = [
    H,
    r"$\kappa$ is the constant of the neuron bound",
    0 < lambda1,
    0 < lambda2,
    lambda1 * lambda2 < kappa,
]
WIDE_ENOUGH = r"the width is $M \ge 2d$"
DEEP = (
    r"whitened inputs, $D$ hidden ReLU layers $R_l = \max(W_l R_{l-1}, 0)$ of width $M$, a linear "
    r"readout, and one weight decay $\lambda$ on all parameters"
)
SIZES = {P: sympy.Naturals, d: sympy.Naturals}

# sympy would settle some equations while building them, and leave the prover nothing to check.
Equal = partial(sympy.Eq, evaluate=False)

# The labels as a matrix. Their rows are orthogonal, and as often −1 as 1.
Y, ONES = sympy.MatrixSymbol("Y", d, P), sympy.MatrixSymbol("u", P, 1)
BALANCED = [Equal(Y * Y.T, P * sympy.Identity(d)), Equal(Y * ONES, sympy.ZeroMatrix(d, 1))]


def labels_seen_by_a_tuned_neuron(symbolic):
    rho, sign, axis = *sympy.symbols("rho s"), sympy.MatrixSymbol("e_a", d, 1)
    symbolic.step(
        r"With $u$ all ones, a neuron of activity $r = \rho(1 + s y_a)/2$ sees label $a$ alone",
        Equal(Y * rho * (ONES + sign * Y.T * axis) / 2, sign * P * rho * axis / 2),
        assume=BALANCED,
    )


under_h = pytest.mark.parametrize("cube", UNDER_H.values(), ids=list(UNDER_H))


def values_of(cube):
    """The symbols' values for a cube that meets H."""
    sizes = {P: len(cube.labels()), d: cube.d}
    inputs = dict(zip((c0, cY), cube.eigenvalues(), strict=True))
    decay = {lambda1: Fraction(cube.lambda1), lambda2: Fraction(cube.lambda2)}
    return sizes | inputs | decay | {kappa: KAPPA.subs(sizes | inputs)}
