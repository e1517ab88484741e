"""The rules for sums, products, maxima and integrals that rest on their ranges alone.

A sum runs over the integers between its ends. An integral ignores finitely many points.
"""

from porism.prover.kernel.logic import has_value
from porism.prover.kernel.quantifiers import opened
from porism.prover.kernel.theorems import Inference, Need, require, rule
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import INFINITIES, same, total
from porism.prover.terms.core import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, Term, add, call
from porism.prover.terms.logic import all_of, eq, integer, le, lt, span, there_is
from porism.prover.terms.traversal import substitute

RANGED = ("sum", "product", "integral", "maxover")
_JOINED = {"sum": ("add", ZERO), "product": ("mul", ONE)}


def before(low: Term, high: Term, relation: str = "lt") -> Term:
    if low is MINUS_INFINITY or high is INFINITY:
        finite = [end for end, far in ((low, MINUS_INFINITY), (high, INFINITY)) if end is not far]
        return all_of(*map(has_value, finite))
    return call(relation, low, high)


def within(term: Term, k: Term) -> Term:
    """That k is in the range: a whole number for a sum, strictly inside for an integral."""
    low, high = term.args[2:]
    relation, whole = ("lt", TRUE) if term.op == "integral" else ("le", integer(k))
    sides = (call(relation, a, b) for a, b in ((low, k), (k, high)) if not _is_far(a, b))
    return all_of(whole, *sides)


def _is_far(low: Term, high: Term) -> bool:
    return low is MINUS_INFINITY or high is INFINITY


def over(term: Term, low: Term, high: Term) -> Term:
    return term.with_args((*term.args[:2], low, high))


def at(term: Term, place: Term) -> Term:
    return substitute(term.args[0], {term.args[1]: place})


def length(term: Term) -> Term:
    return term.args[3] - term.args[2] + int(term.op != "integral")


def halves(term: Term, cut: Term) -> tuple[Term, Term]:
    after = cut if term.op == "integral" else cut + 1
    return over(term, term.args[2], cut), over(term, after, term.args[3])


def _range(term: Term, *ops: str) -> list[Need]:
    """The ends have values or are infinite on their own side, and an integral runs upward."""
    require(term.op in ops, f"no {' or '.join(ops)}")
    low, high = term.args[2:]
    if term.op == "integral":
        return [Need(before(low, high, "le"))]
    return [Need(before(low, INFINITY)), Need(before(MINUS_INFINITY, high))]


def _whole(term: Term) -> list[Need]:
    """The range has high − low + 1 terms."""
    low, high = term.args[2:]
    return [Need(integer(low)), Need(integer(high)), Need(le(low, high + 1))]


def _alike(term: Term, other: Term) -> list[Need]:
    require(term.op == other.op, "binders of different kinds")
    ends = zip(term.args[2:], other.args[2:], strict=True)
    return [Need(eq(mine, theirs)) for mine, theirs in ends if mine is not theirs]


def _combination(
    like: Term, weights: tuple[Term, ...], terms: tuple[Term, ...], k: Term
) -> tuple[list[Need], Term, Term]:
    """What it takes to combine sums or integrals, with the combined bodies and wholes."""
    needs = _range(like, "sum", "integral")
    needs += (need for term in terms for need in _alike(like, term))
    needs += (Need(has_value(term)) for term in (*weights, *terms))
    require(not any(k in weight.free for weight in weights), "a weight varies")
    pairs = list(zip(weights, terms, strict=True))
    bodies = add(*(weight * opened(term, k) for weight, term in pairs))
    return needs, bodies, add(*(weight * term for weight, term in pairs))


@rule("equal terms")
def same_terms(facts: Facts, term: Term, other: Term, k: Term) -> Inference:
    needs = [*_range(term, *RANGED), *_alike(term, other)]
    needs.append(Need(eq(opened(term, k), opened(other, k)), [within(term, k)]))
    return Inference(same(term, other), needs, fresh=[k])


@rule("linearity")
def linear(
    facts: Facts, term: Term, weights: tuple[Term, ...], parts: tuple[Term, ...], k: Term
) -> Inference:
    needs, bodies, whole = _combination(term, weights, parts, k)
    needs.append(Need(eq(opened(term, k), bodies), [within(term, k)]))
    return Inference(eq(term, whole), needs, fresh=[k])


@rule("comparison of terms")
def termwise(
    facts: Facts,
    relation: str,
    bound: Term,
    weights: tuple[Term, ...],
    terms: tuple[Term, ...],
    k: Term,
) -> Inference:
    """A bound on a combination of the bodies, times the length, bounds that of the wholes."""
    require(relation in ("lt", "le", "eq") and terms and k not in bound.free, "no comparison")
    needs, bodies, whole = _combination(terms[0], weights, terms, k)
    size = length(terms[0])
    if bound is not ZERO or relation == "lt":
        needs += _whole(terms[0]) if terms[0].op == "sum" else []
        needs += [Need(has_value(bound)), Need((lt if relation == "lt" else le)(0, size))]
    needs.append(Need(call(relation, bound, bodies), [within(terms[0], k)]))
    return Inference(call(relation, size * bound, whole), needs, fresh=[k])


