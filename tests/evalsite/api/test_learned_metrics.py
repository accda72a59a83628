"""Learned metrics through the API. A stand-in endpoint gives simulated scores."""

import pytest

from assessments import jobs
from metrics.learned import adding
from metrics.learned.engines import engine_of
from metrics.learned.engines.llm.asking import PROMPT
from tests.factories import make_test_set
from tests.metrics.learned.endpoint import Endpoint, score_of

pytestmark = pytest.mark.django_db(transaction=True)

JUDGE = {"name": "judge", "kind": "llm", "url": "http://judge.invalid/private", "model": "any"}


def test_a_lead_runs_what_an_admin_added_after_a_quote(api, admin_api, other_api, lead):
    home = f"test-sets/{make_test_set(systems={'alpha': ['Eins', 'Zwei', 'Drei']}, owner=lead).pk}"
    with Endpoint() as endpoint:
        admin_api("POST", "learned-metrics/", JUDGE | {"url": endpoint.url}, status=201)
        quote = api("GET", f"{home}/runs/quote/?metric=judge")
        assert (quote["calls"], quote["already_scored"]) == (3, 0)
        assert "127.0.0.1" in quote["destination"]
        start = {"metric": "judge", "terms": quote["terms"], "cap": 2}
        run = f"runs/{api('POST', f'{home}/runs/', start, status=202)['id']}/"
        assert "already running" in api.refused(400, "POST", f"{home}/runs/", start)["message"]
        other_api.refused(404, "GET", run)
        other_api.refused(404, "POST", f"{run}cancel/")
        jobs.run_pending(name="run_metric")
        assert [api("GET", run)[key] for key in ("state", "scored", "calls")] == ["capped", 2, 2]

        assert api.refused(409, "POST", f"{home}/runs/", start)["code"] == "out_of_date"
        start = {"metric": "judge", "terms": api("GET", f"{home}/runs/quote/?metric=judge")["terms"]}
        run = f"runs/{api('POST', f'{home}/runs/', start)['id']}/"
        assert api("POST", f"{run}cancel/")["state"] == "cancelled"
        assert api("POST", f"{home}/runs/", start)["cap"] == 11
        jobs.run_pending(name="run_metric")
        assert len(endpoint.requests) == 3
    assert [run["state"] for run in api.every(f"{home}/runs/")] == ["done"]
    scores = api("GET", f"{home}/scores/segments/?system=alpha&metric=judge")["scores"]
    assert scores == [*map(score_of, ["Eins", "Zwei", "Drei"])]


def test_admins_change_a_judge_whose_settings_no_lead_sees(api, admin_api):
    assert admin_api("POST", "learned-metrics/facts/", JUDGE)["size"] == 0
    judge = f"learned-metrics/{admin_api('POST', 'learned-metrics/', JUDGE)['id']}/"
    assert admin_api("PATCH", judge, {"prompt": "Be strict."})["settings"]["prompt"] == "Be strict."
    assert admin_api("PATCH", judge, {"prompt": ""})["settings"]["prompt"] == PROMPT
    assert "key_env" in admin_api.refused(400, "PATCH", judge, {"key_env": "sk-123"})["fields"]
    [seen] = api.every("learned-metrics/")
    assert "judge.invalid" in seen["destination"]
    assert "private" not in str(seen)
    admin_api("DELETE", judge)
    assert api.every("learned-metrics/") == []


def test_a_command_can_be_neither_added_nor_changed(api, admin_api):
    metric = adding.store("own", "command", engine_of("command", {"command": "/opt/private/score"}))
    for path in ("learned-metrics/", "learned-metrics/facts/"):
        admin_api.refused(400, "POST", path, {"name": "new", "kind": "command"})
    for change in ({"command": "true"}, {"uses_references": True}):
        admin_api.refused(400, "PATCH", f"learned-metrics/{metric.pk}/", change)
    [seen] = api.every("learned-metrics/")
    assert seen["name"] == "own"
    assert "private" not in str(seen)
