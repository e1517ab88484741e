"""One spelling for terms that differ only in their bound variables, or in a polynomial's form."""

from fractions import Fraction
from functools import lru_cache

from porism.prover.oracles.ratios import canonical
from porism.prover.terms.core import BINDERS, RELATIONS, Term
from porism.prover.terms.traversal import fresh, substitute, transform

MAX_POLYNOMIAL = 200


@lru_cache(maxsize=20_000)
def standard(term: Term) -> Term:
    """It has the same value everywhere, and is undefined at the same points."""
    return transform(transform(term, _renamed), _multiplied_out)


def _renamed(node: Term) -> Term:
    if node.op in RELATIONS:
        return Term(node.op, node.args)
    if node.op not in BINDERS:
        return node
    body, names = node.args[0], list[Term]()
    others = body.free.difference(node.bound)
    for x in node.bound:
        like = Term(x.op, x.args, f"°{_nesting(body)}.{len(names)}", x.value)
        names.append(fresh(like, *others))
    body = substitute(body, dict(zip(node.bound, names, strict=True)))
    return node.with_args((body, *names, *node.outside))


@lru_cache(maxsize=20_000)
def _nesting(term: Term) -> int:
    return (term.op in BINDERS) + max(map(_nesting, term.args), default=0)


def _multiplied_out(node: Term) -> Term:
    is_small = node.op in ("add", "mul", "pow") and node.size < MAX_POLYNOMIAL
    return canonical(node) if is_small and _is_polynomial(node) else node


def _is_polynomial(term: Term) -> bool:
    if term.op == "pow":
        base, exponent = term.args
        return exponent.is_whole and Fraction(0) < exponent.value < 9 and _is_polynomial(base)
    return term.op in ("num", "var", "add", "mul", "apply") and all(map(_is_polynomial, term.args))
