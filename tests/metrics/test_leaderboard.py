import numpy as np
import pytest
from django.urls import reverse

from assessments.models import TestSet
from metrics.results.leaderboard import leaderboard
from metrics.runs.custom import save_combination, save_scores
from metrics.runs.scores import current_plan, finish_scoring, scores_of
from metrics.scoring.significance import compare_scores
from tests.factories import make_test_set
from tests.metrics.studies import damaged, sentences

pytestmark = pytest.mark.django_db

REFERENCE = sentences(120)
DOCUMENTS = [f"d{at // 10}" for at in range(120)]
RISING = np.arange(120.0)


@pytest.fixture
def test_set(lead):
    systems = dict.fromkeys(["base", "copy"], damaged(REFERENCE, 0.3)) | {"new": damaged(REFERENCE, 0.2, 2)}
    domains = ["news"] * 30 + ["web"] * 90
    return make_test_set(
        systems=systems, references={"ref": REFERENCE}, documents=DOCUMENTS, domains=domains, owner=lead
    )


def outside(test_set, domain="", key="x", **scores):
    save_scores(test_set, "x", scores)
    save_combination(test_set, "mix", ["x", "chrf"], weights=[2, 1])
    finish_scoring(test_set)
    return {name: cell.estimate for name, cell in leaderboard(test_set, "", domain).cells[key].items()}


def only(kept, scores=RISING):
    return np.where(kept, scores, np.nan)


def page(client, test_set, **query):
    return client.get(reverse("test_set", args=[test_set.pk]), query).text


def test_a_combination_is_uneven_only_among_the_systems_that_it_scores(test_set):
    save_scores(test_set, "x", {"base": RISING, "copy": RISING, "new": only(RISING < 50)})
    save_scores(test_set, "y", {"base": RISING, "copy": RISING})
    save_combination(test_set, "whole", ["x", "y"])
    save_combination(test_set, "mix", ["x", "chrf"])
    finish_scoring(test_set)
    assert leaderboard(test_set).uneven == {"x", "mix"}


def test_a_lead_in_a_few_documents_is_no_win(test_set, lead_client):
    gaps = np.repeat([1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1], 10)
    found = outside(test_set, base=RISING, copy=RISING, new=RISING + gaps)
    assert (found["new"].unit, found["new"].verdict, found["copy"].p) == ("document", "", 1)
    assert "bootstrap over documents" in page(lead_client, test_set)


def test_the_site_and_the_command_agree(test_set):
    finish_scoring(test_set)
    plan = current_plan(test_set)
    scores = scores_of(plan, [system.name for system in plan.systems], ["bleu"])
    expected = compare_scores(scores, "base", DOCUMENTS)["bleu"]
    assert {name: cell.estimate for name, cell in leaderboard(test_set).cells["bleu"].items()} == expected


def test_a_domain_of_few_documents_speaks_only_for_them(test_set, lead_client):
    finish_scoring(test_set)
    text = page(lead_client, test_set, domain="news")
    assert "bootstrap over segments" in text
    assert "hold for these 3 documents only" in text


@pytest.mark.parametrize("key", ["x", "mix"])
@pytest.mark.parametrize(
    ("kept", "domain", "expected"),
    [
        (RISING >= 20, "", (100, "document", 0)),
        (RISING >= 80, "", (40, "segment", 4)),
        (RISING % 10 == 0, "", (12, "segment", 0)),
        (RISING < 60, "web", (30, "segment", 3)),
    ],
)
def test_equal_scores_are_equal_whatever_one_system_lacks(test_set, key, kept, domain, expected):
    found = outside(test_set, domain, key, base=RISING, copy=only(kept))
    copy = found["copy"]
    assert copy.score != found["base"].score
    assert (copy.difference, copy.p, copy.verdict) == (0, 1, "")
    assert (copy.shared_segments, copy.unit, copy.holds_for_documents) == expected


def test_as_many_segments_need_not_be_the_same_ones(test_set, lead_client):
    scores = {"base": only(RISING < 60), "copy": only(RISING >= 60), "new": only(RISING % 2, RISING - 1)}
    found = outside(test_set, **scores)
    assert (found["copy"].difference, found["copy"].p) == (None, None)
    assert (found["new"].difference, found["new"].verdict) == (pytest.approx(-1), "worse")
    text = page(lead_client, test_set, metric="x")
    assert "no shared segment" in text
    assert "x results for base, copy, new rest on under 10 documents" in text
    assert "on 30 shared segments</small> <small>tested by segment" in text


def test_scores_from_before_a_test_set_grew_are_compared_on_what_they_cover(test_set):
    TestSet.objects.update(has_texts=False)
    test_set.refresh_from_db()
    outside(test_set, base=RISING)
    TestSet.objects.update(segment_count=150)
    test_set.refresh_from_db()
    copy = outside(test_set, copy=np.arange(150))["copy"]
    assert (copy.shared_segments, copy.p) == (120, 1)
