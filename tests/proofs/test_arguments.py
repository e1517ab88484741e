import pytest
import sympy
from sympy import Eq, Naturals, Naturals0, log, sqrt

from porism import Claim, Source
from porism.checks.argument import is_met_by_a_lemma
from porism.checks.scope import Scope
from porism.checks.symbolic import Symbolic
from porism.language import Family, Table
from porism.rates import BigO, ForSomeConstant

n, t, x, y, z, rho = sympy.symbols("n t x y z rho")
a = sympy.Function("a")
AT_INFINITY = {"limit": {n: sympy.oo}, "constant_depends_on": []}


def gaps(evidence):
    return [item for item in evidence if item.outcome not in ("agrees", "unchecked")]


def test_a_chain_proves_its_claim(record):
    symbolic, evidence = record(Symbolic, sqrt(x * y) <= (x + y) / 2, given=[x > 0, y > 0])
    bound = symbolic.chain(
        sqrt(x * y),
        ("add a square", "<=", sqrt(x * y) + (sqrt(x) - sqrt(y)) ** 2 / 2),
        ("multiply out", "=", (x + y) / 2),
    )
    assert symbolic.prove(using=[bound])
    assert evidence[-1].covers == "statement"


def test_the_first_bad_line_is_named_with_a_witness(record):
    symbolic, evidence = record(Symbolic, (x + y) ** 2 <= 2 * x**2 + 2 * y**2)
    bound = symbolic.chain(
        "(x + y)**2",
        ("multiply out", "=", "x**2 + 2*x*y + y**2"),
        ("drop a term", "<=", "x**2 + y**2"),
        ("double", "<=", "2*x**2 + 2*y**2"),
    )
    assert not symbolic.prove(using=[bound])
    first, last = gaps(evidence)
    assert first.label == "Line 2: drop a term"
    assert sympy.Rational(first.witness["x"]) * sympy.Rational(first.witness["y"]) > 0
    assert (last.covers, last.outcome) == ("step", "inconclusive")


def test_a_bound_on_what_may_be_infinite_does_not_make_it_finite(record):
    limit = sympy.Limit(x * t, t, sympy.oo)
    symbolic, _ = record(Symbolic, sympy.Lt(limit, sympy.oo, evaluate=False), given=[x >= 0])
    bound = symbolic.step("it is 0 or oo", sympy.Ge(limit, 0, evaluate=False))
    assert bound
    assert not symbolic.prove(using=[bound])


@pytest.mark.parametrize("domain", [sympy.Complexes, sympy.FiniteSet(1, -1, sympy.I)])
def test_a_complex_root_is_not_read_again_as_a_real_one(record, domain):
    symbolic, _ = record(Symbolic, x >= 0)
    square = Eq(sympy.Pow(sqrt(z), 2, evaluate=False), z, evaluate=False)
    known = symbolic.step("a root", square, domains={z: domain})
    assert known
    with pytest.raises(ValueError, match="would be read as real"):
        symbolic.prove(using=[known.at({z: x})])


def test_a_chain_through_complex_numbers_says_nothing_of_a_real_root(record):
    symbolic, _ = record(Symbolic)
    lines = ("as a complex number", "=", "-I*I*x"), ("multiply", "=", "x")
    with pytest.raises(ValueError, match="would be read as real"):
        symbolic.chain("sqrt(x)^2", *lines)
    assert symbolic.chain("x + 0", *lines)


def test_a_hypothesis_on_a_real_root_is_not_met_by_a_complex_one(record):
    part = sympy.re(z, evaluate=False)
    symbolic, _ = record(Symbolic, sympy.Ge(part, 0, evaluate=False), domains={z: sympy.Complexes})
    has_root = Eq(sympy.Pow(sqrt(x), 2, evaluate=False), x, evaluate=False)
    known = symbolic.step("it has a root", x >= 0, assume=[has_root])
    assert known
    with pytest.raises(ValueError, match="would be read as complex"):
        symbolic.prove(using=[known.at({x: part})])


