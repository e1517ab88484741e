"""Sums over an index, read back as products: sympy turns (x.T*A*x)[0, 0] into a double sum."""

import itertools

from porism.prover.terms.core import ZERO, Term, call
from porism.prover.terms.shapes import has_matrices, product, shape, size
from porism.prover.terms.traversal import subterms

MAX_MONOMIALS = 200

_ADVICE = (
    "entries may stand inside a sum only as in a product of matrices: each term has the index "
    "twice, and it runs from 0 to the size less 1"
)


def contracted(total: Term) -> Term:
    """A sum over the index that two entries share, as an entry of their product."""
    body, i, first, last = total.args
    if not any(t.op == "entry" and i in t.args[1].free | t.args[2].free for t in subterms(body)):
        return total
    terms = []
    for factors in _monomials(body, i):
        indexed = [factor for factor in factors if i in factor.free]
        contraction, length = _joined(indexed, i)
        if first is not ZERO or last.size > 50 or size(last + 1) is not length:
            raise ValueError(_ADVICE)
        terms.append(_chained("mul", [*(f for f in factors if i not in f.free), contraction]))
    return _chained("add", terms)


def _chained(op: str, parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Term(op, parts)


def _monomials(term: Term, i: Term) -> list[list[Term]]:
    if i not in term.free or not has_matrices(term):
        return [[term]]
    if term.op == "add":
        return [factors for part in term.args for factors in _monomials(part, i)]
    is_square = term.op == "pow" and term.args[1].is_whole and term.args[1].value == 2
    if term.op != "mul" and not is_square:
        return [[term]]
    found: list[list[Term]] = [[]]
    for part in term.args[:1] * 2 if is_square else term.args:
        found = [left + right for left, right in itertools.product(found, _monomials(part, i))]
        if len(found) > MAX_MONOMIALS:
            raise ValueError(f"a sum over entries may have at most {MAX_MONOMIALS} terms")
    return found


def _joined(entries: list[Term], i: Term) -> tuple[Term, Term]:
    """The sum over i of the product of the entries, and the number of values that i must take."""
    if any(entry.op != "entry" or i in entry.args[0].free for entry in entries):
        raise ValueError(_ADVICE)
    match [entry.args for entry in entries]:
        case [(matrix, row, column)] if row is column is i and len(set(shape(matrix))) == 1:
            return call("trace", matrix), shape(matrix)[0]
        case [one, other]:
            (left, row), (right, column) = _ending_in(one, i), _ending_in(other, i)
            if shape(left)[1] is shape(right)[1]:
                whole = product(left, _transposed(right))
                ways = (
                    call("entry", whole, row, column),
                    call("entry", _transposed(whole), column, row),
                )
                return min(ways, key=lambda way: way.size), shape(left)[1]
    raise ValueError(_ADVICE)


def _ending_in(entry: tuple[Term, ...], i: Term) -> tuple[Term, Term]:
    """The entry as M[j, i]: that M and that j."""
    matrix, row, column = entry
    if column is i and i not in row.free:
        return matrix, row
    if row is i and i not in column.free:
        return _transposed(matrix), column
    raise ValueError(_ADVICE)


def _transposed(matrix: Term) -> Term:
    if matrix.op == "identity":
        return matrix
    if matrix.op == "mmul":
        return product(*map(_transposed, reversed(matrix.args)))
    return matrix.args[0] if matrix.op == "transpose" else call("transpose", matrix)
