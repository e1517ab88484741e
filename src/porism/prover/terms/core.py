"""The prover's own expression trees.

sympy rewrites as it builds (x/x becomes 1, and unpickling builds again), so a statement is copied
into terms, which never change unless asked. `Term(...)` builds exactly what it is given. The
helpers and operators fold constants, which keeps the value wherever the operands are defined.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

Operand: TypeAlias = "Term | Fraction | int"


class Sort(Enum):
    NUMBER = "a number"
    TRUTH = "a relation"
    SET = "a set"
    MATRIX = "a matrix"
    FAMILY = "a family"
    LAW = "a law"
    ANY = "anything"


@dataclass(frozen=True)
class Operator:
    """All that the language knows of one operation, but for its values on numbers."""

    name: str
    takes: tuple[Sort, ...] = ()
    gives: Sort | Callable[[Term], Sort] = Sort.NUMBER
    optional: int = 0  # so many of the last arguments may be left out
    repeats: bool = False  # the last argument may occur any number of times
    binds: int = 0  # the first argument is a body, and so many bound variables follow it
    outer: str = ""  # the binder of all variables but the innermost, if it is another
    is_variable: bool = False

    spellings: tuple[str, ...] = ()  # in strings, and as the names of classes
    latex: str = ""  # a template for `notation.filled`, or the name of a function
    text: Callable[[Term], str] | None = None

    # Either what it abbreviates, or what it asks of defined arguments in order to have a value.
    # Both take the arguments. With neither, nothing is known of where it is defined.
    means: Callable[..., Term] | None = None
    needs: Callable[..., Term] | None = None

    signs: frozenset[int] = frozenset()  # Of a relation: those of right − left that make it true.

    # Of a real function of one argument.
    slope: Callable[[Term], Term] | None = None
    analytic: Callable[[Term], Term] | None = None  # where that is its slope, if not everywhere
    jumps: bool = False  # it has a slope, and is not continuous on its domain
    rises: tuple[tuple[float, float], ...] = ()  # strictly: bounds on its domain and on its range
    is_odd: bool = False  # said only of one that rises

    # Of an operation on matrices. The shape is that of the first argument, unless a rule gives it
    # from the arguments, each matrix standing as its own shape.
    shape: Callable[..., tuple[Any, Any]] | None = None
    squares: bool = False  # its matrices must be square

    def sorts(self, count: int) -> tuple[Sort, ...] | None:
        """Those of so many arguments, if it takes so many."""
        extra = count - len(self.takes)
        fits = -self.optional <= extra and (extra <= 0 or self.repeats)
        return self.takes[:count] + self.takes[-1:] * extra if fits else None


OPERATORS: dict[str, Operator] = {}
SPELT: dict[str, Operator] = {}
BINDERS: set[str] = set()
RELATIONS = frozenset({"lt", "le", "gt", "ge", "eq", "ne"})
CONNECTIVES = frozenset({"and", "or", "not", "implies"})
QUANTIFIERS = frozenset({"forall", "exists"})
COMPLEX = frozenset({"I", "re", "im", "arg", "conjugate"})


def declare(*operators: Operator) -> None:
    for operator in operators:
        if operator.name in OPERATORS or SPELT.keys() & operator.spellings:
            raise ValueError(f"the operator {operator.name} is declared twice")
        OPERATORS[operator.name] = operator
        SPELT.update(dict.fromkeys(operator.spellings, operator))
        if operator.binds:
            BINDERS.add(operator.name)


_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """An immutable node. Equal terms are one object, and hash alike in every process."""

    op: str
    args: tuple[Term, ...]
    name: str
    value: Fraction
    size: int
    _digest: int

    def __new__(
        cls, op: str, args: Iterable[Term] = (), name: str = "", value: Fraction = Fraction(0)
    ) -> Term:
        args = tuple(args)
        key = (op, name, value.as_integer_ratio(), *map(id, args))  # A term keeps its args alive.
        term = _interned.get(key)
        if term is None:
            term = super().__new__(cls)
            term.op, term.args, term.name, term.value = op, args, name, value
            term.size = 1 if op == "definition" else 1 + sum(arg.size for arg in args)
            plain = value.numerator if value.denominator == 1 else value  # It hashes alike, sooner.
            term._digest = hash((zlib.crc32(f"{op} {name}".encode()), args, plain, plain < -1))
            term = _interned.setdefault(key, term)  # Another thread must not see it half made.
        return term

    def __hash__(self) -> int:
        return self._digest

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.name, self.value)

    def __repr__(self) -> str:
        if self.operator.text:
            return self.operator.text(self)
        name = self.name or (*self.operator.spellings, self.op)[0]
        is_call = self.args and not self.operator.is_variable
        return f"{name}({', '.join(map(repr, self.args))})" if is_call else name

    @property
    def operator(self) -> Operator:
        return OPERATORS.get(self.op) or Operator(self.op)

    @cached_property
    def sort(self) -> Sort:
        gives = self.operator.gives
        return gives if isinstance(gives, Sort) else gives(self)

    @property
    def bound(self) -> tuple[Term, ...]:
        """The variables that the term binds in its first argument."""
        return self.args[1 : 1 + self.operator.binds]

    @property
    def outside(self) -> tuple[Term, ...]:
        """The arguments whose variables are the term's own: no body, and no definition's inside."""
        if self.op in BINDERS:
            return self.args[1 + self.operator.binds :]
        return () if self.op == "definition" else self.args

    @cached_property
    def family(self) -> Term:
        """The variable of which an `apply` is an entry."""
        return family(self.name, len(self.args))

    @cached_property
    def free(self) -> frozenset[Term]:
        """The variables of every sort that the value depends on."""
        own: frozenset[Term] = frozenset()
        if self.op == "apply":
            own = frozenset({self.family})
        elif self.op in BINDERS:
            sizes = (size.free for x in self.bound for size in x.args)
            own = self.args[0].free.difference(self.bound).union(*sizes)
        elif self.operator.is_variable:
            own = frozenset({self})
        return own.union(*(arg.free for arg in self.outside))

    @cached_property
    def ops(self) -> frozenset[str]:
        """Every operation that occurs in the term."""
        return frozenset({self.op}).union(*(arg.ops for arg in self.args))

    @property
    def is_number(self) -> bool:
        return self.op == "num"

    @property
    def is_whole(self) -> bool:
        return self.op == "num" and self.value.denominator == 1

    def with_args(self, args: Iterable[Term]) -> Term:
        args = tuple(args)
        return self if args == self.args else Term(self.op, args, self.name, self.value)

    def __add__(self, other: Operand) -> Term:
        return add(self, other)

    def __radd__(self, other: Operand) -> Term:
        return add(other, self)

    def __neg__(self) -> Term:
        return mul(-1, self)

    def __sub__(self, other: Operand) -> Term:
        return add(self, mul(-1, other))

    def __rsub__(self, other: Operand) -> Term:
        return add(other, -self)

    def __mul__(self, other: Operand) -> Term:
        return mul(self, other)

    def __rmul__(self, other: Operand) -> Term:
        return mul(other, self)

    def __truediv__(self, other: Operand) -> Term:
        return mul(self, power(other, -1))

    def __rtruediv__(self, other: Operand) -> Term:
        return mul(other, power(self, -1))

    def __pow__(self, other: Operand) -> Term:
        return power(self, other)


def number(value: Operand) -> Term:
    return value if isinstance(value, Term) else Term("num", value=Fraction(value))


def variable(name: str) -> Term:
    return Term("var", name=name)


def family(name: str, arity: int) -> Term:
    """A variable for any real function of so many arguments. `traversal.entry` applies it."""
    return Term("family", name=name, value=Fraction(arity))


def call(op: str, *args: Operand) -> Term:
    return Term(op, map(number, args))


ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
PI, IMAGINARY_UNIT, INFINITY, UNDEFINED = Term("pi"), Term("I"), Term("oo"), Term("undefined")
MINUS_INFINITY = Term("mul", (MINUS_ONE, INFINITY))
TRUE, FALSE = Term("and"), Term("or")


def operands(op: str, *terms: Operand) -> list[Term]:
    """The terms, with nested uses of the associative `op` opened up."""
    found: list[Term] = []
    for term in map(number, terms):
        found += operands(op, *term.args) if term.op == op else [term]
    return found


def add(*terms: Operand) -> Term:
    parts = operands("add", *terms)
    constant = sum(part.value for part in parts if part.is_number)
    parts = [part for part in parts if not part.is_number]
    if constant or not parts:
        parts.append(number(constant))
    return parts[0] if len(parts) == 1 else Term("add", parts)


def mul(*terms: Operand) -> Term:
    parts = operands("mul", *terms)
    constant = prod(part.value for part in parts if part.is_number)
    if not constant and ZERO not in (given := list(map(number, terms))):
        # A substitution has left 0*x among them, and that is undefined where x is.
        return given[0] if len(given) == 1 else Term("mul", given)
    parts = [part for part in parts if constant and not part.is_number]
    if constant != 1 or not parts:
        parts.insert(0, number(constant))
    return parts[0] if len(parts) == 1 else Term("mul", parts)


def power(base: Operand, exponent: Operand) -> Term:
    base, exponent = number(base), number(exponent)
    if exponent is ONE or base is ONE:
        return base
    if exponent is ZERO:
        return ONE
    if base.is_number and base.value and exponent.is_whole:
        bits = base.value.numerator.bit_length() + base.value.denominator.bit_length()
        if bits * abs(exponent.value) < 10_000:
            return number(base.value ** int(exponent.value))
    return Term("pow", (base, exponent))


def exp(term: Operand) -> Term:
    return call("exp", term)


def log(term: Operand) -> Term:
    return call("log", term)


def absolute(term: Operand) -> Term:
    return call("abs", term)


def ite(condition: Term, then: Operand, otherwise: Operand) -> Term:
    if condition in (TRUE, FALSE):
        return number(then if condition is TRUE else otherwise)
    return call("ite", condition, then, otherwise)


def split_coefficient(term: Term) -> tuple[Fraction, Term]:
    """A product as its rational factor and the rest."""
    if term.op not in ("mul", "num"):
        return ONE.value, term
    parts = operands("mul", term)
    coefficient = prod((part.value for part in parts if part.is_number), start=Fraction(1))
    return coefficient, mul(*(part for part in parts if not part.is_number))


def arity(term: Term) -> int:
    """The number of indices of a family, or of a draw from a law. A number has none."""
    match term.op:
        case "family":
            return int(term.value)
        case "table" | "iid":
            return 1 + arity(term.args[0])
        case "subsets" | "sequence" | "solution" | "itself":
            return 1
        case "use" | "definition":
            return arity(term.args[0])
        case "recur":
            return arity(term.args[1])
    return 0
