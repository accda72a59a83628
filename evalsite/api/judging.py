"""An evaluator's calls. They take the token in the evaluator's link, not a personal one."""

# assessments.judging.api serves these without DRF, for speed. The views here only describe them.

from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import api_view
from rest_framework.response import Response

from assessments.judging.schema import CampaignState
from assessments.protocols.pairwise.schema import Answer, Context, Progress, Stored

from .errors import Error

SCHEME = "evaluatorToken"
SECURITY = {"type": "http", "scheme": "bearer", "description": "The last part of /judge/<token>/."}


def described(method: str, route: str, name: str, summary: str, returns: Any, body: Any = None) -> URLPattern:
    security: Any = [{SCHEME: []}]
    describe = extend_schema(
        operation_id=name,
        summary=summary,
        description="",
        tags=["Judging"],
        auth=security,
        request=body and {"application/json": body},
        responses={200: returns, "4XX": OpenApiResponse(Error, "The call was refused.")},
    )
    return path(f"judging/{route}", describe(api_view([method])(lambda request: Response())))


ANSWERING = "Judge, correct or skip a pair. Repeating it is harmless."
DESCRIBED = [
    described("GET", "", "get_next_pairs", "Reserve the next pairs.", Progress),
    described("PUT", "<int:pk>/", "answer_pair", ANSWERING, Progress, Answer),
    described("GET", "state/", "get_state", "Read the campaign's state, reserving nothing.", CampaignState),
    described("GET", "<int:pk>/stored/", "get_stored_answer", "Read a pair's answer.", Stored),
    described("GET", "<int:pk>/context/", "get_context", "Read the segments around a pair.", Context),
]
