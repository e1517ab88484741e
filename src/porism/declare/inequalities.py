"""Named inequalities of probability, as premises whose hypotheses the user must meet.

Porism takes the inequalities themselves as known. Each gets the event as the author wrote it,
`side >= threshold` or `>`, so that its conclusion speaks of that very event.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import sympy
from sympy import Abs, Contains, Ge, Gt, Le, Ne, exp
from sympy.core.function import AppliedUndef
from sympy.stats import Expectation, Probability, Variance
from sympy.stats.rv import RandomSymbol

from porism.declare.premise import Premise
from porism.prover.oracles.chance.problems import plainly_exist
from porism.prover.syntax.objects import Indexed
from porism.prover.syntax.operations import ForAll
from porism.prover.syntax.problem import read_problem
from porism.prover.syntax.random_objects import AnyOf, SampleMean
from porism.prover.syntax.substitution import put, symbols_in
from porism.prover.terms.problems import Problem

_MEASURES = (Expectation, Probability, Variance, sympy.stats.Covariance)
_SMOOTH = (sympy.exp, sympy.log, sympy.sin, sympy.cos, sympy.cosh, sympy.sinh, sympy.tanh)
_ARITHMETIC = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Symbol)


def markov(event: Any) -> Premise:
    """P(Y ≥ t) ≤ E[Y]/t, for Y ≥ 0 and t > 0."""
    y, t = _sides(event)
    return _rule(
        "Markov's inequality", Probability(event), Expectation(y) / t, _ge(y, 0), _gt(t, 0)
    )


def hoeffding(event: Any, *, between: tuple[Any, Any]) -> Premise:
    """A mean of n copies of Y in [a, b] exceeds E[Y] by t ≥ 0 with chance ≤ exp(−2nt²/(b−a)²)."""
    y, n, t, tails, needs = _deviation(event)
    a, b = _constants(*between)
    bound = len(tails) * exp(-2 * n * t**2 / (b - a) ** 2)
    needs += [*_finite(a, b), _gt(b, a), _ge(y, a), _ge(b, y)]
    return _rule("Hoeffding's inequality", Probability(event), bound, *needs)


def bernstein(event: Any, *, within: Any, variance: Any) -> Premise:
    """Likewise with exp(−nt²/(2v + 2bt/3)), for |Y − E[Y]| ≤ b and Var Y ≤ v."""
    y, n, t, tails, needs = _deviation(event)
    b, v = _constants(within, variance)
    bound = len(tails) * exp(-n * t**2 / (2 * v + 2 * b * t / 3))
    needs += [*_finite(b, v), _gt(v, 0)]
    needs += [_ge(b, Abs(y - Expectation(y), evaluate=False)), _ge(v, Variance(y))]
    return _rule("Bernstein's inequality", Probability(event), bound, *needs)


def chernoff(event: Any, *, rate: Any, log_mgf: Any) -> Premise:
    """Likewise with exp(−n(λt − ψ)), for λ ≥ 0 and E exp(λ(Y − E[Y])) ≤ exp(ψ)."""
    y, n, t, tails, needs = _deviation(event)
    lam, psi = _constants(rate, log_mgf)
    needs += [*_finite(lam, psi), _ge(lam, 0)]
    needs += [_ge(exp(psi), Expectation(exp(s * lam * (y - Expectation(y))))) for s in tails]
    bound = len(tails) * exp(-n * (lam * t - psi))
    return _rule("Chernoff's bound", Probability(event), bound, *needs)


def union_bound(event: Any) -> Premise:
    """P(A or B) ≤ P(A) + P(B), and P(AnyOf(A, m)) ≤ m P(A)."""
    if isinstance(event, AnyOf):
        bound = event.args[1] * Probability(event.args[0])
    elif isinstance(event, sympy.Or):
        bound = sympy.Add(*map(Probability, event.args))
    else:
        raise TypeError(f"the union bound takes an Or or an AnyOf, not {event!r}")
    return _rule("The union bound", Probability(event), bound)


def monotonicity(smaller: Any, larger: Any) -> Premise:
    """E[Y] ≤ E[Z] if Y ≤ Z; of two events, P(A) ≤ P(B) if A implies B."""
    smaller, larger = (sympy.sympify(part, strict=True) for part in (smaller, larger))
    if isinstance(smaller, sympy.Expr):
        return _rule(
            "Monotonicity", Expectation(smaller), Expectation(larger), _ge(larger, smaller)
        )
    implied = sympy.Or(sympy.Not(smaller, evaluate=False), larger, evaluate=False)
    return _rule("Monotonicity", Probability(smaller), Probability(larger), implied)


def jensen(function: Any, of: Any, *, on: Any = sympy.Reals, concave: bool = False) -> Premise:
    """φ(E[Y]) ≤ E[φ(Y)], for a function φ that is convex on an interval in which Y lies."""
    if not isinstance(on, sympy.Interval):
        raise TypeError(f"on= takes a sympy Interval, not {on!r}")
    taken = {x.name for x in symbols_in(of, on, function(sympy.Dummy()))}
    u, v, w = (sympy.Symbol(name + "'" * _primes(name, taken)) for name in "uvw")
    sign = -1 if concave else 1
    phi = function(u)
    _constants(phi, on.start, on.end)
    for measure in (measure for measure in phi.atoms(*_MEASURES) if measure.has(u)):
        raise ValueError(f"{measure} would average over the random argument of the function too")

    def everywhere(points: list[Any], interval: Any, holds: Any) -> Any:
        return ForAll(holds, *((x, interval) for x in points))

    # Curvature inside the interval says nothing of a function that may jump at one of its ends.
    varying = [part for part in sympy.preorder_traversal(phi) if part.has(u)]
    if all(isinstance(part, _SMOOTH + _ARITHMETIC) for part in varying) and not phi.has(
        sympy.Pow(0, u)
    ):
        curvature = _ge(sympy.Mul(sign, sympy.Derivative(phi, u, 2), evaluate=False), 0)
        convex = [
            everywhere([u], on, Contains(phi, sympy.Reals, evaluate=False)),
            everywhere([u], on.interior, curvature),
        ]
        bases = (p.base for p in varying if p.is_Pow and p.exp.has(u) and not p.base.is_positive)
        convex += (everywhere([u], on.interior, _gt(base, 0)) for base in bases)  # as a**u at a = 0
    elif any(map(_is_arbitrary, varying)):
        chord, between = w * phi + (1 - w) * put(phi, {u: v}), put(phi, {u: w * u + (1 - w) * v})
        is_below = _ge(between, chord) if concave else _ge(chord, between)
        convex = [ForAll(is_below, (u, on), (v, on), (w, sympy.Interval(0, 1)))]
    else:  # convexity at midpoints is enough for any function that can be written down
        chord, middle = (phi + put(phi, {u: v})) / 2, put(phi, {u: (u + v) / 2})
        convex = [everywhere([u, v], on, _ge(middle, chord) if concave else _ge(chord, middle))]
    # Called on a random variable, a Python function may do what it did not do to a number.
    inside, outside = put(phi, {u: Expectation(of)}), Expectation(phi.xreplace({u: of}))
    sides = (outside, inside) if concave else (inside, outside)
    needs = (Contains(of, on, evaluate=False), *convex)
    return _rule("Jensen's inequality", *sides, *needs, given=(Expectation(of), outside))


def as_problem(rule: Premise) -> Problem:
    """A hypothesis of a named inequality may confine a variable of known law, unlike a user's."""
    whole, *parts = (read_problem(part, {}, ()) for part in (rule.conclusion, *rule.hypotheses))
    whole = whole.with_variables_of(*parts)
    needs = (need for part in parts for need in (*part.assumptions, part.statement))
    return replace(whole, assumptions=tuple(dict.fromkeys([*whole.assumptions, *needs])))


