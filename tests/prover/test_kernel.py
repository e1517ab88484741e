"""Each rule refuses its misuse, and nothing but a rule makes a theorem."""

import copy
import json
import pickle
from fractions import Fraction
from functools import partial

import mpmath
import pytest
import sympy

from porism.files import Shelf
from porism.prover import decide
from porism.prover.bridges.to_sympy import to_sympy
from porism.prover.driver import memory, stored, worker
from porism.prover.kernel import arithmetic, calculus, logic, quantifiers, ranges
from porism.prover.kernel.questions import Instance, Question
from porism.prover.kernel.theorems import Inference, Need, Step, Theorem, Unproved, rule
from porism.prover.oracles import budget, table
from porism.prover.oracles.evaluation import Evaluator
from porism.prover.oracles.facts import Facts
from porism.prover.oracles.infinities import same
from porism.prover.search.strategy import new_prover
from porism.prover.syntax.parsing import parse
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import (
    INFINITY,
    TRUE,
    UNDEFINED,
    Sort,
    Term,
    call,
    family,
    number,
    variable,
)
from porism.prover.terms.definedness import holds, spelt_out
from porism.prover.terms.definitions import Notion, unfolded
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import REALS, negate, span
from porism.prover.terms.traversal import substitute
from tests.prover.corpus import Case

k, m, n, t, x, y = map(variable, "kmntxy")


def _(text):
    return to_core(parse(text))


def given(*texts):
    return Facts(map(_, texts))


def truth():
    return Step(Facts(), logic.parts, _("0 < 1")).close()


@pytest.mark.parametrize(
    "forge",
    [
        Theorem,
        lambda: type("Mine", (Theorem,), {}),
        lambda: setattr(truth(), "conclusion", _("1 < 0")),
        lambda: copy.copy(truth()),
        lambda: pickle.dumps(truth()),
        lambda: rule()(lambda facts: Inference(_("1 < 0"))),
    ],
)
def test_only_the_kernel_makes_a_theorem(forge):
    with pytest.raises(TypeError):
        forge()


def test_a_premise_must_be_the_very_need_and_assume_no_more():
    step = Step(Facts(), logic.have, _("0 < x"))
    for premises in ([], [truth()], [Step(given("0 < x"), logic.parts, _("0 < x")).close()]):
        with pytest.raises(Unproved):
            step.close(*premises)


NATURAL = given("Contains(n, Integers)", "1 <= n")
SUM, HARMONIC = _("Sum(k, (k, 1, n))"), _("Sum(1/k, (k, 1, oo))")
ZERO, ONE = number(0), number(1)
NO_ROOT = Term("algebraic", map(number, (1, 0, 1)))

