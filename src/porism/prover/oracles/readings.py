"""A relation between complex numbers is read in a way of its own, which a value must not change.

√z² = z holds for every complex z, while √x² = x says of a real x that it is not negative. Two real
series are equal if both diverge to oo, and two complex ones are not.
"""

from collections.abc import Mapping

from porism.prover.oracles.infinities import may_diverge
from porism.prover.terms.core import COMPLEX, CONNECTIVES, Term
from porism.prover.terms.definitions import unfolded
from porism.prover.terms.functions import to_core
from porism.prover.terms.problems import Problem, complex_variables
from porism.prover.terms.traversal import substitute, subterms

READ_OTHERWISE = "a root, logarithm or infinity is real in one place, and complex in another"


def is_complex(term: Term, problem: Problem) -> bool:
    term = unfolded(term)
    return bool(term.ops & COMPLEX or term.free.intersection(complex_variables(problem.domains)))


def has_two_readings(relation: Term) -> bool:
    core = to_core(unfolded(relation))
    return any(map(may_diverge, core.args)) or any(
        part.op in ("log", "asin") or (part.op == "pow" and not part.args[1].is_whole)
        for part in subterms(core, inside=True)
    )


def require_same_reading(
    formula: Term, source: Problem, values: Mapping[Term, Term], target: Problem
) -> None:
    """Of a formula of one problem, and of the same at these values in another."""
    pending = [unfolded(formula)]
    for part in pending:
        if part.op in CONNECTIVES:
            pending += part.args
            continue
        has_changed = is_complex(part, source) != is_complex(substitute(part, values), target)
        if has_changed and has_two_readings(part):
            raise ValueError(READ_OTHERWISE)
