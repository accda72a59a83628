"""Removing a system or a reference, and replacing its texts or tags.

A judgment is about what its evaluator saw. When that changes, the protocol says which items go, or lose a
part, and what is then missing is planned afresh. Their showings go too, so that an answer on its way finds
no task, and cannot reach the new text.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, Sum

from assessments import access, protocols
from assessments.bulk import batches, insert_rows
from assessments.campaigns import plans, seats
from assessments.errors import InputError, NotConfirmed
from assessments.formats.columns import Text
from assessments.models import Campaign, Item, Judgment, Line, Standing, TestSet, Translation
from assessments.protocols.base import Change, Withdrawal
from assessments.signals import lines_replaced, translations_added

from .deletion import drain, purge_items, purge_translations
from .identical import are_identical


class Loss:
    """What cannot stay if a translation gets the `new` text, or is removed."""

    def __init__(self, translation: Translation, new: Text | None = None, user: Any = None) -> None:
        self.translation = translation
        old = translation.lines.order_by("number").values_list("number", "text")
        self.changed = [
            number
            for number, text in old.iterator(10_000)
            if not are_identical(text, new.lines[number - 1] if new else "")
        ]
        segments = set(self.changed)
        self.withdrawals = {}
        for campaign in translation.test_set.campaigns.order_by("pk"):
            seen = plans.seen_under(campaign, translation).items()
            shown = {pk: hit for pk, numbers in seen if (hit := [n for n in numbers if n in segments])}
            change = Change(translation.pk, segments if new else None, shown)
            self.withdrawals[campaign] = protocols.named(campaign.protocol).withdrawal(campaign, change)
        self.by_campaign = {
            campaign: lost.judgments
            for campaign, lost in self.withdrawals.items()
            if lost.deleted or lost.edited
        }
        access.check_may_lose(user, (campaign for campaign, count in self.by_campaign.items() if count))
        self.judgments = sum(self.by_campaign.values())


def remove(translation: Translation, judgments: int = 0, user: Any = None) -> None:
    """With its scores. `judgments` is how many the user has agreed to lose."""
    with _withdrawing(translation, None, judgments, user) as loss:
        for campaign in loss.withdrawals:
            _take_out(campaign, translation)
        # Hidden at once, and purged in short transactions.
        Translation.objects.filter(pk=translation.pk).update(ready=False)
    purge_translations(Translation.including_unready.filter(pk=translation.pk))


def replace(translation: Translation, new: Text, judgments: int = 0, user: Any = None) -> None:
    """It keeps its name, series and campaigns, and the judgments of the segments that stay the same."""
    with _withdrawing(translation, new, judgments, user) as loss:
        if loss.changed or new.tags is not None:
            # White space around a text is no change, but would shift the errors that are marked in it.
            lines = translation.read_lines()
            for number in loss.changed:
                lines[number - 1] = new.lines[number - 1]
            _rewrite(translation, Text(new.name, lines, new.tags))
            lines_replaced.send(Translation, translation=translation, numbers=loss.changed)


def set_tags(translation: Translation, tagged: Text) -> None:
    """In a transaction. Its texts stay as they are stored."""
    _rewrite(translation, Text(translation.name, translation.read_lines(), tagged.tags))


def store_lines(rows: Iterable[Sequence[Any]]) -> None:
    """Rows are as `Text.rows` gives them."""
    insert_rows(Line, ["translation", "number", "text", "tags"], rows)


def _rewrite(translation: Translation, new: Text) -> None:
    """Tags that were uploaded for other texts do not stay."""
    Translation.objects.filter(pk=translation.pk).update(
        has_tags=new.tags is not None, tagged_by="", revision=F("revision") + 1
    )
    drain(translation.lines.all())
    store_lines(new.rows(translation.pk))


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
        for campaign, lost in loss.withdrawals.items():
            _withdraw(campaign, lost)
        yield loss
        for campaign in loss.withdrawals:
            plans.check_references(campaign)
            if campaign in loss.by_campaign and campaign.sample():
                plans.widen(campaign, [], 0)
            recount_standing(campaign)
        test_set.outdate_reports()
        translations_added.send(TestSet, test_set=test_set)


def _withdraw(campaign: Campaign, lost: Withdrawal) -> None:
    people: set[int] = set()
    with seats.recounting_if_seated(campaign, lost.deleted + lost.edited):
        lost.edit()
        for batch in batches(lost.deleted):
            items, judgments = Item.objects.filter(pk__in=batch), Judgment.objects.filter(item__in=batch)
            people.update(judgments.values_list("evaluator", flat=True))
            freed = items.aggregate(seats=Sum("seats", default=0))["seats"]
            Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") - freed)
            purge_items(items)
    seats.count_judged(campaign, people)


def _take_out(campaign: Campaign, translation: Translation) -> None:
    """A campaign with too few systems is closed, and kept for its people and their time."""
    compared = campaign.systems.contains(translation)
    campaign.systems.remove(translation)
    campaign.imported_systems.remove(translation)
    if campaign.baseline_id == translation.pk:
        # All pairs of the others would be another study, and a far larger one.
        campaign.baseline = None
        campaign.save(update_fields=["baseline"])
        campaign.systems.clear()
        campaign.admit(systems_with_items(campaign))
    if compared and campaign.systems.count() < protocols.named(campaign.protocol).setup.fewest_systems:
        plans.set_state(campaign, Campaign.State.CLOSED)


def systems_with_items(campaign: Campaign) -> set[int]:
    return {pk for pair in campaign.items.values_list("system1", "system2").distinct() for pk in pair if pk}


def recount_standing(campaign: Campaign) -> None:
    """At once, since the stored one may rest on verdicts that are gone."""
    if standing := Standing.objects.filter(campaign=campaign).first():
        protocols.named(campaign.protocol).restore_standing(campaign, standing.stopped)
