"""Put the findings on the steps of an argument together. The kernel checks each joint."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from porism.prover.driver import memory
from porism.prover.kernel.findings import WAYS, Finding, reduced
from porism.prover.oracles.chance.problems import with_existence
from porism.prover.oracles.joints import HOLDS, Values, existence
from porism.prover.terms.core import Term, arity, call, number
from porism.prover.terms.definitions import premises_of
from porism.prover.terms.logic import REALS, all_of, eq
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import entry, fresh, substitute, unknowns

Tactic = Callable[[Problem], Finding]

# For what a step has shown in another form, before that step is given up.
SECONDS_ANEW = 10.0


class Unjoined(ValueError):
    """The kernel could not be shown that the steps amount to the statement."""


class Unshown(Unjoined):
    def __init__(self, statement: Term, reason: str) -> None:
        super().__init__(f"it was not shown that {statement}: {reason}")
        self.statement = statement


class Use(NamedTuple):
    finding: Finding
    values: Values = ()
    label: str = "a premise"

    @property
    def conclusion(self) -> Term:
        return substitute(self.finding.problem.statement, dict(self.values))


class Joiner:
    """Each method gives a finding that the problem holds, or raises a ValueError."""

    def __init__(self, known: Iterable[Finding], timeout: float) -> None:
        self._known = [finding for finding in known if finding.verdict in HOLDS]
        self._timeout = timeout
        self._offered: dict[Term, Use] = {}

    def know(self, finding: Finding) -> None:
        self._known.append(finding)

    def offer(self, use: Use) -> None:
        """For wherever its conclusion is needed."""
        self._offered[use.conclusion] = use

    def shown(self, problem: Problem) -> Finding:
        """From its own hypotheses. Most such problems were decided when their step was checked."""
        alike = [f for f in self._known if f.problem.statement is problem.statement]
        for finding in (f for f in alike if f.on(problem) in HOLDS):
            return finding
        for finding in alike:
            if set(finding.problem.hypotheses) <= set(problem.hypotheses):
                with suppress(ValueError):
                    return self.instance(problem, Use(finding))
        if use := self._offered.pop(problem.statement, None):  # Its own hypotheses may need it.
            try:
                with suppress(ValueError):
                    return self.instance(problem, use)
            finally:
                self.offer(use)
        # A family with values in [0, a] shows that a ≥ 0, but only through one of its entries.
        entries = (h for h in _entries(problem) if h not in problem.hypotheses)
        if not problem.statement.ops & {"apply", "family"} and (first := next(entries, None)):
            return self._admitted(problem, Use(self.shown(replace(problem, statement=first))))(())
        return self._searched(problem)

    def _searched(self, problem: Problem, seconds: float = math.inf) -> Finding:
        outcome = memory.solve(problem, min(seconds, self._timeout), "decide", ())
        finding = (outcome.if_met or outcome).finding
        if finding is None or finding.verdict not in HOLDS:
            raise Unshown(problem.statement, outcome.reason)
        self._known.append(finding)
        return finding

    def instance(self, problem: Problem, use: Use) -> Finding:
        choice = (use.finding.problem, use.values + _spare(problem, use))
        return self._joined(problem, "as_instance", choice, lambda _: use.finding)

    def using(self, problem: Problem, uses: Sequence[Use]) -> Finding:
        if not uses:
            return self.shown(problem)
        use, *others = uses
        try:
            rest = self._admitted(problem, use)
        except ValueError as error:
            with suppress(ValueError):
                return self._without(problem, use, others)
            cause = _explained(error, use)
            raise Unjoined(f"“{use.label}” cannot be used here, since {cause}") from None
        return rest(others)

    def _admitted(self, problem: Problem, use: Use) -> Callable[[Sequence[Use]], Finding]:
        """Once the hypotheses of the premise are met, what goes on with those that follow it."""
        choice = (use.finding.problem, use.values)
        reduction = WAYS["by_lemma"](problem, *choice)
        _, *needs = reduction.conditions
        met = [use.finding, *map(self.shown, needs)]
        return lambda others: _concluded(
            problem, "by_lemma", choice, [self.using(reduction.main, others), *met]
        )

    def _without(self, problem: Problem, use: Use, others: Sequence[Use]) -> Finding:
        """What a premise says at these values may have a proof of its own, or not be needed."""
        try:
            anew = self._searched(replace(problem, statement=use.conclusion), SECONDS_ANEW)
            rest = self._admitted(problem, Use(anew))
        except ValueError:
            return self.using(problem, others)
        return rest(others)

    def chain(self, problem: Problem, links: Sequence[Use]) -> Finding:
        lines = {link.conclusion: link for link in links}

        def line(part: Problem) -> Finding:
            return self.instance(part, lines[part.statement])

        with suppress(ValueError):  # An expression in a string may be read anew in each line.
            return self._joined(problem, "by_chain", tuple(lines), *[line] * len(lines))
        return self.using(problem, list(lines.values()))

    def induction(
        self, problem: Problem, t: Term, start: Term, base: Sequence[Use], step: Sequence[Use]
    ) -> Finding:
        base = [_at(use, t, start) for use in base]  # The first case has no t of its own.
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
        premises = premises_of(problem.statement)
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
        return _concluded(problem, way, choice, findings)


def _concluded(problem: Problem, way: str, choice: Any, findings: Sequence[Finding]) -> Finding:
    if (finding := reduced(problem, way, choice, *findings)).verdict not in HOLDS:
        raise Unjoined(f"the kernel refused to conclude that {problem.statement}")
    return finding


def _explained(error: ValueError, use: Use) -> str:
    lemma = use.finding.problem
    needs = existence(lemma, [lemma.statement, *lemma.assumptions])
    if isinstance(error, Unshown) and error.statement in (
        substitute(need, dict(use.values)) for need in needs
    ):
        return (
            f"an expectation or a probability in it has a value only if {error.statement}. Make "
            "that a hypothesis, or list a step that says so before this one in using="
        )
    return str(error)


def _at(use: Use, x: Term, value: Term) -> Use:
    lemma = use.finding.problem
    values = {x: x} if x in unknowns(lemma.statement, *lemma.hypotheses) else {}
    moved = ((y, substitute(v, {x: value})) for y, v in (values | dict(use.values)).items())
    return use._replace(values=tuple(moved))


def _entries(problem: Problem) -> Iterator[Term]:
    for x, domain in (member.args for member in problem.domains):
        if x.op == "family" and domain.args[0].free & problem.statement.free:
            yield call("member", entry(x, *[1] * arity(x)), domain.args[0])


def within_domains(problem: Problem, use: Use) -> Use:
    """With a value for each variable that only the premise has, unless any number will do."""
    free = {member.args[0] for member in use.finding.problem.domains if member.args[1] is REALS}
    values = ((x, value) for x, value in _spare(problem, use) if x not in free)
    return use._replace(values=(*use.values, *values))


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
