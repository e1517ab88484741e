"""`porism.decide` on matrices, as a user meets it."""

import time

import pytest
import sympy
from sympy import Eq, Identity, MatrixSymbol, Q, Sum, Trace, sqrt
from sympy.matrices.expressions import MatrixSet

from porism import decide
from porism.language import Exists, Family, ForAll
from porism.matrices import Sequence, frobenius, inner, inverse, loewner, norm, psd
from porism.report.math.mathml import typeset
from tests.matrices.corpus import CORPUS, problem
from tests.prover.generators import ROUNDS

n, d, lam, i, j = sympy.symbols("n d lambda i j")
A, B = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n)
X, x = MatrixSymbol("X", n, d), MatrixSymbol("x", n, 1)
SQUARE = {"A": "Matrix(n, n)"}


def verdict(statement, *assume, **options):
    return decide(statement, assume=assume, timeout=120, **options).verdict


LINES = [(answer, line) for answer, lines in CORPUS.items() for line in lines]


@pytest.mark.parametrize(("expected", "line"), LINES if ROUNDS > 1 else LINES[::2])
def test_corpus(expected, line):
    statement, domains, assume = problem(line)
    decision = decide(statement, domains=domains, assume=assume, timeout=120)
    assert decision.verdict == expected, decision.reason
    for latex in (decision.latex, *decision.hypotheses):
        assert "<math" in typeset(latex, {})


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        (Eq((X.T * X + lam * Identity(d)).I * X.T, X.T * (X * X.T + lam * Identity(n)).I), lam > 0),
        (Eq(Trace(A * B * A**-1), Trace(B)), Q.invertible(A)),
        (Q.positive_definite(inverse(A)), Q.positive_definite(A)),
        (Q.symmetric(X.T * A * X), Q.symmetric(A)),
        (Eq(norm(A * x), norm(x)), Q.orthogonal(A)),
        (inner(x, A * x) >= 0, psd(A)),
        ((x.T * A * x)[0, 0] >= 0, psd(A)),
        (sympy.Ge(x.T * A * x, 0, evaluate=False), psd(A)),
        (sympy.Le(A, A + B, evaluate=False), psd(B)),
        (Trace(A) <= Trace(B), loewner(A, B)),
        (psd(sympy.Matrix([[lam, 1], [1, 1 / lam]])), lam > 0),
    ],
    ids=str,
)
def test_a_sympy_statement_needs_its_hypothesis(statement, assume):
    assert verdict(statement, assume) == "proved"
    assert verdict(statement) == "refuted"


def test_a_witness_is_exact_and_can_be_put_back():
    decision = decide(Eq(X * inverse(X.T * X) * X.T, Identity(n)), assume=[Q.invertible(X.T * X)])
    found = decision.witness["X"]
    assert found.shape == (decision.witness["n"], decision.witness["d"])
    assert all(entry.is_Rational for entry in found)
    assert found * (found.T * found).inv() * found.T != sympy.eye(found.rows)


def test_a_missing_inverse_refutes_and_is_named():
    decision = decide(Eq((A * inverse(A)).doit(), Identity(n)))
    assert decision.witness["A"].det() == 0
    assert "A is singular" in decision.reason


@pytest.mark.parametrize(
    "statement",
    [
        Eq(A * A**-1, Identity(n)),
        Eq(A * A**-1, Identity(n), evaluate=False),
        Eq(X * (X.T * X) ** -1 * X.T * X, X, evaluate=False),
        Eq(Trace(A.inv() * A), n),
        psd(A * A.I),
        Eq(A**-1 * A * B, B, evaluate=False) & psd(B.T * B),
    ],
    ids=str,
)
def test_what_sympy_cancelled_is_not_proved(statement):
    assert verdict(statement) == "inconclusive"


def test_a_proof_without_an_example_is_not_a_proof():
    """No rational matrix meets the hypothesis, though a real one does."""
    assume = ["A.T*A == 2*I", "n == 1"]
    decision = decide("norm(A)**2 == 2", domains=SQUARE, assume=assume, timeout=120)
    assert decision.verdict == "inconclusive"
    assert "no point that meets the hypotheses" in decision.reason


def test_an_inverse_in_a_branch_of_a_hypothesis_is_not_taken_to_exist():
    assume = "Piecewise((trace(A**-1), t > 0), (1, True)) > 0"
    assert verdict("invertible(A)", assume, domains=SQUARE) == "refuted"


