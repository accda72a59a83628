"""The metrics that a site cannot compute again: combinations, and scores that were imported or learned."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from django.db.models.functions import Length

from assessments.errors import InputError
from assessments.formats.tables.grid import shorten
from assessments.models import TestSet, Translation
from metrics.models import CustomMetric, MarkedLine
from metrics.runs.custom import restore_metric, restore_scores
from metrics.runs.plan import Plan
from metrics.runs.scores import scores_of

from . import layout
from .paging import PAGE, Member, Row, paged
from .reading import Archive


def metric_members(plan: Plan) -> Iterator[Member]:
    for number, metric in enumerate(plan.custom, 1):
        # Scores against references that have since changed are no longer shown, so they stay behind.
        systems = [system for system in plan.systems if (system.name, metric.key) in plan.scores]
        if not metric.parts:
            yield layout.SCORES.format(number), _scores(plan, metric, systems)
        if metric.signature:
            yield layout.ERRORS.format(number), _errors(metric, systems)


def _scores(plan: Plan, metric: CustomMetric, systems: list[Translation]) -> Iterator[Row]:
    for system in systems:
        found = scores_of(plan, [system.name], [metric.key])
        if (system.name, metric.key) not in found.statistics:
            raise InputError(f"The scores of {metric.key} changed during the export. Export it again.")
        scores = found.segments(system.name, metric.key).tolist()
        yield {"system": system.name, "scores": [None if math.isnan(x) else x for x in scores]}


def _errors(metric: CustomMetric, systems: list[Translation]) -> Iterator[Row]:
    for system in systems:
        for row in paged(metric.marked_lines.filter(translation=system), "number", ["number", "spans"]):
            yield {"system": system.name, "segment": row["number"], "spans": row["spans"]}


def store_metrics(archive: Archive, study: layout.Study, test_set: TestSet) -> None:
    for number, described in enumerate(study.metrics, 1):
        archive.member = layout.MANIFEST
        metric = restore_metric(CustomMetric(test_set=test_set, **described.model_dump()))
        if not metric.parts:
            seen = set()
            for row in archive.records(layout.SCORES.format(number), layout.Scores):
                if row.system in seen:
                    raise InputError(f"the scores of “{shorten(row.system)}” come twice.")
                seen.add(row.system)
                restore_scores(test_set, metric.key, {row.system: row.scores}, metric.higher_is_better)
        if metric.signature:
            lines = _marked_lines(archive.records(layout.ERRORS.format(number), layout.Errors), metric)
            while batch := list(islice(lines, PAGE)):
                MarkedLine.objects.bulk_create(batch)


def _marked_lines(rows: Iterator[layout.Errors], metric: CustomMetric) -> Iterator[MarkedLine]:
    test_set = metric.test_set
    scored = {system.name: system for system in test_set.systems.filter(scores__metric=metric.key)}
    sources = dict(test_set.segments.values_list("number", Length("source")))
    lengths = lru_cache(1)(lambda system: dict(system.lines.values_list("number", Length("text"))))
    for row in rows:
        if not (system := scored.get(row.system)):
            raise InputError(f"{metric.key} has no scores for a system called “{shorten(row.system)}”.")
        if row.segment not in lengths(system):
            raise InputError(f"the test set has no text for segment {row.segment}.")
        for span in row.spans:
            if span.get("end", 0) > (sources if "side" in span else lengths(system))[row.segment]:
                raise InputError("an error lies beyond the end of its text.")
        yield MarkedLine(metric=metric, translation=system, number=row.segment, spans=row.spans)
