"""What sympy lacks for statements about matrices, iterates and classes of functions.

`docs/statements.md` shows them in use.
"""

from sympy import OneMatrix as ones
from sympy import ZeroMatrix as zeros

from porism.prover.syntax.operations import (
    Block,
    Function,
    Gradient,
    Sequence,
    Vector,
    convex,
    diag,
    frobenius,
    grad,
    hadamard,
    inner,
    inverse,
    kron,
    lipschitz,
    loewner,
    norm,
    psd,
    smooth,
    strongly_convex,
)

__all__ = [
    "Block",
    "Function",
    "Gradient",
    "Sequence",
    "Vector",
    "convex",
    "diag",
    "frobenius",
    "grad",
    "hadamard",
    "inner",
    "inverse",
    "kron",
    "lipschitz",
    "loewner",
    "norm",
    "ones",
    "psd",
    "smooth",
    "strongly_convex",
    "zeros",
]
