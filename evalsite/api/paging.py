"""Pages that continue after the last row seen, so that the last of a million is as quick as the first."""

from functools import cache
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from .bodies import Input, id_field


class PageQuery(Input):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    after = id_field(default=0, help_text="Set for you in each page's `next`.")


class NameQuery(PageQuery):
    name = serializers.CharField(max_length=200, required=False, help_text="Only the one of this name.")


@cache
def page_of(row: type[serializers.BaseSerializer]) -> type[serializers.Serializer]:
    fields = {
        "next": serializers.URLField(allow_null=True, help_text="The next page, or null on the last."),
        "results": row(many=True),
    }
    return type(f"{row.__name__}Page", (serializers.Serializer,), fields)


def page(
    request: Request, rows: QuerySet[Any], limit: int, after: int, by: str = "pk", **filters: Any
) -> dict[str, Any]:
    found = list(rows.filter(**{f"{by}__gt": after}, **filters).order_by(by)[: limit + 1])
    if len(found) <= limit:
        return {"next": None, "results": found}
    url = replace_query_param(request.build_absolute_uri(), "after", getattr(found[limit - 1], by))
    return {"next": url, "results": found[:limit]}
