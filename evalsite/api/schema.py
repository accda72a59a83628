"""The OpenAPI description."""

from functools import cache
from typing import Any

from django.urls import include, path
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.generators import SchemaGenerator

from . import judging, routing
from .authentication import PersonalToken
from .bodies import Input
from .urls import CALLS, GROUPS


class PersonalTokenScheme(OpenApiAuthenticationExtension):
    target_class = PersonalToken
    name = "personalToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A token from the site's API page."}


class ClosedInput(OpenApiSerializerExtension):
    target_class = Input
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        fields = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        fields.pop("description", None)  # Input's own docstring, which is for programmers of this site.
        return {**fields, "additionalProperties": False}


@cache
def openapi() -> dict[str, Any]:
    patterns = [path("api/v1/", include([*CALLS, *judging.DESCRIBED]))]
    schema = SchemaGenerator(patterns=patterns).get_schema(public=True)
    schema["components"]["securitySchemes"][judging.SCHEME] = judging.SECURITY
    schema["tags"] = [
        {"name": routing.tag(module.__name__), "description": module.__doc__} for module in [*GROUPS, judging]
    ]
    return schema
