"""Treat sums, maxima and entries as plain numbers, so that the scalar tactics can work on them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from porism.prover.kernel import logic
from porism.prover.kernel.logic import has_value
from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.oracles.ratios import canonical
from porism.prover.oracles.renaming import standard
from porism.prover.search import direct
from porism.prover.search.direct import plain, quickly
from porism.prover.search.prover import Prover
from porism.prover.search.rearranging import by_exponentiating
from porism.prover.terms.core import FALSE, Term
from porism.prover.terms.logic import all_of, conjuncts, eq
from porism.prover.terms.traversal import fresh, substitute, subterms

ATOMS = frozenset({"apply", "sum", "product", "maxover"})


def atoms(*terms: Term) -> Iterator[Term]:
    """The outermost sums, products, maxima and entries."""
    for term in terms:
        if term.op in ATOMS:
            yield term
        elif term.ops & ATOMS:
            yield from atoms(*term.outside)


def as_numbers(prover: Prover, facts: Facts, goal: Term, seconds: float = 0.5) -> Theorem:
    """Prove the goal of any numbers that meet the facts, with a variable for each atom."""
    require(prover.samples.allow_so_far(facts, goal), "it fails at an instance")
    with suppress(Unproved):
        return quickly(prover, facts, goal)
    with suppress(Unproved):
        return by_exponentiating(prover, plain(prover, facts), goal, 0)
    facts = plain(prover, facts)
    known = facts.relevant(goal) if goal.free else facts.formulas
    known = [fact for fact in known if fact.op != "defined"]
    found = [
        t for t in dict.fromkeys(atoms(goal, *known)) if not logic.outstanding(facts, has_value(t))
    ]
    known = [fact for fact in known if set(atoms(fact)) <= {*found}]
    require(set(atoms(goal)) <= {*found}, "a sum is not known to be defined")
    known += (eq(a, b) for a, b in combinations(found, 2) if _spelling(a) is _spelling(b))
    variables = tuple(fresh(f"s{i}", goal, *facts.formulas) for i in range(len(found)))
    names = dict(zip(found, variables, strict=True))
    whole = (fact for fact in facts.formulas if fact.op == "integer" and fact.args[0].op == "var")
    premise, conclusion = all_of(*known, *whole), substitute(goal, names)
    is_transcendental = any(map(is_opaque, subterms(conclusion, substitute(premise, names))))
    with budget.allow(seconds):
        given = prover.no_facts.assuming(substitute(premise, names))
        require(prover.samples.allow(given, conclusion), "it fails for some numbers")
        if is_transcendental:
            prover.only(direct.by_stronger_lemmas).shows(given, conclusion)
        prover.prove(given, conclusion, 2 if is_transcendental and goal is not FALSE else 0)
        for fact in conjuncts(premise):
            quickly(prover, facts, fact)
        arguments = (substitute(premise, names), conclusion, variables, tuple(found))
        return prover.only(direct.by_one_round).apply(facts, logic.instance, *arguments)
    budget.check()
    raise Unproved("out of time")


def _spelling(atom: Term) -> Term:
    return atom.with_args(map(canonical, atom.args)) if atom.op == "apply" else standard(atom)
