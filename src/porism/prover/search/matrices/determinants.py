"""What is known of a determinant from the way its matrix is built."""

from collections.abc import Iterator

from porism.prover.oracles.words import Polynomial, monomial, normal, polynomial, spelt
from porism.prover.search.matrices.forms import Forms
from porism.prover.search.matrices.inequalities import Reach
from porism.prover.terms.core import ONE, ZERO, Term
from porism.prover.terms.shapes import (
    identity,
    is_square,
    product,
    scaled,
    shape,
    total,
    transposed,
)


class Determinants:
    def __init__(self, forms: Forms) -> None:
        self.stock, self.algebra, self.forms = forms.stock, forms.algebra, forms
        self.spellings: dict[Term, dict[Term, None]] = {}  # How each matrix was written.

    def note(self, matrix: Term) -> Term:
        self.spellings.setdefault(normal(matrix), {})[matrix] = None
        return normal(matrix)

    def facts(self, x: Term, reach: Reach) -> Iterator[Term]:
        if x.op == "det":
            (m,) = x.args
            written = [m, *self.spellings.get(m, ())]
            found = [fact for each in dict.fromkeys(written) for fact in self._by_parts(m, each)]
            found += self._by_words(m, polynomial(m))
            found += self._by_others(m, reach)
            yield from map(self.stock.tidied, found)

    def _by_parts(self, m: Term, written: Term) -> Iterator[Term]:
        lemma, part = self.stock.lemma, self.note
        if shape(m)[0] is ONE:
            yield from lemma("determinant of a number", x=identity(1), y=m)
            return
        match written.op, written.args:
            case "identity", (n,):
                yield lemma("identity", n=n)[2]
            case "scale", (c, a):
                yield from lemma("determinant of a multiple", B=m, s=c, A=part(a))
            case "transpose", (a,):
                yield from lemma("determinant of a transpose", B=m, A=part(a))
            case "inverse", (a,):
                yield from lemma("inverse", A=part(a))[-1:]
            case "root", (a,):
                yield from lemma("determinant of a product", C=part(a), A=m, B=m)
            case "mpow", (a, k):
                yield from lemma("power", A=part(a), j=k)[1:2]
            case "kron", (a, b):
                yield from lemma("Kronecker product of squares", A=part(a), D=part(b))[1:]
            case "mmul", factors:
                for cut in (c for c in range(1, len(factors)) if is_square(product(*factors[:c]))):
                    a, b = part(product(*factors[:cut])), part(product(*factors[cut:]))
                    yield from lemma("determinant of a product", C=m, A=a, B=b)
                    break
            case "above", (Term(op="beside", args=(a, x)), Term(op="beside", args=(v, d))):
                for name in ("block triangular", "Schur complement", "other Schur complement"):
                    yield from lemma(name, M=m, A=part(a), X=x, V=v, D=part(d))

    def _by_words(self, m: Term, p: Polynomial) -> Iterator[Term]:
        lemma, n = self.stock.lemma, p.shape[0]
        if n is ONE:
            return
        if not self.algebra.reduce(p):
            yield from lemma("determinant of a multiple", B=m, s=ZERO, A=identity(n))
        words = [word for word in p.terms if word]
        if len(words) == 1 and () in p.terms:  # s + xv
            word, s = words[0], p.terms[()]
            for cut in range(1, len(word)):
                x, v = scaled(p.terms[word], spelt(word[:cut])), spelt(word[cut:])
                turned = normal(total(scaled(s, identity(shape(v)[0])), product(v, x)))
                yield from lemma("Sylvester's identity", A=m, s=s, X=x, V=v, D=turned)
        if len(p.terms) == 1 and words and len(words[0]) % 2 == 0:
            x = spelt(words[0][len(words[0]) // 2 :])
            yield from lemma("rank of a Gram matrix", D=m, X=x, A=normal(product(x, transposed(x))))
        if len(p.terms) == 2 and () not in p.terms:  # a + b = a(1 + a⁻¹b)
            for inverse in (w for w in self.forms.inverses if shape(w) == p.shape):
                rest = self.algebra.reduce(monomial((inverse,)) @ p).closed()
                if () in rest.terms:
                    yield from lemma(
                        "determinant of a product", C=m, A=inverse.args[0], B=rest.term()
                    )
        yield from lemma("determinant of a product", C=identity(n), A=normal(transposed(m)), B=m)

    def _by_others(self, m: Term, reach: Reach) -> Iterator[Term]:
        lemma = self.stock.lemma
        for sign in (1, -1):
            if multiple := lemma("determinant of a multiple", B=transposed(m), s=sign, A=m):
                yield from (*multiple, *lemma("determinant of a transpose", B=transposed(m), A=m))
        for other in (other for other in list(self.spellings) if other is not m):
            yield from lemma("determinant of a transpose", B=m, A=other)
            yield from lemma("determinant of a multiple", B=m, s=1, A=other)
            yield from lemma("determinant keeps the order", A=other, B=m)
        yield from lemma("semidefinite", A=m)[1 : 3 if reach >= Reach.PAIRS else 2]
        yield from lemma("definite", A=m)[1 :: 2 if reach >= Reach.PAIRS else 3]
