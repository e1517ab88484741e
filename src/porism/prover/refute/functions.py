"""Functions of a matrix that lie in their classes by construction.

Quadratics, and on the line quadratics joined at kinks, such as Huber's function, are the worst
cases of most first-order methods.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce

from porism.prover.refute.draws import Style, fraction_of_one, mostly_zero, share
from porism.prover.refute.goals import Goal
from porism.prover.terms.core import ONE, ZERO, Term, absolute, add, call, variable
from porism.prover.terms.shapes import (
    difference,
    explicit,
    inner,
    is_matrix,
    matrix_variable,
    shape,
    space,
)
from porism.prover.terms.traversal import subterms

CLASSES = ("smooth", "strongly_convex", "lipschitz")


def in_their_classes(goal: Goal) -> Iterator[Goal]:
    """The sizes of the goal's matrices must be numbers."""
    nodes = [node for node in goal.nodes if node.op in ("apply", "grad", *CLASSES)]
    shapes = {
        node.family if node.op == "apply" else node.args[0]: shape(node.args[-1])
        for node in nodes
        if node.op != "apply" or is_matrix(node.args[0])
    }
    shapes = {f: sides for f, sides in shapes.items() if f in goal.variables}
    for has_kinks in (False, True)[: 1 + ((ONE, ONE) in shapes.values())]:
        made = [_Function(f, matrix_variable("u", *sides), goal) for f, sides in shapes.items()]
        special = goal.given({each.f: each.table(has_kinks) for each in made})
        styles = {x: style for each in made for x, style in each.styles.items()}
        yield replace(special, styles={**goal.styles, **styles})


class _Function:
    def __init__(self, f: Term, u: Term, goal: Goal) -> None:
        self.f, self.u, self.styles = f, u, dict[Term, Style]()
        self._bounds = [h for h in goal.hypotheses if h.op in CLASSES and h.args[0] is f]
        self.L, mu, self.G = map(self._tightest, CLASSES)
        self.centre: Term | None
        self.centre, is_least = next(_stationary(f, goal), (None, False))
        low = mu or -(self.L or 2 * ONE)
        self.low = call("max", low, 0) if is_least else low
        self.high = self.L or call("max", low, 0) + 2

    def _tightest(self, kind: str) -> Term | None:
        sign = 1 if kind == "strongly_convex" else -1
        bounds = [h.args[1] for h in self._bounds if h.op == kind]
        return (
            reduce(lambda a, b: sign * call("max", sign * a, sign * b), bounds) if bounds else None
        )

    def _parameter(self, style: Style) -> Term:
        x = variable(f"{self.f.name}#{len(self.styles)}")
        self.styles[x] = style
        return x

    def _curvature(self, style: Style, usual: Term, other: Term) -> Term:
        """Between the two ends of the range that the classes allow."""
        rest = call("max", 1 - absolute(self._parameter(style)), 0)
        return other + (usual - other) * rest

    def table(self, has_kinks: bool) -> Term:
        rows, columns = (range(int(n.value)) for n in shape(self.u))
        v = difference(self.u, self.centre) if self.centre else self.u
        parts = [self._parameter(mostly_zero)]
        if self.centre is None:
            slopes = explicit([[self._parameter(mostly_zero) for _ in columns] for _ in rows])
            parts.append(inner(slopes, v))
        if shape(v) == (ONE, ONE):
            parts += self._on_the_line(call("trace", v), has_kinks)
        elif self.G is None:
            any_share = partial(self._curvature, share, self.low, self.high)
            curvatures = explicit([[any_share() for _ in columns] for _ in rows])
            parts.append(inner(v, call("hadamard", curvatures, v)) / 2)
        return call("table", add(*parts), self.u, space(self.u))

    def _on_the_line(self, s: Term, has_kinks: bool) -> Iterator[Term]:
        """A bound on the slope leaves room for curvature only between two knots."""
        is_flat = self.G is not None and (self.L is None or not has_kinks)
        style = mostly_zero if has_kinks else share
        inside = ZERO if is_flat else self._curvature(style, self.high, self.low)
        yield inside / 2 * s**2
        if has_kinks:
            beyond = ZERO if self.G else self._curvature(mostly_zero, self.low, self.high)
            left = absolute(self._parameter(fraction_of_one))
            right = absolute(left + self._parameter(mostly_zero))
            for side, knot in ((-1, left), (1, right)):
                yield (beyond - inside) / 2 * call("max", side * s - knot, 0) ** 2
        if has_kinks and self.L is None:
            yield absolute(self._parameter(share)) * (self.G or ONE) * absolute(s)


def _stationary(f: Term, goal: Goal) -> Iterator[tuple[Term, bool]]:
    """The points at which the function is said to be least, or its gradient to vanish."""
    for h in goal.hypotheses:
        if h.op == "forall" and h.args[1].op == "matrix" and h.ops.isdisjoint(("grad", "trace")):
            places = (t.args[0] for t in subterms(h.args[0]) if t.op == "apply" and t.family is f)
            yield from ((z, True) for z in places if z.free.isdisjoint((f, h.args[1])))
    for h in goal.hypotheses:
        if h.op == "meq" and "zeros" in (side.op for side in h.args):
            places = (g.args[1] for g in h.args if g.op == "grad" and g.args[0] is f)
            yield from ((z, False) for z in places if f not in z.free)
