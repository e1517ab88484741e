"""Proofs about integer variables: finitely many values, or residues."""

import math
from functools import partial

from porism.prover.kernel import arithmetic, logic
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles.boxes import bounding_box
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.intervals import EVERYTHING
from porism.prover.oracles.ratios import summands
from porism.prover.search.direct import directly
from porism.prover.search.equations import by_substituting, without
from porism.prover.search.prover import Prover
from porism.prover.terms.core import Term, call
from porism.prover.terms.logic import any_of, eq, integer
from porism.prover.terms.traversal import free_variables, fresh, subterms

MAX_POINTS = 20_000
MAX_CASES = 32


def _finite_range(facts: Facts, n: Term) -> range | None:
    low, high = bounding_box(facts).get(n, EVERYTHING)
    is_finite = facts.is_integer(n) and high - low < MAX_POINTS and abs(low) < 1e15
    return range(int(low), int(high) + 1) if is_finite else None


def by_enumeration(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    spans = {n: span for n in free_variables(goal) if (span := _finite_range(facts, n))}
    if len(spans) == len(goal.free) and math.prod(map(len, spans.values())) <= MAX_POINTS:
        try:
            return prover.apply(facts, arithmetic.enumeration, goal)
        except arithmetic.FailsAt as failure:
            prover.suspects.append(failure.point.copy)
    for n, span in spans.items():
        if len(span) <= MAX_CASES:
            cases = [eq(n, k) for k in span]
            prover.only(directly).prove(facts, any_of(*cases))
            return prover.apply(facts, logic.cases, goal, *cases, depth=depth)
    raise Unproved("the cases are too many")


def by_residues(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Write n as m*q + r, where that makes a floor or a sign computable."""
    for term in subterms(goal):
        if term.op in ("floor", "integer", "parity"):
            parts = summands(term.args[0] / (2 if term.op == "parity" else 1))
            for n in filter(facts.is_integer, free_variables(term)):
                modulus = math.lcm(*(c.denominator for c, m in parts if n in m.free))
                if 1 < modulus <= MAX_CASES:
                    return _in_residues(prover, facts, goal, n, modulus, depth - 1)
    raise Unproved("no residue matters")


def _in_residues(
    prover: Prover, facts: Facts, goal: Term, n: Term, modulus: int, depth: int
) -> Theorem:
    q, quotient = fresh("q", goal, *facts.formulas), call("floor", n / modulus)
    cases = [eq(n, modulus * q + r) for r in range(modulus)]
    named = prover.no_facts.assuming(integer(n), eq(q, quotient))
    whole = facts.assuming(integer(n), prover.prove(named, integer(q)).conclusion)
    prover.prove(named, any_of(*cases))
    for case in cases:
        there = whole.assuming(case)
        equation, known = (
            prover.prove(there, case),
            map(partial(prover.prove, there), whole.formulas),
        )
        smaller = without(prover, there, equation, list(known))
        by_substituting(prover, there, goal, depth, equation, smaller)
    given = whole.assuming(eq(q, quotient))
    prover.discharge(
        facts.assuming(eq(q, quotient)), prover.apply(given, logic.cases, goal, *cases)
    )
    return prover.apply(facts, logic.let, goal, q, quotient)
