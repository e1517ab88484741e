"""The laws of the random variables of `sympy.stats`."""

from collections.abc import Sequence
from typing import Any

import sympy
from sympy.stats import crv_types, frv, frv_types, rv

from porism.prover.syntax.reading import decimal

MAX_DENOMINATOR = 10**6


def law_of(x: Any) -> tuple[str, Sequence[Any]]:
    """The operator of the law, and its arguments."""
    law = getattr(x.pspace, "distribution", None)
    if law is None and type(x.pspace) is rv.PSpace:
        return "arbitrary", ()
    if law is not None and law.has(rv.RandomSymbol):
        raise ValueError(f"the law of {x} depends on another random variable")
    if isinstance(law, crv_types.NormalDistribution):
        return "gaussian", law.args
    if isinstance(law, frv_types.BinomialDistribution) and law.args[2:] == (1, 0):
        return "successes", law.args[:2]
    if isinstance(law, frv.SingleFiniteDistribution) and not law.is_symbolic:
        # In floats, the other mass of Bernoulli(0.8) would come to 0.19999999999999996.
        law = law.xreplace({x: sympy.Rational(decimal(x)) for x in law.atoms(sympy.Float)})
        masses = list(map(sympy.sympify, law.dict.values()))
        outcomes = zip(map(sympy.sympify, law.dict), _adding_up(masses, x), strict=True)
        return "discrete", [part for pair in outcomes for part in pair]
    raise ValueError(
        f"the law of {x} is not supported: laws are Gaussian or finite. "
        "For any other, use RandomSymbol and put its moments among the hypotheses"
    )


def _adding_up(masses: list[Any], x: Any) -> list[Any]:
    """Floats such as 1/3 are read as the fractions that they round, if only those add up to 1."""
    if not all(mass.is_Rational for mass in masses) or sum(masses) == 1:
        return masses
    fractions = [mass.limit_denominator(MAX_DENOMINATOR) for mass in masses]
    is_rounded = all(abs(a - b) < 1e-15 for a, b in zip(fractions, masses, strict=True))
    if not is_rounded or sum(fractions) != 1:
        raise ValueError(
            f"as decimals, the probabilities of {x} miss 1 by {float(abs(sum(masses) - 1)):.2g}; "
            "give them as fractions, such as sympy.Rational(1, 3)"
        )
    return fractions


def presupposed(*parts: Any) -> list[Any]:
    """What must hold for the laws and sample sizes in these to make sense. `decide` assumes it."""
    everything = sympy.Tuple(*(part for part in parts if isinstance(part, sympy.Basic)))
    if not (variables := sorted(everything.atoms(rv.RandomSymbol), key=str)):
        return []
    counts = {x.copies for x in sympy.preorder_traversal(everything) if hasattr(x, "copies")}
    conditions = [condition for x in variables for condition in _validity(*law_of(x))]
    conditions += map(_is_count, sorted(counts, key=str))
    return [c for c in dict.fromkeys(conditions) if c.free_symbols or c.doit() is not sympy.true]


def _validity(law: str, parameters: Sequence[Any]) -> list[Any]:
    match law, parameters:
        case "gaussian", (mean, deviation):
            return [sympy.Gt(deviation, 0, evaluate=False), *_are_real(mean)]
        case "successes", (n, p):
            bounds = [sympy.Ge(p, 0, evaluate=False), sympy.Le(p, 1, evaluate=False)]
            return [sympy.Contains(n, sympy.Naturals0, evaluate=False), *bounds]
        case "discrete", _:
            masses = parameters[1::2]
            total = [] if sum(masses) == 1 else [sympy.Eq(sum(masses), 1, evaluate=False)]
            signs = (sympy.Ge(mass, 0, evaluate=False) for mass in masses)
            return [*signs, *total, *_are_real(*parameters[::2])]
    return []


def _are_real(*values: Any) -> list[Any]:
    """No law has the mean 1/a at a = 0."""
    return [sympy.Contains(x, sympy.Reals, evaluate=False) for x in values if not _is_plain(x)]


def _is_plain(x: Any) -> bool:
    """sympy's `is_polynomial` would pass 1/f(1), which has no symbol."""
    if x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Integer and x.exp > 0):
        return all(map(_is_plain, x.args))
    return bool(x.is_Symbol or x.is_Rational or x.is_Float)


def _is_count(count: Any) -> Any:
    if count.is_Pow and count.base.is_Integer and count.base > 1:  # as the size of a net is
        return sympy.Contains(count.exp, sympy.Naturals0, evaluate=False)
    return sympy.Contains(count, sympy.Naturals, evaluate=False)
