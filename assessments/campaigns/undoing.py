"""Undoing an import of judgments."""

from collections import defaultdict
from itertools import count

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from assessments import protocols
from assessments.bulk import batches
from assessments.errors import InputError, NotConfirmed
from assessments.models import Campaign, Import, Item, Judgment, Showing
from assessments.reuse import following
from assessments.texts.changes import recount_standing, systems_with_items
from assessments.texts.deletion import purge_items, purge_judgments

from . import seats


def judgments_of(record: Import) -> QuerySet[Judgment]:
    return _from_files(record.campaign).filter(imported_by=record)


@transaction.atomic
def undo_import(record: Import, judgments: int = 0) -> None:
    """Remove what it added and nothing else needs. `judgments` is how many the user has agreed to lose."""
    campaign = record.campaign
    campaign.test_set.outdate_reports()  # First, as a change of texts takes its locks in this order.
    campaign.touch()
    if not campaign.imports.contains(record):
        raise InputError("This import has been undone already.")
    removed = {row[0]: row[1:] for row in judgments_of(record).values_list("pk", "item", "evaluator")}
    added = list(removed.values())
    if len(added) != judgments:
        raise NotConfirmed(len(added))
    item_ids, people = {item for item, _ in added}, {person for _, person in added}
    systems = systems_with_items(campaign)
    with seats.recounting_if_seated(campaign, item_ids):
        purge_judgments(judgments_of(record))
        campaign.judgments.filter(imported_by=record).update(imported_by=None)
        _promote_repeats(campaign, set(added))
        # Items that the file had answered for someone can be handed to them again.
        shown = Showing.objects.in_campaign(campaign).filter(item__isnull=False)
        shown.filter(state=Showing.State.ANSWERED, given=False).update(state=Showing.State.RELEASED)
    following.undone(removed)
    _delete_unplanned(campaign, sorted(item_ids))
    _dismiss(campaign, systems - systems_with_items(campaign))
    seats.count_judged(campaign, people)
    campaign.evaluators.filter(
        imported=True, token=None, judgments=None, showings=None, waiting=None
    ).delete()
    record.delete()
    if record.simulated and not any(
        rows.filter(simulated=True) for rows in (campaign.imports, campaign.reuses)
    ):
        Campaign.objects.filter(pk=campaign.pk).update(simulated=False)
    if not campaign.sample():
        ticked = campaign.judgments.exclude(reasons=[]).values_list("reasons", flat=True)
        left = {reason for reasons in ticked for reason in reasons}
        Campaign.objects.filter(pk=campaign.pk).update(reasons=[r for r in campaign.reasons if r in left])
    recount_standing(campaign)


def _from_files(campaign: Campaign) -> QuerySet[Judgment]:
    """A verdict that its evaluator has since given here is theirs, and no longer the file's."""
    shown = Showing.objects.filter(**{key: OuterRef(key) for key in ("item", "evaluator", "attempt")})
    return campaign.judgments.filter(~Exists(shown.filter(given=True)), imported_by__isnull=False)


def _promote_repeats(campaign: Campaign, vacated: set[tuple[int, int]]) -> None:
    """A corrected file that came after the wrong one was stored as its repeats, and now takes its place."""
    later = defaultdict(list)
    repeats = _from_files(campaign).filter(attempt__gt=0).order_by("attempt")
    for pk, item, person in repeats.values_list("pk", "item", "evaluator"):
        if (item, person) in vacated:
            later[item, person].append(pk)
    for (item, person), ids in later.items():
        own = Judgment.objects.filter(item=item, evaluator=person)
        taken = set(own.exclude(pk__in=ids).values_list("attempt", flat=True))
        for pk, attempt in zip(ids, (n for n in count() if n not in taken), strict=False):
            own.filter(pk=pk).update(attempt=attempt)


def _delete_unplanned(campaign: Campaign, item_ids: list[int]) -> None:
    hidden = protocols.named(campaign.protocol).hidden_items(campaign)
    for batch in batches(pk for pk in item_ids if pk not in hidden):
        bare = Item.objects.filter(pk__in=batch, seats=0, judgments=None, showings=None)
        purge_items(Item.objects.filter(pk__in=list(bare.values_list("pk", flat=True))))


def _dismiss(campaign: Campaign, system_ids: set[int]) -> None:
    """The reverse of `Campaign.admit`. A test set without texts has its systems from such files too."""
    (campaign.imported_systems if campaign.sample() else campaign.systems).remove(*system_ids)
    test_set = campaign.test_set
    if not test_set.has_texts:
        used = {system.pk for other in test_set.campaigns.all() for system in other.compared_systems()}
        test_set.systems.filter(pk__in=system_ids - used, scores=None).delete()
