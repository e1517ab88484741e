"""Proofs as JSON. Reading one back runs each of its rules in the kernel again, with no search."""

import json
import pkgutil
from collections.abc import Mapping
from fractions import Fraction
from hashlib import sha256
from importlib import import_module
from typing import Any

from flint import ctx

from porism.prover import kernel
from porism.prover.driver.answers import Answer, Reduced, judged
from porism.prover.driver.decision import Outcome
from porism.prover.kernel.questions import Instance
from porism.prover.kernel.theorems import RULES, Step, Theorem, Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.terms.core import Term
from porism.prover.terms.problems import Problem

for _module in pkgutil.iter_modules(kernel.__path__, f"{kernel.__name__}."):
    import_module(_module.name)  # A stored proof may name any rule.


class _Writer:
    """Each term and each step is written once, after those that it refers to."""

    def __init__(self) -> None:
        self.terms: list[Any] = []
        self.steps: list[Any] = []
        self._places: dict[Term | Theorem, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._places:
            # In hexadecimal, since Python refuses to print a long decimal.
            value = f"{term.value.numerator:x}/{term.value.denominator:x}" if term.value else ""
            self.terms.append([term.op, term.name, value, *map(self.term, term.args)])
            self._places[term] = len(self.terms) - 1
        return self._places[term]

    def step(self, theorem: Theorem) -> int:
        if theorem not in self._places:
            hypotheses = list(map(self.term, theorem.hypotheses))
            premises = list(map(self.step, theorem.premises))
            self.steps.append(
                [theorem.rule.name, self.data(theorem.arguments), hypotheses, premises]
            )
            self._places[theorem] = len(self.steps) - 1
        return self._places[theorem]

    def data(self, item: Any) -> Any:
        if isinstance(item, Term | Theorem):
            return (
                {"term": self.term(item)} if isinstance(item, Term) else {"step": self.step(item)}
            )
        if isinstance(item, Mapping):
            item = tuple(item.items())
        return list(map(self.data, item)) if isinstance(item, tuple) else item


def written(outcome: Outcome) -> str:
    if outcome.answer is None:
        return ""
    writer = _Writer()
    record = {"answer": writer.data(outcome.answer), "terms": writer.terms, "steps": writer.steps}
    record["instances"] = [outcome.tried, outcome.met]
    return json.dumps(record, separators=(",", ":"))


def _replayed(record: dict[str, Any]) -> Answer | Reduced:
    root = Facts()
    made: dict[str, list[Any]] = {"term": [], "step": []}

    def data(item: Any) -> Any:
        if isinstance(item, dict):
            ((kind, place),) = item.items()
            return made[kind][place]
        return tuple(map(data, item)) if isinstance(item, list) else item

    for op, name, value, *args in record["terms"]:
        number = Fraction(*(int(part, 16) for part in (value or "0").split("/")))
        made["term"].append(Term(op, (made["term"][i] for i in args), name, number))
    for name, arguments, hypotheses, premises in record["steps"]:
        facts = root.assuming(*(made["term"][i] for i in hypotheses))
        step = Step(facts, RULES[name], *data(arguments))
        made["step"].append(step.close(*(made["step"][i] for i in premises)))
    return _answer(*data(record["answer"]))


def _answer(first: Any, second: Any, third: Any, reason: str) -> Answer | Reduced:
    if isinstance(first, str):
        return Reduced(first, second, tuple(_answer(*part) for part in third), str(reason))
    return Answer(first, second, third and Instance(dict(third[0]), third[1]), str(reason))


def rechecked(problem: Problem, text: str, timeout: float) -> Outcome:
    """Raises `Unproved` if the kernel refuses a step, and anything at all on a damaged text."""
    with budget.allow(timeout), ctx.workprec(64):
        tried, met = map(int, (record := json.loads(text))["instances"])
        return judged(problem, _replayed(record))._replace(record=text, tried=tried, met=met)
    raise Unproved("the stored proof took too long")


def key_of(problem: Problem, *more: object) -> str:
    writer = _Writer()
    parts = writer.data((problem.statement, problem.hypotheses, problem.doubt, *more))
    return sha256(json.dumps([parts, writer.terms]).encode()).hexdigest()
