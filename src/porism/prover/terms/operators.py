"""The table of operators: how each is typed, spelt and printed, and what it means or needs.

Those without `means` are the core, and the evaluator gives their values.
"""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from porism.prover.terms import meanings, notation
from porism.prover.terms.core import (
    FALSE,
    HALF,
    PI,
    TRUE,
    ZERO,
    Operator,
    Sort,
    Term,
    call,
    declare,
    exp,
    ite,
    log,
)
from porism.prover.terms.logic import all_of, any_of, eq, integer, le, lt, ne, negate
from porism.prover.terms.meanings import maximum, positive, signum

N, T, S, F, L, ANY = Sort.NUMBER, Sort.TRUTH, Sort.SET, Sort.FAMILY, Sort.LAW, Sort.ANY
_LINE, _HALF_TURN = (-inf, inf), (-1.5707963267948968, 1.5707963267948968)  # just beyond ±π/2


def total(*_: Term) -> Term:
    """The `needs` of an operation that always has a value."""
    return TRUE


def _function(spellings: str, count: int = 1, name: str = "", **rest: Any) -> Operator:
    names = tuple(spellings.split())
    return Operator(name or names[0].lower(), (N,) * count, spellings=names, **rest)


def _relation(name: str, sign: str, latex: str, **rest: Any) -> Operator:
    spelt, text = (name.capitalize(),), notation.infix(sign)
    return Operator(name, (N, N), T, spellings=spelt, latex=f"%s {latex} %s", text=text, **rest)


def _binder(spellings: str, takes: tuple[Sort, ...], gives: Sort = N, **rest: Any) -> Operator:
    names, rest = tuple(spellings.split()), {"text": notation.binder} | rest
    return Operator(names[0].lower(), takes, gives, binds=1, spellings=names, **rest)


def _counting(spelling: str, takes: tuple[Sort, ...], outer: str, **rest: Any) -> Operator:
    """The binder `outer` of a relation's indicator."""

    def means(event: Term, *over: Term) -> Term:
        return call(outer, ite(event, 1, 0), *over)

    return _binder(spelling, takes, outer=outer, means=means, **rest)


def _at_least_where(op: str, enough: Callable[..., Term]) -> Callable[..., Term]:
    """For a function whose whole domain has no elementary description."""
    return lambda *args: any_of(enough(*args), call("defined", call(op, *args)))


_special = partial(Operator, text=notation.special)
_connective = partial(Operator, gives=T, text=notation.connective)

# Leaves and arithmetic
declare(
    Operator("num", text=notation.numeral, needs=total),
    Operator("var", is_variable=True, needs=total),
    Operator("pi", latex=r"\pi", needs=total),
    Operator("I", latex=r"\mathrm{i}"),
    Operator("oo", latex=r"\infty"),
    Operator("undefined", latex=r"\text{undefined}", needs=lambda: FALSE),
    _special("algebraic", (N,), repeats=True, needs=total),
    Operator("add", (N,), repeats=True, text=notation.infix("+"), needs=total),
    Operator("mul", (N,), repeats=True, text=notation.product, means=meanings.product, needs=total),
    _function("Pow", 2, text=notation.power, needs=meanings.power_needs),
    _special("ite", (T, N, N)),
)

