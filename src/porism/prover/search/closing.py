"""Chains of `same`, and closed forms in place of the binders that have one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from porism.prover.kernel import logic, quantifiers, ranges
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import resolved, same
from porism.prover.search.prover import Prover
from porism.prover.terms.core import Term, call
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import eq, negate
from porism.prover.terms.traversal import fresh, substitute, subterms

CLOSED_FORM_SECONDS = 3.0


def value_of(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def chain(prover: Prover, facts: Facts, term: Term | Theorem, *equations: Theorem) -> Theorem:
    """`same(term, ...)`, or a theorem of that form, with its right side rewritten by each."""
    known = prover.prove(facts, same(term, term)) if isinstance(term, Term) else prover.keep(term)
    for equation in map(prover.keep, equations):
        (left, right), (old, new) = known.conclusion.args, equation.conclusion.args
        if old is not new:
            goal = known.conclusion.with_args((left, substitute(right, {old: new})))
            known = prover.apply(
                facts, logic.rewriting, goal, equation.conclusion, known.conclusion
            )
    return known


def as_same(prover: Prover, facts: Facts, equation: Theorem) -> Theorem:
    if equation.conclusion.op == "same":
        return equation
    return chain(prover, facts, equation.conclusion.args[0], equation)


def as_equation(prover: Prover, facts: Facts, theorem: Theorem, depth: int = 0) -> Theorem:
    """`same` is equality, once one side is shown to be defined."""
    left, right = prover.keep(theorem).conclusion.args
    side = right if logic.outstanding(facts, eq(left, left)) else left
    if left is right or theorem.conclusion.op == "eq":
        return prover.prove(facts, eq(left, right), depth)
    arguments = (eq(left, right), theorem.conclusion, eq(side, side))
    return prover.apply(facts, logic.rewriting, *arguments, depth=depth)


def closed(prover: Prover, facts: Facts, binder: Term) -> Theorem:
    """That the binder is the same as a simpler term, finite or not."""
    plain = (fact for fact in facts.formulas if fact.ops.isdisjoint(prover.closers))
    facts = prover.no_facts.assuming(*plain)
    if (key := ("closed", binder, facts.formulas)) not in prover.notes:
        prover.notes[key] = None
        with budget.allow(CLOSED_FORM_SECONDS):
            for closer in prover.closers.get(binder.op, ()):
                with suppress(Unproved):
                    found = prover.discharge(facts, closer(prover, facts, binder))
                    prover.notes[key] = as_same(prover, facts, found)
                    break
        if prover.notes[key] is None and budget.remaining() <= 0:
            del prover.notes[key]
            budget.check()
    theorem: Theorem | None = prover.notes[key]
    if theorem is None:
        raise Unproved("no closed form was found")
    return theorem


def closed_forms(prover: Prover, facts: Facts, term: Term) -> list[Theorem]:
    """An equation for each binder that has a closed form, in an order to rewrite by."""
    found = []
    for node in subterms(term):
        with suppress(Unproved):
            # An expanded derivative has a fallback for kinks, which the facts may rule out.
            if node.op == "ite" and node.args[2].op == "derivative":
                smooth = prover.apply(facts, quantifiers.branch, node, 0)
                changed = substitute(term, {node: value_of(smooth)})
                return [smooth, *closed_forms(prover, facts, changed)]
    for node in subterms(term):
        if node.op in prover.closers:
            with suppress(Unproved):
                found.append(closed(prover, facts, node))
    return found[::-1]


def reduced(prover: Prover, facts: Facts, term: Term) -> Theorem:
    """That the term is the same as one with the finite closed forms of its binders."""
    finite = (f for f in closed_forms(prover, facts, term) if "oo" not in value_of(f).ops)
    return chain(prover, facts, term, *finite)


def by_closed_forms(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    equations = closed_forms(prover, facts, goal)
    require(equations, "no binder has a closed form")
    return prover.rewrite(facts, goal, equations[0], depth)


def by_infinities(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    simpler = resolved(holds(goal))
    require(simpler is not holds(goal), "no infinity is in sight")
    return prover.apply(facts, quantifiers.by_definition, goal, simpler, depth=depth)


def depending_on(
    prover: Prover,
    facts: Facts,
    condition: Term,
    then: Callable[[Facts], Theorem],
    otherwise: Callable[[Facts], Theorem],
) -> Theorem:
    """One closed form where the condition holds, and another where it does not."""
    conditions = (condition, negate(condition))
    for case, solve in zip(conditions, (then, otherwise), strict=True):
        if facts.knows(case) and prover.shows(facts, case):
            return solve(facts)
    found = []
    for case, solve in zip(conditions, (then, otherwise), strict=True):
        there = facts.assuming(case)
        found.append(as_same(prover, there, prover.discharge(there, solve(there))))
    value = call("ite", condition, *map(value_of, found))
    goal = same(found[0].conclusion.args[0], value)

    def on(which: int, there: Facts) -> Theorem:
        return prover.rewrite(there, goal, prover.apply(there, quantifiers.branch, value, which))

    return prover.by_cases(facts, goal, {case: partial(on, i) for i, case in enumerate(conditions)})


def inside(facts: Facts, term: Term) -> tuple[Term, Term, Facts]:
    """The body, a fresh variable for it, and the facts with that variable in its range."""
    k = fresh(term.args[1], term, *facts.formulas)
    return ranges.at(term, k), k, facts.assuming(ranges.within(term, k))


def with_body(prover: Prover, facts: Facts, term: Term, k: Term, equation: Theorem) -> Theorem:
    """That the binder is the same as one whose body is the equation's right side."""
    if value_of(equation) is equation.conclusion.args[0]:
        return chain(prover, facts, term)
    as_equation(prover, facts.assuming(ranges.within(term, k)), equation, 1)
    other = term.with_args((value_of(equation), k, *term.args[2:]))
    return prover.apply(facts, ranges.same_terms, term, other, k)


def in_two(prover: Prover, facts: Facts, term: Term, cut: Term, *parts: Theorem) -> Theorem:
    """Join what is known of the two `ranges.halves`."""
    values = (value_of(prover.keep(as_same(prover, facts, part))) for part in parts)
    return prover.apply(facts, ranges.split, term, cut, *values, depth=1)
