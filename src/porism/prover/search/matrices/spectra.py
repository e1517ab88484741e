"""Spectral reduction: ask about a matrix at an eigenvector of a simpler one that commutes."""

from collections.abc import Callable, Iterator

from porism.prover.kernel import matrices
from porism.prover.kernel.theorems import Theorem, require
from porism.prover.oracles.words import normal, polynomial
from porism.prover.search.matrices.atoms import bare
from porism.prover.search.matrices.forms import Form
from porism.prover.search.matrices.knowledge import Knowledge
from porism.prover.terms.core import ONE, Term, call, variable
from porism.prover.terms.shapes import (
    identity,
    is_square,
    matrix_variable,
    product,
    shape,
    transposed,
)
from porism.prover.terms.traversal import subterms


def simpler(known: Knowledge, m: Term) -> Iterator[Term]:
    """Symmetric matrices of which m may be a function."""
    letters = {bare(x): None for t in _with_bases(m) for w in polynomial(t).terms for x in w}
    plain = [x for x in letters if x not in known.powers]
    found = [h for x in plain for h in (x, product(transposed(x), x), product(x, transposed(x)))]
    for power in (x for x in letters if x in known.powers):
        base = polynomial(power.args[0])
        found.append((base - polynomial(identity(base.shape[0])) * base.terms.get((), 0)).term())
    seen = []
    for h in (h for h in found if shape(h) == shape(m)):
        reduced = known.algebra.reduce(polynomial(h))
        is_symmetric = any(reduced.terms) and not known.algebra.reduce(reduced - reduced.T)
        if is_symmetric and reduced.term() not in seen:
            seen.append(reduced.term())
            if not known.algebra.reduce(polynomial(m) @ reduced - reduced @ polynomial(m)):
                yield normal(h)
                return


def _with_bases(m: Term) -> list[Term]:
    return [m, *(t.args[0] for t in subterms(m) if t.op in ("inverse", "root", "mpow"))]


def unit_vector(known: Knowledge, n: Term) -> Term:
    return known.stock.new(matrix_variable("z", n, ONE))


def _take_unit(known: Knowledge, z: Term, is_unit: Term) -> None:
    length = call("meq", product(transposed(z), z), identity(1))
    known.forms.probes.append(z)
    known.assume(is_unit)
    known.assume(*filter(None, [known.traces.equation(length)]))


def at_eigenvector(
    known: Knowledge, lemma: str, values: dict[str, Term], h: Term
) -> tuple[list[Term], Callable[[Term], Theorem]]:
    """Suppose the lemma's unit eigenvector of h. Returns its other claims, and the way out."""
    z, t = unit_vector(known, shape(h)[0]), known.stock.new(variable("t"))
    says, discharged = known.stock.obtained(
        lemma, **values, **{"v" if "X" in values else "z": z}, t=t
    )
    require(says, "the lemma does not apply")
    is_unit, is_eigenvector, *claims = says
    _take_unit(known, z, is_unit)
    if polynomial(h):
        known.assume(is_eigenvector)
        _bound_eigenvalue(known, z, h, t)
        _evaluate_powers(known, z)
    return claims, discharged


def least_eigenvalue(known: Knowledge, goal: Term, h: Term, *, cheaply: bool) -> Theorem:
    """That a matrix is definite or semidefinite, at an eigenvector that it shares with h."""
    with known.supposing():
        at = {"A": goal.args[1], "B": h}
        claims, discharged = at_eigenvector(known, "least eigenvector", at, h)
        claim = claims[goal.op == "mlt"]
        sign = claim.args[0]
        known.saturate([sign.args[1]])
        require(known.numbers.shown(sign, cheaply=cheaply), "its sign is not known")
        return discharged(known.stock.by(goal, matrices.detached, claim))


def _bound_eigenvalue(known: Knowledge, z: Term, h: Term, t: Term) -> None:
    """Each form that is known to be nonnegative at z may say something of t."""
    forms, n = known.forms, shape(z)[0]
    present = known.traces.among(Form(h, identity(1)).product(z, z).trace())
    members = forms.squares(present)
    for matrix in (matrix for matrix in forms.semidefinite if shape(matrix)[0] is n):
        members.setdefault(Form(matrix, identity(1)), {})[z] = None
    if h.op == "mmul" and len(h.args) % 2 == 0:
        root = product(*h.args[len(h.args) // 2 :], z)
        members.setdefault(Form.plain(root), {})[root] = None
    pairs = [(form, u) for form, us in members.items() for u in us]
    facts = [known.stock.tidied(fact) for pair in pairs for fact in forms.nonnegative(*pair)]
    values = known.traces.values(facts)
    for fact in map(values.of, facts):
        if t in fact.free and "trace" not in fact.ops:
            known.assume(fact)
    known.algebra.retry()


def _evaluate_powers(known: Knowledge, z: Term) -> None:
    lemma = known.stock.lemma
    for power in list(known.powers):
        base = power.args[0]
        if is_square(base) and shape(base)[0] is shape(z)[0]:
            known.complete()
            image = known.algebra.reduce(polynomial(product(base, z)))
            if set(image.terms) == {(z,)}:
                at = {"A": base, "z": z, "s": image.terms[z,]}
                if power.op == "mpow":
                    known.assume(*lemma("eigenvalue of a power", **at, j=power.args[1]))
                else:
                    kind = "a root" if power.op == "root" else "an invertible matrix"
                    known.assume(*lemma(f"eigenvalue of {kind}", **at))
                known.algebra.retry()
    known.complete()
