"""Put equals for equals until a problem has no definitions, gradients or shifted ends left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from porism.prover.kernel import matrices
from porism.prover.kernel.quantifiers import branches
from porism.prover.kernel.theorems import Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.ratios import canonical, polynomial_in, summands
from porism.prover.oracles.words import gap
from porism.prover.search.matrices.book import Book, Fact, with_conditions
from porism.prover.search.matrices.classes import differentiable
from porism.prover.search.matrices.sums import linearised
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, Term, call, exp, mul, operands
from porism.prover.terms.gradients import gradient_at
from porism.prover.terms.logic import eq, integer, le, lt, ne
from porism.prover.terms.shapes import SIZED, has_matrices, is_matrix, size
from porism.prover.terms.traversal import free_variables, substitute, subterms

MAX_REPLACEMENTS = 80
MAX_UNROLLED = 8

_POLYNOMIAL = {"num", "var", "add", "mul"}


class Case:
    """A goal and the facts that it may use. `back` turns its proof into one of the first goal."""

    def __init__(
        self, prover: Prover, facts: Sequence[Fact], goal: Term, *, thorough: bool
    ) -> None:
        self.prover, self.facts, self.goal, self.thorough = prover, list(facts), goal, thorough
        self._steps: list[tuple[Book, Term, Fact]] = []

    @cached_property
    def book(self) -> Book:
        book = Book(self.prover, self.facts, self.goal, thorough=self.thorough)
        book.settlers.append(partial(differentiable, book))
        for fact in with_conditions(self.facts):
            book.add(fact)
        return book

    def add(self, facts: Sequence[Fact]) -> None:
        self.facts = list({fact.formula: fact for fact in (*facts, *self.facts)}.values())
        vars(self).pop("book", None)

    def back(self, fact: Fact) -> Fact:
        for book, goal, equation in reversed(self._steps):
            fact = book.rewritten(fact, goal, equation)
        return fact

    def replace(self, equation: Fact) -> None:
        old, new = equation.formula.args
        book, values = self.book, {old: new}
        facts = [book.rewritten(f, substitute(f.formula, values), equation) for f in self.facts]
        # That the right side has a value is worth keeping.
        facts.append(book.rewritten(equation, substitute(equation.formula, values), equation))
        self._steps.append((book, self.goal, equation))
        self.goal, self.facts = substitute(self.goal, values), []
        self.add(facts)

    def simplify(self) -> None:
        for _ in range(MAX_REPLACEMENTS):
            budget.check()
            if (equation := next(self._equations(), None)) is None:
                break
            self.replace(equation)

    def _equations(self) -> Iterator[Fact]:
        formulas = [self.goal, *(fact.formula for fact in self.facts)]
        plain = [formula for formula in formulas if formula.op != "defined"]
        nodes = list(subterms(*formulas))
        yield from filter(None, map(self._plain_index, nodes))
        for node in nodes:
            if node.op == "grad" and node.args[0].op == "table":
                with suppress(Unproved):
                    yield self._gradient(node)
        yield from filter(
            None, (self._unrolled(node, nodes) for node in nodes if node.op in ("sum", "msum"))
        )
        yield from filter(None, map(self._split_power, nodes))
        yield from filter(None, map(self._branch, subterms(self.goal)))
        sizes = {
            x for node in subterms(*formulas, inside=True) if node.op in SIZED for x in node.free
        }
        for fact in self.facts:
            yield from self._definitions(fact, sizes)
        yield from filter(None, map(self._linearised, subterms(self.goal, *plain)))

    def _branch(self, kink: Term) -> Fact | None:
        for condition, value in branches(kink) if kink.op in ("max", "abs") else ():
            if not has_matrices(kink) and self.book.knows(condition):
                return self.book.decided(eq(kink, value), self.book.scalars)
        return None

    def _linearised(self, node: Term) -> Fact | None:
        if node.op == "sum" and node.args[0] is ONE:
            count = size(node.args[3] - node.args[2] + 1)
            return self.book.decided(eq(node, count), self.book.scalars)
        is_due = node.op in ("sum", "msum") and has_matrices(node) and self.goal.op != "defined"
        return linearised(self.prover, with_conditions(self.facts), node) if is_due else None

    def _plain_index(self, node: Term) -> Fact | None:
        """(t + 1) − 1 becomes t."""
        is_indexed = node.op in ("iterate", "apply", "sum", "msum", "maxover", "mpow")
        for index in node.outside if is_indexed else ():
            if index.ops <= _POLYNOMIAL and index not in subterms(size(index)):
                return self.book.combined(eq(index, size(index)))
        return None

    def _gradient(self, slope: Term) -> Fact:
        formula, condition = gradient_at(*slope.args)
        others = [fact for fact in with_conditions(self.facts) if "table" not in fact.formula.ops]
        met = self.book.searched(condition, others)
        return self.book.by(call("meq", slope, formula), matrices.chain_rule, slope, using=[met])

    def _unrolled(self, whole: Term, nodes: list[Term]) -> Fact | None:
        """Without its last term, if that brings it nearer to another sum or to its end."""
        body, i, low, high = whole.args
        length = size(high - low + 1)
        rivals = (
            node.args[3]
            for node in nodes
            if node.op == whole.op and node.args[:3] == (body, i, low)
        )
        steps = [size(high - other) for other in rivals]
        is_due = any(step.is_whole and 0 < step.value <= MAX_UNROLLED for step in steps)
        if not (is_due or (length.is_whole and length.value <= MAX_UNROLLED)):
            return None
        is_empty = length.is_whole and length.value <= 0
        conditions = [lt(high, low)] if is_empty else [integer(high), le(low, high)]
        if not all(map(self.book.knows, conditions)):
            return None
        return self.book.by(
            matrices.shortened(whole, is_empty), matrices.last_term, whole, is_empty
        )

    def _split_power(self, node: Term) -> Fact | None:
        """Neighbouring powers then share a letter: A^(k + 2) is A^k A², and so for numbers."""
        if node.op == "exp" and not node.ops - _POLYNOMIAL - {"exp", "pow"}:
            parts = [c * term for c, term in summands(node.args[0])]
            if len(parts) > 1 and any(self.book.context.is_integer(x) for x in node.free):
                return self.book.decided(eq(node, mul(*map(exp, parts))), self.book.scalars)
        if node.op not in ("pow", "mpow") or not node.args[1].ops <= _POLYNOMIAL:
            return None
        base, exponent = node.args
        *rest, last = operands("add", size(exponent))
        first = size(exponent - last)
        if not rest or not all(
            self.book.knows(c) for k in (first, last) for c in (integer(k), le(0, k))
        ):
            return None
        if node.op == "mpow":
            return next(
                iter(self.book.lemma("product of powers", A=base, i=first, j=last, l=exponent)),
                None,
            )
        return self.book.decided(eq(node, call("pow", base, first) * base**last), self.book.scalars)

    def _definitions(self, fact: Fact, sizes: set[Term]) -> Iterator[Fact]:
        formula = fact.formula
        if formula.op == "meq":
            for x, value in (formula.args, formula.args[::-1]):
                is_new = x not in subterms(value, inside=True) and x not in value.free
                if x.op in ("matrix", "iterate") and is_new and not _is_earlier(x, value):
                    turned = call("meq", x, value)
                    yield (
                        fact
                        if turned is formula
                        else self.book.combined(
                            turned, [(-ONE, fact)] if x is not formula.args[0] else [(ONE, fact)]
                        )
                    )
        elif formula.op == "eq" and formula.args[0] is not formula.args[1]:
            entries = (
                t for t in formula.args if t.op == "apply" and not any(map(is_matrix, t.args))
            )
            for x in (*free_variables(formula), *entries):
                line = polynomial_in(gap(formula), x)
                if (
                    line
                    and len(line) == 2
                    and x not in subterms(*line)
                    and self.book.knows(ne(line[1], 0))
                ):
                    value = canonical(-line[0] / line[1])
                    if x not in sizes or value.op == "var" or (value.is_whole and value.value > 0):
                        yield self.book.combined(eq(x, value), [(-1 / line[1], fact)])


def _is_earlier(x: Term, value: Term) -> bool:
    """x(t) = x(t + 1) + g defines the later one."""
    later = (t for t in subterms(value) if t.op == x.op == "iterate" and t.args[0] is x.args[0])
    steps = (size(t.args[1] - x.args[1]) for t in later)
    return any(step.is_whole and step.value > 0 for step in steps)
