"""What a reader would misread is not printed."""

import re

import pytest
from sympy import (
    Function,
    KroneckerDelta,
    MatrixSymbol,
    Naturals0,
    Range,
    Reals,
    Symbol,
    Transpose,
    oo,
    pi,
    symbols,
)

from porism.language import And, Definition, Eq, Family, ForAll, Or, Sum, Table
from porism.prover import typeset
from porism.prover.syntax.problem import read_problem
from porism.rates import BigO

i, k, m, n, x = symbols("i k m n x")
z = Family("z", size=n)
A, B = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n)
total = Definition("S", z, Sum(z(i), (i, 1, n)))


def test_a_substituted_size_is_no_condition():
    assert typeset(total(z).subs(n, m) >= 0)[0].endswith(r"\right|_{n \mapsto m} \geq 0")


def test_a_given_letter_is_not_bound_again():
    printed = typeset(ForAll(x**2 >= 0, (x, Reals)), assume=[x > 1])[0]
    assert printed == r"\forall\, x' \in \mathbb{R} :\; x'^{2} \geq 0"


def test_a_function_takes_an_argument_and_a_family_a_subscript():
    square = Definition("q", (), Table(x**2, (x, Reals)))
    row = Definition("r", (), Table(i**2, (i, 1, 3)))
    assert typeset(square()(x) >= row()(k))[0] == r"q\left(x\right) \geq r_{k}"


def test_a_variable_is_declared_once():
    s = Symbol("s", integer=True, nonnegative=True)
    assert typeset(s**2 > 3, domains={s: Range(2, oo)})[1] == (r"\text{integer } s \geq 2",)
    assert len(typeset(s**2 > 3, domains={s: Range(-2, 5)})[1]) == 2
    assert len(typeset(s**2 > 3, domains={s: Naturals0})[1]) == 1


def test_the_numbers_in_an_index_are_added_up():
    later = Table(z(i + 1), (i, 1, n))
    assert typeset(later(0) <= later(n - 1))[0] == r"z_{1} \leq z_{n}"


def test_a_range_is_printed_from_its_first_integer():
    """{1/2, 3/2, …} would be another set than the one that is decided."""
    assert r"\left\{\left\lceil{\frac{1}{2}}" in typeset("ForAll(i >= 1, (i, 1/2, 5))")[0]
    for statement in (ForAll(i >= x, (i, x, 9)), Sum(i, (i, n / 2, n)) >= 0):
        assert "lceil" in typeset(statement, domains={n: Naturals0})[0]
    assert "lceil" in typeset("k >= 0", domains={"k": "Range(x, 9)"})[1][0]
    assert "lceil" not in typeset(Sum(k, (k, i + 1, n), (i, m, n)) >= 0, domains={m: Naturals0})[0]


@pytest.mark.parametrize(
    "statement",
    [
        "ForAll(i >= 1, (i, 2^(-n), 5))",
        "Integral(Sum(i, (i, x, 3)), (x, 0, 1)) > 0",
        "And(ForAll(i >= x, (x, Reals), (i, x, 9)), Sum(x, (x, 1, 2)) > 0)",
        "Or(Contains(x, Naturals), ForAll(i >= 1, (i, x, 9)))",
        "MaxOver(i, (i, x, 9)) > 0",
    ],
)
def test_a_first_index_is_whole_only_if_its_own_scope_says_so(statement):
    assert "lceil" in typeset(statement, domains={"n": "Naturals"})[0]


def test_a_range_in_plain_text_starts_at_an_integer():
    domains = read_problem("k >= 0", {"k": "Range(x, 9)"}, []).domains
    assert repr(domains[0]) == "k in {ceiling(x), ceiling(x) + 1, ..., 8}"


def test_a_maximum_says_that_it_is_over_integers():
    """Over 0 ≤ x ≤ 1 it would be 1/4."""
    printed = typeset("MaxOver(x*(1 - x), (x, 0, 1)) = 0")[0]
    assert printed.startswith(r"\max_{x \in \left\{0, 1\right\}}")


def test_a_rate_at_zero_says_that_it_is_from_above():
    rate = BigO(x - abs(x), x**2, limit={x: 0}, constant_depends_on=[])
    assert r"x \to 0^{+}" in typeset(rate)[0]


def test_the_entries_of_a_matrix_are_counted_from_one():
    assert typeset(MatrixSymbol("C", 2, 2)[0, 1] > 0)[0] == "{{C}_{1,2}} > 0"


def bare(statement):
    """With the brackets that a reader sees, and no others."""
    printed = typeset(statement)[0].replace(r"\left", "").replace(r"\right", "")
    return re.sub(r"[{} ]", "", printed)


