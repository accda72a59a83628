import numpy as np
import pytest
from scipy import stats

from assessments.analysis import sequential


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (17, 5), (5, 17), (600, 480)])
def test_the_e_value_is_the_beta_binomial_over_the_fair_binomial(wins, losses):
    trials = wins + losses
    mixture = stats.betabinom.logpmf(wins, trials, sequential.PRIOR, sequential.PRIOR)
    fair = stats.binom.logpmf(wins, trials, 0.5)
    assert sequential.log_e_value(wins, losses) == pytest.approx(mixture - fair, abs=1e-9)


def chance_of_ever(rejects, share, looks):
    """Exactly, by following every path that has not been rejected yet."""
    alive = np.ones(1)
    for trials in range(1, looks + 1):
        alive = np.convolve(alive, [1 - share, share])
        alive[[rejects(wins, trials - wins) for wins in range(trials + 1)]] = 0
    return 1 - alive.sum()


def test_looking_after_every_item_keeps_false_alarms_under_five_percent():
    assert 0.02 < chance_of_ever(lambda *n: sequential.p_value(*n) <= 0.05, 0.5, 600) <= 0.05


@pytest.mark.parametrize("share", [0.5, 0.65, 0.9])
def test_the_confidence_sequence_holds_at_every_look_at_once(share):
    def misses(wins, losses):
        low, high = sequential.confidence_sequence(wins, losses)
        return not low <= share <= high

    assert 0 < chance_of_ever(misses, share, 100) <= 0.05


@pytest.mark.parametrize("wins", range(0, 61, 3))
def test_the_interval_leaves_out_a_half_just_when_the_test_rejects(wins):
    low, high = sequential.confidence_sequence(wins, 60 - wins)
    assert low <= wins / 60 <= high
    assert (not low < 0.5 < high) == (sequential.p_value(wins, 60 - wins) <= 0.05)


def test_no_items_say_nothing_and_a_million_do_not_overflow():
    assert sequential.p_value(0, 0) == 1
    assert sequential.confidence_sequence(0, 0) == (0, 1)
    assert sequential.p_value(900_000, 100_000) == 0


def test_the_items_needed_are_enough_and_not_many_more():
    more = sequential.decisive_items_needed(30, 20, 0.6)
    assert sequential.p_value(30 + 0.6 * more, 20 + 0.4 * more) <= 0.05
    assert sequential.p_value(30 + 0.48 * more, 20 + 0.32 * more) > 0.05


def test_no_number_of_items_separates_equal_systems():
    assert sequential.decisive_items_needed([30, 90], [30, 10], 0.5).tolist() == [np.inf, 0]
