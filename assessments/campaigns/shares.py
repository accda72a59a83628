"""Each evaluator's share: the open seats are dealt out, so that a campaign is complete once all did theirs.

Counting equal parts is not enough, since two people who take the same items leave the third a part
that needs two people. A share is a claim and no lock: whoever has done theirs may take anyone's seats.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from assessments import jobs, protocols
from assessments.analysis.dealing import Dealer, Hand
from assessments.bulk import ROWS_PER_TRANSACTION, batches, insert_rows
from assessments.models import Assignment, Campaign, Evaluator, Item, Job, Judgment, Showing
from assessments.models.campaigns import AWAY_AFTER, with_progress

# More are dealt in the background, so that judgments are not held up.
SEATS_AT_ONCE = 10_000
ITEMS_PER_LOCK = 250
PAUSE_SECONDS = 0.01
WORK_OF_DECIDING = 100  # On one segment, in characters that could be read meanwhile.
Dealing = Campaign.Dealing


class _Overtaken(Exception):
    """The people or the seats have changed, and another dealing follows."""


def redeal(campaign_id: int) -> None:
    """After a change to who can judge or to many seats. It happens when the shares are next needed."""
    Campaign.objects.filter(pk=campaign_id).update(dealing=Dealing.DUE)


@transaction.atomic
def recall(campaign: Campaign) -> None:
    """Deal to invited evaluators who had finished, too. A crowd's workers cannot be asked back."""
    redeal(campaign.pk)
    campaign.evaluators.filter(participant="", finished=True).update(finished=False)


@transaction.atomic
def deal_if_due(campaign_id: int) -> None:
    if Campaign.objects.filter(pk=campaign_id, dealing=Dealing.DUE).update(dealing=Dealing.QUEUED):
        campaign = Campaign.objects.get(pk=campaign_id)
        if campaign.planned <= SEATS_AT_ONCE or not (_can_be_dealt(campaign) or _dealt(campaign).exists()):
            deal(None, campaign_id)
        else:
            jobs.enqueue("deal", campaign_id=campaign_id)


def deal(job: Job | None, campaign_id: int) -> None:
    """Take all shares back, and deal the open seats afresh."""
    row = Campaign.objects.filter(pk=campaign_id)
    with suppress(_Overtaken):
        row.update(dealing=Dealing.QUEUED)
        while True:
            with _while(row, Dealing.QUEUED):
                campaign = row.get()
                batch = _dealt(campaign).values("pk")[:ROWS_PER_TRANSACTION]
                if not Assignment.objects.filter(pk__in=batch).delete()[0]:
                    campaign.evaluators.exclude(assigned=0).update(assigned=0)
                    if not _can_be_dealt(campaign):
                        row.update(dealing=Dealing.OFF)
                        return
                    row.update(dealing=Dealing.RUNNING)
                    dealer = Dealer(hands(campaign), open_seats(campaign), campaign.overlap)
                    break
        for item_ids in batches(_open_items(campaign), ITEMS_PER_LOCK):
            with _while(row, Dealing.RUNNING):
                _deal_items(campaign, item_ids, dealer)
        with _while(row, Dealing.RUNNING):
            row.update(dealing=Dealing.DONE)


def failed_dealing(campaign: Campaign) -> Job | None:
    """The job that left its shares unfinished, if one did."""
    is_under_way = campaign.dealing in (Dealing.QUEUED, Dealing.RUNNING)
    job = jobs.unfinished("deal", campaign_id=campaign.pk) if is_under_way else None
    return job if job and not job.is_pending else None


def mend(campaign_id: int, item_ids: list[int]) -> None:
    """Deal the seats that these items have gained, and take back those that they lost. Needs the lock."""
    if campaign := Campaign.objects.filter(pk=campaign_id, dealing__in=Campaign.HAS_SHARES).first():
        dealer = Dealer(hands(campaign), len(item_ids) * campaign.overlap, campaign.overlap)
        _deal_items(campaign, item_ids, dealer)


def open_seats(campaign: Campaign) -> int:
    """The judgments that its plan still wants."""
    now: Any = with_progress(Campaign.objects.filter(pk=campaign.pk)).get()
    return now.planned - now.judged


def at_work(campaign: Campaign) -> QuerySet[Evaluator]:
    """Those who can be expected to judge more."""
    people = campaign.evaluators.filter(left_out=False, finished=False).exclude(token=None)
    if campaign.max_participants:
        people = people.exclude(last_seen=None)  # Beside a crowd, an unused link was probably never sent.
    return people.filter(Q(participant="") | Q(last_seen__gt=timezone.now() - AWAY_AFTER))