# Each would conclude something false. The prover may do its best with the needs.
MISUSES = {
    "an undefined side": (Facts(), logic.parts, _("0 <= (1/x)**2")),
    "cancelling a zero": (Facts(), arithmetic.normal_forms, _("x/x = 1")),
    "z3 on a zero divisor": (Facts(), arithmetic.solver, _("0 <= 1/x**2"), False, 0, "nlsat"),
    "an undefined normal form": (Facts(), arithmetic.normalised, _("log(x) - log(x)")),
    "undefined factors": (Facts(), arithmetic.factorised, _("x/x")),
    "an abbreviation": (Facts(), arithmetic.intervals, parse("0 > 1"), (None,)),
    "a root that is none": (
        Facts(),
        arithmetic.solver,
        call("lt", NO_ROOT, NO_ROOT),
        False,
        -1,
        "nlsat",
    ),
    "a quantifier over an undefined set": (
        Facts(),
        quantifiers.by_definition,
        call("forall", logic.has_value(SUM), m, _("Interval(0, 1/y)")),
        _("True"),
    ),
    "a box left out": (given("0 <= x"), arithmetic.intervals, _("x <= 1"), ((x, 1.0), None)),
    "a box not settled": (given("0 <= x"), arithmetic.intervals, _("x <= 1"), (None,)),
    "reals enumerated": (given("0 <= x", "x <= 1"), arithmetic.enumeration, _("x = x**2")),
    "a free variable evaluated": (Facts(), arithmetic.evaluation, _("0 <= x")),
    "cases that leave a gap": (Facts(), logic.cases, _("x != 0"), _("x < 0"), _("0 < x")),
    "undefined cases": (Facts(), logic.cases, _("x != 0"), _("1/x < 0"), _("0 <= 1/x")),
    "an undefined alternative": (
        Facts(),
        logic.alternative,
        _("Or(0 < 1/x, 1/x < 0)"),
        _("0 < 1/x"),
    ),
    "rewriting too much": (
        given("x = 1", "0 < x"),
        logic.rewriting,
        _("0 < y"),
        _("x = 1"),
        _("0 < x"),
    ),
    "a name in use": (given("x = 1"), logic.let, _("1 < 0"), x, ZERO),
    "an undefined value": (Facts(), logic.let, _("x != 0"), y, _("1/x")),
    "an instance of a particular": (
        given("0 < x"),
        logic.instance,
        _("0 < 1"),
        _("0 < x"),
        (x,),
        (ZERO,),
    ),
    "induction over the reals": (
        given("1 <= x"),
        logic.induction,
        _("Contains(m, Integers)"),
        m,
        ONE,
        x,
        1,
    ),
    "induction with no base": (NATURAL, logic.induction, _("m < m"), m, ONE, n, 0),
    "generalising a particular": (
        given("0 < x"),
        quantifiers.generalise,
        _("ForAll(0 < y, (y, Reals))"),
        x,
    ),
    "a value outside the range": (
        given("ForAll(0 < f(k), (k, 1, n))"),
        quantifiers.specialise,
        _("ForAll(0 < f(k), (k, 1, n))"),
        ZERO,
    ),
    "a family for a number": (
        Facts(),
        quantifiers.exhibit,
        _("Exists(y < y, (y, Reals))"),
        family("f", 1),
    ),
    "an example outside the set": (
        Facts(),
        quantifiers.exhibit,
        _("Exists(y < 1, (y, Naturals))"),
        ZERO,
    ),
    "a choice that escapes": (
        given("Exists(0 < y, (y, Reals))"),
        quantifiers.obtain,
        _("0 < x"),
        _("Exists(0 < y, (y, Reals))"),
        x,
    ),
    "another meaning": (Facts(), quantifiers.by_definition, _("x/x = 1"), _("1 = 1")),
    "the other branch": (Facts(), quantifiers.branch, _("Abs(x)"), 0),
    "an index that is in use": (NATURAL, ranges.same_terms, SUM, _("Sum(n, (k, 1, n))"), n),
    "other ends": (NATURAL, ranges.same_terms, SUM, _("Sum(k, (k, 2, n))"), k),
    "a weight that varies": (NATURAL, ranges.linear, SUM, (k,), (_("Sum(1, (k, 1, n))"),), k),
    "linearity of what diverges": (Facts(), ranges.linear, HARMONIC, (ONE,), (HARMONIC,), k),
    "strict on an empty range": (
        given("Contains(n, Integers)"),
        ranges.termwise,
        "lt",
        ZERO,
        (ONE,),
        (SUM,),
        k,
    ),
    "a reversed integral": (
        Facts(),
        ranges.termwise,
        "le",
        ZERO,
        (ONE,),
        (_("Integral(1, (t, 1, 0))"),),
        t,
    ),
    "a product that tends to 0": (
        Facts(),
        ranges.product_sign,
        "lt",
        _("Product(1/2, (k, 1, oo))"),
        k,
    ),
    "too few terms": (Facts(), ranges.written_out, _("Sum(k, (k, 1, 3))"), 2),
    "a range that is not empty": (NATURAL, ranges.empty, SUM),
    "a cut outside": (NATURAL, ranges.split, SUM, n + 1, _("Sum(k, (k, 1, n + 1))"), ZERO),
    "half a step": (NATURAL, ranges.reindexed, SUM, 1, ONE / 2, m),
    "linked ranges": (NATURAL, ranges.exchanged, _("Sum(Sum(1, (m, 1, k)), (k, 1, n))")),
    "a wrong start": (NATURAL, ranges.telescope, SUM, _("k*(k + 1)/2 + 1"), k),
    "a longer range": (Facts(), ranges.shortened, _("Sum(1/k**2, (k, 1, oo))"), ZERO),
    "beyond the maximum's range": (NATURAL, ranges.greatest, _("MaxOver(k, (k, 1, n))"), n + 1),
    "across a pole": (Facts(), calculus.mean_value, "lt", -1, 1 / t, t, (-ONE, ONE), (-ONE, ONE)),
    "a jump at the end": (
        Facts(),
        calculus.mean_value,
        "eq",
        1,
        _("floor(t)"),
        t,
        (ZERO, ONE),
        (ZERO, ONE),
    ),
    "a convex function": (Facts(), calculus.concave, "le", t**2 - 1, t, (-ONE, ZERO, ONE), False),
    "an antiderivative with a pole": (
        Facts(),
        calculus.fundamental,
        _("Integral(1/t**2, (t, -1, 1))"),
        -1 / t,
        t,
        ONE,
        -ONE,
    ),
    "an end that only folds to 0": (
        Facts(),
        calculus.fundamental,
        _("Integral(1/t, (t, 0, 1))"),
        _("log(t)"),
        t,
        call("mul", 0, UNDEFINED),
        ZERO,
    ),
    "an improper integral": (Facts(), calculus.proper, _("Integral(1/t, (t, 0, 1))"), t),
    "the harmonic series": (Facts(), calculus.limit_comparison, HARMONIC, k, ONE / 2, ZERO),
    "a ratio of 1": (Facts(), calculus.geometric_tail, HARMONIC, k, ONE),
    "a tail too heavy": (Facts(), calculus.power_tail, _("Sum(1/k, (k, 2, oo))"), k, ONE * 2, ONE),
    "a closed region": (
        Facts(),
        calculus.same_nearby,
        _("Limit(Abs(t)/t, t, 0, '+-')"),
        ONE,
        t,
        _("0 <= t"),
    ),
    "sequences that go elsewhere": (
        Facts(),
        calculus.subsequences,
        _("Limit(t, t, 0)"),
        k,
        (1 / k, 1 + 1 / k),
        (ZERO, ONE),
    ),
    "a root of a negative": (Facts(), calculus.expansion, _("Limit(sqrt(1 - t)/t, t, oo)")),
    "a zero that hides a gap": (
        Facts(),
        calculus.expansion,
        substitute(_("Limit(Max(1, y*log(-t)), t, oo)"), {y: ZERO}),
    ),
    "a table outside its range": (Facts(), calculus.tabulated, "the zeta series", k, ONE / 2),
}


