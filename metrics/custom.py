"""Metrics that a lead adds to a test set: combinations, and scores computed elsewhere."""

from collections.abc import Mapping, Sequence

import numpy as np
from django.db import transaction

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.scores import read_scores
from assessments.importing.test_sets import subject_of
from assessments.models import TestSet
from metrics.computing import schedule
from metrics.models import CustomMetric, Score
from metrics.plan import OUTSIDE, Plan
from metrics.scoring.registry import check_combination, check_new_name
from metrics.storage import replace_score, to_bytes


@transaction.atomic
def save_combination(test_set: TestSet, name: str, parts: Sequence[str]) -> str:
    """Define the plain mean of some metrics, and return its key. Saving it again is harmless."""
    plan, key = _locked_plan(test_set), name.strip()
    if any(custom.key == key and sorted(custom.parts) == sorted(parts) != [] for custom in plan.custom):
        return key
    check_new_name(key, plan.metrics)
    check_combination(parts, plan.metrics)
    CustomMetric.objects.create(test_set=test_set, key=key, parts=list(parts))
    return key


def import_scores(test_set: TestSet, name: str, file: File, higher_is_better: bool = True) -> list[str]:
    """Store a file of segment scores, and return the names of the systems that it covers."""
    scores = read_scores(file, subject_of(test_set))
    save_scores(test_set, name, scores, higher_is_better)
    return list(scores)


@transaction.atomic
def save_scores(
    test_set: TestSet, name: str, scores: Mapping[str, Sequence[float | None]], higher_is_better: bool = True
) -> str:
    """Store each named system's segment scores, in place of any that it had under this name."""
    plan, key = _locked_plan(test_set), name.strip()
    existing = next((custom for custom in plan.custom if custom.key == key and not custom.parts), None)
    if existing is None:
        check_new_name(key, plan.metrics)
        CustomMetric.objects.create(test_set=test_set, key=key, higher_is_better=higher_is_better)
    elif existing.higher_is_better != higher_is_better:
        direction = "higher" if existing.higher_is_better else "lower"
        raise InputError(f"For {key}, {direction} is better. To change that, delete it and import again.")
    systems = {system.name: system for system in plan.systems}
    stored = 0
    for system, values in scores.items():
        if system not in systems:
            raise InputError(f"The test set has no system called “{system}”.")
        column = np.array(values, dtype=float)
        if column.shape != (test_set.segment_count,) or np.isinf(column).any():
            raise InputError(
                f"{system} needs a finite score or none for all {test_set.segment_count:,} segments."
            )
        if not np.isnan(column).all():
            rows = np.column_stack([np.nan_to_num(column), ~np.isnan(column), ~np.isnan(column)])
            replace_score(systems[system], key, basis=OUTSIDE, statistics=to_bytes(rows))
            stored += 1
    if not stored:
        raise InputError("There are no scores to import.")
    schedule(test_set)
    return key


@transaction.atomic
def delete_metric(test_set: TestSet, key: str) -> None:
    plan = _locked_plan(test_set)
    if key not in {custom.key for custom in plan.custom}:
        raise InputError(f"“{key}” is neither a combination nor imported scores of this test set.")
    if users := [custom.key for custom in plan.custom if key in custom.parts]:
        raise InputError(f"{key} is a part of {', '.join(users)}. Delete that first.")
    Score.objects.filter(system__test_set=test_set, metric=key).only("pk").delete()
    CustomMetric.objects.filter(test_set=test_set, key=key).delete()


def _locked_plan(test_set: TestSet) -> Plan:
    list(TestSet.including_unready.select_for_update(no_key=True).filter(pk=test_set.pk))
    return Plan(test_set)
