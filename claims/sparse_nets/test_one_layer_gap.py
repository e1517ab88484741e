"""One threshold layer cannot imitate two."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational, binomial

from claims.sparse_nets.setting import (
    BIREG,
    PARAMETERS,
    A,
    V,
    W,
    ancestors,
    b,
    error,
    from_paper,
    gadget,
    i,
    k,
    n,
    rho,
    u1,
    u2,
    u3,
    u4,
    x,
    y,
)
from fixtures.sparse_nets import gadgets as measured
from fixtures.sparse_nets import plots
from fixtures.sparse_nets.cases import bare_gadget, layer
from porism import Claim, Control
from porism.language import And, Definition, Eq, Family, ForAll, Implies, Not, Or

pytestmark = PARAMETERS
A1, A2, A3, A4 = sympy.symbols("A_1:5")

OFF = A1 + A2 + b <= 0, A3 + A4 + b <= 0
ON = A1 + A4 + b > 0, A2 + A3 + b > 0

gap_gadget = Claim(
    "sparse_nets.gap-gadget",
    title="No threshold unit is off on 1100 and 0011 but on for 1001 and 0110",
    states=Not(And(*OFF, *ON)),
    original=(
        r"These are the values of an output whose only parents are $\mathrm{sgn}(u_1 - u_2)$ and "
        r"$\mathrm{sgn}(u_3 - u_4)$, both positive. The paper's second inequality is printed with "
        r"$< 0$, a harmless misprint for $> 0$."
    ),
    source=from_paper("Lemma 10"),
    expect="proved",
)


@gap_gadget.check(controls=[Control("only three of the inputs", states=Not(And(*OFF, ON[0])))])
def test_for_all_weights(symbolic):
    symbolic.prove()


@gap_gadget.check(controls=[Control("absolute weights", values={"positive": True})])
@pytest.mark.parametrize(("model", "size", "degree"), [("er", 1000, 8), ("bireg", 200, 6)])
@pytest.mark.parametrize("positive", [False], ids=["signed"])
@pytest.mark.case_limit("all pairs of about d² ancestors are listed", lambda d: d <= 20)
def test_in_random_nets(model, size, degree, positive, measure, exact):
    """Search a random two-layer net for a gadget, and have cvxpy prove its output inseparable.

    The linear program is solved on the gadget's four inputs, and again on all pairs of ancestors.
    """
    net = {"model": model, "n": size, "d": degree}
    seed = measure.seed("two-layer net", **net)
    output = measure(measured.separate_output, **net, positive=positive, seed=seed)
    if not exact.hypothesis("some output has a gadget", output is not None):
        exact.stalled("no output of this net has a gadget")
        return
    for inputs in ("gadget", "all pairs"):
        found = output[inputs]
        if exact.holds(f"{inputs}: Farkas multipliers exist", bool(found["multipliers"])):
            exact.certificate(
                f"{inputs}: the multipliers, rechecked in rationals",
                "threshold-farkas",
                instance={"layers": output["layers"], "inputs": found["inputs"]},
                conclusion={"labels": found["labels"]},
                proof={"multipliers": found["multipliers"]},
                covers="instance",
            )


a, M = sympy.symbols("a M", integer=True, positive=True)
j = sympy.Symbol("j", integer=True, nonnegative=True)
r = sympy.Symbol("r")
g = Family("g", size=(M, 4), domain=sympy.Naturals)

has_input = Definition(
    "has_input",
    (u1, u2, u3, u4, x, y),
    Or(
        And(Or(Eq(x, u1), Eq(x, u3)), Or(Eq(y, u2), Eq(y, u4))),
        And(Or(Eq(y, u1), Eq(y, u3)), Or(Eq(x, u2), Eq(x, u4))),
    ),
    words=r"$\{x, y\}$ is one of a gadget's four input pairs",
)


def nodes(index):
    return [g(index, place) for place in (1, 2, 3, 4)]


GADGETS = ForAll(gadget(W, V, *nodes(i)), (i, 1, M))
IN_BOTH = Or(*(has_input(*nodes(i), g(j, p), g(j, q)) for p in (1, 3) for q in (2, 4)))
NO_PAIR_IN_COMMON = ForAll(Implies(IN_BOTH, Eq(i, j)), (i, 1, M), (j, 1, M))
SPOILED = M * binomial(n - a, k - 2) / binomial(n, k)
BOUND = M * rho**2 * (1 - 1 / k) * (1 - rho * a)

gap_lower_bound = Claim(
    "sparse_nets.gap-lower-bound",
    title=(
        r"On sparse inputs with $k \ge 2$, a threshold unit errs with chance Ω(ρ²) on an output "
        "that has a gadget"
    ),
    given=[2 <= k, k <= n, Eq(ancestors(W, V), a), GADGETS, NO_PAIR_IN_COMMON],
    formula=SPOILED,
    states=lambda spoiled: And(
        error(W, V, A, b) >= spoiled,
        spoiled >= BOUND,
        Implies(rho * a <= Rational(1, 10), spoiled >= Rational(9, 20) * rho**2),
    ),
    original=(
        r"For $\rho d^2 \ll 1$ the paper gives the order $\Omega(\rho^2)$; the constant is ours. "
        r"An output has about $d^2$ ancestors."
    ),
    note=(
        "A gadget is defined by the output's four values. The two parents of the paper's picture "
        r"do not suffice: beside a third, $\mathrm{sgn}(u_2 + u_4)$, the output is an OR."
    ),
    source=from_paper("Lemma 10"),
    bound="lower",
    expect="proved",
    headline=True,
    question="Can one layer imitate two?",
    limited_by=["sparse_nets.gap-distribution-from-gadget", "sparse_nets.gadget-frequency"],
)


def values_of(unit, size, active, entry):
    """The net is among them where it is small enough for the hypotheses to be evaluated."""
    at = {n: size, k: active, a: unit["ancestors"], M: len(unit["gadgets"])}
    if size > measured.LARGEST_KEPT or at[M] * size**2 > 300_000:
        return at
    upper = layer(size, {(parent, child): entry(w) for parent, child, w in unit["upper"]})
    return at | {W: upper, V: unit["lower"], g: unit["gadgets"]}


@gap_lower_bound.check(
    controls=[
        Control("absolute weights", values={"positive": True}),
        # In ER the search packs so few of the gadgets that a unit may err 30 times as often.
        Control(
            "an error for every input of a gadget, ten times over",
            formula=40 * SPOILED,
            cases=["*-bireg-*"],
        ),
    ]
)
@pytest.mark.parametrize(
    ("model", "size", "degree", "active"),
    [("bireg", 120, 6, 2), ("bireg", 320, 4, 2), ("bireg", 60, 4, 3), ("er", 20_000, 6, 4)],
)
@pytest.mark.parametrize("positive", [False], ids=["signed"])
@pytest.mark.case_limit(
    "the trainer takes k up to 64, and d up to 40", lambda k, d: k <= 64 and d <= 40
)
def test_trained_layer_does_not_beat_it(
    formula, model, size, degree, active, positive, measure, numeric, plot
):
    """Adam on all $k$-sets, judged by its best step. With absolute weights the output is an OR,
    and the same training fits it."""
    net = {"model": model, "n": size, "d": degree}
    seed = measure.seed("two-layer net", **net)
    signed, fitted = (
        measure(measured.train_one_layer, **net, k=active, positive=absolute, seed=seed)
        for absolute in (False, True)
    )
    unit = fitted if positive else signed
    if not numeric.hypothesis("the output has a gadget", bool(unit["gadgets"])):
        numeric.stalled(f"no output has a gadget; one unit errs at rate {unit['error']:g}")
        return
    at = values_of(signed, size, active, float)
    slack = 5 * unit["standard error"]
    numeric.at_least("error rate", unit["error"], formula, at=at, atol=slack, rtol=1e-12)
    bound = float(formula.subs({letter: at[letter] for letter in (n, k, a, M)}))
    caption = (
        f"One unit in training, at n = {size} and k = {active}. The output has {at[M]} gadgets."
    )
    plot(caption, plots.training, unit["history"], fitted["history"], bound)


@gap_lower_bound.check(controls=[Control("an error on every input", formula=SPOILED * n**2)])
@pytest.mark.parametrize(("size", "degree", "active"), [(12, 4, 2)])
@pytest.mark.case_limit(
    "the statement is evaluated whole for n ≤ 16 and k ≤ 3", lambda n, k: n <= 16 and k <= 3
)
@BIREG
def test_statement_on_a_trained_unit(size, degree, active, measure, exact):
    unit = measure(measured.train_one_layer, model="bireg", n=size, d=degree, k=active)
    if not exact.hypothesis("the output has a gadget", bool(unit["gadgets"])):
        exact.stalled("no output has a gadget")
        return
    trained = {A: list(map(Fraction, unit["weights"])), b: Fraction(unit["bias"])}
    exact.instance("the statement", at=values_of(unit, size, active, int) | trained)


@gap_lower_bound.check(controls=[Control("twice the bound", formula=2 * SPOILED)])
def test_a_unit_meets_the_bound(exact):
    """The paper's gadget among seven top nodes, and a unit that errs on one input pair of four."""
    at = dict(zip((W, V), bare_gadget(7), strict=True))
    at |= {A: [4, -1, 2, -3, 0, 0, 0], b: 0, g: [[1, 2, 3, 4]]}
    exact.instance("the statement", at=at | {n: 7, k: 2, a: 4, M: 1})


