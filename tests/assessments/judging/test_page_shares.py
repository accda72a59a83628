"""Shares and the open link, as evaluators and the lead see them in a browser."""

import pytest
from playwright.sync_api import expect

from assessments.campaigns import plans
from tests.factories import log_in, make_test_set

from .browsing import stop_time, wait_saved
from .people import judgments_per_item, start_campaign

pytestmark = pytest.mark.django_db(transaction=True)


def test_three_people_in_turn_stop_where_told_and_the_lead_sees_it_end(live_server, page, admin_user):
    campaign = start_campaign(make_test_set(size=1), evaluators="3")
    stop_time(page)
    endings = ["#beyond", "#beyond", "[data-screen=finished]"]
    for person, ending in zip(campaign.evaluators.all(), endings, strict=True):
        page.goto(f"{live_server.url}/judge/{person.token}/")
        page.click("#start")
        for done in range(2):
            expect(page.locator("#counter")).to_have_text(f"{done} of 2")
            expect(page.locator("#beyond")).to_be_hidden()
            with page.expect_response("**/judging/*/"):
                page.keyboard.press("1")
        expect(page.locator(ending)).to_be_visible()
    assert judgments_per_item(campaign) == {2}

    log_in(page, live_server, admin_user)
    page.goto(live_server.url + campaign.get_absolute_url())
    expect(page.locator("#staffing")).to_contain_text("All the planned judgments are in")
    plans.set_state(campaign, "closed")
    page.clock.run_for(5000)
    expect(page.locator("#campaign-heading button")).to_have_text(["Reopen"])


def test_a_double_click_on_start_joins_once_and_the_link_leads_back(live_server, page):
    campaign = start_campaign(max_participants=1, quota=1, completion_code="C0DE")
    link = f"{live_server.url}/join/{campaign.open_token}/?participant=José O’Neil"
    page.goto(link)

    def lose_reply(route):
        """As a second click does: the first request is served, but its cookie never arrives."""
        cookies = page.context.cookies()
        assert route.fetch(max_redirects=0).status == 302
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        route.continue_()

    page.route("**/join/**", lose_reply, times=1)
    page.get_by_role("button", name="Start").dblclick()
    page.click("#start")
    expect(page.locator("#counter")).to_have_text("0 of 1")
    page.keyboard.press("1")
    wait_saved(page, "1 of 1")
    plans.set_state(campaign, "paused")
    page.goto(link)
    expect(page.locator("#code")).to_be_visible()
    assert [one.name for one in campaign.evaluators.exclude(participant="")] == ["José O’Neil"]
