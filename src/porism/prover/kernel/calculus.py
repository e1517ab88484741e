"""The theorems of calculus in one variable.

A limit runs through the points where its body is defined. They must include all that are near the
point or, at oo, all large integers. With the name "n" it runs through the integers alone.
"""

from porism.prover.kernel.logic import has_value
from porism.prover.kernel.quantifiers import opened
from porism.prover.kernel.ranges import at, before, over, within
from porism.prover.kernel.theorems import Inference, Need, require, rule
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES, same, total
from porism.prover.oracles.limits import limit
from porism.prover.oracles.table import TABLE
from porism.prover.terms.core import BINDERS, INFINITY, TRUE, UNDEFINED, ZERO, Term, absolute, call
from porism.prover.terms.derivatives import derivative, expand_derivatives, is_continuous, smooth
from porism.prover.terms.logic import all_of, any_of, conjuncts, eq, integer, le, lt, ne
from porism.prover.terms.traversal import substitute


def limit_of(f: Term, x: Term, point: Term, side: str) -> Term:
    return Term("limit", (f, x, point), side)


def approach(term: Term, x: Term) -> Term:
    """What holds of x from some time on, as it goes to the limit's point."""
    point = term.args[2]
    if point in INFINITIES:
        far = lt(1, x) if point is INFINITY else lt(x, -1)
        return all_of(far, integer(x) if term.name == "n" else TRUE)
    return {"+": lt(point, x), "-": lt(x, point)}.get(term.name, ne(x, point))


@rule("asymptotic expansion")
def expansion(facts: Facts, term: Term) -> Inference:
    require(term.op == "limit", "no limit")
    body, x, point = term.args
    value = limit(body, x, point, term.name, facts)
    require(value is not None, "the expansion does not show the limit")
    return Inference(same(term, value or term), trusts=["series", "flint", "z3", "lemmas", "arb"])


@rule("equal terms")
def same_nearby(facts: Facts, term: Term, body: Term, x: Term, region: Term) -> Inference:
    """A limit or a derivative depends only on its body near the point.

    `region` is a condition on x that is true at the point, and open.
    """
    require(term.op in ("limit", "derivative"), "no limit or derivative")
    point = term.args[2]
    for part in conjuncts(region):
        is_open = part.op in ("lt", "ne") and all(smooth(side, x) is TRUE for side in part.args)
        require(is_open and point not in INFINITIES, "the region is not open")
    needs = [Need(has_value(point)), Need(substitute(region, {x: point}))]
    if term.op == "limit":
        region = all_of(region, approach(term, x))
    needs = [*needs * (point not in INFINITIES), Need(eq(opened(term, x), body), [region])]
    return Inference(same(term, term.with_args((body, x, point))), needs, fresh=[x])


@rule("two sequences with different limits")
def subsequences(
    facts: Facts, term: Term, j: Term, paths: tuple[Term, Term], values: tuple[Term, Term]
) -> Inference:
    require(term.op == "limit" and len(paths) == len(values) == 2, "no limit along two paths")
    needs = [Need(has_value(value)) for value in values if value not in INFINITIES]
    if {*values} & {*INFINITIES}:
        require(values[0] is not values[1], "the limits agree")
    else:
        needs.append(Need(ne(*values)))
    for path, value in zip(paths, values, strict=True):
        on_path = all_of(approach(term, path), has_value(at(term, path)))
        needs.append(Need(on_path, [integer(j), lt(1, j)]))
        needs.append(Need(same(limit_of(path, j, INFINITY, "n"), term.args[2])))
        needs.append(Need(same(limit_of(at(term, path), j, INFINITY, "n"), value)))
    require(not any(j in value.free for value in values), "a limit varies")
    needs += [Need(has_value(term.args[2]))] * (term.args[2] not in INFINITIES)
    return Inference(same(term, UNDEFINED), needs, fresh=[j])


