"""Reports, their exports and their read-only links. A large one answers 202 while it is computed."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from assessments.models import Job
from evalsite.reports import models, store
from evalsite.reports.exports import CONTENT_TYPES, export
from evalsite.reports.options import DEFAULT_PERCENT, Options
from evalsite.reports.report import Report as FullReport
from evalsite.reports.sentences.cards import Card, make_cards
from evalsite.reports.sentences.selection import SHOW, SIDES, VIEWS, Filters, Selection
from evalsite.reports.views.scope import MOST_CAMPAIGNS

from ..bodies import Input, id_field, names_field
from ..errors import ApiError
from ..paging import PageQuery, page, page_of
from ..routing import call
from . import campaigns


class ReportQuery(Input):
    margin = serializers.FloatField(
        min_value=0, max_value=100, default=DEFAULT_PERCENT, help_text="A metric's tie margin, in percent."
    )
    domain = serializers.CharField(default="", trim_whitespace=False)


class ExportQuery(ReportQuery):
    campaign = serializers.ListField(child=id_field(), min_length=1, max_length=MOST_CAMPAIGNS)
    format = serializers.ChoiceField([*CONTENT_TYPES], default="json")
    part = serializers.CharField(default="", help_text="One table or chart, such as ranking.")


class SentencesQuery(ReportQuery, PageQuery):
    limit = serializers.IntegerField(min_value=1, max_value=100, default=100)
    show = serializers.ChoiceField([*filter(None, SHOW)], required=False)
    view = serializers.ChoiceField([*filter(None, VIEWS)], required=False)
    metric = serializers.CharField(required=False, trim_whitespace=False)
    system1 = serializers.CharField(required=False)
    system2 = serializers.CharField(required=False)
    verdict = serializers.ChoiceField([*SIDES], required=False, help_text="What people prefer.")
    preference = serializers.ChoiceField([*SIDES], required=False, help_text="What the metric prefers.")
    evaluator = serializers.CharField(required=False)
    segment_id = serializers.CharField(required=False, help_text="Its id in its file, or else its number.")


class Counts(serializers.Serializer):
    system1 = serializers.IntegerField()
    tied = serializers.IntegerField()
    system2 = serializers.IntegerField()


class PairCounts(serializers.Serializer):
    system1 = serializers.CharField()
    system2 = serializers.CharField()
    agreement = Counts()
    all = Counts()


class Ranked(serializers.Serializer):
    system = serializers.CharField()
    expected_wins = serializers.FloatField(allow_null=True)
    rank_range = serializers.ListField(child=serializers.IntegerField(), allow_null=True)


class Report(serializers.Serializer):
    """What `evalsite report --format json` prints. These are its main keys; docs/report.md has them all."""

    out_of_date = serializers.BooleanField(help_text="A newer one is being computed.")
    pairs = PairCounts(many=True)
    ranking = Ranked(many=True)
    scores = serializers.DictField()
    metrics = serializers.DictField()
    evaluator_agreement = serializers.DictField()


class Side(serializers.Serializer):
    system = serializers.CharField(source="name")
    text = serializers.SerializerMethodField()
    votes = serializers.IntegerField(help_text="Counted judgments that prefer it.")

    def get_text(self, side: Any) -> str:
        return "".join(span.text for span in side.spans)


class Sentence(serializers.Serializer):
    segment = serializers.IntegerField(source="number")
    segment_id = serializers.CharField(help_text="Its id in its file, if it had one.")
    source_text = serializers.SerializerMethodField()
    references = names_field()
    sides = Side(many=True)

    def get_source_text(self, card: Card) -> str:
        return card.segment.source if card.segment else ""


class ShareLink(serializers.ModelSerializer):
    url = serializers.CharField(read_only=True)

    class Meta:
        model = models.ShareLink
        fields = ["id", "url", "created"]


@call("GET", "campaigns/<int:pk>/report/", query=ReportQuery, returns=Report, may_wait=True)
def get_report(request: Request, pk: int, **options: Any) -> Any:
    """Read a campaign's report."""
    report = _latest(request, pk, options)
    return report and Response(report.data)


@call(
    "GET",
    "campaigns/<int:pk>/report/sentences/",
    query=SentencesQuery,
    returns=page_of(Sentence),
    may_wait=True,
)
def list_sentences(request: Request, pk: int, limit: int, after: int, **query: Any) -> Any:
    """List the items behind the report's counts."""
    if not (report := _latest(request, pk, query)):
        return None
    selection = Selection(report, Filters(report, query).chosen())
    keys, end = selection.find().keys, after + limit
    url = replace_query_param(request.build_absolute_uri(), "after", end) if end < len(keys) else None
    return {"next": url, "results": make_cards(selection, keys[after:end])}


@call("GET", "reports/", query=ExportQuery, downloads=[*CONTENT_TYPES.values()], may_wait=True)
def export_report(request: Request, campaign: list[int], format: str, part: str, **options: Any) -> Any:
    """Download the report on one or more campaigns, or one of its tables or charts.

    The whole comes as json, text, html, latex or xlsx, a table as csv, text or latex, and a chart
    as svg or pdf. An unknown `part` is answered with the list of parts.
    """
    found = [_latest(request, pk, options) for pk in dict.fromkeys(campaign)]
    if not all(found):
        return None
    return HttpResponse(export([*filter(None, found)], format, part), CONTENT_TYPES[format])


@call("GET", "campaigns/<int:pk>/report/links/", query=PageQuery, returns=page_of(ShareLink))
def list_report_links(request: Request, pk: int, **query: Any) -> Any:
    """List the report's read-only links."""
    return page(request, campaigns.managed(request, pk).share_links.all(), **query)


@call("POST", "campaigns/<int:pk>/report/links/", returns=ShareLink, status=201)
def create_report_link(request: Request, pk: int) -> Any:
    """Create a link that shows the report to anyone, without the evaluators' names."""
    return campaigns.managed(request, pk).share_links.create()


@call("DELETE", "campaigns/<int:pk>/report/links/<int:link_id>/")
def revoke_report_link(request: Request, pk: int, link_id: int) -> None:
    """Revoke a read-only link."""
    get_object_or_404(campaigns.managed(request, pk).share_links, pk=link_id).delete()


def _latest(request: Request, pk: int, query: dict[str, Any]) -> FullReport | None:
    campaign, options = campaigns.visible(request, pk), Options.parse(query)
    job = store.last_job(campaign, options)
    report = store.latest_report(campaign, options, request.user.pk)
    if job and job.state == Job.State.FAILED and (report is None or report.out_of_date):
        raise ApiError(503, "unavailable", f"The report failed, and is being tried again: {job.message}")
    return report
