"""The bookkeeping of an argument: what a step may assume, and what it then establishes."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from porism.checks import certificates, decisions, export
from porism.checks.assumptions import Step, undischarged, unspoken
from porism.checks.branches import require_same_branches
from porism.checks.decisions import DEFAULT_TIMEOUT, decide_once
from porism.checks.scope import Scope, names_in, scope_of
from porism.checks.trial import Recorder
from porism.declare.claim import Claim, declaration_of
from porism.declare.premise import Grounds, Premise
from porism.ledger.evidence import Covers, Kind, Outcome
from porism.prover import Decision, typeset
from porism.prover.syntax.objects import Family
from porism.prover.syntax.parsing import RESERVED_NAMES
from porism.prover.syntax.problem import read_problem
from porism.prover.syntax.substitution import symbols_in
from porism.prover.terms.shapes import sizes_in


class Argument(Recorder):
    kind = Kind.SYMBOLIC

    def meet_lemmas(self) -> None:
        """Hold each lemma in the claim's `uses` to its hypotheses, under the claim's own."""
        claim, lemmas = self._trial.statement, self._trial.lemmas
        if lemmas:
            scope = scope_of(claim, Covers.STATEMENT, [claim.formula], borrowed=borrowed(lemmas))
            self._admit(lemmas, scope, DEFAULT_TIMEOUT)

    def count_assumptions(self) -> None:
        """Once the check has ended, record what its steps assumed and nothing showed."""
        trial = self._trial
        if any(
            e.covers is Covers.STATEMENT and e.outcome is Outcome.AGREES for e in trial.evidence
        ):
            return
        lemmas = [lemma.conclusion for lemma in trial.lemmas]
        for step, latex in undischarged(trial.statement, trial.steps, lemmas):
            self._record(f"Assumed in “{step}”", Covers.ASSUMPTION, Outcome.UNCHECKED, latex=latex)

    def _infer(
        self, label: str, statement: Any, scope: Scope, using: Sequence[Premise], timeout: float
    ) -> Premise:
        """Decide the statement in the scope, from premises whose hypotheses hold there."""
        found = self._decide(label, statement, scope, using, timeout)
        if found is not None:
            self._record_decision(label, Covers.STEP, *found, statement, using)
        return self._premise(label, statement, scope, using, found and found[0])

    def _decide(
        self, label: str, statement: Any, scope: Scope, using: Sequence[Premise], timeout: float
    ) -> tuple[Decision, Scope] | None:
        """The answer and all that it assumed; None, and a gap, if a premise does not apply."""
        self._notice(statement)
        for premise in using:
            _require_same_reading(premise, [statement, *borrowed(using)], scope)
        informed = self._admit(using, scope, timeout)
        if informed is None:
            detail = "not checked, since something that it uses does not hold here"
            self._record(label, Covers.STEP, Outcome.INCONCLUSIVE, detail=detail)
            return None
        decision = decide(label, statement, informed, timeout)
        is_step = bool(using) or statement is not self._trial.statement.conclusion
        return _granted(decision, is_met=is_met_by_a_lemma(scope, using), is_step=is_step), informed

    def _premise(
        self,
        label: str,
        statement: Any,
        scope: Scope,
        using: Sequence[Premise],
        proof: Decision | None,
    ) -> Premise:
        granted = [f"For {used.label}: {words}" for used in using for words in used.words]
        granted += (words for used in using for words in used.granted if words not in used.words)
        return Premise(
            label=label,
            conclusion=statement,
            hypotheses=scope.assumptions,
            domains=scope.domains,
            granted=tuple(granted),
            established=proof is not None and proof.verdict == "proved",
            unchecked=rests_on_words(using),
            fixed=frozenset().union(*(premise.fixed for premise in using)),
            origin=self._trial,
            grounds=Grounds(tuple(using)),
        )

    def _joined(
        self, label: str, statement: Any, scope: Scope, parts: Sequence[Premise], grounds: Grounds
    ) -> Premise:
        """What the lines of a chain, or the two cases of an induction, amount to."""
        whole = self._premise(label, statement, scope, parts, None)
        return dataclasses.replace(whole, established=all(parts), grounds=grounds)

    def _as_step(
        self,
        premise: Premise,
        using: Sequence[Premise],
        assume: Sequence[Any],
        domains: Mapping[Any, Any] | None,
    ) -> Premise:
        """Enter a step of the derivation, whose assumptions now answer for those of `using`."""
        self._discharge(using)
        known = premise.conclusion if premise else None
        narrowed = unspoken(self._trial.statement, [premise.conclusion, *assume], domains or {})
        step = Step(premise.label, known, (*assume, *narrowed), dict(domains or {}))
        self._trial.steps.append(step)
        return dataclasses.replace(premise, step=step)

    def _discharge(self, using: Sequence[Premise]) -> None:
        for premise in using:
            if premise.step is not None:
                premise.step.discharged = True

    def _admit(self, premises: Sequence[Premise], scope: Scope, timeout: float) -> Scope | None:
        """The scope with the premises' conclusions in it; None if one of them does not apply."""
        is_met = is_met_by_a_lemma(scope, premises)
        for premise in premises:
            self._require_usable(premise)
            needs = [*premise.obligations(), *_real_where_unsaid(premise, scope)]
            needs += _sizes_in_a_string(premise, scope)
            require_same_branches(premise, needs, scope)
            label = f"A hypothesis of: {premise.label}"
            meets = (self._meets(label, n, scope, timeout, is_met=is_met) for n in needs)
            if not (premise and all(meets)):
                return None
            for words in premise.words:
                self._record_once(f"{label}. {words}", Covers.STEP, Outcome.UNCHECKED)
            if premise.is_rule:
                latex, _ = typeset(premise.conclusion)
                detail = "a rule that Porism takes as known; its hypotheses hold here"
                fields = {"latex": latex, "detail": detail}
                self._record_once(premise.label, Covers.STEP, Outcome.AGREES, **fields)
            if premise.conclusion is not None:
                scope = scope.assuming(premise.conclusion)
        return scope

    def _meets(
        self, label: str, condition: Any, scope: Scope, timeout: float, *, is_met: bool = False
    ) -> bool:
        if scope.plainly_has(condition):
            return True
        decision = decide_once(condition, scope.domains, scope.assumptions, timeout)
        decision = _granted(decision, is_met=is_met, is_step=True)
        found = decisions.outcome(decision)
        # That a value is a real number is worth a line only when it fails.
        is_routine = isinstance(condition, sympy.Contains) and condition.args[1] == sympy.Reals
        if not (is_routine and found is Outcome.AGREES):
            self._record_once(label, Covers.STEP, found, **decisions.evidence_fields(decision))
        return found is Outcome.AGREES

    def _require_usable(self, premise: Premise) -> None:
        if premise.origin is not self._trial and not (premise.claim or premise.is_rule):
            raise ValueError(f"'{premise.label}' is a step of another check: repeat it in this one")
        if premise.claim is not None and premise.claim not in self._trial.uses:
            raise ValueError(f"a step relies on {premise.claim}, so the claim's uses= must name it")
        if premise.claim is not None:
            self._trial.relied_on.add(premise.origin)

    def _record_decision(
        self,
        label: str,
        covers: Covers,
        decision: Decision,
        scope: Scope,
        statement: Any,
        using: Sequence[Premise],
        **more: Any,
    ) -> None:
        certificate = None
        if not self._trial.is_control:
            parts = export.certificate_for(decision, statement, scope.domains, scope.assumptions)
            certificate = None if parts is None else certificates.attach(self._trial, **parts)[0]
        fields = decisions.evidence_fields(decision) | more | {"certificate": certificate}
        if covers not in (Covers.INSTANCE, Covers.ANALOGUE):
            fields["lemmas"] = tuple(premise.claim for premise in using if premise.claim)
        self._record(label, covers, decisions.outcome(decision), **fields)
        self._trial.decisions.append((self._trial.evidence[-1], decision))

    def _record_once(self, label: str, covers: Covers, outcome: Outcome, **fields: Any) -> None:
        self._record(label, covers, outcome, **fields)
        *earlier, last = self._trial.evidence
        if last in earlier:
            self._trial.evidence.pop()


