"""A statement at the values where it fails, as a program that computes both sides again."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from porism.checks.formulas import Values, shown, with_sizes
from porism.checks.points import Point
from porism.checks.trial import Trial
from porism.declare.statement import Statement
from porism.ledger.evidence import Evidence
from porism.plugin.scripts.program import RESERVED, Program
from porism.plugin.scripts.python import Writer
from porism.prover.bridges.complexes import COMPLEXES
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, fraction
from porism.prover.terms.core import ONE, TRUE, Term, number
from porism.prover.terms.derivatives import expand_derivatives
from porism.prover.terms.functions import to_core
from porism.prover.terms.gradients import without_gradients
from porism.prover.terms.logic import for_all, implies
from porism.prover.terms.meanings import membership
from porism.prover.terms.problems import Problem
from porism.prover.terms.shapes import explicit
from porism.prover.terms.traversal import entry, fresh, substitute, unknowns

MAX_STEPS = 500_000
_BEYOND = "This script leaves to Porism what no finite computation does: "

Known = Mapping[Term, Any]  # a term, or what the evaluator takes


def programs(trial: Trial, evidence: Evidence) -> Iterator[Program]:
    return (program(*pair) for pair in _counterexamples(trial, evidence))


def program(problem: Problem, known: Known) -> Program:
    return _AtValues(problem, known).program()


def _counterexamples(trial: Trial, evidence: Evidence) -> Iterator[tuple[Problem, Known]]:
    for found, decision in trial.decisions:
        if found is evidence and decision.counterexample is not None:
            yield decision.counterexample
    for claim, at, _ in trial.points:
        if claim.is_formal and evidence.at and evidence.at.items() <= shown(at).items():
            yield from _given(claim, at)


def _given(claim: Statement, at: Values) -> Iterator[tuple[Problem, Known]]:
    """The values of a check's own instance."""
    numbers = (
        sympy.Eq(x, 0, evaluate=False) for x in with_sizes(at) if isinstance(x, sympy.Symbol)
    )
    known: dict[Term, Any] = {}
    for formula in (claim.conclusion, *claim.assumptions, *numbers):
        point = Point(formula, at)
        if point.shape:
            return
        known |= point.exactly() | point.formulas
    yield claim.problem, known


