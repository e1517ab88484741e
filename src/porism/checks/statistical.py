"""Evidence from random samples: an interval held against a margin fixed beforehand."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import sympy

from porism.checks import arrays, intervals
from porism.checks.formulas import Floats, Values, floats, latex_of
from porism.checks.samples import Estimate, dependence
from porism.checks.trial import WIDE_MARGIN, Recorder
from porism.ledger.evidence import Covers, Evidence, Interval, Kind, Outcome
from porism.ledger.rules import FALSE_ALARM_LIMIT


class Statistical(Recorder):
    """The margin is `near` ± `margin`, or `low` and `high`, either of which may be left out."""

    kind = Kind.STATISTICAL
    _look: tuple[int, float] | None = None  # its number, and its share of each error rate

    def looks(self, first: int, *, most: int) -> Iterator[int]:
        """Sample sizes that grow by half, for as long as the loop's intervals are inconclusive.

        Each look has half of the error rate that is left, and the last has all of it. So the rate
        holds wherever the loop ends. Only the evidence of the final look is kept.
        """
        first, most = (_count(size, "looks") for size in (first, most))
        if not 2 <= first <= most:
            raise ValueError(f"looks need 2 ≤ first ≤ most, not first = {first} and most = {most}")
        if self._look is not None:
            raise ValueError("a loop over looks cannot begin inside another")
        evidence, size = self._trial.evidence, first
        start = len(evidence)
        try:
            for number in itertools.count(1):
                self._look = number, 0.5 ** (number - (size == most))
                yield size
                if size == most or not _wants_more(evidence[start:]):
                    return
                del evidence[start:]
                size = min(math.ceil(1.5 * size), most)
        finally:
            self._look = None

    def proportion(self, label: str, successes: int, trials: int, **options: Any) -> Interval:
        successes, trials = (_count(number, label) for number in (successes, trials))
        if not 0 <= successes <= trials or trials == 0:
            raise ValueError(f"'{label}': {successes} successes in {trials} trials is impossible")

        def estimate(rate: float) -> Estimate:
            return Estimate(intervals.for_proportion(successes, trials, rate))

        return self._judge(label, estimate, **options)

    def mean(self, label: str, samples: Any, **options: Any) -> Interval:
        return self._centre(label, intervals.for_mean, samples, **options)

    def median(self, label: str, samples: Any, **options: Any) -> Interval:
        """For samples with outliers: its error rate is a bound, whatever their distribution."""
        return self._centre(label, intervals.for_median, samples, **options)

    def _centre(
        self, label: str, method: Callable[[Floats, float], Estimate], samples: Any, **options: Any
    ) -> Interval:
        numbers, present = arrays.unmasked(samples, what := f"the samples of '{label}'")
        if numbers.ndim != 1:
            raise ValueError(f"'{label}' takes one number a sample, not shape {numbers.shape}")
        values = arrays.finite(numbers[present], what).astype(np.float64)
        masked = f"left out: {(~present).sum()} of {present.size} samples are masked"
        remark = "" if present.all() else masked
        return self._judge(label, partial(method, values), remark, **options)

    def exponent(self, label: str, x: Any, y: Any, **options: Any) -> Interval:
        """The a of y ∝ x^a; `y` has a row for each independent replicate, or is one series."""
        sizes, values = _numbers(x, f"x of '{label}'"), _numbers(y, f"y of '{label}'")
        return self._judge(label, partial(intervals.for_exponent, sizes, values), **options)

    def with_probability(
        self,
        label: str,
        held: Any,
        *,
        delta: Any,
        at: Values | None = None,
        error_rate: float = FALSE_ALARM_LIMIT,
        covers: str = "instance",
    ) -> Interval:
        """That an event has probability at least 1 − δ; `held` has a truth value for each trial."""
        outcomes = _numbers(held, f"the trials of '{label}'")
        if outcomes.ndim != 1 or not np.isin(outcomes, (0, 1)).all():
            raise ValueError(f"'{label}' takes True or False for each trial, in one flat array")
        trials, failures = len(outcomes), int((outcomes == 0).sum())
        resolution = -np.expm1(np.log(error_rate) / trials)
        remark = f"{trials} trials resolve no δ below {resolution:.2g}"
        allowed = float(floats(delta, f"δ of '{label}'", at))
        if allowed >= 1:
            remark = f"δ = {allowed:.3g} says nothing, since every event meets it"
        cause = dependence(outcomes)

        def estimate(rate: float) -> Estimate:
            interval = intervals.for_failures(failures, trials, rate)
            return Estimate(interval, bool(cause), bool(cause), cause)

        options: dict[str, Any] = {"at": at, "error_rate": error_rate, "covers": covers}
        return self._judge(
            label, estimate, remark, Outcome.AGREES if allowed >= 1 else None, high=delta, **options
        )

    def rate(
        self,
        label: str,
        samples: Any,
        bound: Any,
        *,
        at: Values,
        along: Any,
        growth: float,
        order: str = "O",
        **options: Any,
    ) -> Interval:
        """That the mean of `samples` is O, "Omega" or "Theta" of `bound` as `along` grows.

        `samples` has a row for each independent replicate, and a column for each point of `at`.
        Their ratio to the bound may grow as `along` to the power `growth`, and no faster.
        """
        if order not in ("O", "Omega", "Theta") or not 0 < growth < 1:
            raise ValueError(f"'{label}': order is 'O', 'Omega' or 'Theta', and 0 < growth < 1")
        values, sizes = _numbers(samples, f"the samples of '{label}'"), floats(along, "along=", at)
        self._notice(bound)
        scale = floats(bound, f"the bound of '{label}'", at)
        if values.ndim != 2 or sizes.shape != values.shape[1:] or len(sizes) < 3:
            raise ValueError(
                f"'{label}' needs a row a replicate, and a column for each of 3 or more sizes; "
                f"the samples have shape {values.shape} and {along} has {sizes.shape}"
            )
        if sizes[0] <= 0 or (np.diff(sizes) <= 0).any() or (scale <= 0).any():
            raise ValueError(
                f"'{label}': {along} must be positive and rise, and the bound positive"
            )
        margin: dict[str, Any] = {
            "low": None if order == "O" else -growth,
            "high": None if order == "Omega" else growth,
        }
        ratios = values / scale
        remark = (
            f"the exponent of ${sympy.latex(along)}$ in the ratio to ${sympy.latex(bound)}$, "
            f"from {sizes[0]:g} to {sizes[-1]:g}"
        )
        estimate = partial(intervals.for_growth, sizes, ratios)
        end = intervals.for_growth(sizes[-2:], ratios[:, -2:], FALSE_ALARM_LIMIT).interval
        end = dataclasses.replace(end, margin_low=margin["low"], margin_high=margin["high"])
        ruled_out = _ruled_out(sizes, estimate(FALSE_ALARM_LIMIT).interval.estimate, end)
        if ruled_out is not None:
            remark += f"; over the last two sizes it is {end.estimate:.2g}"
        return self._judge(label, estimate, remark, ruled_out, at=at, **margin, **options)

    def _judge(
        self,
        label: str,
        estimate: Callable[[float], Estimate],
        remark: str = "",
        ruled_out: Outcome | None = None,
        /,
        *,
        near: Any = None,
        margin: Any = None,
        low: Any = None,
        high: Any = None,
        at: Values | None = None,
        error_rate: float = FALSE_ALARM_LIMIT,
        covers: str = "instance",
    ) -> Interval:
        if not 0 < error_rate <= 0.1:
            raise ValueError(f"'{label}': error_rate lies in (0, 0.1], not {error_rate}")
        at = at or {}
        centre, radius, floor, ceiling = (
            None if bound is None else float(floats(bound, f"the margin of '{label}'", at))
            for bound in (near, margin, low, high)
        )
        if centre is not None and radius is not None and floor is None and ceiling is None:
            floor, ceiling = centre - abs(radius), centre + abs(radius)
        elif radius is not None or (floor is None and ceiling is None):
            raise TypeError(f"'{label}' needs a margin: near= with margin=, or low= and/or high=")
        if floor is not None and ceiling is not None and floor > ceiling:
            raise ValueError(f"'{label}': the margin [{floor}, {ceiling}] is empty")

        look, share = self._look or (1, 1)
        found = estimate(share * float(error_rate))
        interval = dataclasses.replace(
            found.interval,
            error_rate=float(error_rate),
            method=found.interval.method + f", at look {look} of a sequential design" * (share < 1),
            margin_low=floor,
            margin_high=ceiling,
            predicted=centre,
        )
        outcome = intervals.against_margin(interval, found.open_below, found.open_above)
        reach, why = self._reach(covers, (Covers.INSTANCE, Covers.ANALOGUE)), remark
        if outcome is not intervals.against_margin(interval):
            why = "; ".join(filter(None, (remark, found.cause)))
        if outcome is ruled_out:
            outcome = Outcome.INCONCLUSIVE
        if interval.high - interval.low <= 1e-12 * abs(interval.estimate):
            # Ten equal draws say little of the eleventh, yet their t interval is a point.
            outcome = Outcome.INCONCLUSIVE
            why = "the samples do not vary, so they give no interval: count a proportion instead"
        latex = latex_of(near) or ", ".join(filter(None, map(latex_of, (low, high))))
        self._notice(near, margin, low, high)
        is_blunt = bool(centre and radius and abs(radius) >= abs(centre))
        self._record_at(
            label,
            reach,
            outcome,
            at,
            self._admission(reach, at),
            detail=why,
            reservation=WIDE_MARGIN if is_blunt and outcome is Outcome.AGREES else "",
            latex=latex,
            interval=interval,
        )
        return interval


def _wants_more(look: list[Evidence]) -> bool:
    """More samples must not erase a disagreement, a failed training or evidence of another kind."""
    outcomes = {item.outcome for item in look}
    is_open = Outcome.INCONCLUSIVE in outcomes and Outcome.DISAGREES not in outcomes
    return is_open and all(item.interval for item in look)


def _ruled_out(sizes: Floats, slope: float, end: Interval) -> Outcome | None:
    """What the slope over all sizes must not say, given the slope at the end, where the limit lies.

    A fall at the start must not hide a rise at the end; nor is a ratio unbounded if it levels off.
    The slope of one that converges dies away as a power of the size, and a logarithm's far slower.
    """
    centres = np.log(sizes[-2:]).mean() - np.log(sizes).mean()
    steepest = end.high if slope > 0 else -end.low
    is_level = steepest < abs(slope) * np.exp(-centres / 3)
    at_the_end = intervals.against_margin(end)
    whole = intervals.against_margin(dataclasses.replace(end, low=slope, high=slope))
    if whole is Outcome.DISAGREES and (is_level or at_the_end is Outcome.AGREES):
        return Outcome.DISAGREES
    return Outcome.AGREES if at_the_end is Outcome.DISAGREES else None


def _numbers(value: Any, what: str) -> Floats:
    return arrays.as_array(value, what).astype(np.float64)


def _count(number: Any, label: str) -> int:
    """`correct.float().sum()` is a count too, unless its format is too short to have kept it."""
    found = arrays.as_array(number, f"a count of '{label}'")
    if found.ndim or found % 1 or found * arrays.rounding(number) > 1:
        raise TypeError(f"'{label}' takes integers, not {number!r}")
    return int(found)
