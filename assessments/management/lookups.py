"""Finding what a command names. Owners may use the same name, and OWNER/NAME then says whose is meant."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import QuerySet

from assessments.access import Owned
from assessments.errors import InputError
from assessments.models import Campaign, Evaluator, TestSet, Translation


def owner_named(username: str | None) -> Any:
    if username is None:
        return None
    if owner := get_user_model().objects.filter(username=username).first():
        return owner
    raise InputError(f"There is no account named '{username}'.")


def test_set_named(name: str) -> TestSet:
    return _named(TestSet.objects.all(), name)


def campaign_named(name: str) -> Campaign:
    return _named(Campaign.objects.filter(test_set__ready=True), name)


def evaluator_named(campaign: Campaign, name: str) -> Evaluator:
    if evaluator := campaign.evaluators.filter(name=name).first():
        return evaluator
    raise InputError(f"'{campaign}' has no evaluator named '{name}'.")


def translation_named(test_set: TestSet, name: str) -> Translation:
    named = {text.name: text for text in test_set.translations.all()}
    if name not in named:
        raise InputError(f"'{test_set}' has no system or reference '{name}'. It has: {', '.join(named)}.")
    return named[name]


def find_named(rows: QuerySet[Owned], name: str) -> Owned | None:
    username, slash, rest = name.partition("/")
    if slash and (exact := rows.filter(owner__username=username or None, name=rest).first()):
        return exact
    found = list(rows.filter(name=name).select_related("owner").order_by("pk"))
    if len(found) > 1:
        choices = ", ".join(f"'{one.owner or ''}/{name}'" for one in found)
        raise InputError(f"Several owners use the name '{name}'. Say which: {choices}.")
    return found[0] if found else None


def _named(rows: QuerySet[Owned], name: str) -> Owned:
    found = find_named(rows, name)
    if found is None:
        known = ", ".join(rows.order_by("-pk").values_list("name", flat=True)[:20]) or "none"
        raise InputError(f"There is no {rows.model._meta.verbose_name} named '{name}'. There are: {known}.")
    return found
