"""Four-input gadgets in two-layer nets, which no single threshold unit can compute."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from porism.theory._arguments import whole

from ._arguments import array, matrix
from ._sparse import Indices, row, row_values
from .network import Network

Pair = frozenset[int]

MAX_PAIRS = 200_000


class Gadget(NamedTuple):
    """Ancestors on which an output is off for {u1, u2}, {u3, u4} and on for {u1, u4}, {u2, u3}."""

    u1: int
    u2: int
    u3: int
    u4: int

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The two inputs that leave the output off, then the two that turn it on."""
        u1, u2, u3, u4 = self
        return tuple(map(frozenset, [(u1, u2), (u3, u4), (u1, u4), (u2, u3)]))


@dataclass(frozen=True)
class Cone:
    """All that one output of a two-layer net depends on, as small dense arrays."""

    ancestors: Indices
    """The top nodes with a path to the output."""
    upper: NDArray[Any]
    """Weights into the output's parents, parents × ancestors."""
    lower: NDArray[Any]
    """Weights from those parents into the output."""

    def output(self, inputs: NDArray[Any]) -> NDArray[np.bool_]:
        """The output, for each row of values of the ancestors."""
        fires: NDArray[np.bool_] = (inputs @ self.upper.T > 0) @ self.lower > 0
        return fires

    def gadgets(self) -> Iterator[Gadget]:
        """Gadgets with no input pair in common, packed greedily."""
        used: set[Pair] = set()

        def unused(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
            return [pair for pair in pairs if frozenset(pair) not in used]

        for first, second in combinations(self._cancelling_pairs(), 2):
            partners = unused(second)
            for u1, u2 in unused(first):
                for u3, u4 in partners:
                    found = Gadget(u1, u2, u3, u4)
                    if (
                        len(set(found)) == 4
                        and used.isdisjoint(found.pairs)
                        and self._fires_on(u1, u4)
                        and self._fires_on(u2, u3)
                    ):
                        used.update(found.pairs)
                        partners.remove((u3, u4))
                        yield Gadget(*self.ancestors[list(found)].tolist())
                        break

    def _cancelling_pairs(self) -> list[list[tuple[int, int]]]:
        """For each positive parent, its (positive, negative) inputs that leave the output off."""
        parents = self.upper[self.lower > 0]
        if (count := (parents > 0).sum(axis=1) @ (parents < 0).sum(axis=1)) > MAX_PAIRS:
            raise ValueError(
                f"the output's positive parents have {count:,} pairs of inputs of opposite sign, "
                f"over the search's limit of {MAX_PAIRS:,}"
            )
        found = []
        for w in parents:
            plus, minus = np.flatnonzero(w > 0), np.flatnonzero(w < 0)
            fields = self.upper.T[plus, None] + self.upper.T[minus]
            i, j = np.nonzero((fields > 0) @ self.lower <= 0)
            found.append(list(zip(plus[i].tolist(), minus[j].tolist(), strict=True)))
        return found

    def _fires_on(self, a: int, b: int) -> bool:
        return bool((self.upper[:, a] + self.upper[:, b] > 0) @ self.lower > 0)


def cones(network: Network) -> Iterator[Cone]:
    """The cone of each output of a net of two layers with threshold 0."""
    upper, lower = _two_layers(network)
    return (_cone(upper, lower, v) for v in range(lower.shape[0]))


def cone(network: Network, output: int) -> Cone:
    upper, lower = _two_layers(network)
    return _cone(upper, lower, whole("output", output, low=0, high=lower.shape[0] - 1))


def find_gadgets(network: Network, output: int) -> list[Gadget]:
    """Gadgets of one output of a two-layer net, with no input pair in common.

    The search is greedy, and takes u1, u2 and u3, u4 from the inputs of opposite sign of two
    positive parents. All that it returns are gadgets, but the output may have more.
    """
    return list(cone(network, output).gadgets())


def _two_layers(network: Network) -> list[sparse.csr_array]:
    if not isinstance(network, Network):
        raise TypeError(f"network must be a Network, got {type(network).__name__}")
    if len(network.layers) != 2 or network.bottom != "threshold" or network.thresholds.any():
        raise ValueError("gadgets are defined for two threshold layers with threshold 0")
    # In their own type, booleans would add as OR and small integers would overflow.
    layers = [W.tocsr().astype(float if W.dtype.kind == "f" else np.int64) for W in network.layers]
    for W in layers:
        W.sum_duplicates()
        W.eliminate_zeros()
    return layers


def _cone(upper: sparse.csr_array, lower: sparse.csr_array, output: int) -> Cone:
    parents = row(lower, output)
    ancestors = np.unique(np.concatenate([parents[:0], *(row(upper, u) for u in parents)]))
    weights = np.zeros((parents.size, ancestors.size), upper.dtype)
    for into_parent, u in zip(weights, parents, strict=True):
        into_parent[ancestors.searchsorted(row(upper, u))] = row_values(upper, u)
    return Cone(ancestors, weights, row_values(lower, output))


def farkas_multipliers(points: Any, labels: Any) -> dict[int, Fraction] | None:
    """Exact proof that no sgn(Ax + b) fits these integer points, or None if the LP finds none.

    The proof weights some rows so that each class has total weight 1 and both have the same mean.
    """
    import cvxpy as cp

    x, on = matrix("points", points), array("labels", labels).astype(bool)
    if on.shape != (x.shape[0],):
        raise ValueError(f"got {x.shape[0]} points but labels of shape {on.shape}")
    if (x.data % 1).any():
        raise ValueError("points must be integers, for the proof to be exact")
    sign = np.where(on, 1, -1)
    z = sign[:, None] * np.column_stack([x.toarray(), np.ones(on.size)]).astype(np.int64)
    weights = cp.Variable(on.size, nonneg=True)
    problem = cp.Problem(cp.Minimize(0), [z.T @ weights == 0, on @ weights == 1])
    # Simplex ends on a vertex, whose few small fractions survive rounding; interior points do not.
    problem.solve(solver=cp.HIGHS, highs_options={"solver": "simplex"})
    if problem.status == cp.INFEASIBLE:
        return None
    if weights.value is None:
        raise ArithmeticError(f"the linear program ended as {problem.status}")
    found = np.asarray(weights.value)
    support = np.flatnonzero(found > 1e-9)
    exact = np.array([Fraction(w).limit_denominator(10**6) for w in found[support]])
    if (exact @ z[support].astype(object)).any() or exact[on[support]].sum() != 1:
        raise ArithmeticError("the solver's multipliers do not round to an exact certificate")
    return dict(zip(support.tolist(), exact, strict=True))