@pytest.mark.parametrize(
    ("template", "used", "printed"),
    [
        ("#1 + #2", lambda f: m - f(x, k), "m-(x+k)"),
        ("{#1 - #2}", lambda f: 2 * f(x, k), "2(x-k)"),
        ("#1 / #2", lambda f: m * f(x, k), "m(x/k)"),
        ("{#1}^{#2}", lambda f: f(x + 1, k + 1), "(x+1)^k+1"),
        (r"(#1\,#2)", lambda f: f(x + 1, k), r"((x+1)\,k)"),
        (r"\frac{#1}{#2}", lambda f: f(x, k) ** 2, r"(\fracxk)^2"),
        ("u_{#1} v_{#2}", lambda f: f(x, k) ** 2, "(u_xv_k)^2"),
        (r"\|#1 - #2\|", lambda f: 2 * f(x, k), r"2\|x-k\|"),
        ("F_{#1}(#2)", lambda f: f(x + 1, k + 1) ** 2, "F_x+1(k+1)^2"),
    ],
)
def test_a_template_holds_together(template, used, printed):
    assert bare(used(Definition("f", (x, k), x + k, latex=template)) > 0) == f"{printed}>0"


def test_a_template_of_matrices_or_relations_holds_together():
    gram = Definition("gram", A, A.T * A, latex=r"#1^\top #1")
    assert bare(Eq(gram(A + B), A)) == r"(A+B)^\top(A+B)=A"
    assert bare(Eq(Transpose(gram(A)), A)) == r"(A^\topA)^\top=A"
    outside = Definition("outside", x, Or(x < 0, x > 1), latex=r"#1 < 0 \vee #1 > 1")
    assert bare(And(outside(x), x > 0)).startswith(r"(x<0\veex>1)")


def test_a_number_beside_a_matrix_holds_together():
    shapes = {"A": "Matrix(n, n)", "u": "Vector(n)"}
    printed = typeset("2*Product(i, (i, 1, 3))*A = 2*zeros(n, n)", domains=shapes)[0]
    assert printed == r"\left(2 \prod_{i=1}^{3} i\right) A = 2 \left(0\right)"
    text = "(u.T*u)**2 > 1/(u.T*u)"
    assert repr(read_problem(text, shapes, []).statement) == text


@pytest.mark.parametrize(
    ("statement", "printed"),
    [
        (Symbol("x1") > Symbol("x_1"), r"\mathtt{x1} > \mathtt{x\_1}"),
        (Symbol("λ") > Symbol("lambda"), r"\mathtt{[3bb]} > \mathtt{lambda}"),
        (Symbol("pi") > pi, r"\mathtt{pi} > \pi"),
        (Symbol("km") > 2 * k * m, r"\mathtt{km} > 2 k m"),
        (Symbol("xabs") > abs(x), r"\mathtt{xabs} > \left|{x}\right|"),
        (Symbol("z_1") > z(k), r"\mathtt{z\_1} > z_{k}"),
        (Definition("m", (), x)() > m, r"m > \mathtt{m}"),
        (
            Family("delta", (n, n))(k, m) > KroneckerDelta(i, k),
            r"\mathtt{delta}_{k,m} > \delta_{i, k}",
        ),
        (Symbol("Wnorm") > Symbol("xavg"), r"\mathtt{Wnorm} > \mathtt{xavg}"),
        (Symbol("eigvec") > Symbol("x_local"), r"\mathtt{eigvec} > \mathtt{x\_local}"),
        (Family("local", n)(k) > 0, r"\mathtt{local}_{k} > 0"),
        (Function("fabs")(x) > 0, r"\mathtt{fabs}\left(x\right) > 0"),
        (Symbol("thetahat") > Symbol("Lcal"), r"\hat{\theta} > \mathcal{L}"),
        (Symbol(r"\mathrm{KL}") > Symbol("x_abs"), r"\mathrm{KL} > x_{abs}"),
        (Symbol("x_1") > Symbol("pi") * x, r"x_{1} > \pi x"),
    ],
)
def test_a_variable_that_would_pass_for_something_else_is_printed_as_typed(statement, printed):
    assert typeset(statement)[0] == printed


def test_a_variable_is_spelt_alike_wherever_it_stands():
    one, other = symbols("x1 x_1")
    conclusion, hypotheses = typeset(ForAll(one > 0, (one, Reals)), assume=[other > 1])
    assert conclusion.count(r"\mathtt{x1}") == 2
    assert hypotheses == (r"\mathtt{x\_1} \in \mathbb{R}", r"\mathtt{x\_1} > 1")


def test_two_definitions_are_not_printed_alike():
    more, less = (
        Definition(name, x, x + c, latex="L(#1)") for name, c in (("more", 1), ("less", 0))
    )
    with pytest.raises(ValueError, match="printed alike"):
        typeset(more(x) > less(x))


def test_an_index_is_not_its_own_limit():
    assert r"\sum_{i'=1}^{i} i'" in typeset("Sum(Sum(i, (i, 1, i)), (i, 1, n)) > 0")[0]


def test_a_name_that_is_a_formula_holds_together():
    assert bare(x - Symbol("b - a") > 0) == "x-(b-a)>0"
