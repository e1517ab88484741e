"""A rate names its limit and what its constant may depend on. sympy's `O` does neither."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from porism.prover.syntax.from_sympy import Copier, unsupported
from porism.prover.syntax.substitution import put, symbols_in
from porism.prover.syntax.typesetting import typeset_object
from porism.prover.terms.core import Term, call
from porism.prover.terms.logic import REALS
from porism.prover.terms.problems import comparisons
from porism.prover.terms.traversal import fresh

_POINTS = (sympy.oo, sympy.S.Zero)


class Asymptotic(Boolean):  # type: ignore[misc]
    """Its arguments are two of the subclass's own, the limit, and the constant's parameters."""

    def __new__(cls, first: Any, second: Any, *stored: Any, **named: Any) -> "Asymptotic":
        # sympy rebuilds a node from its four arguments; an author names the last two.
        limit, parameters = stored or _read_options(cls.__name__, **named)
        first, second = (sympy.sympify(part, strict=True) for part in (first, second))
        return super().__new__(cls, first, second, limit, parameters)  # type: ignore[no-any-return]

    @property
    def limit(self) -> dict[Any, Any]:
        return dict(self.args[2])

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(self.args[3])

    def with_constant(self, constant: Any) -> Any:
        """The plain statement that this constant would make true."""
        raise NotImplementedError

    def near_the_limit(self, beyond: Any) -> list[Any]:
        """Each variable is at least `beyond`, or positive and at most its reciprocal."""
        conditions = []
        for x, point in self.limit.items():
            if point is sympy.oo:
                conditions.append(sympy.Ge(x, beyond, evaluate=False))
            else:
                scaled = sympy.Mul(x, beyond, evaluate=False)
                conditions += [sympy.Gt(x, 0, evaluate=False), sympy.Le(scaled, 1, evaluate=False)]
        return conditions

    def require_constant(self, what: str, value: Any) -> Any:
        value = sympy.sympify(value, strict=True)
        numbers = [p for p in self.parameters if isinstance(p, sympy.Expr) and not p.is_Matrix]
        masked = value.xreplace({allowed: sympy.Dummy() for allowed in numbers})
        varying = {x for x in symbols_in(masked) if not isinstance(x, sympy.Dummy)}
        varying -= symbols_in(*(p for p in self.parameters if p not in numbers and p.is_symbol))
        varying |= masked.atoms(AppliedUndef) | (value.atoms(sympy.Dummy) - set(self.parameters))
        if varying:
            allowed = ", ".join(map(str, self.parameters)) or "nothing"
            raise ValueError(
                f"the {what} {value} depends on {', '.join(sorted(map(str, varying)))}, "
                f"but the statement lets it depend on {allowed}"
            )
        return value

    def as_term(self, copier: Copier) -> Term:
        if not copier.reducible:
            raise unsupported(self)
        limits = (Term("tends", map(copier.read, pair)) for pair in self.args[2])
        return call("rate", *self._bound(copier), *limits, *map(copier.read, self.parameters))

    def _bound(self, copier: Copier) -> Sequence[Term]:
        """What holds for some constant, and that constant."""
        raise NotImplementedError

    def _latex(self, printer: Any) -> str:
        return typeset_object(self)


class Comparison(Asymptotic):
    letter: ClassVar[str]

    def __new__(cls, quantity: Any, rate: Any, *stored: Any, **named: Any) -> "Comparison":
        order = super().__new__(cls, quantity, rate, *stored, **named)
        if not all(isinstance(part, sympy.Expr) for part in order.args[:2]):
            raise TypeError(f"{cls.__name__} compares two expressions")
        return order

    @property
    def comparisons(self) -> list[tuple[Any, Any]]:
        """Pairs of which the first is, in size, at most a constant times the second."""
        return comparisons(self.letter, *self.args[:2])

    def with_constant(self, constant: Any) -> Any:
        with sympy.evaluate(False):
            bounds = [sympy.Le(abs(f), constant * abs(g)) for f, g in self.comparisons]
            return bounds[0] if len(bounds) == 1 else sympy.And(*bounds)

    def _bound(self, copier: Copier) -> Sequence[Term]:
        order = Term("order", map(copier.read, self.args[:2]), self.letter)
        return order, fresh("C", order)


class BigO(Comparison):
    """`BigO(f, g, limit={n: oo}, constant_depends_on=[d])`: |f| ≤ C|g| near the limit.

    `limit` sends each variable to `oo` or to 0 from above; `None` means everywhere.
    """

    letter = "O"


class BigOmega(Comparison):
    """|g| ≤ C|f| near the limit; the arguments are those of `BigO`."""

    letter = "Omega"


class BigTheta(Comparison):
    """Both `BigO` and `BigOmega`."""

    letter = "Theta"


class ForSomeConstant(Asymptotic):
    """`ForSomeConstant(C, relation, limit=None, constant_depends_on=[])`: a real C meets it."""

    def __new__(cls, constant: Any, relation: Any, *stored: Any, **named: Any) -> "ForSomeConstant":
        if not (isinstance(constant, sympy.Symbol) and constant == sympy.Symbol(constant.name)):
            raise TypeError(f"the constant is a symbol without flags, not {sympy.srepr(constant)}")
        if not isinstance(relation, Boolean) or constant not in relation.free_symbols:
            raise TypeError(f"ForSomeConstant takes a sympy relation in which {constant} occurs")
        return super().__new__(cls, constant, relation, *stored, **named)

    @property
    def free_symbols(self) -> set[Any]:
        return set(super().free_symbols) - {self.args[0]}

    def with_constant(self, constant: Any) -> Any:
        return put(self.args[1], {self.args[0]: constant})

    def _bound(self, copier: Copier) -> Sequence[Term]:
        constant, relation = self.args[:2]
        return copier.bind(constant, REALS, [relation], lambda: copier.read(relation))


def _read_options(name: str, **named: Any) -> tuple[sympy.Tuple, sympy.Tuple]:
    if set(named) != {"limit", "constant_depends_on"}:
        raise TypeError(
            f"{name} needs limit= ({{n: sympy.oo}}, or None for everywhere) and "
            "constant_depends_on= (a list, empty for an absolute constant)"
        )
    limit, parameters = named["limit"] or {}, named["constant_depends_on"]
    if not isinstance(limit, Mapping) or not all(
        isinstance(x, sympy.Symbol) and point in _POINTS for x, point in limit.items()
    ):
        raise ValueError(f"limit= sends symbols to sympy.oo or to 0, not {limit!r}")
    if isinstance(parameters, str) or not isinstance(parameters, Iterable):
        raise TypeError(f"constant_depends_on= takes a list of symbols, not {parameters!r}")
    parameters = sympy.Tuple(*parameters)
    if moving := {str(x) for x in limit} & set(map(str, parameters.free_symbols)):
        raise ValueError(f"the constant cannot depend on {moving.pop()}, which goes to the limit")
    return sympy.Tuple(*(sympy.Tuple(*pair) for pair in limit.items())), parameters
