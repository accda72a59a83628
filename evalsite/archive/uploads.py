"""Study archives that come by the page or the API. The worker imports the large ones."""

from django.core.files import File as Stream

from assessments import jobs
from assessments.errors import InputError
from assessments.formats import limits
from assessments.models import Job, TestSet, Upload
from assessments.texts.deletion import delete_chunks
from assessments.uploads import processing

# An archive holds about ten times its size in records.
AT_ONCE_BYTES = limits.MB // 2


def start(file: Stream, name: str, owner_id: int | None) -> Upload:
    limits.check_size(file.size, limits.UPLOAD_BYTES, "The archive")
    upload = Upload.objects.create(kind=Upload.Kind.STUDY, owner_id=owner_id, name=name)
    processing.add_files(upload, [(file.name or "study.zip", file)])
    if file.size <= AT_ONCE_BYTES:
        process(None, upload.pk)
    else:
        Upload.objects.filter(pk=upload.pk).update(job=jobs.enqueue("import_study", upload_id=upload.pk))
    upload.refresh_from_db()
    return upload


def process(job: Job | None, upload_id: int) -> None:
    from .importing import import_study  # Pydantic is slow to load.

    waiting = Upload.objects.filter(pk=upload_id, outcome__isnull=True, error="")
    if (upload := waiting.first()) is None:
        return

    def progress(share: float) -> None:
        if job:
            job.report(share, "Importing the study")

    try:
        test_set = import_study(processing.stored_files(upload)[0], upload.name, upload.owner, progress)
    except InputError as error:
        waiting.update(error=str(error))
    else:
        message, url = announcement(test_set), test_set.get_absolute_url()
        waiting.update(outcome={"message": message, "url": url, "test_set": test_set.pk})
    delete_chunks(upload)


def announcement(test_set: TestSet) -> str:
    names = ", ".join(f"'{campaign}'" for campaign in test_set.campaigns.order_by("pk"))
    if not names:
        return f"Imported '{test_set}'."
    return f"Imported '{test_set}' with {names}. Links do not travel: issue new ones to go on judging."
