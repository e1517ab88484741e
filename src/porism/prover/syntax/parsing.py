"""Read a string in sympy's syntax as mathematics.

Python's parser only gives the shape of the text. Nothing is run and nothing is computed, so the
cost is linear in the length, and `9**9**9` is as cheap as `x`.
"""

import ast
import difflib
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import pairwise

from porism.prover.syntax import reading
from porism.prover.syntax.reading import FUNCTION_NAMES, MAX_DECIMAL_EXPONENT, SET_NAMES, Row
from porism.prover.syntax.signs import plain
from porism.prover.syntax.spelling import NAME, respelt
from porism.prover.terms import core as terms
from porism.prover.terms.core import SPELT, Sort, Term, arity, call, number, variable
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import entry

MAX_LENGTH = 20_000

_CONSTANTS = {"pi": terms.PI, "E": terms.exp(1), "I": terms.IMAGINARY_UNIT, "oo": terms.INFINITY}
_CONSTANTS |= {"π": terms.PI, "inf": terms.INFINITY, "true": terms.TRUE, "false": terms.FALSE}
_CONSTANTS |= {"nan": terms.UNDEFINED, "zoo": terms.UNDEFINED}
_CONSTANTS |= {name: Term("set", name=name) for name in SET_NAMES}
_COMPARISONS: dict[type, str] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_COMPARISONS |= {ast.Eq: "eq", ast.NotEq: "ne", ast.In: "member"}
_ATTRIBUTES = {"T": "transpose", "H": "adjoint", "I": "inverse"}
_METHODS = ("inv", "inverse", "transpose", "adjoint", "trace", "det")
_BRACKETS = {"": "[]", ".open": "()", ".Lopen": "(]", ".Ropen": "[)"}
# A longer name is more likely a slip than an undefined function, and E, I, N, O, S are sympy's.
_FUNCTION_NAME = re.compile(r"(?![EINOS]$)[^\W\d_]\d*(_\w+)?")
_DOUBTFUL = {"π": "pi*", "ζ": "zeta"}
_HINTS: dict[type, str] = {
    ast.Subscript: "; write the entries of a sequence as x(i)",
    ast.List: "; group with round brackets, and write an interval as Interval(a, b)",
    ast.Tuple: "; join relations with 'and', and write decimals with a point",
}
_LAMBDA = "_porism_lambda"

# The names that a string reads as constants or functions, unless they are declared.
RESERVED_NAMES = FUNCTION_NAMES | {*_CONSTANTS, "e"}


def parse(
    source: str,
    declared: Collection[str] = (),
    typed: Iterable[Term] = (),
    aliases: Mapping[str, str] | None = None,
) -> Term:
    """The term that the text spells. Declared names are variables, whatever sympy calls them,
    and a declared "name()" is an undefined function. `typed` are variables of other sorts."""
    with _reading(source), warnings.catch_warnings(action="ignore"):
        python = re.sub(r"\blambda\b", _LAMBDA, respelt(source))
        tree = ast.parse(python, mode="eval")
        _restore_names(tree, python.encode(), aliases or {})
        return _Parser(python, declared, typed).read(tree.body)


def in_plain_signs(source: str) -> str:
    with _reading(source):
        return plain(source)


def names_in(source: str) -> list[str]:
    """But for those that call a function of Porism's, as in gamma(γ)."""
    found = re.findall(rf"({NAME})(\s*\()?", in_plain_signs(source))
    return [name for name, opens in found if not (opens and name in FUNCTION_NAMES)]


def as_set(source: str) -> str:
    """An interval in brackets, such as (0, 1], as a call. Any other text stays."""
    match = re.fullmatch(r"\s*([\[(])(.*,.*)([\])])[.,\s]*", in_plain_signs(source))
    if match is None:
        return source
    suffixes = {brackets: suffix for suffix, brackets in _BRACKETS.items()}
    return f"Interval{suffixes[match[1] + match[3]]}({match[2]})"


