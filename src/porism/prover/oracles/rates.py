"""The plain statements that a rate comes to, for any choice of a constant or a family."""

from dataclasses import replace

from porism.prover.oracles.chance.problems import new_moments
from porism.prover.oracles.readings import require_same_reading
from porism.prover.oracles.reductions import Reduction
from porism.prover.terms.core import CONNECTIVES, INFINITY, ONE, RELATIONS, Sort, Term, call
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import NATURALS, REALS, all_of, conjuncts, eq, span, there_is
from porism.prover.terms.problems import Order, Problem
from porism.prover.terms.traversal import free_variables, fresh, substitute, subterms, unknowns

Family = tuple[tuple[Term, Term], ...]  # a value for each variable, in terms of one that grows

_OPAQUE = ("apply", "at", "expect", "probability", "any", "sample_mean")


def order_of(problem: Problem) -> Order:
    if (order := problem.order) is None:
        raise TypeError("the statement is no rate")
    return order


def near_the_limit(order: Order, beyond: Term) -> list[Term]:
    """Each variable is at least `beyond`, or positive and at most its reciprocal."""
    near = []
    for x, point in order.limit.items():
        small = [call("gt", x, 0), call("le", call("mul", beyond, x), 1)]
        near += [call("ge", x, beyond)] if point is INFINITY else small
    return near


def with_constant(problem: Problem, constant: Term, beyond: Term | None = None) -> Reduction:
    """Unless another is given, the constant serves as the threshold too."""
    order, chosen = order_of(problem), (constant, beyond or constant)
    for x in chosen:
        if substitute(x, dict.fromkeys(order.parameters, ONE)).free:
            raise ValueError(f"the constant {x} depends on more than the statement allows")
        for moment in new_moments(problem, x):
            raise ValueError(f"the constant needs {moment}, and no hypothesis says that it exists")
    require_same_reading(order.bound, problem, {order.constant: constant}, problem)
    near = (*problem.assumptions, *near_the_limit(order, chosen[1]))
    bound = substitute(order.bound, {order.constant: constant})
    are_real = (call("member", x, REALS) for x in chosen if not x.is_number)
    conditions = {replace(problem, statement=is_real): "" for is_real in are_real}
    premises = bound.args[:1] if bound.op == "implies" else ()
    if order.limit:
        names = " and ".join(map(str, order.limit))
        conditions[approach(replace(problem, assumptions=problem.assumptions + premises))] = (
            f"the hypotheses were not shown to let {names} approach the limit"
        )
    # A conflict with the threshold, or with a premise about the constant, is that choice's fault.
    is_chosen = order.limit or (premises and order.constant in order.bound.args[0].free)
    verdicts = ["proved", *["follows"] * bool(problem.laws), *["vacuous"] * (not is_chosen)]
    carries = {verdict: verdict for verdict in verdicts}
    return Reduction(
        replace(problem, statement=bound, assumptions=near), carries, conditions, "rates"
    )


def along(problem: Problem, family: Family, start: int, which: int) -> Reduction:
    """From `start` on the family meets the hypotheses, and one comparison's ratio diverges."""
    order, values = order_of(problem), dict(family)
    if not order.comparisons or problem.laws:
        raise TypeError("a family refutes BigO, BigOmega or BigTheta, with no random variable")
    if not all(x.operator.is_variable and x.sort is value.sort for x, value in family):
        raise ValueError("a family gives each variable a value of its own kind")
    others = [member for member in problem.domains if member.args[0] not in values]
    free = unknowns(*values.values(), *(m.args[0] for m in others if m.args[0].op != "family"))
    if len(free) != 1 or (index := free[0]).op != "var":
        raise ValueError(
            "a family gives every variable in terms of one, which goes to infinity; "
            f"this one leaves {', '.join(sorted(map(str, free))) or 'none'} free"
        )
    for x in (x for x in unknowns(*order.parameters) if index in values.get(x, x).free):
        raise ValueError(f"the constant may depend on {x}, so a family must hold it fixed")

    def tends(term: Term, point: Term) -> Problem:
        limit = Term("limit", (substitute(term, values), index, INFINITY), "-")
        return Problem(eq(limit, point), (), ())

    inside = substitute(all_of(*problem.hypotheses, *near_the_limit(order, ONE)), values)
    admissible = Problem(inside, (call("member", index, span(start, INFINITY)),), ())
    conditions = [admissible, *(tends(x, point) for x, point in order.limit.items())]
    f, g = order.comparisons[which]
    ratio = tends(call("abs", call("mul", f, call("pow", g, -1))), INFINITY)
    return Reduction(ratio, {"proved": "refuted"}, dict.fromkeys(conditions, ""), "rates")


def approach(problem: Problem) -> Problem:
    """That from any point the limit can be approached, with the constant's parameters held fixed.

    Else the rate would say nothing. What is not arithmetic on numbers counts as one more variable,
    and a hypothesis that is no relation between numbers is left out.
    """
    order = order_of(problem)
    fixed = free_variables(*order.parameters)
    fixed += free_variables(*(law for x, law in problem.law_of.items() if x in fixed))
    facts = [f for f in conjuncts(*map(unfolded, problem.hypotheses)) if _is_about_numbers(f)]
    names: dict[Term, Term] = {}
    for term in subterms(*facts):
        is_mixed = term.op != "ite" and any(arg.sort is not Sort.NUMBER for arg in term.args)
        if term.sort is Sort.NUMBER and (term.op in _OPAQUE or term.bound or is_mixed):
            names[term] = fresh(f"y{len(names)}", *facts)
    facts = [substitute(fact, names) for fact in facts]
    far = fresh("N", *facts, *order.limit)
    moving = [x for x in order.limit if x not in fixed]
    for x in moving:
        linked = free_variables(*(fact for fact in facts if x in fact.free))
        moving += (y for y in linked if y not in moving and y not in fixed)
    claim = all_of(
        *(fact for fact in facts if fact.free.intersection(moving)), *near_the_limit(order, far)
    )
    for x in reversed(moving):
        claim = there_is(claim, x, REALS)
    return Problem(claim, (call("member", far, NATURALS),), tuple(facts))


def _is_about_numbers(formula: Term) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(_is_about_numbers, formula.args))
    return formula.op in (*RELATIONS, "member") and formula.args[0].sort is Sort.NUMBER
