"""An evaluator's calls. They take the token in the evaluator's link, not a personal one."""

# assessments.judging.api serves these without DRF, for speed. The views here only describe them.

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.views import APIView

from assessments.judging.answers import MAX_TEXT
from assessments.models import Campaign
from assessments.models.judgments import CHOICES

from .errors import Error
from .routing import JSON, tag

SCHEME = "evaluatorToken"
SECURITY = {"type": "http", "scheme": "bearer", "description": "The last part of /judge/<token>/."}


class Practice(serializers.Serializer):
    answer = serializers.ChoiceField([*CHOICES])
    why = serializers.CharField()


class Texts(serializers.Serializer):
    left = serializers.CharField()
    right = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return {"source": serializers.CharField(), **super().get_fields()}


class Pair(Texts):
    id = serializers.IntegerField()
    reference = serializers.CharField(required=False)
    practice = Practice(required=False)


class Completion(serializers.Serializer):
    code = serializers.CharField()
    url = serializers.CharField()


class Progress(serializers.Serializer):
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    state = serializers.ChoiceField(Campaign.State.choices)
    pairs = Pair(many=True, help_text="The next few, reserved for this evaluator. Empty when none is left.")
    completion = Completion(required=False)
    late = serializers.IntegerField(
        required=False,
        help_text="In a closed campaign, how many of `done` are verdicts that came too late to count.",
    )


class State(serializers.Serializer):
    state = serializers.ChoiceField(Campaign.State.choices)


class Content(serializers.Serializer):
    choice = serializers.CharField(help_text="left, tied or right. Empty for a skip.")
    skip = serializers.CharField()
    comment = serializers.CharField()
    reasons = serializers.ListField(child=serializers.CharField())


class Stored(serializers.Serializer):
    stored = Content(allow_null=True, help_text="The answer that the site has for this pair.")


class Recorded(Progress, Stored):
    overtaken = serializers.BooleanField(required=False, help_text="An earlier answer was kept in its place.")


class Answer(serializers.Serializer):
    choice = serializers.ChoiceField([*CHOICES], required=False)
    skip = serializers.CharField(
        required=False, max_length=MAX_TEXT, help_text="A reason, in place of a choice."
    )
    comment = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT)
    reasons = serializers.ListField(child=serializers.CharField(max_length=MAX_TEXT), required=False)
    seconds = serializers.FloatField(required=False, min_value=0, help_text="The time taken.")
    correction = serializers.BooleanField(
        required=False, help_text="With false, an answer that the pair already has is kept."
    )
    only = serializers.CharField(
        required=False, help_text='"choice" or "notes" corrects that part, and keeps the other as stored.'
    )


class Context(serializers.Serializer):
    before = Texts(many=True)
    after = Texts(many=True)


def _view(method: str, name: str, summary: str, returns: Any, body: Any = None) -> Any:
    security: Any = [{SCHEME: []}]
    describe = extend_schema(
        operation_id=name,
        summary=summary,
        description="",
        tags=[tag(__name__)],
        auth=security,
        request=body and {JSON: body},
        responses={200: returns, "4XX": OpenApiResponse(Error, "The call was refused.")},
    )
    view: Any = type("Described", (APIView,), {method: describe(lambda *args, **kwargs: None)})
    return view.as_view()


DESCRIBED = [
    path("judging/", _view("get", "get_next_pairs", "Reserve the next pairs.", Progress)),
    path(
        "judging/<int:pk>/",
        _view(
            "put", "answer_pair", "Judge, correct or skip a pair. Repeating it is harmless.", Recorded, Answer
        ),
    ),
    path("judging/state/", _view("get", "get_state", "Read the campaign's state, reserving nothing.", State)),
    path("judging/<int:pk>/stored/", _view("get", "get_stored_answer", "Read a pair's answer.", Stored)),
    path(
        "judging/<int:pk>/context/", _view("get", "get_context", "Read the segments around a pair.", Context)
    ),
]
