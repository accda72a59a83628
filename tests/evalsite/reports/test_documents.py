"""The report takes documents whole."""

import pytest

from .studies import findings_of, make_study, report_of

pytestmark = pytest.mark.django_db


def study_in(documents):
    """Of 40 segments, a wins the first 28 and b the others."""
    judgments = [(n, "a", "b", "Ann", 1 if n <= 28 else -1) for n in range(1, 41)]
    names = [f"doc{at * documents // 40}" for at in range(40)]
    return make_study(names="ab", judgments=judgments, documents=names)


def test_winning_seven_documents_of_ten_settles_nothing():
    report = report_of(study_in(10))
    assert report["pairs"][0]["test"]["p"] == pytest.approx(0.34375)
    assert (report["winner"], report["settings"]["unit"]) == (None, "document")
    assert "resamples of the documents" in report["methods"]


def test_an_open_pair_needs_other_documents_and_not_more_of_the_same():
    assert "new segments from other documents" in findings_of(study_in(10))


def test_with_a_few_documents_the_result_holds_for_those_alone():
    campaign = study_in(9)
    assert report_of(campaign)["winner"] == "a"
    assert "This holds for these 9 documents only." in findings_of(campaign)


def test_one_document_is_no_different_from_none():
    campaign = study_in(1)
    assert report_of(campaign)["winner"] == "a"
    assert "holds for" not in findings_of(campaign)
