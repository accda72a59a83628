"""Work in the background: scoring, tagging, planning and large imports."""

from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import access, jobs, models

from ..bodies import id_field
from ..paging import PageQuery, page, page_of
from ..routing import call


class Job(serializers.ModelSerializer):
    task = serializers.CharField(source="name")

    class Meta:
        model = models.Job
        fields = ["id", "task", "test_set", "state", "progress", "message", "updated"]


class JobQuery(PageQuery):
    test_set = id_field(required=False)
    state = serializers.ChoiceField(models.Job.State.choices, required=False)


def _visible(request: Request) -> QuerySet[models.Job]:
    if request.user.is_staff:
        return models.Job.objects.defer("result")
    campaigns = list(access.visible_campaigns(request.user).values_list("pk", flat=True))
    return models.Job.objects.defer("result").filter(
        Q(test_set__in=access.visible_test_sets(request.user), arguments={})
        | Q(arguments__campaign_id__in=campaigns)
        | Q(pk__in=models.Upload.objects.filter(owner=request.user.pk).values("job"))
    )


@call("GET", "jobs/", query=JobQuery, returns=page_of(Job))
def list_jobs(request: Request, **query: Any) -> Any:
    """List the jobs of your test sets, campaigns and uploads. Finished ones are kept for a day."""
    return page(request, _visible(request), **query)


@call("GET", "jobs/<int:pk>/", returns=Job)
def get_job(request: Request, pk: int) -> Any:
    """Read a job's progress, or why it failed."""
    return get_object_or_404(_visible(request), pk=pk)


@call("POST", "jobs/<int:pk>/retry/", returns=Job)
def retry_job(request: Request, pk: int) -> Any:
    """Start a failed job again."""
    jobs.retry(get_object_or_404(_visible(request), pk=pk))
    return get_object_or_404(_visible(request), pk=pk)
