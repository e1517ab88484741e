"""How common the gadget is, and what it does not show."""

import pytest
import sympy
from sympy import Rational, exp

from claims.sparse_nets.setting import (
    DERIVED,
    ER,
    PARAMETERS,
    A,
    G,
    Signs,
    V,
    W,
    b,
    d,
    error,
    from_paper,
    gadget,
    h,
    k,
    looks,
    n,
    on_top,
    output,
    rho,
    sigma,
    signed,
    u1,
    u2,
    u3,
    u4,
    unit,
    x,
)
from claims.sparse_nets.test_one_layer_gap import gap_lower_bound
from fixtures.sparse_nets.cases import bare_gadget
from fixtures.sparse_nets.gadgets import count_outputs_with_gadget
from porism import Claim, Control, OutOfScope
from porism.language import (
    And,
    Bernoulli,
    Chance,
    Definition,
    Eq,
    Exists,
    Family,
    ForAll,
    Iid,
    Implies,
    Ne,
    Not,
    Table,
)

pytestmark = PARAMETERS
e, s = Family("e", size=n), Family("s", size=n)

has_gadget = Definition(
    "has_gadget",
    (W, V),
    Exists(gadget(W, V, u1, u2, u3, u4), *((node, 1, n) for node in (u1, u2, u3, u4))),
)
into_output = Definition(
    "into_output",
    (e, s),
    Table(e(x) * (2 * s(x) - 1), (x, 1, n)),
    latex=r"\operatorname{signed}",
    words=r"the weights $\pm 1$ on the edges $e$ into one output",
)
NET = signed(G, sigma), into_output(e, s)
TWO_ER_LAYERS = (
    (e, Iid(Bernoulli(d / n), n)),
    (s, Iid(Bernoulli(Rational(1, 2)), n)),
    (G, ER()),
    (sigma, Signs()),
)
NO_GADGET = (d + 5) * exp(-d / 2) + 4 * d**2 / n

gadget_exists = Claim(
    "sparse_nets.gadget-exists",
    title="An output of two ER layers has a gadget, with probability tending to 1 for 1 ≪ d² ≪ n",
    given=[d <= n],
    formula=NO_GADGET,
    states=lambda risk: Chance(Not(has_gadget(*NET)), *TWO_ER_LAYERS) <= risk,
    original="The paper has its gadget in almost all nets; the explicit bound is ours.",
    source=from_paper("Lemma 10"),
    bound="upper",
    expect="proved",
)
ABSOLUTE = Control("absolute weights", values={"positive": True})
SIGNED = pytest.mark.parametrize("positive", [False], ids=["signed"])
SEARCHABLE = pytest.mark.case_limit("the search takes d up to 24", lambda d: d <= 24)


@gadget_exists.check(controls=[ABSOLUTE])
@pytest.mark.parametrize(("size", "degree"), [(20_000, 12)])
@SIGNED
@SEARCHABLE
def test_on_random_outputs(formula, size, degree, positive, measure, statistical):
    """Given the upper layer, outputs are drawn independently and searched."""
    net, at = {"n": size, "d": degree, "positive": positive}, {n: size, d: degree}
    for outputs in looks(statistical, 600):
        lacking = outputs - measure(count_outputs_with_gadget, **net, outputs=outputs)
        statistical.proportion("no gadget is found", lacking, outputs, high=formula, at=at)


@gadget_exists.check(controls=[Control("no collisions", formula=NO_GADGET - 4 * d**2 / n)])
def test_derivation(formula, symbolic):
    few, lacking = sympy.symbols("f l")
    symbolic.written(
        r"The output has under two positive parents with probability $f \le (1 + d) e^{-d/2}$. "
        "Else take two. It has a gadget if each has an input of each sign that reaches no other "
        "of its parents."
    )
    symbolic.written(
        r"With $m$ parents, one of these four is lacking with probability at most "
        r"$e^{-d/2} + md/n$, by convexity. The mean of $m$ is $d$, so $l \le e^{-d/2} + d^2/n$."
    )
    symbolic.step(
        "The union bound",
        Implies(
            And(few <= (1 + d) * exp(-d / 2), lacking <= exp(-d / 2) + d**2 / n),
            few + 4 * lacking <= formula,
        ),
    )
    symbolic.conclude("On those four inputs the output sees its two parents and no other.")