def decide(label: str, statement: Any, scope: Scope, timeout: float) -> Decision:
    if isinstance(statement, bool | sympy.logic.boolalg.BooleanAtom):
        raise ValueError(
            f"'{label}' was reduced to {statement} before any check saw it: "
            "write it as a string, or with sympy.Eq(..., evaluate=False)"
        )
    return decide_once(statement, scope.domains, scope.assumptions, timeout)


def _granted(decision: Decision, *, is_met: bool, is_step: bool) -> Decision:
    """A proof that lacks an instance of its hypotheses, where something else answers for that.

    A step may assume a tail bound, which no exact law can be held to. The claim's own hypotheses
    are shown to have a law when its argument ends.
    """
    found = decision.if_met
    if found is not None and (is_met or (is_step and "expectations" in found.trusts)):
        return found
    return decision


def borrowed(premises: Iterable[Premise]) -> list[Any]:
    """Everything that the premises speak of."""
    parts = []
    for premise in premises:
        if not isinstance(premise, Premise):
            raise TypeError(
                "using= takes what an earlier step returned, a named inequality, or "
                f"claim.at({{...}}), not {premise!r}"
            )
        parts += [premise.conclusion, *premise.hypotheses, *premise.domains]
    return parts


def is_met_by_a_lemma(scope: Scope, premises: Iterable[Premise]) -> bool:
    """Whether a claim among the premises has all these hypotheses and domains, word for word.

    That claim is `proved` only if they have an instance, and its verdict bounds its user's.
    """
    for claim in (premise.origin for premise in premises if isinstance(premise.origin, Claim)):
        lemma = declaration_of(claim).statement
        theirs = scope_of(lemma, Covers.STATEMENT, [lemma.conclusion])
        has_domains = scope.domains.items() <= theirs.domains.items()
        if lemma.is_formal and has_domains and set(scope.assumptions) <= set(theirs.assumptions):
            return True
    return False


