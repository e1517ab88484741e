"""Use each universal fact, and each maximum, at the places that the goal suggests."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TypeAlias

from porism.prover.kernel import quantifiers, ranges
from porism.prover.kernel.theorems import Unproved
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.refute.solving import zeros
from porism.prover.search.direct import evident, plain
from porism.prover.search.prover import Prover
from porism.prover.terms.core import HALF, QUANTIFIERS, Sort, Term
from porism.prover.terms.derivatives import derivative
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.meanings import membership
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import free_variables, substitute, subterms

MAX_INSTANCES = 30

# For a universal fact, the values of its variable that are worth trying.
Suggestion: TypeAlias = Callable[[Term], Iterable[Term]]


def instances(prover: Prover, facts: Facts, known: Term, suggested: Suggestion) -> Iterator[Term]:
    """Promise the universal fact at each suggested value in its domain, and so those inside it."""
    body, x, domain = known.args
    for value in suggested(known):
        if x.op != "var" or evident(prover, _of_numbers(prover, facts), membership(value, domain)):
            case = substitute(body, {x: value})
            yield prover.later(facts, case, quantifiers.specialise, known, value)
            for part in [prover.part_of(facts, case, part) for part in conjuncts(case)]:
                yield from instances(prover, facts, part, suggested) if part.op == "forall" else ()


def _of_numbers(prover: Prover, facts: Facts) -> Facts:
    return prover.no_facts.assuming(*(fact for fact in facts.formulas if not has_matrices(fact)))


def entries_of(*terms: Term, inside: bool = False) -> list[Term]:
    return [term for term in subterms(*terms, inside=inside) if term.op == "apply"]


def members_of(*terms: Term, inside: bool = False) -> list[Term]:
    """The entries of families, and the members of sequences of matrices."""
    return [term for term in subterms(*terms, inside=inside) if term.op in ("apply", "iterate")]


def indices_of(entry: Term) -> tuple[Term, ...]:
    return entry.args[1:] if entry.op == "iterate" else entry.args


def likely(entries: Sequence[Term], known: Term) -> list[Term]:
    body, x, _ = known.args
    if x.op != "var":
        return []
    return places(body, x, entries) or _weights(body, x, entries) or _extremes(known)


def instantiated(
    prover: Prover,
    facts: Facts,
    entries: Sequence[Term],
    rounds: int = 1,
    suggested: Callable[[Sequence[Term], Term], Iterable[Term]] = likely,
) -> Facts:
    """The facts, with what the universal ones say of these entries, then of those beside them."""
    universal, wider = [fact for fact in facts.formulas if fact.op == "forall"], facts
    for _ in range(rounds):
        at = partial(suggested, [*entries, *members_of(*wider.formulas[len(facts.formulas) :])])
        found = (case for known in universal for case in instances(prover, facts, known, at))
        if wider is (wider := wider.assuming(*islice(found, MAX_INSTANCES))):
            break
    return wider


def places(body: Term, x: Term, entries: Sequence[Term]) -> list[Term]:
    """Values of x that make an index in the body equal to that of an entry."""
    found = []
    for pattern in members_of(body, inside=True):
        for entry in (entry for entry in entries if _owner(entry) is _owner(pattern)):
            for index, wanted in zip(indices_of(pattern), indices_of(entry), strict=True):
                if index is x and wanted.sort is Sort.NUMBER:
                    found.append(wanted)
                elif index.free == {x} and index.sort is wanted.sort is Sort.NUMBER:
                    line = polynomial_in(index, x) or ()
                    found += [canonical((wanted - line[0]) / line[1])] if len(line) == 2 else []
    return list(dict.fromkeys(found))


def _owner(entry: Term) -> Term:
    return entry.args[0] if entry.op == "iterate" else entry.family


def _weights(body: Term, x: Term, entries: Sequence[Term]) -> list[Term]:
    """For a variable that only mixes others, as the weight in the definition of convexity does."""
    mixes = any(x in entry.free and len(entry.free) > 2 for entry in entries_of(body))
    return [HALF, *free_variables(*entries)] if mixes else []


def _extremes(known: Term) -> list[Term]:
    """A bound for all values of a parameter says most at the best of them."""
    body, x, _ = known.args
    gaps = [f.args[1] - f.args[0] for f in conjuncts(body) if f.op in ("le", "lt")]
    gaps = [gap for gap in gaps if gap.ops.isdisjoint(("apply", "sum", "product", "maxover"))]
    slopes = (derivative(gap, x) for gap in gaps if x in gap.free)
    return [root for slope in slopes for root in zeros(slope, x)]


def bounded_by_maxima(
    prover: Prover, facts: Facts, maxima: Sequence[Term], entries: Sequence[Term]
) -> Facts:
    """The facts, and that each maximum is at least its terms at these entries."""
    for term in maxima:
        for place in places(term.args[0], term.args[1], entries):
            if evident(prover, facts, ranges.within(term, place)):
                with suppress(Unproved):
                    facts = prover.learn(facts, prover.apply(facts, ranges.greatest, term, place))
    return facts


def maxima_in(prover: Prover, facts: Facts, goal: Term) -> list[Term]:
    present = subterms(goal, *plain(prover, facts).formulas)
    return [t for t in present if t.op == "maxover" and not t.ops & {"oo", *QUANTIFIERS}]
