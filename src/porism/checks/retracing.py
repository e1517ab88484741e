"""Lead the kernel through the steps of an argument, read again as terms. This is not trusted."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from porism.checks.decisions import findings
from porism.declare.claim import Claim, declaration_of
from porism.declare.inequalities import as_problem
from porism.declare.premise import Premise
from porism.prover.driver.joining import Joiner, Unjoined, Use, within_domains
from porism.prover.kernel.findings import Finding, assumed
from porism.prover.oracles.approach import approach
from porism.prover.oracles.joints import HOLDS, existence, granted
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
    def __init__(self, problem: Problem, timeout: float) -> None:
        self._problem = problem
        self._joiner = Joiner(findings(), timeout)
        self._finding = cache(self._found)

    def follows(self, last: Premise, rate: Sequence[Any]) -> Finding:
        """`last` states the problem or, for a `rate` with its constant and threshold, the bound."""
        problem, joiner, uses = self._problem, self._joiner, self._uses(last.grounds.using)
        if problem.order is not None:
            uses = [within_domains(problem, use) for use in uses]
        if rate:
            constant, beyond = map(_term, rate)
            if last.unchecked:  # It was shown, or else is among the written steps.
                joiner.know(assumed(approach(problem, constant), "proved"))
            return joiner.rate(problem, constant, beyond, uses)
        if problem.order is not None:
            return joiner.using(problem, uses)
        found = self._finding(last)
        if found.on(problem) in HOLDS:
            return found
        with suppress(ValueError):  # A variable that only the steps have may get no value.
            return joiner.instance(problem, Use(found))
        return joiner.using(problem, uses)

    def proved(self, last: Premise, rate: Sequence[Any]) -> Finding:
        """With an instance of the hypotheses, which the last step or a lemma may have already."""
        steps = [use.finding for use in self._uses(last.grounds.using)]
        steps += [] if self._problem.order else [self._finding(last)]
        return self._joiner.met(self.follows(last, rate), steps)

    def _uses(self, premises: Sequence[Premise]) -> list[Use]:
        return [self._use(premise) for premise in premises if premise.conclusion is not None]

    def _use(self, premise: Premise) -> Use:
        general = premise.general or premise
        finding = self._finding(general)
        problem = finding.problem
        variables = unknowns(problem.statement, *problem.hypotheses)
        values = variables
        for moves in premise.values:
            moved = partial(substitute, replacements={_term(x): _term(v) for x, v in moves.items()})
            values = list(map(moved, values))
        pairs = zip(variables, values, strict=True)
        use = Use(finding, tuple((x, v) for x, v in pairs if v is not x), premise.label)
        # Whoever says E[√W] ≤ 1 of a W that the prose defines says that it is not negative.
        if _is_written(general) or general.words:
            for need in existence(problem, [problem.statement]):
                said = assumed(replace(problem, statement=need), "follows")
                self._joiner.offer(use._replace(finding=said))
        return use

    def _found(self, premise: Premise) -> Finding:
        if isinstance(premise.origin, Claim):
            return assumed(declaration_of(premise.origin).statement.problem, "proved")
        if premise.is_rule:
            return assumed(as_problem(premise), "follows", premise.label)
        using, base, induction, is_chain = premise.grounds
        uses, first = self._uses(using), self._uses(base)
        problem = _stated(premise, [*uses, *first], self._problem)
        if _is_written(premise):
            return assumed(problem, "follows")
        try:
            if is_chain:
                return self._joiner.chain(problem, uses)
            if induction:
                t, start = map(_term, induction)
                return self._joiner.induction(problem, t, start, first, uses)
            return self._joiner.using(problem, uses)
        except ValueError as error:
            raise Unjoined(f"in “{premise.label}”, {error}") from None


def _is_written(step: Premise) -> bool:
    return step.unchecked and not step.grounds.premises


def _stated(step: Premise, uses: Sequence[Use], claim: Problem) -> Problem:
    """With what a step inherits for its premises: variables, and that an expectation exists."""
    conclusions = [p.conclusion for p in step.grounds.premises if p.conclusion is not None]
    informed = read_problem(step.conclusion, step.domains, [*step.hypotheses, *conclusions])
    own = read_problem(step.conclusion, step.domains, step.hypotheses)
    kept = [informed]
    wanted: list[Term] = []
    for finding, values, _ in uses:
        lemma = finding.problem
        wanted += [*existence(lemma, [lemma.statement]), *lemma.assumptions]
        members, moves = lemma.domains, dict(values)
        others = (substitute(member, moves) for member in members if member.args[0] not in moves)
        kept.append(replace(lemma, domains=tuple(others), laws=()))
    problem = replace(own, statement=informed.statement).with_variables_of(*kept)
    given = (*granted(problem), *problem.assumptions)
    inherited = (need for need in granted(claim) if need in wanted and need not in given)
    return replace(problem, assumptions=(*problem.assumptions, *inherited))
