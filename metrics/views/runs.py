"""A lead's pages for learned metrics: the quote, the start, progress and cancelling."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from assessments.access import visible_campaigns
from assessments.errors import InputError
from assessments.models import Campaign, TestSet
from assessments.views.base import errors_on, form_page, get_campaign, ids_in, posted
from metrics.forms import StartForm
from metrics.learned import runs
from metrics.learned.wording import describe_cost, describe_outcome
from metrics.models import LearnedMetric
from metrics.runs.plan import Plan
from metrics.views.frame import find_test_set


def offer(request: HttpRequest, test_set: TestSet, campaign: Campaign | None = None) -> dict[str, Any]:
    """For metrics/learned_offer.html."""
    ready = LearnedMetric.objects.filter(ready=True).order_by("pk")
    return {"learned": ready, **progress_of(request, test_set, campaign)}


def progress_of(request: HttpRequest, test_set: TestSet, campaign: Campaign | None = None) -> dict[str, Any]:
    """For metrics/runs.html. A run may be for a campaign that the user was not given."""
    found = runs.runs_of(test_set).filter(campaign=campaign) if campaign else runs.runs_of(test_set)
    cancellable = set(runs.managed_runs(request.user).filter(test_set=test_set).values_list("pk", flat=True))
    campaigns = {None, *visible_campaigns(request.user).filter(runs__test_set=test_set)}
    rows = [(run, describe_outcome(run), run.pk in cancellable, run.campaign in campaigns) for run in found]
    return {"runs": rows, "running": any(run.is_pending for run, *_ in rows)}


def still_offered(plan: Plan) -> set[str]:
    """The test set's learned metrics that the site can run again."""
    keys = [metric.key for metric in plan.custom if metric.signature]
    return set(LearnedMetric.objects.filter(ready=True, key__in=keys).values_list("key", flat=True))


def not_run(plan: Plan) -> list[tuple[str, list[str], bool]]:
    """Each learned metric that lacks some systems, those systems, and whether the site still offers it."""
    lacking = {
        metric.key: [system.name for system in plan.systems if (system.name, metric.key) not in plan.scores]
        for metric in plan.custom
        if metric.signature
    }
    offered = still_offered(plan)
    return [(key, systems, key in offered) for key, systems in lacking.items() if systems]


@require_safe
def for_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign: Any = get_campaign(request, pk)
    context = offer(request, campaign.test_set, campaign) if campaign.test_set_is_visible else {}
    context |= {"campaign": campaign, "test_set": campaign.test_set}
    return render(request, "metrics/campaign.html", context)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """Polled. The leaderboard shows only the runs under way, and loads anew when one has ended."""
    test_set = find_test_set(request, pk)
    campaign = _campaign(request, test_set)
    context = progress_of(request, test_set, campaign)
    awaited = ids_in(request, "awaited")
    if not {run.pk for run, *_ in context["runs"] if run.is_pending}.issuperset(awaited):
        return HttpResponseClientRefresh()
    context |= {"test_set": test_set, "campaign": campaign, "under_way": bool(awaited)}
    return render(request, "metrics/runs.html", context)


@never_cache  # Back must show today's figures.
@form_page
def new(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = find_test_set(request, pk)
    campaign = _campaign(request, test_set)
    metric = get_object_or_404(LearnedMetric, key=request.GET.get("metric", "").replace("\0", ""))
    back = _home(test_set, campaign)
    context: dict[str, Any] = {"test_set": test_set, "campaign": campaign, "metric": metric, "back": back}
    try:
        runs.check_idle(metric, test_set)
        quote = runs.quote(metric, test_set, campaign, request.user)
    except (InputError, PermissionDenied) as error:
        context |= {"problem": error, "running": runs.under_way(metric, test_set)}
        return render(request, "metrics/new_run.html", context)
    form = StartForm(quote, posted(request))
    if form.is_valid():
        with errors_on(form):
            runs.start_as_quoted(quote, request.POST.get("terms", ""), request.user, form.cleaned_data["cap"])
            return redirect(back)
    context |= {"quote": quote, "cost": describe_cost(quote.cost), "form": form}
    return render(request, "metrics/new_run.html", context)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(runs.managed_runs(request.user), pk=pk)
    runs.cancel(run)
    return redirect(_home(run.test_set, _campaign(request, run.test_set)))


def _campaign(request: HttpRequest, test_set: TestSet) -> Campaign | None:
    """One that is mistyped must not turn into the whole test set."""
    if "campaign" not in request.GET:
        return None
    campaigns = visible_campaigns(request.user).filter(test_set=test_set)
    return get_object_or_404(campaigns, pk__in=ids_in(request, "campaign")[:1])


def _home(test_set: TestSet, campaign: Campaign | None) -> str:
    if campaign:
        return reverse("campaign_metrics", args=[campaign.pk])
    return reverse("test_set_metrics", args=[test_set.pk])
