"""Ask sympy for antiderivatives and closed forms. Nothing that it says here is trusted."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import sympy

from porism.prover.bridges.to_sympy import to_sympy
from porism.prover.oracles import budget
from porism.prover.oracles.facts import Facts
from porism.prover.syntax.from_sympy import Copier
from porism.prover.terms.core import BINDERS, TRUE, Term
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import all_of, le, lt, negate
from porism.prover.terms.traversal import free_variables

SECONDS = 1.5

_answers: dict[tuple[Any, ...], Any] = {}


def guess(method: Callable[..., Any], facts: Facts, *args: Term) -> list[tuple[Term, Term]]:
    """Each branch of what the method makes of the terms, with its condition."""
    symbols = {x: _symbol(x, facts) for x in free_variables(*args)}
    key = (method, args, *symbols.values())
    if key not in _answers:
        answer = None
        with interrupting(SECONDS):
            try:
                raw = method(*(to_sympy(arg, symbols) for arg in args))
                answer = _branches(to_core(Copier().read(sympy.piecewise_fold(_readable(raw)))))
            except Exception:  # sympy fails in many ways, and all of them mean "no guess".
                answer = None
        budget.check()
        _answers[key] = answer or []
    return [
        (c, value) for c, value in _answers[key] if not value.ops & {"I", "undefined", *BINDERS}
    ]


def forget() -> None:
    _answers.clear()


def _readable(expression: Any) -> Any:
    if expression.has(sympy.lowergamma, sympy.uppergamma, sympy.polygamma, sympy.polylog):
        return sympy.expand_func(expression)
    return expression


def _symbol(x: Term, facts: Facts) -> sympy.Symbol:
    flags = {"integer" if facts.is_integer(x) else "real": True}
    for flag, claim in (("positive", lt(0, x)), ("negative", lt(x, 0)), ("nonnegative", le(0, x))):
        if facts.knows(claim):
            return sympy.Symbol(x.name, **flags, **{flag: True})
    return sympy.Symbol(x.name, **flags)


def _branches(term: Term) -> list[tuple[Term, Term]]:
    if term.op != "ite":
        return [(TRUE, term)]
    condition, then, otherwise = term.args
    cases = ((condition, then), (negate(condition), otherwise))
    return [(all_of(case, c), value) for case, part in cases for c, value in _branches(part)]


@contextmanager
def interrupting(seconds: float) -> Iterator[None]:
    """As `budget.allow`, for Python code that never looks at the clock."""
    with budget.allow(seconds):
        budget.check()
        if sys.platform == "win32":
            yield
            return
        signal.signal(signal.SIGVTALRM, lambda *_: budget.check())
        try:
            # It repeats, because Python drops an exception that is raised inside a finaliser.
            signal.setitimer(signal.ITIMER_VIRTUAL, max(budget.remaining(), 0.001), 0.05)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
