from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRefresh

from assessments import access
from assessments.errors import InputError
from assessments.formats import limits
from assessments.models import Job, TestSet, Upload
from assessments.texts.deletion import delete_chunks
from assessments.uploads import views as importing

from . import uploads


class StudyForm(forms.Form):
    file = forms.FileField(label="Study archive", widget=forms.FileInput({"accept": ".zip"}))
    name = forms.CharField(
        label="New name (optional)",
        max_length=200,
        required=False,
        help_text="Needed if you can already see a test set or a campaign of the same name.",
    )


def download(test_set: TestSet, user: object) -> StreamingHttpResponse:
    """The test set with those of its campaigns that the user may see."""
    from .exporting import export_study  # Pydantic is slow to load.

    name = f"{slugify(test_set.name, allow_unicode=True) or 'test-set'}-study.zip"
    return StreamingHttpResponse(
        export_study(test_set, access.visible_campaigns(user)),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@require_GET
def export_study(request: HttpRequest, pk: int) -> HttpResponseBase:
    test_set = get_object_or_404(access.visible_test_sets(request.user), pk=pk)
    try:
        return download(test_set, request.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(test_set)


def upload_test_set(request: HttpRequest) -> HttpResponse:
    """The Upload page, which takes a study archive as well as texts."""
    from .reading import is_study  # Pydantic is slow to load.

    access.check_may_upload(request.user)
    files = request.FILES.getlist("files")
    # The page for texts says so when a file is too large.
    if len(files) == 1 and (files[0].size or 0) <= limits.UPLOAD_BYTES and is_study(files[0]):
        return redirect("study_upload", uploads.start(files[0], "", request.user.pk).pk)
    return importing.upload_test_set(request)


def import_study(request: HttpRequest) -> HttpResponse:
    access.check_may_upload(request.user)
    form = StudyForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            upload = uploads.start(form.cleaned_data["file"], form.cleaned_data["name"], request.user.pk)
        except InputError as error:
            form.add_error("file", str(error))
        else:
            return redirect("study_upload", upload.pk)
    return render(request, "studies/import.html", {"form": form})


@require_GET
def study_upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk, owner=request.user, kind=Upload.Kind.STUDY)
    if upload.job and upload.job.is_pending:
        return render(request, "studies/import.html", {"upload": upload})
    # A script would follow the redirect and use up the message, so the browser itself must come here.
    if "HX-Request" in request.headers or "X-Requested-With" in request.headers:
        return HttpResponseClientRefresh()
    upload.refresh_from_db()  # Its job may have ended since it was read.
    if upload.outcome:
        messages.success(request, upload.outcome["message"])
        return redirect(upload.outcome["url"])
    failure = upload.job.message if upload.job and upload.job.state == Job.State.FAILED else upload.error
    messages.error(request, f"Nothing was imported. {failure}")
    delete_chunks(upload)  # The same form, sent again, leads here too.
    return redirect("import_study")
