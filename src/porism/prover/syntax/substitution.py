"""Put values into a sympy statement without letting sympy simplify it or capture a variable."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sympy

from porism.prover.syntax.objects import Binder, Family
from porism.prover.syntax.operations import ForAll, Gradient

BINDERS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit, sympy.Derivative, sympy.Subs)
BINDERS += (Binder,)  # type: ignore[assignment]


def bound_symbols(binder: Any) -> set[Any]:
    return {binder.args[1]} if isinstance(binder, sympy.Limit) else set(binder.variables)


def put(statement: Any, values: Mapping[Any, Any]) -> Any:
    """All values at once. (x - z)/(y - z) at x = y stays a quotient, undefined at y = z."""
    if not values:
        return statement
    if not isinstance(statement, sympy.Basic):
        raise TypeError(f"values cannot be put into the string {statement!r}: use sympy objects")
    arriving = {str(x) for x in symbols_in(*values.values())}

    def visit(node: Any, values: Mapping[Any, Any]) -> Any:
        if node in values:
            return values[node]
        if not node.args or not node.has(*values):
            return node
        if isinstance(node, BINDERS):
            bound = bound_symbols(node)
            if clash := {str(x) for x in bound & (node.free_symbols & set(values))}:
                raise ValueError(f"{clash.pop()} is both free and bound in {node}: rename one")
            values = {x: value for x, value in values.items() if x not in bound}
            # A bound family or matrix has free symbols in its domain or shape.
            inside = symbols_in(node, *node.atoms(Family, sympy.MatrixSymbol))
            is_affected = not inside.isdisjoint(values)
            if is_affected and (clash := set(map(str, bound)) & arriving):
                raise ValueError(f"{clash.pop()} is bound in {node}: give it another name")
        if isinstance(node, Gradient):  # Its variable is free too, so it may get another name.
            x = node.args[1]
            fixed = symbols_in(*(values.get(y, y) for y in symbols_in(node) - {x}))
            if (name := str(values.get(x, x))) in map(str, fixed):
                raise ValueError(f"{name} varies in {node}, so nothing else may come to mention it")
        return node.func(*(visit(arg, values) for arg in node.args))

    with sympy.evaluate(False):
        return visit(statement, values)


def symbols_in(*parts: Any) -> set[Any]:
    """The free symbols, with those in the shapes of matrices and the laws of random variables."""
    return set().union(*(_symbols(part) for part in parts if isinstance(part, sympy.Basic)))


@lru_cache(maxsize=8192)
def _symbols(part: sympy.Basic) -> set[Any]:
    found = set(part.free_symbols)
    for x in list(found):
        inner = x.args[1:] if isinstance(x, Family) else getattr(x, "shape", None)
        inner = inner or [getattr(x, "pspace", sympy.S.Zero)]
        found |= {s for piece in inner for s in piece.atoms(sympy.Symbol) if s.name != x.name}
    return found


def membership(symbol: Any, value: Any, domain: Any) -> list[Any]:
    """What a value must meet to stand for a symbol: its domain, and each of the symbol's flags."""
    if isinstance(symbol, Family):
        return _entries_in(symbol, value, domain)
    flags = getattr(symbol, "assumptions0", {})
    if flags.get("prime") or flags.get("even") or flags.get("odd"):
        raise ValueError(f"the flags of {symbol} are not supported here; use domains")
    with sympy.evaluate(False):
        conditions = [sympy.Contains(value, domain)]
        conditions += [sympy.Contains(value, sympy.Integers)] if flags.get("integer") else []
        conditions += [sympy.Contains(value, sympy.Reals)] if flags.get("real") else []
        conditions += [relation(value, 0) for flag, relation in _SIGNS.items() if flags.get(flag)]
    return list(dict.fromkeys(conditions))


def confined(family: Family) -> Any:
    """The relation that its entries are in its domain, as far as they are shown."""
    indices = [sympy.Dummy("i") for _ in family.shown]
    inside = sympy.Contains(family(*indices), family.domain, evaluate=False)
    limits = ([n] if isinstance(n, sympy.Set) else n for n in family.shown)
    specs = ((i, *n) for i, n in zip(indices, limits, strict=True))
    return sympy.true if family.domain == sympy.Reals else ForAll(inside, *specs)


def _entries_in(symbol: Family, value: Any, domain: Any) -> list[Any]:
    """A family has a value at every index, so a formula that stands for one must have too."""
    if isinstance(value, Family) and domain in (value.domain, sympy.Reals):
        return []
    indices = [sympy.Dummy("i") for _ in symbol.shown]
    inside = sympy.Contains(value(*indices), domain, evaluate=False)
    return [ForAll(inside, *((index, sympy.Reals) for index in indices))]


_SIGNS = {"nonnegative": sympy.Ge, "nonpositive": sympy.Le, "nonzero": sympy.Ne}
