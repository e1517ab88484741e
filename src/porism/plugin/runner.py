"""Run a case and its controls inside one test item, on the same fixture values."""

import inspect
import sys
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pytest
from threadpoolctl import threadpool_limits

from porism.checks.argument import Argument
from porism.checks.attack import challenge_derivation
from porism.checks.sensitivity import accept_wide_margins, discount_if_blind
from porism.checks.trial import Trial
from porism.declare.claim import CHECK_ATTRIBUTE, Check, Declaration, declaration_of
from porism.declare.control import Control, altered, applies, is_false_formula, keeps_hypotheses
from porism.ledger.evidence import Covers, Outcome, deciding
from porism.ledger.judge import expected_verdicts
from porism.ledger.records import ControlResult
from porism.plugin import coq, figures, misses, mistakes
from porism.plugin.cases import claim_of, parameters_of
from porism.plugin.fixtures import Slot
from porism.plugin.messages import explain
from porism.plugin.options import RESULT_ATTRIBUTE
from porism.plugin.reusing import Reuse
from porism.plugin.transport import CaseResult, encode_result

TRIAL = pytest.StashKey[Trial]()
_RESULT = pytest.StashKey[CaseResult]()
_FAILURE = pytest.StashKey[str]()
OWN_VALUES = pytest.StashKey[dict[str, Any]]()  # of a case that the user chose


class NotAsExpected(pytest.fail.Exception):  # type: ignore[misc,name-defined]
    """The case ran to its end, and its result turns the run red."""

    __module__ = "builtins"  # keeps pytest's one-line summary short, as its own Failed does


def _unless_not_as_expected(error: pytest.ExceptionInfo[BaseException] | None) -> bool:
    """With every frame hidden, pytest would add a complaint to the claim's message."""
    return error is None or not error.errisinstance(NotAsExpected)


class Runner:
    def __init__(self, config: pytest.Config, reuse: Reuse | None = None) -> None:
        self._config, self._reuse = config, reuse
        self._mutation = None
        if config.getoption("claims_mutate"):
            from porism.checks.mutation import Mutation

            self._mutation = Mutation()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        # Serial runs too: a sum split over threads rounds differently.
        with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
            for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
                patch.setenv(variable, "1")
            if "torch" in sys.modules:
                sys.modules["torch"].set_num_threads(1)
            return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        __tracebackhide__ = _unless_not_as_expected
        check: Check | None = getattr(pyfuncitem.function, CHECK_ATTRIBUTE, None)
        if check is None:
            return None
        claim = check.claim
        trial = Trial(
            claim.statement,
            uses=claim.uses,
            lemmas=claim.lemmas,
            has_coq_proof=coq.has_proof(claim),
            render=partial(figures.kept, self._config),
        )
        result = start(pyfuncitem, trial)
        if self._reuse and (earlier := self._reuse.earlier(pyfuncitem)):
            pyfuncitem.stash[_RESULT] = replace(earlier, reused=True)
            conclude(pyfuncitem, claim, earlier)
            return True
        if is_own := OWN_VALUES in pyfuncitem.stash:
            trial.known = misses.by_symbol(claim.statement, pyfuncitem.stash[OWN_VALUES])
        _call(pyfuncitem, trial, {})
        _require_checked_lemmas(claim, trial, pyfuncitem.session)

        def rerun(formula: Any) -> Trial:
            variant = trial.with_formula(formula)
            _call(pyfuncitem, variant, {})
            return variant

        if deciding(trial.evidence) is not None:
            _close_argument(trial)
            controls = [
                c for c in check.controls if applies(c, check.name, parameters_of(pyfuncitem))
            ]
            result.controls += [_challenge(pyfuncitem, trial, control) for control in controls]
            answers = zip(controls, result.controls, strict=True)
            if any(is_false_formula(control) and answer.ok for control, answer in answers):
                accept_wide_margins(trial)
            else:
                discount_if_blind(trial, rerun)
        if is_own:
            trial.hypotheses += list(misses.standings(trial))
        else:
            conclude(pyfuncitem, claim, result)
        if self._reuse:
            self._reuse.note(pyfuncitem, result)
        if self._mutation is not None:
            result.mutants = self._mutation.attack(claim, trial, rerun)
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if call.when == "call" and _RESULT in item.stash:
            result = item.stash[_RESULT]
            if call.excinfo is not None and _FAILURE not in item.stash:
                item.stash[_FAILURE] = call.excinfo.exconly()
                if not call.excinfo.errisinstance(NotAsExpected):
                    result.crash = ascii(call.excinfo.exconly())[1:-1]
            setattr(report, RESULT_ATTRIBUTE, encode_result(result))
        return report


