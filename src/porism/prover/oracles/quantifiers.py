"""When finitely many values of a variable stand for all the values of an infinite set."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from flint import fmpq

from porism.prover.oracles import quadratics
from porism.prover.oracles.matrix_values import sides
from porism.prover.oracles.values import Truth, Undefined, Unknown, Value, floor
from porism.prover.terms.core import RELATIONS, TRUE, Sort, Term, add, arity, operands
from porism.prover.terms.definedness import defined, loses_a_gap
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import all_of, conjuncts, implies, integer
from porism.prover.terms.meanings import membership
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import entry, fresh, substitute


def instances(ev: Any, formula: Term) -> Iterator[Truth]:
    """A quantifier's body at each value that matters, and UNKNOWN if some are left out."""
    body, x, domain = formula.args
    if (listed := members(ev, domain)) is not None:
        yield from (ev.at(x, value).truth(body) for value in listed)
        return
    _require_value(ev, domain)
    if x in domain.free:  # The set is about an outer variable of the same name.
        new = fresh(x, body, domain)
        body, x = substitute(body, {x: new}), new
        formula = formula.with_args((body, x, domain))
    if formula.op == "forall" and has_matrices(body):
        with suppress(Unknown, Undefined):
            yield Truth.of(quadratics.is_universal(ev, formula))
            return
    inside = membership(x, domain)
    guarded = implies(inside, body) if formula.op == "forall" else all_of(inside, body)
    if (hint := ev.hints.get(x)) and _is_value_for(ev, hint, x) and not loses_a_gap(body, x, hint):
        yield ev.truth(substitute(guarded, {x: hint}))
    cuts = breakpoints(inside, body, x, ev) if x.op == "var" else None
    if x.op == "var":
        tried = representatives(cuts or breakpoints(inside, TRUE, x, ev) or [])
        yield from (ev.at(x, value).truth(guarded) for value in ev.counted(tried))
    if cuts is None:
        yield Truth.UNKNOWN


def members(ev: Any, domain: Term) -> Iterable[Value] | None:
    match domain.op, domain.args:
        case "finite", elements:
            return list(map(ev.real, elements))
        case "range", (low, high, step) if "oo" not in domain.ops and step.is_whole:
            first, last = -floor(-ev.real(low)), floor(ev.real(high))
            indices = (index for index, _ in ev.numbers.indices(ev, first, last, None))
            return islice(indices, 0, None, abs(int(step.value)))
    return None


def _require_value(ev: Any, domain: Term) -> None:
    for part in domain.args[:1] if domain.op == "families" else domain.args:
        if part.sort is Sort.SET:
            _require_value(ev, part)
        elif "oo" not in part.ops:
            ev.real(part)


def _is_value_for(ev: Any, value: Term, x: Term) -> bool:
    """Whether the term is plainly a value for the variable, with every entry if it is a family."""
    if value.free or (value.sort, arity(value)) != (x.sort, arity(x)):
        return False
    indices = [fresh(f"i{place}") for place in range(arity(x))]
    has_no_gaps = defined(entry(value, *indices)) is TRUE
    return has_no_gaps and (not x.args or sides(ev, value) == sides(ev, x))


def breakpoints(inside: Term, body: Term, x: Term, evaluator: Any) -> list[fmpq] | None:
    """The places between which the formulas do not change with x, if there are such.

    That is so if x occurs only where x + a is compared with b. The set may also ask for an integer.
    """
    cuts: list[Term] = []
    seen: set[Term] = set()

    def is_stepwise(term: Term, hidden: frozenset[Term]) -> bool:
        if x not in term.free or (not hidden and term in seen):
            return True
        seen.update(() if hidden else (term,))
        for side, other in (term.args, term.args[::-1]) if term.op in RELATIONS else ():
            shift = [part for part in operands("add", side) if part is not x]
            cut = add(other, *(-part for part in shift))
            is_shifted = len(shift) == len(operands("add", side)) - 1
            if is_shifted and all(t.free.isdisjoint({x, *hidden}) for t in (other, *shift)):
                cuts.append(cut)
                return True
        inner = hidden.union(term.bound)
        parts = (part for part in term.args if part not in term.bound)
        return term is not x and x not in term.bound and all(is_stepwise(p, inner) for p in parts)

    conditions = [part for part in conjuncts(inside) if part is not integer(x)]
    if not all(is_stepwise(formula, frozenset()) for formula in (*conditions, unfolded(body))):
        return None
    try:
        places = [evaluator.real(cut) for cut in dict.fromkeys(cuts)]
    except (Undefined, Unknown):
        return None
    return sorted(set(places)) if all(isinstance(place, fmpq) for place in places) else None


def representatives(cuts: list[fmpq]) -> Iterator[fmpq]:
    """The cuts, and from each stretch between or beyond them a point and any one integer."""
    whole = {fmpq(cut.floor() + step) for cut in [fmpq(0), *cuts] for step in (-1, 0, 1, 2)}
    yield from sorted(whole.union(cuts, ((a + b) / 2 for a, b in pairwise(cuts))))
