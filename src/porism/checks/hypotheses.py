"""Hold given values to a claim: which of them meet its hypotheses, and whether it fails there."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from porism.checks import arrays
from porism.checks.decisions import decide_once
from porism.checks.formulas import Values, fails_beyond_rounding, truth, with_sizes
from porism.checks.points import text_of
from porism.declare.statement import Statement
from porism.language import Family
from porism.prover import Decision
from porism.prover.syntax.substitution import confined, membership, symbols_in

SECONDS_TO_CONFIRM = 30.0
CANCELLED = "a hypothesis fails here, though cancellation hides that in floats"


@dataclass(frozen=True)
class Admission:
    """`inside` has one entry for each point of the values, broadcast."""

    claim: Statement
    inside: NDArray[np.bool_] = field(default_factory=lambda: np.array(True))
    failed: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()

    @property
    def is_mixed(self) -> bool:
        return bool(self.inside.any() and not self.inside.all())


def admit(claim: Statement, at: Values, *, rtol: float = 0.0, atol: float = 0.0) -> Admission:
    """Test each hypothesis that has a formula. A float within rounding of a boundary is on it."""
    inside, failed, untested, sized = np.array(True), [], [], at
    with suppress(ValueError):  # then no hypothesis can be tested
        sized = with_sizes(at)
    for name, condition in conditions(claim, at):
        try:
            holds = truth(condition, sized, rtol=max(rtol, rounding_in(condition, at)), atol=atol)
        except ValueError:  # a value is missing, or no computation can evaluate it
            untested.append(name)
            continue
        if not holds.all():
            inside = inside & holds
            failed.append(name)
    return Admission(claim, inside, tuple(dict.fromkeys(failed)), tuple(dict.fromkeys(untested)))


def rounding_in(relation: Any, at: Values) -> float:
    """That of the coarsest value; the entries of a matrix or family are summed, so it grows."""
    return max(
        (
            arrays.rounding(at[x]) * (1 if is_number(x) else _growth(at[x]))
            for x in symbols_in(relation) & set(at)
        ),
        default=0.0,
    )


def is_number(x: Any) -> bool:
    """Whether an array given for this variable is a list of points, and not one value."""
    return type(x) in (sympy.Symbol, sympy.Dummy)


def points(at: Values) -> tuple[int, ...]:
    """The shape to which the arrays given for numbers broadcast."""
    return np.broadcast_shapes(*(entries.shape for entries in _lists(at).values()))


def only(at: Values, chosen: NDArray[np.bool_]) -> Values:
    """The values at the chosen points."""
    chosen = np.broadcast_to(chosen, np.broadcast_shapes(chosen.shape, points(at)))
    return {**at, **{x: np.broadcast_to(v, chosen.shape)[chosen] for x, v in _lists(at).items()}}


def fails_at(claim: Statement, values: Mapping[str, Any]) -> Decision:
    """The claim itself, decided with its numbers pinned to these. The prover picks the others."""
    pinned = [
        sympy.Eq(x, value, evaluate=False)
        for x in sorted(filter(is_number, claim.variables), key=str)
        if isinstance(value := values.get(str(x)), sympy.Expr) and value.is_number
    ]
    assume = [*claim.assumptions, *pinned]
    return decide_once(claim.conclusion, claim.domains, assume, SECONDS_TO_CONFIRM)


def doubt_about(found: Admission, at: Values, *, exact: bool) -> str:
    """Why a disagreement at these values is no counterexample to the claim, if it is none."""
    claim = found.claim
    untested = f"at= does not let {', '.join(found.untested)} be tested"
    if isinstance(claim.conclusion, str) or claim.form in ("existence", "asymptotic"):
        if found.untested:
            return untested
        return "" if exact or all(_may_be_inside(claim, at, np.array(True))) else CANCELLED
    try:
        holds = truth(claim.conclusion, at, rtol=rounding_in(claim.conclusion, at))
    except ValueError:
        holds = None
    if holds is not None and holds.all() and not found.untested:
        return "the claim itself holds at these values, so the check is wrong"
    if exact and (holds is None or found.untested):
        values = {str(x): value for x, value in with_sizes(at).items()}
        is_confirmed = fails_at(claim, values).verdict == "refuted"
        return "" if is_confirmed else "the claim itself was not found to fail at these values"
    if found.untested:
        return untested
    missing = sorted(str(x) for x in claim.variables - set(with_sizes(at)) if is_number(x))
    if missing:
        return f"at= has no value for {', '.join(missing)} in the claim"
    failing = np.array(True) if holds is None else ~holds
    return "" if exact or any(_may_be_inside(claim, at, failing)) else CANCELLED


def _may_be_inside(claim: Statement, at: Values, among: NDArray[np.bool_]) -> Iterator[bool]:
    """For these points. In floats eˣ − 1 ≤ 0 holds at 1e-18, which is no rounding of 0."""
    shape = np.broadcast_shapes(among.shape, points(at))
    doubtful = []
    for _, condition in conditions(claim, at):
        if rtol := rounding_in(condition, at):
            with suppress(ValueError):
                doubtful.append((condition, rtol, np.broadcast_to(~truth(condition, at), shape)))
    lists = {x: np.broadcast_to(entries, shape) for x, entries in _lists(at).items()}
    for place in map(tuple, np.argwhere(np.broadcast_to(among, shape))):
        here = {**at, **{x: entries[place] for x, entries in lists.items()}}
        yield not any(
            fails[place] and fails_beyond_rounding(condition, here, rtol)
            for condition, rtol, fails in doubtful
        )


def _lists(at: Values) -> dict[Any, NDArray[Any]]:
    numbers = (x for x in at if is_number(x) and not isinstance(at[x], sympy.Expr))
    entries = {x: arrays.as_array(at[x], f"the value of {x}") for x in numbers}
    return {x: values for x, values in entries.items() if values.ndim}


def conditions(claim: Statement, at: Values) -> Iterator[tuple[str, Any]]:
    for x in sorted(filter(is_number, claim.variables | set(at)), key=text_of):
        yield from _of_number(x, claim.domains.get(x, sympy.Reals))
    for family in sorted((x for x in claim.variables if isinstance(x, Family)), key=text_of):
        yield from _of_family(family)
    for hypothesis in claim.assumptions:
        yield text_of(hypothesis), hypothesis


@lru_cache(maxsize=1024)
def _of_number(x: Any, domain: Any) -> list[tuple[str, Any]]:
    named = []
    for condition in membership(x, x, domain):
        if not isinstance(condition, sympy.Contains):
            named.append((str(condition), condition))
        elif condition.args[1] not in (sympy.Reals, sympy.Complexes):
            named.append((f"{x} in {condition.args[1]}", condition))
    return named


@lru_cache(maxsize=1024)
def _of_family(family: Family) -> list[tuple[str, Any]]:
    is_free = family.domain == sympy.Reals
    return [] if is_free else [(f"{family} in {family.domain}", confined(family))]


def _growth(value: Any) -> float:
    is_fine = 0 < arrays.rounding(value) < 1e-5
    return math.sqrt(arrays.read(value, "a value in at=")[0].size) if is_fine else 1.0
