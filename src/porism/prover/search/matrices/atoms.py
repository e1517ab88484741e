"""The numbers that are computed from matrices, which a prover of numbers takes for unknowns."""

from collections.abc import Iterator
from functools import lru_cache

from porism.prover.oracles.words import Word, normal
from porism.prover.terms.core import BINDERS, CONNECTIVES, RELATIONS, Sort, Term, operands
from porism.prover.terms.shapes import has_matrices, is_matrix
from porism.prover.terms.traversal import ordered

MATRIX_RELATIONS = ("meq", "mle", "mlt")


def is_atom(term: Term) -> bool:
    is_from_matrices = any(map(is_matrix, term.args)) or (term.op in BINDERS and has_matrices(term))
    return term.sort is Sort.NUMBER and is_from_matrices


@lru_cache(maxsize=50_000)
def _atoms(term: Term) -> frozenset[Term]:
    if not has_matrices(term) or is_atom(term):
        return frozenset([term] if is_atom(term) else [])
    return frozenset[Term]().union(*map(_atoms, term.args))


def atoms(*terms: Term) -> list[Term]:
    """The outermost ones."""
    return ordered(frozenset[Term]().union(*map(_atoms, terms)))


@lru_cache(maxsize=50_000)
def atomised(term: Term) -> Term:
    """With each atom in normal form, so that equal ones are seen to be so."""
    is_square = term.op == "pow" and term.args[0].op == "frobenius" and (term.args[1] / 2).is_whole
    if is_atom(term) or is_square:
        return normal(term)
    return term.with_args(map(atomised, term.args)) if has_matrices(term) else term


def is_about_numbers(formula: Term) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(is_about_numbers, formula.args))
    return formula.op in RELATIONS or not has_matrices(formula)


def word_of(trace: Term) -> Word:
    return tuple(operands("mmul", trace.args[0]))


def bare(letter: Term) -> Term:
    return letter.args[0] if letter.op == "transpose" else letter


def stretches(word: Word) -> Iterator[tuple[int, int]]:
    """The start and the end of each part, the shortest first."""
    return ((i, i + n) for n in range(1, len(word) + 1) for i in range(len(word) - n + 1))
