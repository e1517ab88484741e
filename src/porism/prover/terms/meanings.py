"""What the longer abbreviations stand for, and what partial operations ask of their arguments."""

from functools import reduce

from porism.prover.terms.core import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    call,
    ite,
)
from porism.prover.terms.logic import (
    REALS,
    all_of,
    any_of,
    eq,
    exists,
    for_all,
    integer,
    le,
    lt,
    ne,
    negate,
)
from porism.prover.terms.shapes import shape
from porism.prover.terms.traversal import entry, fresh


def signum(x: Term, below: int, at_zero: Term | int) -> Term:
    return ite(lt(0, x), 1, ite(lt(x, 0), below, at_zero))


def heaviside(x: Term, at_zero: Term = HALF) -> Term:
    return _needing(at_zero, signum(x, 0, at_zero))


def _needing(argument: Term, value: Term) -> Term:
    """A function has no value where an argument has none, even one that it does not use there."""
    return value if argument.op in ("num", "var") else ite(exists(argument), value, UNDEFINED)


def atan2(y: Term, x: Term) -> Term:
    angle = call("atan", _quotient(y, x))
    left = ite(le(0, y), angle + PI, angle - PI)
    on_axis = ite(lt(0, y), PI / 2, ite(lt(y, 0), -PI / 2, UNDEFINED))
    return ite(lt(0, x), angle, ite(lt(x, 0), left, on_axis))


def _quotient(numerator: Term, denominator: Term) -> Term:
    return product(numerator, call("pow", denominator, -1))


def product(*factors: Term) -> Term:
    """0*x is undefined where x is, so it takes a form that later folding cannot turn into 0."""
    others = [factor for factor in factors if factor is not ZERO]
    if len(others) == len(factors):
        return Term("mul", factors)
    return ite(all_of(*(exists(x) for x in others if not x.is_number)), 0, 0)


def remainder(x: Term, m: Term) -> Term:
    return x - product(m, call("floor", _quotient(x, m)))


def beta(a: Term, b: Term) -> Term:
    quotient = call("gamma", a) * call("gamma", b) / call("gamma", a + b)
    return ite(all_of(lt(0, a), lt(0, b)), quotient, call("continued_beta", a, b))


def falling(x: Term, k: Term) -> Term:
    value = call("binomial", x, k) * call("gamma", k + 1)
    return ite(all_of(integer(k), le(0, k)), value, call("continued_ff", x, k))


def harmonic(n: Term, order: Term = ONE) -> Term:
    j = fresh("j", n, order)
    total = _needing(order, call("sum", call("pow", j, -order), j, 1, n))
    return total if n.is_whole and n.value >= 0 else _where_natural(n, total, order)


def _where_natural(n: Term, total: Term, order: Term) -> Term:
    return ite(all_of(integer(n), le(0, n)), total, call("continued_harmonic", n, order))


def maximum(*args: Term) -> Term:
    return reduce(lambda left, right: call("max", left, right), args)


def positive(x: Term) -> Term:
    return TRUE if x.op in ("exp", "pi") or (x.is_number and x.value > 0) else lt(0, x)


def power_needs(base: Term, exponent: Term) -> Term:
    """0**0 is 1, and a negative base needs a whole exponent."""
    if positive(base) is TRUE or (exponent.is_whole and exponent.value >= 0):
        return TRUE
    if exponent.is_whole:
        return TRUE if base.is_number and base.value else ne(base, 0)
    if exponent.is_number:
        return le(0, base) if exponent.value > 0 else lt(0, base)
    return any_of(
        lt(0, base), all_of(eq(base, 0), le(0, exponent)), all_of(lt(base, 0), integer(exponent))
    )


def binomial_needs(n: Term, k: Term) -> Term:
    by_gamma = all_of(lt(-1, n), lt(-1, k), lt(-1, n - k))
    return any_of(integer(k), by_gamma, call("defined", call("binomial", n, k)))


def membership(x: Term, domain: Term, *, is_real: bool = True) -> Term:
    """`x in domain` in relations. A variable of another sort is in the domain of its shape."""
    if domain.op in ("union", "intersection", "complement"):
        parts = [membership(x, part, is_real=is_real) for part in domain.args]
        if domain.op == "complement":
            return all_of(parts[0], negate(parts[1]))
        return (any_of if domain.op == "union" else all_of)(*parts)
    if domain.op == "finite":
        return any_of(*(eq(x, element) for element in domain.args))
    if domain.op == "families":
        return _all_entries_in(x, domain)
    if domain.op == "matrices":
        sizes = zip(shape(x), shape(domain), strict=True)
        is_plain = x.op == "matrix" or (x.op == "iterate" and x.args[1].op == "var")
        is_there = TRUE if is_plain else call("meq", x, x)
        return all_of(is_there, *(eq(one, other) for one, other in sizes if one is not other))
    if domain.op not in ("set", "interval", "range"):
        return TRUE if x.operator.is_variable else call("member", x, domain)
    if is_real or domain.name == "Complexes":
        return all_of(TRUE if x.op == "var" else exists(x), _real_membership(x, domain))
    return all_of(eq(call("im", x), 0), _real_membership(call("re", x), domain))


def _all_entries_in(indexed: Term, domain: Term) -> Term:
    values, *sizes = domain.args
    if values is REALS and indexed.op == "family":
        return TRUE
    indices: list[Term] = []
    for _ in sizes:
        indices.append(fresh("i", indexed, values, *indices))
    formula = membership(entry(indexed, *indices), values)
    for index in reversed(indices):
        formula = for_all(formula, index, REALS)
    return formula


def _real_membership(x: Term, domain: Term) -> Term:
    match domain.op, domain.args:
        case "interval", (low, high):
            return _between(x, low, high, brackets=domain.name)
        case "range", (first, last, step):
            start = first if first.is_whole else -call("floor", -first)
            on_grid = TRUE if step is ONE else integer((x - start) / step)
            return all_of(integer(x), on_grid, _between(x, first, last, brackets="[]"))
    return {
        "Reals": TRUE,
        "Complexes": TRUE,
        "Integers": integer(x),
        "Naturals": all_of(integer(x), le(1, x)),
        "Naturals0": all_of(integer(x), le(0, x)),
        "Even": all_of(integer(x), integer(x / 2)),
        "Odd": all_of(integer(x), integer((x + 1) / 2)),
        "Primes": all_of(integer(x), le(2, x), call("prime", x)),
        "Nonzero": ne(x, 0),
    }[domain.name]


def _between(x: Term, low: Term, high: Term, brackets: str) -> Term:
    above = le if brackets[0] == "[" else lt
    below = le if brackets[1] == "]" else lt
    return all_of(
        TRUE if low is MINUS_INFINITY else above(low, x),
        TRUE if high is INFINITY else below(x, high),
    )
