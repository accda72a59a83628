"""Exporting one campaign of a study archive."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from assessments.models import Campaign, Showing
from assessments.reuse import following
from evalsite.archive import layout
from evalsite.archive.paging import Member, Row, paged

BY_NAME = {"evaluator": "evaluator__name"}
REUSE = ("reused", "id", "origin")


class CampaignExport(ABC):
    version: int  # The first that can hold it.

    def __init__(self, campaign: Campaign, systems: dict[int, str]) -> None:
        self.campaign = campaign
        # One that is added after the export began has no name, and makes it fail at its end.
        self.systems = defaultdict(str, systems)

    def members(self, number: int) -> Iterator[Member]:
        """Judging may go on. What is referred to is read after what refers to it, so nothing dangles."""
        campaign = self.campaign
        shown = Showing.objects.in_campaign(campaign)
        skips = shown.filter(state=Showing.State.SKIPPED, item__isnull=False)
        places = {record.pk: place for place, record in enumerate(campaign.imports.all(), 1)}
        origins = set(following.copies_of(campaign.judgments.all()).values_list("origin", flat=True))

        def placed(row: Row) -> Row:
            """Only the few that need them have the keys of reuse."""
            row["id"] *= row["id"] in origins
            row = {key: value for key, value in row.items() if value or key not in REUSE}
            return row | {"imported_by": places.get(row["imported_by"])}

        yield layout.JUDGMENTS.format(number), map(placed, self.judgments())
        yield layout.SKIPS.format(number), self.skips(skips)
        yield layout.PROBES.format(number), self.probes()
        yield layout.ITEMS.format(number), self.items()
        people = paged(campaign.evaluators.all(), "pk", layout.Evaluator.model_fields, {"home": "home__name"})
        yield layout.EVALUATORS.format(number), people

    @abstractmethod
    def judgments(self) -> Iterator[Row]: ...

    @abstractmethod
    def skips(self, showings: QuerySet[Showing]) -> Iterator[Row]: ...

    @abstractmethod
    def probes(self) -> Iterator[Row]: ...

    @abstractmethod
    def items(self) -> Iterator[Row]: ...

    def read(
        self, rows: QuerySet[Any], record: type[layout.Record], key: type[layout.Record], **lookups: str
    ) -> Iterator[Row]:
        """Items, or what is said of them. `key` has the fields that tell which item is meant."""
        if hasattr(rows.model, "item"):
            lookups |= BY_NAME | {name: f"item__{name}" for name in key.model_fields}
        systems = [name for name in key.model_fields if name.startswith("system")]
        for row in paged(rows, "pk", record.model_fields, lookups):
            for name in systems:
                row[name] = row[name] and self.systems[row[name]]
            yield row

    def answered_probes(self, record: type[layout.Record], answer: type[layout.Record]) -> Iterator[Row]:
        answers = defaultdict(list)
        given = Showing.objects.filter(
            probe__campaign=self.campaign, state__in=[Showing.State.ANSWERED, Showing.State.SKIPPED]
        )
        for row in paged(given, "pk", ["probe", *answer.model_fields], BY_NAME):
            answers[row.pop("probe")].append(row)
        for row in paged(self.campaign.probes.all(), "pk", record.model_fields, {"answers": "pk"}):
            yield row | {"answers": answers[row["answers"]]}
