"""Validation of what callers pass in, with errors that name the argument."""

import math
from collections.abc import Collection
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, SupportsFloat

import numpy as np
from scipy import sparse

from porism.theory._arguments import refuse_masks
from porism.theory._compiled import compiled

from ._sparse import Indices, from_pointers, structure

Seed = int | np.random.Generator | None


def share(name: str, value: SupportsFloat) -> Fraction:
    """Return a number in (0, 1) exactly, reading the float 1/12 as the fraction it stands for."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, got {value!r}")
    if not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, got {value}")
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    exact = Fraction(float(value))
    simple = exact.limit_denominator(10**12)
    return simple if math.isclose(simple, exact, rel_tol=1e-14) and simple < 1 else exact


def one_of(name: str, value: str, options: Collection[str]) -> None:
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, got {value!r}")


def array(name: str, value: Any) -> Any:
    """Return an array, tensor or nested list of them as an array, sparse if the tensor is."""
    if isinstance(value, list | tuple) and not all(isinstance(part, Real) for part in value):
        return np.array([array(name, part) for part in value])
    refuse_masks(name, value)
    return _from_tensor(value) if hasattr(value, "detach") else np.asarray(value)


def matrix(name: str, value: Any) -> sparse.csr_array:
    """Return a sparse matrix, array, tensor or nested list as a finite CSR array."""
    if not sparse.issparse(value):
        value = array(name, value)
    if 0 in value.shape:
        raise ValueError(f"{name} is empty: its shape is {value.shape}")
    if value.ndim != 2:
        raise ValueError(f"{name} must be a matrix, but its shape is {value.shape}")
    if value.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {value.dtype}")
    result = sparse.csr_array(value.astype(np.float32) if value.dtype == np.float16 else value)
    if result.dtype.kind in "iu" and result.nnz and abs(result.data.astype(float)).max() >= 2**53:
        raise ValueError(f"{name} holds an integer too large for a float to hold exactly")
    if result.dtype.kind == "f" and not np.isfinite(result.data).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return result


def tidy_matrix(name: str, value: Any) -> sparse.csr_array:
    """Return a matrix in CSR form, storing each entry once and no zeros."""
    result = matrix(name, value)
    if not result.data.all() or _has_repeats(structure(result), result.shape[1]):
        result = result.copy()
        result.sum_duplicates()
        result.eliminate_zeros()
    return result


def binary_matrix(name: str, value: Any) -> sparse.csr_array:
    result = tidy_matrix(name, value)
    stray = result.data[result.data != 1]
    if stray.size:
        raise ValueError(f"{name} must be binary (0 or 1), but holds {stray[0]}")
    return from_pointers(result.indptr, result.indices, result.shape[1])


@compiled()
def _has_repeats(table: tuple[Indices, Indices], width: int) -> bool:
    """scipy would sort every row to find out, which costs more than learning from it."""
    start, column = table
    last_row = np.full(width, -1)
    for i in range(start.size - 1):
        for entry in range(start[i], start[i + 1]):
            if last_row[column[entry]] == i:
                return True
            last_row[column[entry]] = i
    return False


def _from_tensor(tensor: Any) -> Any:
    tensor = tensor.detach().cpu()
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    if str(tensor.layout) == "torch.strided":
        return tensor.numpy()
    entries = tensor.to_sparse_coo().coalesce()
    return sparse.coo_array(
        (entries.values().numpy(), tuple(entries.indices().numpy())), shape=entries.shape
    )
