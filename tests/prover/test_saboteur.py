"""Break the search at random. It may cost answers, but nothing false may become a theorem."""

import inspect
import pkgutil
from importlib import import_module
from random import Random

import pytest

from porism.prover import search
from porism.prover.driver import stages
from porism.prover.driver.attempt import Attempt
from porism.prover.kernel.theorems import Theorem
from porism.prover.search import bisection
from porism.prover.search.prover import Prover
from porism.prover.search.samples import Samples
from porism.prover.terms.core import RELATIONS, Term, number
from porism.prover.terms.traversal import substitute, subterms, unknowns
from tests.prover.audit import NUMBERS, audited, watching
from tests.prover.corpus import parse
from tests.prover.generators import ROUNDS

# Each false statement is next to a true one, so that the search gets far with it.
TWINS = parse("""
true | x*exp(-x) <= 37/100 | x in [0, 4]
false | x*exp(-x) <= 36/100 | x in [0, 4]
true | log(1 + x) >= x - x**2/2 | x >= 0
false | log(1 + x) >= x - x**2/2 | x > -1
true | Sum(k, (k, 1, n)) = n*(n + 1)/2 | n in Naturals
false | Sum(k, (k, 1, n)) = n*(n + 1)/2 | n in Integers
true | Sum(1/k**2, (k, 1, n)) <= 2 - 1/n | n in Naturals
false | Sum(1/k**2, (k, 1, n)) < 2 - 1/n | n in Naturals
true | Integral(Abs(x - a), (x, 0, 1)) = a**2 - a + 1/2 | a in [0, 1]
false | Integral(Abs(x - a), (x, 0, 1)) = a**2 - a + 1/2 | a in [0, 2]
true | Mod(n**2 - n, 2) = 0 | n in Integers
false | Mod(n**2 - n, 3) = 0 | n in Integers
true | y*sqrt(x**2) = x*y | x >= 0; y = 2*x + 1
false | y*x/x = y | x >= 0; y = 2*x + 1
true | 2*Sum(a(k), (k, 1, n)) <= Sum(a(k)**2, (k, 1, n)) + n | n in Naturals
false | 2*Sum(a(k), (k, 1, n)) < Sum(a(k)**2, (k, 1, n)) + n | n in Naturals
true | Exists(And(x < y, y < x + 1), (y, Reals))
false | Exists(And(x < y, y < x + 1), (y, Integers))
true | Limit(n*r**n, n, oo) = 0 | r in (0, 1)
false | Limit(n*r**n, n, oo) = 0 | r in (0, 1]
""")
MODULES = [
    import_module(module.name)
    for module in pkgutil.walk_packages(search.__path__, "porism.prover.search.")
]


class Saboteur:
    def __init__(self, seed):
        self.random, self.theorems, self.slips = Random(seed), [], 0

    def spoilt(self, value):
        choice = self.random.choice
        if isinstance(value, Theorem):
            return choice([*self.theorems[-20:], value])
        if isinstance(value, Term):
            part = choice(list(subterms(value)))
            if part.op in RELATIONS:
                return substitute(value, {part: Term(choice(["lt", "le", "eq"]), part.args[::-1])})
            if part.sort is number(0).sort:
                return substitute(
                    value, {part: choice([part + 1, -part, number(0), *unknowns(value)])}
                )
        if isinstance(value, tuple | list) and value and type(value) in (tuple, list):
            place = self.random.randrange(len(value))
            changed = choice([[], [self.spoilt(value[place])], [self.spoilt(value[place])]])
            return type(value)([*value[:place], *changed, *value[place + 1 :]])
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float):
            return choice([-value, value + 1])
        return choice(["lt", "le", "eq"]) if value in ("lt", "le", "eq") else value

    def sometimes(self, value, chance):
        if self.random.random() >= chance:
            return value
        self.slips += 1
        return self.spoilt(value)

    def broken(self, function, chance):
        def wrong(*arguments, **named):
            result = function(*(self.sometimes(a, chance) for a in arguments), **named)
            self.theorems += [result] * isinstance(result, Theorem)
            return self.sometimes(result, chance)

        return wrong

    def strike(self, monkeypatch):
        for module in MODULES:
            for name, function in inspect.getmembers(module, inspect.isfunction):
                if self.random.random() < 0.15:
                    monkeypatch.setattr(module, name, self.broken(function, 0.2))
        monkeypatch.setattr(Prover, "apply", self.broken(Prover.apply, 0.02))
        monkeypatch.setattr(Samples, "allow", lambda *_: True)

    def offer_anything(self, attempt):
        question = attempt.question
        variables = [x for x in unknowns(question.statement, *question.hypotheses) if x.op == "var"]
        for _ in range(5):
            attempt.offer({x: number(self.random.choice(NUMBERS)) for x in variables})


def without_attack(monkeypatch, *more):
    """Else a counterexample would end the search before a false proof could be made."""

    def anything_is_an_example(attempt):
        attempt.find_example(patience=0.02)
        attempt.prover.suspects.clear()

    def prove(attempt):
        try:
            attempt.prove(depths=(1, 2), patience=0.02)
        finally:
            attempt.prover.suspects.clear()

    plan = [(0.2, anything_is_an_example), *more, (0.35, prove)]
    monkeypatch.setitem(stages.PLANS, "decide", [stages.Stage(*stage) for stage in plan])


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_broken_tactics_prove_nothing_false_and_refute_nothing_true(seed):
    slips = confirmed = 0
    for case in TWINS:
        saboteur = Saboteur(f"{seed} {case}")
        with pytest.MonkeyPatch.context() as monkeypatch, watching() as made:
            saboteur.strike(monkeypatch)
            offers = [(0.2, saboteur.offer_anything)] * (case.expected == "proved")
            without_attack(monkeypatch, *offers)
            verdict = case.settle().verdict
        assert verdict in (case.expected, "inconclusive"), case
        slips, confirmed = slips + saboteur.slips, confirmed + audited(made, points=4)
    assert slips > 100
    assert confirmed > 300


def test_a_bisection_that_calls_every_box_settled_proves_nothing(monkeypatch):
    without_attack(monkeypatch)
    assert TWINS[0].settle().verdict == "proved"
    monkeypatch.setattr(bisection, "truth_on", lambda *_: True)
    monkeypatch.setattr(Samples, "allow", lambda *_: True)
    assert TWINS[1].settle().verdict == "inconclusive"


def test_a_driver_that_mixes_up_its_theorems_gets_no_verdict(monkeypatch):
    def confused(attempt: Attempt):
        attempt.offer_example({x: number(1) for x in unknowns(attempt.question.statement)})
        attempt.proof = attempt.example.theorem

    monkeypatch.setitem(stages.PLANS, "decide", [stages.Stage(1.0, confused)])
    outcome = TWINS[1].settle()
    assert outcome.finding is None
    assert "another conclusion" in outcome.reason


@pytest.mark.parametrize("case", TWINS[::2], ids=str)
def test_every_step_of_an_honest_proof_agrees_with_evaluation(case):
    with watching() as made:
        assert case.settle().verdict == "proved"
    assert audited(made) > 0