@rule("the definition of a series")
def partial_sums(facts: Facts, term: Term, m: Term) -> Inference:
    require(term.op in ("sum", "product") and term.args[3] is INFINITY, "no series")
    require(m.op == "var" and m not in term.free, "the variable is in use")
    partial = limit_of(over(term, term.args[2], m), m, INFINITY, "n")
    return Inference(same(term, partial), [Need(has_value(term.args[2]))])


@rule("differentiation")
def differentiated(facts: Facts, term: Term) -> Inference:
    require(term.op == "derivative", "no derivative")
    return Inference(same(term, expand_derivatives(term)))


def difference_quotient(term: Term, h: Term) -> Term:
    rise = call("add", at(term, term.args[2] + h), call("mul", -1, at(term, term.args[2])))
    return limit_of(call("mul", rise, 1 / h), h, ZERO, "+-")


@rule("the definition of a derivative")
def slope(facts: Facts, term: Term, h: Term, value: Term) -> Inference:
    require(term.op == "derivative" and h.op == "var" and h not in term.free, "no derivative")
    require(not value.ops & BINDERS, "the value may be infinite")
    finite = substitute(value, dict.fromkeys(INFINITIES, UNDEFINED))
    needs = [Need(has_value(term.args[2])), Need(same(difference_quotient(term, h), value))]
    return Inference(same(term, finite), needs)


def _tends(f: Term, x: Term, end: Term, side: str, value: Term) -> Need:
    """f tends to the value at one end of an interval inside which it is smooth."""
    require(x.op == "var" and x not in end.free | value.free, "an end varies")
    if end in INFINITIES or value is not substitute(f, {x: end}):
        return Need(same(limit_of(f, x, end, side), value))
    return Need(has_value(value) if is_continuous(f, x) else substitute(smooth(f, x), {x: end}))


def between(low: Term, x: Term, high: Term) -> Term:
    return within(call("integral", ZERO, x, low, high), x)


@rule("monotonicity")
def mean_value(
    facts: Facts,
    relation: str,
    sign: int,
    f: Term,
    x: Term,
    ends: tuple[Term, Term],
    values: tuple[Term, Term],
) -> Inference:
    """`values` are f's limits at the ends, and `sign` says whether it rises or falls."""
    require(relation in ("lt", "le", "eq") and sign in (1, -1), "nothing that a slope passes on")
    (low, high), (start, finish) = ends, values
    grows = all_of(smooth(f, x), call(relation, 0, sign * derivative(f, x)))
    needs = [Need(before(low, high)), Need(has_value(start)), Need(has_value(finish))]
    needs += [_tends(f, x, low, "+", start), _tends(f, x, high, "-", finish)]
    needs.append(Need(grows, [between(low, x, high)]))
    return Inference(call(relation, *values[::sign]), needs, fresh=[x])


@rule("concavity")
def concave(
    facts: Facts, relation: str, f: Term, x: Term, points: tuple[Term, Term, Term], strictly: bool
) -> Inference:
    """A concave function is, at the middle point, no less than the lesser of its two ends."""
    require(relation in ("lt", "le") and x.op == "var" and is_continuous(f, x), "no continuous f")
    require(not any(x in point.free for point in points), "a point varies")
    (low, middle, high), order = points, lt if strictly else le
    start, value, finish = (substitute(f, {x: point}) for point in points)
    needs = [Need(order(low, middle)), Need(order(middle, high))]
    needs += (Need(call("le" if strictly else relation, 0, end)) for end in (start, finish))
    bends = all_of(smooth(f, x), order(derivative(derivative(f, x), x), 0))
    needs.append(Need(bends, [between(low, x, high)]))
    return Inference(call(relation, 0, value), needs, fresh=[x])


@rule("an antiderivative")
def fundamental(
    facts: Facts, term: Term, primitive: Term, t: Term, start: Term, finish: Term
) -> Inference:
    require(term.op == "integral", "no integral")
    low, high = term.args[2:]
    value, finite = total(finish, start if start is UNDEFINED else -start)
    fits = all_of(smooth(primitive, t), eq(derivative(primitive, t), opened(term, t)))
    needs = [Need(before(low, high)), Need(fits, [within(term, t)])]
    needs += [_tends(primitive, t, low, "+", start), _tends(primitive, t, high, "-", finish)]
    needs += (Need(has_value(part)) for part in finite)
    return Inference(same(term, value), needs, fresh=[t])


