"""From an engine's stored answers to a test set's scores, which then behave like imported ones."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db import transaction

from assessments.analysis.weights import Span
from assessments.bulk import batches
from assessments.errors import InputError
from assessments.models import Translation
from metrics.models import CustomMetric, MarkedLine, Score
from metrics.runs.custom import check_may_change, locked_plan, store_columns, stored_columns
from metrics.runs.plan import Plan
from metrics.scoring.arrays import Floats
from metrics.scoring.registry import check_new_name

from .engines.base import Engine
from .inputs import Scope


def signature(plan: Plan, engine: Engine) -> str:
    return f"nrefs:{len(plan.references) if engine.uses_references else 0}|{engine.signature}"


def check_may_publish(plan: Plan, key: str, engine: Engine, user: Any) -> bool:
    """Whether scores from other settings would be lost, since one name never mixes two."""
    own = plan.added.get(key)
    if not (own and own.signature):
        try:
            check_new_name(key, plan.metrics)
        except InputError:
            raise InputError(
                f"'{plan.test_set}' has another metric called {key}. Delete it on the Metrics tab first."
            ) from None
        return False
    if own.signature == signature(plan, engine) or not any(metric == key for _, metric in plan.scores):
        return False
    check_may_change(user, [other for other in plan.custom if key in plan.metrics[other.key].leaves])
    return True


def publish(key: str, scope: Scope, user: Any) -> bool:
    """Whether any line of the scope has a score."""
    scored = False
    for system in scope.systems:
        # The texts are read without a lock, which would hold up verdicts, so they may change meanwhile.
        while texts := _revisions(system):
            column, spans = _answers(replace(scope, systems=[system]))
            if np.isnan(column).all():
                break
            with transaction.atomic():
                plan = locked_plan(scope.test_set)
                if _revisions(system) == texts:
                    _store(plan, _own_metric(plan, key, scope.engine, user), system, column, spans)
                    scored = True
                    break
    return scored


def _revisions(system: Translation) -> list[tuple[int, int]]:
    """Of it and the references. None once it is gone."""
    own = Translation.objects.filter(pk=system.pk, test_set__ready=True)
    return list((own | system.test_set.references).values_list("pk", "revision")) if own.exists() else []


def _answers(scope: Scope) -> tuple[Floats, dict[int, list[Span]]]:
    column, spans = np.full(scope.test_set.segment_count, np.nan), {}
    for line in scope.lines():
        if line.answer:
            column[line.number - 1], spans[line.number] = line.answer
    return column, spans


def _own_metric(plan: Plan, key: str, engine: Engine, user: Any) -> CustomMetric:
    check_may_publish(plan, key, engine, user)
    metric = plan.added.get(key) or CustomMetric(test_set=plan.test_set, key=key, owner=user)
    if metric.signature != signature(plan, engine):
        Score.objects.filter(system__test_set=plan.test_set, metric=key).only("pk").delete()
        metric.signature, metric.description = signature(plan, engine), engine.description
        metric.higher_is_better, metric.uses_references = engine.higher_is_better, engine.uses_references
        metric.save()
    return metric


def _store(
    plan: Plan, metric: CustomMetric, system: Translation, new: Floats, spans: dict[int, list[Span]]
) -> None:
    """Segments outside the run's scope keep the scores that they had."""
    plan, marked = Plan(plan.test_set), MarkedLine.objects.filter(metric=metric, translation=system)
    (name,) = (one.name for one in plan.systems if one == system)
    old = stored_columns(plan, metric.key, [name]).get(name)
    if old is None:
        marked.delete()
    elif np.array_equal(new := np.where(np.isnan(new), old, new), old, equal_nan=True):
        return
    for numbers in batches(spans):
        marked.filter(number__in=numbers).delete()
        MarkedLine.objects.bulk_create(
            MarkedLine(metric=metric, translation=system, number=number, spans=spans[number])
            for number in numbers
            if spans[number]
        )
    store_columns(plan, metric.key, {name: new})
