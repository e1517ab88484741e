"""The rules for matrices. They multiply out, and never search: equations enter as certificates."""

from collections.abc import Callable, Iterator

from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Inference, Need, require, rule
from porism.prover.oracles import entries
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.matrix_lemmas import Lemma, lemma
from porism.prover.oracles.words import gap, normal
from porism.prover.terms.core import CONNECTIVES, ZERO, Sort, Term, call
from porism.prover.terms.gradients import gradient_at
from porism.prover.terms.logic import integer, le, lt
from porism.prover.terms.shapes import (
    identity,
    injection,
    is_matrix,
    product,
    scaled,
    shape,
    total,
    transposed,
    zeros_like,
)
from porism.prover.terms.traversal import fresh, substitute

# A weight, a relation, and the matrices that multiply its gap from the left and from the right.
Summand = tuple[Term, Term, tuple[Term, ...], tuple[Term, ...]]

WORDS = ("flint", "noncommutative polynomials")
LEMMAS = ("matrix lemmas",)
_RELATIONS = ("eq", "ne", "le", "lt", "meq", "mle", "mlt")


def _with_values(formula: Term) -> Iterator[Need]:
    """What makes the formula true or false."""
    require(formula.op in (*CONNECTIVES, *_RELATIONS), "no relation, or combination of relations")
    for part in formula.args:
        yield from _with_values(part) if formula.op in CONNECTIVES else [Need(has_value(part))]


def _alike(form: Callable[[Term], Term], goal: Term, known: Term) -> list[Need]:
    require(form(goal) is form(known), "the formulas differ")
    return [Need(known), *_with_values(goal)]


@rule("multiplying out")
def restated(facts: Facts, goal: Term, known: Term, *equations: Term) -> Inference:
    """The two read alike once each equation's left side gives way to its right."""
    require(
        all(e.op in ("eq", "meq") and not e.args[0].is_number for e in equations), "no equation"
    )
    values = {equation.args[0]: equation.args[1] for equation in equations}
    needs = _alike(lambda formula: normal(substitute(formula, values)), goal, known)
    return Inference(goal, [*map(Need, equations), *needs], trusts=WORDS)


@rule("writing out the entries")
def by_entries(facts: Facts, goal: Term, known: Term) -> Inference:
    return Inference(goal, _alike(entries.written, goal, known), trusts=["matrix entries"])


@rule("a weighted sum")
def combination(facts: Facts, goal: Term, *summands: Summand) -> Inference:
    """The goal's gap is a sum of multiples of gaps that vanish, or that have the right sign."""
    require(goal.op in ("eq", "meq", "le", "lt"), "no equation or inequality")
    needs, parts = list(_with_values(goal)), [gap(goal)]
    is_strict = False
    for weight, relation, before, after in summands:
        needs += [Need(relation), *(Need(has_value(part)) for part in (weight, *before, *after))]
        if relation.op not in ("eq", "meq"):
            is_ordered = relation.op in ("le", "lt") and goal.op in ("le", "lt")
            require(is_ordered and not before + after, "an inequality takes only a weight")
            is_strict |= (gives_more := goal.op == relation.op == "lt")
            needs.append(Need(lt(0, weight) if gives_more else le(0, weight)))
        parts.append(_multiple(call("mul", -1, weight), gap(relation), before, after, goal.op))
    require(is_strict or goal.op != "lt", "no summand is positive")
    rest = normal(total(*parts) if goal.op == "meq" else Term("add", parts))
    require(rest is ZERO or rest.op == "zeros", "the two sides differ")
    return Inference(goal, list(dict.fromkeys(needs)), trusts=WORDS)


def _multiple(
    c: Term, term: Term, before: tuple[Term, ...], after: tuple[Term, ...], op: str
) -> Term:
    require(c.args[1].sort is Sort.NUMBER and all(map(is_matrix, before + after)), "wrong sorts")
    if not is_matrix(term) and not before + after:
        return call("mul", c, term)
    if is_matrix(term):
        whole = scaled(c, product(*before, term, *after))
    else:
        whole = scaled(call("mul", c, term), product(*before, *after))
    return whole if op == "meq" else call("trace", whole)


def _instance(name: str, values: tuple[Term, ...]) -> tuple[Lemma, list[Need], list[Term]]:
    """The lemma, and its needs and conclusions where its letters have these values, in order."""
    found = lemma(name)
    at = dict(zip(found.letters.values(), values, strict=True))
    given, says = found.at(at)
    needs = list(map(Need, given))
    for letter, value in at.items():
        require(value.sort is letter.sort, "a value is of the wrong sort")
        if letter.op == "family":
            require((value.op, value.value) == (letter.op, letter.value), "no function's name")
        elif letter not in found.some:
            needs.append(Need(has_value(value)))
        if is_matrix(letter):
            wanted = call("zeros", *(substitute(n, at) for n in letter.args))
            require(shape(value) == shape(wanted), "a value is of the wrong shape")
    needs += (Need(has_value(identity(at[n]))) for n in at if n.name in "ndkpqr")
    return found, needs, says


