"""A formula at given values: exactly, in floats, or as a truth. Arrays count entry by entry."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from numbers import Integral, Rational
from typing import Any

import numpy as np
import sympy
from flint import arb, ctx, fmpq, fmpq_mat
from numpy.typing import NDArray
from sympy.logic.boolalg import Boolean

from porism.checks import arrays
from porism.checks.points import Point, Values, text_of, with_sizes
from porism.prover.bridges.arrays import Arrays, as_float
from porism.prover.bridges.complexes import COMPLEXES
from porism.prover.bridges.recognising import Recognising, written_out
from porism.prover.bridges.to_sympy import to_sympy
from porism.prover.oracles.evaluation import PRECISIONS, Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown
from porism.prover.syntax.latex import typeset_name
from porism.prover.syntax.objects import Indexed
from porism.prover.syntax.substitution import membership
from porism.prover.syntax.typesetting import typeset_object
from porism.prover.terms.core import Sort

__all__ = [
    "Floats",
    "Values",
    "exact_number",
    "fails_beyond_rounding",
    "floats",
    "latex_of",
    "require_values",
    "shown",
    "substitute",
    "truth",
    "unmet_hypothesis",
    "with_sizes",
]

Floats = NDArray[np.float64]

MAX_TERMS = 5_000_000
# Families of floats with more entries than this are summed in floats, even without a tolerance.
MAX_EXACT_ENTRIES = 1000
# An entry is computed again exactly if roundings of this size would move it by a thousand times so.
NUDGE = 2e-15


def exact_number(value: Any) -> sympy.Expr:
    """An integer, fraction (Python's or flint's) or constant sympy expression, in sympy."""
    if isinstance(value, sympy.MatrixBase):
        return sympy.ImmutableMatrix(value).applyfunc(exact_number)
    if isinstance(value, sympy.Expr) and not value.has(sympy.Float):
        return value
    if isinstance(value, Integral | np.bool_):
        return sympy.Integer(int(value))
    if isinstance(value, Rational) or type(value).__name__ in ("fmpq", "fmpz"):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    raise TypeError(f"exact evidence takes integers and fractions, not {value!r}")


def require_values(formula: sympy.Basic, at: Values) -> None:
    missing = sorted(map(text_of, formula.free_symbols - with_sizes(at).keys()))
    if missing:
        raise ValueError(f"at= has no value for {', '.join(missing)} in {formula}")


def substitute(formula: sympy.Basic, at: Values) -> sympy.Basic:
    """The exact value: a rational, nan, a truth, or else a constant with its sums written out."""
    if formula.is_Rational:
        return formula
    point = Point(formula, at)
    if point.shape:
        raise ValueError(f"{formula} takes single numbers here, not arrays")
    if point.term.sort is Sort.TRUTH:
        return sympy.true if _exact_truth(point, ()) else sympy.false
    evaluator = Evaluator(point.exactly(), COMPLEXES, steps=MAX_TERMS)
    try:
        with suppress(Unknown):
            if isinstance(value := evaluator.value(point.term), fmpq_mat):
                return sympy.ImmutableMatrix([list(map(exact_number, r)) for r in value.tolist()])
        return to_sympy(written_out(point.term, evaluator))
    except Undefined:
        return sympy.nan
    except (Unknown, NotImplementedError):
        raise ValueError(_beyond(formula)) from None


def floats(value: Any, what: str, at: Values | None = None) -> Floats:
    """A number, array, tensor or formula as finite floats; anything else is an error."""
    if isinstance(value, sympy.MatrixBase):
        return np.array([[floats(entry, what, at) for entry in row] for row in value.tolist()])
    if isinstance(value, sympy.Basic):
        value = _evaluate(value, at or {})
    entries = arrays.as_array(value, what)
    if entries.dtype == object:
        entries = arrays.finite(np.vectorize(as_float, otypes=[float])(entries), what)
    return entries


def truth(
    relation: Any, at: Values, *, rtol: float = 0.0, atol: float = 0.0, lenient: bool = False
) -> NDArray[np.bool_]:
    """Where the relation is true, which it is not where it is undefined.

    Two sides count as equal within `atol + rtol·(their largest term)`. With `lenient`, a
    strict inequality between them is let pass. Raises ValueError if it cannot tell.
    """
    if not isinstance(relation, Boolean):
        raise TypeError(f"{relation!r} is not a relation")
    point = Point(relation, at)
    is_exact = point.exact >= set(point.grids) or point.entries <= MAX_EXACT_ENTRIES
    is_strict = is_exact and not (rtol or atol)

    def in_arrays(evaluator: Evaluator) -> Any:
        true, false = evaluator.truths(point.term, "lenient" if lenient else "tolerance")
        # Only the exact evaluator can tell an entry that is missing from one that is undefined.
        is_sure = not (is_exact or any(grid.missed for grid in point.grids.values()))
        return np.where(true, 1.0, np.where(false | is_sure, 0.0, np.nan))

    if is_strict and (point.grids or not point.shape):
        found = np.full(point.shape, np.nan)
    else:
        found = _in_floats(point, in_arrays, Arrays(rtol, atol, point.exact), doubting=is_strict)
    for place in map(tuple, np.argwhere(np.isnan(found))):
        found[place] = _exact_truth(point, place)
    return np.asarray(found == 1)


def fails_beyond_rounding(relation: Any, at: Values, rtol: float) -> bool:
    """Whether it is false at this one point, whatever each float was rounded from."""
    point = Point(relation, at)
    evaluator = Evaluator(point.blurred((0,) * len(point.shape), rtol), COMPLEXES, steps=MAX_TERMS)
    with ctx.workprec(PRECISIONS[1]), suppress(ValueError):
        return evaluator.truth(point.term) is Truth.FALSE
    return False


def unmet_hypothesis(statement: Any, at: Values) -> str | None:
    """A hypothesis, domain or symbol flag that these values do not meet, if there is one."""
    at = with_sizes(at)
    numbers = (x for x in at if isinstance(x, sympy.Symbol))
    needs = (membership(x, x, statement.domains.get(x, sympy.Reals)) for x in numbers)
    for hypothesis in (*(need for some in needs for need in some), *statement.assumptions):
        with suppress(ValueError):
            if not truth(hypothesis, at).all():
                return str(hypothesis)
    return None


def shown(at: Values) -> dict[str, str]:
    """The values for the report: LaTeX of each symbol, and its number or its array's shape."""
    return {typeset_name(str(x)): _describe(value) for x, value in at.items()}


