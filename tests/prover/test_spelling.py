"""What is typed or pasted means what its clean spelling does, or is refused with the cause."""

from random import Random

import pytest
import sympy

from porism.prover import typeset
from porism.prover.oracles.ratios import canonical
from porism.prover.syntax.parsing import parse
from porism.prover.syntax.problem import read_problem
from tests.prover.generators import ARITHMETIC, ROUNDS, expression

MATRICES = "A in Matrix(n, n); x, y in Vector(n)"


def read(text):
    statement, *assume = text.split("; ")
    return read_problem(statement, None, assume)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("√(36) + √x + ∛8 = 2√3", "sqrt(36) + sqrt(x) + cbrt(8) = 2*sqrt(3)"),
        ("√x/2 <= √(x)^2 + √x√y", "sqrt(x)/2 <= sqrt(x)**2 + sqrt(x)*sqrt(y)"),
        ("2 × 3 ⋅ 4 · 5 ∗ x ÷ 7 ≠ 8 – 2 − 1", "2*3*4*5*x/7 != 8 - 2 - 1"),
        ("x^{2} + x² + x⁻¹ + xⁿ⁺¹ ⩾ 10⁻³", "x**2 + x**2 + x**-1 + x**(n + 1) >= 10**-3"),
        ("2(x+1)(x-1) = 2x^2 - 2", "2*(x + 1)*(x - 1) = 2*x**2 - 2"),
        ("x^2y + x²y + 2 x y > ½x", "x**2*y + x**2*y + 2*x*y > (1/2)*x"),
        ("1/2 - 3x > 1e−3", "1/2 - 3*x > 0.001"),
        (
            "|x||y| <= 2|x - |y|| + ||x| - 1|",
            "abs(x)*abs(y) <= 2*abs(x - abs(y)) + abs(abs(x) - 1)",
        ),
        ("(x > 0)|(x < 0)|(|x| = 0)", "Or(Or(x > 0, x < 0), abs(x) = 0)"),
        ("max{x, 0} >= 0", "Max(x, 0) >= 0"),
        ("⌊x⌋ <= ⌈x⌉", "floor(x) <= ceiling(x)"),
        ("(n + 1)! = 2^n! n!", "factorial(n + 1) = 2**factorial(n)*factorial(n)"),
        ("n²! > 2^{n}! x²", "factorial(n**2) > factorial(2**n)*x**2"),
        ("x > 0 ⇔ 2x > 0 ⇔ 3x > 0", "Equivalent(x > 0, 2*x > 0, 3*x > 0)"),
        ("x > 2 ⇒ (x > 1 ⇔ x > 0)", "Implies(x > 2, Equivalent(x > 1, x > 0))"),
        (f"A⁻¹.T = A; {MATRICES}", f"(A**-1).T = A; {MATRICES}"),
        ("n≠ 4", "n != 4"),
        ("x!=0", "x != 0"),
        ("n log n + log₂(n) > sin²x + ln |x|", "n*log(n) + log(n, 2) > sin(x)**2 + log(abs(x))"),
        ("eˣ + e^{-x} > e²", "exp(x) + exp(-x) > exp(2)"),
        ("Γ(3) = 2", "gamma(3) = 2"),
        ("λ > 0; lambda > 1", "λ > 0; λ > 1"),
        ("gamma(γ) > 0; gamma > 1", "Γ(γ) > 0; γ > 1"),
        ("\N{MICRO SIGN} > mu; μ in Naturals", "μ > μ; μ in Naturals"),
        ("x > \N{CYRILLIC SMALL LETTER HA}", "x > x"),
        ("x₁ + x_{1} + x1 > 𝑥", "x_1 + x_1 + x_1 > x"),
        ("x\N{NO-BREAK SPACE}＞\N{ZERO WIDTH SPACE} y.", "x > y"),
        ("x > 0 ∧ ¬ y > 0 ⇒ x > y ∨ x ∈ ℤ", "Implies(x > 0 and not y > 0, x > y or x in Integers)"),
        ("x > n; x ∈ ℝ; n ∈ ℕ₀", "x > n; x in Reals; n in Naturals0"),
        ("x > 0; x ∈ [−1, +∞)", "x > 0; x in Interval.Ropen(-1, oo)"),
        (r"$\frac{a}{2\lambda} \leq \sqrt{a}\cdot\log a$", "(a/(2*lambda)) <= sqrt(a)*log(a)"),
        (r"\left(1+x\right)^{n} \ge 1; n \in \mathbb{N}", "(1 + x)**n >= 1; n in Naturals"),
        (f"A⁻ᵀA = A^{{-\\top}}; {MATRICES}", f"inverse(A.T)*A = inverse(A.T); {MATRICES}"),
        ("xᵀA x ≥ 0; A ∈ ℝ^{n×n}; x ∈ ℝⁿ", "x.T*A*x >= 0; A in Matrix(n, n); x in Vector(n)"),
        (f"⟨x, y⟩ ≤ ‖x‖₂ ||y||; {MATRICES}", f"inner(x, y) <= norm(x)*norm(y); {MATRICES}"),
        (f"A^⊤(A + A) ⪯ ‖A‖_F² I; {MATRICES}", f"A.T*(A + A) <= frobenius(A)**2*I; {MATRICES}"),
    ],
)
def test_one_meaning(typed, clean):
    found, wanted = read(typed), read(clean)
    assert (found.statement, {*found.hypotheses}) == (wanted.statement, {*wanted.hypotheses})


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1/2x > 0", "above or below the line"),
        ("6/2(1 + 2) = 9", "above or below the line"),
        ("1/x^-2 y > 0", "above or below the line"),
        ("e^-2x > 0", "part of the exponent"),
        ("√2x > 0", "where does √ 2 end"),
        ("√x² = x", "where does √ x end"),
        ("log x/2 > 0", "where does log x end"),
        ("sin⁻¹(x) > 0", "ambiguous"),
        ("2½ > 2", "a sum or a product"),
        ("4!=25", "ambiguous"),
        ("n!=n*(n - 1)!", "ambiguous"),
        ("n^2! > 0", r"\(a\^2\)! or"),
        ("x > 2 ⇒ x > 1 ⇔ x > 0", "a chain"),
        ("x > 2 ⇒ x > 5 ⇒ x > 3", "a chain"),
        (f"A^{{-T}} = A; {MATRICES}", "a transpose or a power"),
        ("n!! > 0", "double factorial"),
        ("1 500 > x", "a sign is missing"),
        ("Max(1,000) > 2", "starts with 0"),
        ("x > 1 always", "a sign is missing"),
        ("x > 1 y > 2", "a sign is missing"),
        ("xy <= (x^2 + y^2)/2", r"the product x\*y"),
        ("ηλ < 2; η > 0; λ > 0", r"the product η\*λ"),
        ("πr² >= 0", r"the product π\*r"),
        ("x >= 0,5", "decimals with a point"),
        ("[x + 1]^2 >= 0", "round brackets"),
        (" ", "empty"),
        ("logx < x", r"log\(x\)"),
        ("Sum(x_i, (i, 1, n)) = n*x_i", r"as x\(i\)"),
        ("x_{i+1} > 0", r"as x\(i \+ 1\)"),
        ("ϵ > 0; ε > 0", "one variable"),
        ("e^x >= e*x", "Euler's number or a variable"),
        ("ζ(2) > 1", "zeta"),
        ("π(x + 1) > 0", r"pi\*"),
        ("f'(x) > 0", "Derivative"),
        ("∑ x > 0", r"Sum\("),
        ("x ≈ 1", "a bound with its constant"),
        ("x => 1", "Implies"),
        (r"\hat x > 0", r"\\hat is not read"),
        (f"A^T*A >= 0; {MATRICES}", "a transpose or a power"),
        (f"‖x‖₁ >= 0; {MATRICES}", "the norms are"),
    ],
)
def test_two_meanings_or_none(typed, cause):
    with pytest.raises(ValueError, match=cause):
        read(typed)


