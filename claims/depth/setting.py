"""Networks of one input, the sawtooth, and one hidden layer on many inputs."""

from itertools import pairwise

import pytest
from sympy import Abs, Integral, Interval, Naturals, Naturals0, Rational, symbols

from claims.depth.sources import ESSAY
from porism import Paper
from porism.language import (
    And,
    Bernoulli,
    Definition,
    Family,
    ForAll,
    Iid,
    Implies,
    Indicator,
    Sum,
    Table,
    relu,
)

PAPER = Paper(
    "depth",
    title="Why depth: separations, compositionality and the information bottleneck",
    source=ESSAY,
    setting=(
        r"These results are often retold, so the theorems stand here beside their popular wording. "
        r"The tent $D$ maps $[0,1]$ onto itself with two ReLUs, so its $k$-fold iterate $D^k$, the "
        r"sawtooth, is a network of $k$ hidden layers of two. A piece is an interval on which a "
        r"function is affine. An output is linear, and is not counted as a unit. The error of a "
        r"trained network is its test mean squared error over the variance of the target, so that "
        r"a constant scores 1. Information is in nats in formal statements, and in bits elsewhere."
    ),
)

a, b, c, d, i, j, k, l, m, n, p, s, t, x, y = symbols("a b c d i j k l m n p s t x y")
beta, delta, epsilon = symbols("beta delta epsilon")
HALF, UNIT = Rational(1, 2), Interval(0, 1)


def naturals(*letters):
    return dict.fromkeys(letters, Naturals)


def exactly_if(left, right):
    return And(Implies(left, right), Implies(right, left))


def size(letter, argument, meaning, *, low=1, high=None):
    """A whole number that `--claims-case` may set."""
    return pytest.mark.case_parameter(letter, meaning, sets=argument, low=low, high=high)


def budgets(quick, full):
    """Parametrize `budget` with the runs and steps of each profile."""
    cases = [
        pytest.param({"runs": runs, "steps": steps}, id=f"{runs}-runs-{steps}-steps", marks=marks)
        for (runs, steps), marks in [(quick, ()), (full, pytest.mark.full_profile)]
    ]
    return pytest.mark.parametrize("budget", cases)


def looks(statistical, budget):
    """The budget's runs, and more for as long as they do not decide."""
    return statistical.looks(budget["runs"], most=8 * budget["runs"])


def judge_most(statistical, label, outcomes, **options):
    """Whether something happens in most runs. A share assumes nothing about their distribution."""
    statistical.proportion(label, int(sum(outcomes)), len(outcomes), low=0.5, **options)


TRAINING = [
    size("runs", "runs", "independent trainings, at the first look", low=4, high=512),
    size("steps", "steps", "steps of Adam", low=20, high=100_000),
]

# One input

tent = Definition("tent", x, 2 * relu(x) - 4 * relu(x - HALF), latex="D", words="the tent")
sawtooth = Definition(
    "sawtooth", (k, x), first=x, step=tent, latex=r"D^{#1}\left(#2\right)", words="the sawtooth"
)
odd = Definition(
    "odd", [(i, Naturals0)], (1 - (-1) ** i) / 2, words="1 if $i$ is odd, and otherwise 0"
)
answer = Definition(
    "answer", y, Indicator(y >= HALF), latex=r"\left[#1 \ge \tfrac12\right]", words="a classifier"
)

w = Family("w", size=l, domain=Naturals)
U, C = Family("U", size=m), Family("C", size=m)
W, B = Family("W", size=(l, m, m)), Family("B", size=(l, m))
inflow = Definition(
    "inflow",
    (j, x),
    first=Table(U(a) * x + C(a), (a, 1, m)),
    step=lambda z: Table(
        Sum(W(j + 1, a, b) * relu(z(b)), (b, 1, w(j + 1))) + B(j + 1, a), (a, 1, m)
    ),
    latex=r"z^{#1}\left(#2\right)",
    words="the inputs of the units that follow $j$ hidden layers, of widths $w$",
)
network = Definition(
    "network", x, inflow(l, x)(1), latex="g", words="a ReLU network with $l$ hidden layers"
)
AT_MOST_M_WIDE = ForAll(w(j) <= m, (j, 1, l))

alpha, tau = Family("alpha", size=p), Family("tau", size=p)
spline = Definition(
    "spline",
    x,
    c + alpha(1) * x + Sum(alpha(j) * relu(x - tau(j)), (j, 2, p)),
    latex="h",
    words="any continuous function with at most $p$ pieces",
)


def area_between(f, g):
    return Integral(Abs(f - g), (x, 0, 1))


def weights_of(net):
    """A `ReluNetwork` of one input as values of the letters of `network`."""
    widest, (first, *later) = max(net.widths), net.layers

    def padded(entries, blank=0):
        return [*entries, *[blank] * (widest - len(entries))]

    return {
        l: len(later),
        m: widest,
        w: net.widths,
        U: padded(first.weights.entries()),
        C: padded(first.biases),
        W: [padded([*map(padded, layer.weights.tolist())], padded([])) for layer in later],
        B: [padded(layer.biases) for layer in later],
    }


def pieces_of(function):
    """A `PiecewiseLinear` as values of the letters of `spline`."""
    first, *_ = slopes = function.slopes
    bends = [after - before for before, after in pairwise(slopes)]
    return {
        p: len(slopes),
        c: function.intercept,
        alpha: [first, *bends],
        tau: [0, *function.knots],
    }


# Many inputs

X, Y = Family("x", size=d), Family("y", size=d)
A, V, T = Family("A", size=m), Family("V", size=(m, d)), Family("T", size=m)
norm = Definition("norm", X, Sum(Abs(X(k)), (k, 1, d)), latex=r"\left\|#1\right\|_1")
shallow = Definition(
    "shallow",
    X,
    c + Sum(A(j) * relu(Sum(V(j, k) * X(k), (k, 1, d)) + T(j)), (j, 1, m)),
    latex="f",
    words="one hidden layer of $m$ ReLUs",
)
bits = Definition(
    "bits", d, Iid(Bernoulli(HALF), d), latex=r"\{0,1\}^{#1}", words="independent fair bits"
)
