"""A rating campaign's rows, out and in."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from assessments.bulk import batches, insert_rows
from assessments.campaigns import judgments
from assessments.errors import InputError
from assessments.models import Item, Probe, Rating, Showing
from assessments.protocols.rating.layout import Cell, Layout, cells, is_sound, renamed
from evalsite.archive import layout
from evalsite.archive.paging import Row

from .exporting import CampaignExport
from .importing import REUSE, SHOWING, CampaignImport, Values

JUDGMENTS_AT_ONCE = 500  # Each may have fifty ratings.
RATING = ("segment", "system", "score", "spans", "copy")


class Export(CampaignExport):
    version = 3

    def judgments(self) -> Iterator[Row]:
        rows = self.read(self.campaign.judgments.all(), layout.RatedJudgment, layout.AboutRated, ratings="pk")
        for batch in batches(rows, JUDGMENTS_AT_ONCE):
            ratings = defaultdict(list)
            stored = Rating.objects.filter(judgment__in=[row["ratings"] for row in batch])
            for rating in stored.order_by("pk").values("judgment", *RATING):
                ratings[rating.pop("judgment")].append(rating | {"system": self.systems[rating["system"]]})
            yield from (row | {"ratings": ratings[row["ratings"]]} for row in batch)

    def skips(self, showings: QuerySet[Showing]) -> Iterator[Row]:
        return self.read(showings, layout.RatedSkip, layout.AboutRated)

    def probes(self) -> Iterator[Row]:
        parts = dict(self.campaign.items.filter(part__isnull=False).values_list("pk", "part"))
        for row in self.answered_probes(layout.RatedProbe, layout.RatedAnswer):
            if "layout" in (details := row["details"] or {}):
                row["details"] = {
                    "part": parts.get(details["item"]),
                    "layout": self._named(details["layout"]),
                    "system": self.systems[details["system"]],
                    "texts": details["texts"],
                }
            yield row

    def items(self) -> Iterator[Row]:
        for row in self.read(self.campaign.items.all(), layout.RatedItem, layout.AboutRated):
            yield row | {"layout": row["layout"] and self._named(row["layout"])}

    def _named(self, stored: Layout) -> Layout:
        return renamed(stored, self.systems.__getitem__)


class Import(CampaignImport):
    def store_rows(self) -> None:
        if self.campaign.is_sequential or self.campaign.baseline_id:
            raise InputError("a rating campaign has no baseline, is not adaptive and does not stop itself.")
        self.asked: dict[Values, int] = {}  # A digest of each task's cells, which take too much memory.
        self.rated: set[int] = set()
        insert_rows(Item, ["campaign", *layout.RatedItem.model_fields], self._items())
        stored = self.campaign.items.values_list("segment", "part", "system1", "pk")
        self.items = {(segment, part, system): pk for segment, part, system, pk in stored.iterator()}
        self.campaign.admit(self.rated)
        self._store_judgments()
        insert_rows(Showing, [*SHOWING, "ordering", "item", "attempt"], self._skips())
        self.store_probes(["ordering", "ratings", "failed"], self._probes())

    def _items(self) -> Iterator[Values]:
        for item in self.records(layout.ITEMS, layout.RatedItem):
            segment, part, system = key = self._key(item)
            own = item.layout and self._layout(item.layout)
            is_task = own and own["segments"][0] == segment and part is not None and system is None
            if not (is_task or (system and not own and part is None and not item.seats)):
                raise InputError("an item has a part and its layout, or else system1 and no seats.")
            if own:
                self.asked[key] = _digest(cells(own))
            self.rated.update((pk for pk, _ in cells(own)) if own else [system])
            self.segment(segment)
            yield self.campaign.pk, *key, item.position, item.seats, own and json.dumps(own)

    def _store_judgments(self) -> None:
        """Nobody else writes to this campaign yet, so its newest judgments are those of the batch."""
        ids, last = self.campaign.judgments.order_by("pk").values_list("pk", flat=True), 0
        for batch in batches(self._judgments(), JUDGMENTS_AT_ONCE):
            judgments.store(self.campaign.pk, REUSE, (judgment for judgment, _ in batch))
            new = list(ids.filter(pk__gt=last))
            rows = ((pk, *row) for pk, (_, ratings) in zip(new, batch, strict=True) for row in ratings)
            insert_rows(Rating, ["judgment", *RATING], rows)
            last = new[-1]

    def _judgments(self) -> Iterator[tuple[Values, list[Values]]]:
        for each in self.records(layout.JUDGMENTS, layout.RatedJudgment):
            segment, _, system = key = self._key(each)
            judgment = self.judgment(each, key)
            rows = [
                (one.segment, self.system(one.system), one.score, json.dumps(one.spans), one.is_copy)
                for one in each.ratings
            ]
            asked = _digest([(system, segment)]) if system else self.asked[key]
            if _digest((row[1], row[0]) for row in rows) != asked:
                raise InputError("a judgment needs one rating for each translation of its item.")
            yield judgment, rows

    def _skips(self) -> Iterator[Values]:
        for skip in self.records(layout.SKIPS, layout.RatedSkip):
            yield *self.showing(skip), skip.ordering, self.item(self._key(skip)), skip.attempt

    def _probes(self) -> Iterator[tuple[Probe, list[Values]]]:
        for probe in self.records(layout.PROBES, layout.RatedProbe):
            self.segment(probe.segment)
            fields = probe.model_dump(exclude={"answers"}, exclude_unset=True)
            if isinstance(damaged := probe.details, layout.Damaged):
                own = self._layout(damaged.layout)
                item, system = (
                    self.item((own["segments"][0], damaged.part, None)),
                    self.system(damaged.system),
                )
                fields["details"] = {"item": item, "layout": own, "system": system, "texts": damaged.texts}
            yield Probe(campaign=self.campaign, **fields), list(map(self._answer, probe.answers))

    def _answer(self, answer: layout.RatedAnswer) -> Values:
        ratings = None if answer.ratings is None else json.dumps(answer.ratings)
        return *self.showing(answer, not answer.skip_reason), answer.ordering, ratings, answer.failed

    def _layout(self, named: layout.Layout) -> Layout:
        own = renamed(vars(named), self.system)
        if not (is_sound(own) and self.test_set.has_texts):
            raise InputError("the layout's systems, segments and rated translations do not fit together.")
        self.segment(own["segments"][-1])
        return own

    def _key(self, about: layout.AboutRated) -> tuple[int, Any, Any]:
        return about.segment, about.part, None if about.system1 is None else self.system(about.system1)


def _digest(some: Iterable[Cell]) -> int:
    return hash(tuple(sorted(some)))
