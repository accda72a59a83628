"""One open link for many people."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from assessments.evaluators import public_address
from assessments.models import Campaign, Evaluator
from assessments.models.campaigns import new_token

from .desk import Refusal


def link(campaign: Campaign) -> str | None:
    return public_address("join", campaign.open_token)


def set_link(campaign: Campaign, enabled: bool) -> None:
    """Issue a new open link, or withdraw it. Those who have joined keep their own links."""
    campaign.open_token = new_token() if enabled else None
    campaign.save(update_fields=["open_token"])


def has_room(campaign: Campaign) -> bool:
    joined = campaign.evaluators.exclude(participant="").filter(left_out=False)
    return bool(campaign.open_token) and joined.count() < campaign.max_participants


def digest(participant_id: str) -> str:
    return hashlib.sha256(participant_id.casefold().encode()).hexdigest()


@transaction.atomic
def join(campaign: Campaign, participant_id: str, proof: str) -> Evaluator:
    """An id alone opens nobody's work: coming back takes the participant's token as proof."""
    campaign.touch()
    known = campaign.evaluators.filter(Q(participant=digest(participant_id)) | Q(name=participant_id)).first()
    if known:
        if known.token and secrets.compare_digest(known.token.encode(), proof.encode()):
            return known
        message = _(
            "This id is already in use. Continue in the browser where you began, or ask for your link."
        )
        raise Refusal(403, "taken", message)
    if campaign.state != Campaign.State.OPEN:
        raise Refusal(403, "closed", _("This study is not taking new participants."))
    if not has_room(campaign):
        raise Refusal(403, "full", _("This study is full. Thank you for your interest."))
    return campaign.evaluators.create(name=participant_id, participant=digest(participant_id))
