"""Say in words where a statement fails, and why."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import acb, arb, ctx, fmpq

from porism.prover.bridges.recognising import Recognising
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.matrix_values import Matrix
from porism.prover.oracles.quantifiers import members
from porism.prover.oracles.ratios import canonical
from porism.prover.oracles.values import Undefined, Unknown, Value
from porism.prover.refute.goals import is_endless
from porism.prover.refute.judging import FAILURES
from porism.prover.terms.core import BINDERS, RELATIONS, ZERO, Term, add
from porism.prover.terms.definitions import unfold
from porism.prover.terms.logic import negate
from porism.prover.terms.shapes import difference
from porism.prover.terms.traversal import entry, substitute, transform

MAX_SHOWN_ENTRIES = 36


def at(point: Mapping[Term, Term]) -> str:
    values = (_family(x, v) if v.op == "table" else f"{x} = {v}" for x, v in point.items())
    return f"at {', '.join(values)}: " if point else ""


def why(statement: Term, point: Mapping[Term, Term]) -> str:
    """Why the statement fails at a point of closed terms, if evaluation can tell."""
    # A matrix, or a number in a plain formula, is easier to follow by its name.
    is_plain = all(x.op == "var" for x in point) and statement.ops.isdisjoint(BINDERS)
    named = {x for x, c in point.items() if x.op == "matrix" or (is_plain and c.is_number)}
    others = {x: value for x, value in point.items() if x not in named}
    with ctx.workprec(320):
        values = {substitute(x, others): Evaluator({}).value(point[x]) for x in named}
        formula, evaluator = substitute(statement, others), Recognising(values, hints=point)
        return explain(formula, evaluator) if evaluator.truth(formula) in FAILURES else ""


def explain(formula: Term, evaluator: Evaluator) -> str:
    try:
        match formula.op, formula.args:
            case "implies", (_, conclusion):
                return explain(conclusion, evaluator)
            case "and" | "or", parts:
                reasons = [explain(p, evaluator) for p in parts if evaluator.truth(p) in FAILURES]
                return (
                    "; ".join(reasons[: 1 if formula.op == "and" else 3])
                    or "the statement is False"
                )
            case "use", _:
                return explain(unfold(formula), evaluator)
            case "not", (Term(op="use") as use,):
                return explain(negate(unfold(use)), evaluator)
            case "forall", (body, x, _) if is_endless(formula) and x in evaluator.hints:
                hint = {x: evaluator.hints[x]}
                return f"for {at(hint)[3:-2]}, {explain(substitute(body, hint), evaluator)}"
            case "forall", (body, x, domain):
                for value in members(evaluator, domain) or ():
                    if (inner := evaluator.at(x, value)).truth(body) in FAILURES:
                        return f"for {x} = {_shown(value)}, {explain(body, inner)}"
            case "exists", (_, x, _):
                return f"there is no such {x}"
            case "mle" | "mlt", (lower, upper):
                gap = evaluator.value(difference(upper, lower))
                kind = "positive definite" if formula.op == "mlt" else "positive semidefinite"
                flaw = (
                    "symmetric" if any(x != 0 for x in (gap - gap.transpose()).entries()) else kind
                )
                return f"the larger side minus the smaller is {_shown(gap)}, which is not {flaw}"
            case "ne", (Term(op="det", args=(matrix,)), zero) if zero is ZERO:
                evaluator.value(matrix)
                return f"{_brief(matrix)} is singular"
            case op, _ if op in (*RELATIONS, "meq"):
                return _sides(formula, evaluator)
    except Undefined as error:
        return _why_undefined(error.args[0], evaluator)
    except Unknown:
        pass
    return f"{_brief(formula)} is false"


def _sides(relation: Term, evaluator: Evaluator) -> str:
    read = evaluator.value if relation.op in ("eq", "ne", "meq") else evaluator.real
    left, right = map(read, relation.args)
    if relation.name == "infinite":
        return f"one side is infinite and the other is {_shown(left)}"
    sides = [_shown(left), _shown(right)][:: -1 if relation.name == "flipped" else 1]
    text = f"the left side is {sides[0]} and the right side is {sides[1]}"
    if relation.op != "meq" and right - left != 0 and abs(right - left) * 10**6 < abs(left):
        text += f", apart by {_shown(abs(right - left))}"
    return text


def _why_undefined(term: Term, evaluator: Evaluator) -> str:
    if term.op == "undefined":
        return "one side has no value"
    if term.op in ("inverse", "root"):
        flaw = "singular" if term.op == "inverse" else "not positive semidefinite"
        return f"{_brief(term.args[0])} is {flaw}, so {_brief(term)} is undefined"
    with suppress(Undefined, Unknown):
        evaluator.value(term)
        return f"{_brief(term)} is not real"
    return f"{_brief(term)} is undefined"


def _brief(term: Term) -> str:
    return text if len(text := str(term)) <= 200 else text[:197] + "..."


def _shown(value: Value | Matrix) -> str:
    if hasattr(value, "tolist"):
        rows = ", ".join(f"[{', '.join(map(_shown, row))}]" for row in value.tolist())
        return f"[{rows}]" if value.nrows() * value.ncols() <= MAX_SHOWN_ENTRIES else "[...]"
    if isinstance(value, fmpq) and value.height_bits() < 40:
        return str(value)
    ball = value if isinstance(value, acb) else arb(value)
    return str(ball.mid().str(10, radius=False)).replace("j", "*I")


def _family(x: Term, table: Term) -> str:
    """Its entries, if a table lists them, and else its formula."""
    indices = []
    while table.op == "table":
        table, index, _ = table.args
        indices.append(index)
    if table.op == "recur" and (start := canonical(indices[0] - table.args[4])).is_whole:
        step, previous, k, initial, _ = table.args
        step = substitute(step, {previous: entry(x, indices[0]), k: indices[0] - start})
        step = transform(step, lambda node: add(*node.args) if node.op == "add" else node)
        return f"{x}({start}) = {initial} and {x}({indices[0] + 1}) = {step}"
    rows, others = list(_rows(table, indices)), table
    while others.op == "ite":
        others = others.args[2]
    if not rows or any(value.free for _, value in rows) or others.free:
        return f"{x}({', '.join(map(str, indices))}) = {table}"
    first = rows[0][0][0].value
    is_run = [place[0].value - first for place, _ in rows] == list(range(len(rows)))
    if len(indices) == 1 and is_run and len(rows) > 2:
        listed = f"{x}({first}..{rows[-1][0][0]}) = {', '.join(str(value) for _, value in rows)}"
    else:
        listed = ", ".join(f"{x}({', '.join(map(str, place))}) = {value}" for place, value in rows)
    return f"{listed} (elsewhere {others})"


def _rows(body: Term, indices: list[Term]) -> Iterator[tuple[tuple[Term, ...], Term]]:
    if not indices:
        yield (), body
    while indices and body.op == "ite":
        condition, then, body = body.args
        if condition.op != "eq" or condition.args[0] is not indices[0]:
            yield (indices[0],), indices[0]  # It is no plain list.
            return
        yield from (((condition.args[1], *at), v) for at, v in _rows(then, indices[1:]))
