"""The report's pages, and the pieces that they fetch."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from assessments.access import managed_campaigns
from assessments.models import Job

from .. import store
from ..layout.markup import table_markup
from ..layout.overview import overviews
from ..layout.sections import FIRST_PAGE, PAGES, lay_out
from ..outline import OUTLINE
from ..report import Report
from ..tables.cross_tables import tie_rule
from .freshness import state_after_poll, state_of_page
from .parts import still_computing
from .scope import Scope, scoped

SENTENCES_PER_PAGE = 20


@scoped
def page(request: HttpRequest, scope: Scope, section: str = FIRST_PAGE) -> HttpResponse:
    kinds = [(store.REPORTS[campaign.protocol], campaign) for campaign in scope.campaigns]
    pages = {key: title for key, title in PAGES.items() if any(kind.has_section(c, key) for kind, c in kinds)}
    if section not in pages:
        raise Http404
    reports = scope.reports(store.QUICK)
    context = {
        **_context(scope, reports),
        "here": section,
        "title": PAGES[section],
        "tabs": [(key, title, "" if key == FIRST_PAGE else f"{key}/") for key, title in pages.items()],
        "domains": _domain_controls(scope, reports),
    }
    context["state"] = state_of_page(
        current=bool(reports) and not any(report.out_of_date for report in reports),
        pinned=bool(reports) and scope.is_pinned(reports),
        scoring=context["scoring"],
    )
    if reports and section == FIRST_PAGE:
        context["overviews"] = overviews(reports)
    elif reports and section in OUTLINE:
        context["section"] = lay_out(reports, section)
    elif section == "export" and not (scope.shared or scope.compared):
        context |= _sharing(request, scope)
    return render(request, "reports/report.html", context)


@scoped
def status(request: HttpRequest, scope: Scope) -> HttpResponse:
    """Polled by the page: whether the report that it waits for is ready, or the one it shows is current."""
    news = _progress(scope) if "computing" in request.GET else _changes(request, scope)
    if not news:
        return HttpResponse(status=204)
    return render(request, "reports/status.html", {"scope": scope, **news})


def _progress(scope: Scope) -> dict[str, str] | None:
    # Jobs are read first: one that ends in between has stored its report by then.
    jobs = [store.last_job(*choice) for choice in scope.choices.items()]
    newest = [store.newest_version(*choice) for choice in scope.choices.items()]
    waiting = False
    for (campaign, options), job, (version, stamp) in zip(scope.choices.items(), jobs, newest, strict=True):
        unchanged = not version or version in scope.versions
        if unchanged and stamp != store.stamp(campaign):
            if job and job.state == Job.State.FAILED:
                return {"state": "failed", "reason": "" if scope.shared else job.message}
            store.ask_worker(campaign, options, scope.user_id)  # It may have had to wait its turn.
            waiting = True
    if waiting:
        return None
    return {"state": "ready", "query": scope.query([version for version, _ in newest])}


def _changes(request: HttpRequest, scope: Scope) -> dict[str, str] | None:
    state = state_after_poll(request, [store.stamp(campaign) for campaign in scope.campaigns])
    return {"state": state, "query": scope.query()} if state else None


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
    return {"may_share": True, "share_links": campaign.share_links.order_by("pk")}


def _domain_controls(scope: Scope, reports: list[Report]) -> list[dict[str, Any]]:
    """One for each campaign that has domains. Until its report is there, only the chosen one is known."""
    known = {report.campaign: report.data["domains"] for report in reports}
    return [
        {
            "campaign": campaign,
            "field": scope.domain_field(campaign),
            "names": names,
            "chosen": options.domain,
        }
        for campaign, options in scope.choices.items()
        if (names := known.get(campaign) or [*filter(None, [options.domain])])
    ]


@scoped
def sentences(request: HttpRequest, scope: Scope) -> HttpResponse:
    """The items behind a count."""
    if not (reports := scope.reports()):
        return still_computing(request)
    report = reports[0]
    listing = report.listing(request.GET)
    keys, total = listing.find()
    page = Paginator(range(len(keys)), SENTENCES_PER_PAGE).get_page(request.GET.get("page"))
    table = listing.cross_table()
    context = {
        "scope": scope,
        "report": report,
        "listing": listing,
        "title": report.shows[listing.show] if listing.show else "Sentences",
        "metric": report.data["metrics"].get(listing.metric),
        "show": listing.show,
        "total": total,
        "page": page,
        "cards": listing.cards(keys[list(page)]),
        "tie_rule": tie_rule(report, listing.calibrated),
        "cross_table": table,
        "cross_markup": table and table_markup(table),
    }
    return render(request, "reports/sentences.html", context)
