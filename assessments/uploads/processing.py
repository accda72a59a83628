"""Moves an upload of any kind from one `Upload.State` to the next: `start`, and then `advance`."""

import io
import re
from collections.abc import Callable, Iterable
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
from assessments.formats.sizes import is_within
from assessments.formats.test_sets.preview import preview_release
from assessments.formats.test_sets.reading import Choices, Progress, read_test_set
from assessments.formats.test_sets.releases import read_release
from assessments.imports.importing import import_judgments, import_with_texts, ratings_name
from assessments.imports.releases import import_release
from assessments.models import Campaign, Job, TestSet, Upload
from assessments.texts import changes
from assessments.texts.deletion import TEST_SET_DELETED, delete_chunks
from assessments.texts.storing import add_systems, describe_additions, import_test_set, stored_corpus

# About a second's work is done within the request, where it need not queue behind scoring.
AT_ONCE_BYTES = 16 * limits.MB
AT_ONCE_CELLS = 500_000
# How many times the work of a text of the same size.
WORK = {Upload.Kind.JUDGMENTS: 10, Upload.Kind.STUDY: 32}


def _add_files(upload: Upload, files: Iterable[tuple[str, Stream]]) -> None:
    """A file takes the place of one of the same name from an earlier call."""
    seen: set[str] = set()
    for path, stream in files:
        name = path if path not in seen else f"{len(seen)}/{path}"
        seen.add(name)
        delete_chunks(upload, file_name=name)
        stream.seek(0)
        for _ in range(0, stream.size or 1, limits.MB):  # An empty file has a chunk too.
            upload.chunks.create(file_name=name, data=stream.read(limits.MB))


def stored_files(upload: Upload) -> list[File]:
    files: dict[str, io.BytesIO] = {}
    for name, data in upload.chunks.order_by("pk").values_list("file_name", "data").iterator(8):
        files.setdefault(name, io.BytesIO()).write(data)
    return [File(name, data.getvalue()) for name, data in files.items()]


def start(upload: Upload, files: Iterable[tuple[str, Stream]] = (), *, confirmed: bool = False) -> Upload:
    """Save it with these further files. Then refresh the preview and, once confirmed, import."""
    upload.error, upload.job = "", None
    upload.save()
    _add_files(upload, files)
    name = "import_study" if upload.kind == Upload.Kind.STUDY else "process"
    if is_quick(upload):
        jobs.function(name)(None, upload.pk, confirmed)
    else:
        upload.job = jobs.enqueue(name, upload_id=upload.pk, confirmed=confirmed)
        upload.save(update_fields=["job"])
    return upload


def start_study(file: Stream, name: str, owner_id: int | None) -> Upload:
    limits.check_size(file.size, limits.UPLOAD_BYTES, "The archive")
    upload = Upload(kind=Upload.Kind.STUDY, owner_id=owner_id, name=name)
    return start(upload, [(file.name or "study.zip", file)], confirmed=True)


def start_judgments(
    owner: Any,
    file: Stream,
    campaign: Campaign | str,
    test_set: TestSet | None,
    encoding: str = "",
    languages: str = "",
) -> Upload:
    """Import into a campaign, or a new one of the given name. Judgments need no preview."""
    upload = Upload(kind=Upload.Kind.JUDGMENTS, owner=owner, test_set=test_set, name=str(campaign))
    upload.choices = {
        "has_test_set": bool(test_set),
        "campaign": campaign.pk if isinstance(campaign, Campaign) else None,
        "encoding": encoding,
        "languages": languages,
    }
    return start(upload, [(file.name or "file", file)], confirmed=True)


def is_quick(upload: Upload) -> bool:
    size = upload.chunks.aggregate(size=Sum(Length("data"), default=0))["size"]
    most = AT_ONCE_BYTES // WORK.get(Upload.Kind(upload.kind), 1)
    if size > most:
        return False
    return upload.kind == Upload.Kind.STUDY or is_within(stored_files(upload), most, AT_ONCE_CELLS)


def advance(upload_id: int, work: Callable[[Upload], None]) -> None:
    """Let `work` give the upload a preview or an outcome, or refuse it."""
    waiting = Upload.objects.filter(pk=upload_id, outcome__isnull=True)
    if (upload := waiting.filter(error="").first()) is None:
        return
    try:
        work(upload)
    except InputError as error:
        upload.error = str(error)
    outcome = {"outcome": upload.outcome} if upload.outcome else {}
    waiting.update(preview=upload.preview, error=upload.error, **outcome)
    if outcome or not upload.has_texts:
        delete_chunks(upload)


