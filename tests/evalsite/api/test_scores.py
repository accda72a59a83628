import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu

from assessments import jobs
from assessments.models import Job
from metrics.runs.scores import finish_scoring
from tests.factories import make_test_set

from .conftest import text_file

REFERENCE = [f"Das ist der schöne Satz {n} in diesem langen Text ." for n in range(40)]
BASELINE = [f"Das ist Satz {n} in einem Text ." for n in range(40)]
CHECKPOINT = [f"Das ist der schöne Satz {n} in diesem Text ." for n in range(40)]


@pytest.fixture
def test_set(api):
    texts = {"source": [f"This is sentence {n} ." for n in range(40)], "references": {"ref": REFERENCE}}
    return make_test_set(systems={"base": BASELINE}, owner=api.user, **texts)


def test_the_documented_training_job_reads_back_its_scores(live_server, api, test_set, tmp_path):
    manual = (Path(__file__).parents[3] / "docs/api.md").read_text()
    (tmp_path / "job.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    (tmp_path / "out.de").write_text("\n".join(CHECKPOINT))
    job = subprocess.Popen(
        [sys.executable, "job.py", "news", "base", "step 2000", "out.de"],
        cwd=tmp_path,
        env={**os.environ, "EVALSITE_URL": live_server.url, "EVALSITE_TOKEN": api.token},
        stdout=subprocess.PIPE,
        text=True,
    )
    while job.poll() is None:
        jobs.run_pending()
        with contextlib.suppress(subprocess.TimeoutExpired):
            job.wait(0.2)
    expected = []
    for key, metric in {"bleu": sacrebleu.BLEU(), "chrf": sacrebleu.CHRF(), "ter": sacrebleu.TER()}.items():
        new, old = (metric.corpus_score(lines, [REFERENCE]).score for lines in (CHECKPOINT, BASELINE))
        expected.append(f"{key} {new:.2f} ({new - old:+.2f}, better)")
    assert job.communicate()[0].splitlines() == expected
    assert job.returncode == 0


def test_a_missing_score_is_null_with_its_reason(api, test_set):
    path = f"test-sets/{test_set.pk}/scores/"
    waiting = api("GET", path)
    assert not waiting["complete"]
    assert [waiting["systems"]["base"]["bleu"][key] for key in ("status", "score")] == ["pending", None]
    finish_scoring(test_set)
    scores = api("GET", path)
    assert scores["complete"]
    assert scores["systems"]["base"]["bleu_pos"]["score"] is None
    assert "no PoS tags" in scores["systems"]["base"]["bleu_pos"]["reason"]
    segments = api("GET", f"{path}segments/?system=base&metric=bleu")["scores"]
    assert segments[0] == pytest.approx(sacrebleu.sentence_bleu(BASELINE[0], REFERENCE[:1]).score)
    assert list(api("GET", f"{path}?metric=chrf++")["systems"]["base"]) == ["chrf++"]
    assert "chrf++" in api.refused(400, "GET", f"{path}?metric=blue")["message"]


def test_outside_scores_and_combinations_join_the_others(api, test_set):
    path = f"test-sets/{test_set.pk}/"
    api("POST", f"{path}outside-scores/", {"name": "comet", "scores": {"base": [80, None] * 20}})
    table = text_file("s.csv", "system,segment,score", *(f"base,{n},30" for n in range(1, 41)))
    form = {"name": "errors", "file": table, "higher_is_better": "false"}
    assert not api("POST", f"{path}outside-scores/", form=form)["higher_is_better"]
    mix = api("POST", f"{path}combinations/", {"name": "mix", "parts": ["comet", "errors"]})
    assert mix in api.every(f"{path}metrics/")
    finish_scoring(test_set)
    assert api("GET", f"{path}scores/?metric=mix")["systems"]["base"]["mix"]["score"] == 75
    assert api("GET", f"{path}scores/segments/?system=base&metric=comet")["scores"][:2] == [80, None]
    assert "mix" in api.refused(400, "DELETE", f"{path}metrics/comet/")["message"]
    api("DELETE", f"{path}metrics/mix/")
    assert mix not in api.every(f"{path}metrics/")


def test_scores_name_their_unit(api, lead):
    found = make_test_set("few", size=12, documents=list("abc" * 4), owner=lead)
    finish_scoring(found)
    scores = api("GET", f"test-sets/{found.pk}/scores/?metric=bleu")
    for part in (scores, scores["systems"]["beta"]["bleu"]):
        assert (part["unit"], part["holds_for_documents"]) == ("segment", 3)
    assert "these 3 documents only" in scores["warnings"]["bleu"]


def test_a_combination_takes_weights(api, test_set):
    path, body = f"test-sets/{test_set.pk}/combinations/", {"name": "mix", "parts": ["bleu", "ter"]}
    for bad in ([1], [0, 0], [1, "2"], [1, None], [1, 10**400]):
        assert "weight" in str(api.refused(400, "POST", path, body | {"weights": bad}))
    assert api("POST", path, body | {"weights": [2, -0.5]})["weights"] == [2, -0.5]


def test_only_admins_ask_for_taggers(api, admin_api, tmp_path):
    api.refused(403, "POST", "taggers/published/", {"language": "eu"})
    assert "eu" in {offer["language"] for offer in admin_api.every("taggers/catalogue/")}
    job = admin_api("POST", "taggers/published/", {"language": "eus"}, status=202)
    assert Job.objects.get(pk=job["id"]).arguments["model"].startswith("basque")
    api.refused(404, "GET", f"jobs/{job['id']}/")
    admin_api.refused(404, "DELETE", f"taggers/installations/{job['id']}/")
    Job.objects.update(state="failed")
    admin_api("DELETE", f"taggers/installations/{job['id']}/")
    assert admin_api.every("jobs/") == []
    (tmp_path / "bad.udpipe").write_text("not a model")
    error = admin_api.refused(
        400, "POST", "taggers/", {"language": "eu", "path": str(tmp_path / "bad.udpipe")}
    )
    assert "bad" in error["message"]
    assert admin_api.every("taggers/") == []
