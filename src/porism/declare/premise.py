"""Something established elsewhere, which a step may use wherever its hypotheses are met."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sympy

from porism.declare.tacit import existence, tacit
from porism.prover.syntax.distributions import presupposed
from porism.prover.syntax.objects import Family, Indexed, as_object
from porism.prover.syntax.parsing import as_set
from porism.prover.syntax.substitution import membership, put, symbols_in

_CONSTANTS = (sympy.Symbol, sympy.MatrixSymbol, Family)


class Grounds(NamedTuple):
    """How a step was shown, so that the kernel can be led through it again."""

    using: tuple["Premise", ...] = ()  # its premises, or the lines of a chain
    base: tuple["Premise", ...] = ()
    induction: tuple[Any, ...] = ()  # its variable, and the first value
    is_chain: bool = False

    @property
    def premises(self) -> tuple["Premise", ...]:
        return (*self.base, *self.using)


@dataclass(frozen=True, kw_only=True, eq=False)
class Premise:
    """An earlier step, a named inequality or another claim. It is true if it was established."""

    label: str
    conclusion: Any  # a sympy relation or a string; None if it is only said in words
    hypotheses: tuple[Any, ...] = ()
    domains: Mapping[Any, Any] = field(default_factory=dict)  # keyed by symbols
    words: tuple[str, ...] = ()  # hypotheses that no machine can check
    granted: tuple[str, ...] = ()  # those of its own premises, which were counted at its values
    established: bool = True
    unchecked: bool = False  # it rests on a written step
    fixed: frozenset[str] = frozenset()  # variables for which it was not shown for all values
    is_rule: bool = False  # a named inequality
    claim: str | None = None  # the claim that it is, whose verdict bounds the user's
    origin: object = field(default=None, repr=False)  # its claim, or the call of its check
    step: Any = field(default=None, repr=False)  # that check's record of the step
    grounds: Grounds = field(default=Grounds(), repr=False)
    general: "Premise | None" = field(default=None, repr=False)  # before any `at`
    values: tuple[Mapping[Any, Any], ...] = ()  # those of each `at`

    def __bool__(self) -> bool:
        return self.established

    def at(self, values: Mapping[Any, Any], /) -> "Premise":
        """The same for these values of its variables. Whoever uses it must meet its hypotheses."""
        values = {x: as_object(value, "at()") for x, value in values.items()}
        variables = self.variables
        for x, value in values.items():
            if x not in variables:
                known = ", ".join(sorted(map(str, variables))) or "none"
                raise ValueError(f"'{self.label}' has no variable {x}; it has {known}")
            if str(x) in self.fixed:
                raise ValueError(
                    f"'{self.label}' holds for one {x} only: to state a written step for all "
                    f"{x}, name it in that step's domains="
                )
            _require_same_kind(x, value, values)

        def moved(part: Any) -> Any:
            return put(part, values)

        needs = [need for x in values for need in self._needs(x, values[x], values)]
        shown = ", ".join(f"{x} = {value}" for x, value in values.items())
        return dataclasses.replace(
            self,
            label=f"{self.label}, at {shown}" if shown else self.label,
            conclusion=None if self.conclusion is None else moved(self.conclusion),
            hypotheses=(*needs, *map(moved, self.hypotheses)),
            domains={moved(x): moved(s) for x, s in self.domains.items() if x not in values},
            words=tuple(dict.fromkeys([*self.words, *(self.granted if values else ())])),
            general=self.general or self,
            values=(*self.values, values),
        )

    @property
    def variables(self) -> set[Any]:
        return symbols_in(self.conclusion, *self.hypotheses, *self.domains.values(), *self.domains)

    def obligations(self) -> list[Any]:
        """All that the user of this premise must show, the domains of its variables included."""
        variables = sorted(self.variables, key=str)
        domains = [need for x in variables for need in self._needs(x, x, {})]
        parts = (self.conclusion, *self.hypotheses)
        needs = [*domains, *tacit(*parts, *self.domains), *presupposed(*parts), *self.hypotheses]
        return list(dict.fromkeys(needs))

    def _needs(self, x: Any, value: Any, values: Mapping[Any, Any]) -> list[Any]:
        if isinstance(x, Family):
            return membership(x, value, put(x.domain, values))
        if not isinstance(x, sympy.Symbol):  # a matrix or a random variable: it must exist
            return [] if value.is_symbol else [existence(value)]
        default = sympy.Complexes if x.is_complex and not x.is_real else sympy.Reals
        domain = put(self.domains.get(x, default), values)
        if isinstance(domain, str):  # It is for the prover to read: sympy would run it as Python.
            return [*membership(x, value, default)[1:], f"Contains({x}, {as_set(domain)})"]
        needs = membership(x, value, domain)
        matrices = [m for m in self.variables if isinstance(m, sympy.MatrixSymbol)]
        if any(x in size.free_symbols for matrix in matrices for size in matrix.shape):
            needs.append(sympy.Contains(value, sympy.Naturals, evaluate=False))
        return needs


def _require_same_kind(x: Any, value: Any, values: Mapping[Any, Any]) -> None:
    if isinstance(x, sympy.MatrixSymbol):
        shape = tuple(size.xreplace(values) for size in x.shape)
        if getattr(value, "shape", None) != shape:
            raise ValueError(f"{x} has the shape {shape} here, and {value} has not")
    elif isinstance(x, Family):
        if not isinstance(value, Indexed) or len(value.shown) != len(x.shown):
            raise ValueError(f"{x} is a family with {len(x.shown)} indices, and {value} is not")
    elif not isinstance(x, sympy.Symbol):
        raise ValueError(f"no value can be put in for the random variable {x}")
    elif not isinstance(value, sympy.Expr) or isinstance(value, sympy.MatrixExpr):
        raise ValueError(f"{x} is a number, and {value} is not")
    elif any(not isinstance(s, _CONSTANTS) for s in value.free_symbols):
        _require_constant_in_averages(x, value)


def _require_constant_in_averages(x: Any, value: Any) -> None:
    """E[aX] = a E[X] holds for a number a, and not for a random one."""
    from sympy import stats

    measures = value.atoms(stats.Expectation, stats.Probability, stats.Variance, stats.Covariance)
    if value.xreplace(dict.fromkeys(measures, sympy.Dummy())).has(stats.rv.RandomSymbol):
        raise ValueError(f"{x} is a number, and {value} is random")
