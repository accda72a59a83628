from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """When a worker last showed that it was alive."""

    worker = models.CharField(primary_key=True, max_length=300, help_text="Its host and process id.")
    seen = models.DateTimeField()


class Submission(models.Model):
    """A form that was sent, so that sending it again does nothing."""

    key = models.CharField(primary_key=True, max_length=64)
    response = models.BinaryField(help_text="Encrypted, and empty while the view runs.")
    latest_of = models.CharField(
        max_length=64, db_index=True, help_text="A digest of the session, until that sends another form."
    )
    created = models.DateTimeField(default=timezone.now, db_index=True)
