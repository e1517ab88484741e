"""The outcomes of finite laws, and families that are given by their entries."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from math import comb, prod
from typing import Any

from flint import fmpq

from porism.prover.oracles.values import Undefined, Unknown, Value, identity, is_zero, sign, whole
from porism.prover.terms.core import Term
from porism.prover.terms.definitions import unfold

_ZERO = fmpq(0)


@dataclass(eq=False)
class Draw:
    """A family by its first index. Beyond the rows that it lists, all its entries are 0."""

    rows: Mapping[int, Any]

    def __call__(self, index: Value, *others: Value) -> Value:
        row = self.rows.get(whole(index))  # type: ignore[arg-type]
        return _ZERO if row is None else row(*others) if others else row


def outcomes(law: Term, evaluator: Any) -> Iterator[tuple[Value, Any]]:
    """Each draw that has a positive probability, after that probability."""
    match law.op, law.args:
        case "use", _:
            return outcomes(unfold(law), evaluator)
        case "bernoulli", (chance,):
            p = evaluator.real(chance)
            if sign(p) < 0 or sign(1 - p) < 0:
                raise Undefined(law)
            return iter([(w, fmpq(bit)) for w, bit in ((1 - p, 0), (p, 1)) if not is_zero(w)])
        case "subsets", sizes:
            n, k = (whole(evaluator.real(size)) for size in sizes)
            if n is None or k is None or not 0 <= k <= n:
                raise Undefined(law)
            if n > evaluator.work.steps or comb(n, k) > evaluator.work.steps:
                raise Unknown
            chosen, weight = combinations(range(1, n + 1), k), fmpq(1, comb(n, k))
            return ((weight, Draw(dict.fromkeys(c, fmpq(1)))) for c in chosen)
        case "iid", (inner, count):
            single = list(outcomes(inner, evaluator))
            if (n := whole(evaluator.real(count))) is None or n < 0:
                raise Undefined(law)
            if n > evaluator.work.steps or len(single) ** n > evaluator.work.steps:
                raise Unknown
            return map(_together, product(single, repeat=n))
    raise Unknown


def _together(draws: tuple[tuple[Value, Any], ...]) -> tuple[Value, Draw]:
    weight = prod((weight for weight, _ in draws), start=fmpq(1))
    return weight, Draw({index: draw for index, (_, draw) in enumerate(draws, start=1)})


def remembering(entry: Callable[..., Value]) -> Callable[..., Value]:
    """Each layer of a recursion would else compute the one before it once for every entry."""
    known: dict[tuple[Hashable, ...], tuple[Value, ...]] = {}

    def recalled(*indices: Value) -> Value:
        key = tuple(map(identity, indices))
        if key not in known:
            known[key] = entry(*indices), indices  # Holding them keeps their ids from reuse.
        return known[key][0]

    return recalled
