import pytest

from metrics.learned import adding
from tests.metrics.learned.endpoint import Endpoint


@pytest.fixture
def endpoint():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture
def judge(endpoint):
    return adding.add("judge", "llm", {"url": endpoint.url, "model": "stand-in"})
