"""Remove a variable that an equation among the facts determines."""

from collections.abc import Iterator
from contextlib import suppress

from porism.prover.kernel import logic
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles.facts import Facts
from porism.prover.refute.solving import linear_solution
from porism.prover.search.direct import directly
from porism.prover.search.prover import Prover
from porism.prover.terms.core import Term
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.logic import conjuncts, eq, ne
from porism.prover.terms.traversal import free_variables, substitute


def solved(prover: Prover, facts: Facts) -> tuple[Theorem, Facts] | None:
    """An equation x = value that follows, and the facts with that value for x."""
    if (key := ("solved", facts.formulas)) not in prover.notes:
        prover.notes[key] = next(_solutions(prover, facts), None)
    found: tuple[Theorem, Facts] | None = prover.notes[key]
    return found


def _solutions(prover: Prover, facts: Facts) -> Iterator[tuple[Theorem, Facts]]:
    quick = prover.only(directly)
    for fact in (fact for fact in facts.formulas if fact.op == "eq"):
        for x in free_variables(fact):
            line = linear_solution(fact.args[0] - fact.args[1], x)
            if line and (line[0].is_number or facts.knows(ne(line[0], 0))):
                with suppress(Unproved):
                    kept = conjuncts(holds(ne(line[0], 0)), defined(line[1]))
                    wider = facts
                    for condition in kept:
                        wider = prover.learn(wider, quick.prove(wider, condition))
                    equation = prover.discharge(facts, quick.prove(wider, eq(x, line[1])))
                    rest = [prover.discharge(facts, quick.prove(wider, c)) for c in kept]
                    rest = [known for known in rest if not _is_trivial(prover, known.conclusion)]
                    rest += (prover.prove(facts, f) for f in facts.formulas if f is not fact)
                    yield equation, without(prover, facts, equation, rest)


def _is_trivial(prover: Prover, formula: Term) -> bool:
    return not logic.outstanding(prover.no_facts, formula)


def without(prover: Prover, facts: Facts, equation: Theorem, known: list[Theorem]) -> Facts:
    """What is known, with the equation's value for its variable."""
    x = equation.conclusion.args[0]
    changed = (prover.rewritten(facts, k, equation) if x in k.conclusion.free else k for k in known)
    return prover.no_facts.assuming(*(theorem.conclusion for theorem in changed))


def by_solving(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    if (found := solved(prover, facts)) is None:
        raise Unproved("no equation can be solved")
    return by_substituting(prover, facts, goal, depth, *found)


def by_substituting(
    prover: Prover, facts: Facts, goal: Term, depth: int, equation: Theorem, smaller: Facts
) -> Theorem:
    x, value = equation.conclusion.args
    changed = substitute(goal, {x: value})
    theorem = prover.discharge(facts, prover.prove(smaller, changed, depth))
    if changed is goal:
        return theorem
    return prover.apply(facts, logic.rewriting, goal, equation.conclusion, changed)
