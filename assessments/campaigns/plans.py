"""Planning a campaign's items, growing it, and opening and closing it."""

import random
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from django.db import IntegrityError, transaction
from django.db.models import Exists, F, Min, OuterRef

from assessments import jobs
from assessments.bulk import batches, insert_rows
from assessments.errors import InputError
from assessments.models import Campaign, Item, Job, Judgment, Line, Sample, Showing, Translation
from assessments.texts.identical import ItemKey, identical_items

from . import sampling, seats, shares

MAX_ITEMS = 5_000_000
# A larger plan is written in the background, this many at a time, so that verdicts are not held up.
ITEMS_PER_TRANSACTION = 5_000
LAST_POSITION = 2**62


@transaction.atomic
def widen(campaign: Campaign, systems: Collection[Translation], sample_size: int | None) -> None:
    """Add systems, and grow the sample to this size (None for every segment). Nothing is ever removed."""
    campaign.touch()
    _check_blind(campaign, [text for text in systems if text.is_reference])
    campaign.systems.add(*systems)
    sample = sampling.draw(campaign, sample_size)
    campaign.imported_systems.remove(*campaign.systems.all())
    Sample.objects.update_or_create(campaign=campaign, defaults={"segments": sample})
    check_references(campaign)
    shares.recall(campaign)
    if campaign.adaptive or not pairs(campaign):
        return  # An adaptive one's items are made as verdicts come in.
    count = len(sample) * len(pairs(campaign))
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


def seen_under(campaign: Campaign, text: Translation) -> dict[int, int]:
    """The segment of each item, by id, that evaluators have had with this text as the reference."""
    shown = campaign.shown_references()
    if campaign.prompt == Campaign.Prompt.SOURCE or not shown.contains(text):
        return {}
    # A pair stands under the first reference that is not empty.
    earlier = Line.objects.filter(translation__in=shown.filter(pk__lt=text.pk)).exclude(text="")
    # A study archive brings verdicts without their showings.
    given = Judgment.objects.filter(item=OuterRef("pk"), imported_by=None)
    seen = campaign.items.filter(Exists(Showing.objects.filter(item=OuterRef("pk"))) | Exists(given))
    covered = set(earlier.values_list("number", flat=True))
    return {pk: number for pk, number in seen.values_list("pk", "segment") if number not in covered}


def check_references(campaign: Campaign) -> None:
    """Monolingual evaluators have nothing else to go by."""
    if campaign.prompt == Campaign.Prompt.REFERENCE and pairs(campaign):
        lines = Line.objects.filter(translation__in=campaign.shown_references()).exclude(text="")
        if lacking := set(campaign.sample()) - set(lines.values_list("number", flat=True)):
            raise InputError(
                "A campaign that shows only the reference would have none to show for segment "
                f"{min(lacking)}. Add another reference first."
            )


def pairs(campaign: Campaign) -> list[tuple[int, int]]:
    """The ids of the systems to compare, the lower first."""
    everyone = combinations(campaign.systems.values_list("pk", flat=True), 2)
    return [pair for pair in everyone if campaign.baseline_id in (None, *pair)]


def plan(job: Job | None, campaign_id: int) -> None:
    """Create the items that the campaign's sample and pairs call for and that it lacks."""
    campaign = Campaign.objects.filter(pk=campaign_id).first()
    if campaign is None:
        return
    try:
        _plan(job, campaign)
    except IntegrityError:  # An import has made one of the items meanwhile.
        _plan(job, Campaign.objects.get(pk=campaign_id))
    if job:  # Someone may have finished a share of the first items meanwhile.
        shares.recall(campaign)
        shares.deal_if_due(campaign_id)


def _plan(job: Job | None, campaign: Campaign) -> None:
    sample, system_pairs = campaign.sample(), pairs(campaign)
    # New items mix with those that nobody has started, so that a late system does not come in a run.
    unstarted = campaign.items.filter(vacancies=campaign.overlap, vacancies__gt=0)
    front = unstarted.aggregate(front=Min("position", default=0))["front"]
    order = random.Random(f"{campaign.seed} {campaign.planned}")
    present, seatless = _present(campaign, sample, system_pairs)
    step = max(1, ITEMS_PER_TRANSACTION // len(system_pairs))
    for start in range(0, len(sample), step):
        segments = list(enumerate(sample[start : start + step], start))
        new = [(n, *pair) for pair in system_pairs for place, n in segments if not present[pair][place]]
        if new:
            plan_items(campaign, new, [order.randrange(front, LAST_POSITION) for _ in new])
        if job:
            job.report(start / len(sample), "Preparing the items")
    for batch in batches(seatless):
        _adopt_imported(campaign, batch, order)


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


def _adopt_imported(campaign: Campaign, item_ids: list[int], order: random.Random) -> None:
    """Give seats to items that came with imported judgments, now that the plan has reached them."""
    with seats.recounting(campaign, item_ids):
        ids = list(Item.objects.filter(pk__in=item_ids, seats=0, showings=None).values_list("pk", flat=True))
        for pk in sorted(ids):
            Item.objects.filter(pk=pk).update(seats=campaign.overlap, position=order.randrange(LAST_POSITION))
        Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") + campaign.overlap * len(ids))


def _seats_wanted(campaign: Campaign, identical: bool) -> int:
    return 0 if identical and not campaign.show_identical else campaign.overlap


def hidden_identical_count(campaign: Campaign) -> int:
    """Of the planned items. Imported judgments may have brought others."""
    sample, planned = set(campaign.sample()), set(pairs(campaign))
    hidden = campaign.items.filter(identical=True, seats=0).values_list("segment", "system1", "system2")
    return sum(number in sample and (a, b) in planned for number, a, b in hidden.iterator(10_000))


def planning(campaign: Campaign) -> Job | None:
    """The job that has yet to finish this campaign's plan, if any."""
    return jobs.unfinished("plan", campaign_id=campaign.pk)


def plan_items(campaign: Campaign, items: Sequence[ItemKey], positions: Iterable[int]) -> int:
    """Store (segment, system1, system2) items, and return how many seats they add."""
    identical = set(identical_items(items))
    rows = []
    for key, position in zip(items, positions, strict=True):
        wanted = _seats_wanted(campaign, key in identical)
        rows.append((campaign.pk, *key, key in identical, position, wanted, wanted))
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
