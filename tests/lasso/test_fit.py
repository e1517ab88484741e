from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
import torch

from fixtures.lasso.cases import BETA, SETS, random_data
from porism.theory.lasso import DictionaryTooLarge, NotConverged, fit_chains
from porism.theory.lasso.dictionary import chain_dictionary
from porism.theory.lasso.search import some_chain_exceeds
from porism.theory.lasso.size import count_candidates


def by_cvxpy(inputs, targets, depth, beta):
    A = chain_dictionary(inputs, depth=depth).matrix().astype(float).T
    z, xi = cp.Variable(A.shape[1]), cp.Variable()
    objective = cp.sum_squares(A @ z + xi - np.array(targets, float)) / 2 + beta * cp.norm1(z)
    return cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL)


@pytest.mark.parametrize(
    ("N", "d", "depth"), [(7, 1, 2), (6, 1, 3), (5, 1, 5), (6, 2, 3), (4, 2, 4), (5, 3, 3)]
)
def test_the_value_is_that_of_cvxpy_and_of_the_network_and_z3_finds_no_better(N, d, depth):
    inputs, targets = random_data(N + depth, N, d)
    fit = fit_chains(inputs, targets, depth=depth, beta=BETA)
    assert isinstance(fit.value, Fraction)
    assert fit.lower_bound == fit.value
    assert float(fit.value) == pytest.approx(by_cvxpy(inputs, targets, depth, 0.1), rel=1e-6)
    assert fit.network.objective(inputs, targets, BETA).item() == pytest.approx(float(fit.value))
    assert len(fit.terms) < N
    assert not some_chain_exceeds(inputs, fit.dual, BETA, depth=depth)
    assert some_chain_exceeds(inputs, fit.dual, BETA * Fraction(999, 1000), depth=depth)


@pytest.mark.parametrize("convert", [list, np.array, torch.tensor], ids=["list", "numpy", "torch"])
@pytest.mark.parametrize("kind", [int, float])
def test_lists_arrays_and_tensors_are_read_alike(convert, kind):
    inputs, targets = (convert(np.array(part, kind).tolist()) for part in SETS["S3"])
    value = fit_chains(inputs, targets, depth=3, beta=0.1).value
    assert isinstance(value, Fraction if kind is int else float)
    assert float(value) == pytest.approx(0.19, rel=1e-12)


@pytest.mark.parametrize(("d", "depth"), [(1, 3), (1, 4), (2, 3), (3, 2)])
def test_generic_floats_agree_with_the_same_numbers_as_fractions(d, depth):
    rng = np.random.default_rng(d)
    inputs, targets = rng.normal(size=(6, d)), rng.normal(size=6)
    exact = np.frompyfunc(Fraction, 1, 1)
    fit = fit_chains(inputs, targets, depth=depth, beta=0.05)
    rational = fit_chains(exact(inputs), exact(targets), depth=depth, beta=0.05)
    assert fit.value == pytest.approx(float(rational.value), rel=1e-9)
    assert fit.network.objective(inputs, targets, 0.05).item() == pytest.approx(fit.value)


@pytest.mark.parametrize(
    ("inputs", "targets"),
    [
        pytest.param([0, 0, 2, 2, 5], [1, 3, 0, 0, 4], id="duplicates"),
        pytest.param([[0, 0], [1, 2], [2, 4], [5, 10]], [1, 0, 1, 0], id="collinear"),
        pytest.param([[0, 7], [1, 7], [3, 7]], [0, 2, 1], id="constant coordinate"),
    ],
)
@pytest.mark.parametrize("kind", [int, float])
def test_degenerate_inputs(inputs, targets, kind):
    fit = fit_chains(np.array(inputs, kind), targets, depth=3, beta=BETA)
    assert float(fit.value) == pytest.approx(by_cvxpy(inputs, targets, 3, 0.1), rel=1e-6)
    assert fit.network.objective(inputs, targets, BETA).item() == pytest.approx(float(fit.value))


@pytest.mark.parametrize(
    ("inputs", "targets", "beta", "value", "output"),
    [
        pytest.param([0, 1, 4], [3, 3, 3], 1, 0, 3, id="constant targets"),
        pytest.param([0.0, 1.5], [2.5, 2.5], 1, 0, 2.5, id="constant floats"),
        pytest.param([2], [5], 1, 0, 5, id="one sample"),
        pytest.param([1, 1], [0, 2], 1, 1, 1, id="one point twice"),
        pytest.param([0, 1], [0, 2], 10**400, 1, 1, id="a huge penalty"),
    ],
)
def test_the_best_network_may_be_a_constant(inputs, targets, beta, value, output):
    fit = fit_chains(inputs, targets, depth=3, beta=beta)
    assert (fit.value, fit.terms) == (value, ())
    assert fit.network([7.0]).item() == output


