"""Evidence in exact arithmetic: comparisons without tolerance, and certificates."""

from operator import eq, ge, gt, le, lt
from typing import Any

import numpy as np
import sympy

from porism.checks import arrays, certificates, decisions, hypotheses
from porism.checks.calculation import Calculation, Steps
from porism.checks.formulas import Values, exact_number, latex_of, require_values, substitute
from porism.checks.instances import Instances
from porism.checks.points import with_sizes
from porism.checks.trial import outcome_of, truth_value
from porism.ledger.evidence import Comparison, Covers, Kind, Outcome
from porism.recheck.kinds import Rejected

RELATIONS = {"=": sympy.Eq, "≤": sympy.Le, "≥": sympy.Ge, "<": sympy.Lt, ">": sympy.Gt}
ON_INTEGERS = {"=": eq, "≤": le, "≥": ge, "<": lt, ">": gt}
REACHES = (Covers.STEP, Covers.INSTANCE, Covers.ANALOGUE, Covers.STATEMENT)
LONGEST_SHOWN = 60


class Exact(Instances):
    """Floats are refused. Each result is a mere step unless `covers=` says more."""

    kind = Kind.EXACT

    def equal(self, label: str, found: Any, claimed: Any, **options: Any) -> bool:
        return self._compare(label, found, "=", claimed, **options)

    def at_most(self, label: str, found: Any, bound: Any, **options: Any) -> bool:
        return self._compare(label, found, "≤", bound, **options)

    def at_least(self, label: str, found: Any, bound: Any, **options: Any) -> bool:
        return self._compare(label, found, "≥", bound, **options)

    def below(self, label: str, found: Any, bound: Any, **options: Any) -> bool:
        return self._compare(label, found, "<", bound, **options)

    def above(self, label: str, found: Any, bound: Any, **options: Any) -> bool:
        return self._compare(label, found, ">", bound, **options)

    def holds(self, label: str, result: bool, *, detail: str = "", **options: Any) -> bool:
        """The yes or no of an exact computation of your own, such as an enumeration."""
        outcome = outcome_of(truth_value(result, label))
        return self._conclude(label, outcome, detail=detail, **options)

    def instance(self, label: str, *, at: Values) -> bool:
        """The claim itself at these values: its hypotheses, then its conclusion."""
        return self._evaluate(label, _exact_values(at))

    def calculation(self, steps: Steps, /, *, unsettled: str, **values: Any) -> Calculation:
        """The last value that `steps(**values)` yields, to compare in place of a number.

        If that refutes the claim, the report's script is the source of `steps` with these values,
        and ends with “This script does not settle `unsettled`”.
        """
        return Calculation(steps, values, unsettled)

    def certificate(
        self, label: str, kind: str, *, instance: Any, conclusion: Any, proof: Any, **options: Any
    ) -> bool:
        """Verify a certificate with `porism recheck`'s checker, and put it in the report."""
        try:
            name, finding = certificates.attach(
                self._trial, kind, instance=instance, conclusion=conclusion, proof=proof
            )
        except Rejected as rejection:
            # A bad certificate is a gap: it does not show that its conclusion is false.
            self._record(label, Covers.STEP, Outcome.DISAGREES, detail=f"rejected: {rejection}")
            return False
        assumed = "".join(f" Assumes: {assumption}" for assumption in finding.assumes)
        detail = finding.establishes + assumed
        return self._conclude(label, Outcome.AGREES, detail=detail, certificate=name, **options)

    def _compare(
        self,
        label: str,
        found: Any,
        relation: str,
        claimed: Any,
        *,
        at: Values | None = None,
        covers: str = "step",
    ) -> bool:
        calculation = found if isinstance(found, Calculation) else None
        found = calculation.result if calculation else found
        self._notice(found, claimed)
        values = _exact_values(at or {})
        sized = with_sizes(values)
        left, right = _entries(found, sized), _entries(claimed, sized)
        if left.size == 0 or (right.ndim and right.shape != left.shape):
            raise ValueError(f"'{label}' cannot compare shape {left.shape} with {right.shape}")
        if calculation and left.ndim:
            raise ValueError(f"the calculation for '{label}' must end in a single number")
        pairs = list(zip(left.ravel(), np.broadcast_to(right, left.shape).ravel(), strict=True))
        outcomes = [_relate(a, relation, b) for a, b in pairs]
        outcome = min(outcomes, key=[Outcome.DISAGREES, Outcome.INCONCLUSIVE, Outcome.AGREES].index)
        a, b = pairs[outcomes.index(outcome)]
        comparison = Comparison(
            relation=relation, measured=_short(a), predicted=_short(b), entries=len(pairs)
        )
        agrees = self._conclude(
            label,
            outcome,
            at=values,
            covers=covers,
            latex=latex_of(claimed),
            comparison=comparison,
            stalled=outcome is Outcome.INCONCLUSIVE,
        )
        if calculation:
            self._trial.calculations.append((self._trial.evidence[-1], calculation, b))
        return agrees

    def _conclude(
        self,
        label: str,
        outcome: Outcome,
        *,
        at: Values | None = None,
        covers: str = "step",
        detail: str = "",
        **fields: Any,
    ) -> bool:
        at = _exact_values(at or {})
        claim = self._trial.statement
        is_witness = covers == Covers.STATEMENT
        if is_witness and (claim.form != "existence" or claim.is_formal):
            raise ValueError(
                "exact evidence covers a whole statement only as the witness of a claim in prose "
                "with form='existence'"
            )
        reach = self._reach(Covers.INSTANCE if is_witness else covers, REACHES)
        found = self._admission(reach, at)
        if is_witness and found.untested:
            raise ValueError(
                f"'{label}' would settle the claim, so it must meet the hypotheses: "
                f"at= does not let {', '.join(found.untested)} be tested"
            )
        if is_witness:
            reach = Covers.STATEMENT if outcome is Outcome.AGREES else Covers.STEP
        self._record_at(label, reach, outcome, at, found, detail=detail, **fields)
        return outcome is Outcome.AGREES


