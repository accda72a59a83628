import re
from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from .models import Token

# Noting every use would turn each read into a write.
NOTE_USE_EVERY = timedelta(hours=1)


class PersonalToken(BaseAuthentication):
    """No cookie is accepted, so no other site can make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[Any, Token]:
        bearer = re.fullmatch(r"(?ai)bearer +([\w-]+)\s*", request.headers.get("Authorization", ""))
        if not bearer:
            raise NotAuthenticated("Send “Authorization: Bearer <token>”, with a token from the API page.")
        tokens = Token.objects.filter(digest=Token.digest_of(bearer[1]), user__is_active=True)
        token = tokens.select_related("user").first()
        if token is None:
            raise NotAuthenticated("This token is not valid. It may have been revoked.")
        if not token.last_used or token.last_used < timezone.now() - NOTE_USE_EVERY:
            Token.objects.filter(pk=token.pk).update(last_used=timezone.now())
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
