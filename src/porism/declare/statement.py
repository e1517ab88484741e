"""A conclusion with its hypotheses: the one object that is both printed and checked."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import sympy
from sympy.logic.boolalg import Boolean, BooleanAtom
from sympy.matrices.expressions import MatrixSet

from porism.declare import slips
from porism.declare.prose import FORMULA_MACRO, mentions_formula, with_formula
from porism.ledger.records import Form
from porism.prover.syntax.naming import Explained, definitions_in
from porism.prover.syntax.problem import read_problem
from porism.prover.syntax.substitution import symbols_in
from porism.prover.terms.problems import Problem

States: TypeAlias = str | Boolean | Callable[[Any], str | Boolean]


@dataclass(frozen=True, kw_only=True)
class Statement:
    states: States
    formula: sympy.Basic | None
    given: tuple[str | Boolean, ...]
    domains: Mapping[Any, sympy.Set]
    form: Form

    def __post_init__(self) -> None:
        """Give each matrix its shape as a domain, which a step in a string can then inherit."""
        parts = [self.formula, *self.given]
        with suppress(Exception):  # `validate` or the check meets it again, and reports it
            parts.append(self.conclusion)
        formal = sympy.Tuple(*(part for part in parts if isinstance(part, sympy.Basic)))
        matrices = sorted(formal.atoms(sympy.MatrixSymbol), key=str)
        shapes = {x: MatrixSet(*x.shape, sympy.Reals) for x in matrices}
        object.__setattr__(self, "domains", shapes | dict(self.domains))

    def validate(self) -> None:
        for hypothesis in self.given:
            if not _is_sentence(hypothesis):
                raise TypeError(_not_a_relation("a hypothesis", hypothesis))
            slips.require_no_formula_in_a_string(hypothesis)
        for symbol, domain in self.domains.items():
            if not (
                isinstance(symbol, sympy.Symbol | sympy.MatrixSymbol)
                and isinstance(domain, sympy.Set)
            ):
                raise TypeError(f"domains maps symbols to sympy sets, not {symbol!r} to {domain!r}")
        prints_formula = callable(self.states) or mentions_formula(str(self.states))
        if prints_formula and self.formula is None:
            raise ValueError("the statement refers to a formula, but formula= is missing")
        if self.formula is not None and not prints_formula:
            raise ValueError(
                "the statement must show the formula that is checked: make states= a function of "
                f"it, or put {FORMULA_MACRO} in its prose"
            )
        conclusion = self.conclusion
        if not _is_sentence(conclusion):
            raise TypeError(_not_a_relation("the conclusion", conclusion))
        slips.require_no_stray_index(conclusion, self.assumptions, self.domains)
        if isinstance(conclusion, BooleanAtom):
            raise ValueError(
                f"sympy reduced the conclusion to {conclusion} before any check saw it: "
                "build it with evaluate=False, from symbols without flags, and with "
                "porism.matrices.inverse for the inverse of a matrix"
            )

    @cached_property
    def conclusion(self) -> str | Boolean:
        if callable(self.states):
            return self.states(self.formula)
        if isinstance(self.states, str) and self.formula is not None:
            return with_formula(self.states, self.formula)
        return self.states

    @property
    def assumptions(self) -> list[Boolean]:
        """The hypotheses that a machine can read."""
        return [hypothesis for hypothesis in self.given if not isinstance(hypothesis, str)]

    @cached_property
    def variables(self) -> set[Any]:
        return symbols_in(self.conclusion, self.formula, *self.given, *self.domains)

    @property
    def definitions(self) -> list[Explained]:
        return definitions_in(self.conclusion, self.formula, *self.given)

    @property
    def is_formal(self) -> bool:
        return not any(isinstance(part, str) for part in (self.conclusion, *self.given))

    @cached_property
    def problem(self) -> Problem:
        """A formal claim as terms: what is printed, exported to Coq, and said to be proved."""
        return read_problem(self.conclusion, self.domains, self.assumptions)

    @cached_property
    def as_prose(self) -> tuple[str, list[str]]:
        """The conclusion and the hypotheses for the report, symbols' own flags among them."""
        from porism.prover import typeset

        conclusion = self.conclusion
        subject = conclusion
        if isinstance(conclusion, str):
            # Typeset for its symbols' flags alone, which are hypotheses like any other.
            symbols = sorted(getattr(self.formula, "free_symbols", ()), key=str)
            scalars = [symbol for symbol in symbols if isinstance(symbol, sympy.Symbol)]
            subject = sympy.Eq(sympy.Add(*scalars), 0, evaluate=False) if scalars else None
        latex, formal = typeset(subject, domains=self.domains, assume=self.assumptions)
        hypotheses = [h for h in self.given if isinstance(h, str)] + [f"${h}$" for h in formal]
        if isinstance(conclusion, str):
            return conclusion, hypotheses
        opening = "For some values that meet the hypotheses: " if self.form == "existence" else ""
        return f"{opening}$${latex}$$", hypotheses


def _is_sentence(part: object) -> bool:
    return isinstance(part, str | Boolean) and not isinstance(part, sympy.Symbol)


def _not_a_relation(what: str, found: object) -> str:
    hint = " (== compares expressions in Python: use sympy.Eq)" if isinstance(found, bool) else ""
    return f"{what} must be prose or a sympy relation, not {found!r}{hint}"
