"""A lead's pages for creating and running a campaign."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from assessments import access, jobs, protocols
from assessments.campaigns import configuring, evaluators, known_answers, plans, quality, shares
from assessments.campaigns.staffing import staffing
from assessments.errors import InputError
from assessments.forms.campaigns import CampaignForm, SettingsForm, WidenForm
from assessments.forms.evaluators import AddEvaluatorsForm
from assessments.forms.probes import ProbeForm
from assessments.judging import crowd
from assessments.models import Campaign, Line, Probe
from assessments.models.campaigns import with_progress
from assessments.reuse import following
from assessments.texts.deletion import delete_campaign, judgments_in

from .base import SAVED, errors_on, get_campaign, posted

USUAL_SAMPLE_SIZE = 100
EVALUATORS_PER_PAGE = 50


def new(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.visible_test_sets(request.user), pk=pk)
    initial = {"sample_size": min(USUAL_SAMPLE_SIZE, test_set.segment_count)}
    form = CampaignForm(posted(request), test_set=test_set, user=request.user, initial=initial)
    if "estimate" in request.GET and form.is_bound:
        return render(request, "campaigns/cost.html", {"form": form})
    if form.is_valid():
        with errors_on(form):
            campaign = configuring.create(test_set, request.user, **form.cleaned_data)
            is_done = 0 < campaign.planned <= campaign.reused and not plans.planning(campaign)
            step = "Its report is ready." if is_done else "Send each evaluator their link."
            messages.success(request, f"The campaign is open. {step}")
            return redirect(campaign)
    return render(request, "campaigns/new.html", {"form": form, "test_set": test_set})


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    form = AddEvaluatorsForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            evaluators.add(campaign, form.cleaned_data["evaluators"])
            return redirect(campaign)
    planning, setup = plans.planning(campaign), protocols.named(campaign.protocol).setup
    staff = None if planning else staffing(campaign)
    people = quality.conduct(campaign, list(campaign.evaluators.order_by("pk")))
    people.sort(key=lambda person: person.evaluator.left_out or not person.flags)
    page = Paginator(people, EVALUATORS_PER_PAGE).get_page(request.GET.get("page"))
    totals: Any = get_object_or_404(with_progress(Campaign.objects.all()), pk=pk)
    context = {
        "campaign": campaign,
        "form": form,
        "page": page,
        "rows": [(person, evaluators.link(person.evaluator)) for person in page],
        "judged": totals.judged,
        "surplus": totals.surplus,
        "reuses": access.visible_campaigns(request.user).filter(pk__in=campaign.reuses.values("pk")),
        "flagged": sum(bool(person.flags) for person in people if not person.evaluator.left_out),
        "figures": setup.figures(campaign),
        "counted": setup.personal_heading(campaign),
        "design": setup.describe(campaign),
        "sample_size": len(campaign.sample()),
        "systems": campaign.systems.all(),
        "imported_systems": campaign.imported_systems.all(),
        "formats": [
            (name, protocols.FORMATS[name].button)
            for name in protocols.named(campaign.protocol).formats(campaign)
        ],
        "imports": campaign.imports.all(),
        "undoable": access.undoable_imports(request.user).filter(campaign=campaign),
        "open_link": crowd.link(campaign),
        "staffing": staff,
        "is_complete": staff and 0 < totals.planned <= totals.judged and not shares.is_growing(campaign),
        "has_quotas": campaign.quota or any(person.evaluator.quota for person in people),
        "has_unused_links": any(
            person.evaluator.token and not person.evaluator.last_seen for person in people
        ),
        "outlook": setup.outlook(campaign),
        "planning": planning,
        "job": planning or shares.failed_dealing(campaign),
    }
    return render(request, "campaigns/progress.html", context)


def settings(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    widening = "widen" in request.POST
    form = SettingsForm(None if widening else posted(request), instance=copy(campaign))
    managed = access.managed_campaigns(request.user).filter(pk=pk).exists()
    widen = WidenForm(request.POST if widening else None, campaign=campaign)
    if (sent := widen if widening else form).is_valid():
        with errors_on(sent):
            if widening:
                configuring.widen(campaign, **sent.cleaned_data)
            else:
                configuring.change(copy(campaign), request.user, **sent.cleaned_data)
            messages.success(request, SAVED)
            return redirect(campaign)
    context = {"campaign": campaign, "form": form, "widen": widen, "managed": managed}
    return render(request, "campaigns/settings.html", context)


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    match action := request.POST.get("action"):
        case Campaign.State.OPEN | Campaign.State.PAUSED | Campaign.State.CLOSED:
            try:
                plans.set_state(campaign, action)
            except InputError as error:
                messages.warning(request, str(error))
        case "recall":
            shares.recall(campaign)
        case "issue_open_link" | "withdraw_open_link":
            crowd.set_link(campaign, enabled=action == "issue_open_link")
        case "retry" if job := plans.planning(campaign) or shares.failed_dealing(campaign):
            jobs.retry(job)
    return redirect(campaign)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(access.managed_campaigns(request.user), pk=pk)
    campaign = get_campaign(request, pk)
    judgments = judgments_in(campaign)
    # More may have come in since the page said how many would be lost.
    if request.POST.get("judgments") == str(judgments):
        delete_campaign(campaign)
        messages.success(request, f"Deleted '{campaign}'.")
        return redirect("home")
    is_reused = following.given_by(campaign.evaluators.all()).exists()
    context = {"campaign": campaign, "judgments": judgments, "is_reused": is_reused}
    return render(request, "campaigns/delete.html", context)


def probes(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_campaign(request, pk)
    form = ProbeForm(posted(request), campaign=campaign, initial={"segment": 1})
    if form.is_valid():
        with errors_on(form):
            known_answers.add(campaign, **form.cleaned_data)
            return redirect("probes", pk)
    typed = (request.POST or request.GET).get("segment", "1")
    number = int(typed) if typed.isdecimal() and len(typed) < 9 else 0
    lines = Line.objects.filter(translation__in=campaign.test_set.translations.all(), number=number)
    written = campaign.probes.filter(kind__in=Probe.BY_LEAD).order_by("-kind", "pk")
    describe = protocols.named(campaign.protocol).setup.describe_probe
    context = {
        "campaign": campaign,
        "form": form,
        "probes": [(probe, describe(probe)) for probe in written],
        "segment": campaign.test_set.segments.filter(number=number).first(),
        "lines": lines.select_related("translation").order_by("translation"),
    }
    return render(request, "campaigns/probes.html", context)


@require_POST
def remove_probe(request: HttpRequest, pk: int) -> HttpResponse:
    mine = Probe.objects.filter(campaign__in=access.visible_campaigns(request.user), kind__in=Probe.BY_LEAD)
    probe = get_object_or_404(mine, pk=pk)
    quality.remove_probe(probe)
    return redirect("probes", probe.campaign_id)
