"""How symmetric a function on the line is, and how near planes lie to a dictionary's mirrors."""

from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from porism.theory.lasso._arguments import Floats
from porism.theory.lasso.dictionary import chain_dictionary

GRID = np.linspace(-3, 3, 601)
BLUR = 5  # cells
APART = 40  # cells: nearer than this, a blurred kink would be matched with itself
AFFINE = 1e-12


def symmetry_score(values: Floats) -> float:
    """The share of a function's curvature that one reflection maps onto curvature elsewhere.

    `values` samples the function on `GRID`. Scale and affine terms are ignored. A lone kink scores
    0, and an atom with 2^K − 1 separated kinks scores 1 − 1/(2^K − 1).
    """
    curvature = gaussian_filter1d(np.diff(values, 2), BLUR, mode="constant")
    if np.abs(curvature).max() <= AFFINE * np.abs(values).max():
        return 0.0
    i, j = np.triu_indices(len(curvature), APART + 1)
    matches = np.bincount(i + j, weights=curvature[i] * curvature[j])
    return float(2 * matches.max() / (curvature @ curvature))


def distances_to_mirrors(planes: Floats, points: Floats, depth: int) -> Floats:
    """From each plane (unit normal, offset) to the nearest mirror of the points' dictionary.

    Two planes are as far apart as their signed distance functions get on the cube [−1, 1]^d.
    """
    d = points.shape[1]
    mirrors = chain_dictionary(points, depth=depth).mirrors()
    mirrors /= np.linalg.norm(mirrors[:, :d], axis=1, keepdims=True)
    corners = np.array([(*corner, -1) for corner in product((-1, 1), repeat=d)]).T
    ours, theirs = planes @ corners, np.vstack([mirrors, -mirrors]) @ corners
    return np.asarray(cdist(ours, theirs, "chebyshev").min(axis=1))
