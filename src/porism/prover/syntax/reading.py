"""What a name means when it is applied to arguments: the same in a string and in a sympy object."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from inspect import signature
from itertools import combinations, pairwise
from typing import Any

from porism.prover.terms import core as terms
from porism.prover.terms.core import ONE, SPELT, Operator, Sort, Term, arity, call, variable
from porism.prover.terms.logic import INTEGERS, REALS, span
from porism.prover.terms.matrix_operators import PROPERTIES
from porism.prover.terms.shapes import explicit, space

MAX_DECIMAL_EXPONENT = 1000
MAX_DERIVATIVE_ORDER = 20

SET_NAMES = ("Reals", "Integers", "Naturals", "Naturals0", "Complexes")
# For what a binder ranges over: how many limits may follow its variable, and how that is written.
LIMITS = {
    Sort.NUMBER: ((2,), "(i, first, last)"),
    Sort.SET: ((0, 1, 2), "(i, first, last) or (x, set)"),
    Sort.LAW: ((1,), "(draw, law)"),
}

Row = Sequence[Any]


class Reader(ABC):
    """A subclass knows the nodes of its own trees, and hands each call of a name to `call`."""

    @abstractmethod
    def read(self, node: Any) -> Term: ...

    @abstractmethod
    def written(self, node: Any) -> str: ...

    @abstractmethod
    def row(self, node: Any) -> Row:
        """The elements of a tuple. Anything else is a row of one."""

    @abstractmethod
    def is_letter(self, node: Any) -> bool:
        """Whether the node is a name that a binder could take for its variable."""

    @abstractmethod
    def mentions(self, node: Any, letter: Any) -> bool: ...

    @abstractmethod
    def bind(self, letter: Any, over: Term, scope: Row, body: Callable[[], Term]) -> Row:
        """The body, read with the letter bound, and the variable that stands for the letter.

        `over` is the set, law or first limit of that variable, and `scope` all that can name it.
        """

    def domain_of(self, letter: Any) -> Term:
        return REALS

    def call(self, name: str, nodes: Row) -> Term:
        """The name is one of `FUNCTION_NAMES`."""
        match name, nodes:
            case "Piecewise", [_, *_]:
                return self._cases(list(map(self.row, nodes)))
            case "Matrix" | "Block", [grid]:
                return self._grid(name, grid)
            case _ if name in _BUILDERS and _takes(_BUILDERS[name], len(nodes)):
                return _BUILDERS[name](*map(self.read, nodes))
            case _, [body, _, *_] if name in SPELT and SPELT[name].binds:
                return self._binder(SPELT[name], body, nodes[1:])
            case _ if name in SPELT and SPELT[name].sorts(len(nodes)) is not None:
                return Term(SPELT[name].name, map(self.read, nodes))
        raise ValueError(f"{name} does not take {len(nodes)} argument(s)")

    def set_of(self, limits: Row) -> Term:
        """A set, or the integers from a first to a last."""
        return self.read(*limits) if len(limits) == 1 else span(*map(self.read, limits))

    def _cases(self, rows: list[Row]) -> Term:
        if any(len(row) != 2 for row in rows):
            raise ValueError("Piecewise takes (value, condition) pairs")
        result = terms.UNDEFINED
        for value, condition in reversed(rows):
            result = terms.ite(self.read(condition), self.read(value), result)
        return result

    def _grid(self, name: str, grid: Any) -> Term:
        rows = list(map(self.row, self.row(grid)))
        if len(set(map(len, rows))) != 1 or not rows[0] or rows[0][0] is grid:
            sized = ", or Matrix(n, d) for a set" * (name == "Matrix")
            raise ValueError(f"write {name}([[a, b], [c, d]]), with rows of one length{sized}")
        cells = [list(map(self.read, row)) for row in rows]
        return explicit(cells) if name == "Matrix" else blocks(cells)

    def _binder(self, operator: Operator, body: Any, specs: Row) -> Term:
        if operator.name == "limit":
            return self._limit(body, specs)
        rows, name = list(map(self.row, specs)), operator.spellings[0]
        if operator.name == "derivative":
            return self._derivative(body, self._directions(rows))
        counts, form = LIMITS[operator.takes[2]]
        if not all(len(row) - 1 in counts and self.is_letter(row[0]) for row in rows):
            raise ValueError(f"{name} needs its bounds: {name}(f, {form})")

        def nested(rows: Sequence[Row]) -> Term:
            if not rows:
                return self.read(body)
            (letter, *limits), *inner = rows
            if operator.takes[2] is not Sort.SET:
                over = list(map(self.read, limits))
            else:
                over = [self.set_of(limits) if limits else self.domain_of(letter)]
            bound = self.bind(letter, over[0], (body, *specs), lambda: nested(inner))
            op = operator.outer if inner and operator.outer else operator.name
            return call(op, *bound, *over)

        return nested(outermost_first(operator, rows, self.mentions))

    def _limit(self, body: Any, specs: Row) -> Term:
        side = self.written(specs[2]).strip("'\"") if len(specs) == 3 else "+"
        if len(specs) not in (2, 3) or not self.is_letter(specs[0]) or side not in ("+", "-", "+-"):
            raise ValueError("write Limit(f, x, point) or Limit(f, x, point, '+', '-' or '+-')")
        bound = self.bind(specs[0], REALS, [body], lambda: self.read(body))
        return Term("limit", (*bound, self.read(specs[1])), side)

    def _directions(self, rows: list[Row]) -> list[Any]:
        """The letters of `x, 2, y` or of `(x, 2), y`, each as often as its order says."""
        letters: list[Any] = []
        for place, node in (pair for row in rows for pair in enumerate(row)):
            if not place and self.is_letter(node):
                letters.append(node)
                continue
            order = self.read(node)
            if not (letters and order.is_whole and 1 <= order.value <= MAX_DERIVATIVE_ORDER):
                raise ValueError(
                    "write Derivative(f, x) or Derivative(f, x, n), "
                    f"n from 1 to {MAX_DERIVATIVE_ORDER}"
                )
            letters += letters[-1:] * (int(order.value) - 1)
        return letters

    def _derivative(self, body: Any, letters: list[Any]) -> Term:
        if not letters:
            return self.read(body)
        *inner, letter = letters
        bound = self.bind(letter, REALS, [body], lambda: self._derivative(body, inner))
        if bound[1].op != "var":
            raise ValueError(f"a derivative is taken in a number; for {bound[1]}, use Gradient")
        return call("derivative", *bound, self.read(letter))


def outermost_first(
    operator: Operator, rows: Sequence[Row], mentions: Callable[[Any, Any], bool]
) -> Sequence[Row]:
    """A sum lists its variables from the inside out, and a table in the order of its indices.

    Any other binder is read as written, unless a limit mentions a later variable.
    """
    if operator.takes[2] is Sort.NUMBER:
        return rows[::-1]
    pairs = ((part, later[0]) for row, later in combinations(rows, 2) for part in row)
    looks_ahead = operator.name != "table" and any(mentions(*pair) for pair in pairs)
    return rows[::-1] if looks_ahead else rows


def decimal(value: Any) -> Fraction:
    """A float of sympy's means the shortest decimal that spells it, so 0.1 is 1/10."""
    if value and not -MAX_DECIMAL_EXPONENT < value._mpf_[2] / 3.4 < MAX_DECIMAL_EXPONENT:
        raise ValueError(f"a decimal may span at most {MAX_DECIMAL_EXPONENT} places")
    is_double = value._prec == 53 and 1e-300 < abs(value) < 1e300
    return Fraction(repr(float(value)) if is_double else str(value))


