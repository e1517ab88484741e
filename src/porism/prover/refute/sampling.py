"""Points that meet the hypotheses, drawn where statements tend to fail.

A point starts from simple, tiny or huge values. Variables then jump onto or beside landmarks:
boundaries, poles, kinks and places of equality. Failed hypotheses are repaired by the same jumps.
"""

import math
import random
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from porism.prover.bridges.complexes import PRINCIPAL
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, Value, fraction, rational
from porism.prover.refute.draws import SMALL
from porism.prover.refute.solving import zeros
from porism.prover.terms.core import BINDERS, FALSE, ONE, PI, RELATIONS, Term, number
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.traversal import free_variables, substitute, subterms

Point = dict[Term, Term]

_REPAIRS = 25
SWEEP = 1000


def values(point: Mapping[Term, Term]) -> dict[Term, Value]:
    return {x: _value(constant) for x, constant in point.items()}


def _value(constant: Term) -> Value:
    if constant.is_number:
        return rational(constant.value)
    return Evaluator({}, PRINCIPAL).value(constant)


@lru_cache(maxsize=2000)
def landmarks(formula: Term, *, critical: bool = False) -> tuple[tuple[Term, Term], ...]:
    """Pairs of a variable and a value, in terms of the others, at which something happens."""
    expressions: list[Term] = []
    for term in subterms(formula):
        if term.op in RELATIONS or term.op == "max":
            expressions.append(term.args[0] - term.args[1])
        elif term.op == "pow":
            expressions.append(term.args[0])
        elif term.op in ("log", "asin"):
            expressions += [term.args[0] + shift for shift in (0, -1, 1)]
        elif term.op not in ("add", "mul", "and", "or", "not", "implies", "ite", *BINDERS):
            expressions += term.args
        if term.op in ("sin", "cos"):
            angles = (1, 2, 3, 4, 6, -1, -2, -4) if critical else ()
            expressions += [term, *(term.args[0] - PI / n for n in angles)]
    found: list[tuple[Term, Term]] = []
    for expression in dict.fromkeys(expressions):
        if expression.size < 400:
            with budget.allow(0.1):
                for x in free_variables(expression):
                    found += [(x, root) for root in zeros(expression, x)]
                    if critical and smooth(expression, x) is not FALSE:
                        found += [(x, root) for root in zeros(derivative(expression, x), x)]
            budget.check()
    return tuple(dict.fromkeys(found))


