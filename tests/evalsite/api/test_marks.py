"""What the checks flag and what an LLM judge marks, on the pages and in the API."""

import pytest
from django.urls import reverse
from lxml import html

from assessments.formats.files import File
from assessments.texts.glossaries import set_glossary
from metrics.models import CustomMetric, MarkedLine
from metrics.runs.custom import save_scores
from metrics.runs.scores import finish_scoring
from tests.evalsite.reports.studies import report_of
from tests.factories import make_judged_campaign, make_rated_campaign, make_test_set

pytestmark = pytest.mark.django_db

SOURCE = [f"The <i>parcel</i> weighs {n}7 kilos and will arrive with the post." for n in range(1, 7)]
GOOD = [f"Das <i>Paket</i> wiegt {n}7 Kilo und kommt bald mit der Post." for n in range(1, 7)]
BAD = [GOOD[0], "", "", GOOD[3].replace("47", "48"), "", GOOD[5]]
SPANS = [{"start": 4, "end": 16, "severity": "major", "category": "<b>Style"}]


@pytest.fixture
def test_set(lead):
    options = {"source": SOURCE, "references": {}, "domains": ["news", "chat"] * 3, "owner": lead}
    found = make_test_set(systems={"good": GOOD, "a&b": BAD}, **options)
    finish_scoring(found)
    return found


def page_at(client, url, **query):
    response = client.get(url, query or None)
    assert response.status_code == 200
    return html.fromstring(response.content.decode())


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("", {"any": [2, 3, 4, 5], "empty": [2, 3, 5], "numbers": [4]}),
        ("news", {"any": [3, 5], "empty": [3, 5]}),
    ],
)
def test_each_count_opens_exactly_its_segments(test_set, lead_client, api, domain, expected):
    board = page_at(lead_client, test_set.get_absolute_url(), domain=domain)
    assert [head.text_content().strip() for head in board.xpath("//th[@aria-sort]")] == ["Checks"]
    links = {link.get("href").rpartition("=")[2]: link for link in board.xpath("//*[@id='checks']//td/a")}
    assert links.keys() == expected.keys()
    within = f"&domain={domain}" * bool(domain)
    counts = api("GET", f"test-sets/{test_set.pk}/scores/?metric=checks{within}")["systems"]["a&b"]["checks"]
    assert counts["details"]["counts"]["empty"] == len(expected["empty"])
    for check, numbers in expected.items():
        assert links[check].text == str(len(numbers))
        shown = page_at(lead_client, links[check].get("href")).xpath("//article/@id")
        assert shown == [f"segment-{number}" for number in numbers]
        rows = api.every(f"test-sets/{test_set.pk}/flags/?system=a%26b&check={check}{within}&limit=2")
        assert [row["segment"] for row in rows] == numbers


def test_a_flag_has_its_places_and_its_reason(test_set, lead_client, api):
    page = page_at(
        lead_client, reverse("test_set_segments", args=[test_set.pk]), first="a&b", check="numbers"
    )
    assert page.xpath("//article//mark/text()") == ["47", "48"]
    ((flag,),) = (
        row["flags"] for row in api.every(f"test-sets/{test_set.pk}/flags/?system=a%26b&check=numbers")
    )
    start = SOURCE[3].index("47")
    assert flag["in_source"] == [{"start": start, "end": start + 2, "words": "47"}]
    assert flag["reason"] in page.text_content()


def test_terms_are_counted_once_there_is_a_glossary_and_say_what_it_wants(test_set, lead_client):
    assert not page_at(lead_client, test_set.get_absolute_url()).xpath("//th[.='Terms']")
    set_glossary(test_set, File("terms.csv", b"en,de\nparcel,Sendung\n"))
    finish_scoring(test_set)
    links = page_at(lead_client, test_set.get_absolute_url()).xpath("//td/a[contains(@href, 'check=terms')]")
    assert [link.text for link in links] == ["6", "3"]
    (first, *_) = page_at(lead_client, links[0].get("href")).xpath("//article")
    assert first.xpath(".//mark/text()") == ["parcel"]
    assert "“parcel” is “Sendung”." in first.text_content()


def test_segments_that_are_not_yet_checked_do_not_pass_for_clean(lead, lead_client, api):
    pk = make_test_set(owner=lead).pk
    assert api.refused(409, "GET", f"test-sets/{pk}/flags/?system=alpha")["code"] == "not_checked"
    page = page_at(lead_client, reverse("test_set_segments", args=[pk]), check="any")
    assert "alpha has no Checks" in page.text_content()


@pytest.mark.parametrize("rated", [False, True])
def test_a_models_errors_stand_beside_the_peoples_and_count_nowhere(test_set, lead, lead_client, api, rated):
    if rated:
        campaign = make_rated_campaign(test_set, [(1, "good", "Ann", 90), (1, "a&b", "Ann", 60)], owner=lead)
    else:
        campaign = make_judged_campaign(test_set, [(1, "good", "a&b", "Ann", 1)], owner=lead)
    save_scores(test_set, "judge", {"good": [71] * 6})
    finish_scoring(test_set)
    before, metric = report_of(campaign), CustomMetric.objects.get()
    MarkedLine.objects.create(metric=metric, translation=test_set.systems[0], number=1, spans=SPANS)
    campaign.test_set.outdate_reports()
    assert report_of(campaign) == before

    pages = reverse("test_set_segments", args=[test_set.pk]), f"/campaigns/{campaign.pk}/report/sentences/"
    for url in pages:
        (box,) = page_at(lead_client, url).find_class("automatic")
        assert "model-labelled judge gives 71" in box.text_content()
        assert box.xpath(".//mark[@class='major']/text()") == ["<i>Paket</i>", "major"]
        assert "<b>Style" in box.text_content()
    said = [{"metric": "judge", "score": 71, "spans": SPANS}]
    (card,) = api.every(f"campaigns/{campaign.pk}/report/sentences/")
    assert {side["system"]: side.get("model_errors") for side in card["sides"]} == {"good": said, "a&b": None}
    listed = f"test-sets/{test_set.pk}/model-errors/?system=good"
    assert [(row["segment"], row["model_errors"]) for row in api.every(listed)] == [(1, said)]

    CustomMetric.objects.update(uses_references=True)  # Its scores are then of other references.
    assert api.every(listed) == []
    assert not page_at(lead_client, pages[0]).find_class("automatic")


def test_a_reports_sentences_say_which_check_failed(test_set, lead, lead_client, api):
    campaign = make_judged_campaign(test_set, [(2, "good", "a&b", "Ann", 1)], owner=lead)
    (box,) = page_at(lead_client, f"/campaigns/{campaign.pk}/report/sentences/").find_class("automatic")
    (card,) = api.every(f"campaigns/{campaign.pk}/report/sentences/")
    (flag,) = (flag for side in card["sides"] for flag in side.get("flags", []))
    assert flag["check"] == "empty"
    assert flag["reason"] in box.text_content()
