import hashlib
import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean, pstdev

import pytest
from django.core.management import call_command

from assessments.errors import InputError, InvalidFields
from metrics.learned.engines import engine_of
from metrics.learned.engines.base import Host
from metrics.learned.engines.comet import CATALOGUE, Comet
from metrics.models import CustomMetric
from metrics.runs.custom import stored_columns
from metrics.runs.plan import Plan
from metrics.scoring.base import Input
from tests.factories import make_test_set

LONG = "Der Zug hält heute an jedem kleinen Bahnhof. " * 70
SEGMENTS = [
    (
        "The train is late.",
        ("Der Zug hat Verspätung.", "Der Zug kommt zu spät."),
        ["Der Zug ist spät.", "Zug."],
    ),
    ("Close the door, please!", ("Bitte schließ die Tür!",), ["", "Bitte schließ die Tür!"]),
    ("It stops at every station.", ("Er hält überall.",), [LONG, "它每站都停。 🚂 </s> <pad> "]),
    ("The train stops at every small station today. " * 70, (LONG,), ["Der Zug ist spät.", LONG + "Ja."]),
    ("", ("Nichts.",), ["Der Zug hat Verspätung.", ""]),
]
INPUTS = [Input(source, text, references) for source, references, texts in SEGMENTS for text in texts]
COMMIT = "1234567890abcdef" * 2 + "12345678"


def on_disk(folder, *files):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


@pytest.mark.parametrize("given", ["", "checkpoints", "checkpoints/epoch=3.ckpt"])
def test_a_checkpoint_is_found_by_its_file_or_its_folder(tmp_path, given):
    folder = on_disk(tmp_path / "mine", "hparams.yaml", "checkpoints/epoch=3.ckpt", "events.log")
    engine = engine_of("comet", {"model": str(folder / given)})
    assert engine._files_on_disk() == ["checkpoints/epoch=3.ckpt", "hparams.yaml"]
    assert engine.signature.startswith("model:mine|sha256:")


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        (["checkpoints/model.ckpt"], "", "is no COMET model, which has hparams.yaml"),
        (["hparams.yaml", "checkpoints/model.ckpt"], "checkpoints/other.ckpt", "other.ckpt is neither"),
        (["hparams.yaml", "checkpoints/a.ckpt", "checkpoints/b.ckpt"], "", "several checkpoints"),
        ([], "absent/checkpoints/model.ckpt", "neither on this machine's disk nor a name"),
    ],
)
def test_what_is_no_model_is_refused_before_anything_is_installed(tmp_path, files, given, message):
    with pytest.raises(InputError, match=message):
        engine_of("comet", {"model": str(on_disk(tmp_path, *files) / given)}).facts()


