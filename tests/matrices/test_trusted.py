"""What a proof about matrices takes on trust, held against exact instances and against autograd."""

from contextlib import suppress

import numpy as np
import pytest
import torch
from flint import ctx, fmpq_mat

from porism.prover.driver.attempt import Attempt
from porism.prover.kernel.questions import Question
from porism.prover.oracles import budget
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.matrix_lemmas import lemma, table
from porism.prover.refute.attack import Attack
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.logic import all_of
from tests.matrices.corpus import problem
from tests.matrices.variants import near_misses

# Those that say that some value exists are left out: it is seldom rational.
UNIVERSAL = [name for name, entry in table()["lemmas"].items() if "some" not in entry]


@pytest.mark.parametrize("name", UNIVERSAL)
def test_a_textbook_lemma_survives_the_attack(name):
    found = lemma(name)
    attack = Attack(found.given, all_of(*found.says))
    while attack.met < 12 and attack.tried < 100:
        assert not [find.point() for find in attack.small(2_000) if find.fails]
    assert attack.met > 2


def test_the_search_proves_no_near_miss_that_the_attack_refutes():
    """`decide` would find the counterexample first, and so hide an unsound rule."""
    refuted = 0
    for line in list(near_misses())[::70]:
        with suppress(ValueError):  # The edit left it ill-shaped.
            question = Question(read_problem(*problem(line)))
            finds = Attack(question.hypotheses, question.statement).small(5_000)
            if any(find.fails for find in finds):
                attempt, refuted = Attempt(question), refuted + 1
                with budget.allow(0.2):
                    attempt.prove(depths=(1,), patience=0.06)
                assert attempt.proof is None, line
    assert refuted > 5


ENTRIES = {"X": [[2, 1, 0], [-1, 3, 1], [1, 0, 2]], "A": [[1, -2, 0], [3, 1, 1], [0, 2, -1]]}
ENTRIES |= {"v": [[1], [-2], [1]]}


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("trace(A*X^3*A.T*X.T)", lambda X, A, v: torch.trace(A @ X @ X @ X @ A.T @ X.T)),
        ("log(det(X.T*X + I))", lambda X, A, v: torch.logdet(X.T @ X + torch.eye(3))),
        ("inner(v, inverse(X)*A*v)/det(X)", lambda X, A, v: (v.T @ X.inverse() @ A @ v) / X.det()),
        ("norm(X*v)*exp(-frobenius(X - A))", lambda X, A, v: (X @ v).norm() / (X - A).norm().exp()),
        ("frobenius(hadamard(X, A*X))^2", lambda X, A, v: (X * (A @ X)).square().sum()),
        ("trace(diag(X*v)*A*X)", lambda X, A, v: torch.trace((X @ v)[:, 0].diag() @ A @ X)),
        (
            "frobenius(Block([[X, A*X], [X.T, A]])^2)^2",
            lambda X, A, v: (
                torch.vstack([torch.hstack([X, A @ X]), torch.hstack([X.T, A])])
                .matrix_power(2)
                .square()
                .sum()
            ),
        ),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_gradient_agrees_with_autograd(text, function):
    shapes = {"X": "Matrix(3, 3)", "A": "Matrix(3, 3)", "v": "Vector(3)"}
    slope = Question(read_problem(f"Gradient({text}, X) = X", shapes, ())).statement.args[0]
    with ctx.workprec(128):
        found = Evaluator({x: fmpq_mat(ENTRIES[x.name]) for x in slope.free}).value(slope)
    X, A, v = (
        torch.tensor(rows, dtype=torch.float64, requires_grad=True) for rows in ENTRIES.values()
    )
    (expected,) = torch.autograd.grad(function(X, A, v).sum(), X)
    np.testing.assert_allclose([list(map(float, row)) for row in found.tolist()], expected, 1e-9)
