"""Certificates for the prover's answers, where one can be written down.

The statement is copied as the prover read it. Nothing of how the prover decided it goes along.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from porism.prover import Decision, Verdict
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import Term
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import conjuncts
from porism.prover.terms.problems import Problem, is_complex_set
from porism.prover.terms.shapes import has_matrices
from porism.recheck import certificate
from porism.recheck.kinds import NUMBER, Rejected

SYMBOLS = {"add": "+", "mul": "*", "pow": "^", "lt": "<", "le": "<=", "eq": "==", "ne": "!="}

Parts = dict[str, Any]


def certificate_for(
    decision: Decision, statement: Any, domains: Mapping[Any, Any], assume: Sequence[Any]
) -> Parts | None:
    """The `kind`, `instance`, `conclusion` and `proof` that let `porism recheck` confirm it.

    None if its checkers cannot: the answer then rests on the prover alone.
    """
    witness = decision.witness or {}
    # Python refuses to print an integer of thousands of digits, with a ValueError.
    with suppress(Rejected, RecursionError, ValueError):
        problem = read_problem(statement, domains, assume)
        if has_matrices(problem.statement, *problem.hypotheses):
            return None
        if decision.verdict is Verdict.PROVED:
            return _identity(problem.statement)
        if decision.verdict is Verdict.REFUTED and all(x.is_Rational for x in witness.values()):
            point = {name: str(value) for name, value in witness.items()}
            return _counterexample(problem, point)
    return None


@lru_cache(maxsize=256)  # the cases of a check repeat its steps
def _identity(statement: Term) -> Parts | None:
    equations = conjuncts(statement)
    if any(equation.op != "eq" for equation in equations):
        return None
    instance = {"equations": [list(map(_written, equation.args)) for equation in equations]}
    return _verified("polynomial-identity", instance, {"identical": True})


def _counterexample(problem: Problem, point: dict[str, str]) -> Parts | None:
    # Over the complex numbers, roots and signs mean something else than to the checker.
    if any(is_complex_set(member.args[1]) for member in problem.domains):
        return None
    hypotheses = conjuncts(*map(to_core, problem.hypotheses))
    instance = {
        "statement": _written(to_core(problem.statement)),
        "hypotheses": list(map(_written, hypotheses)),
    }
    return _verified("counterexample", instance, {"fails_at": point})


def _verified(kind: str, instance: Parts, conclusion: Parts) -> Parts | None:
    parts = {"kind": kind, "instance": instance, "conclusion": conclusion, "proof": {}}
    try:
        certificate.verify({"format": certificate.FORMAT, **parts})
    except Rejected:
        return None
    return parts


def _written(term: Term) -> Any:
    if term.is_number:
        return str(term.value)
    if term.op == "var":
        if NUMBER.fullmatch(term.name):
            raise Rejected(f"the variable {term.name} would be read as a number")
        return term.name
    operands = list(map(_written, term.args))
    if term.op == "implies":
        return ["or", ["not", operands[0]], operands[1]]
    return ["if" if term.op == "ite" else SYMBOLS.get(term.op, term.op), *operands]
