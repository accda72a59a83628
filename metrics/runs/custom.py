"""Metrics that a lead adds to a test set: combinations, and scores computed elsewhere.

`user` is who asks, and owns a metric that they add. Commands and archives have none.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.core.exceptions import PermissionDenied
from django.core.files import File as Stream
from django.db import transaction
from django.db.models import Q, QuerySet

from assessments.access import managed_test_sets
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.scores.reading import read_scores
from assessments.formats.sizes import is_within
from assessments.formats.tables.grid import shorten
from assessments.models import TestSet
from assessments.texts.storing import stored_test_set
from assessments.uploads.processing import AT_ONCE_BYTES, AT_ONCE_CELLS
from metrics.models import CustomMetric, Score
from metrics.scoring.arrays import Floats, to_bytes
from metrics.scoring.base import ImportedMetric
from metrics.scoring.checks import Checks
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import check_combination, check_new_name

from .computing import replace_score, schedule
from .plan import Plan
from .scores import scores_of

DIRECTIONS = {"higher": True, "lower": False}
# Several times what a packed file of real scores holds.
BYTES_PER_BYTE_SENT, CELLS_PER_BYTE_SENT = 50, 5
BySystem = Mapping[str, Sequence[float | None]]


class WouldReplace(InputError):
    """Stored scores would be lost, and nobody has agreed to that yet."""


@transaction.atomic
def save_combination(
    test_set: TestSet, name: str, parts: Sequence[str], user: Any = None, weights: Sequence[float] = ()
) -> str:
    """Define the mean of some metrics, and return its key. Saving it again is harmless."""
    plan, key = locked_plan(test_set), name.strip()
    check_combination(parts, weights, plan.metrics)
    if any(custom.key == key for custom in plan.custom) and plan.metrics[key].is_mean_of(parts, weights):
        return key
    check_new_name(key, plan.metrics)
    weights = [] if set(weights) == {1} else list(weights)
    CustomMetric.objects.create(test_set=test_set, key=key, parts=list(parts), weights=weights, owner=user)
    return key


@dataclass
class ImportedScores:
    key: str
    systems: list[str]
    higher_is_better: bool
    notes: list[str]

    def __str__(self) -> str:
        better = "higher" if self.higher_is_better else "lower"
        return " ".join(
            [f"Imported {self.key} for {', '.join(self.systems)}; {better} is better.", *self.notes]
        )


def uploaded_file(upload: Stream, encoding: str) -> File:
    """A web process reads it, so the work must be in proportion to what was sent."""
    name, sent = str(upload.name), upload.size
    limits.check_size(sent, limits.UPLOAD_BYTES, name)
    file = File(name, upload.read(), encoding=encoding)
    size, cells = AT_ONCE_BYTES + BYTES_PER_BYTE_SENT * sent, AT_ONCE_CELLS + CELLS_PER_BYTE_SENT * sent
    if not is_within([file], size, cells):
        raise InputError(f"{name} unpacks to far more than its size. Send it unpacked.")
    return file


def import_scores(
    test_set: TestSet,
    name: str,
    file: File,
    higher_is_better: bool | None = None,
    user: Any = None,
    replace: bool = False,
) -> ImportedScores:
    """Store a file of segment scores. Unless it is given, their direction goes by the file's format."""
    found = read_scores(file, stored_test_set(test_set), name)
    higher = not found.lower_is_better if higher_is_better is None else higher_is_better
    key = save_scores(test_set, name, found.scores, higher, user, replace)
    return ImportedScores(key, list(found.scores), higher, found.notes)


@transaction.atomic
def save_scores(
    test_set: TestSet,
    name: str,
    scores: BySystem,
    higher_is_better: bool = True,
    user: Any = None,
    replace: bool = False,
) -> str:
    """Store each named system's segment scores. Changing or dropping a stored one takes `replace`."""
    plan = locked_plan(test_set)
    columns = {system: new for system, new in _columns(plan, scores).items() if not np.isnan(new).all()}
    _check_sizes(columns)
    metric = _outside_metric(plan, name, higher_is_better, user)
    key, stored = metric.key, stored_columns(plan, metric.key, columns)
    changed = {
        system: new
        for system, new in columns.items()
        if system not in stored or not np.array_equal(new, stored[system], equal_nan=True)
    }
    replaced = [system for system, old in stored.items() if (~np.isnan(old) & (old != columns[system])).any()]
    if changed:
        check_may_change(user, [metric])
    if replaced:
        check_may_change(user, [other for other in plan.custom if key in plan.metrics[other.key].leaves])
        if not replace:
            raise WouldReplace(
                f"{key} already has other scores for {shorten(', '.join(replaced), 300)}. Replacing them "
                "changes the report of every campaign on this test set, closed ones too."
            )
    store_columns(plan, key, changed)
    return key


