"""Each kind of rule against numbers, on seeded random input.

`decide` looks for a counterexample before it looks for a proof, which would hide most unsound
rules. So these tests go to the rules directly.
"""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import mpmath
import pytest
from flint import acb, arb, ctx

from porism.prover.bridges.complexes import PRINCIPAL
from porism.prover.kernel.theorems import Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.complex_parts import Splitter, Unsupported
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.intervals import Ranges
from porism.prover.oracles.lemmas import is_opaque, lemmas, links
from porism.prover.oracles.limits import limit
from porism.prover.oracles.values import Truth, Undefined, Unknown, fraction, rational
from porism.prover.refute.solving import zeros
from porism.prover.search import closing
from porism.prover.search.closing import value_of
from porism.prover.search.samples import Samples
from porism.prover.search.strategy import new_prover
from porism.prover.syntax.parsing import parse
from porism.prover.terms.core import INFINITY, MINUS_INFINITY, ZERO, number, variable
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import le
from porism.prover.terms.traversal import subterms
from tests.prover.generators import (
    ARITHMETIC,
    KINKS,
    PARTIAL,
    ROUNDS,
    TOTAL,
    VALUES,
    expression,
    reference,
)

X, Y = variable("x"), variable("y")
FACTS = ("True", "x > 0", "x < 0", "And(0 < x, x < y)", "And(Contains(x, Integers), y >= 0)")


@pytest.fixture
def random():
    with ctx.workprec(200), mpmath.workdps(60):
        yield Random(0)


def core(text):
    return to_core(parse(text))


def at(x, y=0, **options):
    return Evaluator({X: rational(Fraction(x)), Y: rational(Fraction(y))}, **options)


def points(random, count):
    return [(random.choice(VALUES), random.choice(VALUES)) for _ in range(count)]


def value(evaluator, term):
    """A ball, None if the evaluator cannot tell, or "undefined"."""
    try:
        return acb(evaluator.value(term))
    except Unknown:
        return None
    except Undefined:
        return "undefined"


def is_moderate(ball):
    return isinstance(ball, acb) and abs(ball) < 1e12 and ball.rad() < 1e-30


def is_tame(evaluator, term):
    return all(
        is_moderate(value(evaluator, part)) for part in subterms(term) if part.op in ("exp", "pow")
    )


def close(ball, expected, tolerance=1e-12):
    return abs(complex(ball) - complex(expected)) <= tolerance * (1 + abs(complex(expected)))


def test_values_agree_with_mpmath(random):
    compared = 0
    for _ in range(300 * ROUNDS):
        text = expression(random, 3, (*ARITHMETIC, *KINKS, *TOTAL, *PARTIAL))
        for x, y in points(random, 3):
            if is_moderate(ball := value(at(x, y), core(text))) and is_tame(at(x, y), core(text)):
                try:
                    expected = reference(text, x=x, y=y)
                except (TypeError, ZeroDivisionError):  # Rounding took mpmath out of the domain.
                    continue
                assert close(ball, expected, 1e-6), (text, x, y)
                compared += 1
    assert compared > 400


def test_the_condition_for_a_value_is_exact(random):
    seen = set()
    for _ in range(400 * ROUNDS):
        term = core(expression(random, 3))
        for x, y in points(random, 4):
            found, truth = value(at(x, y), term), at(x, y).truth(defined(term))
            if found is not None and truth is not Truth.UNKNOWN:
                assert (truth is Truth.TRUE) == isinstance(found, acb), (term, x, y)
                seen.add(truth)
    assert seen == {Truth.TRUE, Truth.FALSE}


def test_normal_forms_keep_the_value(random):
    contexts, compared = [Facts([holds(core(facts))]) for facts in FACTS], 0
    for _ in range(100 * ROUNDS):
        term, context, forms = core(expression(random, 3)), random.choice(contexts), []
        with budget.allow(0.5):
            forms = [context.plain.term(term), context.normal(term)]
        for form, (x, y) in product(forms, points(random, 20)):
            before = value(at(x, y), term)
            if isinstance(before, acb) and all(
                at(x, y).truth(f) is Truth.TRUE for f in context.formulas
            ):
                after = value(at(x, y), form)
                assert after is None or (after != "undefined" and before.overlaps(after)), (
                    term,
                    context.formulas,
                    form,
                    x,
                    y,
                )
                compared += 1
    assert compared > 500


