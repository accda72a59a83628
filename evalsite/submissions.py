"""A form that is sent twice acts once: a double click or a reload.

Django masks the CSRF token anew for every page, so the token, the address and the values name one submission.
Its first request claims a row and leaves the response there, and any other is answered from the row.
"""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.utils import timezone

from evalsite.models import Submission
from evalsite.security import Handler

WAIT_SECONDS = 30
POLL_SECONDS = 0.05


class ActOnce:
    """Stands outside the session's middleware, so that a repeat gets the first response's cookies too."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self.get_response(request)
        with connection.execute_wrapper(attempt := Attempt(request)):
            request.attempt = attempt  # type: ignore[attr-defined]
            response = self.get_response(request)
        attempt.finish(response)
        return response

    def process_view(self, request: Any, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        """Only now may the body be read, since its size has been allowed."""
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        is_from_a_page = len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
        return request.attempt.begin() if is_from_a_page else None


class Attempt:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        self.is_first = self.has_acted = False

    def __call__(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        """Watches the view's SQL. A form that was refused has changed nothing, and may be sent again."""
        result = execute(sql, params, many, context)
        is_write = self.is_first and sql.startswith(("INSERT", "UPDATE", "DELETE"))
        # SQLite counts the rows that a statement returns only once they are fetched.
        if is_write and (context["cursor"].rowcount or "RETURNING" in sql):
            transaction.on_commit(partial(setattr, self, "has_acted", True))
        return result

    def begin(self) -> HttpResponse | None:
        """The answer to a repeat, or None if the view is to run."""
        self.secret = _fingerprint(self.request)
        self.key = _digest(self.secret)
        for _ in range(int(WAIT_SECONDS / POLL_SECONDS)):
            earlier = Submission.objects.filter(key=self.key).first()
            if earlier is None:
                with suppress(IntegrityError):
                    Submission.objects.create(key=self.key)
                    self.is_first = True
                    return None
            elif earlier.response:
                if response := self._repeat(earlier):
                    return response
                Submission.objects.filter(key=self.key, created=earlier.created).delete()
            time.sleep(POLL_SECONDS)
        return self._decline()

    def finish(self, response: HttpResponse) -> None:
        if not self.is_first:
            return
        row = Submission.objects.filter(key=self.key)
        if not self.has_acted or response.status_code >= 400 or response.streaming:
            row.delete()
            return
        renewed = response.cookies.get(settings.SESSION_COOKIE_NAME)
        session = renewed.value if renewed else self.session
        stored = {
            "sessions": [self.session, session],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "text": response.text,
        }
        with transaction.atomic():
            if self.session:
                Submission.objects.filter(latest_of=_digest(self.session)).update(latest_of="")
            row.update(response=self._cipher(json.dumps(stored).encode()), latest_of=_digest(session))

    def _repeat(self, earlier: Submission) -> HttpResponse | None:
        stored = json.loads(self._cipher(bytes(earlier.response)))
        if self.session not in stored["sessions"]:
            return self._decline()
        if not earlier.latest_of:
            # A redirect cannot be reloaded, so after a later action it is meant: Pause, Resume, Pause.
            # A page can, and its password link may no longer be true.
            return None if "Location" in stored["headers"] else self._decline()
        response = HttpResponse(stored["text"], status=stored["status"], headers=stored["headers"])
        for cookie in stored["cookies"]:
            response.cookies.load(cookie)
        return response

    def _decline(self) -> HttpResponse:
        messages.warning(self.request, "You had already sent that form, so nothing was done this time.")
        return redirect("home")

    def _cipher(self, data: bytes) -> bytes:
        """Its own inverse. A response may show a token, which only the browser's copy of the form unlocks."""
        pad = hashlib.shake_256(self.secret.encode()).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(pad)).to_bytes(len(data))


def forget_old() -> None:
    """By then the login that sent them has ended."""
    oldest = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Submission.objects.filter(created__lt=oldest).delete()


def _fingerprint(request: HttpRequest) -> str:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            files.append([field, upload.name, hashlib.file_digest(upload, "sha256").hexdigest()])
            upload.seek(0)
    return json.dumps([request.get_full_path(), dict(request.POST.lists()), files], sort_keys=True)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
