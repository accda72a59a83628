import json

from evalsite.example.study import CAMPAIGN
from tests.services import wait_until


def test_a_newcomer_judges_a_pair_and_reads_a_full_report(idle_site):
    site = idle_site.start("--demo", "--processes", "1")
    token = site.tokens(CAMPAIGN)["You"]
    wait_until(lambda: f"{site.url}/judge/{token}/" in site.log, "the greeting")
    before = site.rows("export_judgments", CAMPAIGN)
    assert {row["evaluator"].split()[0] for row in before} == {"Simulated"}
    pair = site.request("GET", "/api/v1/judging/", token=token)[1]["pairs"][0]
    site.request("PUT", f"/api/v1/judging/{pair['id']}/", {"choice": "left"}, token)

    report = json.loads(site.run("report", CAMPAIGN, "--format", "json"))
    assert sum(sum(pair["all"].values()) for pair in report["pairs"]) == len(before) + 1
    assert [len(report["pairs"]), report["ranking"][-1]["system"]] == [3, "phrases"]
    assert all(scores["comb_all"] > 0 for scores in report["scores"]["full"].values())
    assert "simulated" in site.run("report", CAMPAIGN).replace(CAMPAIGN, "")


def test_the_example_is_loaded_once_and_stays_deleted(idle_site):
    site = idle_site
    count = ("shell", "-v0", "-c", "print(TestSet.objects.count())")
    for _ in range(2):
        site.start_small("--demo").stop()
    assert site.run(*count) == "1\n"
    site.run("create_account", "admin", "--admin")
    delete = "from assessments.texts.deletion import *; delete_test_set(TestSet.objects.get())"
    site.run("shell", "-c", delete)
    site.start_small("--demo")
    assert site.run(*count) == "0\n"
