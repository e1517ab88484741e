"""Prove that something exists: try the values at hand, or show that its absence is impossible."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from porism.prover.kernel import logic, quantifiers
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.refute.sampling import landmarks
from porism.prover.refute.solving import linear_solution, zeros
from porism.prover.search.instances import entries_of, places
from porism.prover.search.prover import Prover
from porism.prover.terms.core import FALSE, ONE, RELATIONS, ZERO, Term, absolute, call
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import all_of, any_of, conjuncts, negate
from porism.prover.terms.meanings import membership
from porism.prover.terms.traversal import free_variables, fresh, ordered, substitute, subterms

MAX_TRIES = 12
SECONDS_EACH = 2.0


def by_examples(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    namesakes: dict[Term, Term] = {}
    body, conditions = goal, []
    while body.op == "exists" and body.args[1].op == "var":
        x = fresh(body.args[1], goal, *facts.formulas, *namesakes)
        namesakes[x] = body.args[1]
        conditions.append(membership(x, body.args[2]))
        body = quantifiers.opened(body, x)
    require(namesakes, "no number is sought")
    chooser = _Chooser(prover, facts, namesakes, free_variables(goal))
    for values in islice(chooser.choices(conjuncts(*conditions, body), [*namesakes]), MAX_TRIES):
        with budget.allow(SECONDS_EACH), suppress(Unproved):
            return _exhibited(prover, facts, goal, [values[x] for x in namesakes], depth)
        budget.check()
    raise Unproved("no example was found")


def by_contradiction(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    denial = negate(holds(goal))
    denied = facts.assuming(denial)
    prover.prove(denied, FALSE, depth)
    prover.apply(denied, logic.cases, goal)
    prover.apply(facts, logic.alternative, any_of(goal, denial), denial)
    return prover.apply(facts, logic.cases, goal, goal, denial)


def _exhibited(prover: Prover, facts: Facts, goal: Term, values: list[Term], depth: int) -> Theorem:
    if values[1:]:
        _exhibited(
            prover, facts, substitute(goal.args[0], {goal.args[1]: values[0]}), values[1:], depth
        )
    return prover.apply(facts, quantifiers.exhibit, goal, values[0], depth=depth)


class _Chooser:
    def __init__(
        self, prover: Prover, facts: Facts, namesakes: dict[Term, Term], known: list[Term]
    ) -> None:
        self.prover, self.facts, self.namesakes, self.known = prover, facts, namesakes, known

    def choices(self, conditions: list[Term], sought: list[Term]) -> Iterator[dict[Term, Term]]:
        """Values under which no condition fails at a sample."""
        settled = (c for c in conditions if c.free.isdisjoint(sought))
        if not all(self.prover.samples.allow(self.facts, c) for c in settled):
            return
        if not sought:
            yield {}
            return
        x, values = self._determined(conditions, sought) or (
            sought[0],
            self._guesses(conditions, sought),
        )
        for value in values:
            rest = [substitute(c, {x: value}) for c in conditions if c.free.intersection(sought)]
            for others in self.choices(rest, [y for y in sought if y is not x]):
                yield others | {x: substitute(value, others)}

    def _determined(
        self, conditions: list[Term], sought: list[Term]
    ) -> tuple[Term, list[Term]] | None:
        for equation in (c for c in conditions if c.op == "eq"):
            for x in reversed(sought):
                if line := linear_solution(equation.args[0] - equation.args[1], x):
                    return x, [line[1]]
        return None

    def _from_inside(self, body: Term, sought: list[Term]) -> Iterator[Term]:
        """An index that is known of, or a turning point in a variable whose range x bounds."""
        x, nodes = sought[0], list(subterms(body, inside=True))
        yield from places(body, x, entries_of(*self.facts.formulas))
        inner = {t.args[1] for t in nodes if t.op == "forall"}
        for relation in (t for t in nodes if t.op in RELATIONS and "apply" not in t.ops):
            for y in ordered(relation.free & inner):
                for turn in zeros(self.facts.normal(relation.args[1] - relation.args[0]), y):
                    if turn.free.isdisjoint({*sought, *inner}):
                        yield from (call("floor", absolute(turn)) + 1, turn, turn / 2)

    def _guesses(self, conditions: list[Term], sought: list[Term]) -> list[Term]:
        x = sought[0]
        marks = [
            at for y, at in landmarks(all_of(*conditions)) if y is x and at.free.isdisjoint(sought)
        ]
        found, old = [], self.namesakes[x]
        if any(old in fact.free for fact in self.facts.formulas):
            found += [old, *(call("max", old, at) for at in marks)]
            found += (-call("max", -old, -at) for at in marks)
            found += (moved for u in self.known for moved in (old * u, old / u))
        found += [*self._from_inside(all_of(*conditions), sought), *marks, ONE, ZERO]
        found += (near for at in marks for near in (at + 1, at - 1, call("floor", at) + 1, at / 2))
        found += ((a + b) / 2 for a in marks for b in marks)
        found += (
            small for u in self.known for small in (u, u / 2, u / 10, u**2, u / (10 + 10 * u))
        )
        return list(dict.fromkeys(found))
