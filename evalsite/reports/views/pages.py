"""The report's page, and the pieces that it fetches."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from assessments.access import managed_campaigns
from assessments.models import Job
from metrics.charts import chart_response

from .. import store
from ..exports import CONTENT_TYPES, EXTENSIONS, export
from ..layout import lay_out, table_block
from ..outline import all_charts, all_tables
from ..report import Report
from .scope import Scope, scoped


@scoped
def page(request: HttpRequest, scope: Scope) -> HttpResponse:
    reports = scope.reports(store.QUICK)
    behind = not reports or any(report.out_of_date for report in reports)
    context = {
        **_context(scope, reports),
        "sections": lay_out(reports) if reports else [],
        "domains": _common_domains(reports),
        # A page that was just filled in asks for nothing more, or a busy campaign would never let it rest.
        "state": "computing"
        if behind and not (reports and scope.versions)
        else "behind"
        if behind
        else "current",
    }
    if not (scope.shared or scope.compared):
        context |= _sharing(request, scope)
    return render(request, "reports/report.html", context)


@scoped
def status(request: HttpRequest, scope: Scope) -> HttpResponse:
    """Polled by the page: whether the report that it waits for is ready, or the one it shows is current."""
    news = _progress(scope) if "computing" in request.GET else _changes(scope, "scoring" in request.GET)
    return (
        render(request, "reports/status.html", {"scope": scope, **news}) if news else HttpResponse(status=204)
    )


def _progress(scope: Scope) -> dict[str, str] | None:
    # Jobs are read first: one that ends in between has stored its report by then.
    jobs = [store.last_job(campaign, scope.options) for campaign in scope.campaigns]
    newest = [store.newest_version(campaign, scope.options) for campaign in scope.campaigns]
    waiting = False
    for campaign, job, (version, stamp) in zip(scope.campaigns, jobs, newest, strict=True):
        unchanged = not version or version in scope.versions
        if unchanged and stamp != store.stamp(campaign):
            if job and job.state == Job.State.FAILED:
                return {"state": "failed", "reason": "" if scope.shared else job.message}
            store.ask_worker(campaign, scope.options, scope.user_id)  # It may have had to wait its turn.
            waiting = True
    if waiting:
        return None
    return {"state": "ready", "query": scope.query([version for version, _ in newest])}


def _changes(scope: Scope, scoring: bool) -> dict[str, str] | None:
    """Scores that the page is missing fill in by themselves. For anything else the reader is asked."""
    shown = [store.report_version(campaign, scope.options, scope.versions) for campaign in scope.campaigns]
    if all(report and not report.out_of_date for report in shown):
        return None
    return {"state": "ready" if scoring else "behind", "query": scope.query()}


@scoped
def table(request: HttpRequest, scope: Scope, key: str) -> HttpResponse:
    reports = scope.reports()
    found = next((table for table in all_tables(reports) if table.key == key), None)
    if not found:
        raise Http404
    return render(
        request, "reports/table_body.html", {**_context(scope, reports), "part": table_block(found)}
    )


@scoped
def chart(request: HttpRequest, scope: Scope, key: str) -> HttpResponse:
    reports = scope.reports()
    found = next((chart for chart in all_charts(reports) if chart.key == key), None)
    if not found:
        raise Http404
    response = chart_response(request, found.draw(), _file_name(reports, key))
    if scope.versions == [report.stored.pk for report in reports]:
        response.headers["Cache-Control"] = "private, max-age=600"
    return response


@scoped
def download(request: HttpRequest, scope: Scope, key: str, extension: str) -> HttpResponse:
    """`report.xlsx` is the whole report, and `ranking.csv` one table of it."""
    file_format = next((name for name, known in EXTENSIONS.items() if known == extension), None)
    if not file_format:
        raise Http404
    if not (reports := scope.reports()):
        return still_computing(request)
    content = export(reports, file_format, "" if key == "report" else key)
    disposition = content_disposition_header(True, f"{_file_name(reports, key)}.{extension}")
    return HttpResponse(content, CONTENT_TYPES[file_format], headers={"Content-Disposition": disposition})


def still_computing(request: HttpRequest) -> HttpResponse:
    response = render(
        request,
        "reports/problem.html",
        {"problem": "The report is being computed. This page tries again by itself."},
        status=202,
    )
    response.headers["Refresh"] = "3"
    return response


def _context(scope: Scope, reports: list[Report]) -> dict[str, Any]:
    return {
        "scope": scope,
        "reports": reports,
        "query": scope.query([report.stored.pk for report in reports]),
        "scoring": any(
            row["status"] == "pending" for report in reports for row in report.data["missing_scores"]
        ),
    }


def _sharing(request: HttpRequest, scope: Scope) -> dict[str, Any]:
    campaign = scope.campaigns[0]
    if not managed_campaigns(request.user).filter(pk=campaign.pk).exists():
        return {}
    links = [
        (link, settings.SITE_URL + link.get_absolute_url()) for link in campaign.share_links.order_by("pk")
    ]
    return {"may_share": True, "share_links": links}


def _common_domains(reports: list[Report]) -> list[str]:
    return sorted(set.intersection(*(set(report.data["domains"]) for report in reports))) if reports else []


def _file_name(reports: list[Report], key: str) -> str:
    name = reports[0].campaign.name if len(reports) == 1 else "campaigns"
    behind = "out of date" if any(report.out_of_date for report in reports) else ""
    return slugify(f"{name[:60]} {reports[0].options.domain[:30]} {key} {behind}")