@rule("reversing the range")
def reversed_integral(facts: Facts, term: Term) -> Inference:
    require(term.op == "integral", "no integral")
    other = over(term, term.args[3], term.args[2])
    return Inference(eq(term, -other), [Need(has_value(other))])


@rule("continuity")
def proper(facts: Facts, term: Term, t: Term) -> Inference:
    """A continuous function has an integral over a closed, bounded range."""
    require(term.op == "integral" and is_continuous(opened(term, t), t), "no continuous integrand")
    low, high = term.args[2:]
    on_range = any_of(all_of(le(low, t), le(t, high)), all_of(le(high, t), le(t, low)))
    needs = [Need(has_value(low)), Need(has_value(high)), Need(has_value(at(term, t)), [on_range])]
    return Inference(has_value(term), needs, fresh=[t])


def _on_tail(term: Term, x: Term, claim: Term) -> list[Need]:
    """The claim holds all along a range up to oo, which has no other cause to diverge."""
    require(term.op in ("sum", "integral") and term.args[3] is INFINITY, "no range up to oo")
    body, low = opened(term, x), term.args[2]
    require(term.op == "sum" or is_continuous(body, x), "no continuous integrand")
    on_range = [le(low, x), integer(x) if term.op == "sum" else TRUE]
    return [Need(has_value(low)), Need(all_of(has_value(body), claim), on_range)]


@rule("comparison with a power")
def limit_comparison(facts: Facts, term: Term, x: Term, p: Term, weight: Term) -> Inference:
    """`weight` is the limit of the body times x**p."""
    require(p.is_number and p.value >= 1 and x not in weight.free, "no power to compare with")
    needs = _on_tail(term, x, TRUE)
    needs.append(Need(same(limit_of(call("mul", at(term, x), x**p), x, INFINITY, "-"), weight)))
    if p.value > 1:
        return Inference(has_value(term), [*needs, Need(has_value(weight))], fresh=[x])
    if weight in INFINITIES:
        return Inference(same(term, weight), needs, fresh=[x])
    return Inference(same(term, INFINITY), [*needs, Need(lt(0, weight))], fresh=[x])


@rule("comparison with a geometric series")
def geometric_tail(facts: Facts, term: Term, k: Term, ratio: Term) -> Inference:
    require(term.op == "sum" and ratio.is_number and 0 <= ratio.value < 1, "no ratio below 1")
    low = term.args[2]
    shrinks = le(absolute(at(term, k + 1)), ratio * absolute(at(term, k)))
    needs = [*_on_tail(term, k, shrinks), Need(integer(low))]
    return Inference(le(absolute(term), absolute(at(term, low)) / (1 - ratio)), needs, fresh=[k])


@rule("comparison with a power")
def power_tail(facts: Facts, term: Term, x: Term, p: Term, height: Term) -> Inference:
    """The body stays below height*(cut/x)**p, whose integral beyond the cut is the bound."""
    require(term.op in ("sum", "integral") and p.is_number and p.value > 1, "no power above 1")
    cut = term.args[2] - int(term.op == "sum")
    needs = _on_tail(term, x, le(absolute(at(term, x)) * (x / cut) ** p, height))
    needs += [Need(lt(0, cut)), Need(has_value(height))]
    require(x not in height.free, "the height varies")
    return Inference(le(absolute(term), height * cut / (p - 1)), needs, fresh=[x])


@rule("{0}")
def tabulated(facts: Facts, name: str, k: Term, *parameters: Term) -> Inference:
    require(k.op == "var" and not any(k in p.free for p in parameters), "a parameter varies")
    condition, whole, value = TABLE[name](k, *parameters)
    needs = [*(Need(has_value(parameter)) for parameter in parameters), Need(condition)]
    return Inference(eq(whole, value), needs, trusts=["table"])
