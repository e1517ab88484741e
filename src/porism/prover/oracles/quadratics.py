"""Whether a given function is in a class, or is nowhere negative. `ev` is the evaluator at a point.

This is decided exactly for a quadratic, and on the line for one that is quadratic between kinks.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from porism.prover.oracles.matrix_values import is_positive, sides, squared_length, unit
from porism.prover.oracles.values import Truth, Unknown, sign
from porism.prover.terms.core import INFINITY, ONE, Term, call
from porism.prover.terms.definedness import holds
from porism.prover.terms.gradients import without_gradients
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.recurrences import solvable, step_of
from porism.prover.terms.shapes import shape, size

_LINEAR = ("add", "madd", "trace", "transpose", "diag", "above", "beside", "explicit")


class Piece(NamedTuple):
    """c + ⟨g, u⟩ + ⟨u, Hu⟩/2 between two kinks. None is the lack of one."""

    c: fmpq
    g: fmpq_mat
    H: fmpq_mat
    low: fmpq | None
    high: fmpq | None

    def slope(self, u: fmpq | None) -> fmpq_mat:
        return self.g if u is None else self.g + self.H * u


def _degree(term: Term, x: Term, kinks: list[Term]) -> int:
    """A bound on the degree between the zeros of `kinks`, each of which is affine."""
    if x not in term.free or term is x:
        return int(term is x)
    match term.op, term.args:
        case op, parts if op in _LINEAR:
            return max(_degree(part, x, kinks) for part in parts)
        case "mul" | "mmul" | "scale" | "hadamard" | "kron", parts:
            return sum(_degree(part, x, kinks) for part in parts)
        case "pow", (base, k) if k.is_whole and k.value >= 0:
            is_square = base.op == "frobenius" and k.value % 2 == 0
            return int(k.value) * _degree(base.args[0] if is_square else base, x, kinks)
        case "max" | "abs" | "frobenius", (first, *second):
            kink, inner = call("add", first, -second[0]) if second else first, list[Term]()
            if _degree(kink, x, inner) <= 1 and not inner:
                kinks.append(call("trace", kink) if term.op == "frobenius" else kink)
                if term.op != "frobenius" or shape(first) == (ONE, ONE):
                    return 1
    raise Unknown


def pieces(ev: Any, body: Term, x: Term) -> list[Piece]:
    body, kinks = without_gradients(body), list[Term]()
    rows, columns = sides(ev, x)
    if _degree(body, x, kinks) > 2 or rows * columns > (1 if kinks else 36):
        raise Unknown

    def value(term: Term, u: fmpq_mat) -> fmpq:
        found = ev.at(x, fmpq_mat(rows, columns, u.entries())).real(term)
        if not isinstance(found, fmpq):
            raise Unknown
        return found

    lines = ([value(kink, fmpq_mat([[u]])) for u in (0, 1)] for kink in kinks)
    cuts = sorted({at_0 / (at_0 - at_1) for at_0, at_1 in lines if at_0 != at_1})
    axes = [fmpq_mat([[entry] for entry in row]) for row in unit(rows * columns).tolist()]
    found = []
    for low, high in pairwise([None, *cuts, None]):
        h = fmpq(1) if low is None or high is None else (high - low) / 2
        origin = axes[0] * (low if low is not None else high - 2 if high is not None else 0)
        c, ahead = value(body, origin), [value(body, origin + e * h) for e in axes]
        pairs = list(zip(axes, ahead, strict=True))
        H = fmpq_mat(
            [[value(body, origin + (u + v) * h) - a - b + c for v, b in pairs] for u, a in pairs]
        )
        g = fmpq_mat([[(a - c - H[i, i] / 2) / h] for i, a in enumerate(ahead)])
        H /= h * h
        g -= H * origin
        c -= (origin.transpose() * (g + H * origin / 2))[0, 0]
        found.append(Piece(c, g, H, low, high))
    return found


def is_in_class(ev: Any, formula: Term) -> bool:
    function, constant, on = formula.args
    if function.op != "table" or sides(ev, function.args[1]) != sides(ev, on):
        raise Unknown
    found, bound = pieces(ev, *function.args[:2]), ev.real(constant)
    if not isinstance(bound, fmpq):
        raise Unknown
    jumps = [(b.slope(b.low) - a.slope(a.high))[0, 0] for a, b in pairwise(found)]
    level = unit(found[0].H.nrows()) * bound
    if formula.op == "smooth":
        bounded = (is_positive(level + piece.H * side) for piece in found for side in (1, -1))
        return not any(jumps) and all(bounded)
    if formula.op == "strongly_convex":
        return all(jump >= 0 for jump in jumps) and all(is_positive(p.H - level) for p in found)
    slopes = (piece.slope(end) for piece in found for end in (piece.low, piece.high))
    is_flat = not any(any(piece.H.entries()) for piece in (found[0], found[-1]))
    return is_flat and bound >= 0 and all(squared_length(g) <= bound**2 for g in slopes)


def _least_signs(piece: Piece) -> Iterator[int]:
    """On the line: the signs at the ends and at the vertex."""
    c, g, h = piece.c, piece.g[0, 0], piece.H[0, 0]
    for end, direction in ((piece.low, -1), (piece.high, 1)):
        yield sign(h or direction * g or c) if end is None else sign(c + g * end + h * end**2 / 2)
    if (
        h
        and (piece.low is None or piece.low < -g / h)
        and (piece.high is None or -g / h < piece.high)
    ):
        yield sign(c - g * g / (2 * h))


def is_universal(ev: Any, formula: Term) -> bool:
    """For a ForAll over matrices, or over the steps of a recurrence."""
    body, x, domain = formula.args
    if body.op == "and":  # Where a relation is true, its terms have values.
        implied = {c for part in body.args for c in conjuncts(holds(part)) if c.op != part.op}
        parts = (part for part in body.args if part not in implied)
        truths = {ev.truth(call("forall", p, x, domain) if x in p.free else p) for p in parts}
        if truths != {Truth.TRUE}:
            raise Unknown
        return True
    if body.op == "le" and x.op == "matrix" and sides(ev, x) == sides(ev, domain):
        found = pieces(ev, call("add", body.args[1], call("mul", -1, body.args[0])), x)
        if len(found) > 1:
            return all(least >= 0 for piece in found for least in _least_signs(piece))
        ((c, g, H, _, _),) = found
        rows = [[*row, g[i, 0]] for i, row in enumerate(H.tolist())]
        return is_positive(fmpq_mat([*rows, [*g.entries(), 2 * c]]))
    is_endless = body.op == "meq" and domain.op == "range" and domain.args[1:] == (INFINITY, ONE)
    readings = (body.args, body.args[::-1]) if is_endless else ()
    if any(_is_step(ev, member, step, x, domain.args[0]) for member, step in readings):
        return True
    raise Unknown


def _is_step(ev: Any, member: Term, step: Term, t: Term, first: Term) -> bool:
    if member.op != "iterate" or member.args[0].op != "solution" or t in member.args[0].free:
        return False
    solution, shift = member.args[0], size(member.args[1] - t)
    recurrence = solution.args[0].args[int(solution.value)]
    is_alike = shift.is_whole and shift.value == recurrence.value and first is recurrence.args[1]
    return (
        is_alike
        and step_of(solution, t) is step
        and ev.truth(solvable(*solution.args)) is Truth.TRUE
    )
