import contextlib
import os
import resource

import psutil
import pytest
from playwright.sync_api import expect

from tests.faults.study import start_campaign, stored_verdicts
from tests.services import wait_until

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")


def limit_file_size(pid, size):
    """With 0, every write of the process and its children fails, as on a full disk."""
    parent = psutil.Process(pid)
    for process in [parent, *parent.children()]:
        with contextlib.suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_verdict_that_the_disk_refuses_is_shown_as_not_saved_and_sent_later(idle_site, page, request):
    site = idle_site
    postgres = request.getfixturevalue("postgres") if os.environ.get("EVALSITE_DATABASE_URL") else None
    evaluator, token = start_campaign(site, size=20, evaluators=2).popitem()
    site.start("--no-worker")
    page.goto(f"{site.url}/judge/{token}/")
    page.get_by_role("button", name="Start").click()
    segment, winner = int(page.inner_text("#source").split()[1]), page.inner_text("#left").split()[0]

    limit_file_size(postgres.pid if postgres else site.server.pid, 0)
    page.keyboard.press("1")
    expect(page.locator("#status")).to_contain_text("Not saved", timeout=30_000)
    if postgres:  # It shuts down when it cannot write its log.
        wait_until(lambda: not postgres.pid, "PostgreSQL to give up")
        postgres.start()
    else:
        assert stored_verdicts(site) == []
        limit_file_size(site.server.pid, resource.RLIM_INFINITY)

    expect(page.locator("#status")).to_have_text("Saved", timeout=60_000)
    assert stored_verdicts(site) == [(evaluator, segment, winner)]
