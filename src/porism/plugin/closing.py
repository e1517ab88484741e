"""End a run: judge the claims, write the report, and fail what only the controller can see."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pytest

from porism.ledger.judge import judge
from porism.plugin import manuscript, provenance, results, summary, transport
from porism.plugin.delivery import deliver, destination
from porism.plugin.failures import fail, remember_for_last_failed
from porism.plugin.garbage import collect_less_often
from porism.plugin.messages import explain
from porism.plugin.options import run_of
from porism.sweeps.tally import measurements_of, seconds_waited

WAIT_WORTH_A_NOTE = 2.0  # seconds


def close(
    config: pytest.Config, reports: Mapping[str, Sequence[pytest.TestReport]], *, finished: bool
) -> Callable[[pytest.TerminalReporter], None]:
    """Returns what prints the terminal summary."""
    run = run_of(config)
    collect_less_often(config)
    ledger = transport.read_plan(run.directory)
    certificates = results.fill_in(ledger, reports)
    judge(ledger, strict=config.getoption("claims_strict"))
    notes = manuscript.link(config, ledger)
    ledger.measurements = measurements_of(run.directory)
    ledger.commit, ledger.versions = provenance.commit(config.rootpath), provenance.versions()
    ledger.command = config.getini("claims_command")

    for claim in ledger.claims if finished else ():  # a run that was cut short is red already
        failed = [r for case in claim.cases for r in reports.get(case.nodeid, ()) if r.failed]
        if claim.problems and not failed:
            message = explain(config, claim, claim.problems)
            fail(config, claim.file, f"verdict[{claim.id}]", message)
            remember_for_last_failed(config, [case.nodeid for case in claim.cases])
    for problem in ledger.problems if finished else ():
        fail(config, "claims", "error_rate", problem)

    if (waited := seconds_waited(run.directory)) >= WAIT_WORTH_A_NOTE:
        notes.append(f"Workers waited {waited:.0f} s in all for each other's measurements.")

    directory = destination(config, ledger)
    try:
        notes += deliver(config, ledger, certificates)
    except OSError as error:
        fail(config, "claims", "report", f"the report could not be written to {directory}: {error}")
        return partial(summary.write, ledger=ledger, page=None, notes=notes)
    return partial(summary.write, ledger=ledger, page=directory / "index.html", notes=notes)
