"""Real spaCy and UDPipe models, from a publisher's server on loopback to comb_bleu."""

import functools
import hashlib
import io
import json
import re
import shutil
import threading
import tomllib
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.management import call_command
from django.urls import reverse
from packaging.requirements import Requirement

from assessments import jobs
from assessments.errors import InputError
from assessments.formats.columns import Corpus, Text
from assessments.formats.files import File
from assessments.formats.plain.tags import read_tags
from assessments.texts.storing import add_systems
from metrics.models import TaggedLine, Tagger
from metrics.runs.scores import finish_scoring, load_scores
from metrics.scoring import Scorer
from metrics.tagging import taggers
from metrics.tagging.catalogue import SPACY_VERSION, download, find_offer
from metrics.tagging.files import UDPIPE_MAGIC, parse_model, read_model
from metrics.tagging.loading import load_tagger
from metrics.tagging.training import train_udpipe
from tests.factories import make_test_set
from tests.metrics.oracle import read_lines
from tests.metrics.studies import upload_tags
from tests.servers import ROOT

pytestmark = pytest.mark.django_db

GERMAN = "de_core_news_sm-3.8.0"
BASQUE = "basque-bdt-ud-2.5-191206.udpipe"


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """The folder that a local server offers in the publishers' place."""
    (folder := tmp_path / "published").mkdir()
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("EVALSITE_TAGGER_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield folder
        server.shutdown()


@pytest.fixture
def german_wheel(publisher, spacy_model):
    path = publisher / f"{GERMAN}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("de_core_news_sm/__init__.py", "raise SystemExit('code from a model ran')")
        wheel.writestr(f"de_core_news_sm/{GERMAN}/extra.py", "")
        for file in filter(lambda file: file.is_file(), spacy_model.rglob("*")):
            wheel.write(file, f"de_core_news_sm/{GERMAN}/{file.relative_to(spacy_model)}")
    meta = {"license": "MIT", "checksum_whl": hashlib.sha256(path.read_bytes()).hexdigest()}
    (publisher / f"{GERMAN}.json").write_text(json.dumps(meta))
    return path


def test_the_publishers_addresses():
    assert find_offer("deu").url == (
        f"https://github.com/explosion/spacy-models/releases/download/{GERMAN}/{GERMAN}-py3-none-any.whl"
    )
    assert find_offer("eus").url == (
        f"https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/1-3131/{BASQUE}"
    )


def test_german_goes_from_raw_text_to_comb_bleu_with_spacy(admin_client, german_wheel, shared_data, settings):
    folder = shared_data / "wmt12-en-de"
    reference, first, second = (
        read_lines(folder / f"{name}.txt")[:40]
        for name in ("reference", "systems/onlineB", "systems/onlineC")
    )
    test_set = make_test_set(systems={"B": first}, references={"ref": reference}, target_language="de-AT")
    upload_tags(*test_set.systems)  # of another tag set, which must not meet the tagger's

    address = reverse("install_tagger") + "?language=de"
    offer = admin_client.get(address).context["offer"]
    assert (offer.size, offer.licence) == (german_wheel.stat().st_size, "MIT")
    admin_client.post(address)
    jobs.run_pending()
    shutil.rmtree(settings.DATA_DIR / "taggers")  # as on a worker that has never seen the model
    add_systems(test_set, Corpus([""] * 40, systems=[Text("C", second)]))
    jobs.run_pending()

    tags = {
        name: read_lines(folder / f"tags/{name}.pos")[:40] for name in ("reference", "onlineB", "onlineC")
    }
    scorer, scores = Scorer([reference], "de", reference_tags=[tags["reference"]]), load_scores(test_set)
    assert scores.corpus("B", "comb_bleu") == pytest.approx(
        scorer.score(first, tags["onlineB"])["comb_bleu"].score
    )
    assert scores.corpus("C", "comb_all") == pytest.approx(
        scorer.score(second, tags["onlineC"])["comb_all"].score
    )
    assert f"tags:{GERMAN}@" in scores.metrics["bleu_pos"].signature

    admin_client.post(reverse("remove_tagger", args=[Tagger.objects.get().pk]))
    assert load_scores(test_set).state("B", "comb_bleu").status == "impossible"
    assert not TaggedLine.objects.exists()


def test_a_pipeline_is_the_same_data_from_a_wheel_or_a_folder(german_wheel, spacy_model):
    model = read_model(german_wheel)
    assert model.digest == read_model(spacy_model).digest
    assert not [name for name in zipfile.ZipFile(io.BytesIO(model.data)).namelist() if name.endswith(".py")]
    with pytest.raises(InputError, match="model for “de”, not for “fr”"):
        taggers.install(model, "fr")


def test_spacy_tags_a_looping_output_and_an_empty_one(spacy_model):
    looping, empty = load_tagger(spacy_model).tag(["!" * 5000, " \n"])
    assert (len(looping.split()), empty) == (5000, "")


def test_basque_goes_from_a_treebank_to_comb_bleu_with_udpipe(
    shared_data, tmp_path, capsys, evalsite, publisher, monkeypatch
):
    sentences = (shared_data / "ud-basque/eu_bdt-ud-dev.conllu").read_bytes().split(b"\n\n")
    (tmp_path / "eu.conllu").write_bytes(b"\n\n".join(sentences[:500]))
    monkeypatch.setattr("metrics.tagging.training.ITERATIONS", 2)
    call_command("train_tagger", "eus", tmp_path / "eu.conllu", epochs=1)
    model = capsys.readouterr().out.strip().split("\t")[-1]

    treebank = (shared_data / "ud-basque/eu_bdt-ud-test.conllu").read_bytes()
    reference = re.findall(r"# text = (.*)", treebank.decode())[:200]
    gold = read_tags(File("test.conllu", treebank))[:200]
    error_rate = Scorer([gold], "eu", ["wer"]).score(load_tagger(model).tag(reference))["wer"].score
    assert error_rate < 20

    system = ["", *(" ".join(text.split()[1:]) for text in reference[1:])]
    test_set = make_test_set(systems={"A": system}, references={"ref": reference}, target_language="eu")
    finish_scoring(test_set)
    scores = load_scores(test_set)
    for name, lines in {"A.txt": system, "ref.txt": reference}.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    arguments = "--languages es-eus --reference ref.txt --system A.txt --format json --tagger"
    found = json.loads(evalsite("score", *arguments.split(), model).stdout)["systems"]["A"]["comb_bleu"]
    assert 70 < found["score"] == scores.corpus("A", "comb_bleu") < 100
    assert found["signature"] == scores.metrics["comb_bleu"].signature

    shutil.copy(model, publisher / BASQUE)
    call_command("taggers", remove="eu")
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    call_command("install_tagger", "eu")
    finish_scoring(test_set)
    assert load_scores(test_set).corpus("A", "comb_bleu") == found["score"]


def test_the_command_shows_size_and_licence_and_waits_for_a_yes(publisher, capsys, monkeypatch):
    (publisher / BASQUE).write_bytes(bytes(2**20))
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    with pytest.raises(InputError, match="give --yes"):
        call_command("install_tagger", "eu")
    assert "1.0 MB, licence CC BY-NC-SA 4.0" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("served", "message"),
    [
        (None, "Could not fetch"),
        (b"<html>Moved</html>", "not a UDPipe model"),
        (UDPIPE_MAGIC + b"\3", "damaged"),
    ],
)
def test_a_bad_download_installs_nothing_and_says_why(admin_client, publisher, served, message):
    if served:
        (publisher / BASQUE).write_bytes(served)
    admin_client.post(reverse("install_tagger") + "?language=eu")
    jobs.run_pending()
    assert message in admin_client.get(reverse("taggers")).text
    assert not Tagger.including_unready.exists()


