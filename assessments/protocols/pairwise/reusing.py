"""Earlier verdicts on the same two texts, whatever their systems were called and whichever came first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, QuerySet

from assessments.models import Campaign, Judgment, Line
from assessments.models.judgments import Reused
from assessments.reuse.taking import Offer, Taking
from assessments.texts.identical import ItemKey, are_identical


class VerdictTaking(Taking):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # By segment and texts: offers, each with its own systems and the one here that has its first text.
        self.found: dict[ItemKey, dict[Offer, tuple[int, ...]]] = defaultdict(dict)
        for earlier in self.earlier.values():
            ours = self.texts.ours[earlier.pk]
            for offer, (old, a, b) in self.offers(earlier, "item__segment", "item__system1", "item__system2"):
                if (a, old) in ours and (b, old) in ours:
                    (first, number), (second, _) = ours[a, old], ours[b, old]
                    self.found[number, min(first, second), max(first, second)][offer] = (a, b, first)
        copies = Judgment.objects.filter(campaign=self.campaign.pk or 0, reused=Reused.YES)
        self.used = set(copies.values_list("origin", flat=True))

    def for_item(self, number: int, a: int, b: int) -> list[tuple[Offer, int]]:
        """Each with the sign that its verdict takes. Verdicts on the very same systems come first."""
        first, second = self.texts.first(a, number), self.texts.first(b, number)
        found = self.found.get((number, min(first, second), max(first, second)), {})
        chosen = self.choose(sorted(found, key=lambda offer: found[offer][:2] != (a, b)))
        return [(offer, 1 if found[offer][2] == first else -1) for offer in chosen]

    def saving(self, pairs: Sequence[tuple[int, int]]) -> tuple[int, int]:
        first, campaign, taken, items = self.texts.first, self.campaign, 0, 0
        for number in self.sample:
            for a, b in pairs:
                if campaign.show_identical or first(a, number) != first(b, number):
                    taken, items = taken + len(self.for_item(number, a, b)), items + 1
        return taken, items * campaign.overlap

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Around the making of items, which nobody sees before their reused judgments are in."""
        with self.locked():
            last = self.campaign.items.aggregate(last=Max("pk", default=0))["last"]
            yield
            self._fill(last)

    def _fill(self, after: int) -> None:
        new = self.campaign.items.filter(pk__gt=after, seats__gt=0).order_by("pk")
        chosen = [
            (pk, offer, sign)
            for pk, *key in new.values_list("pk", "segment", "system1", "system2")
            for offer, sign in self.for_item(*key)
        ]
        said, rows = self.still_counted((offer for _, offer, _ in chosen), "verdict", "reasons"), []
        for item, offer, sign in chosen:
            if offer.judgment in said:
                verdict, reasons = said[offer.judgment]
                reused = Reused.AGAIN if offer.origin in self.used else Reused.YES
                rows.append((item, offer, reused.value, _offered(self.campaign, reasons), sign * verdict))
                self.used.add(offer.origin)
        self.store(["verdict"], rows)


def correct_copies(campaign: Campaign, copies: QuerySet[Judgment]) -> None:
    first_text = ("item__system1", "item__segment")
    fields = ("origin__verdict", "origin__reasons", *first_text, *(f"origin__{name}" for name in first_text))
    for pk, verdict, reasons, *cells in list(copies.values_list("pk", *fields)):
        ours, theirs = (Line.objects.get(translation=s, number=n).text for s, n in (cells[:2], cells[2:]))
        Judgment.objects.filter(pk=pk).update(
            verdict=verdict if are_identical(ours, theirs) else -verdict, reasons=_offered(campaign, reasons)
        )


def _offered(campaign: Campaign, reasons: list[str]) -> list[str]:
    return [reason for reason in reasons if reason in campaign.reasons]
