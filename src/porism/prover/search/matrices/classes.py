"""The inequalities of each function's classes, between the points that the problem names.

For a convex or smooth function they are all that can be known of its values and gradients at
finitely many points (Taylor, Hendrickx and Glineur 2017), so what follows at all follows from them.
"""

from collections.abc import Callable, Sequence
from itertools import permutations, product

from porism.prover.kernel import quantifiers
from porism.prover.kernel.theorems import Theorem
from porism.prover.oracles.words import normal
from porism.prover.search.instances import instances
from porism.prover.search.matrices.knowledge import Knowledge
from porism.prover.terms.core import Term, call
from porism.prover.terms.logic import conjuncts, ne
from porism.prover.terms.shapes import difference, is_matrix, scaled, shape
from porism.prover.terms.traversal import substitute, subterms

MAX_POINTS = 7


def is_over_matrices(formula: Term) -> bool:
    return formula.op == "forall" and formula.args[1].op == "matrix"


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
        self.known, self.stock = known, known.stock
        self.ways_out: list[Callable[[Term], Theorem]] = []
        facts = list(self.stock.known.values())
        self.universal = [fact for fact in facts if is_over_matrices(fact)]
        self.formulas = [goal, *facts]
        functions = (x for formula in self.formulas for x in formula.free if x.op == "family")
        for f in sorted(set(functions), key=lambda f: f.name):
            self._take(f, goal)
        vectors = [t for t in subterms(*self.formulas) if t.op in ("matrix", "iterate", "grad")]
        for fact in self.universal:
            if "apply" not in fact.ops and "grad" not in fact.ops:
                self._assume(self._at(fact, vectors))

    def discharged(self, fact: Term) -> Theorem:
        theorem = self.stock.theorem(fact)
        for way_out in reversed(self.ways_out):
            theorem = way_out(fact)
        return theorem

    def _assume(self, facts: Sequence[Term]) -> None:
        self.known.assume(*facts)
        self.known.notice(*facts)

    def _at(self, fact: Term, vectors: Sequence[Term]) -> list[Term]:
        """What a fact about all vectors says of these."""

        def fitting(known: Term) -> list[Term]:
            x = known.args[1]
            return [v for v in vectors if x.op == "matrix" and shape(v) == shape(x)]

        found = conjuncts(*instances(self.stock.prover, self.stock.facts, fact, fitting))
        return [part for part in found if not is_over_matrices(part)]

    def _take(self, f: Term, goal: Term) -> None:
        about = [fact for fact in self.universal if f in fact.free]
        bodies = [(fact.args[0], fact.args[1]) for fact in about]
        named = [p for body, u in bodies for p in points_of(f, [body]) if u not in p.free]
        points = list(dict.fromkeys([*points_of(f, self.formulas), *named]))[:MAX_POINTS]
        if not points:
            return
        smooth, convex, lipschitz = (
            self.stock.constants(k, f) for k in ("smooth", "strongly_convex", "lipschitz")
        )
        for fact in about:
            self._assume(self._at(fact, points))
        for L in smooth[:1]:
            self._stationary(f, about, named)
            self._smooth(
                f,
                L,
                convex,
                points,
                with_lengths=self.stock.thorough and "frobenius" in normal(goal).ops,
            )
            if not (convex and named and all(self._is_stationary(f, z) for z in named)):
                self._after_a_step(f, L, about, points)
        for mu in convex[:1] if not smooth else ():
            for x in points:
                self._subgradient(f, mu, x, points)
            for z, x in product(named, points):
                if self._gives("quadratic growth", about, f=f, mu=mu, X=z, Z=x):
                    self._hint(self.stock.lemma("quadratic growth", f=f, mu=mu, X=z, Z=x))
        for G in lipschitz:
            self._lipschitz(f, G, points, is_smooth=bool(smooth))

    def _hint(self, facts: Sequence[Term]) -> None:
        self.known.numbers.certificates.hints += map(self.stock.tidied, facts)

    def _smooth(
        self, f: Term, L: Term, convex: list[Term], points: list[Term], *, with_lengths: bool
    ) -> None:
        _, is_nonnegative, _, _, is_weakly_convex = self.stock.lemma(
            "smoothness", f=f, L=L, X=points[0], Y=points[0]
        )
        self.known.assume(is_nonnegative, *([] if convex else [is_weakly_convex]))
        curvatures = convex or [is_weakly_convex.args[1]]
        pairs = list(permutations(points, 2))
        for mu in curvatures:
            self.known.assume(
                *self.stock.lemma("interpolation", f=f, L=L, mu=mu, X=points[0], Y=points[0])[:1]
            )
            for x, y in pairs:
                self._hint(self.stock.lemma("interpolation", f=f, L=L, mu=mu, X=x, Y=y)[1:])
        for x, y in pairs:
            _, _, descent, change, _ = self.stock.lemma("smoothness", f=f, L=L, X=x, Y=y)
            self._hint([descent])
            self._assume([change] if with_lengths and hash(x) < hash(y) else [])
            for mu in curvatures:
                self._hint(self.stock.lemma("strong convexity", f=f, mu=mu, X=x, Y=y))

    def _stationary(self, f: Term, about: list[Term], named: list[Term]) -> None:
        for z in named:
            if self._gives("Fermat's rule", about, f=f, X=z):
                self.known.assume(*self.stock.lemma("Fermat's rule", f=f, X=z))

    def _gives(self, name: str, facts: list[Term], **values: Term) -> bool:
        """Whether one of the facts is the universal statement that the lemma needs last."""
        wanted = self.stock.needed(name, **values)[-1]
        x = self.stock.new(wanted.args[1])
        body = substitute(wanted.args[0], {wanted.args[1]: x})
        for part in (part for fact in facts for part in self._at(fact, [x])):
            if normal(part) is normal(body):
                self.stock.restated(part, body)
                self.stock.remember(self.stock.by(wanted, quantifiers.generalise, wanted, x))
                return True
        return False

    def _is_stationary(self, f: Term, z: Term) -> bool:
        return (call("grad", f, z),) in self.known.algebra.rules

    def _after_a_step(self, f: Term, L: Term, about: list[Term], points: list[Term]) -> None:
        """A bound on all values of f says most of the gradient one step further on."""
        for x in points if about and self.stock.knows(ne(L, 0)) else ():
            if not self._is_stationary(f, x):
                y = normal(difference(x, scaled(1 / L, call("grad", f, x))))
                self._hint(self.stock.lemma("smoothness", f=f, L=L, X=x, Y=y)[2:3])
                for case in (case for fact in about for case in self._at(fact, [y])):
                    slopes = [t for t in subterms(case) if t.op == "grad"]
                    self._hint([case] * (case.op == "le" and y not in points_of(f, slopes)))

    def _subgradient(self, f: Term, mu: Term, x: Term, points: list[Term]) -> None:
        g = self.stock.new(Term("matrix", shape(x), "g"))
        says, way_out = self.stock.obtained("subgradient", f=f, mu=mu, X=x, Z=g)
        for supports in says:
            self.ways_out.append(way_out)
            self.universal.append(supports)
            self._hint(self._at(supports, [y for y in points if y is not x]))

    def _lipschitz(self, f: Term, G: Term, points: list[Term], *, is_smooth: bool) -> None:
        self._assume(
            self.stock.lemma("Lipschitz continuity", f=f, G=G, X=points[0], Y=points[0])[:1]
        )
        for x, y in permutations(points[:4], 2):
            self._assume(self.stock.lemma("Lipschitz continuity", f=f, G=G, X=x, Y=y)[1:])
        for x in points if is_smooth else ():
            self._assume(self.stock.lemma("bounded gradient", f=f, G=G, X=x))
        for fact in (fact for fact in self.universal if f in fact.free):
            body, u, _ = fact.args
            slopes = (t for t in subterms(body) if t.op in ("matrix", "iterate") and t is not u)
            for g, x in ((g, x) for g in slopes for x in points if shape(g) == shape(x)):
                if self._gives("bounded subgradient", [fact], f=f, G=G, X=x, Z=g):
                    self._assume(self.stock.lemma("bounded subgradient", f=f, G=G, X=x, Z=g))
