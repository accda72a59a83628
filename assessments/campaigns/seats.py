"""Working out which seats are vacant, after anything other than a plain judgment."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import transaction
from django.db.models import Count, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.expressions import CombinedExpression
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from assessments.analysis.counting import SEATED
from assessments.bulk import batches
from assessments.models import Assignment, Campaign, Evaluator, Item, Judgment, Showing
from assessments.models.campaigns import AWAY_AFTER

from . import shares


@contextmanager
def recounting(campaign: Campaign, item_ids: list[int]) -> Iterator[None]:
    """Around a change to what counts on these items, or to their seats. It commits with its totals."""
    with _locked(campaign):
        shares.redeal(campaign.pk)
        before = _surplus(item_ids)
        yield
        # A task in someone's browser for which a file brought their judgment can now only be corrected.
        imported = Judgment.objects.filter(item=OuterRef("item"), evaluator=OuterRef("evaluator"), attempt=0)
        unanswered = Showing.objects.in_campaign(campaign).filter(
            state__in=[Showing.State.HELD, Showing.State.RELEASED],
            attempt=0,
        )
        unanswered.filter(Exists(imported)).update(state=Showing.State.ANSWERED)
        for batch in batches(item_ids):
            shown = Exists(Showing.objects.filter(item=OuterRef("pk")))  # It may have been withdrawn.
            pooled = Item.objects.filter(Q(seats__gt=0) | Q(shown), pk__in=batch)
            reopen(campaign, pooled.values_list("pk", flat=True))
        Campaign.objects.filter(pk=campaign.pk).update(surplus=F("surplus") + (_surplus(item_ids) - before))


def recounting_if_seated(campaign: Campaign, item_ids: Collection[int]) -> AbstractContextManager[None]:
    """A campaign without a sample has no seats."""
    return recounting(campaign, sorted(item_ids) if campaign.sample() else [])


def count_judged(campaign: Campaign, evaluator_ids: Iterable[int]) -> None:
    """Bring these evaluators' totals in line with their stored judgments."""
    firsts = Judgment.objects.filter(evaluator=OuterRef("pk"), **SEATED)
    totals = {
        "judged": _count(firsts, "evaluator"),
        "reused": _count(firsts.filter(reused__gt=0), "evaluator"),
    }
    for batch in batches(list(evaluator_ids), 20):
        with _locked(campaign):
            Evaluator.objects.filter(pk__in=batch).update(**totals)
            shares.redeal(campaign.pk)
    count_reused(campaign)


def count_reused(campaign: Campaign) -> None:
    total = campaign.evaluators.filter(left_out=False).aggregate(total=Sum("reused", default=0))["total"]
    Campaign.objects.filter(pk=campaign.pk).update(reused=total)


def restore_totals(campaign: Campaign) -> None:
    """Work out all that follows from its rows. It seats no spare judgment, which would change the report."""
    items = dict(campaign.items.values_list("pk", "seats").iterator())
    for batch in batches([pk for pk, seats in items.items() if seats]):
        _count_vacancies(batch)
    count_judged(campaign, campaign.evaluators.values_list("pk", flat=True))
    surplus = _surplus(list(items)) if campaign.sample() else 0
    Campaign.objects.filter(pk=campaign.pk).update(
        planned=min(sum(items.values()), 2**31 - 1), surplus=surplus
    )


def reopen(campaign: Campaign, item_ids: Iterable[int]) -> None:
    """Give these items' free seats to spare judgments, oldest first, and the rest back to the pool."""
    for batch in batches(list(item_ids)):
        with _locked(campaign):
            _weigh_skips(campaign, batch)
            _count_vacancies(batch)
            # A closed campaign's results stay as they were.
            if not Campaign.objects.filter(pk=campaign.pk, state=Campaign.State.CLOSED).exists():
                _seat_spares(batch)
            shares.mend(campaign.pk, batch)


@transaction.atomic
def release(campaign: Campaign, evaluators: QuerySet[Evaluator]) -> None:
    """Return the tasks that these evaluators hold to the pool."""
    campaign.touch()
    _release(campaign, Showing.objects.holding_seats().filter(evaluator__in=evaluators))


