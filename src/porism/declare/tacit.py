"""What a statement takes for granted by merely naming an object: that there is such an object."""

from functools import lru_cache
from typing import Any

import sympy
from sympy.matrices.expressions import MatrixSet

from porism.prover.syntax.objects import Family
from porism.prover.syntax.operations import Exists
from porism.prover.syntax.substitution import BINDERS, bound_symbols, symbols_in

_SIZED = (sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix, sympy.OneMatrix, MatrixSet)


def tacit(*parts: Any) -> list[Any]:
    """A matrix with n − 1 rows needs n ≥ 2, and a family with values in [0, a] needs a ≥ 0."""
    objects = [part for part in parts if isinstance(part, sympy.Basic)]
    sizes = (size for part in objects for size in _sizes(part))
    families = sorted((x for x in symbols_in(*objects) if isinstance(x, Family)), key=str)
    needs = [sympy.Contains(size, sympy.Naturals, evaluate=False) for size in sizes]
    needs += (need for family in families for need in inhabited(family.domain))
    return list(dict.fromkeys(needs))


def existence(matrix: Any) -> Any:
    """That an expression has a value, which an inverse in it may not."""
    return sympy.Contains(matrix, MatrixSet(*matrix.shape, sympy.Reals), evaluate=False)


def inhabited(domain: Any) -> list[Any]:
    """That a set which depends on variables is not empty."""
    if not isinstance(domain, sympy.Set) or isinstance(domain, MatrixSet):
        return []
    if not domain.free_symbols:
        return []
    if isinstance(domain, sympy.Interval):
        ends = [end for end in (domain.start, domain.end) if not end.is_infinite]
        if len(ends) == 1:
            return [sympy.Contains(*ends, sympy.Reals, evaluate=False)]
        return [
            (sympy.Lt if domain.left_open or domain.right_open else sympy.Le)(*ends, evaluate=False)
        ]
    value = sympy.Dummy("v")
    return [Exists(sympy.Contains(value, domain, evaluate=False), (value, sympy.Reals))]


@lru_cache(maxsize=4096)  # each step of an argument inherits the same hypotheses
def _sizes(part: sympy.Basic) -> list[Any]:
    bound = {x for binder in part.atoms(*BINDERS) for x in bound_symbols(binder)}
    varied = bound - symbols_in(part)
    sizes = (n for sized in sorted(part.atoms(*_SIZED), key=str) for n in sized.shape)
    return [n for n in sizes if n.free_symbols and not n.free_symbols & varied]