def process(job: Job | None, upload_id: int, confirmed: bool) -> None:
    def work(upload: Upload) -> None:
        return _import_texts(upload, job, confirmed) if upload.has_texts else _import_judgments(upload, job)

    advance(upload_id, work)


def _import_texts(upload: Upload, job: Job | None, confirmed: bool) -> None:
    test_set = _test_set(upload) if upload.kind == Upload.Kind.SYSTEMS else None
    stored = stored_corpus(test_set) if test_set else None
    reading_ends = 0.3 if confirmed else 1
    progress = _progress(job, "Reading the files", 0, reading_ends)
    choices = Choices(**upload.choices)
    files = stored_files(upload)
    readings = (
        [read_test_set(files, choices, stored, progress)]
        if stored
        else read_release(files, choices, progress)
    )
    reading, shown = readings[0], preview_release(readings)
    seen, upload.preview = (upload.preview or shown)["warnings"], shown
    if reading.corpus is None or shown["errors"]:
        return
    if replaced := test_set and choices.replace and test_set.translation_named(choices.replace):
        [new] = reading.corpus.translations
        try:
            upload.preview["judgments"] = changes.Loss(replaced, new, upload.owner).judgments
        except InputError as error:
            upload.preview["errors"].append(str(error))
            return
    if not confirmed:
        return
    if not set(shown["warnings"]) <= set(seen):
        raise InputError("Not imported yet: your corrections brought up something new to check.")
    progress = _progress(job, "Storing the texts", reading_ends, 1)
    if test_set and replaced:
        changes.replace(replaced, new, choices.judgments, upload.owner)
        message = f"Replaced {replaced}."
    elif test_set:
        add_systems(test_set, reading.corpus, upload.name, progress)
        message = f"Added {describe_additions(reading.corpus)}."
    elif len(readings) > 1:
        release = import_release(upload.name, readings, upload.owner, choices.texts_only, progress)
        message, project = " ".join(map(str, [release, *release.ratings])), release.project
        upload.outcome = {"message": message, "url": project.get_absolute_url(), "project": project.pk}
        return
    elif reading.rated and not choices.texts_only:
        done = import_with_texts(
            upload.name, ratings_name(upload.name, upload.owner), reading, upload.owner, progress
        )
        _conclude(upload, f"Imported '{done.campaign.test_set}'. {done}", done.campaign)
        return
    else:
        test_set = import_test_set(upload.name, reading.corpus, upload.owner, progress)
        message = f"Imported '{test_set}'."
    upload.outcome = {"message": message, "url": test_set.get_absolute_url(), "test_set": test_set.pk}


def _import_judgments(upload: Upload, job: Job | None) -> None:
    choices = upload.choices
    test_set = _test_set(upload) if choices["has_test_set"] else None
    campaign = access.visible_campaigns(upload.owner).filter(pk=choices["campaign"]).first()
    if choices["campaign"] and campaign is None:
        raise InputError("The campaign has been deleted.")
    [file] = stored_files(upload)
    if job:
        job.report(0, "Importing the judgments")
    file = replace(file, encoding=choices["encoding"])
    done = import_judgments(campaign or upload.name, file, test_set, upload.owner, choices["languages"])
    _conclude(upload, str(done), done.campaign)


def _conclude(upload: Upload, message: str, campaign: Campaign) -> None:
    ids = {"test_set": campaign.test_set_id, "campaign": campaign.pk}
    upload.outcome = {"message": message, "url": campaign.get_absolute_url(), **ids}


def _test_set(upload: Upload) -> TestSet:
    test_set = TestSet.objects.filter(pk=upload.test_set_id or 0).first()
    if test_set is None:
        raise InputError(TEST_SET_DELETED)
    return test_set


def _progress(job: Job | None, message: str, low: float, high: float) -> Progress:
    return lambda done, total: job.report(low + (high - low) * done / total, message) if job else None


def suggested_name(paths: list[str]) -> str:
    """The name of the one archive or folder that was dropped."""
    tops = {PurePosixPath(path).parts[0] for path in paths}
    return re.sub(r"(?i)(\.tar)?\.[a-z]\w{1,4}$", "", tops.pop())[:200] if len(tops) == 1 else ""
