"""The report's pages, for a lead or through a share link."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from assessments.models import Job
from assessments.views.base import ids_in
from evalsite.reports.layout.sections import FIRST_PAGE
from evalsite.reports.store import PATIENT, QUICK
from evalsite.reports.views.actions import REVOKED
from evalsite.reports.views.freshness import state_after_poll, state_of_page
from evalsite.reports.views.parts import Shown
from evalsite.reports.views.scope import private

from ..models import ReportLink
from . import store
from .report import SECTIONS, ProjectReport
from .subject import Subject
from .wording import is_scoring

PAGES = {FIRST_PAGE: "Findings", **SECTIONS, "methods": "Methods", "export": "Export"}
del PAGES["results"]  # The first page has it.


@dataclass(frozen=True)
class Scope:
    subject: Subject
    home: str
    version: int | None
    shared: bool
    query = ""  # It has no options.

    def report(self, limit: int = PATIENT) -> ProjectReport | None:
        return store.latest_report(self.subject, limit, self.version)

    def shown(self, travels: bool = False) -> Shown | None:
        if not (report := self.report()):
            return None
        version = report.stored.pk
        name = self.subject.name[:60]
        return Shown(report, name, report.out_of_date, f"version={version}", version == self.version)


def scoped(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Call `view(request, scope)` for a project's id, a test set's, or a share link's token."""

    @wraps(view)
    def find_scope(
        request: HttpRequest, kind: str = "", pk: int = 0, token: str = "", **rest: Any
    ) -> HttpResponse:
        if token:
            link = get_object_or_404(ReportLink.objects.exclude(test_set__ready=False), token=token)
            subject, home = Subject.linked(link), link.get_absolute_url()
        else:
            subject = Subject.visible(request.user, kind, pk)
            home = subject.url
        version = next(iter(ids_in(request, "version")), None)
        return view(request, Scope(subject, home, version, bool(token)), **rest)

    return private(find_scope)


@scoped
def page(request: HttpRequest, scope: Scope, section: str = FIRST_PAGE) -> HttpResponse:
    if section not in PAGES:
        raise Http404
    report = scope.report(QUICK)
    hidden = SECTIONS.keys() - (report.offered if report else ()) - {section}
    context = {
        **_context(scope, report),
        "here": section,
        "title": PAGES[section],
        "tabs": [
            (k, title, "" if k == FIRST_PAGE else f"{k}/") for k, title in PAGES.items() if k not in hidden
        ],
    }
    context["state"] = state_of_page(
        current=bool(report and not report.out_of_date),
        pinned=bool(report and report.stored.pk == scope.version),
        scoring=context["scoring"],
    )
    if report and section in (FIRST_PAGE, *SECTIONS):
        context["section"] = report.lay_out("results" if section == FIRST_PAGE else section)
    if section == "export" and not scope.shared and scope.subject.is_managed_by(request.user):
        passed = Subject.linked(ReportLink(**scope.subject.key))
        context |= {"may_share": True, "share_links": scope.subject.links}
        context["withheld"] = scope.subject.missing_from(passed)
    return render(request, "projects/report/report.html", context)


def _context(scope: Scope, report: ProjectReport | None) -> dict[str, Any]:
    return {
        "scope": scope,
        "report": report,
        "reports": [report] if report else [],
        "query": f"version={report.stored.pk}" if report else "",
        "scoring": report and is_scoring(report.data),
    }


@scoped
def status(request: HttpRequest, scope: Scope) -> HttpResponse:
    """Polled by the page: how far the report that it waits for is, or whether the one it shows is current."""
    subject, news = scope.subject, dict[str, Any]()
    if "computing" not in request.GET:
        if not (state := state_after_poll(request, [subject.stamp])):
            return HttpResponse(status=204)
        news["state"] = state
    else:
        job = store.unfinished_job(subject)  # Read first: one that ends in between has stored its report.
        version, stamp = store.newest_version(subject)
        if version and (version != scope.version or stamp == subject.stamp):
            news = {"state": "ready", "query": f"version={version}"}
        elif job and job.state == Job.State.FAILED:
            news = {"state": "failed", "reason": "" if scope.shared else job.message}
        else:
            store.ask_worker(subject)
            query = f"version={scope.version}" if scope.version else ""
            news = {"state": "computing", "job": job, "reports": scope.version, "query": query}
    return render(request, "reports/status.html", {"scope": scope, **news})


@require_POST
def share(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    subject = Subject.managed(request.user, kind, pk)
    ReportLink.objects.create(**subject.key)
    return redirect(f"{subject.url}export/")


@require_POST
def revoke(request: HttpRequest, kind: str, pk: int, link_id: int) -> HttpResponse:
    subject = Subject.managed(request.user, kind, pk)
    get_object_or_404(subject.links, pk=link_id).delete()
    messages.success(request, REVOKED)
    return redirect(f"{subject.url}export/")
