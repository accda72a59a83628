"""Making a project, and which test sets and campaigns it has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet, Sum

from assessments import access
from assessments.errors import InputError
from assessments.formats.names import checked_name
from assessments.management.base import find_named, named
from assessments.models import Campaign, TestSet
from assessments.models.campaigns import with_progress
from assessments.texts import naming

from .matching import key, names_in
from .models import Match, Member, Project


@transaction.atomic
def create_project(name: str, test_sets: Iterable[TestSet], owner: Any = None) -> Project:
    project = Project(owner=owner)
    naming.rename(project, name)
    add_test_sets(project, test_sets)
    return project


def project_named(name: str) -> Project:
    return named(Project.objects.all(), name)


def member_named(members: list[Member], name: str) -> Member:
    """By its test set's name, or by its languages."""
    test_sets = TestSet.objects.filter(pk__in=[member.test_set_id for member in members])
    in_languages = [member for member in members if str(member.test_set.languages) == name]
    if len(in_languages) == 1 and not find_named(test_sets, name):
        return in_languages[0]
    test_set = named(test_sets, name)
    return next(member for member in members if member.test_set == test_set)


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
    campaigns = access.campaigns_open_to(project.owner)
    campaigns = campaigns.filter(test_set__in=[member.test_set_id for member in members])
    hidden = set()
    if user and user != project.owner:
        hidden = set(campaigns.exclude(pk__in=access.visible_campaigns(user)).values_list("pk", flat=True))
    by_test_set = defaultdict(list)
    for campaign in with_sizes(campaigns):
        by_test_set[campaign.test_set_id].append(campaign)
    for member in members:
        its = by_test_set[member.test_set_id]
        people = choose(its, member)
        member.campaigns = [campaign for campaign in its if campaign.pk not in hidden]
        member.people = people if people in member.campaigns else None
    return members


def with_sizes(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Newest first, `with_progress` and with the ratings in their tasks."""
    rated = Sum("evaluators__rated", filter=Q(evaluators__left_out=False), default=0)
    return with_progress(campaigns).annotate(rated=rated).order_by("-pk")


def choose(campaigns: Iterable[Campaign], member: Member) -> Campaign | None:
    """The one with the people's result, among campaigns `with_sizes`."""
    return max(campaigns, key=lambda one: _claim(one, member), default=None)


def _claim(campaign: Any, member: Member) -> tuple[bool, bool, int]:
    # A task is one judgment of many ratings, and an imported rating is one by itself.
    judged = max(campaign.judged + campaign.surplus, campaign.rated)
    return campaign.pk == member.campaign_id, judged > 0 and not campaign.simulated, judged


def names(member: Member) -> dict[str, str]:
    """{own name: the project's name}, less systems that are left out. `names_in` does all members at once."""
    return names_in(members_of(member.project)).get(member.pk, {})


def choose_campaign(member: Member, campaign: Campaign | None) -> None:
    """For the people's result. None goes back to the one with most judgments."""
    if campaign and campaign not in member.campaigns:
        raise InputError(f"'{campaign}' is not one of the project's campaigns on '{member.test_set}'.")
    member.campaign = campaign
    member.save(update_fields=["campaign"])


@transaction.atomic
def correct_names(member: Member, wanted: Mapping[str, str | None]) -> None:
    """By own name, the project's: "" leaves a system out, and None matches it by its own name again."""
    Member.objects.select_for_update().filter(pk=member.pk).first()
    texts = {own: member.test_set.translation_named(own) for own in wanted}
    member.matches.filter(system__in=[texts[own] for own in wanted if wanted[own] is None]).delete()
    now = names(member)
    typed = {
        own: name.strip() and checked_name(name, "system") for own, name in wanted.items() if name is not None
    }
    changed = {own: name for own, name in typed.items() if name != now.get(own, "")}
    for own, name in changed.items():
        for other, called in (now | changed).items():
            if name and other != own and key(called) == key(name):
                raise InputError(
                    f"'{own}' and '{other}' are two systems of '{member.test_set}', "
                    f"so they cannot both be '{name}'."
                )
    member.matches.filter(system__in=[texts[own] for own in changed]).delete()
    Match.objects.bulk_create(Match(member=member, system=texts[own], name=changed[own]) for own in changed)
