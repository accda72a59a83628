"""Errors, evaluators and remarks of simulated ratings, and the sentences behind their counts."""

import random
from itertools import product

import pytest
from django.test import Client
from lxml import html

from assessments.campaigns import evaluators
from assessments.models import Rating
from evalsite.reports.exports import export
from evalsite.reports.store import current_report
from metrics.results.marking import Mark, marked
from metrics.runs.custom import save_scores
from tests.assessments.protocols.rating.raters import raters_of, start_rating
from tests.evalsite.api.conftest import Caller
from tests.factories import make_rated_campaign, make_test_set

from ..studies import make_study, make_texts, report_of
from ..test_pages import home, read, words
from ..test_sentences import sentences, total

pytestmark = pytest.mark.django_db

HOSTILE = '<b>"x" & $y_1%'
CATEGORIES = ["Accuracy", "Accuracy/Omission", f"{HOSTILE}/=1+1"]


def mqm_study(owner, name="study"):
    dice, test_set = (
        random.Random(1),
        make_texts(("alpha", "beta"), 12, name=name, owner=owner, references={}),
    )

    def spans(most):
        kinds = [
            (dice.choice(["minor", "major"]), dice.choice(CATEGORIES)) for _ in range(dice.randint(0, most))
        ]
        return [{"start": 0, "end": 3, "severity": how, "category": what} for how, what in kinds]

    cells = [
        *product(range(1, 13), ("alpha", "beta"), ("Ann", "Bob")),
        (1, "beta", "Cyd"),
        (2, "beta", "Ann"),
    ]
    rows = [(*cell, len(own), own) for cell in cells for own in [spans(1 + cell[0] % 3)]]
    return make_rated_campaign(test_set, rows, name, "mqm", owner=owner)


def answer(campaign):
    found = next(row for row in report_of(campaign)["findings"] if row["kind"] == "agreement")
    return f"{found['headline']} {found['detail']}"


