"""What has been found about one question, and the ways to find more."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import process_time

from porism.prover.bridges.from_z3 import point_of
from porism.prover.kernel import arithmetic
from porism.prover.kernel.questions import Instance, Point, Question
from porism.prover.kernel.theorems import Theorem, Unproved
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts, Method
from porism.prover.oracles.infinities import extended
from porism.prover.oracles.lemmas import is_opaque
from porism.prover.oracles.values import Truth
from porism.prover.refute.attack import Attack, Find
from porism.prover.refute.sampling import values
from porism.prover.search import direct
from porism.prover.search.closing import closed_forms, value_of
from porism.prover.search.strategy import new_prover
from porism.prover.terms.core import FALSE, ONE, RELATIONS, TRUE, ZERO, Term
from porism.prover.terms.definedness import holds, is_total
from porism.prover.terms.definitions import premises_of
from porism.prover.terms.logic import all_of, conjuncts, negate
from porism.prover.terms.traversal import free_variables, substitute, subterms

CONFIRMING_SECONDS = 3.0
_POLYNOMIAL = {"num", "var", "add", "mul", "pow", "and", "or", *RELATIONS}


class Attempt:
    def __init__(self, question: Question) -> None:
        self.question, self.prover = question, new_prover()
        self.facts = question.facts  # They grow by what the prover learns from them.
        # The last has closed forms in place of sums and integrals, once those have been found.
        self.attacks = [Attack(question.hypotheses, question.statement)]
        self.proof: Theorem | None = None
        self.conflict: Theorem | None = None
        self.example: Instance | None = None
        self.witness: Instance | None = None
        self.conflicting: list[Term] = []  # the hypotheses, as they were written
        self.has_sought_proof = self.has_sought_example = False
        self._rejected: set[Term] = set()

    @property
    def is_searching(self) -> bool:
        """Whether a point is still wanted."""
        return self.proof is None or self.example is None

    def follow(self, finds: Iterator[Find], seconds: float) -> None:
        """Offer what an attack finds, while a point is wanted. The seconds are for finding."""
        while self.is_searching and self.witness is None:
            find, start = None, process_time()
            with budget.allow(seconds):
                find = next(finds, None)
            seconds -= process_time() - start
            if find is None:
                return
            if find.fails:
                self.offer(find.point())
            elif self.example is None:
                self.offer_example(find.point())

    def offer(self, point: Point) -> bool:
        """Have the kernel confirm a counterexample."""
        with suppress(Unproved):
            self.witness = self._confirmed(point, self.question.broken(point))
        return self.witness is not None

    def offer_example(self, point: Point) -> bool:
        with suppress(Unproved):
            self.example = self.example or self._confirmed(point, self.question.met(point))
        return self.example is not None

    def _confirmed(self, point: Point, sentence: Term) -> Instance:
        if sentence not in self._rejected:
            self._rejected.add(sentence)
            facts = self.prover.no_facts
            with budget.allow(CONFIRMING_SECONDS), suppress(Unproved):
                with suppress(Unproved):
                    hints = tuple(point.items())
                    return Instance(
                        point, self.prover.apply(facts, arithmetic.evaluation, sentence, hints)
                    )
                return Instance(point, self.prover.prove(facts, sentence, 1))
        raise Unproved("the point is not confirmed")

    def follow_suspects(self) -> None:
        """Look near the points at which proofs have failed."""
        suspects = self.prover.suspects[:20] + self.prover.suspects[20:][-20:]
        self.prover.suspects.clear()
        if suspects and self.attacks[-1].goal.is_of_numbers:
            self.follow(self.attacks[-1].near(suspect() for suspect in suspects), 0.3)

    def prove(self, depths: Iterable[int], patience: float) -> None:
        if not self.question.real_proofs_apply:
            return
        self.prover.patience, self.has_sought_proof = patience, True
        self.prover.samples.take(self.question.facts, self.attacks[0].models)
        for depth in depths:
            for goal in dict.fromkeys(self.question.goals):
                if self.proof is None and self.prover.shows(self.facts, goal, depth):
                    found = self.prover.prove(self.facts, goal)
                    self.proof = self.prover.discharge(self.question.facts, found)

    def prove_if_polynomial(self) -> None:
        """z3 settles most of these sooner than points can be drawn."""
        goal, quick = self.question.goals[0], self.prover.only(direct.at_once)
        if all_of(goal, *self.facts.formulas).ops <= _POLYNOMIAL and quick.shows(self.facts, goal):
            self.proof = quick.prove(self.facts, goal)
            self.offer_example(dict.fromkeys(free_variables(goal, *self.facts.formulas), ONE))

    def find_example(self, patience: float) -> None:
        """A point that meets the hypotheses and the premise, or else a conflict among them."""
        attack = Attack([*self.attacks[-1].hypotheses, self.question.premise], TRUE)
        is_plain = attack.goal.is_of_numbers
        if self.example is None and not self.has_sought_example:
            self.has_sought_example = True
            finds = attack.sampled(80, closer_looks=4) if is_plain else attack.small(10_000)
            any(self.offer_example(find.point()) for find in finds)
        if self.example is not None or self.find_conflict(patience):
            return
        point = _model(attack, patience)
        if point is not None and not self.offer_example(point) and is_plain:
            any(self.offer_example(find.point()) for find in attack.near([point]))

    def find_conflict(self, patience: float) -> bool:
        """Among as few hypotheses as will do. The shapes of matrices go without saying."""
        self.prover.patience = patience
        given = dict(zip(self.question.problem.hypotheses, self.question.hypotheses, strict=True))
        if self.question.premise is not TRUE and self.proof is not None:
            given[all_of(*premises_of(self.question.problem.statement))] = self.question.premise
        if not (self.question.real_proofs_apply and self._conflicts(given.values())):
            return False
        shapes = [
            name for name in given if name.op == "member" and self.question.problem.has_matrices
        ]
        for candidate in [name for name in given if name not in shapes]:
            others = {name: formula for name, formula in given.items() if name is not candidate}
            with budget.allow(2 * patience):
                given = others if self._conflicts(others.values()) else given
        self.conflicting = [name for name in given if name not in shapes]
        return True

    def _conflicts(self, hypotheses: Iterable[Term]) -> bool:
        formulas, prover = conjuncts(*map(holds, hypotheses)), self.prover
        facts = prover.no_facts.assuming(*formulas)
        with suppress(Unproved):
            self.conflict = prover.discharge(facts, prover.prove(self._closed(facts), FALSE))
            return True
        # Calculus needs a goal, so each transcendental fact is attacked from those before it.
        for position, fact in enumerate(formulas):
            if any(map(is_opaque, subterms(fact))):
                rest = formulas[:position] + list(filter(is_total, formulas[position + 1 :]))
                with suppress(Unproved):
                    denial = prover.prove(prover.no_facts.assuming(*rest), negate(fact), 2)
                    self.conflict = prover.only(direct.directly).prove(facts, FALSE, 0, denial)
                    return True
        return False

    def solve_for_witness(self, seconds: float) -> None:
        """Points on equations, which drawing seldom finds."""
        attack = self.attacks[-1]
        if self.proof is not None or (point := _model(attack, seconds)) is None:
            return
        if attack.goal.is_of_numbers:
            self.follow(attack.near([point]), seconds)
            self.follow(attack.at([point], closer_looks=5), seconds)
        if self.witness is None and direct.has_real_quantifier(
            attack.statement, *attack.hypotheses
        ):
            self.offer(point)

    def _closed(self, facts: Facts) -> Facts:
        """The facts, and each again with closed forms for its sums and integrals."""
        for fact in [f for f in facts.formulas if not f.ops.isdisjoint(self.prover.closers)]:
            known = self.prover.prove(facts, fact)
            for equation in closed_forms(self.prover, facts, fact):
                known = self.prover.rewritten(facts, known, equation)
            facts = self.prover.learn(facts, known)
        return facts

    def remove_binders(self) -> None:
        """Closed forms serve the proof through the facts, and the attack as simpler formulas."""
        formulas = [self.question.statement, *self.question.hypotheses]
        if self.proof is not None or all_of(*formulas).ops.isdisjoint(self.prover.closers):
            return
        self.facts = self._closed(self.facts)
        statement, *hypotheses = (self._reduced(self.facts, formula) for formula in formulas)
        self.attacks.append(attack := Attack(hypotheses, statement))
        self.has_sought_example = False
        if attack.goal.is_of_numbers:
            self.follow(attack.sampled(80, closer_looks=4), 0.3)

    def _reduced(self, facts: Facts, formula: Term) -> Term:
        for equation in closed_forms(self.prover, facts, formula):
            formula = substitute(formula, {equation.conclusion.args[0]: value_of(equation)})
        return extended(formula) if "oo" in formula.ops else formula

    def specialise(self) -> None:
        """At a point, a sum, integral or limit may have a closed form or bounds."""
        attack = self.attacks[-1]
        if self.proof is not None or attack.statement.ops.isdisjoint(self.prover.closers):
            return
        for point in attack.sampler().points(40):
            with budget.allow(0.5 if point else CONFIRMING_SECONDS):
                if _is_open_at(attack.statement, point) and self.offer(point):
                    return


def _is_open_at(statement: Term, point: Point) -> bool:
    """Whether the point is rational, and evaluation alone cannot judge the statement there."""
    is_rational = all(value.is_number for value in point.values())
    return is_rational and Evaluator(values(point)).truth(statement) is Truth.UNKNOWN


def _model(attack: Attack, seconds: float) -> dict[Term, Term] | None:
    """z3's idea of a point that meets the hypotheses, and breaks the statement if there is one."""
    if attack.goal.has_matrices:
        return None
    denial = TRUE if attack.statement is TRUE else negate(holds(attack.statement))
    facts = Facts(map(holds, attack.hypotheses)).assuming(denial)
    whole = all_of(*facts.formulas)
    method = Method(strategy="integers" if whole.ops & {"integer", "floor"} else "nlsat")
    if direct.has_real_quantifier(whole):
        method = Method(level=-1, strategy="quantified")
    answer = facts.ask(FALSE, method, seconds)
    model = point_of(answer) if answer.status == "sat" else None
    variables = free_variables(whole, *attack.goal.variables)
    return model if model is None else {x: model.get(x, ZERO) for x in variables}
