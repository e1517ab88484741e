"""Induction on an integer variable: about numbers, families or the iterates of a method."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from porism.prover.kernel import logic, ranges
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Step, Theorem, Unproved, require
from porism.prover.oracles.boxes import bounding_box
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.intervals import EVERYTHING
from porism.prover.oracles.ratios import canonical
from porism.prover.search import invariants
from porism.prover.search.calculus import boundaries
from porism.prover.search.closing import as_equation, value_of
from porism.prover.search.direct import directly
from porism.prover.search.families.numbers import atoms
from porism.prover.search.prover import Prover
from porism.prover.search.sums import extended
from porism.prover.terms.core import ZERO, Term, number
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import REALS, eq, le
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import free_variables, fresh, substitute, subterms

_GROWING = ("sum", "product", "recur", "exp", "pow", "gamma", "binomial", "fibonacci", "sin", "cos")


class _Plan(NamedTuple):
    claim: Term  # about the variable of the induction
    start: Term
    bases: int = 1


def by_induction(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A claim holds at each integer from a lower bound of n up to n, and there gives the goal."""
    m = fresh("m", goal, *facts.formulas)
    # A step about families or matrices is dear, and gains little from depth.
    depth = 1 if has_matrices(goal) else min(depth, 2) if "apply" in goal.ops else depth
    for n in filter(facts.is_integer, _counters(facts, goal)):
        for plan in _plans(prover, facts, goal, n, m, depth):
            if facts.knows(holds(le(plan.start, n))):
                with suppress(Unproved):
                    # The last link is the likeliest to fail, and the cheapest to try.
                    if (final := substitute(plan.claim, {m: n})) is not goal:
                        prover.prove(facts.assuming(final), goal)
                    found = _induct(prover, facts, plan, n, m, depth - 1)
                    return found if final is goal else prover.apply(facts, logic.have, goal, final)
    raise Unproved("no induction succeeds")


def looks_back(facts: Facts, goal: Term) -> bool:
    """Whether a term does so: through a recurrence, a partial sum or a running product."""
    ranged = [t for t in atoms(goal) if t.op in ("sum", "product")]
    inner = ((t, u) for t in ranged for u in atoms(t.args[0]) if u.op != "apply")
    has_partial_sum = any(t.args[1] in u.args[3].free for t, u in inner)
    is_mean = any(t.op == "pow" and t.args[0] in ranged for t in subterms(goal))
    return (
        has_partial_sum or ("product" in goal.ops and not is_mean) or any(_recurring(facts, goal))
    )


def _recurring(facts: Facts, goal: Term) -> Iterator[Term]:
    read = [t for t in subterms(goal, inside=True) if t.op == "apply"]
    for fact in (fact for fact in facts.formulas if fact.op == "forall"):
        pairs = combinations((e for e in subterms(fact, inside=True) if e.op == "apply"), 2)
        names = {a.name for a, b in pairs if a.name == b.name and fact.args[1] in a.free | b.free}
        yield from (entry for entry in read if entry.name in names and fact.args[2] is not REALS)


def _counters(facts: Facts, goal: Term) -> list[Term]:
    """The variables that end a range or index a recurrence, or with which a number grows."""
    nodes, places = list(subterms(goal)), list(_recurring(facts, goal))
    places += (end for t in nodes if t.op in ("sum", "product", "msum") for end in t.args[2:])
    places += (t.args[-1] for t in nodes if t.op in ("iterate", "mpow"))
    if not has_matrices(goal) and "apply" not in goal.ops:
        places += (
            t for t in nodes if t.op in _GROWING and not (t.op == "pow" and t.args[1].is_number)
        )
    return [n for n in free_variables(*places) if n in goal.free]


def _plans(
    prover: Prover, facts: Facts, goal: Term, n: Term, m: Term, depth: int
) -> Iterator[_Plan]:
    general, low = substitute(goal, {n: m}), bounding_box(facts).get(n, EVERYTHING)[0]
    starts = [number(int(low))] if math.isfinite(low) else []
    if has_matrices(goal, *facts.formulas):  # A far base would take its steps one by one.
        yield from (_Plan(*found) for found in invariants.of_iterates(general, m))
        yield from (_Plan(general, start if start.value < 2 else number(2)) for start in starts)
        return
    if "apply" in goal.ops:  # One step earlier, its ranges are empty.
        starts = [start + shift for start in starts for shift in (-1, 0)]
        for claim in invariants.with_last_terms(goal):
            if prover.samples.allow_so_far(facts, claim):
                yield from (_Plan(substitute(claim, {n: m}), start) for start in starts)
    starts += [b for b in boundaries(facts, n) if b.free and facts.is_integer(b)]
    bases = (1, 2) if "fibonacci" in goal.ops or depth > 2 else (1,)
    yield from (_Plan(general, start, count) for start in starts for count in bases)


def _induct(prover: Prover, facts: Facts, plan: _Plan, n: Term, m: Term, depth: int) -> Theorem:
    """The tactics for families and for matrices take the last term off a sum themselves."""
    claim, start, bases = plan
    is_plain = "apply" not in claim.ops and not has_matrices(claim)
    *first, following = Step(facts, logic.induction, claim, m, start, n, bases).needs[3:]
    for base, given in first:
        prover.prove(facts.assuming(*given), base, depth if is_plain else 0)
    step, equations = facts.assuming(*following.given), []
    for term in subterms(claim) if is_plain else ():
        if term.op in ("sum", "product") and m in term.free - term.args[0].free:
            with suppress(Unproved):
                equations.append(_one_step_on(prover, step, term, substitute(term, {m: m + 1})))
    goals = [following.goal]
    for equation in equations:
        goals.append(substitute(goals[-1], {equation.conclusion.args[0]: value_of(equation)}))
    prover.prove(step, goals[-1], depth)
    for equation, before in reversed(list(zip(equations, goals, strict=False))):
        prover.rewrite(step, before, equation)
    return prover.apply(facts, logic.induction, claim, m, start, n, bases)


def _one_step_on(prover: Prover, facts: Facts, current: Term, following: Term) -> Theorem:
    """A sum or product at m + 1, in terms of itself at m."""
    if canonical(following.args[2] - current.args[2]) is ZERO:
        return extended(prover, facts, following, current)
    require(current.op == "sum", "a product that loses factors")
    union = ranges.over(current, current.args[2], following.args[3])
    wider = prover.learn(facts, *(prover.prove(facts, has_value(t)) for t in (union, following)))
    gained, lost = (
        as_equation(prover, wider, extended(prover, wider, union, part))
        for part in (current, following)
    )
    old = substitute(lost.conclusion.args[1], {following: ZERO})
    moved = eq(following, gained.conclusion.args[1] - old)
    return prover.discharge(facts, prover.only(directly).prove(wider, moved, 0, gained, lost))
