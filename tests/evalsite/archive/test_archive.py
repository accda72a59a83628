import json
import os
import random
import re

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db.models import Value
from django.db.models.functions import Concat

from assessments import jobs, models
from assessments.campaigns import evaluators, plans, quality
from assessments.campaigns.exporting import export_judgments
from assessments.errors import InputError
from assessments.formats.files import File
from assessments.imports.importing import import_judgments
from assessments.uploads import processing
from evalsite.archive import layout
from evalsite.archive.importing import import_study
from evalsite.reports.exports import export
from evalsite.reports.store import current_report
from metrics.models import TaggedLine
from metrics.runs.computing import schedule
from metrics.runs.scores import finish_scoring
from tests.assessments.judging.people import Person, judgments_per_item, start_campaign
from tests.factories import accessibility_violations, log_in

from .conftest import archive_of, members_of, zipped


def row_counts():
    return {model: model._base_manager.count() for model in apps.get_app_config("assessments").get_models()}


def test_another_site_gives_the_identical_report(study, idle_site, tmp_path):
    call_command("export_study", "news", path := tmp_path / "news.zip")
    assert "'study', 'old'" in idle_site.run("import_study", path)
    finish_scoring(study)
    for campaign in study.campaigns.order_by("-pk"):
        here = json.loads(export([current_report(campaign)], "json"))
        there = json.loads(idle_site.run("report", campaign.name, "--format", "json"))
        assert json.dumps(there, indent=0).splitlines() == json.dumps(here, indent=0).splitlines()
    assert here["scores"]["full"]["mid"]["bleu_pos"] > 0
    assert here["scores"]["full"]["mid"]["mix"] > 0
    assert "toy@ffffffff" in here["metrics"]["bleu_pos"]["signature"]
    assert here["remarks"]["skips"]
    assert any(person["left_out"] for person in here["evaluators"])


def test_an_imported_study_exports_as_it_came(study):
    file = archive_of(study)
    first, second = members_of(file), members_of(archive_of(import_study(file, "copy")))
    judgments = [json.loads(line) for line in first["campaigns/1/judgments.jsonl"].splitlines()]
    assert any(judgment["attempt"] for judgment in judgments)
    assert first["campaigns/1/skips.jsonl"]
    second["study.json"] = second["study.json"].replace(b" (copy)", b"").replace(b'"copy"', b'"news"')
    assert second == first


def test_no_link_code_or_account_is_in_the_archive(study):
    campaign = study.campaigns.get(name="study")
    secrets = [*campaign.evaluators.values_list("token", flat=True), campaign.open_token, "SECRET", '"lead"']
    text = b"".join(members_of(archive_of(study)).values()).decode()
    assert [secret for secret in secrets if secret in text] == []
    copy = import_study(archive_of(study), "copy")
    assert not models.Evaluator.objects.filter(campaign__test_set=copy, token__isnull=False).exists()


def test_judging_goes_on_after_the_move_to_exact_overlap(study):
    original = study.campaigns.get(name="study")
    moved = import_study(archive_of(study), "copy").campaigns.get(name="study (copy)")

    def standing(campaign):
        people = quality.conduct(campaign, campaign.evaluators.order_by("pk"))
        return [(each.evaluator.judged, each.checks, each.failed, each.flags) for each in people]

    original.refresh_from_db()
    assert (standing(moved), moved.planned) == (standing(original), original.planned)
    plans.set_state(moved, "open")
    for evaluator in moved.evaluators.all():
        evaluators.reissue(evaluator)
        Person(evaluator).judge()
    assert judgments_per_item(moved) == {0, 2}
    assert moved.judgments.counted().count() == moved.planned


