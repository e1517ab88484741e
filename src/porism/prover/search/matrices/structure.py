"""The laws of Kronecker and Hadamard products, diagonals and blocks, for the letters at hand."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from porism.prover.kernel import matrices
from porism.prover.oracles.words import Word, mirrored, normal, polynomial, spelt
from porism.prover.search.matrices.atoms import bare
from porism.prover.search.matrices.traces import Traces
from porism.prover.terms import shapes
from porism.prover.terms.core import ONE, Term, call
from porism.prover.terms.shapes import identity, is_matrix, partition, shape, transposed
from porism.prover.terms.traversal import substitute

OPERATIONS = frozenset({"kron", "hadamard", "diag", "ones", "above"})
MAX_INSTANCES = 120


class Structure:
    def __init__(self, traces: Traces) -> None:
        self.stock, self.algebra, self.traces = traces.stock, traces.algebra, traces
        self.seen: set[Word] = set()

    def facts(self, words: Iterable[Word]) -> Iterator[Term]:
        """New equations for each letter of the words, and for each pair of neighbours."""
        for word in words:
            for part in (*((letter,) for letter in word), *pairwise(word)):
                is_due = part not in self.seen and len(self.seen) < MAX_INSTANCES
                if is_due and any(bare(letter).op in OPERATIONS for letter in part):
                    self.seen.update([part])
                    yield from self._of_pair(*part) if part[1:] else self._of_letter(bare(*part))
            for letter in word:
                yield from self.congruence(bare(letter))

    def _of_letter(self, letter: Term) -> Iterator[Term]:
        lemma = self.stock.lemma
        match letter.op, letter.args:
            case "above", _:
                yield from self._of_partition(partition(letter))
            case "ones", (n, _):
                yield from lemma("ones", n=n)
            case "diag", (v,):
                yield from lemma("diagonal", x=v)[:2]
                yield from lemma("ones", n=shape(v)[0])
            case "kron", (a, b):
                if a.op == b.op == "identity":
                    yield from lemma("Kronecker product of identities", n=a.args[0], d=b.args[0])
                if identity(1) in (a, b):
                    yield from lemma(
                        "Kronecker product with a number", X=b if a is identity(1) else a
                    )
                yield from lemma("Kronecker product of squares", A=a, D=b)[:1]
            case "hadamard", parts:
                for a, b in (parts, parts[::-1]):
                    yield from self._of_hadamard(a, b)
                yield from lemma("Hadamard product", X=parts[0], Y=parts[1])[:1]

    def _of_hadamard(self, a: Term, b: Term) -> Iterator[Term]:
        lemma, (word,) = self.stock.lemma, polynomial(b).terms
        yield from lemma("Hadamard product of columns", x=a, y=b)
        for cut in (cut for cut in range(1, len(word)) if shape(word[cut])[0] is ONE):
            x, v = spelt(word[:cut]), spelt(mirrored(word[cut:]))
            yield from lemma("Hadamard product with rank one", X=a, x=x, v=v)
        if b.op == "hadamard":
            for x, y in (b.args, b.args[::-1]):
                yield lemma("Hadamard product of three", X=x, Y=y, Z=a)[0]
        if b.op == "identity":
            yield from lemma("Hadamard product with a diagonal", A=a, B=b)
        if word and "diag" in (word[0].op, word[-1].op):
            first, last = word[0].op == "diag", word[-1].op == "diag" and len(word) > 1
            rows, columns = (call("ones", n, 1) for n in shape(b))
            x, v = word[0].args[0] if first else rows, word[-1].args[0] if last else columns
            middle = spelt(word[first : len(word) - last], shape(b)[0] if first else shape(b)[1])
            yield from lemma("Hadamard product with diagonals", x=x, X=middle, v=v, Y=a)
            yield from (fact for n in shape(b) for fact in lemma("ones", n=n))

    def _of_pair(self, left: Term, right: Term) -> Iterator[Term]:
        lemma = self.stock.lemma
        if left.op == right.op == "kron":
            (x, p), (w, q) = left.args, right.args
            yield from lemma("mixed product", X=x, P=p, W=w, Q=q)
        if right.op == "diag" and left.op != "diag":
            left, (right,) = right, mirrored((left,))
        if left.op == "diag" and (right.op == "diag" or shape(right)[1] is ONE):
            y = right.args[0] if right.op == "diag" else right
            found = lemma("two diagonals", x=left.args[0], y=y)
            yield from found if right.op == "diag" else found[:1]

    def of_trace(self, word: Word) -> Iterator[Term]:
        """A Hadamard product moves to the other side of an inner product."""
        for place in (place for place, letter in enumerate(word) if letter.op == "hadamard"):
            (x, y), rest = word[place].args, word[place + 1 :] + word[:place]
            if (key := (word[place], *rest)) not in self.seen and len(self.seen) < MAX_INSTANCES:
                self.seen.add(key)
                z = spelt(mirrored(rest), shape(x)[0])
                for a, b in ((x, y), (y, x)):
                    yield self.stock.lemma("Hadamard product of three", X=a, Y=b, Z=z)[1]
                if not rest:
                    yield from self.stock.lemma("Hadamard product with a diagonal", A=x, B=y)

    def _of_partition(self, sizes: list[Term]) -> Iterator[Term]:
        parts = [shapes.injection(sizes, place) for place in range(len(sizes))]
        self.seen.update((letter,) for part in parts for letter in (part, transposed(part)))
        for i, j in product(range(len(sizes)), repeat=2):
            overlap = shapes.product(transposed(parts[i]), parts[j])
            formula = call(
                "meq", overlap, identity(sizes[i]) if i == j else shapes.zeros_like(overlap)
            )
            yield self.stock.by(formula, matrices.orthonormal_parts, i, j, *sizes)
        whole = shapes.total(*(shapes.product(part, transposed(part)) for part in parts))
        yield self.stock.by(
            call("meq", whole, identity(shape(whole)[0])), matrices.all_parts, *sizes
        )

    def congruence(self, term: Term) -> Iterator[Term]:
        """A letter or an atom equals the one whose argument is rewritten."""
        if term.op not in ("kron", "hadamard", "diag", "grad", "apply", "root", "mpow"):
            return
        for old in filter(is_matrix, term.args):
            new = self.algebra.reduce(polynomial(old)).closed().term()
            changed = term.with_args(new if arg is old else arg for arg in term.args)
            is_clean = substitute(term, {old: new}) is changed is substitute(changed, {old: new})
            if is_clean and normal(old) is not new and (term, new) not in self.seen:
                self.seen.add((term, new))
                if equation := self.traces.equation(call("meq", old, new)):
                    op = "meq" if is_matrix(term) else "eq"
                    same = self.stock.combined(call(op, term, term))
                    yield self.stock.rewritten(same, call(op, term, changed), equation)
                    return
