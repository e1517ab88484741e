"""Gather what the caller gave into one checked problem, whatever its subject."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy

from porism.prover.syntax import letters
from porism.prover.syntax.distributions import presupposed
from porism.prover.syntax.from_sympy import Copier, flag_domains, tree_size
from porism.prover.syntax.parsing import as_set, in_plain_signs, names_in, parse
from porism.prover.syntax.reading import variable_in
from porism.prover.syntax.shaping import described, resolved, with_shapes
from porism.prover.terms import core as terms
from porism.prover.terms.core import Sort, Term, call
from porism.prover.terms.definitions import notions
from porism.prover.terms.functions import require_sort
from porism.prover.terms.logic import NATURALS, NATURALS0, REALS, conjuncts
from porism.prover.terms.problems import (
    MAX_SIZE,
    Problem,
    complex_variables,
    is_complex_matrix,
    is_complex_set,
    values_in,
)
from porism.prover.terms.shapes import SIZED, has_matrices, is_matrix, sizes_in, space
from porism.prover.terms.traversal import free_variables, subterms, unknowns

_MEMBERSHIP = re.compile(r"\s*(?P<names>\w+(\s*,\s*\w+)*)(\s+in\b|\s*∈)(?P<domain>.+)", re.DOTALL)


def read_problem(statement: Any, domains: Mapping[Any, Any] | None, assume: Any) -> Problem:
    """Each part is a string or a sympy object. Raises ValueError or TypeError, with the cause."""
    if not isinstance(domains, Mapping | None):
        raise TypeError(f"domains must map variables to sets, not be a {type(domains).__name__}")
    if isinstance(assume, str | sympy.Basic | bool):
        assume = [assume]
    if not isinstance(assume, Iterable):
        raise TypeError(f"assume must be a list of relations, not a {type(assume).__name__}")
    try:
        return _read(statement, list((domains or {}).items()), list(assume))
    except RecursionError:
        raise ValueError("the statement is nested too deeply") from None


def _read(statement: Any, domains: list[tuple[Any, Any]], assume: list[Any]) -> Problem:
    memberships = [isinstance(a, str) and _MEMBERSHIP.fullmatch(in_plain_signs(a)) for a in assume]
    domains += [(x.strip(), m["domain"]) for m in memberships if m for x in m["names"].split(",")]
    assume = [a for a, membership in zip(assume, memberships, strict=True) if not membership]
    copier = Copier(reducible=True)
    formulas, stated, typed = _terms([statement, *assume], domains, copier)
    conclusion, *assumptions = formulas
    parts = [*formulas, *(domain for _, domain in stated)]
    if any("rate" in part.ops for part in (*conclusion.args, *parts[1:])):
        raise ValueError("a rate must be the whole statement")
    laws = tuple(call("drawn", x, copier.laws[x]) for x in sorted(copier.laws, key=str))
    written = (statement, *assume, *(domain for _, domain in domains), *copier.objects.values())
    conditions = [copier.read(c) for c in presupposed(*written)] if laws else []
    sizes = []
    if has_matrices(*typed, *parts):
        typed = _with_matrices(typed, parts)
        sizes = sizes_in(*typed, *parts)
    numbers = [*sizes, *(x for x, _ in stated), *sorted(free_variables(*laws), key=str)]
    stated += [(n, NATURALS) for n in sizes if n.op == "var"]
    conditions += (call("member", n, NATURALS) for n in sizes if n.op != "var")
    # A variable is real by default, so one that is only assumed to be complex needs that as domain.
    widening = [a for a in conjuncts(*assumptions) if a.op == "member" and a.args[0].op == "var"]
    stated += [(a.args[0], a.args[1]) for a in widening if is_complex_set(a.args[1])]

    members = [member for member in typed if member.args[0].op == "matrix"]
    for x in dict.fromkeys([*numbers, *free_variables(*parts, *typed)]):
        if x.op == "var":
            members += _members(x, [domain for y, domain in stated if y is x], copier)
    members += [member for member in dict.fromkeys(typed) if member not in members]
    _check_names(members, parts)
    counts = (member.args[0] for member in members if member.args[1] is NATURALS)
    said = {*assumptions, *(call("member", n, NATURALS0) for n in counts)}
    assumptions += (condition for condition in conditions if condition not in said)
    assumptions = [a for a in assumptions if a is not terms.TRUE and a not in members]
    doubt = "" if isinstance(statement, str) else _doubt(conclusion)
    problem = Problem(conclusion, tuple(members), tuple(assumptions), laws, doubt)
    return _with_random_variables(problem) if laws else problem


def _terms(
    formulas: list[Any], domains: list[tuple[Any, Any]], copier: Copier
) -> tuple[list[Term], list[tuple[Term, Term]], list[Term]]:
    """The formulas, each variable with its given domain, and a `member` for all but numbers."""
    names = [_name(key, copier) for key, _ in domains]
    given = [*formulas, *(domain for _, domain in domains)]
    roles = ["the statement", *["an assumption"] * len(formulas[1:])]
    roles += [f"the domain of {name}" for name in names]
    # Strings come second, so that they know the names of the symbols in the sympy objects.
    require_small(*given)
    copies = [copier.read(item) if isinstance(item, sympy.Basic) else None for item in given]
    declared = {*names, *copier.symbols, *(f"{name}()" for name in copier.functions)}
    declared |= {x for _, domain in domains for x in _names_of_sizes(domain)}
    typed_names = (name for item in given if isinstance(item, str) for name in names_in(item))
    aliases = letters.aliases(typed_names, {name.removesuffix("()") for name in declared})
    written, count = list(zip(given, copies, roles, strict=True)), len(formulas)
    sets = [copy or _parsed(item, role, declared, aliases) for item, copy, role in written[count:]]
    variables = list(map(variable_in, names, sets))
    typed = [call("member", x, s) for x, s in zip(variables, sets, strict=True) if x.op != "var"]
    typed += (call("member", x, space(x)) for x in copier.objects if x.op == "matrix")
    typed += copier.members
    scope = [member.args[0] for member in typed if has_matrices(member)]
    parts = [copy or _parsed(item, role, declared, aliases, scope) for item, copy, role in written]
    if None in copies:
        parts = letters.with_eulers_number(parts, declared)
        named = {x.name for x in unknowns(*filter(None, copies))}
        letters.require_plain_names(parts, declared | named)
    parts = [
        _checked(with_shapes(part, typed, None if copy else declared), role)
        for part, copy, role in zip(parts, copies, roles, strict=True)
    ]
    return parts[:count], list(zip(variables, parts[count:], strict=True)), typed


def _members(x: Term, sets: list[Term], copier: Copier) -> list[Term]:
    """A number is in each of these sets and those of its flags, and is real if there are none."""
    if (symbol := copier.symbols.get(x.name)) is not None:
        sets += flag_domains(symbol.symbol if x in copier.laws else symbol)
    narrower = [domain for domain in dict.fromkeys(sets) if domain is not REALS]
    if REALS in sets and all(map(is_complex_set, narrower)):
        narrower.append(REALS)
    return [call("member", x, domain) for domain in narrower or [REALS]]


def _with_matrices(declared: Sequence[Term], parts: Sequence[Term]) -> list[Term]:
    """A `member` for each matrix, and then for each of the other declared variables."""
    members = [resolved(member, {}) for member in declared]
    nodes = subterms(*members, *parts, inside=True)
    marked = [t for t in nodes if t.op == "complex_elements" or is_complex_matrix(t)]
    found: dict[str, Term] = {}
    for x in sorted((x for x in unknowns(*members, *parts) if is_matrix(x)), key=lambda x: x.name):
        if (other := found.setdefault(x.name, x)) is not x:
            shapes = f"{described(other)}, and {described(x)}"
            raise ValueError(f"two different matrices have one name: {shapes}")
    if clashes := {x.name for x in unknowns(*members, *parts) if x.op == "var"} & set(found):
        raise ValueError(f"{min(clashes)} is used both as a matrix and as a number")
    fields = {x: "complex" * any(x in t.args[0].free for t in marked) for x in found.values()}
    own = (call("member", x, Term("matrices", space(x).args, name)) for x, name in fields.items())
    return [*own, *(member for member in members if not is_matrix(member.args[0]))]


def _with_random_variables(problem: Problem) -> Problem:
    """What confines a random variable holds almost surely, which only an unknown law allows."""
    laws = problem.law_of
    if any(is_complex_set(member.args[1]) for member in problem.domains):
        raise ValueError("a statement with random variables takes real variables only")
    own = [member for member in problem.domains if not member.free.isdisjoint(laws)]
    assumptions = (*(member for member in own if member.args[1] is not REALS), *problem.assumptions)
    for x in (x for hypothesis in assumptions for x in values_in(hypothesis, laws)):
        if x not in laws or laws[x].op != "arbitrary":
            raise ValueError(f"the law of {x} is fixed, so a hypothesis cannot restrict {x}")
    domains = tuple(member for member in problem.domains if member not in own)
    return replace(problem, domains=domains, assumptions=assumptions)


def _doubt(statement: Term) -> str:
    if statement in (terms.TRUE, terms.FALSE):
        return (
            f"sympy reduced the statement to {statement} before Porism saw it; "
            "pass a string, or build the relation with evaluate=False"
        )
    if has_matrices(statement) and any(map(_looks_cancelled, subterms(statement))):
        return (
            "the statement is trivial as sympy built it, and sympy cancels A*A**-1 whether or "
            "not A is invertible; write porism.matrices.inverse(A), or pass a string"
        )
    return ""


def _looks_cancelled(term: Term) -> bool:
    if term.op in ("eq", "le", "ge", "meq", "mle", "mge") and not term.ops.isdisjoint(SIZED):
        has_variety = term.ops & {"matrix", "explicit", "ones", "sequence"}
        return term.args[0] is term.args[1] or ("identity" in term.ops and not has_variety)
    return [arg.op for arg in term.args] == ["identity"] and not is_matrix(term)


def _check_names(members: list[Term], parts: list[Term]) -> None:
    for x, domain in (member.args for member in members):
        if not is_complex_set(domain) and domain.free & {*complex_variables(members)}:
            raise ValueError(f"the domain of {x} has a complex variable; use an assumption")
    named: dict[str, Term] = {}
    for x in unknowns(*members, *parts):
        if (other := named.setdefault(x.name, x)) is not x:
            if x.op == other.op:
                raise ValueError(f"the function {x} has different numbers of arguments")
            raise ValueError(f"{x} is a variable; for a product write {x}*(...)")
    names = [notion.name for notion in notions(*parts)]
    if twice := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"two different definitions are named {min(twice)}")


def require_small(*items: Any) -> None:
    """sympy walks a shared part once for each use, which can fill all memory."""
    size = max((tree_size(x) for x in items if isinstance(x, sympy.Basic)), default=0)
    if size > MAX_SIZE:
        raise ValueError(f"an expression has {size} nodes; the limit is {MAX_SIZE}")


def _name(key: Any, copier: Copier) -> str:
    if isinstance(key, sympy.Symbol | sympy.MatrixSymbol):
        return copier.read(key).name
    if hasattr(key, "as_domain"):
        raise TypeError(f"a family carries its own domain: write Family({str(key)!r}, domain=...)")
    if not isinstance(key, str):
        raise TypeError(f"domains are keyed by names or symbols, not by {key!r}")
    return key


def _names_of_sizes(domain: Any) -> list[str]:
    text = in_plain_signs(domain) if isinstance(domain, str) else ""
    return names_in(text) if re.search(r"\b(Matrix|Vector)\(", text) else []


def _parsed(
    item: Any, role: str, declared: set[str], aliases: dict[str, str], scope: Iterable[Term] = ()
) -> Term:
    if isinstance(item, str):
        text = as_set(item) if role.startswith("the domain") else item
        if (term := parse(text, declared, scope, aliases)).size > MAX_SIZE:
            raise ValueError(f"{role} has {term.size} nodes; the limit is {MAX_SIZE}")
        return term
    if isinstance(item, bool):
        raise TypeError(
            f"{role} is Python's {item}: == and != compare sympy expressions by their form; "
            "write Eq(a, b) or Ne(a, b)"
        )
    hint = "; join several relations with sympy.And" * isinstance(item, list | tuple)
    raise TypeError(f"{role} must be a string or a sympy object, not {type(item).__name__}{hint}")


def _checked(term: Term, role: str) -> Term:
    try:
        require_sort(term, Sort.SET if role.startswith("the domain") else Sort.TRUTH)
    except ValueError as error:
        raise ValueError(f"in {role}, {error}") from None
    return term
