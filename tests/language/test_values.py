"""Statements at given values: exactly, and on the arrays that training leaves."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest
import sympy
import torch
from sympy import Rational, floor, log

from porism.checks.formulas import floats, substitute, truth
from porism.language import (
    KL,
    Bernoulli,
    Chance,
    Count,
    Eq,
    Exists,
    Family,
    ForAll,
    Iid,
    Implies,
    MaxOver,
    Mean,
    Piecewise,
    Subsets,
    Sum,
    simplex,
    softmax,
)
from tests.language import theorems as paper
from tests.language.theorems import A, M, N, P, W, X, Y, d, eps, i, k, lam, n, p, q, x


def network(width, samples, dtype=torch.float64):
    generator = torch.Generator().manual_seed(0)
    shapes = {X: (16, samples), Y: (3, samples), W: (width, 16), A: (width, 3)}
    return {x: torch.randn(shape, generator=generator).to(dtype) for x, shape in shapes.items()}


def loss_in_torch(at):
    x, y, w, a = (at[name].detach().double() for name in (X, Y, W, A))
    return ((y - a.T @ (w @ x).relu()) ** 2).sum() + 0.1 * ((w**2).sum() + (a**2).sum())


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
def test_a_loss_with_nested_sums_is_that_of_torch(dtype):
    at = network(512, 256, dtype)
    at[W].requires_grad_()
    assert floats(paper.loss(W, A), "it", at | {lam: 0.1}) == pytest.approx(
        loss_in_torch(at).item(), rel=1e-12
    )


def test_a_family_evaluates_to_its_array():
    at = network(5, 4)
    np.testing.assert_allclose(floats(paper.activity(W), "it", at), (at[W] @ at[X]).relu())


def test_exact_entries_give_an_exact_value():
    at = {X: [[1, 2]], Y: [[0, 1]], W: [[Fraction(1, 3)]], A: [[3]], lam: Fraction(1, 2)}
    assert substitute(paper.loss(W, A), at) == 2 + Rational(82, 18)


def test_a_quantifier_over_samples_holds_on_a_wide_network_and_not_with_a_dead_sample():
    at = network(300, 40)
    assert truth(paper.aligned, at, rtol=1e-9)
    at[X][:, 7] = 0
    assert not truth(paper.aligned, at, rtol=1e-9)


def test_what_no_computation_can_tell_is_an_error():
    at = network(2, 2) | {lam: 1}
    for tolerance in (0, 1e-6):
        with pytest.raises(ValueError, match="cannot be evaluated"):
            truth(paper.minimiser(W, A), at, rtol=tolerance)
    with pytest.raises(ValueError, match=r"p\(4\) is outside the array"):
        floats(Sum(p(i + 1), (i, 1, M)), "it", {p: [1.0, 2.0, 3.0]})
    with pytest.raises(ValueError, match="M = 2 entries, but at= gives 3"):
        floats(p(1), "it", {p: [1, 2, 3], M: 2})


def test_an_entry_that_a_condition_guards_need_not_exist():
    rises = Sum(Piecewise((p(i) - p(i - 1), i > 1), (0, True)), (i, 1, M))
    assert floats(rises, "it", {p: [1.0, 5.0, 4.5]}) == 3.5


def test_indices_start_where_the_family_says():
    path = Family("path", size=[(0, n)])
    assert floats(path(0) + n * path(n), "it", {path: [5, 0, 7]}) == 19


@pytest.mark.parametrize("read", [floats, lambda formula, _, at: substitute(formula, at)])
def test_finite_laws(read):
    w, bit = Family("w", size=n), sympy.Symbol("bit")
    size, third = Sum(w(i), (i, 1, n)), Fraction(1, 3)
    unused = {p: [1]}  # A family sends `floats` through the arrays.
    for formula, value in [
        (Mean(size**2, (w, Iid(Bernoulli(x), n))), Rational(4 * 2 + 16, 9)),
        (Chance(Eq(w(1) * w(2), 1), (w, Subsets(n, 2))), Rational(1, 6)),
        (Mean(w(n + 1) + 1 / bit, (w, Subsets(n, 2)), (bit, Bernoulli(3 * x))), 1),
    ]:
        assert read(formula * p(1), "it", unused | {n: 4, x: third}) == pytest.approx(value)
    assert substitute(Mean(bit, (bit, Bernoulli(x))), {x: 2}) is sympy.nan


def test_a_chance_over_all_graphs_is_the_same_in_floats():
    chance = Chance(paper.fails(paper.edge, 1), (paper.edge, paper.graph(n, d)))
    at = {paper.members: [1, 1, 0], d: Fraction(3, 2), eps: Fraction(1, 2)}
    # Parent 1 has a binomial number c of children, of which each is shared with chance 1/2.
    tails = [sum(comb(c, s) for s in range(c // 2 + 1, c + 1)) / 2**c for c in range(4)]
    expected = sum(comb(3, c) / 8 * tail for c, tail in enumerate(tails))
    assert substitute(chance, at) == Rational(expected)
    assert floats(chance, "it", at) == pytest.approx(expected)


def test_recursions_of_numbers_and_of_layers():
    assert substitute(paper.iterate(k, x), {k: 3, x: Fraction(1, 5)}) == Rational(2, 5)
    np.testing.assert_allclose(
        floats(paper.iterate(k, x), "it", {k: [0, 1, 3], x: 0.2}), [0.2, 0.4, 0.4]
    )
    weights, start = np.random.default_rng(0).normal(size=(100, 12, 12)) / 3, np.ones(12)
    at = {paper.layers: weights, paper.inputs: start, paper.sigma: sympy.Lambda(x, sympy.tanh(x))}
    for layer in weights:
        start = np.tanh(layer @ start)
    np.testing.assert_allclose(floats(paper.hidden(P, paper.inputs), "it", at), start)
    assert floats(
        paper.hidden(P, paper.inputs)(N), "it", at | {paper.sigma: np.tanh}
    ) == pytest.approx(start[-1])


def test_the_ready_made_notions():
    logits = torch.tensor([0.5, -1.0, 2.0], dtype=torch.float64)
    np.testing.assert_allclose(floats(softmax(q), "it", {q: logits}), logits.softmax(0))
    assert truth(simplex(softmax(q)), {q: logits}, rtol=1e-12)
    assert floats(KL(p, q), "it", {p: [0, 1], q: [0.5, 0.5]}) == pytest.approx(np.log(2))
    assert not truth(KL(p, q) >= 0, {p: [0.5, 0.5], q: [0, 1]})


def test_empty_ranges():
    at = {p: [1], n: -3}
    assert substitute(Sum(p(i), (i, 1, n)) + Count(p(i) > 0, (i, 1, n)), at) == 0
    assert substitute(MaxOver(p(i), (i, 1, n)), at) is sympy.nan
    assert truth(ForAll(p(i) < 0, (i, 1, n)), at)
    assert not truth(Exists(p(i) > 0, (i, 1, n)), at)


def test_a_formula_has_on_an_array_the_values_of_its_entries():
    sizes = np.arange(1, 100_001)
    digits = floats(floor(log(n) / log(10)) + 1, "it", {n: sizes})
    assert (digits == np.char.str_len(sizes.astype(str))).all()
    assert floats(sympy.binomial(n, 2), "it", {n: [10**12]}) == 10**12 * (10**12 - 1) / 2
    tiny = np.array([1e-17, 1e-9, 1.0])
    np.testing.assert_allclose(
        floats(sympy.exp(x) - 1, "it", {x: tiny}), np.expm1(tiny), rtol=1e-12
    )
    assert floats(floor(100 * x), "it", {x: [0.29, 0.58]}).tolist() == [29, 58]
    assert truth(Eq(3 * x, Rational(3, 10)), {x: [0.1, 0.2]}).tolist() == [True, False]
    assert truth(n < k, {n: [2**60], k: 2**60 + 1})


def test_a_tolerance_makes_near_sides_equal_but_leaves_indices_alone():
    at = {x: 1 + 1e-9}
    assert truth(x <= 1, at, rtol=1e-6)
    assert not truth(x > 1, at, rtol=1e-6)
    assert truth(x > 1, at, rtol=1e-6, lenient=True)
    assert not truth(Implies(Eq(x, 1), x > 2), at, rtol=1e-6, lenient=True)
    assert truth(Eq(Count(Eq(i, n), (i, 1, n)), 1), {n: 500}, rtol=0.1)
