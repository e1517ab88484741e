"""Restate a formula about complex numbers as one about their real and imaginary parts.

Roots, logarithms and powers take their principal values, and an order relation is defined only
between real values.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from porism.prover.oracles.infinities import may_diverge
from porism.prover.terms.core import (
    CONNECTIVES,
    HALF,
    ONE,
    TRUE,
    UNDEFINED,
    ZERO,
    Sort,
    Term,
    absolute,
    call,
    exp,
    ite,
    log,
)
from porism.prover.terms.definedness import defined
from porism.prover.terms.derivatives import expand_derivatives
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import NATURALS, all_of, any_of, eq, exists, le, lt, ne, negate
from porism.prover.terms.matrix_operators import PROPERTIES
from porism.prover.terms.problems import is_complex_matrix, is_complex_set
from porism.prover.terms.shapes import SIZED
from porism.prover.terms.traversal import fresh, substitute, subterms, transform

MAX_WHOLE_POWER = 64
_ENTIRE = {"num", "var", "pi", "I", "add", "mul", "exp", "sin", "cos", "pow"}
_NOT_FOR_COMPLEX = {"trace", "det", "frobenius", "inner", "scalar", "entry", "transpose", "grad"}
_NOT_FOR_COMPLEX |= {"explicit", "ones", "diag", "kron", "hadamard", "apply", "matrices", "iterate"}
_NOT_FOR_COMPLEX |= PROPERTIES - {"hermitian", "unitary", "normal", "psd", "positive_definite"}
_NOT_FOR_COMPLEX -= {"invertible", "complex_elements"}


class Unsupported(Exception):
    """The term in the exception's argument cannot be split."""


class Parts(NamedTuple):
    re: Term
    im: Term = ZERO
    condition: Term = TRUE  # Where the value exists. Arithmetic on the parts may forget it.

    def guarded(self, value: Term) -> Term:
        return ite(self.condition, value, UNDEFINED)


def _plus(z: Parts, w: Parts) -> Parts:
    return Parts(z.re + w.re, z.im + w.im)


def _times(z: Parts, w: Parts) -> Parts:
    return Parts(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re)


def _modulus(z: Parts) -> Term:
    return absolute(z.re) if z.im is ZERO else (z.re**2 + z.im**2) ** HALF


def _nonzero(z: Parts) -> Term:
    return any_of(ne(z.re, 0), ne(z.im, 0))


def _exp(z: Parts) -> Parts:
    if z.im is ZERO:
        return Parts(exp(z.re))
    return Parts(exp(z.re) * call("cos", z.im), exp(z.re) * call("sin", z.im))


def _log(z: Parts) -> Parts:
    is_positive = z.im is ZERO and (z.re.op in ("exp", "pi") or z.re.value > 0)
    angle = ZERO if is_positive else to_core(call("atan2", z.im, z.re))
    return Parts(log(_modulus(z)), angle, _nonzero(z))


def _power(z: Parts, w: Parts) -> Parts:
    if w.im is ZERO and w.re.is_whole and (z.im is ZERO or abs(w.re.value) <= MAX_WHOLE_POWER):
        n = int(w.re.value)
        if z.im is ZERO:
            return Parts(z.re**n, ZERO, _nonzero(z) if n < 0 else TRUE)
        if n >= 0:
            return reduce(_times, [z] * n, Parts(ONE))
        square = z.re**2 + z.im**2
        inverse = Parts(z.re / square, -z.im / square)
        return reduce(_times, [inverse] * -n)._replace(condition=_nonzero(z))
    if w.im is ZERO and w.re is HALF:
        re, im = (((_modulus(z) + side * z.re) / 2) ** HALF for side in (1, -1))
        return Parts(re, ite(le(0, z.im), im, -im))
    value = _exp(_times(w, _log(z)))
    if z.re.is_number and z.re.value:
        return value
    at_zero = ite(_nonzero(w), 0, 1)
    condition = any_of(_nonzero(z), lt(0, w.re), negate(_nonzero(w)))
    return Parts(ite(_nonzero(z), value.re, at_zero), ite(_nonzero(z), value.im, 0), condition)


