"""`index.html`: the whole report as one file that loads nothing."""

import base64
import hashlib
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from porism.files import Shelf
from porism.ledger.records import Ledger
from porism.report import (
    counterexample,
    digest,
    gauges,
    graph,
    manuscript,
    sections,
    standing,
    wording,
)
from porism.report.notions import Glossary
from porism.report.templating import asset, environment
from porism.report.typesetter import Typesetters


class Page(NamedTuple):
    html: str
    warnings: list[str]


def render(
    ledger: Ledger, scripts: Mapping[str, str] | None = None, formulas: Shelf | None = None
) -> Page:
    typesetters = Typesetters(ledger, formulas)
    used_by: dict[str, list[str]] = {}
    for claim in ledger.claims:
        for premise in claim.uses:
            used_by.setdefault(premise, []).append(claim.id)
    script = asset("search.js") + asset("page.js")
    template = environment().get_template("page.html")
    html = template.render(
        ledger=ledger,
        claims={claim.id: claim for claim in ledger.claims},
        used_by=used_by,
        glossaries=glossaries(ledger),
        links=manuscript.links(ledger),
        coverage=manuscript.coverage(ledger),
        tex=typesetters,
        scripts=scripts or {},
        counterexample=counterexample,
        digest=digest,
        graph=graph,
        gauges=gauges,
        sections=sections,
        standing=standing,
        wording=wording,
        shell_quote=shlex.quote,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    typesetters.formulas.keep()
    return Page(html, typesetters.warnings())


def glossaries(ledger: Ledger) -> dict[str, Glossary]:
    return {paper.key: Glossary(paper, claims) for paper, claims in standing.chapters(ledger)}
