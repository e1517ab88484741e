"""Numbers that are defined by recursion: one step of it, or what every step keeps."""

from collections.abc import Iterator
from contextlib import suppress

from porism.prover.kernel import quantifiers
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical
from porism.prover.search.direct import directly
from porism.prover.search.prover import Prover
from porism.prover.terms.core import TRUE, Sort, Term
from porism.prover.terms.definedness import holds
from porism.prover.terms.definitions import after
from porism.prover.terms.logic import all_of, eq, le, lt
from porism.prover.terms.traversal import fresh, substitute, subterms

MAX_SPELLINGS = 4


def _recursions(goal: Term, *, inside: bool = False) -> list[Term]:
    return [t for t in subterms(goal, inside=inside) if t.op == "recur" and t.sort is Sort.NUMBER]


def by_stepping(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A recursion at its start, or one step on from another that is at hand, is written out."""
    at_hand, equations = _recursions(all_of(goal, *facts.relevant(goal))), []
    for term in _recursions(goal):
        n = term.args[4]
        lags = (canonical(n - other.args[4]) for other in at_hand if after(other, n) is term)
        is_first = facts.knows(eq(n, 0))
        if is_first or any(lag.is_whole and lag.value == 1 for lag in lags):
            with suppress(Unproved):
                equations.append(prover.apply(facts, quantifiers.recurrence, term, is_first))
    wider = prover.learn(facts, *equations)
    require(wider is not facts, "no step is due")
    return prover.prove(wider, goal, depth)


def by_invariants(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    x, k = (fresh(name, goal, *facts.formulas) for name in ("previous", "step"))
    for recursion, claim in _invariants(facts, goal, x):
        with suppress(Unproved):
            kept = prover.apply(facts, quantifiers.invariant, recursion, claim, x, k, depth=depth)
            if goal.op == "forall":
                return _as_condition(prover, prover.learn(facts, kept), has_value(recursion), goal)
            return prover.only(directly).prove(facts, goal, 0, kept)
    raise Unproved("no invariant shows it")


def _as_condition(prover: Prover, facts: Facts, known: Term, goal: Term) -> Theorem:
    """Each time that a recursion's having a value is spelt out, it asks that of earlier ones."""
    for _ in range(MAX_SPELLINGS):
        with suppress(Unproved):
            return prover.only().apply(facts, quantifiers.by_definition, goal, known)
        known = (
            prover.only().apply(facts, quantifiers.by_definition, holds(known), known).conclusion
        )
    raise Unproved("it is another condition")


def _invariants(facts: Facts, goal: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    signs = (TRUE, le(0, x), lt(0, x))
    if goal.op == "forall" and goal.args[2].op == "range":
        # It may be the condition for a recursion to have a value: that each step has one.
        _, k, steps = goal.args
        earlier = (t for t in _recursions(goal, inside=True) if t.args[4] is k)
        yield from ((after(t, steps.args[1] + 1), sign) for t in earlier for sign in signs)
    for term in _recursions(goal):
        claim = substitute(goal, {term: x})
        if "recur" not in claim.ops:
            first = term.args[3]
            at_first = (fact for fact in facts.formulas if fact.free == {first})
            as_at_first = substitute(all_of(*at_first), {first: x})
            yield from (
                (term, all_of(more, claim)) for more in dict.fromkeys([*signs, as_at_first])
            )
