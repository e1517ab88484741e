"""Small conversions between index lists and sparse 0/1 matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Indices = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Table = tuple[Indices, Indices, Indices]


def from_pointers(indptr: Indices, indices: Indices, width: int) -> sparse.csr_array:
    """The 0/1 matrix with this CSR structure, at five bytes an entry where it fits."""
    index = np.int32 if indices.size < 2**31 else np.int64
    structure = indices.astype(index, copy=False), indptr.astype(index, copy=False)
    return sparse.csr_array(
        (np.ones(indices.size, np.int8), *structure), shape=(indptr.size - 1, width)
    )


def from_rows(rows: Indices | Sequence[Indices], width: int) -> sparse.csr_array:
    """The 0/1 matrix whose row i has its ones at `rows[i]`."""
    if isinstance(rows, np.ndarray):
        return from_pointers(np.arange(len(rows) + 1) * rows.shape[1], rows.ravel(), width)
    indptr = np.cumsum([0, *map(len, rows)])
    return from_pointers(indptr, np.concatenate([np.empty(0, np.int32), *rows]), width)


def row(table: sparse.csr_array, index: int) -> Indices:
    """The columns that a row stores, as a view."""
    columns: Indices = table.indices[table.indptr[index] : table.indptr[index + 1]]
    return columns


def row_values(table: sparse.csr_array, index: int) -> NDArray[Any]:
    values: NDArray[Any] = table.data[table.indptr[index] : table.indptr[index + 1]]
    return values


def row_sizes(table: sparse.csr_array) -> Indices:
    sizes: Indices = np.diff(table.indptr)
    return sizes


def structure(table: sparse.csr_array) -> tuple[Indices, Indices]:
    """Pointers and columns. Unsigned, they spare numba a test for negative indices."""
    columns = np.ascontiguousarray(table.indices, np.int32)
    return table.indptr.astype(np.uint64), columns.view(np.uint32)


def as_table(table: sparse.csr_array) -> Table:
    """A table of small whole numbers, in the one set of types that the kernels are compiled for."""
    return *structure(table), np.ascontiguousarray(table.data, np.int8)


def ones(table: sparse.csr_array) -> sparse.csr_array:
    """A 1 wherever the table is positive."""
    return (table > 0).astype(np.int8)
