"""The page on which an owner corrects a test set."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from assessments import access
from assessments.forms.managing import DetailsForm
from assessments.texts import naming

from .base import SAVED, errors_as_message, errors_on, posted


def manage(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = get_object_or_404(access.managed_test_sets(request.user), pk=pk)
    languages = str(test_set.languages)
    form = DetailsForm(posted(request), initial={"name": test_set.name, "languages": languages})
    if form.is_valid():
        with errors_on(form):
            naming.correct(test_set, **form.cleaned_data)
            messages.success(request, SAVED)
            return redirect("manage_test_set", pk)
    test_set.refresh_from_db()  # A refused form may have changed it halfway.
    context = {
        "test_set": test_set,
        "form": form,
        "translations": test_set.translations.order_by("-is_reference", "pk"),
        "may_upload": access.may_upload(request.user),
    }
    return render(request, "test_sets/manage.html", context)


@require_POST
def rename_translation(request: HttpRequest, pk: int) -> HttpResponse:
    translation = get_object_or_404(access.managed_translations(request.user), pk=pk)
    former = translation.name
    with errors_as_message(request):
        naming.rename_translation(translation, request.POST.get("name", ""))
        messages.success(request, f"'{former}' is now called '{translation}'.")
    return redirect("manage_test_set", translation.test_set_id)
