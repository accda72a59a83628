from dataclasses import replace

import numpy as np

from assessments.analysis.overall import rank_overall
from assessments.analysis.ranking import winner
from tests.simulations.overall import contests


def ranking(*qualities, **options):
    return rank_overall(contests(np.random.default_rng(1), qualities, **options))


def order(rows):
    return "".join(row["system"] for row in rows)


def test_one_landslide_does_not_outweigh_two_clear_wins():
    assert order(ranking({"A": 0, "B": 90}, {"A": 2, "B": 0}, {"A": 2, "B": 0})) == "AB"


def test_skipping_a_test_set_raises_no_system():
    assert order(ranking({"A": 94, "S": 92, "B": 90}, {"A": 14, "B": 10})) == "ABS"
    assert order(ranking({"S": 9, "A": 6, "B": 3}, {"A": 6, "B": 3})) == "ABS"
    dice = np.random.default_rng(4)
    for _ in range(40):
        first, *rest = contests(
            dice, [{name: dice.normal() for name in "SABCD"} for _ in range(3)], resamples=50
        )
        skipped = replace(first, systems=first.systems[1:], merit=first.merit[:, 1:], sizes=first.sizes[1:])
        before, after = (order(rank_overall([one, *rest])).index("S") for one in (first, skipped))
        assert after >= before


def test_skipping_gains_nothing_where_it_leaves_the_only_rival_alone():
    drawn = contests(np.random.default_rng(1), [{"S": 3, "A": 0}, {"A": 3}, {"A": 3}])
    for settled in (None, np.array([[False, True], [False, False]])):
        rows = rank_overall([replace(drawn[0], settled=settled), *drawn[1:]])
        found = [(row["system"], row["rank_range"], row["test_sets"]) for row in rows]
        assert found == [("A", [1, 2], 3), ("S", [1, 2], 1)]


def test_a_system_that_entered_only_where_it_wins_is_not_surely_best():
    rows = ranking({"S": 9, "A": 3, "B": 0}, {"A": 3, "B": 0})
    assert winner(rows) is None
    assert {row["system"]: row["surely_above"] for row in rows} == {"S": [], "A": ["B"], "B": []}


def test_systems_that_never_meet_are_ranked_apart():
    rows = ranking({"A": 3, "B": 0, "C": 6}, {"X": 0, "Y": 3}, {"Z": 1})
    assert [(row["system"], row["group"], row["rank"]) for row in rows] == [
        ("C", 1, 1), ("A", 1, 2), ("B", 1, 3), ("Y", 2, 1), ("X", 2, 2)
    ]  # fmt: skip


def test_names_orders_and_scales_change_nothing():
    dice = np.random.default_rng(2)
    drawn = contests(dice, [{name: dice.normal() for name in names} for names in ("ABCD", "ABDE", "BCDE")])
    changed = [
        replace(
            one,
            systems=[chr(200 - ord(name)) for name in one.systems[::-1]],
            merit=one.merit[:, ::-1] * scale + 7,
        )
        for one, scale in zip(drawn[::-1], (1000, 0.001, 1), strict=True)
    ]
    figures = [[(row["rank"], row["rank_range"]) for row in rank_overall(one)] for one in (drawn, changed)]
    assert figures[0] == figures[1]
    assert order(rank_overall(drawn)) == "".join(
        chr(200 - ord(name)) for name in order(rank_overall(changed))
    )


def test_too_few_units_make_nothing_sure_unless_the_campaign_settled_it():
    drawn = contests(np.random.default_rng(1), [{"A": 9, "B": 0}] * 2, documents=5)
    assert winner(rank_overall(drawn)) is None
    settled = np.array([[False, True], [False, False]])
    assert winner(rank_overall([replace(one, settled=settled) for one in drawn])) == "A"


def test_equal_systems_rarely_get_a_winner_though_test_sets_share_their_luck():
    dice, equal = np.random.default_rng(3), [{"A": 0, "B": 0}] * 4
    false = [winner(rank_overall(contests(dice, equal, 15, shared=0.9, resamples=200))) for _ in range(120)]
    assert sum(map(bool, false)) <= 6
    assert winner(ranking(*[{"A": 1.5, "B": 0}] * 4, shared=0.9)) == "A"
