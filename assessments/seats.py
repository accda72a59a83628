"""Working out which seats are vacant, after anything other than a plain verdict."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from . import jobs
from .models import Campaign, Evaluator, Item, Judgment, Showing

HOLD_FOR = timedelta(minutes=20)
ITEMS_PER_TRANSACTION = 2000


def recount(campaign: Campaign) -> None:
    """Bring vacancies and totals in line with the stored judgments, as an import must."""
    # A pair in someone's browser for which a file brought their verdict can now only be corrected.
    imported = Judgment.objects.filter(item=OuterRef("item"), evaluator=OuterRef("evaluator"), attempt=0)
    unanswered = Showing.objects.filter(state__in=[Showing.State.HELD, Showing.State.RELEASED], attempt=0)
    unanswered.filter(Exists(imported), evaluator__campaign=campaign).update(state=Showing.State.ANSWERED)
    reopen(campaign, campaign.items.filter(seats__gt=0).values_list("pk", flat=True))
    planned = campaign.items.aggregate(seats=Sum("seats", default=0))["seats"]
    Campaign.objects.filter(pk=campaign.pk).update(planned=planned)
    for evaluator_id in campaign.evaluators.values_list("pk", flat=True):
        _recount_judged(Evaluator.objects.filter(pk=evaluator_id))
    campaign.touch()


def reopen(campaign: Campaign, item_ids: Iterable[int]) -> None:
    """Give these items' free seats to spare verdicts, oldest first, and the rest back to the pool."""
    ids = list(item_ids)
    for start in range(0, len(ids), ITEMS_PER_TRANSACTION):
        batch = ids[start : start + ITEMS_PER_TRANSACTION]
        with transaction.atomic():
            campaign.touch()
            counted = Judgment.objects.counted().filter(item=OuterRef("pk"))
            held = _held_seats().filter(item=OuterRef("pk"))
            free = F("seats") - _count(counted, "item") - _count(held, "item")
            Item.objects.filter(pk__in=batch).update(vacancies=Greatest(free, 0))
            if campaign.state == Campaign.State.CLOSED:
                continue  # Its results stay as they were.
            spares = Judgment.objects.filter(item__in=batch, attempt=0, spare=True, evaluator__left_out=False)
            for spare in spares.order_by("pk"):
                if Item.objects.filter(pk=spare.item_id, vacancies__gt=0).update(
                    vacancies=F("vacancies") - 1
                ):
                    Judgment.objects.filter(pk=spare.pk).update(spare=False)
                    Evaluator.objects.filter(pk=spare.evaluator_id).update(judged=F("judged") + 1)


@transaction.atomic
def release(campaign: Campaign, evaluators: QuerySet[Evaluator]) -> None:
    """Return the pairs that these evaluators hold to the pool."""
    campaign.touch()
    held = _held_seats().filter(evaluator__in=evaluators)
    item_ids = list(held.values_list("item", flat=True))
    held.update(state=Showing.State.RELEASED)
    reopen(campaign, item_ids)


@jobs.periodic
def release_abandoned(campaign_id: int | None = None) -> None:
    holding = _held_seats().filter(evaluator=OuterRef("pk"))
    gone = Evaluator.objects.filter(Exists(holding), last_seen__lt=timezone.now() - HOLD_FOR)
    if campaign_id:
        gone = gone.filter(campaign=campaign_id)
    for campaign in Campaign.objects.filter(pk__in=gone.values("campaign")):
        release(campaign, gone.filter(campaign=campaign))


def _held_seats() -> QuerySet[Showing]:
    return Showing.objects.filter(state=Showing.State.HELD, item__isnull=False, attempt=0)


def _recount_judged(evaluators: QuerySet[Evaluator]) -> None:
    firsts = Judgment.objects.filter(evaluator=OuterRef("pk"), attempt=0, spare=False)
    evaluators.update(judged=_count(firsts, "evaluator"))


def _count(rows: QuerySet[Judgment] | QuerySet[Showing], by: str) -> Coalesce:
    return Coalesce(Subquery(rows.values(by).annotate(count=Count("*")).values("count")), 0)
