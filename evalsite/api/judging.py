"""An evaluator's calls. They take the token in the evaluator's link, not a personal one."""

# assessments.judging.api serves these without DRF, for speed. The views here only describe them.

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.viewsets import ViewSet

from assessments.judging.schema import CampaignState
from assessments.protocols.pairwise.schema import Answer, Context, Progress, Stored

from .errors import Error

SCHEME = "evaluatorToken"
SECURITY = {"type": "http", "scheme": "bearer", "description": "The last part of /judge/<token>/."}


def described(name: str, summary: str, returns: Any, body: Any = None) -> Any:
    security: Any = [{SCHEME: []}]
    return extend_schema(
        operation_id=name,
        summary=summary,
        description="",
        tags=["Judging"],
        auth=security,
        request=body and {"application/json": body},
        responses={200: returns, "4XX": OpenApiResponse(Error, "The call was refused.")},
    )(lambda *args, **kwargs: None)


class Judging(ViewSet):
    next = described("get_next_pairs", "Reserve the next pairs.", Progress)
    answer = described(
        "answer_pair", "Judge, correct or skip a pair. Repeating it is harmless.", Progress, Answer
    )
    state = described("get_state", "Read the campaign's state, reserving nothing.", CampaignState)
    stored = described("get_stored_answer", "Read a pair's answer.", Stored)
    context = described("get_context", "Read the segments around a pair.", Context)


DESCRIBED = [
    path("judging/", Judging.as_view({"get": "next"})),
    path("judging/<int:pk>/", Judging.as_view({"put": "answer"})),
    path("judging/state/", Judging.as_view({"get": "state"})),
    path("judging/<int:pk>/stored/", Judging.as_view({"get": "stored"})),
    path("judging/<int:pk>/context/", Judging.as_view({"get": "context"})),
]
