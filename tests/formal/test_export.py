"""The exporter against exact evaluation: Coq must prove what is true, and disprove what is not."""

import random
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from sympy import stats

from porism.formal import layout
from porism.language import Definition, Eq, Family, ForAll, Sum, Table
from porism.prover.oracles.evaluation import Evaluator, truth
from porism.prover.oracles.values import Truth, fraction
from porism.prover.syntax.coq.specification import Specification
from porism.prover.syntax.problem import read_problem
from porism.prover.terms.core import Term, call, family, number, variable
from porism.prover.terms.functions import to_core
from porism.prover.terms.logic import eq, lt, negate, span
from porism.prover.terms.problems import Problem
from porism.prover.terms.traversal import entry
from porism.rates import BigO

HEAD = """From Coq Require Import Arith Reals Lra Lia.
From Porism Require Import Prelude Numbers Spec Compute.
Local Open Scope R_scope.
"""
RANGED = ["sum", "product", "maxover", "minover", "count"]
NUMBERS = [*RANGED, "add", "mul", "max", "min", "abs", "relu", "pow", "ite", "indicator", "mean"]
NUMBERS += ["chance", "binomial", "factorial", "kroneckerdelta", "half", "minus"]


class Draw:
    """Random closed terms, all defined."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def whole(self, indices):
        return self.rng.choice([*indices, *indices, *map(number, range(4))])

    def real(self, depth, indices=(), leaves=(), op=None):
        rng = self.rng
        if depth == 0:
            constant = number(Fraction(rng.randint(-3, 3), rng.randint(1, 2)))
            return rng.choice([constant, *indices, *leaves, *leaves])

        def part(*more, extra=()):
            return self.real(depth - 1, (*indices, *more), (*leaves, *extra))

        def event(*more, extra=()):
            sides = part(*more, extra=extra), self.real(0, indices, leaves)
            return call(rng.choice(["lt", "le", "eq", "ne", "gt", "ge"]), *sides)

        match op or rng.choice(NUMBERS):
            case op if op in RANGED:
                i, low = variable(rng.choice("ij")), rng.randint(0, 2)
                high = rng.randint(low if op.endswith("over") else 0, 3)
                return call(op, (event if op == "count" else part)(i), i, low, high)
            case "add" | "mul" | "max" | "min" as op:
                return call(op, part(), part())
            case "abs" | "relu" as op:
                return call(op, part())
            case "pow":
                return call("pow", part(), self.whole(indices))
            case "ite":
                return call("ite", event(), part(), part())
            case "indicator":
                return call("indicator", event())
            case "mean" | "chance" as op:
                draw, law, entries = self.law(f"w{depth}")
                return call(op, (part if op == "mean" else event)(extra=entries), draw, law)
            case "binomial" | "kroneckerdelta" as op:
                return call(op, self.whole(indices), self.whole(indices))
            case "factorial":
                return call("factorial", self.whole(indices))
            case "half":
                return call("mul", part(), call("pow", 2, -1))
        return call("add", part(), call("mul", -1, part()))

    def law(self, name):
        coin = call("bernoulli", Fraction(self.rng.randint(0, 3), 3))
        subsets = call("subsets", 3, self.rng.randint(0, 3))
        laws = [coin, call("iid", coin, 2), subsets, call("iid", call("subsets", 2, 1), 2)]
        law, count = self.rng.choice(list(zip(laws, (0, 1, 1, 2), strict=True)))
        draw = family(name, count) if count else variable(name)
        places = ([self.rng.randint(0, 3) for _ in range(count)] for _ in range(2))
        return draw, law, [entry(draw, *place) for place in places]

    def formula(self, depth, indices=()):
        op = self.rng.choice(["forall", "exists", "and", "or", "implies"])
        if depth == 0:
            return lt(self.real(1, indices), self.real(0, indices))
        if op in ("forall", "exists"):
            i = variable("k")
            ends = self.rng.randint(0, 2), self.rng.randint(0, 3)
            return call(op, self.formula(depth - 1, (i,)), i, span(*ends))
        return call(op, self.formula(0, indices), self.formula(depth - 1, indices))


def equation(term, error=0):
    return eq(term, fraction(Evaluator({}).value(to_core(term))) + error)


def term_of(statement):
    return statement if isinstance(statement, Term) else read_problem(statement, {}, []).statement


@pytest.fixture(scope="module")
def compiles(coq, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    layout.write(
        layout.library() | {"Compute.v": (Path(__file__).parent / "Compute.v").read_text()}, folder
    )

    def run(*names):
        for name in names:
            command = ["coqc", "-q", "-Q", ".", "Porism", f"{name}.v"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if done.returncode:
                return done.stderr
        return ""

    def errors(statements, goal="Goal {}. work_out. Qed."):
        specification = Specification()
        problems = (Problem(term_of(statement), (), ()) for statement in statements)
        names = [specification.state(f"case{i}", p)[0] for i, p in enumerate(problems)]
        proofs = HEAD + "\n".join(map(goal.format, names))
        layout.write({"Spec.v": specification.text(), "Proof.v": proofs}, folder)
        (folder / "Spec.vo").unlink(missing_ok=True)
        return run("Spec", "Proof")

    assert not run("Prelude", "Numbers", "Compute")
    return errors


def test_coq_finds_the_value_of_every_operator(compiles):
    draw = Draw(0)
    terms = [draw.real(2, op=op) for op in NUMBERS for _ in range(3)]
    assert not compiles(map(equation, terms))


def test_coq_proves_each_formula_or_its_negation(compiles):
    draw = Draw(0)
    formulas = [to_core(draw.formula(2)) for _ in range(30)]
    truths = [truth(formula) is Truth.TRUE for formula in formulas]
    assert 5 < sum(truths) < 25
    assert not compiles(f if t else negate(f) for f, t in zip(formulas, truths, strict=True))


def test_a_wrong_value_is_not_proved(compiles):
    assert "Proof.v" in compiles([equation(Draw(0).real(2, op="sum"), error=1)])


def test_definitions_and_recursions_have_their_values(compiles):
    i, k, x = sympy.symbols("i k x")
    u = Family("u", size=3)
    total = Definition("total", u, Sum(u(i), (i, 1, 3)))
    tent = Definition("tent", (k, x), first=x, step=lambda y: 1 - abs(2 * y - 1))
    shift = Definition("shift", (k, u), first=u, step=lambda v: Table(v(i + 1) + k, (i, 1, 3)))
    squares = Table(i**2, (i, 1, 3))
    values = [total(squares), tent(3, sympy.Rational(1, 5)), total(shift(2, squares))]
    terms = [term_of(Eq(value, 0)).args[0] for value in values]
    assert not compiles(map(equation, terms))


def test_what_is_undefined_is_false_in_coq(compiles):
    """Each would be a theorem about Coq's total functions."""
    zero, i = call("add", 1, -1), variable("i")
    statements = [
        eq(call("pow", zero, -1), 0),
        eq(call("mul", 0, call("log", zero)), 0),
        eq(call("pow", -1, Fraction(1, 2)), 0),
        eq(call("sum", call("pow", i, -1), i, 0, 1), 1),
        eq(call("maxover", i, i, 2, 1), 1),
        eq(call("mean", 1, variable("w"), call("bernoulli", 2)), 1),
        eq(call("mean", 1, family("w", 1), call("subsets", 1, 2)), 0),
    ]
    assert all(truth(to_core(statement)) is Truth.UNDEFINED for statement in statements)
    assert not compiles(statements, goal="Goal ~ {}. contradict_it. Qed.")


