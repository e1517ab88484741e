"""Labelled statements of the kinds that papers, textbooks and competitions have."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from porism.prover.driver.engine import settle
from porism.prover.syntax.problem import read_problem


@dataclass(frozen=True)
class Statement:
    kind: str
    expected: str
    statement: str
    assume: tuple[str, ...]
    domains: dict[str, str]

    def settle(self, seconds=60.0, plan="decide"):
        """In this process, where the limit is CPU time and so means the same on a busy machine."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(4000)  # as in the prover's own process
        try:
            return settle(
                read_problem(self.statement, self.domains, list(self.assume)), seconds, plan
            )
        finally:
            sys.setrecursionlimit(limit)

    def __str__(self):
        return " | ".join([self.statement, *self.assume])


def parse(text):
    """A line `[kind] x y: Vector(d); n: Naturals` declares names for the lines after it.

    Those are `true | statement | hypothesis; ...`, where `for` is short for ForAll over i in 1..n.
    """
    found, kind, declared = [], "", {}
    for line in (line for line in text.splitlines() if line.strip()[:1] not in ("", "#")):
        if heading := re.fullmatch(r"\[(.*?)\](.*)", line):
            kind, groups = heading[1], re.findall(r"([\w ]+): ([^;]+)", heading[2])
            declared = {name: domain for names, domain in groups for name in names.split()}
            continue
        truth, statement, *rest = map(str.strip, line.split("|"))
        given = filter(None, map(str.strip, "".join(rest).split(";")))
        assume = tuple(re.sub(r"^for (.*)", r"ForAll(\1, (i, 1, n))", h) for h in given)
        domains = {name: declared[name] for name in re.findall(r"\w+", line) if name in declared}
        expected = {"true": "proved", "false": "refuted"}[truth]
        found.append(Statement(kind, expected, statement, assume, domains))
    return found


def load(name):
    return parse(Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8"))
