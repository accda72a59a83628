"""What is shown beside real items: practice pairs, attention checks and planned repeats."""

import random
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from assessments.models import Campaign, Judgment, Line, Probe, Showing

from .damage import damage, soundest
from .desk import Desk

REPEAT_DISTANCE = 20
CANDIDATES = 30


class Subject(NamedTuple):
    """What a showing is of."""

    item_id: int | None = None
    attempt: int = 0
    probe_id: int | None = None
    swapped: bool | None = None


def unseen_practice(desk: Desk) -> list[int]:
    return list(_unseen(desk, Probe.Kind.PRACTICE).order_by("pk").values_list("pk", flat=True))


def due(desk: Desk, turn: int) -> Subject | None:
    """The check or repeat that takes this turn (counted from 0), if one does."""
    if _falls_on(turn, desk.check_rate, f"check {desk.token}"):
        return _check(desk)
    if _falls_on(turn, desk.repeat_rate, f"repeat {desk.token}"):
        return _repeat(desk)
    return None


def _falls_on(turn: int, percent: int, secret: str) -> bool:
    """True at one random turn of every 100 / percent: evenly spread, yet not to be foreseen."""
    if not percent:
        return False
    block = turn * percent // 100
    first, end = -(-block * 100 // percent), -(-(block + 1) * 100 // percent)
    return turn == random.Random(f"{secret} {block}").randrange(first, end)


def _unseen(desk: Desk, kind: str) -> QuerySet[Probe]:
    shown = Showing.objects.filter(probe=OuterRef("pk"), evaluator=desk.evaluator_id)
    return Probe.objects.filter(~Exists(shown), campaign=desk.campaign_id, kind=kind)


def _check(desk: Desk) -> Subject | None:
    """The lead's own checks come first, then automatic ones."""
    probe = _unseen(desk, Probe.Kind.CHECK).order_by("?").first() or _damaged(desk)
    return Subject(probe_id=probe.pk) if probe else None


def _damaged(desk: Desk) -> Probe | None:
    campaign = Campaign.objects.select_related("test_set").get(pk=desk.campaign_id)
    systems = list(campaign.systems.values_list("pk", flat=True))
    references = list(campaign.test_set.references.values_list("pk", flat=True))
    for number in random.choices(campaign.sample(), k=CANDIDATES):
        lines = Line.objects.filter(translation__in=systems + references, number=number)
        texts = dict(lines.values_list("translation", "text"))
        intact = soundest([texts[pk] for pk in systems], [texts[pk] for pk in references])
        if broken := damage(intact, random.Random()):
            return campaign.probes.create(kind=Probe.Kind.DAMAGED, segment=number, text1=intact, text2=broken)
    return None


def _repeat(desk: Desk) -> Subject | None:
    mine = Showing.objects.filter(evaluator=desk.evaluator_id)
    answered = mine.filter(state=Showing.State.ANSWERED, attempt=0, item__isnull=False)
    again = {"evaluator": desk.evaluator_id, "item": OuterRef("item"), "attempt": 1}
    shown, imported = Showing.objects.filter(**again), Judgment.objects.filter(**again)
    unrepeated = answered.filter(~Exists(shown), ~Exists(imported)).order_by("-pk")
    earlier = list(unrepeated[REPEAT_DISTANCE : REPEAT_DISTANCE + CANDIDATES])
    if not earlier:
        return None
    first = random.choice(earlier)
    return Subject(item_id=first.item_id, attempt=1, swapped=not first.swapped)
