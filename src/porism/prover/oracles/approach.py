"""A rate says nothing unless its hypotheses let the limit be approached."""

from porism.prover.terms.core import (
    CONNECTIVES,
    FALSE,
    INFINITY,
    RELATIONS,
    Sort,
    Term,
    arity,
    call,
)
from porism.prover.terms.definitions import premises_of, unfolded
from porism.prover.terms.logic import NATURALS, REALS, all_of, conjuncts, exists, there_is
from porism.prover.terms.meanings import membership
from porism.prover.terms.problems import Order, Problem
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import fresh, ordered, substitute, subterms

_OPAQUE = ("apply", "at", "expect", "probability", "any")


def order_of(problem: Problem) -> Order:
    if (order := problem.order) is None:
        raise TypeError("the statement is no rate")
    return order


def near_the_limit(order: Order, beyond: Term) -> list[Term]:
    """Each variable is at least `beyond`, or positive and at most its reciprocal."""
    near = []
    for x, point in order.limit.items():
        small = [call("gt", x, 0), call("le", call("mul", beyond, x), 1)]
        near += [call("ge", x, beyond)] if point is INFINITY else small
    return near


def approach(problem: Problem, constant: Term) -> Problem:
    """That from any point the limit can be approached, with the constant's parameters held fixed.

    On the way numbers may move, and a family may become constant. Matrices and laws stay as they
    are, so the problem is false if a hypothesis ties one of them to the limit.
    """
    order, laws = order_of(problem), problem.law_of

    def reach(*terms: Term) -> set[Term]:
        free = {x for term in terms for x in term.free}
        return free.union(*(laws[x].free for x in free if x in laws))

    def is_plain(term: Term) -> bool:
        return not has_matrices(term) and term.free.isdisjoint(laws)

    facts = _conditions(problem, constant)
    fixed = reach(*order.parameters)
    moving = [x for x in order.limit if x not in fixed]
    fixed |= reach(*(fact for fact in facts if not is_plain(fact)))
    for x in moving:
        linked = reach(*(fact for fact in facts if x in fact.free))
        moving += ordered(linked - fixed - set(moving))

    names: dict[Term, Term] = {}
    for term in filter(_is_opaque, subterms(*facts)):
        names[term] = fresh(f"y{len(names)}", *facts)
    staying = {term: y for term, y in names.items() if reach(term).isdisjoint(moving)}
    moved = all_of(*(substitute(f, staying) for f in facts if reach(f).intersection(moving)))
    levels = {x: fresh(f"c{k}", *facts, *moving) for k, x in enumerate(moving) if x.op == "family"}
    moved = substitute(moved, {x: _constantly(level, x) for x, level in levels.items()})
    moved = _without_idle_quantifiers(moved) if is_plain(moved) else FALSE
    far = fresh("N", *facts, *order.limit)
    claim = all_of(moved, *near_the_limit(order, far))
    for x in reversed(moving):
        claim = there_is(claim, levels.get(x, x), REALS)
    known = (substitute(fact, names) for fact in facts if _is_about_numbers(fact))
    return Problem(claim, (call("member", far, NATURALS),), tuple(known))


def is_arithmetic(formula: Term) -> bool:
    return _is_about_numbers(formula) and not any(map(_is_opaque, subterms(formula)))


def _conditions(problem: Problem, constant: Term) -> list[Term]:
    """The hypotheses and the bound's premise, but for the shapes that any size can have."""
    order = order_of(problem)
    premises = premises_of(substitute(order.bound, {order.constant: constant}))
    members = [
        membership(x, domain) if domain.op == "families" else call("member", x, domain)
        for x, domain in (member.args for member in problem.domains)
        if all(part.op != "matrices" for part in (domain, *domain.args))
    ]
    return conjuncts(*map(unfolded, (*members, *problem.assumptions, *premises)))


def _is_about_numbers(formula: Term) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(_is_about_numbers, formula.args))
    return formula.op in (*RELATIONS, "member") and formula.args[0].sort is Sort.NUMBER


def _is_opaque(term: Term) -> bool:
    """Whether it is a number that is not arithmetic on numbers."""
    is_mixed = term.op != "ite" and any(arg.sort is not Sort.NUMBER for arg in term.args)
    return term.sort is Sort.NUMBER and bool(term.op in _OPAQUE or term.bound or is_mixed)


def _constantly(value: Term, like: Term) -> Term:
    for _ in range(arity(like)):
        value = call("table", value, fresh("i", value), REALS)
    return value


def _without_idle_quantifiers(formula: Term) -> Term:
    """What holds outright holds for all i, wherever the ends of the range have values."""
    if formula.op == "and":
        return all_of(*map(_without_idle_quantifiers, formula.args))
    if formula.op != "forall":
        return formula
    body, x, domain = formula.args
    if x in body.free or domain.op not in ("set", "interval", "range"):
        return formula
    ends = (exists(end) for end in domain.args if end.free and end.op != "var")
    return all_of(_without_idle_quantifiers(body), *ends)