class _AtValues:
    def __init__(self, problem: Problem, known: Known) -> None:
        self.write = Writer(RESERVED)
        self.problem, self.values = problem, {x: _as_term(v) for x, v in known.items()}
        self.statement = self._opened(to_core(problem.statement))
        self.hypotheses = {str(h): to_core(_as_shown(h)) for h in problem.hypotheses}
        self.variables = unknowns(self.statement, *self.hypotheses.values())
        self.tables = self._entries_read()

    def _opened(self, formula: Term) -> Term:
        """One value is enough to break a ForAll, and the witness may name it."""
        if formula.op == "forall" and (x := formula.args[1]) in self.values.keys() - formula.free:
            return implies(membership(x, formula.args[2]), self._opened(formula.args[0]))
        return formula

    def _entries_read(self) -> dict[Term, dict[tuple[Any, ...], Any]]:
        """For each family, the entries that matter, if the formulas ask for no more than those."""
        formulas = [self.statement, *self.hypotheses.values()]
        varied = [f for f in formulas if f.ops & {"derivative", "grad"}]
        tables: dict[Term, dict[tuple[Any, ...], Any]] = {}
        point = {}
        for x, value in self.values.items():
            if x.op in ("family", "sequence"):
                point[x] = _recording(value, tables.setdefault(x, {}))
            else:
                with suppress(Undefined, Unknown):
                    point[x] = Evaluator({}, COMPLEXES).value(value)
        for formula in formulas:
            evaluator = Evaluator(point, COMPLEXES, steps=MAX_STEPS)
            if self._source(formula) and evaluator.truth(formula) is Truth.UNKNOWN:
                varied.append(formula)
        return {
            x: table
            for x, table in tables.items()
            if callable(self.values[x])
            or self.values[x].op == "solution"
            or (None not in table and x not in unknowns(*varied))
        }

    def _source(self, term: Term) -> str | None:
        with suppress(NotImplementedError):
            return self.write(term)
        return None

    def _computed(self, formula: Term) -> str | None:
        """A function whose slope is asked for is put in, so that the chain rule can apply."""
        if formula.ops & {"derivative", "grad"}:
            functions = {x: v for x, v in self.values.items() if x.op == "family"}
            formula = substitute(formula, {x: v for x, v in functions.items() if not callable(v)})
            formula = without_gradients(expand_derivatives(formula))
        return self._source(formula)

    def _value(self, x: Term) -> tuple[str, str]:
        """Its source, and the line that prints it."""
        name = self.write.name(x)
        if x not in self.tables:
            value = self.values.get(x, number(0))  # A number that the witness leaves open is any.
            shown_as = repr(_cut(str(value))) if value.op == "table" else name
            return self.write(to_core(value)), f"print({x.name + ' ='!r}, {shown_as})"
        read = sorted(item for item in self.tables[x].items() if item[0] is not None)
        cells = (f"({self._plain(*at)}{',' * (len(at) == 1)}): {self._plain(v)}" for at, v in read)
        return f"entries({{{', '.join(cells)}}})", f"show_entries({x.name!r}, {name})" * bool(read)

    def _plain(self, *values: Any) -> str:
        return ", ".join(self.write(_as_term(value)) for value in values)

    def program(self) -> Program:
        values = {x: self._value(x) for x in self.variables}
        hypotheses = {
            text: self._computed(h) for text, h in self.hypotheses.items() if h is not TRUE
        }
        statement = self._computed(self.statement)
        left_out = [f"{_BEYOND}{text} holds" for text, h in hypotheses.items() if not h]
        left_out += [f"{_BEYOND}{self.problem.statement} is false"] * (statement is None)
        assignments = (_wrapped(f"{self.write.name(x)} = {v}") for x, (v, _) in values.items())
        return Program(
            definitions=[*self.write.definitions.values(), "\n".join(assignments)],
            printing=[line for _, line in values.values() if line],
            hypotheses={text: h for text, h in hypotheses.items() if h},
            statement=statement or "",
            failure=f"The statement is false: {_cut(str(self.problem.statement))}",
            remarks=left_out,
        )


def _as_term(value: Any) -> Any:
    if isinstance(value, fmpq_mat):
        return explicit([list(map(fraction, row)) for row in value.tolist()])
    return number(fraction(value)) if isinstance(value, fmpq) else value


def _as_shown(hypothesis: Term) -> Term:
    """A family's domain is checked on the entries that its size shows."""
    if hypothesis.op != "member" or hypothesis.args[1].op != "families":
        return hypothesis
    x, (values, *ranges) = hypothesis.args[0], hypothesis.args[1].args
    if membership(*hypothesis.args) is TRUE or x.op == "sequence":
        return TRUE
    indices = [fresh(f"i{place}", hypothesis) for place in range(len(ranges))]
    formula = membership(entry(x, *indices), values)
    for index, domain in zip(indices[::-1], ranges[::-1], strict=True):
        formula = for_all(formula, index, domain)
    return formula


def _recording(family: Any, table: dict[Any, Any]) -> Callable[..., Any]:
    """The key None marks a family with an index or an entry that is not rational."""

    def read(*indices: Any) -> Any:
        if not all(isinstance(index, fmpq) for index in indices):
            table[None] = ONE
            raise Unknown
        if callable(family):
            value = family(*indices)
        else:
            value = Evaluator({}, COMPLEXES).value(to_core(entry(family, *map(_as_term, indices))))
        table[indices if isinstance(value, fmpq | fmpq_mat) else None] = value
        return value

    return read


def _wrapped(line: str) -> str:
    lines = textwrap.wrap(line, 96, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join(lines) if "= entries(" in line else line


def _cut(text: str) -> str:
    return textwrap.shorten(text, 600, placeholder=" …")
