"""Check shapes, and tell the products, sums and comparisons of matrices from those of numbers.

The readers write `add`, `mul`, `pow` and `le` for both. A 1×1 matrix may stand for its entry.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from porism.prover.syntax.contraction import contracted
from porism.prover.terms import core as terms
from porism.prover.terms.core import ONE, ZERO, Sort, Term, call, operands
from porism.prover.terms.matrix_operators import CLASSES
from porism.prover.terms.shapes import (
    SIZED,
    has_matrices,
    identity,
    is_matrix,
    is_single,
    is_square,
    shape,
    size,
    space,
    zeros_like,
)
from porism.prover.terms.traversal import substitute, subterms, transform

MAX_POWER = 64
OPEN_SIZE = Term("open size")

_OF_MATRICES = {*CLASSES, *(o.name for o in terms.OPERATORS.values() if Sort.MATRIX in o.takes)}


def with_shapes(term: Term, members: Sequence[Term], declared: set[str] | None = None) -> Term:
    """A part of a problem, with its operations resolved. `declared` is given if it was a string."""
    nodes = subterms(term, *members, inside=True) if has_matrices(term, *members) else []
    if not nodes and term.ops.isdisjoint(_OF_MATRICES):
        return term
    pairs = (t.args[-2:] for t in nodes if t.op in ("member", "parameter", *terms.QUANTIFIERS))
    spaces = {
        f: resolved(on.args[1], {})
        for f, on in pairs
        if on.op == "families" and on.args[1].op == "matrices"
    }
    if declared is None:
        return resolved(term, spaces)
    if "T" not in declared:
        _refuse_a_power_for_a_transpose(term)
    term = resolved(substitute(term, {terms.IMAGINARY_UNIT: identity(OPEN_SIZE)}), spaces)
    _refuse_undeclared_matrices(term, declared)
    return term


def _refuse_a_power_for_a_transpose(part: Term) -> None:
    T = terms.variable("T")
    for term in subterms(part, inside=True) if T in part.free else ():
        if term.op == "pow" and T in term.args[1].free and has_matrices(term.args[0]):
            raise ValueError("is ^T a transpose or a power? Write A.T or Aᵀ, or give T a domain")


def _refuse_undeclared_matrices(part: Term, declared: set[str]) -> None:
    """With B taken for a number, A*B == B*A would be proved."""
    capitals = {x for x in part.free if x.op == "var" and x.name[0].isupper()}
    for term in subterms(part, inside=True):
        if term.op == "scale" and term.args[1].op != "identity":
            for factor in operands("mul", term.args[0]):
                x = factor.args[0] if factor.op == "pow" else factor
                if x in capitals and x.name not in declared:
                    raise ValueError(
                        f"is {x} a matrix or a number? Give it a domain: 'Matrix(n, n)' or 'Reals'"
                    )


def described(matrix: Term) -> str:
    rows, columns = shape(matrix)
    return f"{matrix}, which is {rows}×{columns}"


def resolved(term: Term, spaces: Mapping[Term, Term]) -> Term:
    """The term with every operation resolved. `spaces` says where each function is defined."""
    term = transform(term, lambda node: _resolve(node, spaces))
    if OPEN_SIZE.op in term.ops:
        raise ValueError("the size of I is not clear here; write Identity(n)")
    return transform(term, _with_known_entry)


def _resolve(term: Term, spaces: Mapping[Term, Term]) -> Term:
    op, args = term.op, term.args
    _refuse_a_bound_size(term, spaces)
    if op in SIZED:
        return term.with_args(map(_size, args))
    if op == "definition":
        return term.with_args(resolved(part, spaces) for part in args)
    if op in (*CLASSES, "grad", "apply"):
        return _of_function(term, spaces)
    if op in ("above", "beside"):
        return _blocks(term)
    if op == "sum" and has_matrices(term):
        is_whole = is_matrix(args[0]) and not is_single(args[0])
        return Term("msum", args) if is_whole else contracted(_with_sorts(term))
    if any(map(is_matrix, args)):
        if op in ("add", "mul"):
            return reduce(_plus if op == "add" else _times, args)
        if op == "pow" and is_matrix(args[0]) and not is_single(args[0]):
            return _power(args[0], _number(args[1]))
        if op in terms.RELATIONS:
            return _compared(op, *args)
        if op == "member" and is_matrix(args[0]) and args[1].op == "matrices":
            _alike(args[0], zeros_like(args[1]), "compare")
        elif op == "member" or (op == "table" and not is_matrix(args[1])):
            return term.with_args((_number(args[0]), *args[1:]))
    return _with_sorts(term)


def _refuse_a_bound_size(term: Term, spaces: Mapping[Term, Term]) -> None:
    """A matrix that is given outside a binder has one shape, whatever the binder's variable is."""
    for x in term.bound:
        for y in term.args[0].free - {x}:
            if x in spaces.get(y, y).free:
                raise ValueError(f"{x} is a size of {y}, so it cannot be bound: use another letter")
        if term.op == "sum" and is_matrix(term.args[0]) and x in space(term.args[0]).free:
            raise ValueError(f"the terms of a sum have one shape, unlike {described(term.args[0])}")


