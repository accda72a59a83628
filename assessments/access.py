"""Who may see and change what. Pages and the API look objects up through these querysets only."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase

from .errors import InputError
from .models import Campaign, Evaluator, Import, Policy, TestSet, Translation, Upload

Owned = TypeVar("Owned", bound=Model)  # With a name, an owner and `shared_with`.
# Further ways to be given something, which the layers above add: each finds a model's ids for a user.
GIFTS: list[Callable[[type[Model], Any], QuerySet[Any, Any] | None]] = []


def visible_test_sets(user: Any) -> QuerySet[TestSet]:
    """Those whose texts and scores the user may read, and run campaigns on."""
    return owned_or_given(TestSet.objects.all(), user)


def managed_test_sets(user: Any) -> QuerySet[TestSet]:
    """Those that the user may change, share and delete."""
    return owned(TestSet.objects.all(), user)


def managed_translations(user: Any) -> QuerySet[Translation]:
    """The systems and references of those test sets."""
    return Translation.objects.filter(test_set__in=managed_test_sets(user))


def visible_campaigns(user: Any) -> QuerySet[Campaign]:
    """Those that the user may run and read the report of."""
    return owned_or_given(existing_campaigns(), user)


def campaigns_open_to(owner: Any) -> QuerySet[Campaign]:
    """Those that a project or a campaign may draw on. One without an owner is the admins'."""
    return visible_campaigns(owner) if owner else existing_campaigns()


def managed_campaigns(user: Any) -> QuerySet[Campaign]:
    """Those that the user may share and delete."""
    return owned(existing_campaigns(), user)


def visible_evaluators(user: Any) -> QuerySet[Evaluator]:
    return Evaluator.objects.filter(campaign__in=visible_campaigns(user)).select_related("campaign__test_set")


def possible_colleagues(shared: Any) -> QuerySet[User]:
    """Those with whom it can be shared."""
    leads = Q(is_active=True, is_staff=False) & ~Q(pk=shared.owner_id or 0)
    # Whoever has it is listed, though disabled or an admin for now, or saving would take it away.
    return User.objects.filter(leads | Q(pk__in=shared.shared_with.values("pk"))).order_by("username")


def check_may_lose(user: Any, campaigns: Iterable[Campaign]) -> None:
    """Owning a test set gives no right to delete what others did with it. A command has no user."""
    if user and not set(campaigns) <= set(managed_campaigns(user)):
        raise InputError(
            "This would delete work in someone else's campaign on this test set. "
            "Ask them to delete their campaign first, or ask an admin to make the change."
        )


def undoable_imports(user: Any) -> QuerySet[Import]:
    """Those into the user's campaigns, and their own into campaigns that they were given."""
    mine = Q(campaign__in=managed_campaigns(user)) | Q(owner=user, campaign__in=visible_campaigns(user))
    return Import.objects.filter(mine)


def own_uploads(user: Any) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=user.pk).select_related("job")


def may_upload(user: Any) -> bool:
    """Whether the user may make test sets, from any kind of file, and add texts to those they manage."""
    return bool(user.is_staff) or Policy.current().leads_upload


def check_may_upload(user: Any) -> None:
    if not may_upload(user):
        raise PermissionDenied("On this site, only admins upload test sets and systems.")


def let_leads_upload(allowed: bool) -> None:
    Policy.objects.update_or_create(pk=1, defaults={"leads_upload": allowed})


def admin_required(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_staff:
            raise PermissionDenied("Only an admin can do this.")
        return view(request, *args, **kwargs)

    return guarded


def existing_campaigns() -> QuerySet[Campaign]:
    """Without those that are still being imported."""
    return Campaign.objects.filter(test_set__ready=True).select_related("test_set")


def owned(rows: QuerySet[Owned], user: Any) -> QuerySet[Owned]:
    return rows if user.is_staff else rows.filter(owner=user)


def owned_or_given(rows: QuerySet[Owned], user: Any) -> QuerySet[Owned]:
    if user.is_staff:
        return rows
    seen = Q(owner=user) | Q(pk__in=rows.filter(shared_with=user).values("pk"))
    for find in GIFTS:
        if (ids := find(rows.model, user)) is not None:
            seen |= Q(pk__in=ids)
    return rows.filter(seen)
