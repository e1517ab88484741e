"""The tactics for goals and facts that speak of matrices, and their order.

Among them a depth of 0 asks for a cheap attempt, and each unit above 1 allows a split into cases.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from porism.prover.kernel import logic, matrices
from porism.prover.kernel.quantifiers import branches
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import entries
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.words import gap
from porism.prover.search import direct
from porism.prover.search.matrices import definiteness, equations, numbers, powers
from porism.prover.search.matrices.atoms import MATRIX_RELATIONS, atoms, is_about_numbers
from porism.prover.search.matrices.classes import Classes
from porism.prover.search.matrices.knowledge import Knowledge, definite, invertible, semidefinite
from porism.prover.search.matrices.preparing import Preparation
from porism.prover.search.prover import Prover, Tactic, once
from porism.prover.terms.core import FALSE, RELATIONS, ZERO, Term
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.logic import conjuncts, eq, ne, negate
from porism.prover.terms.shapes import has_matrices, is_matrix
from porism.prover.terms.traversal import subterms

MAX_SPLITS = 2


def leaves_to_others(prover: Prover, goal: Term) -> bool:
    """Whether the tactics for numbers are worth trying next. They call these for each term."""
    has_sums = not goal.ops.isdisjoint(("sum", "product", "maxover"))
    return goal.op == "exists" or (has_sums and prover.is_thorough)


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


@once
def by_algebra(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Put equals for equals, draw what follows, and try the tactics that work with that."""
    return _by_algebra(prover, facts, goal, 1 + MAX_SPLITS)


def _by_algebra(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    def by_cases(cases: Sequence[Term], depth: int) -> Theorem:
        each = partial(_by_algebra, prover, goal=goal, depth=depth)
        return prover.by_cases(facts, goal, dict.fromkeys(cases, each))

    work = Preparation(prover, facts, goal)
    if (goal.op == "defined" or not has_matrices(goal)) and work.stock.quickly(goal):
        return work.stock.theorem(goal)
    work.simplify()
    if work.goal.op == "defined" or (work.goal is not goal and holds(work.goal).op == "or"):
        require(work.goal is not goal, "no way to show that it is defined")
        return work.back(prover.prove(prover.no_facts.assuming(*work.known), work.goal))
    with suppress(Unproved):
        return work.back(_by_entries(work))
    if kink := _open_kink(work):
        return by_cases(kink, depth)
    known = Knowledge(prover.following(_tactics), facts, work.known, work.goal)
    with suppress(Unproved):
        return work.back(_from_knowledge(known, work.goal, depth))
    if depth > 1 and (doubt := next(_doubts(known), None)):
        return by_cases(doubt, depth - 1)
    raise Unproved("neither rewriting nor the inequalities for forms and norms show it")


def _by_entries(work: Preparation) -> Theorem:
    stock, said = work.stock, list[Term]()
    shaped = [term for term in subterms(work.goal, *work.known) if is_matrix(term)]
    require(shaped and all(map(entries.is_small, shaped)) and _is_plain(work.goal), "not small")
    require(is_about_numbers(written := entries.written(work.goal)), "a matrix is left")
    for fact in filter(_is_plain, work.known):
        whole = entries.written(fact)
        stock.by(whole, matrices.by_entries, whole, fact)
        said += (stock.prover.part_of(stock.facts, whole, part) for part in conjuncts(whole))
    usable = [*filter(is_about_numbers, said), *stock.scalars]
    stock.theorem(stock.decided(written, usable, is_tidy=True))
    return stock.prover.apply(stock.facts, matrices.by_entries, work.goal, written)


def _is_plain(formula: Term) -> bool:
    if formula.op in ("and", "or", "not", "implies"):
        return all(map(_is_plain, formula.args))
    return formula.op in (*RELATIONS, *MATRIX_RELATIONS)


def _open_kink(work: Preparation) -> list[Term]:
    """The conditions for the two branches of a kink in the parameters, if neither is known."""
    kinks = [t for t in subterms(work.goal) if t.op in ("max", "abs") and not atoms(t)]
    conditions = [condition for kink in kinks[-1:] for condition, _ in branches(kink)]
    return [] if any(map(work.stock.lookup, conditions)) else conditions


def _from_knowledge(known: Knowledge, goal: Term, depth: int) -> Theorem:
    for condition in conjuncts(*map(defined, () if goal.op in ("or", "not") else goal.args)):
        known.assume(known.stock.quickly(condition) or _shown(known, condition, depth))
    classes = Classes(known, goal)
    known.numbers.square_hypotheses()
    return classes.discharged(_shown(known, goal, depth))


def _shown(known: Knowledge, goal: Term, depth: int) -> Term:
    if found := known.stock.lookup(goal):
        return found
    known.notice(*(goal.args if goal.op != "or" else ()))
    powers.examine(known)
    if goal.op == "meq":
        known.saturate([gap(goal)], until=lambda: known.traces.equation(goal))
    elif goal.op in ("mle", "mlt", "eq", "le", "lt"):
        known.saturate([gap(goal), *(x**2 for x in atoms(goal) if x.op == "frobenius")])
    claim = goal
    if goal.op in ("mle", "mlt"):
        claim = (semidefinite if goal.op == "mle" else definite)(gap(goal))
    elif _is_invertibility(goal):
        claim = invertible(*goal.args[0].args)
    return known.stock.restated(known.prove(claim, depth).conclusion, goal)


def _is_invertibility(goal: Term) -> bool:
    return goal.op == "ne" and goal.args[0].op == "det" and goal.args[1] is ZERO


def _tactics(prover: Prover, facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
    if goal.op == "meq":
        yield from (equations.by_rewriting, equations.by_multiplying, equations.by_naming_loops)
        if depth < 2 or not any(Knowledge.of(prover, facts).algebra.uncertain()):
            yield from (equations.by_coefficients, equations.by_unique_root, equations.by_distance)
    elif goal.op == "not" and goal.args[0].op == "meq":
        yield equations.by_distance
    elif goal.op in ("mle", "mlt"):
        yield definiteness.by_least_eigenvalue
        yield from [definiteness.by_invertibility] * (goal.op == "mlt" and depth > 0)
    elif _is_invertibility(goal):
        ways: list[Tactic] = [numbers.by_near_lemmas, *[definiteness.by_null_vector] * (depth > 0)]
        is_built_up = goal.args[0].args[0].op in ("madd", "above")
        yield from (definiteness.by_definiteness, *(ways[::-1] if is_built_up else ways))
    elif is_about_numbers(goal):
        yield from (numbers.by_near_lemmas, numbers.by_singular_vectors, numbers.by_eigenvalues)
        yield from (numbers.by_all_lemmas, numbers.by_denial)


def _doubts(known: Knowledge) -> Iterator[tuple[Term, Term]]:
    """Pairs of cases for the parameters, in which a rule or a certificate may go through."""
    failed = known.numbers.certificates.doubts
    known.algebra.doubts += (gap(doubt) for doubt in failed if doubt.op == "ne")
    for factor in known.algebra.uncertain():
        yield ne(factor, 0), eq(factor, 0)
    for doubt in (doubt for doubt in failed if doubt.op == "le" and not atoms(doubt)):
        yield doubt, negate(doubt)
