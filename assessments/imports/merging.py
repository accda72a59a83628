"""Works out which of a file's judgments a campaign lacks, and writes those.

A file may hold millions, so what is known of each is in arrays beside the file's own columns.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import reduce
from itertools import compress
from typing import Any

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray

from assessments.analysis.verdicts import Ints, find, positions
from assessments.bulk import ROWS_PER_TRANSACTION, insert_rows
from assessments.campaigns import seats
from assessments.formats import limits
from assessments.formats.judgments.records import JudgmentFile
from assessments.formats.names import tidy
from assessments.formats.tables.grid import shorten
from assessments.models import Campaign, Evaluator, Import, TestSet

from .recognising import Recogniser, Said, Stored


class Merge(ABC):
    system_fields: tuple[str, ...]  # Those of an item that, with its segment, say what it is.
    answers: Ints  # For each judgment in the file, as `Said.verdict`.

    def __init__(
        self, campaign: Campaign, test_set: TestSet, systems: dict[str, int], found: JudgmentFile
    ) -> None:
        self.campaign, self.test_set, self.judgments = campaign, test_set, found.judgments
        self.system_ids = np.array(sorted(systems.values()))
        self.last_item = campaign.items.aggregate(last=Max("pk", default=0))["last"]
        index = {name: place for place, name in enumerate(sorted(systems, key=systems.__getitem__))}
        keys = self._keys(self._column("segment"), *self._read(index))
        self.keys, self.item = np.unique(keys, return_inverse=True)
        self.item_ids = self._stored_items(after=0)  # for each of `keys`; 0 if the campaign lacks it
        self.names = list(dict.fromkeys(self.judgments.column("evaluator")))
        self.name = self._column("evaluator", {name: index for index, name in enumerate(self.names)})
        self.known: dict[str, Evaluator] = {}  # whom the file's names mean
        self._find_new()
        self.repeats = int(np.count_nonzero(self.attempt))
        wanted = np.bincount(self.item[self.new], minlength=len(self.keys)) > 0
        self.new_keys = self.keys[(self.item_ids == 0) & wanted]

    @abstractmethod
    def _read(self, index: dict[str, int]) -> tuple[Ints, ...]:
        """Sets `answers`, and gives each judgment's `system_fields` as their places in the index."""

    @abstractmethod
    def _stored(self) -> tuple[Stored, Ints]:
        """The campaign's judgments, and the `Said.item` of each in the file."""

    @abstractmethod
    def _add_items(self) -> None:
        """Those of `new_keys`."""

    @abstractmethod
    def _store(self, rows: Iterator[tuple[Any, ...]]) -> None:
        """Write the `new` judgments, given what `judgments.store` takes of any protocol, and `reused`."""

    def _column(self, field: str, numbers: dict[str, int] | None = None) -> Ints:
        values = self.judgments.column(field)
        return np.fromiter(map(numbers.__getitem__, values) if numbers else values, np.int32)

    def _keys(self, segments: Ints, *systems: Ints) -> Ints:
        """One number for a segment and the places of its systems."""
        count = len(self.system_ids)
        return reduce(lambda keys, places: keys * count + places, systems, segments.astype(np.int64))

    def _unpacked(self, keys: Ints) -> Iterator[Any]:
        """Each one's segment, and the ids of its systems."""
        count, width = len(self.system_ids), len(self.system_fields)
        systems = (self.system_ids[keys // count**power % count] for power in reversed(range(width)))
        return rows_of(keys // count**width, *systems)

    def _stored_items(self, after: int) -> Ints:
        ids, fields = self.system_ids, ("pk", "segment", *self.system_fields)
        items = self.campaign.items.filter(pk__gt=after, system1__isnull=False).values_list(*fields)
        rows: Ints = np.fromiter(items.iterator(10_000), np.dtype((np.int64, len(fields))))
        rows = rows[np.isin(rows[:, 2:], ids).all(axis=1)]  # A system may have been added meanwhile.
        stored = self._keys(rows[:, 1], *(positions(column, ids) for column in rows[:, 2:].T))
        return np.append(rows[:, 0], 0)[find(self.keys, stored)]

    def _find_new(self) -> None:
        """Sets `new`, their places in the file in the order to write them, and `attempt` for each."""
        order = np.argsort(self._column("attempt"), kind="stable")
        # Reused ones may have been left out or undone where they were given, and must not come back.
        passed = (self._column("reused") > 0) & self.campaign.earlier_sample
        self.passed_over, order = int(passed.sum()), order[~passed[order]]
        sizes = np.bincount(self.name[order], minlength=len(self.names))
        by_name = order[np.argsort(self.name[order], kind="stable")]
        places = dict(zip(self.names, np.split(by_name, np.cumsum(sizes)[:-1]), strict=True))
        judgments, items = self._stored()

        def said(name: str) -> list[Said]:
            at = places[name]
            rest = (self.judgments.column(field, at.tolist()) for field in ("attempt", "time", "spare"))
            return list(map(Said, items[at].tolist(), self.answers[at].tolist(), *rest))

        is_new, earlier = ~passed, np.zeros(len(passed), dtype=np.int32)
        recogniser = Recogniser(self.campaign, judgments, items)
        for name, (evaluator, stored, matches, _) in recogniser.compare(
            list(compress(self.names, sizes)), said
        ):
            self.known[name], at = evaluator, places[name]
            is_new[at] = [match is None for match in matches]
            earlier[at] = [stored[pk][-1].attempt + 1 if pk in stored else 0 for pk in items[at].tolist()]
        self.new = order[is_new[order]]
        people = [self.known[name].pk if name in self.known else -n for n, name in enumerate(self.names)]
        person = np.unique(people, return_inverse=True)[1][self.name[self.new]]
        self.attempt = earlier[self.new] + _occurrences(self.item[self.new] * len(people) + person)
        most = int(self.attempt.max(initial=0)) + 1
        limits.check(most, limits.REPEATS, "The file", "judgments of one item by one evaluator")

    def write(self, record: Import) -> None:
        """The rows, and every total that follows from them. Others must not see one without the other."""
        campaign = self.campaign
        if not len(self.new):
            return
        self.record = record
        record.pk, record.campaign, record.added = None, campaign, len(self.new)
        record.save()
        campaign.admit({system for _, *own in self._unpacked(self.new_keys) for system in own})
        self._add_items()
        self.item_ids = np.maximum(self.item_ids, self._stored_items(after=self.last_item))
        people = self._evaluators()
        if campaign.sample():
            with seats.recounting(campaign, self.item_ids[np.unique(self.item[self.new])].tolist()):
                self._store(self._rows(people))
        else:
            self._store(self._rows(people))
            ticked = (reason for (reasons,) in self._fields_of_new("reasons") for reason in reasons)
            reasons = list(dict.fromkeys([*campaign.reasons, *ticked]))
            Campaign.objects.filter(pk=campaign.pk).update(reasons=reasons)
        seats.count_judged(campaign, people[np.unique(self.name[self.new])].tolist())

    def _evaluators(self) -> Ints:
        """The id for each of `names`."""
        left_out = dict(zip(*map(self.judgments.column, ("evaluator", "left_out")), strict=True))
        rows = (
            (self.campaign.pk, name, None, True, left_out[name])
            for name in map(self.names.__getitem__, np.unique(self.name[self.new]))
            if name not in self.known
        )
        insert_rows(Evaluator, ["campaign", "name", "token", "imported", "left_out"], rows)
        ids = dict(self.campaign.evaluators.values_list("name", "pk"))
        return np.array(
            [self.known[name].pk if name in self.known else ids.get(name, 0) for name in self.names]
        )

    def _rows(self, people: Ints) -> Iterator[tuple[object, ...]]:
        new = self.new
        items, evaluators = self.item_ids[self.item[new]], people[self.name[new]]
        details = self._fields_of_new("reasons", "time", "spare", "seconds", "comment", "reused")
        for whose, (reasons, time, *rest, reused) in zip(
            rows_of(items, evaluators, self.attempt), details, strict=True
        ):
            yield reasons, time, *whose, *rest, self.record.pk, reused

    def _fields_of_new(self, *fields: str) -> Iterator[Any]:
        for start in range(0, len(self.new), ROWS_PER_TRANSACTION):
            places = self.new[start : start + ROWS_PER_TRANSACTION].tolist()
            yield from zip(*(self.judgments.column(field, places) for field in fields), strict=True)

    @property
    def notes(self) -> list[str]:
        """Without the file's own names, since the note is stored and they may have been erased."""
        now = sorted(person.name for name, person in self.known.items() if tidy(person.name) != name)
        renamed = (
            f"The file has the judgments of {shorten(', '.join(now), 200)} under another name. "
            "If they are someone else's, give them their own judged_at and import it again."
        )
        reused = f"Marked as reused, and left to the campaigns that they came from: {self.passed_over:,}."
        return [renamed] * bool(now) + [reused] * bool(self.passed_over)


def rows_of(*columns: NDArray[Any]) -> Iterator[Any]:
    """Tuples of Python's own numbers, made a batch at a time."""
    for start in range(0, len(columns[0]), ROWS_PER_TRANSACTION):
        yield from zip(
            *(each[start : start + ROWS_PER_TRANSACTION].tolist() for each in columns), strict=True
        )


def _occurrences(values: Ints) -> Ints:
    """How often each value has come before."""
    order = np.argsort(values, kind="stable")
    places = np.arange(len(values))
    starts = np.where(np.diff(values[order], prepend=-1) != 0, places, 0)
    counts = np.empty_like(places)
    counts[order] = places - np.maximum.accumulate(starts)
    return counts
