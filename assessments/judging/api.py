"""The calls that the judging page makes. Plain Django views, since every verdict waits for them."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import InterfaceError, OperationalError, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import Resolver404, resolve
from django.views.decorators.csrf import csrf_exempt

from assessments.models import Campaign
from assessments.protocols.pairwise import pairs
from assessments.protocols.pairwise.context import surrounding

from . import answers, desk, pool
from .desk import Desk, Refusal

MAX_BODY_BYTES = 64_000

logger = logging.getLogger(__name__)
Call = Callable[..., dict[str, Any]]
Handler = Callable[[HttpRequest], HttpResponse]


def shortcut(get_response: Handler) -> Handler:
    """Answer these calls ahead of the middleware for sessions, forms and logins, which they never use."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith("/api/v1/judging/"):
            with suppress(Resolver404):
                view, _, arguments = resolve(request.path_info, "assessments.urls")
                return view(request, **arguments)
        return get_response(request)

    return middleware


def call(method: str) -> Callable[[Call], Callable[..., HttpResponse]]:
    """Make a view of a function that takes the request and its bearer token and returns JSON."""

    def decorate(function: Call) -> Callable[..., HttpResponse]:
        @wraps(function)
        def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
            try:
                if request.method != method:
                    raise Refusal(405, "method_not_allowed", f"Use {method}.")
                bearer = re.fullmatch(r"(?ai)bearer +([\w-]+)", request.META.get("HTTP_AUTHORIZATION", ""))
                return _json(function(request, bearer[1] if bearer else "", **arguments), 200, method)
            except Refusal as refusal:
                return _error(refusal, method)
            except (OperationalError, InterfaceError) as error:
                logger.error("A judging request could not be stored: %s", error)
                return _error(Refusal(503, "not_saved", "The site cannot store anything right now."), method)

        return login_not_required(csrf_exempt(view))

    return decorate


@call("GET")
def next_pairs(request: HttpRequest, token: str) -> dict[str, Any]:
    with connection.cursor() as cursor:
        with transaction.atomic():
            at = desk.take(cursor, token, changes_report=False)
            answers.mark_present(at)
            pool.top_up(at)
        return _progress(at) | _late(at)


@call("PUT")
def answer_pair(request: HttpRequest, token: str, key: int) -> dict[str, Any]:
    # Anyone can call this, so it must not ask the server for a large body.
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES:
        raise Refusal(400, "invalid", f"The body is larger than the limit of {MAX_BODY_BYTES:,} bytes.")
    body = request.body
    with connection.cursor() as cursor:
        with transaction.atomic():
            at = desk.take(cursor, token, changes_report=True)
            recorded = answers.record(at, pairs.by_key(at, key), answers.Answer.parse(body))
            pool.top_up(at)
        return _progress(at) | _late(at) | recorded


@call("GET")
def campaign_state(request: HttpRequest, token: str) -> dict[str, Any]:
    with connection.cursor() as cursor:
        return {"state": desk.find(cursor, token).state}


@call("GET")
def stored_answer(request: HttpRequest, token: str, key: int) -> dict[str, Any]:
    with connection.cursor() as cursor:
        at = desk.find(cursor, token)
        return {"stored": answers.stored(at, pairs.by_key(at, key))}


@call("GET")
def pair_context(request: HttpRequest, token: str, key: int) -> dict[str, Any]:
    with connection.cursor() as cursor:
        at = desk.find(cursor, token)
        campaign = Campaign.objects.select_related("test_set").get(pk=at.campaign_id)
        return surrounding(campaign, pairs.by_key(at, key))


def _late(at: Desk) -> dict[str, int]:
    """Only once the campaign is closed is it settled that a late verdict gets no seat."""
    return {"late": answers.count_late(at)} if at.state == Campaign.State.CLOSED else {}


def _progress(at: Desk) -> dict[str, Any]:
    held = pairs.held(at) if at.gets_pairs else []
    ahead = sum(not pair.is_practice for pair in held)
    share = at.share
    is_paused = at.state == Campaign.State.PAUSED and not at.finished
    is_exact = not held or (not at.may_stop and pool.is_end_in_sight(at, ahead))
    if share is not None and is_exact and not is_paused:
        share = at.answered + ahead
    progress: dict[str, Any] = {
        "done": at.answered,
        "total": max(at.answered + ahead, share or 0),
        "share": share,
        "state": at.state,
        "pairs": [pair.for_browser(at) for pair in held],
    }
    # Whoever was let in from a crowd is owed the code, even if the work ran out before they began.
    has_earned = (at.answered or at.is_participant) and not (held or is_paused or at.left_out)
    if at.has_completion and has_earned:
        progress["completion"] = {"code": at.completion_code, "url": at.completion_url}
    return progress


def _error(refusal: Refusal, method: str) -> HttpResponse:
    response = _json(
        {"error": {"code": refusal.code, "message": str(refusal), "fields": {}}}, refusal.status, method
    )
    if refusal.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def _json(content: dict[str, Any], status: int, method: str) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "Allow": method}
    return JsonResponse(content, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})
