"""The case that a claim gets when a Coq proof lies beside it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import pytest

from porism.declare.claim import Claim, Declaration, declaration_of
from porism.formal import gate, layout, project
from porism.ledger.evidence import Covers, Evidence, Kind, Outcome
from porism.plugin.borrowing import bundled_beside
from porism.plugin.cases import claim_of
from porism.plugin.options import run_of, shelf_of

LABEL = "The statement as printed, proved in Coq"


def has_proof(claim: Declaration) -> bool:
    return project.proof_path(claim).is_file()


def evidence(item: pytest.Item, claim: Declaration, papers: list[project.Paper]) -> Evidence:
    paper = papers[0]
    if claim.id in paper.refusals:
        return _gap(f"it cannot be stated in Coq: {paper.refusals[claim.id]}")
    files = _files(*papers)
    run = run_of(item.config).directory
    gate.lay_out(files, paper.key, run)  # the report carries them even if nothing checks them here
    if (compiler := gate.coq()) is None:
        if unfinished := gate.unfinished(project.proof_path(claim)):
            return _gap(f"it is unfinished: {unfinished}")
        return Evidence(
            label=f"The proof in Coq was not checked, since Coq is missing. {gate.HOW_TO_GET_COQ}.",
            kind=Kind.SYMBOLIC,
            covers=Covers.DERIVATION,
            outcome=Outcome.UNCHECKED,
            trusts=("coq",),
        )
    shelf = shelf_of(item.config, "coq")
    own = project.gate_path(claim)
    keys = {path: gate.fingerprint(files, path, compiler) for path in (paper.joint_gate, own)}
    for earlier in filter(None, map(shelf.get, keys.values()) if shelf else ()):
        return _accepted(f"{earlier}, in an earlier run here on the same files")
    selected = {claim_of(other) for other in item.session.items if type(other) is type(item)}
    is_joint = len(paper.claims) > 1 and selected.issuperset(paper.claims)
    for path in keys if is_joint else [own]:  # its own gate tells whether this proof is at fault
        if (answer := gate.check(files, path, run)).accepted:
            if shelf:
                shelf.put(keys[path], answer.detail)
            return _accepted(answer.detail)
    return _gap(answer.detail, stalled=answer.timed_out)


def _accepted(detail: str) -> Evidence:
    return Evidence(
        label=LABEL,
        kind=Kind.SYMBOLIC,
        covers=Covers.STATEMENT,
        outcome=Outcome.AGREES,
        detail=detail,
        trusts=("coq", "export"),
    )


def papers_for(claim: Declaration, session: pytest.Session) -> list[project.Paper]:
    """The claim's own paper, then the others whose proofs that paper's claims may use."""
    collected = {other.id: other for other in filter(None, map(claim_of, session.items))}
    papers: dict[str, project.Paper] = {}
    pending = [claim]
    while pending:
        first = pending.pop()
        key = project.paper_of(first)
        if key not in papers:
            beside = (other for other in _beside(first, session) if project.paper_of(other) == key)
            claims = sorted({first, *filter(has_proof, beside)}, key=project.module_of)
            papers[key] = _exported(*claims)
            used = (collected[name] for each in claims for name in each.uses if name in collected)
            pending += filter(has_proof, used)
    return list(papers.values())


@lru_cache(maxsize=8)
def _exported(*claims: Declaration) -> project.Paper:
    """Each gate of a paper needs the statements of all."""
    return project.Paper(claims)


@lru_cache(maxsize=8)
def _files(*papers: project.Paper) -> dict[str, str]:
    return layout.project(paper.files() for paper in papers)


def _beside(claim: Declaration, session: pytest.Session) -> Iterator[Declaration]:
    """All claims of the folder, so that the statements do not depend on what was selected."""
    if bundled := bundled_beside(claim):
        yield from bundled
        return
    for pattern in session.config.getini("python_files"):
        for path in sorted(claim.path.parent.glob(pattern)):
            # A file that cannot be imported is pytest's to report, when it is collected.
            with suppress(Exception, pytest.skip.Exception):
                names = vars(pytest.Module.from_parent(session, path=path).obj)
                found = [declaration_of(obj) for obj in names.values() if isinstance(obj, Claim)]
                yield from (other for other in found if other.path.parent == claim.path.parent)


def _gap(detail: str, *, stalled: bool = False) -> Evidence:
    return Evidence(
        label="The proof in Coq",
        kind=Kind.SYMBOLIC,
        covers=Covers.STEP,
        outcome=Outcome.INCONCLUSIVE,
        detail=detail,
        stalled=stalled,
    )


class Survey:
    """A plugin that finds the paper of one claim or, with no id, of each claim that has a proof."""

    def __init__(self, wanted: str | None) -> None:
        self.papers: dict[Declaration, project.Paper] = {}
        self._wanted = wanted
        self._claims: list[Declaration] = []

    def pytest_pycollect_makeitem(self, obj: object) -> None:
        if isinstance(obj, Claim):
            self._claims.append(declaration_of(obj))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for claim in () if session.testsfailed else self._claims:
            is_wanted = claim.id == self._wanted if self._wanted else has_proof(claim)
            is_new = all(paper.key != project.paper_of(claim) for paper in self.papers.values())
            if is_wanted and is_new:
                self.papers[claim] = papers_for(claim, session)[0]