# The core functions
declare(
    _function(
        "exp",
        latex=r"\exp",
        text=notation.special,
        needs=total,
        slope=exp,
        rises=(_LINE, (0.0, inf)),
    ),
    _function(
        "log ln",
        2,
        optional=1,
        latex=r"\log",
        means=lambda x, base=None: log(x) if base is None else log(x) / log(base),
        needs=positive,
        slope=lambda x: 1 / x,
        analytic=lambda x: lt(0, x),
        rises=((0.0, inf), _LINE),
    ),
    _function("sin", latex=r"\sin", needs=total, slope=lambda x: call("cos", x)),
    _function("cos", latex=r"\cos", needs=total, slope=lambda x: -call("sin", x)),
    _function(
        "atan arctan",
        latex=r"\arctan",
        needs=total,
        slope=lambda x: 1 / (1 + x**2),
        rises=(_LINE, _HALF_TURN),
        is_odd=True,
    ),
    _function(
        "asin arcsin",
        latex=r"\arcsin",
        needs=lambda x: all_of(le(-1, x), le(x, 1)),
        slope=lambda x: (1 - x**2) ** -HALF,
        analytic=lambda x: all_of(lt(-1, x), lt(x, 1)),
        rises=((-1.0, 1.0), _HALF_TURN),
        is_odd=True,
    ),
    _function(
        "erf",
        needs=total,
        slope=lambda x: 2 * exp(-(x**2)) / PI**HALF,
        rises=(_LINE, (-1.0, 1.0)),
        is_odd=True,
    ),
    _function(
        "Abs abs",
        latex=r"\left|{%s}\right|",
        needs=total,
        slope=lambda x: ite(lt(x, 0), -1, 1),
        analytic=lambda x: ne(x, 0),
    ),
    _function("Max max", repeats=True, latex=r"\max", means=maximum, needs=total),
    _function(
        "floor",
        latex=r"\left\lfloor{%s}\right\rfloor",
        needs=total,
        slope=lambda _: ZERO,
        analytic=lambda x: negate(integer(x)),
        jumps=True,
    ),
    _function("gamma Γ", latex=r"\Gamma", needs=lambda x: any_of(positive(x), negate(integer(x)))),
    _function("loggamma", needs=_at_least_where("loggamma", positive)),
    _function("binomial", 2, latex=r"\binom{%s}{%s}", needs=meanings.binomial_needs),
    _function("totient", needs=lambda n: all_of(integer(n), le(1, n))),
    _function("fibonacci", needs=_at_least_where("fibonacci", integer)),
    _function("zeta", latex=r"\zeta", needs=lambda s: ne(s, 1)),
    _function("LambertW", needs=lambda x: le(-exp(-1), x)),
    *(
        _function(
            f"bessel{kind}",
            2,
            latex=kind.upper() + r"_{%s}\left(%s\right)",
            needs=_at_least_where(f"bessel{kind}", lambda order, _: integer(order)),
        )
        for kind in "ij"
    ),
    Operator("parity", (N,), needs=integer),
    _function("re"),
    _function("im"),
    _function("arg", latex=r"\arg"),
    _function("conjugate", latex=r"\overline{%s}"),
    # What three abbreviations are where no formula gives them. Nothing is known of these.
    *(Operator(f"continued_{name}", (N, N)) for name in ("beta", "ff", "harmonic")),
)

