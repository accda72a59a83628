"""The list of studies, and sharing them."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from assessments import access
from assessments.forms.managing import ShareForm
from assessments.models import Campaign, Evaluator
from assessments.models.campaigns import with_progress
from assessments.texts.searching import contains
from assessments.validation import MAX_NAME

from .base import ids_in, posted

PER_PAGE = 50


def home(request: HttpRequest) -> HttpResponse:
    campaigns, test_sets = access.visible_campaigns(request.user), access.visible_test_sets(request.user)
    examples = campaigns.filter(simulated=True, state=Campaign.State.OPEN)
    # Ticks come along to other pages and searches, so that any campaigns can be reported on together.
    ticked = ids_in(request, "campaign")
    if query := request.GET.get("q", "").replace("\0", "").strip()[:MAX_NAME]:
        campaigns = campaigns.filter(contains("name", query) | contains("test_set__name", query))
        test_sets = test_sets.filter(contains("name", query))
    campaign_page = _page_of_ids(campaigns, request.GET.get("campaigns_page"))
    test_set_page = _page_of_ids(test_sets, request.GET.get("test_sets_page"))
    systems = Count("translations", filter=Q(translations__is_reference=False, translations__ready=True))
    shown = with_progress(access.visible_campaigns(request.user).filter(pk__in=[*ticked, *campaign_page]))
    listed = test_sets.filter(pk__in=[*test_set_page]).annotate(system_count=systems)
    context = {
        "newcomer": Evaluator.objects.filter(campaign__in=examples).exclude(token=None).first(),
        "may_upload": access.may_upload(request.user),
        "query": query,
        "ticked": ticked,
        "campaign_page": campaign_page,
        "campaigns": shown.prefetch_related("owner").order_by("-pk"),
        "test_set_page": test_set_page,
        "test_sets": listed.prefetch_related("owner").order_by("-pk"),
    }
    return render(request, "home.html", context)


def _page_of_ids(rows: QuerySet[Any], number: str | None) -> Page:
    """Only ids, so that totals are worked out for one page and not for every row."""
    return Paginator(rows.order_by("-pk").values_list("pk", flat=True), PER_PAGE).get_page(number)


def share_test_set(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk)
    return share(request, test_set, "read its texts and scores, and run campaigns of their own on it")


def share_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(access.managed_campaigns(request.user), pk=pk)
    return share(request, campaign, "run it, see its evaluators' links, and read its report")


def share(request: HttpRequest, shared: Any, rights: str) -> HttpResponse:
    form = ShareForm(posted(request), instance=shared)
    if form.is_valid():
        shared.shared_with.set(form.cleaned_data["shared_with"])
        messages.success(request, "Sharing is saved.")
        return redirect(shared)
    return render(request, "share.html", {"shared": shared, "form": form, "rights": rights})