def _with_sorts(term: Term) -> Term:
    """Each argument as the sort that the operator takes, and in a shape that it takes."""
    if (sorts := term.operator.sorts(len(term.args))) is None:
        return term
    casts = {Sort.NUMBER: _number, Sort.MATRIX: _matrix}
    args = [casts[s](arg) if s in casts else arg for s, arg in zip(sorts, term.args, strict=True)]
    if term.operator.squares and not is_square(args[0]):
        raise ValueError(f"{term.op} needs a square matrix, not {described(args[0])}")
    if term.op in ("inner", "hadamard"):
        args[:] = _alike(args[0], args[1], f"take the {term.op} product of")
    if term.op == "diag" and shape(args[0])[1] is not ONE:
        raise ValueError(f"diag makes a matrix of a column, not of {described(args[0])}")
    is_lost = term.sort is not Sort.MATRIX or term.op in ("kron", "msum")
    if is_lost and any(is_matrix(arg) and OPEN_SIZE in shape(arg) for arg in args):
        raise ValueError(f"the size of I is not clear in {term}; write Identity(n)")
    return term.with_args(args)


def _size(term: Term) -> Term:
    if term is OPEN_SIZE:
        return term
    if term.ops <= {"num", "var", "add", "mul"} and term.size < 20:
        term = size(term)
        if term.free or (term.is_whole and term.value >= 1):
            return term
    raise ValueError(f"a size is a positive integer, a name, or their sum or product, not {term}")


def _of_function(term: Term, spaces: Mapping[Term, Term]) -> Term:
    f, *rest = (terms.family(term.name, 1), *term.args) if term.op == "apply" else term.args
    if f.op == "table":
        return term.with_args((f.with_args((_number(f.args[0]), *f.args[1:])), *rest))
    if f not in spaces:
        if term.op == "apply" and all(is_single(x) or not is_matrix(x) for x in rest):
            return term.with_args(map(_number, rest))
        raise ValueError(f'declare {f} as in domains={{"{f}": "Function(Vector(d))"}}')
    if term.op in CLASSES:
        count = len(term.operator.takes) - 2
        if rest[count:] not in ([], [spaces[f]]):
            raise ValueError(f"{term.op} speaks of the whole space, and not of {rest[count]}")
        return term.with_args((f, *map(_number, rest[:count]), spaces[f]))
    point = zeros_like(spaces[f]) if rest == [ZERO] else _matrix(rest[0])
    if len(rest) > 1 or space(point) is not spaces[f]:
        raise ValueError(f"{f} takes one member of {spaces[f]}, not {described(point)}")
    return term.with_args((*term.args[:-1], point))


def _blocks(term: Term) -> Term:
    """A bare I or 0 takes its size from the other blocks of its row and of its column."""
    if term.op == "beside":
        return term
    rows = [[_block(cell) for cell in row.args] for row in term.args]
    if len(set(map(len, rows))) != 1:
        raise ValueError("the rows of a Block must have equally many blocks")
    for _ in rows + rows[0]:
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                height = _known(shape(other)[0] for other in row)
                width = _known(shape(other[j])[1] for other in rows)
                if cell.op == "zeros" and OPEN_SIZE in cell.args:
                    cell = call("zeros", height, width)
                else:
                    cell = _fitted(cell, _known([height, width]))
                is_settled = OPEN_SIZE not in (*shape(cell), height, width)
                if is_settled and shape(cell) != (height, width):
                    wanted = f"a block of shape {height}×{width}"
                    raise ValueError(f"{wanted} cannot be {described(cell)}")
                rows[i][j] = cell
    return Term("above", (Term("beside", row) for row in rows))


