import pytest

from .studies import make_study


@pytest.fixture
def study(lead):
    return make_study(lead, domains=["news", "chat"] * 20)
