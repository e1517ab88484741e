"""For each refuted claim, a script that confirms the counterexample without Porism."""

import textwrap
from collections.abc import Mapping
from pathlib import Path

from porism.ledger.records import Ledger
from porism.plugin.scripts.checkers import checking
from porism.plugin.scripts.keeper import kept
from porism.report.counterexample import counterexample_of, paragraph
from porism.report.standing import chapters


def scripts(ledger: Ledger, certificates: Mapping[str, str], run_directory: Path) -> dict[str, str]:
    """By claim id. One needs a formula with values, a calculation or certificates."""
    papers = {paper.key: paper for paper, _ in chapters(ledger)}
    found = {}
    for claim in ledger.claims:
        if (example := counterexample_of(claim)) is None:
            continue
        body = kept(claim.id, example.item, run_directory)
        names = dict.fromkeys(filter(None, (item.certificate for item in example.case.evidence)))
        if body is None and names:
            texts = [certificates[name] for name in names]  # Their checkers have accepted them.
            body = next(checking(texts, example.item.summary()).texts())
        if body is not None:
            lines = textwrap.wrap(
                paragraph(claim, example, papers[claim.paper], has_script=True), 98
            )
            found[claim.id] = "".join(f"# {line}\n" for line in lines) + "\n" + body
    return found
