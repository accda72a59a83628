"""Which metric the report says to use."""

import random
import re
from itertools import combinations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from evalsite.reports.exports import export
from evalsite.reports.store import current_report
from metrics.runs.custom import save_combination, save_scores

from .studies import make_study, report_of

pytestmark = pytest.mark.django_db

SIZE = 40


def qualities(names):
    """The later a system, the better, which is the opposite of what its words suggest to BLEU."""
    dice = random.Random(3)
    return {name: [place + dice.randint(0, 4) for _ in range(SIZE)] for place, name in enumerate(names)}


def study_of(quality, **options):
    judgments = [
        (at + 1, first, second, who, (a > b) - (a < b))
        for first, second in combinations(quality, 2)
        for at, (a, b) in enumerate(zip(quality[first], quality[second], strict=True))
        for who in ("Ann", "Bob")
    ]
    return make_study(names=list(quality), judgments=judgments, **options)


def report_with(campaign, scores, scale=1, shift=0):
    scaled = {name: [value * scale + shift for value in row] for name, row in scores.items()}
    save_scores(campaign.test_set, "mine", scaled, replace=True)
    return report_of(campaign)


def blurred(quality, most):
    dice = random.Random(4)
    return {name: [value + dice.randint(-most, most) for value in row] for name, row in quality.items()}


@pytest.mark.parametrize("names", ["abc", "abcdef"])
def test_rescaling_or_shifting_a_metric_changes_no_finding(names):
    quality = qualities(names)
    campaign, scores = study_of(quality), blurred(quality, 2)
    plain = report_with(campaign, scores)
    assert "mine" in plain["recommendation"].values()

    @settings(max_examples=8)
    @given(st.floats(-6, 6), st.floats(-1e4, 1e4))
    @example(-6, 0)
    @example(-3, 850)
    def check(power, steps):
        changed = report_with(campaign, scores, 10**power, steps * 10**power)
        assert (changed["findings"], changed["recommendation"]) == (
            plain["findings"],
            plain["recommendation"],
        )

    check()


@pytest.mark.parametrize("names", ["ab", "abcdef"])
def test_a_perfect_metric_is_recommended_at_any_scale(names):
    quality = qualities(names)
    campaign = study_of(quality)
    for scale, shift in ((1, 0), (1e-3, 0.85), (1e-6, 0), (1e6, -5e6)):
        report = report_with(campaign, quality, scale, shift)
        assert report["recommendation"] == {"systems": "mine", "sentences": "mine"}
        assert report["recommendation_details"]["sentences"]["value"] == 1
        assert report["findings"][2]["headline"].startswith("Use mine, both")
        assert not report["metric_search"]["real_gain"]


@pytest.mark.parametrize("names", ["abc", "abcdef"])
def test_metrics_that_know_nothing_or_oppose_the_people_are_not_recommended(names):
    quality = qualities(names)
    report = report_with(study_of(quality), blurred(quality, 1000))
    assert report["recommendation"] == {"systems": None, "sentences": None}
    assert report["findings"][2]["headline"] == "No metric can be recommended on these judgments."


def test_the_three_answers_come_first_and_need_no_statistics():
    quality = qualities("abcdef")
    answers = report_with(study_of(quality), blurred(quality, 2))["findings"][:3]
    assert [row["kind"] for row in answers] == ["winner", "agreement", "metrics"]
    text = " ".join(row["headline"] + row["detail"] for row in answers)
    assert not re.search(r"kappa|Holm|Spearman|\bp [<=]|interval|\bitems?\b|calibrat", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("scored", "documents"), [(4, [""] * SIZE), (16, [f"d{n // 4}" for n in range(SIZE)])]
)
def test_a_metric_with_scores_for_a_few_units_is_not_recommended(scored, documents):
    quality = qualities("abcdef")
    campaign = study_of(quality, documents=documents)
    save_scores(
        campaign.test_set, "few", {s: r[:scored] + [None] * (SIZE - scored) for s, r in quality.items()}
    )
    report = report_with(campaign, blurred(quality, 6))
    few = report["metrics"]["few"]
    assert few["spearman"] > 0.8
    assert (few["spearman_interval"], few["judged"]["spearman_interval"]) == (None, None)
    assert "few" not in report["recommendation_details"]["systems"]["values"]
    assert report["recommendation"]["systems"] == "mine"


def test_a_metric_with_no_segment_in_common_is_said_to_have_no_system_level_figures():
    campaign = study_of(qualities("ab"))
    save_scores(campaign.test_set, "halves", {"a": [1, None] * 20, "b": [None, 2] * 20})
    assert any(n.endswith("No segment has a score for every system.") for n in report_of(campaign)["notes"])


def test_no_figure_of_the_leader_reads_as_another_metrics():
    quality = qualities("abcdef")
    findings = report_with(study_of(quality), quality)["findings"]
    details = [row["detail"] for row in findings if row["kind"] in ("system_level", "sentence_level")]
    assert ["mine is unbeaten in 100%" in detail for detail in details] == [True, True]


@pytest.fixture
def halves():
    """A study in which two metrics, on far different scales, each know half of the truth."""
    quality = qualities("abcdef")
    campaign, first = study_of(quality), blurred(quality, 3)
    second = {s: [2 * q - f for q, f in zip(quality[s], first[s], strict=True)] for s in quality}
    save_scores(campaign.test_set, "other", second)
    report_with(campaign, first, 1e6)
    return campaign


def test_a_small_weight_is_not_shown_as_zero(halves):
    table = export([current_report(halves)], "text", "metric-search").decode()
    assert re.search(r"^mine .*\de-0[67] ", table, re.MULTILINE)


def test_a_saved_combination_is_not_called_a_single_metric_that_beats_combinations(halves):
    search = report_of(halves)["metric_search"]
    assert search["real_gain"]
    save_combination(halves.test_set, "found", search["parts"], weights=search["weights"])
    last = report_of(halves)["findings"][-1]
    assert last["headline"] == "No new combination is shown to beat found, which the test set already has."
    assert "alone" not in last["detail"]
    assert "Influence" not in export([current_report(halves)], "text", "metric-search").decode()