def _block(cell: Term) -> Term:
    if cell is ZERO:
        return call("zeros", OPEN_SIZE, OPEN_SIZE)
    return cell if is_matrix(cell) else call("scale", cell, identity(1))


def _known(sizes: Iterable[Term]) -> Term:
    return next((n for n in sizes if n is not OPEN_SIZE), OPEN_SIZE)


def _with_known_entry(term: Term) -> Term:
    if term.op != "entry":
        return term
    matrix, *place = term.args
    for index, limit in zip(place, shape(matrix), strict=True):
        if not index.is_whole or not 0 <= index.value < (limit.value if limit.is_number else 1):
            raise ValueError(f"{described(matrix)}, need not have an entry at index {index}")
    return call("scalar", matrix) if is_single(matrix) else term


def _number(term: Term) -> Term:
    if is_single(term):
        return call("scalar", term)
    if is_matrix(term):
        raise ValueError(f"{described(term)}, stands where a number is needed")
    return term


def _matrix(term: Term) -> Term:
    if is_matrix(term):
        return term
    if not has_matrices(term) or term.sort is not Sort.NUMBER:
        raise ValueError(
            f"{term} stands where a matrix is needed; "
            'declare matrices as in domains={"A": "Matrix(n, d)"}'
        )
    return call("scale", term, identity(1))


def _fitted(term: Term, wanted: Term) -> Term:
    return substitute(term, {OPEN_SIZE: wanted}) if OPEN_SIZE.op in term.ops else term


def _alike(left: Term, right: Term, verb: str) -> tuple[Term, Term]:
    left = _fitted(left, shape(right)[0])
    right = _fitted(right, shape(left)[0])
    if shape(left) != shape(right):
        raise ValueError(f"cannot {verb} {described(left)}, and {described(right)}")
    return left, right


def _plus(left: Term, right: Term) -> Term:
    if not (is_matrix(left) and is_matrix(right)):
        return Term("add", operands("add", _number(left), _number(right)))
    return Term("madd", operands("madd", *_alike(left, right, "add")))


def _times(left: Term, right: Term) -> Term:
    if is_matrix(left) and is_matrix(right):
        left = _fitted(left, shape(right)[0])
        right = _fitted(right, shape(left)[1])
        if shape(left)[1] is shape(right)[0]:
            if left.op == "scale":  # so that c*A*B is printed as it was written
                return _times(left.args[0], _times(left.args[1], right))
            return Term("mmul", operands("mmul", left, right))
        if not (is_single(left) or is_single(right)):
            raise ValueError(f"cannot multiply {described(left)}, by {described(right)}")
        left, right = (_number(part) if is_single(part) else part for part in (left, right))
    if is_matrix(left):
        left, right = right, left
    if not is_matrix(right):
        return Term("mul", operands("mul", left, right))
    if right.op == "scale":
        return call("scale", _times(left, right.args[0]), right.args[1])
    return call("scale", left, right)


def _power(base: Term, exponent: Term) -> Term:
    if not is_square(base):
        raise ValueError(f"a power needs a square matrix, not {described(base)}")
    if not exponent.is_number:
        return call("mpow", base, exponent)
    if abs(exponent.value) > MAX_POWER or exponent.value.denominator > 2:
        raise ValueError(
            f"a matrix takes whole and half powers up to {MAX_POWER}, not {exponent.value}"
        )
    if not exponent.is_whole:
        base, exponent = call("root", base), 2 * exponent
    if exponent.value < 0:
        base, exponent = call("inverse", base), -exponent
    return base if exponent is ONE else call("mpow", base, exponent)


def _compared(op: str, left: Term, right: Term) -> Term:
    if is_single(left) or is_single(right):
        return call(op, *(_number(_fitted(side, ONE)) for side in (left, right)))
    left = zeros_like(right) if left is ZERO else left
    right = zeros_like(left) if right is ZERO else right
    if not (is_matrix(left) and is_matrix(right)):
        raise ValueError(
            f"cannot compare a number with a matrix, in {left} and {right}; "
            "multiply the number by the identity"
        )
    left, right = _alike(left, right, "compare")
    if op in ("eq", "ne"):
        return call("meq", left, right) if op == "eq" else call("not", call("meq", left, right))
    if not is_square(left):
        raise ValueError(f"the Loewner order compares square matrices, not {described(left)}")
    return call(f"m{op}", left, right)
