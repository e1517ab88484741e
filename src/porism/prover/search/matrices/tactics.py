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
from porism.prover.oracles.words import gap, normal
from porism.prover.search import direct
from porism.prover.search.matrices import definiteness, equations, numbers, powers
from porism.prover.search.matrices.atoms import MATRIX_RELATIONS, atoms, is_about_numbers
from porism.prover.search.matrices.classes import Classes
from porism.prover.search.matrices.knowledge import Knowledge, definite, invertible, semidefinite
from porism.prover.search.matrices.preparing import Preparation
from porism.prover.search.matrices.stock import Stock
from porism.prover.search.prover import Prover, Tactic, once
from porism.prover.terms.core import FALSE, RELATIONS, ZERO, Term
from porism.prover.terms.definedness import defined, holds
from porism.prover.terms.logic import conjuncts, eq, ne, negate
from porism.prover.terms.shapes import is_matrix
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
def by_preparing(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    return _in_prepared_form(prover, facts, goal, 1 + MAX_SPLITS)


def _in_prepared_form(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    work = Preparation(prover, facts, goal)
    if goal.op == "defined" and work.stock.quickly(goal):
        return work.stock.theorem(goal)
    simpler, changed = work.simplified()
    if changed.op == "defined" or (changed is not goal and holds(changed).op == "or"):
        require(changed is not goal, "no way to show that it is defined")
        return work.back(prover.whole.prove(simpler, changed))
    return work.back(prover.following(_when_prepared).attack(simpler, changed, depth))


def _when_prepared(prover: Prover, facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
    shaped = [term for term in subterms(goal, *facts.formulas) if is_matrix(term)]
    if shaped and all(map(entries.is_small, shaped)) and _is_plain(goal):
        yield by_entries
    yield by_kink if _open_kink(facts, goal) else by_algebra


def by_entries(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    stock, written = Stock(prover, facts, goal), entries.written(goal)
    require(is_about_numbers(written), "a relation between matrices is left")
    said: list[Term] = []
    for fact in filter(_is_plain, facts.formulas):
        whole = entries.written(fact)
        stock.by(whole, matrices.by_entries, whole, fact)
        said += (prover.part_of(facts, whole, part) for part in conjuncts(whole))
    for fact in stock.with_conditions(facts.formulas):
        stock.add(fact)
    usable = [*filter(is_about_numbers, said), *stock.scalars]
    stock.theorem(stock.decided(written, usable, is_tidy=True))
    return stock.prover.apply(facts, matrices.by_entries, goal, written)


def _is_plain(formula: Term) -> bool:
    if formula.op in ("and", "or", "not", "implies"):
        return all(map(_is_plain, formula.args))
    return formula.op in (*RELATIONS, *MATRIX_RELATIONS)


def _open_kink(facts: Facts, goal: Term) -> list[Term]:
    """The conditions for the two branches of a kink in the parameters, if neither is a fact."""
    kinks = [t for t in subterms(goal) if t.op in ("max", "abs") and not atoms(t)]
    conditions = [condition for kink in kinks[-1:] for condition, _ in branches(kink)]
    return conditions if facts.members.isdisjoint(conditions) else []


def by_kink(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    return _by_cases(prover, facts, goal, _open_kink(facts, goal), depth)


def _by_cases(
    prover: Prover, facts: Facts, goal: Term, cases: Sequence[Term], depth: int
) -> Theorem:
    each = partial(_in_prepared_form, prover, goal=goal, depth=depth)
    return prover.whole.by_cases(facts, goal, dict.fromkeys(cases, each))


def by_algebra(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Draw what follows from the facts, and try the tactics that work with that."""
    known = Knowledge(prover.following(_when_known), facts, goal)
    with suppress(Unproved):
        for condition in conjuncts(*map(defined, () if goal.op in ("or", "not") else goal.args)):
            known.assume(known.stock.quickly(condition) or _shown(known, condition, depth))
        classes = Classes(known, goal)
        known.numbers.square_hypotheses()
        return classes.discharged(_shown(known, goal, depth))
    if depth > 1 and (cases := next(_doubts(known), None)):
        return _by_cases(prover, facts, goal, cases, depth - 1)
    raise Unproved("neither rewriting nor the inequalities for forms and norms show it")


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
        claim = invertible(normal(goal.args[0].args[0]))
    return known.stock.restated(known.prove(claim, depth).conclusion, goal)


def _is_invertibility(goal: Term) -> bool:
    return goal.op == "ne" and goal.args[0].op == "det" and goal.args[1] is ZERO


def _when_known(prover: Prover, facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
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
