"""The Python object of each operator. `porism.language` and `porism.matrices` export them."""

import collections.abc
from typing import Any

import sympy
from sympy.core.relational import Relational
from sympy.matrices.expressions import MatrixSet
from sympy.printing.precedence import PRECEDENCE

from porism.prover.syntax import objects
from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.objects import Binder, Law, Matrix, Node, Number, Truth, as_object
from porism.prover.terms.core import OPERATORS, SPELT, Sort, Term

_KINDS = {Sort.NUMBER: Number, Sort.TRUTH: Truth, Sort.MATRIX: Matrix, Sort.LAW: Law}
_RUNS_ON = PRECEDENCE["Add"]  # sympy then prints brackets round it


def _object(name: str, doc: str = "", op: str = "", **members: Any) -> Any:
    """The class for the row of the table that has this spelling."""
    operator = OPERATORS[op] if op else SPELT[name]
    assert isinstance(operator.gives, Sort)
    kinds = (Binder,) * operator.binds + (_KINDS[operator.gives],)
    members |= {"op": operator.name, "__doc__": doc, "__module__": __name__}
    return type(name, kinds, members)


And = _object("And", "Unlike sympy's, it keeps its parts in their order and drops none.")
Or = _object("Or")
Not = _object("Not")
Implies = _object("Implies")
ForAll = _object("ForAll", "A symbol or family without limits ranges over its own domain.")
Exists = _object("Exists", "The limits are those of `ForAll`.")

Indicator = _object("Indicator", "1 where the relation holds, and 0 where it fails.")
relu = _object("relu")
sigmoid = _object("sigmoid")
softplus = _object("softplus")

Product = _object("Product", precedence=_RUNS_ON)
MaxOver = _object("MaxOver", "Undefined over an empty range.", precedence=_RUNS_ON)
MinOver = _object("MinOver", "Undefined over an empty range.", precedence=_RUNS_ON)
Count = _object("Count", "The number of indices at which a relation holds.")

Mean = _object("Mean", "Over a finite law. A draw is a symbol, or a family if it has indices.")
Chance = _object("Chance", "Of a relation. Several draws are independent, or drawn in turn.")
Bernoulli = _object("Bernoulli", "1 with probability p, and else 0.")
Subsets = _object("Subsets", "A uniform choice of k among 1, ..., n, as a family of 0 and 1.")
Iid = _object("Iid", "`Iid(law, n)`: n independent draws, as a family with one more first index.")

diag = _object("diag", "The diagonal matrix with the entries of a column.")
kron = _object("kron", "`kron(A, B)` has the blocks AᵢⱼB.")
hadamard = _object("hadamard", "The product entry by entry.")
norm = _object("norm", "The largest singular value. Of a vector, its length.")
frobenius = _object("frobenius", "The root of the sum of the squared entries.")
inner = _object("inner", "The number tr(AᵀB). A quadratic form is `inner(x, A*x)`.")
psd = _object("psd", "The matrix is symmetric and positive semidefinite.")
loewner = _object("loewner", "A ⪯ B: B − A is symmetric and positive semidefinite.", op="mle")

grad = _object("grad", "`grad(f, x)`: the gradient of the function f at the point x.")
convex = _object("convex")
smooth = _object("smooth", "`smooth(f, L)`: f has an L-Lipschitz gradient. It need not be convex.")
strongly_convex = _object("strongly_convex", "`strongly_convex(f, mu)`: f − μ‖x‖²/2 is convex.")
lipschitz = _object("lipschitz", "`lipschitz(f, G)`: |f(x) − f(y)| ≤ G‖x − y‖.")


class Eq(sympy.Equality):  # type: ignore[misc]
    """An equation that stays as it was written, whatever is put into it."""

    def __new__(cls, left: Any, right: Any, **_: Any) -> Any:
        return Relational.__new__(cls, as_object(left, "Eq"), as_object(right, "Eq"))

    @property
    def negated(self) -> Any:
        return Ne(*self.args)


