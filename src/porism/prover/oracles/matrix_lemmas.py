"""The table of textbook facts about matrices and function classes, read into terms."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import Term
from porism.prover.terms.functions import to_core
from porism.prover.terms.traversal import substitute, unknowns


class Lemma(NamedTuple):
    given: tuple[Term, ...]
    says: tuple[Term, ...]
    some: tuple[Term, ...]
    letters: Mapping[str, Term]  # All its variables, with the sizes and those in `some`.

    def at(self, values: Mapping[Term, Term]) -> tuple[list[Term], list[Term]]:
        """What is given and what is said, at these values."""
        given, says = ([substitute(f, values) for f in part] for part in (self.given, self.says))
        return given, says


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("matrix_lemmas.toml").read_text("utf-8"))


@cache
def lemma(name: str) -> Lemma:
    entry = table()["lemmas"][name]
    texts = [*entry.get("given", ()), *entry["says"]]
    used = set(re.findall(r"\w+", " ".join(texts)))
    letters = ((x, domain) for domain, names in table()["letters"].items() for x in names.split())
    domains = {x: domain for x, domain in letters if x in used}
    formulas = tuple(to_core(read_problem(text, domains, ()).statement) for text in texts)
    given, says = formulas[: -len(entry["says"])], formulas[-len(entry["says"]) :]
    named = {x.name: x for x in unknowns(*formulas)}
    return Lemma(given, says, tuple(named[x] for x in entry.get("some", "").split()), named)
