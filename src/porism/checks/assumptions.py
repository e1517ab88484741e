"""What a step took for granted: its own assumptions, less definitions and consequences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy

from porism.checks.decisions import decide_once
from porism.checks.scope import bearing_on, names_in, scope_of
from porism.declare.statement import Statement
from porism.declare.tacit import existence, inhabited, tacit
from porism.language import And, Family
from porism.ledger.evidence import Covers
from porism.prover import typeset
from porism.prover.syntax.distributions import presupposed
from porism.prover.syntax.parsing import as_set
from porism.prover.syntax.substitution import membership, symbols_in

SECONDS = 10.0
_FLAGS = ("integer", "nonnegative", "nonpositive", "nonzero")

_EQUATION = re.compile(r"\s*(?:([^\W\d]\w*)\s*==?([^<>=≤≥]+)|Eq\(\s*([^\W\d]\w*)\s*,(.+)\)\s*)")


@dataclass(eq=False)
class Step:
    label: str
    conclusion: Any  # None if it is in words, or was not established
    assume: Sequence[Any]
    domains: Mapping[Any, Any]
    discharged: bool = False  # a later step used it, and had to meet its assumptions for that


class Assumed(NamedTuple):
    step: str
    latex: str


class Definition(NamedTuple):
    name: str
    value: Any
    equation: Any


def undischarged(claim: Statement, steps: Sequence[Step], lemmas: Sequence[Any]) -> list[Assumed]:
    """Each assumption once, at the first step that makes it. `lemmas` are known from the start."""
    audit = _Audit(claim, [lemma for lemma in lemmas if lemma is not None])
    found: dict[str, Assumed] = {}
    for step in steps:
        for latex in audit.open_in(step):
            found.setdefault(latex, Assumed(step.label, latex))
    return list(found.values())


def unspoken(claim: Statement, parts: Sequence[Any], domains: Mapping[Any, Any]) -> list[Any]:
    """What a step assumes of the claim's variables through its choice of objects alone."""
    own = {str(x): x for x in claim.variables}
    needs = [*tacit(*parts, *domains), *presupposed(*parts)]
    needs += (need for x, s in domains.items() if str(x) not in own for need in inhabited(s))
    granted = _granted(claim)
    needs = [need for need in needs if names_in(need) & set(own) and need not in granted]
    letters = _letters_of(claim)
    for x in sorted(symbols_in(*parts, *domains) - claim.variables, key=str):
        namesake = own.get(str(x), sympy.Symbol(str(x)) if str(x) in letters else None)
        if isinstance(x, Family) and isinstance(namesake, Family):
            needs += membership(x, namesake, x.domain)
        elif isinstance(x, sympy.Symbol) and isinstance(namesake, sympy.Symbol):
            needs += _flags_of(x, namesake)
    return needs


def _granted(claim: Statement) -> list[Any]:
    parts = (claim.conclusion, *claim.assumptions)
    return [*claim.assumptions, *tacit(*parts), *presupposed(*parts)]


def _flags_of(x: sympy.Symbol, namesake: sympy.Symbol) -> list[Any]:
    """As one assumption about the claim's symbol of that name."""
    plain = {flag: True for flag in _FLAGS if x.assumptions0.get(flag)}
    flags = membership(sympy.Symbol(x.name, **plain), namesake, sympy.Reals)[1:]
    return [And(*flags)] if len(flags) > 1 else flags


def _letters_of(claim: Statement) -> set[str]:
    prose = " ".join(part for part in (claim.conclusion, *claim.given) if isinstance(part, str))
    return names_in(" ".join(re.findall(r"\$+([^$]*)\$+", prose)))


