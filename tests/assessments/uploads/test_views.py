import gzip
import unicodedata
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from assessments import jobs
from assessments.formats import limits
from assessments.formats.files import File
from assessments.models import Campaign, Judgment, TestSet, Upload, UploadChunk
from assessments.uploads import processing
from tests.assessments.formats.samples import ALPHA, FORMATS, LOOSE, ROWS, SOURCE, as_csv, as_xlsx, text
from tests.factories import accessibility_violations, log_in, make_judged_campaign, make_test_set

pytestmark = pytest.mark.django_db
JUDGMENTS = ["segment,system1,system2,evaluator,verdict", "1,alpha,beta,ane,tied"]


def sent(*files):
    return [SimpleUploadedFile(file.name, file.data) for file in files]


def drop(client, *files, url=None):
    return client.post(url or reverse("upload_test_set"), {"files": sent(*files)}).url


def confirm(client, url, **fields):
    return client.post(url, {"action": "import", "name": "news", "languages": "en-de", **fields})


def test_corrections_in_the_preview_are_imported(admin_client, admin_user):
    url = drop(admin_client, *FORMATS["csv"])
    assert not TestSet.objects.exists()
    confirm(admin_client, url, **{"role:set.csv#beta": "reference", "name:set.csv#alpha": "mine"})
    test_set = TestSet.objects.get(name="news", target_language="de", owner=admin_user)
    assert [each.name for each in (*test_set.references, *test_set.systems)] == ["reference", "beta", "mine"]
    assert not UploadChunk.objects.exists()
    assert confirm(admin_client, url).url == test_set.get_absolute_url()
    assert TestSet.objects.count() == 1


def test_a_bad_file_can_be_replaced(admin_client):
    url = drop(admin_client, LOOSE[0], text("alpha.txt", ["a"]))
    confirm(admin_client, url)
    assert "alpha.txt has 1 line" in admin_client.get(url).text
    admin_client.post(url, {"files": sent(LOOSE[2])})
    confirm(admin_client, url)
    assert TestSet.objects.get().systems.get().lines.get(number=1).text == ALPHA[0]


def test_a_warning_that_the_user_has_not_seen_holds_the_import_once(admin_client):
    url = drop(admin_client, LOOSE[0], text("README.txt", SOURCE))
    confirm(admin_client, url, **{"role:README.txt": "system"})
    assert "README is identical to the source" in admin_client.get(url).text
    assert not TestSet.objects.exists()
    confirm(admin_client, url)
    assert TestSet.objects.get().systems.get().name == "README"


def test_the_preview_offers_to_normalise_accents(admin_client):
    url = drop(admin_client, *LOOSE[:2], text("alpha.txt", [unicodedata.normalize("NFD", a) for a in ALPHA]))
    page = admin_client.get(url)
    assert "decomposed (Unicode NFD) in alpha" in page.text
    assert page.context["form"]["normalize"].value()
    confirm(admin_client, url, normalize="on")
    assert TestSet.objects.get().systems.get().lines.get(number=1).text == ALPHA[0]


