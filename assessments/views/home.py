"""The list of studies, and sharing them."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from assessments import access
from assessments.campaigns import with_progress
from assessments.forms.people import ShareForm
from assessments.models import Campaign, Evaluator, TestSet

from .base import posted, saved


def home(request: HttpRequest) -> HttpResponse:
    systems = Count("translations", filter=Q(translations__is_reference=False, translations__ready=True))
    campaigns = access.visible_campaigns(request.user)
    examples = campaigns.filter(simulated=True, state=Campaign.State.OPEN)
    context = {
        "newcomer": Evaluator.objects.filter(campaign__in=examples).exclude(token=None).first(),
        "test_sets": access.visible_test_sets(request.user).annotate(system_count=systems).order_by("-pk"),
        "campaigns": with_progress(campaigns).order_by("-pk"),
    }
    return render(request, "home.html", context)


def share_test_set(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk)
    return _share(request, test_set, "read its texts and scores, and run campaigns of their own on it")


def share_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(access.managed_campaigns(request.user), pk=pk)
    return _share(request, campaign, "run it, see its evaluators' links, and read its report")


def _share(request: HttpRequest, shared: TestSet | Campaign, rights: str) -> HttpResponse:
    form = ShareForm(posted(request), instance=shared)
    if saved(form):
        messages.success(request, "Sharing is saved.")
        return redirect(shared)
    return render(request, "share.html", {"shared": shared, "form": form, "rights": rights})
