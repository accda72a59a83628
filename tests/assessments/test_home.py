import pytest
from django.urls import reverse
from lxml import html
from playwright.sync_api import expect

from assessments.models import Campaign, TestSet
from tests.factories import accessibility_violations, log_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def many(lead):
    """120 of each, with every campaign on the oldest test set."""
    test_sets = TestSet.objects.bulk_create(
        TestSet(name=f"Übung {n}.", owner=lead, ready=True, segment_count=1) for n in range(120)
    )
    Campaign.objects.bulk_create(
        Campaign(name=f"round {n}.", test_set=test_sets[0], owner=lead) for n in range(120)
    )
    return test_sets[0]


def names(client, query, section):
    return html.fromstring(client.get(f"/?{query}").text).xpath(f"//*[@id='{section}']//tbody//th//a/text()")


@pytest.mark.parametrize(("section", "word"), [("campaigns", "round"), ("test-sets", "Übung")])
def test_the_pages_hold_everything_once(many, lead_client, section, word):
    pages = [names(lead_client, f"{section.replace('-', '_')}_page={n}", section) for n in (1, 2, 3)]
    assert [len(page) for page in pages] == [50, 50, 20]
    assert [name for page in pages for name in page] == [f"{word} {n}." for n in reversed(range(120))]


def test_a_search_or_a_tick_shows_only_ones_own(many, lead_client):
    other = Campaign.objects.create(name="another's round 7.", test_set=many)
    assert names(lead_client, f"q=ROUND 7.&campaign={other.pk}", "campaigns") == ["round 7."]
    assert names(lead_client, "q=übung 7.%00&test_sets_page=x", "test-sets") == ["Übung 7."]


def test_a_test_set_names_its_newest_campaigns_and_leads_to_the_rest(many, lead_client):
    page = html.fromstring(lead_client.get(reverse("test_set", args=[many.pk])).text)
    assert len(page.xpath("//a[starts-with(., 'round')]")) == 10
    assert "1 to 50 of 120" in lead_client.get(page.xpath("//a[.='find all 120']/@href")[0]).text


def test_campaigns_from_different_pages_go_into_one_report(many, lead, page, live_server):
    log_in(page, live_server, lead)
    page.goto(live_server.url)
    page.get_by_label("Tick round 119.").check()
    page.get_by_label("Pages of campaigns").get_by_role("button", name="Next").click()
    page.get_by_label("Tick round 60.").check()
    page.get_by_role("searchbox").fill("round 3.")
    page.get_by_role("searchbox").press("Enter")
    page.get_by_label("Tick round 3.").check()
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Report on the ticked ones together").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Report: round 119., round 60., round 3.")
