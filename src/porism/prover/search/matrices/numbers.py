"""Tactics for a formula about numbers, some of which are traces, norms and values of functions."""

from contextlib import suppress

from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.oracles.words import Polynomial, gap, monomial, normal, polynomial
from porism.prover.search.matrices import spectra
from porism.prover.search.matrices.atoms import atomised, atoms
from porism.prover.search.matrices.certificates import varies
from porism.prover.search.matrices.forms import Form
from porism.prover.search.matrices.knowledge import Knowledge
from porism.prover.search.prover import Prover
from porism.prover.terms.core import FALSE, HALF, ONE, Term, call
from porism.prover.terms.logic import lt, negate
from porism.prover.terms.shapes import identity, product, transposed, zeros_like


def by_near_lemmas(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known = Knowledge.of(prover, facts)
    return known.stock.theorem(known.numbers.shown(goal, cheaply=True))


def by_all_lemmas(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    known = Knowledge.of(prover, facts)
    return known.stock.theorem(known.numbers.shown(goal))


def by_denial(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A certificate proves no strict inequality, but it may contradict a strict hypothesis."""
    known = Knowledge.of(prover, facts)
    require(goal.op == "lt" and varies(goal), "no strict inequality")
    strict = [fact for fact in known.stock.scalars if fact.op == "lt" and varies(fact)]
    for fact in [*strict, lt(0, 1)]:
        with known.supposing(negate(goal)):
            opposite = known.numbers.certificates.found(negate(fact))
            if opposite and known.stock.decided(FALSE, [fact, opposite]):
                return prover.whole.by_denial(facts, goal)
    raise Unproved("its denial is not seen to be absurd")


def by_singular_vectors(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """With each operator norm as the length of an image."""
    known = Knowledge.of(prover, facts)
    bounded = atoms(atomised(goal.args[0] if goal.op in ("le", "lt") else goal))
    stretched = (_stretching(known, *x.args) for x in bounded if x.op == "frobenius")
    matrices = [*(x.args[0] for x in bounded if x.op == "norm"), *filter(None, stretched)]
    require(matrices, "no norm is bounded")
    return _at_singular_vectors(known, goal, matrices)


def _stretching(known: Knowledge, image: Term) -> Term | None:
    """For a length ‖My‖, M, if MᵀM is a function of a simpler matrix."""
    for m in known.norms.leading_factors(image):
        grams = (normal(product(a, transposed(a))) for a in (m, transposed(m)))
        is_compound = len(polynomial(m).terms) + m.size > 4
        if is_compound and any(h for gram in grams for h in spectra.simpler(known, gram)):
            return m
    return None


def _at_singular_vectors(known: Knowledge, goal: Term, matrices: list[Term]) -> Theorem:
    if not matrices:
        return known.stock.theorem(known.numbers.shown(goal, cheaply=not known.stock.thorough))
    m, *rest = matrices
    for x in (m, normal(transposed(m)))[: 1 + (not rest)]:
        gram = normal(product(transposed(x), x))
        for h in [*spectra.simpler(known, gram), *([gram] if x is m else [])]:
            with known.supposing(), suppress(Unproved):
                known.assume(*known.stock.lemma("norm of a transpose", V=x, X=m)[: x is not m])
                at = {"X": x, "D": h}
                claims, discharged = spectra.at_eigenvector(
                    known, "greatest singular vector", at, h
                )
                known.assume(*claims)
                return discharged(_at_singular_vectors(known, goal, rest).conclusion)
    raise Unproved("no singular vector shows it")


def by_eigenvalues(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """A trace is a sum of eigenvalues, so it is enough that each has the sign."""
    known = Knowledge.of(prover, facts)
    require(goal.op in ("le", "lt"), "no inequality")
    p, h = _as_trace(known, normal(gap(goal)))
    m, one = p.term(), identity(p.shape[0])
    is_positive = call(f"m{goal.op}", zeros_like(m), m)
    known.assume(spectra.least_eigenvalue(known, is_positive, h, cheaply=True).conclusion)
    is_strict = known.stock.lemma("trace of a definite matrix", A=m) if goal.op == "lt" else []
    known.assume(*is_strict or [known.forms.square(Form(m, one), one)])
    return by_near_lemmas(prover, facts, goal, depth)


def _as_trace(known: Knowledge, number: Term) -> tuple[Polynomial, Term]:
    """A symmetric matrix with this trace, and a simpler one of which it is a function."""
    parts = []
    for x in known.traces.among(number):
        line = polynomial_in(number, x)
        if line and len(line) == 2:
            parts.append([monomial(word) * line[1] for word in known.traces.spellings(x)])
            number = line[0]
    for n in dict.fromkeys(p.shape[0] for ways in parts for p in ways if p.shape[0] is not ONE):
        chosen = [next((p for p in ways if p.shape[0] is n), None) for ways in parts]
        if all(chosen) and not known.traces.among(number):
            p = sum(filter(None, chosen), start=monomial((), n) * canonical(number / n))
            p = (p + p.T) * HALF
            for h in spectra.simpler(known, p.term()):
                return p, h
    raise Unproved("it is not linear in traces of one shape")
