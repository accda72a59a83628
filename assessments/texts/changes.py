"""Removing a system or a reference, and replacing its texts or tags.

A verdict is about what its evaluator saw. When that changes, the item goes with all that was said of it,
and is planned afresh. An answer on its way then finds no pair, and so cannot reach the new text.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, Q, Sum

from assessments import access
from assessments.bulk import batches, insert_rows
from assessments.campaigns import plans, seats
from assessments.errors import InputError, NotConfirmed
from assessments.formats.columns import Text
from assessments.models import Campaign, Item, Judgment, Line, Standing, TestSet, Translation
from assessments.protocols.pairwise import adaptive, planning
from assessments.signals import lines_replaced, translations_added

from .deletion import drain, purge_items, purge_translations
from .identical import are_identical


class Loss:
    """The items that cannot stay if a translation gets the `new` text, or is removed."""

    def __init__(self, translation: Translation, new: Text | None = None, user: Any = None) -> None:
        self.translation = translation
        old = translation.lines.order_by("number").values_list("number", "text")
        self.changed = [
            number
            for number, text in old.iterator(10_000)
            if not are_identical(text, new.lines[number - 1] if new else "")
        ]
        self.items = {
            campaign: self._items(campaign, removed=new is None)
            for campaign in translation.test_set.campaigns.order_by("pk")
        }
        self.by_campaign = {
            campaign: sum(Judgment.objects.filter(item__in=batch).count() for batch in batches(ids))
            for campaign, ids in self.items.items()
            if ids
        }
        access.check_may_lose(user, (campaign for campaign, count in self.by_campaign.items() if count))
        self.judgments = sum(self.by_campaign.values())

    def _items(self, campaign: Campaign, removed: bool) -> list[int]:
        text, changed = self.translation, set(self.changed)
        own = campaign.items.filter(Q(system1=text) | Q(system2=text)).values_list("pk", "segment")
        lost = {pk for pk, number in own if removed or number in changed}
        lost |= {pk for pk, number in plans.seen_under(campaign, text).items() if number in changed}
        return sorted(lost)


def remove(translation: Translation, judgments: int = 0, user: Any = None) -> None:
    """With its scores. `judgments` is how many the user has agreed to lose."""
    with _withdrawing(translation, None, judgments, user) as loss:
        for campaign in loss.items:
            _take_out(campaign, translation)
        # Hidden at once, and purged in short transactions.
        Translation.objects.filter(pk=translation.pk).update(ready=False)
    purge_translations(Translation.including_unready.filter(pk=translation.pk))


def replace(translation: Translation, new: Text, judgments: int = 0, user: Any = None) -> None:
    """It keeps its name, series and campaigns, and the verdicts on the segments that stay the same."""
    with _withdrawing(translation, new, judgments, user) as loss:
        if loss.changed or new.tags is not None:
            _rewrite(translation, new)
            lines_replaced.send(Translation, translation=translation, numbers=loss.changed)


def set_tags(translation: Translation, tagged: Text) -> None:
    """In a transaction. Its texts stay as they are stored."""
    lines = list(translation.lines.order_by("number").values_list("text", flat=True))
    _rewrite(translation, Text(translation.name, lines, tagged.tags))


def _rewrite(translation: Translation, new: Text) -> None:
    """Tags that were uploaded for other texts do not stay."""
    Translation.objects.filter(pk=translation.pk).update(
        has_tags=new.tags is not None, tagged_by="", revision=F("revision") + 1
    )
    drain(translation.lines.all())
    insert_rows(Line, ["translation", "number", "text", "tags"], new.rows(translation.pk))


@contextmanager
def _withdrawing(translation: Translation, new: Text | None, judgments: int, user: Any) -> Iterator[Loss]:
    """Around the change itself. No verdict is taken and no campaign begun until all of it is committed."""
    test_set = translation.test_set
    with transaction.atomic():
        list(TestSet.objects.select_for_update().filter(pk=test_set.pk))
        if not Translation.objects.filter(pk=translation.pk).exists():
            raise InputError(f"'{translation}' has been removed.")
        for campaign in test_set.campaigns.order_by("pk"):
            campaign.touch()
            if (job := plans.planning(campaign)) and job.is_pending:
                raise InputError("A campaign's items are still being prepared. Try again when they are.")
        loss = Loss(translation, new, user)
        if loss.judgments != judgments:
            raise NotConfirmed(loss.judgments)
        for campaign, item_ids in loss.items.items():
            _delete_items(campaign, item_ids)
        yield loss
        for campaign, item_ids in loss.items.items():
            plans.check_references(campaign)
            if item_ids and campaign.sample():
                plans.widen(campaign, [], 0)
            recount_standing(campaign)
        test_set.outdate_reports()
        translations_added.send(TestSet, test_set=test_set)


def _delete_items(campaign: Campaign, item_ids: list[int]) -> None:
    people: set[int] = set()
    with recounting(campaign, item_ids):
        for batch in batches(item_ids):
            items, judgments = Item.objects.filter(pk__in=batch), Judgment.objects.filter(item__in=batch)
            people.update(judgments.values_list("evaluator", flat=True))
            lost = items.aggregate(seats=Sum("seats", default=0))["seats"]
            Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") - lost)
            purge_items(items)
    seats.count_judged(campaign, people)


def _take_out(campaign: Campaign, translation: Translation) -> None:
    """A campaign with no pair left is closed and kept, for its people and their time. It can be widened."""
    compared = campaign.systems.contains(translation)
    campaign.systems.remove(translation)
    campaign.imported_systems.remove(translation)
    if campaign.baseline_id == translation.pk:
        # All pairs of the others would be another study, and a far larger one.
        campaign.baseline = None
        campaign.save(update_fields=["baseline"])
        campaign.systems.clear()
        campaign.admit(systems_with_items(campaign))
    if compared and not planning.pairs(campaign):
        plans.set_state(campaign, Campaign.State.CLOSED)


def systems_with_items(campaign: Campaign) -> set[int]:
    return {pk for pair in campaign.items.values_list("system1", "system2").distinct() for pk in pair}


def recounting(campaign: Campaign, item_ids: Collection[int]) -> AbstractContextManager[None]:
    """A campaign without a sample has no seats."""
    return seats.recounting(campaign, sorted(item_ids) if campaign.sample() else [])


def recount_standing(campaign: Campaign) -> None:
    """At once, since the stored one may rest on verdicts that are gone."""
    if standing := Standing.objects.filter(campaign=campaign).first():
        adaptive.restore_standing(campaign, standing.stopped)
