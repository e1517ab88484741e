"""Checking sorts, and writing abbreviations out in the core of the language."""

from functools import lru_cache

from porism.prover.terms.core import Sort, Term, arity, call, ite
from porism.prover.terms.logic import eq
from porism.prover.terms.meanings import membership
from porism.prover.terms.traversal import transform


@lru_cache(maxsize=5000)
def to_core(term: Term, *, complex_valued: bool = False) -> Term:
    """Replace each abbreviation by what it means, inside definitions too."""

    def rule(node: Term) -> Term:
        match node.op, node.args:
            case "definition", (body, *rest):
                return node.with_args((to_core(body, complex_valued=complex_valued), *rest))
            case "member", (x, domain):
                return membership(x, domain, is_real=not complex_valued)
            case "sign", (z,) if complex_valued:
                return ite(eq(z, 0), 0, z / call("abs", z))
        return node.operator.means(*node.args) if node.operator.means else node

    return transform(term, rule)


def require_sort(term: Term, wanted: Sort) -> None:
    """Raise a ValueError unless the term is of this sort, and all its parts are of theirs."""
    _require(term, wanted)
    _require_parts(term)


@lru_cache(maxsize=20_000)  # A paper's claims share their definitions.
def _require_parts(node: Term) -> None:
    for arg in node.args:
        _require_parts(arg)
    if (sorts := node.operator.sorts(len(node.args))) is None:
        name = (*node.operator.spellings, node.op)[0]
        raise ValueError(f"{name} does not take {len(node.args)} argument(s)")
    for arg, sort in zip(node.args, sorts, strict=True):
        _require(arg, sort)
    for x in node.bound:
        if not x.operator.is_variable:
            raise ValueError(f"{x} stands where a variable is needed")
    _require_fit(node)


def _require(term: Term, wanted: Sort) -> None:
    if wanted not in (Sort.ANY, term.sort):
        raise ValueError(f"{repr(term)[:80]} is {term.sort.value} where {wanted.value} is needed")


def _require_fit(node: Term) -> None:
    """What the signature leaves open: arguments whose sorts depend on one another."""
    match node.op, node.args:
        case "apply", arguments:
            for argument in arguments:
                _require(argument, Sort.ANY if argument.sort is Sort.MATRIX else Sort.NUMBER)
        case "at", (indexed, *indices):
            _require_indices(indexed, len(indices))
        case "table", (body, *_) if body.sort is not Sort.FAMILY:
            _require(body, Sort.NUMBER)
        case "mean" | "chance", (_, draw, law):
            _require_indices(draw, arity(law))
        case ("member", (x, domain)) | ("forall" | "exists", (_, x, domain)):
            if domain.op == "families":
                _require_indices(x, len(domain.args) - 1)
            elif not x.args or x.sort in (Sort.TRUTH, Sort.SET, Sort.LAW):
                _require(x, Sort.NUMBER)
        case "recur", (step, previous, _, first, _):
            _require_indices(step, arity(previous))
            _require_indices(first, arity(previous))
        case "use", (definition, *arguments):
            for parameter, argument in zip(definition.args[3:], arguments, strict=True):
                _require(argument, parameter.args[0].sort)
                if argument.sort is Sort.FAMILY:
                    _require_indices(argument, arity(parameter.args[0]))


def _require_indices(term: Term, count: int) -> None:
    _require(term, Sort.FAMILY if count else Sort.NUMBER)
    if arity(term) != count:
        raise ValueError(f"{repr(term)[:80]} takes {arity(term)} indices where {count} are needed")
