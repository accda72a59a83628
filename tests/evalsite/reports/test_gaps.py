"""Metrics that cover a part of the test set, and one that only passes or fails."""

import json

import pytest
from django.urls import reverse

from evalsite.reports.charts.drawing import scatter
from metrics.models import Score
from metrics.results.leaderboard import leaderboard
from metrics.results.versions import versions_chart
from metrics.runs.custom import save_combination, save_scores
from metrics.runs.scores import finish_scoring
from tests.factories import make_judged_campaign, make_test_set

from .studies import make_study, noisy_judgments, report_of
from .test_wording import duels, table_of

pytestmark = pytest.mark.django_db

# By their own means a is ahead, but on the segments that both have it is b.
UNEVEN = {"a": [60] * 10 + [90] * 20 + [None] * 10, "b": [70] * 10 + [None] * 30}


@pytest.fixture
def campaign(lead):
    campaign = make_study(lead, names="ab", judgments=duels(["ab"], [1] * 30))
    save_scores(campaign.test_set, "judge", UNEVEN)
    finish_scoring(campaign.test_set)
    return campaign


def test_a_mean_over_some_segments_says_so_in_the_report_and_its_exports(campaign):
    data = report_of(campaign)
    (gaps,) = data["partial_scores"]
    assert gaps["scored"] == {"full": {"a": 30, "b": 10}, "judged": {"a": 30, "b": 10}}
    assert "judge (on 10 to 30 of 40 segments): imported" in data["methods"]
    for file_format in ("text", "latex"):
        full, judged = (table_of(campaign, f"scores-{which}", file_format) for which in ("full", "judged"))
        assert " 80.00 (on 30)" in full
        assert "70.00 (on 10)" in judged
        assert "(on 30)" not in judged
    head, first, _ = (line.split(",") for line in table_of(campaign, "scores-full", "csv").splitlines())
    assert first[head.index("judge ↑ on segments")] == "30"


def test_a_baseline_on_fewer_items_says_whose_it_is(campaign):
    rows = table_of(campaign, "coincidence", "csv").splitlines()
    assert [row.split(",")[0] for row in rows[-2:]] == ["Commonest answer", "Commonest answer for judge"]


def test_systems_are_compared_on_the_segments_that_both_have(campaign):
    save_combination(campaign.test_set, "mix", ["judge", "chrf"])
    data = report_of(campaign)
    hybrids = data["pairs"][0]["headroom"]["metrics"]
    assert hybrids["judge"] == {"lead": -10, "score": 70, "gain": 0}
    shared = data["partial_scores"][1]["shared_scores"]
    assert hybrids["mix"]["lead"] == pytest.approx(shared["a"] - shared["b"])
    assert "judge" in data["contradictions"][0]["metrics"]
    axes = scatter(data, "judge").axes[0]
    assert "on 10 of 40 segments" in axes.get_xlabel()
    assert axes.dataLim.intervalx.tolist() == [60, 70]
    assert any(note.startswith("judge and mix take no part in the choice") for note in data["notes"])


def test_the_leaderboard_and_the_versions_say_what_a_score_covers_and_why(campaign, lead_client):
    test_set = campaign.test_set
    Score.objects.filter(system__name="b", metric="judge").update(gaps="It failed on 30 segments.")
    for tab in ("test_set", "test_set_versions"):
        page = lead_client.get(reverse(tab, args=[test_set.pk]), {"metric": "judge"}).text
        assert "on 10 of 40" in page
        assert "not the same for every system" in page
        assert "70.00" in page
        assert "70.000" not in page
    for tab in ("test_set", "test_set_segments"):
        assert (
            "It failed on 30" in lead_client.get(reverse(tab, args=[test_set.pk]), {"metric": "judge"}).text
        )
    assert leaderboard(test_set).ranked("judge") == ["b", "a"]
    axes = versions_chart(leaderboard(test_set), "judge", ["a", "b"]).axes[0]
    assert "on 10 to 30 of the 40 segments" in axes.get_title("left")


def test_a_lead_of_a_few_failed_segments_contradicts_nobody(campaign):
    for key, failed in (("few", 3), ("many", 9)):
        save_scores(campaign.test_set, key, {"a": [0] * failed + [100] * (40 - failed), "b": [100] * 40})
    (sides,) = (row["sides"] for row in report_of(campaign)["contradictions"])
    assert (sides["few"], sides["many"]) == (0, -1)


def test_checks_that_never_vary_are_not_recommended():
    test_set = make_test_set(size=40, references={})
    finish_scoring(test_set)
    clean = [cell.estimate for cell in leaderboard(test_set).cells["checks"].values()]
    assert all(estimate.interval[1] - estimate.interval[0] >= 100 * 3 / 40 for estimate in clean)
    data = report_of(make_judged_campaign(test_set, noisy_judgments()))
    json.dumps(data, allow_nan=False)
    assert any(note.startswith("By Checks, every two translations") for note in data["notes"])
    assert data["recommendation"] == {"systems": None, "sentences": None}
    assert (data["metrics"]["checks"]["spearman"], data["metric_search"]) == (None, None)


def test_checks_keep_no_metric_with_few_references_out_of_the_comparison():
    data = report_of(make_study(references={"ref": ["der Hund sieht eine Katze"] * 12 + [""] * 28}))
    for leader in data["recommendation_details"].values():
        assert {"bleu", "checks"} <= leader["values"].keys()