@pytest.mark.parametrize("misuse", MISUSES.values(), ids=MISUSES)
def test_a_rule_refuses_its_misuse(misuse):
    with budget.allow(5), pytest.raises(Unproved):
        new_prover().apply(*misuse)


PARTIAL = _("Sum(1/k**2, (k, 1, n))")
UP_TO = Notion("upto", PARTIAL, (n,), (REALS,)).used([n])


@pytest.mark.parametrize(
    ("term", "far", "cause"),
    [
        (PARTIAL, INFINITY, "an end of a range"),
        (UP_TO, INFINITY, "not in the core"),
        (UP_TO, _("Sum(1/k, (k, 1, oo))"), "an end of a range"),
    ],
)
def test_an_infinite_value_is_no_end_of_a_range(term, far, cause):
    pole = _("Integral(1/t, (t, 0, 1))")
    goal, known = (logic.has_value(substitute(term, {n: end})) for end in (pole, far))
    with pytest.raises(Unproved, match=cause):
        Step(Facts(), logic.rewriting, goal, same(pole, far), known)


@pytest.mark.parametrize(
    "end",
    [
        call("mul", x, INFINITY),
        Notion("far", -INFINITY, (), ()).used([]),
        Notion("same", x, (x,), (REALS,)).used([-INFINITY]),
        Notion("first", _("f(1)"), (family("f", 1),), (REALS,)).used(
            [call("table", -INFINITY, k, REALS)]
        ),
    ],
    ids=["a product", "a definition", "an argument", "a table"],
)
def test_no_term_becomes_the_infinite_end_of_a_range(end):
    goal = substitute(_("ForAll(t < 1, (t, Interval(n, 0)))"), {n: end})
    with pytest.raises(Unproved, match="not in the core"):
        Step(Facts(), quantifiers.by_definition, goal, unfolded(goal))


def test_a_table_fills_no_gap_in_an_index():
    f, functions, ones = family("f", 1), call("families", REALS, REALS), call("table", 1, k, REALS)
    some = call("exists", _("f(1/0) = 1"), f, functions)
    every = call("forall", negate(logic.has_value(_("f(1/0)"))), f, functions)
    with pytest.raises(Unproved):
        Step(Facts(), arithmetic.evaluation, some, ((f, ones),))
    with pytest.raises(Unproved):
        Step(Facts(), quantifiers.specialise, every, ones)


@pytest.mark.parametrize(
    ("body", "parameter", "argument"),
    [
        (_("f(1/0)"), family("f", 1), call("table", 1, k, REALS)),
        (call("forall", _("0 < 1"), family("f", 1), call("families", REALS, span(1, n))), n, 1 / x),
    ],
    ids=["a gap in an index", "the size of a family"],
)
def test_a_use_has_a_value_where_it_unfolds_to_one(body, parameter, argument):
    use = Notion("D", body, (parameter,), (REALS,)).used([argument])
    formula = use if use.sort is Sort.TRUTH else logic.has_value(use)
    assert spelt_out(unfolded(holds(formula))) is spelt_out(holds(unfolded(formula)))


def test_a_table_may_drop_another_argument_of_a_use():
    entry = Notion("D", _("f(x)"), (family("f", 1), x), (REALS, REALS))
    assert holds(logic.has_value(entry.used([call("table", 1, k, REALS), 1 / y]))) is TRUE


