"""Choosing among earlier judgments, saying whose they are here, and writing the copies."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from assessments.bulk import batches
from assessments.campaigns import judgments, seats
from assessments.campaigns.evaluators import unused_names
from assessments.models import Campaign, Judgment
from assessments.models.campaigns import ERASED_NAME, is_anonymous, is_numbered

from .matching import Texts

FIRST = (0, False, None, "", None)  # Of `judgments.FIELDS`, those from `attempt` on.


class Offer(NamedTuple):
    """A counted judgment of an earlier campaign."""

    judgment: int
    # These three are of where it was given, though it may have been reused before.
    origin: int
    giver: int
    given_in: int
    created: datetime
    name: str
    source: int  # The campaign that holds it.


class Taking:
    """A protocol's subclass finds the offers for its items. The campaign need not be saved to count them."""

    def __init__(
        self, campaign: Campaign, systems: Collection[int], sample: list[int], earlier: Sequence[Campaign]
    ) -> None:
        self.campaign, self.systems, self.sample = campaign, sorted(systems), sample
        self.earlier = {one.pk: one for one in earlier}
        self.texts = Texts(campaign, systems, sample, earlier)
        people = campaign.evaluators.all() if campaign.pk else []
        self._own_names = {one.name for one in people}
        self._left_out = {one.name for one in people if one.left_out}
        self._anonymous = unused_names(ERASED_NAME, self._own_names)
        self._aliases: dict[tuple[int, str], str] = {}
        copies = Judgment.objects.filter(campaign=campaign.pk or 0, giver__isnull=False)
        here = Coalesce("evaluator__home__name", "evaluator__name")
        self._names: dict[int, str] = dict(copies.values_list("giver", here).distinct())

    def offers(self, earlier: Campaign, *fields: str) -> Iterator[tuple[Offer, Any]]:
        """Oldest first, each with these fields."""
        rows: QuerySet[Any, Any] = (
            earlier.judgments.counted()
            .order_by("pk")
            .values_list(
                *("pk", Coalesce("origin", "pk", output_field=Judgment._meta.pk)),
                *(Coalesce("giver", "evaluator"), Coalesce("giver__campaign", "campaign")),
                *("created", "evaluator__name", "campaign", *fields),
            )
        )
        size, offer = len(Offer._fields), None
        for row in rows.iterator(10_000):
            offer = offer if offer and offer.judgment == row[0] else Offer._make(row[:size])
            yield offer, row[size:]

    def choose(self, offers: Iterable[Offer]) -> list[Offer]:
        """Of those for one item, the first that fill its seats: one for each person, and none twice."""
        chosen: dict[str, Offer] = {}
        for offer in offers:
            if len(chosen) == self.campaign.overlap:
                break
            is_new = not any(_are_one(offer, other) for other in chosen.values())
            if is_new and (name := self._name(offer)) not in self._left_out:
                chosen.setdefault(name, offer)
        return list(chosen.values())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Around writing copies. A change to an earlier campaign comes before it, or else finds them."""
        rows = Campaign.objects.select_for_update(no_key=True).filter(
            pk__in=[*self.earlier, self.campaign.pk]
        )
        with transaction.atomic():
            list(rows.order_by("pk").values_list("pk"))
            yield

    def still_counted(self, offers: Iterable[Offer], *fields: str) -> dict[int, Any]:
        """These fields by judgment, as they are now. A large plan takes a while."""
        counted = Judgment.objects.counted().filter(campaign__deleted=False)
        ids = batches({offer.judgment for offer in offers})
        return {
            row[0]: row[1:] for some in ids for row in counted.filter(pk__in=some).values_list("pk", *fields)
        }

    def store(self, own_fields: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
        """Rows have the item's id, the offer, its `Reused`, the reasons, and then the protocol's own.

        Time, comments and the order on screen stay where the work was done.
        """
        if not rows:
            return
        campaign, names = self.campaign, {self._name(row[1]) for row in rows}
        people = dict(campaign.evaluators.values_list("name", "pk"))
        for name in sorted(names - people.keys()):
            people[name] = campaign.evaluators.create(name=name, token=None).pk
        copies = (
            (reasons, of.created, item, people[self._name(of)], *FIRST, reused, of.origin, of.giver, *own)
            for item, of, reused, reasons, *own in rows
        )
        with seats.recounting(campaign, sorted({row[0] for row in rows})):
            judgments.store(campaign.pk, ["reused", "origin", "giver", *own_fields], copies)
        seats.count_judged(campaign, [people[name] for name in names])
        if any(self.earlier[row[1].source].simulated for row in rows):
            Campaign.objects.filter(pk=campaign.pk).update(simulated=True)

    def _name(self, offer: Offer) -> str:
        """The same name means the same person. Another lead's people get none, unless invited by it."""
        if offer.giver not in self._names:
            name, is_erased = offer.name, is_anonymous(offer.name)
            is_foreign = self.campaign.owner_id not in (None, self.earlier[offer.source].owner_id)
            if is_erased or (is_foreign and (is_numbered(name) or name not in self._own_names)):
                if (key := (offer.source if is_erased else 0, name)) not in self._aliases:
                    self._aliases[key] = next(self._anonymous)
                name = self._aliases[key]
            self._names[offer.giver] = name
        return self._names[offer.giver]


def _are_one(first: Offer, second: Offer) -> bool:
    """An export or an archive takes a judgment to another campaign with its time, if not with its name."""
    is_same_stamp = bool(first.created.microsecond) and first.created == second.created
    return first.origin == second.origin or (is_same_stamp and first.given_in != second.given_in)
