"""End an exploring run: write its page, apart from the whole report, and sum it up."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from porism.ledger.records import Ledger
from porism.ledger.storage import UnreadableLedger, encode, load
from porism.plugin import provenance, results, transport
from porism.plugin.delivery import destination, public_copy
from porism.plugin.exploring.plots import figures
from porism.plugin.failures import fail
from porism.plugin.options import DEFAULT_SEED, run_of
from porism.report import exploration
from porism.report.exploration_page import render
from porism.report.publish import EXPLORING
from porism.report.staging import replace_report
from porism.sweeps.tally import measurements_of


def close(
    config: pytest.Config, reports: Mapping[str, Sequence[pytest.TestReport]], *, finished: bool
) -> Callable[[pytest.TerminalReporter], None]:
    """Returns what prints the terminal summary."""
    run = run_of(config)
    ledger = transport.read_plan(run.directory)
    certificates = results.fill_in(ledger, reports)
    ledger.measurements = measurements_of(run.directory)
    ledger.commit, ledger.versions = provenance.commit(config.rootpath), provenance.versions()
    ledger.command = _command(config)
    for claim in ledger.claims:
        claim.verdict, claim.reason = exploration.ruling(claim)

    public, directory = public_copy(config, ledger), _folder(config, ledger)
    page = render(public, {claim.id: figures(claim) for claim in public.claims})
    files = {f"certificates/{name}": text.encode() for name, text in certificates.items()}
    files |= {"index.html": page.encode(), "claims.json": encode(public)}
    try:
        replace_report(directory, files)
    except OSError as error:
        fail(config, "claims", "report", f"the page could not be written to {directory}: {error}")
        return partial(_summarise, ledger, None)
    return partial(_summarise, ledger, directory / "index.html")


def _folder(config: pytest.Config, ledger: Ledger) -> Path:
    """Never that of an ordinary report, even if --claims-report names one."""
    chosen = destination(config, ledger)
    with suppress(UnreadableLedger):
        if not load(chosen / "claims.json").exploring:
            return chosen / EXPLORING
    return chosen


def _command(config: pytest.Config) -> str:
    words = [word for glob in config.getoption("claim") for word in ("--claim", glob)]
    words += [word for text in config.getoption("claims_case") for word in ("--claims-case", text)]
    if (file := config.getoption("claims_data")) is not None:
        words += [
            "--claims-data",
            Path(file).name if config.getoption("claims_anonymous") else file,
        ]
    for option, default in (("seed", DEFAULT_SEED), ("profile", "quick")):
        if (value := config.getoption(f"claims_{option}")) != default:
            words += [f"--claims-{option}", str(value)]
    return f"{config.getini('claims_command')} {shlex.join(words)}"


def _summarise(ledger: Ledger, page: Path | None, terminal: pytest.TerminalReporter) -> None:
    terminal.section("your cases")
    for claim in ledger.claims:
        terminal.line(f"{claim.id}: {claim.title}", bold=True)
        for finding in map(exploration.Finding, claim.cases):
            terminal.line(f"{finding.case.name}: {finding.summary}", red=finding.is_fault)
            for line in finding.lines():
                terminal.line(f"    {line}")
        for sentence in exploration.answers(claim):
            terminal.line(sentence, bold=True)
    for omission in exploration.omissions(ledger):
        terminal.line(omission, yellow=True)
    terminal.line(
        "No verdict follows from this run. The whole report and its badges are as they were."
    )
    if page is not None:
        terminal.line(f"Report: {page}")
