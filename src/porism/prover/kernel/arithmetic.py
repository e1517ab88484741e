"""The rules that ask an oracle: normal forms, z3, intervals and evaluation."""

from collections import deque
from itertools import product
from math import inf, isfinite

from flint import fmpq

from porism.prover.kernel.logic import has_value, in_turn, outstanding
from porism.prover.kernel.theorems import Inference, Need, Unproved, require, rule
from porism.prover.oracles import budget, smt
from porism.prover.oracles.boxes import bounding_box, halves, truth_on
from porism.prover.oracles.evaluation import Evaluator, truth
from porism.prover.oracles.facts import Facts, Method
from porism.prover.oracles.intervals import EVERYTHING, Box
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.oracles.ratios import factored
from porism.prover.oracles.values import Truth
from porism.prover.terms.core import CONNECTIVES, RELATIONS, TRUE, Term, call, number
from porism.prover.terms.logic import all_of, eq
from porism.prover.terms.traversal import ordered, subterms

MAX_STEPS = 500_000
_ARITHMETIC = {"num", "var", "add", "mul", "integer", *CONNECTIVES, *RELATIONS}


class FailsAt(Unproved):
    """The point may be a counterexample."""

    def __init__(self, point: dict[Term, Term]) -> None:
        self.point = point


def core_of(facts: Facts, goal: Term) -> tuple[Term, list[Need]]:
    """What an oracle must show to be nowhere false, and the needs that then make the goal true."""
    *conditions, last = outstanding(facts, goal) or [TRUE]
    return last, in_turn(*conditions)


def _is_rational(node: Term) -> bool:
    return node.op in _ARITHMETIC or (node.op == "pow" and node.args[1].is_whole)


def _algebra(facts: Facts, term: Term, *, asks_z3: bool) -> list[str]:
    """The oracles behind a question to z3 or a normal form, which may ask z3 for signs."""
    nodes = subterms(term)
    divides = any(node.op == "pow" and node.args[1].value < 0 for node in nodes)
    if not (asks_z3 or divides or "integer" in term.ops) and all(map(_is_rational, nodes)):
        return ["flint"]
    has_atoms = any(map(is_opaque, subterms(term, *facts.formulas)))
    return ["flint", "z3", *(["lemmas", "arb"] if has_atoms else [])]


@rule("normal forms")
def normal_forms(facts: Facts, goal: Term) -> Inference:
    core, needs = core_of(facts, goal)
    require(facts.expanded.formula(core) is TRUE, "the normal forms differ")
    return Inference(goal, needs, trusts=_algebra(facts, core, asks_z3=False))


@rule("normal forms")
def normalised(facts: Facts, term: Term) -> Inference:
    trusts = _algebra(facts, term, asks_z3=False)
    return Inference(eq(term, facts.normal(term)), [Need(has_value(term))], trusts=trusts)


@rule("factors")
def factorised(facts: Facts, term: Term) -> Inference:
    constant, factors = factored(term)
    value = Term("mul", [number(constant), *(call("pow", *factor) for factor in factors)])
    return Inference(eq(term, value), [Need(has_value(term))], trusts=["flint"])


@rule("a certificate of positivity")
def positivity(facts: Facts, goal: Term, multiplier: Term, certificate: Term) -> Inference:
    """The certificate is, say, a sum of squares, whose sign needs no solver."""
    require(goal.op in ("le", "lt"), "no inequality")
    gap = call("add", goal.args[1], call("mul", -1, goal.args[0]))
    signs = call("lt", 0, multiplier), call(goal.op, 0, certificate)
    return Inference(goal, [*map(Need, signs), Need(eq(call("mul", multiplier, gap), certificate))])


@rule("z3")
def solver(facts: Facts, goal: Term, expand: bool, level: int, strategy: smt.Strategy) -> Inference:
    core, needs = core_of(facts, goal)
    answer = facts.ask(core, Method(expand, level, strategy), inf)
    require(answer.status == "unsat", "z3 does not show it")
    return Inference(
        goal, needs, trusts=["z3"] if level < 0 else _algebra(facts, core, asks_z3=True)
    )


def whole_box(facts: Facts, goal: Term) -> Box:
    variables = (x for x in ordered(goal.free) if x.op == "var")
    return {x: bounding_box(facts).get(x, EVERYTHING) for x in variables}


@rule("interval arithmetic")
def intervals(facts: Facts, goal: Term, cuts: tuple[tuple[Term, float] | None, ...]) -> Inference:
    """Each box in turn is cut in two or, where `cuts` has None, is settled as it is."""
    core, needs = core_of(facts, goal)
    require(core.op in RELATIONS, "intervals settle one relation")
    pending = deque([whole_box(facts, core)])
    for cut in cuts:
        budget.check()
        require(pending, "there are more cuts than boxes")
        box = pending.popleft()
        if cut is None:
            require(truth_on(box, facts, core), "a box is not settled")
        else:
            require(cut[0] in box and isfinite(cut[1]), "no cut of this box")
            pending += halves(facts, box, *cut)
    require(not pending, "boxes are left over")
    return Inference(goal, needs, trusts=["flint", "arb"])


@rule("enumeration")
def enumeration(facts: Facts, goal: Term) -> Inference:
    """The goal is true at each of the finitely many integer points that the facts allow."""
    box = whole_box(facts, goal)
    is_finite = all(facts.is_integer(x) and isfinite(high - low) for x, (low, high) in box.items())
    require(is_finite and box.keys() == goal.free, "the points are not finitely many")
    allowed = all_of(*(fact for fact in facts.formulas if fact.free <= goal.free))
    for point in product(*(range(int(low), int(high) + 1) for low, high in box.values())):
        budget.check()
        at = Evaluator(dict(zip(box, map(fmpq, point), strict=True)))
        if at.truth(allowed) is not Truth.FALSE and at.truth(goal) is not Truth.TRUE:
            raise FailsAt(dict(zip(box, map(number, point), strict=True)))
    return Inference(goal, trusts=["flint", "arb"])


@rule("evaluation")
def evaluation(facts: Facts, goal: Term, hints: tuple[tuple[Term, Term], ...] = ()) -> Inference:
    """`hints` are values to try for the variables of quantifiers."""
    require(not goal.free, "the formula has variables")
    require(truth(goal, dict(hints), MAX_STEPS) is Truth.TRUE, "it does not evaluate to True")
    is_rational = all(map(_is_rational, subterms(goal)))
    return Inference(goal, trusts=["flint"] if is_rational else ["flint", "arb"])