def test_intervals_hold_every_value(random):
    compared = 0
    for _ in range(500 * ROUNDS):
        term = core(expression(random, 3))
        ((x, y),) = points(random, 1)
        x, y = float(x), float(y)
        widths = [random.choice((0, 0.125, 2, math.inf)) for _ in range(4)]
        box = {X: (x - widths[0], x + widths[1]), Y: (y - widths[2], y + widths[3])}
        low, high = Ranges(box).of(term)
        if isinstance(ball := value(at(x, y), term), acb):
            is_outside = ball.real < arb(low) or ball.real > arb(high)
            assert not is_outside, (term, box, x, y)
            compared += 1
    assert compared > 200


ATOMS = ("exp(A)", "log(A)", "sin(A)", "cos(A)", "atan(A)", "asin(A)", "erf(A)", "gamma(A)")
ATOMS += ("floor(A)", "fibonacci(A)", "binomial(A, y)", "(A)**y", "(A)**101", "(A)**(-101)")


@pytest.mark.parametrize("shape", ATOMS)
def test_no_lemma_is_false(shape, random):
    texts = [shape.replace("A", u) for u in ("x", "y", "2*x", "x + 1")] + ["exp(y)", "log(y)"]
    atoms = [core(text) for text in texts]
    assert all(map(is_opaque, atoms))
    facts = [*lemmas(atoms, level=2), *links(atoms)]
    for x, y in [*product((-1, 0, 1, 2), repeat=2), *points(random, 10 * ROUNDS)]:
        evaluator = at(x, y)
        assert not [f for f in facts if evaluator.truth(f) is Truth.FALSE], (x, y)


def test_the_roots_of_one_polynomial_are_not_taken_for_equal():
    low, middle, high = zeros(core("x**3 - 3*x + 1"), X)
    context = Facts([le(low, X), le(X, high)])
    assert not context.knows(le(middle, X), thorough=True)


def test_derivatives_agree_with_differences(random):
    compared, h = 0, Fraction(1, 10**25)
    for _ in range(300 * ROUNDS):
        term = core(expression(random, 3))
        for x, y in points(random, 3):
            if at(x, y).truth(smooth(term, X)) is Truth.TRUE and is_tame(at(x, y), term):
                found = [value(at(x + d, y), term) for d in (-h, h)]
                found.append(value(at(x, y), derivative(term, X)))
                assert "undefined" not in found, (term, x, y)
                if all(map(is_moderate, found)):
                    slope = (found[1] - found[0]) / rational(2 * h)
                    assert close(slope, found[2], 1e-5), (term, x, y)
                    compared += 1
    assert compared > 300


def test_real_and_imaginary_parts_agree_with_principal_values(random):
    shapes = (*ARITHMETIC, *PARTIAL[:-1], "exp(A)", "sin(A)", "Abs(A)", "conjugate(A)", "(I*A)")
    z, compared = variable("z"), 0
    for _ in range(200 * ROUNDS):
        text = expression(random, 2, shapes, "z")
        try:
            parts = Splitter({z: (X, Y)}).parts(to_core(parse(text), complex_valued=True))
        except Unsupported:
            continue
        for x, y in [(0, 0), (-2, 0), (0, 1), *points(random, 2)]:
            point = acb(arb(rational(Fraction(x))), arb(rational(Fraction(y))))
            direct = value(Evaluator({z: point if y else point.real}, PRINCIPAL), parse(text))
            re, im = (value(at(x, y), parts.guarded(part)) for part in parts[:2])
            if None not in (direct, re, im):
                assert (direct == "undefined") == ("undefined" in (re, im)), (text, x, y)
                assert direct == "undefined" or direct.overlaps(re + 1j * im), (text, x, y)
                compared += 1
    assert compared > 500


