"""The places that the checks flag, and the errors that an LLM judge saw."""

from typing import Any

import numpy as np
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access
from assessments.errors import InvalidFields
from assessments.models import Translation
from assessments.texts.searching import texts_at
from metrics.results.flags import ANY, FILTERS, Flags
from metrics.results.model_errors import model_errors
from metrics.runs.plan import Plan
from metrics.runs.scores import current_plan
from metrics.scoring.arrays import Ints
from metrics.scoring.checks import Checks

from ..bodies import PageQuery, named
from ..errors import ApiError
from ..viewsets import Operation, ViewSet


class ModelErrorsSerializer(serializers.Serializer):
    """Model-labelled: no person marked these, and none of the people's figures counts them."""

    metric = serializers.CharField()
    score = serializers.FloatField()
    spans = serializers.ListField(child=serializers.DictField(), help_text="As in a rating.")


class LineSerializer(serializers.Serializer):
    segment = serializers.IntegerField()
    source_text = serializers.CharField()
    text = serializers.CharField()


class JudgedLineSerializer(LineSerializer):
    model_errors = ModelErrorsSerializer(many=True)


class PlaceSerializer(serializers.Serializer):
    start = serializers.IntegerField(help_text="Counts code points from 0.")
    end = serializers.IntegerField(help_text="Exclusive.")
    words = serializers.CharField()


class FlagSerializer(serializers.Serializer):
    check = serializers.CharField(source="check.key")
    reason = serializers.CharField()
    in_source = PlaceSerializer(many=True)
    in_translation = PlaceSerializer(many=True, help_text="A fault of the whole text has no places.")


class FlaggedLineSerializer(LineSerializer):
    flags = FlagSerializer(many=True, help_text="Every check that it fails.")


class LinesQuery(PageQuery):
    system = serializers.CharField()
    domain = serializers.CharField(default="", trim_whitespace=False)


class FlagsQuery(LinesQuery):
    check = serializers.ChoiceField([*FILTERS], default=ANY)


class MarkViewSet(ViewSet):
    paginator: Any

    @action(detail=True, url_path="flags")
    @Operation(query=FlagsQuery, returns=FlaggedLineSerializer)
    def list_flags(self, request: Request, pk: int) -> Response:
        """List a system's segments that fail a check, with the places. The scores have the counts.

        Until the system has been checked, the answer is 409.
        """
        plan, system = self._system()
        if not (state := plan.state(system.name, Checks.key)).done:
            raise ApiError(409, "not_checked", f"{system} has not been checked. {state.reason}")
        flags = Flags(plan, [system])
        lines = self._lines(system, flags.failing(system.name, self.query["check"]).nonzero()[0] + 1)
        found = (_line(n, *own, flags=flags.of(system.name, n, *own)) for (_, n), own in lines.items())
        return self.reply(list(found))

    @action(detail=True, url_path="model-errors")
    @Operation(query=LinesQuery, returns=JudgedLineSerializer)
    def list_model_errors(self, request: Request, pk: int) -> Response:
        """List a system's segments in which an LLM judge saw errors. They are model-labelled."""
        plan, system = self._system()
        current = [key for key in plan.added if (system.name, key) in plan.scores]
        marked = system.marked_lines.filter(metric__key__in=current)
        lines = self._lines(system, np.unique([*marked.values_list("number", flat=True)]))
        found = model_errors(plan, lines)
        return self.reply([_line(at[1], *lines[at], model_errors=found[at]) for at in lines if found[at]])

    def _system(self) -> tuple[Plan, Translation]:
        plan = current_plan(self.find(access.visible_test_sets))
        return plan, named([self.query["system"]], plan.test_set.systems, "system")[0]

    def _lines(self, system: Translation, numbers: Ints) -> dict[tuple[int, int], tuple[str, str]]:
        """The source and the translation of those on the page that the query asks for."""
        segments, limit = system.test_set.segments, self.query["limit"]
        if domain := self.query["domain"]:
            if not (within := [*segments.filter(domain=domain).values_list("number", flat=True)]):
                raise InvalidFields({"domain": "The test set has no such domain."})
            numbers = np.intersect1d(numbers, within)
        rest = numbers[numbers > self.query["after"]]
        page = rest[:limit].tolist()
        if len(rest) > limit:
            self.paginator.continue_after(self.request, page[-1])
        texts = texts_at([system], page)
        sources = segments.filter(number__in=page).order_by("number").values_list("number", "source")
        return {(system.pk, n): (source, texts[system.pk, n]) for n, source in sources}


def _line(number: int, source: str, text: str, **marks: Any) -> dict[str, Any]:
    return {"segment": number, "source_text": source, "text": text, **marks}
