"""The shapes of matrix terms, and ways to build such terms.

Matrices have operations of their own, so that no rule for numbers can reorder a product or cancel
an inverse. The helpers here fold nothing, so a result is defined exactly where its parts are.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce

from porism.prover.terms.core import ONE, Operand, Sort, Term, add, call, mul, number, operands
from porism.prover.terms.definitions import unfold
from porism.prover.terms.traversal import ordered, subterms, unknowns

Shape = tuple[Term, Term]

# Their arguments are sizes.
SIZED = ("matrix", "sequence", "identity", "zeros", "ones", "matrices")
_SOURCES = frozenset({*SIZED, "explicit"})


def has_matrices(*terms: Term) -> bool:
    return any(not term.ops.isdisjoint(_SOURCES) for term in terms)


def sizes_in(*parts: Term) -> list[Term]:
    """The numbers of rows and of columns, but for those that a binder varies."""
    free = set(unknowns(*parts))
    sized = (term for term in subterms(*parts, inside=True) if term.op in SIZED)
    return list(dict.fromkeys(n for t in sized for n in t.args if n.free and n.free <= free))


def is_matrix(term: Term) -> bool:
    return term.sort is Sort.MATRIX


@lru_cache(maxsize=5000)
def size(term: Term) -> Term:
    """A number of rows or columns, multiplied out, so that equal sizes are one term."""
    monomials = {mul(*factors): count for factors, count in _monomials(term).items() if count}
    return add(*(monomials[monomial] * monomial for monomial in ordered(monomials)))


def _monomials(term: Term) -> Counter[tuple[Term, ...]]:
    found: Counter[tuple[Term, ...]] = Counter()
    if term.op == "add":
        for part in term.args:
            found.update(_monomials(part))
    elif term.op == "mul" and term.args:
        left, right = map(_monomials, (term.args[0], mul(*term.args[1:])))
        for (u, a), (v, b) in itertools.product(left.items(), right.items()):
            found[tuple(ordered(u + v))] += a * b
    else:
        found.update({(): int(term.value)} if term.is_whole else {(term,): 1})
    return found


@lru_cache(maxsize=50_000)
def shape(term: Term) -> Shape:
    """Of a matrix, of the members of a sequence, or of those of a set of matrices."""
    if rule := term.operator.shape:
        pairs = zip(term.args, term.operator.sorts(len(term.args)) or (), strict=True)
        rows, columns = rule(*(shape(arg) if sort is Sort.MATRIX else arg for arg, sort in pairs))
        return size(rows), size(columns)
    match term.op, term.args:
        case "explicit", entries if term.value in range(1, len(entries) + 1):
            if len(entries) % term.value == 0:
                return number(len(entries) / term.value), number(term.value)
        case "above", parts:
            return size(add(*partition(term))), shape(parts[0])[1]
        case "beside", parts:
            return shape(parts[0])[0], size(add(*partition(term)))
        case "solution", (system, _):
            return shape(system.args[int(term.value)])
        case "use", _:
            return shape(unfold(term))
    if not term.args or term.sort is Sort.NUMBER:
        raise ValueError(f"{term} is not a matrix")
    return shape(term.args[0])


def grid(explicit: Term) -> list[tuple[Term, ...]]:
    width = int(shape(explicit)[1].value)
    return [explicit.args[start : start + width] for start in range(0, len(explicit.args), width)]


def cells(term: Term) -> list[tuple[Term, ...]]:
    """The rows of an explicit matrix, or those of a matrix of blocks."""
    if term.op == "explicit":
        return grid(term)
    rows = term.args if term.op == "above" else [term]
    return [row.args if row.op == "beside" else (row,) for row in rows]


def explicit(rows: Sequence[Sequence[Operand]]) -> Term:
    entries = (number(entry) for row in rows for entry in row)
    return Term("explicit", entries, value=Fraction(len(rows[0])))


def partition(blocks: Term) -> list[Term]:
    """The heights of blocks above one another, or the widths of blocks beside one another."""
    return [shape(block)[blocks.op == "beside"] for block in blocks.args]


def injection(sizes: Sequence[Term], place: int) -> Term:
    """The columns of the identity that belong to one part of a partition."""
    own = sizes[place]
    blocks = [identity(own) if i == place else call("zeros", n, own) for i, n in enumerate(sizes)]
    return Term("above", blocks) if len(sizes) > 1 else blocks[0]


def is_square(term: Term) -> bool:
    return shape(term)[0] is shape(term)[1]


def is_single(term: Term) -> bool:
    return is_matrix(term) and shape(term) == (ONE, ONE)


def matrix_variable(name: str, rows: Term, columns: Term) -> Term:
    return Term("matrix", (rows, columns), name)


def space(matrix: Term) -> Term:
    """The set of the matrices of this one's shape."""
    return call("matrices", *shape(matrix))


def identity(n: Operand) -> Term:
    return call("identity", n)


def zeros_like(matrix: Term) -> Term:
    return call("zeros", *shape(matrix))


def transposed(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "transpose" else call("transpose", matrix)


def scaled(factor: Operand, matrix: Term) -> Term:
    return matrix if number(factor) is ONE else call("scale", factor, matrix)


def total(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else Term("madd", operands("madd", *parts))


def difference(left: Term, right: Term) -> Term:
    return total(left, scaled(-1, right))


def product(*factors: Term) -> Term:
    return factors[0] if len(factors) == 1 else Term("mmul", operands("mmul", *factors))


def inner(left: Term, right: Term) -> Term:
    return call("trace", product(transposed(left), right))


def repeated(base: Term, count: int) -> Term:
    return reduce(product, [base] * count) if count else identity(shape(base)[0])
