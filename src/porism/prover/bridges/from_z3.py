"""z3's models as points, which may be counterexamples."""

from fractions import Fraction

import z3

from porism.prover.oracles.smt import Answer
from porism.prover.terms.core import Term, number


def point_of(answer: Answer) -> dict[Term, Term]:
    model, unknowns, values = answer.solver.model(), answer.unknowns, {}
    for declaration in (d for d in model.decls() if d.name() in unknowns):
        x, value = unknowns[declaration.name()], model[declaration]
        if z3.is_algebraic_value(value):
            polynomial = (number(Fraction(c.as_string())) for c in value.poly())
            values[x] = Term("algebraic", polynomial, value=Fraction(value.index() - 1))
        elif z3.is_rational_value(value):
            values[x] = number(Fraction(value.as_string()))
    return values
