"""The rows of the table of operators for matrices, their sequences, and functions of them.

An operation asks that its shapes fit and that its sizes are natural numbers, just as a quotient
asks for a denominator. So no theorem can come of an ill-shaped term, whoever built it.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

from porism.prover.terms import notation
from porism.prover.terms.core import ONE, TRUE, Operator, Sort, Term, call, declare
from porism.prover.terms.logic import all_of, any_of, eq, integer, le, ne
from porism.prover.terms.operators import total
from porism.prover.terms.recurrences import solvable
from porism.prover.terms.shapes import (
    identity,
    inner,
    is_square,
    product,
    shape,
    size,
    transposed,
    zeros_like,
)

M, N, T, S, F = Sort.MATRIX, Sort.NUMBER, Sort.TRUTH, Sort.SET, Sort.FAMILY


def _row(
    name: str,
    takes: tuple[Sort, ...],
    gives: Sort,
    spelt: str = "",
    text: str | Callable[[Term], str] | None = None,
    latex: str = "",
    **rest: Any,
) -> Operator:
    """`text` and `latex` are templates, unless the first is a function."""
    write = notation.template(text) if isinstance(text, str) else text
    spellings = tuple(spelt.split())
    return Operator(name, takes, gives, spellings=spellings, text=write, latex=latex, **rest)


def _natural(*sizes: Term) -> Term:
    return all_of(*(all_of(integer(n), le(1, n)) for n in map(size, sizes) if not _is_count(n)))


def _is_count(n: Term) -> bool:
    return n.is_whole and n.value >= 1


def _equal(sizes: Iterable[tuple[Term, Term]]) -> Term:
    return all_of(*(eq(one, other) for one, other in sizes if one is not other))


def _alike(first: Term, *others: Term) -> Term:
    return _equal(pair for other in others for pair in zip(shape(first), shape(other), strict=True))


def _square(matrix: Term) -> Term:
    return _equal([shape(matrix)])


def _chained(*factors: Term) -> Term:
    return _equal((shape(left)[1], shape(right)[0]) for left, right in pairwise(factors))


def _invertible(matrix: Term) -> Term:
    return ne(call("det", matrix), 0)


def _semidefinite(matrix: Term) -> Term:
    return call("mle", zeros_like(matrix), matrix)


def _power_needs(base: Term, exponent: Term) -> Term:
    is_natural = exponent.is_whole and exponent.value >= 0
    sign = TRUE if is_natural else any_of(le(0, exponent), _invertible(base))
    return all_of(_square(base), integer(exponent), sign)


def _entry_needs(matrix: Term, *place: Term) -> Term:
    """A fixed entry of a fixed shape, or the first."""
    limits = (n.value if n.is_number else 1 for n in shape(matrix))
    fits = all(i.is_whole and 0 <= i.value < n for i, n in zip(place, limits, strict=True))
    return TRUE if fits else call("defined", call("entry", matrix, *place))


def _flush(axis: int) -> Callable[..., Term]:
    return lambda *blocks: _equal(pairwise(shape(block)[axis] for block in blocks))


def _grams(matrix: Term) -> tuple[Term, Term]:
    return product(transposed(matrix), matrix), product(matrix, transposed(matrix))


def _norm(matrix: Term) -> Term:
    return call("frobenius" if ONE in shape(matrix) else "norm", matrix)


def _full_rank(matrix: Term) -> Term:
    return _invertible(matrix) if is_square(matrix) else any_of(*map(_invertible, _grams(matrix)))


def _diagonal(matrix: Term) -> Term:
    return call("meq", call("diag", product(matrix, call("ones", shape(matrix)[0], 1))), matrix)


def _symmetric(matrix: Term) -> Term:
    return call("meq", transposed(matrix), matrix)


def _orthogonal(matrix: Term) -> Term:
    return all_of(*(call("meq", gram, identity(shape(matrix)[0])) for gram in _grams(matrix)))


def _property(name: str, means: Callable[[Term], Term], **rest: Any) -> Operator:
    """That a square matrix is so, unless the row says otherwise."""
    words = name.removesuffix("_elements").replace("_", " ")
    usual: dict[str, Any] = {"latex": rf"%s \text{{ is {words}}}", "squares": True}
    return _row(name, (M,), T, name, means=means, **usual | rest)


def _class(name: str, words: str) -> Operator:
    latex = rf"%s \text{{ is {words} with constant }} %s"
    return _row(name, (F, N, S), T, name, f"{name}(%s, %s)", latex, optional=1)


def _flipped(op: str) -> Callable[[Term, Term], Term]:
    return lambda larger, smaller: Term(op, (smaller, larger), "flipped")


_sized = partial(_row, needs=_natural, shape=lambda rows, columns: (rows, columns))

# Matrices. The `value` of `explicit` is the length of a row.
declare(
    _sized("matrix", (N, N), M, is_variable=True),
    _sized("matrices", (N, N), S, "Matrix", "Matrix(%s, %s)"),
    _sized("identity", (N,), M, "Identity eye", latex="I_{%s}", shape=lambda n: (n, n)),
    _sized("zeros", (N, N), M, "zeros ZeroMatrix"),
    _sized("ones", (N, N), M, "ones OneMatrix", latex=r"\mathbf{1}_{%s \times %s}"),
    _row("open size", (), N),  # that of a bare I, until the reader settles it
    _row("explicit", (N,), M, text=notation.special, repeats=True, needs=total),
    _row("above", (M,), M, text=notation.special, repeats=True, needs=_flush(1)),
    _row("beside", (M,), M, text=notation.special, repeats=True, needs=_flush(0)),
    _row("madd", (M,), M, text=notation.infix("+"), repeats=True, needs=_alike),
    _row(
        "mmul",
        (M,),
        M,
        text=notation.matrix_product,
        repeats=True,
        needs=_chained,
        shape=lambda *factors: (factors[0][0], factors[-1][1]),
    ),
    _row("scale", (N, M), M, text=notation.matrix_product, needs=total, shape=lambda _, a: a),
    _row("mpow", (M, N), M, "", "%b**(%s)", "{%b}^{%s}", needs=_power_needs),
    _row(
        "transpose",
        (M,),
        M,
        "transpose Transpose",
        "%b.T",
        r"{%b}^\top",
        needs=total,
        shape=lambda a: a[::-1],
    ),
    _row(
        "adjoint",
        (M,),
        M,
        "adjoint Adjoint",
        "%b.H",
        "{%b}^*",
        means=transposed,
        shape=lambda a: a[::-1],
    ),
    _row(
        "inverse",
        (M,),
        M,
        "inverse Inverse inv",
        "%b**-1",
        "{%b}^{-1}",
        needs=lambda a: all_of(_square(a), _invertible(a)),
        squares=True,
    ),
    _row(
        "root",
        (M,),
        M,
        text="%b**(1/2)",
        latex="{%b}^{1/2}",
        needs=lambda a: all_of(_square(a), _semidefinite(a)),
    ),
    _row(
        "diag",
        (M,),
        M,
        "diag",
        needs=lambda v: _equal([(shape(v)[1], ONE)]),
        shape=lambda v: (v[0], v[0]),
    ),
    _row(
        "kron",
        (M, M),
        M,
        "kron",
        latex=r"%f \otimes %f",
        needs=total,
        shape=lambda a, b: (a[0] * b[0], a[1] * b[1]),
    ),
    _row("hadamard", (M, M), M, "hadamard", latex=r"%f \odot %f", needs=_alike),
    _row("msum", (M, N, N, N), M, "", "Sum(%s, (%s, %s, %s))", r"\sum", binds=1),
)

# Numbers from matrices. `below` is the sum of the squares of the entries below the diagonal.
declare(
    _row(
        "trace", (M,), N, "trace Trace tr", latex=r"\operatorname{tr}", needs=_square, squares=True
    ),
    _row("det", (M,), N, "det Determinant", latex=r"\det", needs=_square, squares=True),
    _row("norm", (M,), N, "norm", latex=r"\left\|%s\right\|", means=_norm, needs=total),
    _row("frobenius", (M,), N, "frobenius", latex=r"\left\|%s\right\|_F", needs=total),
    _row("inner", (M, M), N, "inner", latex=r"\left\langle %s, %s\right\rangle", means=inner),
    _row("scalar", (M,), N, text=notation.matrix_product, means=lambda a: call("trace", a)),
    _row("entry", (M, N, N), N, "", "%b[%s, %s]", "{{%b}_{%s,%s}}", needs=_entry_needs),
    _row("below", (M,), N, needs=total),
)

# Relations. In the Loewner order, the difference is symmetric and positive semidefinite.
declare(
    _row("meq", (M, M), T, "", "%s = %s", "%s = %s"),
    _row("mle", (M, M), T, "", "%s ⪯ %s", r"%s \preceq %s", squares=True),
    _row("mlt", (M, M), T, "", "%s ≺ %s", r"%s \prec %s", squares=True),
    _row("mge", (M, M), T, "", "%s ⪰ %s", r"%s \succeq %s", means=_flipped("mle")),
    _row("mgt", (M, M), T, "", "%s ≻ %s", r"%s \succ %s", means=_flipped("mlt")),
)
_PROPERTIES = (
    _property("symmetric", _symmetric),
    _property("hermitian", _symmetric),
    _property("psd", _semidefinite, latex=r"%s \succeq 0"),
    _property("positive_definite", lambda a: call("mlt", zeros_like(a), a), latex=r"%s \succ 0"),
    _property("orthogonal", _orthogonal),
    _property("unitary", _orthogonal),
    _property("normal", lambda a: call("meq", *_grams(a))),
    _property("invertible", _invertible),
    _property("singular", lambda a: eq(call("det", a), 0)),
    _property("diagonal", _diagonal),
    _property("upper_triangular", lambda a: eq(call("below", a), 0)),
    _property("lower_triangular", lambda a: eq(call("below", transposed(a)), 0)),
    _property("fullrank", _full_rank, latex=r"%s \text{ is of full rank}", squares=False),
    _property("real_elements", lambda a: call("meq", a, a), squares=False),
    _property("complex_elements", lambda a: call("meq", a, a), squares=False),
)
declare(*_PROPERTIES)
PROPERTIES = frozenset(row.name for row in _PROPERTIES)

# Sequences. `recurrences.py` explains all but the first two.
declare(
    _sized("sequence", (N, N), F, is_variable=True),
    _row("iterate", (F, N), M, "", "%s(%s)", "{%s}_{%s}", needs=total),
    _row("solution", (Sort.ANY, N), F, text=notation.special, binds=1, needs=solvable),
    _row("system", (Sort.ANY,), Sort.ANY, repeats=True),
    _row("recurrence", (M, N, M), Sort.ANY),
    _sized("itself", (N, N), F, text=notation.special),
)

# A real function of a matrix is a family. Its classes also name the set on which it is defined,
# which the reader fills in.
declare(
    _row("grad", (F, M), M, "grad", shape=lambda _, point: point),
    _row(
        "convex",
        (F, S),
        T,
        "convex",
        "convex(%s)",
        r"%s \text{ is convex}",
        optional=1,
        means=lambda f, on: call("strongly_convex", f, 0, on),
    ),
    _class("strongly_convex", "strongly convex"),
    _class("smooth", "smooth"),
    _class("lipschitz", "Lipschitz"),
)
CLASSES = ("convex", "strongly_convex", "smooth", "lipschitz")
