"""Would the checks notice if the formula were wrong? Perturb it, and run them again."""

import dataclasses
from collections.abc import Callable, Iterator
from itertools import pairwise

import sympy

from porism.checks.decisions import decide_once
from porism.checks.trial import Trial
from porism.declare.claim import Declaration
from porism.language import Family, Table
from porism.ledger.evidence import Outcome, deciding
from porism.ledger.judge import expected_verdicts
from porism.ledger.records import Fate, Mutant
from porism.prover.syntax.operations import inverse

SECONDS_TO_EXPLAIN = 10.0


def mutants_of(formula: sympy.Basic) -> list[sympy.Basic]:
    """The formula with one constant, exponent, sign or term changed, or scaled as a whole."""
    unique = dict.fromkeys([*_scaled(formula), *_changed_once(formula)])
    return [m for m in unique if m != formula and not m.has(sympy.nan, sympy.zoo)]


def _scaled(formula: sympy.Basic) -> Iterator[sympy.Basic]:
    if isinstance(formula, sympy.Tuple):
        for place, part in enumerate(formula):
            for scaled in _scaled(part):
                yield sympy.Tuple(*formula[:place], scaled, *formula[place + 1 :])
    elif isinstance(formula, Table):
        yield from (Table(entry, *formula.limits) for entry in _scaled(formula.args[0]))
    elif isinstance(formula, sympy.Expr):
        yield from (2 * formula, formula / 2, -formula)


def _changed_once(node: sympy.Basic) -> Iterator[sympy.Basic]:
    if isinstance(node, Family):
        return  # Its arguments are its name, size and domain.
    if isinstance(node, sympy.MatrixExpr):
        yield from (m for m in _changed_matrix(node) if m.shape == node.shape)
        if isinstance(
            node, sympy.MatrixSymbol | sympy.Identity | sympy.ZeroMatrix | sympy.MatrixBase
        ):
            return  # Its arguments are sizes.
    elif node.is_Number:
        yield from (node + 1, node - 1, -node)
    elif node.is_Add:
        for term in node.args:
            yield from (node - term, node - 2 * term)
    elif node.is_Mul:
        for place in range(len(node.args)):
            yield sympy.Mul(*node.args[:place], *node.args[place + 1 :])
    if isinstance(node, sympy.Max | sympy.Min):
        yield from node.args
    if node.is_Pow and not node.exp.is_Number:
        yield from (node * node.base, node / node.base)
    for place, argument in enumerate(node.args):
        if isinstance(node, sympy.Inverse) and place:
            break  # sympy ignores the exponent of an Inverse
        for changed in _changed_once(argument):
            try:
                yield node.func(*node.args[:place], changed, *node.args[place + 1 :])
            except (TypeError, ValueError):  # not an expression at all, such as Max(zoo, 1)
                continue


def _changed_matrix(node: sympy.MatrixExpr) -> Iterator[sympy.MatrixExpr]:
    """A forgotten transpose, inverse, term or factor, a wrong sign, or two factors swapped."""
    if isinstance(node, sympy.MatrixSymbol):
        yield node.T
    if isinstance(node, sympy.Transpose | sympy.Inverse | inverse):
        yield node.args[0]
    if isinstance(node, sympy.MatrixBase):
        for place, entry in enumerate(entries := node.flat()):
            for changed in _changed_once(entry):
                yield node.func(*node.shape, [*entries[:place], changed, *entries[place + 1 :]])
    for place, part in enumerate(node.args):
        before, after = node.args[:place], node.args[place + 1 :]
        if isinstance(node, sympy.MatAdd):
            yield from (node - part, node - 2 * part)
        if isinstance(node, sympy.MatMul):
            for factors in ((*before, *after), (*before, *after[:1], part, *after[1:])):
                matrices = [factor for factor in factors if factor.is_Matrix]
                if matrices and all(a.cols == b.rows for a, b in pairwise(matrices)):
                    yield sympy.MatMul(*factors) if factors[1:] else factors[0]


class Mutation:
    """Remembers the mutants that this process has killed, so that later cases skip them."""

    def __init__(self) -> None:
        self._killed: set[tuple[str, sympy.Basic]] = set()

    def attack(
        self, claim: Declaration, original: Trial, rerun: Callable[[sympy.Basic], Trial]
    ) -> list[Mutant]:
        formula, answer = claim.statement.formula, deciding(original.evidence)
        may_hold = any(verdict.holds for verdict in expected_verdicts(claim.expect))
        if formula is None or not may_hold or answer is None or answer.outcome != Outcome.AGREES:
            return []
        fates = []
        for mutant in mutants_of(formula):
            if (claim.id, mutant) not in self._killed:
                fate, detail = _fate(claim, mutant, rerun)
                fates.append(Mutant(formula=str(mutant), fate=fate, detail=detail))
                if fate is Fate.KILLED:
                    self._killed.add((claim.id, mutant))
        return fates


def _fate(
    claim: Declaration, mutant: sympy.Basic, rerun: Callable[[sympy.Basic], Trial]
) -> tuple[Fate, str]:
    try:
        answer = deciding(rerun(mutant).evidence)
    except (ArithmeticError, TypeError, ValueError) as error:  # undefined somewhere, for one
        return Fate.KILLED, f"the check raised {type(error).__name__}"
    if answer is None or answer.outcome in (Outcome.DISAGREES, Outcome.VACUOUS):
        return Fate.KILLED, "" if answer is None else answer.label
    if explanation := _explanation(claim, mutant):
        return Fate.EXPLAINED, explanation
    return Fate.SURVIVED if answer.outcome is Outcome.AGREES else Fate.UNDECIDED, ""


def _explanation(claim: Declaration, mutant: sympy.Basic) -> str:
    """Why no check could reject this mutant, if there is a reason."""
    if str(mutant) in claim.excused_mutants:
        return f"excused by the author: {claim.excused_mutants[str(mutant)]}"
    statement = claim.statement

    def proves(goal: sympy.Basic) -> bool:
        try:
            found = decide_once(goal, statement.domains, statement.assumptions, SECONDS_TO_EXPLAIN)
        except (TypeError, ValueError):
            return False
        return found.verdict == "proved"

    formula = statement.formula
    is_tuple = isinstance(formula, sympy.Tuple) and isinstance(mutant, sympy.Tuple)
    pairs = zip(mutant, formula, strict=True) if is_tuple else [(mutant, formula)]  # type: ignore[arg-type]
    new, old = next((new, old) for new, old in pairs if new != old)
    if proves(sympy.Eq(new, old, evaluate=False)):
        return "equal to the formula under the hypotheses"
    if claim.bound is not None:
        weaker = sympy.Ge if claim.bound == "upper" else sympy.Le
        if proves(weaker(new, old, evaluate=False)):
            return f"a weaker {claim.bound} bound, so still true"
    changed = dataclasses.replace(statement, formula=mutant)
    if changed.is_formal and changed.form != "existence" and proves(changed.conclusion):
        return "the statement stays true"
    return ""