def _exact_values(at: Values) -> Values:
    """A number as sympy's; an array as it is, once it is known to hold no float."""
    for x, value in at.items():
        if arrays.rounding(value):
            raise TypeError(f"exact evidence takes integers and fractions, and {x} has floats")
    return {
        x: exact_number(value) if hypotheses.is_number(x) and not np.ndim(value) else value
        for x, value in at.items()
    }


def _entries(value: Any, at: Values) -> np.ndarray[Any, Any]:
    def entry(raw: Any) -> sympy.Expr:
        if (number := exact_number(raw)).is_Rational:
            return number
        require_values(number, at)
        number = substitute(number, at)
        if number.has(sympy.nan, sympy.zoo) or number.is_infinite:
            raise ValueError(f"{raw} is undefined at {at}")
        return number

    if np.ma.is_masked(value):
        raise ValueError("exact evidence takes no masked entries: compare value.compressed()")
    nested = np.array(_nested(value), dtype=object)
    return np.array([entry(raw) for raw in nested.ravel()], dtype=object).reshape(nested.shape)


def _nested(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_nested(part) for part in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _relate(a: sympy.Expr, relation: str, b: sympy.Expr) -> Outcome:
    if a.is_Rational and b.is_Rational:
        return outcome_of(ON_INTEGERS[relation](a.p * b.q, b.p * a.q))
    return decisions.outcome(decisions.decide_once(RELATIONS[relation](a, b, evaluate=False)))


def _short(number: sympy.Expr) -> str:
    """The number itself if a reader can take it in, else its leading digits."""
    huge = any(max(abs(r.p), r.q).bit_length() > 400 for r in number.atoms(sympy.Rational))
    if not huge and len(text := str(number)) <= LONGEST_SHOWN:
        return text
    return f"{number.evalf(20)}…"
