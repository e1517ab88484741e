import pytest
import sympy

from porism.prover import decide
from porism.prover.syntax.parsing import MAX_LENGTH, as_set, parse


@pytest.mark.parametrize(
    "code",
    [
        "__import__('pathlib').Path({path!r}).touch()",
        "open({path!r}, 'w')",
        "S(\"open({path!r}, 'w')\")",
        "sympify(\"open({path!r}, 'w')\")",
        "f(open({path!r}, 'w'))",
        "(lambda: open({path!r}, 'w'))()",
        "[open({path!r}, 'w') for k in (1,)]",
        "f\"{{open({path!r}, 'w')}}\"",
    ],
)
def test_text_is_never_run_as_python(code, tmp_path):
    text = code.format(path=str(tmp_path / "made"))
    for arguments in (
        {"statement": f"{text} > 0"},
        {"statement": "x > 0", "assume": [f"{text} > 0"]},
        {"statement": "x > 0", "domains": {"x": text}},
    ):
        with pytest.raises(ValueError, match="cannot read"):
            decide(**arguments)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x^2 = y", "Eq(x**2, y)"),
        ("2^3^x", "2**(3**x)"),
        ("-x^2", "-(x**2)"),
        ("a < b <= c", "And(a < b, b <= c)"),
        ("x ≤ 0.25", "x <= 1/4"),
        ("1e-30", f"1/{10**30}"),
        ("ln(abs(x))", "log(Abs(x))"),
        ("Limit(x, x, 0)", "Limit(x, x, 0, dir='+')"),
        ("Derivative(x*y, x, 2, y)", "Derivative(Derivative(x*y, (x, 2)), y)"),
    ],
)
def test_spellings(typed, meant):
    assert parse(typed) is parse(meant)


def test_nothing_is_simplified_or_computed():
    assert str(parse("x/x + 9**9**9")) == "x/x + 9**(9**9)"


def test_names_are_kept_as_typed():
    assert {x.name for x in parse("lambda + lambda_1 + ϵ + ε").free} == {
        *("lambda", "lambda_1", "ϵ", "ε")
    }


def test_intervals_in_brackets():
    assert parse(as_set("(0, 1]")) is parse("Interval.Lopen(0, 1)")
    assert parse(as_set("[0, Max(a, b))")) is parse("Interval(0, Max(a, b), False, True)")


@pytest.mark.parametrize(
    "text",
    [
        "a - (b - c)*(-d)/(e*f) <= (-x)**2 - x**(-2)",
        "a - (b + c) = 1/(x/y)/(2/3)",
        "Sum(1/k, (k, 1, n)) + Integral(E**t, (t, 0, oo)) > Limit(f(x), x, 0, '-')",
    ],
)
def test_the_printed_text_means_the_same(text):
    assert str(parse(str(parse(text)))) == str(parse(text))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x[1] > 0", r"as x\(i\)"),
        ("n!= 6", "ambiguous"),
        ("sinn(x) < 2", "did you mean sin"),
        ("gelu(x) > -1", "not a function that Porism knows"),
        ("O(n) > 0", "not a function that Porism knows"),
        ("x > 0 # or so", "not mathematics"),
        ("x.real > 0", "not mathematics"),
        ("Interval(0, 1, 1, 1)", "True or False"),
        ("Sum(k, k)", "needs its bounds"),
        ("1e999999999", "at most 1000 places"),
        ("(" * 5000 + "x" + ")" * 5000, "nested"),
        ("x+" * MAX_LENGTH, "the limit is"),
    ],
    ids=lambda text: text[:16],
)
def test_slips_get_advice(text, advice):
    with pytest.raises(ValueError, match=advice):
        parse(text)


@pytest.mark.parametrize(
    ("statement", "advice"),
    [(sympy.IndexedBase("x")[1, 2] > 0, r"write x\(1, 2\)"), (["x > 0", "y > 0"], "sympy.And")],
)
def test_so_do_slips_in_sympy(statement, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        decide(statement)


def test_no_symbol_is_taken_for_the_real_part_of_another():
    z = sympy.Symbol("z", complex=True)
    assert decide(sympy.Eq(sympy.re(z), sympy.Symbol("re(z)")), timeout=60).verdict == "refuted"
