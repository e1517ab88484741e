"""Tactics that trade a goal for simpler ones: cases, factors, squares, logarithms, division.

Most take the goal as a relation between 0 and a normal form; `in_normal_form` brings it there.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, wraps

from porism.prover.kernel import arithmetic, logic, quantifiers
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.oracles.ratios import (
    as_quotient,
    coefficients,
    factored,
    polynomial_in,
    summands,
)
from porism.prover.search.calculus import by_monotonicity, gap_of
from porism.prover.search.direct import directly
from porism.prover.search.prover import Prover, Tactic
from porism.prover.terms.core import (
    BINDERS,
    HALF,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    call,
    exp,
    log,
    mul,
    operands,
)
from porism.prover.terms.logic import all_of, eq, le, lt, ne
from porism.prover.terms.traversal import fresh, substitute, subterms


def in_normal_form(tactic: Tactic) -> Tactic:
    @wraps(tactic)
    def normalising(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        equation = prover.apply(facts, arithmetic.normalised, gap_of(goal))
        normal, wider = equation.conclusion.args[1], prover.learn_value(facts, equation)
        prover.discharge(facts, tactic(prover, wider, call(goal.op, 0, normal), depth))

        def schema(a: Term, b: Term, n: Term) -> tuple[Term, Term]:
            return all_of(eq(b - a, n), call(goal.op, 0, n)), goal.with_args((a, b))

        return prover.by_schema(facts, schema, [*goal.args, normal])

    return normalising


def kinks(term: Term) -> Iterator[Term]:
    """Each case distinction that is always evaluated."""
    if term.op not in ("ite", "use", *BINDERS):
        for arg in term.args:
            yield from kinks(arg)
    if quantifiers.branches(term):
        yield term


def by_kinks(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    kink = next(kinks(goal))

    def on(which: int, there: Facts) -> Theorem:
        return prover.rewrite(
            there, goal, prover.apply(there, quantifiers.branch, kink, which), depth
        )

    sides = quantifiers.branches(kink)
    return prover.by_cases(facts, goal, {sides[i][0]: partial(on, i) for i in (0, 1)})


def by_alternatives(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Prove one alternative, assuming that all the others fail."""
    for chosen in sorted(goal.args, key=lambda part: -part.size):
        with suppress(Unproved):
            return prover.apply(facts, logic.alternative, goal, chosen, depth=depth)
    raise Unproved("no alternative follows")


