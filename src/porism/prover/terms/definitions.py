"""Named and recursive definitions. A use means what it unfolds to.

A definition is a closed term that carries its body, so a statement needs no table beside it. Its
implicit parameters come first among the parameters, and every use gives them as arguments.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from porism.prover.terms.core import Term, call, number
from porism.prover.terms.traversal import entry, substitute, subterms, transform


class Notion(NamedTuple):
    """The parts of a definition."""

    name: str
    body: Term
    parameters: tuple[Term, ...]
    domains: tuple[Term, ...]  # as the parameters were declared; they restrict no use
    implicit: int = 0
    latex: str = ""
    words: str = ""

    @classmethod
    def of(cls, definition: Term) -> "Notion":
        body, latex, words, *declared = definition.args
        parameters, domains = (tuple(pair.args[side] for pair in declared) for side in (0, 1))
        implicit = int(definition.value)
        return cls(definition.name, body, parameters, domains, implicit, latex.name, words.name)

    @property
    @lru_cache(maxsize=2000)  # noqa: B019
    def term(self) -> Term:
        if loose := self.body.free - set(self.parameters):
            raise ValueError(f"{self.name} does not have {min(map(str, loose))} as a parameter")
        labels = (Term("label", name=text) for text in (self.latex, self.words))
        declared = map(call, ["parameter"] * len(self.domains), self.parameters, self.domains)
        return Term(
            "definition", (self.body, *labels, *declared), self.name, Fraction(self.implicit)
        )

    def used(self, arguments: Sequence[Term]) -> Term:
        return call("use", self.term, *arguments)


def notions(*terms: Term) -> list[Notion]:
    """The definitions that the terms use, each after those that it uses."""
    found = subterms(*(term for term in terms if "definition" in term.ops), inside=True)
    return [Notion.of(term) for term in found if term.op == "definition"]


@lru_cache(maxsize=20_000)
def unfold(term: Term) -> Term:
    """Open the outermost definition of a use, or of the family of an entry. Else, the term."""
    match term.op, term.args:
        case "use", (definition, *arguments):
            notion = Notion.of(definition)
            return substitute(notion.body, dict(zip(notion.parameters, arguments, strict=True)))
        case "at", (indexed, *indices):
            return entry(unfold(indexed), *indices)
    return term


@lru_cache(maxsize=2000)
def unfolded(term: Term) -> Term:
    """The term with no named definition left. Recursions stay, as `recur`."""
    if "use" not in term.ops:
        return term

    def rule(node: Term) -> Term:
        if node.op == "use":
            return unfolded(unfold(node))
        return entry(*node.args) if node.op == "at" else node

    return transform(term, rule)


def after(recursion: Term, steps: Term | int) -> Term:
    """The same recursion after so many steps.

    `recur(step, previous, k, first, n)` starts from `first`, and takes one step for each integer k
    from 0 to n − 1.
    """
    return recursion.with_args((*recursion.args[:4], number(steps)))


def next_after(recursion: Term, steps: Term) -> Term:
    """What the recursion is after one more than this natural number of steps."""
    step, previous, k, *_ = recursion.args
    return substitute(step, {previous: after(recursion, steps), k: steps})


def premises_of(statement: Term) -> tuple[Term, ...]:
    """The premise of an implication, named or not. If it never holds, the statement is vacuous."""
    while statement.op == "use":
        statement = unfold(statement)
    return statement.args[:1] if statement.op == "implies" else ()
