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
        return reverse("upload", args=[self.pk])


class UploadChunk(models.Model):
    """A piece of a file, small enough to write without holding up evaluators."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    file_name = models.TextField()
    data = models.BinaryField()
