"""The Taggers page."""

from collections.abc import Iterable
from operator import itemgetter

import langcodes
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from assessments import jobs
from assessments.access import admin_required
from assessments.errors import InputError
from assessments.formats.languages import base_language, is_stated
from assessments.models import Job, TestSet
from assessments.views.base import errors_on, form_page, posted
from metrics.forms import TaggerFromDiskForm
from metrics.models import Tagger
from metrics.tagging import catalogue, taggers
from metrics.tagging.files import read_model


def _installations() -> QuerySet[Job]:
    return Job.objects.filter(name="install_published").exclude(state=Job.State.DONE)


@admin_required
@form_page
def index(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("language", "")
    language = base_language(asked) if is_stated(asked) else ""
    form = TaggerFromDiskForm(posted(request), initial={"language": language})
    if form.is_valid():
        # Here and not in a job: the path is on this machine, and a worker may be on another.
        with errors_on(form):
            tagger = taggers.install(read_model(form.cleaned_data["path"]), form.cleaned_data["language"])
            messages.success(request, f"Installed {tagger.name}.")
            return redirect("taggers")
    installations = list(_installations().order_by("pk"))
    busy = any(job.is_pending for job in installations)
    if "HX-Request" in request.headers and not busy:
        return HttpResponseClientRefresh()
    installed = list(Tagger.objects.order_by("language"))
    published = {offer.language for offer in catalogue.offers()}
    in_use = set(map(base_language, TestSet.objects.values_list("target_language", flat=True).distinct()))
    context = {
        "form": form,
        "installations": installations,
        "busy": busy,
        "installed": [(tagger, _name(tagger.language)) for tagger in installed],
        "languages": _named(published),
        "language": language,
        "unpublished": _name(language) if language and language not in published else "",
        "wanted": _named(in_use & published - {tagger.language for tagger in installed}),
    }
    return render(request, "metrics/taggers.html", context)


@admin_required
@form_page
def install(request: HttpRequest) -> HttpResponse:
    language = request.GET.get("language", "")
    try:
        offer = catalogue.find_offer(language, request.GET.get("model", ""))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("taggers")
    if request.method == "POST":
        jobs.enqueue("install_published", language=offer.language, model=offer.name)
        return redirect("taggers")
    problem = ""
    try:
        offer = catalogue.look_up(offer)
    except InputError as error:
        problem = str(error)
    context = {
        "offer": offer,
        "problem": problem,
        "language": _name(offer.language),
        "others": [other for other in catalogue.offers(language) if other.name != offer.name],
        "current": Tagger.objects.filter(language=offer.language).last(),
    }
    return render(request, "metrics/install_tagger.html", context)


@admin_required
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    tagger = get_object_or_404(Tagger, pk=pk)
    taggers.remove(tagger)
    messages.success(request, f"Removed {tagger.name}.")
    return redirect("taggers")


@admin_required
@require_POST
def failed_installation(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(_installations(), pk=pk, state=Job.State.FAILED)
    if "dismiss" in request.POST:
        job.delete()
    else:
        jobs.retry(job)
    return redirect("taggers")


def _name(code: str) -> str:
    return langcodes.get(code).display_name()


def _named(codes: Iterable[str]) -> list[tuple[str, str]]:
    return sorted(((code, _name(code)) for code in codes), key=itemgetter(1))
