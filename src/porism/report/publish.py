"""Turn a ledger into the files of a report folder."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from porism.files import Shelf
from porism.ledger.records import Ledger
from porism.ledger.storage import encode
from porism.report.badges import badge_files
from porism.report.page import render
from porism.report.staging import replace_report
from porism.report.summary import summary

PARTIAL = "partial"  # the folder, within a whole report's, of a later run that was not whole
EXPLORING = "exploring"  # likewise, of a run at the user's own values


class TypesettingWarning(UserWarning):
    """The page shows some LaTeX as source."""


def publish(
    ledger: Ledger,
    certificates: Mapping[str, str],
    directory: Path,
    *,
    badges: bool,
    scripts: Mapping[str, str] | None = None,
    attachments: Mapping[str, str] | None = None,
    formulas: Shelf | None = None,
) -> None:
    """Write the report. If that raises `OSError`, the last report is still there, whole.

    `scripts` confirm counterexamples, and go by claim id. `attachments` go by their path in the
    report, such as `formal/check`. `formulas` keeps typeset formulas for the next report.
    """
    scripts = scripts or {}
    page = render(ledger, scripts, formulas)
    files = {f"certificates/{name}": text for name, text in certificates.items()}
    files |= {f"counterexamples/{id}.py": text for id, text in scripts.items()}
    files |= attachments or {}
    if badges:
        files |= {f"badges/{name}": text for name, text in badge_files(ledger).items()}
    files |= {"summary.md": summary(ledger), "index.html": page.html}

    contents = {name: text.encode() for name, text in files.items()}
    replace_report(directory, contents | {"claims.json": encode(ledger)})
    for warning in page.warnings:
        warnings.warn(warning, TypesettingWarning, stacklevel=2)
