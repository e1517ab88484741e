"""A file of statements: the definitions that they use, then each with its instance."""

import re
import textwrap
from collections.abc import Sequence

from porism.prover.syntax.coq import pieces as coq
from porism.prover.syntax.coq.exporter import Exporter
from porism.prover.syntax.coq.pieces import Piece
from porism.prover.syntax.coq.types import Scope, Type, apart, binders_of, type_of
from porism.prover.terms.core import Term
from porism.prover.terms.definitions import notions
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import unknowns

_OPENING = """\
From Coq Require Import Arith Reals.
From Porism Require Import Prelude.
Local Open Scope R_scope.
"""
_NAME = re.compile(r"[\w']+")


class Specification:
    def __init__(self) -> None:
        self._exporter = Exporter()
        self._statements: dict[str, str] = {}  # by name

    def state(self, name: str, problem: Problem, *, exists: bool = False) -> tuple[str, str]:
        """Add a statement. Returns its name, and that of the proposition that it is not vacuous.

        Raises ValueError if it uses something that the prelude lacks.
        """
        exporter, parts = self._exporter, (problem.statement, *problem.hypotheses)
        for notion in notions(*parts):  # before a variable can take the name
            exporter.names.of(notion.term, notion.name)
        scope: dict[Term, Type] = {}
        for x in sorted(unknowns(*parts), key=lambda x: (x.op == "family", x.name)):
            domains = [member.args[1] for member in problem.domains if member.args[0] is x]
            scope[x] = type_of(x, domains, {})

        if exists:
            lines = self._some(parts[1:] + parts[:1], scope)
        else:
            premises = [self._premise(hypothesis, scope) for hypothesis in problem.hypotheses]
            lines = [f"forall {binders_of(exporter.names, list(scope), scope)},"] if scope else []
            lines += [f"{p.at(coq.ARROW - 1)} ->" for p in premises if p != coq.TRUTH]
            lines += [self._sure(problem.statement, scope).text]
        # An implication whose premise never holds is as empty as any other statement.
        conditions, conclusion = list(problem.hypotheses), problem.statement
        while conclusion.op == "implies":
            conditions.append(conclusion.args[0])
            conclusion = conclusion.args[1]

        holds = exporter.names.of(("holds", name), name)
        instance = exporter.names.of(("instance", name), f"{name}_instance")
        self._statements |= {
            holds: _definition(f"{holds} : Prop", lines),
            instance: _definition(f"{instance} : Prop", self._some(conditions, scope)),
        }
        return holds, instance

    def text(self, *names: str) -> str:
        """The whole file or, given names, those statements with the definitions that they use."""
        parts = [self._statements[name] for name in names or self._statements]
        used = set(_NAME.findall(" ".join(parts)))
        for name, binders, body in reversed(self._exporter.definitions):
            if name in used or not names:
                used.update(_NAME.findall(body))
                parts.insert(0, _definition(f"{name} {binders}".strip(), [body]))
        return "\n".join([_OPENING, *parts])

    def _sure(self, formula: Term, scope: Scope) -> Piece:
        """A proposition that needs nothing, and implies that the formula is defined and true."""
        exporter = self._exporter
        match formula.op, formula.args:
            case "and" | "or", parts:
                join = coq.conjunction if formula.op == "and" else coq.disjunction
                return join(*(self._sure(part, scope) for part in parts))
            case "implies", (premise, conclusion):
                unless_false = exporter.truth(premise, scope)
                unless_false = coq.arrow(unless_false.condition, unless_false.bare)
                return coq.arrow(unless_false, self._sure(conclusion, scope))
            case "forall" | "exists", _:
                body, x, domain = apart(formula)
                inner, guard = exporter.bind(x, domain, scope)
                whole = exporter.quantified(
                    formula.op, x, guard.bare, self._sure(body, inner), inner
                )
                return coq.conjunction(
                    coq.for_all(binders_of(exporter.names, [x], inner), guard.condition), whole
                )
        piece = exporter.truth(formula, scope)
        return coq.conjunction(piece.condition, piece.bare)

    def _premise(self, hypothesis: Term, scope: Scope) -> Piece:
        """What follows in Coq wherever the hypothesis holds."""
        piece = self._exporter.truth(hypothesis, scope)
        return coq.arrow(piece.condition, piece.bare) if piece.is_narrowed else piece.bare

    def _some(self, formulas: Sequence[Term], scope: Scope) -> list[str]:
        met = {formula: self._sure(formula, scope) for formula in formulas}
        met = {formula: piece for formula, piece in met.items() if piece != coq.TRUTH}
        variables = [x for x in scope if any(x in formula.free for formula in met)]
        lines = (
            [f"exists {binders_of(self._exporter.names, variables, scope)},"] if variables else []
        )
        *others, last = [piece.at(coq.AND - 1) for piece in met.values()] or ["True"]
        return [*lines, *(f"{other} /\\" for other in others), last]


def _definition(head: str, lines: Sequence[str]) -> str:
    def wrapped(line: str, indent: str) -> str:
        return textwrap.fill(
            line,
            width=100,
            initial_indent=indent,
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )

    body = "\n".join(wrapped(line, "  ") for line in lines)
    return f"{wrapped(f'Definition {head} :=', '')}\n{body}.\n"
