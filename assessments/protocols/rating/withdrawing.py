"""Taking translations out of tasks when their text, or the reference above them, changes."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum

from assessments.bulk import batches
from assessments.models import Campaign, Item, Judgment, Probe, Rating, Showing
from assessments.protocols.base import Change, Withdrawal
from assessments.texts.deletion import drain

from . import checks
from .layout import Cell, Layout, cells, of_item, without
from .totals import count_scores

ITEMS_AT_ONCE = 200


def segments_of(items: QuerySet[Item]) -> Iterator[tuple[int, list[int]]]:
    return ((pk, layout["segments"]) for pk, layout in _layouts(items))


class LostRatings(Withdrawal):
    """A task that has been answered keeps its other ratings. Any other goes whole, and is planned afresh."""

    def __init__(self, campaign: Campaign, change: Change) -> None:
        super().__init__([], 0)
        self.campaign, self.change = campaign, change
        others = Q() if change.shown else Q(system1__isnull=False) & ~Q(system1=change.text)
        for batch in batches(_layouts(campaign.items.exclude(others)), ITEMS_AT_ONCE):
            lost = {pk: (some, own) for pk, own in batch if (some := self._lost(pk, own))}
            answers = Judgment.objects.filter(item__in=lost).values_list("item").annotate(count=Count("pk"))
            judged = dict(answers)
            for pk, (some, own) in lost.items():
                self.judgments += len(some) * judged.get(pk, 0)  # Each has a rating for every cell.
                (self.edited if pk in judged and some != set(cells(own)) else self.deleted).append(pk)

    def edit(self) -> None:
        if not (self.edited or self.deleted):
            return
        self._retire_checks({*self.edited, *self.deleted})
        for batch in batches(self.deleted):
            drain(Rating.objects.filter(judgment__item__in=batch))
        for batch in batches(self.edited, ITEMS_AT_ONCE):
            self._edit_tasks(Item.objects.filter(pk__in=batch))
        count_scores(self.campaign)

    def _lost(self, item_id: int, layout: Layout) -> set[Cell]:
        change, under = self.change, self.change.shown.get(item_id, ())
        return {(system, n) for system, n in cells(layout) if n in under or change.hits(system, n)}

    def _edit_tasks(self, tasks: QuerySet[Item]) -> None:
        is_copy: dict[tuple[int, ...], bool] = {}
        for pk, layout in list(_layouts(tasks)):
            layout = without(layout, self._lost(pk, layout))
            Item.objects.filter(pk=pk).update(layout=layout)
            for number, row in zip(layout["segments"], layout["rated"], strict=True):
                is_copy |= {(pk, system, number): system != alike[0] for alike in row for system in alike}
        ratings = Rating.objects.filter(judgment__item__in=tasks)
        rows = list(ratings.values_list("pk", "copy", "judgment__item", "system", "segment"))
        for batch in batches(row[0] for row in rows if row[2:] not in is_copy):
            drain(Rating.objects.filter(pk__in=batch))
        for batch in batches(row[0] for row in rows if row[1] and is_copy.get(row[2:]) is False):
            Rating.objects.filter(pk__in=batch).update(copy=False)
        drain(Showing.objects.filter(item__in=tasks))
        # The skips that cost a task its seats went with the showings.
        overlap, short = self.campaign.overlap, tasks.filter(seats__lt=self.campaign.overlap)
        regained = short.aggregate(seats=Sum(overlap - F("seats"), default=0))["seats"]
        Campaign.objects.filter(pk=self.campaign.pk).update(planned=F("planned") + regained)
        short.update(seats=overlap)

    def _retire_checks(self, item_ids: set[int]) -> None:
        """None can be answered any more. Whoever passed or failed one still did, so their flags stay."""
        made = self.campaign.probes.filter(details__has_key="item").values_list("pk", "details__item")
        for batch in batches([pk for pk, item_id in made.iterator() if item_id in item_ids]):
            shown, probes = Showing.objects.filter(probe__in=batch), Probe.objects.filter(pk__in=batch)
            drain(shown.exclude(state=Showing.State.ANSWERED))
            drain(probes.filter(showings=None))
            shown.update(key=-1 - F("key"), ratings=None)  # No address has such a key.
            for probe in probes:
                probe.text1, probe.details = checks.damaged_text(probe), checks.OUTCOME_ONLY
                probe.save(update_fields=["text1", "details"])


def _layouts(items: QuerySet[Item]) -> Iterator[tuple[int, Layout]]:
    rows: QuerySet[Any, Any] = items.values_list("pk", "segment", "system1", "layout")
    return ((pk, of_item(*columns)) for pk, *columns in rows.iterator(2000))
