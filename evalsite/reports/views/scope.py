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

from assessments.access import visible_campaigns
from assessments.errors import InputError
from assessments.models import Campaign
from assessments.views.base import ids_in

from .. import store
from ..models import ShareLink
from ..options import Options
from ..report import Report

MOST_CAMPAIGNS = 12


@dataclass(frozen=True)
class Scope:
    campaigns: list[Campaign]
    options: Options
    # The address of the page, under which its tables, charts and files are found.
    home: str
    versions: list[int]
    # None for a visitor with a share link, even one who is logged in.
    user_id: int | None
    compared: bool = False

    @property
    def shared(self) -> bool:
        return self.user_id is None

    def reports(self, limit: int = store.PATIENT) -> list[Report]:
        """The versions that the request names, or else the latest. Empty while one is still to be made."""
        found = [
            store.report_version(campaign, self.options, self.versions)
            or store.latest_report(campaign, self.options, self.user_id, limit)
            for campaign in self.campaigns
        ]
        ready = [report for report in found if report]
        if len(ready) < len(found):
            return []
        return [
            replace(report, anonymous=self.shared, home=self.home_of(report.campaign)) for report in ready
        ]

    def home_of(self, campaign: Campaign) -> str:
        return reverse("report", args=[campaign.pk]) if self.compared else self.home

    def query(self, versions: list[int] | None = None) -> str:
        campaigns = [campaign.pk for campaign in self.campaigns] if self.compared else []
        return urlencode(
            {"campaign": campaigns, **self.options.query(), "version": versions or []}, doseq=True
        )

    @property
    def url(self) -> str:
        return f"{self.home}?{self.query()}".rstrip("?")


def scoped(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Call `view(request, scope)` for a campaign's id, a share link's token or several `?campaign=`."""

    @require_safe
    @wraps(view)
    def find_scope(request: HttpRequest, pk: int | None = None, token: str = "", **rest: Any) -> HttpResponse:
        try:
            response = view(request, _scope(request, pk, token), **rest)
        except InputError as error:
            response = render(request, "reports/problem.html", {"problem": error}, status=400)
        response.headers.setdefault("Cache-Control", "private, no-store")
        response.headers["X-Robots-Tag"] = "noindex"
        return response

    return find_scope


def public(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A copy that needs no login. Marking the view itself would open the lead's route too."""
    return login_not_required(wraps(view)(partial(view)))


def _scope(request: HttpRequest, pk: int | None, token: str) -> Scope:
    if token:
        links = ShareLink.objects.filter(campaign__test_set__ready=True).select_related("campaign__test_set")
        link = get_object_or_404(links, token=token)
        campaigns, home = [link.campaign], link.get_absolute_url()
    elif pk is not None:
        campaigns, home = (
            [get_object_or_404(visible_campaigns(request.user), pk=pk)],
            reverse("report", args=[pk]),
        )
    else:
        campaigns, home = _several(request), reverse("compare_reports")
    options, versions = Options.parse(request.GET), ids_in(request, "version")
    user_id = None if token else request.user.pk
    return Scope(campaigns, options, home, versions, user_id, compared=pk is None and not token)


def _several(request: HttpRequest) -> list[Campaign]:
    ids = ids_in(request, "campaign")
    if not 1 <= len(ids) <= MOST_CAMPAIGNS:
        raise InputError(f"Tick up to {MOST_CAMPAIGNS} campaigns on the home page to see them in one report.")
    found = visible_campaigns(request.user).in_bulk(ids)
    if len(found) < len(ids):
        raise Http404
    return [found[pk] for pk in ids]
