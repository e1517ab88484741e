"""The finite laws, by their outcomes. `ev` is the evaluator, at a point where the law exists."""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from math import comb, prod
from typing import Any, NamedTuple

from porism.prover.oracles.values import Unknown
from porism.prover.terms.core import Term, arity
from porism.prover.terms.definitions import unfold

MAX_MEMBERS = 2**25  # of all the subsets together


class Law(NamedTuple):
    size: int  # Its outcomes are numbered from 0.
    width: int  # how many numbers a draw has
    outcome: Callable[[Any], tuple[Any, Any]]  # the probability, and the draw


def opened(law: Term) -> Term:
    """With no definition left for it, or for the law that it copies."""
    if law.op == "use":
        return opened(unfold(law))
    if law.op not in ("bernoulli", "subsets", "iid"):
        raise Unknown
    return law.with_args((opened(law.args[0]), law.args[1])) if law.op == "iid" else law


def finite(law: Term, ev: Any) -> Law:
    numbers, most = ev.numbers, ev.work.steps
    match law.op, law.args:
        case "bernoulli", (chance,):
            p = ev.real(chance)
            kept = [
                (mass, numbers.constant(bit))
                for bit, mass in enumerate((1 - p, p))
                if numbers.is_nonzero(mass) is not False  # at some point, if there are many
            ]
            return Law(len(kept), 1, partial(numbers.picked, kept))
        case "subsets", sizes:
            n, k = (numbers.whole(ev.real(size)) for size in sizes)
            if n > most or comb(n, k) > min(most, MAX_MEMBERS // max(k, 1)):
                raise Unknown
            draw = numbers.indicators(list(combinations(range(1, n + 1), k)), n)
            mass = 1 / numbers.constant(comb(n, k))
            return Law(comb(n, k), n, lambda j: (mass, draw(j)))
        case "iid", (each, count):
            one, n = finite(each, ev), numbers.whole(ev.real(count))
            if max(n * max(one.width, 1), one.size ** min(n, 64)) > most:
                raise Unknown
            copy = cache(one.outcome) if numbers.recalls else one.outcome

            def outcome(j: Any) -> tuple[Any, Any]:
                """The digits of j number the outcomes of the copies."""
                copies = [copy(j // one.size**i % one.size) for i in reversed(range(n))]
                mass = prod((p for p, _ in copies), start=numbers.constant(1))
                return mass, numbers.family([draw for _, draw in copies], arity(law))

            return Law(one.size**n, n * one.width, outcome)
    raise Unknown
