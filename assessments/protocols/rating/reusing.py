"""Earlier ratings of the same text. They become answered tasks, which hold only what was rated then.

The rest of a run makes tasks of its own, and there the reused segments are only read.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from django.db.models import Max, QuerySet

from assessments.analysis.weights import Span, Weights
from assessments.bulk import batches, insert_rows
from assessments.models import Campaign, Judgment, Rating, TestSet
from assessments.models.judgments import Reused
from assessments.reuse.matching import same_segments
from assessments.reuse.taking import Offer, Taking
from assessments.texts.identical import identity
from assessments.texts.searching import texts_at

from .layout import Cell, Layout, cells, lay_out
from .presets import PRESETS
from .tasks import carried

JUDGMENTS_AT_ONCE = 200


class RatingTaking(Taking):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        found = defaultdict(list)
        for earlier in self.earlier.values():
            ours = self.texts.ours[earlier.pk]
            for offer, cell in self.offers(earlier, "ratings__system", "ratings__segment"):
                if cell in ours:
                    found[ours[cell]].append(offer)
        self.chosen = {cell: tuple(self.choose(offers)) for cell, offers in found.items()}
        self.answers = Answers(self.campaign)

    def saving(self) -> tuple[int, int]:
        texts = {(self.texts.first(system, n), n) for n in self.sample for system in self.systems}
        return sum(map(len, self.chosen.values())), len(texts) * self.campaign.overlap

    def layouts(self, runs: list[list[int]], present: Iterable[Layout]) -> list[Layout]:
        """What the same earlier judgments cover makes a task, so that each has a rating for all of it."""
        planned = {cell for layout in present for cell in cells(layout)}
        self.rated = {(self.texts.first(*cell), cell[1]) for cell in planned}
        self.lines = texts_at(self.systems, [number for run in runs for number in run])
        found = []
        for run in runs:
            groups: dict[tuple[Offer, ...], dict[Cell, str]] = defaultdict(dict)
            for cell in ((system, number) for system in self.systems for number in run):
                if cell not in planned and (offers := self._offers(cell)):
                    groups[offers][cell] = self.lines[cell]
            for texts in groups.values():
                found += lay_out(run, self.systems, texts, self.campaign.side_by_side)
        return found

    def fill(self, tasks: Mapping[tuple[int, int], Layout]) -> None:
        """The last `layouts`, by segment and part. In the transaction that made their items."""
        campaign = self.campaign
        items = campaign.items.filter(part__isnull=False, segment__in={first for first, _ in tasks})
        ids = {(first, part): pk for pk, first, part in items.values_list("pk", "segment", "part")}
        wanted = [(key, offer) for key, task in tasks.items() for offer in self._offers(next(cells(task)))]
        for batch in batches(wanted, 5 * JUDGMENTS_AT_ONCE):
            counted = self.still_counted(offer for _, offer in batch)
            self.answers.read(counted)
            kept = [(key, offer) for key, offer in batch if offer.judgment in counted]
            last = campaign.judgments.aggregate(last=Max("pk", default=0))["last"]
            self.store([], [(ids[key], offer, Reused.YES.value, ()) for key, offer in kept])
            new = campaign.judgments.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)
            rows = [
                (pk, *rating)
                for pk, (key, offer) in zip(new, kept, strict=True)
                for rating in self._ratings(tasks[key], offer)
            ]
            insert_rows(Rating, ["judgment", "segment", "system", "score", "spans", "copy"], rows)

    def _offers(self, cell: Cell) -> tuple[Offer, ...]:
        return self.chosen.get((self.texts.first(*cell), cell[1]), ())

    def _ratings(self, task: Layout, offer: Offer) -> Iterable[tuple[Any, ...]]:
        seen = set()
        for system, number in cells(task):
            score, spans = self.answers.of(offer.judgment, number, self.lines[system, number])
            text = self.texts.first(system, number), number
            yield number, system, score, json.dumps(spans), text in seen or text in self.rated
            seen.add(text)


class Answers:
    """The ratings of other campaigns' judgments, as this campaign scores them and has their texts."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.weights = None if PRESETS[campaign.protocol].has_score else Weights(campaign.weights)
        self.numbers: dict[int, dict[int, int]] = {}  # By test set.

    def read(self, judgment_ids: Collection[int]) -> None:
        ratings = Rating.objects.filter(judgment__in=list(judgment_ids))
        rows = list(
            ratings.values_list("system", "segment", "system__test_set", "judgment", "score", "spans")
        )
        texts = texts_at({row[0] for row in rows}, {row[1] for row in rows})
        for test_set in TestSet.including_unready.filter(
            pk__in={row[2] for row in rows} - self.numbers.keys()
        ):
            self.numbers[test_set.pk] = same_segments(test_set, self.campaign.test_set)
        self.given: dict[tuple[Any, ...], Any] = {
            (judgment, self.numbers[test_set].get(n), identity(texts[system, n])): (*said, texts[system, n])
            for system, n, test_set, judgment, *said in rows
        }

    def of(self, judgment: int, number: int, text: str) -> tuple[float, list[Span]]:
        score, spans, rated = self.given[judgment, number, identity(text)]
        return self.weights.score(spans) if self.weights else score, carried(spans, rated, text)


def correct_copies(campaign: Campaign, copies: QuerySet[Judgment]) -> None:
    answers = Answers(campaign)
    for batch in batches(list(copies.values_list("pk", "origin")), JUDGMENTS_AT_ONCE):
        origins, ratings = dict(batch), list(Rating.objects.filter(judgment__in=dict(batch)))
        answers.read(set(origins.values()))
        texts = texts_at({one.system_id for one in ratings}, {one.segment for one in ratings})
        for one in ratings:
            with suppress(KeyError):  # Its text has since been replaced where it was rated.
                one.score, one.spans = answers.of(
                    origins[one.judgment_id], one.segment, texts[one.system_id, one.segment]
                )
        Rating.objects.bulk_update(ratings, ["score", "spans"], batch_size=JUDGMENTS_AT_ONCE)
