"""Reads a campaign into arrays."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from assessments.analysis.counting import is_counted, is_seated
from assessments.analysis.evaluators import LEFT, RIGHT
from assessments.analysis.units import number_documents
from assessments.analysis.verdicts import TIED, Floats, Ints, Items, Judgments, item_keys, positions
from assessments.models import Campaign
from assessments.protocols.pairwise.planning import pairs

ROWS_AT_ONCE = 50_000
ITEM = ("item__segment", "item__system1", "item__system2")


class Study:
    """Systems go in the order of their names, so that no figure depends on a database id."""

    def __init__(self, campaign: Campaign, domain: str) -> None:
        self.campaign = campaign
        self._read_domains(domain)
        everything = _read(
            campaign.judgments.all(), *ITEM, "evaluator", "verdict", "attempt", "spare", "swapped", "seconds"
        )
        # Read after the judgments, so that these cover whatever was added in between.
        self._read_names()
        self._sort_out(everything[self.subset[everything[:, 0].astype(int) - 1]])

    def keys(self, rows: NDArray[Any]) -> Ints:
        """The item of each row of (segment, system id, system id)."""
        segment, first, second = rows[:, 0].astype(int), *self._system_index(rows[:, 1:3]).T
        return item_keys(segment, np.minimum(first, second), np.maximum(first, second), len(self.systems))

    def in_domain(self, rows: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """Of rows that start with a segment's number."""
        return [row for row in rows if self.subset[row[0] - 1]]

    @cached_property
    def unshown_identical(self) -> Ints:
        hidden = self.campaign.items.filter(identical=True, seats=0)
        rows = _read(hidden, "segment", "system1", "system2")
        rows = rows[
            self.subset[rows[:, 0].astype(int) - 1] & np.isin(rows[:, 1:], self._system_ids).all(axis=1)
        ]
        return np.setdiff1d(self.keys(rows), self.items.keys)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Every pair that the campaign compares, judged yet or not."""
        ids = _read(self.campaign.items.distinct(), "system1", "system2")
        if self.campaign.adaptive and not self.campaign.baseline_id:
            ids = np.vstack([ids, np.reshape(pairs(self.campaign), (-1, 2))])
        ids = ids[np.isin(ids, self._system_ids).all(axis=1)]
        return sorted({(min(pair), max(pair)) for pair in self._system_index(ids).tolist()})

    @cached_property
    def documents(self) -> Ints:
        return number_documents(self.campaign.test_set.documents())

    def _read_domains(self, domain: str) -> None:
        test_set = self.campaign.test_set
        labelled = test_set.segments.exclude(domain="")
        self.domains = sorted(labelled.values_list("domain", flat=True).distinct())
        self.subset = np.full(test_set.segment_count, not domain)
        if domain:
            self.subset[_read(labelled.filter(domain=domain), "number")[:, 0].astype(int) - 1] = True

    def _read_names(self) -> None:
        named = sorted(self.campaign.compared_systems().values_list("name", "pk"))
        self.systems = [name for name, _ in named]
        self._system_ids = np.array([pk for _, pk in named], dtype=int)
        self.evaluators = sorted(self.campaign.evaluators.values_list("name", "pk", "left_out"))
        self.evaluator_ids = [pk for _, pk, _ in self.evaluators]

    def _system_index(self, ids: NDArray[Any]) -> Ints:
        return positions(ids, self._system_ids)

    def _sort_out(self, rows: Floats) -> None:
        segment, _, _, person, verdict, attempt, spare, swapped, seconds = rows.T
        first, second = self._system_index(rows[:, 1:3]).T
        evaluator = positions(person, np.array(self.evaluator_ids, dtype=int))
        # A stored verdict is 1 for the item's first system, which need not be the first by name.
        for_first = np.where(first < second, verdict, -verdict).astype(int)
        judgments = Judgments(
            segment.astype(int),
            np.minimum(first, second),
            np.maximum(first, second),
            evaluator,
            TIED - for_first,
        )
        left_out = np.array([out for _, _, out in self.evaluators], dtype=bool)[evaluator]
        counted = is_counted(attempt, spare, left_out)
        self.items = Items(judgments.where(counted), len(self.systems))
        self.repeats = judgments.where((attempt > 0) & ~left_out)
        self.spare = int(((attempt == 0) & (spare == 1) & ~left_out).sum())
        self.set_aside = np.bincount(
            evaluator[is_seated(attempt, spare) & left_out], minlength=len(self.evaluators)
        )
        for_left = (verdict * (1 - 2 * swapped))[counted]
        self.sides = np.select([for_left > 0, for_left < 0], [LEFT, RIGHT], TIED)
        self.seconds = seconds[counted]
        self.sides_unknown = int(np.isnan(swapped[counted]).sum())


def _read(rows: QuerySet[Any], *fields: str) -> Floats:
    """Numeric columns, with NaN for NULL. The ORM's own conversions would triple the time."""
    chunks = [np.empty((0, len(fields)))]
    with connection.cursor() as cursor:
        cursor.execute(*rows.order_by().values_list(*fields).query.sql_with_params())
        while chunk := cursor.fetchmany(ROWS_AT_ONCE):
            chunks.append(np.array(chunk, dtype=float))
    return np.concatenate(chunks)
