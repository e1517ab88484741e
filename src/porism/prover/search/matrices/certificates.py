"""Prove an inequality that is linear in traces and function values, as a weighted sum of facts."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, fraction, rational
from porism.prover.oracles.words import Polynomial, gap, polynomial
from porism.prover.search.matrices.atoms import atoms, is_atom
from porism.prover.search.matrices.book import Book, Fact
from porism.prover.search.matrices.forms import Form, Forms, Members
from porism.prover.search.matrices.multipliers import Multipliers, Question, Weights
from porism.prover.search.matrices.traces import Values
from porism.prover.terms.core import BINDERS, ONE, ZERO, Term, variable
from porism.prover.terms.definedness import defined
from porism.prover.terms.logic import conjuncts, integer, le, ne
from porism.prover.terms.shapes import shape
from porism.prover.terms.traversal import free_variables, substitute, subterms

SAMPLES = 24
DRAWS = 3000


def varies(term: Term) -> bool:
    """Whether the weights must not depend on the term."""
    return any(x.op not in ("norm", "frobenius", "det") for x in atoms(term))


class Certificates:
    def __init__(self, forms: Forms) -> None:
        self.forms, self.traces, self.book = forms, forms.traces, forms.book
        self.hints: list[Fact] = []  # Inequalities that serve only here, the least wanted first.
        self.doubts: list[Term] = []  # What a certificate needed of the parameters, in vain.

    def found(self, goal: Term) -> Fact | None:
        """The goal is an inequality that is not strict, with its atoms in normal form."""
        given = (fact for fact in self.book.scalars if fact.formula.op in ("le", "lt"))
        facts = [*self.hints, *(fact for fact in given if varies(fact.formula))]
        formulas = [goal, *(fact.formula for fact in facts)]
        values = self.traces.values(formulas)
        present = self.traces.among(*formulas, *map(values.simplified, formulas))
        members = self.forms.trials(self.forms.squares(present), widely=self.book.thorough)
        members = self.forms.with_partners(present, members)
        grams = [
            [[form.value(u, v) for v in list(us)[: i + 1]] for i, u in enumerate(us)]
            for form, us in members.items()
        ]
        values = self.traces.values([*formulas, *(e for g in grams for row in g for e in row)])
        facts, target = list(map(values.of, facts)), values.simplified(goal)
        question = Question(
            gap(target),
            [gap(fact.formula) for fact in values.left],
            [*(gap(fact.formula) for fact in facts), ONE],
            [[list(map(values.put, row)) for row in gram] for gram in grams],
        )
        search = Multipliers(question, varies, lambda term: self.book.knows(ne(term, 0)))
        weights = search.found(samples(self.book, search.field.parameters))
        fact = self._checked(target, weights, facts, members, values) if weights else None
        return fact and values.back(fact, goal)

    def _checked(
        self, goal: Term, weights: Weights, facts: list[Fact], members: Members, values: Values
    ) -> Fact | None:
        unit = self.book.quickly(le(0, 1))
        assert unit is not None
        signed: list[tuple[Term, Fact | tuple[Form, Term]]]
        signed = list(zip(weights.nonnegative, [*facts, unit], strict=True))
        divided = [*weights.zero, *weights.nonnegative]
        for (form, us), squares in zip(members.items(), weights.squares, strict=True):
            for weight, vector in squares:
                parts = (polynomial(u) * c for u, c in zip(us, vector, strict=True))
                u = sum(parts, start=Polynomial(shape(next(iter(us))))).term()
                signed.append((weight, (form, u)))
                divided += [weight, *vector]
        signed = [(weight, what) for weight, what in signed if weight is not ZERO]
        conditions = [*conjuncts(*map(defined, divided)), *(le(0, w) for w, _ in signed)]
        for condition in dict.fromkeys(conditions):
            fact = self.book.quickly(condition) or self.book.decided(
                condition, self._of_parameters()
            )
            if fact is None:
                self.doubts.append(condition)
                return None
            self.book.remember(fact)
        summands = [(w, f) for w, f in zip(weights.zero, values.left, strict=True) if w is not ZERO]
        for weight, what in signed:
            summands.append(
                (weight, what if isinstance(what, Fact) else values.of(self.forms.square(*what)))
            )
        return self.book.combined(goal, summands)

    def _of_parameters(self) -> list[Fact]:
        return [fact for fact in self.book.scalars if not varies(fact.formula)]


def samples(book: Book, parameters: Sequence[Term]) -> list[list[Fraction]]:
    """Values of moderate size at which the facts about the parameters hold."""
    if not parameters:
        return [[]]
    stated = [fact.formula for fact in book.scalars if not varies(fact.formula)]
    stated = [formula for formula in stated if formula.op not in ("forall", "exists", "defined")]
    opaque = (
        t for t in subterms(*parameters, *stated) if is_atom(t) or t.op in ("apply", *BINDERS)
    )
    names = {term: variable(f"#{place}") for place, term in enumerate(opaque)}
    terms, facts = ([substitute(term, names) for term in part] for part in (parameters, stated))
    facts += (le(0, x) for term, x in names.items() if term.op in ("norm", "frobenius"))
    needed = set(free_variables(*terms))
    while more := {x for f in facts if f.free & needed for x in f.free if x.op == "var"} - needed:
        needed |= more
    facts = sorted((f for f in facts if f.free and f.free <= needed), key=lambda f: f.size)
    random, found, variables = Random(0), list[list[Fraction]](), free_variables(*needed)
    for draw in range(DRAWS):
        budget.check()
        point = {x: rational(_drawn(random, draw, integer(x) in facts)) for x in variables}
        at = Evaluator(point)
        if all(at.truth(fact) is Truth.TRUE for fact in facts):
            with suppress(Undefined, Unknown):
                found.append([fraction(at.real(term)).limit_denominator(10**12) for term in terms])
        if len(found) == SAMPLES:
            break
    return found


def _drawn(random: Random, draw: int, is_whole: bool) -> Fraction:
    """Later draws stray further, for ranges that the first ones miss."""
    if is_whole:
        return Fraction(random.randint(0, 4 + draw // 100))
    scale = Fraction(4) ** random.randint(-(draw // 600), draw // 600)
    size = Fraction(random.randint(10, 100 if random.random() < 0.6 else 250), 101) * scale
    return size if random.random() < 0.85 else -size
