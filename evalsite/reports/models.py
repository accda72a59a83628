from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from assessments.models import Campaign
from assessments.models.campaigns import new_token

from .options import Options


class StoredReport(models.Model):
    """A report as it was computed at one time. It is a cache: deleting one loses nothing."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    margin = models.FloatField()
    domain = models.TextField()
    stamp = models.CharField(max_length=64, help_text="Stands for everything that it was computed from.")
    # Text, because PostgreSQL's JSON type would reorder the keys.
    figures = models.TextField(help_text="JSON, in which an evaluator is an id and has no name.")
    for_visitor = models.BooleanField(
        default=False, help_text="Asked for through a share link, with options."
    )
    ready = models.BooleanField(default=False, help_text="Whether its arrays are all stored.")
    created = models.DateTimeField(default=timezone.now)


class StoredArray(models.Model):
    """What stands behind a report's counts, so that each can list exactly its own items."""

    report = models.ForeignKey(StoredReport, models.CASCADE, related_name="arrays", db_index=False)
    name = models.TextField()
    content = models.BinaryField(help_text="In NumPy's format.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "name"], name="stored_array_name")]


class ShareLink(models.Model):
    """Lets anyone who has it read one campaign's report, without the evaluators' names."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="share_links")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    # What its maker was looking at, and so what it opens with. A visitor may choose otherwise.
    margin = models.FloatField(default=Options.margin)
    domain = models.TextField(default="")
    created = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("shared_report", args=[self.token])

    @property
    def options(self) -> Options:
        return Options(self.margin, self.domain)

    @property
    def url(self) -> str:
        return self.options.added_to(settings.SITE_URL + self.get_absolute_url())
