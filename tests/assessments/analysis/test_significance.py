from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from assessments.analysis.significance import compare_pairs, exact_interval, holm, sign_flip_test, sign_test
from assessments.analysis.units import Units

from .examples import duels, items_of


def by_segment(items, **options):
    return compare_pairs(items, Units.segments(len(items.segments)), **options)


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_the_sign_test_and_its_interval_equal_scipys(wins, losses):
    expected = stats.binomtest(wins, wins + losses)
    assert sign_test(wins, losses) == pytest.approx(expected.pvalue, abs=1e-12)
    assert exact_interval(wins, losses) == pytest.approx(tuple(expected.proportion_ci()), abs=1e-9)


@given(st.lists(st.integers(-30, 30), min_size=1, max_size=10))
def test_the_sign_flip_test_equals_trying_every_flip(leads):
    sums = np.array(list(product((-1, 1), repeat=len(leads)))) @ leads
    assert sign_flip_test(np.array(leads)) == pytest.approx(np.mean(np.abs(sums) >= abs(sum(leads))))


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 3)), min_size=10, max_size=14))
def test_the_interval_by_document_has_a_half_inside_it_only_if_the_test_allows_one(documents):
    verdicts = [
        (at, side) for at, counts in enumerate(documents) for side in [0] * counts[0] + [2] * counts[1]
    ]
    items = items_of([(n, 0, 1, 0, side) for n, (_, side) in enumerate(verdicts, 1)])
    (test,) = compare_pairs(items, Units.of(np.array([at for at, _ in verdicts])))
    low, high = test["win_share_interval"]
    assert low <= 0.5 <= high if test["p"] > 0.05 else not low < 0.5 < high


def test_holm_steps_down_and_never_reorders():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_more_evaluators_on_the_same_items_are_not_more_evidence():
    (test,) = by_segment(items_of([(s, 0, 1, who, 0) for s in range(1, 5) for who in range(10)]))
    assert (test["p"], test["winner"]) == (pytest.approx(0.125), None)


def test_the_further_judgments_named_do_usually_settle_a_real_lead():
    (test,) = by_segment(duels({(0, 1): (30, 50, 20)}))
    more = np.random.default_rng(0).multinomial(test["more_judgments"], [0.3, 0.5, 0.2], 500)
    settled = np.mean([sign_test(30 + wins, 20 + losses) <= 0.05 for wins, _, losses in more])
    assert 0.75 < settled < 0.95


def test_a_dead_heat_has_no_estimate():
    assert by_segment(duels({(0, 1): (20, 5, 20)}))[0]["more_judgments"] is None


def test_a_campaign_that_stops_by_itself_needs_more_evidence():
    items = duels({(0, 1): (62, 0, 38)})
    assert by_segment(items)[0]["winner"] == "system1"
    (anytime,) = by_segment(items, anytime=True)
    assert anytime["winner"] is None
    assert anytime["win_share_interval"][0] < 0.5 < anytime["more_judgments"]