@rule("a part of the range")
def shortened(facts: Facts, term: Term, low: Term) -> Inference:
    part = over(term, low, term.args[3])
    needs = [*_range(part, "sum", "integral"), Need(before(term.args[2], low, "le"))]
    return Inference(has_value(part), [Need(has_value(term)), *needs])


@rule("the signs of the factors")
def product_sign(facts: Facts, relation: str, term: Term, k: Term) -> Inference:
    is_finite = not {*term.args[2:]} & {*INFINITIES}
    require(relation == "le" or (relation == "lt" and is_finite), "no sign that a product keeps")
    needs = [*_range(term, "product"), Need(has_value(term))]
    needs.append(Need(call(relation, 0, opened(term, k)), [within(term, k)]))
    return Inference(call(relation, 0, term), needs, fresh=[k])


@rule("an empty range")
def empty(facts: Facts, term: Term) -> Inference:
    require(term.op in ("integral", *_JOINED), "no sum, product or integral")
    low, high = term.args[2:]
    if term.op == "integral":
        return Inference(eq(term, 0), [Need(eq(low, high))])
    return Inference(eq(term, _JOINED[term.op][1]), [Need(lt(high, low))])


@rule("writing out the terms")
def written_out(facts: Facts, term: Term, count: int) -> Inference:
    require(term.op in _JOINED and count >= 0, "no sum or product")
    (low, high), (join, unit) = term.args[2:], _JOINED[term.op]
    value = Term(join, [unit, *(at(term, low + i) for i in range(count))])
    return Inference(same(term, value), [Need(integer(low)), Need(eq(high, low + (count - 1)))])


@rule("splitting the range")
def split(facts: Facts, term: Term, cut: Term, left: Term, right: Term) -> Inference:
    """`left` and `right` are the same as the two parts, and may be those parts themselves."""
    require(term.op in ("integral", *_JOINED), "no sum, product or integral")
    (low, high), (first, second) = term.args[2:], halves(term, cut)
    needs = [Need(before(low, second.args[2], "le")), Need(before(cut, high, "le"))]
    needs += [Need(has_value(cut) if term.op == "integral" else integer(cut))]
    needs += [Need(same(first, left)), Need(same(second, right))]
    value, finite = total(left, right)
    if term.op == "product":
        require("oo" not in low.ops | high.ops, "an infinite product")
        value, finite = Term("mul", (left, right)), []
    return Inference(same(term, value), [*needs, *(Need(has_value(part)) for part in finite)])


@rule("a change of index")
def reindexed(facts: Facts, term: Term, sign: int, shift: Term, k: Term) -> Inference:
    """The old index is sign*k + shift."""
    require(sign in (1, -1) and k.op == "var" and k not in term.free | shift.free, "no new index")
    needs = [*_range(term, *RANGED), Need(has_value(shift))]
    needs += [Need(integer(shift))] * (term.op != "integral")
    ends = [sign * (end if end in INFINITIES else end - shift) for end in term.args[2:]][::sign]
    return Inference(same(term, term.with_args((at(term, sign * k + shift), k, *ends))), needs)


@rule("exchanging the sums")
def exchanged(facts: Facts, term: Term) -> Inference:
    require(term.op == term.args[0].op == "sum", "no double sum")
    inner, i = term.args[:2]
    body, j = inner.args[:2]
    ends = (*term.args[2:], *inner.args[2:])
    require(i is not j and not any(end.free & {i, j} for end in ends), "the ranges are linked")
    other = inner.with_args((term.with_args((body, *term.args[1:])), *inner.args[1:]))
    return Inference(same(term, other), [Need(has_value(end)) for end in ends])


@rule("telescoping")
def telescope(facts: Facts, term: Term, partial: Term, k: Term) -> Inference:
    """`partial` is the sum or product up to k."""
    require(term.op in _JOINED, "no sum or product")
    (low, high), (join, unit) = term.args[2:], _JOINED[term.op]
    start, previous, end = (substitute(partial, {k: place}) for place in (low - 1, k - 1, high))
    step = eq(partial, Term(join, (previous, opened(term, k))))
    needs = [*_whole(term), Need(eq(start, unit)), Need(step, [within(term, k)])]
    return Inference(eq(term, end), needs, fresh=[k])


@rule("the definition of a maximum")
def greatest(facts: Facts, term: Term, place: Term) -> Inference:
    needs = [*_range(term, "maxover"), Need(has_value(term)), Need(within(term, place))]
    return Inference(le(at(term, place), term), needs)


@rule("the definition of a maximum")
def attained(facts: Facts, term: Term, k: Term) -> Inference:
    require(term.op == "maxover" and "oo" not in term.args[2].ops | term.args[3].ops, "no maximum")
    reached = there_is(eq(opened(term, k), term), k, span(*term.args[2:]))
    return Inference(reached, [Need(has_value(term))])
