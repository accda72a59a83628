"""Who may see and change what. Pages and the API look objects up through these querysets only."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase

from .models import Campaign, TestSet

Owned = TypeVar("Owned", TestSet, Campaign)


def visible_test_sets(user: Any) -> QuerySet[TestSet]:
    """Those whose texts and scores the user may read, and run campaigns on."""
    return _owned_or_given(TestSet.objects.all(), user)


def managed_test_sets(user: Any) -> QuerySet[TestSet]:
    """Those that the user may add systems to, share and delete."""
    return _owned(TestSet.objects.all(), user)


def visible_campaigns(user: Any) -> QuerySet[Campaign]:
    """Those that the user may run and read the report of."""
    return _owned_or_given(_campaigns(), user)


def managed_campaigns(user: Any) -> QuerySet[Campaign]:
    """Those that the user may share and delete."""
    return _owned(_campaigns(), user)


def admin_required(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_staff:
            raise PermissionDenied("Only an admin can do this.")
        return view(request, *args, **kwargs)

    return guarded


def _campaigns() -> QuerySet[Campaign]:
    return Campaign.objects.filter(test_set__ready=True).select_related("test_set")


def _owned(rows: QuerySet[Owned], user: Any) -> QuerySet[Owned]:
    return rows if user.is_staff else rows.filter(owner=user)


def _owned_or_given(rows: QuerySet[Owned], user: Any) -> QuerySet[Owned]:
    given = rows.filter(shared_with=user).values("pk")
    return rows if user.is_staff else rows.filter(Q(owner=user) | Q(pk__in=given))
