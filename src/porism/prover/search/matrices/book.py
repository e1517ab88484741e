"""Facts that are cheap to state, and whose proofs are built only if the goal comes to rest on them.

Each theorem has just the hypotheses that it uses, so a supposition can be discharged later.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

from porism.prover.kernel import logic, matrices
from porism.prover.kernel.theorems import Rule, Step, Theorem, Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.matrix_lemmas import Lemma, lemma
from porism.prover.oracles.words import normal
from porism.prover.search.matrices.atoms import MATRIX_RELATIONS, atomised, atoms, is_about_numbers
from porism.prover.search.prover import Prover
from porism.prover.terms.core import QUANTIFIERS, RELATIONS, TRUE, Term, call, number, variable
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import all_of, any_of, conjuncts
from porism.prover.terms.shapes import is_matrix, shape
from porism.prover.terms.traversal import fresh, substitute, unknowns

QUICK_SECONDS, THOROUGH_SECONDS = 0.5, 2.0

_serials = count()
_facts = lru_cache(maxsize=2000)(Facts)


class Fact:
    def __init__(self, formula: Term, make: Callable[[], Theorem]) -> None:
        self.formula, self._make = formula, make
        self.serial: float = next(_serials)

    @cached_property
    def theorem(self) -> Theorem:
        budget.check()
        return self._make()

    def is_ready_before(self, serial: float) -> bool:
        """A side condition may rest only on such facts, or proofs would go in circles."""
        return self.serial < serial or "theorem" in vars(self)


def assumed(formula: Term) -> Fact:
    return Fact(formula, lambda: Step(_facts((formula,)), logic.both, formula).close())


def proved(theorem: Theorem) -> Fact:
    return Fact(theorem.conclusion, lambda: theorem)


def closed(rule: Rule, arguments: Sequence[Any], meet: Callable[[Term], Theorem]) -> Theorem:
    """One use of a rule, on the hypotheses of its premises."""
    needs = Step(_facts(()), rule, *arguments).needs
    premises = [meet(need.goal) for need in needs]
    hypotheses: dict[Term, None] = {}
    for need, premise in zip(needs, premises, strict=True):
        given = set(conjuncts(*need.given)) if rule not in (logic.parts, logic.both) else set()
        hypotheses |= dict.fromkeys(h for h in premise.hypotheses if h not in given)
    step = Step(_facts(tuple(hypotheses)), rule, *arguments)
    if step.needs != needs:  # The hypotheses made some evident.
        premises = [premises[[n.goal for n in needs].index(need.goal)] for need in step.needs]
    return step.close(*premises)


def resting_on(theorem: Theorem, facts: Iterable[Fact]) -> Theorem:
    """The theorem, with proofs in place of those of its hypotheses that are among the facts."""
    used = {fact.formula: fact.theorem for fact in facts if fact.formula in theorem.hypotheses}
    used = {formula: proof for formula, proof in used.items() if proof.hypotheses != (formula,)}
    if not used:
        return theorem
    own = [h for h in theorem.hypotheses if h not in used]
    hypotheses = _facts(tuple(conjuncts(*own, *(h for p in used.values() for h in p.hypotheses))))
    return Step(hypotheses, logic.have, theorem.conclusion, *used).close(*used.values(), theorem)


def part_of(fact: Fact, part: Term) -> Fact:
    """A conjunct of the fact, or a condition for its terms to have values."""

    def make() -> Theorem:
        facts = _facts((fact.formula,))
        evident = Step(facts, logic.both if part in facts.members else logic.parts, part).close()
        step = Step(_facts(fact.theorem.hypotheses), logic.have, part, fact.formula)
        return (
            evident
            if fact.theorem.hypotheses == evident.hypotheses
            else step.close(fact.theorem, evident)
        )

    return fact if part is fact.formula else Fact(part, make)


def with_conditions(facts: Iterable[Fact]) -> list[Fact]:
    """Their conjuncts, and what those imply by having values."""
    found: dict[Term, Fact] = {}
    for fact in facts:
        for part in (*_conditions(fact.formula), *conjuncts(fact.formula)):
            found.setdefault(part, part_of(fact, part))
    return list(found.values())


@lru_cache(maxsize=5000)
def _conditions(formula: Term) -> list[Term]:
    plain = (part for part in conjuncts(formula) if part.op not in ("or", "implies", *QUANTIFIERS))
    found = conjuncts(*map(holds, plain))
    return [part for part in found if not logic.outstanding(_facts((formula,)), part)]


class Book:
    """What is known, and the one door to the prover of numbers."""

    def __init__(
        self, prover: Prover, premises: Sequence[Fact], goal: Term, *, thorough: bool
    ) -> None:
        self.prover, self.premises, self.thorough = prover, list(premises), thorough
        self.variables = set(unknowns(goal, *(fact.formula for fact in premises)))
        self.known: dict[Term, Fact] = {}  # by normal form
        self.scalars: list[Fact] = []  # with their atoms in normal form
        self.context = Facts()  # the same, with variables for the atoms
        self.settlers: list[Callable[[Term], Fact | None]] = []  # cheap ways to a lemma's givens
        self._names: dict[Term, Term] = {}
        self._new: list[Term] = []
        self._met: dict[Term, Theorem] = {}

    def by(self, formula: Term, rule: Rule, *arguments: Any, using: Iterable[Fact] = ()) -> Fact:
        return self.lazily(formula, rule, lambda: (arguments, using))

    def lazily(
        self, formula: Term, rule: Rule, how: Callable[[], tuple[Sequence[Any], Iterable[Fact]]]
    ) -> Fact:
        def make() -> Theorem:
            arguments, using = how()
            at_hand = {known.formula: known for known in using}

            def meet(goal: Term) -> Theorem:
                return at_hand[goal].theorem if goal in at_hand else self._side(goal, fact.serial)

            return closed(rule, arguments, meet)

        fact = Fact(formula, make)
        return fact

    def _side(self, goal: Term, serial: float) -> Theorem:
        """A side condition, from what was known before the fact that needs it."""
        if goal not in self._met:
            self._met[goal] = self._side_anew(goal, serial)
        return self._met[goal]

    def _side_anew(self, goal: Term, serial: float) -> Theorem:
        found = self.known.get(normal(goal))
        found = found if found and found.is_ready_before(serial) else None

        def meet(need: Term) -> Theorem:
            return found.theorem if found and need is found.formula else self._side(need, serial)

        if found and found.formula is goal:
            return found.theorem
        if found and goal.op in (*RELATIONS, *MATRIX_RELATIONS):
            return closed(matrices.restated, [goal, found.formula], meet)
        if goal.op == "and":
            return closed(logic.both, [goal], meet)
        if goal.op == "defined" and goal not in logic.outstanding(_facts(()), goal):
            return closed(logic.parts, [goal], meet)
        if goal.op == "meq":
            return closed(matrices.combination, [goal], meet)
        if not is_about_numbers(goal):
            if settled := next(filter(None, (settle(goal) for settle in self.settlers)), None):
                return settled.theorem
            return self.searched(goal, self.premises).theorem
        earlier = [fact for fact in self.scalars if fact.is_ready_before(serial)]
        plain = [fact for fact in earlier if not atoms(fact.formula)]
        fact = None if atoms(goal) else self.decided(goal, plain, serial)
        if (fact := fact or self.decided(goal, earlier, serial)) is None:
            raise Unproved(f"no proof that {goal}")
        return fact.theorem

    def searched(self, goal: Term, facts: Sequence[Fact], depth: int = 0) -> Fact:
        """By the whole prover, which comes back to matrices once the logic is taken apart."""
        facts = [part_of(fact, part) for fact in facts for part in conjuncts(fact.formula)]
        theorem = self.prover.prove(_facts(tuple(fact.formula for fact in facts)), goal, depth)
        return Fact(goal, lambda: resting_on(theorem, facts))

    def restated(self, fact: Fact, formula: Term, equations: Sequence[Fact] = ()) -> Fact:
        if formula is fact.formula:
            return fact
        arguments = (formula, fact.formula, *(equation.formula for equation in equations))
        return self.by(formula, matrices.restated, *arguments, using=[fact, *equations])

    def rewritten(self, fact: Fact, formula: Term, equation: Fact) -> Fact:
        """The formula and the fact read alike once the equation's left side gives way."""
        arguments = (formula, equation.formula, fact.formula)
        return (
            fact
            if formula is fact.formula
            else self.by(formula, logic.rewriting, *arguments, using=[fact, equation])
        )

    def by_cases(self, goal: Term, cases: dict[Term, Fact]) -> Fact:
        """Each case has a proof of the goal that may assume its condition."""
        either = self.decided(
            any_of(*cases), [fact for fact in self.scalars if not atoms(fact.formula)]
        )
        if either is None:
            raise Unproved("the cases may not cover all")
        proofs = iter([either.theorem, *(fact.theorem for fact in cases.values())])
        return proved(closed(logic.cases, [goal, *cases], lambda _: next(proofs)))

    def combined(self, goal: Term, weighted: Sequence[tuple[Term, Fact]] = ()) -> Fact:
        summands = ((weight, fact.formula, (), ()) for weight, fact in weighted)
        return self.by(goal, matrices.combination, goal, *summands, using=[f for _, f in weighted])

    def remember(self, fact: Fact) -> bool:
        """Whether it is new. Unlike `add`, this keeps it from the prover of numbers."""
        return self.known.setdefault(normal(fact.formula), fact) is fact

    def add(self, fact: Fact) -> bool:
        if not self.remember(fact):
            return False
        if is_about_numbers(fact.formula):
            self.scalars.append(self.tidied(fact))
            self.context = self.context.assuming(self.abstract(self.scalars[-1].formula))
        return True

    def tidied(self, fact: Fact) -> Fact:
        return self.restated(fact, atomised(fact.formula))

    def lookup(self, formula: Term) -> Fact | None:
        found = self.known.get(normal(formula))
        is_usable = found and (found.formula is formula or formula.op not in ("integer", "defined"))
        return self.restated(found, formula) if found and is_usable else None

    def abstract(self, term: Term) -> Term:
        for atom in atoms(term):
            self._names.setdefault(atom, variable(f"#{atom.op}{len(self._names)}"))
        return substitute(term, {atom: self._names[atom] for atom in atoms(term)})

    def knows(self, formula: Term) -> bool:
        """A quick attempt at a formula about numbers, whose terms must be defined."""
        return formula is TRUE or self.context.knows(self.abstract(atomised(formula)))

    def quickly(self, formula: Term) -> Fact | None:
        if found := self.lookup(formula):
            return found
        if not is_about_numbers(formula):
            return next(filter(None, (settle(formula) for settle in self.settlers)), None)
        if not self.knows(formula):
            return None
        fact: Fact = Fact(formula, lambda: self._side(formula, fact.serial))
        return fact

    def decided(
        self,
        goal: Term,
        facts: Iterable[Fact],
        serial: float | None = None,
        *,
        is_tidy: bool = False,
    ) -> Fact | None:
        """By the prover of numbers, from facts whose atoms are in normal form."""
        tidy = goal if is_tidy else atomised(goal)
        linked = _linked(self.abstract(tidy), {self.abstract(fact.formula): fact for fact in facts})
        seconds = THOROUGH_SECONDS if self.thorough else QUICK_SECONDS
        with budget.allow(seconds), suppress(Unproved):
            theorem = self.prover.prove(
                _facts(tuple(linked)), self.abstract(tidy), 1 + self.thorough
            )
            used = [fact for formula, fact in linked.items() if formula in theorem.hypotheses]
            found = self._instance(tidy, theorem, used)
            result = self.restated(found, goal)
            if serial is not None:
                found.serial = result.serial = serial
            return result
        budget.check()
        return None

    def _instance(self, goal: Term, theorem: Theorem, used: list[Fact]) -> Fact:
        values = atoms(goal, *(fact.formula for fact in used))
        if not values:
            return Fact(goal, lambda: resting_on(theorem, used))
        premise, names = all_of(*theorem.hypotheses), tuple(map(self.abstract, values))
        whole = substitute(premise, dict(zip(names, values, strict=True)))

        def joined() -> Theorem:
            return resting_on(Step(_facts((whole,)), logic.both, whole).close(), used)

        def meet(need: Term) -> Theorem:
            if need is whole:
                return joined()
            if need is theorem.conclusion:
                return theorem
            if not logic.outstanding(_facts((whole,)), need):
                return Step(_facts((whole,)), logic.parts, need).close()
            return self._side(need, fact.serial)

        arguments = (premise, theorem.conclusion, names, tuple(values))
        fact = Fact(goal, lambda: closed(logic.instance, arguments, meet))
        return fact

    def lemma(self, name: str, **values: Term | int) -> list[Fact]:
        """What the lemma says at these values, or nothing if its givens are not seen to hold."""
        at, using, says = self._applied(lemma(name), values)
        return [
            self.by(formula, matrices.textbook, name, part, *at, using=using)
            for part, formula in enumerate(says)
        ]

    def obtained(self, name: str, **values: Term) -> tuple[list[Fact], Callable[[Fact], Fact]]:
        """What the lemma says of new variables among the values, and how to be rid of them."""
        at, using, says = self._applied(lemma(name), values)

        def discharged(fact: Fact) -> Fact:
            goal = fact.formula
            result = self.by(goal, matrices.obtained, goal, name, *at, using=[*using, fact])
            return proved(result.theorem)

        return list(map(assumed, says)), discharged

    def needed(self, name: str, **values: Term) -> list[Term]:
        return lemma(name).at(_bound(lemma(name), values) or {})[0]

    def _applied(
        self, found: Lemma, values: dict[str, Any]
    ) -> tuple[list[Term], list[Fact], list[Term]]:
        if (at := _bound(found, values)) is None:
            return [], [], []
        given, says = found.at(at)
        using = []
        for condition in conjuncts(*given):
            if (fact := self.quickly(condition)) is None:
                return [], [], []
            using.append(fact)
        return [at[letter] for letter in found.letters.values()], using, says

    def new(self, like: Term) -> Term:
        """A variable that nothing mentions."""
        x = fresh(like, *self.variables, *self._new)
        self._new.append(x)
        return x


def _bound(found: Lemma, values: dict[str, Any]) -> dict[Term, Term] | None:
    """The values of the letters and of their sizes, if the shapes fit."""
    at = {found.letters[name]: number(value) for name, value in values.items()}
    shaped = [(letter, value) for letter, value in at.items() if is_matrix(letter)]
    for letter, value in shaped:
        at |= {own: n for own, n in zip(letter.args, shape(value), strict=True) if own.op == "var"}
    wanted = (call("zeros", *(substitute(n, at) for n in letter.args)) for letter, _ in shaped)
    return (
        at if all(shape(a) == shape(b) for a, (_, b) in zip(wanted, shaped, strict=True)) else None
    )


def _linked(goal: Term, facts: dict[Term, Fact]) -> dict[Term, Fact]:
    """Those that share variables with the goal, with those in turn, and so on."""
    reached, found = set(goal.free), dict[Term, Fact]()
    while new := {
        formula: fact
        for formula, fact in facts.items()
        if formula not in found and (not goal.free or not formula.free or formula.free & reached)
    }:
        found |= new
        reached.update(*(formula.free for formula in new))
    return {formula: fact for formula, fact in found.items() if formula is not TRUE}
