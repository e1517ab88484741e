"""The rule of signs: what can be read off a term without any solving."""

from collections.abc import Iterable
from functools import reduce

from porism.prover.oracles.ratios import canonical
from porism.prover.terms.core import RELATIONS, ZERO, Term

Signs = frozenset[int]

ANY, POSITIVE, NONNEGATIVE = frozenset({-1, 0, 1}), frozenset({1}), frozenset({0, 1})


def _negated(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


def _sum(left: Signs, right: Signs) -> Signs:
    pairs = [(a, b) for a in left for b in right]
    return ANY if any(a * b < 0 for a, b in pairs) else frozenset(a or b for a, b in pairs)


def _product(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


class SignTable:
    """The signs that terms can have where they are defined and the facts hold."""

    def __init__(self, facts: Iterable[Term]) -> None:
        self._facts = set(facts)
        self._stated: dict[Term, Signs] = {}
        self._found: dict[Term, Signs] = {}
        whole = [fact.args[0] for fact in self._facts if fact.op == "integer"]
        self._integers = {*whole, *(canonical(term) for term in whole if term.args)}
        for fact in self._facts:
            if fact.op in RELATIONS:
                (left, right), gap = fact.args, fact.operator.signs
                if left.is_number:
                    self._state(right, _sum(self.of(left), gap))
                elif right.is_number:
                    self._state(left, _sum(self.of(right), _negated(gap)))

    def _state(self, term: Term, signs: Signs) -> None:
        self._stated[term] = self._stated.get(term, ANY) & signs

    def knows(self, formula: Term) -> bool:
        if formula in self._facts:
            return True
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.knows, formula.args))
        if formula.op in ("same", "eq", "le") and formula.args[0] is formula.args[1]:
            return True
        if formula.op not in RELATIONS:
            return formula.op == "integer" and self.is_integer(formula.args[0])
        left, right = formula.args
        gap = self.of(right if left is ZERO else right - left)
        return gap <= formula.operator.signs or (
            right is ZERO and _negated(self.of(left)) <= formula.operator.signs
        )

    def is_integer(self, term: Term) -> bool:
        if term in self._integers or term.is_whole or term.op in ("floor", "parity", "totient"):
            return True
        match term.op, term.args:
            case "add" | "mul" | "abs" | "max" | "binomial" | "fibonacci", parts:
                return all(map(self.is_integer, parts))
            case "ite", (_, *branches):
                return all(map(self.is_integer, branches))
            case "pow", (_, exponent):
                return all(map(self.is_integer, term.args)) and self.of(exponent) <= NONNEGATIVE
            case "gamma", (x,):
                return self.is_integer(x) and self.of(x) <= POSITIVE
        return False

    def of(self, term: Term) -> Signs:
        if term not in self._found:
            self._found[term] = self._derived(term) & self._stated.get(term, ANY)
        return self._found[term]

    def _derived(self, term: Term) -> Signs:
        match term.op, term.args:
            case "num", _:
                return frozenset({(term.value > 0) - (term.value < 0)})
            case "pi" | "exp", _:
                return POSITIVE
            case "add" | "mul", parts:
                return reduce(_sum if term.op == "add" else _product, map(self.of, parts))
            case "abs", (x,):
                return frozenset(map(abs, self.of(x)))
            case "max", (left, right):
                return frozenset(max(a, b) for a in self.of(left) for b in self.of(right))
            case "ite", (_, then, otherwise):
                return self.of(then) | self.of(otherwise)
            case _, (x,) if term.operator.is_odd:
                return self.of(x)
            case "gamma", (x,) if self.of(x) <= NONNEGATIVE:
                return POSITIVE
            case "log", (x,) if x.is_number:
                return self.of(x - 1)
            case "pow", (base, exponent) if exponent.is_number and exponent.value:
                signs = self.of(base) - ({0} if exponent.value < 0 else set())
                is_odd = exponent.is_whole and exponent.value % 2
                return signs if is_odd else frozenset(map(abs, signs))
            case "pow", (base, _) if self.of(base) <= NONNEGATIVE:
                return self.of(base) | POSITIVE
        return ANY
