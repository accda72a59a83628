"""The report of a project or of a test set: systems by test sets, with an overall ranking."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from evalsite.projects.models import ReportLink
from evalsite.projects.report import store
from evalsite.projects.report.report import ProjectReport
from evalsite.projects.report.subject import Subject
from evalsite.reports.exports import CONTENT_TYPES, write

from ..bodies import PageQuery
from ..viewsets import Operation, ViewSet
from .reports import WAITING, FormatQuery, ShareLinkSerializer, check_job, wait


class OverallSerializer(serializers.Serializer):
    system = serializers.CharField()
    rank = serializers.IntegerField(allow_null=True, help_text="Within its group.")
    rank_range = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    cluster = serializers.IntegerField(allow_null=True)
    group = serializers.IntegerField(allow_null=True, help_text="Systems of different groups never met.")
    surely_above = serializers.ListField(child=serializers.CharField())
    test_sets = serializers.IntegerField(help_text="How many it entered. 0 if it met no other system.")


class ResultsSerializer(serializers.Serializer):
    """The JSON of `evalsite report --project`. These are its main keys; docs/results.md has them all."""

    out_of_date = serializers.BooleanField(help_text="A newer one is being computed.")
    test_sets = serializers.DictField(help_text="By name, each with `systems`: their scores by measure.")
    overall = OverallSerializer(many=True, help_text="Best first.")
    overall_by = serializers.CharField(allow_null=True, help_text="`human`, or a metric's key.")
    winner = serializers.CharField(allow_null=True)
    recommendation = serializers.DictField()


def _viewset(kind: str, name: str) -> Any:
    """The same calls serve a project and a test set."""

    class Results(ViewSet):
        serializer_class = ShareLinkSerializer

        @Operation(f"get_{kind}_report", returns=ResultsSerializer, or_else=WAITING)
        def list(self, request: Request, pk: int) -> Response:
            """Read the report."""
            report = self._latest(pk)
            return Response(report.data) if report else wait()

        @action(detail=False)
        @Operation(f"export_{kind}_report", FormatQuery, downloads=[*CONTENT_TYPES.values()], or_else=WAITING)
        def export(self, request: Request, pk: int) -> HttpResponse:
            """Download the report, or one of its tables or charts, in the formats of a campaign's."""
            if not (report := self._latest(pk)):
                return wait()
            format = self.query["format"]
            return HttpResponse(write(report, format, self.query["part"]), CONTENT_TYPES[format])

        @action(detail=False)
        @Operation(f"list_{kind}_report_links", PageQuery)
        def links(self, request: Request, pk: int) -> Response:
            """List the report's read-only links."""
            return self.reply(self.page(self._managed(pk).links))

        @links.mapping.post
        @Operation(f"create_{kind}_report_link", status=201)
        def create_link(self, request: Request, pk: int) -> Response:
            """Create a link that shows the report to anyone."""
            return self.reply(ReportLink.objects.create(**self._managed(pk).key))

        @action(["delete"], detail=False, url_path="links/<int:link_id>")
        @Operation(f"revoke_{kind}_report_link")
        def revoke_link(self, request: Request, pk: int, link_id: int) -> Response:
            """Revoke a read-only link."""
            get_object_or_404(self._managed(pk).links, pk=link_id).delete()
            return self.reply()

        def _managed(self, pk: int) -> Subject:
            return Subject.managed(self.request.user, kind, pk)

        def _latest(self, pk: int) -> ProjectReport | None:
            subject = Subject.visible(self.request.user, kind, pk)
            job, report = store.unfinished_job(subject), store.latest_report(subject)
            check_job(job, current=bool(report and not report.out_of_date))
            return report

    Results.__name__ = name  # The router tells viewsets apart by it.
    return Results


ProjectReportViewSet = _viewset("project", "ProjectReportViewSet")
TestSetReportViewSet = _viewset("test_set", "TestSetReportViewSet")
