"""How well the attack detects false twins about matrices and iterations, with no proof sought."""

import pytest

from tests.search.statements import load


@pytest.mark.parametrize("case", load("twins"), ids=lambda case: case.statement[:50])
def test_a_false_twin_falls(case):
    outcome = case.settle(plan="attack")
    assert outcome.verdict == "refuted", outcome.reason