@pytest.mark.parametrize(
    ("model", "records", "stays"),
    [
        (models.TestSet, layout.TestSet, "owner ready edition"),
        (models.Translation, layout.Translation, "test_set ready revision"),
        (models.Segment, layout.Segment, "test_set number"),
        (models.Item, (layout.Item, layout.RatedItem), "campaign vacancies"),
        (models.Judgment, layout.Judgment, "campaign item giver"),
        (models.Rating, layout.Rating, "judgment"),
        (models.Probe, (layout.Probe, layout.RatedProbe), "campaign"),
        (models.Showing, (layout.Skip, layout.Answer, layout.RatedAnswer), "key item probe state given"),
        (models.Evaluator, layout.Evaluator, "campaign token participant judged reused assigned finished"),
        (
            models.Campaign,
            layout.CampaignOptions,
            "name test_set owner baseline open_token completion_code completion_url planned surplus revision "
            "reused dealing deleted",
        ),
    ],
)
def test_a_new_field_must_travel_or_be_listed_as_staying(model, records, stays):
    records = records if isinstance(records, tuple) else [records]
    travelling = {field.alias or name for record in records for name, field in record.model_fields.items()}
    fields = {field.name for field in model._meta.concrete_fields}
    assert fields - travelling - {"id"} == set(stays.split())


def test_a_folder_that_was_zipped_again_is_read(study):
    members = members_of(archive_of(study))
    again = {
        f"news/{name}": b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n"
        for name, data in members.items()
    }
    copy = import_study(zipped({**again, "__MACOSX/news/._study.json": b"\0"}), "copy")
    assert members_of(archive_of(copy))["segments.jsonl"] == members["segments.jsonl"]


@pytest.mark.parametrize(
    ("member", "pattern", "replacement", "message"),
    [
        ("study.json", '"version": 1', '"version": 5', "study.json: it comes from a newer evalsite"),
        ("study.json", '"overlap": 2', '"overlap": 0', "overlap of 'study'"),
        ("study.json", '"segment_count": 30', '"segment_count": 2000000', "limit of 1,000,000 segments"),
        ("study.json", '"chrf"', '"absent"', "absent"),
        ("translations/2.jsonl", "^.*\n", "", "2.jsonl: it has 29 lines, but the test set has 30"),
        ("segments.jsonl", "This", r"\\u0000", "segments.jsonl, line 1: source"),
        (
            "campaigns/2/items.jsonl",
            '"segment":1,',
            '"segment":31,',
            "line 1: the test set has no segment 31",
        ),
        ("campaigns/2/judgments.jsonl", '"x"', '"nobody"', "line 1: there is no evaluator 'nobody'"),
        pytest.param(
            *(
                "campaigns/2/judgments.jsonl",
                "^(.*\n)",
                r"\1\1",
                "judgments.jsonl: the same record comes twice",
            ),
            marks=pytest.mark.django_db(transaction=True),
        ),
        ("metrics/1.jsonl", "null,", "", "for all 30 segments"),
    ],
)
def test_a_damaged_archive_is_refused_with_the_place_and_leaves_nothing(
    study, member, pattern, replacement, message
):
    members, before = members_of(archive_of(study)), row_counts()
    members[member] = re.sub(pattern, replacement, members[member].decode(), count=1)
    with pytest.raises(InputError, match=message):
        import_study(zipped(members), "copy")
    assert row_counts() == before


def test_other_files_bombs_and_taken_names_are_refused(study):
    file = archive_of(study)
    for wrong, message in [
        (file, "already a test set named 'news'. Give the imported study another name"),
        (File("a.zip", file.data[:-30]), "cannot be read"),
        (zipped({"source.txt": "Hello"}), "not a study archive"),
        (zipped({"study.json": bytes(70_000_000)}), "larger than the limit of 64 MB"),
    ]:
        with pytest.raises(InputError, match=message):
            import_study(wrong)


@pytest.mark.django_db(transaction=True)
def test_fuzzed_archives_give_a_study_or_a_clear_error(study):
    file, rng = archive_of(study), random.Random(0)
    members = {name: data.decode() for name, data in members_of(file).items()}
    values = ["null", "-1", "0", "1e999", "9" * 30, '""', '"\\ud800"', '"zeta"', "[]", "{}", "true", "32767"]
    turns, refused = int(os.environ.get("EVALSITE_TEST_ARCHIVES", "40")), 0
    for turn in range(turns):
        name = rng.choice([*filter(members.get, members), *["study.json"] * 9])
        value = rng.choice(list(re.finditer(r'(?<=":) ?("[^"]*"|[\w.]+)', members[name])))
        text = members[name][: value.start()] + rng.choice(values) + members[name][value.end() :]
        flipped = bytearray(file.data)
        # The size varies with the times in it, and `randrange` would then draw more or less often.
        flipped[int(rng.random() * len(flipped))] ^= 1 << rng.randrange(8)
        before = row_counts()
        try:
            import_study(
                zipped({**members, name: text}) if turn % 4 else File("a.zip", flipped), f"copy {turn}"
            )
        except InputError:
            refused += 1
            assert row_counts() == before
    assert 10 < refused < turns


