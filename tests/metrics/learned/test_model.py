"""Environments and the hub, against a stand-in index and hub. The library there only pretends to be one."""

import json
import os
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import ClassVar

import pytest

from assessments.errors import InputError
from metrics.learned.engines import engine_of
from metrics.learned.engines.base import Failed, Host
from metrics.learned.engines.embedding import Embedding
from metrics.learned.engines.environment import Environment, uv_settings
from metrics.learned.engines.model import SCRIPTS
from metrics.scoring.base import Input

ONE, TWO = (Environment("pretend", (f"torch=={version}",), 99) for version in (1, 2))
TORCH = "class cuda:\n    is_available = lambda: True\nversion = {}"
SCRIPT = """print("A library greets.")
def score(one):
    print(0.5)
    return {"odd": "It is odd.", "nan": float("nan")}.get(one["hypothesis"]) or 1 / len(one["hypothesis"])
load = lambda path, settings, device: (lambda inputs: [*map(score, inputs)], {"device": device})
"""
FILES = {"config.json": 1, "model.safetensors": 20, "2_Dense/pytorch_model.bin": 300}
UNUSED = ["pytorch_model.bin", "tf_model.h5", "onnx/model.onnx", "onnx/config.json", "modeling.py"]


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"])
        if "/missing/" not in self.path:
            return super().do_GET()
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    (index := tmp_path / "served/simple/torch").mkdir(parents=True)
    for version in 1, 2:
        with zipfile.ZipFile(index / f"torch-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("torch.py", TORCH.format(version))
            about = f"torch-{version}.dist-info"
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as server:
        server.keys, url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in [name for name in os.environ if name.startswith(("PIP_", "UV_", "HF_"))]:
            monkeypatch.delenv(name)
        settings = {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": f"{url}/simple", "HF_ENDPOINT": url}
        for name, value in (
            settings | {"UV_NO_CACHE": "1", "HF_HOME": str(tmp_path), "no_proxy": "*"}
        ).items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


def version_in(environment, host):
    with environment.python(host) as python:
        return int(subprocess.check_output([python, "-c", "import torch; print(torch.version)"]))


def test_it_is_built_once_whole_and_again_when_its_pins_change(server, tmp_path):
    host = Host(tmp_path / "environments", (builds := []).append)
    with ThreadPoolExecutor() as workers:
        assert list(workers.map(version_in, [ONE, ONE], [host, host])) == [1, 1]
    assert len(builds) == 1

    [first] = host.folder.glob("pretend-*")
    for path in [first / "ready", *first.rglob("torch.py")]:  # as a kill leaves it
        path.unlink()
    with ONE.python(host):
        assert version_in(TWO, host) == 2
        assert (version_in(ONE, host), len(builds)) == (1, 3)

    with pytest.raises(Failed, match="could not be installed") as failure:
        version_in(Environment("pretend", ("torch==3",), 99), host)
    assert "torch==3" in failure.value.details
    assert len(list(host.folder.glob("pretend-*"))) == 2
    assert version_in(Environment("pretend", ("torch==2.0",), 99), host) == 2
    assert len(list(host.folder.glob("pretend-*"))) == 1


def test_pips_settings_apply_where_uvs_are_silent(server, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    pip = {"index-url": "a", "cert": "b", "proxy": "c", "find-links": f"{tmp_path} {tmp_path}/gone"}
    wanted = {"UV_DEFAULT_INDEX": "a", "SSL_CERT_FILE": "b", "UV_FIND_LINKS": str(tmp_path)}
    assert uv_settings(pip).items() >= wanted.items()
    monkeypatch.setenv("UV_INDEX_URL", "own")
    assert (uv_settings(pip)["UV_INDEX_URL"], uv_settings(pip).get("UV_DEFAULT_INDEX")) == ("own", None)


def test_a_model_on_disk_from_adding_to_scores(server, tmp_path, monkeypatch):
    class Pretend(Embedding):
        environment: ClassVar = ONE
        script: ClassVar = str(tmp_path / "script.py")
        device: str = ""

    def answers(*hypotheses):
        return [answer for _, answer in engine.answers([Input("a", one) for one in hypotheses], host)]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_text(SCRIPT)
    (folder := tmp_path / "mine").mkdir()
    for name in "config.json", "model.safetensors":
        (folder / name).touch()
    engine = Pretend(model="mine").install(host := Host(tmp_path / "environments"))
    assert (engine.model, engine.device) == (str(folder), "cuda")
    assert engine.model_signature.startswith("model:mine|sha256:")

    with monkeypatch.context() as patch:
        patch.delattr("metrics.learned.engines.model._hash")
        assert engine.cost([]).seconds == 0
    for name in "README.md", "model.safetensors":
        (folder / name).touch()
    scored, odd, nan = answers("four", "odd", "nan")
    assert (scored.score, odd.score, odd.problem, nan.score) == (0.25, None, "It is odd.", None)
    with pytest.raises(Failed, match="mine stopped") as failure:
        answers("")
    assert "ZeroDivisionError" in failure.value.details
    (folder / "model.safetensors").write_text("trained further")
    with pytest.raises(InputError, match="have changed"):
        answers("four")


def test_the_hubs_facts(server, tmp_path, monkeypatch):
    def publish(path, content):
        (file := tmp_path / "served/api/models/owner/model" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(content))

    engine, files = engine_of("embedding", {"model": "owner/model"}), FILES | dict.fromkeys(UNUSED, 5000)
    assert "did not give the model's size" in engine.facts().notes[-1]
    siblings = [{"rfilename": name} for name in files]
    publish(
        "revision/main", {"sha": "a", "gated": "auto", "tags": ["license:cc-by-nc-4.0"], "siblings": siblings}
    )
    publish("tree/main", [{"path": name, "size": size} for name, size in files.items()])
    with pytest.raises(InputError, match="gated"):
        engine.install(Host(tmp_path))

    monkeypatch.setenv("HF_TOKEN", "key")
    facts = engine.facts()
    assert (facts.size - engine.environment.size, facts.licence) == (321, "cc-by-nc-4.0")
    assert all(word in " ".join(facts.notes) for word in ("gated", "not for commercial use"))
    assert (server.keys[0], server.keys[-1]) == (None, "Bearer key")


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"model": "missing"}, "no model sentence-transformers/missing"),
        ({"model": "/no/such/folder"}, "neither"),
        ({"model": str(SCRIPTS)}, "no sentence-transformers model"),
        ({"uses_references": True}, "source alone"),
    ],
)
def test_what_cannot_work_is_refused_before_any_download(server, settings, problem):
    with pytest.raises(InputError, match=problem):
        engine_of("embedding", settings).facts()
