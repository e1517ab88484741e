"""The model of sparse random deep nets, and the notions that the claims on it share."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational

from porism import Paper, Source
from porism.language import (
    And,
    Bernoulli,
    Chance,
    Count,
    Definition,
    Eq,
    Exists,
    Family,
    ForAll,
    Iid,
    Indicator,
    Ne,
    Not,
    Or,
    Subsets,
    Sum,
    Table,
)

_CITATION = (
    "Arora, Bhaskara, Ge and Ma, Provable Bounds for Learning Some Deep Representations, ICML 2014"
)
_URL = "https://arxiv.org/abs/1310.6343"


def from_paper(place):
    read = "the 9-page ICML text, which only sketches its proofs"
    return Source(f"{_CITATION}, {place}", origin="paper", read=read, url=_URL)


def after_paper(place):
    """For an experiment at sizes of which the paper says nothing: a failure would be no erratum."""
    read = "the 9-page ICML text, which only sketches its proofs"
    return Source(f"{_CITATION}, {place}", origin="reconstructed", read=read, url=_URL)


SUMMARY = Source(
    f"{_CITATION}, long version",
    origin="secondary",
    read="only a circulated summary, not confirmed against the text",
    url=_URL,
)
DERIVED = Source(f"Derived here, for the model of {_CITATION}", origin="derived", url=_URL)

PAPER = Paper(
    "sparse_nets",
    title="Sparse random deep nets",
    setting=(
        r"Each level has $n$ nodes. The top vector $h$ is a uniform $k$-subset, of density "
        r"$\rho = k/n$. A layer has the weight $W_{u,v}$ from parent $u$ to child $v$, and turns "
        r"$v$ on if $\sum_u W_{u,v} h_u > 0$. Weights are $\pm 1$ unless called real (uniform on "
        r"$[-1, 1]$). In ER, the paper's model, each edge is present with probability $d/n$ and "
        r"has a fair sign. In REG each parent has $d$ uniform children, $D = d/2$ of each sign, "
        r"and in BIREG each child also has $D$ parents of each sign. The paper's theorems are "
        r"asymptotic, with $d = n^\gamma$ and $\gamma \le 0.2$, and every size run here lies "
        r"outside that regime: what fails at these sizes is no fault of the paper."
    ),
    source=from_paper("PMLR volume 32"),
    glossary={
        "gadget": (
            r"Four top nodes with a path to an output of two layers, which is off on $\{u_1, "
            r"u_2\}$ and $\{u_3, u_4\}$, and on for $\{u_1, u_4\}$ and $\{u_3, u_2\}$."
        ),
        "threshold unit": r"One layer with one output: $\mathrm{sgn}(Ah + b)$, for any $A$, $b$.",
        "unique-neighbor property": (
            r"A set $S$ of parents has it if every parent $u$, in $S$ or not, shares at most a "
            r"part $\epsilon$ of its children with the members of $S$ other than $u$."
        ),
        "adapted learner": (
            "Our own algorithm, which no theorem covers: cliques of the covariance graph, then "
            "greedy descent on the wrong bits."
        ),
        r"\rho": r"The share $k/n$ of the top nodes that are on.",
    },
)

n, d, k = sympy.symbols("n d k", integer=True, positive=True)
u, v, x, y, i = sympy.symbols("u v x y i", integer=True, nonnegative=True)
eps, z = sympy.symbols("epsilon z")
S, h, V = (Family(name, size=n) for name in ("S", "h", "V"))
G, sigma, W = (Family(name, size=(n, n)) for name in ("G", "sigma", "W"))
rho = k / n

# Sets and layers

is_set = Definition(
    "is_set",
    (S, k),
    And(ForAll(Or(Eq(S(i), 0), Eq(S(i), 1)), (i, 1, n)), Eq(Sum(S(i), (i, 1, n)), k)),
    latex=r"#1 \text{ is a } #2\text{-set}",
    words="a set of nodes, as a vector of zeros and ones",
)
sgn = Definition("sgn", z, Indicator(z > 0), words="the paper's threshold, which is 0 or 1")
below = Definition(
    "below",
    (W, h),
    Table(sgn(Sum(W(u, v) * h(u), (u, 1, n))), (v, 1, n)),
    words="the level that a layer makes of the one above it",
)
positive_parents = Definition(
    "positive_parents", (W, v), Count(W(u, v) > 0, (u, 1, n)), latex=r"\deg^{+}_{#1}(#2)"
)

# Random graphs

ER = Definition(
    "ER",
    (),
    Iid(Iid(Bernoulli(d / n), n), n),
    words="for each parent and child, an independent edge",
)
REG = Definition(
    "REG", (), Iid(Subsets(n, d), n), words="for each parent, an independent set of $d$ children"
)
Signs = Definition("Signs", (), Iid(Iid(Bernoulli(Rational(1, 2)), n), n), words="fair coins")
signed = Definition(
    "signed",
    (G, sigma),
    Table(G(u, v) * (2 * sigma(u, v) - 1), (u, 1, n), (v, 1, n)),
    words=r"the weights $\pm 1$ on the edges of $G$",
)


def on_top(event):
    """The probability of an event for a uniform k-set h."""
    return Chance(event, (h, Subsets(n, k)))


# Unique neighbors

degree_of = Definition(
    "degree", (G, u), Count(Eq(G(u, v), 1), (v, 1, n)), words="the number of children of $u$"
)
touched = Definition(
    "touched",
    (G, S, u, v),
    Exists(And(Ne(x, u), Eq(S(x), 1), Eq(G(x, v), 1)), (x, 1, n)),
    words="$v$ has a parent in $S$ other than $u$",
)
shared = Definition(
    "shared",
    (G, S, u),
    Count(And(Eq(G(u, v), 1), touched(G, S, u, v)), (v, 1, n)),
    words="the number of children of $u$ that are not its unique neighbors",
)
fails = Definition(
    "fails",
    (G, S, u, eps),
    shared(G, S, u) > eps * degree_of(G, u),
    words=r"$u$ shares more than a part $\epsilon$ of its children",
)
unique_neighbors = Definition(
    "unique_neighbors",
    (G, S, eps),
    ForAll(Not(fails(G, S, u, eps)), (u, 1, n)),
    latex=r"\operatorname{UNP}_{#3}(#1, #2)",
    words=r"the $(1 - \epsilon)$-strong unique-neighbor property: no parent fails, in $S$ or not",
)
beta = Definition(
    "beta",
    (),
    1 - (1 - d / n) ** k,
    latex=r"\beta",
    words="the chance that a $k$-set touches a given child",
)
covered = Definition(
    "covered",
    (G, S),
    Count(Exists(And(Eq(S(x), 1), Eq(G(x, v), 1)), (x, 1, n)), (v, 1, n)),
    words="the number of children of the set $S$",
)

# Two layers: the weights W from the top to the middle, and V from there into one output

u1, u2, u3, u4 = sympy.symbols("u_1:5", integer=True, positive=True)

output = Definition(
    "output",
    (W, V, h),
    sgn(Sum(V(x) * below(W, h)(x), (x, 1, n))),
    words="one output of two layers, whose weights from the middle level are $V$",
)
only = Definition(
    "only",
    (x, y),
    Table(sympy.KroneckerDelta(x, i) + sympy.KroneckerDelta(y, i), (i, 1, n)),
    latex=r"\{#1, #2\}",
    words="the input on which just these two nodes are on",
)
ancestor = Definition(
    "ancestor",
    (W, V, u),
    And(u <= n, Exists(And(Ne(W(u, x), 0), Ne(V(x), 0)), (x, 1, n))),
    words="a top node with a path to the output",
)
ancestors = Definition(
    "ancestors", (W, V), Count(ancestor(W, V, u), (u, 1, n)), words="the number of ancestors"
)
gadget = Definition(
    "gadget",
    (W, V, u1, u2, u3, u4),
    And(
        *(ancestor(W, V, node) for node in (u1, u2, u3, u4)),
        *(Ne(*pair) for pair in [(u1, u2), (u1, u3), (u1, u4), (u2, u3), (u2, u4), (u3, u4)]),
        *(Eq(output(W, V, only(*pair)), 0) for pair in [(u1, u2), (u3, u4)]),
        *(Eq(output(W, V, only(*pair)), 1) for pair in [(u1, u4), (u3, u2)]),
    ),
    words=(
        r"four ancestors, with the output off on $\{u_1, u_2\}$ and $\{u_3, u_4\}$, and on for "
        r"$\{u_1, u_4\}$ and $\{u_3, u_2\}$"
    ),
)
A, b = Family("A", size=n), sympy.Symbol("b")
unit = Definition(
    "unit",
    (A, b, h),
    sgn(Sum(A(u) * h(u), (u, 1, n)) + b),
    words="a threshold unit, with any weights and bias",
)
error = Definition(
    "error",
    (W, V, A, b),
    on_top(Ne(unit(A, b, h), output(W, V, h))),
    words="how often the unit differs from the output",
)


def looks(statistical, first):
    """So many draws, and more for as long as they do not decide."""
    return statistical.looks(max(2, first), most=max(2, 5 * first))


_parameter, _limit = pytest.mark.case_parameter, pytest.mark.case_limit
PARAMETERS = [
    _parameter("n", "nodes on each level", sets="size", low=2, high=1_000_000),
    _parameter("d", "children of a parent, of both signs", sets="degree", low=1),
    _parameter("k", "top nodes that are on", sets="active", low=1),
    _parameter(
        "epsilon",
        "share of a parent's children that may be shared",
        sets="share",
        type=Fraction,
        above=0,
        below=1,
    ),
    _parameter("N", "samples", sets="samples", low=1),
    _parameter("nets", "independent nets, at the first look", low=1, high=100_000),
    _parameter("model", "how the edges are drawn", choices=["er", "reg", "bireg"]),
    _parameter("weights", "±1, or uniform on [−1, 1]", choices=["sign", "real"]),
    _limit("k must be below n", lambda n, k: k < n),
    _limit("d is at most n/2", lambda n, d: 2 * d <= n),
    _limit("a layer has at most 20,000,000 edges", lambda n, d: n * d <= 20_000_000),
    _limit("REG and BIREG need an even d", lambda model, d: model == "er" or d % 2 == 0),
]
BIREG = _limit("BIREG needs an even d", lambda d: d % 2 == 0)
