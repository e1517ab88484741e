"""The arithmetic of every verdict: one point, in rationals and in real balls at flint's precision.

It raises `Undefined` for no value, and `Unknown` where it cannot tell.
"""

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

from flint import fmpq

from porism.prover.oracles import matrix_values, quadratics, values
from porism.prover.oracles.arithmetic import Batches, Leeway
from porism.prover.oracles.enclosures import integral
from porism.prover.oracles.quantifiers import instances
from porism.prover.oracles.values import Truth, Undefined, Unknown, Value
from porism.prover.terms.core import Term, number
from porism.prover.terms.traversal import substitute

_ZERO, _ONE = fmpq(0), fmpq(1)
_JOINS = {
    "add": operator.add,
    "mul": operator.mul,
    "max": values.maximum,
    "madd": matrix_values.plus,
}


class Balls:
    recalls = True
    constant, floor = staticmethod(values.rational), staticmethod(values.floor)
    whole = staticmethod(values.whole)

    def rounded(self, ev: Any, term: Term, value: Any) -> Any:
        return values.tidy(value)

    def real(self, term: Term, value: Value) -> Value:
        return value

    def is_nonzero(self, value: Value) -> bool:
        return not values.is_zero(value)

    def has(self, ev: Any, term: Term) -> bool:
        return term.op in values.FUNCTIONS or term.op in matrix_values.PRIMITIVES

    def applied(self, ev: Any, term: Term) -> Any:
        match term.op, term.args:
            case "pow", (Term(op="frobenius", args=(m,)), k) if (k / 2).is_whole:  # It is rational.
                return values.power(matrix_values.squared_length(ev.value(m)), ev.value(k / 2))
            case op, parts if op in values.FUNCTIONS:
                return values.FUNCTIONS[op](*map(ev.value, parts))
        return matrix_values.applied(ev, term)

    def otherwise(self, ev: Any, term: Term) -> Any:
        match term.op, term.args:
            case "algebraic", numbers:
                return values.real_roots(tuple(c.value for c in numbers))[int(term.value)]
            case "integral", _ if all(isinstance(ev.value(x), fmpq) for x in term.free):
                point = {x: number(values.fraction(ev.value(x))) for x in term.free}
                return integral(substitute(term, point), ev.afresh().real)
            case "iterate", (solution, index):
                return matrix_values.solved(ev, solution, ev.real(index))
            case "forall", _:
                return self.all_of((found, True) for found in instances(ev, term))
            case "exists", _:
                return ~self.all_of((~found, True) for found in instances(ev, term))
            case "prime", (x,):
                return Truth.of(values.is_prime(ev.value(x)))
            case "smooth" | "strongly_convex" | "lipschitz", _:
                return Truth.of(quadratics.is_in_class(ev, term))
        raise Unknown

    def strict(self, found: Any, *_: Any) -> Any:
        return found

    def compared(self, ev: Any, relation: Term, leeway: Leeway) -> Truth:
        if not (signs := relation.operator.signs):
            return Truth.of(matrix_values.compared(ev, relation))
        gap = ev.gap(*relation.args)
        return Truth.of((0 if relation.args[0] is relation.args[1] else values.sign(gap)) in signs)

    def is_integer(self, value: Value) -> Truth:
        return Truth.of(values.whole(value) is not None)

    def exists(self, ev: Any, term: Term) -> Truth:
        try:
            ev.value(term)
        except Undefined:
            return Truth.FALSE
        return Truth.TRUE

    def all_of(self, truths: Batches) -> Truth:
        worst = Truth.TRUE
        for found, _ in truths:
            if found is Truth.FALSE:
                return Truth.FALSE
            worst = worst if found is Truth.TRUE or worst is Truth.UNKNOWN else found
        return worst

    def is_certain(self, truth: Truth) -> bool:
        return truth is Truth.TRUE

    def doubted(self, truth: Truth) -> Truth:
        return Truth.UNKNOWN if truth is Truth.UNDEFINED else truth

    def failed(self, cause: Exception) -> Truth:
        return Truth.UNDEFINED if isinstance(cause, Undefined) else Truth.UNKNOWN

    def chosen(self, term: Term, truth: Truth, *branches: Callable[[], Any]) -> Any:
        if truth is Truth.TRUE or (truth is Truth.FALSE and len(branches) > 1):
            return branches[truth is Truth.FALSE]()
        raise Unknown if truth is Truth.UNKNOWN else Undefined(term)

    def indices(self, ev: Any, first: Value, last: Value, binder: Term | None) -> Batches:
        # From a first index that is no integer, sympy counts on in steps of 1.
        if (start := values.whole(first)) is None:
            raise Unknown
        return ((fmpq(start + j), True) for j in _below(ev, last - start + 1))

    def numbered(self, ev: Any, count: int, width: int, binder: Term) -> Batches:
        return ((j, True) for j in _below(ev, fmpq(count)))

    def folded(self, op: str, start: Any, body: Term, scopes: Batches) -> Any:
        join, total = _JOINS[op], start
        for scope, _ in scopes:
            part = scope.value(body)
            total = part if total is None else values.tidy(join(total, part))
        return total

    def nth(self, ev: Any, stages: Iterator[Any], n: Value) -> Any:
        stage = next(stages)
        for _ in _below(ev, n):
            stage = next(stages)
        return stage

    def picked(self, rows: Sequence[tuple[Value, ...]], place: int) -> tuple[Value, ...]:
        return rows[place]

    def remembered(self, ev: Any, family: Callable[..., Value]) -> Callable[..., Value]:
        return remembering(family)

    def family(self, rows: Sequence[Any], arity: int) -> Callable[..., Value]:
        return _family(dict(enumerate(rows, start=1)))

    def indicators(self, sets: Sequence[Sequence[int]], n: int) -> Callable[[int], Any]:
        return lambda place: _family(dict.fromkeys(sets[place], _ONE))


BALLS = Balls()


def _below(ev: Any, count: Value) -> Iterator[int]:
    if not isinstance(count, fmpq) or count > ev.work.steps:
        raise Unknown
    numbers: Iterator[int] = ev.counted(range(int(count.p)))
    return numbers


def _family(rows: Mapping[Any, Any]) -> Callable[..., Value]:
    def entry(index: Value, *others: Value) -> Value:
        row = rows.get(values.whole(index))
        return _ZERO if row is None else row(*others) if others else row

    return entry


def remembering(entry: Callable[..., Value]) -> Callable[..., Value]:
    """Each layer of a recursion would else compute the one before it once for every entry."""
    known: dict[tuple[Hashable, ...], tuple[Value, ...]] = {}

    def recalled(*indices: Value) -> Value:
        key = tuple(map(values.identity, indices))
        if key not in known:
            known[key] = entry(*indices), indices  # Holding them keeps their ids from reuse.
        return known[key][0]

    return recalled
