"""One open link for many people."""

import hashlib
import re
import secrets
import unicodedata

from django.db import connection, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from assessments.campaigns import shares
from assessments.campaigns.evaluators import public_address
from assessments.models import Campaign, Evaluator
from assessments.models.campaigns import new_token

from . import pool
from .session import Refusal, Session


def link(campaign: Campaign) -> str | None:
    return public_address("join", campaign.open_token)


def set_link(campaign: Campaign, enabled: bool) -> None:
    """Issue a new open link, or withdraw it. Those who have joined keep their own links."""
    campaign.open_token = new_token() if enabled else None
    campaign.save(update_fields=["open_token"])
    shares.redeal(campaign.pk)


def digest(participant_id: str) -> str:
    return hashlib.sha256(participant_id.casefold().encode()).hexdigest()


def is_valid_id(text: str) -> bool:
    """An id or a name in any script, but not a platform's placeholder such as {{%PROLIFIC_PID%}}."""
    has_marks_only = not any(letter.isalnum() for letter in text)
    is_hidden = any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in text)
    return len(text) <= 100 and not (has_marks_only or is_hidden or re.search(r"[{}%$<>\[\]]", text))


def returning(campaign: Campaign, participant_id: str, proof: str) -> Evaluator | None:
    """An id alone opens nobody's work: coming back takes the participant's token as proof."""
    known = campaign.evaluators.filter(Q(participant=digest(participant_id)) | Q(name=participant_id)).first()
    if known and known.is_stand_in:  # They have yet to join.
        return None
    if known and not (known.token and secrets.compare_digest(known.token.encode(), proof.encode())):
        message = _(
            "This id is already in use. Continue in the browser where you began, or ask for your link."
        )
        raise Refusal(403, "taken", message)
    return known


def check_admits(campaign: Campaign) -> None:
    if campaign.state != Campaign.State.OPEN:
        raise Refusal(403, "closed", _("This study is not taking new participants."))
    if not campaign.free_places():
        raise _full()


@transaction.atomic
def join(campaign: Campaign, participant_id: str, proof: str) -> Evaluator:
    """A newcomer gets their first tasks at once, so that nobody is let in to find nothing to do."""
    campaign.touch()
    campaign.refresh_from_db()
    if known := returning(campaign, participant_id, proof):
        return known
    check_admits(campaign)
    newcomer, _created = campaign.evaluators.update_or_create(
        name=participant_id, defaults={"participant": digest(participant_id), "token": new_token()}
    )
    with connection.cursor() as cursor:
        session = Session.find(cursor, newcomer.token or "")
        session.mark_present()
        pool.top_up(session)
        if not pool.count_held(session):
            raise _full()
    return newcomer


def _full() -> Refusal:
    return Refusal(403, "full", _("This study is full. Thank you for your interest."))