@rule("a textbook lemma")
def textbook(facts: Facts, name: str, part: int, *values: Term) -> Inference:
    found, needs, says = _instance(name, values)
    require(not found.some, "the lemma says only that values exist")
    return Inference(says[part], needs, trusts=LEMMAS)


@rule("a textbook lemma")
def obtained(facts: Facts, goal: Term, name: str, *values: Term) -> Inference:
    """The goal follows from what the lemma says of some new variables."""
    found, needs, says = _instance(name, values)
    new = [
        x for letter, x in zip(found.letters.values(), values, strict=True) if letter in found.some
    ]
    others = [value for value in values if value not in new]
    require(len(new) + len(others) == len(values), "a new variable is used twice")
    names = {x.name for value in others for x in value.free}
    require(names.isdisjoint(x.name for x in new), "a variable is not new")
    return Inference(goal, [*needs, Need(goal, says)], fresh=new, trusts=LEMMAS)


@rule()
def detached(facts: Facts, implication: Term) -> Inference:
    require(implication.op == "implies", "no implication")
    return Inference(implication.args[1], [Need(implication), Need(implication.args[0])])


@rule("blocks")
def orthonormal_parts(facts: Facts, i: int, j: int, *sizes: Term) -> Inference:
    require({i, j} <= set(range(len(sizes))), "no part of the partition")
    overlap = product(transposed(injection(sizes, i)), injection(sizes, j))
    value = identity(sizes[i]) if i == j else zeros_like(overlap)
    return Inference(call("meq", overlap, value), [Need(has_value(overlap))])


@rule("blocks")
def all_parts(facts: Facts, *sizes: Term) -> Inference:
    parts = (injection(sizes, place) for place in range(len(sizes)))
    whole = total(*(product(part, transposed(part)) for part in parts))
    return Inference(call("meq", whole, identity(shape(whole)[0])), [Need(has_value(whole))])


@rule("the chain rule")
def chain_rule(facts: Facts, slope: Term) -> Inference:
    require(slope.op == "grad" and slope.args[0].op == "table", "no gradient of a formula")
    formula, condition = gradient_at(*slope.args)
    return Inference(call("meq", slope, formula), [Need(condition)])


@rule("adding up")
def added_up(facts: Facts, relation: Term, holes: tuple[Term, ...], *sums: Term) -> Inference:
    """A relation that is additive in its holes holds of sums, if it does of all their terms."""
    require(relation.op in ("eq", "le", "meq", "mle") and sums, "no relation that adds up")
    _, index, low, high = sums[0].args
    for hole, whole in zip(holes, sums, strict=True):
        require((hole.op, whole.op) in (("var", "sum"), ("matrix", "msum")), "no hole for a sum")
        require(whole.args[2:] == (low, high) and "oo" not in low.ops | high.ops, "no common range")
        require(hole.op == "var" or shape(hole) == shape(whole), "a hole is of the wrong shape")
    twins: dict[Term, Term] = {}
    for hole in holes:
        twins[hole] = fresh(hole, relation, *holes, *twins.values())
    both = {hole: _plus(hole, twin) for hole, twin in twins.items()}
    apart = _plus(gap(relation), substitute(gap(relation), twins))
    require(normal(apart) is normal(substitute(gap(relation), both)), "it is not additive")
    goal = substitute(relation, dict(zip(holes, sums, strict=True)))
    i = fresh(index, goal, *sums, *facts.formulas)
    terms = (substitute(whole.args[0], {whole.args[1]: i}) for whole in sums)
    each = substitute(relation, dict(zip(holes, terms, strict=True)))
    needs = [*_with_values(goal), *(Need(has_value(whole)) for whole in sums)]
    needs.append(Need(each, [integer(i), le(low, i), le(i, high)]))
    return Inference(goal, needs, fresh=[i], trusts=WORDS)


def _plus(left: Term, right: Term) -> Term:
    return call("madd" if is_matrix(left) else "add", left, right)


def shortened(whole: Term, is_empty: bool) -> Term:
    """The equation of a sum with 0, or with its last term apart."""
    body, i, low, high = whole.args
    value = zeros_like(whole) if is_matrix(whole) else ZERO
    if not is_empty:
        value = _plus(whole.with_args((body, i, low, high - 1)), substitute(body, {i: high}))
    return call("meq" if is_matrix(whole) else "eq", whole, value)


@rule("the last term of a sum")
def last_term(facts: Facts, whole: Term, is_empty: bool) -> Inference:
    require(whole.op in ("sum", "msum"), "no sum")
    equation, (low, high) = shortened(whole, is_empty), whole.args[2:]
    ends = [lt(high, low)] if is_empty else [integer(high), le(low, high)]
    values = (has_value(term) for term in (low, high, *equation.args))
    return Inference(equation, list(map(Need, [*ends, *values])))
