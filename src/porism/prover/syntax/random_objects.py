"""The two kinds of random object that `sympy.stats` lacks. Importing that takes time."""

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean
from sympy.stats.rv import RandomSymbol, is_random

from porism.prover.syntax.objects import Number


class SampleMean(Number):
    """`SampleMean(term, count)`: the mean over so many independent copies of the term."""

    op = "sample_mean"
    copies = property(lambda self: self.args[1])

    def validate(self) -> None:
        super().validate()
        term, count = self.args
        if not term.has(RandomSymbol) or count.has(RandomSymbol) or term.has(SampleMean):
            raise ValueError("SampleMean takes a random term, and a count that is not random")


class AnyOf(Boolean):  # type: ignore[misc]
    """One of `count` events occurs, each as likely as `event`. They may depend on one another."""

    copies = property(lambda self: self.args[1])

    def __new__(cls, event: Any, count: Any) -> "AnyOf":
        count = sympy.sympify(count, strict=True)
        if not isinstance(event, Boolean) or count.has(RandomSymbol):
            raise ValueError("AnyOf takes an event, and a count that is not random")
        return super().__new__(cls, event, count)  # type: ignore[no-any-return]

    def _latex(self, printer: Any) -> str:
        event, count = (printer._print(arg) for arg in self.args)
        return rf"\text{{one of }} {count} \text{{ events like }} {event}"


# Without this, sympy would take the expectation of a mean to be the mean itself.
is_random.register(SampleMean)(lambda _: True)