def test_a_large_upload_goes_through_jobs_with_progress(admin_client, monkeypatch):
    monkeypatch.setattr(processing, "AT_ONCE_BYTES", 0)
    monkeypatch.setattr(limits, "MB", 16)
    url = drop(admin_client, *LOOSE)
    assert "<progress" in admin_client.get(url, headers={"HX-Request": "true"}).text
    jobs.run(Upload.objects.get().job_id)
    assert admin_client.get(url, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    confirm(admin_client, url)
    assert not TestSet.objects.exists()
    jobs.run(Upload.objects.get().job_id)
    assert list(TestSet.objects.get().segments.order_by("number").values_list("source", flat=True)) == SOURCE


def test_uploads_are_private_and_do_not_linger(admin_client, lead_client):
    url = drop(admin_client, *LOOSE)
    assert lead_client.get(url).status_code == 404
    admin_client.post(url, {"action": "discard"})
    drop(admin_client, *LOOSE)
    Upload.objects.update(created=timezone.now() - timedelta(days=2))
    jobs.sweep()
    assert not UploadChunk.objects.exists()


def test_an_owner_adds_a_system(lead_client, lead):
    test_set = make_test_set(size=5, owner=lead)
    url = drop(lead_client, text("new.txt", ALPHA), url=reverse("add_system", args=[test_set.pk]))
    confirm(lead_client, url, name="nightly")
    assert test_set.systems.get(series="nightly").name == "new"


def test_a_lead_imports_and_exports_judgments(lead_client, lead):
    test_set = make_test_set(owner=lead)
    url = reverse("import_judgments", args=[test_set.pk])
    bad = lead_client.post(
        url, {"name": "study", "file": sent(text("j.csv", [*JUDGMENTS, "2,a"]))}, follow=True
    )
    assert "Nothing was imported. j.csv, line 3" in bad.text
    lead_client.post(url, {"name": "study", "file": sent(text("j.csv", JUDGMENTS))})
    campaign = Campaign.objects.get(name="study", owner=lead)
    assert f'value="{campaign.pk}" selected' in lead_client.get(url, {"campaign": campaign.pk}).text
    download = lead_client.get(reverse("export_judgments", args=[campaign.pk]))
    assert download.getvalue().decode().splitlines()[1].startswith(JUDGMENTS[1])


def test_judgments_cannot_go_into_another_leads_campaign(lead_client, lead):
    test_set = make_test_set(owner=lead)
    theirs = make_judged_campaign(test_set, [], "theirs")
    for target in ({"campaign": theirs.pk}, {"name": "theirs"}):
        url = reverse("import_judgments", args=[test_set.pk])
        lead_client.post(url, {**target, "file": sent(text("j.csv", JUDGMENTS))})
    assert not theirs.judgments.exists()
    assert lead_client.get(reverse("export_judgments", args=[theirs.pk])).status_code == 404


def test_a_lead_who_was_given_only_a_campaign_imports_into_that_alone(lead_client, lead):
    campaign = make_judged_campaign(make_test_set(), [])
    url = reverse("import_judgments", args=[campaign.test_set_id])
    assert lead_client.get(url).status_code == 404
    campaign.shared_with.add(lead)
    for target in ({"name": "mine"}, {"campaign": campaign.pk}):
        lead_client.post(url, {**target, "file": sent(text("j.csv", JUDGMENTS))})
    assert Judgment.objects.get().campaign == Campaign.objects.get() == campaign


def test_deleting_says_how_many_judgments_and_asks_again_if_more_came(admin_client):
    test_set = make_test_set()
    make_judged_campaign(test_set, [(n, "alpha", "beta", "ane", 1) for n in (1, 2)])
    url = reverse("delete_test_set", args=[test_set.pk])
    assert "2 judgments" in admin_client.get(url).text
    assert "nothing was deleted" in admin_client.post(url, {"judgments": 1}).text
    admin_client.post(url, {"judgments": 2})
    assert not Judgment.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_in_a_browser_files_are_previewed_corrected_and_imported(page, live_server, admin_user, tmp_path):
    path = tmp_path / "news.csv"
    path.write_bytes(as_csv([*ROWS, ["<script>x</script>", "</form>", "a", "b"]]).encode("cp1252"))
    log_in(page, live_server, admin_user)
    page.goto(live_server.url + reverse("upload_test_set"))
    assert accessibility_violations(page) == []
    page.set_input_files("#files", path)
    page.wait_for_url("**/uploads/*/")
    assert page.get_by_label("Encoding of news.csv").input_value() == "Windows-1252"
    assert "<script>x</script>" in page.inner_text(".segments")
    assert accessibility_violations(page) == []
    page.get_by_label("Role of news.csv#beta").select_option("Leave out")
    page.get_by_label("Languages").fill("en-de")
    page.get_by_role("button", name="Import").first.click()
    page.get_by_text("Imported 'news'.").wait_for()
    assert [system.name for system in TestSet.objects.get().systems] == ["alpha"]


@pytest.mark.parametrize(
    "file",
    [
        File("set.csv.gz", gzip.compress(b"source,x\n" + b"a,b\n" * 300_000)),
        File("source.txt.gz", gzip.compress(b"words " * 3_000_000)),
        File("set.xlsx", as_xlsx([["source"], *[[]] * 100_000, [None] * 9 + ["far off"]])),
    ],
    ids=lambda file: file.name,
)
def test_a_small_file_that_takes_much_reading_is_left_to_the_worker(admin_client, file):
    drop(admin_client, file)
    assert Upload.objects.get().job.is_pending


@pytest.mark.django_db(transaction=True)
def test_in_a_browser_sheets_and_the_header_row_are_chosen_and_chosen_again(
    page, live_server, admin_user, tmp_path
):
    def update():
        with page.expect_navigation():
            page.get_by_role("button", name="Update the preview").last.click()
        return page.locator(".figures dd").all_inner_texts()[:1]

    path = tmp_path / "news.xlsx"
    path.write_bytes(as_xlsx(ROWS[:3], [ROWS[0], *ROWS[3:]]))
    log_in(page, live_server, admin_user)
    page.goto(live_server.url + reverse("upload_test_set"))
    page.set_input_files("#files", path)
    page.wait_for_url("**/uploads/*/")
    assert update() == ["5"]
    assert accessibility_violations(page) == []
    page.get_by_label("Sheet1").uncheck()
    assert update() == ["3"]
    page.get_by_label("Header row").fill("9")
    assert update() == []
    page.get_by_label("Header row").fill("")
    page.get_by_label("Sheet1").check()
    assert update() == ["5"]
    page.get_by_label("Languages").fill("en-de")
    page.get_by_role("button", name="Import").first.click()
    page.get_by_text("Imported 'news'.").wait_for()
    assert list(TestSet.objects.get().segments.order_by("number").values_list("source", flat=True)) == SOURCE
