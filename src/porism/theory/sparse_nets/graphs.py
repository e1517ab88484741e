"""Random sparse bipartite graphs, stored as weight matrices W[child, parent]."""

from typing import Literal, get_args

import numpy as np
from scipy import sparse

from porism.theory._arguments import whole

from ._arguments import Seed, one_of
from ._sparse import Indices

Model = Literal["er", "reg", "bireg"]
Weights = Literal["binary", "sign", "real"]

MAX_EDGES = 200_000_000


def random_layer(
    children: int,
    parents: int,
    *,
    degree: int,
    model: Model = "bireg",
    weights: Weights = "sign",
    seed: Seed = None,
) -> sparse.csc_array:
    """Draw one layer, as a children × parents matrix.

    `model` places the edges. "er": each is present with probability degree/children and has a fair
    sign. "reg": each parent has `degree` distinct uniform children, half of them negative.
    "bireg": besides, all children have equally many parents of each sign.

    `weights` is "sign" for ±1, "real" for uniform on [−1, 1], or "binary" for all ones.
    """
    children, parents = whole("children", children), whole("parents", parents)
    degree = whole("degree", degree, high=children)
    one_of("model", model, get_args(Model))
    one_of("weights", weights, get_args(Weights))
    if parents * degree > MAX_EDGES:
        raise ValueError(f"a layer of {parents * degree:,} edges is over the limit {MAX_EDGES:,}")
    rng = np.random.default_rng(seed)
    signs = [1] if weights == "binary" else [1, -1]

    if model == "er":
        edges = rng.binomial(children * parents, degree / children)
        cells = np.sort(rng.choice(children * parents, edges, replace=False, shuffle=False))
        parent, child = np.divmod(cells, children)
        values = rng.choice(signs, edges)
    else:
        if degree % len(signs):
            raise ValueError(f"degree must be even to split into two signs, got {degree}")
        if model == "reg":
            table = rng.permuted(random_subsets(parents, degree, children, rng), axis=1)
        else:
            table = _biregular_table(children, parents, degree, len(signs), rng)
        parent, child = np.repeat(np.arange(parents), degree), table.ravel()
        values = np.tile(np.repeat(signs, degree // len(signs)), parents)

    data = values * (1 - rng.random(values.size)) if weights == "real" else values.astype(np.int32)
    positions = child.astype(np.int32), parent.astype(np.int32)
    return sparse.csc_array((data, positions), shape=(children, parents))


def random_subsets(count: int, size: int, population: int, rng: np.random.Generator) -> Indices:
    """`count` independent uniform subsets of range(population), one sorted row each."""
    if 4 * size > population:
        everyone = np.tile(np.arange(population, dtype=np.int32), (count, 1))
        return np.sort(rng.permuted(everyone, axis=1)[:, :size], axis=1)
    # Redrawing the repeats treats all labels alike, so every subset stays equally likely.
    table = np.sort(rng.integers(population, size=(count, size), dtype=np.int32), axis=1)
    pending = np.flatnonzero((table[:, 1:] == table[:, :-1]).any(axis=1))
    while pending.size:
        rows = table[pending]
        repeats = rows[:, 1:] == rows[:, :-1]
        rows[:, 1:][repeats] = rng.integers(population, size=repeats.sum())
        table[pending] = np.sort(rows, axis=1)
        pending = pending[repeats.any(axis=1)]
    return table


def _biregular_table(
    children: int, parents: int, degree: int, signs: int, rng: np.random.Generator
) -> Indices:
    """The children of each parent, in one block of columns for each sign."""
    width = degree // signs
    in_degree, left_over = divmod(parents * width, children)
    if left_over:
        raise ValueError(
            f"'bireg' cannot spread {parents} × {width} edges of one sign evenly over "
            f"{children} children; change a size or use model='reg'"
        )
    if 2 * degree > children:
        raise ValueError(f"'bireg' needs degree at most children/2, got {degree} of {children}")
    stubs = np.repeat(np.arange(children, dtype=np.int32), in_degree)
    table = np.hstack([rng.permutation(stubs).reshape(parents, width) for _ in range(signs)])
    _swap_repeats_away(table, width, rng)
    return table


def _swap_repeats_away(table: Indices, width: int, rng: np.random.Generator) -> None:
    """Swap each repeated child with an edge of the same sign, which keeps all degrees."""
    while True:
        order = np.argsort(table, axis=1)
        ranked = np.take_along_axis(table, order, axis=1)
        rows, ranks = np.nonzero(ranked[:, 1:] == ranked[:, :-1])
        if not rows.size:
            return
        # Choosing either copy at random keeps a repeat across signs from getting stuck.
        columns = order[rows, ranks + rng.integers(2, size=rows.size)]
        other_rows = rng.integers(len(table), size=rows.size)
        other_columns = columns // width * width + rng.integers(width, size=rows.size)
        for u, i, other, j in zip(rows, columns, other_rows, other_columns, strict=True):
            if table[other, j] not in table[u]:
                table[u, i], table[other, j] = table[other, j], table[u, i]
