"""Bounds that are exact where all variables are equal, as many inequalities are."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import as_quotient, canonical, is_tame_power
from porism.prover.oracles.values import Truth
from porism.prover.refute.solving import zeros
from porism.prover.search.direct import directly
from porism.prover.search.prover import Prover, Tactic
from porism.prover.terms.core import ONE, ZERO, Term, add, call, log, mul, operands
from porism.prover.terms.derivatives import derivative
from porism.prover.terms.logic import all_of, eq, le, lt
from porism.prover.terms.traversal import free_variables, fresh, substitute, subterms

NEWTON_STEPS = (1, 2)


def addends(term: Term) -> list[Term]:
    """With constant factors multiplied in."""
    factors = operands("mul", term)
    varying = [factor for factor in factors if factor.free]
    if len(varying) != 1 or varying[0].op != "add":
        return [term]
    constant = mul(*(factor for factor in factors if not factor.free))
    return [addend for part in varying[0].args for addend in addends(constant * part)]


def _diagonal(facts: Facts, gap: Term) -> Term:
    """A value that all variables may take together: one at which the gap vanishes, if any."""
    t, given = fresh("t", gap, *facts.formulas), facts.relevant(gap)
    on_line = partial(substitute, replacements=dict.fromkeys(free_variables(gap, *given), t))
    sides = (on_line(f.args[1] - f.args[0]) for f in given if f.op in ("eq", "le"))
    found = [root for side in (*sides, canonical(on_line(gap))) for root in zeros(side, t)]
    for value in (*found, ONE):
        formulas = (substitute(on_line(f), {t: value}) for f in (*given, has_value(gap)))
        if value is not ZERO and Evaluator({}).truth(all_of(*formulas)) in (
            Truth.TRUE,
            Truth.UNKNOWN,
        ):
            return value
    raise Unproved("the variables cannot be equal")


def _from_parts(prover: Prover, facts: Facts, goal: Term, parts: list[Theorem]) -> Theorem:
    """The gap is the sum of those of the parts, of which only the first may be strict."""
    relations = [prover.keep(part).conclusion for part in parts]
    facts = prover.learn(facts, *parts)

    def schema(left: Term, right: Term, *sides: Term) -> tuple[Term, Term]:
        pairs = list(zip(sides[::2], sides[1::2], strict=True))
        total = eq(call("add", left, *sides[1::2]), call("add", right, *sides[::2]))
        known = (call(r.op, *pair) for r, pair in zip(relations, pairs, strict=True))
        return all_of(total, *known), goal.with_args((left, right))

    sides = (side for relation in relations for side in relation.args)
    return prover.only(directly).by_schema(facts, schema, [*goal.args, *sides])


def by_tangents(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """The gap and a constraint are sums of terms in one variable each. Lagrange weighs the two."""
    gap = goal.args[1] - goal.args[0]
    variables = free_variables(gap)
    require(len(variables) > 2 and all(len(t.free) < 2 for t in addends(gap)), "it is no such sum")
    point = dict.fromkeys(variables, _diagonal(facts, gap))

    def own(term: Term, x: Term) -> Term:
        return add(*(t - substitute(t, point) for t in addends(term) if x in t.free))

    for constraint in _constraints(facts, goal):
        slopes = (substitute(derivative(t, variables[0]), point) for t in (gap, constraint))
        weighted = facts.normal(next(slopes) / next(slopes)) * constraint
        claims = [le(own(weighted, x), own(gap, x)) for x in variables]
        claims.insert(0, call(goal.op, 0, weighted + substitute(gap - weighted, point)))
        if all(prover.samples.allow(facts, claim) for claim in claims):
            with suppress(Unproved):
                parts = [_alone(prover, facts, claim, depth - 1) for claim in claims]
                return _from_parts(prover, facts, goal, parts)
    raise Unproved("no tangent lies on one side")


def _constraints(facts: Facts, goal: Term) -> Iterator[Term]:
    for fact in facts.formulas:
        if fact.op in ("eq", "le") and fact.free == goal.free:
            left, right = fact.args
            for term in (right - left, facts.normal(log(right) - log(left))):
                if all(len(t.free) < 2 for t in addends(term)) and term.free:
                    yield term
                    break


def _alone(prover: Prover, facts: Facts, claim: Term, depth: int) -> Theorem:
    """A claim in one variable is easiest without the others."""
    own = prover.no_facts.assuming(*(f for f in facts.formulas if f.free <= claim.free))
    return prover.prove(own if prover.samples.allow(own, claim) else facts, claim, depth)


def by_rational_bounds(then: Tactic, prover: Prover, facts: Facts, goal: Term) -> Theorem:
    """Each root gives way to a step or two of Newton's method for it, from the safe side."""
    gap = goal.args[1] - goal.args[0]
    roots = [_Root(prover, facts, term) for term in addends(gap) if _roots_in(term)]
    require(roots, "there is no root")
    value = _diagonal(facts, gap)
    for chosen in dict.fromkeys([tuple(r for r in roots if not r.is_monomial), tuple(roots)]):
        for steps in NEWTON_STEPS if chosen else ():
            starts = {root: root.start(free_variables(gap), value) for root in chosen}
            bounds = {root.term: root.bound(start, steps) for root, start in starts.items()}
            stronger = call(goal.op, 0, add(*(bounds.get(term, term) for term in addends(gap))))
            if prover.samples.allow(facts, stronger):
                with suppress(Unproved):
                    parts = [root.bounded(start, steps) for root, start in starts.items()]
                    valued = prover.prove(facts, has_value(stronger.args[1]), 0, *parts)
                    wider = prover.learn(facts, valued)
                    main = prover.discharge(facts, then(prover, wider, stronger, 0))
                    return _from_parts(prover, facts, goal, [main, *parts])
    raise Unproved("no rational bound is tight enough")