def test_the_catalogue_gives_the_facts_where_the_hub_does_not(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    default, kiwi = Comet().facts(), Comet(model="Unbabel/wmt22-cometkiwi-da").facts()
    assert Comet().model == "Unbabel/wmt22-comet-da"
    assert (default.licence, default.size) == ("Apache-2.0", Comet.environment.size + CATALOGUE[0].size)
    for words in ("HF_TOKEN", "not for commercial use"):
        assert words in " ".join(kiwi.notes)
        assert words not in " ".join(default.notes)


def test_a_choice_of_references_is_told_from_the_default_once_stored():
    for given in ({}, {"uses_references": False}):
        stored = engine_of("comet", {"model": "Unbabel/XCOMET-XL", **given}).model_dump(mode="json")
        assert engine_of("comet", stored).references_asked is given.get("uses_references")
    with pytest.raises(InvalidFields, match="wmt22-comet-da needs references"):
        engine_of("comet", {"uses_references": False})


@pytest.fixture(scope="module")
def built(environments, tmp_path_factory):
    folder = tmp_path_factory.mktemp("comet")
    (folder / "inputs.json").write_text(json.dumps([one._asdict() for one in INPUTS]))
    with Comet.environment.python(Host(environments)) as python:
        subprocess.run([python, Path(__file__).with_name("comet_library.py"), folder], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def results(built):
    return json.loads((built / "results.json").read_text())


def expected(result):
    scores = [fmean(own) for own in result["theirs"]]
    assert pstdev(scores) > 0.01
    return scores


@pytest.mark.real_models
@pytest.mark.parametrize(
    ("model", "uses_references"),
    [(model, True) for model in ("da", "normed", "ranking", "unite", "xcomet")]
    + [(model, False) for model in ("qe", "kiwi", "unite alone", "xcomet alone")],
)
def test_scores_are_those_of_the_librarys_predict(results, model, uses_references):
    assert results[model]["uses_references"] is uses_references
    assert results[model]["ours"] == pytest.approx(expected(results[model]), abs=1e-5)


@pytest.mark.real_models
@pytest.mark.parametrize("model", ["old", "unzipped"])
def test_a_checkpoint_with_the_trainers_objects_loads_and_its_code_is_not_run(built, results, model):
    assert results[model]["ours"] == pytest.approx(expected(results["da"]), abs=1e-5)
    assert not (built / "ran").exists()


@pytest.mark.real_models
def test_what_cannot_give_true_scores_is_refused(results):
    assert "lacks weights" in results["headless"]["refusal"]
    assert "is damaged" in results["cut"]["refusal"]
    assert results["da alone"]["refusal"] == "da needs references."
    assert results["kiwi with references"]["refusal"] == "kiwi takes no references."
    assert results["padded"] == [
        "COMET cannot read this translation.",
        pytest.approx(results["xcomet"]["ours"][0], abs=1e-5),
    ]


@pytest.mark.real_models
@pytest.mark.parametrize("model", ["da", "unite"])
def test_when_memory_runs_out_only_texts_that_do_not_fit_alone_go_without(results, model):
    wanted = [
        "Memory ran out on this text." if LONG in (one.hypothesis, *one.references) else score
        for one, score in zip(INPUTS, expected(results[model]), strict=True)
    ]
    assert results[f"{model} short of memory"]["ours"] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.real_models
def test_a_checkpoint_on_disk_is_scored_only_while_it_is_the_same(built, results, environments, tmp_path):
    checkpoint = shutil.copytree(built / "unite", tmp_path / "mine") / "checkpoints" / "model.ckpt"
    host = Host(environments)
    engine = engine_of("comet", {"model": str(checkpoint), "uses_references": False}).install(host)
    assert (
        engine.signature
        == f"model:mine|sha256:{engine.revision[:12]}|refs:no|precision:fp32|unbabel-comet:2.2.7"
    )

    def inputs():
        yield from map(engine.sees, INPUTS)
        yield from (Input(str(number), "Ja.") for number in range(engine.batch_size))
        shutil.copy(built / "kiwi" / "checkpoints" / "model.ckpt", checkpoint)

    answers = engine.answers(inputs(), host)
    scores = [next(answers)[1].score for _ in range(engine.batch_size)]
    assert scores[: len(INPUTS)] == pytest.approx(expected(results["unite alone"]), abs=1e-5)
    for refused in (lambda: next(answers), lambda: engine.cost([])):
        with pytest.raises(InputError, match="have changed"):
            refused()


@pytest.fixture
def hub(built, monkeypatch, tmp_path):
    """Has a gated model, and the encoder that its hparams name."""
    repositories = {"Unbabel/wmt22-comet-da": built / "published", "xlm-roberta-large": built / "encoder"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name, _, rest = self.path.partition("/resolve/")
            file = repositories.get(name[1:], tmp_path) / rest.partition("/")[2]
            if self.path.startswith("/api/models/Unbabel/"):
                files = [{"rfilename": one, "size": 1} for one in ("checkpoints/model.ckpt", "hparams.yaml")]
                self.reply(200, json.dumps({"sha": COMMIT, "siblings": files, "gated": "auto"}).encode())
            elif "Unbabel" in name and self.headers["Authorization"] != "Bearer hf_made_up":
                self.reply(401, error="GatedRepo")
            elif file.is_file():
                self.reply(200, file.read_bytes())
            else:
                self.reply(404, error="EntryNotFound")

        do_HEAD = do_GET

        def reply(self, status, body=b"", error=""):
            self.send_response(status)
            headers = {
                "X-Repo-Commit": COMMIT,
                "ETag": hashlib.sha256(body).hexdigest(),
                "X-Error-Code": error,
            }
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        for name in ("HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_CACHE"):
            monkeypatch.delenv(name, raising=False)
        yield server
        server.shutdown()


@pytest.mark.real_models
def test_a_model_is_added_by_name_and_then_runs_without_the_hub(
    hub, results, environments, transactional_db, settings, tmp_path, monkeypatch
):
    settings.DATA_DIR = tmp_path
    (tmp_path / "environments").symlink_to(environments)
    monkeypatch.setenv("HF_TOKEN", "hf_without_the_terms")
    with pytest.raises(InputError, match="is gated"):
        Comet().install(Host(environments))
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    call_command("add_metric", "comet", "--comet", "Unbabel/wmt22-comet-da")
    hub.shutdown()
    hub.server_close()

    sources, references, texts = zip(*SEGMENTS, strict=True)
    test_set = make_test_set(
        source=sources,
        references={f"ref{at}": [(*own, "")[at] for own in references] for at in (0, 1)},
        systems={name: [own[at] for own in texts] for at, name in enumerate("ab")},
    )
    call_command("run_metric", "comet", "--test-set", "news", "--yes")
    columns, scores = stored_columns(Plan(test_set), "comet", ["a", "b"]), expected(results["da"])
    assert [*columns["a"], *columns["b"]] == pytest.approx(scores[::2] + scores[1::2], abs=1e-5)
    assert CustomMetric.objects.get().signature == (
        "nrefs:2|model:Unbabel/wmt22-comet-da|revision:1234567890ab|refs:mean|precision:fp32|unbabel-comet:2.2.7"
    )
