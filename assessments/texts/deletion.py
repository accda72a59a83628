"""Deleting in short transactions: hide first, so that a half-deleted thing is never seen.

Imports use the same hiding place, so one sweep clears up after both when a process is killed.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from assessments import access, jobs, protocols
from assessments.bulk import ROWS_PER_TRANSACTION
from assessments.errors import InputError
from assessments.models import (
    Assignment,
    Campaign,
    Evaluator,
    Item,
    Job,
    Judgment,
    Line,
    Probe,
    Rating,
    Segment,
    Showing,
    TestSet,
    Translation,
    Upload,
)

ABANDONED_AFTER = timedelta(hours=2)
UPLOADS_KEPT_FOR = timedelta(days=1)
PURGE_AT_ONCE_ROWS = 20_000
TEST_SET_DELETED = "The test set has been deleted."


def count_judgments(test_set: TestSet, user: Any = None) -> int:
    """Those that go if the user deletes it. A user who may not is told no number."""
    access.check_may_lose(user, test_set.campaigns.all())
    return sum(map(judgments_in, test_set.campaigns.all()))


def judgments_in(campaign: Campaign) -> int:
    return protocols.named(campaign.protocol).count_judgments(campaign)


def delete_test_set(test_set: TestSet, user: Any = None) -> None:
    """With its campaigns and scores. It is gone from view at once; a large one is purged by a job."""
    with transaction.atomic():
        campaigns = list(test_set.campaigns.all())
        access.check_may_lose(user, campaigns)
        for campaign in campaigns:
            _hide(campaign)
        TestSet.objects.filter(pk=test_set.pk).update(ready=False)
        test_set.jobs.all().delete()
    lines = Line.objects.filter(translation__test_set=test_set)
    rows = [lines, test_set.segments.all(), *_bulk_of(Campaign.including_deleted.filter(test_set=test_set))]
    _purge_soon("purge_test_set", rows, test_set_id=test_set.pk)


def delete_campaign(campaign: Campaign) -> None:
    _hide(campaign)
    _purge_soon("purge_campaign", _bulk_of([campaign]), campaign_id=campaign.pk)


@transaction.atomic
def _hide(campaign: Campaign) -> None:
    """That also frees its name and ends every link."""
    Campaign.objects.filter(pk=campaign.pk).update(
        deleted=True, name=unused_name(), state=Campaign.State.CLOSED, open_token=None
    )
    campaign.evaluators.update(token=None)


def unused_name() -> str:
    return f"hidden-{secrets.token_hex(16)}"


@contextmanager
def hidden_test_set(**fields: Any) -> Iterator[TestSet]:
    """A test set to write under. Unless it has been made ready by the end, it is purged."""
    test_set = TestSet.including_unready.create(**fields)
    try:
        yield test_set
    finally:
        with suppress(DatabaseError):  # the sweep tries again
            purge_test_set(None, test_set.pk)


def check_not_abandoned(started: datetime) -> None:
    """An import that was suspended for long must not reveal what the sweep may have begun to purge."""
    if timezone.now() - started > ABANDONED_AFTER / 2:
        raise InputError("The import took over an hour and was given up. Start it again.")


def _bulk_of(campaigns: Iterable[Campaign]) -> list[QuerySet[Any]]:
    own = [model.objects.filter(campaign__in=campaigns) for model in (Item, Judgment)]
    return [*own, Rating.objects.filter(judgment__campaign__in=campaigns)]


def _purge_soon(job_name: str, rows: list[QuerySet[Any]], **arguments: Any) -> None:
    if any(some[PURGE_AT_ONCE_ROWS:].exists() for some in rows):
        jobs.enqueue(job_name, **arguments)
    else:
        jobs.function(job_name)(None, **arguments)


def purge_campaign(job: Job | None, campaign_id: int) -> None:
    _purge_campaigns(pk=campaign_id, deleted=True)


def _purge_campaigns(**filters: Any) -> None:
    for campaign in Campaign.including_deleted.filter(**filters):
        drain(Showing.objects.in_campaign(campaign))
        purge_judgments(Judgment.objects.filter(campaign=campaign))
        purge_items(Item.objects.filter(campaign=campaign))
        drain(Probe.objects.filter(campaign=campaign))
        Evaluator.objects.filter(campaign=campaign).delete()
        campaign.delete()


def purge_test_set(job: Job | None, test_set_id: int) -> None:
    hidden = TestSet.including_unready.filter(pk=test_set_id, ready=False)
    if not hidden.exists():
        return
    _purge_campaigns(test_set=test_set_id)
    purge_translations(Translation.including_unready.filter(test_set=test_set_id))
    drain(Segment.objects.filter(test_set=test_set_id))
    hidden.delete()


def purge_items(items: QuerySet[Item]) -> None:
    """With all that refers to them."""
    drain(Assignment.objects.filter(item__in=items))
    drain(Showing.objects.filter(item__in=items))
    purge_judgments(Judgment.objects.filter(item__in=items))
    drain(items)


def purge_judgments(judgments: QuerySet[Judgment]) -> None:
    """A batch at a time with its ratings, so that no batch has to pass over those before it."""
    while batch := list(judgments.values_list("pk", flat=True)[:ROWS_PER_TRANSACTION]):
        drain(Rating.objects.filter(judgment__in=batch))
        drain(Judgment.objects.filter(pk__in=batch))


def purge_translations(translations: QuerySet[Translation]) -> None:
    for translation in translations:
        drain(Line.objects.filter(translation=translation))
        translation.delete()


def drain(rows: QuerySet[Any]) -> None:
    """Delete a batch at a time. Nothing refers to these rows any more, so Django need not load them."""
    while True:
        batch = rows.model.objects.filter(pk__in=rows.values("pk")[:ROWS_PER_TRANSACTION])
        with transaction.atomic():
            # On PostgreSQL, another purge of the same rows may have taken just this batch.
            if not batch._raw_delete(batch.db) and not rows.exists():
                return


def discard_upload(upload: Upload) -> None:
    delete_chunks(upload)
    upload.delete()


def delete_chunks(upload: Upload, **filters: str) -> None:
    for pk in list(upload.chunks.filter(**filters).values_list("pk", flat=True)):
        upload.chunks.filter(pk=pk).delete()


def clear_abandoned() -> None:
    for upload in Upload.objects.filter(created__lt=timezone.now() - UPLOADS_KEPT_FOR).only("pk"):
        discard_upload(upload)
    before = timezone.now() - ABANDONED_AFTER
    for pk in TestSet.including_unready.filter(ready=False, created__lt=before).values_list("pk", flat=True):
        jobs.enqueue("purge_test_set", test_set_id=pk)
    deleted = Campaign.including_deleted.filter(deleted=True, test_set__ready=True)  # Others go with theirs.
    for pk in deleted.values_list("pk", flat=True):
        jobs.enqueue("purge_campaign", campaign_id=pk)
    if _abandoned_systems().exists():
        jobs.enqueue("purge_abandoned_systems")


def purge_abandoned_systems(job: Job) -> None:
    purge_translations(_abandoned_systems())


def _abandoned_systems() -> QuerySet[Translation]:
    before = timezone.now() - ABANDONED_AFTER
    return Translation.including_unready.filter(ready=False, created__lt=before, test_set__ready=True)
