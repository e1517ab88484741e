"""The rules of logic: conjunction, lemmas, cases, equality and induction."""

from porism.prover.kernel.theorems import Inference, Need, require, rule
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import may_be_infinite
from porism.prover.terms.core import Sort, Term, call
from porism.prover.terms.definedness import holds
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import any_of, conjuncts, eq, integer, le, lt, negate
from porism.prover.terms.traversal import substitute, subterms

EQUATIONS = ("eq", "meq", "same")


def has_value(term: Term) -> Term:
    return call("defined", term)


def outstanding(facts: Facts, goal: Term) -> list[Term]:
    """The goal and the conditions for it to have a value, but for what the rule of signs shows.

    Together they are true or false and never undefined, so it is enough that none is false.
    """
    if goal in facts.members:
        return []
    return [part for part in conjuncts(holds(goal)) if not facts.signs.knows(part)]


def in_turn(*goals: Term) -> list[Need]:
    return [Need(goal, goals[:position]) for position, goal in enumerate(goals)]


@rule()
def parts(facts: Facts, goal: Term) -> Inference:
    """A formula follows from its conditions, and a fact or an evident sign from nothing."""
    return Inference(goal, in_turn(*outstanding(facts, goal)))


@rule()
def both(facts: Facts, goal: Term) -> Inference:
    return Inference(goal, in_turn(*(f for f in conjuncts(goal) if f not in facts.members)))


@rule()
def have(facts: Facts, goal: Term, *lemmas: Term) -> Inference:
    return Inference(goal, in_turn(*lemmas, goal))


@rule("cases")
def cases(facts: Facts, goal: Term, *conditions: Term) -> Inference:
    """With no conditions this is proof by contradiction: the need is False."""
    each = (Need(goal, [condition]) for condition in conditions)
    return Inference(goal, [Need(any_of(*conditions)), *each])


@rule()
def alternative(facts: Facts, goal: Term, chosen: Term) -> Inference:
    require(goal.op == "or" and chosen in goal.args, "no alternative of the goal")
    others = [negate(holds(part)) for part in goal.args if part is not chosen]
    return Inference(goal, [Need(chosen, others)])


@rule("substitution")
def rewriting(facts: Facts, goal: Term, equation: Term, known: Term) -> Inference:
    """The goal and what is known read alike with the equation's right side for its left."""
    require(equation.op in EQUATIONS and not equation.args[0].is_number, "no equation to use")
    old, new = equation.args
    if equation.op == "same" and (may_be_infinite(old) or may_be_infinite(new)):
        # oo as the end of a range is notation, and no infinite value can stand for it.
        nodes = subterms(unfolded(goal), unfolded(known), inside=True)
        ranges = (t for t in nodes if t.bound or t.sort is Sort.SET)
        ends = subterms(*(end for term in ranges for end in term.outside), inside=True)
        require(unfolded(old) not in ends, "an end of a range may be infinite")
    require(substitute(goal, {old: new}) is substitute(known, {old: new}), "the formulas differ")
    return Inference(goal, [Need(equation), Need(known)])


@rule()
def let(facts: Facts, goal: Term, x: Term, value: Term) -> Inference:
    require(x.op == "var" and x not in value.free, "no definition of a variable")
    return Inference(goal, [Need(has_value(value)), Need(goal, [eq(x, value)])], fresh=[x])


@rule()
def instance(
    facts: Facts,
    premise: Term,
    conclusion: Term,
    variables: tuple[Term, ...],
    values: tuple[Term, ...],
) -> Inference:
    """What holds of any numbers holds of these. It keeps large terms from a solver's sight."""
    require(all(x.op == "var" for x in variables), "only variables take values")
    require(all(value.sort is Sort.NUMBER for value in values), "a value is no number")
    at = dict(zip(variables, values, strict=True))
    require(not any(value.free & at.keys() for value in values), "a value mentions a variable")
    needs = [Need(conclusion, [premise]), Need(substitute(premise, at))]
    needs += (Need(has_value(value), [needs[1].goal]) for value in values)
    return Inference(substitute(conclusion, at), needs, fresh=variables)


@rule("induction")
def induction(facts: Facts, claim: Term, m: Term, start: Term, end: Term, bases: int) -> Inference:
    """The claim about m climbs from `start` to `end`; each step may use the last `bases` cases."""
    require(m.op == "var" and m not in start.free | end.free and bases >= 1, "no induction on m")

    def at(place: Term) -> Term:
        return substitute(claim, {m: place})

    earlier = [at(m - k) for k in range(bases)]
    needs = [Need(integer(start)), Need(integer(end)), Need(le(start, end))]
    needs += (Need(at(start + k), [le(start + k, end)]) for k in range(bases))
    needs.append(Need(at(m + 1), [integer(m), le(start + (bases - 1), m), lt(m, end), *earlier]))
    return Inference(at(end), needs, fresh=[m])
