from collections import Counter

import numpy as np
import pytest

from assessments.analysis import sequential
from assessments.analysis.adaptive import Tally, choose_pairs, items_needed
from tests.simulations import adaptive as simulated


def tally(*wins):
    return Tally(np.array(wins), np.zeros_like(wins))


def chosen(counts, available=None):
    available = ~np.eye(counts.size, dtype=bool) if available is None else np.array(available)
    pairs = choose_pairs(counts, available > 0, 200, np.random.default_rng(0))
    return Counter(tuple(sorted(pair)) for pair in pairs)


def test_with_no_verdicts_every_pair_gets_a_turn():
    assert set(chosen(tally([0, 0, 0], [0, 0, 0], [0, 0, 0]))) == {(0, 1), (0, 2), (1, 2)}


def test_the_close_race_at_the_top_gets_the_judgments():
    assert chosen(tally([0, 21, 30], [19, 0, 30], [10, 10, 0]))[0, 1] > 180


def test_a_leader_moves_on_from_a_rival_that_it_has_beaten():
    assert chosen(tally([0, 600, 7], [400, 0, 7], [3, 3, 0])).most_common(1)[0][0] == (0, 2)


def test_a_newcomer_is_tried_against_the_leader():
    assert chosen(tally([0, 90, 0], [10, 0, 0], [0, 0, 0]))[0, 2] > 190


def test_only_available_pairs_are_chosen():
    counts = tally([0, 21, 30], [19, 0, 30], [10, 10, 0])
    assert set(chosen(counts, [[0, 0, 0], [0, 0, 1], [0, 1, 0]])) == {(1, 2)}
    assert not chosen(counts, np.zeros((3, 3)))


def test_a_winner_must_have_beaten_each_rival_itself():
    assert tally([0, 90, 0], [10, 0, 90], [0, 10, 0]).winner is None
    settled = tally([0, 90, 90], [10, 0, 5], [10, 5, 0])
    assert (settled.winner, items_needed(settled)) == (0, 0)
    assert np.argwhere(settled.beats).tolist() == [[0, 1], [0, 2]]


def test_systems_that_beat_each_other_in_a_circle_have_no_winner():
    assert tally([0, 90, 10], [10, 0, 90], [90, 10, 0]).winner is None


def test_the_stopping_rule_is_the_sequential_test_at_every_count():
    for wins, losses in np.ndindex(70, 40):
        significant = wins > losses and sequential.p_value(wins, losses) <= 0.05
        assert (tally([0, wins], [losses, 0]).winner == 0) == significant


def test_an_unbeaten_system_has_a_finite_strength():
    counts = tally([0, 10**6, 10**6], [0, 0, 10**6], [0, 0, 0])
    assert np.isfinite(counts.strengths).all()
    assert counts.strengths.argsort().tolist() == [2, 1, 0]


def test_ties_and_even_sampling_raise_the_estimate():
    counts = tally([0, 30, 35], [20, 0, 30], [15, 20, 0])
    with_ties = Tally(counts.wins, 50 * (1 - np.eye(3, dtype=int)))
    assert items_needed(with_ties) == pytest.approx(2 * items_needed(counts), rel=0.1)
    assert items_needed(counts, evenly=True) > 1.5 * items_needed(counts)


def test_the_estimate_is_near_what_settling_really_takes():
    actual, estimated = simulated.time_to_settle([0, -0.25, -0.5, -0.75], 30, adaptive=True)
    assert actual / 2 < estimated < actual * 2


@pytest.mark.parametrize("quality", [[0, 0], [0, 0, 0, 0], [0, 0, -1]])
def test_equal_systems_rarely_get_a_winner(quality):
    assert simulated.winner_rate(quality, 100, 1000, adaptive=True) <= 0.05


def test_a_better_system_does_get_named():
    assert simulated.winner_rate([0, -0.5, -0.5], 20, 1000, adaptive=True) >= 0.9


@pytest.mark.parametrize(("name", "judgments"), [("wmt12-en-de", 7000), ("wmt16 tur-eng", 1500)])
def test_on_real_verdicts_half_the_judgments_find_the_best(shared_data, name, judgments):
    counts = simulated.verdict_counts(shared_data / simulated.RANKINGS[name])
    adaptive = simulated.success_rates(counts, [judgments], 60, 2, adaptive=True)
    uniform = simulated.success_rates(counts, [2 * judgments], 150, 2, adaptive=False)
    assert adaptive[0] >= 0.9 > uniform[0]
