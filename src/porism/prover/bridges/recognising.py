"""An evaluator that also knows when a ball is exactly a rational, as cos(pi/2) is."""

from contextlib import suppress
from typing import Any

from flint import arb, fmpq

from porism.prover.bridges.complexes import COMPLEXES, PRINCIPAL
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.values import Undefined, Unknown, Value, fraction, rational
from porism.prover.terms.core import BINDERS, HALF, MINUS_ONE, ZERO, Term, add, mul, number
from porism.prover.terms.definitions import unfold
from porism.prover.terms.logic import eq
from porism.prover.terms.traversal import substitute

MAX_SIZE = 2000


class Recognising(Evaluator):
    def compute(self, term: Term) -> Any:
        value = super().compute(term)
        if not isinstance(value, arb) or not (value * 720).contains_integer():
            return value
        if "I" in term.ops:  # The normal forms are those of real numbers.
            return value
        if self.numbers is PRINCIPAL:
            with suppress(Undefined):
                return Recognising({**self.point, **self.bound}, COMPLEXES).value(term)
            return value
        with budget.allow(0.2):
            closed, facts = written_out(term, self, whole=False), Facts()
            if closed.size < MAX_SIZE and not closed.free and not closed.ops & BINDERS:
                if (normal := facts.normal(closed)).is_number:
                    return rational(normal.value)
                if value.contains(0) and facts.knows(eq(closed, ZERO)):
                    return fmpq(0)
        return value

    def gap(self, left: Term, right: Term) -> Value:
        return self.value(Term("add", (right, Term("mul", (MINUS_ONE, left)))))


def written_out(term: Term, evaluator: Evaluator, *, whole: bool = True) -> Term:
    """The term at the point, with its rational parts computed and its finite sums written out."""
    try:
        if whole and isinstance(value := evaluator.value(term), fmpq):
            return number(fraction(value))
    except (Undefined, Unknown):
        pass
    match term.op, term.args:
        case ("use", _) | ("at", (Term(op="use"), *_)):
            return written_out(unfold(term), evaluator)
        case "sum" | "product", (body, k, low, high) if "oo" not in low.ops | high.ops:
            parts = (written_out(body, inner) for inner, _ in evaluator.scopes(k, low, high))
            return (add if term.op == "sum" else mul)(*parts)
        case "frobenius", _:
            square = evaluator.value(term**2)
            return number(fraction(square)) ** HALF if isinstance(square, fmpq) else term
        case "ite", (condition, then, otherwise):
            if (truth := evaluator.truth(condition).name) in ("TRUE", "FALSE"):
                return written_out(then if truth == "TRUE" else otherwise, evaluator)
    if term.op in BINDERS or term.op == "ite":
        numbers = (x for x in term.free if x.op == "var")
        return substitute(term, {x: written_out(x, evaluator) for x in numbers})
    return term.with_args(written_out(arg, evaluator) for arg in term.args)
