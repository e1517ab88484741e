"""The hypotheses in force at one step of an argument."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from porism.checks.points import text_of
from porism.declare.statement import Statement
from porism.declare.tacit import tacit
from porism.language import Family
from porism.ledger.evidence import Covers
from porism.prover.syntax.distributions import presupposed
from porism.prover.syntax.letters import spellings_in
from porism.prover.syntax.substitution import symbols_in

# Deciding this asks only whether the hypotheses can be met.
NOTHING = sympy.Eq(0, 0, evaluate=False)


@dataclass(frozen=True)
class Scope:
    assumptions: tuple[Any, ...]
    domains: Mapping[Any, Any]  # keyed by symbols, so that their flags go along

    def assuming(self, *more: Any) -> "Scope":
        return dataclasses.replace(
            self, assumptions=tuple(dict.fromkeys([*self.assumptions, *more]))
        )

    def plainly_has(self, condition: Any) -> bool:
        """Whether the condition is in force word for word, or only says that a variable is one."""
        if condition in self.assumptions:
            return True
        if isinstance(condition, sympy.Contains):
            value, domain = condition.args
            if value in self.domains and self.domains[value] == domain:
                return True
            return bool(domain == sympy.Reals and self._is_real_polynomial(value))
        return False

    def _is_real_polynomial(self, value: Any) -> bool:
        if value.is_Symbol:
            domain = self.domains.get(value)
            return domain is not None and domain.is_subset(sympy.Reals) is True
        is_power = value.is_Pow and value.exp.is_Integer and value.exp > 0
        is_compound = value.is_Add or value.is_Mul or is_power
        return value.is_Rational or (is_compound and all(map(self._is_real_polynomial, value.args)))


def scope_of(
    claim: Statement,
    reach: Covers,
    parts: Sequence[Any],
    assume: Iterable[Any] = (),
    domains: Mapping[Any, Any] | None = None,
    *,
    borrowed: Sequence[Any] = (),
) -> Scope:
    """A step's own hypotheses, and those of the claim that bear on it or on what it `borrowed`."""
    if isinstance(assume, str):
        raise TypeError("assume= takes a list")
    assume, domains = list(assume), domains or {}
    own_parts = [*parts, *assume, *domains.values()]
    inherited = claim.assumptions if reach is not Covers.ANALOGUE else []
    if reach is Covers.STEP:
        inherited = bearing_on([*own_parts, *borrowed], inherited)
    names = names_in(*own_parts, *borrowed, *inherited)
    known = {str(symbol): domain for symbol, domain in claim.domains.items()}
    own = {str(symbol): domain for symbol, domain in domains.items()}
    if reach is Covers.INSTANCE:  # a special case may narrow a domain, never widen it
        for name in (name for name, domain in own.items() if isinstance(domain, str)):
            raise TypeError(f"in an instance, give the domain of {name} as a sympy set")
        own = {name: known.get(name, domain) & domain for name, domain in own.items()}
    if reach is Covers.STATEMENT:
        names |= set(known)
    sets = {name: domain for name, domain in known.items() if name in names} | own

    # In a string the claim's letters are its variables, even those that sympy calls constants.
    spelt = names_in(*(part for part in own_parts if isinstance(part, str)))
    mentioned = symbols_in(*own_parts, *inherited)
    spelt -= set(map(str, [*mentioned, *domains]))
    mentioned |= {x for x in claim.variables if isinstance(x, sympy.Symbol) and x.name in spelt}
    symbols = {str(x): x for x in (*symbols_in(*borrowed), *claim.domains, *domains, *mentioned)}
    symbols = {n: x for n, x in symbols.items() if isinstance(x, sympy.Basic)}
    random = {name for name, x in symbols.items() if hasattr(x, "pspace")}
    merged = {n if n in random else symbols.get(n, sympy.Symbol(n)): s for n, s in sets.items()}
    for x in sorted(mentioned | symbols_in(*borrowed), key=text_of):
        if isinstance(x, sympy.Symbol) and x.name not in sets:
            merged[x] = sympy.Complexes if x.is_complex and not x.is_real else sympy.Reals
    for matrix in mentioned - set(merged):
        for size in getattr(matrix, "shape", ()):
            if size.is_Symbol and merged[size] == sympy.Reals:
                merged[size] = sympy.Naturals
    scope = Scope((), merged).assuming(*inherited, *assume, *presupposed(*own_parts, *inherited))
    unsaid = [*tacit(*own_parts, *inherited, *merged), *_implied(claim, reach, names)]
    return scope.assuming(*(need for need in unsaid if not scope.plainly_has(need)))


def _implied(claim: Statement, reach: Covers, names: set[str]) -> list[Any]:
    """What the claim's own objects say of these names, for a step that may not mention them."""
    needs = [] if reach is Covers.ANALOGUE else tacit(claim.conclusion, *claim.assumptions)
    if reach is not Covers.STEP:
        return needs
    # A step on the number n alone may be used at values that are no size of a matrix.
    needs = [n for n in needs if not (n.args[0].is_Symbol and n.args[1] == sympy.Naturals)]
    return [need for need in needs if names_in(need) <= names]


def names_in(*parts: Any) -> set[str]:
    names = set(map(text_of, symbols_in(*parts)))
    for part in parts:
        if isinstance(part, str):
            names |= spellings_in(part)
        elif isinstance(part, sympy.Basic):
            names |= {applied.name for applied in part.atoms(AppliedUndef)}
    return names


def bearing_on(parts: Sequence[Any], hypotheses: Sequence[Any]) -> list[Any]:
    """The hypotheses that share a symbol with the parts, directly or through one another.

    A step on numbers alone leaves out those on families, which would only slow the prover.
    """
    names = names_in(*parts)
    families = {str(x) for x in symbols_in(*parts, *hypotheses) if isinstance(x, Family)}
    if not names & families:
        hypotheses = [h for h in hypotheses if not names_in(h) & families]
    while True:
        linked = [hypothesis for hypothesis in hypotheses if names_in(hypothesis) & names]
        reached = names | names_in(*linked)
        if reached == names:
            return linked
        names = reached
