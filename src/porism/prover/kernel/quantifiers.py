"""The rules for quantifiers, and those that only open a definition."""

from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Inference, Need, require, require_new, rule
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import resolved, same
from porism.prover.oracles.renaming import standard
from porism.prover.terms.core import Sort, Term, arity
from porism.prover.terms.definedness import holds, loses_a_gap, spelt_out
from porism.prover.terms.definitions import next_after, unfolded
from porism.prover.terms.logic import REALS, all_of, eq, for_all, integer, le, negate
from porism.prover.terms.meanings import membership
from porism.prover.terms.traversal import entry, fresh, substitute


def opened(binder: Term, x: Term) -> Term:
    """The body, about a variable of the bound one's own kind."""
    old = binder.args[1]
    require((x.op, x.args, x.value) == (old.op, old.args, old.value), "a variable of another kind")
    require_new(x, binder)
    return substitute(binder.args[0], {old: x})


def is_value_for(x: Term, value: Term) -> Term:
    """What a term must meet to stand for a variable. A family must have all its entries."""
    require((value.sort, arity(value)) == (x.sort, arity(x)), "a value of another sort")
    require(not value.operator.is_variable or value.args == x.args, "a variable of another shape")
    indices: list[Term] = []
    for _ in range(arity(value)):
        indices.append(fresh("i", value, *indices))
    condition = holds(has_value(entry(value, *indices)))
    for index in indices:
        condition = for_all(condition, index, REALS)
    return condition


def _at(quantified: Term, value: Term) -> tuple[Term, list[Need]]:
    body, x, domain = quantified.args
    require(not loses_a_gap(body, x, value), "an index may have no value")
    needs = [Need(is_value_for(x, value)), Need(has_value(domain)), Need(membership(value, domain))]
    return substitute(body, {x: value}), needs


@rule("any such value")
def generalise(facts: Facts, goal: Term, x: Term) -> Inference:
    require(goal.op == "forall", "no universal statement")
    body, domain = opened(goal, x), goal.args[2]
    return Inference(goal, [Need(has_value(domain)), Need(body, [membership(x, domain)])], [x])


@rule("a special case")
def specialise(facts: Facts, known: Term, value: Term) -> Inference:
    require(known.op == "forall", "no universal statement")
    body, needs = _at(known, value)
    return Inference(body, [Need(known), *needs])


@rule("an example")
def exhibit(facts: Facts, goal: Term, value: Term) -> Inference:
    require(goal.op == "exists", "no existential statement")
    body, needs = _at(goal, value)
    return Inference(goal, [*needs, Need(body)])


@rule("a choice")
def obtain(facts: Facts, goal: Term, known: Term, x: Term) -> Inference:
    require(known.op == "exists", "no existential statement")
    given = [membership(x, known.args[2]), opened(known, x)]
    return Inference(goal, [Need(known), Need(goal, given)], fresh=[x])


def _readings(formula: Term) -> set[Term]:
    """Formulas that are true at exactly the same points."""
    found = {formula, unfolded(formula), spelt_out(formula), resolved(holds(formula))}
    return found | {standard(unfolded(formula))}


@rule("the definitions")
def by_definition(facts: Facts, goal: Term, known: Term) -> Inference:
    """Both say the same once definitions are opened, and bound variables are named alike."""
    require(_readings(goal) & _readings(known), "the formulas differ")
    return Inference(goal, [Need(known)], trusts=["flint"])


@rule()
def unfolding(facts: Facts, term: Term, other: Term) -> Inference:
    require(term.sort is Sort.NUMBER, "no number")
    require(standard(unfolded(term)) is standard(unfolded(other)), "the terms differ")
    return Inference(same(term, other), trusts=["flint"])


@rule("the recursion")
def recurrence(facts: Facts, term: Term, is_first: bool) -> Inference:
    """A recursion, or an entry of one, is its first value or one step on from the value before."""
    recursion, *indices = term.args if term.op == "at" else (term,)
    require(recursion.op == "recur" and term.sort is Sort.NUMBER, "no recursion")
    first, n = recursion.args[3:]
    value = first if is_first else next_after(recursion, n - 1)
    needs = [Need(has_value(term)), Need(integer(n)), Need(eq(n, 0) if is_first else le(1, n))]
    return Inference(eq(term, entry(value, *indices)), needs)


@rule("an invariant")
def invariant(facts: Facts, recursion: Term, claim: Term, x: Term, k: Term) -> Inference:
    """The claim about x holds of the first value, and each step has a value and keeps it."""
    require(recursion.op == "recur" and recursion.sort is Sort.NUMBER, "no recursion of numbers")
    require(x.op == k.op == "var" and x not in recursion.free, "the variable is in use")
    require_new(k, recursion, claim)
    step, previous, index, first, n = recursion.args
    require(previous is not index, "two bound variables have one name")

    def met(value: Term) -> Term:
        return all_of(has_value(value), substitute(claim, {x: value}))

    kept = Need(
        met(substitute(step, {previous: x, index: k})), [claim, integer(k), le(0, k), le(k + 1, n)]
    )
    return Inference(met(recursion), [Need(has_value(n)), Need(met(first)), kept], fresh=[x, k])


def branches(kink: Term) -> list[tuple[Term, Term]]:
    """The two conditions under which a case distinction goes away, each with its value."""
    match kink.op, kink.args:
        case "ite", (condition, then, otherwise):
            return [(condition, then), (negate(condition), otherwise)]
        case "abs", (x,):
            return [(le(0, x), x), (le(x, 0), -x)]
        case "max", (left, right):
            return [(le(left, right), right), (le(right, left), left)]
    return []


@rule()
def branch(facts: Facts, kink: Term, which: int) -> Inference:
    require(branches(kink), "no case distinction")
    condition, value = branches(kink)[which]
    return Inference(same(kink, value), [Need(condition)])
