"""Judge a convex solve by its own residuals: a solver's "optimal" is not evidence.

cvxpy reduces a problem to: minimise ½xᵀPx + cᵀx with b − Ax in a cone K. A pair (x, y) is optimal
if b − Ax is in K, y is in the dual cone, Px + c + Aᵀy = 0, and xᵀPx + cᵀx + bᵀy = 0.

A residual r in the third can hide rᵀx* of the value, where x* is the true optimum. That may lie far
from x, so each residual is weighed by the size that the data give to its variable, if that is more.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cvxpy
import numpy as np
from cvxpy.atoms.affine import wraps
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

Floats = NDArray[np.float64]

SOLVERS = ("CLARABEL", "SCS")


class NoSolution(Exception):
    """The solver offered no point. Its word that there is none is not to be trusted either."""


@dataclass(frozen=True)
class Solve:
    value: float
    infeasibility: float  # the furthest that x or y lies from its cone
    gap: float  # the duality gap, plus all that the residuals could hide in it


def solve(problem: cvxpy.Problem, solver: str, settings: dict[str, Any]) -> Solve:
    if solver not in SOLVERS:
        raise ValueError(f"solver is one of {', '.join(SOLVERS)}, not {solver!r}")
    for part in (problem.objective, *problem.constraints):
        _require_as_written(part)
    data, chain, inverse = problem.get_problem_data(solver, solver_opts=settings)
    try:
        with warnings.catch_warnings(action="ignore"):  # "may be inaccurate" is measured below
            raw = chain.solve_via_data(problem, data, solver_opts=settings)
            problem.unpack_results(raw, chain, inverse)
    except cvxpy.SolverError as error:
        raise NoSolution(str(error)) from error
    if problem.status not in cvxpy.settings.SOLUTION_PRESENT:
        raise NoSolution(f"{solver} answered '{problem.status}'")

    x, y = map(np.asarray, (raw["x"], raw["y"]) if solver == "SCS" else (raw.x, raw.z))
    A, b, c, cones = data["A"], data["b"], data["c"], data["dims"]
    Px = data["P"] @ x if data.get("P") is not None else np.zeros_like(x)
    slack = b - A @ x
    blocks = list(_blocks(cones))
    primal = np.array([_distance(slack[rows], cone, solver) for cone, rows in blocks])
    dual = np.array([_dual_distance(y[rows], cone, solver) for cone, rows in blocks])
    # A tiny residual beside a huge multiplier is how infeasible and unbounded problems pass.
    x_sizes, y_sizes = _natural_sizes(data, [rows for _, rows in blocks])
    hidden = np.abs(Px + c + A.T @ y) @ np.maximum(np.abs(x), x_sizes)
    hidden += primal @ np.maximum([np.linalg.norm(y[rows]) for _, rows in blocks], y_sizes)
    hidden += dual @ [np.linalg.norm(slack[rows]) for _, rows in blocks]
    return Solve(
        value=float(problem.solution.opt_val),  # `problem.value` can be NaN just outside a domain
        infeasibility=float(np.max([0, *primal, *dual])),
        gap=float(abs(x @ Px + c @ x + b @ y) + hidden),
    )


def _require_as_written(node: Any) -> None:
    """cvxpy takes `psd_wrap` on trust and rounds exponents, and then solves another problem."""
    if getattr(node, "approx_error", None) and node.approx_error > 1e-12:
        raise NoSolution(f"cvxpy rounds the exponent of {node}: give it a larger max_denom")
    if isinstance(node, wraps.Wrap) and node.args[0].is_constant():
        value: Any = node.args[0].value
        matrix = np.atleast_2d(value.toarray() if sparse.issparse(value) else value)
        rounding = 1e-10 * np.abs(matrix).max()
        if node.is_psd() or node.is_nsd():
            values = np.linalg.eigvalsh(matrix + matrix.conj().T) / (2 if node.is_psd() else -2)
            if values.min() < -rounding:
                raise NoSolution("a matrix that is declared semidefinite is not")
        if (node.is_nonneg() and matrix.min() < 0) or (node.is_nonpos() and matrix.max() > 0):
            raise NoSolution("a constant does not have the sign that is declared")
        if node.is_hermitian() and np.abs(matrix - matrix.conj().T).max() > rounding:
            raise NoSolution("a matrix that is declared symmetric is not")
    for part in node.args:
        _require_as_written(part)


def _natural_sizes(data: dict[str, Any], blocks: list[slice]) -> tuple[Floats, Floats]:
    """The sizes of each variable and each cone's multiplier, in units that make the data near 1.

    Logarithms of the units are fitted by least squares, so that they follow any change of units.
    The last row of the data is the objective, and the last column is b.
    """
    entries = sparse.bmat([[data["A"], data["b"][:, None]], [data["c"][None], None]], format="coo")
    entries.eliminate_zeros()
    block_of = np.repeat(np.arange(len(blocks) + 1), [*(b.stop - b.start for b in blocks), 1])
    rows, columns = len(blocks) + 1, entries.shape[1]
    ends = np.concatenate([block_of[entries.row], rows + entries.col])
    each = np.tile(np.arange(entries.nnz), 2)
    incidence = sparse.csr_matrix((np.ones(len(ends)), (each, ends)), (entries.nnz, rows + columns))
    units = (
        lsqr(incidence, -np.log(np.abs(entries.data)))[0]
        if entries.nnz
        else np.zeros(rows + columns)
    )
    of_rows, of_columns = units[:rows], units[rows:]
    return np.exp(of_columns[:-1] - of_columns[-1]), np.exp(of_rows[:-1] - of_rows[-1])


def _blocks(cones: Any) -> Iterator[tuple[str, slice]]:
    if cones.p3d or getattr(cones, "pnd", None):
        raise ValueError("power cones cannot be rechecked: use cvxpy.power, which avoids them")
    sizes = [
        *[("zero", 1)] * cones.zero,
        *[("nonnegative", 1)] * cones.nonneg,
        *(("second-order", size) for size in cones.soc),
        *(("semidefinite", side * (side + 1) // 2) for side in cones.psd),
        *[("exponential", 3)] * cones.exp,
    ]
    start = 0
    for cone, size in sizes:
        yield cone, slice(start, start + size)
        start += size


def _distance(v: Floats, cone: str, solver: str) -> float:
    """How far v must move to enter the cone; exact or an overestimate, up to a factor √size."""
    match cone:
        case "zero":
            return float(abs(v[0]))
        case "nonnegative":
            return float(np.maximum(0, -v[0]))
        case "second-order":
            return float(np.maximum(0, np.linalg.norm(v[1:]) - v[0]))
        case "semidefinite":
            return float(np.maximum(0, -np.linalg.eigvalsh(_unpack(v, solver))[0]))
        case _:
            r, s, t = v  # the cone is the closure of s·exp(r/s) ≤ t with s > 0
            moves = [np.linalg.norm([np.maximum(r, 0), s, np.minimum(t, 0)])]
            if s > 0 and t > 0:
                with np.errstate(over="ignore"):
                    moves += [s * np.exp(r / s) - t, r - s * np.log(t / s)]
            return float(np.maximum(0, np.min(moves)))


def _dual_distance(v: Floats, cone: str, solver: str) -> float:
    if cone == "zero":
        return 0.0
    if cone == "exponential":
        v = np.array([v[0] - v[1], -v[0], v[2]])
    return _distance(v, cone, solver)


def _unpack(v: Floats, solver: str) -> Floats:
    """A symmetric matrix from its triangle, whose off-diagonal entries come scaled by √2."""
    side = int(np.sqrt(2 * len(v)))
    rows, columns = np.triu_indices(side) if solver == "SCS" else np.tril_indices(side)
    matrix = np.zeros((side, side))
    matrix[rows, columns] = matrix[columns, rows] = np.where(rows == columns, v, v / np.sqrt(2))
    return matrix
