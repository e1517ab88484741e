"""Operations on matrices of floats, with rows and columns on the last two axes.

NaN stands for no value, and `ev` is the evaluator. Nothing proved or refuted rests on this module.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from porism.prover.bridges.grids import Array, single
from porism.prover.terms.core import Term
from porism.prover.terms.shapes import grid


def _lifted(number: Array) -> Array:
    return np.asarray(number)[..., None, None]


def _where_fine(function: Callable[[Array], Array], m: Array, is_fine: Array = True) -> Array:
    """numpy's linear algebra raises where it should return NaN."""
    is_fine = np.isfinite(m).all(axis=(-2, -1)) & is_fine
    found = function(np.where(_lifted(is_fine), m, np.eye(*m.shape[-2:])))
    return np.where(_lifted(is_fine) if found.ndim == m.ndim else is_fine, found, np.nan)


def _rank(m: Array) -> Array:
    return _where_fine(np.linalg.matrix_rank, m)


def _inverse(m: Array) -> Array:
    return _where_fine(np.linalg.inv, m, _rank(m) == m.shape[-1])


def _root(m: Array) -> Array:
    def root(fine: Array) -> Array:
        values, vectors = np.linalg.eigh(fine)
        is_tiny = abs(values) <= 1e-14 * abs(values).max(axis=-1, keepdims=True)
        return vectors * np.sqrt(np.where(is_tiny, 0, values))[..., None, :] @ vectors.mT

    return _where_fine(root, m, _largest(m - m.mT) <= 1e-12 * _largest(m))


def _largest(m: Array) -> Array:
    return abs(m).max(axis=(-2, -1))


def _joined(blocks: list[Array], axis: int) -> Array:
    outer = np.broadcast_shapes(*(block.shape[:-2] for block in blocks))
    return np.concatenate([np.broadcast_to(b, (*outer, *b.shape[-2:])) for b in blocks], axis)


def _kronecker(a: Array, b: Array) -> Array:
    blocks = a[..., :, None, :, None] * b[..., None, :, None, :]
    return blocks.reshape(*blocks.shape[:-4], a.shape[-2] * b.shape[-2], -1)


_OF_VALUES: dict[str, Callable[..., Array]] = {
    "identity": lambda n: np.eye(single(n)),
    "zeros": lambda *sides: np.zeros(list(map(single, sides))),
    "ones": lambda *sides: np.ones(list(map(single, sides))),
    "madd": lambda *parts: reduce(np.add, parts),
    "mmul": lambda *parts: reduce(np.matmul, parts),
    "scale": lambda c, m: _lifted(c) * m,
    "transpose": lambda m: m.mT,
    "mpow": lambda m, k: np.linalg.matrix_power(m, single(k)) + 0 * m,
    "inverse": _inverse,
    "root": _root,
    "diag": lambda v: v * np.eye(v.shape[-2]),
    "kron": _kronecker,
    "hadamard": np.multiply,
    "above": lambda *blocks: _joined(list(blocks), -2),
    "beside": lambda *blocks: _joined(list(blocks), -1),
    "entry": lambda m, i, j: m[..., single(i), single(j)],
    "trace": np.linalg.trace,
    "det": lambda m: _where_fine(np.linalg.det, m) * (_rank(m) == m.shape[-1]),
    "norm": lambda m: _where_fine(lambda fine: np.linalg.matrix_norm(fine, ord=2), m),
    "frobenius": np.linalg.matrix_norm,
    "below": lambda m: (np.tril(m, -1) ** 2).sum(axis=(-2, -1)),
}


PRIMITIVES = {*_OF_VALUES, "explicit"}


def applied(ev: Any, term: Term) -> Array:
    if term.op == "explicit":
        rows = (_joined([_lifted(ev.value(x)) for x in row], -1) for row in grid(term))
        return _joined(list(rows), -2)
    return _OF_VALUES[term.op](*map(ev.value, term.args))


def compared(left: Array, right: Array, op: str, within: Any) -> tuple[Array, Array]:
    """Where it is true and where false, to within the tolerance times the size of the sides."""
    gap = right - left
    slack = within.atol + within.rtol * np.maximum(_largest(left), _largest(right))
    if op == "meq":
        return _largest(gap) <= slack, _largest(gap) > slack
    least = _where_fine(lambda m: np.linalg.eigvalsh(m)[..., 0], (gap + gap.mT) / 2)
    is_above = least > slack if op == "mlt" else least >= -slack
    is_true = is_above & (_largest(gap - gap.mT) <= slack)
    return is_true, ~is_true & ~np.isnan(least)
