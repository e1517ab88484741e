"""Walking through terms, and putting one term for another."""

from collections.abc import Callable, Iterable, Mapping

from porism.prover.terms.core import BINDERS, Operand, Term, call, number, variable


def entry(indexed: Term, *indices: Operand) -> Term:
    """The entry of a family. A table's is its formula at those indices."""
    places = list(map(number, indices))
    if not places:
        return indexed
    if indexed.op == "family":
        return Term("apply", places, indexed.name)
    if indexed.op == "table":
        body, index, _ = indexed.args
        return entry(substitute(body, {index: places[0]}), *places[1:])
    is_sequence = indexed.op in ("sequence", "solution", "itself")
    return call("iterate" if is_sequence else "at", indexed, *places)


def ordered(terms: Iterable[Term]) -> list[Term]:
    """Small terms first, in an order that is the same on every run."""
    return sorted(terms, key=lambda term: (term.size, term.name, hash(term)))


def subterms(*terms: Term, inside: bool = False) -> list[Term]:
    """Each distinct subterm, inner ones first. `inside` enters binders and definitions too."""
    return list(_gathered(terms, inside, {}).values())


def _gathered(terms: Iterable[Term], inside: bool, found: dict[int, Term]) -> dict[int, Term]:
    for term in terms:
        if id(term) not in found:
            if term.args:
                _gathered(term.args if inside else term.outside, inside, found)
            found[id(term)] = term
    return found


def unknowns(*terms: Term) -> list[Term]:
    """The free variables of every sort."""
    return ordered(frozenset[Term]().union(*(term.free for term in terms)))


def free_variables(*terms: Term) -> list[Term]:
    """The free variables that are numbers."""
    return [x for x in unknowns(*terms) if x.op == "var"]


def fresh(hint: str | Term, *avoid: Term) -> Term:
    """A number, or a variable like the given one, whose name is free in none of the terms."""
    like = variable(hint) if isinstance(hint, str) else hint
    name, taken = like.name, {x.name for term in avoid for x in term.free}
    while name in taken:
        name += "'"
    return Term(like.op, like.args, name, like.value)


def transform(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply the rule to every node, from the leaves up. A definition is a leaf."""
    done: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if id(node) not in done:
            is_leaf = not node.args or node.op == "definition"
            done[id(node)] = rule(node if is_leaf else node.with_args(map(visit, node.args)))
        return done[id(node)]

    return visit(term)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace variables or whole subterms at once, renaming bound variables to avoid capture."""
    done = dict(replacements)

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = rebuilt(node)
        return done[node]

    def rebuilt(node: Term) -> Term:
        if not node.args or node.op == "definition":
            return node
        if node.op == "apply":
            return entry(visit(node.family), *map(visit, node.args))
        if node.op in ("at", "iterate"):
            return entry(*map(visit, node.args))
        if node.op not in BINDERS:
            return node.with_args(map(visit, node.args))
        body, bound = node.args[0], list(node.bound)
        inner = {
            old: new
            for old, new in replacements.items()
            if old.free <= body.free and old.free.isdisjoint(bound)
        }
        arriving = {x.name for new in inner.values() for x in new.free}
        for place, x in enumerate(bound):
            moved = x.with_args(map(visit, x.args))  # a bound matrix has sizes
            if x.name in arriving:
                moved = fresh(moved, body, *bound, *inner.values())
                inner[x] = moved
            bound[place] = moved
        body = substitute(body, inner) if inner else body
        return node.with_args((body, *bound, *map(visit, node.outside)))

    return visit(term)
