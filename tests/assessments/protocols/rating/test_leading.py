"""What a lead does with a rating campaign, by page and by command."""

import io
import re

import pytest
from django.core.management import call_command

from assessments.analysis.weights import Weights
from assessments.campaigns import configuring, evaluators, known_answers
from assessments.errors import InputError, InvalidFields
from assessments.models import Campaign, Rating
from tests.factories import make_rated_campaign, make_test_set

from .raters import by_version, raters_of, start_rating

pytestmark = pytest.mark.django_db
TYPED = {"name": "a", "overlap": 2, "evaluators": 2, "sampling": "segments", "seed": 1, "prompt": "source"}
TYPED |= {"check_rate": 0, "repeat_rate": 0, "max_participants": 0}


def marking(severity, category):
    return lambda text: {"spans": [{"start": 0, "end": 3, "severity": severity, "category": category}]}


def test_the_form_costs_each_protocol_and_reads_only_the_chosen_ones_options(admin_client):
    test_set = make_test_set(size=15, documents=["long"] * 12 + ["short"] * 3)
    new = f"/test-sets/{test_set.pk}/campaigns/new/"
    typed = TYPED | {"systems": [system.pk for system in test_set.systems], "sample_size": 8}
    typed |= {"protocol": "esa", "side_by_side": 3, "show_document": "on", "adaptive": "on", "weights": "?"}
    estimate = admin_client.post(f"{new}?estimate", typed).text
    assert admin_client.post(new, typed).status_code == 302
    made = Campaign.objects.get()
    assert (made.protocol, made.side_by_side, made.show_context, made.adaptive) == ("esa", 3, True, False)
    assert f"3 systems × 8 segments × 2 = 48 ratings in at most {made.planned} tasks, about" in estimate
    assert "3 pairs × 8 segments × 2 = at most 48 judgments" in estimate

    typed |= {"name": "b", "protocol": "mqm", "categories": "Brand / Tone\r\n\r\nLegal"}
    refused = admin_client.post(new, typed | {"weights": "Legl = 3"})
    assert "'Legl' matches no category" in refused.context["form"].errors["weights"][0]
    assert "Legl = 3" in refused.text
    admin_client.post(new, typed | {"weights": "minor/brand: 0,5\r\nLegal = 30"})
    made = Campaign.objects.get(name="b")
    assert (made.categories, made.weights) == (["Brand/Tone", "Legal"], {"minor/brand": 0.5, "Legal": 30})


@pytest.mark.parametrize(
    ("protocol", "options"),
    [
        ("esa", {"adaptive": True, "auto_stop": True, "show_identical": True, "weights": {"major": 2}}),
        ("pairwise", {"side_by_side": 3, "categories": ["Style"]}),
        ("mqm", {"side_by_side": 6}),
        ("mqm", {"categories": ["Style = 2"]}),
        ("mqm", {"categories": ["Style", "style"]}),
        ("mqm", {"categories": ["Major/Style"]}),
        ("mqm", {"weights": {"major": -1}}),
        ("mqm", {"weights": {"Omission": 1}}),
    ],
)
def test_options_that_do_not_fit_are_refused(protocol, options):
    with pytest.raises(InvalidFields) as refusal:
        start_rating(protocol, **options)
    assert refusal.value.problems.keys() == options.keys()
    assert not Campaign.objects.exists()


def test_one_system_is_enough_and_a_baseline_is_not_wanted():
    test_set = make_test_set(systems=["alpha"])
    with pytest.raises(InvalidFields, match="baseline: Only pairwise"):
        start_rating("da", test_set, baseline=test_set.systems.get().pk)
    assert start_rating("da", test_set).planned == 20


def test_a_categorys_weight_outranks_the_usual_one_for_punctuation():
    comma = {"severity": "minor", "category": "Fluency/Punctuation"}
    assert [Weights(own).of(comma) for own in ({}, {"minor": 2}, {"fluency": 3})] == [0.1, 0.1, 3]


def test_new_weights_score_the_ratings_again_and_categories_stay(admin_client, tmp_path):
    test_set, table = make_test_set(size=2), tmp_path / "own.csv"
    table.write_text("Category;Weight\nBrand;0,5\nLegal;\n", encoding="utf-16")
    options = ["--test-set", "news", "--protocol", "mqm", "--categories", table, "--weights", table]
    call_command("create_campaign", "own", *options, stderr=io.StringIO())
    campaign = test_set.campaigns.get()
    configuring.change(campaign, categories=[*campaign.categories, "Other"])
    ann, bo = raters_of(campaign)
    ann.rate_share(marking("major", "Brand"))
    bo.rate_share(marking("major", "Legal"))
    assert sorted(Rating.objects.values_list("score", flat=True)) == [0.5] * 6 + [5] * 6
    with pytest.raises(InputError, match="fixed"):
        configuring.change(Campaign.objects.get(), categories=["Brand"])

    page, before = f"/campaigns/{campaign.pk}/settings/", Campaign.objects.get().revision
    assert "Brand = 0.5" in admin_client.get(page).text
    assert admin_client.post(page, TYPED | {"weights": "major = 10"}).status_code == 302
    assert set(Rating.objects.values_list("score", flat=True)) == {10}
    assert set(campaign.evaluators.values_list("rated", "score_sum", "score_squares")) == {(6, 60, 600)}
    campaign.refresh_from_db()
    assert (campaign.categories, campaign.revision > before) == (["Brand", "Legal", "Other"], True)


