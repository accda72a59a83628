import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from metrics.scoring import Scorer
from metrics.scoring.measuring import usable_cores

pytest_plugins = ["tests.no_skips", "tests.real_models", "tests.servers"]
pytest.register_assert_rewrite("tests.faults.study")

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a server or a browser."""
    return min(usable_cores() + 1, 8)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Tests that mostly wait go first, while others fill the cores. At the end they would wait alone."""
    items.sort(key=lambda item: (item.path.parent.name != "faults", item.path.name != "test_services.py"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    if session.config.pluginmanager.has_plugin("dsession"):
        # Fills numba's cache while the workers collect, or each of them would compile for itself.
        Scorer([["a"]], "en", ["bleu", "ter"]).score(["a"])
    gc.freeze()  # Each full collection would walk every imported library.


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        launcher = Path(__file__).with_name("chromium.sh")
        yield playwright.chromium.launch(executable_path=launcher, env=os.environ | {"CHROMIUM": path})


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies or storage. Takes Playwright's context options."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def lead(django_user_model):
    return django_user_model.objects.create_user("lead")


@pytest.fixture
def lead_client(client, lead):
    client.force_login(lead)
    return client
