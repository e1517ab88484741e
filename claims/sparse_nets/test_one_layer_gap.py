"""One threshold layer cannot imitate two."""

from math import comb

import pytest
import sympy
from sympy import And, Eq, Not, Rational, binomial

from claims.sparse_nets.setting import from_paper, k, label, n, rho
from fixtures.sparse_nets.gadgets import draw_training
from porism import Claim, Control

A1, A2, A3, A4, b = sympy.symbols("A_1:5 b")
a, M, j, r = sympy.symbols("a M j r")

OFF = A1 + A2 + b <= 0, A3 + A4 + b <= 0
ON = A1 + A4 + b > 0, A2 + A3 + b > 0

gap_gadget = Claim(
    "sparse_nets.gap-gadget",
    title="No threshold unit is off on 1100 and 0011 but on for 1001 and 0110",
    states=Not(And(*OFF, *ON)),
    original=(
        r"The gadget: an output has positive parents $\mathrm{sgn}(u_1 - u_2)$ and "
        r"$\mathrm{sgn}(u_3 - u_4)$. The paper's second inequality is printed with $< 0$, a "
        r"harmless misprint for $> 0$."
    ),
    source=from_paper("Lemma 10"),
    expect="proved",
)


@gap_gadget.check(controls=[Control("only three of the inputs", states=Not(And(*OFF, ON[0])))])
def test_for_all_weights(symbolic):
    symbolic.prove()


@gap_gadget.check(
    controls=[Control("absolute weights", fixtures={"gadget_output": "positive_output"})]
)
@pytest.mark.parametrize(
    "sizes",
    [{"model": "er", "n": 1000, "d": 8}, {"model": "bireg", "n": 200, "d": 6}],
    ids=label,
)
def test_in_random_nets(gadget_output, exact):
    """Search a random two-layer net for the gadget, and have cvxpy prove its output inseparable.

    The linear program is solved on the gadget's four inputs, and again on all pairs of ancestors.
    """
    for inputs in ("gadget", "all pairs"):
        found = gadget_output[inputs]
        if exact.holds(f"{inputs}: Farkas multipliers exist", bool(found["multipliers"])):
            exact.certificate(
                f"{inputs}: the multipliers, rechecked in rationals",
                "threshold-farkas",
                instance={"layers": gadget_output["layers"], "inputs": found["inputs"]},
                conclusion={"labels": found["labels"]},
                proof={"multipliers": found["multipliers"]},
                covers="instance",
            )


BOUND = M * rho**2 * (1 - 1 / k) * (1 - rho * a)
CONSTANT = Rational(9, 20)
SIZES = [a >= 4, Eq(rho, k / n), rho * a <= 1]

gap_lower_bound = Claim(
    "sparse_nets.gap-lower-bound",
    title="Where two layers form a gadget, any one threshold layer errs with probability Ω(ρ²)",
    states=(
        r"On a uniform $k$-set $h$, every $\mathrm{sgn}(Ah + b)$ differs from that output with "
        r"probability at least $$\formula,$$ which is at least $0.45\rho^2$ if $\rho a \le 0.1$."
    ),
    formula=BOUND,
    given=[
        "An output of a two-layer net has $a$ ancestors among the $n$ top nodes, and $M$ gadgets "
        "with no input in common.",
        k >= 2,
        *SIZES,
    ],
    domains=dict.fromkeys([n, k, a, M], sympy.Naturals),
    original=(
        r"For $\rho d^2 \ll 1$ the paper gives the order $\Omega(\rho^2)$; the constant is ours. "
        r"An output has about $d^2$ ancestors."
    ),
    uses=["sparse_nets.gap-gadget"],
    source=from_paper("Lemma 10"),
    bound="lower",
    expect="derived",
    headline=True,
)


@gap_lower_bound.check(
    controls=[
        Control("order ρ", formula=BOUND / rho),
        Control("no factor 1 − 1/k", formula=M * rho**2 * (1 - rho * a)),
    ]
)
def test_derivation(formula, symbolic):
    """Count the inputs that the gadgets spoil."""
    symbolic.written(
        r"Add the same $k - 2$ non-ancestors to a gadget's four inputs. The labels stay and $b$ "
        r"shifts, so one of the four is misclassified. Each input meets the ancestors in its "
        r"pair alone, so these $M \binom{n-a}{k-2}$ quadruples are disjoint."
    )
    pair = k * (k - 1) / (n * (n - 1))
    symbolic.step(
        "A uniform $k$-set holds a given pair with probability",
        Eq(binomial(n - 2, k - 2) / binomial(n, k), pair),
    )

    def avoid(draws):
        return 1 - draws * (a - 2) / (n - 2)

    symbolic.step(
        r"Its next $j$ members miss the other ancestors with probability "
        r"$r \ge 1 - j(a-2)/(n-2)$, by induction from $j = 0$",
        r * (n - a - j) / (n - 2 - j) >= avoid(j + 1),
        assume=[0 <= j, j <= k - 3, r >= avoid(j)],
    )
    symbolic.step("The product is at least the bound", M * pair * avoid(k - 2) >= formula)
    symbolic.conclude("Each quadruple holds an error, and all $k$-sets are equally likely.")


@gap_lower_bound.check(controls=[Control("k = 1", given=[Eq(k, 1), *SIZES])])
def test_constant(formula, symbolic):
    """The worst case is one gadget and two active inputs."""
    symbolic.step(
        "The bound is of order ρ²", formula >= CONSTANT * rho**2, assume=[10 * rho * a <= 1]
    )


@gap_lower_bound.check(
    controls=[
        Control("absolute weights", fixtures={"imitation": "positive_imitation"}),
        Control(
            "a single active input",
            fixtures={"imitation": "single_input_imitation"},
            cases=["*n320*"],
        ),
    ]
)
@pytest.mark.parametrize(
    "sizes",
    [
        {"model": "bireg", "n": 200, "d": 6, "k": 2},
        {"model": "bireg", "n": 320, "d": 4, "k": 2},
        {"model": "bireg", "n": 60, "d": 4, "k": 3},
    ],
    ids=label,
)
def test_trained_layer_does_not_beat_it(
    formula, sizes, imitation, positive_imitation, numeric, plot
):
    """Full-batch Adam on every $k$-set, judged by its best step. With absolute weights the output
    is an OR, and the same training fits it."""
    size, active, ancestors = sizes["n"], imitation["k"], imitation["ancestors"]
    density, fewest = Rational(active, size), min(imitation["errors"])
    at = {n: size, k: active, a: ancestors, M: imitation["gadgets"], rho: density}
    rate = fewest / imitation["inputs"]
    numeric.at_least("error rate", rate, formula, at=at, atol=0)
    if 10 * density * ancestors <= 1:
        numeric.at_least("error rate, against the constant", rate, CONSTANT * rho**2, at=at, atol=0)
    if active >= 2:
        quadruples = imitation["gadgets"] * comb(size - ancestors, active - 2)
        numeric.at_least("errors, against the disjoint quadruples", fewest, quadruples, atol=0)
    plot(
        f"Training one layer on all {imitation['inputs']:,} inputs, with n = {size} and "
        f"k = {active}. The output has {imitation['gadgets']} disjoint gadgets.",
        draw_training,
        imitation["errors"],
        positive_imitation["errors"],
        float(formula.subs(at)) * imitation["inputs"],
    )
