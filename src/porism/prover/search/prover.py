"""What a tactic works with. It may be as wrong as it likes: all its theorems come from the kernel.

A tactic takes the prover, the facts, a goal whose terms are known to be defined, and a depth, which
limits how many costly steps may be nested. It returns the goal as a theorem, or raises `Unproved`.
The theorem may rest on more than the facts, if the rest was learnt or promised under them.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial, wraps
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from porism.prover.kernel import logic
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Rule, Step, Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.search.samples import Samples
from porism.prover.terms.core import RELATIONS, TRUE, Term
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import all_of, any_of, conjuncts, negate
from porism.prover.terms.traversal import fresh, substitute

Tactic: TypeAlias = Callable[["Prover", Facts, Term, int], Theorem]
Strategy: TypeAlias = Callable[["Prover", Facts, Term, int], Iterable[Tactic]]
# It finds a simpler term that is the `same` as a sum, an integral or another binder.
Closer: TypeAlias = Callable[["Prover", Facts, Term], Theorem]

THOROUGH_PATIENCE = 0.2  # From here on, the dear and unlikely tactics get a turn too.


def once(tactic: Tactic) -> Tactic:
    """The tactic, with a memory of its failures, because a deeper search meets the same goals."""

    @wraps(tactic)
    def remembering(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        key = (tactic, facts.formulas, goal, prover.patience)
        require(key not in prover.notes, "tried before")
        try:
            return tactic(prover, facts, goal, depth)
        except Unproved:
            prover.notes[key] = True
            raise

    return remembering


def unnested(tactic: Tactic) -> Tactic:
    """For a tactic that comes back to its goal with more facts, and must not begin again there."""

    @wraps(tactic)
    def guarded(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        require((tactic, goal) not in prover.notes, "it is under way")
        prover.notes[tactic, goal] = True
        try:
            return tactic(prover, facts, goal, depth)
        finally:
            del prover.notes[tactic, goal]

    return guarded


def shallow(tactic: Tactic) -> Tactic:
    """The tactic at depth 0, for a first try."""
    return wraps(tactic)(lambda prover, facts, goal, depth: tactic(prover, facts, goal, 0))


class _Promise(NamedTuple):
    facts: Facts
    turn: int
    proof: Callable[[], Theorem]


class Prover:
    """Splits a goal into its parts, and tries on each the tactics that the strategy names."""

    def __init__(self, strategy: Strategy, closers: Mapping[str, Sequence[Closer]]) -> None:
        self.strategy, self.closers = strategy, closers
        self.whole = self  # With all its tactics, even in a copy that has fewer.
        self.samples = Samples()
        self.patience = 0.06  # CPU seconds for one call of z3, or one bisection.
        self.suspects: list[Callable[[], dict[Term, Term]]] = []  # Points where attempts failed.
        self.notes: dict[tuple[Any, ...], Any] = {}  # What tactics remember between attempts.
        self.tried: dict[str, None] = {}  # The modules whose tactics had a turn.
        self.no_facts = Facts()
        self._proved: dict[Term, list[Theorem]] = defaultdict(list)
        self._promised: dict[Term, list[_Promise]] = defaultdict(list)
        self._turns = count()
        self._barred: list[range] = []  # The turns of the promises that would lead in a circle.
        self._open: set[tuple[tuple[Term, ...], Term]] = set()

    @property
    def is_thorough(self) -> bool:
        return self.patience >= THOROUGH_PATIENCE

    def following(self, strategy: Strategy) -> Prover:
        """The same prover, with all that it remembers, and another choice of tactics."""
        narrow = copy.copy(self)
        narrow.strategy, narrow._open = strategy, set()
        return narrow

    def only(self, *tactics: Tactic) -> Prover:
        return self.following(lambda *_: tactics)

    def prove(self, facts: Facts, goal: Term, depth: int = 0, *lemmas: Theorem) -> Theorem:
        """Any formula, with its definedness first. The conclusions of the lemmas join the facts."""
        if lemmas:
            said = [self.keep(lemma).conclusion for lemma in lemmas]
            return self.apply(facts, logic.have, goal, *said, depth=depth)
        if known := self.recall(facts, goal):
            return known
        is_conjunction = goal.op == "and"
        step = Step(facts, logic.both if is_conjunction else logic.parts, goal)
        parts, premises = [need.goal for need in step.needs], []
        if parts == [goal] and not is_conjunction:
            return self.attack(facts, goal, depth)
        for position, part in enumerate(parts, start=1):
            premises.append((self.prove if is_conjunction else self.attack)(facts, part, depth))
            # A large fact slows z3 down, so it is kept only if a later part needs it for a value.
            if part.size < 20 or part in conjuncts(*map(holds, parts[position:])):
                facts = facts.assuming(part)
        return self.keep(step.close(*premises))

    def shows(self, facts: Facts, goal: Term, depth: int = 0) -> bool:
        """Whether the goal can be proved. A rule that needs it later gets it for nothing."""
        with suppress(Unproved):
            return bool(self.prove(facts, goal, depth))
        return False

    def apply(self, facts: Facts, rule: Rule, *arguments: Any, depth: int = 0) -> Theorem:
        """The rule's conclusion. Needs that have not been proved before are searched for."""
        step = Step(facts, rule, *arguments)
        premises = [self.prove(facts.assuming(*given), goal, depth) for goal, given in step.needs]
        return self.keep(step.close(*premises))

    def keep(self, theorem: Theorem) -> Theorem:
        if theorem not in self._proved[theorem.conclusion]:
            self._proved[theorem.conclusion].append(theorem)
        return theorem

    def recall(self, facts: Facts, goal: Term) -> Theorem | None:
        """What has been proved from these facts, or promised under them."""
        if known := self._kept(facts, goal):
            return known
        promises = self._promises(facts, goal)
        for promise in promises if promises and logic.outstanding(facts, goal) else ():
            budget.check()
            self._barred.append(range(promise.turn, next(self._turns)))
            try:
                return self.keep(promise.proof())
            except Unproved:
                self._promised[goal].remove(promise)
            finally:
                self._barred.pop()
        return None

    def has(self, facts: Facts, formula: Term) -> bool:
        """Whether it is a fact, or could be recalled."""
        known = formula in facts.members or self._kept(facts, formula)
        return bool(known or self._promises(facts, formula))

    def _kept(self, facts: Facts, goal: Term) -> Theorem | None:
        return next((known for known in self._proved.get(goal, ()) if known.rests_on(facts)), None)

    def _promises(self, facts: Facts, goal: Term) -> list[_Promise]:
        valid = (p for p in self._promised.get(goal, ()) if p.facts.members <= facts.members)
        return [p for p in valid if not any(p.turn in turns for turns in self._barred)]

    def promise(self, facts: Facts, formula: Term, proof: Callable[[], Theorem]) -> Term:
        """Put off a proof until something needs the formula. It may rest on earlier promises."""
        self._promised[formula].append(_Promise(facts, next(self._turns), proof))
        return formula

    def later(self, facts: Facts, conclusion: Term, rule: Rule, *arguments: Any) -> Term:
        return self.promise(facts, conclusion, partial(self.apply, facts, rule, *arguments))

    def part_of(self, facts: Facts, whole: Term, part: Term) -> Term:
        """Promise a conjunct of what is known, or a condition for its terms to have values."""
        return part if part is whole else self.later(facts, part, logic.have, part, whole)

    def learn(self, facts: Facts, *theorems: Theorem) -> Facts:
        """The facts with these conclusions, in a way that `discharge` can undo."""
        for theorem in map(self.keep, theorems):
            for part in conjuncts(theorem.conclusion):
                self.part_of(facts, theorem.conclusion, part)
            facts = facts.assuming(theorem.conclusion)
        return facts

    def learn_value(self, facts: Facts, equation: Theorem) -> Facts:
        """The facts, and that the equation's right side is defined."""
        valued = has_value(equation.conclusion.args[1])
        if not logic.outstanding(facts, valued):
            return facts
        return self.learn(facts, self.prove(facts, valued, 0, equation))

    def discharge(self, facts: Facts, theorem: Theorem) -> Theorem:
        """The same conclusion from these facts alone."""
        learnt = [fact for fact in self.keep(theorem).hypotheses if fact not in facts.members]
        return self.apply(facts, logic.have, theorem.conclusion, *learnt) if learnt else theorem

    def rewrite(self, facts: Facts, goal: Term, equation: Theorem, depth: int = 0) -> Theorem:
        """Prove the goal with the equation's right side in place of its left."""
        old, new = self.keep(equation).conclusion.args
        changed, wider = substitute(goal, {old: new}), facts
        valued = all_of(*map(has_value, goal.args)) if goal.op in RELATIONS else TRUE
        if not logic.outstanding(facts, valued) and holds(changed) is not changed:
            wider = self.learn(facts, self.rewritten(facts, self.prove(facts, valued), equation))
        self.discharge(facts, self.prove(wider, changed, depth))
        return self.apply(facts, logic.rewriting, goal, equation.conclusion, changed)

    def rewritten(self, facts: Facts, known: Theorem, equation: Theorem) -> Theorem:
        """What is known, with the equation's right side in place of its left."""
        old, new = self.keep(equation).conclusion.args
        changed = substitute(self.keep(known).conclusion, {old: new})
        return self.apply(facts, logic.rewriting, changed, equation.conclusion, known.conclusion)

    def by_schema(
        self,
        facts: Facts,
        schema: Callable[..., tuple[Term, Term]],
        values: Sequence[Term],
        depth: int = 0,
    ) -> Theorem:
        """`schema` makes a premise and a conclusion of any numbers. It is proved of variables."""
        variables = tuple(fresh(f"#{i}", *values, *facts.formulas) for i in range(len(values)))
        premise, conclusion = schema(*variables)
        self.prove(facts, substitute(premise, dict(zip(variables, values, strict=True))), depth)
        self.prove(self.no_facts.assuming(premise), conclusion)
        return self.apply(facts, logic.instance, premise, conclusion, variables, tuple(values))

    def by_cases(
        self,
        facts: Facts,
        goal: Term,
        cases: Mapping[Term, Callable[[Facts], Theorem]],
    ) -> Theorem:
        """Each condition that the facts leave possible, with what proves the goal under it."""
        live = [case for case in cases if not facts.knows(negate(case))]
        sides = list(dict.fromkeys(side for case in live for side in case.args))
        if len(live) == len(cases) and len(sides) == 2 and {c.op for c in live} <= RELATIONS:

            def covered(*numbers: Term) -> tuple[Term, Term]:
                names = dict(zip(sides, numbers, strict=True))
                return TRUE, any_of(*(c.with_args(names[side] for side in c.args) for c in live))

            self.by_schema(facts, covered, sides)
        self.prove(facts, any_of(*live))
        for case in live:
            self.discharge(facts.assuming(case), cases[case](facts.assuming(case)))
        return self.apply(facts, logic.cases, goal, *live)

    def by_denial(self, facts: Facts, goal: Term) -> Theorem:
        """False follows from the goal's denial. The goal's terms must be defined."""
        denial = negate(goal)
        self.apply(facts.assuming(denial), logic.cases, goal)
        known = partial(self.prove, goal=goal)
        return self.by_cases(facts, goal, {goal: known, denial: known})

    def attack(self, facts: Facts, goal: Term, depth: int) -> Theorem:
        """A goal whose terms are known to be defined."""
        budget.check()
        if known := self.recall(facts, goal):
            return known
        if not logic.outstanding(facts, goal):
            return self.apply(facts, logic.parts, goal)
        key = (facts.formulas, goal)
        if key in self._open:
            raise Unproved("the search went in a circle")
        if not self.samples.allow_so_far(facts, goal):
            raise Unproved("it fails at an instance")
        self._open.add(key)
        try:
            for tactic in self.strategy(self, facts, goal, depth):
                self.tried[tactic.__module__] = None
                with suppress(Unproved):
                    if (found := tactic(self, facts, goal, depth)).conclusion is goal:
                        return self.discharge(facts, found)
        finally:
            self._open.remove(key)
        raise Unproved("no tactic proves the goal")
