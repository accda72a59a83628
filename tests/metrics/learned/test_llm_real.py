"""The LLM judge against llama.cpp's server, with a model far too small to judge well."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import requests
from uv import find_uv_bin

from metrics.learned.engines import engine_of
from metrics.learned.engines.llm import asking
from metrics.scoring.base import Input
from tests.services import free_port, wait_until

pytestmark = pytest.mark.real_models


@pytest.fixture(scope="module")
def url(environments):
    if not (program := os.environ.get("EVALSITE_TEST_LLAMA_SERVER") or shutil.which("llama-server")):
        pytest.skip("needs llama.cpp's llama-server, on the PATH or in EVALSITE_TEST_LLAMA_SERVER")
    model = environments / "smollm2.gguf"
    convert = [find_uv_bin(), "run", "--quiet", "--script", Path(__file__).with_name("to_gguf.py"), model]
    subprocess.run(convert, check=True)
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --parallel 2 --threads 1 --api-key right-key"

    def loaded():
        assert server.poll() is None
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"http://127.0.0.1:{port}/health").ok

    with subprocess.Popen([program, "--model", model, *options.split()]) as server:
        try:
            wait_until(loaded, "the model to load")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_a_real_model_scores_what_fits_into_its_context(url, idle_site):
    site = idle_site
    (site.folder / "source.txt").write_text("Der Zug kommt um acht.\nEs regnet.\n" + "Sehr lang. " * 1500)
    (site.folder / "mine.txt").write_text("The train leaves at nine.\nIt is raining.\nVery long.")
    site.run(
        "import_test_set", "set", "--languages", "de-en", "--source", "source.txt", "--system", "mine.txt"
    )
    options = "--model smollm2 --key-env JUDGE_KEY --timeout 600"
    site.run("add_metric", "judge", "--llm", url, *options.split())
    run = ("run_metric", "judge", "--test-set", "set", "--yes")

    site.environment["JUDGE_KEY"] = "wrong-key"
    assert "did not accept the key" in site.attempt(*run).stderr

    site.environment["JUDGE_KEY"] = "right-key"
    outcome = site.run(*run)
    assert "2 of 3 new translations scored in 3 calls" in outcome
    assert "too long for the model" in outcome
    stored = "StoredAnswer.objects.exclude(score=None).values_list('score', flat=True)"
    code = f"print(*{stored}, MarkedLine.objects.count())"
    *scores, marked = map(float, site.run("shell", "-v", "0", "-c", code).split())
    assert len(scores) == 2
    assert all(0 <= score <= 100 for score in scores)
    assert marked > 0


@pytest.mark.parametrize(
    "text", ["The train leaves at nine.", "Поезд отправляется в девять часов.", "火车九点出发，请不要迟到。"]
)
def test_the_estimate_is_near_what_the_server_counts(url, text):
    given = Input("Der Zug fährt um neun.", text * 3)
    judge = engine_of("llm", {"url": url, "model": "smollm2"})
    body = asking.request(judge.model, judge.prompt, given, asking.Form()) | {"max_tokens": 1}
    reply = requests.post(f"{url}/chat/completions", json=body, headers={"Authorization": "Bearer right-key"})
    assert reply.json()["usage"]["completion_tokens"] == 1
    sent = judge.cost([given]).tokens - asking.OTHER_TOKENS
    assert sent == pytest.approx(reply.json()["usage"]["prompt_tokens"], rel=0.15)
