"""Planning a campaign's items, growing it, and opening and closing it."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import repeat
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Exists, F, Min, OuterRef

from assessments import jobs, protocols
from assessments.bulk import insert_rows
from assessments.errors import InputError
from assessments.models import Campaign, Item, Job, Judgment, Line, Sample, Showing, Translation
from assessments.reuse import matching

from . import sampling, seats, shares

MAX_ITEMS = 5_000_000
LAST_POSITION = 2**62
# A larger plan is written in the background, this many at a time, so that answers are not held up.
ITEMS_PER_TRANSACTION = 5_000


@transaction.atomic
def widen(campaign: Campaign, systems: Collection[Translation], sample_size: int | None) -> None:
    """Add systems, and grow the sample to this size (None for every segment). Nothing is ever removed."""
    campaign.touch()
    _check_blind(campaign, [text for text in systems if text.is_reference])
    campaign.systems.add(*systems)
    sample = sampling.draw(
        campaign, sample_size, matching.earlier_sample(campaign, matching.sources(campaign))
    )
    campaign.imported_systems.remove(*campaign.systems.all())
    Sample.objects.update_or_create(campaign=campaign, defaults={"segments": sample})
    check_references(campaign)
    shares.recall(campaign)
    if campaign.adaptive or not (count := _count_items(campaign)):
        return  # An adaptive one's items are made as judgments come in.
    if count > MAX_ITEMS:
        raise InputError(
            f"That makes {count:,} items, and the limit is {MAX_ITEMS:,}. "
            "Take a smaller sample, compare with a baseline, or make the campaign adaptive."
        )
    if count <= ITEMS_PER_TRANSACTION:
        plan(None, campaign.pk)
    else:
        jobs.enqueue("plan", campaign_id=campaign.pk)


def _check_blind(campaign: Campaign, references: list[Translation]) -> None:
    """Evaluators must not know a competing reference for what it is."""
    advice = "Leave it out, or judge it in a campaign that shows the source only."
    for reference in references:
        if seen_under(campaign, reference):
            raise InputError(f"Evaluators have seen '{reference}' as the reference. {advice}")
    shows_one = campaign.prompt != Campaign.Prompt.SOURCE
    if references and shows_one and set(campaign.shown_references()) <= set(references):
        raise InputError(
            "A reference that is judged cannot also stand above the translations, "
            f"and there is no other. {advice}"
        )


def seen_under(campaign: Campaign, text: Translation) -> dict[int, list[int]]:
    """For each item, by id, the segments on which evaluators have had this text as the reference."""
    shown = campaign.shown_references()
    if campaign.prompt == Campaign.Prompt.SOURCE or not shown.contains(text):
        return {}
    # A task stands under the first reference that is not empty.
    earlier = Line.objects.filter(translation__in=shown.filter(pk__lt=text.pk)).exclude(text="")
    # A study archive brings judgments without their showings.
    given = Judgment.objects.filter(item=OuterRef("pk"), imported_by=None)
    seen = campaign.items.filter(Exists(Showing.objects.filter(item=OuterRef("pk"))) | Exists(given))
    covered = set(earlier.values_list("number", flat=True))
    segments = protocols.named(campaign.protocol).segments_of(seen)
    return {pk: under for pk, numbers in segments if (under := [n for n in numbers if n not in covered])}


def check_references(campaign: Campaign) -> None:
    """Monolingual evaluators have nothing else to go by."""
    if campaign.prompt == Campaign.Prompt.REFERENCE and _count_items(campaign):
        lines = campaign.reference_lines()
        if lacking := set(campaign.sample()) - set(lines.values_list("number", flat=True)):
            raise InputError(
                "A campaign that shows only the reference would have none to show for segment "
                f"{min(lacking)}. Add another reference first."
            )


def _count_items(campaign: Campaign) -> int:
    return protocols.named(campaign.protocol).count_items(campaign)


def plan(job: Job | None, campaign_id: int) -> None:
    """Create the items that the campaign's sample and systems call for and that it lacks."""
    campaign = Campaign.objects.filter(pk=campaign_id).first()
    if campaign is None:
        return
    try:
        protocols.named(campaign.protocol).plan(job, campaign)
    except IntegrityError:  # An import has made one of the items meanwhile.
        protocols.named(campaign.protocol).plan(job, Campaign.objects.get(pk=campaign_id))
    if job:  # Someone may have finished a share of the first items meanwhile.
        shares.recall(campaign)
        shares.deal_if_due(campaign_id)


def positions(campaign: Campaign) -> Iterator[int]:
    """For new items. They mix with those that nobody has started, so that a late system comes in no row."""
    unstarted = campaign.items.filter(vacancies=campaign.overlap, vacancies__gt=0)
    front = unstarted.aggregate(front=Min("position", default=0))["front"]
    order = random.Random(f"{campaign.seed} {campaign.planned}")
    return (order.randrange(front, LAST_POSITION) for _ in repeat(None))


@transaction.atomic
def add_items(campaign: Campaign, own_fields: list[str], rows: Sequence[tuple[Any, ...]]) -> int:
    """Rows have the seats, the position and then the protocol's own. Returns how many seats they add."""
    added = sum(row[0] for row in rows)
    Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") + added, revision=F("revision") + 1)
    fields = ["campaign", "vacancies", "seats", "position", *own_fields]
    insert_rows(Item, fields, [(campaign.pk, row[0], *row) for row in rows])
    return added


def planning(campaign: Campaign) -> Job | None:
    """The job that has yet to finish this campaign's plan, if any."""
    return jobs.unfinished("plan", campaign_id=campaign.pk)


@transaction.atomic
def set_state(campaign: Campaign, state: str) -> None:
    if state not in Campaign.State.values:
        raise InputError("A campaign is open, paused or closed.")
    row = Campaign.objects.filter(pk=campaign.pk)
    if state == Campaign.State.PAUSED:  # The page with the button may be older than the closing.
        row = row.exclude(state=Campaign.State.CLOSED)
    if not row.update(state=state):
        raise InputError("The campaign is closed, so there is nothing to pause.")
    campaign.state = state
    if state == Campaign.State.CLOSED:
        seats.release(campaign, campaign.evaluators.all())
    else:
        campaign.touch()
        waiting = Judgment.objects.filter(campaign=campaign, spare=True)
        seats.reopen(campaign, waiting.values_list("item", flat=True))
