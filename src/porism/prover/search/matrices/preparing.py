"""Put equals for equals until a problem has no definitions, gradients or shifted ends left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from porism.prover.kernel import logic, matrices
from porism.prover.kernel.quantifiers import branches
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.ratios import canonical, polynomial_in, summands
from porism.prover.oracles.words import gap
from porism.prover.search.instances import (
    MAX_INSTANCES,
    indices_of,
    instantiated,
    members_of,
    places,
)
from porism.prover.search.matrices.stock import Stock, linked
from porism.prover.search.matrices.sums import linearised
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, Term, call, exp, mul, operands
from porism.prover.terms.gradients import gradient_at
from porism.prover.terms.logic import conjuncts, eq, integer, le, lt, ne
from porism.prover.terms.shapes import SIZED, has_matrices, is_matrix, size
from porism.prover.terms.traversal import free_variables, substitute, subterms, unknowns

MAX_REPLACEMENTS = 80
MAX_UNROLLED = 8

_POLYNOMIAL = {"num", "var", "add", "mul"}


class Preparation:
    """A goal and what is known, as they are rewritten. All of that is promised under the facts."""

    def __init__(self, prover: Prover, facts: Facts, goal: Term) -> None:
        self.prover, self.facts, self.goal = prover, facts, goal
        self._steps: list[tuple[Term, Term, Term]] = []  # a goal, an equation, and the next goal
        relevant = linked(goal, facts.formulas)
        self._take([fact for fact in facts.formulas if fact in relevant])
        if cases := self._at_indices():
            self._take([*cases, *self.known])

    def _take(self, known: Sequence[Term]) -> None:
        self.stock, self.known = Stock(self.prover, self.facts, self.goal), conjuncts(*known)
        self._implied = self.stock.with_conditions(known)
        for fact in self._implied:
            self.stock.add(fact)

    def simplify(self) -> None:
        for _ in range(MAX_REPLACEMENTS):
            budget.check()
            if (equation := next(self._equations(), None)) is None:
                break
            self._replace(equation)

    def back(self, theorem: Theorem) -> Theorem:
        """The first goal from the facts, if this is the simplified one."""
        theorem = self.stock.prover.discharge(self.facts, theorem)
        for step in reversed(self._steps):
            theorem = self.stock.prover.apply(self.facts, logic.rewriting, *step)
        return theorem

    def _at_indices(self) -> tuple[Term, ...]:
        """Each instance that speaks of a member at hand, and of none far before those or after."""
        members = members_of(self.goal, *(fact for fact in self.known if fact.op != "forall"))
        anchors = [index for index in _indices(members) if index.ops <= _POLYNOMIAL]

        def is_near(index: Term) -> bool:
            steps = [step.value for anchor in anchors if (step := size(index - anchor)).is_whole]
            return bool(steps) and max(steps) >= -self.stock.thorough and min(steps) <= 0

        def near(entries: Sequence[Term], known: Term) -> Iterator[Term]:
            body, t, _ = known.args
            read = [i for i in _indices(members_of(body, inside=True)) if i.free == {t}]
            for value in map(size, places(body, t, entries) if t.op == "var" else ()):
                if all(is_near(substitute(index, {t: value})) for index in read):
                    yield value

        wider = instantiated(self.stock.prover, self.facts, members, MAX_INSTANCES, near)
        return wider.formulas[len(self.facts.formulas) :]

    def _replace(self, equation: Term) -> None:
        values = {equation.args[0]: equation.args[1]}
        if (changed := substitute(self.goal, values)) is not self.goal:
            self._steps.append((self.goal, equation, changed))
        self.goal = changed
        # The equation itself is left to say that its right side has a value.
        known = (*self.known, equation)
        self._take([self.stock.rewritten(f, substitute(f, values), equation) for f in known])

    def _equations(self) -> Iterator[Term]:
        formulas = [self.goal, *self.known]
        plain = [formula for formula in formulas if formula.op != "defined"]
        nodes = list(subterms(*formulas))
        yield from filter(None, map(self._plain_index, nodes))
        for node in nodes:
            if node.op == "grad" and node.args[0].op == "table":
                with suppress(Unproved):
                    yield self._gradient(node)
        sums = [node for node in nodes if node.op in ("sum", "msum")]
        yield from filter(None, (self._unrolled(whole, sums) for whole in sums))
        yield from filter(None, map(self._split_power, nodes))
        yield from filter(None, map(self._branch, subterms(self.goal)))
        sizes = unknowns(*(node for node in subterms(*formulas, inside=True) if node.op in SIZED))
        for fact in self.known:
            yield from self._solved_for_matrix(fact) if fact.op == "meq" else ()
            yield from self._solved_for_number(fact, sizes) if fact.op == "eq" else ()
        yield from filter(None, map(self._linearised, subterms(self.goal, *plain)))

    def _equal(self, number: Term, value: Term) -> Term | None:
        return self.stock.decided(eq(number, value), self.stock.scalars)

    def _branch(self, kink: Term) -> Term | None:
        for condition, value in branches(kink) if kink.op in ("max", "abs") else ():
            if not has_matrices(kink) and self.stock.knows(condition):
                return self._equal(kink, value)
        return None

    def _linearised(self, node: Term) -> Term | None:
        if node.op == "sum" and node.args[0] is ONE:
            count = size(node.args[3] - node.args[2] + 1)
            return self._equal(node, count)
        is_due = node.op in ("sum", "msum") and has_matrices(node) and self.goal.op != "defined"
        return linearised(self.stock.prover, self.facts, self._implied, node) if is_due else None

    def _plain_index(self, node: Term) -> Term | None:
        """(t + 1) − 1 becomes t."""
        is_indexed = node.op in ("iterate", "apply", "sum", "msum", "maxover", "mpow")
        for index in node.outside if is_indexed else ():
            if index.ops <= _POLYNOMIAL and index not in subterms(size(index)):
                return self.stock.combined(eq(index, size(index)))
        return None

    def _gradient(self, slope: Term) -> Term:
        formula, condition = gradient_at(*slope.args)
        others = self.prover.no_facts.assuming(*(f for f in self._implied if "table" not in f.ops))
        self.stock.prover.discharge(self.facts, self.prover.whole.prove(others, condition))
        return self.stock.by(call("meq", slope, formula), matrices.chain_rule, slope)

    def _unrolled(self, whole: Term, sums: list[Term]) -> Term | None:
        """Without its last term, if that brings it nearer to another sum or to its end."""
        body, i, low, high = whole.args
        length = size(high - low + 1)
        rivals = (other.args[3] for other in sums if other.args[:3] == (body, i, low))
        steps = [size(high - other) for other in rivals]
        is_due = any(step.is_whole and 0 < step.value <= MAX_UNROLLED for step in steps)
        if not (is_due or (length.is_whole and length.value <= MAX_UNROLLED)):
            return None
        is_empty = length.is_whole and length.value <= 0
        conditions = [lt(high, low)] if is_empty else [integer(high), le(low, high)]
        if not all(map(self.stock.knows, conditions)):
            return None
        equation = matrices.shortened(whole, is_empty)
        return self.stock.by(equation, matrices.last_term, whole, is_empty)

    def _split_power(self, node: Term) -> Term | None:
        """Neighbouring powers then share a letter: A^(k + 2) is A^k A², and so for numbers."""
        if node.op == "exp" and not node.ops - _POLYNOMIAL - {"exp", "pow"}:
            parts = [c * term for c, term in summands(node.args[0])]
            if len(parts) > 1 and any(self.stock.context.is_integer(x) for x in node.free):
                return self._equal(node, mul(*map(exp, parts)))
        if node.op not in ("pow", "mpow") or not node.args[1].ops <= _POLYNOMIAL:
            return None
        base, exponent = node.args
        *rest, last = operands("add", size(exponent))
        first = size(exponent - last)
        conditions = (c for k in (first, last) for c in (integer(k), le(0, k)))
        if not rest or not all(map(self.stock.knows, conditions)):
            return None
        if node.op == "pow":
            return self._equal(node, call("pow", base, first) * base**last)
        found = self.stock.lemma("product of powers", A=base, i=first, j=last, l=exponent)
        return found[0] if found else None

    def _solved_for_matrix(self, equation: Term) -> Iterator[Term]:
        for x, value in (equation.args, equation.args[::-1]):
            is_new = x not in subterms(value, inside=True) and x not in value.free
            if x.op in ("matrix", "iterate") and is_new and not _is_earlier(x, value):
                if x is equation.args[0]:
                    yield equation
                else:
                    yield self.stock.combined(call("meq", x, value), [(-ONE, equation)])

    def _solved_for_number(self, equation: Term, sizes: list[Term]) -> Iterator[Term]:
        entries = (t for t in equation.args if t.op == "apply" and not any(map(is_matrix, t.args)))
        for x in (*free_variables(equation), *entries) if len({*equation.args}) > 1 else ():
            line = polynomial_in(gap(equation), x) or ()
            if len(line) == 2 and x not in subterms(*line) and self.stock.knows(ne(line[1], 0)):
                value = canonical(-line[0] / line[1])
                if x not in sizes or value.op == "var" or (value.is_whole and value.value > 0):
                    yield self.stock.combined(eq(x, value), [(-1 / line[1], equation)])


def _indices(members: Sequence[Term]) -> list[Term]:
    return [index for member in members for index in indices_of(member)]


def _is_earlier(x: Term, value: Term) -> bool:
    """x(t) = x(t + 1) + g defines the later one."""
    later = (t for t in subterms(value) if t.op == x.op == "iterate" and t.args[0] is x.args[0])
    steps = (size(t.args[1] - x.args[1]) for t in later)
    return any(step.is_whole and step.value > 0 for step in steps)
