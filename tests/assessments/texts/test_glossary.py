"""A test set's glossary, by page, command and API, and the scores that follow it."""

import gzip
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.test_sets.reading import Choices, read_test_set
from assessments.models import StoredGlossary, TestSet
from assessments.texts.deletion import delete_test_set
from assessments.texts.glossaries import set_glossary
from assessments.texts.naming import set_languages
from assessments.texts.storing import stored_corpus
from evalsite.api.models import Token
from metrics.models import Score
from metrics.runs.scores import finish_scoring, load_scores
from tests.assessments.formats.test_glossaries import TBX3
from tests.factories import make_test_set

SOURCE = ["Open the files.", "Sell the car."]
SYSTEM = ["Öffne die Dateien.", "Verkaufe die Karre."]
CSV = b"en,de,avoid\nfile,Datei,\ncar,Auto,Karre\n"


@pytest.fixture
def news(lead):
    return make_test_set(source=SOURCE, systems={"alpha": SYSTEM}, owner=lead)


def checks(test_set):
    finish_scoring(test_set)
    scores = load_scores(test_set)
    return scores.segments("alpha", "checks").tolist(), "glossary:" in scores.metrics["checks"].signature


def command(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def test_the_checks_follow_the_glossary_and_other_scores_stay(news, tmp_path):
    assert checks(news) == ([100, 100], False)
    bleu = Score.objects.get(metric="bleu").pk
    (path := tmp_path / "terms.csv").write_bytes(CSV)
    assert "2 terms, such as file → Datei" in command("glossary", "news", path)
    assert checks(news) == ([100, 0], True)

    path.write_text("en,fr\nfile,fichier\n")
    with pytest.raises(InputError, match="en, fr"):
        command("glossary", "news", path)
    assert command("glossary", "news").splitlines()[-1] == "car,Karre,forbidden"

    path.write_text("Akte,file\n")
    command("glossary", "news", path)
    assert checks(news) == ([0, 100], True)
    command("glossary", "news", "--remove")
    assert checks(news) == ([100, 100], False)
    assert Score.objects.get(metric="bleu").pk == bleu


def test_the_page_uploads_shows_downloads_and_removes_it(news, lead, client):
    client.force_login(lead)
    page = f"/test-sets/{news.pk}/glossary"

    def upload(data):
        return client.post(f"{page}/upload/", {"file": SimpleUploadedFile("t.csv", data)}, follow=True).text

    assert "needs a column of terms" in upload(b"one\ntwo\n")
    assert "too large" in upload(gzip.compress(b"a,b\n" * 4_000_000))
    assert "&lt;b&gt;fett" in upload(CSV + b"bold,<b>fett,\n")
    found = client.get(f"{page}/?q=KARRE").text
    assert ("Auto" in found, "Datei" in found) == (True, False)
    assert client.get(f"{page}.csv").content.decode("utf-8-sig").startswith("en,de,status\nfile,Datei,")
    finish_scoring(news)
    assert "Karre</mark>" in client.get(f"/test-sets/{news.pk}/segments/?check=terms").text
    assert "Add a glossary" in client.post(f"{page}/remove/", follow=True).text
    assert client.get(f"{page}.csv").status_code == 404


def test_the_api_does_the_same(news, lead):
    api = Client(headers={"Authorization": f"Bearer {Token(user=lead, name='t').issue()}"})
    address = f"/api/v1/test-sets/{news.pk}/glossary/"
    body = {"file": SimpleUploadedFile("t.csv", b"Auto,car\n")}
    assert "column 2" in api.post(address, body).json()["warnings"][0]
    assert api.get(address).json()["size"] == 1
    assert "car,Auto,allowed" in api.get(f"{address}export/").text
    assert [api.delete(address).status_code, api.get(address).status_code] == [204, 404]


def test_it_rests_while_the_languages_are_others_and_goes_with_its_test_set(news, lead, client):
    set_glossary(news, File("terms.csv", CSV))
    set_languages(news, "en-nl")
    assert checks(news) == ([100, 100], False)
    client.force_login(lead)
    assert "This glossary is not used" in client.get(f"/test-sets/{news.pk}/glossary/").text
    set_languages(news, "en-de_AT")
    assert checks(news) == ([100, 0], True)
    delete_test_set(news)
    assert not StoredGlossary.objects.exists()


@pytest.mark.parametrize(
    ("name", "data"), [("export.tbx", TBX3), ("export.xml", TBX3), ("My Glossary.csv", CSV.decode())]
)
def test_one_among_a_new_test_sets_files_is_taken(name, data, db, tmp_path):
    files = {
        "source.txt": "\n".join(SOURCE),
        "alpha.txt": "\n".join(SYSTEM),
        name: data.format("<usage>avoid</usage>"),
    }
    files["with-glossary.csv"] = f"source,beta\n{SOURCE[0]},Dateien auf.\n{SOURCE[1]},Auto weg.\n"
    for path, text in files.items():
        (tmp_path / path).write_text(text)
    command("import_test_set", "news", tmp_path, "--languages", "en-de")
    news = TestSet.objects.get()
    assert [system.name for system in news.systems] == ["alpha", "beta"]
    assert checks(news) == ([100, 0], True)


def test_elsewhere_it_is_explained(news):
    tbx = File("terms.tbx", TBX3.encode())
    texts = [File("source.txt", b"A car."), File("alpha.txt", b"Une voiture.")]
    assert "is a glossary" in read_test_set([tbx]).errors[0]
    assert "is a glossary" in read_test_set([tbx, texts[1]], stored=stored_corpus(news)).errors[0]
    assert "terms in en-fr are needed" in read_test_set([tbx, *texts], Choices("en-fr")).errors[0]
    assert read_test_set([tbx, *texts], Choices("en-fr", {"terms.tbx": "ignore"})).result().glossary is None
