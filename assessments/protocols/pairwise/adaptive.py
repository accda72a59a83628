"""Adaptive campaigns: which items to add next, and when the answer is settled."""

from collections import Counter
from dataclasses import dataclass
from math import ceil, comb, isfinite, log10

import numpy as np
from django.db import transaction
from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from assessments.analysis.adaptive import Tally, batch_size, choose_pairs, items_needed
from assessments.analysis.verdicts import Ints, Mask
from assessments.campaigns import plans, shares
from assessments.models import Campaign, Judgment, Standing

from . import planning

# Up to this many items, counting takes a few milliseconds. Beyond it, only the worker counts.
COUNT_ON_DEMAND = 1000


@dataclass(frozen=True)
class Outlook:
    leader: str | None
    settled: bool
    rivals: list[str]  # Those that the leader is not yet known to beat, strongest first.
    judgments_needed: int | None  # None before the first decisive verdict, or if no number would do.
    sample_suffices: bool


@dataclass(frozen=True)
class Race:
    """A standing, laid out over the campaign's present systems."""

    ids: list[int]
    names: list[str]
    tally: Tally
    winner: int | None
    lacking: int  # The judgments that started items still want.

    @classmethod
    def of(cls, campaign: Campaign, standing: Standing) -> "Race":
        names = dict(campaign.systems.values_list("pk", "name"))
        ids = list(names)
        rows = [row for row in standing.counts if row[0] in names and row[1] in names]
        tally = _tally(ids, rows)
        # A half-judged item's net verdict may yet change, so the guarantee rests on finished items.
        # The report counts both kinds, and must name the same winner.
        finished = _tally(ids, [row for row in rows if not row[3]])
        winner = tally.winner if tally.winner == finished.winner else None
        return cls(ids, list(names.values()), tally, winner, sum(row[3] * row[4] for row in rows))


def extend(campaign: Campaign) -> None:
    """Add the next few items to an adaptive campaign, unless it closes instead. Needs the campaign locked."""
    race = _review(campaign, _standing(campaign))
    if campaign.state != Campaign.State.OPEN or not campaign.adaptive:
        return
    sample = np.array(campaign.sample(), dtype=np.int64)
    planned = Campaign.objects.values_list("planned", flat=True).get(pk=campaign.pk)
    rng = np.random.default_rng([campaign.seed, planned])
    available = ~np.eye(len(race.ids), dtype=bool)
    count = batch_size(race.tally.items)
    while pairs := choose_pairs(race.tally, available, count, rng):
        items = _draw(campaign, race.ids, pairs, sample, available, rng)
        if planning.plan_items(campaign, items, (planned + rng.permutation(len(items))).tolist()):
            return
        # Those pairs were used up, or their translations were all identical: look further.
        count = min(2 * count, 2000)
    if campaign.dealing == Campaign.Dealing.OFF:  # With all its items made, it has shares like any other.
        shares.redeal(campaign.pk)


def outlook(campaign: Campaign) -> Outlook | None:
    """Who leads, whether that is settled, and about how many judgments are still needed."""
    if not campaign.is_sequential:
        return None
    race = Race.of(campaign, _standing(campaign))
    tally = race.tally
    if not tally.wins.any():
        return Outlook(None, settled=False, rivals=[], judgments_needed=None, sample_suffices=True)
    leader = tally.leader
    rivals = [i for i in np.argsort(-tally.strengths).tolist() if i != leader and not tally.beats[leader, i]]
    items = items_needed(tally, evenly=not campaign.adaptive)
    unjudged = np.maximum(len(campaign.sample()) - tally.wins - tally.wins.T - tally.ties, 0)[leader, rivals]
    room = unjudged.sum() if campaign.adaptive else unjudged.max(initial=0) * comb(tally.size, 2)
    settled = race.winner is not None
    return Outlook(
        leader=race.names[leader],
        settled=settled,
        rivals=[race.names[i] for i in rivals],
        judgments_needed=0 if settled else _roughly(items * campaign.overlap + race.lacking),
        sample_suffices=bool(items <= room),
    )


