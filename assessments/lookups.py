"""Finding what a command names."""

from django.db.models import QuerySet

from .access import Owned
from .errors import InputError
from .models import Campaign, TestSet


def test_set_named(name: str) -> TestSet:
    return _named(TestSet.objects.all(), name, "test set")


def campaign_named(name: str) -> Campaign:
    return _named(Campaign.objects.filter(test_set__ready=True), name, "campaign")


def _named(rows: QuerySet[Owned], name: str, what: str) -> Owned:
    found = rows.filter(name=name).first()
    if found is None:
        known = ", ".join(rows.order_by("-pk").values_list("name", flat=True)[:20]) or "none"
        raise InputError(f"There is no {what} named '{name}'. There are: {known}.")
    return found
