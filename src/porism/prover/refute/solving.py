"""Guesses at where an expression vanishes. Whoever uses one must check it."""

from fractions import Fraction
from functools import lru_cache

from porism.prover.oracles.ratios import canonical, coefficients, factored
from porism.prover.oracles.values import real_roots
from porism.prover.terms.core import HALF, PI, ZERO, Term, call, exp, log
from porism.prover.terms.traversal import subterms

MAX_DEGREE = 12


def linear_solution(expression: Term, x: Term) -> tuple[Term, Term] | None:
    """The slope and the root, if the expression's numerator is linear in x."""
    match coefficients(expression, x):
        case (constant, slope):
            return slope, canonical(-constant / slope)
    return None


@lru_cache(maxsize=5000)
def zeros(expression: Term, x: Term) -> tuple[Term, ...]:
    found: list[Term] = []
    for factor, _ in factored(expression)[1]:
        if x in factor.free:
            found += _factor_zeros(factor, x)
    return tuple(root for root in dict.fromkeys(found) if x not in root.free)


def _polynomial_zeros(expression: Term, unknown: Term) -> list[Term]:
    match coefficients(expression, unknown):
        case (constant, slope):
            return [canonical(-constant / slope)]
        case (c, b, a):
            root = canonical(b**2 - 4 * a * c) ** HALF
            return [(root - b) / (2 * a), (-root - b) / (2 * a)]
        case (constant, *middle, lead) if middle and set(middle) == {ZERO}:
            return [canonical(-constant / lead) ** (1 / (ZERO + len(middle) + 1))]
        case found if found and len(found) <= MAX_DEGREE and all(c.is_number for c in found):
            return _real_roots(found)
    return []


def _real_roots(numbers: tuple[Term, ...]) -> list[Term]:
    """Each as the polynomial's coefficients and the root's place among the real ones."""
    count = len(real_roots(tuple(c.value for c in numbers))) if len(numbers) > 1 else 0
    return [Term("algebraic", numbers, value=Fraction(place)) for place in range(count)]


def _factor_zeros(factor: Term, x: Term) -> list[Term]:
    found = _polynomial_zeros(factor, x)
    for atom in subterms(factor):
        if x in atom.free and atom.args and atom.op not in ("add", "mul"):
            for value in _polynomial_zeros(factor, atom):
                if x not in value.free:
                    found += (
                        root for u in _inverses(atom, value) for root in zeros(atom.args[0] - u, x)
                    )
    return found


def _inverses(atom: Term, value: Term) -> list[Term]:
    match atom.op:
        case "exp":
            return [log(value)]
        case "log":
            return [exp(value)]
        case "abs":
            return [value, -value]
        case "sin":
            return [ZERO, PI] if value is ZERO else [call("asin", value)]
        case "cos":
            return [PI / 2, -PI / 2] if value is ZERO else [PI / 2 - call("asin", value)]
        case "atan" | "asin" | "erf" if value is ZERO:
            return [ZERO]
        case "pow" if atom.args[1].is_number:
            return [value ** (1 / atom.args[1])]
    return []
