"""The analysis between the trainings and the claims, on planted data."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from fixtures.hierarchy.cases import Setting, case, shape
from fixtures.hierarchy.complexity import Scaling, family_of, scaling_of
from fixtures.hierarchy.enumeration import parsed_labels
from fixtures.hierarchy.onsets import Curve
from fixtures.hierarchy.shallow import kernel_sample_complexity
from porism.checks.statistical import Statistical

SMALL = Setting(**case(network="cnn", v=3, levels=2, gaps=(1, 3, 7), grammars=3))


def planted(search):
    """A `measure` whose seeds are the grammars' indices, and which lists what it was asked."""
    asked = []

    def sweep(function, points):
        asked.extend(points)
        return [search(**point) for point in points]

    return SimpleNamespace(seed=lambda name, index, **sizes: index, sweep=sweep, asked=asked)


def test_slopes_of_a_bent_power_law():
    scaling = Scaling(SMALL, [{"p_star": [10, 40, 80]}])
    assert scaling.local_slopes[0] == pytest.approx([2, 1])
    assert scaling.slopes == pytest.approx([1.5])


def test_an_onset_is_the_last_passage_midway_down_from_the_peak():
    errors, values = [0.7, 0.7, 0.5, 0.2, 0.05], [0.2, 0.4, 0.8, 0.6, 0.2]
    curve = Curve(
        [
            {"size": 32 << k, "error": error, "S": [[1], [value]]}
            for k, (error, value) in enumerate(zip(errors, values, strict=True))
        ]
    )
    assert curve.p_star == pytest.approx(256 * 2**0.5)
    assert curve.onset("S") == pytest.approx(256 * 2**0.25)
    assert curve.remaining("S") == pytest.approx(0.25)


def test_a_failed_grammar_is_repeated_whole_at_greater_widths_and_never_dropped():
    def search(seed, s0, recipe, **others):
        is_wide_enough = s0 == 1 or recipe["width"] >= 32 << seed
        return {"p_star": [recipe["width"]]} if is_wide_enough else {"failure": "too narrow"}

    scaling = scaling_of(planted(search), SMALL, grammars=4)
    widened = [{"p_star": [width] * 3, "widened": True} for width in (64, 128)]
    assert scaling.results[:3] == [{"p_star": [32] * 3}, *widened]
    (failure,) = scaling.failures
    assert failure.endswith("grammar 3: at s0 = 3, too narrow")


def test_settings_that_begin_with_the_same_gaps_ask_for_the_same_points():
    long, short = (planted(lambda s0, **others: {"p_star": [100 * s0]}) for _ in range(2))
    scaling_of(long, SMALL)
    scaling_of(short, SMALL, gaps=1)
    assert short.asked == long.asked[:3]


@pytest.mark.parametrize("error_rate", [1e-4, 5e-4, 2e-3])
def test_the_first_look_is_the_smallest_that_can_decide(record, error_rate):
    setting = replace(SMALL, grammars=100, error_rate=error_rate)
    first = setting.at_first().grammars
    statistical, _ = record(Statistical)

    def looks_from(start):
        for size in statistical.looks(start, most=setting.grammars):
            statistical.proportion("it", size, size, low=0.5, error_rate=error_rate)
            yield size

    assert list(looks_from(first)) == [first]
    assert len(list(looks_from(first - 1))) == 2


def test_more_grammars_repeat_no_measurement():
    few, many = (planted(lambda **point: {"p_star": [1]}) for _ in range(2))
    scaling_of(few, SMALL, gaps=1)
    scaling_of(many, SMALL, gaps=1, grammars=5)
    assert few.asked == many.asked[:3]


def test_the_parser_reads_the_class_whose_tuple_is_on_top():
    found = parsed_labels(sizes=shape(v=3, m=2, levels=2), s0=1, rule="A", shift=1, seed=0)
    assert found == [[(0, 1), (1, 2), (2, 0)]] * 2


def test_varied_sizes_move_together():
    setting = Setting(**case(v=3, s=(2, 3), m=(3, 9), levels=(2,), gaps=1, grammars=2))
    family = family_of(planted(lambda **point: {"p_star": [1]}), setting)
    assert [(x.setting.s, x.setting.m, x.setting.levels) for x in family] == [(2, 3, 2), (3, 9, 2)]
    assert family[1].setting.law(2) == np.array([4 * 3 * 81])


def test_the_kernel_does_no_worse_than_a_lookup_table():
    (p_star,) = kernel_sample_complexity(sizes=case(v=4, levels=2), seed=0)["p_star"]
    assert 4 * 4**2 < p_star < 256 * np.log(10)