class _Deviation(NamedTuple):
    term: Any
    count: Any
    size: Any  # the event implies that the mean is at least this far from its expectation
    tails: list[Any]  # on these sides
    needs: list[Any]


def _deviation(event: Any) -> _Deviation:
    side, threshold = _sides(event)
    two_sided = isinstance(side, Abs)
    side = side.args[0] if two_sided else side
    masked, unmask = _masked(side)
    means, m = masked.atoms(SampleMean), sympy.Dummy()
    linear = masked.xreplace(dict.fromkeys(means, m)) if means else m
    slope = linear.diff(m)
    if len(means) > 1 or linear.has(RandomSymbol) or not _is_affine(linear, m):
        raise ValueError(f"{side} is not a constant plus a multiple of one SampleMean")
    term, count = means.pop().xreplace(unmask).args if means else (side, 1)
    slope, centre = slope.xreplace(unmask), linear.xreplace({m: Expectation(term)}).xreplace(unmask)
    size = (threshold - (Abs(centre) if two_sided else centre)) / Abs(slope)
    needs = [] if slope.is_Rational else [Ne(slope, 0, evaluate=False)]
    tails = [1, -1] if two_sided else [sympy.sign(slope)]
    return _Deviation(term, count, size, tails, [*needs, _ge(size, 0)])


