"""Which tactics are tried on a goal, and in what order. A new subject adds its lines here."""

from collections.abc import Iterator

from porism.prover.kernel import ranges
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.oracles.ratios import as_quotient, canonical
from porism.prover.search import (
    bounds,
    calculus,
    cases,
    closing,
    direct,
    equations,
    examples,
    induction,
    integrals,
    limits,
    quantifiers,
    rearranging,
    recursions,
    sums,
    tables,
)
from porism.prover.search.families import tactics as families
from porism.prover.search.families.numbers import atoms
from porism.prover.search.matrices import tactics as matrices
from porism.prover.search.matrices.atoms import MATRIX_RELATIONS, is_about_numbers
from porism.prover.search.matrices.sums import by_averaging
from porism.prover.search.polynomials import tactics as polynomials
from porism.prover.search.polynomials.tangents import by_tangents
from porism.prover.search.prover import Closer, Prover, Tactic, shallow
from porism.prover.search.rearranging import in_normal_form, kinks
from porism.prover.terms.core import BINDERS, FALSE, RELATIONS, Term
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import subterms

_SUMS: list[Closer] = [sums.by_writing_out, sums.by_mirroring, sums.by_inner_forms]
CLOSERS: dict[str, list[Closer]] = {
    "sum": [
        *_SUMS,
        tables.by_generating_function,
        sums.by_telescoping,
        tables.by_table,
        sums.by_partial_sums,
        bounds.by_divergence,
    ],
    "product": [*_SUMS, sums.by_telescoping, sums.by_partial_sums],
    "integral": [
        tables.by_table,
        integrals.by_antiderivative,
        sums.by_mirroring,
        bounds.by_divergence,
    ],
    "limit": [limits.by_expansion, limits.by_oscillation],
    "derivative": [limits.by_difference_quotient, limits.by_differentiating],
}


# How a decision names what was tried, by the tactic's module or package.
_METHODS = {
    "direct": "z3 and intervals",
    "polynomials": "sums of squares and tangents",
    "calculus": "monotonicity and concavity",
    "closing": "closed forms",
    "bounds": "bounds on terms",
    "families": "lemmas on sums and maxima",
    "matrices": "rewriting and matrix inequalities",
    "cases": "cases",
    "examples": "likely witnesses",
    **dict.fromkeys(("induction", "recursions"), "induction"),
}


def methods_tried(prover: Prover) -> list[str]:
    parts = (part for module in prover.tried for part in module.split("."))
    return list(dict.fromkeys(_METHODS[part] for part in parts if part in _METHODS))


def new_prover() -> Prover:
    return Prover(tactics, CLOSERS)


