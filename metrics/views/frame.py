"""What the tabs of a test set's page share."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from assessments.access import managed_test_sets, may_upload, visible_campaigns, visible_test_sets
from assessments.models import TestSet
from metrics.runs.plan import Plan
from metrics.scoring.registry import MetricInfo

CAMPAIGNS_NAMED = 10


def find_test_set(request: HttpRequest, pk: int) -> TestSet:
    return get_object_or_404(visible_test_sets(request.user), pk=pk)


def chosen(request: HttpRequest, name: str, options: Iterable[str], default: str | None = None) -> str:
    """A query parameter if it is one of the options; else the default, or the first option."""
    known = list(options)
    if (value := request.GET.get(name)) in known:
        return value or ""
    return next(iter(known), "") if default is None else default


def choose_metric(request: HttpRequest, plan: Plan) -> tuple[MetricInfo, list[MetricInfo]]:
    """The chosen one, and all that some system has or will have a score for."""
    possible = {
        key: metric
        for key, metric in plan.metrics.items()
        if any(plan.state(system.name, key).status != "impossible" for system in plan.systems)
    }
    return plan.metrics[chosen(request, "metric", possible or plan.metrics)], list(possible.values())


def render_tab(request: HttpRequest, tab: str, plan: Plan, **context: Any) -> HttpResponse:
    test_set = plan.test_set
    campaigns = visible_campaigns(request.user).filter(test_set=test_set).order_by("-pk")
    context |= {
        "tab": tab,
        "plan": plan,
        "test_set": test_set,
        "manages": managed_test_sets(request.user).filter(pk=test_set.pk).exists(),
        "may_upload": may_upload(request.user),
        "campaigns": Paginator(campaigns, CAMPAIGNS_NAMED).page(1),
    }
    return render(request, f"metrics/{tab}.html", context)
