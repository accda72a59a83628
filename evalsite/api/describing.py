"""How a viewset's methods and their input appear in the OpenAPI description."""

import inspect
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework.permissions import IsAdminUser

from .authentication import PersonalToken
from .bodies import Input
from .errors import Error

JSON = "application/json"
REFUSED = OpenApiResponse(Error, "The call was refused.")


def tag(module: str) -> str:
    return module.rpartition(".")[2].replace("_", " ").capitalize()


class OperationSchema(AutoSchema):
    view: Any

    def _docstring(self) -> tuple[str, str, str]:
        return inspect.cleandoc(getattr(self.view, self.view.action).__doc__).partition("\n\n")

    def get_operation_id(self) -> str:
        return self.view.operation.id or self.view.action

    def get_summary(self) -> str:
        for_admins = any(isinstance(each, IsAdminUser) for each in self.view.get_permissions())
        return self._docstring()[0] + (" Admins only." if for_admins else "")

    def get_description(self) -> str:  # type: ignore[override]
        return self._docstring()[2]

    def _is_list_view(self, serializer: Any = None) -> bool:
        """A viewset's `list` may give one thing, such as a report."""
        return bool(self.view.operation.is_list)

    def get_tags(self) -> list[str]:
        return [tag(getattr(self.view, self.view.action).__module__)]

    def get_override_parameters(self) -> list[Any]:
        return [] if self.view.operation.query is Input else [self.view.operation.query]

    def get_request_serializer(self) -> Any:
        return self.view.operation.bodies or None

    def get_response_serializers(self) -> Any:
        operation = self.view.operation
        responses: dict[Any, Any] = {
            (200, media.partition(";")[0]): OpenApiTypes.OBJECT if media == JSON else OpenApiTypes.BINARY
            for media in operation.downloads
        }
        if self.method == "DELETE" or operation.status == 204:
            responses[204] = None
        elif not responses:
            responses[operation.status] = self.view.get_serializer_class()(many=operation.is_list)
        responses.update([operation.or_else] if operation.or_else else [])
        return {**responses, "4XX": REFUSED}

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"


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
