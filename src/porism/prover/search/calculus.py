"""Proofs by calculus in one variable, with the others as parameters.

The argument always runs along the segment from an anchor to the point in question, with a fresh
variable on that segment, so the domain need not be convex. Samples choose the anchors.
"""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product

from porism.prover.kernel import calculus
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES
from porism.prover.oracles.values import Truth
from porism.prover.refute.sampling import landmarks
from porism.prover.refute.solving import zeros
from porism.prover.search.prover import Prover, unnested
from porism.prover.terms.core import FALSE, INFINITY, MINUS_ONE, ONE, PI, ZERO, Term, absolute, call
from porism.prover.terms.definedness import holds
from porism.prover.terms.derivatives import derivative, is_continuous, smooth
from porism.prover.terms.logic import all_of, any_of, eq, le, lt, ne
from porism.prover.terms.traversal import free_variables, fresh, substitute

MAX_SIZE = 1500
_FAR = 10**6


def gap_of(relation: Term) -> Term:
    """Right side minus left, unfolded, so that it is an instance of b − a."""
    left, right = relation.args
    return call("add", right, call("mul", MINUS_ONE, left))


def by_monotonicity(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """f(x) >= 0 because f(a) >= 0 and f grows away from a."""
    f = goal.args[1] - goal.args[0]
    for x in _variables(f):
        for anchor in _anchors(facts, f, x):
            if _looks_monotone(prover, facts, goal, x, anchor):
                side = partial(_from_anchor, prover, goal, x, anchor, depth - 1)
                with suppress(Unproved):
                    if anchor in INFINITIES:
                        return side(-1 if anchor is INFINITY else 1, facts)
                    wider = prover.learn(facts, prover.prove(facts, holds(has_value(anchor))))
                    cases = {
                        eq(x, anchor): partial(prover.prove, goal=goal, depth=depth - 1),
                        lt(anchor, x): partial(side, 1),
                        lt(x, anchor): partial(side, -1),
                    }
                    return prover.by_cases(wider, goal, cases)
    raise Unproved("it is not seen to be monotone")


def _variables(f: Term) -> list[Term]:
    usable = (x for x in free_variables(f) if smooth(f, x) is not FALSE)
    return list(usable) if f.size < MAX_SIZE else []


def boundaries(facts: Facts, x: Term) -> list[Term]:
    near = (f for f in facts.formulas if x in f.free and f.size < 40 and f.op != "defined")
    return list(dict.fromkeys(at for fact in near for y, at in landmarks(fact) if y is x))


def _anchors(facts: Facts, f: Term, x: Term) -> list[Term]:
    found = [*zeros(facts.normal(derivative(f, x)), x), ZERO, ONE]
    found += [at for y, at in landmarks(eq(f, 0)) if y is x]
    found += [*boundaries(facts, x), *(y for y in free_variables(f) if y is not x)]
    if f.ops & {"sin", "cos"}:
        found += [PI / 2, PI, -PI / 2, -PI]
    plainest = (min(a, facts.normal(a), key=lambda at: at.size) for a in found if a.size < 100)
    return [*dict.fromkeys(plainest), *INFINITIES]


def _looks_monotone(prover: Prover, facts: Facts, goal: Term, x: Term, anchor: Term) -> bool:
    f = goal.args[1] - goal.args[0]
    if anchor in INFINITIES:
        anchor = x + _FAR * (1 + absolute(x)) * (1 if anchor is INFINITY else -1)
    weak = eq if goal.op == "eq" else le
    shares = [Fraction(n, 1000) for n in (1, 200, 600, 950, 999)] + [1 - Fraction(1, _FAR)]
    inside = [{x: anchor + share * (x - anchor)} for share in shares]
    checks = [any_of(eq(x, anchor), weak(0, substitute(f, inside[0])))]
    for at in inside:
        checks.append(
            any_of(eq(x, anchor), weak(0, substitute(derivative(f, x), at) * (x - anchor)))
        )
    failing = (Truth.FALSE, Truth.UNDEFINED)
    for sample in prover.samples.of(facts, goal):
        budget.check()
        evaluator = Evaluator(sample.point)
        if evaluator.truth(weak(0, substitute(f, {x: anchor}))) is Truth.FALSE:
            return False
        if any(evaluator.truth(check) in failing for check in checks):
            return False
    return True


def value_at_end(prover: Prover, facts: Facts, f: Term, x: Term, end: Term, side: str) -> Term:
    """The limit of f at the end of a segment on whose inside it is defined."""
    if end not in INFINITIES and is_continuous(f, x):
        value = substitute(f, {x: end})
        if prover.shows(facts, has_value(value)):
            return value
    limit = prover.apply(facts, calculus.expansion, calculus.limit_of(f, x, end, side))
    return limit.conclusion.args[1]


def _from_anchor(
    prover: Prover, goal: Term, x: Term, anchor: Term, depth: int, sign: int, facts: Facts
) -> Theorem:
    t = fresh("t", goal, anchor, *facts.formulas)
    f = substitute(gap_of(goal), {x: t})
    start = value_at_end(prover, facts, f, t, anchor, "+" if sign > 0 else "-")
    require(not start.ops & {"oo", "undefined"}, "no finite value at the anchor")
    has_slack = goal.op == "lt" and prover.shows(facts, lt(0, start))
    first = "lt" if has_slack else "eq" if goal.op == "eq" else "le"
    second = "le" if has_slack else goal.op
    facts = prover.learn_value(facts, prover.prove(facts, call(first, 0, start), depth))
    ends, values = (anchor, x)[::sign], (start, gap_of(goal))[::sign]
    prover.apply(facts, calculus.mean_value, second, sign, f, t, ends, values, depth=depth)

    def schema(a: Term, b: Term, s: Term) -> tuple[Term, Term]:
        return all_of(call(first, 0, s), call(second, s, b - a)), goal.with_args((a, b))

    return prover.by_schema(facts, schema, [*goal.args, start])


def by_concavity(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A concave function that is nonnegative at both ends of a segment is so between them."""
    gap, t = gap_of(goal), fresh("t", goal, *facts.formulas)

    def schema(a: Term, b: Term) -> tuple[Term, Term]:
        return call(goal.op, 0, b - a), goal.with_args((a, b))

    for x in _variables(gap) if goal.op != "eq" else ():
        curvature = derivative(derivative(gap, x), x)
        if is_continuous(gap, x) and prover.samples.allow(facts, le(curvature, 0)):
            lows = [end for end in boundaries(facts, x) if facts.knows(holds(le(end, x)))]
            highs = [end for end in boundaries(facts, x) if facts.knows(holds(le(x, end)))]
            for low, high in product(lows, highs):
                is_inside = goal.op == "lt" and facts.knows(all_of(lt(low, x), lt(x, high)))
                arguments = (goal.op, substitute(gap, {x: t}), t, (low, x, high), is_inside)
                with suppress(Unproved):
                    prover.apply(facts, calculus.concave, *arguments, depth=depth - 1)
                    return prover.by_schema(facts, schema, goal.args)
    raise Unproved("it is not seen to be concave")


@unnested
def by_regions(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """In one variable, treat the tails and each point of equality apart from the rest."""
    f = goal.args[1] - goal.args[0]
    require(goal.op != "eq", "no inequality to divide")
    require([x.op for x in f.free] == ["var"], "it has several variables")
    (x,) = f.free
    cuts = []
    for anchor in _anchors(facts, f, x)[:-2]:
        at_anchor = Evaluator({}).truth(ne(substitute(f, {x: anchor}), 0))
        if not anchor.free and at_anchor is not Truth.TRUE:
            cuts += [anchor - Fraction(1, 4), anchor + Fraction(1, 4)]
    cuts = [cut for cut in (*cuts[:6], ONE * 16, ONE * -16) if prover.shows(facts, has_value(cut))]

    def divided(cuts: list[Term], region: Facts) -> Theorem:
        inner = [c for c in cuts if not (region.knows(le(x, c)) or region.knows(le(c, x)))]
        if not inner:
            require(region is not facts, "there is one region")
            return prover.prove(region, goal, depth)
        sides = (le(x, inner[0]), le(inner[0], x))
        return prover.by_cases(region, goal, dict.fromkeys(sides, partial(divided, inner[1:])))

    return divided(cuts, facts)
