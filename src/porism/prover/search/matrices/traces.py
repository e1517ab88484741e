"""The equations that the rules give between traces, solved for the greatest traces.

A 1×1 product such as xᵀAy is its own trace, so quadratic forms need nothing more.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from porism.prover.oracles.ratios import canonical, polynomial_in
from porism.prover.oracles.words import Word, gap, mirrored, monomial, normal, polynomial, rotations
from porism.prover.search.matrices.atoms import atomised, atoms, word_of
from porism.prover.search.matrices.rewriting import Algebra, Use
from porism.prover.search.matrices.stock import Stock
from porism.prover.terms.core import ONE, ZERO, Term, call
from porism.prover.terms.logic import eq
from porism.prover.terms.shapes import identity
from porism.prover.terms.traversal import substitute, subterms

MAX_TRACES = 300


class Values:
    """Atoms that equations determine, and the equations that determine none."""

    def __init__(self, stock: Stock) -> None:
        self.stock = stock
        self.solved: dict[Term, Term] = {}
        self.left: list[Term] = []

    def used_in(self, term: Term) -> list[Term]:
        return [self.solved[x] for x in subterms(term) if x in self.solved]

    def put(self, term: Term) -> Term:
        used = self.used_in(term)
        return substitute(term, {f.args[0]: f.args[1] for f in used}) if used else term

    def simplified(self, formula: Term) -> Term:
        formula = self.put(formula)
        is_relation = formula.op in ("eq", "ne", "le", "lt")
        is_plain = is_relation and all(x.op != "frobenius" for x in atoms(formula))
        return call(formula.op, ZERO, canonical(gap(formula))) if is_plain else formula

    def of(self, fact: Term) -> Term:
        return self.stock.restated(fact, self.simplified(fact), self.used_in(fact))

    def back(self, simplified: Term, goal: Term) -> Term:
        """The goal, whose atoms are in normal form, from its simplified form."""
        return self.stock.restated(simplified, goal, self.used_in(goal))


class Traces:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.stock = algebra, algebra.stock

    def among(self, *terms: Term) -> list[Term]:
        """The traces in the terms, from the greatest word down."""
        found = (x for x in atoms(*terms) if x.op == "trace")
        return sorted(found, key=lambda x: max(map(self.algebra.rank, self._all(x))), reverse=True)

    def _all(self, x: Term) -> list[Word]:
        return list(dict.fromkeys([*rotations(word_of(x)), *rotations(mirrored(word_of(x)))]))

    def spellings(self, x: Term) -> list[Word]:
        """The words that have the trace x, with no symmetric letter transposed."""
        one = self.algebra.mirrored(word_of(x))
        return list(dict.fromkeys([*rotations(one), *rotations(self.algebra.mirrored(one))]))

    def links(self, x: Term) -> Iterator[Term]:
        """An equation for each spelling of the trace to which a rule applies."""
        seen = {x}
        for word in self._all(x) if self.algebra.rules else ():
            reduced, parts = self.algebra.reduction(monomial(word))
            if parts and (value := reduced.trace()) not in seen:
                seen.add(value)
                yield self.algebra.certified(eq(value, x), parts)

    def of_rules(self) -> Iterator[Term]:
        """The two sides of a short rule have one trace."""
        for lead, (replacement, equation) in self.algebra.rules.items():
            if replacement.shape[0] is replacement.shape[1] and len(lead) <= 3:
                goal = eq(0, (monomial(lead) - replacement).trace())
                yield self.algebra.certified(goal, [(ONE, Use((), equation, ()))])

    def values(self, terms: Iterable[Term], equations: Iterable[Term] = ()) -> Values:
        """For the traces in the terms, from the rules and from the equations."""
        given = [fact for fact in (*self.stock.scalars, *equations) if fact.op == "eq"]
        queue, links = self.among(*terms, *given), list[Term]()
        seen = set(queue)
        for x in islice(queue, MAX_TRACES):
            for link in self.links(x):
                links.append(link)
                queue += (y for y in self.among(link) if y not in seen)
                seen.update(atoms(link))
        values = Values(self.stock)
        for equation in (*reversed(links), *given):
            self._solve(equation, values)
        values.left = list(map(values.of, values.left))
        return values

    def _solve(self, equation: Term, values: Values) -> None:
        rest = canonical(values.put(gap(equation)))
        for x in self.among(rest):
            line = polynomial_in(rest, x)
            if (
                line
                and len(line) == 2
                and x not in subterms(*line)
                and self.algebra.is_nonzero(line[1])
            ):
                reduced = self.stock.restated(equation, eq(0, rest), values.used_in(equation))
                root = canonical(-line[0] / line[1])
                new = self.stock.combined(eq(x, root), [(-1 / line[1], reduced)])
                for y, old in values.solved.items():
                    if x in subterms(value := old.args[1]):
                        changed = eq(y, canonical(substitute(value, {x: root})))
                        values.solved[y] = self.stock.restated(old, changed, [new])
                values.solved[x] = new
                return
        values.left += [equation] if rest is not ZERO else []

    def vanishing(self, coefficient: Term) -> Term | None:
        """That it is 0 by the cyclic law, the rules and the equations between numbers."""
        goal = eq(0, coefficient)
        values = self.values([coefficient])
        simpler = values.simplified(goal)
        found = self.stock.combined(simpler) if normal(gap(simpler)) is ZERO else None
        if found is None and any(fact.op == "eq" for fact in self.stock.scalars):
            found = self.stock.quickly(simpler)
        return found and values.back(found, goal)

    def equation(
        self, goal: Term, show_zero: Callable[[Term], Term | None] | None = None
    ) -> Term | None:
        """An equation between matrices, by rewriting and then coefficient by coefficient."""
        if goal.op != "meq":
            return None
        reduced, parts = self.algebra.reduction(polynomial(gap(goal)))
        parts = list(parts)
        for word, c in reduced.closed().terms.items():
            zero = None if c.is_number else (show_zero or self.vanishing)(atomised(c))
            if zero is None:
                return None
            parts.append((ONE, Use(word or (identity(reduced.shape[0]),), zero, ())))
        return self.algebra.certified(goal, parts)
