"""The kernel joins the steps of an argument, whatever the code that checked them believes."""

from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest
import sympy
from sympy import Eq, Interval, Naturals0, exp, log, sqrt
from sympy.stats import Bernoulli, Normal
from sympy.stats import Expectation as E
from sympy.stats.rv import RandomSymbol

from porism import Claim, Source
from porism.checks import argument, retracing, symbolic
from porism.checks.argument import Argument
from porism.checks.symbolic import UNJOINED, Symbolic
from porism.declare.claim import declaration_of
from porism.language import Family, ForAll, Sum, Table
from porism.matrices import Sequence, Vector, inverse, norm
from porism.probability import jensen
from porism.prover.driver.engine import settle
from porism.prover.driver.joining import Joiner, Use
from porism.prover.kernel.findings import WAYS, assumed, reduced
from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.problem import read_problem
from porism.rates import BigO

a, i, n, t, x, y, z = sympy.symbols("a i n t x y z")
Y = RandomSymbol(sympy.Symbol("Y"))
p, q = Family("p", size=n), Family("q", size=n, domain=Interval(0, a))
A, B = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("B", n, n)


def is_proved(evidence):
    return any(item.covers == "statement" and item.outcome == "agrees" for item in evidence)


def by_a_lemma_at_a_value(s):
    return [s.step("log", log(y) <= y - 1, assume=[y > 0]).at({y: x + 2}).at({x: x**2})]


def by_a_family_at_a_table(s):
    squares = s.step("squares", Sum(p(i) ** 2, (i, 1, n)) >= 0)
    return [squares.at({p: Table(i * x, (i, 1, n))})]


def by_a_matrix_at_a_product(s):
    return [s.step("a square", sympy.Trace(A.T * A) >= 0).at({A: B * B})]


def by_a_chain_of_strings(s):
    return [s.chain("x*y", ("squares", "<=", "(x^2 + y^2)/2"), ("more", "<", "x^2 + y^2 + 1"))]


def by_a_falling_chain_of_matrices(s):
    lines = ("expand", "=", "A.T*A + B.T*B + B.T*B"), ("drop", ">=", "A.T*A")
    return [s.chain("A.T*A + 2*B.T*B", *lines)]


def by_induction(s):
    rule = s.step("once", p(t + 1) <= p(t) / 2, assume=[t >= 0], domains={t: sympy.Integers})
    return [s.induction("decay", p(t) <= p(0) / 2**t, on=t, start=0, using=[rule]).at({t: 5})]


def by_induction_between_bounds(s):
    whole = s.induction("sum", Eq(Sum(2 * i - 1, (i, 1, t)), t**2), on=t, start=1, stop=n + 1)
    return [whole.at({t: n})]


def by_jensen(s):
    return [jensen(exp, Y)]


def by_a_law_at_a_value(s):
    return [s.step("a mean", Eq(E(Bernoulli("B", a)), a)).at({a: THIRD})]


def by_a_base_with_the_variable(s):
    double = s.step("double", t + t >= 2 * t - 1, domains={t: sympy.Integers})
    return [s.induction("it", t + 1 >= 1, on=t, start=0, base=[double]).at({t: 2})]


def through_an_expectation_that_the_claim_names(s):
    return [s.step("aside", x**2 >= 0, using=[s.step("a square", (E(log(Y)) - 1) ** 2 >= 0)])]


def by_a_root_that_sympy_makes_complex(s):
    return [s.step("a root", sqrt(y) >= 0, assume=[y >= 0]).at({y: abs(exp(x))})]


def beside_a_sequence_of_its_own(s):
    return [s.step("a length", norm(Sequence(Vector(2)).symbol("v")(1)) >= 0)]


