import numpy as np
import pytest

from assessments.analysis.bootstrap import MOST_BUNDLES, Bootstrap, interval, p_value
from assessments.analysis.units import Units


def mean_draws(bootstrap, values):
    sums = bootstrap.sums(np.column_stack([values, np.ones(len(values))]))
    return sums[:, 0] / sums[:, 1]


@pytest.mark.parametrize("size", [400, MOST_BUNDLES + 2500, 10 * MOST_BUNDLES])
def test_resamples_spread_as_theory_says_with_and_without_bundles(size):
    values = np.sort(np.random.default_rng(0).normal(size=size))
    draws = mean_draws(Bootstrap(Units.segments(size)), values)
    assert draws[0] == pytest.approx(values.mean())
    assert draws[1:].std() == pytest.approx(values.std() / np.sqrt(size), rel=0.08)


def test_a_sample_that_never_varies_is_no_certainty():
    bootstrap = Bootstrap(Units.segments(30))
    assert interval(mean_draws(bootstrap, np.ones(30)), bootstrap.size) == [0.9, 1]


def test_a_few_segments_give_no_interval():
    bootstrap = Bootstrap(Units.segments(4))
    assert interval(mean_draws(bootstrap, np.array([0, 1, 1, 0])), bootstrap.size) is None


def test_no_difference_has_a_p_value_of_one():
    bootstrap = Bootstrap(Units.segments(50))
    assert p_value(mean_draws(bootstrap, np.zeros(50)), bootstrap.size) == 1
