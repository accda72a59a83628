from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from assessments.models import RateCount
from assessments.ratelimit import Limit, client_address, forget_expired

LIMIT = Limit("knock", 3, timedelta(minutes=1))


def test_each_client_has_its_own_allowance(db):
    assert [LIMIT.allow("a") for _ in range(5)] == [True, True, True, False, False]
    assert LIMIT.allow("b")


def test_the_allowance_returns_with_the_next_window(db):
    for client in "aaaab":
        LIMIT.allow(client)
    RateCount.objects.update(expires=timezone.now())
    assert [LIMIT.allow("a") for _ in range(4)] == [True, True, True, False]
    forget_expired()
    assert RateCount.objects.count() == 1


def test_simultaneous_tries_get_exactly_the_allowance(transactional_db):
    def knock(_):
        try:
            return LIMIT.allow("a")
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as threads:
        assert sum(threads.map(knock, range(12))) == 3


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (1, "", "127.0.0.1"),
    ],
)
def test_only_trusted_proxies_name_the_client(rf, settings, proxies, forwarded, address):
    settings.TRUSTED_PROXIES = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address
