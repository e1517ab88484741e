"""Sums over matrices: take out what does not vary, and bound a maximum or a convex function."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product as choices

from porism.prover.kernel import matrices, ranges
from porism.prover.kernel.theorems import Step, Theorem, Unproved
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import summands
from porism.prover.oracles.words import Word, mirrored, normal, polynomial, rotations, spelt
from porism.prover.search.matrices.atoms import word_of
from porism.prover.search.prover import Prover
from porism.prover.terms import shapes
from porism.prover.terms.core import MINUS_ONE, ONE, Term, add, call, mul, operands
from porism.prover.terms.logic import le
from porism.prover.terms.shapes import is_matrix, scaled, shape, size, transposed
from porism.prover.terms.traversal import fresh, substitute, subterms


class _Parts:
    """A sum as a combination of sums in which everything varies. Holes stand for those."""

    def __init__(self, whole: Term) -> None:
        self.whole, self.i = whole, fresh("i", whole)
        self.holes: dict[Term, Term] = {}
        body = substitute(whole.args[0], {whole.args[1]: self.i})
        if is_matrix(whole):
            words = polynomial(body).closed().terms.items()
            parts = [self._of_word(word, *pair) for word, c in words for pair in self._split(c)]
            self.value = shapes.total(*parts) if parts else shapes.zeros_like(whole)
        else:
            self.value = add(*(c * self._of_number(v) for c, v in self._split(normal(body))))

    def _split(self, number: Term) -> Iterator[tuple[Term, Term]]:
        for c, monomial in summands(number):
            factors = operands("mul", monomial)
            fixed = mul(c, *(factor for factor in factors if self.i not in factor.free))
            yield fixed, mul(*(factor for factor in factors if self.i in factor.free))

    def _hole(self, body: Term) -> Term:
        part = call("msum" if is_matrix(body) else "sum", body, self.i, *self.whole.args[2:])
        name = f"#{len(self.holes)}"
        hole = Term("matrix", shape(body), name) if is_matrix(body) else Term("var", name=name)
        return self.holes.setdefault(part, hole)

    def _oriented(self, core: Word, weight: Term) -> Term:
        """A sum and its transpose share one hole."""
        kept = min(core, mirrored(core), key=lambda w: (shape(w[-1])[1] is not ONE, hash(w)))
        hole = self._hole(scaled(weight, spelt(kept)))
        return hole if kept == core else transposed(hole)

    def _of_word(self, word: Word, fixed: Term, weight: Term) -> Term:
        places = [place for place, letter in enumerate(word) if self.i in letter.free]
        if not places:
            return scaled(fixed * self._hole(weight), spelt(word, shape(self.whole)[0]))
        start, end = places[0], places[-1] + 1
        middle = self._oriented(word[start:end], weight)
        return scaled(fixed, shapes.product(*word[:start], middle, *word[end:]))

    def _of_number(self, varying: Term) -> Term:
        factors = operands("mul", varying)
        traces = [f for f in factors if f.op == "trace"]
        traces += (f.args[0] for f in factors if _is_squared_trace(f) for _ in "ab")
        weight = mul(*(f for f in factors if f.op != "trace" and not _is_squared_trace(f)))
        loops = list(map(word_of, traces))
        if len(loops) == 1 or (len(loops) == 2 and all(shape(w[0])[0] is ONE for w in loops)):
            glued = (sum(way, ()) for way in choices(*((w, mirrored(w)) for w in loops)))
            word = max((turn for w in glued for turn in rotations(w)), key=self._fixed_start)
            if start := self._fixed_start(word):
                return call(
                    "trace", shapes.product(*word[:start], self._oriented(word[start:], weight))
                )
        return self._hole(varying)

    def _fixed_start(self, word: Word) -> int:
        return next(place for place, letter in enumerate(word) if self.i in letter.free)


def _is_squared_trace(term: Term) -> bool:
    return term.op == "pow" and term.args[0].op == "trace" and term.args[1].value == 2


def linearised(prover: Prover, facts: Facts, known: Sequence[Term], whole: Term) -> Term | None:
    """An equation for the sum, promised under the facts. What is `known` follows from those."""
    parts = _Parts(whole)
    if whole in parts.holes or "oo" in whole.ops:
        return None
    hole = Term("matrix", shape(whole), "#") if is_matrix(whole) else Term("var", name="#")
    relation = call("meq" if is_matrix(whole) else "eq", hole, parts.value)
    context = prover.no_facts.assuming(*(f for f in known if f.ops.isdisjoint(("sum", "msum"))))
    arguments = (relation, (hole, *parts.holes.values()), whole, *parts.holes)
    with suppress(Unproved):
        theorem = prover.whole.apply(context, matrices.added_up, *arguments)
        return prover.promise(facts, theorem.conclusion, partial(prover.discharge, facts, theorem))
    return None


def by_averaging(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """The mean lies below a maximum, and above a convex function of the mean point."""
    bound: Theorem | None
    for term in subterms(goal):
        with suppress(Unproved):
            if term.op == "maxover":
                mean, bound = _below_maximum(prover, facts, term)
            elif term.op == "apply" and (sums := [t for t in subterms(term) if t.op == "msum"]):
                body, *over = sums[-1].args
                mean = _mean(call("sum", term.with_args([body]), *over))
                bound = (
                    prover.prove(facts, le(term, mean), depth) if goal.args[0] is not term else None
                )
            else:
                continue
            if bound is not None:
                stronger = prover.prove(facts, substitute(goal, {term: mean}), depth)
                return prover.prove(facts, goal, 0, bound, stronger)
    raise Unproved("no mean proves it")


def _mean(whole: Term) -> Term:
    return whole / size(whole.args[3] - whole.args[2] + 1)


def _below_maximum(prover: Prover, facts: Facts, greatest: Term) -> tuple[Term, Theorem]:
    whole, k = Term("sum", greatest.args), fresh("k", greatest, *facts.formulas)
    arguments = ("le", -greatest, (MINUS_ONE,), (whole,), k)
    each, given = Step(facts, ranges.termwise, *arguments).needs[-1]
    inside = facts.assuming(*given)
    prover.prove(inside, each, 0, prover.apply(inside, ranges.greatest, greatest, k))
    return _mean(whole), prover.apply(facts, ranges.termwise, *arguments)
