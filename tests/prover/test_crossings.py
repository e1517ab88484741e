"""Statements that cross features, held against a meaning that shares no code with Porism."""

import ast
from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random

import pytest
import sympy

from porism.prover.bridges.to_sympy import witness_in_sympy
from porism.prover.driver.attempt import Attempt
from porism.prover.driver.engine import settle
from porism.prover.kernel.questions import Question
from porism.prover.oracles import budget
from porism.prover.oracles.chance.polynomials import Beyond
from porism.prover.oracles.chance.problems import lowered
from porism.prover.oracles.complex_parts import Unsupported
from porism.prover.oracles.evaluation import truth
from porism.prover.oracles.values import Truth
from porism.prover.search.samples import Samples
from porism.prover.syntax.parsing import parse
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.functions import to_core
from porism.prover.terms.traversal import unknowns
from tests.prover import reference
from tests.prover.crossings import crossing
from tests.prover.generators import ROUNDS
from tests.prover.reference import Unknown, mp

POINTS, SECONDS = 16, 0.2
REALS = ("-2", "-1", "-1/2", "0", "0", "1/2", "1", "1", "3/2", "2", "3")
CHOICES = {
    "Reals": REALS,
    "Integers": ("-2", "-1", "0", "1", "2", "3"),
    "Naturals0": ("0", "1", "2", "3"),
    "Naturals": ("1", "2", "3"),
    "Interval(0, 1)": ("0", "1/3", "1"),
}
FAMILIES = ("0", "1", "k", "1 - k/2", "Mod(k, 3) - 1", "Abs(k - 1)")
OUTCOMES = ("Y in outcome 1", "Y in outcome 2")  # as a witness names them


def drawn(case, random):
    """A point in the domains, as text."""
    point = {x: random.choice(CHOICES[case.domains.get(x, "Reals")]) for x in "xynijp"}
    point |= {x: random.choice(REALS) for x in ("re(z)", "im(z)", *OUTCOMES)}
    point |= {"z": "{re(z)} + I*({im(z)})".format_map(point), "probability of outcome 1": "1/4"}
    point |= {"a": random.choice(FAMILIES), "d": str(d := random.choice((1, 2)))}
    for x in "ABuv" if "d" in case.domains else ():
        rows = [random.choices((-1, 0, 1, 2), k=d if x in "AB" else 1) for _ in range(d)]
        point[x] = f"Matrix({rows})"
    return point


@cache
def _constant(text):
    return reference.value(text, {})


def from_text(point):
    values = {x: _constant(text) for x, text in point.items() if x != "a"}
    return values | {"a": lambda k: reference.value(point["a"], {"k": k})}


def from_sympy(x):
    if isinstance(x, sympy.Lambda):
        return cache(lambda k: from_sympy(x(_dyadic(k))))
    if not isinstance(x, sympy.Expr) or x.free_symbols:
        raise Unknown
    if x.is_Matrix:
        rows = [list(map(from_sympy, row)) for row in x.doit().as_explicit().tolist()]
        return reference.np.array(rows, dtype=object)
    re, im = (mp.mpf(str(part)) for part in x.evalf(mp.dps).as_real_imag())
    if 0 < abs(re) < 1 / reference.MAX_SIZE:
        raise Unknown
    return re + 1j * im if im else re


def _dyadic(k):
    if not mp.isint(2**20 * k):
        raise Unknown
    return sympy.Rational(int(2**20 * k), 2**20)


