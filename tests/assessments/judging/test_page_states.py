"""The judging page tells the truth about the campaign and the link, and a preview leaves no trace."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from assessments.campaigns import evaluators, plans
from assessments.models import Judgment, Showing
from tests.factories import accessibility_violations, log_in, make_test_set

from .browsing import add_practice, choices, stop_time, wait_saved
from .people import people_of, start_campaign

pytestmark = pytest.mark.django_db(transaction=True)
POLL_MS = 15_000


def test_a_closed_campaign_says_so_and_goes_on_when_reopened(begin, page):
    stop_time(page)
    campaign = begin()
    page.keyboard.press("1")
    wait_saved(page, "1 of 30")
    plans.set_state(campaign, "closed")
    page.keyboard.press("3")
    for _ in range(2):
        expect(page.get_by_role("heading", name="The study is closed")).to_be_visible()
        expect(page.locator("#late")).to_contain_text("do not count in the closed study: 1")
        expect(page.locator("#counter")).to_have_text("1 judged")
        expect(page.locator("#status")).to_be_empty()
        page.reload()
    expect(page.locator("#late")).to_be_visible()
    plans.set_state(campaign, "open")
    page.clock.run_for(POLL_MS)
    wait_saved(page, "2 of 30")
    expect(page.locator("#late")).to_be_hidden()
    assert Judgment.objects.counted().count() == 2


def test_an_idle_page_notices_a_pause_and_keeps_its_draft(begin, page):
    stop_time(page)
    campaign = begin()
    page.keyboard.type("cyear")
    seen = list(campaign.evaluators.values_list("last_seen"))
    with page.expect_response("**/state/") as asked:
        page.clock.run_for(POLL_MS)
    asked.value.finished()
    assert list(campaign.evaluators.values_list("last_seen")) == seen  # Or idle pairs would be held for good.
    for state, shown in [("paused", "[data-screen=paused]"), ("open", "#comment")]:
        plans.set_state(campaign, state)
        page.clock.run_for(2 * POLL_MS)
        expect(page.locator(shown)).to_be_visible()
    page.keyboard.type("2013\n1")
    page.clock.run_for(600)
    wait_saved(page, "1 of 30")
    assert Judgment.objects.get().comment == "year 2013"


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_a_finished_worker_still_sees_the_code(begin, page, state):
    campaign = begin(quota=1, completion_code="C0DE")
    page.keyboard.press("1")
    expect(page.locator("#code")).to_be_visible()
    plans.set_state(campaign, state)
    page.reload()
    expect(page.locator("#code")).to_be_visible()


def test_the_last_pair_in_hand_does_not_pass_for_the_last_of_all(begin, page):
    begin(adaptive=True)
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.type("22222")
    expect(page.get_by_text("One moment")).to_be_visible()
    expect(page.locator("#counter")).to_have_text("5 judged")


def test_a_replaced_link_keeps_unsent_answers_for_the_new_one(begin, page, live_server):
    evaluator = begin().evaluators.order_by("pk")[0]
    evaluators.reissue(evaluator)
    page.keyboard.press("3")
    expect(page.get_by_text("Open the new link here")).to_be_visible()
    expect(page.locator("#status")).to_be_empty()
    page.goto(f"{live_server.url}/judge/{evaluator.token}/")
    wait_saved(page, "1 of 30")
    assert choices() == ["right"]


def test_a_correction_leaves_alone_what_another_device_changed(begin, page):
    stop_time(page)
    person = people_of(begin())[0]
    pair = person.pairs()[0]
    page.keyboard.press("1")
    wait_saved(page, "1 of 30")
    for elsewhere, keys, stored in [
        (("tied", ""), "codd\n", ("tied", "odd")),
        (("tied", "very odd"), "3", ("right", "very odd")),
    ]:
        person.put(pair, elsewhere[0], comment=elsewhere[1])
        page.context.set_offline(True)
        page.keyboard.press("ArrowLeft")
        page.keyboard.type(keys)
        page.clock.run_for(600)
        page.keyboard.press("ArrowRight")
        expect(page.locator("#status")).to_have_text("Offline: not saved yet")
        page.context.set_offline(False)
        wait_saved(page, "1 of 30")
        assert (*choices(), Judgment.objects.get().comment) == stored


def test_a_preview_is_the_real_page_and_leaves_no_trace(page, live_server, lead, lead_client):
    test_set = make_test_set(size=2, systems=("alpha", "beta"))
    options = {"instructions": "Mind the **tone**.", "show_context": True, "prompt": "both"}
    campaign = add_practice(start_campaign(test_set, owner=lead, **options))
    with CaptureQueriesContext(connection) as queries:
        lead_client.get(f"/campaigns/{campaign.pk}/preview/")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}

    log_in(page, live_server, lead)
    page.goto(live_server.url + campaign.get_absolute_url())
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Preview").click()
    preview = opened.value
    expect(preview.get_by_text("Mind the tone.")).to_be_visible()
    preview.keyboard.press("Enter")
    expect(preview.locator("#counter")).to_have_text("Practice")
    preview.keyboard.type("2\nd")
    expect(preview.locator("#neighbours > div")).to_have_count(2)
    preview.keyboard.press("Escape")
    expect(preview.locator("#reference")).to_contain_text("Das ist Satz")
    expect(preview.get_by_text("This is a preview")).to_be_visible()
    assert accessibility_violations(preview) == []
    preview.keyboard.type("13")
    expect(preview.get_by_text("The preview ends here.")).to_be_visible()
    assert preview.evaluate("Object.keys(localStorage)") == []
    assert not Showing.objects.exists()


def test_the_lead_reads_comments_that_are_in_no_result(lead, lead_client):
    campaign = start_campaign(make_test_set(size=25), owner=lead, check_rate=25, repeat_rate=25)
    person = people_of(campaign)[0]
    person.put(person.pairs()[0], skip="cut off", comment="<b>half</b>", reasons=["style"])
    answered = person.judge(comment="noted")
    pages = "".join(lead_client.get(f"/campaigns/{campaign.pk}/comments/?page={n}").text for n in (1, 2))
    assert pages.count(">noted<") == len(answered)
    for words in ("Repeat", "Automatic check", "cut off", "&lt;b&gt;half", "style"):
        assert words in pages


def test_a_closed_campaign_refuses_a_changed_comment():
    campaign = start_campaign()
    person = people_of(campaign)[0]
    [pair] = person.judge(lambda pair: "left", limit=1, comment="first")
    plans.set_state(campaign, "closed")
    assert person.put(pair, "left", comment="first").status_code == 200
    assert person.put(pair, "left", comment="second").json()["error"]["code"] == "closed"
    assert person.get(f"{pair['id']}/stored/").json()["stored"]["comment"] == "first"
