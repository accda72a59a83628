"""The evaluator's pages. They never name the campaign, whose name may give its systems away."""

import unicodedata
from datetime import timedelta
from typing import Any

import langcodes
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from assessments import protocols
from assessments.campaigns.configuring import USUAL_REASONS
from assessments.models import Campaign, Evaluator
from assessments.ratelimit import Limit, client_address
from assessments.views.base import form_page, get_campaign

from . import crowd
from .session import Refusal

# Roomy enough for a lecture hall behind one address.
JOINS = Limit("join", 600, timedelta(minutes=10))
ID_PARAMETERS = ("prolific_pid", "participant", "workerid")
REMEMBER_FOR = timedelta(days=90)
RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


@login_not_required
@require_safe
@never_cache
def judge(request: HttpRequest, token: str) -> HttpResponse:
    evaluator = Evaluator.objects.select_related("campaign__test_set").filter(token=token).first()
    with _language(request, evaluator.campaign if evaluator else None):
        if evaluator is None:
            return _unknown_link(request)
        return _judging_page(request, evaluator.campaign, evaluator=evaluator)


@require_safe
@never_cache
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    with _language(request, campaign):
        tasks = protocols.named(campaign.protocol).preview(campaign)
        return _judging_page(request, campaign, previewed=tasks)


def _judging_page(request: HttpRequest, campaign: Campaign, **context: Any) -> HttpResponse:
    # No raw HTML, and no images, which would tell another site who is reading.
    markdown = MarkdownIt("js-default").disable("image")
    context |= {
        "campaign": campaign,
        "instructions": markdown.render(campaign.instructions),
        "reasons": [(name, _(name) if name in USUAL_REASONS else name) for name in campaign.reasons],
        "source": script_of(campaign.test_set.source_language),
        "target": script_of(campaign.test_set.target_language),
    }
    protocol = protocols.named(campaign.protocol)
    return render(request, protocol.template, context | protocol.for_page(campaign))


@login_not_required
@form_page
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only the button joins, since link scanners and previews open the address before its owner does."""
    campaign = Campaign.objects.filter(open_token=token).first()
    with _language(request, campaign):
        if not JOINS.allow(client_address(request)):
            return _message(request, _("Too many attempts from your network. Try again in ten minutes."), 429)
        if campaign is None:
            return _unknown_link(request)
        given = {key.lower(): value for key, value in (request.POST or request.GET).dict().items()}
        typed = next(filter(None, map(given.get, ID_PARAMETERS)), "")
        participant_id = unicodedata.normalize("NFC", " ".join(str(typed).split()))
        is_valid = crowd.is_valid_id(participant_id)
        cookie = f"joined-{campaign.pk}-{crowd.digest(participant_id)[:12]}"
        admit = crowd.join if request.method == "POST" else crowd.returning
        try:
            evaluator = admit(campaign, participant_id, request.COOKIES.get(cookie, "")) if is_valid else None
            if evaluator is None:
                if is_valid:  # Someone who has yet to say who they are may be coming back.
                    crowd.check_admits(campaign)
                context = protocols.named(campaign.protocol).for_page(campaign)
                context |= {"id": participant_id, "is_valid": is_valid}
                return render(request, "judging/join.html", context)
        except Refusal as refusal:
            return _message(request, str(refusal), refusal.status)
    response = redirect("judge", evaluator.token)
    options: dict[str, Any] = {"path": "/join/", "secure": request.is_secure(), "samesite": "Lax"}
    response.set_cookie(cookie, evaluator.token or "", REMEMBER_FOR, httponly=True, **options)
    return response


def script_of(code: str) -> dict[str, str]:
    """The `lang` and `dir` attributes for text in a language."""
    if not langcodes.tag_is_valid(code) or code == "und":
        return {"lang": "", "dir": "auto"}
    language = langcodes.get(code)
    return {
        "lang": str(language),
        "dir": "rtl" if language.maximize().script in RIGHT_TO_LEFT_SCRIPTS else "ltr",
    }


def _language(request: HttpRequest, campaign: Campaign | None) -> translation.override:
    return translation.override(
        (campaign and campaign.language) or translation.get_language_from_request(request)
    )


def _unknown_link(request: HttpRequest) -> HttpResponse:
    return _message(request, _("This link is not valid. Ask the project lead for a new one."), 404)


def _message(request: HttpRequest, text: str, status: int) -> HttpResponse:
    return render(request, "judging/message.html", {"text": text}, status=status)
