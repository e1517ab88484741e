"""Which variables are natural numbers in Coq, and which are real."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from porism.prover.syntax.coq.pieces import Names
from porism.prover.terms.core import ONE, Sort, Term, arity
from porism.prover.terms.logic import NATURALS, NATURALS0
from porism.prover.terms.traversal import entry, fresh, substitute

Type = tuple[str, ...]  # the types of the indices, then that of the value
Scope = Mapping[Term, Type]
NAT, REAL = ("nat",), ("R",)

LARGEST_NAT = 5000  # Coq writes a nat in unary


def type_of(x: Term, domains: Sequence[Term], scope: Scope) -> Type:
    """The narrowest type that has every value which the domains allow."""
    if x.op == "family":
        for domain in domains:
            if domain.op == "families":
                values, *shown = domain.args
                return sum(map(index_type, shown), ()) + type_of(entry(x, *shown), [values], {})
        return REAL * (arity(x) + 1)
    if x.op not in ("var", "apply"):
        raise ValueError(f"{x} is {x.sort.value}, which is beyond the export: use a Family")
    for domain in domains:
        if domain in (NATURALS, NATURALS0) or (is_span(domain) and are_nats(scope, domain.args[0])):
            return NAT
    return REAL


def index_type(shown: Term) -> Type:
    return NAT if shown.op == "range" or shown in (NATURALS, NATURALS0) else REAL


def indices_for(term: Term, kind: Type, scope: Scope, *avoid: Term) -> tuple[Scope, list[Term]]:
    """New variables to apply a family to, named as a table names them."""
    indices: list[Term] = []
    named = term
    for _ in kind[:-1]:
        hint, named = (named.args[1], named.args[0]) if named.op == "table" else ("i", named)
        indices.append(fresh(hint, term, *avoid, *indices))
    return {**scope, **{i: (of,) for i, of in zip(indices, kind, strict=False)}}, indices


def are_nats(scope: Scope, *terms: Term) -> bool:
    """Whether each is a natural number by its form, with no subtraction in it."""

    def is_nat(term: Term) -> bool:
        if term.op in ("add", "mul", "pow", "mod"):
            return all(map(is_nat, term.args))
        if term.op in ("var", "apply"):
            return scope.get(term if term.op == "var" else term.family, REAL)[-1:] == NAT
        return term.is_whole and 0 <= term.value <= LARGEST_NAT

    return all(map(is_nat, terms))


def is_span(domain: Term) -> bool:
    return domain.op == "range" and domain.args[2] is ONE


def used_as_indices(term: Term, scope: Scope, takes: Callable[[Term], Sequence[Type]]) -> set[Term]:
    """A choice of types only: a wrong one makes a statement harder, and never weaker.

    `takes` gives the types of a definition's parameters.
    """
    places: Sequence[Term] = ()
    match term.op, term.args:
        case "use", (definition, *arguments):
            kinds = zip(arguments, takes(definition), strict=True)
            places = [x for x, kind in kinds if kind[-1:] == NAT]
        case "sum" | "product" | "maxover" | "minover" | "count" | "range", _:
            places = term.outside
        case "iid" | "recur", (*_, count):
            places = [count]
        case "apply", indices:
            kind = scope.get(term.family, NAT * len(indices))
            places = [x for x, of in zip(indices, kind, strict=False) if (of,) == NAT]
        case "at" | "binomial" | "factorial" | "kroneckerdelta" | "subsets", parts:
            places = [x for x in parts if x.sort is Sort.NUMBER]
    found = {x for place in places for x in _summands(place)}
    inside = (used_as_indices(part, scope, takes) for part in term.args if part.op != "definition")
    return found.union(*inside) & term.free


def _summands(term: Term) -> list[Term]:
    """The variables of which an index is a sum or product."""
    if term.op in ("add", "mul") or (term.op == "pow" and term.args[0].is_whole):
        return [x for part in term.args for x in _summands(part)]
    return [term.family if term.op == "apply" else term]


@dataclass(frozen=True)
class Defined:
    """A definition that has been written."""

    name: str
    parameters: tuple[Type, ...]
    gives: Type
    condition: str | None  # the name of the proposition that says where it is defined
    is_narrowed: bool


def binders_of(names: Names, variables: Sequence[Term], scope: Scope) -> str:
    groups: list[tuple[list[str], Type]] = []
    for x in variables:
        if not groups or groups[-1][1] != scope[x]:
            groups.append(([], scope[x]))
        groups[-1][0].append(names.of(x, x.name))
    return " ".join(f"({' '.join(group)} : {' -> '.join(kind)})" for group, kind in groups)


def apart(binder: Term) -> tuple[Term, ...]:
    """Its arguments, with the bound variable renamed if its own range has the same name in it."""
    body, x, *outside = binder.args
    if not any(x in part.free for part in outside):
        return binder.args
    renamed = fresh(x, body, *outside)
    return substitute(body, {x: renamed}), renamed, *outside
