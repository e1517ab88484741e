"""For a user's own case: whether each hypothesis holds there, and by how much one is missed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import sympy
from sympy.core.relational import Relational

from porism.cases.parameter import as_number
from porism.cases.typed import spelling
from porism.checks.formulas import Values, floats, truth
from porism.checks.hypotheses import conditions, is_number, rounding_in
from porism.checks.trial import Trial
from porism.declare.statement import Statement
from porism.language import And, Eq
from porism.ledger.records import Hypothesis
from porism.prover.syntax.typesetting import typeset_object


def by_symbol(claim: Statement, values: Mapping[str, Any]) -> Values:
    """Those of a case's numbers that bear the name of one of the claim's symbols."""
    numbers = {spelling(n): as_number(v) for n, v in values.items() if isinstance(v, str | Real)}
    found = {x: numbers.get(spelling(str(x))) for x in claim.variables if is_number(x)}
    return {x: sympy.Rational(number) for x, number in found.items() if number is not None}


def standings(trial: Trial) -> Iterator[Hypothesis]:
    """Of the hypotheses in formulas, then in words. A domain is listed only if it is left."""
    found: dict[str, list[Hypothesis]] = {}
    for claim, at, tolerance in trial.points or [(trial.statement, trial.known, {})]:
        for _, condition in conditions(claim, at):
            standing = _standing(condition, at, **tolerance)
            if standing.holds is False or condition in claim.assumptions:
                found.setdefault(standing.text, []).append(standing)
    for same in found.values():
        yield min(same, key=lambda standing: [False, True, None].index(standing.holds))
    tested = {hypothesis.text for hypothesis in trial.hypotheses}
    for words in trial.statement.given:
        if isinstance(words, str) and words not in tested:
            yield Hypothesis(words, None, "It is in words, so it is the check's part to meet it.")


def _standing(condition: Any, at: Values, rtol: float = 0.0, atol: float = 0.0) -> Hypothesis:
    def holds(part: Any) -> Any:
        return truth(part, at, rtol=max(rtol, rounding_in(part, at)), atol=atol)

    text = f"${typeset_object(condition)}$"
    try:
        if holds(condition).all():
            return Hypothesis(text, True, "")
    except ValueError:
        return Hypothesis(text, None, "The check gives no values at which it can be evaluated.")
    return Hypothesis(text, False, _miss(condition, at, holds))


def _miss(condition: Any, at: Values, holds: Callable[[Any], Any]) -> str:
    """Of the first inequality or equation that fails, at its worst entry."""
    with suppress(ValueError, TypeError):
        if isinstance(condition, And | sympy.And):
            failing = (part for part in condition.args if not holds(part).all())
            return _miss(next(failing), at, holds)
        if isinstance(condition, sympy.Contains):
            values, met = np.broadcast_arrays(floats(condition.args[0], "it", at), holds(condition))
            return f"it is {values[~met][0]:.6g}"
        if isinstance(condition, Relational | Eq):
            sides = np.broadcast_arrays(*(floats(side, "a side", at) for side in condition.args))
            gaps = np.where(holds(condition), -1, np.abs(sides[0] - sides[1]))
            left, right = (side.flat[gaps.argmax()] for side in sides)
            return f"missed by {gaps.max():.4g}: the sides are {left:.6g} and {right:.6g}"
    return ""
