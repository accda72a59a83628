"""Whose a metric is, and what it takes to replace its scores."""

import gzip

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from assessments.errors import InputError
from metrics.models import CustomMetric
from metrics.runs.custom import WouldReplace, delete_metric, save_combination, save_scores
from metrics.runs.scores import load_scores, scores_version
from tests.evalsite.api.conftest import Caller, text_file
from tests.factories import accessibility_violations, log_in, make_test_set

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann(django_user_model):
    return django_user_model.objects.create_user("ann")


@pytest.fixture
def bob(django_user_model):
    return django_user_model.objects.create_user("bob")


@pytest.fixture
def test_set(lead, ann, bob):
    """The lead's, given to Ann and Bob. Ann has imported scores."""
    found = make_test_set(size=2, systems=["alpha", "bêta"], owner=lead)
    found.shared_with.add(ann, bob)
    save_scores(found, "comet", {"alpha": [1, None]}, user=ann)
    return found


def first_score(test_set, system="alpha"):
    return load_scores(test_set).segments(system, "comet")[0]


@pytest.mark.parametrize("scores", [{"alpha": [5, 5]}, {"alpha": [1, 2]}, {"bêta": [1, 2]}])
def test_a_lead_cannot_change_anothers_metric(test_set, bob, scores):
    version = scores_version(test_set)
    with pytest.raises(PermissionDenied, match="comet, which belongs to ann"):
        save_scores(test_set, "comet", scores, user=bob, replace=True)
    with pytest.raises(PermissionDenied):
        delete_metric(test_set, "comet", bob)
    assert scores_version(test_set) == version


def test_only_losing_a_score_needs_agreement(test_set, ann, bob):
    version = scores_version(test_set)
    save_scores(test_set, "comet", {"alpha": [1, None]}, user=bob)
    assert scores_version(test_set) == version
    save_scores(test_set, "comet", {"alpha": [1, 2], "bêta": [3, 4]}, user=ann)
    for lossy in ([9, 2], [None, 2]):
        with pytest.raises(WouldReplace, match=r"other scores for alpha\. "):
            save_scores(test_set, "comet", {"bêta": [3, 4], "alpha": lossy}, user=ann)
    assert (first_score(test_set), first_score(test_set, "bêta")) == (1, 3)


def test_anothers_combination_keeps_its_parts(test_set, lead, ann, bob):
    save_combination(test_set, "inner", ["comet", "bleu"], ann)
    save_combination(test_set, "outer", ["inner", "chrf"], bob)
    with pytest.raises(PermissionDenied, match="outer, which belongs to bob"):
        save_scores(test_set, "comet", {"alpha": [5, 5]}, user=ann, replace=True)
    with pytest.raises(InputError, match="part of outer"):
        delete_metric(test_set, "inner", ann)
    save_scores(test_set, "comet", {"alpha": [5, 5]}, user=lead, replace=True)
    assert first_score(test_set) == 5


def test_a_metric_without_an_owner_is_the_test_set_owners(test_set, lead, ann):
    CustomMetric.objects.update(owner=None)
    with pytest.raises(PermissionDenied, match="the test set's owner"):
        delete_metric(test_set, "comet", ann)
    delete_metric(test_set, "comet", lead)
    assert not CustomMetric.objects.exists()


def test_the_page_lets_a_lead_delete_just_their_own(test_set, client, bob):
    client.force_login(bob)
    tab, delete = (reverse(name, args=[test_set.pk]) for name in ("test_set_metrics", "delete_metric"))
    client.post(tab, {"form": "combination", "combination-name": "mix", "combination-parts": ["bleu", "ter"]})
    text = client.get(tab).text
    assert 'name="key" value="mix"' in text
    assert 'name="key" value="comet"' not in text
    assert [client.post(delete, {"key": key}).status_code for key in ("comet", "mix")] == [403, 302]
    assert CustomMetric.objects.get().key == "comet"


def test_the_api_replaces_when_told_to(test_set, ann, bob):
    path, body = f"test-sets/{test_set.pk}/", {"name": "comet", "scores": {"alpha": [5, 5]}}
    owner, other = Caller(ann), Caller(bob)
    other.refused(403, "POST", f"{path}outside-scores/", body | {"replace": True})
    assert owner.refused(409, "POST", f"{path}outside-scores/", body)["code"] == "not_confirmed"
    assert first_score(test_set) == 1
    table = text_file("s.csv", "system,segment,score", "alpha,1,5")
    owner("POST", f"{path}outside-scores/", form={"name": "comet", "file": table, "replace": "true"})
    assert first_score(test_set) == 5
    other("POST", f"{path}combinations/", {"name": "mix", "parts": ["bleu", "ter"]})
    owner.refused(403, "DELETE", f"{path}metrics/mix/")
    other("DELETE", f"{path}metrics/mix/")


def test_a_web_process_reads_no_small_file_that_unpacks_large(test_set, ann, client):
    def packed(rows):
        return SimpleUploadedFile(
            "s.csv.gz", gzip.compress(b"system,segment,score\n" + b"alpha,1,5\n" * rows)
        )

    path, caller = f"test-sets/{test_set.pk}/outside-scores/", Caller(ann)
    refusal = caller.refused(400, "POST", path, form={"name": "new", "file": packed(300_000)})
    assert "Send it unpacked" in refusal["message"]
    client.force_login(ann)
    form = {"form": "outside", "outside-name": "new", "outside-file": packed(300_000)}
    assert "Send it unpacked" in client.post(reverse("test_set_metrics", args=[test_set.pk]), form).text
    caller("POST", path, form={"name": "new", "file": packed(1)})


def test_the_command_replaces_when_told_to(test_set, tmp_path):
    (tmp_path / "s.csv").write_text("system,segment,score\nalpha,1,5\nbêta,1,6\n", "cp037")
    command = ["import_scores", "comet", tmp_path / "s.csv", "--test-set=news", "--encoding=cp037"]
    with pytest.raises(InputError, match="add --replace"):
        call_command(*command)
    call_command(*command, "--replace")
    assert (first_score(test_set), first_score(test_set, "bêta")) == (5, 6)


def test_the_page_asks_before_replacing_and_keeps_the_file(test_set, ann, page, live_server):
    log_in(page, live_server, ann)
    page.goto(live_server.url + reverse("test_set_metrics", args=[test_set.pk]))
    form = page.locator("form", has_text="Import segment scores")
    form.get_by_label("Name").fill("comet")
    table = "system,segment,score\nalpha,1,5\nbêta,1,6\n".encode("mac-roman")
    form.get_by_label("File").set_input_files({"name": "s.csv", "mimeType": "text/csv", "buffer": table})
    form.get_by_label("Encoding").select_option("MacRoman")
    form.get_by_label("Name").press("Enter")
    expect(form.get_by_role("alert")).to_contain_text("comet already has other scores for alpha.")
    assert first_score(test_set) == 1
    assert accessibility_violations(page) == []
    form.get_by_role("button", name="Replace the stored scores").click()
    expect(page.get_by_text("Imported comet for alpha, bêta;")).to_be_visible()
    assert first_score(test_set) == 5
