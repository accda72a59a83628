"""An LLM judge's settings. Nothing here opens a connection, except to the stand-in."""

from pathlib import Path

import pytest

from assessments.errors import InvalidFields
from metrics.learned.engines import engine_of
from metrics.learned.engines.base import Host
from metrics.scoring.base import Input
from tests.metrics.learned.endpoint import Endpoint

URL = "https://llm.example/v1"


def judge(**settings):
    return engine_of("llm", {"url": URL, "model": "m-1", **settings})


@pytest.mark.parametrize("url", [f" {URL}/ ", f"{URL}/chat/completions/", "HTTPS://LLM.example/v1#top"])
def test_an_address_is_taken_as_people_paste_it(url):
    assert judge(url=url).url == URL


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("url", "https://me:SECRET@llm.example/v1"),
        ("url", f"{URL}?key=SECRET"),
        ("url", "sk-SECRET"),
        ("url", "ftp://llm.example"),
        ("url", "http://llm.example:SECRET"),
        ("url", "http://llm..example"),
        ("key_env", "sk-SECRET"),
        ("key_env", "gsk_SECRETa1b2c3d4e5f6"),
        ("key_env", "hf_SECRETaBcDeFgHiJkL"),
        ("key_env", "SECRET0A1B2C3D4E5F6A7B8"),
        ("key_env", "EVALSITE_SECRET_KEY"),
        ("key_env", "EVALSITE_DATABASE_URL"),
        ("model", " "),
        ("concurrency", 0),
    ],
)
def test_a_mistake_is_refused_without_being_repeated(field, value):
    with pytest.raises(InvalidFields) as refused:
        judge(**{field: value})
    assert list(refused.value.problems) == [field]
    assert "SECRET" not in str(refused.value)


def test_answers_are_shared_only_where_the_requests_are_the_same():
    plain = judge()
    assert plain.signature.startswith("llm:m-1|prompt:")
    for same in (
        judge(concurrency=2, key_env="EVALSITE_LLM_KEY", timeout=5, requests_per_minute=9),
        judge(prompt=plain.prompt.replace("\n", "\r\n") + "\n"),
        judge(prompt="", key_env="my_key2"),
    ):
        assert (same.signature, same.identity) == (plain.signature, plain.identity)
    others = [plain, judge(model="m-2"), judge(prompt="Judge it."), judge(uses_references=True)]
    assert len({one.signature for one in others}) == len({one.identity for one in others}) == 4
    elsewhere = judge(url="https://other.example/v1")
    assert elsewhere.signature == plain.signature
    assert elsewhere.identity != plain.identity
    assert "example" not in plain.signature + plain.description


def test_it_says_where_the_text_goes():
    assert judge().destination == "The text is sent to llm.example, which is outside this machine."
    for host in ("localhost:8080", "127.0.0.1:1", "[::1]:8080"):
        assert judge(url=f"http://{host}").destination.endswith(
            f"{host}, on the machine that runs the judge."
        )
    assert "outside" in judge(url="http://localhost.example").destination
    assert "unencrypted" in str(judge(url="http://llm.example").facts().notes)


def test_adding_it_sends_nothing_and_needs_no_key():
    with Endpoint() as endpoint:
        added = judge(url=endpoint.url, key_env="KEY_ON_THE_WORKER")
        assert "KEY_ON_THE_WORKER is not set here" in added.facts().notes[0]
        assert added.install(Host(Path())) == added
    assert endpoint.requests == []


def test_the_estimate_counts_what_is_sent():
    latin, chinese = Input("", "a" * 400, ("b" * 400,)), Input("", "猫" * 400)
    one = judge().cost([latin]).tokens
    assert judge().cost(iter([latin] * 10)).tokens == pytest.approx(10 * one, abs=10)
    assert judge(uses_references=True).cost([latin]).tokens == pytest.approx(one + 115, abs=10)
    assert judge().cost([chinese]).tokens == pytest.approx(one + 220, abs=10)
    assert judge(requests_per_minute=30).cost([latin] * 10).seconds == 20
