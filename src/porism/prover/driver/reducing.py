"""The work on a rate or an expectation: each stage tries one way to reduce it."""

from collections.abc import Callable, Iterator
from functools import partial

from porism.prover.driver.answers import Reduced, judged
from porism.prover.driver.decision import Outcome
from porism.prover.kernel.findings import WAYS
from porism.prover.oracles import budget
from porism.prover.oracles.rates import Family
from porism.prover.search.reductions import Proposal, empty_bounds, in_vain, proposals
from porism.prover.terms.problems import Problem


class Reducing:
    def __init__(
        self, problem: Problem, family: Family, solve: Callable[[Problem, float], Outcome]
    ) -> None:
        self.problem, self._family, self._solve = problem, family, solve
        self._parts: dict[Problem, Outcome] = {}
        self._outcome: Outcome | None = None
        self._follows: Outcome | None = None  # all but a law that meets the hypotheses
        self._gap = ""  # a condition that stood between the main problem and a verdict

    def stages(self) -> Iterator[Callable[[], None]]:
        return (partial(self._try, proposal) for proposal in proposals(self.problem, self._family))

    def _part(self, problem: Problem, share: float) -> Outcome:
        if problem not in self._parts:
            self._parts[problem] = self._solve(problem, share * budget.remaining())
        return self._parts[problem]

    def _try(self, proposal: Proposal) -> None:
        if self._gap and self.problem.order:  # No other constant brings the limit within reach.
            return
        way, choice, share, words = proposal
        reduction = WAYS[way](self.problem, *choice)
        if self._follows and (self.problem.order or "proved" not in reduction.carries.values()):
            return
        main = self._part(reduction.main, share)
        if (main := main.if_met or main).verdict not in reduction.carries:
            return
        for condition, gap in reduction.conditions.items():
            if self._part(condition, share).verdict != "proved":
                self._gap = self._gap or gap
                return
        reason = main.reason if main.verdict == "vacuous" else words.replace("%s", main.reason)
        for bound, warning in empty_bounds(self.problem) if main.verdict == "proved" else ():
            reason += warning * (self._part(bound, share=0.2).verdict == "proved")
        answers = (self._parts[part].answer for part in (reduction.main, *reduction.conditions))
        answer = Reduced(way, choice, tuple(filter(None, answers)), reason)
        outcome = judged(self.problem, answer)._replace(tried=main.tried, met=main.met)
        if outcome.if_met:
            self._follows = self._follows or outcome
        else:
            self._outcome = outcome

    def settled(self) -> Outcome | None:
        return self._outcome

    def left_open(self) -> Outcome:
        if self._follows:
            return self._follows
        first = next(iter(self._parts.values()), Outcome("no reduction was tried"))
        reason = self._gap or in_vain(self.problem, self._family) or first.reason
        return Outcome(reason, timed_out=first.timed_out and self.problem.order is None)
