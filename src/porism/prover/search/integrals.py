"""Definite integrals by the fundamental theorem, piece by piece between the kinks.

sympy proposes each antiderivative, and the kernel differentiates it.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import sympy

from porism.prover.kernel import calculus, quantifiers, ranges
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.ranges import before
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.oracles.values import Undefined, Unknown, fraction
from porism.prover.refute.solving import zeros
from porism.prover.search.calculus import value_at_end
from porism.prover.search.closing import (
    chain,
    closed,
    depending_on,
    in_two,
    inside,
    reduced,
    value_of,
    with_body,
)
from porism.prover.search.guesses import guess
from porism.prover.search.prover import Prover
from porism.prover.search.rearranging import kinks
from porism.prover.terms.core import PI, RELATIONS, Term, absolute, call, log
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.logic import all_of, any_of, eq, le, lt
from porism.prover.terms.traversal import subterms, transform

MAX_PIECES = 12


def by_antiderivative(prover: Prover, facts: Facts, term: Term) -> Theorem:
    low, high = term.args[2:]
    if {low, high} & {*INFINITIES}:
        return _ascending(prover, term, facts)

    def descending(there: Facts) -> Theorem:
        other = _ascending(prover, ranges.over(term, high, low), there)
        prover.rewrite(there, has_value(other.conclusion.args[0]), other)
        return chain(prover, there, prover.apply(there, calculus.reversed_integral, term), other)

    return depending_on(prover, facts, le(low, high), partial(_ascending, prover, term), descending)


def _ascending(prover: Prover, term: Term, facts: Facts) -> Theorem:
    (body, t, _), (low, high) = inside(facts, term), term.args[2:]
    points = [low]
    for cut in _cuts(prover, body, t, facts):
        outside = (
            le(b, a) for a, b in ((points[-1], cut), (cut, high)) if not {a, b} & {*INFINITIES}
        )
        if facts.knows(any_of(*outside)):
            continue
        if not prover.shows(facts, before(points[-1], cut, "le")):
            cut = call("max", cut, points[-1])
        is_inside = prover.shows(facts, before(cut, high, "le"))
        points.append(cut if is_inside else -call("max", -cut, -high))
    require(len(points) <= MAX_PIECES, "too many pieces")
    return _in_pieces(prover, facts, term, points[1:])


def _in_pieces(prover: Prover, facts: Facts, term: Term, cuts: list[Term]) -> Theorem:
    low, high = term.args[2:]
    if cuts:
        first, rest = ranges.halves(term, cuts[0])
        parts = _in_pieces(prover, facts, first, []), _in_pieces(prover, facts, rest, cuts[1:])
        return in_two(prover, facts, term, cuts[0], *parts)
    if {low, high} & {*INFINITIES}:
        return _piece(prover, term, facts)

    def empty(there: Facts) -> Theorem:
        return prover.apply(there, ranges.empty, term)

    return depending_on(prover, facts, lt(low, high), partial(_piece, prover, term), empty)


def _cuts(prover: Prover, body: Term, t: Term, facts: Facts) -> list[Term]:
    """Where the integrand may have a pole or a kink, in the order that they have at one sample."""
    cuts: list[Term] = []
    for term in subterms(body):
        if term.op == "pow" and term.args[1].value < 0:
            cuts += zeros(term.args[0], t)
        if term.op in RELATIONS or term.op in ("max", "abs"):
            gap = term.args[0] - (term.args[1] if term.op != "abs" else 0)
            cuts += zeros(gap, t)
            for wave in (w for w in subterms(gap) if w.op in ("sin", "cos") and t in w.free):
                line = polynomial_in(wave.args[0], t)
                if line is not None and len(line) == 2:
                    cuts += [z + j * PI / line[1] for z in zeros(gap, t) for j in range(-4, 5)]
    cuts = [
        cut for cut in dict.fromkeys(map(canonical, cuts)) if prover.shows(facts, has_value(cut))
    ]
    samples = [Evaluator(s.point) for s in prover.samples.of(facts, *cuts)] if cuts else []
    try:
        return sorted(cuts, key=lambda cut: sum(fraction(at.real(cut)) for at in samples))
    except (Undefined, Unknown):
        return cuts


def _piece(prover: Prover, term: Term, facts: Facts) -> Theorem:
    body, t, within = inside(facts, term)
    plain = reduced(prover, within, body)
    prover.prove(within, has_value(value_of(plain)), 1)
    while kink := next((kink for kink in kinks(value_of(plain)) if t in kink.free), None):
        which = 0 if prover.shows(within, quantifiers.branches(kink)[0][0], 1) else 1
        side = prover.apply(within, quantifiers.branch, kink, which, depth=1)
        plain = chain(prover, within, plain, side)
    simpler = with_body(prover, facts, term, t, plain)
    for primitive in _primitives(value_of(plain), t, within):
        fits = all_of(smooth(primitive, t), eq(derivative(primitive, t), value_of(plain)))
        if prover.shows(within, fits, 1):
            ends = zip(term.args[2:], "+-", strict=True)
            values = [_at_end(prover, facts, primitive, t, *end) for end in ends]
            arguments = (value_of(simpler), primitive, t, *values)
            return chain(
                prover, facts, simpler, prover.apply(facts, calculus.fundamental, *arguments)
            )
    raise Unproved("no antiderivative was found")


def _at_end(prover: Prover, facts: Facts, f: Term, t: Term, end: Term, side: str) -> Term:
    with suppress(Unproved):
        return value_at_end(prover, facts, f, t, end, side)
    return value_of(closed(prover, facts, calculus.limit_of(f, t, end, side)))


def _antiderivative(body: Any, t: Any) -> Any:
    return sympy.integrate(sympy.expand(body, power_exp=False), t, meijerg=False)


def _completed_square(body: Any, t: Any) -> Any:
    """Moments of a Gaussian come out only once its exponent is centred."""
    body = sympy.powsimp(body)
    (exponent,) = (power.args[0] for power in body.atoms(sympy.exp) if power.has(t))
    quadratic, linear, constant = sympy.Poly(exponent, t).all_coeffs()
    centre, u = -linear / (2 * quadratic), sympy.Dummy(real=True)
    height = sympy.exp(sympy.factor(constant + linear * centre / 2))
    weight = sympy.Poly(sympy.cancel(body.subs(sympy.exp(exponent), 1).subs(t, u + centre)), u)
    bell, root = sympy.exp(quadratic * u**2), sympy.sqrt(-quadratic)
    moments = [sympy.sqrt(sympy.pi) * sympy.erf(root * u) / (2 * root), bell / (2 * quadratic)]
    for n in range(2, weight.degree() + 1):
        moments.append((u ** (n - 1) * bell - (n - 1) * moments[n - 2]) / (2 * quadratic))
    return height * sympy.Add(*(c * moments[n] for (n,), c in weight.terms())).subs(u, t - centre)


def _primitives(body: Term, t: Term, facts: Facts) -> Iterator[Term]:
    for method in (_completed_square, _antiderivative):
        for _, primitive in guess(method, facts, body, t):
            yield primitive
            if "log" in primitive.ops:
                yield transform(primitive, lambda u: log(absolute(*u.args)) if u.op == "log" else u)