def test_sums_over_entries_are_products():
    squares = Sum(X[i, j] ** 2, (i, 0, n - 1), (j, 0, d - 1))
    assert verdict(Eq(squares, frobenius(X) ** 2)) == "proved"
    crossed = Sum(A[i, j] * B[i, j], (i, 0, n - 1), (j, 0, n - 1))
    assert verdict(Eq(crossed, inner(A, B))) == "proved"
    assert verdict(Eq(crossed, Trace(A * B))) == "refuted"


def test_complex_matrices_are_not_taken_for_real():
    is_complex = Q.complex_elements(A)
    assert verdict(psd(A.adjoint() * A), is_complex) == "proved"
    assert verdict(psd(A.T * A), is_complex) == "inconclusive"
    assert verdict(Eq(A.adjoint(), A), is_complex) == "refuted"


def test_nor_are_complex_families_sequences_or_bound_matrices():
    square = MatrixSet(n, n, sympy.Complexes)
    first = Sequence(square).symbol("s")(0)
    for statement in (
        Family("z", size=n, domain=sympy.Complexes)(1) ** 2 >= 0,
        Trace(first * first.T) >= 0,
        ForAll(Trace(A * A.T) >= 0, (A, square)),
        Exists(Eq(A * A.T, -Identity(n)), (A, square)),
    ):
        assert verdict(statement) == "inconclusive"


def test_a_gradient_needs_values_all_round_its_point():
    constant = "Gradient(trace(({})**0), A) = 0"
    assert verdict(constant.format("A*A"), domains=SQUARE) == "proved"
    found = decide(constant.format("A**(1/2)"), domains=SQUARE, assume=["psd(A)"], timeout=3)
    assert found.verdict == "inconclusive"


def test_shapes_are_among_the_hypotheses():
    decision = decide(norm(X.T * x) <= norm(X) * norm(x) / sqrt(lam), assume=[lam > 0, lam <= 1])
    assert decision.verdict == "proved"
    assert decision.hypotheses[:3] == (
        r"X \in \mathbb{R}^{n \times d}",
        r"x \in \mathbb{R}^{n}",
        r"n, d \in \{1, 2, \ldots\}",
    )


def test_a_large_fixed_shape_needs_no_entries():
    W = MatrixSymbol("W", 4096, 768)
    assert verdict(psd(W.T * W)) == "proved"


def test_the_time_limit_stops_the_work():
    decide("A == A.T", domains=SQUARE)  # The clock starts once a worker is ready.
    start = time.monotonic()
    decision = decide("trace((A + A.T + A*A)**60) > -9**9**9", domains=SQUARE, timeout=0.3)
    assert (decision.verdict, decision.timed_out) == ("inconclusive", True)
    assert time.monotonic() - start < 20


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("X*X == X", "cannot multiply X, which is n×d, by X"),
        ("X + A == A", "cannot add"),
        ("trace(X) > 0", "trace needs a square matrix"),
        ("X**-1 == X", "a power needs a square matrix"),
        ("X >= 0", "the Loewner order compares square matrices"),
        ("A >= 1", "multiply the number by the identity"),
        ("exp(A) == A", "stands where a number is needed"),
        ("A*C == C*A", "is C a matrix or a number"),
        ("y.T*A*y >= 0", "declare matrices"),
        ("trace(I) > 0", "the size of I is not clear"),
        ("A[1, 1] > 0", "need not have an entry"),
        ("A**100 == A", "powers up to 64"),
        ("A + A", "where a relation is needed"),
        ("A.__class__ == A", "not mathematics"),
        ("Q.triangular(A)", "Q.triangular is not supported"),
        (Sum(A[i, i], (i, 0, n - 2)) >= 0, "runs from 0 to the size less 1"),
        (Eq(sympy.DiagonalOf(A), x), "DiagonalOf is not supported"),
        (psd(MatrixSymbol("A", d, d)), "two different matrices have one name"),
        (Trace(A) >= sympy.Symbol("A"), "both as a matrix and as a number"),
    ],
    ids=str,
)
def test_bad_input_is_named(statement, message):
    with pytest.raises(ValueError, match=message):
        decide(statement, domains=SQUARE | {"X": "Matrix(n, d)"})


@pytest.mark.parametrize("given", ["convex(f, Interval(0, 1))", "smooth(f, 2, 3)"])
def test_a_class_takes_no_set_that_it_would_ignore(given):
    with pytest.raises(ValueError, match="speaks of the whole space"):
        decide("f(x) >= 0", domains={"f": "Function(Vector(d))", "x": "Vector(d)"}, assume=[given])


def test_helpers_refuse_what_is_not_a_matrix():
    with pytest.raises(TypeError, match="norm takes sympy matrices"):
        norm(lam)
    with pytest.raises(ValueError, match="inverse takes square matrices"):
        inverse(X)
