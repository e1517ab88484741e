"""Programs for a claim in prose, which quote a check's calculation."""

import textwrap
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from porism.checks.trial import Trial
from porism.ledger.evidence import Evidence
from porism.plugin.scripts.program import Program

_RELATIONS = {"≤": "<=", "≥": ">="}


def calculations(trial: Trial, evidence: Evidence) -> Iterator[Program]:
    for found, steps, claimed in trial.calculations:
        if found is evidence and found.comparison is not None:
            entries = (f"{name!r}: {_literal(value)}," for name, value in steps.values.items())
            relation = _RELATIONS.get(found.comparison.relation, found.comparison.relation)
            yield Program(
                quoted=[f"from fractions import Fraction\n\n{steps.source.rstrip()}"],
                definitions=[f"VALUES = {{\n{''.join(map(_wrapped, entries))}}}"],
                printing=['for text, found in VALUES.items():\n    print(text, "=", brief(found))'],
                steps=f"{steps.name}(**VALUES)",
                statement=f"compare(found, {relation!r}, {_literal(claimed)})",
                failure=f"What fails: {found.label}",
                remarks=[f"This script does not settle {steps.unsettled}"],
            )


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, Fraction | sympy.Rational):
        return f"Fraction({value.numerator}, {value.denominator})".replace(", 1)", ")")
    return f"sympy.S({str(value)!r})" if isinstance(value, sympy.Expr) else repr(value)


def _wrapped(entry: str) -> str:
    """A line break inside a string would change it."""
    if entry.count("'") + entry.count('"') > 2:
        return f"    {entry}\n"
    indents: dict[str, Any] = {"initial_indent": " " * 4, "subsequent_indent": " " * 8}
    return (
        textwrap.fill(entry, 98, break_long_words=False, break_on_hyphens=False, **indents) + "\n"
    )