def test_every_count_opens_as_many_as_it_says(lead, lead_client):
    campaign = mqm_study(lead)
    save_scores(campaign.test_set, "mine", {"alpha": [1, 2, 3] * 4, "beta": [2] * 12})
    tables = {
        "errors": ("errors", "errors-in-detail"),
        "evaluators": ("severity", "consistency", "evaluator-pairs"),
        "metrics": ("cross-tables",),
    }
    for section, keys in tables.items():
        page = read(lead_client, f"{home(campaign)}{section}/")
        for key in keys:
            links = page.xpath(f"//*[contains(concat(@class, ' '), 'table-{key} ')]//td/a")
            assert links, key
            for link in links[:: 1 + len(links) // 8]:
                assert total(read(lead_client, link.get("href"))) == int(words(link)), link.get("href")


def test_the_errors_that_a_list_counts_are_singled_out(lead, lead_client):
    campaign = mqm_study(lead)
    page = sentences(lead_client, campaign, "system=beta&category=Accuracy&severity=major&evaluator=Ann")
    stored = Rating.objects.filter(system__name="beta", judgment__evaluator__name="Ann", judgment__attempt=0)
    spans = [span for own in stored.values_list("spans", flat=True) for span in own]
    wanted = sum(span["severity"] == "major" and span["category"].startswith("Acc") for span in spans)
    assert len(page.xpath("//li[@class='chosen']")) == total(page) == wanted > 0
    assert "repeat, not counted" in words(sentences(lead_client, campaign, "show=repeats"))
    listed = Caller(lead).every(f"campaigns/{campaign.pk}/report/sentences/?show=repeats")
    (side,) = listed[0]["sides"]
    assert [(one["evaluator"], one["counted"]) for one in side["ratings"]] == [
        ("Ann", True),
        ("Bob", True),
        ("Ann", False),
    ]


def test_users_text_stays_text_beside_other_protocols(lead, lead_client):
    campaign = mqm_study(lead)
    for page in ("errors/", "sentences/?show=errors"):
        shown = read(lead_client, home(campaign) + page)
        assert HOSTILE in words(shown)
        assert not shown.xpath("//b")
    pairwise = make_study(lead, name="pairs", references={})
    assert lead_client.get(f"{home(pairwise)}errors/").status_code == 404
    reports = [current_report(campaign), current_report(pairwise)]
    assert export(reports, "xlsx").startswith(b"PK")
    assert r"\textless{}b\textgreater{}" in export(reports, "latex", "errors-in-detail-1").decode()
    assert b"&lt;b&gt;" in export(reports[:1], "svg", "errors-chart")


@pytest.mark.parametrize(
    ("text", "spans", "expected"),
    [
        (
            "<a> b c",
            [(0, 5, "minor"), (4, 99, "major")],
            {"<a> ": "minor", "b": "major several", " c": "major"},
        ),
        ("😀 cafe\u0301!", [(2, 6, "minor")], {"cafe\u0301": "minor"}),
        ("a 👩‍💻 น้ำ", [(4, 5, "major"), (7, 8, '"odd')], {"👩‍💻": "major", "น้ำ": "neutral"}),
        ("שלום", [(9, 12, "minor"), (2, 2, "minor")], {}),
    ],
)
def test_marks_take_whole_letters_and_leave_the_text_as_it_is(text, spans, expected):
    shown = html.fromstring(f"<p>{marked(text, [Mark(*span, HOSTILE) for span in spans])}</p>")
    assert shown.text_content() == text
    assert {mark.text: mark.get("class") for mark in shown} == expected
    assert all(HOSTILE in mark.get("title") for mark in shown)


def test_spans_in_the_source_and_omissions_are_shown(lead, lead_client):
    test_set = make_test_set(systems=("only",), owner=lead)
    spans = [{"severity": "major"}, {"start": 0, "end": 2, "severity": "minor", "side": "source"}]
    campaign = make_rated_campaign(test_set, [(1, "only", "Ann", 40, spans)], owner=lead)
    page = sentences(lead_client, campaign, "")
    assert page.xpath("//article//p/mark/text()") == [test_set.segments.get(number=1).source[:2]]
    assert "major (something is missing)" in words(page)
    assert "There is one evaluator." in answer(campaign)


def test_the_answer_is_true_when_nothing_was_rated_twice(lead, lead_client):
    cells = product(range(1, 21), enumerate(("alpha", "beta")))
    rows = [(n, name, ("Ann", "Bob")[harsh := (n + at) % 2], 60 + n - 9 * harsh) for n, (at, name) in cells]
    campaign = make_rated_campaign(make_test_set(size=20, owner=lead), rows, protocol="da", owner=lead)
    assert "cannot be measured. No two of them have rated the same translation." in answer(campaign)
    assert "Bob is 9.0 points harsher" in answer(campaign)
    assert report_of(campaign)["errors"] is None
    assert not read(lead_client, home(campaign)).xpath("//nav/a[@data-section='errors']")


def test_tasks_with_their_remarks_and_their_copies(lead, lead_client):
    texts = {name: [f"{word} {n}" for n in range(12)] for name, word in zip("abc", "xxy", strict=True)}
    test_set = make_test_set(size=12, systems=texts, documents=["one"] * 6 + ["two"] * 6, owner=lead)
    options = {"evaluators": "Annika\nBertil", "side_by_side": 3, "overlap": 2, "reasons": "Unclear"}
    campaign = start_rating("esa", test_set, owner=lead, **options)
    ann, bob = raters_of(campaign)

    def rate(text):
        return {"score": 5 * int(text[2:]) + 9 * ("x" in text), "spans": [{"severity": "minor"}]}

    for task in ann.tasks():
        ann.rate(task, rate, comment="saidAnn", reasons=["Unclear"])
    first, second = bob.tasks()
    bob.rate(first, rate, comment="saidBob")
    assert bob.send(second, [], skip="garbled").status_code == 200

    data = report_of(campaign)
    assert [row["count"] for row in data["errors"]["systems"]] == [18] * 3
    assert [(row["ratings"], row["errors"]) for row in data["evaluators"]] == [(24, 24), (12, 12)]
    assert (data["score_agreement"]["alpha"], data["score_agreement"]["translations"]) == (1, 12)
    assert data["evaluator_pairs"][0]["total"] == 6
    for query, said in {
        "show=comments": "3 comments on 12 segments",
        "show=comments&evaluator=Bertil": "1 comment on 6 segments",
        "show=comments&segment=9&evaluator=Annika": "1 comment on 6 segments",
        "show=reasons&reason=0": "2 reasons on 12 segments",
        "show=skips": "1 skip on 6 segments",
        "show=errors&evaluator=Bertil": "12 errors on 12 translations",
        "evaluator=Annika&other=Bertil": "6 verdicts on 6 items",
    }.items():
        assert words(sentences(lead_client, campaign, query).get_element_by_id("total")) == said
    assert "skipped the task garbled" in words(sentences(lead_client, campaign, "show=skips"))
    assert "a, b, c" in words(read(lead_client, f"{home(campaign)}remarks/"))

    # A visitor sees no name, and no words of someone who is left out, even in an earlier report.
    version, shared = current_report(campaign).stored.pk, f"/shared/{campaign.share_links.create().token}/"
    evaluators.set_left_out(bob.evaluator, True)
    for page in ("remarks/?", "sentences/?", "sentences/?show=comments&", "sentences/?show=errors&"):
        seen = Client().get(f"{shared}{page}version={version}").text
        assert "saidAnn" in seen
        assert not any(secret in seen for secret in ("Annika", "Bertil", "saidBob", "garbled")), page
    evaluators.erase_name(ann.evaluator)
    for page in ("?", "evaluators/?", "remarks/?", "sentences/?show=ratings&"):
        assert "Annika" not in lead_client.get(f"{home(campaign)}{page}version={version}").text


def test_a_campaign_without_counted_ratings_has_empty_pages(lead, lead_client):
    test_set = make_test_set(owner=lead, references={})
    campaign = make_rated_campaign(
        test_set, [(1, "beta", "Ann", 1, [{"severity": "minor"}])], "s", "mqm", owner=lead
    )
    assert report_of(campaign)["errors"]["categories"] == ["(none)"]
    evaluators.set_left_out(campaign.evaluators.get(), True)
    assert "There is nothing to show yet" in words(read(lead_client, f"{home(campaign)}errors/"))
    assert "Count again" in words(read(lead_client, f"{home(campaign)}evaluators/"))
    for show in ("", "errors", "clean", "repeats", "comments", "reasons"):
        assert total(sentences(lead_client, campaign, f"show={show}")) == 0
