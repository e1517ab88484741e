"""Copy sympy objects into terms, evaluating nothing."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from porism.prover.syntax import reading
from porism.prover.syntax.distributions import law_of
from porism.prover.syntax.latex import with_positive_lead
from porism.prover.syntax.reading import FUNCTION_NAMES, SET_NAMES, Row
from porism.prover.terms import core as terms
from porism.prover.terms.core import BINDERS, Term, call, number, variable
from porism.prover.terms.logic import REALS
from porism.prover.terms.shapes import explicit, identity
from porism.prover.terms.traversal import fresh, substitute

_CONSTANTS = {
    sympy.pi: terms.PI,
    sympy.E: terms.exp(1),
    sympy.I: terms.IMAGINARY_UNIT,
    sympy.oo: terms.INFINITY,
    -sympy.oo: terms.MINUS_INFINITY,
    sympy.zoo: terms.UNDEFINED,
    sympy.nan: terms.UNDEFINED,
    sympy.GoldenRatio: (1 + number(5) ** terms.HALF) / 2,
    sympy.true: terms.TRUE,
    sympy.false: terms.FALSE,
    sympy.EmptySet: Term("finite"),
    **{getattr(sympy.S, name): Term("set", name=name) for name in SET_NAMES},
}
_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_FLAGS = {"complex", "real", "integer", "even", "odd", "prime"}
_FLAGS |= {"positive", "negative", "nonnegative", "nonpositive", "nonzero"}
# The classes that have no name in strings, or other arguments there.
_NODES = {"MatMul": "mul", "MatPow": "pow", "Inverse": "pow", "MatrixElement": "entry"}


class Copier(reading.Reader):
    """Reads the parts of one problem, and remembers the free variables that it met.

    Rates and random variables have no value at a point, so it reads those only if `reducible`.
    """

    def __init__(self, *, reducible: bool = False) -> None:
        self.reducible = reducible
        self.symbols: dict[str, Any] = {}
        self.functions: set[str] = set()
        self.objects: dict[Term, Any] = {}  # each free symbol and family, by its variable
        self.members: list[Term] = []  # the domains that the families carry
        self.laws: dict[Term, Term] = {}
        self._bound: dict[Any, Term] = {}

    def written(self, node: Any) -> str:
        return str(node)

    def row(self, node: Any) -> Row:
        return node.args if isinstance(node, sympy.Tuple) else [node]

    def is_letter(self, node: Any) -> bool:
        return isinstance(node, sympy.Symbol | sympy.MatrixSymbol) or hasattr(node, "as_domain")

    def mentions(self, node: Any, letter: Any) -> bool:
        return letter in _letters(node)

    def bind(self, letter: Any, over: Term, scope: Row, body: Callable[[], Term]) -> Row:
        others = frozenset().union(*map(_letters, scope)) - {letter}
        names = [self._bound.get(other) or variable(other.name) for other in others]
        if not isinstance(letter, sympy.Dummy) and variable(letter.name) in names:
            raise ValueError(f"two different symbols are named {letter.name}, in {scope[0]}")
        x = fresh(self._variable(letter), *names)
        outer, self._bound = self._bound, self._bound | {letter: x}
        inner, self._bound = body(), outer
        return inner, x

    def domain_of(self, letter: Any) -> Term:
        """The set that a symbol or a family carries."""
        if hasattr(letter, "as_domain"):
            return letter.as_domain(self)  # type: ignore[no-any-return]
        if isinstance(letter, sympy.MatrixSymbol):
            return Term("matrices", map(self.read, letter.shape))
        sets = flag_domains(letter) or [REALS]
        return sets[0] if len(sets) == 1 else Term("intersection", sets)

    def read(self, node: Any) -> Term:
        if self.is_letter(node):
            return self._bound.get(node) or self._free(node)
        if hasattr(node, "as_term"):
            return node.as_term(self)  # type: ignore[no-any-return]
        if isinstance(node, sympy.MatrixBase) and 0 not in node.shape:
            return explicit([list(map(self.read, row)) for row in node.tolist()])
        if node.is_Rational:
            return number(Fraction(int(node.p), int(node.q)))
        if node.is_Float:
            return number(reading.decimal(node))
        if node.is_Relational:
            return Term(_RELATIONS[node.rel_op], map(self.read, node.args))
        if isinstance(node, AppliedUndef):
            return self._application(node)
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        if type(node).__module__.startswith("sympy.stats."):
            return self._random(type(node).__name__, node)
        if type(node).__module__.startswith("sympy."):
            return self._compound(type(node).__name__, node)
        raise unsupported(node)

    def _variable(self, letter: Any) -> Term:
        if isinstance(letter, sympy.Symbol):
            return variable(letter.name)
        if isinstance(letter, sympy.MatrixSymbol):
            return Term("matrix", map(self.read, letter.shape), letter.name)
        return letter.as_variable()  # type: ignore[no-any-return]

    def _free(self, letter: Any) -> Term:
        x = self._variable(letter)
        if x.op == "var":
            return self._symbol(letter)
        if x not in self.objects and x.op != "matrix":
            self.functions.add(x.name)
            self.objects[x], outer, self._bound = letter, self._bound, {}
            self.members.append(call("member", x, self.domain_of(letter)))
            self._bound = outer
        if self.objects.setdefault(x, letter) != letter and x.op != "matrix":
            raise ValueError(f"two families of different sizes or domains are named {letter}")
        return x

    def _symbol(self, symbol: Any) -> Term:
        name = symbol.name
        if (known := self.symbols.setdefault(name, symbol)) != symbol:
            if hasattr(known, "pspace") or hasattr(symbol, "pspace"):
                raise ValueError(f"a random variable shares its name, {name}, with another symbol")
            both = f"{sympy.srepr(known)} and {sympy.srepr(symbol)}"
            raise ValueError(f"two different symbols are named {name}: {both}")
        self.objects[variable(name)] = symbol
        return variable(name)

    def _application(self, node: Any) -> Term:
        flags = node.func.default_assumptions
        if not node.args or not flags.items() <= sympy.Symbol("x", real=True).assumptions0.items():
            raise ValueError(
                f"an undefined function takes arguments and no flag but real=True, unlike {node}; "
                "put what is known of its values in the assumptions"
            )
        self.functions.add(node.name)
        return Term("apply", map(self.read, node.args), node.name)

    def _compound(self, kind: str, node: Any) -> Term:
        """`doit` and `ask` are never called."""
        match kind, node.args:
            case "Add", args:
                parts = sorted(map(self.read, args), key=lambda part: part.is_number)
                return Term("add", with_positive_lead(parts))
            case "Mul", args:
                return Term("mul", sorted(map(self.read, args), key=lambda f: f.op in BINDERS))
            case "MatAdd", args:
                return Term("add", map(self.read, sorted(args, key=_place_in_a_sum)))
            case "UnevaluatedExpr", (inner,):
                return self.read(inner)
            case "Sum" | "Product" | "Integral", (body, *limits):
                return self.call(kind, [_without_unit(body), *limits])
            case "Subs", (body, sympy.Tuple(args=(letter,)), point) if self.is_letter(letter):
                inner, x = self.bind(letter, REALS, [body], lambda: self.read(body))
                return substitute(inner, {x: self.read(point[0])})
            case "Subs", _:
                raise ValueError("Subs is supported for one variable at a time")
            case "KroneckerDelta", (i, j, sympy.Tuple(args=(0, last))):  # an entry of Identity
                return call("entry", identity(self.read(last + 1)), self.read(i), self.read(j))
            case "HadamardProduct" | "KroneckerProduct", args:
                op = "hadamard" if kind == "HadamardProduct" else "kron"
                return reduce(partial(call, op), map(self.read, args))
            case "BlockMatrix" | "BlockDiagMatrix", _:
                return reading.blocks(map(self.read, row) for row in node.blocks.tolist())
            case "MatrixSet", (*sizes, field):
                if field not in (sympy.Reals, sympy.Complexes):
                    raise ValueError(f"the entries of a matrix may be real or complex, not {field}")
                return Term("matrices", map(self.read, sizes), "complex" * (field != sympy.Reals))
            case "AppliedPredicate", (function, *args):
                return reading.predicate(str(function.name), *map(self.read, args))
            case "Indexed", (name, *indices):
                raise ValueError(
                    f"{node} is not supported: make {name} a porism.language.Family, "
                    f"and write {name}({', '.join(map(str, indices))})"
                )
            case _, args if kind in _NODES:
                return Term(_NODES[kind], map(self.read, args))
            case _, args if kind in FUNCTION_NAMES:
                return self.call(kind, args)
        raise unsupported(node)

    def _random(self, kind: str, node: Any) -> Term:
        match kind if self.reducible else "", node.args:
            case "RandomSymbol", _:
                x, (law, parameters) = self._symbol(node), law_of(node)
                if varying := {y for p in parameters for y in _letters(p)} & self._bound.keys():
                    raise ValueError(f"the law of {node} may not vary with {varying.pop()}")
                self.laws[x] = Term(law, map(self.read, parameters))
                return x
            case "Expectation", (quantity,):
                return call("expect", self.read(quantity))
            case "Variance", (quantity,):
                return call("expect", call("pow", _centred(self.read(quantity)), 2))
            case "Covariance", (one, other):
                return call("expect", call("mul", *(_centred(self.read(x)) for x in (one, other))))
            case "Probability", (event,) if hasattr(event, "copies"):
                indicator = call("ite", self.read(event.args[0]), 1, 0)
                return call("any", indicator, self.read(event.copies))
            case "Probability", (event,):
                return call("probability", call("ite", self.read(event), 1, 0))
            case "Expectation" | "Variance" | "Probability", _:
                raise ValueError(f"write the conditional {node} as a ratio")
        raise unsupported(node)


def unsupported(node: Any) -> ValueError:
    return ValueError(f"{type(node).__name__} is not supported, in {str(node)[:80]}")


@lru_cache(maxsize=20_000)
def _letters(node: Any) -> frozenset[Any]:
    """The symbols and families in it, free or bound."""
    own = {node} if node.is_symbol and hasattr(node, "name") else set()
    return frozenset(own.union(*(_letters(a) for a in node.args if isinstance(a, sympy.Basic))))


def _centred(x: Term) -> Term:
    return x - call("expect", x)


def _place_in_a_sum(matrix: Any) -> tuple[bool, bool]:
    """XᵀX + λI, but I − A."""
    is_negative = matrix.as_coeff_mmul()[0].could_extract_minus_sign()
    return is_negative, not matrix.has(sympy.MatrixSymbol)


def tree_size(root: sympy.Basic) -> int:
    """The number of nodes once shared parts are written out, found without writing them out."""
    sizes: dict[int, tuple[Any, int]] = {}  # Holding the node keeps its id from being reused.

    def size(node: Any) -> int:
        if id(node) not in sizes:
            sizes[id(node)] = node, 1 + sum(map(size, getattr(node, "args", ())))
        return sizes[id(node)][1]

    return size(root)


@lru_cache(maxsize=2000)
def flag_domains(symbol: Any) -> tuple[Term, ...]:
    """The sets that a symbol's flags confine it to."""
    flags = {flag for flag in _FLAGS if symbol.assumptions0.get(flag)}
    understood = sympy.Symbol(symbol.name, **dict.fromkeys(flags, True)).assumptions0
    understood |= {"finite": True, "infinite": False}
    if any(understood.get(flag) != value for flag, value in symbol.assumptions0.items()):
        raise ValueError(f"the flags of {sympy.srepr(symbol)} are not supported; use domains")
    if "real" not in flags:
        return _named("Complexes") if flags else ()
    parity = [name for name in ("Even", "Odd") if name.lower() in flags]
    if "prime" in flags:
        return _named("Primes", *parity)
    if {"integer", "nonnegative"} <= flags and "nonpositive" not in flags:
        return _named("Naturals" if "positive" in flags else "Naturals0", *parity)
    domains = [*_named(*parity or ["Integers"])] if "integer" in flags else []
    if "nonnegative" in flags:
        brackets = "()" if "positive" in flags else "[)"
        domains.append(Term("interval", (terms.ZERO, terms.INFINITY), brackets))
    if "nonpositive" in flags:
        brackets = "()" if "negative" in flags else "(]"
        domains.append(Term("interval", (terms.MINUS_INFINITY, terms.ZERO), brackets))
    if "nonzero" in flags and not flags & {"positive", "negative", "odd"}:
        domains += _named("Nonzero")
    return tuple(domains) or (REALS,)


def _named(*names: str) -> tuple[Term, ...]:
    return tuple(Term("set", name=name) for name in names)


def _without_unit(body: Any) -> Any:
    """sympy multiplies a summand by 1, which stays if nothing is evaluated, as in a substitution.

    The sum would then differ from the same sum in a hypothesis.
    """
    while body.is_Mul and len(body.args) == 2 and body.args[0] is sympy.S.One:
        body = body.args[1]
    return body
