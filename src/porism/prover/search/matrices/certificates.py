"""Prove an inequality that is linear in traces and function values, as a weighted sum of facts."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Undefined, Unknown, fraction
from porism.prover.oracles.words import Polynomial, gap, polynomial
from porism.prover.search.matrices.atoms import atoms, is_atom
from porism.prover.search.matrices.forms import Form, Forms, Members
from porism.prover.search.matrices.multipliers import Multipliers, Question, Weights
from porism.prover.search.matrices.stock import linked
from porism.prover.search.matrices.traces import Values
from porism.prover.terms.core import BINDERS, ONE, QUANTIFIERS, ZERO, Term, add, variable
from porism.prover.terms.definedness import defined
from porism.prover.terms.logic import conjuncts, le, ne
from porism.prover.terms.shapes import shape
from porism.prover.terms.traversal import substitute, subterms


def varies(term: Term) -> bool:
    """Whether the weights must not depend on the term."""
    return any(x.op not in ("norm", "frobenius", "det") for x in atoms(term))


class Certificates:
    def __init__(self, forms: Forms) -> None:
        self.forms, self.traces, self.stock = forms, forms.traces, forms.stock
        self.hints: list[Term] = []  # Inequalities that serve only here, the least wanted first.
        self.doubts: list[Term] = []  # What a certificate needed of the parameters, in vain.

    def found(self, goal: Term) -> Term | None:
        """The goal is an inequality that is not strict, with its atoms in normal form."""
        given = (fact for fact in self.stock.scalars if fact.op in ("le", "lt"))
        facts = [*self.hints, *(fact for fact in given if varies(fact))]
        formulas = [goal, *facts]
        values = self.traces.values(formulas)
        present = self.traces.among(*formulas, *map(values.simplified, formulas))
        members = self.forms.trials(self.forms.squares(present), widely=self.stock.thorough)
        members = self.forms.with_partners(present, members)
        grams = [
            [[form.value(u, v) for v in list(us)[: i + 1]] for i, u in enumerate(us)]
            for form, us in members.items()
        ]
        values = self.traces.values([*formulas, *(e for g in grams for row in g for e in row)])
        facts, target = list(map(values.of, facts)), values.simplified(goal)
        question = Question(
            gap(target),
            list(map(gap, values.left)),
            [*map(gap, facts), ONE],
            [[list(map(values.put, row)) for row in gram] for gram in grams],
        )
        search = Multipliers(question, varies, lambda term: self.stock.knows(ne(term, 0)))
        weights = search.found(self._samples(search.field.parameters))
        fact = self._checked(target, weights, facts, members, values) if weights else None
        return fact and values.back(fact, goal)

    def _checked(
        self, goal: Term, weights: Weights, facts: list[Term], members: Members, values: Values
    ) -> Term | None:
        unit = self.stock.quickly(le(0, 1))
        assert unit is not None
        signed: list[tuple[Term, Term | tuple[Form, Term]]]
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
            fact = self.stock.quickly(condition) or self.stock.decided(
                condition, self._of_parameters()
            )
            if fact is None:
                self.doubts.append(condition)
                return None
            self.stock.remember(fact)
        summands = [(w, f) for w, f in zip(weights.zero, values.left, strict=True) if w is not ZERO]
        for weight, what in signed:
            summands.append(
                (weight, what if isinstance(what, Term) else values.of(self.forms.square(*what)))
            )
        return self.stock.combined(goal, summands)

    def _of_parameters(self) -> list[Term]:
        return [fact for fact in self.stock.scalars if not varies(fact)]

    def _samples(self, parameters: Sequence[Term]) -> list[list[Fraction]]:
        """Values of moderate size at which the facts about the parameters hold."""
        stated = [f for f in self._of_parameters() if f.op not in ("defined", *QUANTIFIERS)]
        nodes = subterms(*parameters, *stated)
        opaque = (t for t in nodes if is_atom(t) or t.op in ("apply", *BINDERS))
        names = {term: variable(f"#{place}") for place, term in enumerate(opaque)}
        terms, facts = ([substitute(t, names) for t in part] for part in (parameters, stated))
        facts += (le(0, x) for term, x in names.items() if term.op in ("norm", "frobenius"))
        prover, found = self.stock.prover, []
        given = prover.no_facts.assuming(*linked(add(*terms), facts) if terms else ())
        for sample in prover.samples.of(given, *terms, generic=True):
            with suppress(Undefined, Unknown):
                at = map(Evaluator(sample.point).real, terms)
                found.append([fraction(value).limit_denominator(10**12) for value in at])
        return found
