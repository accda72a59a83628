from django.db import models


class Policy(models.Model):
    """What admins have decided for the whole site. It has one row, or none while the defaults hold."""

    leads_upload = models.BooleanField(default=True, help_text="Whether leads may bring texts of their own.")

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.first() or cls(pk=1)