def test_an_imported_campaign_is_weighed_by_its_files_categories(admin_client, tmp_path):
    spans, table = [{"severity": "minor", "category": "Locale/Date"}], tmp_path / "own.csv"
    campaign = make_rated_campaign(make_test_set(), [(1, "alpha", "ann", 1, spans)], protocol="mqm")
    table.write_text("locale,2\n")
    for argument, score in ((table, 2), ("--usual", 1)):
        call_command("set_weights", "study", argument, stdout=io.StringIO())
        assert Rating.objects.get().score == score
    assert "<dt>Ratings</dt><dd>1</dd>" in admin_client.get(campaign.get_absolute_url()).text


def test_the_pages_count_tasks_and_ratings(admin_client):
    campaign = start_rating(side_by_side=3)
    ann, bo = raters_of(campaign)
    bo.send(bo.tasks()[0], skip="Garbled")
    ann.rate(ann.tasks()[0], comment="Stiff")
    ann.rate_share()
    own = ["", "settings/", "comments/", "quality/"]
    paths = [*(f"/campaigns/{campaign.pk}/{path}" for path in own), f"/evaluators/{ann.evaluator.pk}/", "/"]
    progress, _, *others = (admin_client.get(path) for path in paths)
    assert (progress.context["judged"], progress.context["figures"]) == (3, {"Ratings in tasks": 45})
    assert others[2].context["habits"] == {"Translations rated": "45", "Mean score": "80.0"}
    for page in (progress, *others):
        assert not re.search(r"(?i)(?<!language )\bpair(?!s or tasks)|verdict", page.text)
    header, first, _ = evaluators.active_time_csv(campaign).splitlines()
    assert header == "evaluator,tasks_answered,judgments,active_minutes,left_out,translations_rated"
    assert first.endswith(",3,3,0.0,0,45")


def test_a_leads_practice_marks_the_words_that_were_typed(admin_client):
    campaign = start_rating("mqm")
    page, typed = f"/campaigns/{campaign.pk}/quality/", {"kind": "practice", "segment": 2}
    typed["text"] = "😀 Dies ist die Satz, die 2"
    for wrong, message in [
        ("major Style: die", "more than once"),
        ("major Style: das", "Neither"),
        ("major: Satz", "category must be"),
        ("grave Style: Satz", "severity must be"),
        ("Satz", "a colon"),
    ]:
        assert message in admin_client.post(page, typed | {"spans": wrong}).context["form"].errors["spans"][0]
    spans = "Minor fluency/grammar: die Satz\r\n\r\nmajor Accuracy/Omission: is\r\nminor Other:"
    assert (
        "major Accuracy/Omission: “is” is missing"
        in admin_client.post(page, typed | {"spans": spans}, follow=True).text
    )
    assert raters_of(campaign)[0].tasks()[0]["practice"]["spans"] == [
        {"start": 11, "end": 19, "severity": "minor", "category": "Fluency/Grammar"},
        {"start": 5, "end": 7, "severity": "major", "category": "Accuracy/Omission", "side": "source"},
        {"severity": "minor", "category": "Other"},
    ]


def test_failed_checks_are_shown_with_what_was_given(admin_client):
    campaign = start_rating(test_set=make_test_set(size=12), side_by_side=3, check_rate=25)
    check = {"kind": "check", "segment": 1, "text": "Ganz falsch"}
    with pytest.raises(InvalidFields, match="Any answer"):
        known_answers.add(campaign, **check, highest=100)
    known_answers.add(campaign, **check, highest=30, spans=["major: falsch"])
    ann = raters_of(campaign)[0]
    careless = {"score": 95, "spans": [{"start": 0, "end": 4, "severity": "minor"}]}
    ann.rate_share(lambda text: {"score": 70} if by_version(text)["score"] > 5 else careless)
    *damaged, own = admin_client.get(f"/evaluators/{ann.evaluator.pk}/").context["failed_checks"]
    assert own == {
        "Translation": "Ganz falsch",
        "Right answer": "A score from 0 to 30\nmajor: “falsch”",
        "Their answer": "95\nminor: “Ganz”",
    }
    assert damaged[-1]["Right answer"].endswith("was 70")
    assert damaged[-1]["Their answer"] == "A mean score of 95"
