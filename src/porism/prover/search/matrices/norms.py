"""The textbook inequalities that tie each norm to the others."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations, product

from porism.prover.oracles.words import Polynomial, normal, polynomial
from porism.prover.search.matrices.forms import Forms
from porism.prover.search.matrices.inequalities import Reach
from porism.prover.terms import shapes
from porism.prover.terms.core import ONE, Term, call
from porism.prover.terms.logic import eq
from porism.prover.terms.shapes import identity, inner, is_square, shape, transposed

MAX_COMBINED = 6


class Norms:
    def __init__(self, forms: Forms) -> None:
        self.forms, self.stock = forms, forms.stock
        self.spellings: dict[Term, dict[Term, None]] = {}  # How each matrix was written.
        self.written: list[Term] = []  # The norms that the problem mentions, in normal form.

    def note(self, norm: Term) -> list[Term]:
        """The matrices that are semidefinite because of a norm that the problem mentions."""
        self._spelt(*norm.args)
        if normal(norm) in self.written:
            return []
        self.written.append(normal(norm))
        (m,) = normal(norm).args
        if norm.op == "frobenius":
            self.forms.written.append(m)
            return self.stock.lemma("Frobenius norm", X=m)
        is_nonnegative, _, *bounds = self.stock.lemma("operator norm", X=m)
        return [is_nonnegative, *bounds, *(self.stock.lemma("numerical range", A=m) * is_square(m))]

    def _spelt(self, matrix: Term) -> Term:
        self.spellings.setdefault(normal(matrix), {})[matrix] = None
        return normal(matrix)

    def leading_factors(self, m: Term) -> Iterator[Term]:
        """Each M for which m is My, with y its last factor as written, or its last letter."""
        p = polynomial(m)
        if len(lasts := {word[-1:] for word in p.terms}) == 1 and (last := lasts.pop()):
            rest = ((word[:-1], c) for word, c in p.terms.items())
            self._spelt(call("mmul", Polynomial((p.shape[0], shape(*last)[0]), rest).term(), *last))
        for written in list(self.spellings.get(m, ())):
            if written.op == "mmul":
                yield self._spelt(shapes.product(*written.args[:-1]))

    def facts(self, x: Term, reach: Reach) -> Iterator[Term]:
        if x.op not in ("norm", "frobenius"):
            return
        (m,), lemma = x.args, self.stock.lemma
        if x.op == "norm":
            is_nonnegative, is_below, *_ = lemma("operator norm", X=m)
            yield is_nonnegative
            if reach is Reach.FAR or call("frobenius", m) in self.written:
                yield is_below
        else:
            yield from lemma("Frobenius norm", X=m)
            if reach is Reach.FAR or (reach > Reach.NORMS and x in self.written):
                yield self.stock.combined(eq(x**2, normal(inner(m, m))))
        found = [*self._by_equality(x), *(self._by_parts(m) if reach is not Reach.NEAR else ())]
        found += self._by_others(m) if reach is not Reach.NEAR and x in self.written else ()
        yield from (self.stock.tidied(fact) for fact in found if _bounds(fact, x))

    def _by_equality(self, x: Term) -> Iterator[Term]:
        (m,), lemma = x.args, self.stock.lemma
        reduced = self.forms.traces.algebra.reduce(polynomial(m)).closed()
        if len(reduced.terms) <= 1:
            word, c = next(iter(reduced.terms.items()), ((), ONE * 0))
            simpler = shapes.product(*word) if word else identity(shape(m)[0]) if reduced else m
            yield from (
                lemma("norm of a multiple", X=m, s=c, Y=simpler)
                if simpler is not m or not reduced
                else ()
            )
        if m.op == "identity":
            yield lemma("identity", n=m.args[0])[-1]
            yield self.stock.combined(eq(call("frobenius", m) ** 2, m.args[0]))
        for other in [other for other in self.spellings if other is not m]:
            p = polynomial(other)
            for sign in (1, -1):
                if self._is_same(reduced, p * sign):
                    yield from lemma("norm of a multiple", X=m, s=sign, Y=other)
            if self._is_same(reduced, p.T):
                yield from lemma("norm of a transpose", V=m, X=other)
            if x.op == "norm" and self._is_same(reduced, p.T @ p):
                yield from lemma("norm of a Gram matrix", D=m, X=other)
            if x.op == "norm" and self._is_same(reduced, p @ p.T):
                yield from lemma("norm of a Gram matrix", D=m, X=transposed(other))
                yield from lemma("norm of a transpose", V=transposed(other), X=other)

    def _is_same(self, reduced: Polynomial, other: Polynomial) -> bool:
        is_alike = reduced.shape == other.shape
        return is_alike and reduced.terms == self.forms.algebra.reduce(other).closed().terms

    def _by_parts(self, m: Term) -> Iterator[Term]:
        lemma, part = self.stock.lemma, self._spelt
        for written in list(self.spellings.get(m, [m])):
            match written.op, written.args:
                case "scale", (c, a):
                    yield from lemma("norm of a multiple", X=m, s=c, Y=part(a))
                case "transpose", (a,):
                    yield from lemma("norm of a transpose", V=m, X=part(a))
                case "madd", (first, *others):
                    y, z = part(first), part(shapes.total(*others))
                    yield from self._triangle(m, y, z, 1, 1)
                case "mmul", factors:
                    for cut in range(1, len(factors)):
                        x, w = (
                            part(shapes.product(*side)) for side in (factors[:cut], factors[cut:])
                        )
                        yield from self._of_product(m, x, w)
                case "mpow", (base, k) if k.is_whole and k.value > 1:
                    rest = call("mpow", base, k - 1) if k.value > 2 else base
                    yield from self._of_product(m, part(base), part(rest))
                case "mpow", (base, k):
                    yield from lemma("power", A=part(base), j=k)[-1:]
                case "kron", (a, b):
                    yield from lemma("Kronecker product", X=part(a), P=part(b))
                case "hadamard", (a, b):
                    yield from lemma("Hadamard product", X=part(a), Y=part(b))
                case "diag", (v,):
                    yield lemma("diagonal", x=part(v))[-1]

    def _of_product(self, m: Term, x: Term, w: Term) -> Iterator[Term]:
        found = self.stock.lemma("norm of a product", U=m, X=x, W=w)
        yield from found[:2] if shape(w)[1] is ONE else found
        if found and shape(x)[1] is ONE:
            yield from self.stock.lemma("norm of rank one", X=m, x=x, v=normal(transposed(w)))

    def _triangle(self, m: Term, y: Term, z: Term, s: int, t: int) -> Iterator[Term]:
        """Of three matrices that sum to 0 with some signs, none is longer than the other two."""
        if found := self.stock.lemma("triangle inequality", X=m, s=s, Y=y, t=t, Z=z):
            yield from found
            yield from self.stock.lemma("triangle inequality", X=y, s=s, Y=m, t=-s * t, Z=z)
            yield from self.stock.lemma("triangle inequality", X=z, s=t, Y=m, t=-s * t, Z=y)

    def _by_others(self, m: Term) -> Iterator[Term]:
        """The sums and products of other written matrices that happen to equal this one."""
        others = list(dict.fromkeys(x.args[0] for x in self.written if x.args[0] is not m))
        others = others[:MAX_COMBINED]
        for y, z in combinations([other for other in others if shape(other) == shape(m)], 2):
            for s, t in product((1, -1), repeat=2):
                yield from self._triangle(m, y, z, s, t)
        for factors in (*permutations(others, 2), *permutations(others, 3)):
            if all(shape(a)[1] is shape(b)[0] for a, b in pairwise(factors)):
                rest = shapes.product(*factors[1:])
                if self.stock.lemma("norm of a product", U=m, X=factors[0], W=rest):
                    yield from self._of_product(m, factors[0], self._spelt(rest))
        for other in others:
            one = identity(shape(m)[0])
            yield from self.stock.lemma("norm of a product", U=one, X=m, W=other)


def _bounds(formula: Term, x: Term) -> bool:
    """A lemma speaks of both norms, and the half about the other one would only distract."""
    kinds = (node.op for node in (formula.args[0], *formula.args[0].args))
    return x.op in kinds
