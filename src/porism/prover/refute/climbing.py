"""Climb in floats from an instance towards one that breaks its statement."""

import warnings
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from flint import fmpq

from porism.prover.bridges.arrays import Arrays, as_float
from porism.prover.bridges.grids import Array, Grid
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Unknown, rational
from porism.prover.refute.cells import MAX_LENGTH, Cell, Instance
from porism.prover.refute.functions import CLASSES
from porism.prover.refute.goals import is_endless
from porism.prover.refute.mending import Mender
from porism.prover.terms.core import INFINITY, RELATIONS, ZERO, Term, number, operands
from porism.prover.terms.definitions import unfold
from porism.prover.terms.logic import negate, span
from porism.prover.terms.recurrences import step_of
from porism.prover.terms.traversal import substitute

MAX_CELLS = 260
ITERATIONS = 40
SCATTERED = 3000
FLOAT_WORK = 6_000_000  # entries of arrays, in one evaluation
OPERATION = 450  # It takes as long as so many entries.
FAR = 1e3  # the margin of what no cell can change, and the largest value of a cell
ROOM = 1e-5  # kept from each boundary, so that a point survives rounding
STEP = 1e-7


def in_floats(instance: Instance, cells: list[Cell], batch: Array, arrays: Arrays) -> Evaluator:
    """The instance once for each column, in which the rows stand for these cells."""
    values: dict[Cell, Any] = {cell: as_float(value) for cell, value in instance.cells.items()}
    values |= dict(zip(cells, batch, strict=True))
    point: dict[Term, Any] = {}
    for x in instance.goal.variables:
        if x.op == "var":
            point[x] = values[x, ()]
            continue
        rows = {at: value for (y, at), value in values.items() if y is x and at is not None}
        if any(isinstance(index, Fraction) for at in rows for index in at):
            raise Unknown
        places = np.array(list(rows) or [(1,) * int(x.value)])
        shape = np.ptp(places, axis=0) + 1
        if shape.prod() > 100 * MAX_CELLS:
            raise Unknown
        elsewhere = values.get((x, None), 0.0)
        width = batch.shape[1:] if any(y is x for y, _ in cells) else ()
        entries = np.full((*shape, *width), elsewhere)
        for at, value in rows.items():
            entries[tuple(at - places.min(axis=0))] = value
        point[x] = Grid(entries, places.min(axis=0).tolist(), elsewhere)
    return arrays.at(point)


class _Floats(Arrays):
    """They run recurrences too, and count each operation as work."""

    def rounded(self, ev: Evaluator, term: Term, value: Array) -> Array:
        self.work -= OPERATION
        return value

    def otherwise(self, ev: Evaluator, term: Term) -> Any:
        if term.op != "iterate":
            return super().otherwise(ev, term)
        solution, index = term.args[0], np.asarray(ev.value(term.args[1]))[..., None, None]
        if np.any(index % 1 != 0) or index.max() > MAX_LENGTH:
            raise Unknown
        members = ((k, _member(ev, solution, int(k))) for k in np.unique(index))
        return sum(np.where(index == k, member, 0) for k, member in members)


def _member(ev: Evaluator, solution: Term, k: int) -> Array:
    system, t = solution.args
    recurrence = system.args[int(solution.value)]
    _, first, before = recurrence.args
    steps = range(int(first.value), k - int(recurrence.value) + 1)
    members = [ev.value(step_of(solution, number(at))) for at in steps]
    return members[-1] if members else ev.at(t, np.float64(k)).value(before)


