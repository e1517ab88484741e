"""Sequences of matrices that are given by recurrences, as a counterexample's iterates are.

`solution(system, t)` is the sequence of the system that its `value` counts. The system has a
`recurrence(step, first, before)` for each sequence. For whole t ≥ first, the member at t + shift
is `step`, in which `itself` stands for the sequences. Any other member, at t, is `before`.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from porism.prover.terms.core import FALSE, INFINITY, TRUE, ZERO, Term
from porism.prover.terms.definedness import defined
from porism.prover.terms.gradients import without_gradients
from porism.prover.terms.logic import REALS, all_of, conjuncts, for_all, ne, span
from porism.prover.terms.shapes import shape, size
from porism.prover.terms.traversal import substitute, subterms


@lru_cache(maxsize=5000)
def step_of(solution: Term, t: Term) -> Term:
    """The step at t, about the sequences themselves."""
    system, own = solution.args
    step = system.args[int(solution.value)].args[0]
    marks = (node for node in subterms(step, inside=True) if node.op == "itself")
    sequences = {mark: Term("solution", solution.args, value=mark.value) for mark in marks}
    return substitute(step, {own: t, **sequences})


@lru_cache(maxsize=1000)
def solvable(system: Term, t: Term) -> Term:
    """Each step looks only back, or at an earlier sequence, and always has a value."""
    conditions: list[Term] = []
    for place, recurrence in enumerate(system.args):
        step, first, before = recurrence.args
        whole = first.is_whole and recurrence.value.denominator == 1
        if not whole or "itself" in before.ops or shape(step) != shape(before):
            return FALSE
        for node in subterms(step, inside=True):
            if node.op == "solution" or t in node.bound:
                return FALSE
            if node.op == "iterate" and node.args[0].op == "itself":
                mark, lag = node.args[0], size(node.args[1] - t)
                is_earlier = lag.is_whole and (lag.value, mark.value) < (recurrence.value, place)
                if not (is_earlier and _is_of(system, mark)):
                    return FALSE
        needs = all_of(*_in_factors(defined(without_gradients(step))))
        wanted = ((needs, span(first, INFINITY)), (defined(before), REALS))
        conditions += (for_all(part, t, where) for part, where in wanted if part is not TRUE)
    return FALSE if "itself" in all_of(*conditions).ops else all_of(*conditions)


def _is_of(system: Term, mark: Term) -> bool:
    places = map(Fraction, range(len(system.args)))
    return mark.value in places and shape(mark) == shape(system.args[int(mark.value)])


def _in_factors(condition: Term) -> Iterator[Term]:
    """The evaluator can tell that t + 1 never vanishes, but not that 2·√(t + 1) does not."""
    for part in conjuncts(condition):
        match part.op, part.args:
            case "ne", (Term(op="mul", args=factors), zero) if zero is ZERO:
                yield from _in_factors(all_of(*(ne(factor, 0) for factor in factors)))
            case "ne", (Term(op="pow", args=(base, k)), zero) if (
                zero is ZERO and k.is_number and k.value
            ):
                yield from _in_factors(ne(base, 0))
            case _:
                yield part
