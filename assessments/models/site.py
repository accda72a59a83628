from django.db import models


class Policy(models.Model):
    """What admins have decided for the whole site. It has one row, or none while the defaults hold."""

    leads_upload = models.BooleanField(default=True, help_text="Whether leads may bring texts of their own.")

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.first() or cls(pk=1)


class RateCount(models.Model):
    """How often one client did one limited thing in one window of time."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)
