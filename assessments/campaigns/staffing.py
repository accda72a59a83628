"""Whether the people who are left can finish a campaign, and for whom it waits."""

from dataclasses import dataclass
from math import inf

from django.utils import timezone

from assessments import protocols
from assessments.models import Campaign
from assessments.models.campaigns import AWAY_AFTER

from . import shares

Dealing = Campaign.Dealing


@dataclass(frozen=True)
class Staffing:
    unclaimed: int = 0  # Judgments that nobody who is left will make.
    lacking: int = 0  # Evaluators whom an adaptive campaign lacks for its overlap.
    can_recall: bool = False  # Some invited evaluators have finished, and could be asked back.
    awaited: int = 0  # Evaluators with work left, while none of them is at it.


def staffing(campaign: Campaign) -> Staffing:
    if campaign.state == Campaign.State.CLOSED or not campaign.sample():
        return Staffing()
    shares.deal_if_due(campaign.pk)
    campaign.refresh_from_db(fields=["dealing", "planned"])
    if campaign.dealing not in (Dealing.DONE, Dealing.OFF):
        return Staffing()
    hands = shares.hands(campaign)
    invited = campaign.evaluators.filter(participant="", left_out=False).exclude(token=None)
    items = campaign.planned // campaign.overlap
    is_growing = shares.is_growing(campaign)
    finished = invited.filter(finished=True)
    if not is_growing:
        finished = finished.filter(judged__lt=items)  # Nobody judges an item twice.
    can_recall = any(one.answered < (one.quota or campaign.quota or inf) for one in finished)
    if is_growing:
        lacking = max(campaign.overlap - len(hands), 0)
        is_settled = lacking and protocols.named(campaign.protocol).is_settled(campaign)
        return Staffing(lacking=0 if is_settled else lacking, can_recall=can_recall)
    # Read first, so that a judgment in between cannot look like a seat without an owner.
    busy = list(shares.at_work(campaign).filter(assigned__gt=0).values_list("assigned", "last_seen"))
    undealt = [hand for hand in hands if hand.person < 0 or campaign.dealing == Dealing.OFF]
    covered = sum(assigned for assigned, _ in busy) + sum(min(hand.room, items) for hand in undealt)
    open_seats = shares.open_seats(campaign)
    recently = timezone.now() - AWAY_AFTER
    is_running = (
        campaign.state == Campaign.State.OPEN and campaign.evaluators.exclude(last_seen=None).exists()
    )
    is_idle = is_running and not any(seen and seen > recently for _, seen in busy)
    return Staffing(max(open_seats - covered, 0), 0, can_recall, len(busy) if is_idle else 0)
