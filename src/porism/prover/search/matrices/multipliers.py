"""Find weights with which known facts and squares add up to a goal, for symbolic parameters.

This is the dual of a performance-estimation problem (Drori and Teboulle 2014). A numerical solver
cannot return rational functions, so it is only asked which exact equations the weights can obey:
that one vanishes, or that a minor of the Gram matrix does. Each removes an unknown, until none is
left. The caller must still prove the signs of the weights.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from math import prod

from flint import fmpq

from porism.prover.oracles import budget
from porism.prover.oracles.values import rational
from porism.prover.search.matrices.fields import Field, Polynomial, Quotient
from porism.prover.search.matrices.pencils import CONSTANT, Affine, Pencil, Sample, combined
from porism.prover.terms.core import ONE, Term

MAX_UNKNOWNS = 600
MAX_LEFT = 8  # Unknowns that may be left when minors are factored.
MAX_GUESSES = 40
MAX_ROUNDS = 4

Rows = list[list[Quotient]]


@dataclass(frozen=True)
class Question:
    """Is `gap` nonnegative, given what is zero, nonnegative and positive semidefinite?"""

    gap: Term
    zero: Sequence[Term]
    nonnegative: Sequence[Term]  # The weights of the first are the first to be dropped.
    grams: Sequence[Sequence[Sequence[Term]]]  # The lower triangle of each.

    def terms(self) -> list[Term]:
        entries = (entry for gram in self.grams for row in gram for entry in row)
        return [self.gap, *self.zero, *self.nonnegative, *entries]


@dataclass(frozen=True)
class Weights:
    zero: list[Term]
    nonnegative: list[Term]
    squares: list[list[tuple[Term, list[Term]]]]  # For each Gram matrix G: w and v of each w·vᵀGv.


class Multipliers:
    """`is_safe` tells whether one may divide by a term."""

    def __init__(
        self, question: Question, varies: Callable[[Term], bool], is_safe: Callable[[Term], bool]
    ) -> None:
        self.field = Field(question.terms(), varies, MAX_LEFT)
        self._question, self._is_safe = question, is_safe

    def found(self, samples: Sequence[Sequence[Fraction]]) -> Weights | None:
        """Weights that are nonnegative at each sample of `field.parameters`."""
        points: list[Sample] = [[*map(rational, at), *[fmpq(0)] * MAX_LEFT] for at in samples]
        start, chosen = self._pencil(), points[:2]
        if start is None or not points or not _is_feasible(start, points[:6]):
            return None
        for _ in range(MAX_ROUNDS):
            if (pencil := self._determined(start, chosen)) is None:
                return None
            missed = next((point for point in points if pencil.solution(point) is None), None)
            if missed is None:
                return self._weights(pencil)
            chosen.insert(0, missed)
        return None

    def _pencil(self) -> Pencil | None:
        """All weights for which the two sides agree."""
        question, field = self._question, self.field
        places = [(b, i, j) for b, g in enumerate(question.grams) for i, j in _lower(len(g))]
        columns = [*question.zero, *question.nonnegative]
        columns += (question.grams[b][i][j] * (1 if i == j else 2) for b, i, j in places)
        if len(columns) > MAX_UNKNOWNS:
            return None
        rows: dict[Term, Affine] = {}
        for key, term in [(CONSTANT, -question.gap), *enumerate(columns)]:
            for monomial, value in field.monomials(term).items():
                rows.setdefault(monomial, {})[key] = value
        unknowns = ({key: field.one} for key in range(len(columns)))
        free, signed = (
            list(islice(unknowns, len(p))) for p in (question.zero, question.nonnegative)
        )
        blocks = [[list(islice(unknowns, len(row))) for row in gram] for gram in question.grams]
        # The rows ride along in `free`, so that each is solved with the earlier ones put in.
        pencil: Pencil | None = Pencil([*free, *rows.values()], signed, blocks)
        while pencil is not None and len(pencil.free) > len(free):
            budget.check()
            pencil = pencil.where_zero(pencil.free.pop())
        return pencil

    def _determined(self, pencil: Pencil, points: list[Sample]) -> Pencil | None:
        for place in _by_preference(pencil):
            pencil = _narrowed(pencil, [list(pencil.constrained())[place]], points) or pencil
        while unknowns := pencil.unknowns():
            guesses = (self._from_minors(pencil, unknowns), self._by_rounding(pencil, points))
            narrower = (_narrowed(pencil, islice(found, MAX_GUESSES), points) for found in guesses)
            if (better := next(filter(None, narrower), None)) is None:
                return None
            pencil = better
        return pencil

    def _from_minors(self, pencil: Pencil, unknowns: list[int]) -> Iterator[Affine]:
        """Equations that make a minor vanish, or make it greatest."""
        if len(unknowns) > MAX_LEFT:
            return
        names = dict(zip(unknowns, map(self.field.of, self.field.spares), strict=False))
        seen: list[Polynomial] = []
        for block in pencil.blocks:
            for minor in _minors(self._rows(block, names)):
                slopes = (minor.derivative(self._place(k)) for k in range(len(unknowns)))
                for factor, _ in (f for p in (minor, *slopes) for f in p.factor()[1]):
                    if factor not in seen:
                        seen.append(factor)
                        yield from self._as_affine(factor, unknowns)

    def _place(self, spare: int) -> int:
        return len(self.field.parameters) + spare

    def _as_affine(self, polynomial: Polynomial, unknowns: list[int]) -> Iterator[Affine]:
        if max(sum(powers[self._place(0) :]) for powers in polynomial.monoms()) == 1:
            slopes = [polynomial.derivative(self._place(k)) for k in range(len(unknowns))]
            rest = polynomial - sum(s * t for s, t in zip(slopes, self.field.spares, strict=False))
            pairs = zip([*unknowns, CONSTANT], [*slopes, rest], strict=True)
            yield {key: self.field.of(value) for key, value in pairs if not value.is_zero()}

    def _by_rounding(self, pencil: Pencil, points: list[Sample]) -> Iterator[Affine]:
        """Equations that set an unknown to a simple multiple of a product of parameters."""
        solutions = [pencil.solution(point) or {} for point in points]
        field, key = self.field, pencil.unknowns()[0]
        generators = [field.of(g) for g in field.ring.gens()[: len(field.parameters)]][:4]
        choices = ([field.one, g, field.one / g] for g in generators)
        scored = []
        for factors in product(*choices):
            unit = prod(factors, start=field.one)
            if all(unit.top(*p) and unit.bottom(*p) for p in points):
                pairs = zip(solutions, points, strict=True)
                ratios = [found.get(key, 0) / float(unit.at(point)) for found, point in pairs]
                spread = (max(ratios) - min(ratios)) / (max(map(abs, ratios)) + 1e-9)
                scored.append((spread, sum(ratios) / len(ratios), unit))
        for _, ratio, unit in sorted(scored, key=lambda entry: entry[0])[:6]:
            for value in dict.fromkeys(Fraction(ratio).limit_denominator(10**k) for k in range(4)):
                yield combined({key: field.one}, field.of(rational(-value)), {CONSTANT: unit})

    def _rows(self, block: list[list[Affine]], values: dict[int, Quotient]) -> Rows:
        size = range(len(block))
        lower = [[self._value(form, values) for form in row] for row in block]
        return [[lower[max(i, j)][min(i, j)] for j in size] for i in size]

    def _value(self, form: Affine, values: dict[int, Quotient]) -> Quotient:
        """An unknown without a value is 0."""
        known = (form[key] * values[key] for key in form if key in values)
        return sum(known, start=form.get(CONSTANT, self.field.zero))

    def _weights(self, pencil: Pencil) -> Weights:
        free, signed = (
            [self.field.term(self._value(form, {})) for form in forms]
            for forms in (pencil.free, pencil.signed)
        )
        return Weights(free, signed, [self._squares(self._rows(b, {})) for b in pencil.blocks])

    def _squares(self, rows: Rows) -> list[tuple[Term, list[Term]]]:
        """LDLᵀ, with pivots that are known not to vanish where there is a choice."""

        def cost(i: int) -> tuple[int, int]:
            divisors = (self.field.of((entry / rows[i][i]).bottom) for entry in rows[i])
            terms = {self.field.term(divisor) for divisor in divisors} - {ONE}
            return sum(not self._is_safe(term) for term in terms), rows[i][i].size

        found = []
        while places := [i for i, row in enumerate(rows) if row[i]]:
            i = min(places, key=cost)
            vector = [self.field.term(entry / rows[i][i]) for entry in rows[i]]
            found.append((self.field.term(rows[i][i]), vector))
            rows = _eliminated(rows, i)
        return found


def _lower(size: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(size) for j in range(i + 1)]


def _by_preference(pencil: Pencil) -> list[int]:
    """Places in `constrained`: the weights of facts, then diagonal entries, then the others."""
    is_outside = [False] * len(pencil.signed)
    is_outside += (i != j for block in pencil.blocks for i, j in _lower(len(block)))
    return sorted(range(len(is_outside)), key=is_outside.__getitem__)


def _is_feasible(pencil: Pencil, points: Iterable[Sample]) -> bool:
    return all(pencil.solution(point) is not None for point in points)


def _narrowed(pencil: Pencil, equations: Iterable[Affine], points: list[Sample]) -> Pencil | None:
    """The pencil under the first of the equations that it can bear."""
    for equation in equations:
        narrower = pencil.where_zero(equation) if equation else None
        narrower = narrower and _without_idle_rows(narrower)
        if narrower is not None and _is_feasible(narrower, points):
            return narrower
    return None


def _without_idle_rows(pencil: Pencil | None) -> Pencil | None:
    """Where a semidefinite matrix has 0 on the diagonal, the whole row is 0."""
    while pencil is not None:
        idle = (
            block[i][j]
            for block in pencil.blocks
            for i, j in _lower(len(block))
            if block[i][j] and not (block[i][i] and block[j][j])
        )
        if (entry := next(idle, None)) is None:
            break
        pencil = pencil.where_zero(entry)
    return pencil


def _eliminated(rows: Rows, i: int) -> Rows:
    budget.check()
    return [
        [
            a - row[i] / rows[i][i] * b if row[i] and b else a
            for a, b in zip(row, rows[i], strict=True)
        ]
        for row in rows
    ]


def _minors(rows: Rows) -> Iterator[Polynomial]:
    """The numerators of the entries at each step of an elimination, the last step's first."""
    steps = []
    while places := [i for i, row in enumerate(rows) if row[i]]:
        steps.append([rows[i][j].top for i, j in _lower(len(rows)) if rows[i][j]])
        rows = _eliminated(rows, min(places, key=lambda i: rows[i][i].size))
    for step in reversed(steps):
        yield from step
