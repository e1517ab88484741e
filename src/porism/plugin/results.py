"""Fill the plan with what each case reported. A case that says nothing stays missing."""

from collections.abc import Mapping, Sequence

import pytest

from porism.ledger.records import Case, ClaimRecord, Ledger, Status
from porism.plugin.options import RESULT_ATTRIBUTE
from porism.plugin.transport import decode_result
from porism.recheck import certificate


def fill_in(ledger: Ledger, reports: Mapping[str, Sequence[pytest.TestReport]]) -> dict[str, str]:
    """Returns the files of `certificates/`."""
    files: dict[str, str] = {}
    for claim in ledger.claims:
        for case in claim.cases:
            files |= _fill_case(claim, case, reports.get(case.nodeid, ()))
    cases = [case for claim in ledger.claims for case in claim.cases]
    if silent := [case for case in cases if case.selected and case.status is Status.MISSING]:
        ledger.partial_because.append(f"{len(silent)} of {len(cases)} cases have no result")
    elif not ledger.partial_because and not all(case.selected for case in cases):
        ledger.partial_because.append("a plugin or conftest deselected cases")
    ledger.whole = not ledger.partial_because

    users: dict[str, list[str]] = {}
    for claim in ledger.claims:
        for name in sorted({item.certificate for item in claim.evidence if item.certificate}):
            users.setdefault(name, []).append(claim.id)
    return {name: files[name] for name in users} | {certificate.INDEX: certificate.index(users)}


def _fill_case(
    claim: ClaimRecord, case: Case, reports: Sequence[pytest.TestReport]
) -> dict[str, str]:
    case.seconds = round(sum(report.duration for report in reports), 3)
    carriers = [report for report in reports if hasattr(report, RESULT_ATTRIBUTE)]
    for report in reports:
        if report.failed and report not in carriers:  # in a fixture, or the worker died
            case.status, case.reason = Status.CRASHED, _last_words(report)
            return {}
    for report in reports:
        if hasattr(report, "wasxfail"):
            case.reason = f"marked xfail ({report.wasxfail}); use expect= instead"
            return {}
        if report.skipped:
            case.reason = _last_words(report)
            return {}

    # A case may report more than once, and a later attempt takes nothing back.
    files: dict[str, str] = {}
    for text in dict.fromkeys(getattr(carrier, RESULT_ATTRIBUTE) for carrier in carriers):
        result = decode_result(text)
        if case.status is not Status.CRASHED:
            case.status, case.reason = Status.CRASHED if result.crash else Status.RAN, result.crash
        case.evidence += result.evidence
        case.controls += result.controls
        case.hypotheses += result.hypotheses
        case.figures, case.mutants, case.reused = result.figures, result.mutants, result.reused
        claim.coq = claim.coq or result.coq
        files |= result.certificates
    if case.evidence:
        case.kind = case.evidence[0].kind
    return files


def _last_words(report: pytest.TestReport) -> str:
    if isinstance(report.longrepr, tuple):
        text = report.longrepr[2]
    elif (crash := getattr(report.longrepr, "reprcrash", None)) is not None:
        text = crash.message
    else:
        lines = report.longreprtext.strip().splitlines() or ["no message"]
        text = next((line[1:].strip() for line in lines if line.startswith("E ")), lines[-1])
    return str(text).encode(errors="backslashreplace").decode()
