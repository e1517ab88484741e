"""The attack on any plain statement: about numbers, families, laws, matrices or functions.

It proposes points, each a closed term for every variable: first some that meet the hypotheses, then
counterexamples. The same statement always gets the same points.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import cycle, islice
from statistics import fmean
from typing import NamedTuple

from flint import fmpq

from porism.prover.oracles import budget
from porism.prover.oracles.values import Truth, Undefined, Unknown, fraction, rational
from porism.prover.refute.cells import Effort, Exhausted, Instance, Point
from porism.prover.refute.climbing import climbed
from porism.prover.refute.draws import SMOOTH, STYLES
from porism.prover.refute.entries import MAX_ENTRIES, in_entries, prepared
from porism.prover.refute.explaining import at, why
from porism.prover.refute.goals import Goal
from porism.prover.refute.judging import FAILURES, Judge, has_endless
from porism.prover.refute.mending import Mender
from porism.prover.refute.sampling import Sampler, values
from porism.prover.refute.shrinking import Shrinker
from porism.prover.refute.special import special_cases
from porism.prover.terms.core import TRUE, Term, number
from porism.prover.terms.logic import negate
from porism.prover.terms.traversal import substitute, unknowns

INSTANCES = 300
SHORT, FURTHER = 6, 24
LENGTHS = (2, 3, 60, 1, 4, 8, 2, 3, 16, 2, 3, 4, 6, 120, 1, 2, 3, 5, 12, 30)
# In operations, of which about 150,000 take a second.
SMALL_EFFORT = 80_000
CLIMBING_EFFORT = 300_000
SHRINKING_EFFORT = 150_000
AIMING_EFFORT = 6_000  # for one instance
SHRINKING_SECONDS = 2.0
# So many points may be proposed as examples, and so many whose hypotheses only a proof can confirm.
PROPOSALS = 4


class Find(NamedTuple):
    fails: bool  # if not, it only meets the hypotheses
    point: Callable[[], Point]  # A counterexample is shrunk first, which takes time of its own.


class Attack:
    def __init__(self, hypotheses: Sequence[Term], statement: Term) -> None:
        self.hypotheses, self.statement = hypotheses, statement
        self.goal = Goal.of(hypotheses, statement)
        self.tried = 0
        self.met = 0  # different instances that met the hypotheses, and on which it was evaluated
        self.doubt = ""  # where it has no real value, and holds in sympy's complex reading
        self.models: list[Instance] = []  # They meet the hypotheses, as far as they are read.
        # An instance has many entries, or runs a method for many steps.
        iterates = any(x.op == "sequence" for x in self.goal.variables)
        self._weight = 5 if iterates else 2 if self.goal.has_matrices else 1
        self._free = set(unknowns(statement, *hypotheses))
        self._effort, self._judge = Effort(0), Judge()
        self._seen: set[object] = set()
        self._examples: list[Instance] = []
        self._proposed = Counter[tuple[bool, bool]]()  # by sure hypotheses, and by failure
        self._cases: dict[tuple[Term, ...], Iterator[Goal]] = {}  # by the sizes of the matrices
        self._costs, self._affordable = dict[int, int](), 0  # of one evaluation, by its length
        self._lengths = cycle(LENGTHS) if self.goal.has_matrices else iter(LENGTHS)
        self._turn = 0

    @cached_property
    def obstacle(self) -> str:
        """Why no instance can be shown to meet the hypotheses, if that is plain from their form."""
        for hypothesis in self.goal.constraints:
            part = hypothesis
            while part.op == "forall":
                if part.args[1].op not in ("var", "matrix"):
                    return f"no instance can be checked against {str(hypothesis)[:120]}"
                part = part.args[0]
        shapes = (x.args for x in self.goal.variables if x.op in ("matrix", "sequence"))
        if any(rows.value * columns.value > MAX_ENTRIES for rows, columns in shapes):
            return f"a matrix has more than {MAX_ENTRIES} entries"
        return ""

    def sampler(self, *, critical: bool = False) -> Sampler:
        return Sampler(self.goal.hypotheses, self.goal.statement, critical=critical)

    def sampled(self, count: int, closer_looks: int) -> Iterator[Find]:
        """This and the next three are for a formula in a few numbers."""
        return self.at(self.sampler().points(count), closer_looks)

    def on_landmarks(self) -> Iterator[Find]:
        return self.at(self.sampler(critical=True).visits(), closer_looks=20)

    def swept(self) -> Iterator[Find]:
        return self.at(self.sampler().sweeps(), closer_looks=5)

    def near(self, suspects: Iterable[Point]) -> Iterator[Find]:
        return self.at(self.sampler().near(map(_rounded, suspects)), closer_looks=15)

    def at(self, points: Iterable[Point], closer_looks: int) -> Iterator[Find]:
        self._judge.closer_looks = closer_looks
        for point in points:
            self.tried, self._effort.left = self.tried + 1, CLIMBING_EFFORT
            instance = self._blank(self.goal, plainly=True)
            instance.cells = {(x, ()): rational(c.value) for x, c in point.items() if c.is_number}
            instance.irrationals = {x: c for x, c in point.items() if not c.is_number}
            with suppress(Undefined, Unknown, Exhausted):
                yield from self._judged(instance)

    def small(self, effort: int = SMALL_EFFORT) -> Iterator[Find]:
        """Exact instances of short lengths: fresh, near an earlier one, or aimed to fail."""
        return self._with_effort(effort, self._small(), gently=False)

    def climbing(self, effort: int = CLIMBING_EFFORT) -> Iterator[Find]:
        """For bounds that fail only narrowly, or only at lengths up to 100."""
        return self._with_effort(effort, self._climbs() if self.goal.may_fail else (), gently=True)

    def _with_effort(
        self, effort: int, instances: Iterable[Instance], *, gently: bool
    ) -> Iterator[Find]:
        effort *= self._weight
        self._effort.left, self._judge.closer_looks, self._affordable = effort, 0, effort // 8
        with suppress(Exhausted):
            for instance in instances:
                budget.check()
                self.tried, self._turn = self.tried + 1, self._turn + 1
                left = self._effort.left
                if Mender(instance, gently=gently).mend(instance.goal.constraints):
                    yield from self._judged(instance)
                elif not self._examples:  # Hypotheses that are hard to meet are easiest when short.
                    self._note_cost(instance, left)

    def _small(self) -> Iterator[Instance]:
        pick = self._effort.random
        for goal in islice(self._goals(), INSTANCES):
            turn = self._turn
            if self._examples and turn > 12 and pick.random() < 0.35:
                instance = self._neighbour(pick.choice(self._examples))
            else:
                longest = min(1 + turn // 4, 4 if turn < 80 else SHORT)
                if goal.has_matrices and pick.random() < min(turn / 30, 0.4):
                    longest = 16  # Its sizes count steps and powers, and no rows.
                instance = self._fresh(goal, self._within_means(longest), plainly=turn < 4)
            goal = instance.goal
            if turn % 3 == 2 and goal.may_fail and "mean" not in goal.statement.ops:
                target = pick.choice(goal.conditions) if turn % 2 and goal.conditions else None
                with self._effort.at_most(AIMING_EFFORT):
                    Mender(instance).mend([*goal.constraints, negate(target or goal.statement)], 2)
            yield instance
            is_done = not goal.may_fail and self._proposed[True, False] > 0
            if is_done or not (goal.variables or self.goal.dimensions):
                return

    def _note_cost(self, instance: Instance, left_before: int) -> None:
        if instance.goal.sizes and not self._is_sampled(instance):
            length = round(fmean(abs(float(instance[x, ()])) for x in instance.goal.sizes))
            self._costs[length] = left_before - self._effort.left

    def _within_means(self, length: int) -> int:
        """The greatest length up to this one whose evaluation should be affordable."""
        while length > 2:
            known = max((each for each in self._costs if 0 < each <= length), default=length)
            cost = self._costs.get(known, 0) * (length / known) ** self.goal.degree
            if cost <= self._affordable:
                break
            length -= 1
        return length

    def _climbs(self) -> Iterator[Instance]:
        pick = self._effort.random
        for goal, length in zip(self._goals(), self._lengths, strict=False):
            longest = self._within_means(length)
            # Where no short instance has met the hypotheses, only a longer one is new.
            for turn in range(6 if self._examples or longest > SHORT else 0):
                start = self._fresh(goal, longest, shortest=longest - longest // 3)
                if goal.has_matrices and self._examples and turn == 2:
                    start = pick.choice(self._examples).copy()
                start.styles = dict.fromkeys(goal.variables, pick.choice(SMOOTH))
                if Mender(start).mend(goal.constraints):
                    yield start
                    if goal.has_slack:
                        then = (
                            self._within_means(FURTHER) if goal.has_matrices and goal.sizes else 0
                        )
                        yield from climbed(start, scattering=pick.random() < 0.6, then=then)
                    break
                self.tried += 1
                if self._effort.left < 0:
                    return

    def _goals(self) -> Iterator[Goal]:
        """The special cases in turn, the first every other time, while effort is left."""
        while not self.obstacle and self._effort.left >= 0:
            if (sizes := self._sizes()) not in self._cases:
                cases = list(self._special_cases(sizes))
                turns = [goal for other in cases[1:] for goal in (cases[0], other)]
                self._cases[sizes] = cycle(turns or cases)
            if goal := next(self._cases[sizes], None):
                yield goal
            else:
                self._effort.left -= 1000

    def _special_cases(self, sizes: tuple[Term, ...]) -> Iterator[Goal]:
        if not self.goal.has_matrices:
            return special_cases(self.goal)
        given = dict(zip(self.goal.dimensions, sizes, strict=True))
        return (case for goal in self._prepared for case in in_entries(goal, given))

    @cached_property
    def _prepared(self) -> list[Goal]:
        return prepared(self.goal)

    @cached_property
    def _on_sizes(self) -> Goal:
        own = (h for h in self.goal.hypotheses if h.free <= {*self.goal.dimensions})
        return Goal(tuple(own), TRUE)

    def _sizes(self) -> tuple[Term, ...]:
        """Of the matrices: small at first, and within the hypotheses on sizes alone."""
        if not self.goal.dimensions:
            return ()
        pick, instance = self._effort.random, self._blank(self._on_sizes, plainly=True)
        largest = 1 if self._turn < 3 else 2 if self._turn < 20 else 4
        if self._turn > 60 and pick.random() < 0.05:
            largest = 12
        # Only on the line does a function have kinks, and those make most worst cases.
        on_the_line = 0.7 if any(node.op == "grad" for node in self.goal.nodes) else 0.25
        for n in self.goal.dimensions:
            size = max(pick.randint(1, largest), pick.randint(1, largest))
            instance.cells[n, ()] = fmpq(1 if pick.random() < on_the_line else size)
        Mender(instance).mend(self._on_sizes.constraints)
        return tuple(number(fraction(instance[n, ()])) for n in self.goal.dimensions)

    def _blank(self, goal: Goal, *, plainly: bool) -> Instance:
        pick = self._effort.random
        styles = {x: pick.choice(STYLES[:2] if plainly else STYLES) for x in goal.variables}
        wildness = min(self._turn / 60, 1) * (self._turn % 4 > 0)
        return Instance(goal, self._effort, styles, wildness=wildness)

    def _fresh(
        self, goal: Goal, longest: int, shortest: int = 1, *, plainly: bool = False
    ) -> Instance:
        instance, pick = self._blank(goal, plainly=plainly), self._effort.random
        may_be_empty = shortest == 1 and self._turn > 40 and pick.random() < 0.1
        for x in goal.sizes:
            instance.cells[x, ()] = fmpq(pick.randint(shortest - may_be_empty, longest))
        return instance

    def _neighbour(self, example: Instance) -> Instance:
        instance, pick = example.copy(), self._effort.random
        for cell in pick.sample(list(instance.cells), min(len(instance.cells), 2)):
            instance.cells.update(instance.redrawn(cell, pick.choice(STYLES)))
        return instance

    def _judged(self, instance: Instance) -> Iterator[Find]:
        goal, left = instance.goal, self._effort.left
        if (given := self._judge.hypotheses(instance)) in FAILURES:
            return
        checked = len(instance.cells)
        found = self._judge.conclusion(instance) if goal.may_fail else Truth.UNKNOWN
        if len(instance.cells) > checked and not instance.is_in_domains:
            return  # An entry that only the conclusion reads has just been drawn.
        self._note_cost(instance, left)
        key = (goal, frozenset(instance.cells.items()), *instance.irrationals.items())
        if found in FAILURES and self._judge.is_disputed(instance):
            point = self._point(instance)
            self.doubt = self.doubt or f"{at(point)}{why(self.statement, point)}"
            found = Truth.UNKNOWN
        if key not in self._seen:
            self._seen.add(key)
            self.met += given is Truth.TRUE and (found is not Truth.UNKNOWN or goal.is_finite)
            self._keep(instance, given)
        if self._is_worth_proposing(instance, found in FAILURES, given):
            yield Find(found in FAILURES, partial(self._plainest, instance, found, given))

    def _keep(self, instance: Instance, given: Truth) -> None:
        goal = instance.goal
        if self._is_sampled(instance):
            return
        self._examples.append(instance)
        if (given is Truth.TRUE or goal.is_about_sequences) and not goal.has_matrices:
            self.models.append(instance.copy())

    def _is_worth_proposing(self, instance: Instance, fails: bool, given: Truth) -> bool:
        is_sure = given is Truth.TRUE
        if is_sure and fails:
            return True
        has_example = self._proposed[True, False] > 0
        if self._proposed[is_sure, fails] >= PROPOSALS:
            return False
        if not is_sure and (self._is_sampled(instance) or (has_example and not fails)):
            return False
        is_worth = is_sure or self._withstands(instance)
        self._proposed[is_sure, fails] += is_worth
        return is_worth

    def _is_sampled(self, instance: Instance) -> bool:
        return instance.goal is self.goal and self.goal.is_of_numbers

    def _withstands(self, instance: Instance) -> bool:
        """Whether the endless hypotheses, at this instance, survive an attack of their own."""
        closed = instance.closed()
        for hypothesis in filter(has_endless, instance.goal.constraints):
            attack = Attack([], substitute(hypothesis, closed))
            is_broken = any(find.fails for find in attack.small(SMALL_EFFORT // 10))
            self._effort.left -= SMALL_EFFORT // 10 - attack._effort.left
            if is_broken:
                return False
        return True

    def _plainest(self, instance: Instance, found: Truth, given: Truth) -> Point:
        def fails(candidate: Instance) -> bool:
            return (
                self._judge.conclusion(candidate) is found
                and not self._judge.is_disputed(candidate)
                and self._judge.hypotheses(candidate) is given
            )

        if found not in FAILURES:
            return self._point(instance)
        shrinker, left, self._effort.left = (
            Shrinker(instance, fails),
            self._effort.left,
            SHRINKING_EFFORT,
        )
        with budget.allow(min(SHRINKING_SECONDS, budget.remaining() / 2)), suppress(Exhausted):
            shrinker.shrink()
        plainest = shrinker.best
        if given is not Truth.TRUE and plainest is not instance and not self._withstands(plainest):
            plainest = instance
        self._effort.left = left - SMALL_EFFORT // 8
        return self._point(plainest)

    def _point(self, instance: Instance) -> Point:
        """A quantifier's matrix is known by its sizes too, which the point turns into numbers."""
        free = {x.name for x in self._free}
        return {x: c for x, c in instance.point().items() if x in self._free or x.name not in free}


def _rounded(point: Point) -> Point:
    numbers = {x: value for x, value in point.items() if x.op == "var"}
    return {x: number(fraction(value)) for x, value in values(numbers).items()}
