"""Importing one campaign of a study archive."""

import json
import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import ValidationError

from assessments.bulk import batches, insert_rows
from assessments.campaigns import judgments, plans, seats
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.judgments.reading import SPELLINGS
from assessments.formats.tables.grid import shorten
from assessments.models import Campaign, Evaluator, Item, Probe, Sample, Showing, TestSet
from assessments.protocols.pairwise import adaptive, planning
from assessments.texts.deletion import unused_name
from assessments.texts.identical import ItemKey, identical_items

from . import layout
from .reading import Archive

Row = tuple[Any, ...]


class CampaignImport:
    """Maps the archive's names to this site's ids, and works out the totals that follow from the rows."""

    def __init__(self, archive: Archive, number: int, test_set: TestSet, systems: dict[str, int]) -> None:
        self.archive, self.number, self.test_set, self.systems = archive, number, test_set, systems
        self.unmarked: list[ItemKey] = []

    def run(self, described: layout.Campaign) -> Campaign:
        self.campaign = self._create(described)
        self.imports = [self.campaign.imports.create(**vars(record)).pk for record in described.imports]
        self.people = self._store_evaluators()
        insert_rows(Item, ["campaign", *layout.Item.model_fields], self._items())
        stored = self.campaign.items.values_list("segment", "system1", "system2", "pk")
        self.items = {(segment, a, b): pk for segment, a, b, pk in stored.iterator()}
        self.campaign.admit({system for _, *pair in self.items for system in pair})
        self._mark_identical()
        judgments.store(self.campaign.pk, ["verdict", "swapped"], self._judgments())
        fields = ["evaluator", "key", "swapped", "state", "choice", "skip_reason", "comment", "reasons"]
        insert_rows(Showing, [*fields, "item", "attempt"], self._skips())
        insert_rows(Showing, [*fields, "probe"], self._store_probes())
        seats.restore_totals(self.campaign)
        self._finish_plan(described.sample)
        if self.campaign.auto_stop:
            adaptive.restore_standing(self.campaign, described.stopped)
        return self.campaign

    def _create(self, described: layout.Campaign) -> Campaign:
        self.archive.member = layout.MANIFEST
        campaign = Campaign(name=unused_name(), test_set=self.test_set, **described.options.model_dump())
        campaign.owner_id = self.test_set.owner_id
        planned = {name: _find(self.systems, name, "system") for name in described.systems}
        if described.baseline is not None:
            campaign.baseline_id = _find(planned, described.baseline, "system")
        try:
            campaign.clean_fields(exclude={"test_set", "owner", "open_token"})
        except ValidationError as error:
            field, messages = next(iter(error.message_dict.items()))
            raise InputError(f"{field} of '{described.name}': {messages[0]}") from None
        if len(set(described.sample)) < len(described.sample):
            raise InputError(f"'{described.name}' needs each sampled segment once.")
        campaign.save()
        campaign.systems.set(planned.values())
        if described.sample:
            Sample.objects.create(campaign=campaign, segments=list(map(self._segment, described.sample)))
        return campaign

    def _store_evaluators(self) -> dict[str, int]:
        records = self.archive.records(layout.EVALUATORS.format(self.number), layout.Evaluator)
        people = [Evaluator(campaign=self.campaign, token=None, **vars(person)) for person in records]
        return {person.name: person.pk for person in Evaluator.objects.bulk_create(people)}

    def _items(self) -> Iterator[Row]:
        for item in self.archive.records(layout.ITEMS.format(self.number), layout.Item):
            segment, first, second = self._key(item)
            if first >= second:
                raise InputError("system1 must come before system2 in the list of translations.")
            if not item.identical:
                self.unmarked.append((segment, first, second))
            self._segment(segment)
            yield self.campaign.pk, segment, first, second, item.identical, item.position, item.seats

    def _mark_identical(self) -> None:
        """Version 0.1.0 missed some among imported items."""
        if self.test_set.has_texts:
            missed = [self.items[key] for key in identical_items(sorted(self.unmarked))]
            for batch in batches(missed):
                Item.objects.filter(pk__in=batch).update(identical=True)

    def _judgments(self) -> Iterator[Row]:
        imports = dict(enumerate(self.imports, 1))
        for each in self.archive.records(layout.JUDGMENTS.format(self.number), layout.Judgment):
            item, person = self._item(each), _find(self.people, each.evaluator, "evaluator")
            yield (
                *(each.reasons, each.created, item, person, each.attempt, each.spare, each.seconds),
                *(each.comment, imports.get(each.imported_by or 0), SPELLINGS[each.verdict], each.swapped),
            )

    def _skips(self) -> Iterator[Row]:
        for skip in self.archive.records(layout.SKIPS.format(self.number), layout.Skip):
            yield *self._showing(skip, choice=""), self._item(skip), skip.attempt

    def _store_probes(self) -> list[Row]:
        """Returns the showings in which they were answered."""
        probes, answers = [], []
        for probe in self.archive.records(layout.PROBES.format(self.number), layout.Probe):
            fields = probe.model_dump(exclude={"expected", "answers"})
            self._segment(probe.segment)
            probes.append(Probe(campaign=self.campaign, expected=SPELLINGS[probe.expected], **fields))
            answers += [(self._showing(answer, answer.choice), probes[-1]) for answer in probe.answers]
        for batch in batches(probes):
            Probe.objects.bulk_create(batch)
        return [(*showing, probe.pk) for showing, probe in answers]

    def _finish_plan(self, sample: list[int]) -> None:
        """Version 0.1.0 exported a campaign whose items were still being prepared."""
        if self.test_set.has_texts and not self.campaign.adaptive:
            pairs = planning.pairs(self.campaign)
            limits.check(len(sample) * len(pairs), plans.MAX_ITEMS, "the campaign", "items")
            if any((number, *pair) not in self.items for number in sample for pair in pairs):
                plans.plan(None, self.campaign.pk)

    def _showing(self, shown: layout.Skip | layout.Answer, choice: str) -> Row:
        state = Showing.State.ANSWERED if choice else Showing.State.SKIPPED
        person = _find(self.people, shown.evaluator, "evaluator")
        said = shown.skip_reason, shown.comment, json.dumps(shown.reasons)
        return person, secrets.randbits(53), shown.swapped, state.value, choice, *said

    def _key(self, about: layout.AboutItem) -> ItemKey:
        systems = self.systems
        return about.segment, _find(systems, about.system1, "system"), _find(systems, about.system2, "system")

    def _item(self, about: layout.AboutItem) -> int:
        try:
            return self.items[self._key(about)]
        except KeyError:
            raise InputError("the campaign has no item with this segment and these systems.") from None

    def _segment(self, number: int) -> int:
        if not 1 <= number <= self.test_set.segment_count:
            raise InputError(f"the test set has no segment {number}.")
        return number


def _find(ids: Mapping[str, int], name: str, what: str) -> int:
    if name not in ids:
        raise InputError(f"there is no {what} '{shorten(name)}'.")
    return ids[name]
