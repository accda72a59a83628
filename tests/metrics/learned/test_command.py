"""Commands as people write them, and as they fail."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

from assessments import jobs
from assessments.errors import InputError
from metrics.learned import adding, runs
from metrics.learned.engines import command, engine_of
from metrics.learned.engines.base import Failed, Host
from metrics.learned.engines.replies import reply_in
from metrics.runs.scores import load_scores
from metrics.scoring.base import Input
from tests.factories import make_test_set

PAGE = (Path(__file__).parents[3] / "docs/learned.md").read_text("utf-8")
INPUTS = [Input("$(touch x) `a`\n\u2028ü", "x" * size, (), "en", "de") for size in range(8)]
ALL = dict(enumerate(range(8)))
OPENING = """import json, os, sys
def each(lines=sys.stdin):
    for line in lines:
        given = json.loads(line)
        yield given["id"], len(given["hypothesis"])
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(body, arguments="", **settings):
    Path("score.py").write_text(OPENING + body)
    return engine_of("command", {"command": f"{sys.executable} -S score.py {arguments}", **settings})


def scores(engine, **host):
    answers = list(engine.answers(INPUTS, Host(Path(), **host)))
    found = {len(one.hypothesis): answer.score for one, answer in answers}
    assert len(found) == len(answers)
    return found


@pytest.mark.parametrize(
    "body",
    [
        "for _, n in each(): print('Loading 1 of 2'); print(n); print()",
        "sys.stdout.write('\\r\\n'.join(json.dumps({'score': n, 'id': n + 1}) for _, n in each()))",
        "print(8)\nfor id, n in reversed(list(each())): print(json.dumps({'id': id, 'score': n}))",
    ],
    ids=["streams among chatter", "has its own ids and no last line break", "in another order"],
)
def test_ways_to_answer(body):
    assert scores(script(body)) == ALL


@pytest.mark.parametrize(
    "body",
    [
        "for _, n in each(): print(n if n != 3 else float('nan'))",
        "for _, n in each(): print(n if n != 3 else 'too long')",
        "for _, n in each(): print(n if n != 3 else '7\\n7')",
        "for _, n in each(): print(n if n != 3 else 1 / 0)",
        "print(*[n if n != 3 else 1 / 0 for _, n in each()], sep='\\n')",
        "for id, n in each(): print(json.dumps({'id': id, 'score': n if n != 3 else 1 / 0}))",
        "for id, n in each(): n == 3 or print(json.dumps({'id': id, 'score': n}))",
    ],
    ids=["NaN", "too few", "too many", "crash", "crash before any", "crash with ids", "too few with ids"],
)
def test_one_bad_input_costs_only_its_own_score(body):
    assert scores(script(body)) == ALL | {3: None}


def test_lines_before_a_crash_are_not_trusted_by_their_order():
    body = "for _, n in each(): n == 1 or print(n if n != 5 else 1 / 0)"
    assert scores(script(body)) == ALL | {1: None, 5: None}


@pytest.mark.parametrize(
    ("line", "score"),
    [
        (b"\xef\xbb\xbf-1e-2\r", -0.01),
        (b'{"score": "0.5"}', 0.5),
        (b'{"score": 0}', 0),
        *(
            (line, None)
            for line in (b"null", b"None", b"-Infinity", b'{"score": true}', b'{"error": "long"}')
        ),
        *((line, "chatter") for line in (b"", b"\xff", b"1 2", b"[1]", b'{"score": 0.', b'{"step": 1}')),
    ],
)
def test_what_a_line_says(line, score):
    assert (reply.answer.score if (reply := reply_in(line)) else "chatter") == score


def test_batches_grow_and_stop_at_the_cap(monkeypatch):
    monkeypatch.setattr(command, "FIRST_BATCH", 1)
    engine = script("batch = list(each())\nfor _ in batch: print(len(batch))")
    assert [*scores(engine, may_call=iter([True] * 7 + [False]).__next__).values()] == [1, 4, 4, 4, 4, 2, 2]


def test_a_slow_search_for_faults_is_given_up(monkeypatch):
    monkeypatch.setattr(command, "FAILED_STARTS", 2)
    monkeypatch.setattr(command, "FAILED_SECONDS", 0)
    with pytest.raises(Failed, match="do not match"):
        scores(script("for _, n in each(): n < 8 or print(n)"))


def test_files_as_metricx_reads_and_writes_them():
    body = """print(1)
with open(sys.argv[2], "w") as output:
    for given in map(json.loads, open(sys.argv[1])):
        print(json.dumps(given | {"prediction": len(given["source"] + given["reference"])}), file=output)"""
    engine = script(body, "{input} {output}", uses_references=True)
    [(_, answer)] = engine.answers([engine.sees(Input("a", "b", ("cd", "e")))], Host(Path()))
    assert answer.score == 3


def test_it_runs_where_it_was_added_until_its_script_changes(tmp_path, monkeypatch):
    script("for _, n in each(): print(n * int(os.environ['BY']))")
    added = engine_of("command", {"command": f"BY=1 {sys.executable} -S score.py"}).install(Host(Path()))
    monkeypatch.chdir("/")
    monkeypatch.setenv("PATH", "/nowhere")
    stored = engine_of("command", json.loads(added.model_dump_json()))
    assert (scores(stored), stored.identity) == (ALL, added.identity)
    assert stored.cost(INPUTS).seconds > 0
    (tmp_path / "score.py").write_text(OPENING + "for _ in each(): print(0)")
    with pytest.raises(InputError, match="has changed"):
        scores(stored)
    with pytest.raises(InputError, match="has changed"):
        stored.cost([])
    assert stored.install(Host(Path())).identity != added.identity


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("A=1 ", "Name a program"),
        ("python 'score.py", "quotation"),
        ("cat | wc", "No shell"),
        ("./missing", "not there"),
        ("echo 0.5", r"scores \(1\) do not match its inputs \(16\)"),
    ],
)
def test_what_cannot_work_is_not_added(line, problem):
    with pytest.raises(InputError, match=problem):
        engine_of("command", {"command": line}).install(Host(Path()))


@pytest.mark.django_db(transaction=True)
def test_a_lead_sees_nothing_of_the_command_line(caplog):
    engine = script("sys.exit(f'bad key {sys.argv}')", "--key hunter2")
    run = runs.start(runs.quote(adding.store("private", "command", engine), make_test_set()))
    jobs.run(run.job_id)
    run.job.refresh_from_db()
    assert "status 1" in run.job.message
    shown = [run.job.message, engine.signature, engine.description, engine.destination]
    assert not re.search(f"hunter2|score.py|{Path.cwd().name}", " ".join(shown))
    assert "bad key" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_the_documented_example():
    code, shell = re.search(r"```python\n(# lengths.py.*?)```\s+```sh\n(.*?)```", PAGE, re.DOTALL).groups()
    Path("lengths.py").write_text(code)
    test_set = make_test_set("news", source=["abcd", "ab"], systems={"one": ["abc", ""]}, references={})
    for line in shell.splitlines():
        call_command(*shlex.split(line)[1:])
    assert load_scores(test_set).segments("one", "lengths").tolist() == [75, 0]