class Sampler:
    on_boundary = 0.2  # The chance that a weak inequality is repaired to an equation.

    def __init__(self, hypotheses: Iterable[Term], target: Term, *, critical: bool = False) -> None:
        self.hypotheses = conjuncts(*hypotheses)
        self.variables = free_variables(target, *self.hypotheses)
        self.integers = {h.args[0] for h in self.hypotheses if h.op == "integer"}
        self.landmarks = [*landmarks(target, critical=critical)]
        self.landmarks += [mark for h in self.hypotheses for mark in landmarks(h)]
        self.random = random.Random(0)
        self._touched_by = {
            x: {position for position, h in enumerate(self.hypotheses) if x in h.free}
            for x in self.variables
        }

    def points(self, count: int) -> Iterator[Point]:
        """Try `count` times, simple points first. No hypothesis is known to fail at any of them."""
        seen = set()
        for attempt in range(count if self.variables else 1):
            budget.check()
            wildness = min(attempt / 60, 1)
            point = {x: self._fit(x, self._draw(wildness)) for x in self.variables}
            while self.landmarks and attempt > 5 and self.random.random() < 0.5:
                self._jump(point, *self.random.choice(self.landmarks), wildness, exactly=0.6)
            if self.repair(point, wildness) and (key := tuple(point.values())) not in seen:
                seen.add(key)
                yield point

    def visits(self) -> Iterator[Point]:
        """Each landmark in turn, from a few starting points."""
        for base in list(self.points(12))[:3]:
            for mark in self.landmarks:
                budget.check()
                point = dict(base)
                self._jump(point, *mark, wildness=1, exactly=1)
                if self.repair(point):
                    yield point

    def sweeps(self) -> Iterator[Point]:
        """Count each integer variable up from 0, with the others held at simple values."""
        for base in list(self.points(12))[:1]:
            for value in range(SWEEP):
                for n in (x for x in self.variables if x in self.integers):
                    budget.check()
                    yield base | {n: number(value)}

    def near(self, suspects: Iterable[Point]) -> Iterator[Point]:
        """Each suspect, completed to all variables, and mended or moved onto landmarks."""
        for suspect in suspects:
            budget.check()
            point = {x: self._fit(x, suspect.get(x, ONE).value) for x in self.variables}
            yield point
            for mark in [None, *self.landmarks[:8]]:
                moved = dict(point)
                if mark is not None:
                    self._jump(moved, *mark, wildness=1, exactly=1)
                if self.repair(moved) and moved != point:
                    yield moved

    def repair(self, point: Point, wildness: float = 1) -> bool:
        here: dict[Term, Value] = {}
        moved, doubtful = list(point), set(range(len(self.hypotheses)))
        for _ in range(_REPAIRS):
            try:
                here |= {x: _value(point[x]) for x in moved}
            except (Undefined, Unknown):
                return False
            broken = self._first_broken(Evaluator(here), doubtful)
            if broken is None or not free_variables(broken):
                return broken is None
            marks = landmarks(broken)
            if marks and broken.op != "integer" and self.random.random() < 0.9:
                exactly = {"eq": 1, "lt": 0, "ne": 0, "or": 0.5}.get(broken.op, self.on_boundary)
                x, landmark = self.random.choice(marks)
                self._jump(point, x, landmark, wildness, exactly, broken, here)
            else:
                x = self.random.choice(free_variables(broken))
                point[x] = self._fit(x, self._draw(wildness))
            moved = [x]
            doubtful |= self._touched_by[x]
        return False

    def _first_broken(self, evaluator: Evaluator, doubtful: set[int]) -> Term | None:
        """Hypotheses that pass leave `doubtful`, so that a repair rechecks only what it moved."""
        for position in sorted(doubtful):
            if evaluator.truth(self.hypotheses[position]) in (Truth.FALSE, Truth.UNDEFINED):
                return self.hypotheses[position]
            doubtful.remove(position)
        return None

    def _fit(self, x: Term, value: Fraction) -> Term:
        if x in self.integers:
            return number(self.random.choice((math.floor, math.ceil))(value))
        return number(value)

    def _draw(self, wildness: float) -> Fraction:
        pick = self.random
        if pick.random() > 0.75 * wildness:
            return Fraction(pick.choice(SMALL[: 4 + int(24 * wildness)]))
        side = pick.choice((1, 1, -1))
        if pick.random() < 0.55:
            return side * Fraction(pick.randint(1, 60), pick.choice((1, 5, 10, 10, 20, 50)))
        decades = pick.choice((2, 2, 4, 9, 30))
        return side * pick.choice((1, 2, 5)) * Fraction(10) ** pick.randint(-decades, decades)

    def _jump(
        self,
        point: Point,
        x: Term,
        landmark: Term,
        wildness: float,
        exactly: float,
        mending: Term | None = None,
        here: dict[Term, Value] | None = None,
    ) -> None:
        try:
            here = here or values(point)
            value = Evaluator(here).real(landmark)
            centre = fraction(value)
        except (Undefined, Unknown):
            return
        if max(abs(centre.numerator), centre.denominator).bit_length() > 2000:
            return
        is_rational = isinstance(value, fmpq)
        if self.random.random() < exactly:
            exact = substitute(landmark, point)
            keep_exact = not is_rational and x not in self.integers and exact.size < 100
            point[x] = exact if keep_exact else self._fit(x, centre)
            return
        step = self._draw(wildness) or Fraction(1)
        if centre and self.random.random() < 0.5:
            step = centre * step / (1 + abs(step))
        if not is_rational:
            centre = centre.limit_denominator(int(100 / abs(step)) + 100)
        for offset in (step, -step):
            point[x] = self._fit(x, centre + offset)
            moved = Evaluator(here | {x: rational(point[x].value)})
            if mending is None or moved.truth(mending) is Truth.TRUE:
                return


class GenericSampler(Sampler):
    """Values of moderate size, which avoid every landmark that an equation does not force."""

    on_boundary = 0

    def points(self, count: int) -> Iterator[Point]:
        self.landmarks = []
        return super().points(count)

    def _draw(self, wildness: float) -> Fraction:
        pick = self.random
        size = Fraction(pick.randint(10, 100 if pick.random() < 0.6 else 250), 101)
        return size if pick.random() < 0.85 else -size
