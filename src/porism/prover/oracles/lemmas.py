"""Textbook facts about the functions that z3 does not know, for the arguments at hand.

Each lemma is true wherever the terms that it is about are defined. They come in levels, because
every further nonlinear fact slows the solver down.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from flint import arb, ctx

from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.ratios import canonical, gamma_shift
from porism.prover.oracles.values import Undefined, Unknown, fraction
from porism.prover.terms.core import (
    BINDERS,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    Sort,
    Term,
    absolute,
    call,
    exp,
    log,
    mul,
    split_coefficient,
)
from porism.prover.terms.definedness import defined
from porism.prover.terms.logic import all_of, any_of, eq, implies, integer, le, lt, ne

MAX_PAIRED = 8

_PLAIN = ("num", "var", "apply", "undefined", "add", "mul", "abs", "max")


def is_opaque(term: Term) -> bool:
    """Whether z3 sees the term as a free variable, or nearly so."""
    if term.sort is not Sort.NUMBER or term.op in _PLAIN:
        return False
    if term.op == "pow":
        return not term.args[1].is_number or abs(term.args[1].value) > 100
    is_function = term.operator.needs and all(arg.sort is Sort.NUMBER for arg in term.args)
    return bool(is_function or term.bound)


def lemmas(atoms: list[Term], level: int) -> Iterator[Term]:
    for atom in atoms:
        facts = [*_signs(atom), *enclosure(atom)]
        facts += _first_order(atom) if level >= 1 else []
        facts += _higher_order(atom) if level >= 2 else []
        yield from (implies(defined(atom), fact) for fact in facts)
    if level >= 1:
        for first, second in combinations(atoms[:MAX_PAIRED], 2):
            guard = all_of(defined(first), defined(second))
            facts = [*_order(first, second), *_order(second, first)]
            facts += [*_slopes(first, second), *_slopes(second, first)] if level >= 2 else []
            yield from (implies(guard, fact) for fact in facts)


def enclosure(constant: Term) -> list[Term]:
    """Rational bounds on a term without variables."""
    if constant.free or constant.ops & BINDERS:
        return []
    try:
        with ctx.workprec(100):
            ball = arb(Evaluator({}).real(constant))
        with ctx.workprec(40):
            return [le(fraction(ball.lower()), constant), le(constant, fraction(ball.upper()))]
    except (Undefined, Unknown):
        return []


def _alike(x: Term, y: Term) -> Term:
    """x and y have the same sign."""
    return any_of(
        all_of(lt(0, x), lt(0, y)), all_of(lt(x, 0), lt(y, 0)), all_of(eq(x, 0), eq(y, 0))
    )


def _signs(y: Term) -> list[Term]:
    if not y.free:
        return []
    match y.op, y.args:
        case "exp", (x,):
            return [lt(0, y), _alike(x, y - 1)]
        case "log", (x,):
            return [_alike(x - 1, y)]
        case "sin" | "cos", _:
            return [le(-1, y), le(y, 1)]
        case "atan", (x,):
            return [_alike(x, y), lt(-PI, 2 * y), lt(2 * y, PI)]
        case "asin", (x,):
            return [_alike(x, y), le(-PI, 2 * y), le(2 * y, PI)]
        case "erf", (x,):
            return [_alike(x, y), lt(-1, y), lt(y, 1)]
        case "gamma", (x,):
            return [ne(y, 0), implies(lt(0, x), lt(Fraction(7, 8), y))]
        case "parity", _:
            return [any_of(eq(y, 1), eq(y, -1))]
        case "binomial", (n, k):
            return [implies(all_of(le(0, k), le(k, n)), le(1, y))]
        case "fibonacci", (n,):
            return [implies(all_of(integer(n), le(0, n)), all_of(le(0, y), le(n - 1, y)))]
        case "pow", (x, e) if e.is_number and e.value > 0:
            return [implies(le(0, x), all_of(_alike(x, y), _alike(x - 1, y - 1)))]
    return []


def _strictly_unless(exception: Term, low: Term, high: Term) -> Term:
    return all_of(le(low, high), any_of(exception, lt(low, high)))


def _first_order(y: Term) -> list[Term]:
    match y.op, y.args:
        case "exp", (x,) if x.free:
            return [
                _strictly_unless(eq(x, 0), 1 + x, y),
                _strictly_unless(eq(x, 0), y * (1 - x), ONE),
            ]
        case "log", (x,) if x.free:
            return [_strictly_unless(eq(x, 1), y, x - 1), _strictly_unless(eq(x, 1), x - 1, x * y)]
        case "sin", (x,):
            return [
                _alike(x, x - y),
                _alike(x, x + y),
                *_arches(x, y),
            ]
        case "cos", (x,):
            return [
                *_arches(x + PI / 2, y),
                implies(eq(x, 0), eq(y, 1)),
                implies(eq(absolute(x), PI), eq(y, -1)),
                implies(all_of(ne(x, 0), lt(absolute(x), 2 * PI)), lt(y, 1)),
                implies(lt(absolute(x), PI), lt(-1, y)),
            ]
        case "atan", (x,):
            return [_alike(x, x - y)]
        case "asin", (x,):
            return [_alike(x, y - x), _alike(1 - x, PI - 2 * y), _alike(1 + x, PI + 2 * y)]
        case "gamma", (x,):
            factorial = all_of(le(1, y), le(x - 1, y), implies(le(x, 2), eq(y, 1)))
            return [implies(all_of(integer(x), le(1, x)), factorial)]
        case "parity", (n,):
            return [implies(integer(n / 2), eq(y, 1)), implies(integer((n + 1) / 2), eq(y, -1))]
        case "pow", (x, e):
            return _bernoulli(y, x, e)
    return []


def _arches(x: Term, sine: Term) -> Iterator[Term]:
    for k in range(-2, 4):
        yield implies(all_of(lt(k * PI, x), lt(x, (k + 1) * PI)), lt(0, -sine if k % 2 else sine))
        yield implies(eq(x, k * PI), eq(sine, 0))


def _bernoulli(y: Term, x: Term, e: Term) -> list[Term]:
    tangent, concave = 1 + e * (x - 1), all_of(le(0, e), le(e, 1))
    return [
        implies(all_of(le(0, x), any_of(le(1, e), le(e, 0))), le(tangent, y)),
        implies(all_of(le(0, x), concave), le(y, tangent)),
        implies(all_of(le(0, x), le(1, e)), le(0, (y - x) * (x - 1))),
        implies(all_of(le(0, x), le(e, 1)), le((y - x) * (x - 1), 0)),
    ]


def _higher_order(y: Term) -> list[Term]:
    match y.op, y.args:
        case "exp", (x,) if x.free:
            quadratic = 1 + x + x**2 / 2
            return [_alike(x, y - quadratic), le(quadratic + x**3 / 6, y)]
        case "log", (x,) if x.free:
            return [_alike(x - 1, (x + 1) * y - 2 * (x - 1)), _alike(x - 1, x**2 - 1 - 2 * x * y)]
        case "sin", (x,):
            return [_alike(x, y - x + x**3 / 6)]
        case "cos", (x,):
            return [le(1 - x**2 / 2, y), le(y, 1 - x**2 / 2 + x**4 / 24)]
        case "erf", (x,):
            tail = implies(ne(x, 0), lt(PI**HALF * absolute(x) * (1 - absolute(y)), exp(-(x**2))))
            return [tail, le(1 - absolute(y), exp(-(x**2)))]
        case "gamma", (x,) if x.free:
            n = x - 1
            stirling = (2 * PI * n) ** HALF * exp(n * log(n) - n)
            return [implies(lt(0, n), all_of(lt(stirling, y), lt(y, stirling * exp(1 / (12 * n)))))]
        case "pow", (x, e) if not e.is_number:
            return [implies(all_of(le(0, x), le(0, e)), le(y, exp(e * (x - 1))))]
    return []


def _order(y: Term, z: Term) -> list[Term]:
    match y.op, z.op, y.args + z.args:
        case f, g, (u, v) if f == g and y.operator.rises:
            return [implies(lt(u, v), lt(y, z)), _congruence(y, z)]
        case "exp", "log", (u, v):
            return [_alike(u - z, y - v)]
        case "floor", "floor", (u, v):
            return [implies(le(u, v), le(y, z))]
        case "gamma", "gamma", (u, v):
            return [implies(any_of(eq(u, v), all_of(le(2, u), le(u, v))), le(y, z))]
        case "cos", "cos", (u, v):
            falling = all_of(lt(absolute(u), absolute(v)), le(absolute(v), PI))
            return [implies(falling, lt(z, y)), _congruence(y, z)]
        case "sin", "sin", (u, v):
            rising = all_of(le(-PI, 2 * u), lt(u, v), le(2 * v, PI))
            return [implies(rising, lt(y, z)), _congruence(y, z)]
        case "pow", "pow", (a, e, b, d) if e is d:
            return [implies(all_of(le(0, a), le(0, b), ne(e, 0)), _alike(e * (a - b), y - z))]
    return [_congruence(y, z)] if _same_function(y, z) else []


def _same_function(y: Term, z: Term) -> bool:
    """Two roots of one polynomial have the same arguments, and differ only in their `value`."""
    return y.op not in BINDERS and len(y.args) == len(z.args) and y.with_args(z.args) is z


def _congruence(y: Term, z: Term) -> Term:
    return implies(all_of(*map(eq, y.args, z.args)), eq(y, z))


def congruences(terms: list[Term]) -> Iterator[Term]:
    """Equal arguments give an undefined function equal values, and equal terms equal sums."""
    for y, z in combinations((term for term in terms if term.op == "apply"), 2):
        if _same_function(y, z) and all(arg.sort is Sort.NUMBER for arg in y.args + z.args):
            gaps = (canonical(u - v) for u, v in zip(y.args, z.args, strict=True))
            if not any(gap.is_number and gap.value for gap in gaps):
                yield implies(all_of(defined(y), defined(z)), _congruence(y, z))
    # sympy may rearrange the inside of a sum, as when it takes the sum's absolute value.
    for y, z in combinations((term for term in terms if term.op == "sum"), 2):
        if y.args[1:] == z.args[1:] and canonical(y.args[0] - z.args[0]) is ZERO:
            yield implies(all_of(defined(y), defined(z)), eq(y, z))


def _slopes(y: Term, z: Term) -> list[Term]:
    match y.op, z.op, y.args + z.args:
        case "exp", "exp", (u, v):
            return [le(z * (1 + u - v), y)]
        case "log", "log", (u, v):
            return [le(v * (y - z), u - v)]
        case "exp", "log", (u, v):
            return [le(v * (1 + u - z), y)]
        case f, g, (u, v) if f == g and f in ("sin", "cos", "atan"):
            return [le(y - z, absolute(u - v))]
    return []


def links(atoms: list[Term]) -> Iterator[Term]:
    """Identities between atoms, for the solver as they stand: a normal form would erase them."""
    for y in atoms:
        if y.op == "fibonacci":
            before = [call(y.op, y.args[0] - k) for k in (1, 2)]
            yield implies(defined(y.args[0]), eq(y, before[0] + before[1]))
    for first, second in combinations(atoms, 2):
        for y, z in ((first, second), (second, first)):
            if y.op == z.op == "gamma":
                (family, low), (other, high) = gamma_shift(y), gamma_shift(z)
                if family is other and low < high:
                    steps = (family + k for k in range(low, high))
                    yield implies(
                        all_of(defined(y.args[0]), lt(0, y.args[0])), eq(z, mul(y, *steps))
                    )
            elif y.op in ("sin", "cos") and z.op in ("sin", "cos"):
                (single, angle), (double, other) = map(split_coefficient, y.args + z.args)
                if angle is other and double == 2 * single and defined(angle) is TRUE:
                    s, c = call("sin", *y.args), call("cos", *y.args)
                    yield eq(z, 2 * s * c if z.op == "sin" else 1 - 2 * s**2)
