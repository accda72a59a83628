"""Works out which of a file's judgments a campaign lacks, and writes those."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from assessments.bulk import insert_rows
from assessments.formats import limits
from assessments.formats.judged import Judged
from assessments.models import Campaign, Evaluator, Item, Judgment, Line, TestSet

ItemKey = tuple[int, int, int]  # the segment, and the two systems' ids with the lower first
FIELDS = "campaign item evaluator verdict attempt spare swapped seconds comment reasons created"


class Stored(NamedTuple):
    verdict: int
    attempt: int
    time: datetime


class New(NamedTuple):
    item: ItemKey
    attempt: int
    sign: int  # -1 if the file names the pair in the other order than the item
    judged: Judged


class Merge:
    def __init__(
        self, campaign: Campaign, test_set: TestSet, systems: dict[str, int], judgments: list[Judged]
    ) -> None:
        self.campaign = campaign
        self.last_item = campaign.items.aggregate(last=Max("pk", default=0))["last"]
        self.new = self._find_new(judgments, systems)
        self.repeats = sum(new.attempt > 0 for new in self.new)
        self.items = self._items_after(0) if self.new else {}
        self.new_items = [key for key in dict.fromkeys(new.item for new in self.new) if key not in self.items]
        self.systems = {system for key in self.new_items for system in key[1:]}
        self.identical = _identical(self.new_items, self.systems) if test_set.has_texts else set()

    def _find_new(self, judgments: list[Judged], systems: dict[str, int]) -> list[New]:
        stored = self._stored({judged.evaluator for judged in judgments})
        attempts = {key: max(each.attempt for each in earlier) + 1 for key, earlier in stored.items()}
        found = []
        for judged in sorted(judgments, key=attrgetter("attempt")):
            first, second = systems[judged.system1], systems[judged.system2]
            sign = 1 if first < second else -1
            item = (judged.segment, first, second) if sign > 0 else (judged.segment, second, first)
            key = (item, judged.evaluator)
            if key not in stored or not _take_match(stored[key], sign * judged.verdict, judged):
                attempts[key] = attempts.get(key, 0) + 1
                found.append(New(item, attempts[key] - 1, sign, judged))
        most = max(attempts.values(), default=0)
        limits.check(most, limits.REPEATS, "The file", "judgments of one item by one evaluator")
        return found

    def _stored(self, names: set[str]) -> dict[tuple[ItemKey, str], list[Stored]]:
        stored = defaultdict(list)
        for evaluator in self.campaign.evaluators.all():
            if evaluator.name in names:
                rows = evaluator.judgments.order_by("attempt").values_list(
                    "item__segment", "item__system1", "item__system2", "verdict", "attempt", "created"
                )
                for row in rows:
                    stored[row[:3], evaluator.name].append(Stored(*row[3:]))
        return dict(stored)

    def _items_after(self, last: int) -> dict[ItemKey, int]:
        rows = self.campaign.items.filter(pk__gt=last).values_list("segment", "system1", "system2", "pk")
        return {row[:3]: row[3] for row in rows.iterator(10_000)}

    def write(self) -> None:
        campaign = self.campaign
        if not campaign.sample():  # a campaign with a sample keeps the systems that its lead chose
            campaign.systems.add(*self.systems)
        rows = ((campaign.pk, *key, key in self.identical) for key in self.new_items)
        insert_rows(Item, ["campaign", "segment", "system1", "system2", "identical"], rows)
        self.items |= self._items_after(self.last_item)
        insert_rows(Judgment, FIELDS.split(), self._rows(self._evaluators()))
        reasons = dict.fromkeys([*campaign.reasons, *(r for new in self.new for r in new.judged.reasons)])
        if not campaign.sample():
            Campaign.objects.filter(pk=campaign.pk).update(reasons=list(reasons))

    def _evaluators(self) -> dict[str, int]:
        known = set(self.campaign.evaluators.values_list("name", flat=True))
        left_out = {new.judged.evaluator: new.judged.left_out for new in self.new}
        rows = ((self.campaign.pk, name, None, out) for name, out in left_out.items() if name not in known)
        insert_rows(Evaluator, ["campaign", "name", "token", "left_out"], rows)
        return dict(self.campaign.evaluators.values_list("name", "pk"))

    def _rows(self, evaluators: dict[str, int]) -> Iterator[tuple[object, ...]]:
        stamp = connection.ops.adapt_datetimefield_value
        now, reasons = stamp(timezone.now()), cache(json.dumps)
        for item, attempt, sign, judged in self.new:
            swapped = None if judged.swapped is None else judged.swapped == (sign > 0)
            yield (
                *(self.campaign.pk, self.items[item], evaluators[judged.evaluator]),
                *(sign * judged.verdict, attempt, judged.spare, swapped, judged.seconds),
                *(judged.comment, reasons(judged.reasons), stamp(judged.time) if judged.time else now),
            )


def _take_match(earlier: list[Stored], verdict: int, judged: Judged) -> bool:
    """Whether one of a person's stored judgments of the item is this one. Each answers for one only.

    An export made before a correction has the old verdict, but the same attempt and time.
    """
    same = [each for each in earlier if (each.attempt, each.time) == (judged.attempt, judged.time)]
    match = next(iter(same + [each for each in earlier if each.verdict == verdict]), None)
    if match:
        earlier.remove(match)
    return match is not None


def _identical(items: list[ItemKey], systems: set[int]) -> set[ItemKey]:
    segments = sorted({segment for segment, _, _ in items})
    texts = {}
    for start in range(0, len(segments), 500):
        lines = Line.objects.filter(translation__in=systems, number__in=segments[start : start + 500])
        for system, number, text in lines.values_list("translation", "number", "text"):
            texts[number, system] = hash(text)
    return {key for key in items if texts[key[0], key[1]] == texts[key[0], key[2]]}
