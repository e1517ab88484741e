"""The prover's memory: what it puts off, and what it does not try twice."""

from functools import partial

import pytest

from porism.prover.kernel import arithmetic
from porism.prover.kernel.theorems import Unproved
from porism.prover.search.prover import once
from porism.prover.search.strategy import new_prover
from porism.prover.terms.core import variable
from porism.prover.terms.logic import eq, le, lt

x, y = variable("x"), variable("y")
SQUARE = eq((x + y) ** 2, x**2 + 2 * x * y + y**2)


@pytest.fixture
def prover():
    """With no tactics, so that only a promise can give a theorem."""
    return new_prover().only()


def test_a_promise_is_kept_only_when_it_is_needed_and_only_once(prover):
    facts, calls = prover.no_facts, []

    def proof():
        calls.append(SQUARE)
        return prover.apply(facts, arithmetic.normal_forms, SQUARE)

    prover.promise(facts, SQUARE, proof)
    assert prover.has(facts, SQUARE)
    assert not calls
    assert prover.prove(facts, SQUARE) is prover.prove(facts.assuming(lt(0, x)), SQUARE)
    assert len(calls) == 1


def test_a_promise_under_a_supposition_does_not_outlive_it(prover):
    supposed = prover.no_facts.assuming(lt(1, x))
    goal = prover.promise(supposed, lt(x, x**2), partial(prover.whole.prove, supposed, lt(x, x**2)))
    assert not prover.shows(prover.no_facts, goal)
    assert prover.shows(supposed, goal)


def test_a_broken_promise_gives_way_to_the_next(prover):
    facts = prover.no_facts
    prover.later(facts, SQUARE, arithmetic.evaluation, SQUARE)
    prover.later(facts, SQUARE, arithmetic.normal_forms, SQUARE)
    assert prover.prove(facts, SQUARE).rule is arithmetic.normal_forms


def test_promises_that_rest_on_each_other_prove_nothing(prover):
    facts, one, other = prover.no_facts, le(x, y), le(x + 1, y + 1)
    prover.part_of(facts, other, one)
    prover.part_of(facts, one, other)
    assert not prover.shows(facts, one)
    assert not prover.shows(facts, other)


def test_a_tactic_that_has_failed_gets_another_turn_only_with_more_patience(prover):
    calls = []

    @once
    def in_vain(prover, *_):
        calls.append(prover.patience)
        raise Unproved

    narrow = prover.only(in_vain)
    for narrow.patience in (0.1, 0.1, 0.5):
        assert not narrow.shows(prover.no_facts, SQUARE)
    assert calls == [0.1, 0.5]
