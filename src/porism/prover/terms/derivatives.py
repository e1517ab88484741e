"""Differentiation, with the condition under which its rules apply."""

from functools import lru_cache

from porism.prover.terms.core import (
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    add,
    call,
    ite,
    log,
    mul,
)
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.logic import all_of, any_of, integer, lt, ne, negate
from porism.prover.terms.traversal import substitute, transform


@lru_cache(maxsize=50_000)
def derivative(term: Term, x: Term) -> Term:
    """The derivative in x, wherever `smooth(term, x)` holds."""
    if x not in term.free:
        return ZERO
    match term.op, term.args:
        case "var", _:
            return ONE
        case "add", parts:
            return add(*(derivative(part, x) for part in parts))
        case "mul", parts:
            slopes = enumerate(derivative(part, x) for part in parts)
            return add(*(mul(*parts[:i], slope, *parts[i + 1 :]) for i, slope in slopes))
        case "pow", (base, exponent) if x not in exponent.free:
            slope = exponent * base ** (exponent - 1) * derivative(base, x)
            return slope if exponent.is_number else ite(ne(exponent, 0), slope, 0)
        case "pow", (base, exponent):
            return term * derivative(exponent * log(base), x)
        case "max", (left, right):
            return ite(lt(left, right), derivative(right, x), derivative(left, x))
        case "ite", (condition, then, otherwise):
            return ite(condition, derivative(then, x), derivative(otherwise, x))
        case "sum", (body, *rest):
            return call("sum", derivative(body, x), *rest)
        case "integral", (body, t, low, high):
            at_low, at_high = (substitute(body, {t: e}) * derivative(e, x) for e in (low, high))
            return at_high - at_low
        case _, (u,) if term.operator.slope:
            return term.operator.slope(u) * derivative(u, x)
    return UNDEFINED


@lru_cache(maxsize=50_000)
def smooth(term: Term, x: Term) -> Term:
    """A sufficient condition for the term to be defined and analytic in x around the point."""
    if x not in term.free:
        return defined(term)
    if term.op == "ite":
        condition, then, otherwise = term.args
        return all_of(
            _locally_constant(condition, x),
            any_of(
                all_of(holds(condition), smooth(then, x)),
                all_of(holds(negate(condition)), smooth(otherwise, x)),
            ),
        )
    match term.op, term.args:
        case "sum", (body, k, low, high) if x not in low.free | high.free and "oo" not in term.ops:
            return defined(call("sum", ite(smooth(body, x), 0, UNDEFINED), k, low, high))
        case "integral", (body, t, *ends) if x not in body.free - {t}:
            moving = [end for end in ends if x in end.free]
            at_ends = (substitute(smooth(body, t), {t: end}) for end in moving)
            return all_of(defined(term), *(smooth(end, x) for end in moving), *at_ends)
        case "var" | "add" | "mul", _:
            own = TRUE
        case "pow", (base, exponent) if exponent.is_whole:
            own = TRUE if exponent.value >= 0 else ne(base, 0)
        case "pow", (base, exponent) if not exponent.is_number and x not in exponent.free:
            whole = all_of(integer(exponent), any_of(ne(base, 0), lt(-1, exponent)))
            own = any_of(lt(0, base), whole)
        case "pow", (base, _):
            own = lt(0, base)
        case "max", (left, right):
            own = ne(left, right)
        case _, (u,) if term.operator.slope:
            own = term.operator.analytic(u) if term.operator.analytic else TRUE
        case _:
            return FALSE
    return all_of(*(smooth(arg, x) for arg in term.args), own)


def is_continuous(term: Term, x: Term) -> bool:
    """Whether the term is continuous in x on the set where it is defined."""
    if x not in term.free or term is x:
        return True
    if term.op == "pow":
        base, exponent = term.args
        if x in exponent.free and not (base.is_number and base.value > 0):
            return False
    is_unbroken = bool(term.operator.slope) and not term.operator.jumps
    is_unbroken |= term.op in ("add", "mul", "pow", "max")
    return is_unbroken and all(is_continuous(arg, x) for arg in term.args)


def _locally_constant(condition: Term, x: Term) -> Term:
    if x not in condition.free:
        return TRUE
    if condition.op in RELATIONS:
        left, right = condition.args
        return all_of(smooth(left, x), smooth(right, x), ne(left, right))
    if condition.op in ("and", "or"):
        return all_of(*(_locally_constant(part, x) for part in condition.args))
    return FALSE


def expand_derivatives(term: Term) -> Term:
    """Carry out each derivative where the rules apply. Elsewhere it stays, with no known value."""

    def rule(node: Term) -> Term:
        if node.op != "derivative":
            return node
        body, x, point = node.args
        at = {x: point}
        value = ite(substitute(smooth(body, x), at), substitute(derivative(body, x), at), node)
        return ite(defined(point), value, UNDEFINED)

    return transform(term, rule)