@pytest.mark.parametrize(("letter", "fact"), [("E", "E > 2"), ("e", "e^t > 0")])
def test_a_constant_is_not_read_again_as_a_variable(record, letter, fact):
    symbolic, _ = record(Symbolic)
    known = symbolic.step("of Euler's number", fact)
    with pytest.raises(ValueError, match="did not stand for"):
        symbolic.step("of any number", fact, assume=[f"{letter} in Reals"], using=[known])


def test_a_step_may_spell_the_claims_letter_in_greek(record):
    symbolic, _ = record(Symbolic, rho**2 > 0, given=[rho > 1])
    assert symbolic.step("pasted", "ρ² > ρ")


def test_a_chain_cannot_turn_round(record):
    with pytest.raises(ValueError, match="line 2 turns"):
        record(Symbolic)[0].chain(x, ("up", "<", x + 1), ("down", ">", x - 1))


@pytest.mark.parametrize(
    "step",
    [
        {"statement": x**2 >= x, "assume": [x >= 1]},
        {"statement": x**2 >= x, "domains": {x: sympy.Integers}},
        {"statement": "x**2 >= x", "assume": ["x >= 1"]},
    ],
)
def test_a_step_cannot_lend_its_assumptions_to_the_claim(record, step):
    symbolic, evidence = record(Symbolic, x**2 >= x)
    assert not symbolic.prove(using=[symbolic.step("it", **step)])
    assert gaps(evidence)[0].label == "A hypothesis of: it"


def test_a_step_cannot_lend_a_flag_to_the_claim(record):
    symbolic, _ = record(Symbolic, x**3 >= 0)
    flagged = symbolic.step(
        "it", "x**3 >= 0", domains={sympy.Symbol("x", positive=True): sympy.Reals}
    )
    with pytest.raises(ValueError, match="two different symbols"):
        symbolic.prove(using=[flagged])


@pytest.mark.parametrize("statement", [Eq(abs(x) ** 2, x**2), "Eq(Abs(x)**2, x**2)"])
def test_a_step_on_real_numbers_says_nothing_of_complex_ones(record, statement):
    symbolic, _ = record(Symbolic, Eq(abs(x) ** 2, x**2), domains={x: sympy.Complexes})
    real = symbolic.step("it", statement, covers="analogue", domains={x: sympy.Reals})
    assert real
    assert not symbolic.prove(using=[real])


def test_a_value_must_exist_and_meet_the_flags(record):
    symbolic, _ = record(Symbolic)
    u = sympy.Symbol("u", positive=True)
    cube = symbolic.step("it", sympy.Gt(u**3, 0, evaluate=False))
    assert symbolic.step("a square", (y**2 + 1) ** 3 > 0, using=[cube.at({u: y**2 + 1})])
    assert not symbolic.step("zero", y**6 > 0, using=[cube.at({u: y**2})])
    assert not symbolic.step("a pole", y**-6 > 0, using=[cube.at({u: y**-2})])


def test_putting_values_in_cancels_nothing(record):
    symbolic, _ = record(Symbolic)
    apart = symbolic.step("it", sympy.Ne(y, z), assume=[(x - z) / (y - z) > 0])
    assert not symbolic.step("anything", sympy.Ne(y, z), using=[apart.at({x: y})])


def test_a_value_cannot_be_captured_by_a_sum(record):
    total = record(Symbolic)[0].step("it", Eq(sympy.Sum(x, (t, 1, 3)), 3 * x))
    with pytest.raises(ValueError, match="t is bound"):
        total.at({x: t})


def test_a_step_belongs_to_its_own_check(record):
    foreign = record(Symbolic)[0].written("It is so.", a(0) > 1)
    with pytest.raises(ValueError, match="another check"):
        record(Symbolic)[0].step("it", a(0) > 0, using=[foreign])


@pytest.mark.parametrize(
    ("bound", "gap"),
    [(rho**t * a(0), None), (rho ** (t + 1) * a(0), "first"), (rho ** (2 * t) * a(0), "next")],
)
def test_a_recurrence_by_induction(record, bound, gap):
    claim = a(n) <= bound.subs(t, n)
    symbolic, evidence = record(Symbolic, claim, given=[rho > 0], domains={n: Naturals})
    rule = symbolic.written("The recurrence", a(t + 1) <= rho * a(t), domains={t: Naturals0})
    decay = symbolic.induction("Decay", a(t) <= bound, on=t, start=0, using=[rule])
    assert symbolic.prove(using=[decay.at({t: n})]) == (gap is None)
    if gap is None:
        assert evidence[-1].covers == "derivation"
    else:
        assert gaps(evidence)[0].label == f"Decay: the {gap} case"


