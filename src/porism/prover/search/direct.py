"""The tactics that settle a goal at once: evaluation, normal forms, z3 and intervals."""

from contextlib import suppress
from math import inf

from porism.prover.bridges.from_z3 import point_of
from porism.prover.kernel import arithmetic, logic
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts, Method
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.oracles.smt import Strategy
from porism.prover.search.bisection import by_bisection
from porism.prover.search.prover import THOROUGH_PATIENCE, Prover, once
from porism.prover.terms.core import FALSE, QUANTIFIERS, TRUE, Term
from porism.prover.terms.traversal import subterms

AS_WRITTEN = Method(level=-1)
GLANCE = 0.015  # seconds


def by_evaluation(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """The theorem needs no facts, and so serves every later goal."""
    require((key := ("evaluated", goal)) not in prover.notes, "tried before")
    prover.notes[key] = True
    return prover.apply(prover.no_facts, arithmetic.evaluation, goal)


@once
def directly(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    core, normal = arithmetic.core_of(facts, goal)[0], None
    with budget.allow(10 * prover.patience):
        normal = facts.expanded.formula(core)
    if normal is TRUE:
        return prover.apply(facts, arithmetic.normal_forms, goal)
    if normal is FALSE and goal is not FALSE:  # Only a conflict among the facts can prove it.
        directly(prover, facts, FALSE, 0)
        return prover.apply(facts, logic.cases, goal)
    with suppress(Unproved):
        return by_solver(prover, facts, goal, level=0)
    require(prover.samples.allow(facts, goal), "false at a sample")
    with suppress(Unproved):
        return by_bisection(prover, facts, goal, 30)
    present = subterms(goal, *(facts.relevant(goal) if goal.free else facts.formulas))
    if any(map(is_opaque, present)):
        with suppress(Unproved):
            return by_solver(prover, facts, goal, level=1)
    return by_bisection(prover, facts, goal, 100_000)


def at_once(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """One short question to z3, for a polynomial goal."""
    core = arithmetic.core_of(facts, goal)[0]
    if core.op == "eq" and facts.plain.formula(core) is TRUE:
        return prover.apply(facts, arithmetic.normal_forms, goal)
    require(_suffices_as_written(facts, core, prover.patience / 2), "z3 does not show it")
    return prover.apply(facts, arithmetic.solver, goal, *AS_WRITTEN)


def plain(prover: Prover, facts: Facts) -> Facts:
    return prover.no_facts.assuming(*(f for f in facts.formulas if not f.ops & QUANTIFIERS))


def quickly(prover: Prover, facts: Facts, goal: Term) -> Theorem:
    """By normal forms, or one round of z3."""
    return prover.only(by_one_round).prove(plain(prover, facts), goal)


def by_one_round(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    with suppress(Unproved):
        return at_once(prover, facts, goal, depth)
    return by_solver(prover, facts, goal, level=0)


def evident(prover: Prover, facts: Facts, goal: Term) -> bool:
    with suppress(Unproved):
        return bool(quickly(prover, facts, goal))
    return False


def has_real_quantifier(*formulas: Term) -> bool:
    quantified = (t for t in subterms(*formulas, inside=True) if t.op in QUANTIFIERS)
    return any(
        t.args[1].op == "var" and t.args[2].op != "range" and "apply" not in t.ops
        for t in quantified
    )


def by_eliminating_quantifiers(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """z3 decides any nesting of them, over polynomials in real variables."""
    method = Method(level=-1, strategy="quantified")
    require(
        _settles(prover, facts, arithmetic.core_of(facts, goal)[0], method), "z3 does not show it"
    )
    return prover.apply(facts, arithmetic.solver, goal, *method)


def by_plain_solver(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    return by_solver(prover, facts, goal, level=0)


def by_stronger_lemmas(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    return by_solver(prover, facts, goal, level=2)


def by_solver(prover: Prover, facts: Facts, goal: Term, level: int) -> Theorem:
    core = arithmetic.core_of(facts, goal)[0]
    strategies: list[Strategy] = ["nlsat", "core"]
    strategies += ["shuffled"] if prover.patience > THOROUGH_PATIENCE else []
    if level == 0 and any(
        formula.ops & {"integer", "floor"} for formula in (goal, *facts.formulas)
    ):
        strategies.append("integers")
    for expand in (True, False):
        if facts.settled_by(core) or (not expand and _forms_agree(facts, core)):
            break
        any(_settles(prover, facts, core, Method(expand, level, way)) for way in strategies)
    if (method := facts.settled_by(core)) is None:
        raise Unproved("z3 does not show it")
    if method.expand and not method.level and _suffices_as_written(facts, core, GLANCE):
        method = AS_WRITTEN  # It trusts less, and is checked again in a third of the time.
    return prover.apply(facts, arithmetic.solver, goal, *method)


def _suffices_as_written(facts: Facts, core: Term, seconds: float) -> bool:
    return facts.ask(core, AS_WRITTEN, seconds).status == "unsat"


def _settles(prover: Prover, facts: Facts, core: Term, method: Method) -> bool:
    question = (
        "z3",
        facts.formulas,
        core,
        *method[:2],
        method.strategy in ("integers", "quantified"),
    )
    keys = (question, (*question, method.strategy))
    if max(prover.notes.get(key, 0) for key in keys) >= prover.patience:
        return False
    with budget.allow(20 * prover.patience):
        answer = facts.ask(core, method, prover.patience)
        if answer.status == "unsat":
            return True
        if answer.status == "sat":
            prover.notes[question] = inf
            prover.suspects.append(lambda: point_of(answer))
    budget.check()
    prover.notes[keys[1]] = prover.patience
    return False


def _forms_agree(facts: Facts, goal: Term) -> bool:
    with budget.allow(0.1):
        formulas = (goal, *facts.relevant(goal))
        return all(facts.plain.formula(f) is facts.expanded.formula(f) for f in formulas)
    return False