def test_there_is_no_derivative_at_a_point_that_has_no_value():
    term, one = call("derivative", x, x, 1 / y), number(1)
    assert Step(Facts(), calculus.differentiated, term).close().conclusion is not same(term, one)
    assert Need(logic.has_value(1 / y)) in Step(Facts(), calculus.slope, term, t, one).needs


def test_a_series_on_one_side_of_a_limit_is_no_infinity():
    limit = _("Limit(Piecewise((Sum(1/k**2, (k, 1, oo)), t > 0), (y, True)), t, 0, '+-')")
    found = Step(given("Sum(1/k**2, (k, 1, oo)) = y"), calculus.expansion, limit).close()
    assert found.conclusion is not same(limit, UNDEFINED)


@pytest.mark.parametrize("value", [UNDEFINED, 1 / ZERO, y, ZERO - 1], ids=str)
def test_a_witness_is_a_value_that_meets_the_hypotheses(value):
    question, prover = Question(read_problem("sqrt(x) >= 0", None, ["x >= 0"])), new_prover()
    with pytest.raises(Unproved):
        question.refuted(Instance({x: value}, prover.prove(Facts(), question.broken({x: value}))))


PARAMETERS = {
    "the binomial theorem": [(5, 2, "-1/3", 2), (1, 2, 3, 0), (0, 0, 0, 0)],
    "the exponential series": [(2, "-3/2"), (0, 0)],
    "the logarithmic series": [("1/3",), (-1,)],
    "the arctangent series": [("-1/2",), (1,)],
    "the zeta series": [(2,), (3,), (6,)],
    "the gamma integral": [("5/2", 3)],
    "the Gaussian moments": [("7/2", "1/2")],
    "the beta integral": [("3/2", "7/3")],
    "Dirichlet's integral": [()],
}


@pytest.mark.parametrize("name", table.TABLE)
def test_the_table_agrees_with_mpmath(name):
    for parameters in PARAMETERS[name]:
        _, whole, value = table.TABLE[name](k, *(number(Fraction(p)) for p in parameters))
        ends = [mpmath.inf if end is INFINITY else int(end.value) for end in whole.args[2:]]
        if "binomial" in whole.ops:  # Sixty terms are all of it, or as good as all.
            found = Evaluator({}).value(ranges.over(whole, ZERO, number(min(ends[1], 60))))
        else:
            f = sympy.lambdify(to_sympy(k), to_sympy(whole.args[0]), "mpmath")
            integrate = mpmath.quad if parameters else partial(mpmath.quadosc, omega=1)
            found = (mpmath.nsum if whole.op == "sum" else integrate)(f, ends)
        assert float(found) == pytest.approx(float(Evaluator({}).value(value)), abs=1e-9)


STORED = [
    Case("proved", "Sum(1/k, (k, 1, n)) <= 1 + log(n)", "n in Naturals"),
    Case("proved", "x*exp(-x) <= 37/100"),
    Case("refuted", "Integral(1/x**2, (x, -1, 1)) = -2"),
    Case("refuted", "f(x + y) <= f(x) + f(y)"),
    Case("vacuous", "x > 0", "exp(x) < x"),
]


@pytest.mark.parametrize("case", STORED, ids=str)
def test_a_stored_proof_gives_the_same_answer_and_serves_no_other_question(case):
    found, problem = case.settle(), read_problem(case.statement, None, case.assume)
    again = stored.rechecked(problem, found.record, 60)
    assert again.verdict == case.expected
    assert (again.reason, again.proof, again.met) == (found.reason, found.proof, found.met)
    assert again.finding.trusts == found.finding.trusts
    with pytest.raises(Unproved):
        stored.rechecked(read_problem("x**2 >= 1", None, ["x != 0"]), found.record, 60)


def test_a_kept_proof_needs_no_search_and_a_forged_one_is_not_believed(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path, "proofs")
    with memory.keeping(shelf):
        first = decide("x**2 + 1 >= 2*x", timeout=120)
        (path,) = tmp_path.rglob("*.json")
        with monkeypatch.context() as patch:
            patch.delattr(worker, "solve")
            assert decide("x**2 + 1 >= 2*x").proof == first.proof
        record = json.loads(path.read_text())
        record["terms"] = [
            [op, n, "3/1" if v == "2/1" and op == "num" else v, *a]
            for op, n, v, *a in record["terms"]
        ]
        key = stored.key_of(read_problem("x**3 + 1 >= 3*x", None, []), "decide", ())
        for text in (json.dumps(record), path.read_text(), "{"):
            shelf.put(key, text)
            assert decide("x**3 + 1 >= 3*x", timeout=120).verdict == "refuted"
