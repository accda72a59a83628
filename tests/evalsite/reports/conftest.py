import pytest

from tests.snapshots import built_once

from .studies import make_study


@pytest.fixture
def study(lead):
    return usual_study(lead)


@built_once
def usual_study(lead):
    return make_study(lead, domains=["news", "chat"] * 20)
