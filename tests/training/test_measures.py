import numpy as np
import pytest

from patchexplainer.model.adapters.comparison import Comparison, Measure
from patchexplainer.model.training.measures import measure


def measured(gains, held_out=0):
    before = np.full(len(gains), 50.0)
    return measure(before, before + np.array(gains), 3, held_out)


def test_a_steady_gain_is_better_and_its_mirror_is_worse():
    assert measured([5] * 20) == Measure(20, "better", 50, 55, (5, 5))
    assert measured([-5] * 20) == Measure(20, "worse", 50, 45, (-5, -5))


def test_a_narrow_interval_around_zero_is_no_clear_difference():
    assert measured([4, -4] * 50).verdict == measured([0] * 100).verdict == "unclear"


def test_a_wide_interval_asks_for_as_many_changes_as_then_do():
    found = measured([20, -20] * 10)
    assert found.verdict == "too_few" and found.interval[0] < -3
    assert measured([20, -20] * (found.needed // 2)).verdict == "unclear"
    assert measured([20, -20] * 10, held_out=60).needed >= 2.5 * found.needed


@pytest.mark.parametrize("gains", [[], [40] * 9, [0] * 20, [40] * 5 + [0] * 200])
def test_a_few_changes_decide_nothing(gains):
    found = measured(gains)
    assert found.verdict == "too_few" and found.needed > len(gains)


def test_chance_is_seldom_called_a_gain():
    chance = np.random.default_rng(0)
    verdicts = [measured(chance.normal(0, 10, 12)).verdict for _ in range(60)]
    assert verdicts.count("better") <= 3


@pytest.mark.parametrize(
    ("titles", "ranker", "rankers_only", "is_gain"),
    [
        ("better", "worse", False, True),
        ("unclear", "better", False, False),
        ("too_few", "unclear", False, False),
        ("too_few", "better", True, True),
        ("worse", "better", True, False),
        ("unclear", "unclear", True, False),
    ],
)
def test_only_a_clear_gain_counts(titles, ranker, rankers_only, is_gain):
    measures = Measure(50, titles), {"types": Measure(50, ranker)}
    assert Comparison("", *measures, (), 50, rankers_only=rankers_only).is_gain is is_gain