class _Margins:
    """By how much formulas hold, in each column of a batch: negative where they fail."""

    def __init__(self, instance: Instance, moving: set[Term]) -> None:
        self.horizon, self.moving = instance.horizon, moving

    def each(self, formula: Term, at: Evaluator) -> Iterator[tuple[bool, Array]]:
        """Those of its relations that all must hold, and whether they are equations."""
        match formula.op, formula.args:
            case "and", parts:
                yield from (found for part in parts for found in self.each(part, at))
            case "use", _:
                yield from self.each(unfold(formula), at)
            case "forall", (body, *_):
                for inner, inside in self._pieces(formula, at):
                    for is_equation, margin in self.each(body, inner):
                        yield is_equation, np.where(inside, margin, 0 if is_equation else FAR)
            case "eq", (left, right):
                yield True, at.value(right) - at.value(left)
            case "meq", (left, right):
                yield from ((True, entry) for entry in _entries(at.value(right) - at.value(left)))
            case "mle" | "mlt", (left, right):
                gap = at.value(right) - at.value(left)
                yield from ((True, entry) for entry in _entries(np.triu(gap - gap.mT)))
                yield from ((False, value) for value in _eigenvalues(gap))
            case op, _ if op not in CLASSES:  # The goal has seen to those.
                yield False, self.of(formula, at, relative=False)

    def of(self, formula: Term, at: Evaluator, *, relative: bool) -> Array:
        if formula.op in CLASSES:
            return FAR
        if self.moving.isdisjoint(formula.free) and not is_endless(formula):
            return np.where(at.truths(formula).true, FAR, -FAR)
        match formula.op, formula.args:
            case "and" | "or", parts:
                margins = (self.of(part, at, relative=relative) for part in parts)
                return reduce(np.minimum if formula.op == "and" else np.maximum, margins)
            case "implies", (premise, conclusion):
                return self.of(Term("or", (negate(premise), conclusion)), at, relative=relative)
            case "use", _:
                return self.of(unfold(formula), at, relative=relative)
            case "forall" | "exists", (body, *_):
                sign, least = (1 if formula.op == "forall" else -1), FAR
                for inner, inside in self._pieces(formula, at):
                    margins = sign * self.of(body, inner, relative=relative)
                    least = np.minimum(least, np.where(inside, margins, FAR).min(axis=0))
                return sign * least
            case "mle" | "mlt", sides:
                low, high = map(at.value, sides)
                size = np.linalg.matrix_norm(low) + np.linalg.matrix_norm(high) + 1e-9
                return _eigenvalues(high - low)[0] / (size if relative else 1)
            case op, (left, right) if op in RELATIONS:
                gap = at.value(right) - at.value(left)
                if relative:
                    sizes = [abs(at.value(part)) for part in operands("add", left, right)]
                    is_sign = len(sizes) == 2 and ZERO in formula.args  # then only ±1 is left
                    gap = gap / (sum(sizes) + (1 if is_sign else 1e-9))
                return {"eq": -abs(gap), "ne": abs(gap)}.get(op, gap)
        return np.where(at.truths(formula).true, FAR, -FAR)

    def _pieces(self, quantifier: Term, at: Evaluator) -> Iterator[tuple[Any, Array]]:
        _, x, domain = quantifier.args
        if domain.name in ("Naturals", "Naturals0"):
            domain = span(int(domain.name == "Naturals"), self.horizon + 2)
        if domain.op == "range":
            ends = substitute(domain, {INFINITY: number(self.horizon + 2)}).args
            yield from at.scopes(x, *ends[:2])


def _entries(matrix: Array) -> list[Array]:
    return [matrix[..., i, j] for i, j in np.ndindex(matrix.shape[-2:])]


def _eigenvalues(matrix: Array) -> Array:
    """Of its symmetric part, along the first axis."""
    return np.moveaxis(np.linalg.eigvalsh(np.nan_to_num(matrix + matrix.mT) / 2), -1, 0)


