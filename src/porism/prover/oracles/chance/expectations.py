"""Replace each expectation by its exact value or, where there is none, by a new variable.

Such a variable is known only through linearity, so what is proved of it holds for every law. A
counterexample may give it a value that no law does, and counts for nothing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from sympy.functions.combinatorial.numbers import stirling

from porism.prover.oracles.chance import gaussian
from porism.prover.oracles.chance.polynomials import Beyond, Polynomial, expanded
from porism.prover.oracles.chance.tails import tail_facts
from porism.prover.terms.core import (
    COMPLEX,
    HALF,
    ONE,
    RELATIONS,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    add,
    call,
    ite,
    mul,
    number,
)
from porism.prover.terms.definedness import defined, spelt_out
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import all_of, conjuncts, eq, implies, le, lt
from porism.prover.terms.traversal import fresh, ordered, substitute

MAX_OUTCOMES = 4096

Outcome = tuple[Term, Term]  # a value, and its probability


def outcomes_of(discrete: Term) -> list[Outcome]:
    return list(zip(discrete.args[::2], discrete.args[1::2], strict=True))


def law_on(outcomes: Iterable[Outcome]) -> Term:
    return Term("discrete", (part for outcome in outcomes for part in outcome))


def needs(integrand: Term) -> list[Term]:
    """Conditions that all hold exactly where it has a value."""
    core = to_core(integrand)
    is_event = core.op == "ite" and core.args[1:] == (ONE, ZERO) and core.args[0].op in RELATIONS
    parts = core.args[0].args if is_event else [core]
    return conjuncts(*(spelt_out(defined(part)) for part in parts))


class Expectations:
    def __init__(self, laws: Mapping[Term, Term], *given: Term, disjoint_events: bool) -> None:
        """No new variable takes a name that is free in what is `given`."""
        self.laws = dict(laws)
        self._taken = list(given)
        self._names: dict[tuple[str, Term], Term] = {}
        self.unknowns: dict[Term, Term] = {}  # what is averaged, and the variable for its average
        self.facts: list[Term] = []  # what is known of those variables
        self.means: dict[Term, Term] = {}  # the variable that stands for each sample mean
        self._disjoint_events = disjoint_events
        self._bound: frozenset[Term] = frozenset()
        self._outcomes = 0
        self._tails: list[tuple[Polynomial, Term]] = []

    def lowered(self, term: Term, *, is_averaged: bool = False) -> Term:
        """The term without the four operations of chance."""
        if not term.ops & {"expect", "probability", "sample_mean", "any"}:
            return term
        outer = self._bound
        for x in term.bound:
            self._require_apart(x, term.args[0])
            self._bound |= {x}
        is_inside = is_averaged or term.op in ("expect", "probability", "any")
        term = term.with_args(self.lowered(arg, is_averaged=is_inside) for arg in term.args)
        self._bound = outer
        match term.op, term.args:
            case "expect" | "probability", (integrand,):
                self._outcomes = 0
                value = substitute(self._expect(integrand), {gaussian.DIVERGENT: UNDEFINED})
                self._note_a_square(integrand, value)
                return self._where_defined(integrand, value)
            case "sample_mean", _ if is_averaged:
                return self._sample_mean(term)
            case "sample_mean", (quantity, _):
                return self._where_defined(quantity, self._sample_mean(term))
            case "any", (indicator, count):
                if self._disjoint_events:
                    value = call("min", 1, count * self._expect(indicator))
                else:
                    self._require_existence(indicator)
                    value = self._unknown(term, f"P(one of {count}: {indicator.args[0]})", 1)
                return self._where_defined(indicator, value)
        return term

    def _note_a_square(self, integrand: Term, value: Term) -> None:
        """Once it is multiplied out, nothing shows that a variance is not negative."""
        is_square = integrand.op == "pow" and (integrand.args[1] / 2).is_whole
        is_open = value.op != "var" and not value.free.isdisjoint(self.unknowns.values())
        if is_square and is_open and not (value.free & self._bound or integrand.ops & COMPLEX):
            self.facts.append(implies(call("defined", value), le(0, value)))

    def _where_defined(self, integrand: Term, value: Term) -> Term:
        """E[X/a] is undefined at a = 0, even if X has mean 0."""
        conditions = needs(self._written(integrand))
        fixed = all_of(*(c for c in conditions if c.free.isdisjoint(self.laws)))
        return ite(fixed, value, UNDEFINED)

    def _expect(self, integrand: Term) -> Term:
        monomials = list(expanded(integrand, self.laws).items())
        groups = [self._independent(factors) for factors, _ in monomials]
        # A raw product, since 0 times an expectation that does not exist is undefined.
        parts = [
            Term("mul", (coefficient, *map(self._product, group))) if group else coefficient
            for (_, coefficient), group in zip(monomials, groups, strict=True)
        ]
        doubtful = [place for place, part in enumerate(parts) if gaussian.DIVERGENT.op in part.ops]
        if not doubtful:
            return add(*parts)
        factors, coefficient = monomials[doubtful[0]]
        laws = (self.laws[x] for factor in factors for x in factor.free if x in self.laws)
        may_vanish = any(f.op not in ("var", "exp") or f in self.means for f in factors)
        if len(doubtful) == 1 and not may_vanish and all(law.op == "gaussian" for law in laws):
            # Nothing can cancel one such part, and only its coefficient can be 0.
            parts[doubtful[0]] = ite(eq(coefficient, 0), 0, parts[doubtful[0]])
            return add(*parts)
        total = substitute(add(*parts), {gaussian.DIVERGENT: UNDEFINED})
        name = self._named(f"E[{integrand}]", integrand).name
        unsettled = Term("unsettled", ordered(integrand.free - self.laws.keys()), name)
        return ite(call("defined", total), total, unsettled)

    def _independent(self, factors: Sequence[Term]) -> list[list[Term]]:
        """The factors in groups that are independent of one another."""
        groups: list[tuple[set[object], list[Term]]] = []
        for factor in factors:
            sources = {self._source(x) for x in factor.free if x in self.laws}
            linked = [group for group in groups if group[0] & sources]
            groups = [group for group in groups if group not in linked]
            members = [factor, *(member for _, others in linked for member in others)]
            groups.append((sources.union(*(other for other, _ in linked)), ordered(members)))
        return [members for _, members in groups]

    def _source(self, x: Term) -> object:
        """Sample means share their samples, and variables of unknown law may be dependent."""
        is_open = x in self.means or self.laws[x].op == "arbitrary"
        return "unknown" if is_open else x

    def _product(self, factors: list[Term]) -> Term:
        integrand = mul(*factors) if len(factors) > 1 else factors[0]
        laws = {x: self.laws[x] for x in ordered(integrand.free) if x in self.laws}
        dependent = [x for x in laws if self._source(x) == "unknown"]
        if len(dependent) > 1 or any(law.op == "arbitrary" for law in laws.values()):
            return self._by_linearity(factors, integrand)
        try:
            for x, law in laws.items():
                if law.op == "discrete":
                    return self._enumerated(integrand, x, outcomes_of(law))
                if law.op == "successes":
                    return self._binomial(factors, x, *law.args)
            return gaussian.expectation(factors, laws)
        except Beyond:
            if integrand.op != "ite" or integrand.args[1:] != (ONE, ZERO):
                raise  # a probability always exists; an expectation may not
            return self._by_linearity(factors, integrand)

    def _enumerated(self, integrand: Term, x: Term, outcomes: list[Outcome]) -> Term:
        self._outcomes += len(outcomes)
        if self._outcomes > MAX_OUTCOMES:
            raise Beyond(f"an expectation has more than {MAX_OUTCOMES} outcomes")
        parts = []
        for value, mass in outcomes:
            there = substitute(integrand, {x: value})
            part = Term("mul", (mass, self._where_defined(there, self._expect(there))))
            may_be_undefined = there.ops - {"num", "var", "add", "mul"}
            is_sure = not may_be_undefined or (mass.is_number and mass.value > 0)
            parts.append(part if is_sure else ite(eq(mass, 0), 0, part))
        return add(*parts)

    def _binomial(self, factors: list[Term], x: Term, n: Term, p: Term) -> Term:
        if set(factors) == {x}:
            k = len(factors)
            falling = [mul(*((n - i) * p for i in range(j))) for j in range(k + 1)]
            return add(*(int(stirling(k, j)) * falling[j] for j in range(k + 1)))
        integrand = mul(*factors)
        if n.is_whole and n.value < MAX_OUTCOMES:
            last = int(n.value)
            masses = (comb(last, k) * p**k * (1 - p) ** (last - k) for k in range(last + 1))
            return self._enumerated(integrand, x, [(number(k), m) for k, m in enumerate(masses)])
        if integrand.op == "ite" or any(y in self.laws for y in integrand.free - {x}):
            raise Beyond(f"the expectation of {integrand} has no closed form")
        j = fresh("k", integrand, n, p)
        mass = call("binomial", n, j) * p**j * (1 - p) ** (n - j)
        total = call("sum", mass * substitute(integrand, {x: j}), j, 0, n)
        if defined(to_core(integrand)) is TRUE or (p.is_number and 0 < p.value < 1):
            return total
        # At either end there is one outcome, and the integrand may be undefined at the others.
        return ite(all_of(lt(0, p), lt(p, 1)), total, substitute(integrand, {x: n * p}))

    def _sample_mean(self, node: Term) -> Term:
        x = self._named(f"mean({node.args[0]}; {node.args[1]})", node)
        self._require_unbound(node)
        self.means[x] = node
        self.laws[x] = self._law_of_mean(*node.args)
        return x

    def _law_of_mean(self, term: Term, n: Term) -> Term:
        laws = {x: self.laws[x] for x in term.free if x in self.laws}
        kinds = [law.op for law in laws.values()]
        if {*kinds} <= {"gaussian"} and (one := gaussian.linear_law(term, laws)):
            return call("gaussian", one.args[0], one.args[1] / n**HALF)
        if kinds == ["discrete"] and n.is_whole and 0 < (count := int(n.value)) <= 200:
            ((x, law),) = laws.items()
            one_draw = [(substitute(term, {x: value}), mass) for value, mass in outcomes_of(law)]
            if comb(count + len(one_draw) - 1, count) <= MAX_OUTCOMES // 8:
                return law_on(_multinomial(one_draw, count))
        return Term("arbitrary")

    def _by_linearity(self, factors: list[Term], integrand: Term) -> Term:
        self._require_existence(integrand)
        if len(factors) <= 2 and len(set(factors)) == 1 and factors[0] in self.means:
            term, n = self.means[factors[0]].args
            first = self._expect(term)
            return first if len(factors) == 1 else first**2 + (self._expect(term**2) - first**2) / n
        if integrand.op == "ite" and integrand.args[1:] == (ONE, ZERO):
            return self._chance(integrand.args[0])
        is_square = all(count % 2 == 0 for count in Counter(factors).values())
        return self._unknown(integrand, f"E[{integrand}]", 0 if is_square else None)

    def _written(self, integrand: Term) -> Term:
        """With one draw for each sample mean, which has a value where that has."""
        return substitute(integrand, {x: mean.args[0] for x, mean in self.means.items()})

    def _of_law(self, term: Term, kind: str) -> set[Term]:
        return {x for x in term.free if x in self.laws and self.laws[x].op == kind}

    def _require_existence(self, integrand: Term) -> None:
        """Only of a variable of unknown law is it a printed hypothesis that expectations exist."""
        written = self._written(integrand)
        for condition in needs(written):
            if condition.free & self.laws.keys() and not self._of_law(condition, "arbitrary"):
                raise Beyond(f"{integrand} may be undefined with positive probability")
        assumed, unbounded = self._of_law(written, "arbitrary"), self._of_law(written, "gaussian")
        is_chance = integrand.op == "ite" and integrand.args[1:] == (ONE, ZERO)
        if not (assumed or is_chance or gaussian.is_tame(written, unbounded)):
            raise Beyond(f"the expectation of {integrand} may not exist")

    def _chance(self, event: Term) -> Term:
        """One variable serves an event and its complement."""
        match event.op, event.args:
            case "not", (inner,):
                return 1 - self._chance(inner)
            case ("lt", (a, b)) | ("gt", (b, a)):
                return 1 - self._chance(call("ge", a, b))
            case "le", (a, b):
                return self._chance(call("ge", b, a))
            case "ge", (a, b) if event not in self.unknowns:
                tail = expanded(a - b, self.laws), self._unknown(event, f"P({event})", 1)
                self.facts += [fact for other in self._tails for fact in tail_facts(*tail, *other)]
                self._tails.append(tail)
        return self._unknown(event, f"P({event})", 1)

    def _unknown(self, subject: Term, name: str, kind: int | None) -> Term:
        """`kind` is 1 for a probability, 0 for the mean of a square, and None for any other."""
        self._require_unbound(subject)
        if subject not in self.unknowns:
            x = self.unknowns[subject] = self._named(name, subject)
            self.facts += {None: [], 0: [le(0, x)], 1: [le(0, x), le(x, 1)]}[kind]
        return self.unknowns[subject]

    def _named(self, name: str, subject: Term) -> Term:
        """One variable for each subject, although two may print alike, as the two kinds of E do."""
        if (name, subject) not in self._names:
            self._names[name, subject] = fresh(name, *self._taken, *self._names.values())
        return self._names[name, subject]

    def _require_apart(self, bound: Term, body: Term) -> None:
        """A law is looked up by name, so the binder would capture it or its parameters."""
        for x in ordered(body.free & self.laws.keys()):
            if bound is x or bound in self.laws[x].free:
                raise Beyond(f"{bound} is bound, and the law of {x} has that name too")

    def _require_unbound(self, subject: Term) -> None:
        if subject.free & self._bound:
            raise Beyond(f"{subject} varies inside a sum, an integral, a limit or a derivative")


def _multinomial(one_draw: list[Outcome], n: int) -> Iterator[Outcome]:
    for draws in combinations_with_replacement(range(len(one_draw)), n):
        counts = Counter(draws)
        orders = factorial(n) // prod(map(factorial, counts.values()))
        total = add(*(count * one_draw[i][0] for i, count in counts.items()))
        yield total / n, mul(orders, *(one_draw[i][1] ** count for i, count in counts.items()))
