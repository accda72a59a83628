"""Gives a subject's report, and computes it again when something has changed."""

import json
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from assessments import jobs
from assessments.models import Job
from evalsite.reports.store import PATIENT, work_of

from ..models import StoredProjectReport
from .report import ProjectReport
from .subject import Subject

JOB = "refresh_project_report"
# Readers can differ in what they may see, and then each has a report of their own.
KEPT = 6
WORK_OF_A_TEST_SET = 3_000  # however small, in the units of `work_of`


def current_report(subject: Subject) -> ProjectReport:
    """The report as of now, computed in this process if need be."""
    return ProjectReport(subject, _refresh(subject))


def latest_report(subject: Subject, limit: int = PATIENT, version: int | None = None) -> ProjectReport | None:
    """For a web process: current if that takes little work, and otherwise left to the worker.

    Meanwhile this gives the last report, marked `out_of_date`, or None if there is none yet.
    A `version` is one that a page has shown, so that its charts and files agree with it.
    """
    stored = version and _stored(subject).filter(pk=version).first()
    if stored or ((stored := _stored(subject).first()) and stored.stamp == subject.stamp):
        return ProjectReport(subject, stored)
    if _is_within(subject, limit):
        return current_report(subject)
    ask_worker(subject)
    return ProjectReport(subject, stored) if stored else None


def ask_worker(subject: Subject) -> None:
    if not ((job := unfinished_job(subject)) and job.is_pending):
        jobs.enqueue(JOB, **subject.call)


def unfinished_job(subject: Subject) -> Job | None:
    return jobs.unfinished(JOB, **subject.call)


def newest_version(subject: Subject) -> tuple[int, str]:
    """The id and the stamp of the last report, or (0, "")."""
    return _stored(subject).values_list("pk", "stamp").first() or (0, "")


def refresh_project_report(job: Job, **call: Any) -> None:
    if subject := Subject.called(**call):
        _refresh(subject, job.report)


def _stored(subject: Subject) -> QuerySet[StoredProjectReport]:
    return StoredProjectReport.objects.filter(**subject.key, stamp__startswith=subject.era).order_by("-pk")


def _is_within(subject: Subject, limit: int) -> bool:
    for part in subject.parts:
        lines = part.test_set.segment_count * part.test_set.systems.count()
        limit -= WORK_OF_A_TEST_SET + lines + (work_of(part.campaign) if part.campaign else 0)
        if limit < 0:
            return False
    return True


def _refresh(
    subject: Subject, progress: Callable[[float, str], None] = lambda share, doing: None
) -> StoredProjectReport:
    # Taken first: whatever changes during the work leaves the result marked as out of date.
    if stored := _stored(subject).filter(stamp=(before := subject.stamp)).first():
        return stored
    from .building import build  # SciPy and the metrics would slow every command's start.

    figures = json.dumps(build(subject, progress), allow_nan=False)
    stored = StoredProjectReport.objects.create(**subject.key, stamp=before, figures=figures)
    older = StoredProjectReport.objects.filter(**subject.key).order_by("-pk").values_list("pk", flat=True)
    StoredProjectReport.objects.filter(pk__in=list(older[KEPT:])).delete()
    return stored