def latex_of(predicted: Any) -> str:
    return _caption(predicted) if isinstance(predicted, sympy.Basic) else ""


@lru_cache(maxsize=1024)
def _caption(predicted: sympy.Basic) -> str:
    try:
        return typeset_object(predicted) if predicted.free_symbols else ""
    except ValueError:  # It is only a caption, so sympy may print what Porism cannot read.
        return str(sympy.latex(predicted))


def _evaluate(formula: sympy.Basic, at: Values) -> Any:
    if isinstance(formula, Indexed):
        return _evaluate(*_all_entries(formula, at))
    point = Point(formula, at)
    if point.term.sort is Sort.MATRIX:
        return _matrix_in_floats(point)
    if point.term.sort is not Sort.NUMBER:
        raise TypeError(f"{formula} is {point.term.sort.value}, not a number")
    if not (point.shape or point.grids):
        with suppress(ValueError):  # It may have too many terms to be summed exactly.
            if np.isfinite(value := _exact_value(point, (), steps=20_000)):
                return value
    found = _in_floats(point, lambda e: e.value(point.term), Arrays(), doubting=not point.grids)
    for place in map(tuple, np.argwhere(~np.isfinite(found))):
        found[place] = _exact_value(point, place)
        if np.isnan(found[place]):
            values = {x: value for x, value in point.exactly(place).items() if x.op == "var"}
            raise ValueError(f"{formula} is not a real number at {values}: it is undefined, or NaN")
    return found


