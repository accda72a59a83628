import json

import pytest

from assessments import jobs
from assessments.models import Job
from evalsite.reports import store
from tests.factories import make_judged_campaign, make_test_set


@pytest.fixture
def campaign(api):
    judgments = [(n, "alpha", "beta", "ann", 1) for n in range(1, 8)] + [(2, "alpha", "beta", "bo", -1)]
    return make_judged_campaign(make_test_set(), judgments, owner=api.user)


def test_the_report_and_its_exports_agree(api, other_api, campaign):
    report = api("GET", f"campaigns/{campaign.pk}/report/")
    assert report == json.loads(json.dumps(store.current_report(campaign).data))
    assert report["pairs"][0]["all"] == {"system1": 7, "tied": 0, "system2": 1}
    files = f"reports/?campaign={campaign.pk}"
    assert api("GET", files) == report
    assert api("GET", f"{files}&format=xlsx").startswith(b"PK")
    assert b"alpha" in api("GET", f"{files}&format=csv&part=ranking")
    assert "ranking" in api.refused(400, "GET", f"{files}&format=csv&part=nothing")["message"]
    other_api.refused(404, "GET", files)


def test_the_sentences_behind_a_count_are_listed(api, campaign):
    path = f"campaigns/{campaign.pk}/report/sentences/"
    assert [item["segment"] for item in api.every(f"{path}?limit=3")] == list(range(1, 8))
    [disputed] = api.every(f"{path}?show=disputed")
    text = "Das ist die Fassung 1 von Satz 2 in diesem Text ."
    assert disputed["sides"][1] == {"system": "beta", "text": text, "votes": 1}


def test_a_large_report_is_left_to_the_worker_and_says_when_it_is_behind(api, campaign):
    campaign.evaluators.update(judged=store.PATIENT)
    path = f"campaigns/{campaign.pk}/report/"
    api("GET", path, status=202)
    Job.objects.filter(name="refresh_report").update(state="failed", message="Out of disk.")
    assert "Out of disk" in api.refused(503, "GET", path)["message"]
    jobs.run_pending()
    api("GET", path)
    jobs.run_pending()
    assert not api("GET", path, status=200)["out_of_date"]
    campaign.touch()
    assert api("GET", path, status=200)["out_of_date"]


def test_a_read_only_link_works_until_it_is_revoked(api, other_api, campaign, client):
    path = f"campaigns/{campaign.pk}/report/links/"
    campaign.shared_with.add(other_api.user)
    other_api.refused(404, "POST", path)
    link = api("POST", path, status=201)
    assert api.every(path) == [link]
    assert "alpha" in client.get(link["url"]).text
    api("DELETE", f"{path}{link['id']}/")
    assert client.get(link["url"]).status_code == 404