def variable_in(name: str, over: Term) -> Term:
    """The variable that ranges over this set, or is drawn from this law."""
    match over.op, over.args:
        case "matrices", sizes:
            return Term("matrix", sizes, name)
        case "families", (Term(op="matrices", args=sizes), _):
            return Term("sequence", sizes, name)
        case "families", (_, *indices):
            return terms.family(name, len(indices))
        case _ if over.sort is Sort.LAW and arity(over):
            return terms.family(name, arity(over))
    return variable(name)


def blocks(rows: Iterable[Iterable[Term]]) -> Term:
    return Term("above", (Term("beside", row) for row in rows))


def predicate(name: str, *args: Term) -> Term:
    """sympy's `Q.name(matrix)`."""
    if len(args) != 1 or name not in PROPERTIES:
        supported = ", ".join(sorted(PROPERTIES))
        raise ValueError(f"Q.{name} is not supported here; these are: {supported}")
    return Term(name, args)


def chained(op: str, left: Term, right: Term) -> Term:
    return Term(op, (*(left.args if left.op == op else [left]), right))


def quotient(left: Term, right: Term = ONE) -> Term:
    if left.is_whole and right.is_whole and right.value:
        return terms.number(left.value / right.value)
    return chained("mul", left, call("pow", right, -1))


def _takes(build: Callable[..., Term], count: int) -> bool:
    try:
        signature(build).bind(*range(count))
    except TypeError:
        return False
    return True


def _equivalent(first: Term, second: Term, *others: Term) -> Term:
    links = pairwise((first, second, *others, first))
    return Term("and", (Term("implies", link) for link in links))


def _range(start: Term, stop: Term | None = None, step: Term = ONE) -> Term:
    start, stop = (terms.ZERO, start) if stop is None else (start, stop)
    if not (step.is_whole and step.value > 0) or start is terms.MINUS_INFINITY:
        raise ValueError("Range needs a finite start and a positive whole step")
    return call("range", start, stop if stop is terms.INFINITY else stop - 1, step)


def _interval(low: Term, high: Term, left: Term = terms.FALSE, right: Term = terms.FALSE) -> Term:
    if not {left, right} <= {terms.TRUE, terms.FALSE}:
        raise ValueError("Interval's third and fourth arguments are True or False")
    brackets = ("(" if left is terms.TRUE else "[") + (")" if right is terms.TRUE else "]")
    return Term("interval", (low, high), brackets)


def _of_matrices(domain: Term, name: str) -> Term:
    if domain.op != "matrices":
        raise ValueError(f"write {name}(Vector(d)) or {name}(Matrix(n, d)), not {name}({domain})")
    return domain


def _gradient(body: Term, x: Term) -> Term:
    if x.op != "matrix":
        raise ValueError(f"Gradient is taken in a declared vector or matrix, not in {x}")
    return call("grad", call("table", body, x, space(x)), x)


# The names that spell no single operator.
_BUILDERS: dict[str, Callable[..., Term]] = {
    "Equivalent": _equivalent,
    "sqrt": lambda x: call("pow", x, terms.HALF),
    "cbrt": lambda x: call("pow", x, Fraction(1, 3)),
    "root": lambda x, n: call("pow", x, quotient(ONE, n)),
    "Rational": quotient,
    "S": lambda x: x,
    "Interval": _interval,
    "Range": _range,
    "Vector": lambda d: call("matrices", d, 1),
    "Sequence": lambda members: call("families", _of_matrices(members, "Sequence"), INTEGERS),
    "Function": lambda points: call("families", REALS, _of_matrices(points, "Function")),
    "Gradient": _gradient,
    "loewner": lambda lower, upper: call("le", lower, upper),
}
FUNCTION_NAMES = frozenset({*SPELT, *_BUILDERS, "Piecewise", "Block"})
