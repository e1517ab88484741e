"""Put the findings on the steps of an argument together. The kernel checks each joint."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from porism.prover.driver import memory
from porism.prover.kernel.findings import WAYS, Finding, reduced
from porism.prover.oracles.chance.problems import with_existence
from porism.prover.oracles.joints import HOLDS, Values
from porism.prover.terms.core import Term, arity, call, number
from porism.prover.terms.logic import all_of, eq
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import entry, fresh, unknowns

Tactic = Callable[[Problem], Finding]


class Unjoined(ValueError):
    """The kernel could not be shown that the steps amount to the statement."""


class Use(NamedTuple):
    finding: Finding
    values: Values = ()


class Joiner:
    """Each method gives a finding that the problem holds, or raises a ValueError."""

    def __init__(self, known: Iterable[Finding], timeout: float) -> None:
        self._known = [finding for finding in known if finding.verdict in HOLDS]
        self._timeout = timeout

    def shown(self, problem: Problem) -> Finding:
        """From its own hypotheses. Most such problems were decided when their step was checked."""
        alike = [f for f in self._known if f.problem.statement is problem.statement]
        for finding in (f for f in alike if f.on(problem) in HOLDS):
            return finding
        for finding in alike:
            if set(finding.problem.hypotheses) <= set(problem.hypotheses):
                with suppress(ValueError):
                    return self.instance(problem, Use(finding))
        # A family with values in [0, a] shows that a ≥ 0, but only through one of its entries.
        entries = (h for h in _entries(problem) if h not in problem.hypotheses)
        if not problem.statement.ops & {"apply", "family"} and (first := next(entries, None)):
            return self.using(problem, [Use(self.shown(replace(problem, statement=first)))])
        return self._searched(problem)

    def _searched(self, problem: Problem) -> Finding:
        outcome = memory.solve(problem, self._timeout, "decide", ())
        finding = (outcome.if_met or outcome).finding
        if finding is None or finding.verdict not in HOLDS:
            raise Unjoined(f"it was not shown that {problem.statement}: {outcome.reason}")
        self._known.append(finding)
        return finding

    def instance(self, problem: Problem, use: Use) -> Finding:
        choice = (use.finding.problem, use.values + _spare(problem, use))
        return self._joined(problem, "as_instance", choice, lambda _: use.finding)

    def using(self, problem: Problem, uses: Sequence[Use]) -> Finding:
        if not uses:
            return self.shown(problem)
        (lemma, values), *others = uses
        choice = (lemma.problem, values)
        return self._joined(
            problem, "by_lemma", choice, lambda main: self.using(main, others), lambda _: lemma
        )

    def chain(self, problem: Problem, links: Sequence[Finding]) -> Finding:
        lines = {link.problem.statement: Use(link) for link in links}

        def line(part: Problem) -> Finding:
            return self.instance(part, lines[part.statement])

        with suppress(ValueError):  # An expression in a string may be read anew in each line.
            return self._joined(problem, "by_chain", tuple(lines), *[line] * len(lines))
        return self.using(problem, list(lines.values()))

    def induction(
        self, problem: Problem, t: Term, start: Term, base: Sequence[Use], step: Sequence[Use]
    ) -> Finding:
        cases = (lambda first: self.using(first, base), lambda later: self.using(later, step))
        return self._joined(problem, "by_induction", (t, start), *cases)

    def rate(self, problem: Problem, constant: Term, beyond: Term, uses: Sequence[Use]) -> Finding:
        def bound(main: Problem) -> Finding:
            return self.met(self.using(main, uses), ())

        return self._joined(problem, "with_constant", (constant, beyond), bound)

    def met(self, finding: Finding, others: Sequence[Finding]) -> Finding:
        """`proved`, through an instance of the hypotheses: that of one of the others, if it can."""
        if finding.verdict == "proved":
            return finding
        problem = finding.problem
        for other in (other for other in others if other.verdict == "proved"):
            with suppress(ValueError):
                return reduced(problem, "with_example", (other.problem,), finding, other)
        given = with_existence(problem)
        premises = problem.statement.args[:1] if problem.statement.op == "implies" else ()
        asked = replace(given, statement=eq(0, 0), assumptions=(*given.assumptions, *premises))
        decided = (other for other in self._known if other.on(asked) == "proved")
        example = next(decided, None) or self._searched(asked)
        if example.verdict != "proved":
            raise Unjoined(f"no instance was found of {all_of(*asked.hypotheses)}")
        return reduced(problem, "with_example", (asked,), finding, example)

    def _joined(self, problem: Problem, way: str, choice: Any, *tactics: Tactic) -> Finding:
        """The first parts have tactics of their own."""
        reduction = WAYS[way](problem, *choice)
        parts = (reduction.main, *reduction.conditions)
        findings = [tactic(part) for tactic, part in zip(tactics, parts, strict=False)]
        findings += map(self.shown, parts[len(findings) :])
        if "follows" not in reduction.enough:
            findings[1:] = (self.met(finding, ()) for finding in findings[1:])
        if (finding := reduced(problem, way, choice, *findings)).verdict not in HOLDS:
            raise Unjoined(f"the kernel refused to conclude that {problem.statement}")
        return finding


def _entries(problem: Problem) -> Iterator[Term]:
    for x, domain in (member.args for member in problem.domains):
        if x.op == "family" and domain.args[0].free & problem.statement.free:
            yield call("member", entry(x, *[1] * arity(x)), domain.args[0])


def _spare(problem: Problem, use: Use) -> Values:
    """A value for each variable that only the lemma has: any in its domain will do."""
    taken = {*unknowns(problem.statement, *problem.hypotheses), *dict(use.values)}
    members = sorted(use.finding.problem.domains, key=lambda member: bool(member.args[1].args))
    values = {}
    for x, domain in (member.args for member in members):
        if x not in taken and x.op in ("var", "family"):
            values[x] = _point_of(domain)
    return tuple(values.items())


def _point_of(domain: Term) -> Term:
    match domain.op, domain.args:
        case "families", (values, *indices):
            point = _point_of(values)
            for shown in reversed(indices):
                point = call("table", point, fresh("i", point), shown)
            return point
        case "interval", (low, high) if "oo" not in domain.ops:
            return (low + high) / 2
        case "interval" | "range" | "finite", (first, *_) if "oo" not in first.ops:
            return first + (domain.op == "interval")
        case "interval" | "range", (_, last, *_) if "oo" not in last.ops:
            return last - 1
    return number(2 if domain.name in ("Even", "Primes") else 1)
