"""Balls with complex values too. The kernel never meets one: it is shown their two parts."""

from dataclasses import dataclass
from typing import Any

from flint import acb, fmpq

from porism.prover.oracles import values
from porism.prover.oracles.arithmetic import Batches, Leeway
from porism.prover.oracles.balls import Balls
from porism.prover.oracles.values import Truth, Undefined, Unknown, Value
from porism.prover.terms.core import Term

_BRANCHED = ("pow", "log", "asin", "lambertw")


@dataclass(frozen=True)
class Complexes(Balls):
    """With `principal`, the root or logarithm of a negative number has a value, as in sympy."""

    principal: bool

    def rounded(self, ev: Any, term: Term, value: Any) -> Any:
        if not isinstance(value, acb):
            return values.tidy(value)
        if not value.is_finite():
            raise Unknown
        return values.tidy(value.real) if value.imag == 0 else value

    def real(self, term: Term, value: Value) -> Value:
        if isinstance(value, acb):
            raise Undefined(term) if value.imag != 0 else Unknown
        return value

    def has(self, ev: Any, term: Term) -> bool:
        if term.op not in values.FUNCTIONS:
            return super().has(ev, term)
        if any(isinstance(ev.value(arg), acb) for arg in term.args):
            return False
        if not (self.principal and term.op in _BRANCHED):
            return True
        return ev.truth(term.operator.needs(*term.args)) is Truth.TRUE  # type: ignore[misc]

    def otherwise(self, ev: Any, term: Term) -> Any:
        match term.op, term.args:
            case "I", _:
                return acb(0, 1)
            case "max", parts:
                list(map(ev.real, parts))
            case "pow", parts:
                return _power(term, *map(ev.value, parts))
            case "binomial", (n, k):
                return values.binomial(ev.value(n), ev.real(k))
            case "besseli" | "besselj", (order, x):
                if (whole := values.whole(ev.real(order))) is not None:
                    return getattr(acb(ev.value(x)), f"bessel_{term.op[-1]}")(whole)
            case op, (x,) if op in (*values.FUNCTIONS, "re", "im", "arg", "conjugate"):
                return _function(term, ev.value(x))
        return super().otherwise(ev, term)

    def compared(self, ev: Any, relation: Term, leeway: Leeway) -> Truth:
        if relation.op in ("eq", "ne"):
            gap = ev.gap(*relation.args)
            is_equal = relation.args[0] is relation.args[1] or values.is_zero(gap)
            return Truth.of(is_equal == (relation.op == "eq"))
        list(map(ev.real, relation.args))
        return super().compared(ev, relation, leeway)

    def folded(self, op: str, start: Any, body: Term, scopes: Batches) -> Any:
        if op == "max":
            scopes = (batch for batch in scopes if batch[0].real(body) is not None)
        return super().folded(op, start, body, scopes)


COMPLEXES, PRINCIPAL = Complexes(principal=False), Complexes(principal=True)


def _power(term: Term, base: Value, exponent: Value) -> Value:
    is_whole = isinstance(exponent, fmpq) and exponent.q == 1
    if not values.is_zero(base):
        if is_whole:
            return values.power(base, exponent)
        return acb(base).sqrt() if exponent == fmpq(1, 2) else acb(base) ** acb(exponent)
    if not isinstance(exponent, acb) and exponent < 0:
        raise Undefined(term)
    raise Unknown


def _function(term: Term, x: Value) -> Value:
    match term.op:
        case "re" | "im" | "conjugate" if not isinstance(x, acb):
            return fmpq(0) if term.op == "im" else x
        case "re" | "im" | "abs":
            return {"re": x.real, "im": x.imag, "abs": abs(x)}[term.op]
        case "log" | "arg" if values.is_zero(x):
            raise Undefined(term)
        case "exp" | "sin" | "cos" | "erf" | "gamma" | "log" | "arg" | "conjugate":
            return getattr(acb(x), term.op)()
        case "asin" if not isinstance(x, acb):
            return acb(x).asin()
    raise Unknown  # The libraries disagree about the remaining branch cuts.
