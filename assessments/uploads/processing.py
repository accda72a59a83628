"""Uploads from the browser: kept while the user corrects the preview, then imported."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from django.core.files import File as Stream
from django.db.models import Sum
from django.db.models.functions import Length

from assessments import access, jobs
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.preview import preview
from assessments.formats.reading import Choices, Progress, read_test_set
from assessments.formats.sizes import is_within
from assessments.management.lookups import translation_named
from assessments.models import Campaign, Job, TestSet, Upload, UploadChunk
from assessments.protocols.pairwise.importing import import_judgments
from assessments.texts import changes
from assessments.texts.deletion import delete_chunks
from assessments.texts.storing import add_systems, describe_additions, import_test_set, stored_corpus

# About a second's work is done within the request, where it need not queue behind scoring.
AT_ONCE_BYTES = 16 * limits.MB
AT_ONCE_CELLS = 500_000


def add_files(upload: Upload, files: Iterable[tuple[str, Stream]]) -> None:
    """A file takes the place of one of the same name from an earlier call."""
    seen: set[str] = set()
    for path, stream in files:
        name = path if path not in seen else f"{len(seen)}/{path}"
        seen.add(name)
        delete_chunks(upload, file_name=name)
        for data in stream.chunks(limits.MB) if stream.size else [b""]:
            for start in range(0, max(len(data), 1), limits.MB):  # one held in memory comes whole
                UploadChunk.objects.create(
                    upload=upload, file_name=name, data=data[start : start + limits.MB]
                )


def stored_files(upload: Upload) -> list[File]:
    files: dict[str, io.BytesIO] = {}
    for name, data in upload.chunks.order_by("pk").values_list("file_name", "data").iterator(8):
        files.setdefault(name, io.BytesIO()).write(data)
    return [File(name, data.getvalue()) for name, data in files.items()]


def start(upload: Upload, *, confirmed: bool = False) -> None:
    """Refresh the preview and, once confirmed, import: at once if it is quick, otherwise in a job."""
    upload.error, upload.job = "", None
    upload.save()
    if is_quick(upload):
        process(None, upload.pk, confirmed)
    else:
        upload.job = jobs.enqueue("process", upload_id=upload.pk, confirmed=confirmed)
        upload.save(update_fields=["job"])


def start_judgments(
    owner: Any,
    file: Stream,
    campaign: Campaign | str,
    test_set: TestSet | None,
    encoding: str = "",
    languages: str = "",
) -> Upload:
    """Import into a campaign, or a new one of the given name. Judgments need no preview."""
    existing = campaign.pk if isinstance(campaign, Campaign) else None
    upload = Upload.objects.create(
        kind=Upload.Kind.JUDGMENTS,
        owner=owner,
        test_set=test_set,
        name=str(campaign),
        choices={
            "has_test_set": bool(test_set),
            "campaign": existing,
            "encoding": encoding,
            "languages": languages,
        },
    )
    add_files(upload, [(file.name or "file", file)])
    start(upload, confirmed=True)
    return upload


def is_quick(upload: Upload) -> bool:
    """A judgment is about ten times the work of a text of its size."""
    share = 10 if upload.kind == Upload.Kind.JUDGMENTS else 1
    size = upload.chunks.aggregate(size=Sum(Length("data"), default=0))["size"]
    most = AT_ONCE_BYTES // share
    return size <= most and is_within(stored_files(upload), most, AT_ONCE_CELLS)


def process(job: Job | None, upload_id: int, confirmed: bool) -> None:
    upload = Upload.objects.filter(pk=upload_id, outcome__isnull=True).first()
    if upload is None:
        return
    try:
        if upload.kind == Upload.Kind.JUDGMENTS:
            _import_judgments(upload, job)
        else:
            _import_texts(upload, job, confirmed)
    except InputError as error:
        upload.error = str(error)
    fields = {"preview": upload.preview, "error": upload.error}
    Upload.objects.filter(pk=upload.pk).update(**fields)
    if upload.outcome:
        Upload.objects.filter(pk=upload.pk).update(outcome=upload.outcome)
        delete_chunks(upload)


def _import_texts(upload: Upload, job: Job | None, confirmed: bool) -> None:
    test_set = _test_set(upload) if upload.kind == Upload.Kind.SYSTEMS else None
    stored = stored_corpus(test_set) if test_set else None
    reading_ends = 0.3 if confirmed else 1
    progress = _progress(job, "Reading the files", 0, reading_ends)
    choices = Choices(**upload.choices)
    reading = read_test_set(stored_files(upload), choices, stored, progress)
    seen = upload.preview["warnings"] if upload.preview else reading.warnings
    upload.preview = preview(reading)
    if reading.corpus is None:
        return
    if replaced := test_set and choices.replace and translation_named(test_set, choices.replace):
        [new] = reading.corpus.translations
        try:
            upload.preview["judgments"] = changes.Loss(replaced, new, upload.owner).judgments
        except InputError as error:
            upload.preview["errors"].append(str(error))
            return
    if not confirmed:
        return
    if not set(reading.warnings) <= set(seen):
        raise InputError("Not imported yet: your corrections brought up something new to check.")
    progress = _progress(job, "Storing the texts", reading_ends, 1)
    if test_set and replaced:
        changes.replace(replaced, new, choices.judgments, upload.owner)
        message = f"Replaced {replaced}."
    elif test_set:
        add_systems(test_set, reading.corpus, upload.name, progress)
        message = f"Added {describe_additions(reading.corpus)}."
    else:
        test_set = import_test_set(upload.name, reading.corpus, upload.owner, progress)
        message = f"Imported '{test_set}'."
    upload.outcome = {"message": message, "url": test_set.get_absolute_url(), "test_set": test_set.pk}


def _import_judgments(upload: Upload, job: Job | None) -> None:
    choices = dict(upload.choices)
    test_set = _test_set(upload) if choices["has_test_set"] else None
    campaign = access.visible_campaigns(upload.owner).filter(pk=choices["campaign"]).first()
    if choices["campaign"] and campaign is None:
        raise InputError("The campaign has been deleted.")
    [file] = stored_files(upload)
    if job:
        job.report(0, "Importing the judgments")
    file = replace(file, encoding=choices["encoding"])
    done = import_judgments(campaign or upload.name, file, test_set, upload.owner, choices["languages"])
    ids = {"test_set": done.campaign.test_set_id, "campaign": done.campaign.pk}
    upload.outcome = {"message": str(done), "url": done.campaign.get_absolute_url(), **ids}


def _test_set(upload: Upload) -> TestSet:
    test_set = TestSet.objects.filter(pk=upload.test_set_id or 0).first()
    if test_set is None:
        raise InputError("The test set has been deleted.")
    return test_set


def _progress(job: Job | None, message: str, low: float, high: float) -> Progress:
    return lambda done, total: job.report(low + (high - low) * done / total, message) if job else None


def suggested_name(paths: list[str]) -> str:
    """The name of the one archive or folder that was dropped."""
    tops = {PurePosixPath(path).parts[0] for path in paths}
    return re.sub(r"(?i)(\.tar)?\.[a-z]\w{1,4}$", "", tops.pop())[:200] if len(tops) == 1 else ""
