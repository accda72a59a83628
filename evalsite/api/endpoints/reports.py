"""Reports, their exports and their read-only links. A large one answers 202 while it is computed."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access
from assessments.models import Job
from evalsite.reports import models, store
from evalsite.reports.exports import CONTENT_TYPES, export
from evalsite.reports.options import DEFAULT_PERCENT, Options
from evalsite.reports.report import Report
from evalsite.reports.sentences.listing import Card
from evalsite.reports.sentences.selection import SIDES, VIEWS
from evalsite.reports.views.scope import MOST_CAMPAIGNS

from ..bodies import Input, PageQuery, id_field, names_field
from ..errors import ApiError
from ..viewsets import Operation, ViewSet
from .marks import FlagSerializer, ModelErrorsSerializer

WAITING = 202, OpenApiResponse(description="It is being computed. Ask again in a moment.")
SHOWS = [*dict.fromkeys(key for kind in store.REPORTS.values() for key in kind.shows if key)]


class ReportQuery(Input):
    margin = serializers.FloatField(
        min_value=0, max_value=100, default=DEFAULT_PERCENT, help_text="A metric's tie margin, in percent."
    )
    domain = serializers.CharField(default="", trim_whitespace=False)


class FormatQuery(Input):
    format = serializers.ChoiceField([*CONTENT_TYPES], default="json")
    part = serializers.CharField(default="", help_text="One table or chart, such as ranking.")


class ExportQuery(ReportQuery, FormatQuery):
    campaign = serializers.ListField(child=id_field(), min_length=1, max_length=MOST_CAMPAIGNS)


class SentencesQuery(ReportQuery, PageQuery):
    limit = serializers.IntegerField(min_value=1, max_value=100, default=100)
    show = serializers.ChoiceField(SHOWS, required=False)
    view = serializers.ChoiceField([*filter(None, VIEWS)], required=False)
    metric = serializers.CharField(required=False, trim_whitespace=False)
    system1 = serializers.CharField(required=False)
    system2 = serializers.CharField(required=False)
    verdict = serializers.ChoiceField([*SIDES], required=False, help_text="What people prefer.")
    preference = serializers.ChoiceField([*SIDES], required=False, help_text="What the metric prefers.")
    system = serializers.CharField(required=False, help_text="For a list of ratings or errors.")
    category = serializers.CharField(required=False, help_text="Of errors. It covers those under it.")
    severity = serializers.CharField(required=False, help_text="Of errors.")
    evaluator = serializers.CharField(required=False)
    segment_id = serializers.CharField(required=False, help_text="Its id in its file, or else its number.")


class CountsSerializer(serializers.Serializer):
    system1 = serializers.IntegerField()
    tied = serializers.IntegerField()
    system2 = serializers.IntegerField()


class PairCountsSerializer(serializers.Serializer):
    system1 = serializers.CharField()
    system2 = serializers.CharField()
    agreement = CountsSerializer()
    all = CountsSerializer()


class RankedSerializer(serializers.Serializer):
    system = serializers.CharField()
    score = serializers.FloatField(
        allow_null=True, required=False, help_text="From ratings. In MQM lower is better."
    )
    expected_wins = serializers.FloatField(allow_null=True)
    rank_range = serializers.ListField(child=serializers.IntegerField(), allow_null=True)


class WmtRankedSerializer(serializers.Serializer):
    system = serializers.CharField()
    score = serializers.FloatField(help_text="The mean of the domains' means.")
    rank_range = serializers.ListField(child=serializers.IntegerField())
    cluster = serializers.IntegerField()


class ReportSerializer(serializers.Serializer):
    """What `evalsite report --format json` prints. These are its main keys; docs/report.md has them all."""

    out_of_date = serializers.BooleanField(help_text="A newer one is being computed.")
    pairs = PairCountsSerializer(many=True)
    ranking = RankedSerializer(many=True)
    wmt_ranking = WmtRankedSerializer(many=True, required=False, help_text="From ratings, as WMT24 ranked.")
    scores = serializers.DictField()
    metrics = serializers.DictField()
    evaluator_agreement = serializers.DictField()


class ShownRatingSerializer(serializers.Serializer):
    evaluator = serializers.CharField()
    score = serializers.FloatField()
    spans = serializers.ListField(child=serializers.DictField())
    counted = serializers.BooleanField()


class SideSerializer(serializers.Serializer):
    system = serializers.CharField(source="name")
    text = serializers.CharField()
    votes = serializers.IntegerField(help_text="Counted judgments that prefer it.")
    ratings = ShownRatingSerializer(many=True, required=False, help_text="Only where it has any.")
    flags = FlagSerializer(many=True, required=False, help_text="Only where it fails a check.")
    model_errors = ModelErrorsSerializer(many=True, required=False, help_text="Only where it has any.")

    def to_representation(self, side: Any) -> dict[str, Any]:
        return {key: value for key, value in super().to_representation(side).items() if value != []}


class SentenceSerializer(serializers.Serializer):
    segment = serializers.IntegerField(source="number")
    segment_id = serializers.CharField(help_text="Its id in its file, if it had one.")
    source_text = serializers.SerializerMethodField()
    references = names_field()
    sides = SideSerializer(many=True)

    def get_source_text(self, card: Card) -> str:
        return card.segment.source if card.segment else ""


class ShareLinkSerializer(serializers.ModelSerializer):
    url = serializers.CharField(read_only=True)

    class Meta:
        model = models.ShareLink
        fields = ["id", "url", "created"]


class ReportViewSet(ViewSet):
    paginator: Any

    @action(detail=False, url_path="campaigns/<int:pk>/report")
    @Operation(query=ReportQuery, returns=ReportSerializer, or_else=WAITING)
    def get_report(self, request: Request, pk: int) -> Response:
        """Read a campaign's report."""
        report = self._latest(pk)
        return Response(report.data) if report else wait()

    @action(detail=False, url_path="campaigns/<int:pk>/report/sentences")
    @Operation(query=SentencesQuery, returns=SentenceSerializer, or_else=WAITING)
    def list_sentences(self, request: Request, pk: int) -> Response:
        """List the items behind the report's counts."""
        if not (report := self._latest(pk)):
            return wait()
        after, limit = self.query.pop("after"), self.query.pop("limit")
        listing = report.listing(self.query)
        (keys, _), end = listing.find(), after + limit
        if end < len(keys):
            self.paginator.continue_after(request, end)
        return self.reply(listing.cards(keys[after:end]))

    @action(detail=False, url_path="reports")
    @Operation(query=ExportQuery, downloads=[*CONTENT_TYPES.values()], or_else=WAITING)
    def export_report(self, request: Request) -> HttpResponse:
        """Download the report on one or more campaigns, or one of its tables or charts.

        The whole comes as json, text, html, latex or xlsx, a table as csv, text or latex, and a chart
        as svg or pdf. An unknown `part` is answered with the list of parts.
        """
        format = self.query["format"]
        found = [self._latest(pk) for pk in dict.fromkeys(self.query["campaign"])]
        if not all(found):
            return wait()
        return HttpResponse(export([*filter(None, found)], format, self.query["part"]), CONTENT_TYPES[format])

    def _latest(self, pk: int) -> Report | None:
        campaign, options = self.find(access.visible_campaigns, pk), Options.parse(self.query)
        job = store.last_job(campaign, options)
        report = store.latest_report(campaign, options, self.request.user.pk)
        check_job(job, current=bool(report and not report.out_of_date))
        return report


def check_job(job: Job | None, current: bool) -> None:
    if job and job.state == Job.State.FAILED and not current:
        raise ApiError(503, "unavailable", f"The report failed, and is being tried again: {job.message}")


def wait() -> Response:
    return Response(status=202, headers={"Retry-After": "2"})


class ShareLinkViewSet(ViewSet):
    serializer_class = ShareLinkSerializer
    lookup_url_kwarg = "link_id"

    @Operation("list_report_links", PageQuery)
    def list(self, request: Request, pk: int) -> Response:
        """List the report's read-only links."""
        return self.reply(self.page(self.find(access.managed_campaigns).share_links.all()))

    @Operation("create_report_link", status=201)
    def create(self, request: Request, pk: int) -> Response:
        """Create a link that shows the report to anyone, without the evaluators' names."""
        return self.reply(self.find(access.managed_campaigns).share_links.create())

    @Operation("revoke_report_link")
    def destroy(self, request: Request, pk: int, link_id: int) -> Response:
        """Revoke a read-only link."""
        get_object_or_404(self.find(access.managed_campaigns).share_links, pk=link_id).delete()
        return self.reply()
