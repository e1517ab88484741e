"""The plain statements that a rate comes to, for any choice of a constant or a family."""

from dataclasses import replace

from porism.prover.oracles.approach import approach, near_the_limit, order_of
from porism.prover.oracles.chance.problems import new_moments
from porism.prover.oracles.readings import require_same_reading
from porism.prover.oracles.reductions import Reduction
from porism.prover.terms.core import INFINITY, ONE, Term, call
from porism.prover.terms.definitions import premises_of
from porism.prover.terms.logic import REALS, all_of, eq, span
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import substitute, unknowns

Family = tuple[tuple[Term, Term], ...]  # a value for each variable, in terms of one that grows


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
    if order.limit:
        names = " and ".join(map(str, order.limit))
        conditions[approach(problem, constant)] = (
            f"the hypotheses were not shown to let {names} approach the limit"
        )
    # A conflict with the threshold, or with a premise about the constant, is that choice's fault.
    is_chosen = order.limit or order.constant in unknowns(*premises_of(order.bound))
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
