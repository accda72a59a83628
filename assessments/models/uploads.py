"""Files waiting to be imported. They are in the database, since web processes and workers share no disk."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from .jobs import Job
from .texts import TestSet


class Upload(models.Model):
    class Kind(models.TextChoices):
        TEST_SET = "test_set"
        SYSTEMS = "systems"
        JUDGMENTS = "judgments"
        STUDY = "study"

    class State(models.TextChoices):
        """Texts go back to pending with each correction, from a preview or a failure."""

        PENDING = "pending"
        PREVIEW = "preview"
        FAILED = "failed"
        DONE = "done"

    kind = models.CharField(max_length=9, choices=Kind)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    test_set = models.ForeignKey(TestSet, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200, default="", help_text="Of the test set, series or campaign.")
    choices = models.JSONField(default=dict, help_text="The user's corrections.")
    preview = models.JSONField(null=True)
    error = models.TextField(default="")
    outcome = models.JSONField(null=True, help_text="Once imported: a message, an address and ids.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("study_upload" if self.kind == self.Kind.STUDY else "upload", args=[self.pk])

    @property
    def has_texts(self) -> bool:
        """Only texts get a preview and can be corrected. Other files are imported or refused."""
        return self.kind in (self.Kind.TEST_SET, self.Kind.SYSTEMS)

    @property
    def state(self) -> str:
        return self._status()[0]

    @property
    def message(self) -> str:
        """What it did, is doing, or failed on."""
        return self._status()[1]

    def _status(self) -> tuple[str, str]:
        """Read the row with `select_related("job")`, or its job may end between the two queries."""
        if self.outcome:
            return self.State.DONE, self.outcome["message"]
        if self.job and self.job.state != Job.State.DONE:
            return self.State.PENDING if self.job.is_pending else self.State.FAILED, self.job.message
        if error := self.error or "\n".join(self.preview["errors"] if self.preview else []):
            return self.State.FAILED, error
        return (self.State.PREVIEW, "Nothing is imported yet.") if self.preview else (self.State.PENDING, "")


class UploadChunk(models.Model):
    """A piece of a file, small enough to write without holding up evaluators."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    file_name = models.TextField()
    data = models.BinaryField()
