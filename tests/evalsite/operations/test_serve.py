import re
import signal

import psutil
import pytest

from tests.servers import site_on_this_setup
from tests.services import wait_until


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_server(site, how):
    wait_until(lambda: site.health()["workers"], "the worker")
    children = psutil.Process(site.server.pid).children(recursive=True)
    assert site.worker() in children
    assert site.stop(how) == (0 if how == signal.SIGINT else -how)
    wait_until(lambda: not any(map(is_running, children)), "every child to end", 10)
    assert "Traceback" not in site.log


def test_a_dead_worker_is_replaced(site):
    first = site.worker()
    first.kill()
    wait_until(lambda: len(re.findall("Started the worker", site.log)) == 2, "another worker")
    assert is_running(site.worker())
    assert "The worker ended with status -9" in site.log


def test_a_port_in_use_is_refused_and_not_shared(idle_site, migrated_site, tmp_path):
    site = idle_site.start_small()
    with site_on_this_setup(tmp_path / "other", migrated_site) as other:
        refusal = other.attempt("serve", "--bind", f"127.0.0.1:{site.port}")
    assert refusal.returncode == 1
    assert refusal.stderr.startswith(f"Error: Cannot listen on 127.0.0.1:{site.port}")


def test_later_commands_link_to_the_address_that_was_served(idle_site):
    del idle_site.environment["EVALSITE_URL"]
    idle_site.start_small()
    assert idle_site.run("create_account", "lead").startswith(idle_site.url + "/password/")


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
