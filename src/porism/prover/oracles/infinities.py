"""A limit, a series or an integral may be ±oo, which is no value: `defined` means finite.

`same(a, b)` says that both are one number, or one infinity, or that neither is any of these.
"""

from collections.abc import Callable

from porism.prover.terms.core import (
    CONNECTIVES,
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    UNDEFINED,
    Sort,
    Term,
    call,
)
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.derivatives import is_continuous
from porism.prover.terms.logic import all_of, any_of, implies, negate
from porism.prover.terms.traversal import subterms, transform

INFINITIES = (INFINITY, MINUS_INFINITY)


def same(left: Term, right: Term) -> Term:
    return call("same", left, right)


def may_be_infinite(term: Term) -> bool:
    return bool(term.ops & {"oo", "limit", "integral"})


def _is_at(term: Term, infinity: Term) -> Term:
    if term in INFINITIES or not may_be_infinite(term):
        return TRUE if term is infinity else FALSE
    if term.op == "ite":
        condition, *values = term.args
        cases = zip((condition, negate(condition)), values, strict=True)
        return any_of(*(all_of(holds(case), _is_at(value, infinity)) for case, value in cases))
    return all_of(negate(defined(term)), same(term, infinity))


def resolved(formula: Term) -> Term:
    """The formula without the questions about infinity that its terms answer by their form."""

    def rule(node: Term) -> Term:
        match node.op, node.args:
            case "same", (left, right) if left is right:
                return TRUE
            case "same", (left, right) if right in INFINITIES and not left.bound:
                return transform(_is_at(left, right), _finite)
        return _finite(node)

    return transform(formula, rule) if formula.ops & {"same", "oo"} else formula


def _finite(node: Term) -> Term:
    match node.op, node.args:
        case "defined", (Term(op="oo"),):
            return FALSE
        case "and" | "or", parts:
            return (all_of if node.op == "and" else any_of)(*parts)
        case "not", (inner,):
            return negate(inner)
    return node


def names_infinity(side: Term) -> bool:
    return side in INFINITIES or (side.op == "ite" and any(map(names_infinity, side.args[1:])))


def may_diverge(side: Term) -> bool:
    """Whether a rule could show it to be infinite. None does arithmetic with oo, but to negate."""
    match side.op, side.args:
        case "ite", (_, *values):
            return any(map(may_diverge, values))
        case "mul", (first, second) if first is MINUS_ONE:
            return may_diverge(second)
        case "integral", (body, x, *_) if not any(map(may_be_infinite, side.args)):
            return not (is_continuous(body, x) and defined(body) is TRUE)
    is_whole = bool(side.bound) or side.op in ("oo", "use", "at")
    return is_whole and may_be_infinite(side)


def as_hypothesis(formula: Term) -> Term:
    """No more than a proof of the formula shows, so that any conclusion can serve as a premise."""
    return extended(formula, may_diverge)


def extended(formula: Term, counts: Callable[[Term], bool] = names_infinity) -> Term:
    """A formula that is true where this one is so in the extended reals.

    A relation may have an infinite side if one of its sides `counts`.
    """
    if not may_be_infinite(formula):
        return formula
    if formula.op == "implies":
        formula = implies(*formula.args)
    if formula.op in QUANTIFIERS:
        body, *rest = formula.args
        return formula.with_args((extended(body, counts), *rest))
    if formula.op in CONNECTIVES and formula.op != "not":
        return formula.with_args(extended(part, counts) for part in formula.args)
    if formula.op not in RELATIONS or not any(map(counts, formula.args)):
        return formula
    left, right = (
        {-1: _is_at(side, MINUS_INFINITY), 0: defined(side), 1: _is_at(side, INFINITY)}
        for side in formula.args
    )
    pairs = [
        all_of(left[a], right[b])
        for a in left
        for b in right
        if (a or b) and (b > a) - (b < a) in formula.operator.signs
    ]
    is_finite = resolved(any_of(*pairs)) is FALSE and not any(map(names_infinity, formula.args))
    return formula if is_finite else resolved(any_of(holds(formula), *pairs))


def computes_with_infinity(formula: Term) -> bool:
    """Whether oo is an operand, as in 1/oo, which readers take in different ways.

    `extended` does not enter a number, so oo is one there even as a side: Indicator(x < oo).
    """
    nodes = subterms(formula, inside=True)
    in_numbers = set(subterms(*(t for t in nodes if t.sort is Sort.NUMBER), inside=True))
    return any(
        names_infinity(arg)
        for term in nodes
        if term is not MINUS_INFINITY and not term.bound
        if term.op not in ("ite", "interval", "range")
        if term.op not in RELATIONS or term in in_numbers
        for arg in term.args
    )


def total(left: Term, right: Term) -> tuple[Term, list[Term]]:
    """The sum of two parts of a range, and the terms that must be finite for it to be right."""
    parts = (left, right)
    infinite = {part for part in parts if part in INFINITIES}
    if UNDEFINED in parts or len(infinite) > 1:
        return UNDEFINED, []
    if infinite:
        return infinite.pop(), [part for part in parts if part not in INFINITIES]
    return Term("add", parts), list(filter(may_be_infinite, parts))