class Ne(sympy.Unequality):  # type: ignore[misc]
    def __new__(cls, left: Any, right: Any, **_: Any) -> Any:
        return Relational.__new__(cls, as_object(left, "Ne"), as_object(right, "Ne"))

    @property
    def negated(self) -> Any:
        return Eq(*self.args)


class Sum(Binder, Number):
    """Over the integers from first to last, and 0 if there are none."""

    op, precedence = "sum", _RUNS_ON

    def __new__(cls, body: Any, *limits: Any) -> Any:
        if getattr(body, "is_Matrix", False):
            return MatrixSum(body, *limits)
        return super().__new__(cls, body, *limits)


class MatrixSum(Binder, Matrix):
    op = "sum"

    def as_term(self, copier: Copier) -> Term:
        return copier.call("Sum", self.args)


class Table(Binder, objects.Indexed):
    """The family whose entries a formula gives, with its indices in the order of the limits."""

    op = "table"

    def validate(self) -> None:
        super().validate()
        objects.require(self.args[0], Sort.NUMBER, "Table")
        if any(len(spec) == 1 for spec in self.limits):
            raise TypeError("write Table(body, (i, first, last)) or Table(body, (x, set))")

    @property
    def shown(self) -> collections.abc.Sequence[Any]:
        return [spec[1] if len(spec) == 2 else sympy.Tuple(*spec[1:]) for spec in self.limits]


class inverse(Matrix):
    """Unlike `A**-1`, sympy cannot cancel it before its existence is checked."""

    op = "inverse"

    def _eval_transpose(self) -> Any:
        return inverse(self.args[0].T)


class Block(Matrix):
    """`Block([[A, B], [C, D]])`"""

    def validate(self) -> None:
        rows = self.args[0] if len(self.args) == 1 else ()
        is_grid = isinstance(rows, sympy.Tuple) and all(isinstance(r, sympy.Tuple) for r in rows)
        if not (rows and is_grid and all(r and all(c.is_Matrix for c in r) for r in rows)):
            raise TypeError("write Block([[A, B], [C, D]]), with a matrix in each place")

    @property
    def shape(self) -> Any:
        (rows,) = self.args
        return sum(row[0].rows for row in rows), sum(cell.cols for cell in rows[0])


class Gradient(Matrix):
    """`Gradient(expression, X)`: the partial derivatives in the entries of X, in its shape."""

    op = "grad"

    def validate(self) -> None:
        if len(self.args) != 2 or not isinstance(self.args[1], sympy.MatrixSymbol):
            raise TypeError("write Gradient(expression, X), with a MatrixSymbol X")

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if self.args[1] in old.free_symbols | new.free_symbols:
            raise ValueError(f"{self.args[1]} varies in {self}: give it a value by a hypothesis")


class Vector(MatrixSet):  # type: ignore[misc]
    """The real columns of one length. `Vector(d).symbol("x")` is a variable among them."""

    def __new__(cls, length: Any, *_: Any) -> Any:
        return super().__new__(cls, length, 1, sympy.Reals)

    def as_term(self, copier: Copier) -> Term:
        return copier.call("Vector", self.args[:1])

    def symbol(self, name: str) -> Any:
        return sympy.MatrixSymbol(name, *self.shape)


class _Maps(Node, sympy.Set):  # type: ignore[misc]
    def validate(self) -> None:
        if len(self.args) != 1 or not isinstance(self.args[0], MatrixSet):
            raise TypeError(f"write {type(self).__name__}(Vector(d))")


class Sequence(_Maps):
    """`x = Sequence(Vector(d)).symbol("x")` has a vector `x(t)` for every integer t."""

    def symbol(self, name: str) -> Any:
        return objects.Iterates(name, sympy.Integers, self.args[0])


class Function(_Maps):
    """`f = Function(Vector(d)).symbol("f")` has a real number `f(x)` for every vector x."""

    def symbol(self, name: str) -> Any:
        return objects.Family(name, self.args[0])
