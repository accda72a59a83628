"""Whose report a request is about, and whether it comes from a lead or through a share link."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from assessments.access import existing_campaigns, visible_campaigns
from assessments.errors import InputError
from assessments.models import Campaign
from assessments.views.base import ids_in

from .. import store
from ..exports import Campaigns
from ..models import ShareLink
from ..options import Options
from ..report import Report, side_by_side
from .parts import Shown

MOST_CAMPAIGNS = 12


@dataclass(frozen=True)
class Scope:
    # Side by side, the campaigns share the margin and each has its own domain.
    choices: dict[Campaign, Options]
    # The address of the first page, under which the others and the tables, charts and files are found.
    home: str
    versions: list[int]
    # None for a visitor with a share link, even one who is logged in.
    user_id: int | None
    compared: bool = False

    @property
    def campaigns(self) -> list[Campaign]:
        return list(self.choices)

    @property
    def options(self) -> Options:
        """Those of the first campaign."""
        return next(iter(self.choices.values()))

    @property
    def shared(self) -> bool:
        return self.user_id is None

    def reports(self, limit: int = store.PATIENT) -> list[Report]:
        """The versions that the request names, or else the latest. Empty while one is still to be made."""
        found = [
            store.report_version(campaign, options, self.versions)
            or store.latest_report(campaign, options, self.user_id, limit)
            for campaign, options in self.choices.items()
        ]
        ready = [report for report in found if report]
        if len(ready) < len(found):
            return []
        return side_by_side(
            replace(report, anonymous=self.shared, home=self.home_of(report.campaign)) for report in ready
        )

    def is_pinned(self, reports: list[Report]) -> bool:
        return self.versions == [report.stored.pk for report in reports]

    def shown(self, travels: bool = False) -> Shown | None:
        if not (reports := self.reports()):
            return None
        name = reports[0].campaign.name if len(reports) == 1 else "campaigns"
        domains = " ".join(dict.fromkeys(report.options.domain for report in reports))
        return Shown(
            Campaigns.for_file(reports) if travels else Campaigns(reports),
            f"{name[:60]} {domains[:30]}",
            any(report.out_of_date for report in reports),
            self.query([report.stored.pk for report in reports]),
            self.is_pinned(reports),
        )

    def home_of(self, campaign: Campaign) -> str:
        return reverse("report", args=[campaign.pk]) if self.compared else self.home

    def domain_field(self, campaign: Campaign) -> str:
        return _own_domain(campaign) if self.compared else "domain"

    def query(self, versions: list[int] | None = None) -> str:
        query = {
            "campaign": [campaign.pk for campaign in self.choices if self.compared],
            **Options(self.options.margin).query(),
            **{self.domain_field(c): options.domain for c, options in self.choices.items() if options.domain},
            "version": versions or [],
        }
        return urlencode(query, doseq=True)

    @property
    def url(self) -> str:
        return f"{self.home}?{self.query()}".rstrip("?")


def explained(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Answer a mistake in the address with its message."""

    @wraps(view)
    def explain(request: HttpRequest, *found: Any, **named: Any) -> HttpResponse:
        try:
            return view(request, *found, **named)
        except InputError as error:
            return render(request, "reports/problem.html", {"problem": error}, status=400)

    return explain


def scoped(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Call `view(request, scope)` for a campaign's id, a share link's token or several `?campaign=`."""

    @wraps(view)
    def find_scope(request: HttpRequest, pk: int | None = None, token: str = "", **rest: Any) -> HttpResponse:
        return view(request, _scope(request, pk, token), **rest)

    return private(find_scope)


def private(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page of a report, which no cache or search engine should keep."""

    @require_safe
    @wraps(view)
    def keep_private(request: HttpRequest, **named: Any) -> HttpResponse:
        response = explained(view)(request, **named)
        response.headers.setdefault("Cache-Control", "private, no-store")
        response.headers["X-Robots-Tag"] = "noindex"
        return response

    return keep_private


def public(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A copy that needs no login. Marking the view itself would open the lead's route too."""
    return login_not_required(wraps(view)(partial(view)))


def _scope(request: HttpRequest, pk: int | None, token: str) -> Scope:
    if token:
        links = ShareLink.objects.select_related("campaign__test_set")
        link = get_object_or_404(links, token=token, campaign__in=existing_campaigns())
        campaigns, home = [link.campaign], link.get_absolute_url()
    elif pk is not None:
        campaigns = [get_object_or_404(visible_campaigns(request.user), pk=pk)]
        home = reverse("report", args=[pk])
    else:
        campaigns, home = _several(request), reverse("compare_reports")
    choices = {campaign: _options(request, campaign) for campaign in campaigns}
    user_id = None if token else request.user.pk
    return Scope(choices, home, ids_in(request, "version"), user_id, compared=pk is None and not token)


def _options(request: HttpRequest, campaign: Campaign) -> Options:
    given = request.GET.dict()
    return Options.parse(given | {"domain": given.get(_own_domain(campaign), given.get("domain"))})


def _own_domain(campaign: Campaign) -> str:
    return f"domain-{campaign.pk}"


def _several(request: HttpRequest) -> list[Campaign]:
    ids = ids_in(request, "campaign")
    if not 1 <= len(ids) <= MOST_CAMPAIGNS:
        raise InputError(f"Tick up to {MOST_CAMPAIGNS} campaigns on the home page to see them in one report.")
    found = visible_campaigns(request.user).in_bulk(ids)
    if len(found) < len(ids):
        raise Http404
    return [found[pk] for pk in ids]
