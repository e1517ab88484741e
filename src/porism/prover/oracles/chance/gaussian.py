"""The expectation of a product of factors in independent Gaussian variables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import comb, prod

from porism.prover.oracles.chance.polynomials import Beyond, expanded, is_polynomial
from porism.prover.terms.core import (
    CONNECTIVES,
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Term,
    add,
    call,
    exp,
    ite,
    mul,
    number,
)
from porism.prover.terms.logic import le, lt
from porism.prover.terms.traversal import fresh, substitute

DIVERGENT = Term("divergent")

# Whatever is built from these grows like a polynomial at most, so its expectation exists.
_TAME = RELATIONS | CONNECTIVES | {"var", "add", "mul", "ite", "abs", "max", "min", "relu", "sign"}
_TAME |= {"heaviside", "sin", "cos", "tanh", "atan", "erf", "erfc", "sigmoid", "softplus"}


def expectation(factors: Sequence[Term], laws: Mapping[Term, Term]) -> Term:
    if all(factor.op in ("var", "exp") for factor in factors):
        exponent = expanded(add(*(f.args[0] for f in factors if f.op == "exp")), laws)
        if is_polynomial(exponent, 2) and all(len(set(monomial)) < 2 for monomial in exponent):
            tilted = (
                _tilted(factors.count(x), exponent.get((x,), ZERO), exponent.get((x, x), ZERO), law)
                for x, law in laws.items()
            )
            return Term("mul", (_exp(exponent.get((), ZERO)), *tilted))
    return _tail(mul(*factors), laws) or _integral(mul(*factors), laws)


def linear_law(term: Term, laws: Mapping[Term, Term]) -> Term | None:
    """The law of a term that is affine in the variables; its deviation may be 0."""
    form = expanded(term, laws)
    if not is_polynomial(form, 1):
        return None
    slopes = [(slope, *laws[monomial[0]].args) for monomial, slope in form.items() if monomial]
    mean = add(form.get((), ZERO), *(slope * mu for slope, mu, _ in slopes))
    spreads = [slope * sigma for slope, _, sigma in slopes]
    if len(spreads) == 1:  # the standard law is symmetric, so the sign does not matter
        return call("gaussian", mean, *spreads)
    return call("gaussian", mean, add(*(spread**2 for spread in spreads)) ** HALF)


def _tilted(k: int, a: Term, b: Term, law: Term) -> Term:
    """E X^k exp(aX + bX²): the exponential turns the law into another Gaussian."""
    mu, variance = law.args[0], law.args[1] ** 2
    shrink, slope = 1 - 2 * b * variance, a + 2 * b * mu
    mean, tilted_variance = mu + slope * variance / shrink, variance / shrink
    moment = add(
        *(
            comb(k, j) * prod(range(1, j, 2)) * mean ** (k - j) * tilted_variance ** (j // 2)
            for j in range(0, k + 1, 2)
        )
    )
    mass = _exp(a * mu + b * mu**2 + slope**2 * variance / (2 * shrink)) * shrink ** (-HALF)
    return mass * moment if shrink is ONE else ite(lt(0, shrink), mass * moment, DIVERGENT)


def _exp(term: Term) -> Term:
    return ONE if term is ZERO else exp(term)


def _tail(indicator: Term, laws: Mapping[Term, Term]) -> Term | None:
    """The chance of a half-space, by erf: an improper integral cannot serve in a hypothesis."""
    if indicator.op != "ite" or indicator.args[1:] != (ONE, ZERO):
        return None
    event = indicator.args[0]
    if event.op not in ("lt", "le", "gt", "ge") or not is_tame(event, laws):
        return None
    small, large = event.args if event.op in ("lt", "le") else event.args[::-1]
    if (room := linear_law(large - small, laws)) is None:
        return None
    mean, spread = room.args[0], call("abs", room.args[1])
    chance = (1 + call("erf", mean / (spread * number(2) ** HALF))) / 2
    certain = lt(0, mean) if event.op in ("lt", "gt") else le(0, mean)
    return ite(lt(0, spread), chance, ite(certain, 1, 0))


def _integral(integrand: Term, laws: Mapping[Term, Term]) -> Term:
    """One integral for the scalar prover, if the randomness enters through one linear form."""
    if not is_tame(integrand, laws):
        raise Beyond(f"the expectation of {integrand} may not exist")
    forms = dict(_linear_forms(integrand, laws)) if len(laws) > 1 else dict(laws)
    if len(forms) > 1:
        raise Beyond(f"the expectation of {integrand} is a multiple integral")
    ((form, law),) = forms.items()
    z = fresh("z", integrand, law)
    body = substitute(integrand, {form: law.args[0] + law.args[1] * z}) * exp(-(z**2) / 2)
    return call("integral", body, z, MINUS_INFINITY, INFINITY) / (2 * PI) ** HALF


def is_tame(term: Term, laws: Collection[Term]) -> bool:
    if term.free.isdisjoint(laws):
        return True
    is_power = term.op == "pow" and term.args[1].is_whole and term.args[1].value >= 0
    return (is_power or term.op in _TAME) and all(is_tame(arg, laws) for arg in term.args)


def _linear_forms(term: Term, laws: Mapping[Term, Term]) -> Iterator[tuple[Term, Term]]:
    if term.free.isdisjoint(laws):
        return
    if (law := linear_law(term, laws)) is not None:
        yield term, law
    else:
        for arg in term.args:
            yield from _linear_forms(arg, laws)
