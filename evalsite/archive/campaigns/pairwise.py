"""A pairwise campaign's rows, out and in."""

from collections.abc import Iterator

from django.db.models import QuerySet

from assessments.bulk import batches, insert_rows
from assessments.campaigns import judgments, plans
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.judgments.reading import SPELLINGS, VERDICTS
from assessments.models import Item, Probe, Showing
from assessments.models.judgments import verdict_of
from assessments.protocols.pairwise import adaptive, planning
from assessments.texts.identical import ItemKey, identical_items
from evalsite.archive import layout
from evalsite.archive.paging import Row

from .exporting import CampaignExport
from .importing import REUSE, SHOWING, CampaignImport, Values


class Export(CampaignExport):
    version = 1

    def judgments(self) -> Iterator[Row]:
        for row in self.read(self.campaign.judgments.all(), layout.Judgment, layout.AboutItem):
            yield row | {"verdict": VERDICTS[row["verdict"]]}

    def skips(self, showings: QuerySet[Showing]) -> Iterator[Row]:
        return self.read(showings, layout.Skip, layout.AboutItem)

    def probes(self) -> Iterator[Row]:
        for row in self.answered_probes(layout.Probe, layout.Answer):
            yield row | {"expected": VERDICTS[row["expected"]]}

    def items(self) -> Iterator[Row]:
        return self.read(self.campaign.items.all(), layout.Item, layout.AboutItem)


class Import(CampaignImport):
    def store_rows(self) -> None:
        self.unmarked: list[ItemKey] = []
        insert_rows(Item, ["campaign", *layout.Item.model_fields], self._items())
        stored = self.campaign.items.values_list("segment", "system1", "system2", "pk")
        self.items = {(segment, a, b): pk for segment, a, b, pk in stored.iterator()}
        self.campaign.admit({system for _, *pair in self.items for system in pair})
        self._mark_identical()
        judgments.store(self.campaign.pk, [*REUSE, "verdict", "swapped"], self._judgments())
        insert_rows(Showing, [*SHOWING, "swapped", "item", "attempt"], self._skips())
        self.store_probes(["swapped", "choice", "failed"], self._probes())

    def finish(self, described: layout.Campaign) -> None:
        self._finish_plan(described.sample)
        if self.campaign.auto_stop:
            adaptive.restore_standing(self.campaign, described.stopped)

    def _items(self) -> Iterator[Values]:
        for item in self.records(layout.ITEMS, layout.Item):
            segment, first, second = self._key(item)
            if first >= second:
                raise InputError("system1 must come before system2 in the list of translations.")
            if not item.identical:
                self.unmarked.append((segment, first, second))
            self.segment(segment)
            yield self.campaign.pk, segment, first, second, item.position, item.seats, item.identical

    def _mark_identical(self) -> None:
        """Version 0.1.0 missed some among imported items."""
        if self.test_set.has_texts:
            missed = [self.items[key] for key in identical_items(sorted(self.unmarked))]
            for batch in batches(missed):
                Item.objects.filter(pk__in=batch).update(identical=True)

    def _judgments(self) -> Iterator[Values]:
        for each in self.records(layout.JUDGMENTS, layout.Judgment):
            yield *self.judgment(each, self._key(each)), SPELLINGS[each.verdict], each.swapped

    def _skips(self) -> Iterator[Values]:
        for skip in self.records(layout.SKIPS, layout.Skip):
            yield *self.showing(skip), skip.swapped, self.item(self._key(skip)), skip.attempt

    def _probes(self) -> Iterator[tuple[Probe, list[Values]]]:
        for probe in self.records(layout.PROBES, layout.Probe):
            self.segment(probe.segment)
            fields, expected = probe.model_dump(exclude={"expected", "answers"}), SPELLINGS[probe.expected]
            answers = [self._answer(answer, expected) for answer in probe.answers]
            yield Probe(campaign=self.campaign, expected=expected, **fields), answers

    def _answer(self, answer: layout.Answer, expected: int) -> Values:
        failed = bool(answer.choice) and verdict_of(answer.choice, answer.swapped) != expected
        return *self.showing(answer, bool(answer.choice)), answer.swapped, answer.choice, failed

    def _finish_plan(self, sample: list[int]) -> None:
        """Version 0.1.0 exported a campaign whose items were still being prepared."""
        if self.test_set.has_texts and not self.campaign.adaptive:
            pairs = planning.pairs(self.campaign)
            limits.check(len(sample) * len(pairs), plans.MAX_ITEMS, "the campaign", "items")
            if any((number, *pair) not in self.items for number in sample for pair in pairs):
                plans.plan(None, self.campaign.pk)

    def _key(self, about: layout.AboutItem) -> ItemKey:
        return about.segment, self.system(about.system1), self.system(about.system2)
