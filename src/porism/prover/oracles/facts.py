"""A set of facts, and what follows from them by signs, normal forms and z3.

These procedures show that a formula is never false where the facts are true. That it has a value
there is a separate question, which the kernel asks.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from porism.prover.oracles import budget, smt
from porism.prover.oracles.lemmas import congruences, is_opaque, lemmas, links
from porism.prover.oracles.normal_form import Normaliser
from porism.prover.oracles.signs import SignTable
from porism.prover.terms.core import BINDERS, FALSE, RELATIONS, TRUE, ZERO, Term, call
from porism.prover.terms.definedness import holds
from porism.prover.terms.logic import conjuncts, eq, negate
from porism.prover.terms.traversal import substitute, subterms

SIDE_QUESTION_SECONDS = 0.05


class Method(NamedTuple):
    """How a question is put to z3. Any choice is sound."""

    expand: bool = False
    level: int = 0  # of the lemmas; below 0, z3 sees the formulas as they are written
    strategy: smt.Strategy = "nlsat"


class Facts:
    def __init__(self, formulas: Iterable[Term] = ()) -> None:
        self.formulas = tuple(conjuncts(*formulas))
        self.members = frozenset(self.formulas)
        self._settled: dict[Term, Method] = {}  # What z3 has shown to follow, and how.
        self._unknown: set[tuple[Term, Method]] = set()
        self._queries: dict[tuple[Term, bool, int], list[Term]] = {}
        self._extensions: dict[tuple[Term, ...], Facts] = {}

    def assuming(self, *formulas: Term) -> Facts:
        new = tuple(fact for fact in conjuncts(*formulas) if fact not in self.members)
        if new and new not in self._extensions:
            self._extensions[new] = Facts([*self.formulas, *new])
            self._extensions[new]._settled = dict(self._settled)
        return self._extensions[new] if new else self

    @cached_property
    def signs(self) -> SignTable:
        return SignTable(conjuncts(*self.formulas, *map(holds, self.formulas)))

    @cached_property
    def plain(self) -> Normaliser:
        return Normaliser(self.signs, expand=False)

    @cached_property
    def expanded(self) -> Normaliser:
        return Normaliser(self, expand=True)

    def normal(self, term: Term) -> Term:
        return self.expanded.term(term)

    def is_integer(self, term: Term) -> bool:
        return self.signs.is_integer(term)

    def knows(self, formula: Term, *, thorough: bool = False) -> bool:
        """A cheap attempt, for side conditions."""
        if self.signs.knows(formula):
            return True
        for method in (Method(), Method(expand=True, level=1))[: 1 + thorough]:
            if formula not in self._settled and (formula, method) not in self._unknown:
                with budget.allow(10 * SIDE_QUESTION_SECONDS):
                    self.ask(formula, method, SIDE_QUESTION_SECONDS)
                budget.check()
                self._unknown.add((formula, method))
        return formula in self._settled

    def settled_by(self, formula: Term) -> Method | None:
        return self._settled.get(formula)

    def ask(self, formula: Term, method: Method, seconds: float) -> smt.Answer:
        """The answer is "unsat" if the formula cannot be false beside the facts."""
        if self._settled.get(formula) == method:
            return smt.Answer("unsat")
        query = self.query(formula, method)
        answer = smt.check(query, self.is_integer, method.strategy, seconds)
        if answer.status == "unsat":
            self._settled[formula] = method
        return answer

    def query(self, formula: Term, method: Method) -> list[Term]:
        """Formulas that z3 can satisfy if the formula can be false beside the facts."""
        key = (formula, method.expand, method.level)
        if key not in self._queries:
            self._queries[key] = self._query(negate(formula), method.expand, method.level)
        return self._queries[key]

    def _query(self, denial: Term, expand: bool, level: int) -> list[Term]:
        if level < 0:
            return conjuncts(denial, *self.formulas)
        normal = (self.expanded if expand else self.plain).formula
        if normal(denial) is FALSE:
            return [FALSE]
        written = [denial, *(self._stated if denial is TRUE else self.relevant(denial))]
        formulas = [normal(part) for part in written]
        # The atoms as written suggest lemmas that their pieces do not: exp(x + y) >= 1 + x + y.
        atoms = _atoms(*(written if level else ()), *formulas)
        atoms += self._at_boundaries(atoms) if level else []
        formulas += map(normal, lemmas(atoms, level))
        newer = [atom for atom in _atoms(*formulas) if atom not in atoms]
        formulas += map(normal, lemmas(newer, 0))
        # The normal form of a stated `integer(t)` is True, which would tell z3 nothing.
        stated = (self.plain.term(f.args[0]) for f in written[1:] if f.op == "integer")
        formulas += (eq(t, call("floor", t)) for t in stated)
        formulas += congruences(subterms(*formulas))
        formulas += links(_atoms(*formulas))
        return conjuncts(*formulas)

    @cached_property
    def _stated(self) -> list[Term]:
        """The facts that are worth z3's time, with what a relation implies by having a value."""
        spelled = conjuncts(*(holds(f) if f.op in RELATIONS else f for f in self.formulas))
        return [
            fact
            for fact in spelled
            if not (fact.op == "integer" and fact.args[0].op == "var")
            and not (fact.op == "defined" and fact.args[0].op not in BINDERS)
        ]

    def relevant(self, formula: Term) -> list[Term]:
        """The facts that are linked to the formula by shared variables."""
        reached, chosen = set(formula.free), []
        rest = self._stated
        while linked := [fact for fact in rest if fact.free & reached or not fact.free]:
            chosen += linked
            rest = [fact for fact in rest if fact not in linked]
            reached = reached.union(*(fact.free for fact in linked))
        return chosen

    def _at_boundaries(self, atoms: list[Term]) -> list[Term]:
        """Monotone atoms at the ends of their variable's range, to compare the atoms with."""
        found: list[Term] = []
        for fact in self.formulas:
            if fact.op in ("lt", "le"):
                for x, end in (fact.args, fact.args[::-1]):
                    if x.op == "var" and not end.free and end is not ZERO:
                        alone = (a for a in atoms if a.op in ("exp", "log") and a.free == {x})
                        found += (substitute(atom, {x: end}) for atom in alone)
        return found[:2]


def _atoms(*formulas: Term) -> list[Term]:
    return [term for term in subterms(*formulas) if is_opaque(term)]
