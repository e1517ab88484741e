"""What a reader would misread is not printed."""

from sympy import Naturals0, Range, Reals, Symbol, oo, symbols

from porism.language import Definition, Family, ForAll, Sum, Table
from porism.prover import typeset

i, k, m, n, x = symbols("i k m n x")
z = Family("z", size=n)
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
