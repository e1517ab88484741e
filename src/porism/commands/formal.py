"""Write a claim's statement in Coq, and an empty proof for you to fill in.

Both go to the folder coq/ beside the claim's file. From then on, pytest checks that proof. A proof
that is there already is left as it is. With --all, write every statement, proof and gate to a new
folder, whose script `check` needs only Coq.
"""

import argparse
import io
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from porism.declare.claim import Declaration
    from porism.formal.project import Paper

# Hidden, because Coq would otherwise take the library for a part of the paper.
LIBRARY_COPY = ".library"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (CLAIM | --all DIR) [pytest options]"
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("claim", nargs="?", help="the id of a claim in this folder's suite")
    which.add_argument("--all", metavar="DIR", type=Path, help="export every proved claim")
    parser.set_defaults(pytest_options=[])


def run(args: argparse.Namespace) -> int:
    import pytest

    from porism.plugin.coq import Survey

    survey = Survey(args.claim)
    with redirect_stdout(io.StringIO()) as output:
        listing = ["--collect-only", "-qq", "--claims-profile=full", "-Wignore"]
        status = pytest.main([*listing, *args.pytest_options], plugins=[survey])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        print(output.getvalue(), file=sys.stderr)
        return status
    try:
        if args.all:
            _export(list(survey.papers.values()), args.all)
        elif survey.papers:
            _start(*next(iter(survey.papers.items())))
        else:
            raise ValueError(f"no claim here has the id {args.claim}; `porism list` shows the ids")
    except (ValueError, OSError) as error:
        print(f"porism formal: {error}", file=sys.stderr)
        return 2
    return 0


def _export(papers: list["Paper"], folder: Path) -> None:
    from porism.formal import layout

    if not papers:
        raise ValueError("no claim here has a proof in Coq")
    for paper in papers:
        for claim, reason in paper.refusals.items():
            raise ValueError(f"{claim} cannot be stated in Coq: {reason}")
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty")
    layout.write(layout.project(paper.files() for paper in papers), folder)
    (folder / "check").chmod(0o755)
    print(f"Run {folder / 'check'} to check the proofs.")


def _start(claim: "Declaration", paper: "Paper") -> None:
    from porism.formal import gate, layout, project

    if claim.id in paper.refusals:
        raise ValueError(f"{claim.id} cannot be stated in Coq: {paper.refusals[claim.id]}")
    statements, proof = paper.folder / "Spec.v", project.proof_path(claim)
    if statements.exists() and project.WRITTEN_BY_PORISM not in statements.read_text("utf-8"):
        raise ValueError(f"{statements} was not written by Porism; rename it")
    paths = ["-Q", LIBRARY_COPY, layout.LIBRARY, "-Q", ".", paper.key]
    library = {f"{LIBRARY_COPY}/{name}": text for name, text in layout.library().items()}
    yours = {
        proof.name: paper.empty_proof(claim),
        "_CoqProject": " ".join(paths) + "\n",
    }
    new = {name: text for name, text in yours.items() if not (paper.folder / name).exists()}
    ours = library | {statements.name: paper.statements}
    changed = {name: text for name, text in ours.items() if _differs(paper.folder / name, text)}
    layout.write(changed | new, paper.folder)
    print(f"statement: {statements}\nproof:     {proof}")
    if gate.coq() is None:
        print(f"Coq is missing. {gate.HOW_TO_GET_COQ}.")
        return

    # An editor can step through the proof only once what it imports is compiled.
    needed = sorted(library) if changed.keys() & library.keys() else []
    order = subprocess.check_output(
        ["coqdep", *paths, "-sort", *needed, "Spec.v"], cwd=paper.folder, text=True
    )
    for name in order.split():
        if needed or name.endswith("Spec.v"):
            subprocess.run(["coqc", "-q", *paths, name], cwd=paper.folder, check=False)


def _differs(path: Path, text: str) -> bool:
    return not path.exists() or path.read_text("utf-8") != text
