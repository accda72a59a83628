import pytest
from playwright.sync_api import expect

from .people import start_campaign


@pytest.fixture
def begin(live_server, page):
    def open_link(campaign=None, on=page, **values):
        campaign = campaign or start_campaign(**values)
        on.goto(f"{live_server.url}/judge/{campaign.evaluators.order_by('pk')[0].token}/")
        expect(on.locator("#start")).to_be_visible()
        on.keyboard.press("Enter")
        expect(on.locator("#left")).to_be_visible()
        return campaign

    return open_link
