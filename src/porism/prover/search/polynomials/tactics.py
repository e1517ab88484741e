"""The order in which certificates for an algebraic inequality are sought."""

from collections.abc import Iterator
from contextlib import suppress

from porism.prover.kernel.theorems import Theorem, Unproved, require
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.search.direct import directly
from porism.prover.search.polynomials.orders import Negative, by_ordering
from porism.prover.search.polynomials.rings import Ring
from porism.prover.search.polynomials.squares import by_squares
from porism.prover.search.polynomials.tangents import by_rational_bounds
from porism.prover.search.prover import Prover
from porism.prover.terms.core import ONE, Term, add, log, operands
from porism.prover.terms.logic import all_of, lt
from porism.prover.terms.traversal import substitute, subterms

HIGH_POWER = 10
SECONDS = 3.0
_ALGEBRAIC = {"num", "var", "add", "mul", "pow", "le", "lt"}


def is_algebraic(goal: Term) -> bool:
    exponents = (term.args[1] for term in subterms(goal) if term.op == "pow")
    is_plain = goal.ops <= _ALGEBRAIC and all(exponent.is_number for exponent in exponents)
    return goal.op in ("le", "lt") and is_plain and not has_high_power(goal)


def by_certificates(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    require((key := ("certificates", facts.formulas, goal)) not in prover.notes, "tried before")
    with budget.allow(SECONDS):
        with suppress(Unproved):
            return by_rational_bounds(_as_polynomial, prover, facts, goal)
        with suppress(Unproved):
            return _as_polynomial(prover, facts, goal, depth)
    budget.check()
    prover.notes[key] = True
    raise Unproved("no certificate was found")


def _as_polynomial(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    for method in (by_ordering, by_squares):
        try:
            return method(Ring(prover, facts, goal))
        except Unproved as failure:
            require(not isinstance(failure, Negative), "it is false")
    return directly(prover, facts, goal, 0)


def has_high_power(goal: Term) -> bool:
    return any(t.op == "pow" and abs(t.args[1].value) >= HIGH_POWER for t in subterms(goal))


def by_exponents(prover: Prover, facts: Facts, goal: Term, depth: int) -> Theorem:
    """Between the logarithms of two products, high powers are only coefficients."""
    sides = [list(_factors(side, ONE)) for side in goal.args]
    bases = list(dict.fromkeys(base for side in sides for base, _ in side if base.free))
    quick = prover.only(directly)

    def logarithmic(low: Term, high: Term) -> tuple[Term, Term]:
        logarithms = goal.with_args((log(low), log(high)))
        return all_of(lt(0, low), lt(0, high), logarithms), goal.with_args((low, high))

    def schema(*numbers: Term) -> tuple[Term, Term]:
        """The bases get names, or normal forms would multiply the powers out."""
        names = dict(zip(bases, numbers, strict=True))
        sums = (add(*(n * log(names.get(base, base)) for base, n in side)) for side in sides)
        premise, named = (
            all_of(*(lt(0, x) for x in numbers), goal.with_args(sums)),
            substitute(goal, names),
        )
        quick.by_schema(prover.no_facts.assuming(premise), logarithmic, named.args)
        return premise, named

    return quick.by_schema(facts, schema, bases)


def _factors(term: Term, exponent: Term) -> Iterator[tuple[Term, Term]]:
    for factor in operands("mul", term):
        if factor.op == "pow" and factor.args[1].is_number:
            yield from _factors(factor.args[0], exponent * factor.args[1])
        else:
            yield factor, exponent
