"""A glossary and a stand-in judge's simulated scores, in archives and as systems change."""

import json

import pytest

from assessments.errors import InputError
from assessments.formats.columns import Text
from assessments.formats.files import File
from assessments.models import TestSet
from assessments.texts import changes, deletion, naming
from assessments.texts.glossaries import glossary_of, set_glossary
from evalsite.archive.importing import import_study
from evalsite.reports.exports import export
from evalsite.reports.store import current_report
from metrics.learned import adding
from metrics.models import CustomMetric, MarkedLine
from metrics.runs.custom import save_combination
from metrics.runs.scores import finish_scoring, load_scores
from tests.evalsite.archive.conftest import archive_of, members_of, zipped
from tests.factories import make_judged_campaign, make_test_set
from tests.metrics.learned.endpoint import Endpoint, says
from tests.metrics.learned.test_runs import run

pytestmark = pytest.mark.django_db(transaction=True)

SYSTEMS = {
    "old": [f"Alter Spruch {n} im Text ." for n in range(1, 5)],
    "new": [f"😀 Satz {n} im Text ." for n in range(1, 5)],
}


@pytest.fixture
def study(monkeypatch):
    monkeypatch.setenv("PRIVATE_KEY_NAME", "private-key")
    test_set = make_test_set(systems=SYSTEMS)
    make_judged_campaign(test_set, [(n, "old", "new", "ann", n % 3 - 1) for n in range(1, 5)])
    set_glossary(test_set, File("terms.csv", b"en,de,avoid\nsentence,Satz,Spruch\n"))
    with Endpoint(lambda asked: says("No.") if asked.translation == SYSTEMS["new"][1] else None) as endpoint:
        settings = {"url": endpoint.url, "model": "stand-in", "key_env": "PRIVATE_KEY_NAME"}
        run(adding.add("judge", "llm", {**settings, "uses_references": True}), test_set)
    save_combination(test_set, "mix", ["judge", "checks"])
    return test_set


def report_of(campaign):
    finish_scoring(campaign.test_set)
    return json.loads(export([current_report(campaign)], "json"))


def marks(test_set):
    own = MarkedLine.objects.filter(metric__test_set=test_set).order_by("translation", "number")
    return list(own.values_list("translation__name", "number", "spans"))


def change_reference(test_set):
    changes.replace(test_set.translation_named("ref"), Text("ref", ["Anders ."] * 4))


def test_they_travel_without_the_endpoint_and_give_the_same_report(study):
    archive = archive_of(study)
    members = members_of(archive)
    assert json.loads(members["study.json"])["version"] == 4
    assert not [word for word in (b"127.0.0.1", b"private") if word in b"".join(members.values()).lower()]
    report, errors, metrics = report_of(study.campaigns.get()), marks(study), load_scores(study).metrics
    assert (report["scores"]["full"]["old"]["checks"], len(errors)) == (0, 7)
    terms = glossary_of(study).load().terms
    deletion.delete_test_set(study)
    assert not MarkedLine.objects.exists()

    copy = import_study(archive)
    assert report_of(copy.campaigns.get()) == report
    assert (marks(copy), load_scores(copy).metrics, glossary_of(copy).load().terms) == (
        errors,
        metrics,
        terms,
    )
    change_reference(copy)
    assert not load_scores(copy).states["old", "judge"].done


def test_errors_follow_a_system_that_is_renamed_replaced_or_removed(study):
    old, new = study.systems
    naming.rename_translation(old, "first")
    changes.replace(old, Text("first", ["Kurz .", *SYSTEMS["old"][1:]]), judgments=1)
    changes.remove(new, judgments=3)
    assert [mark[:2] for mark in marks(study)] == [("first", 2), ("first", 3), ("first", 4)]
    assert marks(import_study(archive_of(study), "copy")) == marks(study)

    change_reference(study)
    outdated = import_study(archive_of(study), "outdated")
    assert (marks(outdated), "mix" in load_scores(outdated).metrics) == ([], True)


def test_damage_is_refused_whole(study):
    members, errors = members_of(archive_of(study)), "metrics/1.errors.jsonl"
    for name, old, new, message in [
        ("metrics/1.jsonl", b'"new"', b'"old"', "line 2: the scores of “old” come twice"),
        (errors, b'"old"', b'"ref"', "line 1: judge has no scores for"),
        (errors, b'"segment":1', b'"segment":5', "no text for segment 5"),
        (errors, b'"segment":2', b'"segment":1', "comes twice"),
        (errors, b'"end":5', b'"end":500', "beyond the end"),
        (errors, b'"start":0', b'"start":9', "start before its end"),
        ("glossary.jsonl", b'"Satz"', b'"-"', "glossary.jsonl, line 1: allowed"),
        ("glossary.jsonl", members["glossary.jsonl"], b"", "no terms"),
        ("study.json", b'"signature": ""', b'"signature": "x"', "another kind"),
    ]:
        with pytest.raises(InputError, match=message):
            import_study(zipped(members | {name: members[name].replace(old, new)}), "copy")
    assert TestSet.including_unready.count() == 1


def test_an_earlier_archive_may_have_its_own_metric_called_checks():
    test_set = make_test_set()
    CustomMetric.objects.create(test_set=test_set, key="checks", parts=["bleu", "chrf"])
    finish_scoring(copy := import_study(archive_of(test_set), "copy"))
    assert list(load_scores(copy).metrics["checks"].leaves) == ["bleu", "chrf"]