class Splitter:
    def __init__(self, variables: Mapping[Term, tuple[Term, Term]]) -> None:
        self.variables = variables

    def split(self, formula: Term) -> Term:
        return self.formula(expand_derivatives(transform(formula, _explicit)))

    def formula(self, formula: Term) -> Term:
        if formula.op in CONNECTIVES:
            return formula.with_args(map(self.formula, formula.args))
        # Parts are finite, and a divergent series may yet exceed a number or differ from it.
        if formula.op == "defined" or (formula.op != "eq" and any(map(may_diverge, formula.args))):
            raise Unsupported(formula)
        sides = list(map(self.parts, formula.args))
        if formula.op in ("eq", "ne"):
            z, w = sides
            join, relation = (all_of, eq) if formula.op == "eq" else (any_of, ne)
            both = Parts(ZERO, ZERO, all_of(z.condition, w.condition))
            return join(relation(both.guarded(z.re), w.re), relation(both.guarded(z.im), w.im))
        if formula.op not in ("lt", "le") and sides[0].im is not ZERO:
            raise Unsupported(formula)
        real = (z._replace(condition=all_of(z.condition, _is_real(z))) for z in sides)
        return formula.with_args(z.guarded(z.re) for z in real)

    def parts(self, term: Term) -> Parts:
        if term in self.variables:
            return Parts(*self.variables[term])
        if term.op in ("sum", "integral"):
            return self._linear(term)
        if term.op == "ite":
            condition = self.formula(term.args[0])
            z, w = map(self.parts, term.args[1:])
            re, im = (ite(condition, z.guarded(z[i]), w.guarded(w[i])) for i in (0, 1))
            return Parts(re, ZERO if z.im is w.im is ZERO else im, exists(re))
        if term.bound or term.op in ("oo", "apply", "at"):
            raise Unsupported(term)
        args = list(map(self.parts, term.args))
        value = _applied(term, args)
        return value._replace(condition=all_of(*(z.condition for z in (*args, value))))

    def _linear(self, term: Term) -> Parts:
        body, old, *ends = term.args
        x = fresh(
            old.name, term, *self.variables, *(p for ps in self.variables.values() for p in ps)
        )
        z = self.parts(substitute(body, {old: x}))
        if any("I" in end.ops or end.free & self.variables.keys() for end in ends):
            raise Unsupported(term)
        re, im = (call(term.op, z.guarded(part), x, *ends) for part in (z.re, z.im))
        return Parts(re, im, all_of(exists(re), exists(im)))


def _explicit(term: Term) -> Term:
    """A short product is written out. Only entire functions and quotients have the real rules."""
    if term.op == "product" and all(end.is_whole for end in term.args[2:]):
        body, k, low, high = term.args
        if len(indices := range(int(low.value), int(high.value) + 1)) <= MAX_WHOLE_POWER:
            return Term("mul", [ONE, *(substitute(body, {k: ZERO + i}) for i in indices)])
    if term.op == "derivative":
        body = expand_derivatives(term.args[0])
        roots = any(t.op == "pow" and not t.args[1].is_whole for t in subterms(body))
        if roots or not body.ops <= _ENTIRE:
            raise Unsupported(term)
    return term


def _is_real(z: Parts) -> Term:
    return TRUE if z.im is ZERO else eq(z.im, 0)


def _applied(term: Term, args: list[Parts]) -> Parts:
    match term.op, args:
        case "I", _:
            return Parts(ZERO, ONE)
        case "add" | "mul", _:
            return reduce(_plus if term.op == "add" else _times, args)._replace(condition=TRUE)
        case "pow", (z, w):
            return _power(z, w)
        case "exp", (z,):
            return _exp(z)
        case "log", (z,):
            return _log(z)
        case "arg", (z,):
            return Parts(_log(z).im, ZERO, _nonzero(z))
        case "re" | "im" | "abs", (z,):
            return Parts({"re": z.re, "im": z.im, "abs": _modulus(z)}[term.op])
        case "conjugate", (z,):
            return Parts(z.re, -z.im)
        case "sin" | "cos", (z,) if z.im is not ZERO:
            sine, cosine = call("sin", z.re), call("cos", z.re)
            cosh, sinh = ((exp(z.im) + side * exp(-z.im)) / 2 for side in (1, -1))
            if term.op == "sin":
                return Parts(sine * cosh, cosine * sinh)
            return Parts(cosine * cosh, -sine * sinh)
        case "undefined", _:
            return Parts(ZERO, ZERO, exists(term))
    value = term.with_args(z.re for z in args)
    # What is left is real on real arguments, and either total or with a pole.
    if any(z.im is not ZERO for z in args) or term.op in ("asin", "lambertw", "loggamma"):
        raise Unsupported(term)
    return Parts(value, ZERO, TRUE if defined(value) is TRUE else exists(value))


def real_proofs_apply(members: Sequence[Term], formulas: Sequence[Term]) -> bool:
    """Whether formulas hold of their complex matrices if they do of all real ones.

    Writing each entry as a real 2×2 block keeps sums, products, inverses, adjoints, the order and
    the operator norm, and doubles every size. So nothing else may occur, and sizes must be free.
    Raises `Unsupported` where a family or a bound variable is complex.
    """
    for node in subterms(*members, *formulas, inside=True):
        if (node.op == "families" or node.bound) and any(map(_has_complex_members, node.outside)):
            raise Unsupported(node)
    if not any(map(is_complex_matrix, members)):
        return True
    nodes = subterms(*formulas, inside=True)
    sizes = {n for term in nodes if term.op in SIZED for n in term.args}
    numbers = (member for member in members if member.args[0].op == "var")
    return (
        all(n.op == "var" for n in sizes)
        and not any(sizes & set(term.args) for term in nodes if term.op not in SIZED)
        and not any(sizes & member.free for member in numbers if member.args[1] is not NATURALS)
        and not any(term.op in _NOT_FOR_COMPLEX for term in nodes)
    )


def _has_complex_members(domain: Term) -> bool:
    is_of_matrices = any(part.op == "matrices" and part.name for part in subterms(domain))
    return domain.sort is Sort.SET and (is_of_matrices or is_complex_set(domain))
