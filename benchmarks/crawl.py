"""Runs inside a site: times one address of every kind that its pages link to, and the API's lists."""

import html
import json
import re
import statistics
import time
from collections import deque
from urllib.parse import parse_qs, urljoin, urlsplit

from django.contrib.auth.models import User
from django.db import connection, reset_queries
from django.test import Client
from django.urls import resolve

from assessments.models import Campaign
from evalsite.api.models import Token
from evalsite.api.urls import router
from metrics.results.browsing import ORDERS

LINK = re.compile(r'(?:href|src|hx-get)="([/?][^"#]*)')
# Downloads grow with the study, and installing a tagger asks its publisher.
LEFT_OUT = re.compile(r"^/static/|^/taggers/install|published|\.(csv|zip)|/files/|/export/|/study/|download=")
REPEATS = 3


def crawl() -> None:
    """Prints {kind of address: [first ms, median ms after that, queries]} as JSON."""
    admin = User.objects.create_user("benchmark", is_staff=True)
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {Token(user=admin).issue()}"})
    client.force_login(admin)
    connection.force_debug_cursor = True
    seen, results = set(), {}
    waiting = deque(["/", *api_addresses(), *form_addresses()])
    while waiting:
        address = waiting.popleft()
        if LEFT_OUT.search(address) or (kind := kind_of(address)) in seen:
            continue
        seen.add(kind)
        times = []
        for _ in range(1 + REPEATS):
            reset_queries()
            start = time.perf_counter()
            response = client.get(address)
            text = response.getvalue().decode(errors="replace")
            times.append((time.perf_counter() - start) * 1000)
        assert response.status_code < 500, address
        if response.status_code < 400:
            results[kind] = [times[0], statistics.median(times[1:]), len(connection.queries)]
            waiting.extend(urljoin(address, html.unescape(link)) for link in LINK.findall(text))
    print(json.dumps(results))


def api_addresses() -> list[str]:
    campaign = Campaign.objects.get()
    ids = {"campaigns": campaign.pk, "test-sets": campaign.test_set_id}
    routes = [str(call.pattern) for call in router.urls]
    filled = [route.replace("<int:pk>", str(ids.get(route.partition("/")[0], 1))) for route in routes]
    return [f"/api/v1/{route}" for route in filled if "<" not in route]


def form_addresses() -> list[str]:
    """The costliest of those that no link leads to."""
    campaign = Campaign.objects.get()
    first, second = campaign.test_set.systems[:2]
    segments = f"/test-sets/{campaign.test_set_id}/segments/?first={first}&second={second}"
    return [
        f"{segments}&q=Jahr",
        f"{segments}&order={list(ORDERS)[-1]}&page=1000",
        f"/api/v1/campaigns/{campaign.pk}/judgments/?evaluator={campaign.evaluators.latest('pk').pk}",
    ]


def kind_of(address: str) -> str:
    parts = urlsplit(address)
    match = resolve(parts.path)
    keys = ",".join(sorted(parse_qs(parts.query).keys() - {"version"}))
    return " ".join(
        filter(
            None, [match.url_name, match.kwargs.get("key"), match.kwargs.get("section"), keys and f"?{keys}"]
        )
    )
