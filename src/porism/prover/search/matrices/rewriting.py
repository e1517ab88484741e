"""Equations between matrices, used as rules that rewrite a word into lesser ones.

Where two rules overlap, their two results are equal, and that is a new rule (Buchberger's
completion, without commutativity). It need not end, so it is run for a set number of steps. Each
rule remembers the multiples of earlier ones that add up to it, and the kernel checks that sum.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from porism.prover.kernel import matrices
from porism.prover.kernel.theorems import Theorem
from porism.prover.oracles import budget
from porism.prover.oracles.ratios import canonical, factored
from porism.prover.oracles.words import (
    Polynomial,
    Word,
    gap,
    mirrored,
    monomial,
    polynomial,
    times,
)
from porism.prover.search.matrices.atoms import bare, stretches
from porism.prover.search.matrices.stock import Stock
from porism.prover.terms.core import MINUS_ONE, ONE, ZERO, Term, add, call
from porism.prover.terms.logic import eq, ne

MAX_OVERLAP_LENGTH = 12


class Use(NamedTuple):
    """The gap of an equation, between two words."""

    before: Word
    equation: Term
    after: Word


class Reduction(NamedTuple):
    """A word less its normal form is the sum of the `parts`."""

    normal: Polynomial
    parts: Parts


Parts = list[tuple[Term, "Use | Reduction"]]


class Rule(NamedTuple):
    """The equation's gap is the leading word less the replacement."""

    replacement: Polynomial
    equation: Term