def reclaim(campaign: Campaign, owner_id: int) -> bool:
    """Free one seat of someone's share that a helper holds: the last that the helper would have reached."""
    owned = Assignment.objects.filter(evaluator=owner_id).values("item")
    their_own = Assignment.objects.filter(evaluator=OuterRef("evaluator"), item=OuterRef("item"))
    lent = Showing.objects.holding_seats().filter(~Exists(their_own), item__in=owned).order_by("-pk").first()
    if lent:
        _release(campaign, Showing.objects.filter(pk=lent.pk))
    return bool(lent)


def _release(campaign: Campaign, held: QuerySet[Showing]) -> None:
    item_ids = sorted(set(held.values_list("item", flat=True)))  # Several people may hold one.
    held.update(state=Showing.State.RELEASED)
    reopen(campaign, item_ids)


def release_abandoned(campaign_id: int | None = None) -> None:
    holding = Showing.objects.holding_seats().filter(evaluator=OuterRef("pk"))
    gone = Evaluator.objects.filter(Exists(holding), last_seen__lt=timezone.now() - AWAY_AFTER)
    if campaign_id:
        gone = gone.filter(campaign=campaign_id)
    for campaign in Campaign.objects.filter(pk__in=gone.values("campaign")):
        with transaction.atomic():
            if campaign.max_participants:  # A crowd's dropouts stay away.
                shares.redeal(campaign.pk)
            release(campaign, gone.filter(campaign=campaign))


@contextmanager
def _locked(campaign: Campaign) -> Iterator[None]:
    with transaction.atomic():
        campaign.touch()
        yield


def _count_vacancies(item_ids: list[int]) -> None:
    Item.objects.filter(pk__in=item_ids).update(vacancies=Greatest(F("seats") - _taken(), 0))


def _surplus(item_ids: list[int]) -> int:
    """How many of these items' counted judgments have no seat."""
    beyond = Sum(Greatest(_counted() - F("seats"), 0), default=0, output_field=IntegerField())
    return sum(Item.objects.filter(pk__in=batch).aggregate(n=beyond)["n"] for batch in batches(item_ids))


def _weigh_skips(campaign: Campaign, item_ids: list[int]) -> None:
    """An item that many have skipped must be broken, and loses its free seats while those skips stand."""
    shown = Showing.objects.filter(item=OuterRef("pk"), attempt=0)
    skips = shown.filter(state=Showing.State.SKIPPED, evaluator__left_out=False)
    items = Item.objects.filter(pk__in=item_ids).annotate(skips=_count(skips, "item"), taken=_taken())
    enough = max(2, campaign.overlap)
    for item in items.filter(Q(skips__gte=enough) | Q(Exists(shown), seats__lt=campaign.overlap)):
        seats = min(item.taken, campaign.overlap) if item.skips >= enough else campaign.overlap
        Item.objects.filter(pk=item.pk).update(seats=seats, vacancies=0)
        Campaign.objects.filter(pk=campaign.pk).update(planned=F("planned") + (seats - item.seats))


def _seat_spares(item_ids: list[int]) -> None:
    spares = Judgment.objects.filter(item__in=item_ids, attempt=0, spare=True, evaluator__left_out=False)
    for spare in spares.order_by("pk"):
        if Item.objects.filter(pk=spare.item_id, vacancies__gt=0).update(vacancies=F("vacancies") - 1):
            Judgment.objects.filter(pk=spare.pk).update(spare=False)
            Evaluator.objects.filter(pk=spare.evaluator_id).update(judged=F("judged") + 1)


def _taken() -> CombinedExpression:
    """An item's seats that are judged or held."""
    return _counted() + _count(Showing.objects.holding_seats().filter(item=OuterRef("pk")), "item")


def _counted() -> Coalesce:
    return _count(Judgment.objects.counted().filter(item=OuterRef("pk")), "item")


def _count(rows: QuerySet[Judgment] | QuerySet[Showing], by: str) -> Coalesce:
    return Coalesce(Subquery(rows.values(by).annotate(count=Count("*")).values("count")), 0)
