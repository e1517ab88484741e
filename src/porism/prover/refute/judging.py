"""Whether an instance meets the hypotheses of its goal, and whether the statement holds there."""

import numpy as np
from flint import ctx

from porism.prover.bridges.arrays import Arrays
from porism.prover.bridges.complexes import PRINCIPAL
from porism.prover.bridges.recognising import Recognising
from porism.prover.oracles.balls import BALLS, Balls
from porism.prover.oracles.values import Truth, Undefined, Unknown
from porism.prover.refute.cells import Instance
from porism.prover.refute.climbing import FLOAT_WORK, in_floats
from porism.prover.refute.goals import is_endless
from porism.prover.terms.core import QUANTIFIERS, Term
from porism.prover.terms.traversal import substitute, subterms

FAILURES = (Truth.FALSE, Truth.UNDEFINED)


class Judge:
    def __init__(self) -> None:
        self.closer_looks = 0  # so many more near ties get thousands of bits, and normal forms

    def conclusion(self, instance: Instance) -> Truth:
        statement = instance.goal.statement
        if "mean" in statement.ops and _plainly_holds(instance):
            return Truth.TRUE
        return self._truth(instance, statement)

    def is_disputed(self, instance: Instance) -> bool:
        """Only what also fails in sympy's complex reading of sqrt(-1) is beyond dispute."""
        statement = instance.goal.statement
        if self._truth(instance, statement) is not Truth.UNDEFINED:
            return False
        return self._truth(instance, statement, PRINCIPAL) not in FAILURES

    def hypotheses(self, instance: Instance) -> Truth:
        """The endless ones are checked on the closed terms, as the kernel will."""
        point, result = None, Truth.TRUE
        if not instance.is_in_domains:
            return Truth.FALSE
        for hypothesis in instance.goal.constraints:
            if has_endless(hypothesis):
                point = point or instance.closed()
                closed = substitute(hypothesis, point)
                instance.effort.left -= 5 * closed.size
                found = instance.evaluator().truth(closed)
            else:
                found = self._truth(instance, hypothesis)
            if found in FAILURES:
                return found
            result = result if found is Truth.TRUE else found
        return result

    def _truth(self, instance: Instance, formula: Term, numbers: Balls = BALLS) -> Truth:
        for precision in (64, 320, 4096)[: 3 if self.closer_looks > 0 else 2]:
            with ctx.workprec(precision):
                evaluator = instance.evaluator()
                evaluator.numbers = numbers
                found = evaluator.truth(formula)
            if found is not Truth.UNKNOWN or evaluator.work.steps < 0:
                return found
        if self.closer_looks <= 0:
            return found
        with ctx.workprec(320):
            exactly = Recognising({}, numbers)
            found = exactly.truth(substitute(formula, instance.closed()))
        self.closer_looks -= found not in FAILURES  # A failure is looked at again, to shrink it.
        return found


def has_endless(formula: Term) -> bool:
    return not QUANTIFIERS.isdisjoint(formula.ops) and any(
        map(is_endless, subterms(formula, inside=True))
    )


def _plainly_holds(instance: Instance) -> bool:
    """Floats go through the outcomes of a law a thousand times faster than fractions."""
    for x in instance.goal.variables:  # Draw the entries that it may ask for.
        for place in np.ndindex(*[min(instance.length, 8)] * int(x.value)):
            instance[x, tuple(index + 1 for index in place)]
    arrays = Arrays(rtol=1e-12, exact=frozenset(instance.goal.integers), work=FLOAT_WORK)
    try:
        with np.errstate(all="ignore"):
            at = in_floats(instance, [], np.zeros((0, 1)), arrays)
            return bool(np.all(at.truths(instance.goal.statement).true))
    except (Undefined, Unknown):
        return False
    finally:
        instance.effort.left -= 200 + (FLOAT_WORK - max(arrays.work, 0)) // 150
