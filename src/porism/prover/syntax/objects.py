"""The kinds of sympy object that Porism adds, and families. None has a rule to simplify it.

Each says through `as_term` what it is in the prover's language, and prints as that term does.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, ClassVar

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.stats.rv import is_random

from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.reading import FUNCTION_NAMES, LIMITS, outermost_first, variable_in
from porism.prover.syntax.typesetting import typeset_object
from porism.prover.terms import core as terms
from porism.prover.terms.core import OPERATORS, Sort, Term
from porism.prover.terms.traversal import entry


def as_object(value: Any, owner: str) -> Any:
    if isinstance(value, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, bool):
        raise TypeError(f"{owner} was given Python's {value}: for a == b write Eq(a, b)")
    if isinstance(value, list | tuple) and not isinstance(value, str):
        return sympy.Tuple(*(as_object(part, owner) for part in value))
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise TypeError(f"{owner} takes sympy objects and numbers, not {value!r}") from None


class Node(sympy.Basic):  # type: ignore[misc]
    """An operator of the table, applied to its arguments."""

    op: ClassVar[str]

    def __new__(cls, *args: Any) -> Any:
        node = sympy.Basic.__new__(cls, *(as_object(arg, cls.__name__) for arg in args))
        node.validate()
        return node

    def validate(self) -> None:
        operator, name = OPERATORS[self.op], type(self).__name__
        if (sorts := operator.sorts(len(self.args))) is None:
            raise TypeError(f"{name} does not take {len(self.args)} argument(s)")
        for arg, sort in zip(self.args, sorts, strict=True):
            require(arg, sort, name)
            if operator.squares and arg.rows != arg.cols:
                raise ValueError(f"{name} takes square matrices; {arg} has shape {arg.shape}")

    def as_term(self, copier: Copier) -> Term:
        """What a string would mean by its name, if strings have that."""
        if (name := type(self).__name__) in FUNCTION_NAMES:
            return copier.call(name, self.args)
        return Term(self.op, map(copier.read, self.args))

    def _latex(self, printer: Any) -> str:
        return typeset_object(self)

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({', '.join(map(printer.doprint, self.args))})"


class Number(Node, sympy.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False  # or sympy would try to compute it


class Truth(Node, Boolean):  # type: ignore[misc]
    def __bool__(self) -> bool:
        raise TypeError(f"Python cannot tell whether {self} is true: join relations with And or Or")


class Law(Node):
    pass


class Matrix(Node, sympy.MatrixExpr):  # type: ignore[misc]
    @property
    def shape(self) -> Any:
        rule = OPERATORS[self.op].shape or (lambda first, *_: first)
        return rule(*(arg.shape if arg.is_Matrix else arg for arg in self.args))

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return MatrixElement(self, i, j)


class Indexed(Node):
    """Anything that has entries."""

    @property
    def shown(self) -> Sequence[Any]:
        """For each index, the limits (first, last) or the set over which it is shown."""
        raise NotImplementedError

    def __call__(self, *indices: Any) -> Any:
        return Entry(self, *indices)

    def __getitem__(self, indices: Any) -> Any:
        raise TypeError(f"write the entries of {self} in round brackets, as in W(i, j)")


def require(node: Any, sort: Sort, owner: str) -> None:
    kinds = {Sort.NUMBER: sympy.Expr, Sort.TRUTH: Boolean, Sort.FAMILY: Indexed, Sort.LAW: Law}
    if sort is Sort.MATRIX and not node.is_Matrix:
        raise TypeError(f"{owner} takes sympy matrices, not {node!r}")
    is_misplaced_symbol = sort is Sort.TRUTH and isinstance(node, sympy.Symbol)
    if not isinstance(node, kinds.get(sort, sympy.Basic)) or is_misplaced_symbol:
        raise TypeError(f"{owner} needs {sort.value} in place of {node}")


class Family(Indexed):
    """A variable with indices: `W = Family("W", size=(M, N))` has the entries `W(k, n)`.

    It has a value in `domain` at every index. `size` says which entries are printed and attacked:
    for each index a length, a pair (first, last), or a set such as `Reals` for a function.
    """

    is_symbol = True

    def __new__(cls, name: str | Str, size: Any, domain: Any = sympy.Reals) -> Any:
        sizes = as_object(size, "size=")
        sizes = sizes if isinstance(sizes, sympy.Tuple) else sympy.Tuple(sizes)
        limits = (sympy.Tuple(1, n) if isinstance(n, sympy.Expr) else n for n in sizes)
        return super().__new__(cls, Str(str(name)), tuple(limits), domain)

    def validate(self) -> None:
        fits = (isinstance(n, sympy.Set) or len(n) == 2 for n in self.shown)
        if not (self.shown and all(fits)):
            raise ValueError(f"each index of {self} takes a length, a pair (first, last) or a set")
        if not isinstance(self.domain, sympy.Set):
            raise TypeError(f"the domain of {self} is a set such as Naturals, not {self.domain}")

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def shown(self) -> Sequence[Any]:
        return tuple(self.args[1])

    @property
    def domain(self) -> Any:
        return self.args[2]

    @property
    def free_symbols(self) -> set[Any]:
        return {self}

    def as_variable(self) -> Term:
        return terms.family(self.name, len(self.shown))

    def as_domain(self, copier: Copier) -> Term:
        shown = (copier.set_of(copier.row(limits)) for limits in self.shown)
        return Term("families", (copier.read(self.domain), *shown))

    def _sympystr(self, printer: Any) -> str:
        return self.name


# sympy would ask the family's free symbols, of which it is the only one, without end.
is_random.register(Family)(lambda _: False)


class Iterates(Family):
    """A family whose entries are matrices."""

    def __call__(self, *indices: Any) -> Any:
        return Iterate(self, *indices)

    def as_variable(self) -> Term:
        return variable_in(self.name, self.as_domain(Copier()))


class _Member(Node):
    def validate(self) -> None:
        super().validate()
        indexed, *indices = self.args
        if len(indices) != len(indexed.shown):
            raise TypeError(f"{indexed} takes {len(indexed.shown)} indices, not {len(indices)}")

    def as_term(self, copier: Copier) -> Term:
        return entry(*map(copier.read, self.args))

    def _sympystr(self, printer: Any) -> str:
        indexed, *indices = map(printer.doprint, self.args)
        return f"{indexed}({', '.join(indices)})"


class Entry(_Member, Number):
    op = "at"


class Iterate(_Member, Matrix):
    op = "iterate"

    @property
    def shape(self) -> Any:
        return self.args[0].domain.shape


class Piecewise(Number):
    """The value of the first pair `(value, condition)` whose condition holds."""

    def __new__(cls, *rows: Any) -> Any:
        if not rows or not all(isinstance(r, tuple | sympy.Tuple) and len(r) == 2 for r in rows):
            raise TypeError("Piecewise takes (value, condition) pairs")
        return super().__new__(cls, *((v, sympy.true if c is True else c) for v, c in rows))

    def validate(self) -> None:
        for value, condition in self.args:
            require(value, Sort.NUMBER, "Piecewise")
            require(condition, Sort.TRUTH, "Piecewise")


class Binder(Node):
    """A body, then for each variable `(i, first, last)`, `(x, set)` or `(w, law)`."""

    def __new__(cls, body: Any, *limits: Any) -> Any:
        body = as_object(body, cls.__name__)
        # sympy's own Sum lifts each Piecewise out of all that is round it, binders included.
        with sympy.evaluate(False):
            for cases in sorted(body.atoms(sympy.Piecewise), key=sympy.count_ops, reverse=True):
                body = body.xreplace({cases: Piecewise(*(tuple(row) for row in cases.args))})
        specs = (spec if isinstance(spec, tuple | sympy.Tuple) else (spec,) for spec in limits)
        return super().__new__(cls, body, *specs)

    def validate(self) -> None:
        name, (body, _, over, *_) = type(self).__name__, OPERATORS[self.op].takes
        require(self.args[0], body, name)
        if not (self.limits and all(_ranges_over(over, *spec) for spec in self.limits)):
            raise TypeError(f"write {name}(body, {LIMITS[over][1]}), not with {self.limits}")
        if len(set(self.variables)) < len(self.limits):
            raise ValueError(f"{name} binds one variable twice, in {self.limits}")

    @property
    def limits(self) -> tuple[Any, ...]:
        return tuple(self.args[1:])

    @property
    def variables(self) -> list[Any]:
        return [spec[0] for spec in self.limits]

    @property
    def outermost_first(self) -> Sequence[Any]:
        return outermost_first(OPERATORS[self.op], self.limits, sympy.Basic.has)

    @property
    def free_symbols(self) -> set[Any]:
        found = set(self.args[0].free_symbols)
        for x, *rest in reversed(self.outermost_first):
            found = (found - {x}).union(*(part.free_symbols for part in rest))
        return found

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if not set(self.variables).isdisjoint(old.free_symbols):
            return self
        if self.has(old) and not set(self.variables).isdisjoint(new.free_symbols):
            raise ValueError(f"a variable of {new} is bound in {self}: give it another name")
        return None


def _ranges_over(sort: Sort, *spec: Any) -> bool:
    match sort, spec:
        case Sort.NUMBER | Sort.SET, (sympy.Symbol(), sympy.Expr(), sympy.Expr()):
            return True
        case Sort.SET, (sympy.Symbol() | sympy.MatrixSymbol(), sympy.Set()):
            return True
        case (Sort.SET, (letter,)) | (Sort.LAW, (letter, Law())):
            return bool(letter.is_symbol)
    return False
