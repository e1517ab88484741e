"""Quantifiers and definitions: open them, and use a universal fact where the goal suggests it."""

from itertools import chain, islice

from porism.prover.kernel import quantifiers
from porism.prover.kernel.theorems import Theorem, require
from porism.prover.oracles.facts import Facts
from porism.prover.search.direct import by_plain_solver
from porism.prover.search.instances import MAX_INSTANCES, entries_of, instances, instantiated
from porism.prover.search.prover import Prover, unnested
from porism.prover.search.rearranging import by_alternatives
from porism.prover.terms.core import Term
from porism.prover.terms.definedness import spelt_out
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import all_of
from porism.prover.terms.traversal import free_variables, fresh


def by_generalising(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    x = fresh(goal.args[1], goal, *facts.formulas)
    return prover.apply(facts, quantifiers.generalise, goal, x, depth=depth)


def by_spelling_out(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A finite sum or product is defined if each of its terms is."""
    require(spelt_out(goal) is not goal, "nothing to spell out")
    return prover.apply(
        facts, quantifiers.by_definition, goal, spelt_out(goal), depth=max(depth, 2)
    )


def by_closed_definitions(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A corollary often needs only a universal fact at its own indices, and nothing unfolded."""
    universal = [fact for fact in facts.formulas if fact.op == "forall" and "use" in fact.ops]
    require(goal.op == "forall" and bool(universal), "no universal fact about a definition")
    plain = prover.only(by_plain_solver, by_alternatives)
    outer = all_of(goal, *facts.formulas).free

    def at_own_indices(narrow: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        if goal.op == "forall":
            return by_generalising(narrow, facts, goal, depth)
        indices = [x for x in free_variables(*facts.formulas) if x not in outer]
        each = (instances(plain, facts, known, lambda _: indices) for known in universal)
        return plain.prove(facts.assuming(*islice(chain(*each), MAX_INSTANCES)), goal)

    return by_generalising(prover.only(at_own_indices), facts, goal, depth)


def by_unfolding(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    opened = prover.no_facts
    for fact in facts.formulas:
        if "use" in fact.ops:
            prover.learn(
                facts, prover.apply(facts, quantifiers.by_definition, unfolded(fact), fact)
            )
        opened = opened.assuming(unfolded(fact))
    theorem = prover.discharge(facts, prover.prove(opened, unfolded(goal), depth))
    if theorem.conclusion is goal:
        return theorem
    return prover.apply(facts, quantifiers.by_definition, goal, theorem.conclusion)


@unnested
def by_instances(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """One round: each universal fact at the places that the goal suggests."""
    wider = instantiated(prover, facts, entries_of(goal) or entries_of(*facts.relevant(goal)))
    require(wider is not facts, "nothing new")
    return prover.prove(wider, goal, depth)
