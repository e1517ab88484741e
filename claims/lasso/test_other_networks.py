"""The reviewers' doubts that the Lasso says anything about other networks and penalties."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sympy import Abs, Rational

from claims.lasso.setting import PARAMETERS, r, s, t
from claims.lasso.sources import AFTER_THE_REVIEWS
from fixtures.lasso.calculations import distance_to_atoms
from fixtures.lasso.cases import BETA, DIAMOND, SETS, Data
from fixtures.lasso.optima import certify_lasso, certify_optimum, dictionary
from porism import Claim, Control
from porism.language import Implies

pytestmark = PARAMETERS

W = Fraction(4, 5)
# Each layer is (weights with one row a unit, biases).
TWO_UNITS = [([[W, 0], [0, W]], [0, 0]), ([[W, W]], [-2 * W**2]), ([[1 / W**2]], [0])]
ONE_UNIT = [([[W, 0]], [0]), ([[W]], [-(W**2)]), ([[1 / W**2]], [0])]
TWO_LAYERS = [([[W, 0], [0, W]], [0, 0]), ([[W, W]], [-1])]

standard = Claim(
    "lasso.standard-equals-narrow",
    title="The chain Lasso also solves the training of standard three-layer networks",
    states=(
        r"No fully connected $|\cdot|$ network of depth 3 has an objective below $P_3$. Its "
        r"penalty is $\beta/3$ times the cubed $\ell_1$ norms either of each hidden unit's "
        r"incoming weights and each output weight, or of each weight matrix."
    ),
    note=(
        r"The Lasso does not cover standard networks, as the reviews say. On the grid $\{-2, "
        r"\dots, 2\}^2$, a network with three hidden units fits $\big||x_1| + |x_2| - 2\big|$ for "
        r"less than any sum of chains."
    ),
    source=AFTER_THE_REVIEWS,
    expect="refuted",
)


@standard.check(
    controls=[
        Control("one unit in each layer", holds=True, values={"layers": ONE_UNIT}),
        Control("two layers", holds=True, values={"layers": TWO_LAYERS}, cases=["per-unit"]),
    ]
)
@pytest.mark.parametrize("charged", ["per-unit", "per-matrix"])
def test_on_a_diamond(charged, optimum, exact, layers=TWO_UNITS):
    signal, sizes, depth = DIAMOND.points, [], len(layers)
    for layer, (weights, biases) in enumerate(layers):
        weights = np.array(weights, dtype=object)
        signal = (abs(signal) if layer else signal) @ weights.T + biases
        by_unit = abs(weights).ravel() if layer == depth - 1 else abs(weights).sum(axis=1)
        sizes += [*by_unit] if charged == "per-unit" else [abs(weights).sum()]
    error = signal[:, 0] - DIAMOND.targets
    J = error @ error / 2 + BETA / depth * sum(size**depth for size in sizes)
    least = certify_optimum(exact, optimum(DIAMOND, depth))
    exact.at_least("its objective", J, least, covers="instance")


def under_weight_decay(key, where, note):
    return Claim(
        key,
        title=f"The dictionary stays complete under ordinary weight decay, {where}",
        states=r"With $\beta/L$ times the sum of all squared weights as the penalty, and "
        rf"{where}, networks of the dictionary's atoms still reach the least objective.",
        note=note,
        source=AFTER_THE_REVIEWS,
        expect="refuted",
    )


shallow_decay = under_weight_decay(
    "lasso.weight-decay-shallow",
    "at depth 2",
    "Weight decay rounds off the corners that make the dictionary finite. On three points in the "
    "plane, an oblique unit beats every combination of atoms.",
)


@shallow_decay.check(
    controls=[Control("a unit along an axis", holds=True, values={"unit": (1, 0)})]
)
def test_on_a_corner(symbolic, exact, unit=(Fraction(3, 5), Fraction(4, 5))):
    symbolic.written(
        r"On the points $(0,0)$, $(1,0)$ and $(0,1)$, take the targets of one unit of length 1 "
        r"with the output weight 1. Its objective is $\beta = 1/100$."
    )
    corner, decay = Data(((0, 0), (1, 0), (0, 1)), (0, *unit)), Fraction(1, 100)
    symbolic.step(
        r"An atom with coefficient $z = st$ costs at least $\beta|z|$ times its length "
        r"$r = \|u\|_2$",
        ((r * s) ** 2 + t**2) / 2 >= r * Abs(s * t),
    )
    # Rounding the lengths down keeps the Lasso rational, and a lower bound.
    columns = [
        g(corner.points) * 1000 / math.isqrt(int(10**6 * sum(x * x for x in g.u)))
        for g in dictionary(corner, 2)
    ]
    least = certify_lasso(exact, "A bound for the atoms", columns, corner.targets, decay).value
    J = decay / 2 * (sum(x * x for x in unit) + 1)
    exact.at_most("that bound, against the unit's objective", least, J, covers="instance")


deep_decay = under_weight_decay(
    "lasso.weight-decay-deep",
    "at depth 3 on the line",
    r"With three layers, weight decay charges $\beta|z|^{2/3}$ for an atom. That is concave, so "
    r"one chain outside the dictionary beats the mixture of atoms that replaces it.",
)


@deep_decay.check(controls=[Control("a kink on a data point", holds=True, values={"kink": 2})])
def test_on_a_kink_between_points(symbolic, exact, kink=Fraction(1, 2)):
    symbolic.written(
        r"On the points of S1, one chain with unit weights fits $|x - 1/2|$ with objective $\beta "
        r"= 10^{-6}$. To match it, a network of atoms would have to be nearly a single atom."
    )
    data, decay, error = SETS["S1"], Fraction(1, 10**6), Fraction(2, 1000)
    y, spread = abs(data.points[:, 0] - kink), max(data.inputs) - min(data.inputs)
    symbolic.step(
        r"Sizes $r$, $s$, $t$ cost at least $\beta|z|^{2/3}$, where $z = rst$",
        ((r**2 + s**2 + t**2) / 3) ** 3 >= (r * s * t) ** 2,
    )
    symbolic.step(
        "A loss of at most β puts any difference of two targets within ε = 0.002",
        Implies((s**2 + t**2) / 2 <= Rational(decay), Abs(s - t) <= Rational(error)),
    )
    exact.equal("the slope of the targets between 2 and 3", abs(y[2] - y[1]), 1)
    symbolic.written(
        r"So $\sum |z_j|^{2/3} \le 1$ and $\sum |z_j| \ge 1 - \varepsilon$. The largest $|z_j|$ is "
        r"then at least $(1 - \varepsilon)^3$, and the others add up to at most $3\varepsilon$. "
        r"Atoms differ by at most 5 on the data: $y$ is within $31\varepsilon$ of $\pm$ one atom."
    )
    reach = error * (1 + 6 * spread)
    distance = exact.calculation(
        distance_to_atoms,
        inputs=data.inputs,
        kink=kink,
        atoms=[(*g.u, g.a, *g.b) for g in dictionary(data, 3)],
        unsettled="that these are all the dictionary's atoms, nor that a network of atoms can "
        f"match the chain's objective β = {decay} only if one atom is within {reach} of the "
        "targets, which is the argument in the claim's other steps.",
    )
    exact.at_most("the distance to the nearest atom", distance, reach, covers="instance")
