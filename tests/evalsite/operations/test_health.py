from datetime import timedelta

from django.utils import timezone

from evalsite.models import Heartbeat


def test_a_dead_worker_is_named_while_the_site_still_serves(client, db, caplog):
    Heartbeat.objects.create(worker="one", seen=timezone.now())
    assert client.get("/healthz?strict").json()["status"] == "ok"

    Heartbeat.objects.update(seen=timezone.now() - timedelta(minutes=1))
    response = client.get("/healthz")
    assert (response.status_code, list(response.json()["problems"])) == (200, ["worker"])
    assert client.get("/healthz?strict").status_code == 503
    assert "No worker is running" in caplog.text