def test_tags_that_are_still_being_made_are_waited_for(study):
    TaggedLine.objects.first().delete()
    schedule(study)
    with pytest.raises(InputError, match="still being tagged"):
        archive_of(study)


def test_a_lead_exports_only_the_campaigns_that_they_may_see(study, lead_client):
    start_campaign(study, name="private")
    download = lead_client.get(f"/test-sets/{study.pk}/study.zip").getvalue()
    manifest = json.loads(members_of(File("a.zip", download))["study.json"])
    assert [campaign["name"] for campaign in manifest["campaigns"]] == ["study"]


def test_a_large_archive_is_left_to_the_worker(study, admin_client, monkeypatch):
    monkeypatch.setattr(processing, "AT_ONCE_BYTES", 1)
    form = {"file": SimpleUploadedFile("a.zip", archive_of(study).data), "name": "copy"}
    waiting = admin_client.post("/studies/import/", form).url
    assert "Waiting for the worker" in admin_client.get(waiting).text
    jobs.run(models.Upload.objects.get().job_id)
    assert admin_client.get(waiting).url == models.TestSet.objects.get(name="copy").get_absolute_url()


def test_a_study_moves_in_the_browser(page, live_server, study, admin_user, tmp_path):
    finish_scoring(study)
    log_in(page, live_server, admin_user)
    page.goto(live_server.url + study.get_absolute_url())
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    page.goto(f"{live_server.url}/studies/import/")
    for name, outcome in [("", "Nothing was imported. There is already"), ("copy", "Imported 'copy' with")]:
        assert accessibility_violations(page) == []
        page.get_by_label("Study archive").set_input_files(path)
        page.get_by_label("New name").fill(name)
        page.get_by_role("button", name="Import the study").click()
        assert outcome in page.locator(".notice").first.inner_text()

    page.goto(f"{live_server.url}{study.get_absolute_url()}delete/")
    assert page.get_by_role("link", name="Export the study").get_attribute("href") in download.value.url
    models.TestSet.objects.filter(pk=study.pk).update(name="old")
    study.campaigns.update(name=Concat("name", Value(" old")))
    page.goto(f"{live_server.url}/test-sets/new/")
    page.set_input_files("#files", path)
    page.get_by_text(f"Imported '{study.name}' with").wait_for()


def test_a_table_that_is_named_like_the_manifest_is_no_study(admin_client):
    texts = zipped({layout.MANIFEST: json.dumps([{"source": "One.", "alpha": "Eins."}])})
    admin_client.post("/test-sets/new/", {"files": SimpleUploadedFile("texts.zip", texts.data)})
    assert models.Upload.objects.get().kind == models.Upload.Kind.TEST_SET


@pytest.mark.django_db
def test_ids_of_a_study_without_texts_mean_the_same_segments_in_later_files_and_after_a_round_trip():
    def judged(*ids):
        rows = ["segment,system1,system2,evaluator,verdict", *(f"{each},a,b,ane,tied" for each in ids)]
        return File("j.csv", "\n".join(rows).encode())

    campaign = import_judgments("bare", judged("07_1", "07_2")).campaign
    assert import_judgments(campaign, judged("08_1", "07_2")).added == 1
    copy = import_study(archive_of(models.TestSet.objects.get()), "copy").campaigns.get()
    assert import_judgments(copy, judged("08_1", "07_2", "07_1")).added == 0
    assert import_judgments(copy, File("j.csv", "".join(export_judgments(copy)).encode())).added == 0
