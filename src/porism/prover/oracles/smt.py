"""Ask z3 whether formulas can hold together.

A proof is an "unsat", so the encoding may only ever allow too much: a function that z3 does not
know is a free variable, and so is a quotient by zero. A model is a mere hint for the search.
"""

import itertools
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import z3

from porism.prover.oracles import budget
from porism.prover.oracles.renaming import standard
from porism.prover.terms.core import (
    BINDERS,
    FALSE,
    QUANTIFIERS,
    TRUE,
    Sort,
    Term,
    add,
    call,
    power,
)
from porism.prover.terms.logic import eq, le, lt
from porism.prover.terms.meanings import membership

MAX_DEGREE = 100

Strategy = Literal["nlsat", "shuffled", "core", "integers", "quantified"]

_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "implies": "=>", "ite": "ite"}
_OPERATORS = {"lt": "<", "le": "<=", "eq": "=", "ne": "distinct", "add": "+", "mul": "*"}


@dataclass(frozen=True)
class Answer:
    status: Literal["unsat", "sat", "unknown"]
    solver: Any = None  # with a model, if there is one
    unknowns: Mapping[str, Term] = field(default_factory=dict)


class _Script:
    def __init__(self, is_integer: Callable[[Term], bool], strategy: Strategy) -> None:
        self.is_integer, self.strategy = is_integer, strategy
        self.lines: list[str] = []
        self.unknowns: dict[str, Term] = {}
        self._atoms: dict[Term, str] = {}
        self._serials = itertools.count()
        self._names: dict[Term, str] = {TRUE: "true", FALSE: "false"}

    def require(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def encode(self, term: Term) -> str:
        if term not in self._names:
            self._names[term] = self._encoded(term)
        return self._names[term]

    def _define(self, term: Term, text: str) -> str:
        name, sort = f"d{len(self.lines)}", "Bool" if term.sort is Sort.TRUTH else "Real"
        self.lines.append(f"(define-fun {name} () {sort} {text})")
        return name

    def _declare(self, term: Term) -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {'Bool' if term.sort is Sort.TRUTH else 'Real'})")
        self.unknowns[name] = term
        if term.sort is not Sort.TRUTH and self.is_integer(term):
            self.require(f"(is_int {name})" if self.strategy == "integers" else _gap(name))
        return name

    def _encoded(self, term: Term) -> str:
        if term.is_number:
            size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
            return size if term.value >= 0 else f"(- {size})"
        if symbol := (_CONNECTIVES | _OPERATORS).get(term.op):
            args = list(map(self.encode, term.args))
            if term.op in ("lt", "le", "eq", "ne") and all(map(self.is_integer, term.args)):
                self.require(_gap(f"(- {args[0]} {args[1]})"))
            return self._define(term, f"({symbol} {' '.join(args)})")
        if self.strategy == "quantified" and term.op in QUANTIFIERS:
            with suppress(NotImplementedError):
                return self._define(term, self._inside(term, {}))
        match term.op, term.args:
            case "abs", (x,):
                return self.encode(call("ite", le(0, x), x, -x))
            case "max", (left, right):
                return self.encode(call("ite", lt(left, right), right, left))
            case "pow", (base, exponent) if exponent.is_number:
                return self._power(term, base, exponent.value)
        # Terms that differ only in the names of their bound variables are one unknown.
        spelling = standard(term) if term.ops & BINDERS else term
        if spelling not in self._atoms:
            self._atoms[spelling] = self._declare(term)
        name = self._atoms[spelling]
        if term.op == "algebraic":
            powers = (c * call("pow", term, k) for k, c in enumerate(term.args))
            self._names[term] = name
            self.require(self.encode(eq(add(*powers), 0)))
        if term.op == "floor":
            inner = self.encode(term.args[0])
            self.require(f"(and (<= {name} {inner}) (< {inner} (+ {name} 1.0)))")
        if term.op == "cos":
            sine = self.encode(call("sin", *term.args))
            self.require(f"(= (+ (* {name} {name}) (* {sine} {sine})) 1.0)")
        return name

    def _inside(self, term: Term, bound: dict[Term, str]) -> str:
        """Under a quantifier nothing can be left to a free variable, so only polynomials pass."""
        match term.op, term.args:
            case "forall" | "exists", (body, x, domain) if x.op == "var":
                inside = membership(x, domain)
                if x in domain.free:
                    raise NotImplementedError
                whole = call("implies" if term.op == "forall" else "and", inside, body)
                name = f"b{next(self._serials)}"
                return f"({term.op} (({name} Real)) {self._inside(whole, bound | {x: name})})"
            case _ if term.free.isdisjoint(bound):
                return self.encode(term)
            case "var", _:
                return bound[term]
            case "abs" | "max", (left, *right):
                other = right[0] if right else -left
                return self._inside(call("ite", lt(left, other), other, left), bound)
            case "pow", (base, n) if n.is_whole and 0 <= n.value <= MAX_DEGREE:
                return f"(* 1.0 1.0{f' {self._inside(base, bound)}' * int(n.value)})"
            case op, args if symbol := (_CONNECTIVES | _OPERATORS).get(op):
                return f"({symbol} {' '.join(self._inside(arg, bound) for arg in args)})"
        raise NotImplementedError

    def _power(self, term: Term, base: Term, exponent: Fraction) -> str:
        count, degree = exponent.numerator, exponent.denominator
        if max(abs(count), degree) > MAX_DEGREE:
            name = self._declare(term)
            if degree > 1 or count % 2 == 0:
                self.require(f"(>= {name} 0.0)")
            return name
        if count < 0:
            name, inverse = self._declare(term), self.encode(power(base, -exponent))
            self.require(f"(or (= {inverse} 0.0) (= (* {name} {inverse}) 1.0))")
            return name
        if count == 1 and degree > 1:
            name, x = self._declare(term), self.encode(base)
            self.require(f"(and (>= {name} 0.0) (or (< {x} 0.0) (= {x} (*{f' {name}' * degree}))))")
            return name
        factors = [self.encode(base)] * (count // degree)
        if degree > 1:
            factors += [self.encode(power(base, Fraction(1, degree)))] * (count % degree)
        return self._define(term, f"(* 1.0 1.0 {' '.join(factors)})")


def _gap(whole: str) -> str:
    """What little of integrality a solver over the reals can use."""
    return f"(or (<= {whole} (- 1.0)) (= {whole} 0.0) (>= {whole} 1.0))"


class _Session:
    """One z3 context, replaced after an interruption so that none can reach a later query."""

    context: Any = None


def check(
    formulas: Sequence[Term], is_integer: Callable[[Term], bool], strategy: Strategy, seconds: float
) -> Answer:
    """Look for a model for so many seconds of CPU time."""
    if FALSE in formulas:
        return Answer("unsat")
    script = _Script(is_integer, strategy)
    for formula in formulas:
        script.require(script.encode(formula))
    budget.check()
    context = _Session.context = _Session.context or _new_context()
    solver = _solver(strategy, context)
    solver.from_string("\n".join(script.lines))
    finished, deadline = threading.Event(), time.process_time() + min(seconds, budget.remaining())

    def watch() -> None:
        while not finished.wait(0.01):
            if time.process_time() > deadline:
                _Session.context = None
                context.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        status = solver.check()
    except z3.Z3Exception:
        status = z3.unknown
    finally:
        finished.set()
        watcher.join()
    if _Session.context is None or status == z3.unknown:
        return Answer("unknown")
    if status == z3.unsat:
        return Answer("unsat")
    return Answer("sat", solver, script.unknowns)


def _new_context() -> Any:
    """Python may free an old solver in any thread, even while this context is at work."""
    context = z3.Context()
    z3.Z3_enable_concurrent_dec_ref(context.ref())
    return context


def _solver(strategy: Strategy, context: Any) -> Any:
    if strategy in ("core", "integers"):
        return z3.SimpleSolver(context)
    # Made anew each time: a tactic can keep state from one question to the next.
    tactic = z3.Tactic("nra" if strategy == "quantified" else "qfnra-nlsat", context)
    if strategy == "shuffled":
        tactic = z3.With(tactic, shuffle_vars=True, seed=7)
    return tactic.solver()
