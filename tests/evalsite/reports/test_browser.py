import pytest
from playwright.sync_api import expect

from assessments import jobs
from assessments.formats.files import File
from assessments.imports.importing import import_judgments
from assessments.models import Campaign
from evalsite.reports import store
from evalsite.reports.layout import sections
from tests.factories import accessibility_violations, log_in

from .studies import make_study, noisy_judgments

pytestmark = pytest.mark.django_db(transaction=True)


def tab(page, name):
    return page.get_by_role("navigation", name="Sections").get_by_role("link", name=name)


def test_a_lead_reads_the_report_and_drills_into_it(page, live_server, lead, study, monkeypatch):
    monkeypatch.setattr(sections, "ROWS_AT_ONCE", 20)
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    log_in(page, live_server, lead)
    page.goto(f"{live_server.url}/campaigns/{study.pk}/report/")
    expect(page.locator(".answer.winner")).to_contain_text("alpha is the best system")
    assert accessibility_violations(page) == []
    page.get_by_label("Domain").select_option("chat")
    page.get_by_role("button", name="Apply").click()

    page.get_by_role("link", name="Can the evaluators be relied on?").click()
    page.get_by_role("button", name="Leave out: Bob").click()
    expect(page.locator(".study")).to_contain_text("judgments left out")
    page.get_by_role("button", name="Count again: Bob").click()
    expect(page.locator(".study")).to_contain_text("120 judgments")

    tab(page, "Metrics").click()
    expect(page.locator("#metrics h3").first).to_have_text("Coincidence with the people")
    paper, calibrated = (
        page.locator(f".part-cross-tables{end}").bounding_box() for end in ("", "-calibrated")
    )
    assert paper["y"] == calibrated["y"]
    page.get_by_text("Cross-tables for each pair").click()
    rows = page.locator(".table-cross-tables-by-pair tbody tr")
    expect(rows).to_have_count(20)
    page.get_by_role("button", name="3", exact=True).click()
    expect(rows).to_have_count(14)
    page.get_by_role("button", name="2", exact=True).click()
    expect(page.get_by_text("Rows 21 to 40 of 54")).to_be_visible()
    assert accessibility_violations(page) == []

    tab(page, "Findings").click()
    expect(page.locator("#findings")).to_contain_text("120 judgments")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Evaluators against each other").click()
    expect(page.locator("article h2").first).to_contain_text("chat")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert accessibility_violations(page) == []
    assert problems == []


def test_an_open_page_fills_in_and_notices_a_new_judgment(page, live_server, lead, study, monkeypatch):
    monkeypatch.setattr(store, "QUICK", 0)
    log_in(page, live_server, lead)
    page.goto(f"{live_server.url}/campaigns/{study.pk}/report/systems/")
    expect(page.get_by_text("The report is being computed")).to_be_visible()
    jobs.run_pending()
    expect(page.locator(".study")).to_contain_text("240 judgments", timeout=20_000)

    new = File("new.csv", b"segment,system1,system2,evaluator,verdict\n1,alpha,beta,Dee,tied\n")
    import_judgments(study, new, study.test_set, lead)
    update = page.get_by_role("link", name="Update the report")
    expect(update).to_be_visible()
    page.evaluate("scrollTo(0, 400)")
    tab(page, "Evaluators").click(timeout=5000)
    expect(page.locator(".study")).to_contain_text("240 judgments")
    update.click()
    expect(page.get_by_text("The figures below are out of date")).to_be_visible()
    jobs.run_pending()
    expect(page.locator(".study")).to_contain_text("241 judgments", timeout=20_000)
    expect(page.get_by_text("out of date")).to_have_count(0)
    expect(page.locator("#evaluators")).to_contain_text("Dee")


@pytest.mark.parametrize("systems", [2, 15])
def test_the_first_screen_holds_three_answers_and_their_pictures(page, live_server, lead, systems):
    names = [f"system-number-{n}" for n in range(systems)]
    campaign = make_study(lead, names, noisy_judgments(names, size=30))
    store.current_report(campaign)
    log_in(page, live_server, lead)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{live_server.url}/campaigns/{campaign.pk}/report/")
    expect(page.locator(".answer:has(.picture)")).to_have_count(3)
    expect(page.locator(".answers")).to_be_in_viewport(ratio=1)
    assert accessibility_violations(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_anchor_leads_to_its_page(page, live_server, lead, study):
    log_in(page, live_server, lead)
    for anchor, shown in (("metrics", "#metrics"), ("share", "#export"), ("findings", "#findings")):
        page.goto(f"{live_server.url}/campaigns/{study.pk}/report/?domain=chat#{anchor}")
        expect(page.locator(shown)).to_be_visible()
        expect(page.get_by_role("combobox")).to_have_value("chat")


def test_open_pages_ask_for_the_login_once_it_has_ended(page, live_server, lead, study):
    Campaign.objects.update(state=Campaign.State.OPEN)
    log_in(page, live_server, lead)
    paths = {page.context.new_page(): f"/campaigns/{study.pk}/{end}" for end in ("report/systems/", "")}
    for other, path in paths.items():
        other.goto(live_server.url + path)
    page.goto(live_server.url)
    page.get_by_role("button", name="Log out").click()
    for other, path in paths.items():
        expect(other).to_have_url(f"{live_server.url}/login/?next={path}", timeout=20_000)


def test_on_a_phone_the_open_tab_stays_in_view_as_the_page_fills_in(
    page, live_server, lead, study, monkeypatch
):
    monkeypatch.setattr(store, "QUICK", 0)
    log_in(page, live_server, lead)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{live_server.url}/campaigns/{study.pk}/report/methods/")
    jobs.run_pending()
    expect(page.locator("#methods")).to_be_visible(timeout=20_000)
    expect(tab(page, "Methods")).to_be_in_viewport()
