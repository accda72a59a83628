"""A lead's pages about single evaluators."""

from copy import copy

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from assessments import access, protocols
from assessments.campaigns import comments, evaluators, quality
from assessments.forms.evaluators import EvaluatorForm
from assessments.models import Showing

from .base import SAVED, errors_as_message, errors_on, get_campaign, posted

EXAMPLES_SHOWN = 20
COMMENTS_PER_PAGE = 100
ACTIONS = {
    "revoke": (evaluators.revoke, "The link no longer works. The judgments stay."),
    "reissue": (evaluators.reissue, "There is a new link, and the old one no longer works."),
    "erase": (evaluators.erase_name, "The name is erased. The judgments stay."),
}


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    evaluator = get_object_or_404(access.visible_evaluators(request.user), pk=pk)
    if action := ACTIONS.get(request.POST.get("action", "")):
        function, message = action
        function(evaluator)
        messages.success(request, message)
        return redirect("evaluator", pk)
    form = EvaluatorForm(posted(request), instance=copy(evaluator))
    if form.is_valid():
        with errors_on(form):
            evaluators.change(copy(evaluator), **form.cleaned_data)
            messages.success(request, SAVED)
            return redirect("evaluator", pk)
    skips = evaluator.showings.filter(state=Showing.State.SKIPPED).select_related("item").order_by("-pk")
    setup = protocols.named(evaluator.campaign.protocol).setup
    context = {
        "evaluator": evaluator,
        "campaign": evaluator.campaign,
        "form": form,
        "link": evaluators.link(evaluator),
        "conduct": quality.conduct(evaluator.campaign, [evaluator])[0],
        "failed_checks": [*map(setup.describe_failure, quality.failed_checks(evaluator)[:EXAMPLES_SHOWN])],
        "counted": setup.personal_heading(evaluator.campaign),
        "habits": setup.habits(evaluator),
        "skips": skips[:EXAMPLES_SHOWN],
    }
    return render(request, "campaigns/evaluator.html", context)


@require_POST
def leave_out(request: HttpRequest, pk: int) -> HttpResponse:
    evaluator = get_object_or_404(access.visible_evaluators(request.user), pk=pk)
    with errors_as_message(request):
        reused = evaluator.reused
        evaluators.set_left_out(evaluator, request.POST.get("left_out") == "1")
        outcome = "is left out. Nothing was deleted" if evaluator.left_out else "counts again"
        if evaluator.left_out and evaluator.reused < reused:
            outcome += (
                ". The reused judgments may be someone else's, so they still count, in a row of their own"
            )
        messages.success(request, f"{evaluator.campaign}: {evaluator.name} {outcome}.")
    back = request.POST.get("next", "")
    is_local = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back) if is_local else redirect("evaluator", pk)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    evaluator = get_object_or_404(access.visible_evaluators(request.user), pk=pk)
    with errors_as_message(request):
        evaluators.delete(evaluator)
        messages.success(request, f"Deleted {evaluator}.")
        return redirect(evaluator.campaign)
    return redirect("evaluator", pk)


def list_comments(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    page = Paginator(comments.of(campaign), COMMENTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "campaigns/comments.html", {"campaign": campaign, "page": page})


def links(request: HttpRequest, pk: int) -> HttpResponse:
    return download_csv("links.csv", evaluators.links_csv(get_campaign(request, pk)))


def active_time(request: HttpRequest, pk: int) -> HttpResponse:
    return download_csv("active-time.csv", evaluators.active_time_csv(get_campaign(request, pk)))


def download_csv(name: str, csv: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return HttpResponse(csv, content_type="text/csv; charset=utf-8", headers=headers)
