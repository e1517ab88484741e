"""Prose and formulas as HTML, with each notion linked to its definition."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup, escape

from porism.files import Shelf
from porism.ledger.records import Ledger
from porism.report.math.latex import Untypesettable
from porism.report.math.memory import Formulas
from porism.report.math.prose import Span, spans
from porism.report.notions import Notions


@dataclass
class Typesetter:
    """Sets the text of one claim or paper, and keeps a list of what it had to show as source."""

    macros: Mapping[str, str]
    formulas: Formulas = field(default_factory=Formulas)
    failures: dict[str, str] = field(default_factory=dict)  # LaTeX -> why
    notions: Notions = field(default_factory=Notions)

    def linking(self, notions: Notions) -> Self:
        return replace(self, notions=notions)

    def math(self, latex: str, *, display: bool = False) -> Markup:
        try:
            markup = self._linked(latex, display)
        except Untypesettable as error:
            self.failures[latex] = str(error)
            source = Markup('<code class="untypeset" title="Not typeset: {}">{}</code>')
            markup = source.format(error, latex)
        return Markup('<span class="display">{}</span>').format(markup) if display else markup

    def line(self, prose: str) -> Markup:
        return Markup().join(map(self._span, spans(prose)))

    def paragraphs(self, prose: str) -> Markup:
        parts = filter(None, map(str.strip, re.split(r"\n\s*\n", prose)))
        return Markup().join(Markup("<p>{}</p>").format(self.line(part)) for part in parts)

    def _linked(self, latex: str, display: bool) -> Markup:
        marked, links = self.notions.marked(latex)
        with suppress(Untypesettable):  # a mark may stand where a macro allows none
            return self.formulas.typeset(marked, self.macros, display, links)
        return self.formulas.typeset(latex, self.macros, display)

    def _span(self, span: Span) -> Markup:
        if span.kind == "text":
            link = Markup('<a class="notion" href="{}" title="{}">{}</a>')
            return Markup().join(
                link.format(*entry.link, text) if entry else escape(text)
                for text, entry in self.notions.split(span.content)
            )
        if span.kind == "code":
            return Markup("<code>{}</code>").format(span.content)
        return self.math(span.content, display=span.kind == "display")


class Typesetters(dict[str, Typesetter]):
    """One for each claim or paper, by id: it has the paper's macros and takes the blame."""

    def __init__(self, ledger: Ledger, shelf: Shelf | None = None) -> None:
        self.macros = {paper.key: paper.macros for paper in ledger.papers}
        self.formulas = Formulas(shelf, " ".join(self.macros))

    def __missing__(self, owner: str) -> Typesetter:
        macros = self.macros.get(owner.partition(".")[0], {})
        return self.setdefault(owner, Typesetter(macros, self.formulas))

    def warnings(self) -> list[str]:
        return [
            f"{owner}: LaTeX shown as source ({cause}): {latex}"
            for owner, typesetter in self.items()
            for latex, cause in typesetter.failures.items()
        ]
