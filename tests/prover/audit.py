"""Watch the theorems that the kernel makes, and hold each against exact evaluation."""

from contextlib import contextmanager, suppress
from fractions import Fraction
from random import Random
from unittest.mock import patch

from flint import fmpq_mat

from porism.prover.kernel.theorems import Step
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.values import Truth, Undefined, Unknown, rational
from porism.prover.terms.logic import all_of
from porism.prover.terms.traversal import unknowns

NUMBERS = [Fraction(n, d) for n in range(-2, 5) for d in (1, 1, 2, 3)]
SIZES = [Fraction(n) for n in (1, 2, 2, 3)]


@contextmanager
def watching():
    made, close = [], Step.close

    def closing(step, *premises):
        made.append(close(step, *premises))
        return made[-1]

    with patch.object(Step, "close", closing):
        yield made


def _point(variables, random):
    sizes = {n for x in variables for size in x.args for n in size.free}
    point = {
        x: rational(random.choice(SIZES if x in sizes else NUMBERS))
        for x in variables
        if x.op == "var"
    }
    return point | {x: _value(x, point, random) for x in variables if x.op != "var"}


def _value(x, numbers, random):
    seed, choices = random.random(), random.choice((NUMBERS, NUMBERS[8:]))
    if x.op == "family":
        return lambda *at: rational(Random(f"{seed}{at}").choice(choices))
    rows, columns = (int(Evaluator(numbers).value(size)) for size in x.args)

    def matrix(*at):
        random = Random(f"{seed}{at}")
        found = fmpq_mat(
            rows, columns, list(map(rational, random.choices(choices, k=rows * columns)))
        )
        return found * found.transpose() if rows == columns and random.random() < 0.6 else found

    return matrix if x.op == "sequence" else matrix()


def audited(theorems, points=12):
    """How many times a conclusion was seen true where its hypotheses were. It is never false."""
    random, seen = Random(0), 0
    for theorem in theorems:
        variables = unknowns(theorem.conclusion, *theorem.hypotheses)
        for _ in range(points if variables else 1):
            point = _point(variables, random)
            evaluator = Evaluator(point, steps=300)
            with suppress(Undefined, Unknown):
                if evaluator.truth(all_of(*theorem.hypotheses)) is Truth.TRUE:
                    truth = evaluator.truth(theorem.conclusion)
                    assert truth in (Truth.TRUE, Truth.UNKNOWN), (theorem.rule.name, theorem, point)
                    seen += truth is Truth.TRUE
    return seen
