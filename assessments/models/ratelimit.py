from django.db import models


class RateCount(models.Model):
    """How often one client did one limited thing in one window of time."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)
