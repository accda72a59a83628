"""From an engine's stored answers to a test set's scores, which then behave like imported ones."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

from assessments.bulk import batches
from assessments.errors import InputError
from assessments.models import Translation
from metrics.models import CustomMetric, MarkedLine, Score
from metrics.runs.custom import check_may_change, locked_plan, store_columns, stored_columns
from metrics.runs.plan import Plan
from metrics.scoring.arrays import Floats
from metrics.scoring.measuring import describe_gaps
from metrics.scoring.registry import check_new_name

from .engines.base import Engine
from .inputs import Scope

LINES_IN_MEMORY = 200_000
MOST_REASONS = 3
UNASKED = ""  # in the place of a reason


class Column(NamedTuple):
    """What a run has for one system."""

    scores: Floats
    spans: dict[int, str]  # as JSON, for each segment that has a score
    failures: Counter[str]  # by their reason


@dataclass
class Published:
    """How many of the scope's lines have a score, and how many have neither a score nor a problem."""

    scored: int = 0
    unasked: int = 0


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
    if _is_from(own, plan, engine) or not any(metric == key for _, metric in plan.scores):
        return False
    check_may_change(user, [other for other in plan.custom if key in plan.metrics[other.key].leaves])
    return True


def publish(key: str, scope: Scope, user: Any, problems: Mapping[str, str]) -> Published:
    """`problems` says by digest why inputs have none."""
    published, left = Published(), list(scope.systems)
    size = LINES_IN_MEMORY // scope.test_set.segment_count + 1
    while group := left[:size]:
        del left[:size]
        texts = {system: _revisions(system) for system in group}
        columns = _columns(replace(scope, systems=group), problems)
        for system in (one for one in group if texts[one]):
            column = columns[system.pk]
            with transaction.atomic():
                plan = locked_plan(scope.test_set)
                # The texts were read without the lock, which would hold up verdicts.
                if _revisions(system) != texts[system]:
                    left.append(system)
                    continue
                published.scored += len(column.spans)
                published.unasked += column.failures.pop(UNASKED, 0)
                if column.spans:
                    _store(plan, _own_metric(plan, key, scope.engine, user), system, column)
    return published


def _revisions(system: Translation) -> list[tuple[int, int]]:
    """Of it and the references. None once it is gone."""
    own = Translation.objects.filter(pk=system.pk, test_set__ready=True)
    return list((own | system.test_set.references).values_list("pk", "revision")) if own.exists() else []


def _columns(scope: Scope, problems: Mapping[str, str]) -> dict[int, Column]:
    size = scope.test_set.segment_count
    columns = {system.pk: Column(np.full(size, np.nan), {}, Counter()) for system in scope.systems}
    for line in scope.lines():
        scores, spans, failures = columns[line.system]
        if line.answer:
            scores[line.number - 1], spans[line.number] = line.answer
        else:
            failures[problems.get(line.digest, UNASKED)] += 1
    return columns


def _is_from(metric: CustomMetric, plan: Plan, engine: Engine) -> bool:
    """A signature says neither which endpoint answered nor which way is better."""
    said = (metric.signature, metric.engine or engine.identity, metric.higher_is_better)
    return said == (signature(plan, engine), engine.identity, engine.higher_is_better)


def _own_metric(plan: Plan, key: str, engine: Engine, user: Any) -> CustomMetric:
    check_may_publish(plan, key, engine, user)
    metric = plan.added.get(key) or CustomMetric(test_set=plan.test_set, key=key, owner=user)
    if not _is_from(metric, plan, engine):
        Score.objects.filter(system__test_set=plan.test_set, metric=key).only("pk").delete()
    metric.signature, metric.engine = signature(plan, engine), engine.identity
    metric.description = engine.description
    metric.higher_is_better, metric.uses_references = engine.higher_is_better, engine.uses_references
    metric.save()
    return metric


def _store(plan: Plan, metric: CustomMetric, system: Translation, column: Column) -> None:
    """Segments outside the run's scope keep the scores that they had."""
    new, spans, failures = column
    gaps = " ".join(describe_gaps(some, why) for why, some in failures.most_common(MOST_REASONS))
    plan, marked = Plan(plan.test_set), MarkedLine.objects.filter(metric=metric, translation=system)
    (name,) = (one.name for one in plan.systems if one == system)
    old = stored_columns(plan, metric.key, [name]).get(name)
    if old is None:
        marked.delete()
    elif np.array_equal(new := np.where(np.isnan(new), old, new), old, equal_nan=True) and not gaps:
        return
    for numbers in batches(spans):
        marked.filter(number__in=numbers).delete()
        MarkedLine.objects.bulk_create(
            MarkedLine(metric=metric, translation=system, number=number, spans=errors)
            for number in numbers
            if (errors := json.loads(spans[number]))
        )
    store_columns(plan, metric.key, {name: new}, gaps)