# Abbreviations
declare(
    _function("tan", latex=r"\tan", means=lambda x: call("sin", x) / call("cos", x)),
    _function("cot", latex=r"\cot", means=lambda x: call("cos", x) / call("sin", x)),
    _function("sec", latex=r"\sec", means=lambda x: 1 / call("cos", x)),
    _function("csc", latex=r"\csc", means=lambda x: 1 / call("sin", x)),
    _function("sinc", means=lambda x: ite(eq(x, 0), 1, call("sin", x) / x)),
    _function("acos arccos", latex=r"\arccos", means=lambda x: PI / 2 - call("asin", x)),
    _function("atan2", 2, means=meanings.atan2),
    _function("sinh", latex=r"\sinh", means=lambda x: (exp(x) - exp(-x)) / 2),
    _function("cosh", latex=r"\cosh", means=lambda x: (exp(x) + exp(-x)) / 2),
    _function("tanh", latex=r"\tanh", means=lambda x: 1 - 2 / (exp(2 * x) + 1)),
    _function("coth", latex=r"\coth", means=lambda x: 1 + 2 / (exp(2 * x) - 1)),
    _function("sech", means=lambda x: 2 / (exp(x) + exp(-x))),
    _function("asinh arcsinh", means=lambda x: log(x + (x**2 + 1) ** HALF)),
    _function("acosh arccosh", means=lambda x: log(x + (x + 1) ** HALF * (x - 1) ** HALF)),
    _function("atanh arctanh", means=lambda x: (log(1 + x) - log(1 - x)) / 2),
    _function("erfc", means=lambda x: 1 - call("erf", x)),
    _function("relu ReLU", means=lambda x: call("max", x, 0)),
    _function("sigmoid", means=lambda x: 1 / (1 + exp(-x))),
    _function("softplus", means=lambda x: log(1 + exp(x))),
    _function(
        "Min min", repeats=True, latex=r"\min", means=lambda *xs: -maximum(*(-x for x in xs))
    ),
    _function("sign sgn", means=lambda x: signum(x, -1, 0)),
    _function("Heaviside", 2, optional=1, means=meanings.heaviside),
    _function(
        "KroneckerDelta", 2, latex=r"\delta_{%s, %s}", means=lambda i, j: ite(eq(i, j), 1, 0)
    ),
    _function(
        "ceiling ceil", latex=r"\left\lceil{%s}\right\rceil", means=lambda x: -call("floor", -x)
    ),
    _function("frac", means=lambda x: x - call("floor", x)),
    _function("Mod", 2, means=meanings.remainder),
    _function("factorial", means=lambda n: call("gamma", n + 1)),
    _function("beta", 2, means=meanings.beta),
    _function("FallingFactorial ff", 2, "ff", means=meanings.falling),
    _function("RisingFactorial rf", 2, "rf", means=lambda x, k: meanings.falling(x + k - 1, k)),
    _function("harmonic", 2, optional=1, means=meanings.harmonic),
    Operator(
        "indicator",
        (T,),
        spellings=("Indicator",),
        latex=r"\mathbf{1}\left[%s\right]",
        means=lambda condition: ite(condition, 1, 0),
    ),
)

# Relations. `flipped` remembers that the author wrote the larger side first.
declare(
    _relation("lt", "<", "<", signs=frozenset({1})),
    _relation("le", "<=", r"\leq", signs=frozenset({0, 1})),
    _relation("eq", "=", "=", signs=frozenset({0})),
    _relation("ne", "!=", r"\neq", signs=frozenset({-1, 1})),
    _relation("gt", ">", ">", means=lambda left, right: Term("lt", (right, left), "flipped")),
    _relation("ge", ">=", r"\geq", means=lambda left, right: Term("le", (right, left), "flipped")),
    Operator(
        "member",
        (ANY, S),
        T,
        spellings=("Contains",),
        latex=r"%s \in %s",
        text=notation.infix("in"),
    ),
    Operator("integer", (N,), T, latex=r"%s \in \mathbb{Z}"),
    Operator("prime", (N,), T, latex=r"%s \text{ is prime}"),
    Operator("defined", (ANY,), T, latex=r"%s \text{ is defined}"),
    Operator("same", (N, N), T, latex=r"%s \simeq %s", text=notation.infix("≃")),
    _connective("and", (T,), optional=1, repeats=True, spellings=("And",)),
    _connective("or", (T,), optional=1, repeats=True, spellings=("Or",)),
    _connective("implies", (T, T), spellings=("Implies",)),
    Operator("not", (T,), T, spellings=("Not",), latex=r"\neg\left(%s\right)", means=negate),
)

# Sets. `families` takes the set of the values, and for each index the set that is shown.
declare(
    Operator("set", gives=S, needs=total),
    _special("interval", (N, N), S, needs=total),
    _special("range", (N, N, N), S, needs=total),
    _special("finite", (N,), S, optional=1, repeats=True, spellings=("FiniteSet",), needs=total),
    Operator("union", (S,), S, repeats=True, spellings=("Union",), needs=total),
    Operator("intersection", (S,), S, repeats=True, spellings=("Intersection",), needs=total),
    Operator("complement", (S, S), S, spellings=("Complement",), needs=total),
    _special("families", (S, S), S, repeats=True, needs=total),
)

