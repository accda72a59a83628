"""Who sees a project, and what sharing one gives."""

from typing import Any

from django.db.models import F, Model, Q, QuerySet

from assessments.access import owned, owned_or_given
from assessments.models import Campaign, TestSet

from .models import Member, Project

PATHS: dict[type[Model], str] = {TestSet: "test_set", Campaign: "test_set__campaigns"}


def visible_projects(user: Any) -> QuerySet[Project]:
    """Those whose page and report the user may read."""
    return owned_or_given(Project.objects.all(), user)


def managed_projects(user: Any) -> QuerySet[Project]:
    """Those that the user may change, share and delete."""
    return owned(Project.objects.all(), user)


def given_by_projects(model: type[Model], user: Any) -> QuerySet[Any, Any] | None:
    giving = gifts(model, project__shared_with=user)
    return None if giving is None else giving.values(PATHS[model])


def gifts(model: type[Model], pk: int | None = None, **filters: Any) -> QuerySet[Member] | None:
    """Sharing a project shares its owner's own test sets in it, and their own campaigns on its test sets.

    What has no owner is the admins' own. Nothing is copied, so access ends with the sharing or the member.
    """
    if (path := PATHS.get(model)) is None:
        return None
    of_admins = Q(project__owner=None) | Q(project__owner__is_staff=True)
    own = Q(**{f"{path}__owner": F("project__owner")}) | Q(of_admins, **{f"{path}__owner": None})
    return Member.objects.filter(own, **filters, **({path: pk} if pk else {}))