def _matrix_in_floats(point: Point) -> Floats:
    try:
        with np.errstate(all="ignore"):
            found: Floats = Arrays().at(point.in_floats()).value(point.term)
    except Unknown:
        raise ValueError(_beyond(point.formula)) from None
    if np.isnan(found).any():
        raise ValueError(
            f"{point.formula} is undefined here, as an inverse is of a singular matrix"
        )
    return found


def _all_entries(indexed: Any, at: Values) -> tuple[Any, Values]:
    """A family's entry, with arrays for its indices."""
    indices = [sympy.Symbol(f"#{place}") for place in range(len(indexed.shown))]
    ends = [[int(substitute(end, at)) for end in limits] for limits in indexed.shown]
    axes = np.ix_(*(range(first, last + 1) for first, last in ends))
    return indexed(*indices), {**at, **dict(zip(indices, axes, strict=True))}


def _in_floats(
    point: Point, read: Callable[[Evaluator], Any], numbers: Arrays, *, doubting: bool
) -> Floats:
    """NaN marks the entries that are left to the exact evaluator."""
    with np.errstate(all="ignore"):
        try:
            found = read(numbers.at(point.in_floats()))
            for nudge in (NUDGE, -NUDGE) if doubting else ():
                moved = read(Arrays(nudge=nudge).at(point.in_floats()))
                found = np.where(abs(moved - found) <= 1000 * NUDGE * abs(found), found, np.nan)
        except Unknown:
            if numbers.rtol or numbers.atol:
                raise ValueError(_beyond(point.formula)) from None
            found = np.nan
    return np.array(np.broadcast_to(found, point.shape), dtype=np.float64)


def _exact_value(point: Point, place: tuple[int, ...], steps: int = MAX_TERMS) -> float:
    value = None
    for kind, precision in _LOOKS:
        evaluator = kind(point.exactly(place), COMPLEXES, steps=steps)
        try:
            with ctx.workprec(precision + 64):
                value = evaluator.real(point.term)
        except Undefined:
            return np.nan
        except Unknown:
            if evaluator.work.steps < 0:
                break
            continue
        if isinstance(value, fmpq) or value.rel_accuracy_bits() > 60:
            return float(as_float(value))
    if value is not None and abs(value) < arb(2) ** -1100:  # It is below every float.
        return 0.0
    if value is not None and value.rel_accuracy_bits() > 45:
        return float(value)
    raise ValueError(_beyond(point.formula))


def _exact_truth(point: Point, place: tuple[int, ...]) -> bool:
    for kind, precision in _LOOKS:
        evaluator = kind(point.exactly(place), COMPLEXES, steps=MAX_TERMS)
        with ctx.workprec(precision):
            if (found := evaluator.truth(point.term)) is not Truth.UNKNOWN:
                return found is Truth.TRUE
        if evaluator.work.steps < 0:
            break
    raise ValueError(_beyond(point.formula))


_LOOKS = [(Evaluator, PRECISIONS[0]), (Recognising, PRECISIONS[1]), (Evaluator, PRECISIONS[2])]


def _beyond(formula: sympy.Basic) -> str:
    return (
        f"{str(formula)[:200]} cannot be evaluated here. A limit, an infinite range, a quantifier "
        f"over all reals or a sum of over {MAX_TERMS} terms needs a closed form"
    )


def _describe(value: Any) -> str:
    if callable(value) and not isinstance(value, sympy.Basic):
        return "a function"
    if not isinstance(value, sympy.MatrixBase) and isinstance(value, sympy.Basic | Rational):
        return str(value)
    entries = arrays.read(value, "a value in at=")[0]
    if entries.ndim:
        return f"array {'×'.join(map(str, entries.shape))}"
    value = value.item() if hasattr(value, "item") else value
    return f"{value:.10g}" if isinstance(value, float) else str(value)
