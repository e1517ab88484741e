"""Inequalities between traces. All come from one fact.

For semidefinite K and L, the form ⟨u, v⟩ = tr(uᵀKvL) is symmetric and semidefinite. That covers
squares, congruence, xᵀKx ≥ 0, tr(KL) ≥ 0 and the Cauchy–Schwarz inequality. The words of the goal
suggest where to apply it.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import NamedTuple

from porism.prover.oracles.words import Polynomial, Word, monomial, normal, polynomial, spelt
from porism.prover.search.matrices.atoms import atoms, stretches
from porism.prover.search.matrices.traces import Traces
from porism.prover.terms.core import HALF, ONE, Term, call
from porism.prover.terms.shapes import identity, shape, zeros_like

MAX_PAIRS = 200
MAX_MEMBERS = 16


class Form(NamedTuple):
    left: Term
    right: Term

    @staticmethod
    def plain(u: Term) -> "Form":
        return Form(*map(identity, shape(u)))

    def value(self, u: Term, v: Term) -> Term:
        return ((self.product(u, v) + self.product(v, u)) * HALF).trace()

    def product(self, u: Term, v: Term) -> Polynomial:
        return polynomial(u).T @ polynomial(self.left) @ polynomial(v) @ polynomial(self.right)


Members = dict[Form, dict[Term, None]]


class Holder(NamedTuple):
    """A word a suggests that uᵀau is part of the form of `matrix`, at `lift` times u."""

    matrix: Term
    lift: Word


class Forms:
    def __init__(self, traces: Traces) -> None:
        self.traces, self.algebra, self.stock = traces, traces.algebra, traces.stock
        self.semidefinite: list[Term] = []
        self.inverses: list[Term] = []
        self.vectors: list[Term] = []  # The columns that the problem mentions.
        self.probes: list[Term] = []  # Columns at which every known matrix is tried.
        self.written: list[Term] = []  # Whose Frobenius norms it mentions.

    def prepare(self, *sizes: Term) -> None:
        for n in sizes:
            if not self.stock.lookup(call("mle", call("zeros", n, n), identity(n))):
                for fact in self.stock.lemma("identity", n=n)[:2]:
                    self.stock.add(fact)

    def square(self, form: Form, u: Term) -> Term:
        self.prepare(*shape(u))
        (fact,) = self.stock.lemma("semidefinite form", A=form.left, D=form.right, X=u)
        return self.stock.tidied(fact)

    def nonnegative(self, form: Form, u: Term) -> Iterator[Term]:
        yield self.square(form, u)
        if form != Form.plain(u):
            yield from self.stock.lemma("definite form", A=form.left, D=form.right, X=u)

    def is_definite(self, matrix: Term) -> bool:
        return bool(self.stock.lookup(call("mlt", zeros_like(matrix), matrix)))

    def _holders(self) -> dict[Word, list[Holder]]:
        found: dict[Word, list[Holder]] = {}
        for matrix in self.semidefinite:
            p = polynomial(matrix)
            ends = {word[:1] for word in p.terms if word and word[0].op == "above"}
            for lift in [(), *sorted(ends, key=self.algebra.rank)]:
                e = monomial(lift, p.shape[0])
                block = self.algebra.reduce(e.T @ p @ e)
                for word in dict.fromkeys([*block.terms, *(() if lift else p.terms)]):
                    found.setdefault(word, []).append(Holder(matrix, lift))
                for inverse in self.inverses:
                    base = polynomial(inverse.args[0])
                    if base.shape == block.shape and not self.algebra.reduce(base - block):
                        found.setdefault((inverse,), []).append(Holder(matrix, (*lift, inverse)))
        return found

    def squares(self, present: Iterable[Term]) -> Members:
        """Each way to read a trace as tr(a u b uᵀ), with a and b words of known matrices."""
        holders, members = self._holders(), Members()

        def holding(word: Word, n: Term) -> list[Holder]:
            fitting = (h for h in holders.get(word, ()) if word or h.lift)
            own = [h for h in fitting if shape(spelt(h.lift) if h.lift else h.matrix)[1] is n]
            return own if word else [Holder(identity(n), ()), *own]

        for word in (word for x in present for word in self.traces.spellings(x)):
            for i in range(len(word) + 1):
                for length in range((len(word) - i) // 2 + 1):
                    j, k = i + length, len(word) - length
                    if self.algebra.mirrored(word[i:j]) == word[k:]:
                        rows, columns = shape(spelt(word[i:j], shape(word[0])[0]))
                        for left in holding(word[:i], rows):
                            for right in holding(word[j:k], columns):
                                u = left.lift + word[i:j] + self.algebra.mirrored(right.lift)
                                self._enter(
                                    members, Form(left.matrix, right.matrix), spelt(u, rows)
                                )
        return members

    def _enter(self, members: Members, form: Form, u: Term) -> None:
        """A member and its transpose give the same inequalities, so one is kept."""
        rows, columns = shape(u)
        is_turned = (rows is ONE, form.left.op == "identity", hash(rows), hash(form.left)) > (
            columns is ONE,
            form.right.op == "identity",
            hash(columns),
            hash(form.right),
        )
        if is_turned:
            form, u = Form(form.right, form.left), polynomial(u).T.term()
        known = members.setdefault(form, {})
        reduced = self.algebra.reduce(polynomial(u)).closed()
        for word in reduced.terms if len(known) < MAX_MEMBERS else ():
            known[spelt(word, reduced.shape[0])] = None

    def with_partners(self, present: list[Term], members: Members) -> Members:
        """And each v for which a trace that is present is part of some ⟨u, v⟩."""
        spellings = [word for x in present for word in self.traces.spellings(x)]
        for word in spellings:
            if len(word) == 2 and (shape(word[0])[0] is ONE or len(self.semidefinite) == 0):
                self._enter(members, Form.plain(word[1]), word[1])
        traces = set(present)
        for form, known in list(members.items()):
            rows, columns = shape(form.left)[0], shape(form.right)[0]
            parts = {word[i:j]: None for word in spellings for i, j in stretches(word)}
            candidates = [spelt(part) for part in parts] + self.vectors + [identity(rows)]
            for v in (v for v in candidates if shape(v) == (rows, columns) and v not in known):
                if any(cross & traces for u in list(known) for cross in self._crosses(form, u, v)):
                    self._enter(members, form, v)
        return members

    def _crosses(self, form: Form, u: Term, v: Term) -> list[set[Term]]:
        """The traces in ⟨u, v⟩, before and after rewriting."""
        whole = form.product(u, v)
        return [set(atoms(p.trace())) for p in (whole, self.algebra.reduce(whole))]

    def trials(self, members: Members, *, widely: bool) -> Members:
        """And each known matrix at the probes: if `widely`, at the identity and at all columns."""
        columns = [u for us in members.values() for u in us if shape(u)[1] is ONE] + self.vectors
        for matrix in self.semidefinite:
            n = shape(matrix)[0]
            for u in dict.fromkeys([*self.probes, *([identity(n), *columns] if widely else [])]):
                if shape(u)[0] is n:
                    self._enter(members, Form(matrix, identity(shape(u)[1])), u)
        return members

    def across(self, present: list[Term], members: Members) -> Iterator[Term]:
        """The Cauchy–Schwarz inequality, wherever it bounds traces that are present."""
        for u in self.written:
            members.setdefault(Form.plain(u), {})[normal(u)] = None
        pairs = ((form, *pair) for form, us in members.items() for pair in combinations(us, 2))
        for form, u, v in islice(pairs, MAX_PAIRS):
            if any(cross and cross <= set(present) for cross in self._crosses(form, u, v)):
                for w in (u, v, *((polynomial(u) + polynomial(v) * s).term() for s in (1, -1))):
                    yield self.square(form, w)
                yield from self.stock.lemma("Cauchy–Schwarz", A=form.left, D=form.right, X=u, Y=v)
