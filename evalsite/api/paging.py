"""Pages that continue after the last row seen, so that the last of a million is as quick as the first."""

from typing import Any

from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from .bodies import Input, id_field


class PageQuery(Input):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    after = id_field(default=0, help_text="Set for you in each page's `next`.")


class NameQuery(PageQuery):
    name = serializers.CharField(max_length=200, required=False, help_text="Only the one of this name.")


class AfterPagination(BasePagination):
    next: str | None = None

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        by, limit = view.paged_by, view.query["limit"]
        found = list(queryset.filter(**{f"{by}__gt": view.query["after"]}).order_by(by)[: limit + 1])
        if len(found) > limit:
            self.continue_after(request, getattr(found[limit - 1], by))
        return found[:limit]

    def continue_after(self, request: Request, last: int) -> None:
        self.next = replace_query_param(request.build_absolute_uri(), "after", last)

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"], "format": "uri"}
        fields = {"next": {**link, "description": "The next page, or null on the last."}, "results": schema}
        return {"type": "object", "properties": fields, "required": [*fields]}
