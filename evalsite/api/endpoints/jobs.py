"""Work in the background: scoring, tagging, planning and large imports."""

from django.db.models import Q, QuerySet
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, jobs, models

from ..bodies import PageQuery, id_field
from ..viewsets import Operation, ViewSet


class JobSerializer(serializers.ModelSerializer):
    task = serializers.CharField(source="name")

    class Meta:
        model = models.Job
        fields = ["id", "task", "test_set", "state", "progress", "message", "updated"]


class JobQuery(PageQuery):
    test_set = id_field(required=False)
    state = serializers.ChoiceField(models.Job.State.choices, required=False)


class JobViewSet(ViewSet):
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[models.Job]:
        user, rows = self.request.user, models.Job.objects.defer("result")
        if user.is_staff:
            return rows
        campaigns = list(access.visible_campaigns(user).values_list("pk", flat=True))
        return rows.filter(
            Q(test_set__in=access.visible_test_sets(user), arguments={})
            | Q(arguments__campaign_id__in=campaigns)
            | Q(pk__in=access.own_uploads(user).values("job"))
        )

    @Operation("list_jobs", JobQuery)
    def list(self, request: Request) -> Response:
        """List the jobs of your test sets, campaigns and uploads. Finished ones are kept for a day."""
        return self.reply(self.page(self.get_queryset()))

    @Operation("get_job")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read a job's progress, or why it failed."""
        return self.reply(self.get_object())

    @action(["post"], detail=True, url_path="retry")
    def retry_job(self, request: Request, pk: int) -> Response:
        """Start a failed job again."""
        jobs.retry(self.get_object())
        return self.reply(self.get_object())
