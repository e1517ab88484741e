"""Programs for a claim in prose, which quote code: a check's calculation, or the checkers."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import sympy

from porism.checks.trial import Trial
from porism.ledger.evidence import Evidence
from porism.plugin.scripts.program import Program
from porism.recheck import certificate, kinds

PACKAGE = "checker"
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


def checking(certificates: Sequence[str], failure: str) -> Program:
    """It verifies the certificates, prints what each establishes, and confirms nothing else."""
    files = {path for text in certificates for path in _files_of(json.loads(text)["kind"])}
    sources = "".join(f"{path.name!r}: {_source(path)},\n" for path in sorted(files))
    documents = "".join(f"    {text.strip()!r},\n" for text in certificates)
    return Program(
        quoted=[f"CHECKER = {{\n{sources}}}", f"CERTIFICATES = [\n{documents}]"],
        steps=f"established({PACKAGE!r}, CHECKER, CERTIFICATES)",
        remarks=[f"What fails, as the check computed it from these: {failure}"],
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


def _files_of(kind: str) -> set[Path]:
    folder = Path(kinds.__file__).parent
    pending, found = ["__init__", certificate.checker_for(kind).__name__.rpartition(".")[2]], set()
    while pending:
        if (path := folder / f"{pending.pop()}.py") not in found and path.exists():
            found.add(path)
            imports = rf"{re.escape(kinds.__name__)}(?:\.(\w+)| import (\([^)]*|.*))"
            for module, names in re.findall(imports, path.read_text(encoding="utf-8")):
                pending += [module, *re.findall(r"\b[a-z_]+\b", names)]
    return found


def _source(path: Path) -> str:
    """As a literal that can still be read."""
    source = path.read_text(encoding="utf-8").replace(kinds.__name__, PACKAGE)
    return repr(source) if "'''" in source else f"r'''{source}'''"
