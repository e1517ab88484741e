"""Roots and logarithms take principal values only in a relation between complex numbers.

So √z² = z holds for every complex z, while √x² = x says of a real x that it is not negative. What
was shown in one reading must not be used in the other.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from porism.checks.points import text_of
from porism.checks.scope import Scope
from porism.declare.premise import Premise
from porism.prover.oracles import readings
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import COMPLEX, CONNECTIVES, Term
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.functions import to_core
from porism.prover.terms.traversal import subterms

_COMPLEX_SET = re.compile(r"Complexes|ℂ|mathbb\{C|(\{|FiniteSet\()[^{}]*\bI\b")
_COMPLEX_PART = re.compile(rf"{_COMPLEX_SET.pattern}|\b({'|'.join(sorted(COMPLEX))})\b")


def require_same_branches(premise: Premise, needs: Sequence[Any], scope: Scope) -> None:
    """`needs` are its hypotheses, and that each of its variables has a value in its domain."""
    if premise.conclusion is None or not _may_be_complex(needs, scope):
        return
    was_complex = any(_COMPLEX_SET.search(text_of(need)) for need in needs)
    if was_complex and _has_branch(premise.conclusion, scope, is_complex=False):
        raise _read_as_real(premise.label)
    memberships = (n for n in needs if isinstance(n, sympy.Contains) and not scope.plainly_has(n))
    real = (n for n in memberships if not _COMPLEX_SET.search(text_of(n.args[1])))
    if any(_is_complex(need, scope) for need in real) and any(
        _has_branch(hypothesis, scope, is_complex=True) for hypothesis in premise.hypotheses
    ):
        raise ValueError(
            f"a hypothesis of '{premise.label}' takes roots or logarithms of real numbers, and "
            "here they would be read as complex: give it a variable that is declared real"
        )


def require_same_branches_in_chain(links: Sequence[Any], overall: Any, scope: Scope) -> None:
    is_complex = _may_be_complex(links, scope) and any(_is_complex(link, scope) for link in links)
    if is_complex and _has_branch(overall, scope, is_complex=False):
        raise _read_as_real(str(overall))


def _read_as_real(label: str) -> ValueError:
    return ValueError(
        f"'{label}' takes roots or logarithms of complex numbers, and here they would be read as "
        "real: state it for real numbers"
    )


def _may_be_complex(formulas: Sequence[Any], scope: Scope) -> bool:
    """Most arguments are real throughout, and are spared another reading."""
    parts = (*formulas, *scope.assumptions, *scope.domains.values())
    return any(_COMPLEX_PART.search(text_of(part)) for part in parts)


def _is_complex(formula: Any, scope: Scope) -> bool:
    return any(is_complex for _, is_complex in _relations(formula, scope))


def _has_branch(formula: Any, scope: Scope, *, is_complex: bool) -> bool:
    return any(
        part.op in ("log", "asin") or (part.op == "pow" and not part.args[1].is_whole)
        for relation, reading in _relations(formula, scope)
        if reading == is_complex
        for part in subterms(to_core(relation), inside=True)
    )


def _relations(formula: Any, scope: Scope) -> Iterator[tuple[Term, bool]]:
    """Each with whether it is between complex numbers."""
    problem = read_problem(formula, scope.domains, scope.assumptions)
    pending = [unfolded(problem.statement)]
    for part in pending:
        if part.op in CONNECTIVES:
            pending += part.args
        else:
            yield part, readings.is_complex(part, problem)
