"""Where a real-valued term has a value.

Every later rewrite need only be right where its input is defined, because `holds` puts the exact
condition for that beside each relation. Where no elementary condition is exact, the opaque
predicate `defined` stands for the rest, so the result serves as a hypothesis as well as a goal.

Terms are in the core of the language. A finite sum or product is at first such an opaque
condition too, which keeps formulas free of quantifiers; `spelt_out` says what it asks.
"""

from collections.abc import Callable
from functools import lru_cache

from porism.prover.terms.core import (
    BINDERS,
    CONNECTIVES,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    Sort,
    Term,
    arity,
    call,
    ite,
)
from porism.prover.terms.definitions import Notion, after, unfold, unfolded
from porism.prover.terms.logic import all_of, any_of, eq, for_all, le, negate, span, there_is
from porism.prover.terms.traversal import fresh, substitute, subterms, transform


@lru_cache(maxsize=50_000)
def holds(formula: Term) -> Term:
    """The formula is true, and the terms that make it so are defined."""
    match formula.op, formula.args:
        case "and", parts:
            return all_of(*map(holds, parts))
        case "or", parts:
            return any_of(*map(holds, parts))
        case "implies", (premise, conclusion):
            return any_of(holds(negate(premise)), holds(conclusion))
        case "forall" | "exists", (body, x, domain):
            quantify = for_all if formula.op == "forall" else there_is
            return all_of(defined(domain), quantify(holds(body), x, domain))
        case "defined", (term,):
            return defined(term)
        case ("same", _) | ("not", (Term(op="same"),)):
            return formula
        case "use", _:
            return formula if is_total(formula) else _through(formula, holds, "holds")
        case "not", (Term(op="use") as use,):
            return formula if is_total(use) else _through(use, lambda f: holds(negate(f)), "fails")
        case "not", (Term(op="defined", args=(term,)),):
            return negate(defined(term))
        case "not", (predicate,):
            return all_of(*map(defined, predicate.args), formula)
    return all_of(*map(defined, formula.args), call(formula.op, *formula.args))


@lru_cache(maxsize=50_000)
def defined(term: Term) -> Term:
    """Exactly where a number, matrix, law or set has a value."""
    match term.op, term.args:
        case "ite", (condition, then, otherwise):
            yes, no = holds(condition), holds(negate(condition))
            if is_total(condition) and defined(then) is defined(otherwise) is TRUE:
                return TRUE
            return any_of(all_of(yes, defined(then)), all_of(no, defined(otherwise)))
        case "interval" | "range", ends:
            return all_of(*(defined(e) for e in ends if e not in (INFINITY, MINUS_INFINITY)))
        case "families", (values, *_):
            return defined(values)
        case "maxover", (body, i, low, high) if is_finite(term):
            is_inhabited = le(low, high) if low.is_whole else le(low, call("floor", high))
            return all_of(_on_range(body, i, low, high), is_inhabited)
        case "mean", (body, draw, law):
            # An outcome of probability 0 does not count.
            fine = spelt_out(defined(body))
            surely = TRUE if fine is TRUE else eq(call("mean", ite(fine, 0, 1), draw, law), 0)
            return all_of(defined(law), surely)
        case "grad", (_, point):
            return all_of(defined(point), call("defined", term))
        case "use", _:
            return TRUE if is_total(term) else _through(term, defined, "defined")
        case "at", (indexed, *indices):
            return _entry_defined(term, indexed, indices)
        case "recur", (_, _, k, first, n):
            k = fresh(k, term)
            each = substitute(spelt_out(defined(term.args[0])), _before(term, k))
            return all_of(defined(n), defined(first), for_all(each, k, span(0, n - 1)))
    if term.op in BINDERS and not term.operator.needs:
        return call("defined", term)
    return all_of(*map(defined, term.outside), own_condition(term))


def own_condition(term: Term) -> Term:
    """What the outermost operation asks of its arguments."""
    needs = term.operator.needs
    return needs(*term.args) if needs else call("defined", term)


