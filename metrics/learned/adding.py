"""The site's learned metrics, which admins add, change and remove."""

from collections.abc import Callable, Mapping
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction

from assessments import jobs
from assessments.errors import InputError, InvalidFields
from assessments.models import Job
from assessments.texts.deletion import drain
from metrics.models import LearnedMetric, StoredAnswer
from metrics.scoring.registry import MetricInfo, check_new_name, describe, installed_metrics

from .engines import engine_of
from .engines.base import Engine, Failed, Host

# Whoever sets a command runs it on the server, so only the server's shell may.
SHELL_ONLY = {"command"}

Settings = Mapping[str, Any]


def host(report: Callable[[str], None], **more: Any) -> Host:
    return Host(settings.DATA_DIR / "environments", report, **more)


def named(key: str) -> LearnedMetric:
    if metric := LearnedMetric.objects.filter(key=key).first():
        return metric
    known = ", ".join(LearnedMetric.objects.order_by("key").values_list("key", flat=True)) or "none"
    raise InputError(f"There is no learned metric named '{key}'. There are: {known}.", "add_metric adds one.")


def propose(name: str, kind: str, given: Settings, from_shell: bool = False) -> Engine:
    """Check what would be added, and store nothing. Its `facts` are what the admin should see first."""
    _check_origin(kind, from_shell)
    _free_key(name)
    return engine_of(kind, given)


def add(name: str, kind: str, given: Settings, from_shell: bool = False) -> LearnedMetric:
    """A worker then installs it, if there is anything to install."""
    engine = propose(name, kind, given, from_shell)
    with transaction.atomic():
        metric = store(name, kind, engine, ready=not engine.needs_install)
        if not metric.ready:
            jobs.enqueue("install_metric", metric_id=metric.pk)
    return metric


def store(name: str, kind: str, engine: Engine, ready: bool = True) -> LearnedMetric:
    try:
        with transaction.atomic():
            fields = engine.model_dump(mode="json")
            return LearnedMetric.objects.create(key=_free_key(name), kind=kind, settings=fields, ready=ready)
    except IntegrityError:
        raise InvalidFields({"name": "Someone has just added a metric of this name."}) from None


def install(engine: Engine, report: Callable[[str], None]) -> Engine:
    try:
        return engine.install(host(report))
    except Failed as failure:  # Only admins see how an installation went.
        raise InputError(f"{failure}\n{failure.details}".strip()) from None


def install_metric(job: Job, metric_id: int) -> None:
    waiting = LearnedMetric.objects.filter(pk=metric_id, ready=False)
    if metric := waiting.first():
        engine = install(metric.engine, lambda message: job.report(0, message))
        waiting.update(settings=engine.model_dump(mode="json"), ready=True)


def installation(metric: LearnedMetric) -> Job | None:
    """The waiting, running or failed job of one that is not ready. `jobs.retry` takes a failed one."""
    return None if metric.ready else jobs.unfinished("install_metric", metric_id=metric.pk)


def change(metric: LearnedMetric, given: Settings, from_shell: bool = False) -> None:
    """Scores on test sets stay as they are, with their signature. A run under way keeps the old settings."""
    _check_origin(metric.kind, from_shell)
    engine = engine_of(metric.kind, {**metric.settings, **given})
    if engine.needs_install:
        raise InputError(f"{metric} is installed as it is. Add another metric, or remove this one first.")
    metric.settings = engine.model_dump(mode="json")
    LearnedMetric.objects.filter(pk=metric.pk).update(settings=metric.settings)


def remove(metric: LearnedMetric) -> None:
    """Its runs stop, and its scores stay on their test sets. Added again, it is asked afresh."""
    identity = metric.engine.identity if metric.ready else ""
    with transaction.atomic():
        if job := installation(metric):
            job.delete()
        Job.objects.filter(pk__in=metric.runs.values("job")).delete()
        metric.delete()
    forget_unless_used(identity)


def forget_unless_used(identity: str) -> None:
    if all(other.engine.identity != identity for other in LearnedMetric.objects.filter(ready=True)):
        drain(StoredAnswer.objects.filter(engine=identity))


def _check_origin(kind: str, from_shell: bool) -> None:
    if kind in SHELL_ONLY and not from_shell:
        raise InputError("A command can be set only from the server's shell, with “evalsite add_metric”.")


def _free_key(name: str) -> str:
    others = {key: MetricInfo(key, key) for key in LearnedMetric.objects.values_list("key", flat=True)}
    try:
        return check_new_name(name, describe(installed_metrics(), {}) | others)
    except InputError as error:
        raise InvalidFields({"name": str(error)}) from None
