"""The examples in docs/metrics.md work as printed."""

import math
import re
import subprocess
import sys
import tomllib

import pytest

from metrics.runs import computing
from metrics.runs.scores import finish_scoring, load_scores
from metrics.scoring import Scorer
from metrics.scoring.registry import installed_metrics
from metrics.scoring.table import State
from tests.factories import make_test_set
from tests.metrics.conftest import MANAGE

PAGE = (MANAGE.parent / "docs/metrics.md").read_text("utf-8")
API_EXAMPLE, FRAMES_EXAMPLE, PLUG_IN, BATCH_PLUG_IN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """The documented package as an installer leaves it, with a broken neighbour."""
    settings = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    [(group, entries)] = settings["project"]["entry-points"].items()
    lines = [f"[{group}]", *map(" = ".join, entries.items()), "broken = nowhere:Metric"]
    lines.append("questions = length_gap:Questions")
    (tmp_path / "length_gap.py").write_text(PLUG_IN + BATCH_PLUG_IN)
    (folder := tmp_path / "length_gap-1.0.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: length-gap\nVersion: 1.0\n")
    (folder / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    installed_metrics.cache_clear()
    yield installed_metrics()["length_gap"]
    installed_metrics.cache_clear()


def test_the_python_example():
    names = {}
    exec(API_EXAMPLE, names)
    assert list(names["scores"]) == ["bleu", "chrf", "mix"]


def test_the_frames_example_needs_no_django():
    blocked = "import sys; sys.modules['django'] = None\n"
    subprocess.run([sys.executable, "-c", blocked + FRAMES_EXAMPLE], cwd=MANAGE.parent, check=True)


def test_a_plug_in_scores_without_a_database(plug_in):
    found = Scorer([["abcd", "ab"]], "de").score(["abc", "ab"])["length_gap"]
    assert (found.score, found.segments.tolist()) == (12.5, [25, 0])
    assert found.signature == "nrefs:1|plugin:length-gap-1.0"


@pytest.mark.django_db
def test_a_failing_plug_in_costs_only_its_own_score_until_retried(plug_in):
    test_set = make_test_set(systems={"A": ["abc", "ab"]}, references={"ref": ["abcd", "ab"]})
    plug_in.score = lambda *_: 1 / 0
    finish_scoring(test_set)
    scores = load_scores(test_set)
    assert scores.state("A", "chrf").done
    assert scores.state("A", "length_gap").status == "failed"
    assert "ZeroDivisionError" in scores.state("A", "length_gap").reason

    del plug_in.score
    computing.retry(test_set)
    finish_scoring(test_set)
    assert load_scores(test_set).corpus("A", "length_gap") == 12.5


@pytest.mark.django_db
def test_a_plug_in_that_takes_the_source_needs_no_reference(plug_in):
    source, lines = ["Why?", "So."], ["Warum.", "So."]
    found = Scorer([], "de", sources=source).score(lines)
    assert "length_gap" not in found
    assert found["questions"].segments.tolist() == [0, 100]
    assert found["questions"].signature == "nrefs:0|plugin:length-gap-1.0"

    test_set = make_test_set(systems={"A": lines}, source=source, references={})
    finish_scoring(test_set)
    assert load_scores(test_set).segments("A", "questions").tolist() == [0, 100]


@pytest.mark.django_db
def test_a_plug_in_that_fails_on_some_segments_keeps_the_others(plug_in, monkeypatch):
    monkeypatch.setattr(plug_in, "score", lambda text, _: None if text == "none" else 12 / len(text))
    test_set = make_test_set(systems={"A": ["abc", "", "none", "ab"], "B": ["a"] * 4})
    finish_scoring(test_set)
    scores = load_scores(test_set)
    assert scores.segments("A", "length_gap") == pytest.approx([4, math.nan, math.nan, 6], nan_ok=True)
    assert scores.corpus("A", "length_gap") == 5
    assert scores.state("A", "length_gap").reason.startswith("It failed on 2 segments. ZeroDivisionError")
    assert scores.state("B", "length_gap") == State("done")


@pytest.mark.django_db
@pytest.mark.parametrize("step", ["score", "counter"])
def test_a_plug_ins_error_reaches_the_log_and_not_the_leads(plug_in, monkeypatch, caplog, step):
    def fail(*given):
        raise RuntimeError("https://example.org/?token=private")

    monkeypatch.setattr(plug_in, step, fail)
    test_set = make_test_set(systems={"A": ["abc"]})
    finish_scoring(test_set)
    reason = load_scores(test_set).state("A", "length_gap").reason
    assert reason.endswith("RuntimeError. An admin can find the details in the log.")
    assert "token=private" in caplog.text
