"""Every failure in one shape: {"error": {"code", "message", "fields"}}."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core import exceptions as django
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from assessments.errors import InputError, InvalidFields, NotConfirmed

logger = logging.getLogger(__name__)
GENERAL = "non_field_errors"


class Problem(serializers.Serializer):
    code = serializers.CharField(help_text="For programs, such as invalid, not_found or not_confirmed.")
    message = serializers.CharField(help_text="For people.")

    def get_fields(self) -> dict[str, Any]:
        # As an attribute, the name would hide the serializer's own.
        messages = serializers.ListField(child=serializers.CharField())
        return {**super().get_fields(), "fields": serializers.DictField(child=messages)}


class Error(serializers.Serializer):
    error = Problem()


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str, fields: Mapping[str, list[str]] | None = None):
        self.status = status
        self.body = {"error": {"code": code, "message": message, "fields": fields or {}}}


def respond(error: Exception, context: object) -> Response:
    found = _translate(error)
    headers = {"WWW-Authenticate": "Bearer"} if found.status == 401 else {}
    return Response(found.body, found.status, headers=headers)


@login_not_required
@csrf_exempt
def unknown_address(request: HttpRequest) -> JsonResponse:
    message = "There is no such call. /api/docs/ lists them, and each address ends with a slash."
    return JsonResponse(ApiError(404, "not_found", message).body, status=404)


def _translate(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case NotConfirmed(judgments=count):
            message = f"{error} To confirm, add ?judgments={count}."
            return ApiError(409, "not_confirmed", message, {"judgments": [str(count)]})
        case InvalidFields():
            return _invalid(error.problems)
        case InputError():
            return ApiError(400, "invalid", str(error))
        case exceptions.ValidationError():
            return _invalid(error.detail)
        case exceptions.APIException():
            return ApiError(error.status_code, error.default_code, str(error.detail))
        case Http404():
            return ApiError(404, "not_found", "It does not exist, or is not yours to see or change.")
        case django.PermissionDenied():
            return ApiError(403, "permission_denied", str(error))
        case django.RequestDataTooBig():
            return ApiError(413, "too_large", "The body is too large. Send long texts as files.")
        case django.SuspiciousOperation() | MultiPartParserError() | RecursionError():
            return ApiError(400, "parse_error", "The request is malformed, or has too many parts.")
    logger.error("An API call failed", exc_info=error)
    if isinstance(error, OperationalError | InterfaceError):
        return ApiError(503, "unavailable", "The database cannot be used right now. Try again.")
    return ApiError(500, "server_error", "Something went wrong on the site. Its log has the details.")


def _invalid(detail: Any) -> ApiError:
    found = detail if isinstance(detail, dict) else {GENERAL: detail}
    fields = {str(name): list(_messages(inner)) for name, inner in found.items()}
    sentences = [text if name == GENERAL else f"{name}: {text}" for name in fields for text in fields[name]]
    named = {name: messages for name, messages in fields.items() if name != GENERAL}
    return ApiError(400, "invalid", " ".join(sentences[:10]), named)


def _messages(detail: Any) -> Iterator[str]:
    if isinstance(detail, str):
        yield detail
    else:
        for inner in detail.values() if isinstance(detail, dict) else detail:
            yield from _messages(inner)