def test_a_sum_in_the_next_case_has_the_summand_of_the_hypothesis(record):
    symbolic, evidence = record(Symbolic)
    i = sympy.Symbol("i")
    assert symbolic.induction("It", sympy.Sum(a(i) ** 2, (i, 1, t)) >= 0, on=t, start=1)
    step = evidence[-1]
    assert step.latex.replace("t + 1", "t") in step.hypotheses


def test_an_induction_says_nothing_outside_its_range(record):
    symbolic, _ = record(Symbolic)
    small = symbolic.induction("It", t**2 <= 5 * t, on=t, start=0, stop=5)
    assert symbolic.step("inside", x < x + 1, using=[small.at({t: 5})])
    for value in (6, -1, sympy.S.Half):
        assert not symbolic.step("outside", x < x + 1, using=[small.at({t: value})])


def test_an_induction_inherits_no_hypothesis_on_its_variable(record):
    symbolic, _ = record(Symbolic, given=[t >= 5], domains={t: Naturals})
    assert not symbolic.induction("It", t * (t - 4) >= 0, on=t, start=0)


def test_a_written_step_holds_only_for_the_claims_own_parameters(record):
    symbolic, _ = record(Symbolic)
    rule = symbolic.written("The recurrence", a(t + 1) <= rho * a(t))
    with pytest.raises(ValueError, match="holds for one rho only"):
        rule.at({rho: 0})
    with pytest.raises(ValueError, match="must be free to vary"):
        symbolic.induction("Decay", a(t) <= a(0), on=t, start=0, using=[rule])


def test_a_written_step_holds_only_within_its_own_range(record):
    symbolic, _ = record(Symbolic)
    near = symbolic.written("Near 0", a(t) <= 1, domains={t: sympy.Interval(-rho, rho)})
    with pytest.raises(ValueError, match="holds for one rho only"):
        near.at({rho: 10})


def test_a_hypothesis_in_prose_counts_again_at_other_values(record):
    source = Source("A test", origin="derived")
    lemma = Claim("p.lemma", title="Lemma", given=["It is whole"], states=x**2 >= x, source=source)
    symbolic, evidence = record(Symbolic, y**2 >= 2 * y, given=["$y$ is whole"])
    symbolic._trial.uses = (lemma.id,)
    square = symbolic.chain(y**2, ("the lemma", ">=", y, lemma.at({x: y})))
    assert symbolic.prove(using=[square.at({y: y / 2})])
    first, second = (item.label for item in evidence if item.outcome == "unchecked")
    assert first.endswith("at x = y. It is whole")
    assert second.endswith("at y = y/2. For p.lemma, at x = y: It is whole")


@pytest.mark.parametrize(
    ("statement", "at", "outcome"),
    [
        (x**2 + 1 > x, None, "agrees"),
        (x**2 >= x, None, "disagrees"),
        (a(t) ** 2 < -1, None, "vacuous"),
        (a(t + 1) <= a(t), None, "unchecked"),
        (a(t + 1) <= a(t), {a: lambda t: 1 / (t + 1), t: range(9)}, "unchecked"),
        (a(t + 1) <= a(t), {a: lambda t: (t - 5) ** 2, t: range(9)}, "disagrees"),
    ],
)
def test_a_written_formula_is_attacked(record, statement, at, outcome):
    symbolic, evidence = record(Symbolic)
    symbolic.written("It is clear.", statement, at=at)
    assert evidence[0].outcome == outcome


def test_hypotheses_in_prose_allow_no_refutation(record):
    symbolic, evidence = record(Symbolic, x**2 >= x, given=["x is large"])
    symbolic.prove()
    assert (evidence[0].covers, evidence[0].outcome) == ("step", "disagrees")


def test_a_lemma_must_be_named_in_uses(record):
    source = Source("A test", origin="derived")
    lemma = Claim("p.lemma", title="A lemma", given=[x > 0], states=log(x) < x, source=source)
    with pytest.raises(ValueError, match="uses= must name it"):
        record(Symbolic)[0].step("it", log(2) < x**2 + 2, using=[lemma.at({x: 2})])