THIRD = sympy.Rational(1, 3)
POSITIVE = Interval.open(0, sympy.oo)
HALVES = [ForAll(p(i + 1) <= p(i) / 2, (i, Naturals0))]
ARGUMENTS = [
    (by_a_lemma_at_a_value, log(x**2 + 2) <= x**2 + 1, {}),
    (by_a_family_at_a_table, Sum((i * x) ** 2, (i, 1, n)) >= 0, {}),
    (by_a_matrix_at_a_product, sympy.Trace((B * B).T * (B * B)) >= 0, {}),
    (by_a_chain_of_strings, x * y < x**2 + y**2 + 1, {}),
    (by_a_falling_chain_of_matrices, sympy.Trace(A.T * A + B.T * B) >= 0, {}),
    (by_induction, p(5) <= p(0) / 32, {"given": HALVES}),
    (by_induction_between_bounds, Sum(2 * i - 1, (i, 1, n)) >= n, {"domains": {n: sympy.Naturals}}),
    (by_jensen, exp(E(Y)) <= E(exp(Y)), {}),
    (by_a_law_at_a_value, E(Bernoulli("B", THIRD)) < 1, {}),
    (by_a_base_with_the_variable, x + 3 > x, {}),
    (through_an_expectation_that_the_claim_names, E(2 * log(Y)) ** 2 >= 0, {}),
    (lambda s: [s.step("it", E(log(Y)) <= 2)], x <= 2, {"given": [x <= E(log(Y)), E(log(Y)) <= 1]}),
    (by_a_root_that_sympy_makes_complex, x + 1 > x, {}),
    (lambda s: [s.step("it", q(1) <= a)], a**3 >= 0, {"given": [a >= 0]}),
    (lambda s: [s.step("double", a <= 2 * a, using=[s.step("it", q(1) <= a)])], q(1) <= 2 * a, {}),
]


@pytest.mark.parametrize(("steps", "states", "more"), ARGUMENTS)
def test_a_sound_argument_ends_in_the_kernels_theorem(record, steps, states, more):
    recorder, evidence = record(Symbolic, states, **more)
    assert recorder.prove(using=steps(recorder))
    assert is_proved(evidence), [item.summary() for item in evidence]
    assert {"kernel", "steps"} <= set(evidence[-1].trusts)


def test_a_premise_that_cannot_be_joined_is_no_gap_if_it_is_not_needed(record):
    recorder, evidence = record(Symbolic, x**2 >= 0)
    assert recorder.prove(using=beside_a_sequence_of_its_own(recorder))
    assert is_proved(evidence)


def test_a_written_step_says_that_its_expectations_exist(record):
    recorder, evidence = record(Symbolic, x <= 2, given=["$Y$ is the square of the error."])
    below, above = (recorder.written("Clear", s) for s in (x <= E(sqrt(Y)), E(sqrt(Y)) <= 2))
    bound = recorder.chain(x, ("first", "<=", E(sqrt(Y)), below), ("second", "<=", 2, above))
    assert recorder.prove(using=[bound])
    assert evidence[-1].covers == "derivation"


@pytest.mark.parametrize("constant", [1, None])
def test_a_rate_may_use_a_step_with_a_family_of_its_own(record, constant):
    f, gap = sympy.Function("f"), Family("gap", size=2, domain=POSITIVE)
    rate = BigO(f(n), 1, limit={n: sympy.oo}, constant_depends_on=[])
    recorder, _ = record(Symbolic, rate, given=["$f$ is the loss."])
    between = recorder.written("Clear", (gap(1) <= f(n)) & (f(n) <= 1))
    assert recorder.prove(using=[between], constant=constant)


@pytest.fixture
def careless(monkeypatch):
    """Every hypothesis of a premise passes for met, and every reading for the same."""
    monkeypatch.setattr(Argument, "_meets", lambda *_, **__: True)
    monkeypatch.setattr(argument, "require_same_branches", lambda *_: None)
    monkeypatch.setattr(argument, "_require_same_reading", lambda *_: None)
    monkeypatch.setattr(symbolic, "require_same_branches_in_chain", lambda *_: None)


def beyond_a_hypothesis(s):
    return [s.step("a cube", y**3 > 0, assume=[y > 0]).at({y: x})]


def beyond_a_domain(s):
    return [s.step("whole", t**2 >= t, domains={t: sympy.Integers}).at({t: x})]


def at_no_value(s):
    return [s.step("a square", y**2 >= 0).at({y: sqrt(x)})]


