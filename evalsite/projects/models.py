from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from assessments.models import Campaign, TestSet, Translation
from assessments.models.campaigns import new_token
from assessments.models.texts import OWNER_AND_NAME


class Project(models.Model):
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(*OWNER_AND_NAME, name="project_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class Member(models.Model):
    """A test set in a project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members", db_index=False)
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="+")
    campaign = models.ForeignKey(
        Campaign, models.SET_NULL, null=True, related_name="+", help_text="Whose result is the people's."
    )

    # Set by `members.members_of`: the campaigns that its reader sees, and the one with the people's result.
    campaigns: list[Campaign]
    people: Campaign | None

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "test_set"], name="member_once")]


class Match(models.Model):
    """A lead's correction of what a system is called in a project. Others go by their own names."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="matches", db_index=False)
    system = models.ForeignKey(Translation, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200, help_text="Empty to leave the system out.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "system"], name="match_once")]


class OfReport(models.Model):
    """Belongs to the report of a project, or else to that of a test set."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    test_set = models.ForeignKey(TestSet, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class StoredProjectReport(OfReport):
    """A report as it was computed at one time. It is a cache: deleting one loses nothing."""

    stamp = models.CharField(max_length=80, help_text="Stands for everything that it was computed from.")
    figures = models.TextField(help_text="JSON.")


class ReportLink(OfReport):
    """Lets anyone who has it read the report."""

    token = models.CharField(max_length=32, unique=True, default=new_token)

    def get_absolute_url(self) -> str:
        return reverse("shared_results", args=[self.token])

    @property
    def url(self) -> str:
        return settings.SITE_URL + self.get_absolute_url()