def rests_on_words(premises: Iterable[Premise]) -> bool:
    return any(premise.unchecked or premise.words for premise in premises)


def _declared_in(parts: Iterable[Any]) -> set[str]:
    """The names to which strings give a domain."""
    text = " ".join(part for part in parts if isinstance(part, str))
    return names_in(*re.findall(r"[\w, ]+(?= in\b|∈)|Contains\(\s*\w+", text)) - {"Contains"}


def _unsaid(premise: Premise) -> set[str]:
    """The names that occur only in a premise's strings. They were real numbers or constants."""
    parts = (premise.conclusion, *premise.hypotheses)
    objects = [part for part in parts if not isinstance(part, str)]
    return names_in(*parts) - names_in(*objects, *premise.variables) - _declared_in(parts[1:])


def _real_where_unsaid(premise: Premise, scope: Scope) -> list[Any]:
    unsaid = _unsaid(premise)
    symbols = [x for x in scope.domains if isinstance(x, sympy.Symbol) and x.name in unsaid]
    return [
        *(sympy.Contains(x, sympy.Reals, evaluate=False) for x in symbols),
        *(f"Contains({name}, Reals)" for name in sorted(unsaid & _declared_in(scope.assumptions))),
    ]


def _sizes_in_a_string(premise: Premise, scope: Scope) -> list[str]:
    """Identity(n) is read as saying that n is a natural number, wherever it is put."""
    text = premise.conclusion
    if not (isinstance(text, str) and re.search(r"\b(Identity|eye|zeros|ones|\w+Matrix)\b", text)):
        return []
    statement = read_problem(text, scope.domains, scope.assumptions).statement
    return [f"Contains({size}, Naturals)" for size in sizes_in(statement)]


def _require_same_reading(premise: Premise, parts: Sequence[Any], scope: Scope) -> None:
    """A string is read again wherever it is used, and must not come to mean something else."""
    unsaid, reserved = _unsaid(premise), RESERVED_NAMES
    everything = (*parts, *scope.assumptions, *scope.domains)
    objects = sympy.Tuple(*(part for part in everything if isinstance(part, sympy.Basic)))
    renamed = {str(x) for x in symbols_in(objects) if not isinstance(x, sympy.Symbol | Family)}
    declared = names_in(objects) | _declared_in(scope.assumptions)
    for name in sorted(unsaid & (renamed | (reserved & declared))):
        raise ValueError(
            f"'{premise.label}' is a string, in which {name} did not stand for what it does here: "
            "write that step with sympy objects"
        )