def climbed(instance: Instance, *, scattering: bool = False, then: int = 0) -> Iterator[Instance]:
    """Roundings of the place where a climb ends, if the statement seems to fail there.

    If not, that place at the length `then`: what comes close in few steps may fail in many.
    """
    from scipy.optimize import minimize

    goal = instance.goal
    instance.evaluator().truth(goal.statement)  # This draws what it reads.
    read = Mender(instance.copy(), gently=True).cells_read()
    cells = [c for c in instance.cells if c[0] not in goal.integers and (c in read or c[1] == ())]
    if not 0 < len(cells) <= MAX_CELLS:
        return
    margins = _Margins(instance, {x for x, _ in cells})
    heights: list[float] = []  # the least margin so far; only a climb that gains may overdraw

    @lru_cache(maxsize=2)
    def measured(place: bytes) -> list[tuple[Array, Array]]:
        """The objective, the equations and the inequalities, each with its derivatives."""
        budget.check()
        x = np.frombuffer(place)
        batch = x[:, None] + STEP * np.eye(len(x), len(x) + 1, 1)
        at = in_floats(instance, cells, batch, arrays := _Floats(work=FLOAT_WORK))
        objective = margins.of(goal.statement, at, relative=True)
        found = [pair for h in goal.constraints for pair in margins.each(h, at)]
        groups = [[objective], *([m for is_eq, m in found if is_eq is k] for k in (True, False))]
        instance.effort.left -= 5 * len(x) + (FLOAT_WORK - arrays.work) // 150
        heights.append(min(float(np.ravel(objective)[0]), *heights[-1:], FAR))
        is_nearing = heights[-1] < 0 or (len(heights) > 5 and heights[-1] < 0.8 * heights[-6])
        if instance.effort.left < instance.effort.floor and not is_nearing:
            raise Unknown
        return [_with_slopes(group, len(x) + 1) for group in groups]

    def part(which: int, kept: Any, room: float = 0.0) -> dict[str, Any]:
        return {
            "fun": lambda x: measured(x.tobytes())[which][0][kept] - room,
            "jac": lambda x: measured(x.tobytes())[which][1][kept],
        }

    start = np.clip([as_float(instance[cell]) for cell in cells], -FAR, FAR)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        try:
            start = _best_of_many(instance, cells, margins, start) if scattering else start
            first = measured(start.tobytes())
            live = [np.flatnonzero(slopes.any(axis=1)) for _, slopes in first]
            live[1] = live[1][_independent(first[1][1][live[1]])]
            if not len(live[0]) or len(live[1]) >= len(cells) or len(live[2]) > 4 * MAX_CELLS:
                return
            constraints = [{"type": "eq", **part(1, live[1])}] * bool(len(live[1]))
            constraints += [{"type": "ineq", **part(2, live[2], ROOM)}] * bool(len(live[2]))
            end = minimize(
                **part(0, 0),
                x0=start,
                method="SLSQP",
                bounds=[(-FAR, FAR)] * len(cells),
                constraints=constraints,
                options={"maxiter": ITERATIONS, "ftol": 1e-9},
            )
        except Unknown:
            return
    fails = end.fun < -1e-9
    if np.isfinite(end.x).all() and (fails or then > instance.length):
        for digits in (2, 4, 8) if fails else (4,):
            rounded = instance.copy()
            rounded.cells.update(zip(cells, (_rounded(x, digits) for x in end.x), strict=True))
            rounded.cells.update({(n, ()): fmpq(then) for n in goal.sizes if not fails})
            yield rounded


def _best_of_many(instance: Instance, cells: list[Cell], margins: _Margins, start: Array) -> Array:
    """A better start, for a statement with many valleys. Only a few cells can be scattered so."""
    if len(cells) > 8:
        return start
    pick = np.random.default_rng(instance.effort.random.getrandbits(32))
    reach = pick.choice([1, 10, FAR], size=(len(cells), 1))
    batch = np.where(start < 0, -1, 1)[:, None] * reach * pick.random((len(cells), SCATTERED))
    at = in_floats(instance, cells, batch, arrays := _Floats(work=FLOAT_WORK))
    score = margins.of(instance.goal.statement, at, relative=True) + np.zeros(SCATTERED)
    for hypothesis in instance.goal.constraints:
        score = np.where(margins.of(hypothesis, at, relative=False) >= 0, score, np.nan)
    instance.effort.left -= 500 + (FLOAT_WORK - arrays.work) // 150
    return start if np.isnan(score).all() else batch[:, np.nanargmin(score)]


def _independent(slopes: Array) -> Array:
    """The places of as many rows as their rank. The solver fails on an equation that is idle."""
    from scipy.linalg import qr

    if len(slopes) < 2:
        return np.arange(len(slopes))
    triangle, order = qr(slopes.T, mode="r", pivoting=True)
    sizes = abs(np.diag(triangle))
    return np.sort(order[: np.count_nonzero(sizes > 1e-5 * sizes[0])])


def _with_slopes(margins: list[Array], width: int) -> tuple[Array, Array]:
    rows = [np.broadcast_to(m, (*np.shape(m)[:-1], width)).reshape(-1, width) for m in margins]
    stacked = np.concatenate([np.zeros((0, width)), *rows])
    slopes = (stacked[:, 1:] - stacked[:, :1]) / STEP
    values = np.nan_to_num(stacked[:, 0], nan=FAR, posinf=FAR, neginf=-FAR)
    return values, np.nan_to_num(slopes, posinf=0, neginf=0)


def _rounded(value: float, digits: int) -> fmpq:
    return rational(Fraction(f"{value:.{digits}g}"))
