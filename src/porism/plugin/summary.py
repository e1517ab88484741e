"""The list of claims and verdicts at the end of the terminal output."""

from collections import Counter
from pathlib import Path

import pytest

from porism.ledger.records import ClaimRecord, Fate, Ledger
from porism.ledger.verdict import Verdict
from porism.report import wording


def write(
    terminal: pytest.TerminalReporter, *, ledger: Ledger, page: Path | None, notes: list[str]
) -> None:
    touched = [c for c in ledger.claims if not c.checks or any(k.selected for k in c.cases)]
    terminal.section("claims")
    width = max((len(claim.id) for claim in touched), default=0)
    for claim in touched:
        red = bool(claim.problems)
        terminal.write(f"{claim.verdict:<13}", red=red, green=claim.verdict.holds and not red)
        terminal.line(f"{claim.id:<{width}}  {_remarks(claim)}".rstrip())
        for problem in claim.problems:
            terminal.line(f"{'':<13}{problem}", red=True)

    counts = Counter(claim.verdict for claim in touched)
    tally = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    if others := len(ledger.claims) - len(touched):
        tally.append(f"{others} not in this run")
    terminal.line(", ".join(tally), bold=True)
    if ledger.intervals:
        terminal.line(wording.run_error(ledger), red=bool(ledger.problems))
    if reused := wording.reused_cases(ledger):
        terminal.line(f"{reused} --claims-fresh runs them again.")
    unchecked = (item for claim in touched for item in claim.unchecked_items)
    for why in dict.fromkeys(item.label for item in unchecked if item.kind == "coq"):
        terminal.line(f"{why} Badges stay as they are.", yellow=True)
    if not ledger.whole:
        terminal.line(f"A partial run, so no badges: {'; '.join(ledger.partial_because)}")
    for note in notes:
        terminal.line(note, yellow=True)
    if page is not None:
        terminal.line(f"Report: {page}")


def _remarks(claim: ClaimRecord) -> str:
    remarks = []
    if claim.controls:
        right = sum(control.ok for control in claim.controls)
        remarks.append(f"controls {right}/{len(claim.controls)}")
    if claim.unchallenged:
        remarks.append("unchallenged")
    if claim.unchecked:
        remarks.append(f"unchecked {claim.unchecked}")
    if claim.untried:
        remarks.append("never tried on an instance")
    if claim.fell == "probe":
        remarks.append("a probe")
    if fates := Counter(mutant.fate for mutant in claim.mutants):
        remarks.append("mutants " + " ".join(f"{fates[f]} {f}" for f in Fate if fates[f]))
    if claim.verdict is Verdict.NOT_RUN and not claim.problems:
        remarks.append(claim.reason)
    return ", ".join(remarks)
