from django.db import models
from django.utils import timezone

from .campaigns import Campaign


class Standing(models.Model):
    """A sequential campaign's last tally, so that no request has to count a large one."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="standing")
    revision = models.PositiveBigIntegerField(help_text="The campaign's, when it was counted.")
    counts = models.JSONField(help_text="Rows of system1, system2, net verdict, judgments lacking, items.")
    due = models.DateTimeField(default=timezone.now, help_text="It is not counted again before this.")
    stopped = models.BooleanField(default=False, help_text="This result has closed the campaign once.")