@transaction.atomic
def restore_metric(metric: CustomMetric) -> CustomMetric:
    """Save an archive's, which may have taken the name `checks` before that was a metric of ours."""
    plan = locked_plan(metric.test_set)
    ours = {Checks.key} & plan.installed.keys()
    metric.key = check_new_name(
        metric.key, {key: one for key, one in plan.metrics.items() if key not in ours}
    )
    if metric.parts:
        check_combination(metric.parts, metric.weights, plan.metrics)
    if (metric.parts and metric.signature) or (metric.uses_references and not metric.signature):
        raise InputError(f"{metric.key} is described as a learned metric and as another kind.")
    metric.save()
    return metric


@transaction.atomic
def restore_scores(test_set: TestSet, name: str, scores: BySystem, higher_is_better: bool) -> None:
    """Store an archive's scores whatever their size, since the site that wrote it took them."""
    plan = locked_plan(test_set)
    metric = plan.added.get(name) or _outside_metric(plan, name, higher_is_better, None)
    store_columns(plan, metric.key, _columns(plan, scores))


@transaction.atomic
def delete_metric(test_set: TestSet, key: str, user: Any = None) -> None:
    plan = locked_plan(test_set)
    metric = next((custom for custom in plan.custom if custom.key == key), None)
    if metric is None:
        raise InputError(f"“{key}” is neither a combination nor imported scores of this test set.")
    check_may_change(user, [metric])
    if users := [custom.key for custom in plan.custom if key in custom.parts]:
        raise InputError(f"{key} is a part of {', '.join(users)}, which must be deleted first.")
    Score.objects.filter(system__test_set=test_set, metric=key).only("pk").delete()
    metric.delete()


def managed_metrics(user: Any) -> QuerySet[CustomMetric]:
    """Their own, and all on a test set that they manage. A command has no user, and acts as an admin."""
    if user is None:
        return CustomMetric.objects.all()
    return CustomMetric.objects.filter(Q(owner=user) | Q(test_set__in=managed_test_sets(user)))


def locked_plan(test_set: TestSet) -> Plan:
    list(TestSet.including_unready.select_for_update(no_key=True).filter(pk=test_set.pk))
    return Plan(test_set)


def check_may_change(user: Any, metrics: Iterable[CustomMetric]) -> None:
    for metric in metrics:
        if not managed_metrics(user).filter(pk=metric.pk).exists():
            owner = metric.owner or "the test set's owner"
            raise PermissionDenied(f"This would change {metric.key}, which belongs to {owner}.")


def _outside_metric(plan: Plan, name: str, higher_is_better: bool, user: Any) -> CustomMetric:
    """The one of this name, which is created if it is new."""
    key = name.strip()
    metric = next((custom for custom in plan.custom if custom.key == key and not custom.parts), None)
    if metric is None:
        check_new_name(key, plan.metrics)
        return CustomMetric.objects.create(
            test_set=plan.test_set, key=key, higher_is_better=higher_is_better, owner=user
        )
    if metric.signature:
        raise InputError(f"{key} holds the scores of a learned metric. Choose another name.")
    if metric.higher_is_better != higher_is_better:
        direction = "higher" if metric.higher_is_better else "lower"
        raise InputError(f"For {key}, {direction} is better. To change that, delete it and import again.")
    return metric


def _columns(plan: Plan, scores: BySystem) -> dict[str, Floats]:
    """With NaN for no score."""
    known, size = {system.name for system in plan.systems}, plan.test_set.segment_count
    for system, values in scores.items():
        if system not in known:
            raise InputError(f"The test set has no system called “{system}”.")
        if len(values) != size:
            raise InputError(f"{system} needs a score or none for all {size:,} segments.")
    return {system: np.array(values, dtype=float) for system, values in scores.items()}


def _check_sizes(columns: Mapping[str, Floats]) -> None:
    """The score furthest from zero shows the scale. Small ones beside it are ordinary."""
    if not columns:
        raise InputError("There are no scores to import.")
    system = max(columns, key=lambda name: np.nanmax(np.abs(columns[name])))
    at = int(np.nanargmax(np.abs(columns[system])))
    score = columns[system][at]
    place = f"{system}, segment {at + 1}: {score:g}"
    if abs(score) > ImportedMetric.LARGEST:
        raise InputError(
            f"{place} is no metric's score, which must lie within ±{ImportedMetric.LARGEST:g}. "
            "If it stands for a missing score, leave it out."
        )
    if 0 < abs(score) < ImportedMetric.SMALLEST_SCALE:
        raise InputError(
            f"{place} is the score furthest from zero, so all would count as equal. "
            "Multiply them by a constant, or take their logarithms."
        )


def stored_columns(plan: Plan, key: str, systems: Iterable[str]) -> dict[str, Floats]:
    scored = [system for system in systems if (system, key) in plan.scores]
    scores = scores_of(plan, scored, [key])
    return {system: scores.segments(system, key) for system in scored}


def store_columns(plan: Plan, key: str, columns: Mapping[str, Floats], gaps: str = "") -> None:
    for system in plan.systems:
        if (column := columns.get(system.name)) is not None:
            rows = Statistics.of_scores(key, column).rows
            replace_score(system, key, basis=plan.basis(system, key), statistics=to_bytes(rows), gaps=gaps)
    schedule(plan.test_set)
