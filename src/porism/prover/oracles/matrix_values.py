"""Operations on matrices of rationals or balls. `ev` is the evaluator at a point."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from porism.prover.oracles.values import (
    Truth,
    Undefined,
    Unknown,
    Value,
    fraction,
    maximum,
    rational,
    real_roots,
    sign,
    whole,
)
from porism.prover.terms.core import Term, number
from porism.prover.terms.recurrences import solvable, step_of
from porism.prover.terms.shapes import grid, is_matrix, shape

Matrix: TypeAlias = Any  # fmpq_mat or arb_mat

MAX_SIDE = 256
MAX_EXPONENT = 200


def from_rows(rows: list[list[Value]]) -> Matrix:
    is_exact = all(isinstance(x, fmpq | int) for row in rows for x in row)
    return (fmpq_mat if is_exact else arb_mat)(rows)


def unit(size: int) -> fmpq_mat:
    return fmpq_mat(size, size, [int(i == j) for i in range(size) for j in range(size)])


def sides(ev: Any, term: Term) -> list[int]:
    """The numbers of rows and of columns."""
    found = [whole(ev.real(n)) or 0 for n in shape(term)]
    if min(found) < 1:
        raise Undefined(term)
    if max(found) > MAX_SIDE:
        raise Unknown
    return found


def applied(ev: Any, term: Term) -> Any:
    if not is_matrix(term):
        return _measure(ev, term)
    rows, columns = sides(ev, term)
    match term.op, term.args:
        case "identity", _:
            return unit(rows)
        case "zeros" | "ones", _:
            return fmpq_mat(rows, columns, [int(term.op == "ones")] * (rows * columns))
        case "explicit", _:
            return from_rows([list(map(ev.real, row)) for row in grid(term)])
        case "scale", (coefficient, inner):
            return _scaled(ev.real(coefficient), ev.value(inner))
        case "mpow", (base, k):
            if k.value > MAX_EXPONENT:
                raise Unknown
            return reduce(operator.mul, _alike(unit(rows), *[ev.value(base)] * int(k.value)))
    return _OF_VALUES[term.op](term, *_alike(*map(ev.value, term.args)))


def solved(ev: Any, solution: Term, index: Value) -> Matrix:
    """A member of a sequence that a recurrence gives."""
    system, t = solution.args
    if (found := ev.truth(solvable(system, t))) is not Truth.TRUE:
        raise Unknown if found is Truth.UNKNOWN else Undefined(solution)
    recurrence = system.args[int(solution.value)]
    first, shift, k = int(recurrence.args[1].value), int(recurrence.value), whole(index)
    if k is None or k - shift < first:
        return ev.at(t, index).value(recurrence.args[2])
    if k - shift - first >= ev.work.steps:
        raise Unknown
    steps = ev.counted(range(first, k - shift + 1))  # In order, so that recursion stays shallow.
    return [ev.value(step_of(solution, number(at))) for at in steps][-1]


def plus(*parts: Matrix) -> Matrix:
    return reduce(operator.add, _alike(*parts))


def _alike(*matrices: Matrix) -> list[Matrix]:
    is_exact = all(isinstance(m, fmpq_mat) for m in matrices)
    return list(matrices if is_exact else map(arb_mat, matrices))


def _scaled(factor: Value, m: Matrix) -> Matrix:
    return (m if isinstance(factor, fmpq) else arb_mat(m)) * factor


def _all_zero(values: list[Value]) -> bool:
    if any(value != 0 for value in values):  # A ball differs from 0 only if it excludes it.
        return False
    if all(value == 0 for value in values):
        return True
    raise Unknown


def is_positive(m: Matrix, *, strictly: bool = False) -> bool:
    """Real eigenvalues are all nonnegative exactly if det(x + M) has no negative coefficient."""
    if m.nrows() != m.ncols():
        return False
    coefficients = (-m).charpoly().coeffs()
    if any(c <= 0 if strictly else c < 0 for c in coefficients):
        return False
    if not _all_zero((m - m.transpose()).entries()):
        return False
    if all(c > 0 if strictly else c >= 0 for c in coefficients):
        return True
    raise Unknown


def _inverse(term: Term, m: Matrix) -> Matrix:
    if sign(m.det()) == 0:
        raise Undefined(term)
    try:
        return m.inv()
    except ZeroDivisionError:  # The balls are too wide.
        raise Unknown from None


def _sqrt(value: Value) -> Value:
    if isinstance(value, fmpq) and (root := fmpq(value.p.isqrt(), value.q.isqrt())) ** 2 == value:
        return root
    return arb(value).nonnegative_part().sqrt()


def squared_length(m: Matrix) -> Value:
    return sum(x * x for x in m.entries())


def _eigenvalues(symmetric: fmpq_mat) -> list[Value]:
    """The distinct ones, as rationals where they are."""
    found: list[Value] = []
    for factor, _ in symmetric.charpoly().factor()[1]:
        is_linear, coefficients = factor.degree() == 1, tuple(map(fraction, factor.coeffs()))
        found += [-factor[0] / factor[1]] if is_linear else real_roots(coefficients)
    return found


def _operator_norm(m: Matrix) -> Value:
    if isinstance(m, arb_mat):
        centre = fmpq_mat([[rational(fraction(x)) for x in row] for row in m.tolist()])
        radius = arb(_sqrt(squared_length(m - arb_mat(centre)))).upper()
        return _operator_norm(centre) + arb(0, 1) * radius
    gram = m.transpose() * m if m.nrows() > m.ncols() else m * m.transpose()
    return _sqrt(reduce(maximum, _eigenvalues(gram)))


def _root(term: Term, m: Matrix) -> Matrix:
    """The semidefinite root, by interpolating the root function at the eigenvalues."""
    if not is_positive(m):
        raise Undefined(term)
    if isinstance(m, arb_mat):
        raise Unknown
    spectrum, one, parts = _eigenvalues(m), unit(m.nrows()), []
    for place, eigenvalue in enumerate(spectrum):
        part = _scaled(_sqrt(eigenvalue), one)
        for other in spectrum[:place] + spectrum[place + 1 :]:
            shifted = operator.sub(*_alike(m, _scaled(other, one)))
            part = _scaled(1 / (eigenvalue - other), operator.mul(*_alike(part, shifted)))
        parts.append(part)
    return plus(*parts)


def _diagonal(_: Term, column: Matrix) -> Matrix:
    places = range(column.nrows())
    return from_rows([[column[i, 0] if i == j else 0 for j in places] for i in places])


def _kronecker(_: Term, a: Matrix, b: Matrix) -> Matrix:
    return from_rows([[x * y for x in r for y in s] for r in a.tolist() for s in b.tolist()])


def _entrywise(_: Term, a: Matrix, b: Matrix) -> Matrix:
    return type(a)(a.nrows(), a.ncols(), list(map(operator.mul, a.entries(), b.entries())))


def _above(_: Term, *blocks: Matrix) -> Matrix:
    return from_rows([row for block in blocks for row in block.tolist()])


_OF_VALUES: dict[str, Callable[..., Matrix]] = {
    "madd": lambda _, *parts: plus(*parts),
    "mmul": lambda _, *parts: reduce(operator.mul, parts),
    "transpose": lambda _, m: m.transpose(),
    "inverse": _inverse,
    "root": _root,
    "diag": _diagonal,
    "kron": _kronecker,
    "hadamard": _entrywise,
    "above": _above,
    "beside": lambda term, *parts: _above(term, *(m.transpose() for m in parts)).transpose(),
}


def _measure(ev: Any, term: Term) -> Value:
    m = ev.value(term.args[0])
    match term.op:
        case "trace":
            return sum(m[i, i] for i in range(m.nrows()))
        case "det":
            return m.det()
        case "frobenius":
            return _sqrt(squared_length(m))
        case "norm":
            return _operator_norm(m)
        case "below":
            return sum((x * x for i, row in enumerate(m.tolist()) for x in row[:i]), fmpq(0))
    i, j = (whole(ev.real(index)) for index in term.args[1:])
    if i is None or j is None or not (0 <= i < m.nrows() and 0 <= j < m.ncols()):
        raise Undefined(term)
    return m[i, j]


def compared(ev: Any, relation: Term) -> bool:
    left, right = _alike(*map(ev.value, relation.args))
    if (left.nrows(), left.ncols()) != (right.nrows(), right.ncols()):
        return False
    gap = (right - left) * (relation.args[0] is not relation.args[1])
    if relation.op == "meq":
        return _all_zero(gap.entries())
    return is_positive(gap, strictly=relation.op == "mlt")


PRIMITIVES = {*_OF_VALUES, "identity", "zeros", "ones", "explicit", "scale", "mpow"}
PRIMITIVES |= {"trace", "det", "frobenius", "norm", "below", "entry"}
