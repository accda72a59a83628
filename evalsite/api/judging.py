"""An evaluator's calls. They take the token in the evaluator's link, not a personal one."""

# assessments.judging.api serves these without DRF, for speed. The views here only describe them.

from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.decorators import api_view
from rest_framework.response import Response

from assessments import protocols
from assessments.judging.schema import CampaignState
from assessments.models.campaigns import PROTOCOLS

from .describing import REFUSED

SCHEME = "evaluatorToken"
SECURITY = {"type": "http", "scheme": "bearer", "description": "The last part of /judge/<token>/."}
COMPONENTS: dict[str, Any] = {}  # The schemas that `of_any_protocol` refers to.


def of_any_protocol(part: str) -> dict[str, Any]:
    """Protocols name their classes alike, so those of all but the first get the protocol's name in front."""
    shapes = []
    kinds = {type(protocol): protocol for protocol in map(protocols.named, PROTOCOLS)}
    for place, (kind, protocol) in enumerate(kinds.items()):
        model: type[BaseModel] = getattr(protocol, part)
        prefix = kind.__name__ if place else ""
        address = f"#/components/schemas/{prefix}{{model}}"
        schema = model.model_json_schema(ref_template=address, mode="serialization")
        named = schema.pop("$defs", {}) | {model.__name__: schema}
        COMPONENTS.update({prefix + name: each | {"title": prefix + name} for name, each in named.items()})
        shapes.append({"$ref": address.format(model=model.__name__)})
    return {"anyOf": shapes}


def described(method: str, route: str, name: str, summary: str, returns: Any, body: Any = None) -> URLPattern:
    security: Any = [{SCHEME: []}]
    describe = extend_schema(
        operation_id=name,
        summary=summary,
        description="",
        tags=["Judging"],
        auth=security,
        request=body and {"application/json": body},
        responses={200: returns, "4XX": REFUSED},
    )
    return path(f"judging/{route}", describe(api_view([method])(lambda request: Response())))


Answer, Context, Progress, Stored = map(of_any_protocol, ("answer", "context", "progress", "stored"))
ANSWERING = "Judge, correct or skip a pair or a rating task. Repeating it is harmless."
DESCRIBED = [
    described("GET", "", "get_next_pairs", "Reserve the next pairs or rating tasks.", Progress),
    described("PUT", "<int:pk>/", "answer_pair", ANSWERING, Progress, Answer),
    described("GET", "state/", "get_state", "Read the campaign's state, reserving nothing.", CampaignState),
    described("GET", "<int:pk>/stored/", "get_stored_answer", "Read its stored answer.", Stored),
    described("GET", "<int:pk>/context/", "get_context", "Read the segments around it.", Context),
]
