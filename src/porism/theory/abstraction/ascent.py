"""A local search for neurons of high gain ‖Zᵀrelu(Xw)‖² / ‖w‖², at any number of samples."""

import numpy as np
import scipy

from porism.theory.abstraction.arrays import Matrix


def climb(
    X: Matrix, Z: Matrix, starts: Matrix, *, steps: int = 12, settled: float = 1e-3
) -> Matrix:
    """Unit neurons at least as good as the columns of `starts`; dead ends are left out.

    A climb ends after `steps` steps, or at one that is shorter than `settled`.
    """
    found = [w for start in starts.T if (w := _climb_from(X, Z, start, steps, settled)) is not None]
    return np.array(found).reshape(-1, X.shape[1]).T


def _climb_from(X: Matrix, Z: Matrix, w: Matrix, steps: int, settled: float) -> Matrix | None:
    """Alternate between the best readout for w and the best w with the same active samples."""
    on = X @ w > 0
    for _ in range(steps):
        z = Z @ (Z.T @ np.maximum(X @ w, 0))
        pull = X.T @ (z * on)
        signed = X.T * np.where(on, 1.0, -1.0)
        try:
            pressure, _ = scipy.optimize.nnls(signed, -pull)
        except RuntimeError:  # nnls cycled on a degenerate cone; other starts will do
            return None
        projected = pull + signed @ pressure
        length = np.linalg.norm(projected)
        if length <= 1e-9 * np.linalg.norm(pull):
            return None
        previous, w = w, projected / length
        # A sample held at the kink crosses it when the slope on the other side is uphill too.
        crossing = (pressure > 0) & (pressure + z > 0)
        on ^= crossing
        if not crossing.any() and np.linalg.norm(w - previous) < settled:
            break
    return w