def test_uses_checks_a_lemmas_hypotheses_even_for_a_numeric_claim(suite):
    suite.write("""
        y = sympy.Symbol("y")
        lemma = claim("lemma", given=[x > 0], formula=x, states=lambda f: sympy.log(x) < f,
                      false_formulas={"less": x - 2}, expect="proved")
        inside = claim("inside", given=[y > 1], uses=[lemma.at({x: y - 1})])
        outside = claim("outside", given=[y > 0], uses=[lemma.at({x: y - 1})])

        @lemma.check
        def test_lemma(symbolic):
            symbolic.prove()

        @inside.check
        def test_inside(numeric, formula):
            numeric.close("two", 2, formula, atol=0)

        @outside.check
        def test_outside(numeric, formula):
            numeric.close("two", 2, formula, atol=0)
    """)
    assert suite.run().ret == 1
    claims = suite.claims()
    assert claims["inside"]["verdict"] == "supported"
    assert claims["outside"]["verdict"] == "inconclusive"
    assert "A hypothesis of: p.lemma, at x = y - 1" in claims["outside"]["reason"]


@pytest.mark.parametrize(
    ("step", "count"),
    [
        ({"assume": [x <= 1]}, 1),
        ({"assume": ["x <= 1", "x <= 2"]}, 1),
        ({"assume": [x > -1]}, 0),
        ({"assume": [Eq(y, x**2), y > 0]}, 0),
        ({"assume": ["y = x^2", "z = y + 1"]}, 0),
        ({"assume": [Eq(x, 1)]}, 1),
        ({"assume": [Eq(rho, 1)]}, 1),
        ({"assume": [Eq(y, x), Eq(y, 1)]}, 1),
        ({"assume": [Eq(y, x * z), Eq(z, y + 1)]}, 1),
        ({"assume": [Eq(y, sqrt(1 - x))]}, 1),
        ({"assume": [Eq(y, x)], "domains": {y: Naturals}}, 1),
        ({"assume": [y > 0]}, 1),
        ({"domains": {x: sympy.Interval(0, 1)}}, 1),
        ({"domains": {y: Naturals}}, 0),
    ],
    ids=str,
)
def test_a_steps_assumption_counts_unless_it_defines_or_follows(record, step, count):
    symbolic, evidence = record(Symbolic, r"The rate $\rho$ is fine.", given=[x > 0])
    assert symbolic.step("it", x > -1, **step)
    symbolic.count_assumptions()
    assert [item.covers for item in evidence].count("assumption") == count


def test_an_assumption_may_follow_from_an_earlier_step_or_be_met_by_a_later_one(record):
    symbolic, evidence = record(Symbolic, given=[x > 2])
    symbolic.written("It is known.", a(x) > 1)
    symbolic.step("follows", a(x) ** 2 > 0, assume=[a(x) > 0])
    general = symbolic.step("for any y", y**2 > y, assume=[y > 1])
    symbolic.step("met", x**2 > x - 1, using=[general.at({y: x})])
    small = symbolic.step("small", x**2 < 9, assume=[x < 3])
    symbolic.step("aside", x**2 < 10, assume=[x < 3], using=[small], covers="instance")
    symbolic.count_assumptions()
    assert [item.label for item in evidence if item.covers == "assumption"] == [
        "Assumed in “small”"
    ]


@pytest.mark.parametrize("name", ["E", "pi"])
def test_in_a_string_the_claims_letters_are_its_variables(record, name):
    symbolic, _ = record(Symbolic, sympy.Symbol(name) > 1)
    assert not symbolic.prove(using=[symbolic.step("it", f"{name} > 2")])


@pytest.mark.parametrize(
    ("typed", "later"),
    [
        ("E > 2", sympy.Symbol("E") > 1),
        ("relu(x) >= 0", sympy.Function("relu")(x) >= 0),
        ("A*B = B*A", Eq((A := sympy.MatrixSymbol("A", 2, 2)) * A.T, A.T * A, evaluate=False)),
    ],
)
def test_a_string_is_never_read_in_a_second_sense(record, typed, later):
    symbolic, _ = record(Symbolic)
    with pytest.raises(ValueError, match="did not stand for what it does here"):
        symbolic.step("later", later, using=[symbolic.step("it", typed)])