def test_a_wheel_must_match_its_published_checksum(publisher):
    (publisher / f"{GERMAN}-py3-none-any.whl").write_bytes(b"changed")
    (publisher / f"{GERMAN}.json").write_text(json.dumps({"checksum_whl": hashlib.sha256(b"").hexdigest()}))
    with pytest.raises(InputError, match="does not match its publisher's checksum"):
        download(find_offer("de"), print)


def test_a_udpipe_model_must_match_its_published_checksum(publisher):
    files = [{"name": BASQUE, "checksum": hashlib.md5(UDPIPE_MAGIC).hexdigest()}]
    (publisher / "udpipe.json").write_text(json.dumps({"_embedded": {"metadatabitstreams": files}}))
    (publisher / BASQUE).write_bytes(UDPIPE_MAGIC)
    assert download(find_offer("eu"), print).data == UDPIPE_MAGIC
    (publisher / BASQUE).write_bytes(UDPIPE_MAGIC + b"changed")
    with pytest.raises(InputError, match="does not match its publisher's checksum"):
        download(find_offer("eu"), print)


def test_spacy_is_held_to_the_minor_version_of_its_models():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    [spacy] = [wanted for wanted in map(Requirement, dependencies) if wanted.name == "spacy"]
    assert list(spacy.specifier.filter(f"3.{minor}.0" for minor in range(20))) == [SPACY_VERSION]


def test_a_wrong_path_is_named_on_the_page(admin_client, tmp_path):
    response = admin_client.post(reverse("taggers"), {"language": "eu", "path": tmp_path})
    assert "holds no spaCy pipeline" in response.text


def test_a_damaged_wheel_is_refused():
    with pytest.raises(InputError, match="damaged"):
        parse_model("model.whl", b"PK\3\4 cut short")


@pytest.mark.parametrize(
    ("text", "message"),
    [("Kaixo mundua\n", "not valid CoNLL-U"), ("1\tKaixo" + "\t_" * 8, "no UPOS tag"), ("", "at least 20")],
)
def test_a_bad_treebank_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        train_udpipe([File("bad.conllu", text.encode())])


@pytest.mark.parametrize(
    ("language", "offered"), [("de-AT", '"de" selected>German'), ("is", '"">None is published for Icelandic')]
)
def test_get_a_tagger_offers_the_test_sets_language(admin_client, language, offered):
    make_test_set("other", target_language="en")
    leaderboard = admin_client.get(make_test_set(target_language=language).get_absolute_url()).text
    assert "install_tagger" not in leaderboard
    address = re.search(r'href="([^"]*)">Get a tagger', leaderboard)[1]
    assert f"<option value={offered}" in admin_client.get(address).text
    assert " selected" not in admin_client.get("/taggers/?language=no such thing").text
