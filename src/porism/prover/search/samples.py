"""Points at which facts hold. They only steer: a goal that fails at one is not worth a search.

Most lemmas that a tactic considers are false, and an evaluation says so far sooner than z3.
Points in a few numbers are drawn as they are needed. Those with families come from the attack.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from flint import fmpq

from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.values import Truth, Undefined, Unknown
from porism.prover.refute.cells import Instance
from porism.prover.refute.sampling import GenericSampler, Sampler, values
from porism.prover.terms.core import BINDERS, QUANTIFIERS, Term
from porism.prover.terms.logic import all_of, ne
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import free_variables, unknowns

DRAWN, TAKEN = 24, 12
MAX_INDICES = 5
SMALL_FACT = 25
MAX_PLACES = 6  # choices of the indices, for each sample
MAX_LENGTH = 4
STEPS = 500

Place = dict[Term, fmpq]


class Sample:
    """A point that meets what is `given`. Its families are of this length, if it has any."""

    def __init__(self, point: Mapping[Term, Any], given: Iterable[Term], length: int = 0) -> None:
        self.point, self.given, self.length = dict(point), frozenset(given), length
        self._truths: dict[tuple[Any, ...], Truth] = {}

    def truth(self, formula: Term, place: Place) -> Truth:
        key = (formula, *(pair for pair in place.items() if pair[0] in formula.free))
        if key not in self._truths:
            self._truths[key] = Evaluator(self.point | place, steps=STEPS).truth(formula)
        return self._truths[key]

    def breaks(self, facts: Facts, goal: Term) -> bool:
        """Integers that the point does not know are tried as indices."""
        others = [fact for fact in facts.formulas if fact not in self.given]
        indices = [x for x in unknowns(goal, *others) if x not in self.point]
        if len(indices) > MAX_INDICES or not all(map(facts.is_integer, indices)):
            return False
        indices.sort(key=goal.free.__contains__)
        ranges = [fact for fact in others if fact.size < SMALL_FACT]
        return any(
            self._fails(goal, place) and all(self._meets(fact, place) for fact in others)
            for place in islice(self._places(indices, ranges), MAX_PLACES)
        )

    def _fails(self, formula: Term, place: Place) -> bool:
        return self.truth(formula, place) in (Truth.FALSE, Truth.UNDEFINED)

    def _meets(self, formula: Term, place: Place) -> bool:
        """An equation between balls stays open, and passes. An open quantifier does not."""
        if formula.ops & QUANTIFIERS:
            return self.truth(formula, place) is Truth.TRUE
        return not self._fails(formula, place)

    def _places(self, indices: Sequence[Term], ranges: Sequence[Term]) -> Iterator[Place]:
        if not indices:
            yield {}
            return
        *outer, last = indices
        due = [fact for fact in ranges if last in fact.free]
        for known in self._places(outer, [fact for fact in ranges if fact not in due]):
            for place in (known | {last: fmpq(k)} for k in range(self.length + 1, -1, -1)):
                if all(self._meets(fact, place) for fact in due):
                    yield place


class Samples:
    def __init__(self) -> None:
        self._taken: list[Sample] = []
        self._drawn: dict[tuple[Any, ...], list[Sample]] = {}

    def take(self, given: Facts, instances: Sequence[Instance]) -> None:
        """Varied ones, among instances that meet what is given."""
        if len(self._taken) < TAKEN:
            short = [instance for instance in instances if instance.length <= MAX_LENGTH]
            short.sort(key=lambda instance: -len(set(instance.cells.values())))
            self._taken = []
            for instance in short[:: len(short) // TAKEN + 1]:
                with suppress(Undefined, Unknown):
                    self._taken.append(Sample(instance.values(), given.members, instance.length))

    def of(self, facts: Facts, *terms: Term, generic: bool = False) -> list[Sample]:
        """With values for the numbers in the terms. `generic` ones avoid all special places."""
        plain = [f for f in facts.formulas if not f.ops & BINDERS and f.op != "defined"]
        plain = [formula for formula in plain if not has_matrices(formula)]
        variables = free_variables(*terms, *plain)
        if (key := (generic, *plain, *variables)) not in self._drawn:
            target, found = all_of(*(ne(x, 0) for x in variables)), []
            with budget.allow(0.2):
                for point in (GenericSampler if generic else Sampler)(plain, target).points(70):
                    sample = Sample(values(point), plain)
                    found += [sample] * (sample.truth(all_of(*plain), {}) is Truth.TRUE)
            budget.check()
            self._drawn[key] = found[: DRAWN // 2] + found[DRAWN // 2 :][-DRAWN // 2 :]
        return self._drawn[key]

    def allow_so_far(self, facts: Facts, goal: Term) -> bool:
        """False if a sample that the attack gave shows that the goal is not worth trying."""
        return not any(sample.breaks(facts, goal) for sample in self._taken)

    def allow(self, facts: Facts, goal: Term) -> bool:
        """The same for samples that are drawn for the purpose, if it is about plain numbers."""
        formulas = (goal, *facts.relevant(goal))
        if any(formula.ops & BINDERS for formula in formulas) or has_matrices(*formulas):
            return True
        return all(sample.truth(goal, {}) is not Truth.FALSE for sample in self.of(facts, goal))
