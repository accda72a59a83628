"""Importing one campaign of a study archive."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, Subquery

from assessments.bulk import batches, insert_rows
from assessments.campaigns import seats
from assessments.errors import InputError
from assessments.formats.tables.grid import shorten
from assessments.models import Campaign, Evaluator, Judgment, Probe, Sample, Showing, TestSet
from assessments.texts.deletion import unused_name
from evalsite.archive import layout
from evalsite.archive.reading import Archive, Kind

Values = tuple[Any, ...]
SHOWING = ("evaluator", "key", "state", "given", "skip_reason", "comment", "reasons")
REUSE = ("reused", "origin")


class CampaignImport(ABC):
    """Maps the archive's names to this site's ids, and works out the totals that follow from the rows."""

    items: Mapping[Values, int]  # Their ids, by the protocol's key.

    def __init__(
        self,
        archive: Archive,
        number: int,
        test_set: TestSet,
        systems: dict[str, int],
        origins: dict[int, int],
    ) -> None:
        """`origins` gathers this site's id for each `id` of a judgment, over the whole archive."""
        self.origins, self.judged = origins, 0
        self.ids: dict[int, int] = {}  # By the judgment's place.
        self.archive, self.number, self.test_set, self.systems = archive, number, test_set, systems

    def run(self, described: layout.Campaign) -> Campaign:
        self.campaign = self._create(described)
        records = (self.campaign.imports.create(**vars(record)) for record in described.imports)
        self.imports = {place: record.pk for place, record in enumerate(records, 1)}
        self.people = self._store_evaluators()
        self.store_rows()
        self._link_reuse(described)
        seats.restore_totals(self.campaign)
        self.finish(described)
        return self.campaign

    @abstractmethod
    def store_rows(self) -> None:
        """Its items, judgments, skips and probes."""

    def finish(self, described: layout.Campaign) -> None:  # noqa: B027
        """What needs the totals."""

    def records(self, member: str, kind: type[Kind]) -> Iterator[Kind]:
        return self.archive.records(member.format(self.number), kind)

    def judgment(self, each: layout.Judged, key: Values) -> Values:
        """As `judgments.FIELDS` and `REUSE`."""
        if each.id:
            self.ids[self.judged] = each.id
        self.judged += 1
        whose = self.item(key), _find(self.people, each.evaluator, "evaluator"), each.attempt
        imported_by = self.imports.get(each.imported_by or 0)
        said = each.spare, each.seconds, each.comment
        return (
            each.reasons,
            each.created,
            *whose,
            *said,
            imported_by,
            each.reused,
            self.origins.get(each.origin or 0),
        )

    def showing(self, shown: layout.Shown, is_answered: bool = False) -> Values:
        """As `SHOWING`."""
        state = Showing.State.ANSWERED if is_answered else Showing.State.SKIPPED
        person = _find(self.people, shown.evaluator, "evaluator")
        said = shown.skip_reason, shown.comment, json.dumps(shown.reasons)
        return person, secrets.randbits(53), state.value, is_answered, *said

    def store_probes(self, own_fields: Sequence[str], probes: Iterable[tuple[Probe, list[Values]]]) -> None:
        """Each comes with its answers, which have `SHOWING` and then the protocol's own."""
        for batch in batches(probes):
            Probe.objects.bulk_create(probe for probe, _ in batch)
            rows = ((*answer, probe.pk) for probe, answers in batch for answer in answers)
            insert_rows(Showing, [*SHOWING, *own_fields, "probe"], rows)

    def item(self, key: Values) -> int:
        try:
            return self.items[key]
        except KeyError:
            raise InputError("the campaign has no item with this segment and these systems.") from None

    def system(self, name: str) -> int:
        return _find(self.systems, name, "system")

    def segment(self, number: int) -> int:
        if not 1 <= number <= self.test_set.segment_count:
            raise InputError(f"the test set has no segment {number}.")
        return number

    def _create(self, described: layout.Campaign) -> Campaign:
        self.archive.member = layout.MANIFEST
        campaign = Campaign(name=unused_name(), test_set=self.test_set, **described.options.model_dump())
        campaign.owner_id = self.test_set.owner_id
        planned = {name: self.system(name) for name in described.systems}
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
            Sample.objects.create(campaign=campaign, segments=list(map(self.segment, described.sample)))
        return campaign

    def _store_evaluators(self) -> dict[str, int]:
        records = list(self.records(layout.EVALUATORS, layout.Evaluator))
        people = [
            Evaluator(campaign=self.campaign, token=None, **vars(one) | {"home": None}) for one in records
        ]
        ids = {person.name: person.pk for person in Evaluator.objects.bulk_create(people)}
        for one in records:
            if one.home:
                Evaluator.objects.filter(pk=ids[one.name]).update(home=_find(ids, one.home, "evaluator"))
        return ids

    def _link_reuse(self, described: layout.Campaign) -> None:
        before = enumerate(self.test_set.campaigns.filter(pk__lt=self.campaign.pk).order_by("pk"), 1)
        self.campaign.reuses.set(one for place, one in before if place in described.reuses)
        given = Judgment.objects.filter(pk=OuterRef("origin")).values("evaluator")
        self.campaign.judgments.filter(origin__isnull=False).update(giver=Subquery(given))
        if self.ids:
            stored = list(self.campaign.judgments.order_by("pk").values_list("pk", flat=True))
            self.origins |= {own: stored[place] for place, own in self.ids.items()}


def _find(ids: Mapping[str, int], name: str, what: str) -> int:
    if name not in ids:
        raise InputError(f"there is no {what} '{shorten(name)}'.")
    return ids[name]
