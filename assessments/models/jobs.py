from django.db import models
from django.db.models import Q
from django.utils import timezone

from .texts import TestSet


class Job(models.Model):
    """A call to make in the background. This row is the truth; the broker only wakes a worker."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=200, help_text="A key of settings.JOBS.")
    arguments = models.JSONField(default=dict)
    key = models.CharField(max_length=64, db_index=True, help_text="Equal for equal calls.")
    test_set = models.ForeignKey(TestSet, models.CASCADE, null=True, related_name="jobs")
    state = models.CharField(max_length=7, choices=State, default=State.WAITING, db_index=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    message = models.TextField(default="", help_text="What it is doing, or why it failed.")
    result = models.JSONField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    updated = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=Q(state="running"), name="job_runs_alone"),
        ]

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)

    def report(self, progress: float, message: str = "") -> None:
        Job.objects.filter(pk=self.pk).update(progress=progress, message=message, updated=timezone.now())
