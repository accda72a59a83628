"""Planning a campaign's items, growing it, and opening and closing it."""

import random
from collections.abc import Iterable, Sequence
from itertools import combinations

from django.db import transaction
from django.db.models import F, Min, Q, QuerySet, Sum

from . import jobs, sampling, seats
from .bulk import insert_rows
from .errors import InputError
from .models import Campaign, Item, Job, Judgment, Line, Sample, Translation

MAX_ITEMS = 5_000_000
# A larger plan is written in the background, this many at a time, so that verdicts are not held up.
ITEMS_PER_TRANSACTION = 5_000
LAST_POSITION = 2**62
ITEM_KEY = ("segment", "system1", "system2")


@transaction.atomic
def widen(campaign: Campaign, systems: Iterable[Translation], sample_size: int | None) -> None:
    """Add systems, and grow the sample to this size (None for every segment). Nothing is ever removed."""
    sample = max(campaign.sample(), sampling.draw(campaign, sample_size), key=len)
    campaign.touch()
    campaign.systems.add(*systems)
    Sample.objects.update_or_create(campaign=campaign, defaults={"segments": sample})
    if campaign.adaptive:
        return  # Its items are made as verdicts come in.
    count = len(sample) * len(pairs(campaign))
    if count > MAX_ITEMS:
        raise InputError(
            f"That makes {count:,} items, and the limit is {MAX_ITEMS:,}. "
            "Take a smaller sample, compare with a baseline, or make the campaign adaptive."
        )
    if count <= ITEMS_PER_TRANSACTION:
        plan(None, campaign.pk)
    else:
        jobs.enqueue(plan, campaign_id=campaign.pk)


def pairs(campaign: Campaign) -> list[tuple[int, int]]:
    """The ids of the systems to compare, the lower first."""
    everyone = combinations(campaign.systems.order_by("pk").values_list("pk", flat=True), 2)
    return [pair for pair in everyone if campaign.baseline_id in (None, *pair)]


def plan(job: Job | None, campaign_id: int) -> None:
    """Create the items that the campaign's sample and pairs call for and that it lacks."""
    campaign = Campaign.objects.filter(pk=campaign_id).first()
    if campaign is None:
        return
    sample, system_pairs = campaign.sample(), pairs(campaign)
    # New items mix with those that nobody has started, so that a late system does not come in a run.
    unstarted = campaign.items.filter(vacancies=campaign.overlap, vacancies__gt=0)
    front = unstarted.aggregate(front=Min("position", default=0))["front"]
    order = random.Random(f"{campaign.seed} {campaign.planned}")
    systems = {system for pair in system_pairs for system in pair}
    step = max(1, ITEMS_PER_TRANSACTION // len(system_pairs))
    for start in range(0, len(sample), step):
        segments = sample[start : start + step]
        wanted = [(number, *pair) for pair in system_pairs for number in segments]
        present = campaign.items.filter(segment__in=segments, system1__in=systems, system2__in=systems)
        known = set(present.values_list(*ITEM_KEY))
        new = [key for key in wanted if key not in known]
        plan_items(campaign, new, [order.randrange(front, LAST_POSITION) for _ in new])
        if known:
            _adopt_imported(campaign, present, known.intersection(wanted), order)
        if job:
            job.report(start / len(sample), "Preparing the items")


@transaction.atomic
def _adopt_imported(
    campaign: Campaign, items: QuerySet[Item], keys: set[tuple[int, int, int]], order: random.Random
) -> None:
    """Give seats to items that came with imported judgments, now that the plan has reached them."""
    campaign.touch()
    seatless = items.filter(seats=0, showings=None, identical__in=[False, campaign.show_identical])
    ids = [row[0] for row in seatless.values_list("pk", *ITEM_KEY) if row[1:] in keys]
    for pk in ids:
        Item.objects.filter(pk=pk).update(seats=campaign.overlap, position=order.randrange(LAST_POSITION))
    Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") + campaign.overlap * len(ids))
    seats.reopen(campaign, ids)


def with_progress(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Adds `judged`, each campaign's counted judgments, from its evaluators' running totals."""
    judged = Sum("evaluators__judged", filter=Q(evaluators__left_out=False), default=0)
    return campaigns.annotate(judged=judged)


def planning(campaign: Campaign) -> Job | None:
    """The job that has yet to finish this campaign's plan, if any."""
    return jobs.unfinished(plan, campaign_id=campaign.pk)


def plan_items(campaign: Campaign, items: Sequence[tuple[int, int, int]], positions: Iterable[int]) -> int:
    """Store (segment, system1, system2) items, and return how many seats they add."""
    lines = Line.objects.filter(
        translation__in={system for _, *pair in items for system in pair},
        number__in={number for number, _, _ in items},
    )
    text = {
        (system, n): text.strip() for system, n, text in lines.values_list("translation", "number", "text")
    }
    rows = []
    for (number, system1, system2), position in zip(items, positions, strict=True):
        identical = text[system1, number] == text[system2, number]
        wanted = 0 if identical and not campaign.show_identical else campaign.overlap
        rows.append((campaign.pk, number, system1, system2, identical, position, wanted, wanted))
    added = sum(row[-1] for row in rows)
    with transaction.atomic():
        Campaign.objects.filter(pk=campaign.pk).update(
            planned=F("planned") + added, revision=F("revision") + 1
        )
        fields = ["campaign", "segment", "system1", "system2", "identical", "position", "seats", "vacancies"]
        insert_rows(Item, fields, rows)
    return added


@transaction.atomic
def set_state(campaign: Campaign, state: str) -> None:
    if state not in Campaign.State.values:
        raise InputError("A campaign is open, paused or closed.")
    campaign.state = state
    campaign.save(update_fields=["state"])
    if state == Campaign.State.CLOSED:
        seats.release(campaign, campaign.evaluators.all())
    else:
        campaign.touch()
        waiting = Judgment.objects.filter(campaign=campaign, spare=True)
        seats.reopen(campaign, waiting.values_list("item", flat=True))
