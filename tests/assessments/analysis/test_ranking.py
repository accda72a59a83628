import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from assessments.analysis import bradley_terry
from assessments.analysis.ranking import winner

from .examples import duels, items_of, ranking_of


def column(ranking, name):
    return [row[name] for row in ranking]


@given(arrays(float, (4, 4), elements=st.sampled_from([0.5, 1, 3, 40, 5000])))
def test_strengths_solve_the_likelihood_equations(points):
    np.fill_diagonal(points, 0)
    chances = bradley_terry.win_chances(bradley_terry.strengths(points[None]))[0]
    assert ((points + points.T) * chances).sum(axis=1) == pytest.approx(points.sum(axis=1), abs=1e-5)


def test_a_tie_is_half_a_win():
    first, second = column(ranking_of(duels({(0, 1): (20, 20, 0)})), "strength")
    assert (first, second) == pytest.approx((np.log(3) / 2, -np.log(3) / 2))


def test_expected_wins_skip_an_opponent_with_only_ties():
    ranking = ranking_of(duels({(0, 1): (3, 9, 1), (0, 2): (0, 5, 0), (1, 2): (1, 0, 1)}))
    assert {row["system"]: row["expected_wins"] for row in ranking} == {"A": 0.75, "B": 0.375, "C": 0.5}


def test_an_unbeaten_system_is_finite_and_wins():
    ranking = ranking_of(duels({(0, 1): (0, 0, 40), (1, 2): (40, 0, 0), (0, 2): (20, 0, 20)}))
    assert winner(ranking) == "B"
    assert np.isfinite(column(ranking, "strength")).all()
    assert column(ranking, "cluster") == [1, 2, 2]


def test_a_system_that_beats_each_rival_directly_wins_even_if_another_is_stronger_overall():
    ranking = ranking_of(duels({(0, 1): (125, 0, 75), (0, 2): (125, 0, 75), (1, 2): (200, 0, 0)}))
    assert ranking[1]["strength"] > ranking[0]["strength"]
    assert column(ranking, "rank_range") == [[1, 1], [2, 2], [3, 3]]
    assert winner(ranking) == "A"


def test_wins_in_a_circle_have_no_winner():
    ranking = ranking_of(duels({(0, 1): (200, 0, 0), (1, 2): (130, 0, 70), (0, 2): (70, 0, 130)}))
    assert (winner(ranking), column(ranking, "cluster")) == (None, [1, 1, 1])


@pytest.mark.parametrize("anytime", [False, True])
def test_a_circle_of_wins_leaves_each_of_its_places_open(anytime):
    circle = {(0, 1): (60, 0, 8), (1, 2): (60, 0, 6), (0, 2): (5, 0, 60)}
    ranking = ranking_of(duels(circle | {(system, 3): (60, 0, 2) for system in range(3)}), anytime)
    assert column(ranking, "rank_range") == [[1, 3]] * 3 + [[4, 4]]


def test_three_unanimous_segments_name_no_winner():
    ranking = ranking_of(duels({(0, 1): (3, 0, 0), (0, 2): (3, 0, 0), (1, 2): (3, 0, 0)}))
    assert column(ranking, "rank_range") == [[1, 3]] * 3


def test_systems_that_never_met_are_not_ranked_against_each_other():
    ranking = ranking_of(duels({(0, 1): (40, 0, 2), (2, 3): (40, 0, 2)}))
    assert column(ranking, "group") == [1, 1, 2, 2]
    assert column(ranking, "rank_range") == [[1, 3], [2, 4], [1, 3], [2, 4]]
    assert winner(ranking) is None


def test_systems_judged_only_against_a_baseline_are_ranked_through_it():
    ranking = ranking_of(duels({(0, 1): (20, 0, 180), (0, 2): (70, 0, 130)}))
    assert column(ranking, "system") == ["B", "C", "A"]
    assert column(ranking, "cluster") == [1, 2, 3]


@pytest.mark.parametrize("anytime", [False, True])
def test_without_judgments_nothing_is_ranked(anytime):
    assert column(ranking_of(items_of([], 3), anytime), "rank_range") == [None] * 3


def test_a_sequential_campaign_names_a_winner_only_once_it_beats_each_rival():
    close = {(0, 1): (90, 0, 10), (0, 2): (60, 0, 40), (1, 2): (10, 0, 90)}
    assert winner(ranking_of(duels(close), anytime=True)) is None
    assert winner(ranking_of(duels(close | {(0, 2): (90, 0, 10)}), anytime=True)) == "A"