def by_both_signs(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    gap = goal.args[1:]
    if goal.op == "eq":
        return prover.by_schema(
            facts, lambda g: (all_of(le(0, g), le(g, 0)), eq(0, g)), gap, depth - 1
        )
    with suppress(Unproved):
        return prover.by_schema(facts, lambda g: (lt(0, g), ne(0, g)), gap, depth)
    return prover.by_schema(facts, lambda g: (lt(g, 0), ne(0, g)), gap, depth)


def by_factors(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Drop factors of known sign, and split on the sign of the smallest of the others."""
    gap = goal.args[1]
    constant, factors = factored(gap)
    require(len(factors) > 1 or any(power != 1 for _, power in factors), "it has one factor")
    sign, known, unknown = (1 if constant > 0 else -1), [], []
    for factor, exponent in factors:
        # Dropping a factor that may vanish only makes a weak inequality or an equation stronger.
        is_nonzero = exponent < 0 or (goal.op != "le" and facts.knows(ne(factor, 0)))
        known += [ne(factor, 0)] * is_nonzero
        if not is_nonzero and goal.op != "le":
            unknown.append(factor if exponent % 2 or goal.op == "eq" else call("pow", factor, 2))
        elif goal.op in ("lt", "le") and exponent % 2:
            if facts.knows(le(0, factor)):
                known.append(le(0, factor))
            elif facts.knows(le(factor, 0)):
                sign, known = -sign, [*known, le(factor, 0)]
            else:
                unknown.append(factor)
    equation = prover.apply(facts, arithmetic.factorised, gap)
    facts, atoms = prover.learn_value(facts, equation), [gap, *(f for f, _ in factors)]

    def given(case: Term, rest: Term, there: Facts) -> Theorem:
        premise = all_of(
            equation.conclusion, prover.prove(there, rest, depth).conclusion, case, *known
        )

        def schema(*numbers: Term) -> tuple[Term, Term]:
            names = dict(zip(atoms, numbers, strict=True))
            return substitute(premise, names), substitute(goal, names)

        return prover.by_schema(there, schema, atoms)

    if len(unknown) < 2:
        return given(TRUE, call(goal.op, 0, mul(sign, *unknown)), facts)
    pivot, *others = sorted(unknown, key=lambda f: (any(map(is_opaque, subterms(f))), f.size))
    cases = ((lt(0, pivot), sign), (lt(pivot, 0), -sign), (eq(pivot, 0), 0))
    each = {case: partial(given, case, call(goal.op, 0, mul(s, *others))) for case, s in cases}
    return prover.by_cases(facts, goal, each)


def by_squaring(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Compare the squares of a root and of the rest, which frees what is under the root."""
    gap, unknown = goal.args[1], fresh("r", goal)

    def schema(side: int, g: Term, rest: Term, weight: Term, u: Term) -> tuple[Term, Term]:
        # high >= 0 and high**2 >= low**2 give high >= low, whatever the sign of low.
        signs = [le(0, rest if side > 0 else weight), *[le(rest * weight, 0)] * (goal.op == "eq")]
        squares = call(goal.op, 0, side * (rest**2 - weight**2 * u))
        return all_of(*signs, eq(g, rest + weight * u**HALF), squares), call(goal.op, 0, g)

    for root in (t for t in subterms(gap) if t.op == "pow" and t.args[1] is HALF and t.free):
        line = polynomial_in(substitute(gap, {root: unknown}), unknown)
        if line is not None and len(line) == 2 and any(map(is_opaque, subterms(root))):
            for side, high in zip((1, -1), line, strict=True):
                with suppress(Unproved):
                    prover.prove(facts, le(0, high))
                    values = [gap, *line, root.args[0]]
                    return prover.by_schema(facts, partial(schema, side), values, depth - 1)
    raise Unproved("squaring does not help")


def by_logarithms(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Compare the logarithms of two positive sides, which brings exponents down."""
    numerator, denominator = as_quotient(gap := goal.args[1])
    require(denominator is ONE, "it has a denominator")

    def schema(is_positive: bool, g: Term, high: Term, low: Term) -> tuple[Term, Term]:
        rest = all_of(lt(0, low), call(goal.op, log(low), log(high))) if is_positive else le(low, 0)
        return all_of(eq(g, high - low), lt(0, high), rest), call(goal.op, 0, g)

    def given(is_positive: bool, sides: tuple[Term, Term], there: Facts) -> Theorem:
        there = prover.learn(there, prover.prove(there, lt(0, sides[0])))
        return prover.by_schema(there, partial(schema, is_positive), [gap, *sides], depth - 1)

    monomials, tried = operands("add", numerator), set()
    powers = [t for t in subterms(goal) if t.op == "exp" and t.free]
    for atom in sorted(powers, key=lambda t: -t.size)[:2]:
        having = [m for m in monomials if _has_factor(m, atom)]
        one, other = add(*having), -add(*(m for m in monomials if m not in having))
        for high, low in ((one, other), (-other, -one)):
            if frozenset((high, low)) not in tried and facts.knows(lt(0, high)):
                tried.add(frozenset((high, low)))
                cases = {lt(0, low): True, le(low, 0): False}
                with suppress(Unproved):
                    each = {case: partial(given, sign, (high, low)) for case, sign in cases.items()}
                    return prover.by_cases(facts, goal, each)
    raise Unproved("logarithms do not help")


def by_exponentiating(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Compare the exponentials of the two sides, if that leaves no logarithm of a variable."""
    require(goal.op in ("le", "lt") and "log" in goal.ops, "no logarithm")
    logarithms = [m for _, m in summands(facts.normal(gap_of(goal))) if m.op == "log" and m.free]
    raised = subterms(facts.normal(exp(gap_of(goal)))) if logarithms else ()
    require(raised and not any(t.op == "log" and t.free for t in raised), "a logarithm stays")

    def schema(a: Term, b: Term) -> tuple[Term, Term]:
        return goal.with_args((exp(a), exp(b))), goal.with_args((a, b))

    quick = prover.only(directly)
    quick.prove(facts, schema(*goal.args)[0])
    return quick.by_schema(facts, schema, goal.args)


def _has_factor(monomial: Term, atom: Term) -> bool:
    return any(
        f is atom or (f.op == "pow" and f.args[0] is atom) for f in operands("mul", monomial)
    )


def by_isolating(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Divide by the coefficient of a logarithm or its kin, so that one derivative removes it."""
    gap = goal.args[1]
    require(as_quotient(gap)[1] is ONE, "it has a denominator")

    def divided(sign: int, divisor: Term, quotient: Term, there: Facts) -> Theorem:
        def schema(g: Term, d: Term, q: Term) -> tuple[Term, Term]:
            side = lt(0, d) if sign > 0 else lt(d, 0)
            return all_of(side, eq(g, sign * d * q), call(goal.op, 0, q)), call(goal.op, 0, g)

        there = prover.learn(there, prover.prove(there, has_value(sign * quotient)))
        reduced = by_monotonicity(prover, there, call(goal.op, 0, sign * quotient), depth)
        prover.discharge(there, reduced)
        return prover.by_schema(there, schema, [gap, divisor, sign * quotient])

    for atom in subterms(gap):
        if atom.op in ("log", "atan", "asin", "erf") and atom.free:
            *lower, divisor = coefficients(gap, atom) or (ZERO,)
            if divisor.free & atom.free:
                parts = (c * atom**k / divisor for k, c in enumerate(lower))
                quotient = add(*parts, atom ** len(lower))
                cases = {
                    eq(divisor, 0): partial(prover.prove, goal=goal),
                    lt(0, divisor): partial(divided, 1, divisor, quotient),
                    lt(divisor, 0): partial(divided, -1, divisor, quotient),
                }
                with suppress(Unproved):
                    return prover.by_cases(facts, goal, cases)
    raise Unproved("no division helps")