def test_a_domain_settles_the_doubt():
    problem = read("xy + ϵ + ε + e^x > x + y; xy, ϵ, ε, e in Reals")
    assert {x.name for x in problem.statement.free} == {"xy", "x", "y", "ϵ", "ε", "e"}


def test_a_string_means_the_letter_of_a_symbol():
    lam = sympy.Symbol("lambda", positive=True)
    assert len(read_problem("λ > 0", None, [lam < 1]).domains) == 1


def test_a_sum_is_printed_with_a_positive_term_first():
    d, n = sympy.symbols("d n")
    for statement in ("-d/n + 1 > 0", 1 - d / n > 0):
        assert typeset(statement)[0] == r"1 - \frac{d}{n} > 0"


PIECES = [
    *"xynAeEI0123()()[]{}|‖,,.+-*/^<>=!&~@%_' ",
    *"√²⁻₁½λ∞∈ℝ≤⇒⟨⟩⌊⌋ᵀ×",
    *("Sum(", "ForAll(", "Mean(", "Matrix(", "Block(", "Limit(", "Derivative(", "Piecewise("),
    *("log", "f(", "norm(", "grad(", "Gradient(", "Range(", "Bernoulli(", "Iid(", "convex("),
    *("(x, 1, n)", "(x, Reals)", "[[A]]", ".T", " in ", " and ", "lambda", r"\frac", "1e9", "oo"),
]
SEEDS = (
    "Sum(f(x)/x, (x, 1, n)) <= Limit(Derivative(y**2, y), y, oo)",
    "ForAll(Mean(w(1), (w, Iid(Bernoulli(y), n))) > 0, (y, Interval(0, 1)))",
    "norm(Block([[A, I], [0, A.T]])) >= trace(Gradient(det(A), A)) + A[0, 0]",
    "Piecewise((|x|, x in {1, 2}), (2√y, True)) = x²!",
)


def test_any_text_is_read_and_typeset_or_refused():
    random, accepted = Random(0), 0
    for _ in range(3000 * ROUNDS):
        text = random.choice(SEEDS)
        for _ in range(random.choice((1, 1, 2, 6))):
            start = random.randrange(len(text))
            text = text[:start] + random.choice(PIECES) + text[start + random.randrange(4) :]
        try:
            typeset(text, domains={"A": "Matrix(n, n)"} if "A" in text else None)
        except ValueError:
            continue
        except Exception as error:
            pytest.fail(f"{text!r}: {error!r}")
        accepted += 1
    assert accepted > 50


def test_printed_text_reads_back_as_it_was():
    random = Random(0)
    for _ in range(200 * ROUNDS):
        term = parse(expression(random, 4, (*ARITHMETIC, "(A/B)", "(-A)", "(A)**(-2)")))
        assert canonical(parse(str(term))) is canonical(term), term
