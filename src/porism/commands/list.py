"""List the claims, with the verdict that each expects. No check is run.

In a folder with claims it lists those, and elsewhere the ones that come with Porism. It takes
pytest's ways to select, such as `--claim 'lasso.*'` or a path.
"""

import argparse
import io
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from porism.commands import _bundled

if TYPE_CHECKING:
    from porism.ledger.records import Ledger


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--bundled] [--cases] [pytest options]"
    parser.add_argument(
        "--bundled", action="store_true", help="list Porism's claims, even in a folder with its own"
    )
    parser.add_argument(
        "--cases", action="store_true", help="explain the names that --claims-case takes"
    )
    parser.set_defaults(pytest_options=[])


def run(args: argparse.Namespace) -> int:
    options = args.pytest_options
    selection = _bundled.select(options)
    places = map(Path, [".", *selection.paths])
    is_own = selection.own_paths or any(_has_claims(place, selection.papers) for place in places)
    if is_own and not args.bundled:
        return _list([*options, "--assert=plain"], "", args.cases)
    with tempfile.TemporaryDirectory() as home:
        _bundled.cache_kernels_under(Path(home))
        arguments = _bundled.pytest_arguments(options, selection, Path(home))
        return _list(arguments, " that come with Porism", args.cases)


def _has_claims(place: Path, papers: Sequence[str]) -> bool:
    """Of these papers, or of any. Collecting would import whatever tests lie below the folder."""
    patterns = [
        f"{folder}{name}"
        for folder in ("", "claims/**/", "tests/**/")
        for name in ("test_*.py", "*_test.py")
    ]
    files = [place, *(file for pattern in patterns for file in place.glob(pattern))]
    ids = rf"""\s*["'](?:{"|".join(papers)})\.""" if papers else ""
    declaration = re.compile(rf"Claim\({ids}".encode())
    return any(file.is_file() and declaration.search(file.read_bytes()) for file in files)


def _list(arguments: Sequence[str], whose: str, with_cases: bool) -> int:
    import pytest

    from porism.commands._cases import CaseReader
    from porism.plugin.transport import PlanReader

    reader, cases = PlanReader(), CaseReader()
    with redirect_stdout(io.StringIO()) as output:
        listing = ["--collect-only", "-qq", "--claims-profile=full", "-Wignore"]
        status = pytest.main(
            [*listing, *arguments], plugins=[reader, cases] if with_cases else [reader]
        )
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        print(output.getvalue(), file=sys.stderr)
        return status
    if reader.plan is None:
        print("porism list: pytest collected no claim", file=sys.stderr)
        return pytest.ExitCode.NO_TESTS_COLLECTED
    print(*(cases.lines() if with_cases else _lines(reader.plan, whose)), sep="\n")
    return 0


def _lines(plan: "Ledger", whose: str) -> Iterator[str]:
    from porism.report.wording import plural

    claims = [c for c in plan.claims if not c.checks or any(case.selected for case in c.checks)]
    rows = [(claim.id, claim.expected or "-", claim.title) for claim in claims]
    out_of_scope = [] if len(claims) < len(plan.claims) else plan.out_of_scope
    rows += [(entry.id, "out of scope", entry.reason) for entry in out_of_scope]
    width = max((len(name) for name, _, _ in rows), default=0)
    for name, expected, title in [("claim", "expected", "title"), *rows]:
        yield f"{name:<{width}}  {expected:<12}  {' '.join(title.split())}"
    rest = f", and {len(out_of_scope)} out of scope" if out_of_scope else ""
    yield f"\n{plural(len(claims), 'claim')}{whose}{rest}. No check was run."
