import json
import re
import shlex

import pytest

from assessments.errors import InputError
from metrics.runs.custom import save_scores
from metrics.runs.scores import finish_scoring
from metrics.scoring import Scorer
from metrics.scoring.command import main
from tests.evalsite.api.conftest import Caller
from tests.factories import make_test_set
from tests.metrics.conftest import MANAGE
from tests.metrics.studies import damaged, sentences
from tests.simulations.leaderboard import false_failures

REFERENCE = sentences(60)
GOOD = damaged(REFERENCE, 0.2)
TEXTS = {
    "source": [re.sub(r"[^\W\d]", "x", line) for line in REFERENCE],
    "ref": REFERENCE,
    "good": GOOD,
    "bad": damaged(REFERENCE, 0.6),
    "slip": [*GOOD[:6], "", *GOOD[7:]],
    "documents": [f"doc{n // 3}" for n in range(60)],
}
FILES = "--languages en-de --source source.txt --reference ref.txt"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8")


def gate(old, new, rules):
    return main(f"{FILES} --system old={old}.txt new={new}.txt --baseline old --metrics chrf {rules}".split())


@pytest.mark.parametrize(
    ("old", "new", "rules", "status"),
    [
        ("good", "bad", "chrf", 3),
        ("good", "bad", "ter", 3),
        ("bad", "good", "chrf ter=0", 0),
        ("good", "good", "chrf chrf=0 checks=0", 0),
        ("good", "bad", "chrf=70", 0),
        ("good", "bad", "chrf=70 chrf", 3),
        ("good", "slip", "chrf checks", 0),
        ("good", "slip", "chrf=0.1", 3),
        ("good", "slip", "checks=0", 3),
        ("good", "slip", "checks=2", 0),
    ],
)
def test_a_gate_fails_a_significant_drop_or_one_beyond_the_allowed(old, new, rules, status):
    assert gate(old, new, f"--no-worse {rules}") == status


def test_a_failure_shows_the_segments_that_got_worst(capsys):
    gate("good", "slip", "--no-worse chrf=0.1 --format json")
    out, err = capsys.readouterr()
    assert re.findall(r"Segment (\d+)", err) == ["7"]
    assert repr(GOOD[6]) in err
    assert json.loads(out)["gate"]["passed"] is False


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("--require chrf=-0.5", "never fail"),
        ("--require bleu=0", "never fail"),
        ("--require mix=-1 --combine mix=bleu,chrf", "never fail"),
        ("--require chrf=101", "never pass"),
        ("--require ter=-1", "never pass"),
        ("--no-worse chrf=-0.5", "0 or more"),
        ("--no-worse chrf=99", "never fail"),
        ("--no-worse chrf=nan", "needs a number"),
        ("--no-worse comet", "no metric called"),
    ],
)
def test_a_gate_that_guards_nothing_is_refused(rules, message):
    with pytest.raises(InputError, match=message):
        gate("good", "bad", rules)


def test_a_gate_needs_a_baseline_another_system_and_enough_segments(tmp_path):
    with pytest.raises(InputError, match="needs --baseline"):
        main(f"{FILES} --system good.txt bad.txt --no-worse chrf".split())
    with pytest.raises(InputError, match="chrf needs a reference"):
        main(["--languages=en-de", "--source=source.txt", "--system=good.txt", "--require=chrf=50"])
    with pytest.raises(InputError, match="a system to compare"):
        main(f"{FILES} --system good.txt --baseline good --no-worse chrf".split())
    for name, lines in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines[:9]))
    with pytest.raises(InputError, match="needs 10 scored segments"):
        gate("good", "bad", "--no-worse chrf")


@pytest.mark.parametrize(("checkpoint", "status"), [("good", 0), ("bad", 3)])
def test_the_documented_step_of_a_ci_job(tmp_path, checkpoint, status):
    example = re.search(r"```sh\n(.*?)```", (MANAGE.parent / "docs/gates.md").read_text(), re.DOTALL)[1]
    for name, lines in (("released", GOOD), ("checkpoint", TEXTS[checkpoint])):
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))
    assert main(shlex.split(example.replace("\\\n", ""))[2:]) == status


def test_several_metrics_together_seldom_fail_an_equal_system():
    systems = {str(seed): damaged(REFERENCE, 0.3, seed) for seed in range(4)}
    scores = Scorer([REFERENCE], "de", ["chrf", "bleu", "ter"]).score_systems(systems)
    assert false_failures(scores, TEXTS["documents"], 200) <= 0.05


def test_the_api_gives_the_commands_verdicts_and_never_passes_without_a_score(lead, capsys):
    api = Caller(lead)
    texts = {"source": TEXTS["source"], "references": {"ref": REFERENCE}, "documents": TEXTS["documents"]}
    test_set = make_test_set(systems={"old": GOOD, "new": TEXTS["bad"]}, owner=api.user, **texts)
    address = f"test-sets/{test_set.pk}/gate/?system=new&baseline=old&no_worse="
    assert api("GET", f"{address}chrf") == {"complete": False, "passed": None, "verdicts": []}
    finish_scoring(test_set)
    found = api("GET", f"{address}chrf++&no_worse=ter=90")

    gate("good", "bad", "--no-worse chrf++ ter=90 --documents documents.txt --format json")
    expected = json.loads(capsys.readouterr().out)["gate"]
    assert found["passed"] is expected["passed"] is False
    for own, theirs in zip(found["verdicts"], expected["verdicts"], strict=True):
        assert (own["reason"], own["p"]) == (theirs["reason"], theirs["p"])
        assert [one["translation"] for one in own["worst"]] == [
            TEXTS["bad"][one["segment"] - 1] for one in theirs["worst"]
        ]

    save_scores(test_set, "errors", {"old": [1] * 60}, higher_is_better=False)
    assert "new has no errors score" in api.refused(409, "GET", f"{address}errors=1")["message"]
    save_scores(test_set, "errors", {"new": [3] * 60}, higher_is_better=False)
    assert api("GET", f"{address}errors=1")["passed"] is False


def test_a_checkpoint_fails_where_it_lacks_scores_and_other_gaps_are_stated(lead):
    api = Caller(lead)
    test_set = make_test_set(source=TEXTS["source"], systems={"old": GOOD, "new": GOOD}, owner=api.user)
    save_scores(test_set, "judge", {"old": [80] * 60, "new": [None] * 6 + [80] * 54})
    address = f"test-sets/{test_set.pk}/gate/?no_worse=judge=1"
    [lacking] = api("GET", f"{address}&system=new&baseline=old")["verdicts"]
    assert (lacking["passed"], lacking["missing"]) == (False, 6)
    [whole] = api("GET", f"{address}&system=old&baseline=new")["verdicts"]
    assert whole["passed"]
    assert "54 of 60 segments" in whole["reason"]
