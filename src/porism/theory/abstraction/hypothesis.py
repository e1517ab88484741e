"""Hypothesis H: the symmetry of the inputs under which the optimal network is known.

The labels are the cube {±1}^d with equal counts, and the input kernel K_X satisfies

    K_X·1 = c0·1,    K_X·y_a = cY·y_a,    K_X ⪯ c0·Π0 + ce·Πe + cY·(ΠY + Πo),    ce < c0, cY > 0.

Πe and Πo project on what is even and odd under a pairing σ of samples with opposite labels,
apart from the constant (Π0) and the labels (ΠY).
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import scipy
from numpy.typing import ArrayLike

from porism.theory.abstraction.arrays import Index, Matrix, as_array
from porism.theory.abstraction.task import read_data

DOUBLE, SINGLE = 1e-9, 2e-5  # the tolerance for inputs of each precision
MAX_MATCHED = 2000  # larger classes are paired in order only

Part = Literal["labels", "constant", "alignment", "odd", "even", "coupling"]


@dataclass(frozen=True)
class HypothesisH:
    """Whether H holds, the first part that fails if not, and by how much each part is missed.

    `c0` and `cY` are the means of K_X along the constant and along the labels. `distances` has

    - labels: the share of the samples that would have to change class;
    - constant, alignment: how far K_X turns 1 and the labels, as a share of their eigenvalue;
    - odd, even, coupling: the share by which the strongest other direction of that kind exceeds
      what H allows. These need balanced labels, and are absent otherwise.
    """

    fails: Part | None
    reason: str
    c0: float = field(repr=False)
    cY: float = field(repr=False)
    distances: Mapping[Part, float] = field(repr=False)

    @property
    def holds(self) -> bool:
        return self.fails is None

    @property
    def distance(self) -> float:
        """The largest of `distances`: 0 under H, and on its boundary ce = c0."""
        return max(self.distances.values())

    def __bool__(self) -> bool:
        return self.holds

    @property
    def detail(self) -> str:
        """The reason, and by how much each part is missed if H fails."""
        missed = (f"{part} {share:.2g}" for part, share in self.distances.items() if share > DOUBLE)
        return self.reason if self.holds else f"{self.reason} (distances: {', '.join(missed) or 0})"

    def __str__(self) -> str:
        return f"H {'holds' if self.holds else 'fails'}: {self.detail}"


@dataclass(frozen=True, eq=False)
class Symmetry:
    """The constants of H, for inputs that meet it."""

    c0: float
    cY: float
    opposite: Index = field(repr=False)  # the pairing σ


def hypothesis_h(
    inputs: ArrayLike, labels: ArrayLike, *, bias: bool = True, tolerance: float | None = None
) -> HypothesisH:
    """How far inputs are from H. The tolerance is 1e-9, or 2e-5 for single precision and less."""
    allowed = tolerance_for(inputs) if tolerance is None else tolerance
    if not 0 <= allowed < 1 / 2:
        raise ValueError(f"tolerance must be at least 0 and below 1/2, not {tolerance}")
    return examine(*read_data(inputs, labels, bias), allowed)[0]


def tolerance_for(inputs: ArrayLike) -> float:
    kind = as_array(inputs, "inputs").dtype
    return SINGLE if kind.kind == "f" and kind.itemsize < 8 else DOUBLE


def examine(X: Matrix, Y: Matrix, tolerance: float = DOUBLE) -> tuple[HypothesisH, Symmetry | None]:
    c0, constant = _eigenvalue(X, np.ones((len(X), 1)))
    cY, alignment = _eigenvalue(X, Y)
    imbalance, problem = _label_problem(Y)
    distances: dict[Part, float] = {
        "labels": imbalance,
        "constant": constant,
        "alignment": alignment,
    }
    failures: dict[Part, str] = {"labels": problem} if problem else {}
    if constant > tolerance:
        failures["constant"] = (
            "the constant vector is not an eigenvector of K_X with a positive eigenvalue"
        )
    if alignment > tolerance:
        failures["alignment"] = (
            "the labels are not eigenvectors of K_X with one common positive eigenvalue"
        )
    if not problem and min(c0, cY) > 0:
        centred = X - X.mean(axis=0)
        rest = centred - Y @ (Y.T @ centred) / len(Y)
        attempts = []
        for opposite in _pairings(Y, rest, c0 >= cY):
            symmetry = Symmetry(c0, cY, opposite)
            attempts.append((*_domination(rest, symmetry, tolerance), symmetry))
            if not attempts[-1][1]:
                break
        excess, reasons, symmetry = min(
            attempts, key=lambda found: (bool(found[1]), found[0]["coupling"])
        )
        note = " (for the pairings of repeated samples that were tried)" * (
            2 ** Y.shape[1] < len(Y)
        )
        distances |= excess
        failures |= {part: reason + note for part, reason in reasons.items()}
        if not failures:
            return HypothesisH(
                None, f"c0 = {c0:.6g} and cY = {cY:.6g}", c0, cY, distances
            ), symmetry
    return HypothesisH(*next(iter(failures.items())), c0, cY, distances), None


def _eigenvalue(X: Matrix, V: Matrix) -> tuple[float, float]:
    """The mean c of K_X along the columns of V, and ‖K_X·V − c·V‖ / ‖c·V‖."""
    images = X.T @ V
    if np.sum(images**2) <= 1e-24 * np.sum(X**2) * np.sum(V**2):
        return 0.0, 1.0
    value = float(np.sum(images**2) / np.sum(V**2))
    return value, float(np.linalg.norm(X @ images / value - V) / np.linalg.norm(V))


def _label_problem(Y: Matrix) -> tuple[float, str]:
    is_corner = np.all(np.abs(Y) == 1, axis=1)
    _, counts = np.unique(Y[is_corner], axis=0, return_counts=True)
    classes = 2 ** Y.shape[1]
    misplaced = float(1 - np.minimum(counts, len(Y) / classes).sum() / len(Y))
    if not is_corner.all():
        return misplaced, "the labels are not all ±1"
    if len(counts) < classes:
        return misplaced, f"only {len(counts)} of the {classes} label combinations occur"
    if counts.min() < counts.max():
        sizes = f"{counts.min()} to {counts.max()}"
        return misplaced, f"the classes are imbalanced, with {sizes} samples each"
    return 0.0, ""


def _pairings(Y: Matrix, rest: Matrix, even_has_room: bool) -> Iterator[Index]:
    """Opposite classes paired in order, and then so that most variance falls where H allows."""
    in_order, matched = np.zeros((2, len(Y)), dtype=np.intp)
    opposites = [
        [np.flatnonzero((sign * corner == Y).all(axis=1)) for sign in (1, -1)]
        for corner in np.unique(Y[Y[:, 0] > 0], axis=0)
    ]
    for here, there in opposites:
        in_order[here], in_order[there] = there, here
    yield in_order
    if 1 < len(opposites[0][0]) <= MAX_MATCHED:
        for here, there in opposites:
            overlaps = rest[here] @ rest[there].T
            _, best = scipy.optimize.linear_sum_assignment(overlaps, maximize=even_has_room)
            matched[here], matched[there[best]] = there[best], here
        yield matched


def _domination(
    rest: Matrix, symmetry: Symmetry, tolerance: float
) -> tuple[dict[Part, float], dict[Part, str]]:
    """By how much the other directions exceed their allowance, and the parts that fail."""
    c0, cY = symmetry.c0, symmetry.cY
    even = (rest + rest[symmetry.opposite]) / 2
    odd = rest - even
    top_odd, top_even = _top_variance(odd), _top_variance(even)
    # H needs some ce below c0, by a margin that shows above the tolerance.
    ce = max(c0 * (1 - np.sqrt(tolerance)), (top_even + c0) / 2)
    joint, strict = (_top_variance(even / np.sqrt(c) + odd / np.sqrt(cY)) for c in (c0, ce))
    failures: dict[Part, str] = {}
    if top_odd > cY * (1 + tolerance):
        failures["odd"] = (
            f"an odd direction has variance {top_odd:.6g}, above the labels' cY = {cY:.6g}"
        )
    if top_even >= c0 * (1 - 2 * tolerance):
        failures["even"] = (
            f"an even direction, such as an XOR, has variance {top_even:.6g}, "
            f"not below c0 = {c0:.6g}"
        )
    if joint > 1 + tolerance:
        failures["coupling"] = "even and odd directions are too strongly correlated"
    elif strict > 1 + tolerance:
        failures["coupling"] = "a direction that is partly even is on the boundary ce = c0"
    shares: dict[Part, float] = {"odd": top_odd / cY, "even": top_even / c0, "coupling": joint}
    return {part: max(0.0, share - 1) for part, share in shares.items()}, failures


def _top_variance(features: Matrix) -> float:
    return float(np.linalg.norm(features, 2)) ** 2
