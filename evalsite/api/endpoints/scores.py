"""Automatic scores, and the metrics that a lead adds. Ask until the worker has completed them."""

import math
from dataclasses import asdict
from typing import Any

from django.core.files import File as Stream
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessments.errors import InputError
from assessments.models import TestSet
from metrics.results.leaderboard import Cell, leaderboard
from metrics.runs import computing, custom
from metrics.runs.scores import current_plan, scores_of
from metrics.scoring.table import WORST_FIRST

from ..bodies import NAMES_IN_QUERY, Input, named, names_field
from ..errors import ApiError
from ..paging import page_of
from ..routing import call
from . import test_sets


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


class Status(serializers.Serializer):
    status = serializers.ChoiceField(WORST_FIRST)
    reason = serializers.CharField(help_text="Why it is not done.")


class Score(Status):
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
    details = serializers.DictField(help_text="BLEU's precisions, brevity penalty and lengths.")


class Scores(serializers.Serializer):
    complete = serializers.BooleanField(help_text="None of these scores is still pending.")
    baseline = serializers.CharField()
    unit = _unit(help_text="What intervals and tests resample. A score with gaps may have another.")
    holds_for_documents = _few_documents()
    domains = names_field()
    systems = serializers.DictField(
        child=serializers.DictField(child=Score()), help_text="By name, then metric."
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


class SegmentScores(Status):
    scores = serializers.ListField(child=_number(), help_text="One for each segment, in order.")


class SegmentScoresQuery(Input):
    system = serializers.CharField()
    metric = serializers.CharField(trim_whitespace=False)


class Metric(serializers.Serializer):
    key = serializers.CharField()
    description = serializers.CharField()
    higher_is_better = serializers.BooleanField()
    signature = serializers.CharField()
    parts: Any = serializers.SerializerMethodField(help_text="Of a combination.")
    weights = serializers.ListField(child=serializers.FloatField(), help_text="One for each part.")

    def get_parts(self, metric: Any) -> list[str]:
        return [part.key for part in metric.parts]


class ImportedMetric(Metric):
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


@call("GET", "test-sets/<int:pk>/scores/", query=ScoresQuery, returns=Scores)
def get_scores(request: Request, pk: int, system: list[str], metric: list[str], **view: str) -> Any:
    """Read each system's scores, with paired tests against a baseline."""
    test_set = test_sets.visible(request, pk)
    board = leaderboard(test_set, **view)
    named(system, test_set.systems, "system")
    keys = [_known(key, board.metrics) for key in metric] or [*board.metrics]
    names = system or [each.name for each in board.plan.systems]
    systems = {name: {key: _score(board.cells[key][name]) for key in keys} for name in names}
    # Until the baseline is scored too, there is no comparison with it.
    awaited = [board.cells[key][name] for key in keys for name in [*names, board.baseline] if name]
    return {
        "complete": all(cell.state.status != "pending" for cell in awaited),
        "baseline": board.baseline,
        "unit": board.unit or None,
        "holds_for_documents": board.holds_for_documents,
        "domains": board.domains,
        "systems": systems,
        "warnings": {key: warning for key in keys if (warning := board.warning(key))},
    }


@call("GET", "test-sets/<int:pk>/scores/segments/", query=SegmentScoresQuery, returns=SegmentScores)
def get_segment_scores(request: Request, pk: int, system: str, metric: str) -> Any:
    """Read one system's score for every segment."""
    plan = current_plan(test_sets.visible(request, pk))
    named([system], plan.test_set.systems, "system")
    metric = _known(metric, plan.metrics)
    scores = scores_of(plan, [system], [metric])
    values = scores.segments(system, metric).tolist()
    return {**asdict(scores.state(system, metric)), "scores": [None if math.isnan(x) else x for x in values]}


@call("POST", "test-sets/<int:pk>/scores/retry/")
def retry_scoring(request: Request, pk: int) -> None:
    """Compute the failed scores again."""
    computing.retry(test_sets.visible(request, pk))


@call("GET", "test-sets/<int:pk>/metrics/", returns=page_of(Metric))
def list_metrics(request: Request, pk: int) -> Any:
    """List its metrics with their signatures."""
    return {"next": None, "results": current_plan(test_sets.visible(request, pk)).metrics.values()}


@call("POST", "test-sets/<int:pk>/combinations/", json=Combination, returns=Metric, status=201)
def add_combination(request: Request, pk: int, name: str, parts: list[str], weights: list[float]) -> Any:
    """Add the plain or weighted mean of some metrics as a new one."""
    test_set = test_sets.visible(request, pk)
    return _metric(test_set, custom.save_combination(test_set, name, parts, request.user, weights))


@call(
    "POST",
    "test-sets/<int:pk>/outside-scores/",
    json=OutsideLists,
    form=OutsideFile,
    returns=ImportedMetric,
    status=201,
)
def import_scores(
    request: Request,
    pk: int,
    name: str,
    replace: bool,
    higher_is_better: bool | None = None,
    file: Stream | None = None,
    encoding: str = "",
    scores: Any = None,
) -> Any:
    """Import segment scores that were computed elsewhere, as a file or as JSON lists.

    If stored scores would be lost, the answer is 409 and names their systems. Send `replace` to confirm.
    """
    test_set, notes = test_sets.visible(request, pk), []
    try:
        if file:
            content = custom.uploaded_file(file, encoding)
            notes = custom.import_scores(
                test_set, name, content, higher_is_better, request.user, replace
            ).notes
        else:
            custom.save_scores(test_set, name, scores, bool(higher_is_better), request.user, replace)
    except custom.WouldReplace as question:
        raise ApiError(409, "not_confirmed", f"{question} To confirm, set replace to true.") from None
    return Response({**Metric(_metric(test_set, name)).data, "notes": notes}, 201)


@call("DELETE", "test-sets/<int:pk>/metrics/<str:key>/")
def delete_metric(request: Request, pk: int, key: str) -> None:
    """Delete a combination or outside scores: your own, or any on a test set that you own."""
    custom.delete_metric(test_sets.visible(request, pk), key, request.user)


def _metric(test_set: TestSet, key: str) -> Any:
    return current_plan(test_set).metrics[key]


def _known(key: str, metrics: dict[str, Any]) -> str:
    # An address that was typed with chrf++ arrives with two spaces.
    for spelling in (key, key.replace(" ", "+")):
        if spelling in metrics:
            return spelling
    raise InputError(f"There is no metric '{key}'. There are: {', '.join(metrics)}.")


def _score(cell: Cell) -> dict[str, Any]:
    estimate = vars(cell.estimate) if cell.estimate else {}
    verdict = estimate.get("verdict") or None
    return {
        **vars(cell.state),
        **estimate,
        "verdict": verdict,
        "segments": cell.segments,
        "details": cell.details,
    }
