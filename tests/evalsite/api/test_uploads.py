import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessments import jobs
from assessments.models import TestSet, Upload
from assessments.uploads import processing
from tests.factories import make_test_set

from .conftest import text_file

JUDGMENTS = ["segment,system1,system2,evaluator,verdict", "1,beta,alpha,ann,system1", "2,alpha,beta,ann,tied"]


def files(**changes):
    return {
        "name": "news",
        "languages": "en-de",
        "source": text_file("b.txt", "One", "Two"),
        "reference": SimpleUploadedFile("c.txt.gz", gzip.compress(b"Eins\nZwei\n")),
        "system": [text_file("source-first.txt", "Ein", "Zwo"), text_file("a.txt", "Uno", "Due")],
        "tags": text_file("a.txt", "NUM", "NUM"),
        "documents": text_file("d.tsv", "news\tdoc1", "chat\tdoc2"),
        **changes,
    }


def test_each_file_takes_the_role_that_it_was_sent_in(admin_api):
    upload = admin_api("POST", "test-sets/", form=files(), status=201)
    first, _ = admin_api.every(f"test-sets/{upload['test_set']}/segments/")
    assert (first["source"], first["domain"], first["references"]) == ("One", "news", {"c": "Eins"})
    assert first["systems"] == {"source-first": "Ein", "a": "Uno"}
    systems = admin_api.every(f"test-sets/{upload['test_set']}/systems/")
    assert [system["has_tags"] for system in systems] == [False, True]


def test_bad_files_are_named_and_nothing_is_kept(admin_api):
    error = admin_api.refused(400, "POST", "test-sets/", form=files(system=text_file("a.txt", "Ein")))
    assert "a.txt" in error["message"]
    assert not TestSet.including_unready.exists()
    assert not Upload.objects.exists()


def test_a_preview_is_corrected_and_then_imported(admin_api, api):
    table = text_file("all.csv", "source,x,y", "One,Eins,Ein", "Two,Zwei,Zwo")
    form = {"name": "news", "languages": "en-de", "files": table, "preview": "true"}
    upload = admin_api("POST", "test-sets/", form=form, status=202)
    path = f"uploads/{upload['id']}/"
    assert (upload["state"], TestSet.objects.exists()) == ("preview", False)
    api.refused(404, "GET", path)
    admin_api("PATCH", path, {"roles": {"all.csv#x": "reference", "all.csv#y": "system"}})
    preview = admin_api("PATCH", path, {"names": {"all.csv#y": "mine"}})["preview"]
    assert (preview["references"], preview["systems"]) == (["x"], ["mine"])
    assert admin_api("POST", f"{path}import/", status=201)["test_set"] == TestSet.objects.get().pk
    assert admin_api.refused(409, "POST", f"{path}import/")["code"] == "no_preview"


def test_a_large_upload_is_left_to_the_worker(admin_api, monkeypatch):
    monkeypatch.setattr(processing, "AT_ONCE_BYTES", 1)
    good = admin_api("POST", "test-sets/", form=files(), status=202)
    bad = admin_api(
        "POST", "test-sets/", form=files(name="bad", source=text_file("s.txt", "One")), status=202
    )
    assert good["state"] == bad["state"] == "pending"
    jobs.run_pending()
    assert admin_api("GET", f"uploads/{good['id']}/")["test_set"] == TestSet.objects.get().pk
    assert admin_api("GET", f"uploads/{bad['id']}/")["state"] == "failed"


@pytest.mark.parametrize("lines", [[" NA ", "two\nlines", ""], ["", "", "x"], ["", "", ""]])
def test_a_system_sent_as_json_keeps_its_text(api, lines):
    path = f"test-sets/{make_test_set(size=3, owner=api.user).pk}/"
    api("POST", f"{path}systems/", {"name": "source", "series": "run", "lines": lines}, status=201)
    assert [segment["systems"]["source"] for segment in api.every(f"{path}segments/")] == lines
    assert api.every(f"{path}systems/?name=source")[0]["series"] == "run"
    api.refused(400, "POST", f"{path}systems/", {"name": "source", "lines": lines})
    api.refused(400, "POST", f"{path}systems/", {"name": "short", "lines": lines[:2]})


def test_a_system_file_is_imported_with_its_warnings(api):
    test_set = make_test_set(owner=api.user)
    copy = text_file("out.txt", *test_set.segments.order_by("number").values_list("source", flat=True))
    upload = api("POST", f"test-sets/{test_set.pk}/systems/", form={"system": copy, "name": "step-1"})
    assert test_set.systems.last().name == "step-1"
    assert "source" in upload["warnings"][0]


def test_judgments_come_in_once(api):
    test_set = make_test_set(owner=api.user)
    form = {"name": "old", "test_set": test_set.pk, "file": text_file("j.csv", *JUDGMENTS)}
    path = f"campaigns/{api('POST', 'campaigns/import/', form=form)['campaign']}/judgments/"
    assert "Added 0 of 2" in api("POST", path, form={"file": text_file("j.csv", *JUDGMENTS)})["message"]
    error = api.refused(400, "POST", path, form={"file": text_file("j.csv", *JUDGMENTS, "3,alpha,x,bo,tied")})
    assert "line 4" in error["message"]
    assert [(j["system1"], j["verdict"]) for j in api.every(path)] == [
        ("alpha", "system2"),
        ("alpha", "tied"),
    ]


def test_a_study_travels_through_the_api(api):
    upload = api("POST", "campaigns/import/", form={"name": "old", "file": text_file("j.csv", *JUDGMENTS)})
    archive = api("GET", f"test-sets/{upload['test_set']}/study/")
    api("POST", "studies/", form={"file": SimpleUploadedFile("s.zip", archive), "name": "copy"}, status=201)
    assert [(c["name"], c["judged"]) for c in api.every("campaigns/")] == [
        ("old", 2),
        ("old (copy)", 2),
    ]
