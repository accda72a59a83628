"""What a child process is given, and that it ends."""

import json
import subprocess
import sys
from threading import Event

import psutil
import pytest

from metrics.learned.engines.process import Cancelled, Child
from tests.services import wait_until

STARTS_ANOTHER = "sleep 600 & echo $$ $!; wait"


def python(code, folder):
    return Child([sys.executable, "-S", "-c", code], folder, Event())


def wait_for_the_end_of(line):
    def ended(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(line.split()) == 2
    wait_until(lambda: all(map(ended, line.split())), "the processes to end", 20)


def test_it_gets_settings_for_models_and_no_secrets(tmp_path, monkeypatch):
    given = {
        "HF_TOKEN": "a",
        "https_proxy": "b",
        "CUDA_VISIBLE_DEVICES": "1",
        "MKL_NUM_THREADS": "4",
        "OWN": "c",
    }
    kept = ["EVALSITE_DATABASE_URL", "EVALSITE_SECRET_KEY", "PGPASSWORD", "JUDGE", "OMP_NUM_THREADS"]
    for name, value in (given | dict.fromkeys(kept, "1") | {"EVALSITE_METRIC_VARIABLES": "X,OWN"}).items():
        monkeypatch.setenv(name, value)
    with python("import json, os; print(json.dumps(dict(os.environ)))", tmp_path) as child:
        [seen] = map(json.loads, child.lines())
    assert {name: seen[name] for name in [*given, *kept] if name in seen} == given


def test_megabytes_on_all_three_pipes_do_not_block(tmp_path):
    code = "import sys\nfor line in sys.stdin: print(line, end=''); print(line, file=sys.stderr)"
    lines = [b"%d" % number * 1000 for number in range(1000)]
    with python(code + "\nsys.exit('at http://user:secret@index.invalid')", tmp_path) as child:
        child.send(b"\n".join([*lines, b""]), last=True)
        assert list(child.lines()) == lines
        failure = child.failure("It failed.")
    assert str(failure) == "It failed. It ended with status 1."
    assert failure.details.endswith("999\nat http://index.invalid")


def test_a_line_that_a_kill_cut_short_is_dropped(tmp_path):
    with Child(["sh", "-c", r"printf '0.25\n0.7'; kill -KILL $$"], tmp_path, Event()) as child:
        child.send(b"unread" * 100_000, last=True)
        assert list(child.lines()) == [b"0.25"]
        assert "memory" in str(child.failure(""))


def test_what_it_left_running_is_not_awaited(tmp_path):
    with Child(["sh", "-c", "sleep 600 & echo $$ $!"], tmp_path, Event()) as child:
        [pids] = child.lines()
    wait_for_the_end_of(pids)


def test_cancelling_ends_it_and_what_it_started(tmp_path):
    with Child(["sh", "-c", STARTS_ANOTHER], tmp_path, cancelled := Event()) as child:
        pids = next(lines := child.lines())
        cancelled.set()
        with pytest.raises(Cancelled):
            next(lines)
    wait_for_the_end_of(pids)


def test_so_does_killing_its_parent():
    code = f"""if True:
        import threading
        from metrics.learned.engines.process import Child
        with Child(["sh", "-c", {STARTS_ANOTHER!r}], ".", threading.Event()) as child:
            for line in child.lines():
                print(line.decode(), flush=True)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        pids = parent.stdout.readline()
        parent.kill()
    wait_for_the_end_of(pids)
