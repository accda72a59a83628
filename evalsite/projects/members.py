"""Making a project, and which test sets and campaigns it has."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction

from assessments import access
from assessments.errors import InputError
from assessments.management.base import named
from assessments.models import Campaign, TestSet
from assessments.models.campaigns import with_progress
from assessments.texts import naming

from .access import managed_projects, visible_projects
from .matching import names_in
from .models import Member, Project

__all__ = ["managed_projects", "visible_projects"]


@transaction.atomic
def create_project(name: str, test_sets: Iterable[TestSet], owner: Any = None) -> Project:
    project = Project(owner=owner)
    naming.rename(project, name)
    add_test_sets(project, test_sets)
    return project


def project_named(name: str) -> Project:
    return named(Project.objects.all(), name)


def add_test_sets(project: Project, test_sets: Iterable[TestSet]) -> None:
    """Those that it has already stay as they are."""
    new = [Member(project=project, test_set=test_set) for test_set in dict.fromkeys(test_sets)]
    if project.owner:
        seen = set(access.visible_test_sets(project.owner).values_list("pk", flat=True))
        if hidden := [member.test_set for member in new if member.test_set_id not in seen]:
            raise InputError(f"'{hidden[0]}' is not shared with {project.owner}, who owns the project.")
    Member.objects.bulk_create(new, ignore_conflicts=True)


def members_of(project: Project, user: Any = None) -> list[Member]:
    """With `campaigns` and `people`. Only what both the owner and this user see.

    The people's result is the chosen campaign's, or else that of the one with most judgments. It is the
    same for all readers, and None for one who may not see it.
    """
    rows = project.members.filter(test_set__ready=True).select_related("test_set")
    for reader in {project.owner, user} - {None}:
        rows = rows.filter(test_set__in=access.visible_test_sets(reader))
    members = list(rows)
    campaigns = access.visible_campaigns(project.owner) if project.owner else access.existing_campaigns()
    campaigns = campaigns.filter(test_set__in=[member.test_set_id for member in members])
    hidden = set()
    if user and user != project.owner:
        hidden = set(campaigns.exclude(pk__in=access.visible_campaigns(user)).values_list("pk", flat=True))
    by_test_set = defaultdict(list)
    for campaign in with_progress(campaigns).order_by("-pk"):
        by_test_set[campaign.test_set_id].append(campaign)
    for member in members:
        its = by_test_set[member.test_set_id]
        people = choose(its, member)
        member.campaigns = [campaign for campaign in its if campaign.pk not in hidden]
        member.people = people if people in member.campaigns else None
    return members


def choose(campaigns: Iterable[Campaign], member: Member) -> Campaign | None:
    """The one with the people's result, among campaigns `with_progress`."""
    return max(campaigns, key=lambda one: _claim(one, member), default=None)


def _claim(campaign: Any, member: Member) -> tuple[bool, bool, int]:
    judged = campaign.judged + campaign.surplus
    return campaign.pk == member.campaign_id, judged > 0 and not campaign.simulated, judged


def names(member: Member) -> dict[str, str]:
    """{own name: the project's name}, less systems that are left out. `names_in` does all members at once."""
    return names_in(members_of(member.project)).get(member.pk, {})
