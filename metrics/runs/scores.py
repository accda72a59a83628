"""A test set's stored scores, for pages, reports and the API."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, Max

from assessments import jobs
from assessments.models import Job, TestSet, Translation
from metrics.models import CustomMetric, Score, Summary, Tagger
from metrics.scoring.registry import installed_metrics
from metrics.scoring.table import Scores, State

from .computing import schedule
from .plan import Plan

REPLACED = State("pending", "It has just been replaced.")
IS_REFERENCE = State("impossible", "Only people judge a reference, since metrics compare with it.")


def current_plan(test_set: TestSet) -> Plan:
    """Also asks for the work that nobody announced, such as a newly installed plug-in's."""
    plan = Plan(test_set)
    if plan.has_work and (plan.job is None or plan.job.state == plan.job.State.DONE):
        schedule(test_set)
    return plan


def finish_scoring(test_set: TestSet) -> None:
    """Compute what is missing in this process, for commands that need no running worker."""
    current_plan(test_set)
    jobs.run_pending(test_set)


def scores_version(test_set: TestSet) -> str:
    """Changes whenever a score, a state or the list of metrics does."""
    return current_plan(test_set).version


def scoring_state(test_sets: Collection[int]) -> list[Any]:
    """Changes whenever the `scores_version` of one of these does, and takes a few queries for them all."""
    scores = Score.objects.filter(system__test_set__in=test_sets)
    texts = Translation.objects.filter(test_set__in=test_sets)
    failed = Job.objects.filter(test_set__in=test_sets, name="score_test_set", state=Job.State.FAILED)
    return [
        scores.aggregate(Count("pk"), Max("pk")),
        Summary.objects.filter(score__in=scores).aggregate(Count("pk"), Max("pk")),
        [*texts.values_list("pk", "name", "is_reference", "revision", "has_tags", "tagged_by")],
        [*CustomMetric.objects.filter(test_set__in=test_sets).order_by("pk").values_list()],
        [*Tagger.objects.order_by("pk").values_list("pk")],
        [*failed.order_by("pk").values_list("pk")],
        [(key, metric.package, metric.version) for key, metric in installed_metrics().items()],
    ]


def load_scores(test_set: TestSet) -> Scores:
    plan = current_plan(test_set)
    return scores_of(plan, [system.name for system in plan.systems], plan.metrics)


def scores_of(plan: Plan, names: list[str], keys: Collection[str]) -> Scores:
    """Only those of some systems and metrics."""
    infos = {key: info for key, info in plan.metrics.items() if key in keys}
    leaves = {key for metric in infos.values() for key in metric.leaves}
    states = {(name, key): plan.states[name, key] for name in names for key in leaves}
    wanted = {plan.scores[cell].pk: cell for cell, state in states.items() if state.done}
    statistics = {}
    for pk, data in Score.objects.filter(pk__in=wanted).values_list("pk", "statistics").iterator(10):
        system, key = wanted.pop(pk)
        statistics[system, key] = plan.statistics(key, data)
    states |= dict.fromkeys(wanted.values(), REPLACED)
    states |= {(reference.name, key): IS_REFERENCE for reference in plan.references for key in leaves}
    return Scores(plan.test_set.segment_count, names, infos, statistics, states)
