"""An atom is symmetric about its mirror, and again within each fold."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from sympy import Abs, Function, Sum

from claims.lasso.setting import ABSTRACT, Equal, a, i, k, on_sets, s
from fixtures.lasso.instances import SETS, dictionary
from porism import Claim, Control

u, v = Function("u"), Function("v")

symmetry = Claim(
    "lasso.multilevel-symmetry",
    title="An atom is symmetric about its mirror, and again within each fold",
    states=(
        r"An atom is unchanged by the reflection in its mirror. On a slab where $p_l$ is affine it "
        r"is unchanged by the reflection in $p_l = 0$, wherever the image stays in the slab."
    ),
    original="Greater depth enables multilevel symmetries: symmetries within symmetries.",
    note="The symmetry belongs to single chains. A sum with different mirrors need not have any.",
    source=ABSTRACT,
    expect="derived",
)


@pytest.fixture
def image():
    """How many times its distance from the plane a point is moved."""
    return 2


@symmetry.check(controls=[Control("a projection for the reflection", values={"image": 1})])
def test_for_all_atoms(image, symbolic):
    """On the slab $p_l = \\pm(u \\cdot x - a)$ for some $a$, and $x$ has coordinates $v(i)$."""
    level, square = Sum(u(i) * v(i), (i, 1, k)), Sum(u(i) ** 2, (i, 1, k))
    moved = Sum(u(i) * (v(i) - s * u(i)), (i, 1, k))
    linear = symbolic.induction(
        "A move by $-su$ lowers the level", Equal(moved, level - s * square), on=k, start=1
    )
    symbolic.step(
        "The reflection negates $p_l$, which the next activation hides",
        Equal(Abs(moved - a), Abs(level - a)),
        assume=[Equal(s * square, image * (level - a))],
        domains={k: sympy.Naturals},
        using=[linear],
    )
    symbolic.conclude("The later layers see only $|p_l|$. For $l = 1$ the slab is all of space.")


@pytest.fixture
def companion():
    """A function that controls add to each atom."""
    return lambda points: 0


@symmetry.check(
    controls=[
        Control(
            "plus an atom with another mirror",
            values={"companion": lambda points: abs(points[:, 0] - Fraction(1, 7))},
        )
    ]
)
@on_sets(["S2", "S3"], [4])
def test_on_dictionary_atoms(name, depth, companion, exact):
    """Two points on either side of each mirror of 40 atoms, within its slab."""
    atoms, differences = dictionary(SETS[name], depth), []
    for atom in (atoms[j] for j in range(40)):
        normal, layers = np.array(atom.u), atom.mirrors()
        along = normal / (normal @ normal)
        anywhere = SETS[name].points[1]
        for l, levels in enumerate(layers):
            walls = [wall for earlier in layers[:l] for wall in earlier]
            for level, depth_in_slab in product(levels, (Fraction(1, 3), 1)):
                room = min((abs(level - wall) for wall in walls), default=20)
                foot = anywhere + (level - anywhere @ normal) * along
                pair = np.array([foot + side * depth_in_slab * room * along for side in (1, -1)])
                left, right = atom(pair) + companion(pair)
                differences.append(abs(left - right))
    exact.equal("the largest difference", max(differences), 0, covers="instance")
