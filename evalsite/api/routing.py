"""`@call` makes an API call of a function. One declaration checks the input, shapes the output and
writes the schema, so that the three cannot drift apart."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.cache import never_cache
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from .bodies import Input
from .errors import Error

JSON, FORM = "application/json", "multipart/form-data"
Function = Callable[..., Any]

_calls: dict[str, dict[str, Function]] = defaultdict(dict)


def call(
    method: str,
    route: str,
    *,
    query: type[Input] = Input,
    json: type[Input] | None = None,
    form: type[Input] | None = None,
    returns: type[BaseSerializer] | None = None,
    status: int | Sequence[int] = 200,
    downloads: Sequence[str] = (),
    may_wait: bool = False,
    admin: bool = False,
) -> Callable[[Function], Function]:
    """The function gets the request, then the route's, the query's and the body's values by name.

    It returns what `returns` serializes, or a response of its own. With neither that nor the media
    types that it `downloads`, the answer is 204. One that `may_wait` returns None to answer 202.
    """
    bodies = {media: body for media, body in ((JSON, json), (FORM, form)) if body}
    statuses = [status] if isinstance(status, int) else status
    responses: dict[Any, Any] = {
        (200, media.partition(";")[0]): OpenApiTypes.OBJECT if media == JSON else OpenApiTypes.BINARY
        for media in downloads
    }
    if returns:
        responses |= {(code, JSON): returns for code in statuses}
    if may_wait:
        responses[202] = OpenApiResponse(description="It is being computed. Ask again in a moment.")

    def register(function: Function) -> Function:
        summary, _, details = (function.__doc__ or "").partition("\n\n")

        @extend_schema(
            operation_id=function.__name__,
            summary=summary + (" Admins only." if admin else ""),
            description=re.sub(r"\n +", "\n", details).strip(),
            tags=[tag(function.__module__)],
            parameters=[] if query is Input else [query],
            request=bodies or None,
            responses={**(responses or {204: None}), "4XX": OpenApiResponse(Error, "The call was refused.")},
        )
        def handler(view: APIView, request: Request, **arguments: Any) -> HttpResponseBase:
            if admin and not request.user.is_staff:
                raise PermissionDenied("Only an admin can do this.")
            given = _valid(query, request.query_params) | _body(request, bodies)
            result = function(request, **arguments, **given)
            if may_wait and result is None:
                return Response(status=202, headers={"Retry-After": "2"})
            if isinstance(result, HttpResponseBase):
                return result
            return Response(returns(result).data, statuses[0]) if returns else Response(status=204)

        _calls[route][method.lower()] = handler
        return function

    return register


def tag(module: str) -> str:
    return module.rpartition(".")[2].replace("_", " ").capitalize()


def urls() -> list[URLPattern]:
    patterns = []
    for route, handlers in _calls.items():
        view: Any = type("Calls", (APIView,), handlers)
        name = "api_" + "_".join(re.findall(r"[a-z]+", re.sub(r"<.*?>", "one", route)))
        patterns.append(path(route, login_not_required(never_cache(view.as_view())), name=name))
    return patterns


def _body(request: Request, bodies: Mapping[str, type[Input]]) -> dict[str, Any]:
    if not bodies:
        return {}
    media = request.content_type.partition(";")[0].strip().lower() or next(iter(bodies))
    if media not in bodies:
        raise UnsupportedMediaType(media, f"Send this call's body as {' or '.join(bodies)}.")
    return _valid(bodies[media], request.data)


def _valid(shape: type[Input], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