def exported(statement, domains=None, assume=()):
    specification = Specification()
    specification.state("claim", read_problem(statement, domains, list(assume)))
    return " ".join(specification.text().split())


def test_a_hypothesis_with_an_index_that_may_be_negative_is_not_assumed_there():
    """In Coq a(0 − 1) is a(0), which would make this false statement true."""
    n = sympy.Symbol("n")
    a = Family("a", size=n)
    text = exported(Eq(a(0), 0), {n: sympy.Naturals0}, [Eq(n, 0), Eq(a(n - 1), 0)])
    assert "((1 <= n)%nat -> a (n - 1)%nat = 0) ->" in text


def test_a_name_is_never_code(compiles):
    names = ["x), False. (*", "Sum", "fun", "R", "λ", "lamda", "x y", "x_y", "1"]
    variables = list(map(sympy.Symbol, names))
    statement = ForAll(Eq(sum(variables), 0), *((x, sympy.Reals) for x in variables))
    assert not compiles([statement], goal="Check {}.")
    binders = exported(statement).split("forall (")[1:]
    assert len({binder.split(" : R)")[0] for binder in binders}) == len(names)


@pytest.mark.parametrize(
    ("statement", "domains"),
    [
        ("Integral(x, (x, 0, 1)) > 0", {}),
        ("Sum(1/2**k, (k, 0, oo)) = 2", {}),
        ("z*z >= 0", {"z": "Complexes"}),
        ("gamma(x) > 0", {}),
        (BigO(sympy.Symbol("x"), 1, limit=None, constant_depends_on=[]), {}),
        (stats.Normal("Z", 0, 1) >= 0, {}),
    ],
)
def test_what_the_prelude_lacks_is_refused(statement, domains):
    with pytest.raises(ValueError, match="beyond the export"):
        exported(statement, domains)


def test_one_statement_is_shown_with_just_the_definitions_that_it_uses():
    x = sympy.Symbol("x")
    square = Definition("square", [x], x**2)
    fourth = Definition("fourth", [x], square(square(x)))
    double = Definition("double", [x], 2 * x)
    specification = Specification()
    specification.state("first", read_problem(double(x) >= x, {}, [x >= 0]))
    names = specification.state("second", read_problem(fourth(x) >= 0, {}, []))
    _, *shown = specification.text(*names).split("Definition ")
    assert [part.split()[0] for part in shown] == ["square", "fourth", *names]
    assert all(part.strip() in specification.text() for part in shown)