def _roots_in(term: Term) -> list[Term]:
    return [t for t in subterms(term) if is_tame_power(t) and t.free and not t.args[1].is_whole]


class _Root:
    """An addend, as a rational weight times a root whose k-th power is rational."""

    def __init__(self, prover: Prover, facts: Facts, term: Term) -> None:
        self.prover, self.facts, self.term = prover.only(directly), facts, term
        factors = operands("mul", term)
        self.weight = mul(*(factor for factor in factors if not _roots_in(factor)))
        self.root = mul(*filter(_roots_in, factors))
        self.k = math.lcm(*(root.args[1].value.denominator for root in _roots_in(term)))
        self.power = facts.normal(self.root**self.k)
        require(self.k < 5 and not _roots_in(self.power), "a root is nested")
        self.is_monomial = "add" not in self.power.ops
        self.is_subtracted = not facts.knows(le(0, self.weight))

    def start(self, variables: list[Term], value: Term) -> Term:
        """It agrees with the root on the diagonal, or at its point `value` at least."""
        mean, t = add(*variables) / len(variables), fresh("t", *variables)
        on_line = canonical(substitute(self.power, dict.fromkeys(variables, t)))
        is_homogeneous = not any("add" in part.ops for part in as_quotient(on_line))
        is_usable = is_homogeneous and self.facts.knows(lt(0, mean))
        return self.facts.normal(
            substitute(on_line, {t: mean if is_usable else value}) ** Fraction(1, self.k)
        )

    def _ratio(self, start: Term) -> Term:
        return self.facts.normal(self.power / start**self.k)

    def _estimate(self, ratio: Term, steps: int) -> Term:
        """Of the k-th root of the ratio, from above if it is subtracted and else from below."""
        above = ONE
        for _ in range(steps):
            above = ((self.k - 1) * above + call("mul", ratio, above ** (1 - self.k))) / self.k
        return above if self.is_subtracted else call("mul", ratio, above ** (1 - self.k))

    def bound(self, start: Term, steps: int) -> Term:
        return call("mul", self.weight, start, self._estimate(self._ratio(start), steps))

    def bounded(self, start: Term, steps: int) -> Theorem:
        """That the bound is at most the addend."""
        prover, facts, ratio, side = (
            self.prover,
            self.facts,
            self._ratio(start),
            1 - 2 * self.is_subtracted,
        )

        def estimated(x: Term, ratio: Term) -> tuple[Term, Term]:
            sides = (self._estimate(ratio, steps), x)[::side]
            return all_of(le(0, x), eq(call("pow", x, self.k), ratio)), le(*sides)

        def weighted(w: Term, s: Term, x: Term, e: Term, term: Term) -> tuple[Term, Term]:
            signs = all_of(le(*(ZERO, w)[::side]), le(0, s), le(*(e, x)[::side]))
            return all_of(signs, eq(term, call("mul", w, s, x))), le(call("mul", w, s, e), term)

        x = call("mul", self.root, call("pow", start, -1))
        known = prover.learn(facts, prover.by_schema(facts, estimated, [x, ratio]))
        estimate = known.formulas[-1].args[self.is_subtracted]
        values = [self.weight, start, x, estimate, self.term]
        return prover.discharge(facts, prover.by_schema(known, weighted, values))
