"""The chain rule for a real function of a matrix, with a condition under which it applies."""

from functools import lru_cache

from porism.prover.terms.core import FALSE, TRUE, ZERO, Term, call, operands
from porism.prover.terms.definedness import defined
from porism.prover.terms.derivatives import derivative, smooth
from porism.prover.terms.logic import all_of, for_all, integer, le, lt, ne, span
from porism.prover.terms.shapes import (
    identity,
    injection,
    inner,
    is_matrix,
    partition,
    product,
    repeated,
    scaled,
    shape,
    total,
    transposed,
    zeros_like,
)
from porism.prover.terms.traversal import fresh, substitute, subterms, transform

MAX_POWER = 64


@lru_cache(maxsize=2000)
def gradient(function: Term) -> tuple[Term, Term]:
    """For a table: its gradient at its own variable, and a condition for that to be right."""
    body, x, _ = function.args
    backward = _Backward(x)
    formula = backward.summed(backward.of_number(body))
    return formula, all_of(defined(body), *backward.conditions, defined(formula))


def gradient_at(function: Term, point: Term) -> tuple[Term, Term]:
    formula, condition = (
        substitute(part, {function.args[1]: point}) for part in gradient(function)
    )
    return formula, all_of(defined(point), condition) if shape(point) == shape(formula) else FALSE


class _Backward:
    """Reverse-mode differentiation. Each condition is open: it also holds near the point."""

    def __init__(self, x: Term) -> None:
        self.x = x
        self.conditions: list[Term] = []

    def summed(self, parts: list[Term]) -> Term:
        return total(*parts) if parts else zeros_like(self.x)

    def of_number(self, term: Term) -> list[Term]:
        """The summands of the gradient."""
        names: dict[Term, Term] = {}
        for leaf in subterms(term):
            if self.x in leaf.free and _is_leaf(leaf):
                names[leaf] = fresh("s", term, *names.values())
        outer, back = substitute(term, names), {name: leaf for leaf, name in names.items()}
        if self.x in outer.free:
            return self._beyond()
        parts = []
        for name in (name for name in back if name in outer.free):
            self.conditions.append(substitute(smooth(outer, name), back))
            slope = substitute(derivative(outer, name), back)
            parts += [scaled(slope, part) for part in self._of_leaf(back[name])]
        return parts

    def _of_leaf(self, leaf: Term) -> list[Term]:
        match leaf.op, leaf.args:
            case "pow", (Term(op="frobenius", args=(m,)) as length, k):
                return self.pulled(m, scaled(k * length ** (k - 2), m))
            case "pow", (Term(op="max", args=(u, _)) as positive_part, k):
                return [scaled(k * positive_part ** (k - 1), g) for g in self.of_number(u)]
            case "frobenius", (m,):
                self.conditions.append(lt(0, leaf))
                return self.pulled(m, scaled(1 / leaf, m))
            case "trace", (Term(op="mpow", args=(m, k)),) if (
                not k.is_number and self.x not in k.free
            ):
                self.conditions += [integer(k), le(1, k)]
                return self.pulled(m, scaled(k, transposed(call("mpow", m, k - 1))))
            case "trace", (m,):
                return self.pulled(m, identity(shape(m)[0]))
            case "det", (m,):
                self.conditions.append(ne(leaf, 0))
                return self.pulled(m, scaled(leaf, transposed(call("inverse", m))))
            case "apply", (m,):
                slope = call("grad", leaf.family, m)
                self.conditions.append(defined(slope))
                return self.pulled(m, slope)
            case "sum", _:
                return self._of_sum(leaf, None)
        return self._beyond()

    def pulled(self, m: Term, g: Term) -> list[Term]:
        """The summands of the gradient of ⟨g, m⟩, with g held fixed."""
        if self.x not in m.free or m is self.x:
            return [g] if m is self.x else []
        match m.op, m.args:
            case "madd", parts:
                return [found for part in parts for found in self.pulled(part, g)]
            case "mmul", (left, *rest) if rest:
                right = product(*rest)
                first = self.pulled(left, product(g, transposed(right)))
                return first + self.pulled(right, product(transposed(left), g))
            case "scale", (c, a):
                through_c = [scaled(inner(g, a), part) for part in self.of_number(c)]
                return through_c + self.pulled(a, scaled(c, g))
            case "transpose", (a,):
                return self.pulled(a, transposed(g))
            case "inverse", (a,):
                return self.pulled(a, scaled(-1, product(transposed(m), g, transposed(m))))
            case "mpow", (a, k) if k is ZERO:  # It has a value nearby only if its base has.
                return self.pulled(a, scaled(0, g))
            case "mpow", (a, k) if k.is_whole and 1 <= k.value <= MAX_POWER:
                return self.pulled(repeated(a, int(k.value)), g)
            case "hadamard", (a, b):
                return self.pulled(a, call(m.op, g, b)) + self.pulled(b, call(m.op, g, a))
            case "diag", (v,):
                n = shape(v)[0]
                return self.pulled(v, product(call("hadamard", g, identity(n)), call("ones", n, 1)))
            case "above" | "beside", blocks:
                summands = []
                for place, block in enumerate(blocks):
                    e = injection(partition(m), place)
                    own = product(transposed(e), g) if m.op == "above" else product(g, e)
                    summands += self.pulled(block, own)
                return summands
            case "msum", _:
                return self._of_sum(m, g)
            case "grad", (Term(op="table") as function, point):
                formula, condition = gradient_at(function, point)
                self.conditions.append(FALSE if self.x in condition.free else condition)
                return self.pulled(formula, g)
        return self._beyond()

    def _of_sum(self, whole: Term, g: Term | None) -> list[Term]:
        body, old, low, high = whole.args
        if self.x in low.free | high.free or "oo" in low.ops | high.ops:
            return self._beyond()
        i, inside = fresh(old, whole, g or whole), _Backward(self.x)
        body = substitute(body, {old: i})
        parts = inside.of_number(body) if g is None else inside.pulled(body, g)
        self.conditions.append(for_all(all_of(*inside.conditions), i, span(low, high)))
        return [call("msum", self.summed(parts), i, low, high)]

    def _beyond(self) -> list[Term]:
        self.conditions.append(FALSE)
        return []


def _is_leaf(term: Term) -> bool:
    """A number that the rules for numbers do not enter. ‖m‖² and relu(u)² are smooth at 0 too."""
    if term.op == "pow" and term.args[1].is_whole and term.args[1].value >= 2:
        base = term.args[0]
        return base.op == "frobenius" or operands("max", base)[1:] == [ZERO]
    return not is_matrix(term) and (term.op == "sum" or any(map(is_matrix, term.args)))


def without_gradients(term: Term) -> Term:
    """With a formula for the gradient of each function that is plainly differentiable."""

    def rule(node: Term) -> Term:
        if node.op == "grad" and node.args[0].op == "table":
            (function, point), (formula, condition) = node.args, gradient(node.args[0])
            if condition is TRUE and shape(point) == shape(formula):
                unread = scaled(0, point)  # The formula need not mention the point.
                return total(substitute(formula, {function.args[1]: point}), unread)
        return node

    return transform(term, rule)
