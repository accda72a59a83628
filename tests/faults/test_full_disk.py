import resource
from contextlib import contextmanager

import psutil
import psycopg
import pytest
from playwright.sync_api import expect

from tests.faults.study import start_campaign, stored_verdicts

REFUSE_JUDGMENTS = """
    CREATE FUNCTION no_space() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;
    CREATE TRIGGER no_space BEFORE INSERT ON assessments_judgment EXECUTE FUNCTION no_space()"""


@contextmanager
def full_disk(site):
    """SQLite's processes may write to no file; PostgreSQL answers with its error for a full disk."""
    if url := site.environment.get("EVALSITE_DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(REFUSE_JUDGMENTS)
            yield
            database.execute("DROP FUNCTION no_space CASCADE")
    else:
        limit_file_size(site, 0)
        yield
        limit_file_size(site, resource.RLIM_INFINITY)


def limit_file_size(site, size):
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux's prlimit")
    for process in psutil.Process(site.server.pid).children():
        process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_verdict_that_the_disk_refuses_is_shown_as_not_saved_and_sent_later(idle_site, page):
    site = idle_site
    evaluator, token = start_campaign(site, size=20, evaluators=2).popitem()
    site.start_small()
    page.goto(f"{site.url}/judge/{token}/")
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#source:not(:empty)")
    segment, winner = int(page.inner_text("#source").split()[1]), page.inner_text("#left").split()[0]

    with full_disk(site):
        page.keyboard.press("1")
        expect(page.locator("#status")).to_contain_text("Not saved", timeout=30_000)
        assert stored_verdicts(site) == []

    expect(page.locator("#status")).to_have_text("Saved", timeout=60_000)
    assert stored_verdicts(site) == [(evaluator, segment, winner)]