class Algebra:
    def __init__(self, stock: Stock) -> None:
        self.stock = stock
        self.rules: dict[Word, Rule] = {}
        self.doubts: list[Term] = []  # Leading coefficients that may be 0, and so made no rule.
        self.waiting: list[Term] = []  # Their equations.
        self._ranks: dict[Term, int] = {}
        self._overlaps: list[tuple[int, int, Word, Word, int]] = []
        self._turns = count()
        self._normal: dict[Word, Reduction] = {}

    def rank(self, word: Word) -> tuple[int, list[tuple[int, int]]]:
        """The order in which words are rewritten away: longer ones first, then later letters."""
        return len(word), [self._letter_rank(letter) for letter in word]

    def _letter_rank(self, letter: Term) -> tuple[int, int]:
        place = self._ranks.setdefault(bare(letter), len(self._ranks))
        return bare(letter).size, 2 * place + (letter.op == "transpose")

    def lead(self, p: Polynomial) -> Word:
        return max(p.terms, key=self.rank)

    def mirrored(self, word: Word) -> Word:
        """The transpose, in which a letter that is known to be symmetric stays as it is."""
        return tuple(bare(x) if self._is_symmetric(x) else x for x in mirrored(word))

    def _is_symmetric(self, letter: Term) -> bool:
        rule = self.rules.get((letter,))
        return rule is not None and rule.replacement.terms == {(bare(letter),): ONE}

    def reduce(self, p: Polynomial) -> Polynomial:
        return self.reduction(p).normal

    def reduction(self, p: Polynomial) -> Reduction:
        terms: list[tuple[Word, Term]] = []
        parts: Parts = []
        for word, c in p.terms.items():
            found = self._reduced(word) if word else Reduction(monomial((), p.shape[0]), [])
            terms += ((w, times(c, d)) for w, d in found.normal.terms.items())
            parts += [(c, found)] if found.parts else []
        return Reduction(Polynomial(p.shape, terms) if parts else p, parts)

    def _reduced(self, word: Word) -> Reduction:
        if word not in self._normal:
            budget.check()
            result = Reduction(monomial(word), [])
            for start, end in stretches(word):
                if word[start:end] in self.rules:
                    rewritten, use = self._rewritten(word, start, end)
                    rest = self.reduction(rewritten)
                    result = Reduction(rest.normal, [(ONE, use), *rest.parts])
                    break
            self._normal[word] = result
        return self._normal[word]

    def _rewritten(self, word: Word, start: int, end: int) -> tuple[Polynomial, Use]:
        before, rule, after = word[:start], self.rules[word[start:end]], word[end:]
        terms = ((before + middle + after, c) for middle, c in rule.replacement.terms.items())
        return Polynomial(monomial(word).shape, terms), Use(before, rule.equation, after)

    def certified(self, goal: Term, parts: Parts) -> Term:
        """The goal, whose gap is the sum of the parts, or the trace of that."""
        prover, facts = self.stock.prover, self.stock.facts

        def proof() -> Theorem:
            weights = {use: canonical(c) for use, c in _flattened(parts, {}).items()}
            uses = [(c, use) for use, c in weights.items() if c is not ZERO]
            summands = [(c, use.equation, use.before, use.after) for c, use in uses]
            return prover.apply(facts, matrices.combination, goal, *summands)

        return prover.promise(facts, goal, proof)

    def _vanishing(self, p: Polynomial, parts: Parts) -> Term:
        return self.certified(call("meq", call("zeros", *p.shape), p.term()), parts)

    def assume(self, equation: Term) -> None:
        left, right = equation.args
        for fact in (equation, *self.stock.lemma("transposition", X=left, Y=right)):
            self._orient(polynomial(gap(fact)), [(ONE, Use((), fact, ()))])

    def retry(self) -> None:
        """Try again the equations whose leading coefficients were in doubt."""
        waiting, self.waiting, self.doubts = self.waiting, [], []
        for fact in waiting:
            self._orient(polynomial(gap(fact)), [(ONE, Use((), fact, ()))])

    def complete(self, steps: int) -> None:
        """Resolve that many overlaps, the shortest first."""
        while self._overlaps and steps > 0:
            length, _, left, right, shared = heapq.heappop(self._overlaps)
            if left in self.rules and right in self.rules:
                steps -= 1
                word = left + right[shared:]
                one, first = self._rewritten(word, 0, len(left))
                other, second = self._rewritten(word, length - len(right), length)
                self._orient(one - other, [(MINUS_ONE, first), (ONE, second)])

    def _orient(self, relation: Polynomial, why: Parts) -> None:
        pending = [(relation, why)]
        while pending:
            p, parts = pending.pop()
            p, removed = self.reduction(p)
            parts = [*parts, *_scaled(MINUS_ONE, removed)]
            while p and (zero := self._is_zero(p.terms[self.lead(p)])):
                parts.append(
                    (MINUS_ONE, Use(self.lead(p) or (call("identity", p.shape[0]),), zero, ()))
                )
                p = _without(p, self.lead(p))
            if not p:
                continue
            lead = self.lead(p)
            if not lead:
                self.stock.add(self.certified(eq(0, p.terms[()]), _scaled(1 / p.shape[0], parts)))
            elif self.is_nonzero(p.terms[lead]):
                for old in [old for old in self.rules if _occurs(lead, old)]:
                    replacement, fact = self.rules.pop(old)
                    pending.append((monomial(old) - replacement, [(ONE, Use((), fact, ()))]))
                factor = 1 / p.terms[lead]
                fact = self._vanishing(p * factor, _scaled(factor, parts))
                self._add_rule(lead, Rule(_without(p, lead) * -factor, fact))
            else:
                self.doubts.append(p.terms[lead])
                self.waiting.append(self._vanishing(p, parts))

    def uncertain(self) -> Iterator[Term]:
        """Factors of the coefficients in doubt on which a split into cases may help."""
        for factor in (f for term in self.doubts for f, power in factored(term)[1] if power > 0):
            is_plain = (
                factor.ops <= {"num", "var", "add", "mul"} and factor.free <= self.stock.variables
            )
            if is_plain and not self.is_nonzero(factor):
                yield factor

    def is_nonzero(self, term: Term) -> bool:
        return term is not ZERO if term.is_number else self.stock.knows(ne(term, 0))

    def _is_zero(self, term: Term) -> Term | None:
        equations = (fact for fact in self.stock.scalars if fact.op == "eq")
        is_possible = any(term.free & equation.free for equation in equations)
        return self.stock.quickly(eq(0, term)) if is_possible else None

    def _add_rule(self, lead: Word, rule: Rule) -> None:
        self.rules[lead] = rule
        self._normal = {}
        for other in self.rules:
            for left, right in dict.fromkeys([(lead, other), (other, lead)]):
                for shared in range(1, min(len(left), len(right))):
                    length = len(left) + len(right) - shared
                    if left[-shared:] == right[:shared] and length <= MAX_OVERLAP_LENGTH:
                        entry = (length, next(self._turns), left, right, shared)
                        heapq.heappush(self._overlaps, entry)


def _scaled(factor: Term, parts: Iterable[tuple[Term, Use | Reduction]]) -> Parts:
    return [(times(factor, c), part) for c, part in parts]


def _flattened(parts: Parts, done: dict[int, dict[Use, Term]]) -> dict[Use, Term]:
    def weighted() -> Iterator[tuple[Use, Term]]:
        for c, part in parts:
            if isinstance(part, Use):
                yield part, c
                continue
            if id(part) not in done:
                done[id(part)] = _flattened(part.parts, done)
            yield from ((use, times(c, d)) for use, d in done[id(part)].items())

    total: dict[Use, Term] = {}
    for use, c in weighted():
        total[use] = canonical(add(total[use], c)) if use in total else c
    return total


def _without(p: Polynomial, word: Word) -> Polynomial:
    return Polynomial(p.shape, (term for term in p.terms.items() if term[0] != word))


def _occurs(part: Word, word: Word) -> bool:
    return any(word[i : i + len(part)] == part for i in range(len(word) - len(part) + 1))