@pytest.mark.parametrize(
    ("inputs", "height", "beta"),
    [
        *(([0, 1, 3, 4, 7, 9], 1e6, beta) for beta in (1e4, 1e-3, 1e-12, 1e-16)),
        pytest.param([0, 1e-15, 0.3, 0.4, 0.7, 1], 1, 1e-17, id="points that nearly coincide"),
        pytest.param([[x, x * x % 5 * 1e-14] for x in (0, 0.5, 1, 2, 3, 4)], 1, 1e-15, id="thin"),
    ],
)
def test_a_tiny_penalty_on_floats(inputs, height, beta):
    data = np.array(inputs, float), height * np.array([0.0, 2, 1, 3, 0, 2])
    fit = fit_chains(*data, depth=3, beta=beta)
    exact = fit_chains(*map(np.frompyfunc(Fraction, 1, 1), data), depth=3, beta=beta)
    assert isinstance(fit.value, float)
    assert [fit.value, fit.lower_bound] == pytest.approx([exact.value] * 2, rel=1e-8, abs=0)


def test_an_open_gap_on_a_large_problem_is_an_error_that_brackets_the_optimum():
    x, y = np.arange(50), np.arange(50) ** 2 % 7
    with pytest.raises(NotConverged, match="duality gap") as stopped:
        fit_chains(x * 1.0, y * 1.0, depth=2, beta=1e-16)
    fit = stopped.value.partial
    assert fit.lower_bound <= fit_chains(x, y, depth=2, beta=1e-16).value <= fit.value * (1 + 1e-9)


@pytest.mark.parametrize("seed", [15, 17, 30])
def test_rounding_makes_no_atom_of_dependent_equations(seed):
    """Its offsets would be near 1e16, and its column noise that the Lasso is glad to use."""
    x = np.random.default_rng(seed).normal(size=(20, 2))
    y = np.sin(2 * x[:, 0]) + np.abs(x[:, 1])
    fit = fit_chains(x, y, depth=3, beta=0.1)
    assert fit.network.objective(x, y, 0.1).item() == pytest.approx(fit.value, rel=1e-9)
    assert np.abs(chain_dictionary(x, depth=3).theta).max() < 2.001


def test_the_value_scales_with_the_data():
    inputs, targets = (np.array(part, object) for part in SETS["S2"])
    stretch, shift = 10**30, Fraction(1, 3)
    moved = fit_chains(inputs * stretch + shift, targets, depth=4, beta=BETA * stretch)
    assert moved.value == fit_chains(inputs, targets, depth=4, beta=BETA).value


@pytest.mark.parametrize(("N", "d", "depth"), [(6, 1, 4), (5, 2, 3), (5, 3, 2), (4, 2, 4)])
def test_the_estimate_bounds_the_dictionary(N, d, depth):
    points = np.random.default_rng(0).integers(10**4, size=(N, d))
    assert 0 < len(chain_dictionary(points, depth=depth)) <= count_candidates(N, d, depth)


@pytest.mark.parametrize(("N", "d", "depth"), [(500, 3, 4), (40, 384, 3), (5, 1, 1000)])
def test_a_dictionary_past_the_limit_is_refused(N, d, depth):
    inputs = np.random.default_rng(0).normal(size=(N, d))
    with pytest.raises(DictionaryTooLarge, match=r"columns, and the limit"):
        fit_chains(inputs, np.arange(N), depth=depth, beta=1)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"inputs": []}, ValueError, "non-empty"),
        ({"inputs": [[0], [1, 2], [3]]}, ValueError, "differ in length"),
        ({"inputs": [0.0, np.nan, 1.0]}, ValueError, "NaN or an infinite value in row 1"),
        ({"inputs": ["a", "b", "c"]}, TypeError, "real numbers"),
        ({"targets": [0, 1]}, ValueError, "each of the 3 rows"),
        ({"inputs": np.ma.masked_equal([0, 1, 3], 1)}, ValueError, "inputs has masked"),
        ({"inputs": [np.ma.masked_equal([x], 1) for x in (0, 1, 3)]}, ValueError, "masked"),
        ({"targets": np.ma.masked_equal([0.0, 9.0, 0.0], 9)}, ValueError, "targets has masked"),
        ({"inputs": [2**60, 2**60 + 1, 2**60 + 3], "targets": [0.0, 1, 0]}, ValueError, "apart"),
        ({"targets": [0, 1e200, 0]}, OverflowError, "scale them down"),
        ({"depth": 1}, ValueError, "at least 2"),
        ({"depth": 2.5}, TypeError, "whole number"),
        ({"beta": 0}, ValueError, "positive"),
    ],
)
def test_bad_input_is_named(changes, error, message):
    with pytest.raises(error, match=message):
        fit_chains(**{"inputs": [0, 1, 3], "targets": [0, 1, 0], "depth": 3, "beta": 1} | changes)
