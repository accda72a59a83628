"""A file's ratings, beside those that a campaign has. Each becomes a judgment of an item of its own."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast

from assessments.analysis.verdicts import Floats, Ints, positions
from assessments.analysis.weights import Weights
from assessments.bulk import insert_rows
from assessments.campaigns.judgments import store
from assessments.formats.judgments.records import JudgmentFile
from assessments.imports.merging import Merge, rows_of
from assessments.imports.recognising import Said, Stored
from assessments.models import Campaign, Evaluator, Item, Rating, TestSet

from .presets import PRESETS

EPOCH, MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


class RatingMerge(Merge):
    system_fields = ("system1",)

    def __init__(
        self, campaign: Campaign, test_set: TestSet, systems: dict[str, int], found: JudgmentFile
    ) -> None:
        self.has_score = PRESETS[campaign.protocol].has_score
        self.weighed_otherwise = found.settings.get("weights", campaign.weights) != campaign.weights
        super().__init__(campaign, test_set, systems, found)

    def _read(self, index: dict[str, int]) -> tuple[Ints, ...]:
        given = map(self.judgments.column, ("score", "spans"))
        self.answers = np.fromiter(map(self._answer, *given), np.int64)
        self.system = self._column("system", index)
        return (self.system,)

    def _answer(self, score: float | None, spans: str) -> int:
        """Without MQM's score, since the weights may have changed. Spreadsheets drop the last digits."""
        return hash((round(score or 0, 6) if self.has_score else 0, _fingerprint(spans)))

    def _stored(self) -> tuple[Stored, Ints]:
        """By segment and system, since a rating that was given here is part of a task."""
        stored = StoredRatings(self.campaign, self.system_ids, self._keys, self._answer)
        return stored, np.where(np.isin(self.keys, stored.items), self.keys, 0)[self.item]

    def _add_items(self) -> None:
        rows = ((self.campaign.pk, *key) for key in self._unpacked(self.new_keys))
        insert_rows(Item, ["campaign", "segment", "system1"], rows)

    def _store(self, rows: Iterator[tuple[Any, ...]]) -> None:
        store(self.campaign.pk, ["reused"], rows)
        added = self.campaign.judgments.filter(imported_by=self.record).order_by("pk")
        ids = np.fromiter(added.values_list("pk", flat=True).iterator(10_000), np.int64)
        self.campaign.refresh_from_db(fields=["weights"])  # They may have changed before it was locked.
        weights = Weights(self.campaign.weights)
        weigh = lru_cache(10_000)(lambda spans: weights.score(json.loads(spans)))
        placed = rows_of(ids, self.system_ids[self.system[self.new]])
        given = self._fields_of_new("score", "segment", "spans", "copy")
        ratings = (
            (*place, score if self.has_score else weigh(spans), segment, spans, copy)
            for place, (score, segment, spans, copy) in zip(placed, given, strict=True)
        )
        insert_rows(Rating, ["judgment", "system", "score", "segment", "spans", "copy"], ratings)

    @property
    def notes(self) -> list[str]:
        weighed = ["The file has other weights than the campaign. The campaign's are used."]
        return super().notes + weighed * self.weighed_otherwise


@lru_cache(10_000)
def _fingerprint(spans: str) -> int:
    """Equal for the same errors in any order, however their JSON was spelt."""
    return hash(tuple(sorted(str(sorted(span.items())) for span in json.loads(spans))))


class StoredRatings(Stored):
    """Read once into arrays, since no index leads from a segment to its ratings."""

    def __init__(
        self,
        campaign: Campaign,
        system_ids: Ints,
        keys: Callable[[Ints, Ints], Ints],
        answer: Callable[[float, str], int],
    ) -> None:
        self.campaign = campaign
        own = Rating.objects.filter(judgment__campaign=campaign, system__in=system_ids.tolist())
        rows = own.values_list(
            *("score", Cast("spans", TextField()), "judgment__created", "segment", "system"),
            *("judgment__evaluator", "judgment__attempt", "judgment__spare"),
        )
        numbers = (
            (answer(score, spans), (time - EPOCH) // MICROSECOND, *rest)
            for score, spans, time, *rest in rows.iterator(10_000)
        )
        table: Ints = np.fromiter(numbers, np.dtype((np.int64, 7)))
        table = table[np.lexsort((table[:, 5], table[:, 4]))]
        self.answers, self.times, segments, systems, self.people, self.attempts, self.spares = table.T
        self.people = self.people.copy()  # Searching a column of the table would copy it each time.
        self.items = keys(segments, positions(systems, system_ids))
        self.by_item = np.argsort(self.items)
        self.sorted_items = self.items[self.by_item]

    def by(self, evaluator: Evaluator) -> Iterable[Said]:
        return self._said(_run_of(evaluator.pk, self.people))

    def about(self, items: Collection[int]) -> Iterable[tuple[int, Said]]:
        for item in items:
            at = self.by_item[_run_of(item, self.sorted_items)]
            yield from zip(self.people[at].tolist(), self._said(at), strict=True)

    def history(self) -> tuple[Ints, Floats]:
        left_out = list(self.campaign.evaluators.filter(left_out=True).values_list("pk", flat=True))
        kept = (self.spares == 0) & (self.attempts == 0) & ~np.isin(self.people, left_out)
        return self.items[kept], self.times[kept] / 1e6

    def _said(self, at: Ints | slice) -> Iterator[Said]:
        columns = (self.items, self.answers, self.attempts, self.times, self.spares)
        for item, answer, attempt, time, spare in rows_of(*(column[at] for column in columns)):
            yield Said(item, answer, attempt, EPOCH + time * MICROSECOND, bool(spare))


def _run_of(value: int, ordered: Ints) -> slice:
    return slice(*np.searchsorted(ordered, [value, value + 1]))
