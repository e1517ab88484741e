"""Multiply a term out in its random variables."""

from collections.abc import Collection

from porism.prover.terms.core import ONE, Term, add, mul
from porism.prover.terms.traversal import ordered

MAX_DEGREE = 64
MAX_MONOMIALS = 2000

# The random factors of a product, in a fixed order and with repeats, and their coefficient.
Polynomial = dict[tuple[Term, ...], Term]


class Beyond(Exception):
    """An expectation that cannot be computed, or only at too great a cost."""


def expanded(term: Term, random: Collection[Term]) -> Polynomial:
    """What is neither a sum, a product nor a whole power stays one factor."""
    if term.free.isdisjoint(random):
        return {(): term}
    if term.op == "add":
        return _collected([item for arg in term.args for item in expanded(arg, random).items()])
    if term.op == "mul":
        return _product([expanded(arg, random) for arg in term.args])
    if term.op == "pow" and term.args[1].is_whole and term.args[1].value > 0:
        if term.args[1].value > MAX_DEGREE:
            raise Beyond(f"the degree of {term} is above the limit of {MAX_DEGREE}")
        return _product([expanded(term.args[0], random)] * int(term.args[1].value))
    return {(term,): ONE}


def is_polynomial(polynomial: Polynomial, degree: int = MAX_DEGREE) -> bool:
    return all(len(m) <= degree and all(factor.op == "var" for factor in m) for m in polynomial)


def _product(factors: list[Polynomial]) -> Polynomial:
    result: Polynomial = {(): ONE}
    for factor in factors:
        if len(result) * len(factor) > 10 * MAX_MONOMIALS:
            raise Beyond(f"a product has more than {MAX_MONOMIALS} monomials")
        result = _collected(
            [
                (tuple(ordered((*left, *right))), mul(a, b))
                for left, a in result.items()
                for right, b in factor.items()
            ]
        )
    return result


def _collected(items: list[tuple[tuple[Term, ...], Term]]) -> Polynomial:
    grouped: dict[tuple[Term, ...], list[Term]] = {}
    for monomial, coefficient in items:
        grouped.setdefault(monomial, []).append(coefficient)
    result = {monomial: add(*parts) for monomial, parts in grouped.items()}
    if len(result) > MAX_MONOMIALS or sum(c.size for c in result.values()) > 25 * MAX_MONOMIALS:
        raise Beyond(f"a product has more than {MAX_MONOMIALS} monomials, or is as long")
    if any(len(monomial) > MAX_DEGREE for monomial in result):
        raise Beyond(f"a product's degree is above the limit of {MAX_DEGREE}")
    return result
