"""Lead the kernel through the steps of an argument, read again as terms. This is not trusted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from porism.checks.decisions import findings
from porism.declare.claim import Claim, declaration_of
from porism.declare.inequalities import as_problem
from porism.declare.premise import Premise
from porism.prover.driver.joining import Joiner, Use
from porism.prover.kernel.findings import Finding, assumed
from porism.prover.oracles.joints import HOLDS
from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.problem import read_problem
from porism.prover.syntax.shaping import with_shapes
from porism.prover.terms.core import Term
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import substitute, unknowns


def _term(part: Any) -> Term:
    copier = Copier(reducible=True)
    return with_shapes(copier.read(part), copier.members)


class Retracer:
    def __init__(self, timeout: float) -> None:
        self._joiner = Joiner(findings(), timeout)
        self._finding = cache(self._found)

    def follows(self, problem: Problem, last: Premise, rate: Sequence[Any]) -> Finding:
        """`last` states the problem or, for a `rate` with its constant and threshold, the bound."""
        joiner, uses = self._joiner, self._uses(last.grounds.using)
        if rate:
            constant, beyond = map(_term, rate)
            return joiner.rate(problem, constant, beyond, uses)
        if problem.order is not None:
            return joiner.using(problem, uses)
        found = self._finding(last)
        return found if found.on(problem) in HOLDS else joiner.instance(problem, Use(found))

    def proved(self, problem: Problem, last: Premise, rate: Sequence[Any]) -> Finding:
        """With an instance of the hypotheses, which the last step or a lemma may have already."""
        steps = [use.finding for use in self._uses(last.grounds.using)]
        steps += [] if problem.order else [self._finding(last)]
        return self._joiner.met(self.follows(problem, last, rate), steps)

    def _uses(self, premises: Sequence[Premise]) -> list[Use]:
        return [self._use(premise) for premise in premises if premise.conclusion is not None]

    def _use(self, premise: Premise) -> Use:
        finding = self._finding(premise.general or premise)
        variables = unknowns(finding.problem.statement, *finding.problem.hypotheses)
        values = variables
        for moves in premise.values:
            moved = partial(substitute, replacements={_term(x): _term(v) for x, v in moves.items()})
            values = list(map(moved, values))
        pairs = zip(variables, values, strict=True)
        return Use(finding, tuple((x, value) for x, value in pairs if value is not x))

    def _found(self, premise: Premise) -> Finding:
        if isinstance(premise.origin, Claim):
            return assumed(declaration_of(premise.origin).statement.problem, "proved")
        if premise.is_rule:
            return assumed(as_problem(premise), "follows", premise.label)
        using, base, induction, is_chain = premise.grounds
        uses, first = self._uses(using), self._uses(base)
        problem = _stated(premise, [*uses, *first])
        if premise.unchecked and not premise.grounds.premises:  # a written step
            return assumed(problem, "follows")
        if is_chain:
            return self._joiner.chain(problem, [use.finding for use in uses])
        if induction:
            t, start = map(_term, induction)
            return self._joiner.induction(problem, t, start, first, uses)
        return self._joiner.using(problem, uses)


def _stated(step: Premise, uses: Sequence[Use]) -> Problem:
    """With the variables that only its premises speak of, which a step inherits."""
    conclusions = [p.conclusion for p in step.grounds.premises if p.conclusion is not None]
    informed = read_problem(step.conclusion, step.domains, [*step.hypotheses, *conclusions])
    own = read_problem(step.conclusion, step.domains, step.hypotheses)
    kept = [informed]
    for finding, values in uses:
        members, moves = finding.problem.domains, dict(values)
        others = (substitute(member, moves) for member in members if member.args[0] not in moves)
        kept.append(replace(finding.problem, domains=tuple(others), laws=()))
    return replace(own, statement=informed.statement).with_variables_of(*kept)
