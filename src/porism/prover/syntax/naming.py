"""Named notions as Python objects, and their uses."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.objects import (
    Family,
    Indexed,
    Law,
    Matrix,
    Node,
    Number,
    Truth,
    as_object,
    require,
)
from porism.prover.syntax.shaping import with_shapes
from porism.prover.syntax.typesetting import typeset_definition
from porism.prover.terms.core import Sort, Term, call
from porism.prover.terms.definitions import Notion, notions
from porism.prover.terms.functions import require_sort
from porism.prover.terms.logic import REALS
from porism.prover.terms.shapes import is_matrix
from porism.prover.terms.traversal import subterms, unknowns


class Explained(NamedTuple):
    name: str
    latex: str  # the whole defining equation
    words: str


class Definition(sympy.Atom):  # type: ignore[misc]
    """A number, relation, matrix, family or law that prints by its name and unfolds for all else.

    The symbols and families of the body that are not parameters are implicit, as in a paper. A
    parameter may be a pair (symbol, set), which says what it ranges over and restricts no use.

    `latex` is a name, or a template in which #1, #2, ... stand for the arguments.

    With `first` and `step` in place of a body, it recurs on its first parameter k: `first` is its
    value at 0, and `step(previous)` its value at k + 1.
    """

    __slots__ = ("fingerprint", "notion", "parameters", "shown")
    notion: Notion
    fingerprint: str  # sympy compares and sorts by it, and srepr shows it
    parameters: tuple[Any, ...]  # the implicit ones first
    shown: Sequence[Any]  # the limits of a family's indices, or the shape of a matrix

    def __new__(
        cls,
        name: str,
        parameters: Any,
        body: Any = None,
        *,
        first: Any = None,
        step: Callable[[Any], Any] | None = None,
        latex: str = "",
        words: str = "",
    ) -> Any:
        if not (isinstance(name, str) and name.isidentifier()):
            raise ValueError(f"a definition is named like a Python variable, not {name!r}")
        if (body is None) == (first is None) or (first is None) != (step is None):
            raise TypeError(f"{name} takes a body, or else first= and step=")
        listed = parameters if isinstance(parameters, list | tuple) else [parameters]
        pairs = [tuple(x) if isinstance(x, tuple) else (x, None) for x in listed]
        explicit = dict(pairs)
        if len(explicit) < len(pairs) or not all(getattr(x, "is_symbol", 0) for x in explicit):
            raise TypeError(f"the parameters of {name} are different symbols or families")
        value = as_object(first if body is None else body, name)
        if step is not None:
            if not (pairs and isinstance(pairs[0][0], sympy.Symbol)):
                raise TypeError(f"{name} recurs on its first parameter, which must be a symbol")
            explicit[pairs[0][0]] = sympy.Naturals0
            value = _Recursion.of(name, pairs[0][0], value, step)
        copier = Copier()
        term = with_shapes(copier.read(value), copier.members)
        require_sort(term, term.sort)
        variables = {copier.read(x): x for x in explicit}
        implicit = [x for x in unknowns(term) if x not in variables]
        implicit.sort(key=lambda x: (x.op != "var", x.name))
        variables = {x: _object_for(x, value, copier) for x in implicit} | variables
        domains = (
            copier.domain_of(x) if explicit.get(x) is None else copier.read(explicit[x])
            for x in variables.values()
        )
        notion = Notion(name, term, tuple(variables), tuple(domains), len(implicit), latex, words)
        shown = value.shape if is_matrix(term) else getattr(value, "shown", ())
        return _rebuilt(notion, tuple(variables.values()), shown)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _rebuilt, (self.notion, self.parameters, self.shown)

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.notion.name, self.fingerprint, self.parameters

    def _sympyrepr(self, printer: Any) -> str:
        return f"Definition({self.notion.name!r}, {self.fingerprint!r})"

    def __call__(self, *arguments: Any) -> Any:
        implicit = self.parameters[: self.notion.implicit]
        if len(arguments) != (count := len(self.parameters) - len(implicit)):
            raise TypeError(f"{self} takes {count} argument(s), not {len(arguments)}")
        return _USES[self.notion.body.sort](self, *implicit, *arguments)

    def _sympystr(self, printer: Any) -> str:
        return self.notion.name


def _rebuilt(notion: Notion, parameters: tuple[Any, ...], shown: Sequence[Any]) -> Definition:
    if notion.body.sort not in _USES:
        raise TypeError(f"{notion.name} must be a number, relation, matrix, family or law")
    definition: Definition = sympy.Atom.__new__(Definition)
    definition.notion, definition.parameters, definition.shown = notion, parameters, shown
    nodes = {node: at for at, node in enumerate(subterms(notion.term, inside=True))}
    rows = [(n.op, n.name, str(n.value), [nodes[arg] for arg in n.args]) for n in nodes]
    definition.fingerprint = hashlib.sha256(repr(rows).encode()).hexdigest()
    return definition


def _object_for(x: Term, body: Any, copier: Copier) -> Any:
    if x.op == "family" and any(use.name == x.name for use in body.atoms(AppliedUndef)):
        return Family(x.name, size=[sympy.Reals] * int(x.value))
    return copier.objects[x]


class _Recursion(Node):
    @classmethod
    def of(cls, name: str, k: Any, first: Any, step: Callable[[Any], Any]) -> Any:
        is_family = isinstance(first, Indexed)
        previous = Family(f"{name}_prev", first.shown) if is_family else sympy.Dummy(f"{name}_prev")
        if isinstance(first, Boolean | Law | sympy.MatrixExpr) and not isinstance(
            first, sympy.Symbol
        ):
            raise TypeError(f"{name} recurs, so it must be a number or a family")
        if k in first.free_symbols:
            raise ValueError(f"the first value of {name} cannot depend on {k}, which is 0 there")
        return cls(step(previous), previous, k, first)

    def validate(self) -> None:
        pass

    @property
    def shown(self) -> Sequence[Any]:
        return getattr(self.args[3], "shown", ())

    def as_term(self, copier: Copier) -> Term:
        step, previous, k, first = self.args
        bound = copier.bind(previous, REALS, [step], lambda: copier.read(step))
        return call("recur", *bound, copier.read(k), copier.read(first), copier.read(k))


def _shapes(x: Any) -> dict[str, Any]:
    """Of a matrix, of the members of a sequence, or of the points of a function."""
    parts = {"the shape": x, "members of the shape": getattr(x, "domain", None)}
    parts["points of the shape"] = next(iter(getattr(x, "shown", ())), None)
    return {role: part.shape for role, part in parts.items() if hasattr(part, "shape")}


class Use(Node):
    """A definition, then the values of all its parameters."""

    def validate(self) -> None:
        definition, *arguments = self.args
        for parameter, argument in zip(definition.notion.parameters, arguments, strict=True):
            if parameter.sort is not Sort.MATRIX:
                require(argument, parameter.sort, f"{parameter} in {definition}")
            if parameter.op == "family" and len(argument.shown) != parameter.value:
                raise TypeError(f"{parameter} in {definition} has {parameter.value} indices")
        # What the body means depends on shapes: the norm of a column is its Frobenius norm.
        values = dict(zip(definition.parameters, arguments, strict=True))
        for x, value in values.items():
            shapes = {
                role: tuple(size.xreplace(values) for size in shape)
                for role, shape in _shapes(x).items()
            }
            if shapes != _shapes(value):
                wanted = " and ".join(f"{role} {shape}" for role, shape in shapes.items())
                raise ValueError(f"{x} in {definition} has {wanted or 'no shape'}, unlike {value}")

    def as_term(self, copier: Copier) -> Term:
        definition, *arguments = self.args
        return definition.notion.used(list(map(copier.read, arguments)))  # type: ignore[no-any-return]

    def _sympystr(self, printer: Any) -> str:
        return repr(Copier(reducible=True).read(self))


class NumberUse(Use, Number):
    pass


class TruthUse(Use, Truth):
    pass


class LawUse(Use, Law):
    pass


class MatrixUse(Use, Matrix):
    @property
    def shape(self) -> Any:
        definition, *arguments = self.args
        values = dict(zip(definition.parameters, arguments, strict=True))
        return tuple(size.xreplace(values) for size in definition.shown)


class FamilyUse(Use, Indexed):
    @property
    def shown(self) -> Sequence[Any]:
        definition, *arguments = self.args
        values = dict(zip(definition.parameters, arguments, strict=True))
        return [limits.xreplace(values) for limits in definition.shown]


def definitions_in(*parts: Any) -> list[Explained]:
    """The definitions that the sympy objects use, each after those that it uses."""
    formal = (part for part in parts if isinstance(part, sympy.Basic))
    nodes = (node for part in formal for node in sympy.preorder_traversal(part))
    used = (node.notion.term for node in nodes if isinstance(node, Definition))
    return [Explained(n.name, typeset_definition(n), n.words) for n in notions(*used)]


_USES = {Sort.NUMBER: NumberUse, Sort.TRUTH: TruthUse, Sort.LAW: LawUse, Sort.FAMILY: FamilyUse}
_USES |= {Sort.MATRIX: MatrixUse}
