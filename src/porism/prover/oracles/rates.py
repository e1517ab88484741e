"""The plain statements that a rate comes to. Whatever is chosen, all of them must be proved."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sympy

from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.problem import Problem
from porism.prover.syntax.rates import Asymptotic
from porism.prover.syntax.substitution import membership, put, symbols_in
from porism.prover.terms.core import (
    CONNECTIVES,
    RELATIONS,
    Sort,
    Term,
    call,
    free_variables,
    fresh,
    substitute,
    subterms,
)
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.logic import NATURALS, REALS, all_of, conjuncts, le, lt, there_is

_OPAQUE = ("apply", "at", "expect", "probability", "any", "sample_mean")


class Asked(NamedTuple):
    statement: Any
    domains: Mapping[Any, Any]
    assume: Sequence[Any] = ()


class Rate(NamedTuple):
    """A rate under its hypotheses."""

    order: Asymptotic
    domains: Mapping[Any, Any]
    assume: Sequence[Any]

    @property
    def variables(self) -> list[Any]:
        found = symbols_in(self.order, *self.assume, *self.domains.values())
        named = {x.name for x in found}
        found |= {sympy.Symbol(str(x)) for x in self.domains if str(x) not in named}
        return sorted(found, key=str)

    def is_fixed(self, x: Any) -> bool:
        return str(x) in map(str, symbols_in(*self.order.parameters))

    def with_constant(self, constant: Any, beyond: Any) -> list[Asked]:
        """The rate holds if these do. The last is the bound itself."""
        chosen = dict.fromkeys(
            self.order.require_constant("constant", c) for c in (constant, beyond)
        )
        real = (sympy.Contains(c, sympy.Reals, evaluate=False) for c in chosen if not c.is_Rational)
        near = [*self.assume, *self.order.near_the_limit(beyond)]
        bound = Asked(self.order.with_constant(constant), self.domains, near)
        return [*(Asked(claim, self.domains, self.assume) for claim in real), bound]

    def completed(self, family: Mapping[Any, Any]) -> tuple[dict[Any, Any], Any]:
        """A value for every variable, and the one symbol that they are written in."""
        family = {x: sympy.sympify(value, strict=True) for x, value in family.items()}
        family = {x: x for x in self.variables if x not in family} | family
        free = sorted(symbols_in(*family.values()), key=str)
        if len(free) != 1 or not isinstance(free[0], sympy.Symbol):
            raise ValueError(
                "a family gives every variable in terms of one, which goes to infinity; "
                f"this one leaves {', '.join(map(str, free)) or 'none'} free"
            )
        for x, value in family.items():
            if self.is_fixed(x) and value.has(free[0]):
                raise ValueError(f"the constant may depend on {x}, so a family must hold it fixed")
        index = sympy.Symbol(free[0].name)  # The family may be written in a symbol with flags.
        return {x: value.xreplace({free[0]: index}) for x, value in family.items()}, index

    def along(self, family: Mapping[Any, Any], start: int, pair: tuple[Any, Any]) -> list[Asked]:
        """The rate fails if these hold: the family is admissible, and the pair's ratio diverges."""
        family, index = self.completed(family)
        sets = {str(x): domain for x, domain in self.domains.items()}
        conditions = [put(h, family) for h in (*self.assume, *self.order.near_the_limit(1))]
        for x, value in family.items():
            conditions += membership(x, value, put(sets.get(str(x), sympy.Reals), family))
        with sympy.evaluate(False):
            ratio = abs(put(pair[0], family) / put(pair[1], family))
            inside = sympy.And(*conditions)
        limits = [*((family[x], point) for x, point in self.order.limit.items()), (ratio, sympy.oo)]
        tends = (sympy.Eq(sympy.Limit(f, index, sympy.oo), p, evaluate=False) for f, p in limits)
        return [
            Asked(inside, {index: sympy.Range(start, sympy.oo)}),
            *(Asked(t, {}) for t in tends),
        ]


def approach(order: Asymptotic, plain: Problem) -> Problem:
    """That from any point the limit can be approached, with the constant's parameters held fixed.

    Else the rate would say nothing. What is not arithmetic on numbers counts as one more variable,
    and a hypothesis that is no relation between numbers is left out.
    """
    fixed = free_variables(
        *(Copier().read(x) for x in symbols_in(*order.parameters) if x.is_Symbol)
    )
    facts = [f for f in conjuncts(*map(unfolded, plain.hypotheses)) if _is_about_numbers(f)]
    names: dict[Term, Term] = {}
    for term in subterms(*facts):
        is_mixed = term.op != "ite" and any(arg.sort is not Sort.NUMBER for arg in term.args)
        if term.sort is Sort.NUMBER and (term.op in _OPAQUE or term.bound or is_mixed):
            names[term] = fresh(f"y{len(names)}", *facts)
    facts = [substitute(fact, names) for fact in facts]
    far, limits = fresh("N", *facts), {Copier().read(x): p for x, p in order.limit.items()}
    near = (
        le(far, x) if p is sympy.oo else all_of(lt(0, x), le(x * far, 1)) for x, p in limits.items()
    )
    moving = list(limits)
    for x in moving:
        linked = free_variables(*(fact for fact in facts if x in fact.free))
        moving += (y for y in linked if y not in moving and y not in fixed)
    claim = all_of(*(fact for fact in facts if fact.free.intersection(moving)), *near)
    for x in reversed(moving):
        claim = there_is(claim, x, REALS)
    return Problem(claim, (call("member", far, NATURALS),), tuple(facts))


def _is_about_numbers(formula: Term) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(_is_about_numbers, formula.args))
    return formula.op in (*RELATIONS, "member") and formula.args[0].sort is Sort.NUMBER
