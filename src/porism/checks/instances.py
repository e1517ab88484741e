"""Evaluate a claim itself, hypotheses and conclusion, at given values."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import sympy

from porism.checks import hypotheses, rounding
from porism.checks.formulas import Values, truth
from porism.checks.trial import BLUNT, Recorder, outcome_of
from porism.declare.statement import Statement
from porism.language import And, Exists, ForAll, Implies, Not
from porism.ledger.evidence import Covers

ONLY_NEARLY = "where it fails, the values meet the hypotheses only approximately"


class Instances(Recorder):
    def _evaluate(self, label: str, at: Values, *, rtol: float = 0.0, atol: float = 0.0) -> bool:
        if isinstance(self._trial.statement.conclusion, str):
            raise TypeError(f"'{label}' evaluates the claim, so its conclusion must not be prose")
        self._trial.was_given_formula = True
        opening = _Opening(at)
        claim = opening.of(self._trial.statement)
        found = self._admission(Covers.INSTANCE, at, claim, rtol=rtol, atol=atol)
        named = {"rtol": rtol, "atol": atol}
        within = ", ".join(f"{name} {value:g}" for name, value in named.items() if value)
        notes = ["the statement itself was evaluated" + (f", with {within}" if within else "")]
        if found.is_mixed:
            outside, failed = (~found.inside).sum(), ", ".join(found.failed)
            notes.append(f"left out: {outside} of {found.inside.size} points fail {failed}")
            at = hypotheses.only(at, found.inside)
            found = dataclasses.replace(found, inside=np.array(True), failed=())

        holds = truth(claim.conclusion, at, rtol=rtol, atol=atol, lenient=True)
        unsteady = np.array(False)
        if rtol or atol:
            unsteady = rounding.unsteady(claim.conclusion, at, holds, rtol=rtol, atol=atol)
            if not self._trial.is_control:
                # Where only the tolerance or an overflow fails it, it lends no support either.
                exactly = rounding.holds_exactly(claim.conclusion, at, unsteady | ~holds)
                holds, unsteady = holds | (exactly & unsteady), unsteady ^ exactly
        agrees = bool(holds.all())
        if holds.ndim and not agrees:
            notes.append(f"it fails at {(~holds).sum()} of {holds.size} points")
        reservation = ""
        if agrees and rtol >= 1:
            reservation = "it cannot fail with an rtol of 1 or more"
        elif agrees and rounding.is_lost_in(atol, claim.conclusion, at):
            reservation = BLUNT
        elif unsteady.any() and (holds | unsteady).all():
            reservation = "rounding or the tolerance decides it at some of these values"
        elif agrees and _is_a_tie(claim.conclusion, at, rtol, atol):
            reservation = "a strict inequality in it is within the tolerance of failing"
        elif opening.witnesses and not agrees:
            reservation = f"another {', '.join(opening.witnesses)} might do"
        elif (rtol or atol) and not (agrees or self._trial.is_control or found.failed):
            known = {**self._trial.known, **at}
            reservation = "" if _fails_inside(claim, known, ~holds & ~unsteady) else ONLY_NEARLY
        outcome, detail = outcome_of(agrees), "; ".join(notes)
        self._record_at(
            label, Covers.INSTANCE, outcome, at, found, detail=detail, reservation=reservation
        )
        return agrees


def _is_a_tie(conclusion: Any, at: Values, rtol: float, atol: float) -> bool:
    """Whether it holds everywhere only if strict inequalities are let pass."""
    if not (rtol or atol) or truth(conclusion, at, rtol=rtol, atol=atol).any():
        return False
    return bool(truth(conclusion, at, rtol=rtol, atol=atol, lenient=True).any())


def _fails_inside(claim: Statement, at: Values, fails: rounding.Mask) -> bool:
    """A tolerance lets a point in to lend support, and never to count against the claim.

    Rounding does too, unless it is all that leaves the conclusion undefined, as √(1 − x) at x ≈ 1.
    """
    inside = fails & hypotheses.admit(claim, at).inside
    rtol = hypotheses.rounding_in(claim.conclusion, at)
    with suppress(ValueError):
        if (inside & truth(Not(claim.conclusion), at, rtol=rtol, lenient=True)).any():
            return True
    for _, condition in hypotheses.conditions(claim, at):
        with suppress(ValueError):
            inside = inside & truth(condition, at)
    return bool(inside.any())


class _Opening:
    """A claim without the quantifiers of its conclusion whose variables are given values.

    The range of such a variable and a leading antecedent become hypotheses, so that values which
    fail them lend no support.
    """

    def __init__(self, at: Values) -> None:
        self._at = at
        self._needs: list[Any] = []
        self.witnesses: list[str] = []

    def of(self, claim: Statement) -> Statement:
        conclusion = self._opened(claim.conclusion, is_leading=True)
        given = (*claim.given, *self._needs)
        return dataclasses.replace(claim, states=conclusion, formula=None, given=given)

    def _opened(self, node: Any, *, is_leading: bool) -> Any:
        if isinstance(node, And | sympy.And):
            return And(*(self._opened(part, is_leading=False) for part in node.args))
        if isinstance(node, Implies | sympy.Implies):
            antecedent, consequent = node.args
            if not is_leading:
                return Implies(antecedent, self._opened(consequent, is_leading=False))
            self._needs += antecedent.args if isinstance(antecedent, And) else [antecedent]
            return self._opened(consequent, is_leading=True)
        if not isinstance(node, ForAll | Exists) or node.outermost_first[0][0] not in self._at:
            return node
        (x, *limits), *rest = node.outermost_first
        body = type(node)(node.args[0], *rest) if rest else node.args[0]
        if isinstance(node, ForAll):
            self._needs += _within(x, limits)
            return self._opened(body, is_leading=is_leading)
        self.witnesses.append(str(x))
        return And(*_within(x, limits), self._opened(body, is_leading=False))


def _within(x: Any, limits: Sequence[Any]) -> list[Any]:
    if len(limits) < 2:
        return [sympy.Contains(x, domain, evaluate=False) for domain in limits]
    first, last = limits
    with sympy.evaluate(False):
        return [sympy.Contains(x, sympy.Integers), sympy.Le(first, x), sympy.Le(x, last)]
