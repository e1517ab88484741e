"""Joints where features cross: none lets a false claim through, or refuses a sound argument."""

import pytest
import sympy
from sympy import Complexes, Ge, Or, Pow, exp, oo, sqrt
from sympy.stats import Expectation as E
from sympy.stats import Normal
from sympy.stats import Probability as P
from sympy.stats.rv import RandomSymbol

from porism.checks.symbolic import Symbolic
from porism.language import Definition, Eq, Exists, Family, Ne, Sum, Table
from porism.matrices import psd
from porism.probability import SampleMean, jensen, markov, monotonicity, union_bound
from porism.prover.driver.joining import Joiner, Use
from porism.prover.kernel.findings import WAYS, assumed
from porism.prover.kernel.quantifiers import exhibit
from porism.prover.kernel.questions import Question
from porism.prover.kernel.theorems import Step, Unproved
from porism.prover.oracles.evaluation import truth
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.joints import granted
from porism.prover.oracles.values import Truth
from porism.prover.syntax.from_sympy import Copier
from porism.prover.syntax.problem import read_problem
from porism.rates import BigO

k, m, n, s, t, x, y, z = sympy.symbols("k m n s t x y z")
Y, Z = RandomSymbol(sympy.Symbol("Y")), Normal("Z", 0, 1)


def problem(statement, *assume, domains=None):
    return read_problem(statement, domains, assume)


def term(part):
    return Copier(reducible=True).read(part)


def is_proved(recorder, evidence, **arguments):
    recorder.prove(timeout=5, **arguments)
    return any(item.covers == "statement" and item.outcome == "agrees" for item in evidence)


@pytest.mark.parametrize(
    ("rule", "states"),
    [
        (markov(exp(s * Z**2) >= 2), s + P(Z > 0) < 1),
        (jensen(exp, s * Z**2), s + P(Z > 0) < 1),
        (monotonicity(0, exp(s * Z**2)), s + P(Z > 0) < 1),
        (union_bound(Or(Z / s > 0, Z > 1)), Ne(s * P(Z > 0), 0)),
        (monotonicity(Z / s > 0, Ge(Z**2 + 1, 0, evaluate=False)), Ne(s * P(Z > 0), 0)),
    ],
    ids=lambda part: getattr(part, "label", ""),
)
def test_a_named_inequality_does_not_give_its_sides_a_value(record, rule, states):
    recorder, _ = record(Symbolic, states)
    assert not recorder.prove(using=[rule], timeout=5)


def test_a_named_inequality_needs_no_proof_that_a_tame_integral_exists():
    assert monotonicity(sympy.tanh(Z), abs(Z)).hypotheses == (abs(Z) >= sympy.tanh(Z),)


@pytest.mark.parametrize("drawn", [Y, Z, Normal("X", 0, s)], ids=str)
def test_a_step_may_draw_a_variable_of_its_own(record, drawn):
    recorder, evidence = record(Symbolic, s**3 + 1 > 0, given=[s > 0])
    assert is_proved(recorder, evidence, using=[recorder.step("it", E(drawn**2) >= 0)])


def test_no_variable_of_the_claim_becomes_random():
    lemma = problem(E(Normal("x", 0, 1)) < 1)
    with pytest.raises(ValueError, match="another law"):
        WAYS["by_lemma"](problem(x > 0), lemma, ())


def test_a_step_on_complex_matrices_is_joined(record):
    A = sympy.MatrixSymbol("A", n, n)
    gram, given = A.adjoint() * A, [sympy.Q.complex_elements(A)]
    recorder, evidence = record(Symbolic, psd(gram + sympy.Identity(n)), given=given)
    assert is_proved(recorder, evidence, using=[recorder.step("a square", psd(gram))])


@pytest.mark.parametrize("is_given", [False, True])
def test_a_constant_does_not_make_a_moment_exist(record, is_given):
    """The tail of Cauchy's law is no O(1/t²)."""
    rate = BigO(P(Y**2 >= t**2), t**-2, limit={t: oo}, constant_depends_on=[Y])
    recorder, evidence = record(Symbolic, rate, given=[E(Y**2) <= x] * is_given)
    using = [markov(Y**2 >= t**2)]
    assert is_proved(recorder, evidence, using=using, constant=E(Y**2)) == is_given


def test_a_constant_does_not_make_a_root_complex(record):
    rate = BigO(sqrt(-n), n, limit={n: oo}, constant_depends_on=[x])
    assert not is_proved(*record(Symbolic, rate), constant=1 + sympy.re(x) ** 2)


def test_an_argument_that_is_not_read_does_not_make_a_root_complex(record):
    square = Definition("square", (x, z), Pow(sqrt(x), 2, evaluate=False))
    recorder, _ = record(Symbolic, x >= 0)
    assert not recorder.step("a root", Eq(square(x, z), x), domains={z: Complexes}, timeout=2)


def test_an_infinite_equation_is_none_between_complex_numbers():
    lemma = problem(Eq(Sum((1 + y**2) / k, (k, 1, oo)), Sum(1 / k, (k, 1, oo))))
    with pytest.raises(ValueError, match="complex"):
        WAYS["by_lemma"](problem(x > 0), lemma, ((term(y), term(sympy.re(x))),))


