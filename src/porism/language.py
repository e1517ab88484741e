"""What theorems are written with, beside sympy. `docs/statements.md` shows it in use."""

from functools import cache
from typing import Any

import sympy

from porism.prover.syntax.naming import Definition
from porism.prover.syntax.objects import Family, Indexed, Piecewise
from porism.prover.syntax.operations import (
    And,
    Bernoulli,
    Chance,
    Count,
    Eq,
    Exists,
    ForAll,
    Iid,
    Implies,
    Indicator,
    MaxOver,
    Mean,
    MinOver,
    Ne,
    Not,
    Or,
    Product,
    Subsets,
    Sum,
    Table,
    relu,
    sigmoid,
    softplus,
)

__all__ = [
    "KL",
    "And",
    "Bernoulli",
    "Chance",
    "Count",
    "Definition",
    "Eq",
    "Exists",
    "Family",
    "ForAll",
    "Iid",
    "Implies",
    "Indicator",
    "MaxOver",
    "Mean",
    "MinOver",
    "Ne",
    "Not",
    "Or",
    "Piecewise",
    "Product",
    "Subsets",
    "Sum",
    "Table",
    "relu",
    "sigmoid",
    "simplex",
    "softmax",
    "softplus",
]


def simplex(p: Any) -> Any:
    """The entries of p are not negative, and add up to 1."""
    return _notions()["simplex"](_length(p), p)


def softmax(z: Any) -> Any:
    """The family of the exponentials of z, divided by their sum."""
    return _notions()["softmax"](_length(z), z)


def KL(p: Any, q: Any) -> Any:
    """The Kullback–Leibler divergence, in which 0 log 0 is 0."""
    if _length(p) != _length(q):
        raise ValueError(f"KL takes two families of one size, not {_length(p)} and {_length(q)}")
    return _notions()["KL"](_length(p), p, q)


def _length(p: Any) -> Any:
    match p.shown if isinstance(p, Indexed) else ():
        case [sympy.Tuple() as limits] if limits[0] == 1:
            return limits[1]
    raise TypeError(f"{p} must be a family with one index, which runs from 1")


@cache
def _notions() -> dict[str, Definition]:
    i, j = sympy.symbols("i j")
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    p, q, z = (Family(name, size=n) for name in "pqz")
    is_law = And(ForAll(p(i) >= 0, (i, 1, n)), Eq(Sum(p(i), (i, 1, n)), 1))
    shares = Table(sympy.exp(z(i)) / Sum(sympy.exp(z(j)), (j, 1, n)), (i, 1, n))
    surprise = Piecewise((0, Eq(p(i), 0)), (p(i) * sympy.log(p(i) / q(i)), True))
    return {
        "simplex": Definition(
            "simplex", (n, p), is_law, latex=r"#2 \in \Delta_{#1}", words="a probability vector"
        ),
        "softmax": Definition(
            "softmax", (n, z), shares, latex=r"\operatorname{softmax}_{#1}\left(#2\right)"
        ),
        "KL": Definition(
            "KL",
            (n, p, q),
            Sum(surprise, (i, 1, n)),
            latex=r"\operatorname{KL}_{#1}\left(#2 \,\|\, #3\right)",
            words="the Kullback–Leibler divergence",
        ),
    }