def at_no_matrix(s):
    return [s.step("a square", sympy.Trace(A.T * A) >= 0).at({A: inverse(B)})]


def at_a_complex_value(s):
    return [s.step("real", Eq(sympy.im(y, evaluate=False), 0)).at({y: z})]


def with_another_branch(s):
    square = Eq(sympy.Pow(sqrt(z), 2, evaluate=False), z, evaluate=False)
    return [s.step("a root", square, domains={z: sympy.Complexes}).at({z: x})]


def through_complex_numbers(s):
    return [s.chain("sqrt(x)^2", ("as complex", "=", "-I*I*x"), ("multiply", "=", "x"))]


def by_naming_a_matrix(s):
    return [s.step("a trace", "trace(Identity(n - 1)) >= 1")]


def before_the_first_case(s):
    return [s.induction("positive", t >= 3, on=t, start=3).at({t: x})]


def by_naming_a_law(s):
    return [s.step("a variance", E(Normal("Z", 0, x) ** 2) > 0)]


FALSE = [
    (beyond_a_hypothesis, x**3 > 0, {}),
    (beyond_a_domain, x**2 >= x, {}),
    (at_no_value, x >= 0, {}),
    (at_no_matrix, sympy.Trace(inverse(B).T * inverse(B)) >= 0, {}),
    (at_a_complex_value, Eq(sympy.im(z, evaluate=False), 0), {"domains": {z: sympy.Complexes}}),
    (with_another_branch, x >= 0, {}),
    (through_complex_numbers, x >= 0, {}),
    (by_naming_a_matrix, n >= 2, {}),
    (before_the_first_case, x >= 3, {}),
    (by_naming_a_law, x > 0, {}),
    (lambda s: [s.step("it", q(1) <= a)], a >= 0, {}),
]


@pytest.mark.usefixtures("careless")
@pytest.mark.parametrize(("steps", "states", "more"), FALSE)
def test_careless_bookkeeping_proves_nothing_false(record, steps, states, more):
    recorder, evidence = record(Symbolic, states, **more)
    assert not recorder.prove(using=steps(recorder), timeout=5)
    assert not is_proved(evidence)
    assert (evidence[-1].label, evidence[-1].outcome) == (UNJOINED, "inconclusive")


@pytest.mark.usefixtures("careless")
@pytest.mark.parametrize("is_given", [True, False])
def test_the_kernel_holds_a_written_step_to_its_hypotheses_too(record, is_given):
    recorder, evidence = record(Symbolic, p(x) > 0, given=[x >= 1] * is_given)
    said = recorder.written("It is positive", sympy.Function("f")(y) > 0, domains={y: POSITIVE})
    same = recorder.written("They agree", Eq(sympy.Function("f")(x), p(x)))
    assert recorder.prove(using=[said.at({y: x}), same], timeout=5) == is_given
    assert evidence[-1].covers == ("derivation" if is_given else "step")


def test_a_matrix_that_may_not_exist_is_a_gap(record):
    recorder, _ = record(Symbolic, sympy.Trace(inverse(B).T * inverse(B)) >= 0)
    assert not recorder.prove(using=at_no_matrix(recorder))


def test_a_step_that_only_says_it_was_established_proves_nothing(record):
    recorder, evidence = record(Symbolic, x > 0)
    forged = replace(recorder.step("true", x + 1 > x), conclusion=x > 0)
    assert not recorder.prove(using=[forged])
    assert not is_proved(evidence)


def test_the_kernels_theorem_may_assume_only_the_lemmas_of_the_claim(record, monkeypatch):
    source = Source("A test", origin="derived")
    lemma = Claim("p.lemma", title="A lemma", states=y**2 >= 0, source=source)
    recorder, evidence = record(Symbolic, x > 0)
    recorder._trial.uses = (lemma.id,)
    other = replace(declaration_of(lemma).statement.problem, statement=problem("y > 0").statement)
    monkeypatch.setattr(retracing, "assumed", lambda _, verdict: assumed(other, verdict))
    assert not recorder.prove(using=[replace(lemma.at({y: x}), conclusion=x > 0)])
    assert not is_proved(evidence)
    assert "no claim that it uses" in evidence[-1].detail


