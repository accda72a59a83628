"""A campaign as arrays of verdicts on pairs, which every protocol yields."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from assessments.analysis.bootstrap import Bootstrap
from assessments.analysis.figures import PairTest, Rank
from assessments.analysis.units import Units, number_documents
from assessments.analysis.verdicts import Floats, Ints, Items, Judgments, Mask, item_keys, positions
from assessments.models import Campaign
from metrics.meta.differences import Differences

from ..figures import EvaluatorFigures, Remarks

ROWS_AT_ONCE = 50_000
Arrays = dict[str, NDArray[Any]]


class Verdicts(ABC):
    """Systems go in the order of their names, so that no figure depends on a database id."""

    # A protocol's subclass sets these from its judgments.
    items: Items
    repeats: Judgments
    pairs: list[tuple[int, int]]  # all that the campaign compares, judged yet or not
    unshown_identical: Ints  # item keys
    set_aside: Ints  # each evaluator's judgments that are left out
    late = reused = reused_again = 0

    def __init__(self, campaign: Campaign, domain: str) -> None:
        self.campaign, test_set = campaign, campaign.test_set
        labelled = test_set.segments.exclude(domain="")
        self.domains = sorted(labelled.values_list("domain", flat=True).distinct())
        self.subset = np.full(test_set.segment_count, not domain)
        if domain:
            self.subset[read(labelled.filter(domain=domain), "number")[:, 0].astype(int) - 1] = True
        self.documents = number_documents(test_set.documents())
        named = sorted(campaign.compared_systems().values_list("name", "pk"))
        self.systems = [name for name, _ in named]
        self.system_ids = np.array([pk for _, pk in named], dtype=int)
        self.evaluators = sorted(campaign.evaluators.values_list("name", "pk", "left_out"))
        self.evaluator_ids = np.array([pk for _, pk, _ in self.evaluators], dtype=int)
        self.left_out = np.array([out for _, _, out in self.evaluators], dtype=bool)

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(Units.of(self.documents[self.items.segments - 1]))

    @abstractmethod
    def compare_systems(self, bootstrap: Bootstrap) -> tuple[list[Rank], list[PairTest], Floats]:
        """The ranking, each judged pair's test, and the draws of the scores that metrics should follow."""

    @abstractmethod
    def merits(self, bootstrap: Bootstrap) -> tuple[Floats, Floats]:
        """The draws of what its ranking follows, higher being better, and each system's effective units."""

    @abstractmethod
    def differences(self, systems: Mask) -> Differences:
        """How far people put each of those systems ahead of another, segment by segment."""

    @abstractmethod
    def describe_evaluators(self) -> Sequence[EvaluatorFigures]: ...

    @abstractmethod
    def collect_remarks(self) -> tuple[Remarks, Arrays]:
        """With the item keys behind each of their counts."""

    @abstractmethod
    def own_counts(self) -> dict[str, int]:
        """Totals to add to those of the verdicts, or to put in their place."""

    def own_figures(self) -> Mapping[str, Any]:
        """Further keys of the report. It is called after `compare_systems`."""
        return {}

    def own_arrays(self) -> Arrays:
        """Further ones for its sentences pages."""
        return {}

    def keys(self, rows: NDArray[Any]) -> Ints:
        """The item of each row of (segment, system id, system id)."""
        segment, first, second = rows[:, 0].astype(int), *positions(rows[:, 1:3], self.system_ids).T
        return item_keys(segment, np.minimum(first, second), np.maximum(first, second), len(self.systems))

    def are_in_domain(self, rows: Floats) -> Mask:
        """Of rows that start with a segment's number."""
        return self.subset[rows[:, 0].astype(int) - 1]

    def in_domain(self, rows: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """Of rows that start with a segment's number."""
        return [row for row in rows if self.subset[row[0] - 1]]


def read(rows: QuerySet[Any], *fields: str) -> Floats:
    """Numeric columns, with NaN for NULL. The ORM's own conversions would triple the time."""
    chunks = [np.empty((0, len(fields)))]
    with connection.cursor() as cursor:
        cursor.execute(*rows.order_by().values_list(*fields).query.sql_with_params())
        while chunk := cursor.fetchmany(ROWS_AT_ONCE):
            chunks.append(np.array(chunk, dtype=float))
    return np.concatenate(chunks)
