"""Terms as plain text, for reasons and error messages. The table of operators points here."""

import re
from collections.abc import Callable, Iterable

from porism.prover.terms.core import HALF, MINUS_ONE, ONE, Term, add, call, operands, variable
from porism.prover.terms.shapes import cells

_SUMS = {"add", "madd", "ite", "sum", "msum", "product", "maxover", "minover", "integral", "limit"}
_PRODUCTS = {"mmul", "scale", "scalar", "kron", "hadamard"}
_POWERS = {"transpose", "adjoint", "inverse", "root", "mpow"}
LOOSER = {"s": set(), "f": _SUMS | _PRODUCTS, "b": _SUMS | _PRODUCTS | _POWERS}


def _operand(term: Term, place: str) -> str:
    return f"({term})" if term.op in LOOSER[place] else repr(term)


def filled(pattern: str, args: Iterable[Term], show: Callable[[Term, str], str] = _operand) -> str:
    """%s is an argument. %f, a factor, and %b, a base, get brackets if they need them."""
    rest = iter(args)
    return re.sub("%([sfb])", lambda mark: show(next(rest), mark[1]), pattern)


def template(pattern: str) -> Callable[[Term], str]:
    return lambda term: filled(pattern, term.args)


def matrix_factors(term: Term, times: str) -> tuple[str, list[Term]]:
    """The template and the arguments of a product of matrices, or of a multiple of one."""
    factors = operands("mmul", *term.args)
    sign, factors = ("-", factors[1:]) if factors[0] is MINUS_ONE else ("", factors)
    return sign + times.join("%f" for _ in factors), factors


def matrix_product(term: Term) -> str:
    return filled(*matrix_factors(term, "*"))


def _listed(*terms: Term) -> str:
    return ", ".join(map(repr, terms))


def grouped(term: Term) -> str:
    compound = term.op in ("add", "mul", "ite", "scalar", "algebraic")
    compound |= term.op == "pow" and term.args[1] is not HALF
    signed = term.is_number and (term.value < 0 or not term.is_whole)
    return f"({term})" if compound or signed else repr(term)


def infix(sign: str) -> Callable[[Term], str]:
    def text(term: Term) -> str:
        parts = (grouped(part) if part.op == "ite" else repr(part) for part in term.args)
        return f" {sign} ".join(parts).replace("+ -", "- ")

    return text


def connective(term: Term) -> str:
    return f" {term.op} ".join(f"({part})" for part in term.args) or str(term.op == "and")


def numeral(term: Term) -> str:
    bits = term.value.numerator.bit_length() + term.value.denominator.bit_length()
    return str(term.value) if bits < 4000 else "(a long number)"


def product(term: Term) -> str:
    first, *rest = operands("mul", term)
    if first is MINUS_ONE and rest:
        return f"-{Term('mul', rest)}"
    return grouped(first) + "".join(map(_factor, rest))


def _factor(term: Term) -> str:
    if term.op == "pow" and term.args[1] is MINUS_ONE:
        return f"/{grouped(term.args[0])}"
    return "*" + (repr(term) if term.op == "pow" else grouped(term))


def power(term: Term) -> str:
    base, exponent = term.args
    if exponent is MINUS_ONE:
        return f"1/{grouped(base)}"
    return f"sqrt({base})" if exponent is HALF else f"{grouped(base)}**{grouped(exponent)}"


def binder(term: Term) -> str:
    body, x, *ends = term.args
    if ends[0].op == "range" and ends[0].args[2] is ONE:
        ends = list(ends[0].args[:2])
    return f"{term.operator.spellings[0]}({body}, ({_listed(x, *ends)}))"


def special(term: Term) -> str:
    """The operators that are each written in a way of their own."""
    match term.op, term.args:
        case "algebraic", numbers:
            powers = (c * variable("_") ** k for k, c in reversed(list(enumerate(numbers))))
            return f"real root {term.value + 1} of {add(*powers)}"
        case "ite", (condition, then, otherwise):
            return f"{grouped(then)} if {condition} else {otherwise}"
        case "limit", (body, x, point):
            side = "" if "oo" in point.ops else f", {term.name!r}"
            return f"Limit({body}, {x}, {point}{side})"
        case "derivative", (body, x, point):
            slope = f"Derivative({body}, {x})"
            return slope if point is x else f"Subs({slope}, {x}, {point})"
        case "exp", (x,):
            return "E" if x is ONE else f"exp({x})"
        case "finite", parts:
            return f"{{{_listed(*parts)}}}"
        case "range", (first, last, step):
            first = first if first.is_whole else call("ceiling", first)
            return f"{{{first}, {first + step}, ..., {last}}}"
        case "interval", (low, high):
            return f"{term.name[0]}{low}, {high}{term.name[1]}"
        case "families", (values, *ranges):
            sizes = (r.args[1] if r.op == "range" and r.args[0] is ONE else r for r in ranges)
            return f"{values}^({_listed(*sizes)})"
        case "at", (indexed, *indices):
            return f"{indexed}({_listed(*indices)})"
        case "explicit" | "above" | "beside", _:
            rows = ", ".join(f"[{_listed(*row)}]" for row in cells(term))
            return f"[{rows}]" if term.op == "explicit" else f"Block([{rows}])"
        case "solution", (system, t):
            recurrence = system.args[int(term.value)]
            start, before = recurrence.args[1] + recurrence.value, recurrence.args[2]
            return f"({t} -> {before} for {t} < {start}, and then as its recurrence says)"
        case "use", (definition, *arguments):
            hidden = int(definition.value)
            pairs = zip(definition.args[3:], arguments[:hidden], strict=False)
            changed = [f"{p.args[0]}={value}" for p, value in pairs if p.args[0] is not value]
            shown = ", ".join([*map(repr, arguments[hidden:]), *changed])
            return f"{definition.name}({shown})" if shown else definition.name
    return term.name