@contextmanager
def _reading(source: str) -> Iterator[None]:
    if len(source) > MAX_LENGTH:
        raise ValueError(f"the text has {len(source)} characters; the limit is {MAX_LENGTH}")
    shown = repr(source if len(source) < 80 else source[:77] + "...")
    try:
        yield
    except SyntaxError as error:
        hint = "; write <=, >=, != or Implies(a, b)" * bool(re.search("=[<>]|[-<]>", source))
        raise ValueError(f"cannot read {shown}: {error.msg}{hint}") from None
    except (RecursionError, MemoryError):
        raise ValueError(f"cannot read {shown}: it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"cannot read {shown}: {error}") from None


def _restore_names(tree: ast.AST, source: bytes, aliases: Mapping[str, str]) -> None:
    """Python folds look-alike letters in a way of its own, which would make one of ϵ and ε."""
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            name = source[node.col_offset : node.end_col_offset].decode()
            name = name.replace(_LAMBDA, "lambda")
            is_ours = node in called and name in FUNCTION_NAMES
            node.id = name if is_ours else aliases.get(name, name)


class _Parser(reading.Reader):
    def __init__(self, source: str, declared: Collection[str], typed: Iterable[Term]) -> None:
        self.source = source.encode()
        self.declared = set(declared)
        self.scope = {x.name: x for x in typed}  # and the bound variables

    def written(self, node: ast.expr) -> str:
        return self.source[node.col_offset : node.end_col_offset].decode()

    def row(self, node: ast.expr) -> Row:
        return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]

    def is_letter(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name)

    def mentions(self, node: ast.expr, letter: ast.Name) -> bool:
        return any(isinstance(part, ast.Name) and part.id == letter.id for part in ast.walk(node))

    def bind(self, letter: ast.Name, over: Term, scope: Row, body: Callable[[], Term]) -> Row:
        x, outer = reading.variable_in(letter.id, over), self.scope
        self.scope = outer | {x.name: x}
        inner, self.scope = body(), outer
        return inner, x

    def read(self, node: ast.expr) -> Term:
        match node:
            case ast.Name(name) if name in self.scope:
                return self.scope[name]
            case ast.Name(name):
                is_constant = name in _CONSTANTS and name not in self.declared
                return _CONSTANTS[name] if is_constant else variable(name)
            case ast.Constant(bool() as truth):
                return terms.TRUE if truth else terms.FALSE
            case ast.Constant(int() as whole) if whole.bit_length() < 10_000:
                return number(whole)
            case ast.Constant(float()):
                return _decimal(self.written(node))
            case ast.UnaryOp(ast.USub(), operand):
                return _negative(self.read(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.read(operand)
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return call("not", self.read(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self.read(left), self.read(right))
            case ast.BoolOp(op, values):
                return Term("and" if isinstance(op, ast.And) else "or", map(self.read, values))
            case ast.Compare(first, ops, rest) if all(type(op) in _COMPARISONS for op in ops):
                sides = pairwise(map(self.read, [first, *rest]))
                links = list(map(Term, (_COMPARISONS[type(op)] for op in ops), sides))
                return links[0] if len(links) == 1 else Term("and", links)
            case ast.Set(elements):
                return Term("finite", map(self.read, elements))
            case ast.Attribute(ast.Name("S"), name) if name in (*SET_NAMES, "Half"):
                return terms.HALF if name == "Half" else _CONSTANTS[name]
            case ast.Attribute(matrix, name) if name in _ATTRIBUTES:
                return call(_ATTRIBUTES[name], self.read(matrix))
            case ast.Subscript(base, ast.Tuple([i, j])) if has_matrices(found := self.read(base)):
                return call("entry", found, self.read(i), self.read(j))
            case ast.Call(ast.Name(name), args, []):
                return self._applied(name, args)
            case ast.Call(ast.Attribute(matrix, name), [], []) if name in _METHODS:
                return self.call(name, [matrix])
            case ast.Call(ast.Attribute(ast.Name("Q"), name), args, []):
                return reading.predicate(name, *map(self.read, args))
            case ast.Call(ast.Attribute(ast.Name("Interval"), kind), [low, high], []):
                if brackets := _BRACKETS.get(f".{kind}"):
                    return Term("interval", (self.read(low), self.read(high)), brackets)
        unknown = f"{self.written(node)[:60]!r} is not mathematics that Porism knows"
        raise ValueError(unknown + _HINTS.get(type(node), ""))

    def _applied(self, name: str, nodes: list[ast.expr]) -> Term:
        bound = self.scope.get(name)
        if bound is not None and arity(bound):
            if len(nodes) != arity(bound):
                raise ValueError(f"{name} has {arity(bound)} indices, not {len(nodes)}")
            return entry(bound, *map(self.read, nodes))
        if bound is not None or name in self.declared:
            raise ValueError(f"{name} is declared as a variable; for a product write {name}*(...)")
        is_declared = f"{name}()" in self.declared
        if name in _DOUBTFUL and not is_declared:
            raise ValueError(
                f"is {name}(...) {_DOUBTFUL[name]}(...)? Write that, or use another letter"
            )
        if nodes and (is_declared or (name not in SPELT and _FUNCTION_NAME.fullmatch(name))):
            return Term("apply", map(self.read, nodes), name)
        if name in FUNCTION_NAMES:
            return self.call(name, nodes)
        close = difflib.get_close_matches(name, FUNCTION_NAMES, n=1)
        hint = f"did you mean {close[0]}?" if close else f"for a product write {name}*(...)"
        raise ValueError(f"{name} is not a function that Porism knows; {hint}")


def _decimal(digits: str) -> Term:
    exponent = re.search(r"[eE]([-+]?[\d_]+)", digits)
    if len(digits) > MAX_DECIMAL_EXPONENT or (
        exponent and abs(int(exponent[1])) > MAX_DECIMAL_EXPONENT
    ):
        raise ValueError(f"a decimal may span at most {MAX_DECIMAL_EXPONENT} places")
    return number(Fraction(Decimal(digits)))


def _negative(term: Term) -> Term:
    return number(-term.value) if term.is_number else call("mul", -1, term)


def _difference(left: Term, right: Term) -> Term:
    if left.sort is Sort.SET:
        return call("complement", left, right)
    return reading.chained("add", left, _negative(right))


_OPERATORS: dict[type[ast.operator], Callable[[Term, Term], Term]] = {
    ast.Add: partial(reading.chained, "add"),
    ast.Sub: _difference,
    ast.Mult: partial(reading.chained, "mul"),
    ast.MatMult: partial(call, "mul"),
    ast.Div: reading.quotient,
    ast.Pow: partial(call, "pow"),
    ast.Mod: partial(call, "mod"),
    ast.FloorDiv: lambda left, right: call("floor", reading.quotient(left, right)),
    ast.BitAnd: lambda a, b: call("and" if a.sort is Sort.TRUTH else "intersection", a, b),
    ast.BitOr: lambda a, b: call("or" if a.sort is Sort.TRUTH else "union", a, b),
    ast.RShift: partial(call, "implies"),
}