def test_a_string_on_real_numbers_is_not_lent_to_a_complex_one(record):
    symbolic, _ = record(Symbolic)
    real = symbolic.step("it", "abs(z)^2 = z^2")
    assert not symbolic.step("later", "abs(z)^2 = z^2", assume=["z in Complexes"], using=[real])


def test_a_lemma_on_families_takes_a_table(record):
    i, u, v = sympy.Symbol("i"), Family("u", size=n), Family("v", size=n)
    symbolic, _ = record(Symbolic)
    square = symbolic.step("it", u(1) ** 2 >= 0)
    assert symbolic.step(
        "sum", (v(1) + 1) ** 2 >= 0, using=[square.at({u: Table(v(i) + 1, (i, 1, n))})]
    )
    assert not symbolic.step("pole", x < x + 1, using=[square.at({u: Table(1 / v(i), (i, 1, n))})])


@pytest.mark.parametrize(
    ("rate", "given", "constant", "is_proved"),
    [
        (BigO(n, n**2, **AT_INFINITY), [n >= 10], 1, True),
        (BigO(n**2, n, **AT_INFINITY), [n <= 10], 10, False),
        (ForSomeConstant(z, z**2 * n <= -n, **AT_INFINITY), [], sympy.I, False),
        (ForSomeConstant(z, n <= z, **AT_INFINITY), [], sympy.oo, False),
    ],
)
def test_a_rate_needs_a_real_constant_and_a_limit_in_reach(
    record, rate, given, constant, is_proved
):
    symbolic, evidence = record(Symbolic, rate, given=given)
    assert symbolic.prove(constant=constant) is is_proved
    assert ("rates" in evidence[-1].trusts) is is_proved


def test_a_step_on_numbers_alone_inherits_no_hypothesis_on_a_family(record):
    u = Family("u", size=n)
    symbolic, evidence = record(Symbolic, given=[n > 1, u(n) > 7])
    assert symbolic.step("numbers", n > 0)
    assert symbolic.step("entries", "u(n) > 1")
    assert ["7" in " ".join(item.hypotheses) for item in evidence] == [False, True]


def test_a_lemma_lends_its_instance_only_to_its_own_hypotheses():

    u, v = sympy.symbols("u v")
    source = Source("A test", origin="derived")
    lemma = Claim("p.lemma", title="Lemma", given=[u > 1, u < 2], states=u > 0, source=source)
    reals = {u: sympy.Reals}
    assert is_met_by_a_lemma(Scope((u > 1,), reals), [lemma.at({})])
    assert not is_met_by_a_lemma(Scope((u > 1, u < 0), reals), [lemma.at({})])
    assert not is_met_by_a_lemma(Scope((u > 1, u < 2), {u: sympy.Integers}), [lemma.at({})])
    moved = Scope((v**2 + 3 > 1, v**2 + 3 < 2), {v: sympy.Reals})
    assert not is_met_by_a_lemma(moved, [lemma.at({u: v**2 + 3})])


def test_a_step_with_a_shape_in_a_string_can_be_used(record):
    symbolic, evidence = record(Symbolic)
    shape = {"G": "Matrix(n, n)"}
    gram = symbolic.step("a sum of squares", "trace(G.T*G) >= 0", domains=shape)
    assert symbolic.step("and one more", "trace(G.T*G) + 1 > 0", domains=shape, using=[gram])
    assert not gaps(evidence)


@pytest.mark.parametrize(("least", "is_met"), [(0, True), (-1, False)])
def test_a_domain_in_a_string_must_be_met_where_its_step_is_used(record, least, is_met):
    symbolic, _ = record(Symbolic, x + 2 >= 0, given=[x >= least])
    sign = symbolic.step("its sign", "x >= 0", domains={"x": "[0, oo)"})
    assert symbolic.prove(using=[sign]) is is_met
    with pytest.raises(TypeError, match="give the domain of x as a sympy set"):
        symbolic.step("a case", "x >= 0", domains={"x": "[0, 1]"}, covers="instance")
