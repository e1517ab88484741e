"""Typeset whole problems, definitions and objects. No tidying here changes a meaning."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.latex import confined, has_sizes, tex
from porism.prover.syntax.problem import Problem
from porism.prover.syntax.shaping import with_shapes
from porism.prover.terms import core as terms
from porism.prover.terms.core import Sort, Term, call, family, substitute, transform
from porism.prover.terms.definitions import Notion
from porism.prover.terms.logic import INTEGERS, NATURALS, NATURALS0, REALS

_LEAST = {INTEGERS: -inf, NATURALS0: 0, NATURALS: 1}


def typeset_problem(problem: Problem) -> tuple[str, tuple[str, ...]]:
    """The conclusion, and the hypotheses: laws, domains and then assumptions."""
    groups: dict[Term, list[Term]] = {}
    declared = {member.args[0] for member in problem.domains}
    for member in _narrowest(problem.domains):
        groups.setdefault(member.args[1], []).append(member.args[0])
    given = terms.unknowns(problem.statement, *problem.hypotheses)
    for f in (x for x in given if x.op == "family" and x not in declared):
        groups.setdefault(Term("families", [REALS] * (terms.arity(f) + 1)), []).append(f)
    domains = (confined(variables, domain) for domain, variables in groups.items())
    try:
        statement, *assumptions = (
            _latex(_apart_from(given, formula), problem.domains)
            for formula in (problem.statement, *problem.assumptions)
        )
    except RecursionError:
        raise ValueError("the statement is nested too deeply") from None
    return statement, (*_laws(problem.laws), *domains, *assumptions)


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
    return _latex(with_shapes(copier.read(node), copier.members), copier.members)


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
        return rf"{_latex(left, declared)} \;{sign}\; {_latex(right, declared)}"

    if body.op != "recur":
        return line(head, body)
    step, previous, k, first, _ = body.args
    start = line(substitute(head, {k: terms.ZERO}), first)
    later = line(substitute(head, {k: k + 1}), substitute(step, {previous: head}))
    return rf"{start}, \qquad {later}"


def _latex(term: Term, members: Iterable[Term]) -> str:
    """A family that is declared with sizes, in the term or in `members`, gets subscripts."""
    term = transform(term, _with_plain_indices)
    if "apply" not in term.ops:
        return tex(term)
    indexed = set()
    for node in terms.subterms(term, *members, inside=True):
        if node.op in ("member", "parameter", "mean", "chance", *terms.QUANTIFIERS):
            x, over = node.args[-2:]
            if x.op == "family" and (over.sort is Sort.LAW or has_sizes(over)):
                indexed.add(x.name)

    def rule(node: Term) -> Term:
        if node.op == "apply" and node.name in indexed:
            return call("at", family(node.name, len(node.args)), *node.args)
        return node

    return tex(transform(term, rule))


def _apart_from(given: Sequence[Term], term: Term) -> Term:
    """With a prime on each bound variable that has the name of a given one."""
    names = {x.name for x in given}

    def rule(node: Term) -> Term:
        is_slope = node.op == "derivative" or (node.op == "table" and node.args[1].op == "matrix")
        if len(node.bound) != 1 or node.bound[0].name not in names or is_slope:
            return node
        body, x, *outside = node.args
        renamed = terms.fresh(x, body, *given)
        return node.with_args((substitute(body, {x: renamed}), renamed, *outside))

    return transform(term, rule)


def _with_plain_indices(node: Term) -> Term:
    """z(0 + 1) as z(1), and z((L − 1) + 1) as z(L)."""

    def folded(index: Term) -> Term:
        numbers = [part for part in terms.operands("add", index) if part.is_number]
        return terms.add(index) if len(numbers) > 1 else index

    return node.with_args(map(folded, node.args)) if node.op in ("apply", "at", "use") else node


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
