"""Reused judgments follow what happens where they were given. Each function runs in that transaction.

If that campaign is deleted, or a text in it is replaced, the copies stay: they hold for their own texts.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from assessments import protocols
from assessments.analysis.counting import SEATED
from assessments.bulk import batches
from assessments.campaigns import seats
from assessments.errors import InputError
from assessments.models import Campaign, Evaluator, Judgment
from assessments.models.campaigns import is_numbered
from assessments.models.judgments import Reused
from assessments.texts.deletion import purge_judgments

EARLIER = "earlier"


def copies_of(originals: Any) -> QuerySet[Judgment]:
    """`originals` are judgments or their ids."""
    return Judgment.objects.filter(origin__in=originals, campaign__deleted=False)


def given_by(evaluators: Any) -> QuerySet[Judgment]:
    """The copies of their judgments. `evaluators` may be ids."""
    return Judgment.objects.filter(giver__in=evaluators, campaign__deleted=False)


def left_out(evaluator: Evaluator) -> None:
    """After someone is left out or let back in.

    Their copies wait under a left-out evaluator of their own, since a later campaign's lead decides alone
    about the work that is done there.
    """
    for campaign, copies in _by_campaign(given_by([evaluator])):
        holders = campaign.evaluators.filter(pk__in=copies.values("evaluator"))
        for holder in holders.filter(home__isnull=evaluator.left_out):
            _move(copies.filter(evaluator=holder), holder, holder.home or _waiting_for(holder))
        campaign.evaluators.filter(home__isnull=False, judgments=None).delete()


def release(waiting: Evaluator, home: Evaluator) -> None:
    """Count waiting copies again. That is up to this campaign only once their own has been deleted."""
    if waiting.judgments.filter(giver__campaign__deleted=False).exists():
        raise InputError(f"{home} is left out where these judgments were given. Count them again there.")
    _move(waiting.judgments.all(), waiting, home)
    Evaluator.objects.filter(pk=waiting.pk).update(home=None)


def part(holder: Evaluator) -> Evaluator:
    """Move a numbered evaluator's reused judgments to a stand-in. Returns whoever has them then.

    The same number may be the same person, who is therefore not asked twice. But it may be another, so what
    is done to the one must not hit the other.
    """
    holder.campaign.touch()
    copies = holder.judgments.filter(reused__gt=0)
    if not is_numbered(holder.name) or holder.is_stand_in or not (copies.exists() or holder.waiting.exists()):
        return holder
    stand_in = _beside(holder, EARLIER, left_out=holder.left_out)
    holder.waiting.update(home=stand_in)
    _move(copies, holder, stand_in)
    holder.refresh_from_db(fields=["judged", "reused"])
    return stand_in


def gave_all(holder: Evaluator, name: str) -> bool:
    """Whether all their reused judgments were given under this name."""
    givers = holder.judgments.filter(reused__gt=0).values_list("giver__name", flat=True)
    return set(givers.distinct()) == {name}


def rejoin(holder: Evaluator) -> None:
    """Undo `part`, unless the two have since shown themselves to be different people."""
    people = holder.campaign.evaluators.filter(token=None, last_seen=None, left_out=False)
    stand_in = people.filter(name=f"{holder.name} ({EARLIER})").first()
    if stand_in and not stand_in.judgments.filter(item__in=holder.judgments.values("item")).exists():
        stand_in.waiting.update(home=holder)
        _move(stand_in.judgments.all(), stand_in, holder)
        stand_in.delete()
        holder.refresh_from_db(fields=["judged", "reused"])


def namesakes(evaluator: Evaluator) -> QuerySet[Evaluator]:
    """The others under whom this and later campaigns have their judgments, however these were passed on.

    Whoever only has their number is parted from them first.
    """
    found, new = set(), {evaluator.pk}
    while new:
        found |= new
        copies = given_by(new)
        holders = copies.values_list("evaluator", "evaluator__home").distinct()
        theirs = Evaluator.objects.filter(pk__in=new, campaign=OuterRef("campaign__reuses"))
        passed_on = Exists(theirs.filter(name=OuterRef("name")))
        others = Evaluator.objects.filter(Q(home__in=new) | Q(passed_on, reused__gt=0))
        ids = set(filter(None, chain(*holders, *others.values_list("pk")))) - found
        new = {part(one).pk for one in Evaluator.objects.filter(pk__in=ids).order_by("campaign", "pk")}
    return Evaluator.objects.filter(pk__in=found - {evaluator.pk}).order_by("campaign", "pk")


def corrected(campaign: Campaign, judgment_id: int) -> None:
    """A copy that its evaluator has answered anew is one no longer."""
    if Judgment.objects.filter(pk=judgment_id, reused__gt=0).update(
        reused=Reused.NO, origin=None, giver=None
    ):
        seats.count_judged(
            campaign, Judgment.objects.filter(pk=judgment_id).values_list("evaluator", flat=True)
        )
    for later, copies in _by_campaign(copies_of([judgment_id])):
        protocols.named(later.protocol).correct_copies(later, copies)


def undone(removed: Mapping[int, tuple[int, int]]) -> None:
    """After these judgments, each with its item and evaluator, have gone. Some may have an heir."""
    for batch in batches(removed):
        for campaign, copies in _by_campaign(copies_of(batch)):
            seated = Judgment.objects.filter(item__in={removed[pk][0] for pk in batch}, **SEATED)
            heirs = {(item, person): pk for pk, item, person in seated.values_list("pk", "item", "evaluator")}
            rows = list(copies.values_list("pk", "origin", "item", "evaluator"))
            kept = {pk: heir for pk, origin, *_ in rows if (heir := heirs.get(removed[origin]))}
            for pk, heir in kept.items():
                Judgment.objects.filter(pk=pk).update(origin=heir)
            protocols.named(campaign.protocol).correct_copies(campaign, Judgment.objects.filter(pk__in=kept))
            with seats.recounting(campaign, sorted({row[2] for row in rows})):
                purge_judgments(copies)
            seats.count_judged(campaign, {row[3] for row in rows})
            campaign.evaluators.filter(home__isnull=False, judgments=None).delete()


def _by_campaign(copies: QuerySet[Judgment]) -> Iterator[tuple[Campaign, QuerySet[Judgment]]]:
    """Oldest first, and locked. Each is looked for after the last lock, which a new copy may have held."""
    last = 0
    while last := min(
        copies.filter(campaign__gt=last).values_list("campaign", flat=True).distinct(), default=0
    ):
        campaign = Campaign.including_deleted.get(pk=last)
        campaign.touch()
        yield campaign, copies.filter(campaign=campaign)


def _waiting_for(home: Evaluator) -> Evaluator:
    return home.waiting.first() or _beside(home, "reused", home=home, left_out=True)


def _beside(person: Evaluator, word: str, **fields: Any) -> Evaluator:
    people = person.campaign.evaluators
    names = (f"{person.name[:180]} ({word}{f' {n}' * (n > 1)})" for n in count(1))
    name = next(name for name in names if not people.filter(name=name).exists())
    return people.create(name=name, token=None, renamed=True, **fields)


def _move(copies: QuerySet[Judgment], old: Evaluator, new: Evaluator) -> None:
    """Whoever has judged an item anew meanwhile counts on it once, with that judgment."""
    anew = Judgment.objects.filter(item=OuterRef("item"), evaluator=new, attempt=0)
    with seats.recounting(old.campaign, sorted(copies.values_list("item", flat=True))):
        purge_judgments(copies.filter(Exists(anew)))
        copies.update(evaluator=new)
    seats.count_judged(old.campaign, [old.pk, new.pk])