def _is_affine(expression: Any, m: Any) -> bool:
    return bool(expression.is_polynomial(m)) and sympy.degree(expression, m) == 1


def _sides(event: Any) -> tuple[Any, Any]:
    if not isinstance(event, sympy.Ge | sympy.Gt | sympy.Le | sympy.Lt):
        raise TypeError(f"the event must be an inequality, not {event!r}")
    if _is_random(event.lts):  # a lower tail
        _constants(event.gts)
        return -event.lts, -event.gts
    return event.gts, event.lts


def _masked(expression: Any) -> tuple[Any, dict[Any, Any]]:
    """With a plain symbol for each expectation, since these are constants; and the way back."""
    masks = {measure: sympy.Dummy(real=True) for measure in expression.atoms(*_MEASURES)}
    return expression.xreplace(masks), {mask: measure for measure, mask in masks.items()}


def _is_random(expression: Any) -> bool:
    return bool(_masked(expression)[0].has(RandomSymbol))


def _constants(*values: Any) -> list[Any]:
    expressions = [sympy.sympify(value, strict=True) for value in values]
    for expression in filter(_is_random, expressions):
        raise ValueError(f"{expression} is random where a constant is needed")
    return expressions


def _finite(*constants: Any) -> list[Any]:
    """The other hypotheses may hold of oo, or of log(x) where sympy has made exp(log(x)) an x."""
    return [Contains(c, sympy.Reals, evaluate=False) for c in constants if not c.is_Rational]


def _is_arbitrary(part: Any) -> bool:
    """Whether it reads a function that may be any, such as an additive one that is not linear."""
    return isinstance(part, AppliedUndef) or any(isinstance(arg, Indexed) for arg in part.args)


def _primes(name: str, taken: set[str]) -> int:
    return next(count for count in range(1, len(taken) + 2) if name + "'" * count not in taken)


def _ge(large: Any, small: Any) -> Any:
    return Ge(large, small, evaluate=False)


def _gt(large: Any, small: Any) -> Any:
    return Gt(large, small, evaluate=False)


def _rule(name: str, small: Any, large: Any, *needs: Any, given: tuple[Any, ...] = ()) -> Premise:
    """Its sides, or the terms that they are `given` by, must have values, unlike E exp(Z²)."""
    conclusion = Le(small, large, evaluate=False)
    terms = sympy.Add(*given or (small, large), evaluate=False)
    exist = Contains(terms, sympy.Reals, evaluate=False)
    needs += () if plainly_exist(read_problem(exist, {}, ())) else (exist,)
    return Premise(label=name, conclusion=conclusion, hypotheses=needs, is_rule=True)
