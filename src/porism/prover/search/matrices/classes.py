"""The inequalities of each function's classes, between the points that the problem names.

For a convex or smooth function they are all that can be known of its values and gradients at
finitely many points (Taylor, Hendrickx and Glineur 2017), so what follows at all follows from them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product

from porism.prover.oracles.words import normal
from porism.prover.search.matrices.book import Book, Fact, part_of
from porism.prover.search.matrices.knowledge import Knowledge
from porism.prover.search.matrices.universals import at_vectors, is_over_matrices, respelt, special
from porism.prover.terms.core import Term, call
from porism.prover.terms.logic import ne
from porism.prover.terms.shapes import difference, is_matrix, scaled, shape
from porism.prover.terms.traversal import subterms

MAX_POINTS = 7


def constants(book: Book, kind: str, f: Term) -> list[Term]:
    formulas = (fact.formula for fact in book.known.values())
    return [formula.args[1] for formula in formulas if formula.op == kind and formula.args[0] is f]


def differentiable(book: Book, goal: Term) -> Fact | None:
    """That a gradient is defined, because its function is smooth."""
    if goal.op == "defined" and goal.args[0].op == "grad":
        f, x = goal.args[0].args
        for L in constants(book, "smooth", f) if f.op == "family" else ():
            for exists in book.lemma("smoothness", f=f, L=L, X=x, Y=x)[:1]:
                return part_of(exists, goal)
    return None


def points_of(f: Term, formulas: Sequence[Term]) -> list[Term]:
    nodes = subterms(*formulas)
    uses = (
        t
        for t in nodes
        if (t.op == "apply" and t.family is f) or (t.op == "grad" and t.args[0] is f)
    )
    return list(dict.fromkeys(normal(use.args[-1]) for use in uses if is_matrix(use.args[-1])))


class Classes:
    """It adds to the knowledge. `discharged` frees a conclusion of the subgradients it chose."""

    def __init__(self, known: Knowledge, goal: Term) -> None:
        self.known, self.book = known, known.book
        self.ways_out: list[Callable[[Fact], Fact]] = []
        facts = list(self.book.known.values())
        self.universal = [fact for fact in facts if is_over_matrices(fact.formula)]
        self.formulas = [goal, *(fact.formula for fact in facts)]
        functions = (x for formula in self.formulas for x in formula.free if x.op == "family")
        for f in sorted(set(functions), key=lambda f: f.name):
            self._take(f, goal)
        vectors = [t for t in subterms(*self.formulas) if t.op in ("matrix", "iterate", "grad")]
        for fact in self.universal:
            if "apply" not in fact.formula.ops and "grad" not in fact.formula.ops:
                self._assume(at_vectors(self.book, fact, vectors))

    def discharged(self, fact: Fact) -> Fact:
        for way_out in reversed(self.ways_out):
            fact = way_out(fact)
        return fact

    def _assume(self, facts: Iterator[Fact] | Sequence[Fact]) -> None:
        found = list(facts)
        self.known.assume(*found)
        self.known.notice(*(fact.formula for fact in found))

    def _take(self, f: Term, goal: Term) -> None:
        about = [fact for fact in self.universal if f in fact.formula.free]
        bodies = [(fact.formula.args[0], fact.formula.args[1]) for fact in about]
        named = [p for body, u in bodies for p in points_of(f, [body]) if u not in p.free]
        points = list(dict.fromkeys([*points_of(f, self.formulas), *named]))[:MAX_POINTS]
        if not points:
            return
        smooth, convex, lipschitz = (
            constants(self.book, k, f) for k in ("smooth", "strongly_convex", "lipschitz")
        )
        for fact in about:
            self._assume(at_vectors(self.book, fact, points))
        for L in smooth[:1]:
            self._stationary(f, about, named)
            self._smooth(
                f,
                L,
                convex,
                points,
                with_lengths=self.book.thorough and "frobenius" in normal(goal).ops,
            )
            if not (convex and named and all(self._is_stationary(f, z) for z in named)):
                self._after_a_step(f, L, about, points)
        for mu in convex[:1] if not smooth else ():
            for x in points:
                self._subgradient(f, mu, x, points)
            for z, x in product(named, points):
                if self._gives("quadratic growth", about, f=f, mu=mu, X=z, Z=x):
                    self._hint(self.book.lemma("quadratic growth", f=f, mu=mu, X=z, Z=x))
        for G in lipschitz:
            self._lipschitz(f, G, points, is_smooth=bool(smooth))

    def _hint(self, facts: Sequence[Fact]) -> None:
        self.known.numbers.certificates.hints += map(self.book.tidied, facts)

    def _smooth(
        self, f: Term, L: Term, convex: list[Term], points: list[Term], *, with_lengths: bool
    ) -> None:
        _, is_nonnegative, _, _, is_weakly_convex = self.book.lemma(
            "smoothness", f=f, L=L, X=points[0], Y=points[0]
        )
        self.known.assume(is_nonnegative, *([] if convex else [is_weakly_convex]))
        curvatures = convex or [is_weakly_convex.formula.args[1]]
        pairs = list(permutations(points, 2))
        for mu in curvatures:
            self.known.assume(
                *self.book.lemma("interpolation", f=f, L=L, mu=mu, X=points[0], Y=points[0])[:1]
            )
            for x, y in pairs:
                self._hint(self.book.lemma("interpolation", f=f, L=L, mu=mu, X=x, Y=y)[1:])
        for x, y in pairs:
            _, _, descent, change, _ = self.book.lemma("smoothness", f=f, L=L, X=x, Y=y)
            self._hint([descent])
            self._assume([change] if with_lengths and hash(x) < hash(y) else [])
            for mu in curvatures:
                self._hint(self.book.lemma("strong convexity", f=f, mu=mu, X=x, Y=y))

    def _stationary(self, f: Term, about: list[Fact], named: list[Term]) -> None:
        for z in named:
            if self._gives("Fermat's rule", about, f=f, X=z):
                self.known.assume(*self.book.lemma("Fermat's rule", f=f, X=z))

    def _gives(self, name: str, facts: list[Fact], **values: Term) -> bool:
        """Whether one of the facts is the universal statement that the lemma needs last."""
        wanted = self.book.needed(name, **values)[-1]
        found = next(filter(None, (respelt(self.book, fact, wanted) for fact in facts)), None)
        return found is not None and (self.book.remember(found) or True)

    def _is_stationary(self, f: Term, z: Term) -> bool:
        return (call("grad", f, z),) in self.known.algebra.rules

    def _after_a_step(self, f: Term, L: Term, about: list[Fact], points: list[Term]) -> None:
        """A bound on all values of f says most of the gradient one step further on."""
        for x in points if about and self.book.knows(ne(L, 0)) else ():
            if not self._is_stationary(f, x):
                y = normal(difference(x, scaled(1 / L, call("grad", f, x))))
                self._hint(self.book.lemma("smoothness", f=f, L=L, X=x, Y=y)[2:3])
                cases = (case for fact in about for case in at_vectors(self.book, fact, [y]))
                self._hint(
                    [
                        case
                        for case in cases
                        if case.formula.op == "le"
                        and y
                        not in points_of(f, [t for t in subterms(case.formula) if t.op == "grad"])
                    ]
                )

    def _subgradient(self, f: Term, mu: Term, x: Term, points: list[Term]) -> None:
        g = self.book.new(Term("matrix", shape(x), "g"))
        (supports,), way_out = self.book.obtained("subgradient", f=f, mu=mu, X=x, Z=g)
        self.ways_out.append(way_out)
        self.universal.append(supports)
        self._hint([case for y in points if y is not x for case in special(self.book, supports, y)])

    def _lipschitz(self, f: Term, G: Term, points: list[Term], *, is_smooth: bool) -> None:
        self._assume(
            self.book.lemma("Lipschitz continuity", f=f, G=G, X=points[0], Y=points[0])[:1]
        )
        for x, y in permutations(points[:4], 2):
            self._assume(self.book.lemma("Lipschitz continuity", f=f, G=G, X=x, Y=y)[1:])
        for x in points if is_smooth else ():
            self._assume(self.book.lemma("bounded gradient", f=f, G=G, X=x))
        for fact in (fact for fact in self.universal if f in fact.formula.free):
            body, u, _ = fact.formula.args
            slopes = (t for t in subterms(body) if t.op in ("matrix", "iterate") and t is not u)
            for g, x in ((g, x) for g in slopes for x in points if shape(g) == shape(x)):
                if self._gives("bounded subgradient", [fact], f=f, G=G, X=x, Z=g):
                    self._assume(self.book.lemma("bounded subgradient", f=f, G=G, X=x, Z=g))