def hands(campaign: Campaign) -> list[Hand]:
    """Everyone who has work or room for some. The crowd's free places are among them, with negative ids."""

    def hand(person: int, quota: int | None, answered: int, judged: int, assigned: int) -> Hand:
        quota = campaign.quota if quota is None else quota
        room = 2**31 if quota is None else -((answered - quota) * campaign.real_percent // 100)
        return Hand(person, judged + assigned, max(room - assigned, 0))

    own = F("judged") - F("reused")  # What they did for an earlier campaign is no part of their share.
    rows = at_work(campaign).order_by("pk").values_list("pk", "quota", "answered", own, "assigned")
    places = [(-place, None, 0, 0, 0) for place in range(1, campaign.free_places() + 1)]
    return [one for row in [*rows, *places] if (one := hand(*row)).room or row[-1]]


def is_growing(campaign: Campaign) -> bool:
    """Whether it is adaptive and has items left to ask for."""
    return campaign.adaptive and protocols.named(campaign.protocol).is_growing(campaign)


def _can_be_dealt(campaign: Campaign) -> bool:
    """While a whole team of newcomers can still join, no order of work strands a seat."""
    return campaign.planned > 0 and campaign.free_places() < campaign.overlap and not is_growing(campaign)


def _dealt(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(evaluator__in=campaign.evaluators.values("pk"))


@contextmanager
def _while(row: QuerySet[Campaign], dealing: str) -> Iterator[None]:
    """A transaction with the campaign locked, provided that its dealing is still at this stage."""
    with transaction.atomic():
        if not row.filter(dealing=dealing).update(dealing=dealing):
            raise _Overtaken
        yield
    if not connection.in_atomic_block:  # SQLite's lock has no queue: retaken at once, it starves judgments.
        time.sleep(PAUSE_SECONDS)


def _open_items(campaign: Campaign) -> list[int]:
    """Started ones first, since fewer people may take them."""
    held = Showing.objects.holding_seats().in_campaign(campaign)
    vacant = campaign.items.filter(vacancies__gt=0).order_by("vacancies", "position")
    vacant_ids = list(vacant.values_list("pk", flat=True))
    # Read second: a seat may be taken meanwhile, whereas one that is freed meanwhile is mended.
    return list(dict.fromkeys([*held.order_by("pk").values_list("item", flat=True), *vacant_ids]))


def _deal_items(campaign: Campaign, item_ids: list[int], dealer: Dealer) -> None:
    found = Item.objects.filter(pk__in=item_ids)
    items: dict[int, Any] = {
        pk: rest for pk, *rest in found.values_list("pk", "seats", "position", "segment", "part")
    }
    regulars = _regulars(found)
    firsts = Judgment.objects.filter(item__in=item_ids, attempt=0)
    shown = Showing.objects.filter(item__in=item_ids, attempt=0)
    judges, holders = _people(firsts.counted()), _people(shown.holding_seats())
    barred = _people(firsts, shown.filter(state=Showing.State.SKIPPED))
    earlier = Assignment.objects.filter(item__in=item_ids)
    owners = _people(earlier.order_by("pk"))
    rows, change = [], Counter[int]()
    item_ids, sizes = [pk for pk in item_ids if pk in items], _sizes(campaign, found)
    if sizes and sum(dealer.room) >= dealer.seats:  # Otherwise the short ones would all be left over.
        item_ids.sort(key=lambda pk: -inf if regulars[items[pk][2]] else -sizes[pk])
    for item in item_ids:
        seats, position, segment, part = items[item]
        vacancies = max(seats - len(judges[item]), 0)
        able = [one for one in dict.fromkeys(holders[item] + owners[item]) if one in dealer.index]
        kept = [one for one in able if one in owners[item] and one not in barred[item]][:vacancies]
        # Whoever has the task on screen keeps it, if they have room.
        taken = {*kept, *barred[item]}
        usual = regulars[segment] and dealer.affordable(regulars[segment])
        first = [one for one in dict.fromkeys(holders[item] + usual) if one not in taken]
        joined = dealer.deal(
            vacancies - len(kept), judges[item] + kept, barred[item], first, sizes.get(item, 0)
        )
        if part is not None:
            regulars[segment] += joined
        team = [one for one in kept + joined if one > 0]
        rows += [(one, item, vacancies, position) for one in team]
        change.update(team)
        change.subtract(owners[item])
    earlier.delete()
    insert_rows(Assignment, ["evaluator", "item", "vacancies", "position"], rows)
    by_amount = defaultdict(list)
    for person, amount in change.items():
        by_amount[amount].append(person)
    for amount, people in by_amount.items():
        if amount:
            Evaluator.objects.filter(pk__in=people).update(assigned=F("assigned") + amount)


def _sizes(campaign: Campaign, items: QuerySet[Item]) -> dict[int, int]:
    """The work of each, in characters of the source. Empty where each is a single segment by design."""
    protocol = protocols.named(campaign.protocol)
    if protocol.run_length == 1:
        return {}
    runs = dict(protocol.segments_of(items))
    shown = campaign.test_set.segments.filter(number__in={n for run in runs.values() for n in run})
    lengths = dict(shown.values_list("number", Length("source")))
    return {pk: sum(lengths[n] + WORK_OF_DECIDING for n in run) for pk, run in runs.items()}


def _regulars(items: QuerySet[Item]) -> defaultdict[int, list[int]]:
    """For each segment of these that has parts, who has judged one, holds one or has one in their share."""
    if not (one := items.filter(part__isnull=False).first()):
        return defaultdict(list)
    parts = Item.objects.filter(
        campaign=one.campaign_id, part__isnull=False, segment__in=items.values("segment")
    )
    tables = Judgment.objects.counted(), Showing.objects.holding_seats(), Assignment.objects.all()
    return _people(*(table.filter(item__in=parts) for table in tables), by="item__segment")


def _people(*tables: QuerySet[Any], by: str = "item") -> defaultdict[int, list[int]]:
    """For each item, the evaluators of these rows."""
    found = defaultdict(list)
    for table in tables:
        for item, person in table.values_list(by, "evaluator"):
            found[item].append(person)
    return found
