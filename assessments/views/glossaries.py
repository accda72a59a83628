"""A test set's glossary: those who see the test set can read it, and those who manage it can change it."""

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from assessments import access
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File
from assessments.formats.glossaries.writing import write_glossary
from assessments.formats.sizes import is_within
from assessments.models import TestSet
from assessments.texts import glossaries

from .base import attachment, errors_as_message

TERMS_ON_A_PAGE = 100


class GlossaryForm(forms.Form):
    file = forms.FileField(
        help_text="CSV, TSV, XLSX or TBX. Head a table's columns with their languages, such as en and de."
    )


def received(upload: UploadedFile, encoding: str = "") -> File:
    """It is read within the request, so it must be small, also when unpacked."""
    file = File(upload.name or "glossary", upload.read(limits.GLOSSARY_PAGE_BYTES + 1), encoding=encoding)
    if len(file.data) > limits.GLOSSARY_PAGE_BYTES or not is_within(
        [file], limits.GLOSSARY_PAGE_BYTES, limits.GLOSSARY_PAGE_CELLS
    ):
        raise InputError(
            f"{file.name} is too large to read here. Export only the test set's two languages, "
            "or ask an admin to add it with the command glossary."
        )
    return file


def as_download(test_set: TestSet) -> HttpResponse:
    if not (stored := glossaries.glossary_of(test_set, with_terms=True)):
        raise Http404
    return HttpResponse(
        ["\ufeff", *write_glossary(stored.load())],  # The mark tells Excel that it is UTF-8.
        content_type="text/csv; charset=utf-8",
        headers=attachment(test_set, "glossary.csv"),
    )


@require_GET
def show(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.visible_test_sets(request.user), pk=pk)
    stored, query = glossaries.glossary_of(test_set, with_terms=True), request.GET.get("q", "").strip()
    terms = stored.load().containing(query) if stored else []
    context = {
        "test_set": test_set,
        "glossary": stored,
        "query": query,
        "page": Paginator(terms, TERMS_ON_A_PAGE).get_page(request.GET.get("page")),
        "form": GlossaryForm(),
        "manages": access.managed_test_sets(request.user).contains(test_set),
    }
    return render(request, "test_sets/glossary.html", context)


@require_GET
def download(request: HttpRequest, pk: int) -> HttpResponse:
    return as_download(get_object_or_404(access.visible_test_sets(request.user), pk=pk))


@require_POST
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk)
    if (form := GlossaryForm(request.POST, request.FILES)).is_valid():
        with errors_as_message(request):
            glossary = glossaries.set_glossary(test_set, received(form.cleaned_data["file"]))
            messages.success(request, f"{glossaries.announcement(glossary)} The checks now use it.")
            for note in glossary.notes:
                messages.warning(request, note)
    else:
        messages.error(request, "Choose a file that is not empty.")
    return redirect("glossary", pk)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk)
    with errors_as_message(request):
        glossaries.remove_glossary(test_set)
        messages.success(request, "The glossary is removed, and terms are no longer checked.")
    return redirect("glossary", pk)
