"""Climb by small exact steps, which keep the structure of a matrix and need no slopes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf

import numpy as np
from flint import fmpq

from porism.prover.bridges.arrays import as_float
from porism.prover.bridges.grids import Array
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Undefined, Unknown
from porism.prover.refute.cells import Instance
from porism.prover.refute.mending import least_eigenvalue
from porism.prover.terms.core import Term
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.shapes import is_matrix

STARTS = 6
STEPS = 50
MAX_COUNT = 40
TIE = 1e-12


def stepped(examples: Sequence[Instance], meets: Callable[[Instance], bool]) -> Iterator[Instance]:
    """Where the closest calls lead. A tie is no start, since it is most often 0 = 0."""
    climbers = [(margin, start) for start in examples if TIE < (margin := _margin(start)) < inf]
    for turn in range(3):  # The half that has come closest goes on.
        climbers = sorted(climbers, key=lambda pair: pair[0])[: -(-STARTS >> turn)]
        for place, (margin, instance) in enumerate(climbers):
            for _ in range(STEPS << turn):
                if instance.effort.left < 0:
                    return
                moved = _beside(instance)
                if (found := _margin(moved)) < margin and meets(moved):
                    if found > TIE:
                        margin, instance = found, moved
                    else:
                        yield moved
            climbers[place] = margin, instance


def _beside(instance: Instance) -> Instance:
    moved, pick = instance.copy(), instance.effort.random
    blocks = list(dict.fromkeys(tuple(instance.block(cell)) for cell in instance.cells))
    if not blocks:
        return moved
    cell, sign = pick.choice(block := pick.choice(blocks)), pick.choice((1, -1))
    step, value = fmpq(sign, 2 ** pick.randint(0, 6)), moved[cell]
    if cell[0] in instance.goal.integers:
        moved.cells[cell] = min(value + sign * pick.choice((1, 1, 2, 4)), fmpq(MAX_COUNT))
    elif len(block) > 1 and pick.random() < 0.7:
        toward = instance.cells if pick.random() < 0.5 else instance.redrawn(cell)
        moved.cells.update({each: moved[each] + step * toward[each] for each in block})
    else:
        moved.cells[cell] += step * (value if value and pick.random() < 0.7 else 1)
    return moved


def _margin(instance: Instance) -> float:
    """The least slack, relative to the size of the sides. It is a guide, and decides nothing."""
    budget.check()
    margins, evaluator = [inf], instance.evaluator()
    for bound in conjuncts(instance.goal.statement):
        if bound.op in ("le", "lt", "mle", "mlt"):
            with suppress(Undefined, Unknown):
                lower, upper = _sides(bound, evaluator)
                scale = np.abs(lower).max() + np.abs(upper).max() + 1e-30
                margins.append(least_eigenvalue((upper - lower) / scale))
    return min(margins)


def _sides(relation: Term, evaluator: Evaluator) -> list[Array]:
    """In floats, and a number as a matrix of one entry."""
    values = map(evaluator.value if is_matrix(relation.args[0]) else evaluator.real, relation.args)
    rows = (value.tolist() if is_matrix(relation.args[0]) else [[value]] for value in values)
    return [np.array([list(map(as_float, row)) for row in side]) for side in rows]