class _Audit:
    def __init__(self, claim: Statement, known: list[Any]) -> None:
        self._claim, self._known = claim, known
        self._defined: dict[str, Definition] = {}
        self._taken = _letters_of(claim) | names_in(*claim.variables, *known)

    def open_in(self, step: Step) -> list[str]:
        own = {x: domain for x, domain in step.domains.items() if str(x) not in self._taken}
        definitions = [d for d in map(self._definition, step.assume) if d is not None]
        equations = [definition.equation for definition in definitions]
        others = [a for a in step.assume if a not in equations]
        if step.discharged and not definitions and (others or step.domains):
            return []

        # Whatever is assumed after all is counted once, and is then known within this step.
        left: list[Any] = []
        for assumption in (*self._narrowings(step), *others):
            if not self._follows(assumption, [*equations, *left], own):
                left.append(assumption)
        for definition in definitions:
            rest = [a for a in (*equations, *left) if definition.name not in names_in(a)]
            if not all(self._follows(n, rest, own) for n in _existence(definition, step.domains)):
                left.append(definition.equation)
                del self._defined[definition.name]

        if not (left or own) and step.conclusion is not None:
            self._known += [*equations, step.conclusion]
        domains = {**self._claim.domains, **step.domains}
        return [] if step.discharged else [_latex(a, domains) for a in left]

    def _definition(self, assumption: Any) -> Definition | None:
        """An equation that gives a new variable its one value, without a circle."""
        for name, value in _readings(assumption):
            if name in self._defined:
                if self._defined[name].equation == assumption:
                    return self._defined[name]
            elif name not in self._taken and name not in self._depends_on(value):
                self._defined[name] = Definition(name, value, assumption)
                return self._defined[name]
        return None

    def _depends_on(self, value: Any) -> set[str]:
        names = names_in(value)
        earlier = (self._defined[name].value for name in names if name in self._defined)
        return names.union(*map(self._depends_on, earlier))

    def _narrowings(self, step: Step) -> Iterator[Any]:
        """A domain for one of the claim's own variables is an assumption like any other."""
        for x, domain in step.domains.items():
            if str(x) in self._taken and not isinstance(x, sympy.MatrixSymbol):
                if isinstance(x, str) or isinstance(domain, str):
                    yield f"Contains({x}, {as_set(str(domain))})"
                else:
                    yield sympy.Contains(x, domain, evaluate=False)

    def _follows(self, goal: Any, given: Sequence[Any], domains: Mapping[Any, Any]) -> bool:
        facts = bearing_on([goal], [*_granted(self._claim), *self._known, *given])
        # A variable in [0, x] that the goal does not speak of must not show that x ≥ 0.
        domains = {x: s for x, s in domains.items() if str(x) in names_in(goal, *facts)}
        try:
            scope = scope_of(self._claim, Covers.STEP, [goal], facts, domains)
            if scope.plainly_has(goal):
                return True
            return decide_once(goal, scope.domains, scope.assumptions, SECONDS).verdict == "proved"
        except (TypeError, ValueError):  # steps that cannot be read together
            return False


def _readings(assumption: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(assumption, sympy.Eq):
        for side, other in (assumption.args, assumption.args[::-1]):
            if isinstance(side, sympy.Symbol | sympy.MatrixSymbol):
                yield str(side), other
    elif isinstance(assumption, str) and (match := _EQUATION.fullmatch(assumption)):
        yield match[1] or match[3], match[2] or match[4]


def _existence(definition: Definition, domains: Mapping[Any, Any]) -> list[Any]:
    """y = 1/x assumes that x is not 0, and a natural n = x/2 that x is even."""
    name, value, equation = definition
    domain = next((s for x, s in domains.items() if str(x) == name), sympy.Reals)
    if isinstance(value, str):
        return [f"Contains({value}, {as_set(str(domain))})"]
    if isinstance(value, sympy.MatrixExpr):
        return [existence(value)]
    symbol = next(x for x in symbols_in(equation) if str(x) == name)
    return membership(symbol, value, domain)


def _latex(assumption: Any, domains: Mapping[Any, Any]) -> str:
    try:
        return typeset(assumption, domains=domains)[0]
    except ValueError:  # it needs the step's other assumptions, which declare its matrices
        return str(sympy.latex(assumption))