def test_limits_agree_with_values_far_out(random):
    shapes, compared = (*ARITHMETIC, *KINKS, *TOTAL, *PARTIAL, "(A/B)", "floor(A)"), 0
    for _ in range(80 * ROUNDS):
        term, found = core(expression(random, 3, shapes, "x")), None
        point, side = random.choice([(ZERO, "+"), (ZERO, "-"), (INFINITY, "-")])
        with budget.allow(0.3):
            found = limit(term, X, point, side, Facts())
        x = Fraction(10**300) if point is INFINITY else Fraction(f"{side}1") / 10**300
        with ctx.workprec(8000):
            near = value(at(x), term)
        if found is not None and isinstance(near, acb) and near.rad() < 1e-3:
            if found in (INFINITY, MINUS_INFINITY):
                assert near.real * (1 if found is INFINITY else -1) > 1, (term, point, side)
            else:
                assert close(near, value(at(0), found), 0.2), (term, point, side, found)
            compared += 1
    assert compared > 25


def closed(text, facts):
    term = core(text)
    with budget.allow(0.7), ctx.workprec(64), suppress(Unproved):
        return value_of(closing.closed(new_prover(), Facts([holds(core(facts))]), term))
    return None  # out of time


def test_closed_sums_agree_with_adding_up(random):
    weights = ("1", "k", "k**2", "(n - k)", "1/((k + 1)*(k + 2))", "binomial(n, k)")
    powers = ("1", "(-1)**k", "x**k", "2**(-k)", "x**(n - k)")
    compared = 0
    for _ in range(5 * ROUNDS):
        low = random.choice((0, 1))
        text = f"Sum({random.choice(weights)}*{random.choice(powers)}, (k, {low}, n))"
        if (found := closed(text, "And(Contains(n, Integers), n >= 0)")) is not None:
            for n, x in product(range(4), (-1, 0, 1, 2)):
                evaluator = at(x).at(variable("n"), rational(Fraction(n)))
                assert evaluator.value(found) == evaluator.value(core(text)), (text, n, x)
            compared += 1
    assert compared > 1


def test_closed_integrals_agree_with_quadrature(random):
    kinks = ("Abs(t - x)", "Max(t, x)", "Max(0, cos(t))", "Abs(t**2 - 1)", "sign(t)", "exp(-t)")
    compared = 0
    for _ in range(3 * ROUNDS):
        body = f"{random.choice(kinks)}*{random.choice(('1', 't', 'x', 'Abs(t)'))}"
        low, high = random.choice((-2, 0, 3)), random.choice(("x", "2"))
        if (found := closed(f"Integral({body}, (t, {low}, {high}))", "And(-2 < x, x < 3)")) is None:
            continue
        for x in (-1.5, 0, 0.5, 2.5):
            end = x if high == "x" else 2
            cuts = [
                c for c in (x, -1, 0, 1, -math.pi / 2, math.pi / 2) if (c - low) * (c - end) < 0
            ]
            with mpmath.workdps(10):
                expected = mpmath.quad(
                    lambda t, x=x, body=body: reference(body, t=t, x=x),
                    sorted([low, *cuts, end], reverse=end < low),
                    method="gauss-legendre",
                )
            assert close(value(at(x), found), expected, 1e-7), (body, low, high, x)
        compared += 1
    assert compared > 1


def test_without_samples_to_warn_it_the_search_still_proves_nothing_false(random, monkeypatch):
    monkeypatch.setattr(Samples, "allow", lambda *_: True)
    tried = 0
    while tried < 12 * ROUNDS:
        term, facts = core(expression(random, 2)), holds(core(random.choice(FACTS)))
        evaluators = [
            e for e in (at(*p) for p in points(random, 30)) if e.truth(facts) is Truth.TRUE
        ]
        found = [ball.real for e in evaluators if is_moderate(ball := value(e, term))]
        if found and term.free:
            bound = number(min(map(fraction, found)) + Fraction(1, 10**9))
            context, proved = Facts([facts, defined(term)]), False
            with budget.allow(0.2), ctx.workprec(64):
                proved = new_prover().shows(context, le(bound, term), 2)
            assert not proved, (term, facts, bound)
            tried += 1
