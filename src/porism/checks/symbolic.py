"""Evidence for all values of the parameters: proofs, and derivations step by step."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from porism.checks import decisions, hypotheses
from porism.checks.argument import Argument, borrowed, decide, is_met_by_a_lemma, rests_on_words
from porism.checks.attack import attack
from porism.checks.branches import require_same_branches_in_chain
from porism.checks.chains import read_chain
from porism.checks.decisions import DEFAULT_TIMEOUT, decide_once
from porism.checks.formulas import Values, exact_number, require_values
from porism.checks.induction import plan_induction
from porism.checks.retracing import Retracer
from porism.checks.scope import NOTHING, Scope, names_in, scope_of
from porism.checks.theorem import theorem
from porism.declare.premise import Grounds, Premise
from porism.ledger.evidence import Covers, Outcome
from porism.prover import Decision
from porism.prover.bridges.constants import simple_constants
from porism.prover.driver.interface import reaches_its_limit, refute_along
from porism.prover.syntax.rates import Asymptotic

Domains = Mapping[Any, sympy.Set] | None

UNJOINED = "The steps amount to the statement as printed"


class Symbolic(Argument):
    def prove(
        self,
        *,
        using: Sequence[Premise] = (),
        witness: Values | None = None,
        constant: Any = None,
        beyond: Any = 1,
        family: Values | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> bool:
        """Decide the claim as printed, from its own hypotheses and these premises.

        An existence claim takes its `witness`. A rate takes a `constant` that works `beyond` some
        point, a `family` that may refute it, or both.
        """
        claim, using = self._trial.statement, (*self._trial.lemmas, *using)
        goal = claim.conclusion
        if isinstance(goal, str):
            raise TypeError(
                "prove() needs the conclusion as a sympy object; "
                "derive a claim in prose with step() and conclude()"
            )
        if (claim.form == "existence") != (witness is not None):
            raise TypeError(
                "prove() takes a witness for a claim of form='existence', and only then"
            )
        self._trial.was_given_formula = True
        if witness is not None:
            return self._exhibit(witness, timeout)
        if not isinstance(goal, Asymptotic) and (constant is not None or family is not None):
            raise TypeError("prove() takes constant= and family= for a claim from porism.rates")

        scope = scope_of(claim, Covers.STATEMENT, [goal], borrowed=borrowed(using))
        label = "The statement, from what it uses" if using else "The statement as printed"
        if family is not None and self._settled_by(goal, family, constant is None, timeout):
            return False
        if constant is None and using and isinstance(goal, Asymptotic) and goal.limit:
            constant = beyond = _constant_from(using, goal, scope, timeout)
        rate: tuple[Any, ...] = ()
        if constant is not None:
            constant = goal.require_constant("constant", constant)
            beyond = goal.require_constant("threshold", beyond)
            label = f"The statement, with the constant ${sympy.latex(constant)}$"
            if (granted := self._set_up_rate(goal, constant, beyond, scope, timeout)) is None:
                return False
            rate, using = (constant, beyond), (*using, *granted)
            scope, goal = scope.assuming(*goal.near_the_limit(beyond)), goal.with_constant(constant)

        if (using or constant is not None) and not is_met_by_a_lemma(scope, using):
            self._require_consistency(in_words=rests_on_words(using))
        if (found := self._decide(label, goal, scope, using, timeout)) is None:
            return False
        decision, informed = found
        self._discharge(using)
        # A bad constant, or a point that only the hypotheses in prose exclude, refutes nothing.
        is_whole = {
            "proved": True,
            "refuted": claim.is_formal and constant is None,
            "vacuous": informed.assumptions == scope.assumptions and constant is None,
            "inconclusive": not using and constant is None,
        }[decision.verdict]
        covers = Covers.STATEMENT if is_whole else Covers.STEP
        if decision.verdict == "proved":
            last = self._premise(label, goal, scope, using, decision)
            covers = Covers.DERIVATION if last.unchecked else covers
            try:
                decision = self._concluded(last, decision, rate, timeout)
            except ValueError as error:
                self._record(UNJOINED, Covers.STEP, Outcome.INCONCLUSIVE, detail=str(error))
                return False
        self._record_decision(label, covers, decision, informed, goal, using)
        return decision.verdict == "proved"

    def step(
        self,
        label: str,
        statement: Any,
        *,
        assume: Sequence[Any] = (),
        domains: Domains = None,
        using: Sequence[Premise] = (),
        covers: str = "step",
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Premise:
        """Decide one statement under `assume` and the claim's hypotheses on its symbols."""
        reach = self._reach(covers, (Covers.STEP, Covers.INSTANCE, Covers.ANALOGUE))
        is_trivial = statement.lhs == statement.rhs if isinstance(statement, sympy.Eq) else False
        if is_trivial and not self._trial.is_control:
            raise ValueError(
                f"both sides of '{label}' are {statement.lhs}: sympy did the work while building "
                "it, unchecked. Write the step as a string, or leave sums and derivatives undone"
            )
        claim = self._trial.statement
        scope = scope_of(claim, reach, [statement], assume, domains, borrowed=borrowed(using))
        if reach is Covers.STEP:
            premise = self._infer(label, statement, scope, using, timeout)
            return self._as_step(premise, using, assume, domains)
        if (found := self._decide(label, statement, scope, using, timeout)) is not None:
            reservation = ""
            if reach is Covers.INSTANCE and not self._admission(reach, {}).inside.all():
                reach = Covers.ANALOGUE
            if reach is Covers.INSTANCE and not self._trial.is_control:
                reservation = self._doubt_about(statement, *found, timeout)
            self._record_decision(label, reach, *found, statement, using, reservation=reservation)
        return self._premise(label, statement, scope, using, found and found[0])

    def chain(
        self,
        start: Any,
        *lines: Sequence[Any],
        assume: Sequence[Any] = (),
        domains: Domains = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Premise:
        """Check each line `(reason, relation, expression, *premises)` against the one before."""
        links, overall = read_chain(start, lines)
        using = [premise for link in links for premise in link.using]
        claim, parts = self._trial.statement, [link.statement for link in links]
        scope = scope_of(claim, Covers.STEP, parts, assume, domains, borrowed=borrowed(using))
        require_same_branches_in_chain(parts, overall, scope)
        results = [self._infer(*link[:2], scope, link.using, timeout) for link in links]
        label = f"the chain that ends with {links[-1].label}"
        whole = self._joined(label, overall, scope, results, Grounds(tuple(results), is_chain=True))
        return self._as_step(whole, using, assume, domains)

    def induction(
        self,
        label: str,
        statement: Any,
        *,
        on: sympy.Symbol,
        start: Any,
        stop: Any = None,
        base: Sequence[Premise] = (),
        using: Sequence[Premise] = (),
        assume: Sequence[Any] = (),
        domains: Domains = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Premise:
        """The statement for each integer from `start` to `stop`, both included.

        The first case may use `base`; the step from `on` to `on + 1` may use `using`.
        """
        claim, premises = self._trial.statement, [*base, *using]
        first, following, scope = plan_induction(
            claim, statement, on, (start, stop), premises, assume, domains or {}
        )
        results = []
        for name, case, used in (
            (f"{label}: the first case", first, base),
            (f"{label}: the next case", following, using),
        ):
            is_value = f"{name} is a value of {on}"
            if all(self._meets(is_value, need, case.scope, timeout) for need in case.needs):
                results.append(self._infer(name, case.statement, case.scope, used, timeout))
            else:
                results.append(self._premise(name, case.statement, case.scope, used, None))
        grounds = Grounds(tuple(using), tuple(base), (on, sympy.sympify(start, strict=True)))
        whole = self._joined(label, statement, scope, results, grounds)
        step = self._as_step(whole, premises, assume, domains)
        step.step.conclusion = None  # it is known only within its range
        return step

    def written(self, text: str, statement: Any = None, **scope: Any) -> Premise:
        """A step in words, counted and labelled unchecked. Its `statement`, if any, is attacked."""
        return self._assert(text, statement, "", **scope)

    def fact(self, text: str, statement: Any = None, *, citation: str, **scope: Any) -> Premise:
        """A textbook fact, treated as a written step is."""
        return self._assert(text, statement, citation, **scope)

    def conclude(self, text: str) -> None:
        """The written step that joins the others into the whole statement, for all values."""
        self._require_consistency(in_words=True)
        self._record(text, Covers.DERIVATION, Outcome.UNCHECKED)

    def _concluded(
        self, last: Premise, decision: Decision, rate: Sequence[Any], timeout: float
    ) -> Decision:
        """The decision on the last step, if the kernel can join all the steps that lead to it."""
        trial = self._trial
        if trial.is_control:
            return decision
        if last.unchecked or not trial.statement.is_formal:
            Retracer(trial.statement.problem, timeout).follows(last, rate)
            return decision
        return dataclasses.replace(decision, trusts=theorem(trial, last, rate, timeout).trusts)

    def _assert(
        self,
        text: str,
        statement: Any,
        citation: str,
        *,
        assume: Sequence[Any] = (),
        domains: Domains = None,
        at: Mapping[Any, Any] | None = None,
    ) -> Premise:
        scope = scope_of(self._trial.statement, Covers.STEP, [statement], assume, domains)
        self._notice(statement)
        found, fields = attack(text, statement, scope, at)
        self._record(text, Covers.STEP, found, citation=citation, **fields)
        premise = dataclasses.replace(
            self._premise(text, statement, scope, (), None),
            established=found in (Outcome.AGREES, Outcome.UNCHECKED),
        )
        if found is Outcome.UNCHECKED:
            # It speaks of this claim's own objects, so only the variables it declares may vary.
            fixed = names_in(statement, *scope.assumptions, *scope.domains.values())
            fixed -= set(map(str, domains or {}))
            premise = dataclasses.replace(premise, unchecked=True, fixed=frozenset(fixed))
        return self._as_step(premise, (), assume, domains)

    def _doubt_about(self, statement: Any, found: Decision, scope: Scope, timeout: float) -> str:
        """Why a special case that fails is no counterexample to the claim, if it is none."""
        claim = self._trial.statement
        if found.verdict != "refuted" or claim.form in ("existence", "asymptotic"):
            return ""
        has_term = not isinstance(claim.conclusion, str)
        if has_term and hypotheses.fails_at(claim, found.witness or {}).verdict != "refuted":
            return "the claim itself was not found to fail at these values"
        if found.witness and any(isinstance(hypothesis, str) for hypothesis in claim.given):
            anywhere = decide("", NOTHING, scope.assuming(statement), timeout)
            if anywhere.verdict != "vacuous":
                return (
                    "the prover chose this point, and cannot hold it to the hypotheses in prose: "
                    "name a point that meets them, in assume="
                )
        return ""

    def _require_consistency(self, *, in_words: bool) -> None:
        """Each step sees only some hypotheses, so a conflict among them all could go unseen."""
        claim = self._trial.statement
        is_left_to_coq = in_words and self._trial.has_coq_proof  # whose gate asks for an instance
        if (claim.assumptions or claim.domains) and not is_left_to_coq:
            decision = decide_once(NOTHING, claim.domains, claim.assumptions)
            found = decisions.outcome(decision)
            if found is not Outcome.AGREES:
                covers = Covers.STATEMENT if found is Outcome.VACUOUS else Covers.STEP
                fields = decisions.evidence_fields(decision) | {"latex": ""}
                self._record("The hypotheses can all be met", covers, found, **fields)

    def _exhibit(self, witness: Values, timeout: float) -> bool:
        claim = self._trial.statement
        if not claim.is_formal:
            raise TypeError("a witness can only be held to hypotheses that are sympy objects")
        goal = sympy.And(claim.conclusion, *claim.assumptions, evaluate=False)
        require_values(goal, witness)
        pinned = [sympy.Eq(s, exact_number(v), evaluate=False) for s, v in witness.items()]
        if any(equation.rhs.free_symbols for equation in pinned):
            raise ValueError("a witness gives a number to each symbol")
        decision = decide_once(goal, claim.domains, pinned, timeout)
        found = decisions.outcome(decision)
        # A bad witness is a gap: it does not show that there is no good one.
        covers = Covers.STATEMENT if found is Outcome.AGREES else Covers.STEP
        self._record("The witness", covers, found, **decisions.evidence_fields(decision))
        return found is Outcome.AGREES

    def _set_up_rate(
        self, rate: Asymptotic, constant: Any, beyond: Any, scope: Scope, timeout: float
    ) -> list[Premise] | None:
        """What must be granted for a bound with this constant to be the rate. None is a gap."""
        for name, number in (("constant", constant), ("threshold", beyond)):
            is_real = sympy.Contains(number, sympy.Reals, evaluate=False)
            if not self._meets(f"The {name} is a real number", is_real, scope, timeout):
                return None
        claim = self._trial.statement
        found = reaches_its_limit(rate, constant, claim.domains, claim.assumptions, timeout)
        if found.verdict == "proved":
            return []
        if found.if_met is not None:
            return [self.written("The hypotheses let the limit be approached")]
        fields = {"detail": found.reason, "stalled": found.timed_out}
        self._record("The limit can be approached", Covers.STEP, Outcome.INCONCLUSIVE, **fields)
        return None

    def _settled_by(
        self, rate: Asymptotic, family: Values, is_last_resort: bool, timeout: float
    ) -> bool:
        claim = self._trial.statement
        decision = refute_along(rate, family, claim.domains, claim.assumptions, timeout)
        is_settled = decision.verdict == "refuted" or is_last_resort
        if is_settled:
            covers = Covers.STATEMENT if claim.is_formal else Covers.STEP
            fields = decisions.evidence_fields(decision)
            self._record(
                "The statement, along a family", covers, decisions.outcome(decision), **fields
            )
        return is_settled


def _constant_from(using: Sequence[Premise], rate: Asymptotic, scope: Scope, timeout: float) -> Any:
    """With a constant in hand, only the claim's own hypotheses must leave the limit in reach."""
    scope = scope.assuming(*(p.conclusion for p in using if p and p.conclusion is not None))
    numbers = (p for p in rate.parameters if isinstance(p, sympy.Expr) and not p.is_Matrix)
    for c in map(sympy.sympify, simple_constants([sympy.Abs(p) for p in numbers])):
        near = scope.assuming(*rate.near_the_limit(c))
        found = decide_once(rate.with_constant(c), near.domains, near.assumptions, timeout / 3)
        if found.verdict == "proved" or found.if_met is not None:
            return c
    return None
