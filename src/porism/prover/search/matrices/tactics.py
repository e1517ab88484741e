"""The tactics for goals and facts that speak of matrices."""

from collections.abc import Iterator, Sequence
from functools import partial

from porism.prover.kernel import logic, matrices
from porism.prover.kernel.quantifiers import branches
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import entries
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.words import gap
from porism.prover.search import direct
from porism.prover.search.matrices.atoms import MATRIX_RELATIONS, atoms, is_about_numbers
from porism.prover.search.matrices.book import Fact, assumed, part_of
from porism.prover.search.matrices.classes import Classes, differentiable
from porism.prover.search.matrices.goals import Goals
from porism.prover.search.matrices.knowledge import Knowledge
from porism.prover.search.matrices.preparing import Case
from porism.prover.search.matrices.universals import at_indices
from porism.prover.search.prover import THOROUGH_PATIENCE, Prover
from porism.prover.terms.core import FALSE, RELATIONS, Term
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.logic import conjuncts, eq, ne, negate
from porism.prover.terms.shapes import is_matrix
from porism.prover.terms.traversal import subterms, unknowns

MAX_SPLITS = 2


def leaves_to_others(prover: Prover, goal: Term) -> bool:
    """Whether the tactics for numbers are worth trying next. They call these for each term."""
    has_sums = not goal.ops.isdisjoint(("sum", "product", "maxover"))
    return goal.op == "exists" or (has_sums and prover.patience >= THOROUGH_PATIENCE)


def undecided(facts: Facts) -> Term | None:
    """A fact that one of several relations between matrices holds."""
    for fact in (fact for fact in facts.formulas if fact.op == "or" and not is_about_numbers(fact)):
        if not any(facts.members.issuperset(conjuncts(part)) for part in fact.args):
            return fact
    return None


def by_cases_of_a_fact(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    either = undecided(facts)
    assert either is not None
    for part in either.args:
        case = facts.assuming(part)
        if facts.knows(negate(part)):
            direct.by_plain_solver(prover, case, FALSE, 0)
            prover.apply(case, logic.cases, goal)
        else:
            prover.prove(case, goal, depth)
    return prover.apply(facts, logic.cases, goal, *either.args)


def by_algebra(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    thorough = prover.patience >= THOROUGH_PATIENCE
    require(
        (key := ("matrices", facts.formulas, goal, thorough)) not in prover.notes, "tried before"
    )
    try:
        premises = list(map(assumed, facts.formulas))
        return (
            _Search(prover, thorough, unknowns(goal, *facts.formulas))
            .proof(premises, goal, MAX_SPLITS)
            .theorem
        )
    except Unproved:
        prover.notes[key] = True
        raise


class _Search:
    def __init__(self, prover: Prover, thorough: bool, variables: Sequence[Term]) -> None:
        self.prover, self.thorough, self.variables = prover, thorough, variables

    def proof(self, premises: Sequence[Fact], goal: Term, splits: int) -> Fact:
        case = Case(self.prover, premises, goal, thorough=self.thorough)
        if found := case.book.quickly(goal) if goal.op == "defined" else None:
            return found
        case.add(at_indices(case.book, case.facts, case.goal, slack=int(self.thorough)))
        case.simplify()
        if case.goal.op == "defined" or (case.goal is not goal and holds(case.goal).op == "or"):
            require(case.goal is not goal, "no way to show that it is defined")
            return case.back(case.book.searched(case.goal, case.facts))
        if found := self._by_entries(case):
            return case.back(found)
        kinks = (t for t in subterms(case.goal) if t.op in ("max", "abs") and not atoms(t))
        for kink in list(kinks)[-1:]:
            conditions = [condition for condition, _ in branches(kink)]
            if not any(map(case.book.lookup, conditions)):
                return self._by_cases(case, conditions, splits)
        known = Knowledge(self.prover, case.facts, case.goal, thorough=self.thorough)
        known.book.variables.update(self.variables)  # Proofs still mention those that are solved.
        known.book.settlers.append(partial(differentiable, known.book))
        if found := self._shown(Goals(known, may_split=splits > 0), case.goal):
            return case.back(found)
        if splits and (sides := next(_doubts(known), None)):
            return self._by_cases(case, sides, splits - 1)
        raise Unproved("neither rewriting nor the inequalities for forms and norms show it")

    def _by_cases(self, case: Case, conditions: Sequence[Term], splits: int) -> Fact:
        proofs = {c: self.proof([*case.facts, assumed(c)], case.goal, splits) for c in conditions}
        return case.back(case.book.by_cases(case.goal, proofs))

    def _shown(self, goals: Goals, goal: Term) -> Fact | None:
        known = goals.known
        for condition in (
            conjuncts(*map(defined, goal.args if goal.op != "or" else ()))
            if goal.op != "not"
            else ()
        ):
            if not (fact := known.book.quickly(condition) or goals.shown(condition)):
                return None
            known.assume(fact)
        classes = Classes(known, goal)
        known.numbers.square_hypotheses()
        found = goals.shown(goal)
        return found and classes.discharged(found)

    def _by_entries(self, case: Case) -> Fact | None:
        goal, book = case.goal, case.book
        formulas = [goal, *(fact.formula for fact in case.facts)]
        shaped = [term for term in subterms(*formulas) if is_matrix(term)]
        if not shaped or not all(map(entries.is_small, shaped)) or not _is_plain(goal):
            return None
        facts = []
        for fact in (fact for fact in case.facts if _is_plain(fact.formula)):
            written = entries.written(fact.formula)
            whole = (
                fact
                if written is fact.formula
                else book.by(written, matrices.by_entries, written, fact.formula, using=[fact])
            )
            facts += [part_of(whole, part) for part in conjuncts(written) if is_about_numbers(part)]
        written = entries.written(goal)
        found = is_about_numbers(written) and book.decided(
            written, [*facts, *book.scalars], is_tidy=True
        )
        return (found and book.by(goal, matrices.by_entries, goal, written, using=[found])) or None


def _is_plain(formula: Term) -> bool:
    if formula.op in ("and", "or", "not", "implies"):
        return all(map(_is_plain, formula.args))
    return formula.op in (*RELATIONS, *MATRIX_RELATIONS)


def _doubts(known: Knowledge) -> Iterator[tuple[Term, Term]]:
    """Pairs of cases for the parameters, in which a rule or a certificate may go through."""
    failed = known.numbers.certificates.doubts
    known.algebra.doubts += (gap(doubt) for doubt in failed if doubt.op == "ne")
    for factor in known.algebra.uncertain():
        yield ne(factor, 0), eq(factor, 0)
    for doubt in (doubt for doubt in failed if doubt.op == "le" and not atoms(doubt)):
        yield doubt, negate(doubt)
