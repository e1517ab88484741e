"""Instances of the hypotheses on families. A goal that fails at one is not worth a search.

Most lemmas that a tactic considers are false, and an evaluation says so far sooner than z3.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from flint import fmpq

from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.values import Truth, Undefined, Unknown
from porism.prover.refute.cells import Instance
from porism.prover.terms.core import QUANTIFIERS, Term
from porism.prover.terms.traversal import unknowns

MAX_MODELS = 12
MAX_INDICES = 5
SMALL_FACT = 25
MAX_PLACES = 6  # choices of the indices, for each model
MAX_LENGTH = 4
STEPS = 500


class _Model:
    def __init__(self, instance: Instance) -> None:
        self.point, self.length = instance.values(), instance.length
        self._truths: dict[tuple[Any, ...], Truth] = {}

    def truth(self, formula: Term, indices: dict[Term, fmpq]) -> Truth:
        key = (formula, *(pair for pair in indices.items() if pair[0] in formula.free))
        if key not in self._truths:
            self._truths[key] = Evaluator(self.point | indices, steps=STEPS).truth(formula)
        return self._truths[key]

    def fails(self, formula: Term, indices: dict[Term, fmpq]) -> bool:
        return self.truth(formula, indices) in (Truth.FALSE, Truth.UNDEFINED)

    def meets(self, formula: Term, indices: dict[Term, fmpq]) -> bool:
        """An equation between balls stays open, and passes. An open quantifier does not."""
        if formula.ops & QUANTIFIERS:
            return self.truth(formula, indices) is Truth.TRUE
        return not self.fails(formula, indices)

    def places(self, indices: Sequence[Term], ranges: Sequence[Term]) -> Iterator[dict[Term, fmpq]]:
        if not indices:
            yield {}
            return
        *outer, last = indices
        due = [fact for fact in ranges if last in fact.free]
        for known in self.places(outer, [fact for fact in ranges if fact not in due]):
            for place in (known | {last: fmpq(k)} for k in range(self.length + 1, -1, -1)):
                if all(self.meets(fact, place) for fact in due):
                    yield place


class Models:
    def __init__(self) -> None:
        self._models: list[_Model] = []
        self._given: frozenset[Term] = frozenset()

    def take(self, given: Facts, instances: Sequence[Instance]) -> None:
        """Varied ones, among instances that meet what is given."""
        if len(self._models) < MAX_MODELS:
            short = [instance for instance in instances if instance.length <= MAX_LENGTH]
            short.sort(key=lambda instance: -len(set(instance.cells.values())))
            self._given, self._models = given.members, []
            for instance in short[:: len(short) // MAX_MODELS + 1]:
                with suppress(Undefined, Unknown):
                    self._models.append(_Model(instance))

    def allow(self, facts: Facts, goal: Term) -> bool:
        if not self._models:
            return True
        others = [fact for fact in facts.formulas if fact not in self._given]
        for model in self._models:
            indices = [x for x in unknowns(goal, *others) if x not in model.point]
            if len(indices) > MAX_INDICES or not all(map(facts.is_integer, indices)):
                continue
            indices.sort(key=goal.free.__contains__)
            ranges = [fact for fact in others if fact.size < SMALL_FACT]
            for place in islice(model.places(indices, ranges), MAX_PLACES):
                if model.fails(goal, place) and all(model.meets(fact, place) for fact in others):
                    return False
        return True
