"""Keep the errors of floating point from deciding a relation, in either direction."""

from contextlib import suppress
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from porism.checks import hypotheses
from porism.checks.formulas import MAX_EXACT_ENTRIES, NUDGE, Values, floats, truth
from porism.checks.points import Point
from porism.prover.bridges.arrays import Arrays
from porism.prover.oracles.values import Unknown

Mask = NDArray[np.bool_]


def unsteady(relation: Any, at: Values, holds: Mask, *, rtol: float, atol: float) -> Mask:
    """The points at which other roundings give the other answer, as in (eˣ − 1)/x near 0."""
    point, turned = Point(relation, at), np.zeros(holds.shape, dtype=bool)
    with suppress(Unknown), np.errstate(all="ignore"):
        for nudge in (NUDGE, -NUDGE) if point.entries <= MAX_EXACT_ENTRIES else ():
            evaluator = Arrays(rtol, atol, point.exact, nudge).at(point.in_floats())
            true, false = evaluator.truths(point.term)
            turned = turned | np.where(holds, false, true)
    return turned


def holds_exactly(relation: Any, at: Values, where: Mask) -> Mask:
    """At which of these points it is true with no tolerance, of the numbers as they print."""
    chosen = np.broadcast_to(where, np.broadcast_shapes(where.shape, hypotheses.points(at)))
    found = np.zeros(chosen.shape, dtype=bool)
    if chosen.any():
        with suppress(ValueError):
            found[chosen] = truth(relation, hypotheses.only(at, chosen))
    return found


def is_lost_in(atol: float, relation: Any, at: Values) -> bool:
    """Whether both sides are so small that the tolerance would pass 0 in place of either."""
    with suppress(ValueError, TypeError):
        if atol and isinstance(relation, sympy.core.relational.Relational):
            sides = (np.abs(floats(side, "a side", at)) for side in relation.args)
            return all(side.any() and (side <= atol).all() for side in sides)
    return False