def fate_of(case, values):
    """Whether the point is outside the hypotheses, or else how the statement fares there."""
    p, first = values["p"], values["probability of outcome 1"]
    values = values | {
        "law of R": [(0.5, mp.mpf(-1)), (0.5, mp.mpf(1))],
        "law of C": [(1 - p, mp.mpf(0)), (p, mp.mpf(1))],
        "law of W": [((1 - p) ** 2, mp.mpf(0)), (2 * p * (1 - p), mp.mpf(1)), (p**2, mp.mpf(2))],
        "law of Y": [(first, values[OUTCOMES[0]]), (1 - first, values[OUTCOMES[1]])],
    }
    whole = ast.parse(case.statement, mode="eval").body
    premises = map(ast.unparse, whole.args[: whole.func.id == "Implies"])
    try:
        if not all(reference.truth(hypothesis, values) for hypothesis in case.assume):
            return "outside"
        if not reference.truth(case.statement, values):
            return "fails"
        return "holds" if all(reference.truth(f, values) for f in premises) else "holds idly"
    except Unknown:
        return "unknown"


class Trial:
    """A statement, and a point for each fate that the reference has seen it meet."""

    def __init__(self, seed):
        self.case, random = crossing(seed), Random(seed)
        self.problem = self.question = None
        self.points, self.is_exact = {}, False
        with suppress(ValueError, TypeError, Unsupported, Beyond):
            self.problem = read_problem(*self.case.arguments())
            plain, is_exact = lowered(self.problem) if self.problem.laws else (self.problem, True)
            self.question, self.is_exact = Question(plain), is_exact
        for _ in range(POINTS if self.problem else 0):
            point = drawn(self.case, random)
            self.points[fate_of(self.case, from_text(point))] = point

    def is_counterexample(self, point):
        """As the kernel would have it, if it can tell by evaluation."""
        texts, question = point | {"a": f"Table({point['a']}, (k, Reals))"}, self.question
        variables = unknowns(question.statement, *question.hypotheses, *question.problem.domains)
        at = {x: to_core(parse(texts[x.name])) for x in variables if x.name in texts}
        found = truth(question.broken(at), steps=500)
        assert found is not Truth.UNDEFINED, (self.case, "a condition for a value is lost", point)
        return None if found is Truth.UNKNOWN else found is Truth.TRUE


def compare_points(seed):
    trial = Trial(seed)
    for fate, point in trial.points.items() if trial.is_exact else ():
        if fate != "unknown" and (found := trial.is_counterexample(point)) is not None:
            assert found == (fate == "fails"), (trial.case, fate, point)
            yield fate


def compare_verdicts(seed):
    trial = Trial(seed)
    case, points = trial.case, trial.points
    if "fails" in points and trial.question:
        # The attack would end the search before a rule could go wrong.
        attempt = Attempt(trial.question)
        with budget.allow(SECONDS):
            attempt.prove(depths=(1, 2), patience=0.03)
        assert attempt.proof is None, (case, "proved", points["fails"])
    if trial.problem is None:
        return "refused"
    outcome = settle(trial.problem, SECONDS)
    assert "a bug" not in outcome.reason, (case, outcome.reason)
    if outcome.verdict == "proved":
        assert "fails" not in points, (case, "proved", points["fails"])
    if outcome.verdict == "vacuous":
        assert points.keys().isdisjoint({"holds", "fails"}), (case, "vacuous", points)
    if outcome.verdict == "refuted":
        with suppress(Unknown):
            found = {x.name: from_sympy(witness_in_sympy(v)) for x, v in outcome.witness.items()}
            fate = fate_of(case, from_text(drawn(case, Random(seed))) | found)
            assert fate in ("fails", "unknown"), (case, fate, outcome.reason)
    return outcome.verdict


@pytest.mark.parametrize("start", range(0, 750 * ROUNDS, 250))
def test_the_kernel_takes_the_same_points_for_counterexamples(start):
    seen = Counter(fate for seed in range(start, start + 250) for fate in compare_points(seed))
    assert min(seen["holds"], seen["fails"], seen["outside"]) > 20, seen


@pytest.mark.parametrize("start", range(0, 100 * ROUNDS, 50))
def test_no_verdict_is_wrong(start, monkeypatch):
    monkeypatch.setattr(Samples, "allow", lambda *_: True)
    seen = Counter(map(compare_verdicts, range(start, start + 50)))
    assert min(seen["proved"], seen["refuted"]) > 4, seen
