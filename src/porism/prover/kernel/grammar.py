"""Which terms the kernel reasons about: real, well sorted, and free of abbreviations."""

from functools import lru_cache

from porism.prover.oracles.infinities import INFINITIES
from porism.prover.oracles.values import real_roots
from porism.prover.terms.core import COMPLEX, OPERATORS, Sort, Term
from porism.prover.terms.definitions import Notion
from porism.prover.terms.logic import COMPLEXES

_COUNTS = {"max": 2, "log": 1}  # These take more arguments only as abbreviations.
# oo ends a range only as notation, which x*oo must not become at x = -1, nor a use once opened.
_PASSES_ON = ("mul", "use", "definition", "table")


@lru_cache(maxsize=200_000)
def is_core(term: Term) -> bool:
    operator, count = term.operator, len(term.args)
    if term.op in COMPLEX or term is COMPLEXES or count != _COUNTS.get(term.op, count):
        return False
    if operator.means and not operator.needs and term.op != "not":
        return False
    if not all(x.operator.is_variable for x in term.bound):
        return False
    if term.op in _PASSES_ON and term not in INFINITIES and {*term.args} & {*INFINITIES}:
        return False
    if term.op == "algebraic" and not _is_a_root(term):
        return False
    if term.op == "definition" and not term.args[0].free <= {*Notion.of(term).parameters}:
        return False
    if term.op == "not" and term.args[0].op in ("and", "or", "implies", "not", "forall", "exists"):
        return False
    if term.op in OPERATORS and term.args:
        pairs = zip(wanted := operator.sorts(count) or (), term.args, strict=False)
        if not wanted or any(sort not in (Sort.ANY, arg.sort) for sort, arg in pairs):
            return False
    return all(map(is_core, term.args))


def _is_a_root(term: Term) -> bool:
    coefficients = tuple(arg.value for arg in term.args)
    is_polynomial = all(arg.is_number for arg in term.args) and any(coefficients[1:])
    return is_polynomial and term.value in range(len(real_roots(coefficients)))