def start(item: pytest.Item, trial: Trial) -> CaseResult:
    """The result that fills as the trial goes on. A case that failed gets no second attempt."""
    __tracebackhide__ = True
    if _FAILURE in item.stash:
        message = f"a rerun does not undo what the first attempt found:\n{item.stash[_FAILURE]}"
        raise NotAsExpected(message, pytrace=False)
    item.stash[TRIAL] = trial
    item.stash[_RESULT] = CaseResult(
        trial.evidence,
        figures=trial.figures,
        certificates=trial.certificates,
        hypotheses=trial.hypotheses,
    )
    return item.stash[_RESULT]


def conclude(
    item: pytest.Item, claim: Declaration, result: CaseResult, *, automatic: bool = False
) -> None:
    __tracebackhide__ = _unless_not_as_expected
    if complaints := list(_complaints(claim, result, automatic)):
        raise NotAsExpected(explain(item.config, claim, complaints), pytrace=False)


def _require_checked_lemmas(claim: Declaration, trial: Trial, session: pytest.Session) -> None:
    """A step's premise borrows the verdict of an id, so it must be the claim that has that id."""
    if used := [(lemma.id, declaration_of(lemma).statement) for lemma in trial.relied_on]:
        checked = {other.id: other for other in filter(None, map(claim_of, session.items))}
        for mistake in mistakes.in_lemmas(claim, used, checked):
            raise ValueError(mistake)


def _close_argument(trial: Trial) -> None:
    Argument(trial).meet_lemmas()
    if not trial.has_coq_proof:
        Argument(trial).count_assumptions()
        challenge_derivation(trial)


def _call(item: pytest.Function, trial: Trial, replaced: dict[str, Any]) -> None:
    __tracebackhide__ = True
    names = [name for name in inspect.signature(item.obj).parameters if name in item.funcargs]
    arguments = {name: item.funcargs[name] for name in names} | replaced
    item.obj(**{name: _fill(value, trial) for name, value in arguments.items()})


def _fill(argument: object, trial: Trial) -> object:
    if not isinstance(argument, Slot):
        return argument
    match argument.name:
        case "symbolic":
            from porism.checks.symbolic import Symbolic

            return Symbolic(trial)
        case "exact":
            from porism.checks.exact import Exact

            return Exact(trial)
        case "numeric":
            from porism.checks.numeric import Numeric

            return Numeric(trial)
        case "statistical":
            from porism.checks.statistical import Statistical

            return Statistical(trial)
        case "plot":
            return trial.plot
        case _:
            if trial.statement.formula is None:
                raise TypeError("the check asks for `formula`, but its claim has no formula=")
            trial.was_given_formula = True
            return trial.statement.formula


def _challenge(item: pytest.Function, original: Trial, control: Control) -> ControlResult:
    __tracebackhide__ = True
    request = next(value.request for value in item.funcargs.values() if isinstance(value, Slot))
    statement = altered(original.statement, control)
    trial = original.variant(statement, keeps_hypotheses=keeps_hypotheses(control))
    try:
        others = {name: request.getfixturevalue(other) for name, other in control.fixtures.items()}
        _call(item, trial, {**control.values, **others})
    except Exception as error:
        error.add_note(f"(in the control '{control.name}')")
        raise
    found = deciding(trial.evidence)
    answer = Outcome.UNCHECKED if found is None else found.outcome
    return ControlResult(
        name=control.name,
        holds=control.holds,
        answer=answer,
        ok=answer is (Outcome.AGREES if control.holds else Outcome.DISAGREES),
        detail="nothing was recorded" if found is None else found.summary(),
    )


def _complaints(claim: Declaration, result: CaseResult, automatic: bool) -> Iterator[str]:
    """What one case can already know to be wrong. The rest needs the whole claim."""
    if automatic:
        yield from (item.summary() for item in result.evidence if item.covers is Covers.STEP)
    elif deciding(result.evidence) is None:
        yield "the check recorded nothing that a machine checked"
    if all(verdict.holds for verdict in expected_verdicts(claim.expect)):
        for item in result.evidence:
            against = item.outcome in (Outcome.DISAGREES, Outcome.VACUOUS)
            if against and item.covers is not Covers.ANALOGUE:
                yield f"{item.outcome}: {item.summary()}"
    for control in result.controls:
        if control.wrong:
            yield (
                f"the control '{control.name}' is declared {str(control.holds).lower()}, "
                f"but the check's answer was '{control.answer}' ({control.detail})"
            )