def recount_standings() -> None:
    """Count the sequential campaigns that have changed, and close those that are settled."""
    fresh = Standing.objects.filter(Q(revision=F("campaign__revision")) | Q(due__gt=timezone.now()))
    sequential = Campaign.objects.filter(Q(adaptive=True) | Q(auto_stop=True), test_set__ready=True)
    for campaign in sequential.exclude(pk__in=fresh.values("pk")):
        standing = _count(campaign)
        with transaction.atomic():
            if locked := Campaign.objects.select_for_update().filter(pk=campaign.pk).first():
                _review(locked, standing)


def restore_standing(campaign: Campaign, stopped: bool | None) -> None:
    """For a campaign from another site. Unless that said otherwise, a settled one has closed itself once."""
    standing = _count(campaign)
    standing.stopped = Race.of(campaign, standing).winner is not None if stopped is None else stopped
    standing.save()


def _standing(campaign: Campaign) -> Standing:
    stored = Standing.objects.filter(campaign=campaign).first()
    if stored and sum(row[4] for row in stored.counts) > COUNT_ON_DEMAND:
        return stored
    return _count(campaign)


def _revision(campaign: Campaign) -> int:
    return Campaign.objects.values_list("revision", flat=True).get(pk=campaign.pk)


def _count(campaign: Campaign) -> Standing:
    started, revision = timezone.now(), _revision(campaign)
    items = (
        Judgment.objects.counted()
        .filter(campaign=campaign)
        .values_list("item", "item__system1", "item__system2", "item__seats")
        .annotate(net=Sum("verdict"), judgments=Count("*"))
    )
    counts = Counter(
        (first, second, (net > 0) - (net < 0), max(seats - judgments, 0))
        for _, first, second, seats, net, judgments in items.iterator()
    )
    # However large the campaign, counting takes at most a tenth of a worker's time.
    due = started + 10 * (timezone.now() - started)
    rows = [[*kind, number] for kind, number in counts.items()]
    return Standing(campaign_id=campaign.pk, revision=revision, counts=rows, due=due)


def _review(campaign: Campaign, standing: Standing) -> Race:
    """Store a standing, and close the locked campaign if it has settled and should stop."""
    race = Race.of(campaign, standing)
    if race.winner is not None:
        # A lead who reopens a settled campaign is not overruled.
        standing.stopped = Standing.objects.filter(campaign=campaign, stopped=True).exists()
        if campaign.auto_stop and campaign.state == Campaign.State.OPEN and not standing.stopped:
            if standing.revision != _revision(campaign):
                return _review(campaign, _count(campaign))
            plans.set_state(campaign, Campaign.State.CLOSED)
            standing.stopped = True
    standing.save()
    return race


def _draw(
    campaign: Campaign,
    ids: list[int],
    pairs: list[tuple[int, int]],
    sample: Ints,
    available: Mask,
    rng: np.random.Generator,
) -> list[tuple[int, int, int]]:
    """A random new segment for each of the pairs. Strikes those that run out from `available`."""
    items = []
    for (a, b), wanted in Counter((min(pair), max(pair)) for pair in pairs).items():
        taken = campaign.items.filter(system1=ids[a], system2=ids[b])
        used = set(taken.values_list("segment", flat=True))
        candidates = rng.choice(sample, min(len(sample), len(used) + wanted), replace=False).tolist()
        segments = [segment for segment in candidates if segment not in used][:wanted]
        items += [(segment, ids[a], ids[b]) for segment in segments]
        available[a, b] = available[b, a] = len(segments) == wanted
    return items


def _tally(ids: list[int], rows: list[list[int]]) -> Tally:
    index = {pk: position for position, pk in enumerate(ids)}
    wins, ties = np.zeros((2, len(ids), len(ids)), dtype=np.int64)
    for first, second, verdict, _, items in rows:
        a, b = (index[first], index[second]) if verdict >= 0 else (index[second], index[first])
        (wins if verdict else ties)[a, b] += items
    return Tally(wins, ties + ties.T)


def _roughly(judgments: float) -> int | None:
    """Rounded up to two digits, which is all the precision that there is."""
    if not isfinite(judgments):
        return None
    step = 10 ** max(int(log10(max(judgments, 1))) - 1, 0)
    return int(ceil(judgments / step) * step)