@gap_lower_bound.check(controls=[Control("order ρ", formula=SPOILED / rho)])
def test_derivation(formula, symbolic):
    symbolic.written(
        r"Add the same $k - 2$ non-ancestors to a gadget's four inputs. The labels stay and $b$ "
        r"shifts, so one of the four is misclassified. Each input meets the ancestors in its "
        r"pair alone, so these $M \binom{n-a}{k-2}$ quadruples are disjoint."
    )
    pair = k * (k - 1) / (n * (n - 1))
    symbolic.step(
        "A uniform $k$-set holds a given pair, and then misses the other ancestors, with chance",
        Eq(M * pair * binomial(n - a, k - 2) / binomial(n - 2, k - 2), formula),
    )
    symbolic.written(r"By a union bound the last factor is $r \ge 1 - (k-2)(a-2)/(n-2)$.")
    symbolic.step(
        "The product is at least the second bound",
        Implies(
            And(4 <= a, a <= n, 0 <= r, r >= 1 - (k - 2) * (a - 2) / (n - 2)), M * pair * r >= BOUND
        ),
    )
    symbolic.step(
        "The worst case is one gadget and two active inputs",
        Implies(rho * a <= Rational(1, 10), BOUND >= Rational(9, 20) * rho**2),
    )
    symbolic.conclude("Each quadruple holds an error, and all $k$-sets are equally likely.")
