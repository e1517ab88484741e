"""One call of a check, for the claim itself or for a control, and what it records."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import msgspec
import numpy as np
import sympy

from porism.checks import hypotheses
from porism.checks.assumptions import Step
from porism.checks.calculation import Calculation
from porism.checks.formulas import Values, shown
from porism.checks.hypotheses import Admission
from porism.declare.premise import Premise
from porism.declare.statement import Statement
from porism.ledger.evidence import Covers, Evidence, Kind, Outcome
from porism.ledger.records import Figure, Hypothesis
from porism.prover import Decision

BLUNT = "it cannot fail, since its tolerance would pass 0 and twice the predicted value alike"
WIDE_MARGIN = "it cannot fail, since its margin would pass 0 and twice the predicted value alike"


def drawn(draw: Callable[..., object], /, *data: Any, **named: Any) -> str:
    from porism.checks.plots import render  # matplotlib is slow to load

    return render(draw, *data, **named)


@dataclass(eq=False)
class Trial:
    statement: Statement
    is_control: bool = False
    keeps_hypotheses: bool = True  # a control may leave them on purpose
    uses: tuple[str, ...] = ()
    lemmas: tuple[Premise, ...] = ()
    has_coq_proof: bool = False  # then nothing rests on a written argument
    render: Callable[..., str] = drawn
    relied_on: set[Any] = field(default_factory=set)  # the claims that its steps took as premises
    steps: list[Step] = field(default_factory=list)
    was_given_formula: bool = False  # as an argument, or inside the statement
    names_formula: bool = False  # it handed a recorder the formula, wherever it had that from
    known: Values = field(default_factory=dict)  # of the user's own case, where at= is silent
    points: list[tuple[Statement, Values, dict[str, float]]] = field(default_factory=list)  # tested
    evidence: list[Evidence] = field(default_factory=list)
    decisions: list[tuple[Evidence, Decision]] = field(default_factory=list)
    # each with the value that it was compared with
    calculations: list[tuple[Evidence, Calculation, sympy.Expr]] = field(default_factory=list)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    certificates: dict[str, str] = field(default_factory=dict)  # file name -> text

    def variant(self, statement: Statement, *, keeps_hypotheses: bool = True) -> "Trial":
        """A fresh call of the same check, for a control or a mutant."""
        return Trial(statement, True, keeps_hypotheses, self.uses, self.lemmas, self.has_coq_proof)

    def with_formula(self, formula: sympy.Basic) -> "Trial":
        return self.variant(dataclasses.replace(self.statement, formula=formula))

    def plot(self, caption: str, draw: Callable[..., object], /, *data: Any, **named: Any) -> None:
        """Add the picture that `draw(figure, *data, **named)` makes. Controls draw nothing."""
        if not self.is_control:
            self.figures.append(Figure(caption=caption, svg=self.render(draw, *data, **named)))


class Recorder:
    kind: ClassVar[Kind]

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    def stalled(self, reason: str) -> None:
        """Record that this case cannot tell, because training or a solver did not finish."""
        self._record(reason, Covers.INSTANCE, Outcome.INCONCLUSIVE, stalled=True)

    def hypothesis(self, name: str, holds: bool, detail: str = "") -> bool:
        """Your own test of a hypothesis. After one that fails, instances are only analogues."""
        holds = truth_value(holds, name)
        trial = self._trial
        if not holds and all(earlier.text != name for earlier in trial.hypotheses):
            too_late = f"“{name}” was tested only afterwards, and fails"
            trial.evidence[:] = [
                dataclasses.replace(item, reservation=item.reservation or too_late)
                if item.covers is Covers.INSTANCE and item.outcome is Outcome.DISAGREES
                else item
                for item in trial.evidence
            ]
        trial.hypotheses.append(Hypothesis(name, holds, detail))
        return holds

    def _record(self, label: str, covers: Covers, outcome: Outcome, **fields: Any) -> None:
        item = Evidence(label=label, kind=self.kind, covers=covers, outcome=outcome, **fields)
        try:
            # Here the traceback still names the check; on the way to the controller it would not.
            item = msgspec.json.decode(msgspec.json.encode(item), type=Evidence)
        except (TypeError, UnicodeError, msgspec.MsgspecError) as error:
            raise TypeError(f"the evidence {label!r} cannot be stored: {error}") from error
        self._trial.evidence.append(item)

    def _reach(self, covers: str, allowed: tuple[Covers, ...]) -> Covers:
        if covers not in allowed:
            words = ", ".join(repr(word.value) for word in allowed)
            raise ValueError(f"{self.kind} evidence covers one of {words}, not {covers!r}")
        return Covers(covers)

    def _admission(
        self, covers: Covers, at: Values, claim: Statement | None = None, **tolerance: float
    ) -> Admission:
        """How these values stand to the hypotheses of the trial's claim, or of a form of it."""
        claim = claim or self._trial.statement
        if covers is not Covers.INSTANCE or not self._trial.keeps_hypotheses:
            return Admission(claim)
        at = {**self._trial.known, **at}
        self._trial.points.append((claim, at, tolerance))
        if failed := tuple(h.text for h in self._trial.hypotheses if h.holds is False):
            return Admission(claim, np.array(False), failed)
        return hypotheses.admit(claim, at, **tolerance)

    def _record_at(
        self,
        label: str,
        covers: Covers,
        outcome: Outcome,
        at: Values,
        found: Admission,
        *,
        detail: str = "",
        reservation: str = "",
        **fields: Any,
    ) -> None:
        """Record evidence taken at these values, for no more than it shows there."""
        notes = [detail]
        if found.failed:
            where = "at some of these values" if found.is_mixed else "here"
            notes.append(f"outside the hypotheses: {', '.join(found.failed)} fails {where}")
        if found.untested:
            notes.append(f"not tested here: {', '.join(found.untested)}")

        if outcome is Outcome.DISAGREES and found.is_mixed:
            reservation = "compare one entry for each point, so that those outside can be left out"
        elif outcome is Outcome.DISAGREES and found.failed and self._may_have_moved_on():
            reservation = "a hypothesis failed earlier in this call: give each run its own case"
        elif found.failed:
            covers, reservation, fields["outside"] = Covers.ANALOGUE, "", True
        elif (
            outcome is Outcome.DISAGREES
            and covers is Covers.INSTANCE
            and not self._trial.is_control
        ):
            values = {**self._trial.known, **at}
            reservation = reservation or hypotheses.doubt_about(
                found, values, exact=self.kind.is_exact
            )
        detail = "; ".join(filter(None, notes))
        fields |= {"detail": detail, "reservation": reservation, "at": shown(at)}
        self._record(label, covers, outcome, **fields)

    def _may_have_moved_on(self) -> bool:
        """Whether the hypothesis that failed may be that of an earlier run of a loop."""
        if all(tested.holds for tested in self._trial.hypotheses):
            return False
        *earlier, last = self._trial.hypotheses
        is_retested = any(tested.text == last.text for tested in earlier)
        has_run = any(item.covers is Covers.INSTANCE for item in self._trial.evidence)
        return bool(last.holds) and (is_retested or has_run)

    def _notice(self, *parts: Any) -> None:
        """Note whether the claim's formula, or a part of it, is among these."""
        formula = self._trial.statement.formula
        for piece in formula if isinstance(formula, sympy.Tuple) else [formula]:
            for part in (part for part in parts if isinstance(part, sympy.Basic)):
                if piece is not None and (part == piece or (piece.args and part.has(piece))):
                    self._trial.names_formula = True


def truth_value(result: Any, label: str) -> bool:
    answer = result.item() if getattr(result, "shape", None) == () else result
    if not isinstance(answer, bool) or np.ma.is_masked(result):
        raise TypeError(f"'{label}' takes True or False, not {result!r}")
    return answer


def outcome_of(agrees: bool) -> Outcome:
    return Outcome.AGREES if agrees else Outcome.DISAGREES
