"""What a rate, a statement about random variables, or a joint of an argument comes to."""

from collections.abc import Mapping
from typing import NamedTuple

from porism.prover.terms.problems import Problem


class Reduction(NamedTuple):
    """Once each condition is proved, a verdict on `main` carries over to the whole."""

    main: Problem
    carries: Mapping[str, str]
    conditions: Mapping[Problem, str]  # each with what to say if it is not proved
    trusts: str
    enough: tuple[str, ...] = ("proved",)  # of a condition
