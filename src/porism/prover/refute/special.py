"""Special cases of a goal, in which equations hold by construction and functions are simple."""

from collections.abc import Callable, Iterator, Sequence

from porism.prover.oracles import budget
from porism.prover.refute.goals import CALCULUS, Goal, is_endless
from porism.prover.refute.solving import linear_solution
from porism.prover.terms.core import BINDERS, Term, absolute, add, call, exp, ite, mul, variable
from porism.prover.terms.definedness import is_total
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import REALS, le
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import fresh, ordered, substitute, subterms, transform, unknowns

_RATIONAL = {"num", "var", "add", "mul", "apply", "abs", "max", "sum", "product", "maxover", "ite"}
_RATIONAL |= {"lt", "le", "eq", "ne", "and", "or", "floor", "pow"}

# Simple functions, as their parts. Each part gets a coefficient that the search may choose.
_SHAPES: tuple[Callable[[Term], Sequence[Term]], ...] = (
    lambda u: [u],
    lambda u: [u, u**2],
    lambda u: [u, absolute(u)],
    lambda u: [1 / (1 + absolute(u))],
    lambda u: [exp(u), exp(-u)],
    lambda u: [u, u**2, u**3],
)
# Of the usual functional equations. Each takes one coefficient.
_SOLUTIONS: tuple[Callable[[Term, Term], Term], ...] = (
    lambda c, u: c * u,
    lambda c, u: exp(c * u),
    lambda c, u: c * u**2,
    lambda c, u: c,
)


def special_cases(goal: Goal) -> Iterator[Goal]:
    """With tables for all families, and then with simple formulas for those that ask for it."""
    goal = without_definitions(goal)
    inside = (node for node in goal.nodes if node.op in CALCULUS)
    smooth = {x for node in inside for x in node.free if x.op == "family"}
    functions = ordered(smooth | _functions(goal))
    if not smooth:
        yield goal
    endless = subterms(*filter(is_endless, goal.constraints), inside=True)
    for solution in _SOLUTIONS if functions and any(n.op == "eq" for n in endless) else ():
        yield goal.given({f: _solution(f, solution) for f in functions})
    for shape in _SHAPES if functions else ():
        yield goal.given({f: _simple_function(f, shape) for f in functions})


def without_definitions(goal: Goal) -> Goal:
    """Each equation that can be solved takes a variable away."""
    for hypothesis in goal.hypotheses:
        for x, value in (*_solved(goal, hypothesis), *_family_solved(hypothesis)):
            return without_definitions(goal.given({x: value}, without=[hypothesis]))
    return goal


def _functions(goal: Goal) -> set[Term]:
    """The families that are read at infinitely many places, but not for their domain alone."""
    nodes = subterms(*map(unfolded, (*goal.constraints, goal.statement)), inside=True)
    endless = (node for node in nodes if is_endless(node) or _is_series(node))
    reads = ((node, use) for node in endless for use in subterms(node, inside=True))
    found = {use.family for node, use in reads if use.op == "apply" and node.args[1] in use.free}
    return found.intersection(goal.variables) - goal.integers


def _is_series(term: Term) -> bool:
    return term.op in ("sum", "product") and any("oo" in end.ops for end in term.outside)


def _simple_function(f: Term, shape: Callable[[Term], Sequence[Term]]) -> Term:
    places = _places(f)
    parts = [mul(), *(part for u in places for part in shape(u))]
    parts += [mul(*places)] if len(places) > 1 else []
    return _tabled(f, add(*(variable(f"{f.name}#{at}") * part for at, part in enumerate(parts))))


def _solution(f: Term, solution: Callable[[Term, Term], Term]) -> Term:
    return _tabled(f, solution(variable(f"{f.name}#0"), add(*_places(f))))


def _places(f: Term) -> list[Term]:
    return [variable(f"u{at + 1}" if f.value > 1 else "u") for at in range(int(f.value))]


def _tabled(f: Term, formula: Term) -> Term:
    for u in reversed(_places(f)):
        formula = call("table", formula, u, REALS)
    return formula


def _solved(goal: Goal, equation: Term) -> Iterator[tuple[Term, Term]]:
    if equation.op not in ("eq", "meq"):
        return
    reals = [x for x in unknowns(equation) if x.op in ("var", "matrix") and x not in goal.integers]
    for x, value in (equation.args, equation.args[::-1]):
        if x in reals and x not in value.free:
            yield x, value
    is_plain = equation.ops.isdisjoint({*BINDERS, "apply", "use"}) and not has_matrices(equation)
    for x in reversed(reals) if is_plain and equation.size < 200 else ():
        solution = None
        with budget.allow(0.2):
            solution = linear_solution(equation.args[0] - equation.args[1], x)
        if solution and solution[0].is_number and x not in solution[1].free:
            yield x, solution[1]


def _family_solved(hypothesis: Term) -> Iterator[tuple[Term, Term]]:
    """For all t, a(t + c) is a formula, perhaps of a(t + c − 1): then that defines a.

    Over a finite range that is left to the search, unless the entries would be irrational.
    """
    if hypothesis.op != "forall" or hypothesis.args[0].op != "eq" or hypothesis.args[1].args:
        return
    equation, t, domain = hypothesis.args
    roots = (n for n in subterms(equation, inside=True) if n.op == "pow" and not n.args[1].is_whole)
    if equation.ops <= _RATIONAL and not any(roots) and not is_endless(hypothesis):
        return
    first = {"Naturals": 1, "Naturals0": 0}.get(domain.name)
    if domain.op == "range" and domain.args[0].is_whole:
        first = int(domain.args[0].value)
    for left, right in (equation.args, equation.args[::-1]):
        if left.op != "apply" or len(left.args) > 1 or (shift := _shift(left, t)) is None:
            continue
        a, earlier = left.family, [n for n in subterms(right, inside=True) if n.name == left.name]
        if a not in right.free:
            # A family needs a value at every index.
            padded = right if first is None or is_total(right) else ite(le(first, t), right, 0)
            yield a, call("table", substitute(padded, {t: t - shift} if shift else {}), t, REALS)
        elif first is not None and all(
            n.op == "apply" and _shift(n, t) == shift - 1 for n in earlier
        ):
            yield a, _recursion(a, right, t, first, first + shift - 1)


def _shift(use: Term, t: Term) -> int | None:
    """The c in a(t + c)."""
    rest = substitute(use.args[0], {t: mul(0)})
    shift = transform(rest, lambda node: add(*node.args) if node.op == "add" else node)
    is_shift = use.args[0] is t or (use.args[0].op == "add" and use.args[0].args.count(t) == 1)
    return int(shift.value) if is_shift and shift.is_whole else None


def _recursion(a: Term, step: Term, t: Term, first: int, start: int) -> Term:
    previous = fresh("previous", step)
    step = transform(
        step, lambda node: previous if node.op == "apply" and node.family is a else node
    )
    steps = call(
        "recur", substitute(step, {t: t + first}), previous, t, variable(f"{a}#0"), t - start
    )
    return call("table", steps, t, REALS)