# Binders: the body, the bound variable, then two ends, a point, a set or a law.
declare(
    _binder("Sum summation", (N, N, N, N), latex=r"\sum"),
    _binder("Product product", (N, N, N, N), latex=r"\prod"),
    _binder("MaxOver", (N, N, N, N), latex=r"\max"),
    _binder(
        "MinOver",
        (N, N, N, N),
        latex=r"\min",
        means=lambda body, *over: -call("maxover", -body, *over),
    ),
    _counting("Count", (T, N, N, N), "sum"),
    _binder("Integral integrate", (N, N, N, N)),
    _binder("Limit limit", (N, N, N), text=notation.special),
    _binder("Derivative diff", (N, N, N), text=notation.special),
    _binder("ForAll", (T, ANY, S), T, latex=r"\forall"),
    _binder("Exists", (T, ANY, S), T, latex=r"\exists"),
    _binder("Mean", (N, ANY, L), latex=r"\mathbb{E}"),
    _counting("Chance", (T, ANY, L), "mean", latex=r"\Pr"),
)

# Random variables, which `oracles/chance` removes. An event stands as its indicator.
declare(
    Operator("expect", (N,), latex=r"\mathbb{E}\left[%s\right]"),
    Operator("probability", (N,)),
    Operator("any", (N, N)),  # the probability that one of so many such events occurs
    Operator("sample_mean", (N, N)),
    Operator("drawn", (N, L), T, latex=r"%s \sim %s", text=notation.infix("~")),
    Operator("gaussian", (N, N), L),  # the mean and the deviation
    Operator("successes", (N, N), L, latex=r"\operatorname{Bin}"),
    Operator("discrete", (N,), L, repeats=True),  # each value, and then its probability
    Operator("arbitrary", gives=L),  # Variables of this law may depend on one another.
    Operator("divergent"),  # No value, as a whole; a part that diverges may yet cancel.
    Operator("unsettled", (ANY,), optional=1, repeats=True),  # a function of the variables listed
)

# Rates, which `oracles/rates.py` removes. A rate says that its body holds near the limit for some
# value of the variable that it binds. The limits and that constant's parameters follow.
declare(
    Operator("rate", (T, N, ANY), T, optional=1, repeats=True, binds=1),
    Operator("tends", (N, N), T, latex=r"%s \to %s"),
    Operator("order", (N, N), T),  # Its name is the letter: O, Omega or Theta.
)

# Families, laws and definitions. `definitions.py` builds and opens the last.
declare(
    Operator("family", gives=F, is_variable=True, needs=total),
    Operator("apply", (ANY,), repeats=True, needs=total),
    _binder("Table", (ANY, ANY, S), F),
    _special("at", (F, N), repeats=True),
    Operator(
        "bernoulli",
        (N,),
        L,
        spellings=("Bernoulli",),
        latex=r"\operatorname{Bernoulli}",
        needs=lambda p: all_of(le(0, p), le(p, 1)),
    ),
    Operator(
        "subsets",
        (N, N),
        L,
        spellings=("Subsets",),
        latex=r"\operatorname{Subsets}",
        needs=lambda n, k: all_of(integer(n), integer(k), le(0, k), le(k, n)),
    ),
    Operator("iid", (L, N), L, spellings=("Iid",), needs=lambda _, n: all_of(integer(n), le(0, n))),
    _special("definition", (ANY,), lambda term: term.args[0].sort, repeats=True),
    _special("use", (ANY,), lambda term: term.args[0].sort, repeats=True),
    Operator("label"),
    Operator("parameter", (ANY, S)),
    Operator("recur", (ANY, ANY, N, ANY, N), lambda term: term.args[1].sort, binds=2),
)
