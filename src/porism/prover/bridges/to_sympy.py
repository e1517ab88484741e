"""Turn core terms into sympy expressions: for witnesses, and to ask sympy for guesses."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import sympy
from sympy.series.sequences import RecursiveSeq

from porism.prover.syntax import operations
from porism.prover.terms.core import OPERATORS, Sort, Term, number
from porism.prover.terms.shapes import grid
from porism.prover.terms.traversal import substitute

MAX_DIGITS = 100_000

_CONSTANTS = {"pi": sympy.pi, "I": sympy.I, "oo": sympy.oo, "undefined": sympy.nan}
_NAMES = {
    o.name: o.spellings[0]
    for o in OPERATORS.values()
    if o.spellings and not o.binds and {o.gives, *o.takes} == {Sort.NUMBER}
}
_NAMES |= {op: op.capitalize() for op in ("add", "mul", "pow", "lt", "le", "eq", "ne", "and", "or")}
_OF_MATRICES: dict[str, Callable[..., Any]] = {
    "madd": sympy.MatAdd,
    "mmul": sympy.MatMul,
    "scale": sympy.MatMul,
    "mpow": sympy.MatPow,
    "root": lambda matrix: sympy.MatPow(matrix, sympy.S.Half),
    "transpose": sympy.Transpose,
    "identity": sympy.Identity,
    "zeros": sympy.ZeroMatrix,
    "ones": sympy.OneMatrix,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    **{op: getattr(operations, op) for op in ("inverse", "hadamard", "norm", "frobenius")},
}


def to_sympy(term: Term, symbols: Mapping[Term, sympy.Symbol] | None = None) -> Any:
    """The expression, evaluated as sympy sees fit. Raises NotImplementedError if there is none."""
    if term.is_number:
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if term.op == "var":
        return (symbols or {}).get(term, sympy.Symbol(term.name, real=True))
    if term.op in _CONSTANTS:
        return _CONSTANTS[term.op]
    if term.op == "explicit":
        return sympy.ImmutableMatrix([[to_sympy(x, symbols) for x in row] for row in grid(term)])
    args = [to_sympy(arg, symbols) for arg in term.args]
    if term.op == "matrix":
        return sympy.MatrixSymbol(term.name, *args)
    if term.op in _OF_MATRICES:
        return _OF_MATRICES[term.op](*args)
    if term.op == "apply":
        return sympy.Function(term.name, real=True)(*args)
    if term.op == "algebraic":
        polynomial = sympy.Poly(args[::-1], sympy.Symbol("x")).sqf_part()
        return polynomial.real_roots(radicals=False)[int(term.value)]
    if term.op == "ite":
        rest = args[2].args if isinstance(args[2], sympy.Piecewise) else [(args[2], True)]
        is_entry = term.args[0].op == "eq" and term.args[1].is_number  # sympy is slow on long lists
        return sympy.Piecewise((args[1], args[0]), *rest, evaluate=not is_entry)
    if term.op in ("sum", "product", "integral"):
        return getattr(sympy, term.op.capitalize())(args[0], tuple(args[1:]))
    if term.op not in _NAMES:
        raise NotImplementedError(term.op)
    if _digits(term) > MAX_DIGITS:
        return getattr(sympy, _NAMES[term.op])(*args, evaluate=False)
    return getattr(sympy, _NAMES[term.op])(*args)


def witness_in_sympy(value: Term) -> Any:
    """A family is a Lambda or a RecursiveSeq. What sympy cannot say is a symbol of its text.

    Matrices that a recurrence carries on are a Dict of their last two members before it does.
    """
    body, indices = value, []
    while body.op == "table":
        body, index, _ = body.args
        indices.append(index)
    try:
        if value.op == "solution":
            system, index = value.args
            recurrence = system.args[int(value.value)]
            end = int(recurrence.args[1].value + recurrence.value)
            members = {
                k: substitute(recurrence.args[2], {index: number(k)}) for k in (end - 2, end - 1)
            }
            return sympy.Dict({k: to_sympy(member).doit() for k, member in members.items()})
        if body.op == "recur" and len(indices) == 1:
            step, previous, k, first, count = body.args
            t, a = to_sympy(indices[0]), sympy.Function("a")
            before = {to_sympy(previous): a(t - 1), to_sympy(k): to_sympy(count) - 1}
            later, start = to_sympy(step).xreplace(before), t - to_sympy(count)
            return RecursiveSeq(later, a(t), t, [to_sympy(first)], start)
        if indices:
            return sympy.Lambda(tuple(map(to_sympy, indices)), to_sympy(body))
        return to_sympy(value)
    except (NotImplementedError, TypeError, ValueError):
        return sympy.Symbol(str(value))


def _digits(term: Term) -> float:
    """A bound on the length of the numbers that sympy would write out, given the chance."""
    if term.is_number:
        return math.log10(abs(term.value.numerator) + term.value.denominator)
    inner = sum(map(_digits, term.args))
    if term.op == "pow" and not term.args[1].free:
        exponent = term.args[1]
        size = abs(exponent.value) if exponent.is_number else 10 ** min(_digits(exponent), 9)
        return inner * float(min(max(size, 1), 10**9))
    is_fast = term.op in ("gamma", "binomial", "fibonacci", "zeta", "floor") and not term.free
    # exp(k*log(2)) becomes 2**k.
    return 10 ** min(inner, 9) if is_fast or (term.op == "exp" and "log" in term.ops) else inner
