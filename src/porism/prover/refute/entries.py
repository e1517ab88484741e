"""A goal about matrices as one about numbers: at given sizes, with a variable for each entry.

Its functions lie in their classes by construction, and its sequences follow their recurrences.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from porism.prover.refute.draws import mostly_zero
from porism.prover.refute.functions import in_their_classes
from porism.prover.refute.goals import Block, Goal, is_endless
from porism.prover.refute.special import without_definitions
from porism.prover.terms.core import ONE, Term, call, family, variable
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import INTEGERS
from porism.prover.terms.shapes import shape, size, transposed
from porism.prover.terms.traversal import entry, substitute, subterms

MAX_ENTRIES = 400
MAX_SEQUENCES = 5


def prepared(goal: Goal) -> list[Goal]:
    """Whatever the sizes are. Only a constant can be checked against a bound on all iterates."""
    goal = Goal.of(list(map(unfolded, goal.hypotheses)), unfolded(goal.statement))
    cases = [_carried_on(goal)]
    if any(is_endless(h) and "solution" in h.ops for h in cases[0].hypotheses):
        still = {x: _constant(x) for x in goal.variables if x.op == "sequence"}
        cases.insert(
            0, replace(goal.given(still), styles={c.args[0]: mostly_zero for c in still.values()})
        )
    return list(map(without_definitions, cases))


def in_entries(goal: Goal, sizes: Mapping[Term, Term]) -> Iterator[Goal]:
    """None if a matrix would be too large."""
    twins = {
        x: x.with_args(size(substitute(n, sizes)) for n in x.args)
        for x in goal.variables
        if x.op in ("matrix", "sequence")
    }
    sides = [x.args for x in twins.values()]
    if all(n.is_whole and 0 < m.value * n.value <= MAX_ENTRIES for m, n in sides):
        styles = {twins[x]: style for x, style in goal.styles.items() if x in twins}
        sized = goal.given({**sizes, **{x: twin for x, twin in twins.items() if twin is not x}})
        yield from map(_written_out, in_their_classes(replace(sized, styles=styles)))


def _written_out(goal: Goal) -> Goal:
    formulas, blocks, styles = {}, dict[Term, Block](), dict(goal.styles)
    for x in (x for x in goal.variables if x.op in ("matrix", "sequence")):
        rows, columns = (int(n.value) for n in shape(x))
        names = [f"{x.name}#{place}" for place in range(rows * columns)]
        entries = tuple(variable(n) if x.op == "matrix" else family(n, 1) for n in names)
        indices = [variable("t")] * (x.op == "sequence")
        member = Term("explicit", (entry(y, *indices) for y in entries), value=Fraction(columns))
        formulas[x] = call("table", member, *indices, INTEGERS) if indices else member
        properties = frozenset(_properties(x, goal.hypotheses))
        blocks |= dict.fromkeys(entries, Block(entries, columns, properties))
        styles |= dict.fromkeys(entries, styles[x]) if x in styles else {}
    return replace(goal.given(formulas), blocks=blocks, styles=styles)


def _properties(x: Term, hypotheses: Sequence[Term]) -> Iterator[str]:
    for hypothesis in hypotheses:
        match hypothesis.op, hypothesis.args:
            case "mle" | "mlt", (lower, upper) if upper is x and lower.op == "zeros":
                yield "semidefinite"
            case "mle" | "mlt", (lower, upper) if x in (lower, upper):
                yield from ["symmetric"] * ("matrix" not in (upper if lower is x else lower).ops)
            case "meq", pair if set(pair) == {x, transposed(x)}:
                yield "symmetric"
            case "meq", (Term(op="mmul", args=pair), Term(op="identity")):
                yield from ["orthogonal"] * (set(pair) == {transposed(x), x})
            case "meq", (Term(op="diag"), other) if other is x:
                yield "diagonal"


def _constant(x: Term) -> Term:
    return call("table", Term("matrix", x.args, f"{x.name}#"), variable("t"), INTEGERS)


class _Recurrence(NamedTuple):
    hypothesis: Term
    shift: Term
    step: Term  # the member at t + shift

    def looks_at(self, y: Term) -> bool:
        """Whether the step reads the other sequence's member of the same time."""
        t, nodes = self.hypothesis.args[1], subterms(self.step, inside=True)
        members = (node for node in nodes if node.op == "iterate" and node.args[0] is y)
        return any(size(member.args[1] - t) is self.shift for member in members)


def _recurrences(goal: Goal) -> dict[Term, _Recurrence]:
    found: dict[Term, _Recurrence] = {}
    for hypothesis in (h for h in goal.hypotheses if h.op == "forall" and h.args[0].op == "meq"):
        body, t, domain = hypothesis.args
        if domain.op == "range" and domain.args[0].is_whole and domain.args[2] is ONE:
            for member, step in (body.args, body.args[::-1]):
                is_new = member.op == "iterate" and member.args[0] not in found
                if is_new and (shift := size(member.args[1] - t)).is_whole:
                    found[member.args[0]] = _Recurrence(hypothesis, shift, step)
                    break
    return found


def _carried_on(goal: Goal) -> Goal:
    """The recurrences as one system, in an order in which none looks at a later one's present."""
    if not (found := _recurrences(goal)):
        return goal
    orders = permutations(found) if len(found) <= MAX_SEQUENCES else ()
    fitting = (
        order
        for order in orders
        if not any(found[x].looks_at(y) for place, x in enumerate(order) for y in order[place:])
    )
    order = next(fitting, tuple(found))
    t = found[order[0]].hypothesis.args[1]
    marks = {x: Term("itself", x.args, x.name, Fraction(place)) for place, x in enumerate(order)}
    parts = []
    for x in order:
        hypothesis, shift, step = found[x]
        _, own, domain = hypothesis.args
        before = entry(Term("sequence", x.args, f"{x.name}#"), t)
        arguments = (substitute(step, {**marks, own: t}), domain.args[0], before)
        parts.append(Term("recurrence", arguments, value=shift.value))
    system = Term("system", parts)
    solutions = {x: Term("solution", (system, t), value=mark.value) for x, mark in marks.items()}
    goal = goal.given(solutions, without=[found[x].hypothesis for x in order])
    is_solvable = call("defined", entry(solutions[order[0]], parts[0].args[1]))
    return replace(goal, hypotheses=(*goal.hypotheses, is_solvable))
