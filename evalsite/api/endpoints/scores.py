"""Automatic scores, and the metrics that a lead adds. Ask until the worker has completed them."""

import math
from dataclasses import asdict
from typing import Any

from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access
from assessments.errors import InputError
from metrics.results.leaderboard import Result, leaderboard
from metrics.runs import computing, custom
from metrics.runs.scores import current_plan, scores_of
from metrics.scoring.table import WORST_FIRST

from ..bodies import NAMES_IN_QUERY, Input, named, names_field
from ..errors import ApiError
from ..viewsets import Operation, ViewSet


def _number(**options: Any) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, **options)


def _interval(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, **options)


def _unit(**options: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField(["document", "segment"], allow_null=True, **options)


def _few_documents() -> serializers.IntegerField:
    return serializers.IntegerField(
        allow_null=True,
        help_text="With 2 to 9 documents, their number, since the result holds for these only. Otherwise 0.",
    )


class StatusSerializer(serializers.Serializer):
    status = serializers.ChoiceField(WORST_FIRST)
    reason = serializers.CharField(help_text="Why it is not done, or why one that is done has gaps.")


class ScoreSerializer(StatusSerializer):
    score = _number()
    interval = _interval(help_text="95%.")
    difference = _number(help_text="This score minus the baseline's, on the segments that both have.")
    shared_segments = serializers.IntegerField(allow_null=True, help_text="How many those are.")
    difference_interval = _interval()
    p = _number()
    adjusted_p = _number(help_text="By Holm's method, over the systems.")
    verdict = serializers.ChoiceField(["better", "worse"], allow_null=True, help_text="Where significant.")
    unit = _unit(help_text="What the comparison resamples, or without one the interval.")
    holds_for_documents = _few_documents()
    segments = serializers.IntegerField(help_text="How many have a score.")
    details = serializers.DictField(
        help_text="BLEU's precisions, brevity penalty and lengths. For checks, the `counts` by check."
    )


class ScoresSerializer(serializers.Serializer):
    complete = serializers.BooleanField(help_text="None of these scores is still pending.")
    baseline = serializers.CharField()
    unit = _unit(help_text="What intervals and tests resample. A score with gaps may have another.")
    holds_for_documents = _few_documents()
    segments = serializers.IntegerField(help_text="How many there are. A score may rest on fewer.")
    domains = names_field()
    systems = serializers.DictField(
        child=serializers.DictField(child=ScoreSerializer()), help_text="By name, then metric."
    )
    warnings = serializers.DictField(child=serializers.CharField(), help_text="By metric.")


class ScoresQuery(Input):
    baseline = serializers.CharField(
        default="", trim_whitespace=False, help_text="The first system by default."
    )
    domain = serializers.CharField(default="", trim_whitespace=False)
    system = names_field(NAMES_IN_QUERY, default=list, help_text="Only these systems.")
    metric = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), default=list, help_text="Only these metrics."
    )


class SegmentScoresSerializer(StatusSerializer):
    scores = serializers.ListField(child=_number(), help_text="One for each segment, in order.")


class SegmentScoresQuery(Input):
    system = serializers.CharField()
    metric = serializers.CharField(trim_whitespace=False)


class MetricSerializer(serializers.Serializer):
    key = serializers.CharField()
    description = serializers.CharField()
    higher_is_better = serializers.BooleanField()
    signature = serializers.CharField()
    parts: Any = serializers.SerializerMethodField(help_text="Of a combination.")
    weights = serializers.ListField(child=serializers.FloatField(), help_text="One for each part.")

    def get_parts(self, metric: Any) -> list[str]:
        return [part.key for part in metric.parts]


class ImportedMetricSerializer(MetricSerializer):
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="How a file was read, if not plainly."
    )


class Combination(Input):
    name = serializers.CharField(max_length=100)
    parts = names_field(help_text="The keys of the metrics to average.")
    weights = serializers.ListField(
        child=serializers.FloatField(),
        default=list,
        help_text="One for each part, of either sign. Without them, it is the plain mean.",
    )


class Outside(Input):
    name = serializers.CharField(max_length=100, help_text="Use it again to add or replace systems' scores.")
    replace = serializers.BooleanField(default=False, help_text="Agree to lose scores that it had.")


class OutsideLists(Outside):
    higher_is_better = serializers.BooleanField(default=True)
    scores = serializers.DictField(
        child=serializers.ListField(child=_number()), help_text="By system, a score or null for each segment."
    )


class OutsideFile(Outside):
    file = serializers.FileField(help_text="What COMET or MetricX writes, a .seg.score file, or a table.")
    higher_is_better = serializers.BooleanField(
        required=False, help_text="By default true, but not for MetricX."
    )
    encoding = serializers.CharField(max_length=40, default="", help_text="Of the file, if it is unusual.")


