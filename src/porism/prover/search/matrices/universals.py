"""Special cases of universal facts: at the indices, and at the vectors, that the goal mentions."""

from collections.abc import Iterable, Iterator, Sequence

from porism.prover.kernel import quantifiers
from porism.prover.oracles.words import normal
from porism.prover.search.matrices.book import Book, Fact, part_of
from porism.prover.terms.core import Term
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.meanings import membership
from porism.prover.terms.shapes import shape, size
from porism.prover.terms.traversal import substitute, subterms

MAX_INSTANCES = 60


def special(book: Book, fact: Fact, value: Term) -> list[Fact]:
    """The conjuncts of the fact at this value."""
    body, x, _ = fact.formula.args
    whole = book.by(
        substitute(body, {x: value}), quantifiers.specialise, fact.formula, value, using=[fact]
    )
    return [part_of(whole, part) for part in conjuncts(whole.formula)]


def at_vectors(book: Book, fact: Fact, values: Sequence[Term]) -> Iterator[Fact]:
    for value in (value for value in values if shape(value) == shape(fact.formula.args[1])):
        for part in special(book, fact, value):
            yield from at_vectors(book, part, values) if is_over_matrices(part.formula) else [part]


def is_over_matrices(formula: Term) -> bool:
    return formula.op == "forall" and formula.args[1].op == "matrix"


def respelt(book: Book, fact: Fact, wanted: Term) -> Fact | None:
    """The wanted ForAll over matrices, if the fact says the same of each."""
    if not is_over_matrices(fact.formula) or shape(fact.formula.args[1]) != shape(wanted.args[1]):
        return None
    x = book.new(wanted.args[1])
    body = substitute(wanted.args[0], {wanted.args[1]: x})
    for part in special(book, fact, x):
        if normal(part.formula) is normal(body):
            each = book.restated(part, body)
            return book.by(wanted, quantifiers.generalise, wanted, x, using=[each])
    return None


def _indexed(terms: Iterable[Term], *, inside: bool = False) -> list[tuple[str, Term]]:
    """The name and the index of each member of a sequence, of matrices or of numbers."""
    found = []
    for term in subterms(*terms, inside=inside):
        if term.op == "iterate":
            found.append((term.args[0].name, size(term.args[1])))
        elif term.op == "apply" and len(term.args) == 1 and term.args[0].ops <= _INDEX:
            found.append((term.name, size(term.args[0])))
    return list(dict.fromkeys(found))


_INDEX = {"num", "var", "add", "mul"}


def at_indices(book: Book, facts: Sequence[Fact], goal: Term, *, slack: int) -> list[Fact]:
    """Each instance that speaks of a member at hand, and of none far before those or after them."""
    plain = (fact.formula for fact in facts if fact.formula.op != "forall")
    members, found = _indexed([goal, *plain]), dict[Term, Fact]()
    anchors = [index for _, index in members]
    universal = [f for f in facts if f.formula.op == "forall" and f.formula.args[1].op == "var"]

    def is_near(index: Term) -> bool:
        steps = [step.value for anchor in anchors if (step := size(index - anchor)).is_whole]
        return bool(steps) and max(steps) >= -slack and min(steps) <= 0

    tried: set[tuple[Fact, Term]] = set()
    for name, index in members:
        for fact in universal:
            body, t, domain = fact.formula.args
            shifts = [
                (own, size(at - t)) for own, at in _indexed([body], inside=True) if t in at.free
            ]
            for value in (
                size(index - shift) for own, shift in shifts if own == name and shift.is_whole
            ):
                reached = [(own, size(value + shift)) for own, shift in shifts if shift.is_whole]
                if (fact, value) in tried or len(tried) > MAX_INSTANCES:
                    continue
                tried.add((fact, value))
                is_inside = all(map(book.quickly, conjuncts(membership(value, domain))))
                if is_inside and all(is_near(at) for _, at in reached):
                    parts = special(book, fact, value)
                    found |= {part.formula: part for part in parts}
                    members += [member for member in reached if member not in members]
                    universal += (
                        p
                        for p in parts
                        if p.formula.op == "forall" and p.formula.args[1].op == "var"
                    )
    return list(found.values())
