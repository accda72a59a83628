"""A file's verdicts, beside those that a campaign has."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from assessments.analysis.verdicts import Floats, Ints
from assessments.bulk import insert_rows
from assessments.campaigns.judgments import store
from assessments.imports.merging import Merge, rows_of
from assessments.imports.recognising import Said, Stored
from assessments.models import Campaign, Evaluator, Item, Judgment
from assessments.texts.identical import identical_items

FIELDS = ("item", "verdict", "attempt", "created", "spare")


class VerdictMerge(Merge):
    system_fields = ("system1", "system2")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        new = self._unpacked(self.new_keys)
        self.identical = set(identical_items(new) if self.test_set.has_texts else ())

    def _read(self, index: dict[str, int]) -> tuple[Ints, ...]:
        first, second = self._column("system1", index), self._column("system2", index)
        # -1 where the file names the pair in the other order than the item.
        self.sign = np.where(first < second, np.int8(1), np.int8(-1))
        self.answers = self.sign * self._column("verdict").astype(np.int8)
        return np.minimum(first, second), np.maximum(first, second)

    def _stored(self) -> tuple[Stored, Ints]:
        return StoredVerdicts(self.campaign), self.item_ids[self.item]

    def _add_items(self) -> None:
        rows = ((self.campaign.pk, *key, key in self.identical) for key in self._unpacked(self.new_keys))
        insert_rows(Item, ["campaign", "segment", "system1", "system2", "identical"], rows)

    def _store(self, rows: Iterator[tuple[Any, ...]]) -> None:
        said = rows_of(self.answers[self.new], self.sign[self.new])
        whole = (
            (*row, verdict, None if swapped is None else swapped == (sign > 0))
            for row, (verdict, sign), (swapped,) in zip(
                rows, said, self._fields_of_new("swapped"), strict=True
            )
        )
        store(self.campaign.pk, ["reused", "verdict", "swapped"], whole)


@dataclass
class StoredVerdicts(Stored):
    campaign: Campaign

    def by(self, evaluator: Evaluator) -> Iterable[Said]:
        return map(Said._make, evaluator.judgments.order_by("attempt").values_list(*FIELDS))

    def about(self, items: Collection[int]) -> Iterable[tuple[int, Said]]:
        rows = Judgment.objects.filter(item__in=items).values_list("evaluator", *FIELDS)
        return ((person, Said(*fields)) for person, *fields in rows)

    def history(self) -> tuple[Ints, Floats]:
        rows = self.campaign.judgments.filter(spare=False, evaluator__left_out=False)
        pairs = ((item, at.timestamp()) for item, at in rows.values_list("item", "created").iterator())
        items, moments = np.fromiter(pairs, np.dtype((float, 2))).T
        return items.astype(int), moments
