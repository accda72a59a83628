"""A campaign's items: each segment of its sample, for each pair of systems."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import combinations

from django.db.models import F

from assessments.bulk import batches
from assessments.campaigns import plans, seats
from assessments.models import Campaign, Item, Job
from assessments.reuse import matching
from assessments.texts.identical import ItemKey, identical_items

from .reusing import VerdictTaking


def pairs(campaign: Campaign, systems: Iterable[int] = ()) -> list[tuple[int, int]]:
    """The ids of the systems to compare, the lower first."""
    everyone = combinations(sorted(systems) or campaign.systems.values_list("pk", flat=True), 2)
    return [pair for pair in everyone if campaign.baseline_id in (None, *pair)]


def plan(job: Job | None, campaign: Campaign) -> None:
    sample, system_pairs = campaign.sample(), pairs(campaign)
    positions = plans.positions(campaign)
    present, seatless = _present(campaign, sample, system_pairs)
    systems, earlier = campaign.systems.values_list("pk", flat=True), matching.sources(campaign)
    taking = VerdictTaking(campaign, list(systems), sample, earlier) if earlier else None
    step = max(1, plans.ITEMS_PER_TRANSACTION // len(system_pairs))
    for start in range(0, len(sample), step):
        segments = list(enumerate(sample[start : start + step], start))
        new = [(n, *pair) for pair in system_pairs for place, n in segments if not present[pair][place]]
        if new:
            with taking.filling() if taking else nullcontext():
                plan_items(campaign, new, positions)
        if job:
            job.report(start / len(sample), "Preparing the items")
    for batch in batches(seatless):
        _adopt_imported(campaign, batch, positions)


def _present(
    campaign: Campaign, sample: list[int], system_pairs: list[tuple[int, int]]
) -> tuple[dict[tuple[int, int], bytearray], list[int]]:
    """For each pair, which places of the sample have their item; and the ids of those that want seats.

    In one pass, since PostgreSQL would scan the growing table to answer for a batch.
    """
    places = {number: place for place, number in enumerate(sample)}
    present, seatless = {pair: bytearray(len(sample)) for pair in system_pairs}, []
    rows = campaign.items.values_list("pk", "segment", "system1", "system2", "seats", "identical")
    for pk, number, system1, system2, has_seats, identical in rows.iterator(10_000):
        if number in places and (system1, system2) in present:
            present[system1, system2][places[number]] = True
            if not has_seats and _seats_wanted(campaign, identical):
                seatless.append(pk)
    return present, sorted(seatless)


def _adopt_imported(campaign: Campaign, item_ids: list[int], positions: Iterator[int]) -> None:
    """Give seats to items that came with imported judgments, now that the plan has reached them."""
    with seats.recounting(campaign, item_ids):
        ids = list(Item.objects.filter(pk__in=item_ids, seats=0, showings=None).values_list("pk", flat=True))
        for pk in sorted(ids):
            Item.objects.filter(pk=pk).update(seats=campaign.overlap, position=next(positions))
        Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") + campaign.overlap * len(ids))


def _seats_wanted(campaign: Campaign, identical: bool) -> int:
    return 0 if identical and not campaign.show_identical else campaign.overlap


def hidden_identical_count(campaign: Campaign) -> int:
    return sum(1 for _ in planned_identical(campaign, seats=0))


def planned_identical(campaign: Campaign, **filters: int) -> Iterator[int]:
    """The ids of the plan's items with identical texts. Imported judgments may have brought others."""
    sample, planned = set(campaign.sample()), set(pairs(campaign))
    rows = campaign.items.filter(identical=True, **filters).values_list("pk", "segment", "system1", "system2")
    return (pk for pk, number, a, b in rows.iterator(10_000) if number in sample and (a, b) in planned)


def plan_items(campaign: Campaign, items: Sequence[ItemKey], positions: Iterable[int]) -> int:
    """Store (segment, system1, system2) items, and return how many seats they add."""
    identical = set(identical_items(items))
    rows = [
        (_seats_wanted(campaign, key in identical), position, *key, key in identical)
        for key, position in zip(items, positions, strict=False)
    ]
    return plans.add_items(campaign, ["segment", "system1", "system2", "identical"], rows)
