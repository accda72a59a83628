"""Which metric the report says to use."""

import random
import re
from itertools import combinations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from metrics.custom import save_scores

from .studies import make_study, report_of

pytestmark = pytest.mark.django_db

SIZE = 40


def qualities(names):
    """The later a system, the better, which is the opposite of what its words suggest to BLEU."""
    dice = random.Random(3)
    return {name: [place + dice.randint(0, 4) for _ in range(SIZE)] for place, name in enumerate(names)}


def study_of(quality):
    judgments = [
        (at + 1, first, second, who, (a > b) - (a < b))
        for first, second in combinations(quality, 2)
        for at, (a, b) in enumerate(zip(quality[first], quality[second], strict=True))
        for who in ("Ann", "Bob")
    ]
    return make_study(names=list(quality), judgments=judgments)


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
