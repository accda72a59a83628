"""The OpenAPI description."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from . import judging
from .describing import tag
from .routes import GROUPS, router


@cache
def openapi() -> dict[str, Any]:
    patterns = [path("api/v1/", include([*router.urls, *judging.DESCRIBED]))]
    schema = SchemaGenerator(patterns=patterns).get_schema(public=True)
    schema["components"]["securitySchemes"][judging.SCHEME] = judging.SECURITY
    schema["tags"] = [
        {"name": tag(each.__name__), "description": each.__doc__} for each in [*GROUPS, judging]
    ]
    return schema


@login_not_required
@require_safe
def serve(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())