def test_a_hypothesis_on_a_letter_does_not_make_a_function_convex(record):
    recorder, evidence = record(Symbolic, E(Y) ** 3 <= E(Y**3), given=[sympy.Symbol("u'") > 0])
    assert not recorder.prove(using=[jensen(lambda w: w**3, Y)], timeout=5)
    assert not is_proved(evidence)


def problem(statement, *assume):
    return read_problem(statement, None, assume)


def term(text):
    return problem(f"{text} = 0").statement.args[0]


@cache
def finding(part):
    outcome = settle(part, 1.0)
    return (outcome.if_met or outcome).finding


UNTRUE = [
    problem("x > 0"),
    problem("x**2 >= x"),
    problem("1/x = 1/x"),
    problem("x <= 5", "x in Naturals0"),
    problem("x >= 1", "x in Naturals0"),
    problem("x <= 0", "x in FiniteSet(0, 2)"),
    problem("x <= 0", "x in Integers", "x >= 0", "x != 1"),
    problem("x < x + y", "y >= 0"),
    problem("x = x + y", "y >= 0"),
]
LEMMAS = [
    problem("x > 0", "x > 1"),
    problem("y**2 >= y", "y in Integers"),
    problem("y = y"),
    problem("y > 0", "y > 0"),
    problem("x <= x + y", "y >= 0"),
]
VALUES = [(), *(((term(v), term(w)),) for v, w in product("xy", ["x", "1/x", "x + 1", "2"]))]
LINES = [problem(text).statement for text in ("x <= x + y", "x = x", "x + y >= x", "x < x + 1")]
JOINTS = [
    *(("by_lemma", choice) for choice in product(LEMMAS, VALUES)),
    *(("as_instance", choice) for choice in product(LEMMAS, VALUES)),
    *(("by_chain", lines) for count in (1, 2) for lines in product(LINES, repeat=count)),
    *(("by_induction", (term("x"), term(start))) for start in ("0", "1", "-1", "1/2", "x", "y")),
    *(("with_example", (lemma,)) for lemma in LEMMAS),
]


@pytest.mark.parametrize("untrue", UNTRUE, ids=lambda untrue: str(untrue.statement))
def test_no_joint_and_no_mix_of_findings_makes_a_false_statement_hold(untrue):
    pick, pool, tried = Random(0), [finding(lemma) for lemma in LEMMAS], 0
    for way, choice in JOINTS:
        try:
            reduction = WAYS[way](untrue, *choice)
        except ValueError:
            continue
        own = [finding(part) for part in (reduction.main, *reduction.conditions)]
        pool += filter(None, own)
        for turn in range(5):
            mixed = [f if f and pick.random() > turn / 8 else pick.choice(pool) for f in own]
            assert reduced(untrue, way, choice, *mixed).verdict == "inconclusive", (way, choice)
            tried += 1
    assert tried


def test_an_instance_of_other_hypotheses_is_no_instance():
    vacuous = assumed(problem("x > 5", "x > 1", "x < 0"), "follows")
    with pytest.raises(ValueError, match="others"):
        reduced(vacuous.problem, "with_example", (LEMMAS[0],), vacuous, finding(LEMMAS[0]))


def test_a_number_of_a_lemma_is_never_random():
    lemma = assumed(problem(Eq(E(y * Y), y * E(Y))), "proved")
    value = ((term("y"), Copier(reducible=True).read(Y)),)
    with pytest.raises(ValueError, match="random"):
        Joiner([], 5).using(problem(Eq(E(Y**2), E(Y) * Y)), [Use(lemma, value)])


def test_a_premise_does_not_make_an_expectation_exist():
    lemma = assumed(problem(E(log(Y)) ** 2 >= 0), "proved")
    with pytest.raises(ValueError, match=r"“a square” cannot be used .* only if 0 < Y\. Make that"):
        Joiner([], 5).using(problem(E(Y) > 0), [Use(lemma, label="a square")])
