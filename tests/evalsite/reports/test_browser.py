import pytest
from playwright.sync_api import expect

from assessments import jobs
from assessments.formats.files import File
from assessments.importing.judgments import import_judgments
from evalsite.reports import store
from tests.factories import accessibility_violations, log_in

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_lead_reads_the_report_and_drills_into_it(page, live_server, lead, study):
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    log_in(page, live_server, lead)
    page.goto(f"{live_server.url}/campaigns/{study.pk}/report/")
    expect(page.locator(".findings .winner")).to_contain_text("alpha is the best system")
    page.get_by_text("Cross-tables for each pair").click()
    expect(page.locator(".table-cross-tables-by-pair tbody tr")).to_have_count(45)
    assert accessibility_violations(page) == []

    page.get_by_role("button", name="Leave out: Bob").click()
    expect(page.locator(".notes")).to_contain_text("Bob is left out")
    page.get_by_role("button", name="Count again: Bob").click()
    page.get_by_label("Domain").select_option("chat")
    page.get_by_role("button", name="Apply").click()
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
    page.goto(f"{live_server.url}/campaigns/{study.pk}/report/")
    expect(page.get_by_text("The report is being computed")).to_be_visible()
    jobs.run_pending()
    expect(page.locator("#findings")).to_contain_text("240 judgments", timeout=20_000)

    new = File("new.csv", b"segment,system1,system2,evaluator,verdict\n1,alpha,beta,Dee,tied\n")
    import_judgments(study, new, study.test_set, lead)
    page.get_by_role("link", name="Update the report").click()
    expect(page.get_by_text("The figures below are out of date")).to_be_visible()
    jobs.run_pending()
    expect(page.locator("#findings")).to_contain_text("241 judgments", timeout=20_000)
    expect(page.get_by_text("out of date")).to_have_count(0)
