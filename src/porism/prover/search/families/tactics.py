"""The order in which lemmas on families are tried: each round ends with a try at the goal."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from porism.prover.kernel import logic, quantifiers, ranges
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import as_quotient, canonical, polynomial_in
from porism.prover.search import instances
from porism.prover.search.bounds import overlaps
from porism.prover.search.direct import plain, quickly
from porism.prover.search.families import convexity, lemmas
from porism.prover.search.families.lemmas import Lemma
from porism.prover.search.families.numbers import as_numbers, atoms
from porism.prover.search.families.products import product_bounds, product_sign
from porism.prover.search.families.summation import Summation, is_finite_sum
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ZERO, Term, add, exp
from porism.prover.terms.meanings import membership
from porism.prover.terms.traversal import fresh, substitute, subterms

LEMMA_SECONDS = 1.5
MAX_CHOICES = 4
MAX_NESTING = 3
_NESTING = ("families", "nesting")


def concerns_families(facts: Facts, goal: Term) -> bool:
    def is_indexed(formula: Term) -> bool:
        return "apply" in formula.ops and not formula.ops.isdisjoint(_OVER_RANGES)

    return "maxover" in goal.ops or any(map(is_indexed, (goal, *facts.formulas)))


_OVER_RANGES = ("sum", "product", "maxover", "forall", "exists")


def is_only_for_families(goal: Term) -> bool:
    """Whether the tactics for numbers would mostly do the same work again."""
    is_finite = goal.ops.isdisjoint(("oo", "integral", "limit", "mean"))
    return is_finite and any(t.op != "apply" and "apply" in t.ops for t in atoms(goal))


def by_families(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    key = ("families", facts.formulas, goal, depth > 0, prover.patience)
    nesting = prover.notes.get(_NESTING, 0)
    require(key not in prover.notes and nesting <= MAX_NESTING, "tried before")
    prover.notes[_NESTING] = nesting + 1
    try:
        return _with_choices(prover, facts, goal, depth, ())
    except Unproved:
        prover.notes[key] = True
        raise
    finally:
        prover.notes[_NESTING] = nesting


def _with_choices(
    prover: Prover, facts: Facts, goal: Term, depth: int, made: tuple[Term, ...]
) -> Theorem:
    """Name what an existential fact promises, and the place where each maximum is attained."""
    work = _Work(prover, facts, goal)
    with suppress(Unproved):
        return quickly(prover, work.facts, goal)
    promises = [fact for fact in work.facts.formulas if fact.op == "exists"]
    for term in [t for t in (*promises, *work.maxima) if t not in made][: MAX_CHOICES - len(made)]:
        known, x = term, fresh(term.args[1], goal, term, *work.facts.formulas)
        if term.op == "maxover":
            known = prover.apply(work.facts, ranges.attained, term, x).conclusion
        given = work.facts.assuming(membership(x, known.args[2]), quantifiers.opened(known, x))
        prover.discharge(given, _with_choices(prover, given, goal, depth, (*made, term)))
        return prover.apply(work.facts, quantifiers.obtain, goal, known, x)
    return work.prove(is_thorough=depth > 0)


class _Work:
    def __init__(self, prover: Prover, facts: Facts, goal: Term) -> None:
        self.prover, self.goal = prover, goal
        self.entries = instances.entries_of(goal, *plain(prover, facts).formulas)
        facts = instances.instantiated(prover, facts, self.entries)
        self.entries = instances.entries_of(goal, *plain(prover, facts).formulas)
        # A side question of a lemma is about its own sums, and not those that the lemma is for.
        self.is_nested = prover.notes[_NESTING] > 1
        self.maxima = instances.maxima_in(
            prover, prover.no_facts if self.is_nested else facts, goal
        )
        places = instances.entries_of(*self.entries, *map(_at_its_ends, self.maxima))
        self.facts = instances.bounded_by_maxima(prover, facts, self.maxima, places)
        self.ranges: dict[tuple[Term, ...], Summation] = {}
        self.linear: list[Theorem] = []
        self._extras: list[Theorem] = []
        self._done: set[str] = set()
        self._current: Summation | None = None

    def prove(self, *, is_thorough: bool) -> Theorem:
        for method in self._rounds(is_thorough):
            with suppress(Unproved):
                return method()
        raise Unproved("no lemma on families proves the goal")

    def _rounds(self, is_thorough: bool) -> Iterator[Lemma]:
        said = [f for f in plain(self.prover, self.facts).formulas if f.op != "defined"]
        said += [] if self.is_nested else self._in_universal_facts()
        present = self._ranged(self.goal, *(() if self.is_nested else said))
        yield from self._with_whole_sums(self._ranged(self.goal, *said))
        yield from self._with_linear_relations(present)
        if is_thorough:
            yield from self._with_inequalities([t for t in present if t.op == "product"])

    def _in_universal_facts(self) -> list[Term]:
        """The sums that do not vary with the index, such as a mean that bounds each term."""
        universal = (fact for fact in self.facts.formulas if fact.op == "forall")
        found = [
            t
            for f in universal
            for t in atoms(f.args[0])
            if t.op == "sum" and f.args[1] not in t.free
        ]
        for term in found:
            with suppress(Unproved):
                self.facts = self.prover.learn(
                    self.facts, self.prover.prove(self.facts, has_value(term))
                )
        return found

    def _ranged(self, *formulas: Term) -> list[Term]:
        found = (t for t in dict.fromkeys(atoms(*formulas)) if t.op in ("sum", "product"))
        finite = (t for t in found if "oo" not in t.args[2].ops | t.args[3].ops)
        return [t for t in finite if not logic.outstanding(self.facts, has_value(t))]

    def _with_whole_sums(self, present: list[Term]) -> Iterator[Lemma]:
        """Signs and last terms settle most side conditions, and most steps of an induction."""
        own = self._ranged(self.goal)
        self._learn_signs(own)
        yield self._at_once
        if self.is_nested:
            present = [t for t in present if any(t.args[:3] == u.args[:3] for u in own)]
        if steps := list(overlaps(self.prover, self.facts, present)):
            self.linear += steps
            self._learn_signs(present)
            self.facts = instances.instantiated(self.prover, self.facts, self._entries())
            yield self._close

    def _learn_signs(self, terms: list[Term]) -> None:
        for term in terms:
            sign = product_sign if term.op == "product" else lemmas.whole_sign
            self._learn(sign(self._over(term), term))

    def _with_linear_relations(self, present: list[Term]) -> Iterator[Lemma]:
        self._learn_signs([t for t in present if t.op == "product"])
        # A maximum is at least the mean of its terms.
        averaged = [] if self.is_nested else [Term("sum", t.args) for t in self.maxima]
        for term in [*(t for t in present if t.op == "sum"), *averaged]:
            with suppress(Unproved):
                over = self._over(term)
                over.add(over.value(ranges.at(term, over.k)) if term in averaged else term)
        self._each(lemmas.signs, lemmas.spikes, lemmas.closed_forms)
        self._exchange()
        basics = [over.sum(body) for over in self.ranges.values() for body in over.basics]
        self.linear += overlaps(self.prover, self.facts, basics) if len(self.ranges) > 1 else ()
        yield self._at_once
        self.facts = instances.instantiated(self.prover, self.facts, self._entries())
        singles = partial(lemmas.single_terms, entries=self.entries)
        self._each(lemmas.added_up, lemmas.telescopes, singles, lemmas.closed_forms)
        self.facts = instances.instantiated(self.prover, self.facts, self._entries())
        yield self._at_once

    def _with_inequalities(self, products: list[Term]) -> Iterator[Lemma]:
        gaps = {over: self._gap(over) for over in list(self.ranges.values())}
        for over, (gap, rest) in gaps.items():
            if gap is not None:
                found = convexity.with_multipliers(over, gap, rest, self._totals(over))
                yield from self._each_alone(found)
        for term in products:
            self._learn(product_bounds(self._over(term), term))
        self._each(lemmas.comparisons, lemmas.with_bounds_put_in, lemmas.closed_forms)
        yield self._close
        for over, (gap, _) in gaps.items():
            before = len(self._extras)
            yield from self._each_alone(convexity.cauchy_schwarz(over))
            if self._extras[before:]:
                self._each(lemmas.power_sums)
                yield partial(self._close, *self._extras[before:])
            yield from self._each_alone(convexity.jensen(over, gap))

    def _each_alone(self, candidates: Iterable[Lemma]) -> Iterator[Lemma]:
        """Lemmas that are not linear would slow z3 down if all were kept."""
        for theorem in self._tried(candidates):
            self._extras.append(theorem)
            self._each(lemmas.signs, lemmas.closed_forms)
            yield partial(self._close, theorem)

    def _over(self, term: Term) -> Summation:
        key = tuple(map(canonical, term.args[2:]))
        if key not in self.ranges:
            self.ranges[key] = Summation(self.prover, self.facts, term, self.maxima)
        return self.ranges[key]

    def _tried(self, candidates: Iterable[Lemma]) -> Iterator[Theorem]:
        for lemma in candidates:
            name = (
                (lemma.func.__name__, *lemma.args, self._current)
                if isinstance(lemma, partial)
                else lemma
            )
            if (key := repr(name)) in self._done:
                continue
            self._done.add(key)
            found = None
            with budget.allow(LEMMA_SECONDS), suppress(Unproved):
                found = lemma()
            budget.check()
            yield from [found] if found else []

    def _learn(self, candidates: Iterable[Lemma]) -> None:
        with suppress(Unproved):
            for theorem in self._tried(candidates):
                self.linear.append(theorem)

    def _each(self, *methods: Callable[[Summation], Iterable[Lemma]]) -> None:
        for method in methods:
            for over in list(self.ranges.values()):
                self._current = over
                self._learn(method(over))

    def _exchange(self) -> None:
        """Double sums meet only if each is also taken in the other order."""
        double = [(over, m) for over in self.ranges.values() for m in over.basics if "sum" in m.ops]
        for over, monomial in double:
            with suppress(Unproved):
                other, equation = over.exchanged(monomial)
                self._over(other).add(other)
                self.linear.append(equation)

    def _known(self, *more: Theorem) -> Facts:
        equations = (theorem for over in self.ranges.values() for theorem in over.equations)
        return self.prover.learn(self.facts, *equations, *self.linear, *more)

    def _entries(self) -> list[Term]:
        return instances.entries_of(*plain(self.prover, self._known()).formulas)

    def _at_once(self) -> Theorem:
        return quickly(self.prover, self._known(), self.goal)

    def _close(self, *more: Theorem) -> Theorem:
        return as_numbers(self.prover, self._known(*more), self.goal)

    def _gap(self, over: Summation) -> tuple[Term | None, Term]:
        """The goal says that the sum of these terms, plus the rest, is not negative."""
        if self.goal.op not in ("le", "lt"):
            return None, ZERO
        rest, terms = self.goal.args[1] - self.goal.args[0], []
        if any(t.op == "log" and "sum" in t.ops for t in subterms(rest)):
            raised = as_quotient(self.facts.normal(exp(rest) - 1))[0]
            rest = rest if "log" in raised.ops else raised
        s = fresh("s", self.goal)
        for term in [t for t in atoms(rest) if is_finite_sum(t) and self._over(t) is over]:
            line = polynomial_in(substitute(rest, {term: s}), s) or ()
            if len(line) == 2 and "sum" not in line[1].ops:
                rest = line[0]
                terms.append(line[1] * ranges.at(term, over.k))
        return add(*terms) if terms else None, rest

    def _totals(self, over: Summation) -> list[tuple[Term, Term]]:
        relations = (fact for fact in self.facts.formulas if fact.op in ("eq", "le"))
        pairs = (sides for fact in relations for sides in (fact.args, fact.args[::-1]))
        found = [
            (ranges.at(term, over.k), total)
            for term, total in pairs
            if is_finite_sum(term) and self._over(term) is over and "sum" not in total.ops
        ]
        return found[:2]


def _at_its_ends(maximum: Term) -> Term:
    return ranges.at(maximum, maximum.args[2])