gap_almost_all = Claim(
    "sparse_nets.gap-almost-all",
    title=(
        "For k ≥ 2 and ρd² ≪ 1 ≪ d, in almost all two-layer ER nets every threshold unit errs "
        "on a given output with chance Ω(ρ²)"
    ),
    given=[d <= n, 2 <= k, k <= n],
    states=(
        Chance(ForAll(error(*NET, A, b) >= Rational(9, 20) * rho**2, A, b), *TWO_ER_LAYERS)
        >= 1 - NO_GADGET - 10 * rho * d**2
    ),
    original=r"In almost all nets with $\rho d^2 \ll 1$, one layer errs at rate $\Omega(\rho^2)$.",
    uses=[gadget_exists, gap_lower_bound],
    source=from_paper("Lemma 10"),
    expect="proved",
)

MIXED_PARENTS = d / 2 * (1 - exp(-d / 2)) ** 2

frequency = Claim(
    "sparse_nets.gadget-frequency",
    title="The share of outputs with a gadget is about 23% at degree 3, and 90% at degree 8",
    formula=1 - (1 + MIXED_PARENTS) * exp(-MIXED_PARENTS),
    states=(
        r"In a two-layer ER net with $n = 1000$ and $d = 3$, 4 or 8, the share of outputs in which "
        r"our search finds a gadget is within 0.08 of $$\formula.$$ For large $n$ this is the "
        "chance of two positive parents that each have inputs of both signs."
    ),
    source=DERIVED,
    expect="supported",
)


@frequency.check(
    controls=[
        Control(
            "any two positive parents",
            formula=1 - (1 + d / 2) * exp(-d / 2),
            cases=["*-4*", "*-3*"],
        ),
        ABSOLUTE,
    ]
)
@pytest.mark.parametrize(("size", "degree"), [(1000, 4), (1000, 3), (1000, 8)])
@SIGNED
@SEARCHABLE
def test_by_searching(formula, size, degree, positive, measure, statistical):
    """Given the upper layer, outputs are drawn independently and searched."""
    net, margin = {"n": size, "d": degree, "positive": positive}, {"near": formula, "margin": 0.08}
    for outputs in looks(statistical, 1500):
        found = measure(count_outputs_with_gadget, **net, outputs=outputs)
        statistical.proportion("outputs with a gadget", found, outputs, **margin, at={d: degree})


distribution = Claim(
    "sparse_nets.gap-distribution-from-gadget",
    title="A gadget also separates an output's distribution from that of every threshold unit",
    given=[2 <= k, k < n, gadget(W, V, u1, u2, u3, u4)],
    states=Ne(on_top(Eq(output(W, V, h), 1)), on_top(Eq(unit(A, b, h), 1))),
    note=(
        r"A gadget separates an output from every threshold unit as a function, but not its "
        r"distribution. On two active inputs of four, the "
        r"bare gadget is on half of the time, and so is $\mathrm{sgn}(u_1)$. This says nothing "
        "against the paper's remark on whole random nets."
    ),
    source=DERIVED,
    expect="refuted",
)


@distribution.check(controls=[Control("sgn(u₁ + u₂)", holds=True, values={"rival": [1, 1, 0, 0]})])
@pytest.mark.parametrize("rival", [[1, 0, 0, 0]], ids=["u1"])
def test_on_the_bare_gadget(rival, exact):
    net = dict(zip((W, V), bare_gadget(4), strict=True))
    nodes = {u1: 1, u2: 2, u3: 3, u4: 4}
    exact.instance("the statement", at=net | nodes | {n: 4, k: 2, A: rival, b: 0})


JOINT = OutOfScope(
    "sparse_nets.gap-distribution",
    statement="The output distribution of a random two-layer net is that of no one-layer net.",
    reason=(
        "The paper says so in prose, and its lemma compares functions of the same input. The "
        "remark fixes neither the rival's width, nor its input law, nor a distance."
    ),
)
