"""What a lead can change from the report."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from assessments.access import managed_campaigns, visible_campaigns, visible_test_sets
from assessments.errors import InputError
from assessments.views.base import errors_as_message
from metrics.runs.custom import save_combination
from metrics.scoring.registry import parse_weight

from ..models import ShareLink
from ..options import Options
from .scope import explained

REVOKED = "The link is revoked, and no longer opens the report."


@require_POST
@explained
def share(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(managed_campaigns(request.user), pk=pk)
    options = Options.parse(request.GET)
    campaign.share_links.create(margin=options.margin, domain=options.domain)
    return _back(request, pk, "export")


@require_POST
@explained
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    link = get_object_or_404(ShareLink, pk=pk, campaign__in=managed_campaigns(request.user))
    link.delete()
    messages.success(request, REVOKED)
    return _back(request, link.campaign_id, "export")


@require_POST
@explained
def save_metric(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(visible_campaigns(request.user), pk=pk)
    with errors_as_message(request):
        if not visible_test_sets(request.user).filter(pk=campaign.test_set_id).exists():
            raise InputError("A combination belongs to the test set, which has not been shared with you.")
        name, parts = request.POST.get("name", ""), request.POST.getlist("parts")
        weights = [parse_weight(text) for text in request.POST.getlist("weights")]
        key = save_combination(campaign.test_set, name, parts, request.user, weights)
        messages.success(request, f"Saved as {key}. It now stands beside the other metrics of this test set.")
    return _back(request, pk, "search")


def _back(request: HttpRequest, pk: int, section: str) -> HttpResponse:
    return redirect(Options.parse(request.GET).added_to(reverse("report_section", args=[pk, section])))
