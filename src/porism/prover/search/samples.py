"""Points where the facts hold. They only steer the search for a proof."""

from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.values import Truth, Value
from porism.prover.refute.sampling import Sampler, values
from porism.prover.terms.core import BINDERS, Term
from porism.prover.terms.logic import all_of, ne
from porism.prover.terms.shapes import has_matrices
from porism.prover.terms.traversal import free_variables

SAMPLES = 24


class Samples:
    def __init__(self) -> None:
        self._found: dict[tuple[Term, ...], list[dict[Term, Value]]] = {}

    def of(self, facts: Facts, goal: Term) -> list[dict[Term, Value]]:
        plain = [f for f in facts.formulas if not f.ops & BINDERS and f.op != "defined"]
        plain = [formula for formula in plain if not has_matrices(formula)]
        variables = free_variables(goal, *plain)
        if (key := (*plain, *variables)) not in self._found:
            found = []
            with budget.allow(0.2):
                for point in Sampler(plain, all_of(*(ne(x, 0) for x in variables))).points(70):
                    if Evaluator(sample := values(point)).truth(all_of(*plain)) is Truth.TRUE:
                        found.append(sample)
            budget.check()
            self._found[key] = found[: SAMPLES // 2] + found[SAMPLES // 2 :][-SAMPLES // 2 :]
        return self._found[key]

    def allow(self, facts: Facts, goal: Term) -> bool:
        """False if a sample shows that the goal is not worth trying."""
        if goal.ops & BINDERS or any(f.ops & BINDERS for f in facts.relevant(goal)):
            return True
        if has_matrices(goal, *facts.relevant(goal)):
            return True
        return all(Evaluator(s).truth(goal) is not Truth.FALSE for s in self.of(facts, goal))
