from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET

from assessments import access
from assessments.errors import InputError
from assessments.formats import limits
from assessments.models import TestSet, Upload
from assessments.uploads import views as importing
from assessments.uploads.processing import start_study
from assessments.views.base import attachment, errors_as_message, form_page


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

    return StreamingHttpResponse(
        export_study(test_set, access.visible_campaigns(user)),
        content_type="application/zip",
        headers=attachment(test_set, "study.zip"),
    )


@require_GET
def export_study(request: HttpRequest, pk: int) -> HttpResponseBase:
    test_set = get_object_or_404(access.visible_test_sets(request.user), pk=pk)
    with errors_as_message(request):
        return download(test_set, request.user)
    return redirect(test_set)


@form_page
def upload_test_set(request: HttpRequest) -> HttpResponse:
    """The Upload page, which takes a study archive as well as texts."""
    from .reading import is_study  # Pydantic is slow to load.

    access.check_may_upload(request.user)
    files = request.FILES.getlist("files")
    # The page for texts says so when a file is too large.
    if len(files) == 1 and (files[0].size or 0) <= limits.UPLOAD_BYTES and is_study(files[0]):
        return redirect(start_study(files[0], "", request.user.pk))
    return importing.drop_files(request, Upload(kind=Upload.Kind.TEST_SET))


def import_study(request: HttpRequest) -> HttpResponse:
    access.check_may_upload(request.user)
    form = StudyForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return redirect(start_study(**form.cleaned_data, owner_id=request.user.pk))
        except InputError as error:
            form.add_error("file", str(error))
    return render(request, "studies/import.html", {"form": form})


@require_GET
def study_upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(access.own_uploads(request.user), pk=pk, kind=Upload.Kind.STUDY)
    return importing.follow(request, upload) or importing.refused(request, upload, "import_study")