def test_a_value_does_not_make_a_number_the_size_of_a_sample():
    lemma = assumed(problem(y + 1 > y), "proved")
    value = ((term(y), term(E((SampleMean(Y, m) + 1) ** 2))),)
    with pytest.raises(ValueError, match="not shown that m in Naturals"):
        Joiner([], 5).using(problem(m + E(Y) >= 1 + E(Y), m > 0), [Use(lemma, value)])


def test_an_induction_passes_through_no_expectation_without_a_value():
    """Y may be 2, although no case but the last says so."""
    claim, where = E(1 / (Y - t)) ** 2 >= 0, {t: sympy.Naturals0}
    joiner, first = Joiner([], 5), term(sympy.S.Zero)
    with pytest.raises(ValueError, match="not shown"):
        joiner.induction(
            problem(claim, Y > 1, Y < 3, t <= 3, domains=where), term(t), first, (), ()
        )
    assert joiner.induction(problem(claim, Y > 3, t <= 3, domains=where), term(t), first, (), ())


def test_a_hypothesis_of_an_induction_gives_no_earlier_expectation_a_value():
    claim = problem(Ne(Y, 0), E(1 / (Y - t)) ** 2 >= 0, domains={t: sympy.Naturals0})
    conditions = WAYS["by_induction"](claim, term(t), term(sympy.S.Zero)).conditions
    assert any(part.statement.op == "ne" and term(t) in part.statement.free for part in conditions)


def test_naming_an_expectation_says_nothing_of_a_number_or_a_known_law():
    assert granted(problem(E(sqrt(Y) / x) + P(1 / (Y + Z) > 0) > 0)) == [term(sympy.Le(0, Y))]
    assert granted(problem(Sum(E(sqrt(Y + k)), (k, 1, 2)) > k)) == []


def test_an_inner_average_says_nothing_of_each_value():
    assert granted(problem(E(Y * sqrt(E(Y))) > 0)) == [term(sympy.Le(0, E(Y)))]
    assert granted(problem(P(1 / (SampleMean(Y, 2) - Y) > 0) > 0)) == []
    assert granted(problem(E(sqrt(SampleMean(Y, 2))) > 0)) == [term(sympy.Le(0, Y))]


def test_a_premise_needs_the_values_around_an_inner_average():
    lemma = assumed(problem(E(sympy.log(1 + Y - E(Y))) ** 2 >= 0), "proved")
    with pytest.raises(ValueError, match="only if 0 <"):
        Joiner([], 5).using(problem(E(Y) > 0), [Use(lemma)])


def test_a_value_does_not_make_a_steep_expectation_exist():
    lemma = assumed(problem(E(exp(s * Z**2 + Y**2)) ** 2 >= 0), "proved")
    claim, use = problem(x + 1 > x * E(Y) ** 2, 0 <= x, x <= 0), Use(lemma, ((term(s), term(x)),))
    assert Joiner([], 5).instance(problem(E(exp(x * Z**2 + Y**2)) ** 2 >= 0), use)
    assert Joiner([], 5).using(claim, [use])
    with pytest.raises(ValueError, match="cannot be used"):
        Joiner([], 5).using(problem(E(Y) > 0, x >= 1), [use])


def test_a_premise_needs_the_same_parameters_of_a_law():
    lemma = assumed(problem(E(Normal("X", s, 1)) <= s), "proved")
    with pytest.raises(ValueError, match="not shown that 0 = 1"):
        Joiner([], 5).using(
            problem(E(Normal("X", 1, 1)) <= 0), [Use(lemma, ((term(s), term(sympy.S.Zero)),))]
        )


def test_a_table_does_not_give_its_index_a_value(record):
    a, one = Family("a", size=sympy.Reals), Table(1, (k, sympy.Reals))
    recorder, evidence = record(Symbolic, Ne(x, 0))
    defined = recorder.step("defined", Ne(x, 0), assume=[a(1 / x) > 0])
    assert not is_proved(recorder, evidence, using=[defined.at({a: one})])

    some = Question(problem(Exists(a(1 / x) > 0, a))).statement
    with pytest.raises(Unproved, match="index"):
        Step(Facts(), exhibit, some, term(one))
    question = Question(problem(Ne(x, 0), Sum(a(1 / x), (k, 1, 2)) > 0))
    point = {term(x): term(sympy.S.Zero), term(a): term(one)}
    assert truth(question.broken(point)) is Truth.FALSE


def test_a_complex_family_is_no_instance_of_a_real_function():
    claim = problem(Family("a", size=n, domain=Complexes)(1) ** 2 >= 0)
    with pytest.raises(ValueError, match="may be complex"):
        WAYS["as_instance"](claim, problem("a(1)**2 >= 0"), ())


def test_there_is_no_induction_on_a_rate():
    rate = problem(BigO(t, 1, limit={n: oo}, constant_depends_on=[]))
    with pytest.raises(ValueError, match="rate"):
        WAYS["by_induction"](rate, term(t), term(sympy.S.Zero))
