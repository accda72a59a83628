"""The admins' Metrics page."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from assessments import jobs
from assessments.access import admin_required
from assessments.views.base import errors_on, form_page, posted
from metrics.learned import adding
from metrics.learned.engines.base import digest
from metrics.learned.forms import FORMS, JudgeForm
from metrics.models import LearnedMetric


@admin_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rows = [(metric, adding.installation(metric)) for metric in LearnedMetric.objects.order_by("pk")]
    # One that is not ready and has no job was installed a moment ago.
    busy = any(not metric.ready and (job is None or job.is_pending) for metric, job in rows)
    return render(request, "metrics/learned.html", {"rows": rows, "busy": busy})


@admin_required
@form_page
def add(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    form = FORMS[kind](posted(request))
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with errors_on(form):
            name, settings = form.cleaned_data["name"], form.settings()
            engine = adding.propose(name, kind, settings)
            # The facts on the page are those of the form as it was, and it may have been changed since.
            seen = digest(engine.model_dump(mode="json"))
            if request.POST.get("seen") == seen:
                if (metric := adding.add(name, kind, settings)).ready:
                    messages.success(request, f"Added {metric}.")
                return redirect("learned_metrics")
            facts = engine.facts()
            context |= {"facts": facts, "gigabytes": (facts.size or 0) / 1e9, "engine": engine, "seen": seen}
    return render(request, "metrics/add_learned.html", context)


@admin_required
@form_page
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    metric = get_object_or_404(LearnedMetric, pk=pk, kind=JudgeForm.kind, ready=True)
    form = JudgeForm(posted(request), initial=metric.settings)
    del form.fields["name"]
    if reset := "reset" in request.POST:
        form.reset_prompt()
    elif form.is_valid():
        with errors_on(form):
            before = metric.engine.identity
            adding.change(metric, form.settings())
            kept = metric.engine.identity == before
            outcome = (
                "Its stored answers still hold."
                if kept
                else "Its next run on a test set replaces the scores there."
            )
            messages.success(request, f"Saved {metric}. {outcome}")
            return redirect("learned_metrics")
    return render(request, "metrics/edit_judge.html", {"metric": metric, "form": form, "reset": reset})


@admin_required
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    if job := adding.installation(get_object_or_404(LearnedMetric, pk=pk)):
        jobs.retry(job)
    return redirect("learned_metrics")


@admin_required
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    metric = get_object_or_404(LearnedMetric, pk=pk)
    adding.remove(metric)
    messages.success(request, f"Removed {metric}.")
    return redirect("learned_metrics")
