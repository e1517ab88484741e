"""The three outcomes, and that the error rates are those that the report prints."""

import numpy as np
import pytest
import sympy
from scipy import stats

from porism.checks import intervals
from porism.checks.statistical import Statistical

L = sympy.Symbol("L")
SIZES = np.array([2.0, 3, 4, 6])


@pytest.mark.parametrize(
    ("successes", "trials", "outcome"),
    [(5000, 10_000, "agrees"), (5, 10, "inconclusive"), (7000, 10_000, "disagrees")],
)
def test_three_outcomes(record, successes, trials, outcome):
    statistical, evidence = record(Statistical)
    statistical.proportion("it", successes, trials, near=1 / L, margin=0.05, at={L: 2})
    assert evidence[0].outcome == outcome
    assert (evidence[0].interval.margin_low, evidence[0].interval.margin_high) == (0.45, 0.55)


def test_no_failures_in_few_trials_is_not_a_small_rate(record):
    statistical, evidence = record(Statistical)
    statistical.proportion("few", 0, 100, high=0.01)
    statistical.proportion("many", 0, 1000, high=0.01)
    assert [item.outcome for item in evidence] == ["inconclusive", "agrees"]


def test_equal_samples_give_no_confidence(record):
    statistical, evidence = record(Statistical)
    statistical.mean("it", [0.1, 0.1, 0.1], near=0.1, margin=0.01)
    assert evidence[0].outcome == "inconclusive"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.mean("it", [1, 2]), "needs a margin"),
        (lambda s: s.mean("it", [1, 2], near=1), "needs a margin"),
        (lambda s: s.mean("it", [1, 2], low=2, high=1), "is empty"),
        (lambda s: s.mean("it", [1], low=0), "at least 2"),
        (lambda s: s.mean("it", [1, np.nan], low=0), "NaN"),
        (lambda s: s.mean("it", [[1, 2], [3, 4]], low=0), "one number a sample"),
        (lambda s: s.mean("it", [1, 2], low=0, error_rate=0.95), "error_rate"),
        (lambda s: s.proportion("it", 3, 2, low=0), "impossible"),
        (lambda s: s.proportion("it", 0.5, 2, low=0), "integer"),
        (lambda s: s.exponent("it", [1, 2], [[1, 0], [1, 2]], low=0), "positive"),
        (lambda s: s.exponent("it", [1, 2, 3], [[1, 2], [1, 2]], low=0), "one column for each"),
        (lambda s: s.exponent("it", [1, 2], [1, 2], low=0), "at least 3"),
    ],
)
def test_bad_input_is_named(record, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(record(Statistical)[0])


@pytest.mark.parametrize("rate", [0.05, 1e-4])
@pytest.mark.parametrize("trials", [1, 12, 200])
def test_a_proportions_interval_misses_no_more_often_than_stated(trials, rate):
    """Summed over the binomial law, which is a simulation with no sampling error."""
    found = [intervals.for_proportion(k, trials, rate) for k in range(trials + 1)]
    low, high = np.array([[interval.low, interval.high] for interval in found]).T
    p = np.concatenate([low[1:] * (1 - 1e-9), np.linspace(0, 1, 101)])[:, None]  # worst, and any
    misses = (stats.binom.pmf(np.arange(trials + 1), trials, p) * ((p < low) | (high < p))).sum(1)
    assert rate / 4 < misses.max() <= rate


def draw_mean(rng, rate):
    return intervals.for_mean(rng.normal(2, 3, size=5), rate).interval


def draw_proportion(rng, rate):
    found = intervals.for_proportion(int(rng.binomial(40_000, 0.5)), 40_000, rate)
    return type(found)(**vars(found) | {"low": 4 * found.low, "high": 4 * found.high})


def draw_replicated_exponent(rng, rate):
    """Each replicate has its own prefactor and slope, so its points are correlated."""
    slopes = rng.normal(2, 0.2, size=(12, 1))
    noise = rng.normal(size=(12, 1)) + rng.normal(0, 0.1, size=(12, len(SIZES)))
    return intervals.for_exponent(SIZES, SIZES**slopes * np.exp(noise), rate).interval


def draw_regression_exponent(rng, rate):
    return intervals.for_exponent(
        SIZES, SIZES**2 * rng.lognormal(0, 0.1, len(SIZES)), rate
    ).interval


@pytest.mark.parametrize(
    "draw", [draw_mean, draw_proportion, draw_replicated_exponent, draw_regression_exponent]
)
def test_simulated_error_rates_are_as_stated(draw):
    """The truth is 2, on the margin's edge: a miss to either side is a wrong verdict."""
    rng, runs, rate = np.random.default_rng(0), 4000, 0.05
    found = [draw(rng, rate) for _ in range(runs)]
    outcomes = [intervals.against_margin(type(i)(**vars(i) | {"margin_high": 2})) for i in found]
    for wrong in ("agrees", "disagrees"):
        assert stats.binomtest(outcomes.count(wrong), runs, rate / 2).pvalue > 1e-4


def test_the_default_rate_of_a_mean_holds_far_out_in_the_tail():
    samples = np.random.default_rng(0).normal(size=(2_000_000, 6))
    first = intervals.for_mean(samples[0], 1e-4).interval
    errors = samples.std(axis=1, ddof=1)
    reach = (first.high - first.estimate) / errors[0]  # the half-width, in standard deviations
    misses = int((np.abs(samples.mean(axis=1)) > reach * errors).sum())
    assert stats.binomtest(misses, len(samples), 1e-4).pvalue > 1e-4


def test_looks_end_at_the_first_decided_interval_and_keep_only_it(record):
    statistical, evidence = record(Statistical)
    samples, sizes = np.random.default_rng(0).uniform(1, 2, size=100), []
    samples[3] = -1
    for size in statistical.looks(11, most=100):
        statistical.median("it", samples[:size], low=0, error_rate=2e-3)
        sizes.append(size)
    (kept,) = evidence
    assert (sizes, kept.outcome, kept.interval.error_rate) == ([11, 17], "agrees", 2e-3)
    assert "look 2" in kept.interval.method
    assert "look" not in statistical.median("later", samples, low=0).method


@pytest.mark.parametrize(("first", "most"), [(20, 20), (20, 21), (10, 100)])
def test_the_looks_share_out_the_whole_error_rate_and_no_more(record, first, most):
    """With no successes in n trials, the upper end is where (1 − p)^n is half the rate."""
    statistical, evidence = record(Statistical)
    spent = 0
    for size in statistical.looks(first, most=most):
        high = statistical.proportion("it", 0, size, high=1e-6, error_rate=0.01).high
        spent += 2 * (1 - high) ** size
    assert (size, spent) == (most, pytest.approx(0.01))
    assert [item.outcome for item in evidence] == ["inconclusive"]


@pytest.mark.parametrize(
    "finding", [lambda s: s.stalled("no fit"), lambda s: s.proportion("other", 0, 100, low=0.5)]
)
def test_a_later_look_erases_no_failure_and_no_disagreement(record, finding):
    statistical, evidence = record(Statistical)
    for size in statistical.looks(4, most=100):
        finding(statistical)
        statistical.proportion("it", size // 2, size, low=0.5)
    assert (size, len(evidence)) == (4, 2)


def test_impossible_looks_are_refused(record):
    statistical, _ = record(Statistical)
    with pytest.raises(ValueError, match="first ≤ most"):
        next(statistical.looks(10, most=5))
    for _ in statistical.looks(5, most=10):
        with pytest.raises(ValueError, match="inside another"):
            next(statistical.looks(5, most=10))
