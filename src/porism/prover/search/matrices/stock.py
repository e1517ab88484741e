"""The formulas that are at hand, by their normal forms, and the ways to add to them.

Most are never used. So each is only promised to the prover, which proves it if a rule needs it.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from typing import Any

from porism.prover.kernel import logic, matrices
from porism.prover.kernel.theorems import Rule, Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.matrix_lemmas import Lemma, lemma
from porism.prover.oracles.words import normal
from porism.prover.search.matrices.atoms import atomised, atoms, is_about_numbers
from porism.prover.search.prover import Prover, Tactic
from porism.prover.terms.core import QUANTIFIERS, TRUE, Term, call, number, variable
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import all_of, conjuncts
from porism.prover.terms.shapes import is_matrix, shape
from porism.prover.terms.traversal import fresh, substitute, unknowns

QUICK_SECONDS, THOROUGH_SECONDS = 0.5, 2.0


class Stock:
    """A method returns a formula that it has promised under `facts`, or None if it cannot."""

    def __init__(self, prover: Prover, facts: Facts, goal: Term) -> None:
        self.prover, self.facts = prover.following(self._for_side_conditions), facts
        self.thorough = prover.is_thorough
        self.variables = set(unknowns(goal, *facts.formulas))
        self.known: dict[Term, Term] = {}  # by normal form
        self.scalars: list[Term] = []  # with their atoms in normal form
        self.context = Facts()  # the same, with variables for the atoms
        self.settlers = [self._differentiable]  # cheap ways to a lemma's givens
        self._names: dict[Term, Term] = {}
        self._new: list[Term] = []

    def theorem(self, fact: Term | None) -> Theorem:
        if fact is None:
            raise Unproved("it is not at hand")
        return self.prover.only().prove(self.facts, fact)

    def by(self, formula: Term, rule: Rule, *arguments: Any) -> Term:
        return self.prover.later(self.facts, formula, rule, *arguments)

    def restated(self, fact: Term, formula: Term, equations: Sequence[Term] = ()) -> Term:
        if formula is fact:
            return fact
        return self.by(formula, matrices.restated, formula, fact, *equations)

    def rewritten(self, fact: Term, formula: Term, equation: Term) -> Term:
        """The formula and the fact read alike once the equation's left side gives way."""
        if formula is fact:
            return fact
        return self.by(formula, logic.rewriting, formula, equation, fact)

    def combined(self, goal: Term, weighted: Sequence[tuple[Term, Term]] = ()) -> Term:
        summands = ((weight, fact, (), ()) for weight, fact in weighted)
        return self.by(goal, matrices.combination, goal, *summands)

    def tidied(self, fact: Term) -> Term:
        return self.restated(fact, atomised(fact))

    def with_conditions(self, facts: Iterable[Term]) -> list[Term]:
        """Their conjuncts, and what those imply by having values."""
        found = ((fact, part) for fact in facts for part in (*_conditions(fact), *conjuncts(fact)))
        return list(dict.fromkeys(self.prover.part_of(self.facts, *pair) for pair in found))

    def remember(self, fact: Term) -> bool:
        """Whether it is new. Unlike `add`, this keeps it from the tactics for numbers."""
        is_new = normal(fact) not in self.known
        self.known.setdefault(normal(fact), fact)
        return is_new

    def add(self, fact: Term) -> bool:
        is_new = self.remember(fact)
        if is_new and is_about_numbers(fact):
            self.scalars.append(self.tidied(fact))
            self.context = self.context.assuming(self._abstract(self.scalars[-1]))
        return is_new

    def lookup(self, formula: Term) -> Term | None:
        found = self.known.get(normal(formula))
        is_usable = found is formula or formula.op not in ("integer", "defined")
        return self.restated(found, formula) if found and is_usable else None

    def knows(self, formula: Term) -> bool:
        """A quick attempt at a formula about numbers, whose terms must be defined."""
        return formula is TRUE or self.context.knows(self._abstract(atomised(formula)))

    def quickly(self, formula: Term) -> Term | None:
        if found := self.lookup(formula):
            return found
        if not is_about_numbers(formula):
            return next(filter(None, (settle(formula) for settle in self.settlers)), None)
        proof = partial(self.prover.prove, self.facts, formula)
        return self.prover.promise(self.facts, formula, proof) if self.knows(formula) else None

    def decided(self, goal: Term, facts: Iterable[Term], *, is_tidy: bool = False) -> Term | None:
        """By the tactics for numbers, from facts whose atoms are in normal form."""
        tidy = goal if is_tidy else atomised(goal)
        proof = self._as_numbers(tidy, facts)
        if proof is None:
            return None
        self.prover.promise(self.facts, tidy, partial(proof, self.facts))
        return self.restated(tidy, goal)

    def _as_numbers(self, goal: Term, facts: Iterable[Term]) -> Callable[[Facts], Theorem] | None:
        """Prove it with a variable for each atom. Returns the way to put the atoms back."""
        prover, general = self.prover.whole, self._abstract(goal)
        stated = {self._abstract(fact): fact for fact in facts}
        given = prover.no_facts.assuming(*linked(general, stated))
        with budget.allow(THOROUGH_SECONDS if self.thorough else QUICK_SECONDS), suppress(Unproved):
            theorem = prover.prove(given, general, 1 + self.thorough)
            values = atoms(goal, *(fact for f, fact in stated.items() if f in theorem.hypotheses))
            if not values:
                return partial(self.prover.discharge, theorem=theorem)
            names = tuple(map(self._abstract, values))
            arguments = (all_of(*theorem.hypotheses), general, names, tuple(values))
            return lambda facts: self.prover.apply(facts, logic.instance, *arguments)
        budget.check()
        return None

    def _abstract(self, term: Term) -> Term:
        for atom in atoms(term):
            self._names.setdefault(atom, variable(f"#{atom.op}{len(self._names)}"))
        return substitute(term, {atom: self._names[atom] for atom in atoms(term)})

    def lemma(self, name: str, **values: Term | int) -> list[Term]:
        """What the lemma says at these values, or nothing if its givens are not seen to hold."""
        at, says = self._applied(lemma(name), values)
        return [self.by(said, matrices.textbook, name, part, *at) for part, said in enumerate(says)]

    def obtained(self, name: str, **values: Term) -> tuple[list[Term], Callable[[Term], Theorem]]:
        """Suppose what the lemma says of new variables. Returns that, and how to be rid of it."""
        (at, says), outer = self._applied(lemma(name), values), self.facts
        self.facts = outer.assuming(*says)
        return says, lambda goal: self.prover.apply(outer, matrices.obtained, goal, name, *at)

    def needed(self, name: str, **values: Term) -> list[Term]:
        return lemma(name).at(_bound(lemma(name), values) or {})[0]

    def _applied(self, found: Lemma, values: dict[str, Any]) -> tuple[list[Term], list[Term]]:
        if (at := _bound(found, values)) is not None:
            given, says = found.at(at)
            if all(map(self.quickly, conjuncts(*given))):
                return [at[letter] for letter in found.letters.values()], says
        return [], []

    def constants(self, kind: str, f: Term) -> list[Term]:
        """Those with which the function is said to be smooth, or in another class."""
        return [fact.args[1] for fact in self.known.values() if fact.op == kind and f in fact.args]

    def new(self, like: Term) -> Term:
        """A variable that nothing mentions."""
        self._new.append(fresh(like, *self.variables, *self._new))
        return self._new[-1]

    def _differentiable(self, goal: Term) -> Term | None:
        """That a gradient is defined, because its function is smooth."""
        if goal.op == "defined" and goal.args[0].op == "grad":
            f, x = goal.args[0].args
            for L in self.constants("smooth", f) if f.op == "family" else ():
                for exists in self.lemma("smoothness", f=f, L=L, X=x, Y=x)[:1]:
                    return self.prover.part_of(self.facts, exists, goal)
        return None

    def _for_side_conditions(self, _: Prover, facts: Facts, goal: Term, depth: int) -> list[Tactic]:
        if goal.op == "meq":
            return [self._by_restating, _by_multiplying_out]
        if is_about_numbers(goal):
            return [self._by_restating, self._by_numbers]
        return [self._by_restating, self._by_smoothness, _by_any_means]

    def _by_restating(self, prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        found = self.known.get(normal(goal), goal)
        require(prover.has(facts, found), "it is not at hand")
        return prover.apply(facts, matrices.restated, goal, found)

    def _by_numbers(self, prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        usable, tidy = [fact for fact in self.scalars if prover.has(facts, fact)], atomised(goal)
        plain = [fact for fact in usable if not atoms(fact)]
        proof = None if atoms(goal) else self._as_numbers(goal, plain)
        if (proof := proof or self._as_numbers(tidy, usable)) is None:
            raise Unproved("it does not follow from what is at hand")
        found = proof(facts)
        return found if tidy is goal else prover.apply(facts, matrices.restated, goal, tidy)

    def _by_smoothness(self, prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
        there = copy(self)
        there.facts = facts
        return there.theorem(there._differentiable(goal))


def _by_multiplying_out(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    return prover.apply(facts, matrices.combination, goal)


def _by_any_means(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    return prover.whole.prove(facts, goal)


@lru_cache(maxsize=5000)
def _conditions(formula: Term) -> list[Term]:
    plain = (part for part in conjuncts(formula) if part.op not in ("or", "implies", *QUANTIFIERS))
    alone = Facts([formula])
    return [part for part in conjuncts(*map(holds, plain)) if not logic.outstanding(alone, part)]


def _bound(found: Lemma, values: dict[str, Any]) -> dict[Term, Term] | None:
    """The values of the letters and of their sizes, if the shapes fit."""
    at = {found.letters[name]: number(value) for name, value in values.items()}
    shaped = [(letter, value) for letter, value in at.items() if is_matrix(letter)]
    for letter, value in shaped:
        at |= {own: n for own, n in zip(letter.args, shape(value), strict=True) if own.op == "var"}
    wanted = (call("zeros", *(substitute(n, at) for n in letter.args)) for letter, _ in shaped)
    fits = all(shape(a) == shape(b) for a, (_, b) in zip(wanted, shaped, strict=True))
    return at if fits else None


def linked(goal: Term, facts: Iterable[Term]) -> list[Term]:
    """Those that share variables with the goal, with those in turn, and so on."""
    reached, found, rest = set(goal.free), list[Term](), list(facts)
    while new := [fact for fact in rest if not goal.free or not fact.free or fact.free & reached]:
        found, rest = found + new, [fact for fact in rest if fact not in new]
        reached.update(*(fact.free for fact in new))
    return found
