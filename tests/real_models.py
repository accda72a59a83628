"""Tests marked `real_models` run with --real-models, and then no others do."""

import os

import pytest

REASON = "installs and runs a real model, which takes minutes and gigabytes: `make test-models` runs it"


def pytest_addoption(parser):
    parser.addoption("--real-models", action="store_true", help="run only the tests that need a real model")


def pytest_configure(config):
    config.addinivalue_line("markers", f"real_models: {REASON}")
    if config.option.real_models:
        config.option.markexpr = "real_models"
    elif os.environ.get("EVALSITE_NO_SKIPS"):  # CI gives them a run of their own.
        config.option.markexpr = "not real_models"


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("real_models") and not item.config.option.real_models:
        pytest.skip(REASON)


@pytest.fixture(scope="session")
def environments(pytestconfig):
    """A folder for `Host` that outlasts the run, so that each environment is built once."""
    return pytestconfig.cache.mkdir("environments")