@lru_cache(maxsize=20_000)
def spelt_out(formula: Term) -> Term:
    """The same formula, with a quantifier for each "this finite sum or product is defined"."""

    def rule(node: Term) -> Term:
        match node.op, node.args:
            case "defined", (Term(op="sum" | "product" | "msum") as whole,) if is_finite(whole):
                return _on_range(*whole.args)
            case "and" | "or", parts:
                return (all_of if node.op == "and" else any_of)(*parts)
            case "forall" | "exists", (body, x, domain) if is_total(domain):
                return (for_all if node.op == "forall" else there_is)(body, x, domain)
            case "not", (inner,):
                return negate(inner)
        return node

    return transform(formula, rule) if "defined" in formula.ops else formula


def is_finite(binder: Term) -> bool:
    return not any("oo" in end.ops for end in binder.outside)


def _on_range(body: Term, i: Term, low: Term, high: Term) -> Term:
    inner = for_all(spelt_out(defined(body)), i, span(low, high))
    return all_of(spelt_out(defined(low)), spelt_out(defined(high)), inner)


def _before(recursion: Term, k: Term) -> dict[Term, Term]:
    return {recursion.args[1]: after(recursion, k), recursion.args[2]: k}


def _entry_defined(term: Term, indexed: Term, indices: list[Term]) -> Term:
    if is_total(indexed) and all(map(is_total, indices)):
        return TRUE
    return spelt_out(defined(unfold(term))) if indexed.op == "use" else call("defined", term)


@lru_cache(maxsize=20_000)
def is_total(term: Term) -> bool:
    """Whether the term, of any sort, plainly has a value everywhere."""
    match term.op, term.args:
        case "table", (body, *_):
            return is_total(body)
        case "recur", (step, _, _, first, n):
            return all(map(is_total, (step, first, n)))
        case "use", (definition, *arguments):
            return all(map(is_total, (definition.args[0], *arguments)))
        case op, parts if op in CONNECTIVES:
            return all(map(is_total, parts))
        case "forall" | "exists", (body, _, domain):
            return is_total(body) and is_total(domain)
    if term.sort is Sort.TRUTH:
        return term.op in ("defined", "same") or all(map(is_total, term.args))
    return spelt_out(defined(term)) is TRUE


def loses_a_gap(formula: Term, x: Term, value: Term) -> bool:
    """Whether the value may fill a gap of the formula: a(1/y) is undefined at 0, and 1 is not."""
    if x.op != "family" or value.op == "family" or x not in formula.free:
        return False
    entries = (t for t in subterms(unfolded(formula), inside=True) if t.op in ("apply", "at"))
    return not all(is_total(i) for t in entries for i in t.args if i.sort is Sort.NUMBER)


def _through(use: Term, condition: Callable[[Term], Term], suffix: str) -> Term:
    """A condition on what a use unfolds to, as the use of a definition made for that."""
    notion, arguments = Notion.of(use.args[0]), use.args[1:]
    given = dict(zip(notion.parameters, arguments, strict=True))
    partial = {x: argument for x, argument in given.items() if not is_total(argument)}
    # A table may drop an index that has no value.
    with_gaps = substitute(notion.body, partial) if partial else notion.body
    is_lazy = any(loses_a_gap(with_gaps, x, argument) for x, argument in given.items())
    if is_lazy or not all(_always_reads(notion.body, x) for x in partial):
        return spelt_out(condition(unfold(use)))
    body = spelt_out(condition(notion.body))
    derived = notion._replace(name=f"{notion.name}_{suffix}", body=body, latex="", words="")
    own = TRUE if body is TRUE else derived.used(arguments)
    return all_of(*(spelt_out(defined(argument)) for argument in partial.values()), own)


@lru_cache(maxsize=20_000)
def _always_reads(term: Term, x: Term) -> bool:
    """Whether the term is undefined wherever the number x is."""
    if term is x or x not in term.free:
        return term is x and arity(x) == 0
    if term.op == "use":
        return _always_reads(unfold(term), x)
    is_lazy = term.op in (*CONNECTIVES, "ite", "at", "defined", "same", "derivative", "families")
    return not is_lazy and any(_always_reads(arg, x) for arg in term.outside)
