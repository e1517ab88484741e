"""Sums over one range: their terms at a general index, and each as a combination of basic sums.

A basic sum adds a monomial in what depends on the index. Lemmas are about these, so that two
spellings of one sum meet.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from porism.prover.kernel import logic, ranges
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical, factored, summands
from porism.prover.oracles.renaming import standard
from porism.prover.search import instances
from porism.prover.search.direct import evident, quickly
from porism.prover.search.families.numbers import as_numbers, atoms
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, ZERO, Term, add, call, mul, operands, power
from porism.prover.terms.definedness import defined, spelt_out
from porism.prover.terms.logic import conjuncts, eq, le, lt
from porism.prover.terms.traversal import fresh, substitute, subterms

Combination = Mapping[Term, Term]  # the weight of each body


def is_finite_sum(term: Term) -> bool:
    return term.op == "sum" and "oo" not in term.args[2].ops | term.args[3].ops


class Summation:
    def __init__(self, prover: Prover, facts: Facts, like: Term, maxima: list[Term]) -> None:
        self.prover, self.facts, self.ends = prover, facts, like.args[2:]
        self.k = fresh("k", like, *facts.formulas)
        self.bodies: list[Term] = []  # of the sums as they were written
        self.basics: list[Term] = []
        self.equations: list[Theorem] = []
        self._maxima = maxima
        self.at_k = facts.assuming(ranges.within(like, self.k))
        self.known = self.at_k  # and what the universal facts say there
        self._seen: set[Term] = set()
        self._parts: dict[Term, Combination] = {}

    def sum(self, body: Term) -> Term:
        return call("sum", body, self.k, *self.ends)

    def at(self, body: Term, place: Term) -> Term:
        return substitute(body, {self.k: place})

    def distinct(self) -> list[Term]:
        """The basic terms, 1, and those written that are more than a multiple of a basic one."""
        written = (body for body in self.bodies if len(self.parts(body)) > 1)
        return list(dict.fromkeys([*written, *self.basics, ONE]))

    def consider(self, term: Term) -> None:
        """Learn what is known of the entries that the term reads."""
        entries = [e for e in instances.entries_of(term, inside=True) if e not in self._seen]
        self._seen.update(entries)
        if entries:
            known = instances.instantiated(self.prover, self.known, entries, rounds=2)
            self.known = instances.bounded_by_maxima(self.prover, known, self._maxima, entries)

    def sign(self, body: Term) -> str | None:
        """The strongest relation in which 0 evidently stands to each term."""
        self.consider(body)
        if self.known.signs.knows(lt(0, body)) and self.holds(lt(0, body)):
            return "lt"
        if not self.holds(le(0, body)):
            return None
        return "lt" if self.holds(lt(0, body)) else "le"

    def holds(self, formula: Term) -> bool:
        """Whether it is evident at each index."""
        inner = [t for t in atoms(formula) if t.op != "apply" and self.k in t.free]
        if not inner:
            return evident(self.prover, self.known, formula)
        return self.prover.shows(self.known, formula)

    def value(self, body: Term) -> Term:
        """The sum, once it is known to be defined."""
        whole = self.sum(body)
        if logic.outstanding(self.facts, has_value(whole)):
            self.consider(body)
            for condition in conjuncts(spelt_out(defined(body))):
                require(self.holds(condition), "a term may be undefined")
                self.prover.discharge(self.at_k, self.prover.prove(self.known, condition))
            self.prover.prove(self.facts, has_value(whole))
        return whole

    def add(self, term: Term) -> None:
        """Record the sum as a combination of basic ones."""
        body = ranges.at(term, self.k)
        if body not in self.bodies:
            self.bodies.append(body)
            self.equations.append(self.split(term))

    def split(self, term: Term) -> Theorem:
        body = ranges.at(term, self.k)
        parts = self.parts(body)
        sums = tuple(map(self.value, parts))
        self._pointwise(eq(body, _combined(parts)), self.known)
        self.prover.prove(self.facts, has_value(term))
        return self.prover.apply(
            self.facts, ranges.linear, term, tuple(parts.values()), sums, self.k
        )

    def parts(self, body: Term, *, keep: bool = True) -> Combination:
        """The body as a combination of monomials. They become basic, unless not to be kept."""
        if body not in self._parts:
            self.consider(body)
            weights: dict[Term, list[Term]] = defaultdict(list)
            for addend in operands("add", self._with_inner_sums_split(body)):
                for coefficient, monomial in summands(self.known.normal(addend)):
                    constant, factors = factored(monomial)
                    varying, fixed = (
                        mul(*(power(f, n) for f, n in factors if (self.k in f.free) is varies))
                        for varies in (True, False)
                    )
                    weights[canonical(varying)].append(coefficient * constant * fixed)
            found = {monomial: canonical(add(*parts)) for monomial, parts in weights.items()}
            self._parts[body] = {m: w for m, w in found.items() if w is not ZERO} or {ONE: ZERO}
        parts = self._parts[body]
        self.basics += (m for m in parts if keep and m not in self.basics)
        return parts

    def _with_inner_sums_split(self, body: Term) -> Term:
        for term in [t for t in atoms(body) if is_finite_sum(t) and self.k in t.args[0].free]:
            with suppress(Unproved):
                equation = Summation(self.prover, self.known, term, []).split(term)
                self.known = self.prover.learn(self.known, equation)
                body = substitute(body, {term: equation.conclusion.args[1]})
        spelt: dict[Term, Term] = {}
        same = {t: spelt.setdefault(standard(t), t) for t in atoms(body) if t.op == "sum"}
        return substitute(body, same)

    def summed(self, relation: str, combination: Combination, *lemmas: Theorem) -> Theorem:
        """That 0 stands in the relation to the combination of sums, as it does to their terms."""
        each = call(relation, 0, _combined(combination))
        self.consider(each)
        self._pointwise(each, self.prover.learn(self.known, *lemmas))
        sums, weights = tuple(map(self.value, combination)), tuple(combination.values())
        if relation == "lt" and not evident(self.prover, self.facts, le(*self.ends)):
            return self.summed("le", combination, *lemmas)
        return self.prover.apply(self.facts, ranges.termwise, relation, ZERO, weights, sums, self.k)

    def _pointwise(self, formula: Term, known: Facts) -> None:
        try:
            theorem = quickly(self.prover, known, formula)
        except Unproved:
            theorem = self.prover.prove(known, formula)
        self.prover.discharge(self.at_k, theorem)

    def proves(self, formula: Term, seconds: float = 0.3) -> Theorem:
        """The formula at each index, with the scalar tactics."""
        self.consider(formula)
        if any(t.op != "apply" and self.k in t.free for t in atoms(formula)):
            return self.prover.prove(self.known, formula, 1)
        about_entries = (
            f for f in self.known.formulas if f.op == "defined" or _is_local(f, formula)
        )
        return as_numbers(
            self.prover, self.prover.no_facts.assuming(*about_entries), formula, seconds
        )

    def length(self) -> Theorem:
        ones = self.value(ONE)
        return self.prover.apply(self.facts, ranges.termwise, "eq", ONE, (ONE,), (ones,), self.k)

    def spike(self, place: Term) -> tuple[Term, Theorem]:
        """The terms that are 1 at the place and 0 elsewhere, and that they add up to 1."""
        require(evident(self.prover, self.facts, ranges.within(self.sum(ONE), place)), "outside")
        body, partial = (call("ite", test(place, self.k), 1, 0) for test in (eq, le))
        return body, self.prover.apply(
            self.facts, ranges.telescope, self.sum(body), partial, self.k
        )

    def at_most(self, body: Term, place: Term) -> Theorem:
        """One term is at most the sum of terms that are not negative."""
        (spike, total), term = self.spike(place), self.at(body, place)
        each = self.around(place, le(spike * term, body))
        whole = self.summed("le", {body: ONE, spike: -term}, each)
        facts = self.prover.learn(self.facts, total, whole)
        return self.prover.discharge(
            self.facts, quickly(self.prover, facts, le(term, self.sum(body)))
        )

    def bound_by_total(self, body: Term, total: Term) -> None:
        """Learn that each term is at most the total, as a probability is at most 1."""
        inner = Summation(self.prover, self.at_k, self.sum(body), [])
        inner.consider(self.at(body, inner.k))
        with suppress(Unproved):
            below = self.prover.learn(self.at_k, inner.at_most(self.at(body, inner.k), self.k))
            theorem = self.prover.discharge(self.at_k, quickly(self.prover, below, le(body, total)))
            self.known = self.prover.learn(self.known, theorem)

    def around(self, place: Term, formula: Term) -> Theorem:
        """The formula at each index, with the place treated apart."""
        here = eq(self.k, place)

        def there(facts: Facts) -> Theorem:
            quickly(self.prover, facts, self.at(formula, place))
            return self.prover.apply(facts, logic.rewriting, formula, here, self.at(formula, place))

        elsewhere = call("ne", self.k, place)
        cases = {here: there, elsewhere: lambda facts: quickly(self.prover, facts, formula)}
        return self.prover.by_cases(self.known, formula, cases)

    def exchanged(self, monomial: Term) -> tuple[Term, Theorem]:
        """A monomial with one inner sum, as a double sum. Returns it with the order exchanged."""
        inner = [t for t in subterms(monomial) if is_finite_sum(t) and self.k in t.free]
        require(len(inner) == 1, "no single inner sum")
        factor, j = canonical(monomial / inner[0]), fresh("j", monomial, *self.known.formulas)
        require("sum" not in factor.ops, "it is not linear in the inner sum")
        double = self.value(call("sum", factor * ranges.at(inner[0], j), j, *inner[0].args[2:]))
        self.add(double)
        same = self.prover.apply(self.facts, ranges.exchanged, double)
        other = same.conclusion.args[1]
        arguments = (eq(double, other), same.conclusion, eq(double, double))
        return other, self.prover.apply(self.facts, logic.rewriting, *arguments)


def _combined(combination: Combination) -> Term:
    return add(*(weight * body for body, weight in combination.items()))


def _is_local(fact: Term, formula: Term) -> bool:
    """Facts about other sums only slow z3 down."""
    return {t for t in atoms(fact) if t.op != "apply"} <= set(atoms(formula))
