"""Typeset whole problems, definitions and objects. No tidying here changes a meaning."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from math import inf
from typing import Any

from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.latex import confined, has_sizes, tex
from porism.prover.syntax.lookalikes import told_apart
from porism.prover.syntax.shaping import with_shapes
from porism.prover.terms import core as terms
from porism.prover.terms.core import Sort, Term, call
from porism.prover.terms.definitions import Notion
from porism.prover.terms.logic import INTEGERS, NATURALS, NATURALS0, REALS
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import fresh, substitute, subterms, transform, unknowns

_LEAST = {INTEGERS: -inf, NATURALS0: 0, NATURALS: 1}
_WHOLE = {*_LEAST, *(Term("set", name=name) for name in ("Even", "Odd", "Primes"))}
_INTEGRAL = ("floor", "ceiling", "count", "indicator", "oo")
_DECLARING = ("member", "parameter", "mean", "chance", *terms.QUANTIFIERS)
_INDEXED = ("sum", "msum", "product", "count", "maxover", "minover")
_FIRST = {"range": 0} | dict.fromkeys(_INDEXED, 2)  # where an index starts


def typeset_problem(problem: Problem) -> tuple[str, tuple[str, ...]]:
    """The conclusion, and the hypotheses: laws, domains and then assumptions."""
    declared = {member.args[0] for member in problem.domains}
    members = _narrowest(problem.domains)
    given = unknowns(problem.statement, *problem.hypotheses)
    for f in (x for x in given if x.op == "family" and x not in declared):
        members.append(call("member", f, Term("families", [REALS] * (terms.arity(f) + 1))))
    try:
        formulas = [_apart_from(given, f) for f in (problem.statement, *problem.assumptions)]
        parts = (*formulas, *members, *problem.laws)
        shown = iter(told_apart([_tidied(part, problem.domains) for part in parts]))
        statement, *assumptions = map(tex, islice(shown, len(formulas)))
    except RecursionError:
        raise ValueError("the statement is nested too deeply") from None
    groups: dict[Term, list[Term]] = {}
    for member in islice(shown, len(members)):
        groups.setdefault(member.args[1], []).append(member.args[0])
    domains = (confined(variables, domain) for domain, variables in groups.items())
    return statement, (*_laws(list(shown)), *domains, *assumptions)


def _laws(laws: Sequence[Term]) -> list[str]:
    known = [drawn for drawn in laws if drawn.args[1].op != "arbitrary"]
    lines = list(map(tex, known))
    if known and len(laws) > 1:
        names = ", ".join(tex(drawn.args[0]) for drawn in known)
        lines.append(rf"{names} \text{{ independent of the other random variables}}")
    if names := ", ".join(tex(drawn.args[0]) for drawn in laws if drawn not in known):
        lines.append(rf"{names} \text{{ of any law for which each expectation exists}}")
    return lines


def typeset_object(node: Any) -> str:
    """Any part of a statement, as the whole statement would show it."""
    copier = Copier(reducible=True)
    return _latex(copier.members, with_shapes(copier.read(node), copier.members))[0]


@lru_cache(maxsize=1000)
def typeset_definition(notion: Notion) -> str:
    """The name with its parameters, and what it stands for."""
    declared = [call("member", *pair) for pair in zip(*notion[2:4], strict=True)]
    head, body = notion.used(notion.parameters), notion.body
    sign = r":\Leftrightarrow" if body.sort is Sort.TRUTH else ":="

    def line(left: Term, right: Term) -> str:
        indices = []
        while right.op == "table":
            indices.append(right.args[1])
            right = right.args[0]
        left = call("at", left, *indices) if indices else left
        return rf" \;{sign}\; ".join(_latex(declared, left, right))

    if body.op != "recur":
        return line(head, body)
    step, previous, k, first, _ = body.args
    start = line(substitute(head, {k: terms.ZERO}), first)
    later = line(substitute(head, {k: k + 1}), substitute(step, {previous: head}))
    return rf"{start}, \qquad {later}"


def _latex(members: Sequence[Term], *parts: Term) -> list[str]:
    return list(map(tex, told_apart([_tidied(part, members) for part in parts])))


def _tidied(term: Term, members: Sequence[Term]) -> Term:
    """The same term, as it is best read beside what it and the `members` declare."""
    if term.ops.isdisjoint({"apply", "at", "use", *_FIRST}):
        return term
    nodes = subterms(term, *members, inside=True)
    pairs = [node.args[-2:] for node in nodes if node.op in _DECLARING]
    sized = {x for x, over in pairs if over.sort is Sort.LAW or has_sizes(over)}
    whole = {member.args[0] for member in members if _is_whole(member.args[1])}
    reals = {member.args[0] for member in members} - whole

    def rule(node: Term) -> Term:
        args = list(node.args)
        if node.op in ("apply", "at", "use"):
            args = list(map(_added_up, args))
        if node.op == "apply" and node.family in sized:  # It gets subscripts.
            return call("at", node.family, *args)
        return node.with_args(args)

    return _with_ceilings(transform(term, rule), reals)


def _with_ceilings(term: Term, reals: set[Term]) -> Term:
    """{a, a + 1, …} would not say that the range has the integers from a on."""
    if term.op == "definition" or term.ops.isdisjoint(_FIRST):
        return term
    counts = term.op in _INDEXED or _is_whole(term.args[-1])
    inner = reals.difference(term.bound) if counts else reals.union(term.bound)
    args = [_with_ceilings(arg, reals if at else inner) for at, arg in enumerate(term.args)]
    if term.op in _FIRST and _may_be_fractional(first := args[_FIRST[term.op]], reals):
        args[_FIRST[term.op]] = call("ceiling", first)
    return term.with_args(args)


def _is_whole(domain: Term) -> bool:
    return domain.op == "range" or domain in _WHOLE


def _added_up(index: Term) -> Term:
    """z(0 + 1) as z(1), and z((L − 1) + 1) as z(L)."""
    numbers = [part for part in terms.operands("add", index) if part.is_number]
    return terms.add(index) if len(numbers) > 1 else index


def _may_be_fractional(term: Term, reals: set[Term]) -> bool:
    if term.op in ("add", "mul", "pow", "abs", "max", "min"):
        divides = term.op == "pow" and not (term.args[1].is_number and term.args[1].value >= 0)
        return divides or any(_may_be_fractional(arg, reals) for arg in term.args)
    if term.op == "ite":
        return any(_may_be_fractional(arg, reals) for arg in term.args[1:])
    return term in reals if term.op == "var" else not (term.is_whole or term.op in _INTEGRAL)


def _apart_from(given: Sequence[Term], term: Term) -> Term:
    """With a prime on each bound variable that has the name of a given one, or of its limit."""
    names = {x.name for x in given}

    def rule(node: Term) -> Term:
        is_slope = node.op == "derivative" or (node.op == "table" and node.args[1].op == "matrix")
        if len(node.bound) != 1 or is_slope:
            return node
        body, x, *outside = node.args
        if x.name not in names and not any(x in part.free for part in outside):
            return node
        renamed = fresh(x, body, *given, *outside)
        return node.with_args((substitute(body, {x: renamed}), renamed, *outside))

    return transform(term, rule)


def _narrowest(members: Sequence[Term]) -> list[Term]:
    """Without "s is a natural number" beside "s is an integer of at least 2"."""

    def implies(other: Term, member: Term) -> bool:
        (x, narrow), (y, wide) = other.args, member.args
        if x is not y or other is member or wide not in _LEAST:
            return False
        if narrow.op == "range":
            return _LEAST[wide] <= (narrow.args[0].value if narrow.args[0].is_number else -inf)
        return narrow in _LEAST and _LEAST[wide] < _LEAST[narrow]

    return [member for member in members if not any(implies(other, member) for other in members)]
