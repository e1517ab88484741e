"""Put a run's report where it belongs, with nothing private in it."""

import warnings
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import pytest

from porism.files import keep_out_of_git
from porism.formal import gate
from porism.ledger.records import Ledger
from porism.plugin.anonymity import anonymous
from porism.plugin.options import DEFAULT_SEED, home_of, run_of, shelf_of
from porism.plugin.privacy import private
from porism.plugin.scripts import scripts
from porism.report.appendix import appendix_files
from porism.report.publish import EXPLORING, PARTIAL, publish
from porism.report.staging import InTheWay, remove_report


def deliver(config: pytest.Config, ledger: Ledger, certificates: Mapping[str, str]) -> list[str]:
    """Write the report, and return the warnings. Raises `OSError` if it is not where it belongs."""
    public = public_copy(config, ledger)
    directory, home = destination(config, ledger), home_of(config)
    canonical = ledger.profile == "quick" and ledger.seed == DEFAULT_SEED
    badges = ledger.whole and (canonical or directory != (home / "reports").resolve())
    write = partial(
        publish,
        public,
        certificates,
        badges=badges,
        scripts=scripts(public, certificates, run_of(config).directory),
        attachments=_attachments(config, public),
        formulas=shelf_of(config, "formulas"),
    )

    try:
        with warnings.catch_warnings(record=True, action="default") as caught:
            write(directory)
    except InTheWay as error:
        write(aside := home / ".porism" / "report")
        keep_out_of_git(aside.parent)
        raise InTheWay(f"{error}. This run's report is in {aside}") from None
    if ledger.whole or public.anonymous:
        remove_report(directory / PARTIAL)  # so one that is there is always the later
    if public.anonymous:
        remove_report(directory / EXPLORING)
    return [f"Warning: {warning.message}" for warning in caught or ()]


def _attachments(config: pytest.Config, ledger: Ledger) -> dict[str, str]:
    """Further files of the report, by their path in it."""
    formal = gate.shipped(run_of(config).directory)
    return {f"formal/{name}": text for name, text in formal.items()} | appendix_files(ledger)


def public_copy(config: pytest.Config, ledger: Ledger) -> Ledger:
    if config.getoption("claims_anonymous"):
        ledger = anonymous(ledger, config.rootpath)
    return private(ledger, config.rootpath)


def destination(config: pytest.Config, ledger: Ledger) -> Path:
    if (chosen := config.getoption("claims_report")) is not None:
        return (config.invocation_params.dir / Path(chosen).expanduser()).resolve()
    reports = (home_of(config) / "reports").resolve()
    return reports if ledger.whole else reports / (EXPLORING if ledger.exploring else PARTIAL)
