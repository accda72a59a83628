from django.db import models


class Heartbeat(models.Model):
    """When a worker last showed that it was alive."""

    worker = models.CharField(primary_key=True, max_length=300, help_text="Its host and process id.")
    seen = models.DateTimeField()