def tactics(prover: Prover, facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
    """A `return` after a tactic says that what it leaves is no harder than the goal."""
    has_binders = bool(goal.ops & BINDERS)
    if not goal.free and goal is not FALSE:
        yield direct.by_evaluation
    # Solving an equation may rewrite the inside of a sum, and so part it from what is known.
    if has_binders or "use" in goal.ops:
        yield direct.by_plain_solver
    if any("use" in formula.ops for formula in (goal, *facts.formulas)):
        yield from (quantifiers.by_closed_definitions, quantifiers.by_unfolding)
        return
    if "recur" in goal.ops:
        yield from (recursions.by_stepping, recursions.by_invariants)
    if direct.has_real_quantifier(goal, *facts.formulas) and not has_matrices(goal):
        yield direct.by_eliminating_quantifiers
    if goal.op == "forall":
        yield quantifiers.by_generalising
        return
    if goal.op == "exists":
        yield examples.by_examples
    if has_matrices(goal, *facts.formulas):
        yield from _on_matrices(facts, goal, depth)
        if not matrices.leaves_to_others(prover, goal):
            return
    if goal.ops & {"oo", "same"}:
        yield closing.by_infinities
    if goal.op == "exists":
        yield examples.by_contradiction
    if (goal.op in RELATIONS or goal is FALSE) and families.concerns_families(facts, goal):
        yield from _on_families(facts, goal, depth)
        if families.is_only_for_families(goal) and not prover.is_thorough:
            return
    elif goal.op == "or" and families.is_only_for_families(goal):
        yield shallow(rearranging.by_alternatives)
    if depth > 0 and goal.op in ("le", "lt") and polynomials.has_high_power(goal):
        yield polynomials.by_exponents
    # These work best while an equation between the variables still keeps them alike.
    if depth > 1 and goal.op in ("le", "lt") and not has_binders and len(goal.free) > 1:
        yield from _with_certificates(prover, facts, goal)
    if equations.solved(prover, facts):
        yield equations.by_solving
        return
    if goal.op == "defined":
        yield quantifiers.by_spelling_out
    if has_binders and closing.closed_forms(prover, facts, goal):
        yield closing.by_closed_forms
        return
    if goal.op == "defined" and goal.args[0].op in ("sum", "integral"):
        yield bounds.by_convergence
    yield direct.directly
    if any(fact.op == "forall" for fact in facts.formulas):
        yield quantifiers.by_instances
    if goal.op != "defined" and prover.samples.allow(facts, goal):
        yield from _in_steps(prover, facts, goal, depth)


def _on_families(facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
    ranged = (t for t in atoms(goal) if t.op in ("sum", "product") and "oo" not in t.ops)
    if "derivative" in goal.ops or any(canonical(ranges.length(t)).is_number for t in ranged):
        yield closing.by_closed_forms
    if depth > 0 and induction.looks_back(facts, goal):
        yield shallow(families.by_families)
        yield from (induction.by_induction, families.by_families)
    else:
        yield from (families.by_families, induction.by_induction)[: 1 + (depth > 0)]


def _on_matrices(facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
    if not has_matrices(goal):
        yield direct.directly
    if goal.op == "defined" and goal.args[0].op in ("sum", "msum"):
        yield quantifiers.by_spelling_out
    elif matrices.undecided(facts):
        yield matrices.by_cases_of_a_fact
    elif goal.op == "or" and not is_about_numbers(goal):
        yield rearranging.by_alternatives
    elif goal.op != "exists":
        yield matrices.by_algebra
        if goal.op in (*RELATIONS, *MATRIX_RELATIONS) and depth > 0:
            yield from [by_averaging] * (goal.op == "le")
            yield induction.by_induction
        yield from [rearranging.by_alternatives] * (goal.op == "or" and goal is not FALSE)


def _with_certificates(prover: Prover, facts: Facts, goal: Term) -> Iterator[Tactic]:
    if prover.samples.allow(facts, goal):
        yield by_tangents
        yield from [polynomials.by_certificates] * polynomials.is_algebraic(goal)


def _in_steps(prover: Prover, facts: Facts, goal: Term, depth: int) -> Iterator[Tactic]:
    """The tactics that lead to further goals."""
    if goal.op == "or" and goal is not FALSE:
        yield rearranging.by_alternatives
    if goal.free:
        yield cases.by_enumeration
    if goal.op not in RELATIONS:
        yield from [cases.by_residues] * (depth > 0)
        return
    if goal.ops & BINDERS:
        yield bounds.by_bounds
        yield from [bounds.by_terms, induction.by_induction] * (depth > 0)
    normal = None
    with budget.allow(10 * prover.patience):
        normal = facts.normal(calculus.gap_of(goal))
    if normal is None:
        return
    if depth > 0 and normal.ops & {"floor", "parity"}:
        yield in_normal_form(cases.by_residues)
    if any(kinks(normal)):
        yield rearranging.by_kinks if any(kinks(goal)) else in_normal_form(rearranging.by_kinks)
        return
    is_transcendental = any(map(is_opaque, subterms(normal)))
    if goal.op == "ne":
        yield in_normal_form(rearranging.by_both_signs)
    elif depth > 0 and is_transcendental:
        yield in_normal_form(rearranging.by_squaring)
        if "log" in as_quotient(normal)[1].ops:
            yield in_normal_form(rearranging.by_factors)  # A slope keeps it in the divisor.
        yield calculus.by_monotonicity
    yield in_normal_form(rearranging.by_factors)
    if is_transcendental:
        yield from (rearranging.by_exponentiating, direct.by_stronger_lemmas)
    if depth == 0 or goal.op == "ne" or not is_transcendental:
        return
    yield in_normal_form(rearranging.by_logarithms)
    yield in_normal_form(rearranging.by_isolating)
    yield calculus.by_concavity
    if not goal.ops & BINDERS:
        yield induction.by_induction
    if goal.op == "eq":
        yield in_normal_form(rearranging.by_both_signs)
    yield in_normal_form(calculus.by_regions)
