"""Pages that upload, export and delete."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRefresh

from assessments import access, protocols
from assessments.campaigns import exporting, undoing
from assessments.errors import InputError
from assessments.formats import limits
from assessments.models import TestSet, Upload
from assessments.reuse import following
from assessments.texts import changes, deletion
from assessments.views.base import attachment, errors_as_message, form_page, posted

from . import processing
from .forms import JudgmentsForm, PreviewForm, dropped_files


@form_page
def add_system(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk, has_texts=True)
    return drop_files(request, Upload(kind=Upload.Kind.SYSTEMS, test_set=test_set))


@form_page
def replace_translation(request: HttpRequest, pk: int) -> HttpResponse:
    text = get_object_or_404(access.managed_translations(request.user), pk=pk, test_set__has_texts=True)
    upload = Upload(kind=Upload.Kind.SYSTEMS, test_set=text.test_set, choices={"replace": text.name})
    return drop_files(request, upload)


@form_page
def remove_translation(request: HttpRequest, pk: int) -> HttpResponse:
    text = get_object_or_404(access.managed_translations(request.user), pk=pk)
    with errors_as_message(request):
        loss = changes.Loss(text, user=request.user)
        if not _confirmed(request, partial(changes.remove, text, user=request.user), f"Removed '{text}'."):
            visible = set(access.visible_campaigns(request.user))
            context = {
                "translation": text,
                "test_set": text.test_set,
                "judgments": loss.judgments,
                "campaigns": [(each, count) for each, count in loss.by_campaign.items() if each in visible],
            }
            return render(request, "importing/remove.html", context)
    return redirect("manage_test_set", text.test_set_id)


@form_page
def undo_import(request: HttpRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(access.undoable_imports(request.user), pk=pk)
    if _confirmed(request, partial(undoing.undo_import, record), f"Undid the import of {record}."):
        return redirect(record.campaign)
    context = {
        "record": record,
        "campaign": record.campaign,
        "judgments": undoing.judgments_of(record).count(),
        "is_reused": following.copies_of(undoing.judgments_of(record)).exists(),
    }
    return render(request, "importing/undo.html", context)


def _confirmed(request: HttpRequest, change: Callable[[int], None], message: str) -> bool:
    """Make the change, if the page that was sent back still has the right number of judgments."""
    if not (agreed := request.POST.get("judgments", "")[:18]).isdecimal():
        return False
    with errors_as_message(request):
        change(int(agreed))
        messages.success(request, message)
        return True
    return False


def drop_files(request: HttpRequest, upload: Upload) -> HttpResponse:
    access.check_may_upload(request.user)
    if request.method == "POST":
        try:
            files = dropped_files(request)
            if not files:
                raise InputError("Choose at least one file.")
        except InputError as error:
            upload.error = str(error)
        else:
            upload.owner_id, upload.choices = request.user.pk, upload.choices | {"normalize": True}
            upload.name = "" if upload.test_set else processing.suggested_name([path for path, _ in files])
            return redirect(processing.start(upload, files))
    return render(request, "importing/drop.html", {"upload": upload, "limit": limits.UPLOAD_BYTES})


@form_page
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    """One address for all that follows a drop: progress, the preview, and the way on to the result."""
    upload = get_object_or_404(access.own_uploads(request.user).exclude(kind=Upload.Kind.STUDY), pk=pk)
    if upload.kind == Upload.Kind.SYSTEMS:
        get_object_or_404(access.managed_test_sets(request.user), pk=upload.test_set_id)
    if response := follow(request, upload):
        return response
    if upload.has_texts:
        return _preview(request, upload)
    campaign = upload.choices["campaign"]
    query = {"campaign": campaign} if campaign else {"name": upload.name}
    name, args = ("import_judgments", [upload.test_set_id]) if upload.test_set_id else ("import_rankings", [])
    return refused(request, upload, reverse(name, args=args, query=query))


def follow(request: HttpRequest, upload: Upload) -> HttpResponse | None:
    """Its progress, or the way on to its result. None if it has a preview or has failed."""
    polled = "HX-Request" in request.headers
    if upload.state == Upload.State.PENDING:
        return render(request, f"importing/{'progress' if polled else 'waiting'}.html", {"upload": upload})
    # A script would follow a redirect and use up the message, so the browser itself must come here.
    if polled or ("X-Requested-With" in request.headers and request.method == "GET"):
        return HttpResponseClientRefresh()
    if upload.outcome:
        messages.success(request, upload.message)
        return redirect(upload.outcome["url"])
    return None


def refused(request: HttpRequest, upload: Upload, back: str) -> HttpResponse:
    messages.error(request, f"Nothing was imported. {upload.message}")
    deletion.delete_chunks(upload)  # The row stays: the same form, sent again, leads here too.
    return redirect(back)


def _preview(request: HttpRequest, upload: Upload) -> HttpResponse:
    action = request.POST.get("action")
    if action == "discard":
        deletion.discard_upload(upload)
        return redirect(upload.test_set or "home")
    access.check_may_upload(request.user)
    if upload.job and upload.state == Upload.State.FAILED:
        upload.error = upload.error or upload.job.message
    form = PreviewForm(upload, posted(request))
    if form.is_valid():
        form.save()
        try:
            files = dropped_files(request)
        except InputError as error:
            upload.error = str(error)
        else:
            return redirect(processing.start(upload, files, confirmed=action == "import" and not files))
    context = {"upload": upload, "preview": upload.preview, "form": form, "limit": limits.UPLOAD_BYTES}
    return render(request, "importing/preview.html", context)


@form_page
def import_judgments(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    test_set, campaigns, may_create = None, None, True
    if pk is None:
        access.check_may_upload(request.user)
    else:
        test_set = get_object_or_404(TestSet, pk=pk)
        campaigns = access.visible_campaigns(request.user).filter(test_set=test_set).order_by("name")
        # A lead may have been given a campaign, and not its test set.
        may_create = access.visible_test_sets(request.user).filter(pk=pk).exists()
        if not (may_create or campaigns):
            raise Http404
    initial = {"campaign": request.GET.get("campaign"), "name": request.GET.get("name")}
    form = JudgmentsForm(campaigns, may_create, request.POST or None, request.FILES or None, initial=initial)
    if not form.is_valid():
        return render(request, "importing/judgments.html", {"form": form, "test_set": test_set})
    given = form.cleaned_data
    campaign, languages = given.get("campaign") or given["name"], given.get("languages", "")
    return redirect(
        processing.start_judgments(
            request.user, given["file"], campaign, test_set, given["encoding"], languages
        )
    )


@require_GET
def export_judgments(request: HttpRequest, pk: int) -> HttpResponseBase:
    campaign = get_object_or_404(access.visible_campaigns(request.user), pk=pk)
    format = request.GET.get("format", "csv")
    if format not in protocols.named(campaign.protocol).formats(campaign):
        raise Http404
    return StreamingHttpResponse(
        exporting.export_judgments(campaign, format),
        content_type=f"{protocols.FORMATS[format].media_type}; charset=utf-8",
        headers=attachment(campaign, f"judgments{protocols.FORMATS[format].ending}"),
    )


@form_page
def delete_test_set(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk)
    with errors_as_message(request):
        judgments = deletion.count_judgments(test_set, request.user)
        # More may have come in since the page said how many would be lost.
        if request.POST.get("judgments") == str(judgments):
            deletion.delete_test_set(test_set, request.user)
            messages.success(request, f"Deleted '{test_set}'.")
            return redirect("home")
        context = {"test_set": test_set, "judgments": judgments, "campaigns": test_set.campaigns.all()}
        return render(request, "importing/delete.html", context)
    return redirect(test_set)