class ScoreViewSet(ViewSet):
    @action(detail=True, url_path="scores")
    @Operation(query=ScoresQuery, returns=ScoresSerializer)
    def get_scores(self, request: Request, pk: int) -> Response:
        """Read each system's scores, with paired tests against a baseline."""
        test_set, query = self.find(access.visible_test_sets), self.query
        board = leaderboard(test_set, baseline=query["baseline"], domain=query["domain"])
        named(query["system"], test_set.systems, "system")
        keys = [known_metric(key, board.metrics) for key in query["metric"]] or [*board.metrics]
        names = query["system"] or [each.name for each in board.plan.systems]
        # Until the baseline is scored too, there is no comparison with it.
        awaited = [board.cells[key][name] for key in keys for name in [*names, board.baseline] if name]
        warnings = {key: f"{board.coverage(key)} {board.warning(key)}".strip() for key in keys}
        scores = {
            "complete": all(cell.state.status != "pending" for cell in awaited),
            "baseline": board.baseline,
            "unit": board.unit or None,
            "holds_for_documents": board.holds_for_documents,
            "segments": board.segment_count,
            "domains": board.domains,
            "systems": {name: {key: _score(board.cells[key][name]) for key in keys} for name in names},
            "warnings": {key: warning for key, warning in warnings.items() if warning},
        }
        return self.reply(scores)

    @action(detail=True, url_path="scores/segments")
    @Operation(query=SegmentScoresQuery, returns=SegmentScoresSerializer)
    def get_segment_scores(self, request: Request, pk: int) -> Response:
        """Read one system's score for every segment."""
        plan, system = current_plan(self.find(access.visible_test_sets)), self.query["system"]
        named([system], plan.test_set.systems, "system")
        metric = known_metric(self.query["metric"], plan.metrics)
        scores = scores_of(plan, [system], [metric])
        values = [None if math.isnan(x) else x for x in scores.segments(system, metric).tolist()]
        return self.reply({**asdict(scores.state(system, metric)), "scores": values})

    @action(["post"], detail=True, url_path="scores/retry")
    @Operation(status=204)
    def retry_scoring(self, request: Request, pk: int) -> Response:
        """Compute the failed scores again."""
        computing.retry(self.find(access.visible_test_sets))
        return self.reply()

    @action(["post"], detail=True, url_path="combinations")
    @Operation(json=Combination, returns=MetricSerializer, status=201)
    def add_combination(self, request: Request, pk: int) -> Response:
        """Add the plain or weighted mean of some metrics as a new one."""
        test_set, body = self.find(access.visible_test_sets), self.body
        key = custom.save_combination(test_set, body["name"], body["parts"], request.user, body["weights"])
        return self.reply(current_plan(test_set).metrics[key])

    @action(["post"], detail=True, url_path="outside-scores")
    @Operation(json=OutsideLists, form=OutsideFile, returns=ImportedMetricSerializer, status=201)
    def import_scores(self, request: Request, pk: int) -> Response:
        """Import segment scores that were computed elsewhere, as a file or as JSON lists.

        If stored scores would be lost, the answer is 409 and names their systems. Send `replace` to confirm.
        """
        test_set, body, notes = self.find(access.visible_test_sets), self.body, []
        name, higher, replace = body["name"], body.get("higher_is_better"), body["replace"]
        try:
            if "file" in body:
                content = custom.uploaded_file(body["file"], body["encoding"])
                notes = custom.import_scores(test_set, name, content, higher, request.user, replace).notes
            else:
                custom.save_scores(test_set, name, body["scores"], bool(higher), request.user, replace)
        except custom.WouldReplace as question:
            raise ApiError(409, "not_confirmed", f"{question} To confirm, set replace to true.") from None
        return Response({**MetricSerializer(current_plan(test_set).metrics[name]).data, "notes": notes}, 201)


class MetricViewSet(ViewSet):
    lookup_url_kwarg, lookup_value_converter = "key", "str"

    @Operation("list_metrics", returns=MetricSerializer, many=True)
    def list(self, request: Request, pk: int) -> Response:
        """List its metrics with their signatures."""
        return self.reply(current_plan(self.find(access.visible_test_sets)).metrics.values())

    @Operation("delete_metric")
    def destroy(self, request: Request, pk: int, key: str) -> Response:
        """Delete a combination or outside scores: your own, or any on a test set that you own."""
        custom.delete_metric(self.find(access.visible_test_sets), key, request.user)
        return self.reply()


def known_metric(key: str, metrics: dict[str, Any]) -> str:
    # An address that was typed with chrf++ arrives with two spaces.
    for spelling in (key, key.replace(" ", "+")):
        if spelling in metrics:
            return spelling
    raise InputError(f"There is no metric '{key}'. There are: {', '.join(metrics)}.")


def _score(cell: Result) -> dict[str, Any]:
    estimate = vars(cell.estimate) if cell.estimate else {}
    verdict = estimate.get("verdict") or None
    return {
        **vars(cell.state),
        **estimate,
        "verdict": verdict,
        "segments": cell.segments,
        "details": cell.details,
    }
