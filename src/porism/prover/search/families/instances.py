"""Use each universal fact, and each maximum, at the places that the goal suggests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from porism.prover.kernel import quantifiers, ranges
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.refute.solving import zeros
from porism.prover.search.families.numbers import ATOMS, evident, plain
from porism.prover.search.prover import Prover
from porism.prover.terms.core import HALF, QUANTIFIERS, Sort, Term
from porism.prover.terms.derivatives import derivative
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.meanings import membership
from porism.prover.terms.traversal import free_variables, subterms

MAX_INSTANCES = 30


def entries_of(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.op == "apply"]


def instantiated(prover: Prover, facts: Facts, entries: Sequence[Term], rounds: int = 1) -> Facts:
    """The facts, with what the universal ones say of these entries, then of those beside them."""
    universal = [fact for fact in facts.formulas if fact.op == "forall"]
    for _ in range(rounds):
        found = (t for fact in universal for t in _instances(prover, facts, fact, entries))
        wider = prover.learn(facts, *islice(found, MAX_INSTANCES))
        facts, entries = wider, [*entries, *entries_of(*wider.formulas[len(facts.formulas) :])]
    return facts


def _instances(
    prover: Prover, facts: Facts, known: Term, entries: Sequence[Term]
) -> Iterator[Theorem]:
    body, x, domain = known.args
    if x.op != "var":
        return
    for value in places(body, x, entries) or _weights(body, x, entries) or _extremes(known):
        with suppress(Unproved):
            if not evident(prover, facts, membership(value, domain)):
                continue
            theorem = prover.apply(facts, quantifiers.specialise, known, value)
            wider = prover.learn(facts, theorem)
            yield theorem
            for part in wider.formulas[len(facts.formulas) :]:
                for inner in (
                    _instances(prover, wider, part, entries) if part.op == "forall" else ()
                ):
                    yield prover.discharge(facts, inner)


def places(body: Term, x: Term, entries: Sequence[Term]) -> list[Term]:
    """Values of x that make an index in the body equal to that of an entry."""
    found = []
    for pattern in (term for term in subterms(body, inside=True) if term.op == "apply"):
        alike = (e for e in entries if (e.name, len(e.args)) == (pattern.name, len(pattern.args)))
        for entry in alike:
            for index, wanted in zip(pattern.args, entry.args, strict=True):
                if index is x and wanted.sort is Sort.NUMBER:
                    found.append(wanted)
                elif index.free == {x} and index.sort is wanted.sort is Sort.NUMBER:
                    line = polynomial_in(index, x) or ()
                    found += [canonical((wanted - line[0]) / line[1])] if len(line) == 2 else []
    return list(dict.fromkeys(found))


def _weights(body: Term, x: Term, entries: Sequence[Term]) -> list[Term]:
    """For a variable that only mixes others, as the weight in the definition of convexity does."""
    mixes = any(x in entry.free and len(entry.free) > 2 for entry in entries_of(body))
    return [HALF, *free_variables(*entries)] if mixes else []


def _extremes(known: Term) -> list[Term]:
    """A bound for all values of a parameter says most at the best of them."""
    body, x, _ = known.args
    gaps = [f.args[1] - f.args[0] for f in conjuncts(body) if f.op in ("le", "lt")]
    slopes = (derivative(gap, x) for gap in gaps if gap.ops.isdisjoint(ATOMS) and x in gap.free)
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
